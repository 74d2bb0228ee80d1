//! Generates the GLSL around a shader: bindings, parameters and, for a step, a `main`.
//!
//! A line that a mistake in the user's file can break ends in `// LINE: message`. The compiler
//! reports that in place of an error in text which the user never saw.

use std::collections::BTreeMap;

use heck::ToShoutySnakeCase;
use vkfx_param::abi::{self, binding, constant};

use crate::shader::{Shader, is_identifier};

/// One of the shaders in a file: the file's own, or that of a pass.
pub struct Unit<'a> {
    pub shader: &'a Shader,
    pub pass: Option<&'a str>,
    pub samplers: Vec<&'a str>,
}

impl<'a> Unit<'a> {
    pub fn own(shader: &'a Shader) -> Self {
        Self { shader, pass: None, samplers: shader.samplers().collect() }
    }

    /// The function that makes its colour, unless it is a kernel.
    pub fn function(&self) -> &str {
        self.pass.unwrap_or("effect")
    }

    /// Lets a file keep each kernel's `main` from the other passes.
    pub fn define(&self) -> String {
        format!("#define PASS_{}\n", self.function().to_ascii_uppercase())
    }

    /// The header's line that lists its images.
    pub fn line(&self) -> usize {
        self.shader.header.line_of(self.pass.unwrap_or("images"))
    }

    /// What comes before a step's file. `neighbours` are those whose choices it may name.
    pub fn before_step(&self, neighbours: &[Shader]) -> String {
        self.common(true, neighbours)
    }

    /// What comes before a kernel's.
    pub fn before_kernel(&self, neighbours: &[Shader]) -> String {
        let header = &self.shader.header;
        let mut text = self.common(self.can_emit(), neighbours);
        for (at, name) in (binding::KERNEL_IMAGES..).zip(&self.samplers) {
            let hint = taken(self.line(), name);
            text += &format!("layout(binding = {at}) uniform sampler2D {name}; {hint}\n");
        }
        for (at, name) in (binding::KERNEL_OUTPUTS..).zip(&header.outputs) {
            text += &format!("layout(binding = {at}) uniform restrict writeonly image2D {name};\n");
        }
        for (id, name) in
            header.constants.iter().map(|name| name.to_shouty_snake_case()).enumerate()
        {
            text += &format!("layout(constant_id = {id}) const int {name} = 1;\n");
        }
        text + &format!("Params p = vkfx_load_Params({});\n", abi::HEADER_VECTORS)
    }

    /// What comes after a step's file: the `main` that the linker calls. `line` is the function's.
    pub fn after_step(&self, line: usize) -> String {
        let (function, last_line) = (self.function(), self.shader.text.lines().count());
        let (color, color_type) =
            if self.pass.is_some() { ("", "") } else { ("vkfx_color, ", "vec4 color, ") };
        let images: String = (0..self.samplers.len())
            .map(|i| format!(", vkfx_images[VKFX_FIRST_IMAGE + {i}]"))
            .collect();
        let samplers: String =
            self.samplers.iter().map(|name| format!(", sampler2D {name}")).collect();
        let remember = if self.shader.header.refines { "" } else { "vkfx_remember();" };
        let unclosed =
            format!("// {last_line}: the file ends too soon; a `}}` or a `;` is missing");
        format!(
            "layout(constant_id = {first_vector}) const int VKFX_FIRST_VECTOR = 0; {unclosed}\n\
             layout(constant_id = {first_image}) const int VKFX_FIRST_IMAGE = 0; {unclosed}\n\
             void main() {{ {unclosed}\n\
             vec4 vkfx_result = {function}(vkfx_load_Params(VKFX_FIRST_VECTOR), {color}vkfx_pixel{images}); \
             // {line}: the file needs `vec4 {function}(Params p, {color_type}Pixel pixel{samplers})`, \
             or the `main` of a compute shader\n\
             {remember}\nvkfx_color = vkfx_result;\n}}\n",
            first_vector = constant::FIRST_VECTOR,
            first_image = constant::FIRST_IMAGE,
        )
    }

