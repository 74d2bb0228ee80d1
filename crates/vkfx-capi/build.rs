//! Gives the shared library the name under which `install` puts it.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") {
        // The number is that of the binary interface, which `tests/c_api/abi.c` holds still.
        println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libvkfx.so.1");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
