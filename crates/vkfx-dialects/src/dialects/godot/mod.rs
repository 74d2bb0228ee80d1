//! Godot 3 and 4: `canvas_item` shaders, and `spatial` ones that cover the screen.

mod sampler;
mod shader;

use vkfx_assets::{Alpha, Format, Space};
use vkfx_ir::{
    BlendEquation, Dialect, Filter, ImageOrigin, ImageSource, Sampler, Target, TargetSize,
};

use crate::build::{Builder, Draw, ShaderStage};
use crate::error::Result;
use crate::text::preprocess::Text;
use crate::text::token::{Token, find_end, is_at};
use crate::text::unit::Unit;
use shader::Shader;

const CANVAS: &str = include_str!("../../../glsl/godot_canvas.glsl");
const SPATIAL: &str = include_str!("../../../glsl/godot_spatial.glsl");
const DEPTH: &str = include_str!("../../../glsl/godot_depth.glsl");

const SCREEN: [&str; 2] = ["SCREEN_TEXTURE", "hint_screen_texture"];
const DEPTH_NAMES: [&str; 2] = ["DEPTH_TEXTURE", "hint_depth_texture"];

/// Features that need more of a scene than its picture, depth and camera.
const REFUSED: [&str; 8] = [
    "texture_sdf",
    "texture_sdf_normal",
    "screen_uv_to_sdf",
    "sdf_to_screen_uv",
    "SPECULAR_SHININESS_TEXTURE",
    "hint_normal_roughness_texture",
    "light_only",
    "wireframe",
];

/// Built-ins that make sense only on a mesh's surface.
const SURFACE: [&str; 8] =
    ["VERTEX", "NORMAL", "TANGENT", "BINORMAL", "VIEW", "UV2", "NORMAL_MAP", "NORMALMAP"];

pub fn build(builder: &mut Builder, source: Text) -> Result<()> {
    let shader = Shader::read(builder, source)?;
    let draft = &mut builder.draft;
    (draft.dialect, draft.output.origin) = match shader.version {
        3 => (Dialect::Godot3, ImageOrigin::BottomLeft),
        _ => (Dialect::Godot4, ImageOrigin::TopLeft),
    };
    if let Some(word) = shader.code.iter().chain(&shader.modes).find(|word| word.is_any(&REFUSED)) {
        return word.place.refuse(format!("`{}`", word.text));
    }
    draft.output.blend = match () {
        _ if shader.has_mode("blend_add") => BlendEquation::Add,
        _ if shader.has_mode("blend_sub") => BlendEquation::Subtract,
        _ if shader.has_mode("blend_mul") => BlendEquation::Multiply,
        _ if shader.has_mode("blend_disabled") => BlendEquation::Replace,
        _ => BlendEquation::Over,
    };
    if shader.has_mode("blend_premul_alpha") {
        draft.output.alpha = Alpha::Premultiplied;
    }
    let (prelude, depth) = match &*shader.kind.text {
        "canvas_item" => (canvas(builder, &shader), None),
        "spatial" => spatial(builder, &shader)?,
        other => return shader.kind.place.refuse(format!("Godot's {other} shaders")),
    };
    let mut unit = |stage, others: &[&str]| {
        let mut tokens = builder.tokens(stage, &[Text::prelude(&prelude)])?;
        tokens.extend_from_slice(&shader.code);
        Unit::parse(tokens).map(|mut unit| {
            unit.remove_functions(others);
            unit
        })
    };
    let fragment = unit(ShaderStage::Fragment, &["vertex", "light"])?;
    let mut vertex = unit(ShaderStage::Vertex, &["fragment", "light"])?;
    vertex.remove_uncalled();
    let draw = Draw { name: "fragment", vertex, fragment, target: None };
    builder.add(draw, &mut |draft, variable| sampler::bind(draft, variable, depth))
}

