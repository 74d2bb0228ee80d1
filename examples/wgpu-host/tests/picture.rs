//! The example's file, against the same scene and effects on vkfx's own device.

use std::fs;
use std::io::Cursor;
use std::process::Command;

use vkfx::effects::{Bloom, Tonemap};
use vkfx::glam::{UVec2, Vec3, Vec4, uvec2, vec2, vec3};
use vkfx::{Bitmap, Graph, Layout, Options, Standalone};
use vkfx_testkit::validation::Validation;

/// What `scene.wgsl` draws.
fn neon(pixel: UVec2) -> Vec4 {
    let rings = [
        (vec2(200.0, 155.0), vec3(12.0, 0.2, 1.5)),
        (vec2(320.0, 205.0), vec3(12.0, 4.0, 0.1)),
        (vec2(440.0, 155.0), vec3(0.1, 3.0, 12.0)),
    ];
    let light = rings.map(|(centre, color)| {
        let from_ring = ((pixel.as_vec2() + 0.5).distance(centre) - 80.0).abs();
        color * (2.5 - from_ring).clamp(0.0, 1.0)
    });
    (vec3(0.002, 0.002, 0.006) + light.iter().sum::<Vec3>()).extend(1.0)
}

fn standalone_picture() -> Bitmap {
    let mut g = Graph::default();
    let picture = g.load(&Bitmap::from_fn(uvec2(640, 360), Layout::HALF, neon));
    let picture = g.apply(Bloom::default(), picture);
    let picture = g.apply(Tonemap::default(), picture);
    g.download(picture, Layout::SRGB8);
    let options = Options { validate: true, build_ahead: false, ..Default::default() };
    Standalone::with_options(&options).unwrap().run(&g).unwrap().downloads.remove(0)
}

#[test]
fn wgpus_picture_equals_the_standalone_picture() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("neon.png");
    let mut host = Command::new(env!("CARGO_BIN_EXE_wgpu-host"));
    let validation = Validation::of(&mut host);
    // In a debug build wgpu sets the layer up in its own way, and names WGSL as the source of its
    // SPIR-V, which older layers reject.
    host.env("WGPU_VALIDATION", "0").env("WGPU_DEBUG", "0");
    let output = host.arg(&path).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    validation.assert_clean();

    let expected = standalone_picture();
    let mut file = png::Decoder::new(Cursor::new(fs::read(path).unwrap())).read_info().unwrap();
    assert_eq!(UVec2::from(file.info().size()), expected.size());
    let mut codes = vec![0; expected.bytes().len()];
    file.next_frame(&mut codes).unwrap();
    // The GPU and the CPU may round the scene to half floats differently, so allow an error of one code.
    let worst = codes.iter().zip(expected.bytes()).map(|(a, b)| a.abs_diff(*b)).max();
    assert!(worst <= Some(1), "a channel is off by {worst:?}");
}