    /// The numbers of all the bindings that are declared for it, in order.
    pub fn bindings(&self, is_kernel: bool) -> Vec<u32> {
        let mut bindings = vec![binding::PARAMS, binding::LISTS];
        if !is_kernel || self.can_emit() {
            bindings.extend([binding::FUSED_INPUT, binding::FUSED_IMAGES, binding::FUSED_OUTPUT]);
        }
        if is_kernel {
            bindings.extend((binding::KERNEL_IMAGES..).take(self.samplers.len()));
            bindings.extend((binding::KERNEL_OUTPUTS..).take(self.shader.header.outputs.len()));
        }
        bindings
    }

    fn can_emit(&self) -> bool {
        self.shader.header.fused || self.shader.stands_alone()
    }

    fn common(&self, fused: bool, neighbours: &[Shader]) -> String {
        let numbers = [
            ("MAX_VECTORS", abi::MAX_VECTORS),
            ("MAX_FUSED_IMAGES", abi::MAX_FUSED_IMAGES),
            ("BINDING_PARAMS", binding::PARAMS as usize),
            ("BINDING_LISTS", binding::LISTS as usize),
            ("BINDING_FUSED_INPUT", binding::FUSED_INPUT as usize),
            ("BINDING_FUSED_IMAGES", binding::FUSED_IMAGES as usize),
            ("BINDING_FUSED_OUTPUT", binding::FUSED_OUTPUT as usize),
            ("CONSTANT_SOFTWARE", constant::SOFTWARE),
            ("CONSTANT_HALF_OUTPUT", constant::HALF_OUTPUT),
            ("CONSTANT_HAS_INPUT", constant::HAS_INPUT),
            ("CONSTANT_PACKING_ROUNDS", constant::PACKING_ROUNDS),
            ("CONSTANT_USUAL", constant::USUAL),
            ("CONSTANT_LINEAR_SPACE", constant::LINEAR_SPACE),
            ("CONSTANT_DEPTH_IMAGE", constant::DEPTH_IMAGE),
            ("CONSTANT_COPIES_STEPS", constant::COPIES_STEPS),
            ("CONSTANT_FAVOURS_OPAQUE", constant::FAVOURS_OPAQUE),
        ];
        let defines: String =
            numbers.map(|(name, n)| format!("#define VKFX_{name} {n}\n")).concat();
        let fused = if fused { "#include <vkfx/fused.glsl>\n" } else { "" };
        let (choices, params) = (choices(self.shader, neighbours), params(self.shader));
        // Unlike the prelude's other names, a macro cannot give way to a user's.
        let params = params + if self.shader.stands_alone() { "#undef Rare\n" } else { "" };
        format!("{}{defines}#include <vkfx/prelude.glsl>\n{fused}{choices}{params}", self.define())
    }
}

fn taken(line: usize, name: &str) -> String {
    format!("// {line}: GLSL or vkfx has its own use for `{name}`; choose another name")
}

/// A constant for each choice, such as `BLUR_EDGE_MIRROR`. The shader's own are also `EDGE_MIRROR`.
fn choices(own: &Shader, neighbours: &[Shader]) -> String {
    let prefixed = neighbours.iter().chain([own]).map(|shader| (shader, &*shader.name));
    let mut constants = BTreeMap::new();
    for (shader, prefix) in prefixed.chain([(own, "")]) {
        for param in &shader.params {
            let name = |choice| format!("{prefix} {} {choice}", param.name).to_shouty_snake_case();
            constants.extend(param.choices.iter().map(name).zip(0..));
        }
    }
    constants.retain(|name, _| {
        is_identifier(name) && !name.starts_with("VKFX_") && !name.starts_with("PASS_")
    });
    constants.iter().map(|(name, index)| format!("const int {name} = {index};\n")).collect()
}

/// The shader's parameter struct, and the function that loads it from the uniform buffer.
fn params(shader: &Shader) -> String {
    let (mut members, mut loads) = (String::new(), String::new());
    let mut offset = 0;
    for field in shader.fields() {
        members +=
            &format!("{} {}; {}\n", field.glsl(), field.name, taken(field.line, &field.name));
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
        "struct Params {{\n{members}}};\nParams vkfx_load_Params(int first) {{ Params p; {loads}return p; }}\n"
    )
}