/// Returns the prelude for a `canvas_item` shader. The file does not say which node the shader was attached
/// to, so that is inferred from what it reads: either a sprite that shows the input, or a white rectangle
/// over the input.
fn canvas(builder: &mut Builder, shader: &Shader) -> String {
    let (reads_screen, reads_texture) = (shader.mentions(&SCREEN), shader.mentions(&["TEXTURE"]));
    let starts_from_texture = match shader.version {
        _ if reads_screen && !reads_texture => false,
        3 => !shader.mentions(&["COLOR"]),
        _ => reads_first_color(shader.function("fragment")),
    };
    let is_sprite = !reads_screen && (reads_texture || starts_from_texture);
    if is_sprite && builder.draft.output.blend == BlendEquation::Over {
        builder.draft.output.blend = BlendEquation::Replace;
    }
    let switch = if starts_from_texture { "#define STARTS_FROM_TEXTURE" } else { "" };
    format!("#define GODOT {}\n{switch}\n{CANVAS}", shader.version)
}

/// Whether a function may depend on the initial value of `COLOR`. It is assumed to, unless its first use of
/// `COLOR` is an unconditional assignment to the whole vector.
fn reads_first_color(function: &[Token]) -> bool {
    let Some(first) = function.iter().position(|token| token.is("COLOR")) else { return true };
    let value = &function[first + 1..find_end(function, first, &[";"])];
    let depth: i32 = function[..first].iter().map(Token::nesting).sum();
    let is_certain = depth == 1
        && function[first - 1].is_any(&[";", "{", "}"])
        && !function[..first].iter().any(|token| token.is("return"));
    !(is_certain && is_at(value, 0, "=")) || value.iter().any(|token| token.is("COLOR"))
}

/// Returns the prelude for a `spatial` shader and, if it reads depth, the index of the target that holds
/// it.
fn spatial(builder: &mut Builder, shader: &Shader) -> Result<(String, Option<usize>)> {
    builder.draft.output.space = Space::Linear;
    let vertex = shader.function("vertex");
    let position = vertex.windows(2).position(|pair| pair[0].is("POSITION") && pair[1].is("="));
    let reads_scene = shader.mentions(&SCREEN) || shader.mentions(&DEPTH_NAMES);
    if position.is_none() && (!reads_scene || vertex.iter().any(|token| token.is("VERTEX"))) {
        let feature =
            "spatial shaders for meshes, only those that set POSITION to cover the screen";
        return shader.kind.place.refuse(feature);
    }
    if let Some(word) = shader.function("fragment").iter().find(|word| word.is_any(&SURFACE)) {
        return word
            .place
            .refuse(format!("a surface's `{}` on a quad that covers the screen", word.text));
    }
    let is_unshaded = shader.has_mode("unshaded");
    match shader.function("light").first() {
        _ if is_unshaded => {}
        Some(light) => return light.place.refuse("lights, or a `light` function"),
        None => builder.draft.note("it is not `unshaded`, and is drawn in even white light".into()),
    }

    // Godot 4.3 and later use reversed Z, which would hide a quad drawn at depth 0. A shader that draws its
    // quad there was therefore written for an earlier version.
    let is_at_zero =
        position.is_some_and(|at| is_at(vertex, at + 4, "VERTEX") && is_at(vertex, at + 5, ","));
    let far = if shader.version == 3 || is_at_zero { "1.0" } else { "0.0" };
    let switches = format!("#define GODOT {}\n#define FAR_DEPTH {far}\n", shader.version);
    let mut depth = None;
    if shader.mentions(&DEPTH_NAMES) {
        let draft = &mut builder.draft;
        let (name, size) = ("depth".into(), TargetSize::default());
        depth = Some(draft.add_target(Target {
            name,
            size,
            format: Some(Format::RF32),
            persistent: false,
            keeps_discarded: false,
        }));
        let given = draft.sampler(ImageSource::Depth);
        let given = Sampler { origin: ImageOrigin::TopLeft, filter: Filter::Nearest, ..given };
        builder.add_helper("depth", &format!("{switches}{DEPTH}"), given, depth)?;
    }
    Ok((format!("{switches}#define IS_UNSHADED {is_unshaded}\n{SPATIAL}"), depth))
}
