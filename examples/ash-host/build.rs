//! Compiles the scene's GLSL to SPIR-V.

fn main() {
    vkfx_build::build("shaders", "shaders");
}
