//! A fragment shader with a `main`, as glslViewer runs it.

use vkfx_ir::{Dialect, Fallback, Sampler, Wrap};

use crate::build::{BLACK, Builder, ShaderStage};
use crate::error::{FileId, Result};
use crate::text::item::{Storage, Variable};
use crate::text::preprocess::Text;
use crate::text::token::{Token, is_at, lex};
use crate::text::unit::Unit;

const PRELUDE: &str = include_str!("../../glsl/plain.glsl");

/// The names that hosts give to the input picture's sampler. If none is declared, the first sampler gets
/// the input.
const INPUT_NAMES: [&str; 5] = ["u_tex0", "iChannel0", "tDiffuse", "uSampler", "u_scene"];

/// The prefixes of the samplers for the render targets of glslViewer and GLSL Sandbox, which are not
/// supported.
const BUFFER_NAMES: [&str; 6] =
    ["u_buffer", "u_doubleBuffer", "u_pyramid", "u_flood", "u_sceneBuffer", "backbuffer"];

pub fn build(builder: &mut Builder, source: Text) -> Result<()> {
    builder.draft.dialect = Dialect::Glsl;
    let texts = [Text::prelude(super::shadertoy::INPUTS), Text::prelude(PRELUDE), source];
    let tokens = builder.tokens(ShaderStage::Fragment, &texts)?;
    let mut unit = Unit::parse(first_output_only(tokens)?)?;

    let samplers: Vec<Token> = unit.samplers().iter().map(|sampler| sampler.name.clone()).collect();
    let is_uv_type = |variable: &&Variable| is_input(variable) && variable.ty.is("vec2");
    let has_one_uv = unit.variables().filter(is_uv_type).count() == 1;
    for variable in unit.variables_mut() {
        if let Some(value) = known_value(variable, &samplers, has_one_uv) {
            variable.storage = Storage::Private;
            variable.value = lex(&format!("{}({value})", variable.ty.text), FileId::PRELUDE)?;
        }
    }

    let input = samplers.iter().find(|name| name.is_any(&INPUT_NAMES)).or(samplers.first());
    let draw = builder.covering("main", unit, None)?;
    builder.add(draw, &mut |draft, sampler| {
        if BUFFER_NAMES.iter().any(|start| sampler.name().starts_with(start)) {
            let feature = format!("buffers such as `{}` in plain GLSL", sampler.name());
            return sampler.name.place.refuse(feature);
        }
        let is_input = input.is_some_and(|input| input.text == sampler.name.text);
        let source = draft.picture_for(sampler, if is_input { Fallback::Input } else { BLACK });
        Ok(Sampler { wrap: Wrap::Repeat, ..draft.sampler(source) })
    })
}

/// Turns `gl_FragData[0]` into the output.
fn first_output_only(tokens: Vec<Token>) -> Result<Vec<Token>> {
    let mut kept = Vec::with_capacity(tokens.len());
    let mut rest = &tokens[..];
    while let Some(token) = rest.split_off_first() {
        if !token.is("gl_FragData") {
            kept.push(token.clone());
        } else if is_at(rest, 0, "[") && is_at(rest, 1, "0") && is_at(rest, 2, "]") {
            kept.push(token.with_text("vkfx_color"));
            rest = &rest[3..];
        } else {
            return token.place.refuse("more than one output in `gl_FragData`");
        }
    }
    Ok(kept)
}

fn is_input(variable: &Variable) -> bool {
    matches!(variable.storage, Storage::Varying | Storage::In) && variable.length.is_none()
}

/// Returns GLSL for the value that the source engine would supply, guessed from the variable's name: a
/// varying of a full-screen quad, or the size of a texture.
fn known_value(variable: &Variable, samplers: &[Token], has_one_uv: bool) -> Option<String> {
    if variable.storage == Storage::Uniform && variable.ty.is("vec2") && variable.value.is_empty() {
        let sampler = variable.name().strip_suffix("Resolution")?;
        let is_texture = sampler.strip_prefix("u_tex").is_some_and(|n| n.parse::<u8>().is_ok());
        return match samplers.iter().find(|name| name.is(sampler)) {
            Some(_) => Some(format!("textureSize({sampler}, 0)")),
            None => is_texture.then(|| "vkfx_size".into()),
        };
    }
    let name = variable.name().to_lowercase();
    let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
    let value = match () {
        _ if !is_input(variable) || !variable.ty.is_any(&["vec2", "vec3", "vec4"]) => return None,
        _ if has(&["fragcoord"]) => "gl_FragCoord",
        _ if has(&["uv", "texcoord", "tex_coord", "texturecoord"]) => "vec4(vkfx_uv, 0.0, 1.0)",
        _ if name == "v_position" => "vec4(vkfx_uv * 2.0 - 1.0, 0.0, 1.0)",
        _ if name == "v_normal" => "vec4(0.0, 0.0, 1.0, 0.0)",
        _ if name == "surfaceposition" => "vec4((vkfx_uv - 0.5) * vkfx_size / vkfx_size.y, 0, 1)",
        _ if has_one_uv && variable.ty.is("vec2") => "vkfx_uv",
        _ if has(&["color", "colour"]) => "1.0",
        _ => return None,
    };
    Some(value.into())
}
