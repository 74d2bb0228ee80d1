//! Gives the shared library the name under which `install` puts it.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") {
        let (major, minor) = (env!("CARGO_PKG_VERSION_MAJOR"), env!("CARGO_PKG_VERSION_MINOR"));
        println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libvkfx.so.{major}.{minor}");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
