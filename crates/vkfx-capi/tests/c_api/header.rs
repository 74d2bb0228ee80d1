//! The header is what cbindgen makes of the crate, and suits C and C++.

use std::path::Path;
use std::{env, fs};

use crate::support::{CRATE, ROOT, WARNINGS, run, shell};

fn generate() -> String {
    let mut config = cbindgen::Config::from_file(format!("{CRATE}/cbindgen.toml")).unwrap();
    config.after_includes = Some(format!(
        "\n// The header's version.\n#define VKFX_VERSION \"{}\"",
        env!("CARGO_PKG_VERSION")
    ));
    let builder = cbindgen::Builder::new().with_config(config);
    let mut generated = Vec::new();
    builder.with_src(format!("{CRATE}/src/lib.rs")).generate().unwrap().write(&mut generated);
    // Results are named as Vulkan's are. An engine changes, though Rust shares it behind a lock.
    let generated = String::from_utf8(generated).unwrap();
    generated.replace("VKFX_RESULT_", "VKFX_").replace("const VkfxEngine", "VkfxEngine")
}

#[test]
fn header_is_up_to_date() {
    let generated = generate();
    let path = Path::new(ROOT).join("include/vkfx.h");
    if env::var_os("VKFX_BLESS").is_some() {
        fs::write(&path, &generated).unwrap();
    }
    let advice = "include/vkfx.h is out of date; run this test again with VKFX_BLESS=1";
    assert!(fs::read_to_string(path).unwrap() == generated, "{advice}");
}

#[test]
fn the_interface_compiles_as_c99_and_cpp11() {
    for language in ["c -std=c99", "c++ -std=c++11"] {
        run(&mut shell(&format!("cc -x {language} {WARNINGS} -fsyntax-only include/vkfx.h")));
    }
}
