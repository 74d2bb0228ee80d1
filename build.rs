//! Tells the build scripts of dependent crates where the shaders are that they can include.

fn main() {
    let folders = std::env::var("DEP_VKFX_EFFECTS_SHADERS").expect("vkfx-effects lists them");
    println!("cargo::metadata=shaders={folders}");
    println!("cargo::rerun-if-changed=build.rs");
}
