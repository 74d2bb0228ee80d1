//! Compiles the plain shaders that the benchmarks use as baselines.

fn main() {
    vkfx_build::build("shaders", "baselines");
}
