//! The C++ example, built by CMake against the installed package, in a real window on Vulkan 1.1.

use std::io::read_to_string;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, iter};

use vkfx::glam::{Vec3, ivec2, uvec2};
use vkfx::{Bitmap, Chain, Layout, Settings};
use vkfx_testkit::desktop::{Desktop, Process, eventually};
use vkfx_testkit::validation::Validation;

use crate::programs::standalone;
use crate::support::{Prefix, ROOT, run, shell};

/// Debian 12 does not package VMA, so its header is taken from the sources of the vk-mem crate.
fn vma_folder() -> PathBuf {
    let metadata = run(Command::new(env!("CARGO"))
        .args(["metadata", "--format-version=1", "--all-features", "--locked"])
        .args(["--filter-platform", "host-tuple"])
        .current_dir(ROOT));
    let manifest =
        metadata.split('"').find(|text| text.contains("/vk-mem-") && text.ends_with("Cargo.toml"));
    Path::new(manifest.unwrap()).with_file_name("vendor/VulkanMemoryAllocator/include")
}

/// The example's scene as it should look: opaque, whatever its alpha holds.
fn expected(words: &str) -> Vec<[u8; 3]> {
    let lamps = Bitmap::from_fn(uvec2(320, 180), Layout::FLOAT, |at| {
        let lit = |lamp| at.as_ivec2().distance_squared(ivec2(80, 60) + ivec2(80, 30) * lamp) < 80;
        Vec3::from([0, 1, 2].map(|lamp| if lit(lamp) { 40.0 } else { 0.125 })).extend(1.0)
    });
    let picture = standalone(Settings::default(), Layout::SRGB8, |g| {
        let source = g.load(&lamps);
        Chain::from_words(words.split(' ')).unwrap().apply(g, source)
    });
    picture.bytes().chunks(4).map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect()
}

#[test]
fn it_presents_the_right_pictures_and_never_waits_for_a_pipeline() {
    let prefix = Prefix::new();
    let build = |target: &str| {
        let line = format!(
            r#"cmake -S examples/cpp -B "$PREFIX/build" -DCMAKE_PREFIX_PATH="$PREFIX" \
               -DVMA_INCLUDE_DIR="$VMA" -DVKFX_TARGET={target} && cmake --build "$PREFIX/build""#
        );
        run(shell(&line).env("PREFIX", prefix.path("")).env("VMA", vma_folder()));
    };
    let looks = ["bloom radius=15% vignette tonemap", "bloom radius=15% tonemap"].map(expected);

    for target in ["vkfx::vkfx", "vkfx::static"] {
        build(target);
        let desktop = Desktop::new();
        let mut command = Command::new(prefix.path("build/lamps"));
        let validation = Validation::of(&mut command);
        let mut host = Process(
            command.env("DISPLAY", &desktop.display).stdout(Stdio::piped()).spawn().unwrap(),
        );
        let window = eventually("a window", || desktop.visible_window());
        for look in &looks {
            eventually("the picture", || {
                assert_eq!(host.0.try_wait().unwrap(), None, "it has quit");
                let (_, shown) = desktop.capture(window);
                // An sRGB attachment encodes the dithered value again, which may move it by one code.
                let close = iter::zip(shown.as_flattened(), look.as_flattened())
                    .all(|(a, b)| a.abs_diff(*b) <= 1);
                (shown.len() == look.len() && close).then_some(())
            });
        }
        desktop.xdotool(["windowfocus", "--sync", &window.to_string(), "keydown", "Escape"]);
        assert!(eventually("the window to close", || host.0.try_wait().unwrap()).success());
        validation.assert_clean();
        let said = read_to_string(host.0.stdout.take().unwrap()).unwrap();
        assert!(
            said.contains("vkfx: built `") && said.contains("waited for 0 pipelines"),
            "{said}"
        );
    }
}

#[test]
fn the_guide_quotes_the_example() {
    let read = |path| fs::read_to_string(Path::new(ROOT).join(path)).unwrap();
    let code = |text: &str| String::from_iter(text.split_whitespace());
    let (guide, example) = (read("docs/c-guide.md"), code(&read("examples/cpp/main.cpp")));
    let samples = guide.split("```cpp\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    assert!(
        samples.inspect(|sample| assert!(example.contains(&code(sample)), "{sample}")).count() > 0
    );
}
