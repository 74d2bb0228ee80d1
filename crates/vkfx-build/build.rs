//! Completes the link line for Debian's and Ubuntu's shaderc.
//!
//! Their `libshaderc_combined.a` leaves out glslang and SPIRV-Tools, which they ship as archives
//! of their own. The Vulkan SDK's archive and a build from source are complete.

use std::env;
use std::path::Path;

/// In link order. Which of them exist depends on the glslang release.
const LEFT_OUT: [&str; 8] = [
    "glslang",
    "MachineIndependent",
    "GenericCodeGen",
    "OSDependent",
    "OGLCompiler",
    "SPIRV",
    "SPIRV-Tools-opt",
    "SPIRV-Tools",
];

fn main() {
    for variable in ["SHADERC_LIB_DIR", "VULKAN_SDK"] {
        println!("cargo::rerun-if-env-changed={variable}");
        if env::var_os(variable).is_some() {
            return;
        }
    }
    let target = |key| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    let folder = format!("/usr/lib/{}-{}-{}", target("ARCH"), target("OS"), target("ENV"));
    let installed = |name: &str| Path::new(&folder).join(format!("lib{name}.a")).exists();
    if !installed("shaderc_combined") {
        return;
    }
    println!("cargo::rustc-link-search=native={folder}");
    // GNU ld scans each archive once, and would otherwise reach the archives below before it knows that it
    // needs their symbols.
    println!("cargo::rustc-link-lib=static:-bundle,+whole-archive=shaderc_combined");
    for name in LEFT_OUT.into_iter().filter(|name| installed(name)) {
        println!("cargo::rustc-link-lib=static:-bundle={name}");
    }
}
