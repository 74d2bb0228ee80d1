//! Generates the GLSL around a kernel: bindings, parameters and, if it is fused, every step.

use heck::ToShoutySnakeCase;
use vkfx_param::abi::{self, binding, constant};

use crate::shader::{Shader, steps};

/// The function that every slot calls until the engine links a step in its place.
pub const UNLINKED: &str = "vkfx_unlinked";
/// The function for a slot that has no step.
pub const SKIP: &str = "vkfx_skip";

/// Every function that can stand in a slot takes these.
const SLOT_PARAMETERS: &str =
    "inout vec4 color, inout Pixel pixel, int first, sampler2D i0, sampler2D i1, sampler2D i2";
const _: () = assert!(abi::MAX_STEP_IMAGES == 3);

/// The function that runs a step in a slot.
pub fn slot_function(step: &Shader) -> String {
    format!("vkfx_step_{}", step.symbol())
}

/// The whole source of a kernel, given all the shaders that it is built with.
pub fn kernel(kernel: &Shader, shaders: &[Shader]) -> String {
    let mut lines = vec![
        "#version 450".to_owned(),
        "#extension GL_EXT_control_flow_attributes : require".into(),
        format!("#define VKFX_MAX_VECTORS {}", abi::MAX_VECTORS),
        format!("#define VKFX_MAX_FUSED_IMAGES {}", abi::MAX_FUSED_IMAGES),
        format!("#define VKFX_BINDING_PARAMS {}", binding::PARAMS),
        format!("#define VKFX_BINDING_LISTS {}", binding::LISTS),
        format!("#define VKFX_BINDING_FUSED_INPUT {}", binding::FUSED_INPUT),
        format!("#define VKFX_BINDING_FUSED_IMAGES {}", binding::FUSED_IMAGES),
        format!("#define VKFX_BINDING_FUSED_OUTPUT {}", binding::FUSED_OUTPUT),
        format!("#define VKFX_CONSTANT_HIDES_PARAMS {}", constant::HIDES_PARAMS),
        format!("#define VKFX_CONSTANT_HALF_OUTPUT {}", constant::HALF_OUTPUT),
        format!("#define VKFX_CONSTANT_HAS_INPUT {}", constant::HAS_INPUT),
        format!("#define VKFX_CONSTANT_PACKING_ROUNDS {}", constant::PACKING_ROUNDS),
        "#include <vkfx/prelude.glsl>".into(),
    ];
    let fused = kernel.header.fused;
    lines.extend(fused.then(|| "#include <vkfx/fused.glsl>".into()));
    // All that is inherited comes first, so that nothing in a newcomer's files can change its
    // meaning, and a name that is taken is reported in the file that can give it up.
    for inherited in [true, false].into_iter().filter(|&inherited| fused || !inherited) {
        let group = shaders.iter().filter(|shader| shader.inherited == inherited);
        lines.extend(group.flat_map(choices));
        lines.extend(steps(shaders).filter(|s| fused && s.inherited == inherited).map(step));
        if kernel.inherited == inherited {
            lines.extend(body(kernel));
        }
    }
    lines.extend(fused.then(|| slots(shaders)));
    lines.join("\n") + "\n"
}

/// A kernel's file, after all that it binds.
fn body(kernel: &Shader) -> Vec<String> {
    let mut lines = Vec::new();
    lines.extend(
        (binding::KERNEL_IMAGES..)
            .zip(kernel.samplers())
            .map(|(at, name)| format!("layout(binding = {at}) uniform sampler2D {name};")),
    );
    lines.extend((binding::KERNEL_OUTPUTS..).zip(&kernel.header.outputs).map(|(at, name)| {
        format!("layout(binding = {at}) uniform restrict writeonly image2D {name};")
    }));
    lines.extend(kernel.header.constants.iter().enumerate().map(|(id, name)| {
        format!("layout(constant_id = {id}) const int {} = 1;", name.to_shouty_snake_case())
    }));
    lines.push(params(kernel, "Params"));
    lines.push(format!("Params p = vkfx_load_Params({});", abi::HEADER_VECTORS));
    lines.push(include(kernel));
    lines
}

