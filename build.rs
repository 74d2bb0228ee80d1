//! Compiles the GLSL to SPIR-V and generates the Rust types that go with it.

fn main() {
    let shaders = std::path::absolute("shaders").expect("Cargo runs this in the crate's folder");
    println!("cargo::metadata=shaders={}", shaders.display());
    vkfx_build::build_on(None, "shaders".as_ref(), "shaders");
    // The package has no benchmarks.
    let baselines = std::path::Path::new("benches/shaders");
    if baselines.is_dir() {
        vkfx_build::build_on(Some(&shaders), baselines, "baselines");
    }
}
