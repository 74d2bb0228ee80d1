//! The layer takes games as they are.

use std::iter::zip;

use vkfx::ash::vk::{self, ColorSpaceKHR as Space};
use vkfx::glam::{DVec3, dvec3};
use vkfx::{Bitmap, Format, Layout, media};
use vkfx_testkit::game::play;
use vkfx_testkit::model::yuv::pq;

use super::support::{Rig, SIZE, TINT, TINT_PRESET, tinted_srgb};
use crate::support::render;

#[test]
fn every_version_of_vulkan_gets_the_effects() {
    for versions in
        ["minor=0", "minor=1 device_minor=1", "minor=2 device_minor=2", "minor=3", "minor=4"]
    {
        let rig = Rig::new();
        assert_eq!(rig.play(TINT, versions).messages, "", "{versions}");
        rig.assert_tinted(0);
    }
}

#[test]
fn devices_windows_and_a_queue_for_presenting_go_through_resizes() {
    let rig = Rig::new();
    let played = rig.play(TINT, "devices=2 windows=2 present_family=1 resize=3 frames=15");
    assert_eq!(played.messages, "");
    (0..4).for_each(|window| rig.assert_tinted(window));
}

#[test]
fn srgb_is_encoded_once_in_every_format() {
    for (format, options, top_code) in [
        (Format::Rgba8, "", 255.0),
        (Format::Bgra8, "storage=0", 255.0),
        (Format::Rgba8Srgb, "", 255.0),
        (Format::Rgba8Srgb, "minor=1 device_minor=1", 255.0),
        (Format::Bgr10A2, "storage=0", 1023.0),
    ] {
        let rig = Rig::with(format, Space::SRGB_NONLINEAR);
        rig.play(&format!("{TINT} --precision full"), options);
        rig.assert_shown(0, 1.0 / top_code, tinted_srgb);
    }
}

#[test]
fn scrgb_has_white_at_the_chosen_brightness() {
    let rig = Rig::with(Format::RgbaF16, Space::EXTENDED_SRGB_LINEAR_EXT);
    rig.play(&format!("{TINT} --white-nits 400"), "");
    // 1 stands for 80 nits. Half floats from 2 to 4 are 1/512 apart.
    rig.assert_shown(0, 2.0 / 512.0, |stored| stored.midpoint(DVec3::X * 400.0 / 80.0));
}

#[test]
fn hdr10_is_mixed_in_nits_and_in_its_own_primaries() {
    // BT.709's red in the primaries of BT.2020, from ITU-R BT.2087.
    let red = dvec3(0.6274, 0.0691, 0.0164) * 203.0;
    let nits = |code: f64| {
        let halve = |[low, high]: [f64; 2], _| match low.midpoint(high) {
            middle if pq(middle) < code => [middle, high],
            middle => [low, middle],
        };
        (0..50).fold([0.0, 10_000.0], halve)[0]
    };
    let rig = Rig::with(Format::Rgb10A2, Space::HDR10_ST2084_EXT);
    rig.play(&format!("{TINT} --precision full"), "");
    rig.assert_shown(0, 1.0 / 1023.0, |stored| stored.map(nits).midpoint(red).map(pq));
}

#[test]
fn an_empty_chain_submits_nothing() {
    let rig = Rig::new();
    let played = rig.play("", "regions=1 frames=6");
    assert_eq!([played.figures["passes"], played.figures["partial_presents"]], [0.0, 6.0]);
    rig.assert_untouched();
}

#[test]
fn sharpening_fxaa_and_a_lut_take_two_passes_over_the_whole_frame() {
    let rig = Rig::with(Format::Bgra8, Space::SRGB_NONLINEAR);
    rig.folder.write("look.cube", include_str!("../../../examples/teal-orange.cube"));
    let played = rig.play("-e sharpen -e fxaa -e lut file=look.cube --timings", "regions=1");
    assert_eq!([played.figures["passes"], played.figures["partial_presents"]], [2.0, 0.0]);
    let report = Vec::from_iter(played.messages.lines());
    assert_eq!(report[0], "vkfx: GPU time at 33x17, the mean of 6 frames");
    for (row, name) in [(1, "sharpen"), (2, "fxaa"), (2, "lut"), (3, "total")] {
        let (time, pass) = report[row].split_once(" µs").unwrap();
        assert!(time.trim().parse::<f64>().unwrap() > 0.0 && pass.contains(name), "{report:?}");
    }
}

#[test]
fn an_srgb_swapchain_gets_what_render_makes_and_a_copy_only_if_it_must_stay_srgb() {
    let rig = Rig::with(Format::Rgba8Srgb, Space::SRGB_NONLINEAR);
    let chain = "-e sharpen -e fxaa";
    let frame = Bitmap::filled(SIZE, Layout::SRGB8, |it| it.copy_from_slice(rig.frame.bytes()));
    media::write(rig.folder.path("frame.png"), &frame.unwrap()).unwrap();
    render(&rig.folder, &format!("-i frame.png {chain} -o expected.png"));
    let expected = rig.folder.read("expected.png");
    let unorm = format!("also_format={}", vk::Format::R8G8B8A8_UNORM.as_raw());
    for (flags, options, passes) in [
        ("", format!("transfers=0 {unorm} resize=3"), 2.0),
        ("", format!("transfers=0 {unorm} resize=3 fail=storage"), 3.0),
        ("", format!("transfers=0 {unorm} storage=0"), 3.0),
        ("--keep-format", format!("transfers=0 {unorm}"), 3.0),
        ("", "transfers=0".into(), 3.0),
        ("", unorm, 3.0),
    ] {
        let played = rig.play(format!("{chain} {flags}").trim(), &options);
        assert_eq!((played.figures["passes"], &*played.messages), (passes, ""), "{options}");
        let shown = rig.folder.bytes("shown-0");
        assert_eq!(shown.len(), expected.bytes().len());
        let is_near = |(shown, expected): (u8, &u8)| shown.abs_diff(*expected) <= 1;
        assert!(zip(shown, expected.bytes()).all(is_near), "{options}");
    }
}

#[test]
fn another_engines_shader_has_the_frame_the_right_way_up() {
    let rig = Rig::new();
    let body = "c = vec4(texture(iChannel0, p / iResolution.xy).bgr, 1.0);";
    rig.folder.write("swap.glsl", format!("void mainImage(out vec4 c, vec2 p) {{ {body} }}"));
    rig.play("-e swap.glsl --dither off", "minor=0");
    rig.assert_shown(0, 1.0 / 255.0, |DVec3 { x, y, z }| dvec3(z, y, x));
}

#[test]
fn a_saved_preset_is_built_away_from_the_games_thread() {
    let rig = Rig::new();
    rig.folder.write("look.toml", "version = 2\n[[stage]]\neffect = 'no-such-thing'");
    rig.folder.write("next.toml", TINT_PRESET);
    let played = rig.play("--preset look.toml", "save=1");
    assert_eq!(played.figures["stalls"], 0.0);
    assert!(played.messages.contains("no-such-thing") && played.messages.contains("reloaded"));
    rig.assert_tinted(0);
}

#[test]
fn memory_is_flat_over_10_000_frames_and_100_resizes() {
    let rig = Rig::new();
    let figures = play(&mut rig.command(TINT, "frames=10000 resize=100")).figures;
    rig.assert_tinted(0);
    let growth = |what| figures[&format!("late_{what}")] - figures[&format!("early_{what}")];
    // Losing even the smallest block, of 32 bytes, on each frame would cost twice this.
    assert!(growth("heap") < 144_000.0 && growth("allocations") <= 0.0, "{figures:?}");
}