fn include(shader: &Shader) -> String {
    format!("#include \"{}\"", shader.path.display().to_string().replace('\\', "/"))
}

/// A constant for each choice, such as `BLUR_EDGE_MIRROR`, in place of any inherited one.
fn choices(shader: &Shader) -> impl Iterator<Item = String> {
    shader.header.params.iter().flat_map(move |(param, declaration)| {
        declaration.choices.iter().enumerate().map(move |(index, choice)| {
            let name = format!("{} {param} {choice}", shader.name).to_shouty_snake_case();
            format!("#undef {name}\n#define {name} {index}")
        })
    })
}

/// The shader's parameter struct, and the function that loads it from the uniform buffer.
fn params(shader: &Shader, name: &str) -> String {
    let (mut members, mut loads) = (String::new(), String::new());
    let mut offset = 0;
    for field in shader.fields() {
        members += &format!("{} {}; ", field.glsl(), field.name);
        for index in 0..field.length.unwrap_or(1) {
            let subscript = field.length.map_or(String::new(), |_| format!("[{index}]"));
            let load = format!("vkfx_load_{}(first + {offset})", field.element.glsl);
            loads += &format!("p.{}{subscript} = {load}; ", field.name);
            offset += field.element.vectors;
        }
    }
    if members.is_empty() {
        members += "int none; "; // GLSL has no empty structs.
    }
    format!(
        "struct {name} {{ {members}}};\n\
         {name} vkfx_load_{name}(int first) {{ {name} p; {loads}return p; }}"
    )
}

/// A step's file, with its two fixed names made unique, and the function that runs it in a slot.
fn step(step: &Shader) -> String {
    let (type_name, effect) = (step.symbol() + "_Params", step.symbol() + "_effect");
    let images: String = (0..step.samplers().count()).map(|i| format!(", i{i}")).collect();
    format!(
        "{params}\n\
         #define Params {type_name}\n#define effect {effect}\n{include}\n#undef Params\n#undef effect\n\
         void {function}({SLOT_PARAMETERS}) {{\n\
             vec4 result = {effect}(vkfx_load_{type_name}(first), color, pixel{images});\n\
             {remember}\n\
             color = result;\n\
         }}",
        params = params(step, &type_name),
        include = include(step),
        function = slot_function(step),
        remember = if step.header.refines { "" } else { "pixel.previous = color;" },
    )
}

/// The body of a fused pass: one call for each slot.
fn slots(shaders: &[Shader]) -> String {
    // Calling every candidate keeps it in the module. Once linked, nothing calls this function.
    let candidates = steps(shaders).map(slot_function).chain([SKIP.into()]);
    let calls: String = candidates.map(|f| f + "(color, pixel, first, i0, i1, i2);\n").collect();
    let (mut constants, mut body) = (String::new(), String::new());
    for slot in 0..abi::STEP_SLOTS {
        let (vector, image) = (constant::first_vector(slot), constant::first_image(slot));
        constants += &format!(
            "layout(constant_id = {vector}) const int VKFX_VECTOR_{slot} = 0;\n\
             layout(constant_id = {image}) const int VKFX_IMAGE_{slot} = 0;\n"
        );
        let images: String = (0..abi::MAX_STEP_IMAGES)
            .map(|i| format!(", vkfx_images[(VKFX_IMAGE_{slot} + {i}) % VKFX_MAX_FUSED_IMAGES]"))
            .collect();
        body += &format!("{UNLINKED}(color, pixel, VKFX_VECTOR_{slot}{images});\n");
    }
    format!(
        "{constants}void {SKIP}({SLOT_PARAMETERS}) {{}}\n\
         void {UNLINKED}({SLOT_PARAMETERS}) {{\n{calls}}}\n\
         vec4 vkfx_run_steps(vec4 color, Pixel pixel) {{\n{body}return color;\n}}"
    )
}
