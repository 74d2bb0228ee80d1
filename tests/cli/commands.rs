//! What each command prints or writes.

use serde_json::Value;
use vkfx::glam::{Vec3, Vec4, uvec2};
use vkfx::{Bitmap, Format, Layout, media};

use crate::support::{Folder, succeed};

fn json(words: &str) -> Value {
    serde_json::from_str(&succeed(&mut Folder::new().command(words))).unwrap()
}

#[test]
fn render_writes_each_format_with_its_own_colour_and_alpha() {
    // sRGB 188 is linear 0.503, which half alpha makes 0.2525; sRGB 138 is that over black.
    let straight = Vec4::new(188.0, 0.0, 255.0, 128.0) / 255.0;
    let cases = [
        ("png", straight, 0.0),
        ("WEBP", straight, 0.0),
        ("jpg", Vec4::new(138.0, 0.0, 188.0, 255.0) / 255.0, 0.01),
        ("exr", Vec4::new(0.2525, 0.0, 0.502, 0.502), 0.001),
        ("hdr", Vec4::new(0.2525, 0.0, 0.502, 1.0), 0.005),
    ];
    let folder = Folder::new();
    for (extension, expected, tolerance) in cases {
        let name = format!("out.{extension}");
        succeed(
            &mut folder.command(&format!(
                "render --validate --size 17x9 -e fill color=#bc00ff80 -o {name}"
            )),
        );
        let picture = folder.read(&name);
        assert_eq!(picture.size(), uvec2(17, 9));
        let value = picture.get(uvec2(16, 8));
        assert!(value.abs_diff_eq(expected, tolerance), "{extension}: {value}");
    }
}

#[test]
fn a_16_bit_png_stays_one_even_when_written_over_itself() {
    let folder = Folder::new();
    let codes = Bitmap::from_fn(uvec2(256, 256), Layout::SRGB16, |at| {
        Vec3::splat((at.y * 256 + at.x) as f32 / 65535.0).extend(1.0)
    });
    media::write(folder.path("deep.png"), &codes).unwrap();
    succeed(&mut folder.command("render --validate -i deep.png -e blur sigma=0 -o deep.png"));
    let result = folder.read("deep.png");
    assert_eq!(result.layout().format, Format::Rgba16);
    assert!(result.bytes() == codes.bytes());
}

#[test]
fn a_mask_comes_from_a_file() {
    let folder = Folder::new();
    let halves =
        Bitmap::from_fn(uvec2(2, 1), Layout::SRGB8, |at| Vec3::splat(at.x as f32).extend(1.0));
    media::write(folder.path("mask.png"), &halves).unwrap();
    succeed(&mut folder.command("render --size 8x2 -e fill color=1,0,0 mask=mask.png -o out.png"));
    let result = folder.read("out.png");
    assert_eq!(
        [0, 7].map(|x| result.get(uvec2(x, 1))),
        [Vec4::ZERO, Vec4::new(1.0, 0.0, 0.0, 1.0)]
    );
}

#[test]
fn graph_prints_the_plan_without_a_device() {
    let folder = Folder::new();
    let print = |more: &str| {
        let mut command =
            folder.command(&format!("graph --size 3840x2160 -e fill -e blur sigma=2 {more}"));
        succeed(command.env("VK_DRIVER_FILES", "none").env("VK_ICD_FILENAMES", "none"))
    };
    let text = print("");
    for part in [
        "3840x2160 R16G16B16A16_SFLOAT, 63.3 MiB",
        "blur/gaussian+encode",
        "GENERAL (COMPUTE_SHADER",
    ] {
        assert!(text.contains(part), "{text}");
    }
    assert!(!print("--no-fusion").contains('+'));
    assert!(print("--dot").starts_with("strict digraph"));
}

#[test]
fn list_describes_every_parameter() {
    let effects = json("list --json");
    assert_eq!(effects.as_array().unwrap().len(), vkfx::effects::all().len());
    let sigma = &json("list blur --json")["params"][0];
    assert_eq!((&sigma["name"], &sigma["type"]), (&"sigma".into(), &"length".into()));
    let text = succeed(&mut Folder::new().command("list blur"));
    assert!(text.contains("edge (mirror | clamp | transparent; default mirror)"), "{text}");
}

#[test]
fn a_listed_device_can_be_chosen() {
    let folder = Folder::new();
    let listing = succeed(&mut folder.command("devices"));
    let (index, _) =
        listing.lines().find(|line| line.ends_with(", usable")).unwrap().split_once(':').unwrap();
    let timings = succeed(
        &mut folder
            .command(&format!("render --device {index} --size 8x8 -e fill --timings -o out.png")),
    );
    assert!(timings.contains("µs  fill+encode"), "{timings}");
}
