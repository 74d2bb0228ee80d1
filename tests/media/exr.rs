//! OpenEXR's channels, windows, tiles and primaries.

use std::fs;
use std::path::{Path, PathBuf};

use exr::meta::attribute::Chromaticities;
use exr::prelude::{
    AnyChannel, AnyChannels, Blocks, Encoding, FlatSamples, Image, IntegerBounds, Layer, Vec2,
    WritableImage,
};
use glam::{UVec2, Vec3, Vec4, uvec2, vec3, vec4};
use vkfx::{Alpha, Format, Layout, media};

use crate::support::*;

type Exr = Image<Layer<AnyChannels<FlatSamples>>>;

/// A picture whose channels hold the pixel's index plus an offset.
fn counting(size: (usize, usize), channels: &[(&str, f32)]) -> Exr {
    let channel = |&(name, offset): &(&str, f32)| {
        let samples = (0..size.0 * size.1).map(|index| index as f32 + offset);
        AnyChannel::new(name, FlatSamples::F32(samples.collect()))
    };
    let channels = AnyChannels::sort(channels.iter().map(channel).collect());
    Image::from_encoded_channels(size, Encoding::SMALL_LOSSLESS, channels)
}

fn save(scratch: &Scratch, image: &Exr) -> PathBuf {
    image.write().to_file(scratch.path("a.exr")).unwrap();
    scratch.path("a.exr")
}

#[test]
fn channels_are_found_by_name() {
    type Case<'a> = (&'a [(&'a str, f32)], Vec3, Option<f32>, f32);
    let cases: [Case; 6] = [
        (&[("r", 1.0), ("g", 2.0), ("b", 3.0), ("a", 0.5)], vec3(1.0, 2.0, 3.0), Some(0.5), 1.0),
        (&[("Z", 5.0)], Vec3::splat(5.0), None, 5.0),
        (&[("Y", 5.0), ("A", 0.5)], Vec3::splat(5.0), Some(0.5), 5.0),
        (&[("R", 1.0), ("G", 2.0), ("B", 3.0)], vec3(1.0, 2.0, 3.0), None, 1.0),
        (&[("R", 1.0), ("G", 2.0), ("Z", 9.0), ("a.R", 7.0)], vec3(1.0, 2.0, 0.0), None, 9.0),
        (&[("v.AO.R", 7.0), ("v.Combined.R", 1.0), ("v.Depth.Z", 9.0)], Vec3::X, None, 9.0),
    ];
    let scratch = Scratch::new();
    for (channels, color, alpha, depth) in cases {
        let path = save(&scratch, &counting((1, 1), channels));
        let picture = media::read(&path).unwrap();
        let pixel = picture.bitmap.get(UVec2::ZERO);
        let has_alpha = picture.bitmap.layout().alpha == Alpha::Premultiplied;
        assert_eq!((pixel.truncate(), has_alpha.then_some(pixel.w)), (color, alpha));
        assert!(picture.needs_full_precision());
        assert_eq!(media::read_depth(&path).unwrap().get(UVec2::ZERO).x, depth);
    }
}

#[test]
fn other_primaries_keep_infinite_light_and_make_none_of_nan() {
    let (infinite, half) =
        (f32::INFINITY, |value: f32| FlatSamples::F16(vec![exr::prelude::f16::from_f32(value)]));
    let scratch = Scratch::new();
    let read = |color: [f32; 3]| {
        let channels =
            ["R", "G", "B"].into_iter().zip(color).map(|(name, v)| AnyChannel::new(name, half(v)));
        let mut image = Image::from_channels((1, 1), AnyChannels::sort(channels.collect()));
        let [red, green, blue, white] =
            [Vec2(0.708, 0.292), Vec2(0.17, 0.797), Vec2(0.131, 0.046), Vec2(0.3127, 0.329)];
        image.attributes.chromaticities = Some(Chromaticities { red, green, blue, white });
        media::read(save(&scratch, &image)).unwrap().bitmap.get(UVec2::ZERO).truncate()
    };
    assert_eq!(read([infinite, f32::NAN, -infinite]), vec3(infinite, 0.0, 0.0));
    // BT.2020's red, which in Rec. 709 is more than a half float holds.
    assert!(
        (read([60_000.0, f32::NAN, -infinite]) / 60_000.0)
            .abs_diff_eq(vec3(1.6605, -0.1246, -0.0182), 2e-4)
    );
}

#[test]
fn data_is_placed_in_the_display_window() {
    let scratch = Scratch::new();
    for blocks in [Blocks::ScanLines, Blocks::Tiles(Vec2(16, 16))] {
        for (left, top) in [(3, 5), (-30, -25), (20, 30), (-100, 0), (100, 0)] {
            let mut image = counting((37, 35), &[("Y", 1.0), ("A", 2.0)]);
            image.layer_data.encoding.blocks = blocks;
            image.layer_data.attributes.layer_position = Vec2(left, top);
            image.attributes.display_window = IntegerBounds::new((-4, -2), (50, 45));
            let bitmap = media::read(save(&scratch, &image)).unwrap().bitmap;
            assert_eq!((bitmap.size(), bitmap.layout()), (uvec2(50, 45), Layout::FLOAT));
            for (index, value) in (0..).zip(bitmap.values()) {
                let (x, y) = (index % 50 - 4 - left, index / 50 - 2 - top);
                let inside = (0..37).contains(&x) && (0..35).contains(&y);
                let expected = vec4(1.0, 1.0, 1.0, 2.0) + (y * 37 + x) as f32;
                assert_eq!(value, if inside { expected } else { Vec4::ZERO });
            }
        }
    }
}

#[test]
fn a_window_of_millions_of_rows_is_refused_from_the_header() {
    let mut image = counting((2, 2), &[("Y", 1.0)]);
    image.attributes.display_window = IntegerBounds::new((0, 0), (10, 1 << 24));
    let error = media::read(save(&Scratch::new(), &image)).unwrap_err();
    assert_mentions(error, &["10x16777216", "65535 pixels a side"]);
}

#[test]
fn aces_primaries_become_rec_709_except_in_depth() {
    let scratch = Scratch::new();
    let mut image = counting((1, 1), &[("R", 1.0), ("G", 0.0), ("B", 0.0)]);
    image.attributes.chromaticities = Some(Chromaticities {
        red: Vec2(0.7347, 0.2653),
        green: Vec2(0.0, 1.0),
        blue: Vec2(0.0001, -0.077),
        white: Vec2(0.32168, 0.33767),
    });
    let path = save(&scratch, &image);
    let red = media::read(&path).unwrap().bitmap.get(UVec2::ZERO).truncate();
    assert!(red.abs_diff_eq(vec3(2.52169, -0.27648, -0.01538), 1e-4), "{red}");
    assert_eq!(media::read_depth(&path).unwrap().get(UVec2::ZERO).x, 1.0);
}

/// The CRC-32 of what OpenEXR's own library reads, in the display window: each pixel's red, green,
/// blue and any alpha as little-endian floats, with -1 for NaN.
const PUBLIC_FILES: [(&str, u32); 11] = [
    ("AllHalfValues", 0xba3c_3650),
    ("BrightRings", 0xe7be_71a6),
    ("Carrots", 0x36db_4aaa),
    ("ColorCodedLevels", 0x5315_f210),
    ("GammaChart", 0x392b_a8b9),
    ("GrayRampsHorizontal", 0xfd3b_fc6c),
    ("RgbRampsDiagonal", 0xac70_cb7d),
    ("WideColorGamut", 0x8916_c196),
    ("WideFloatRange", 0x95aa_ded3),
    ("t01", 0xcd0a_bddc),
    ("t07", 0xda18_3496),
];

#[test]
#[ignore = "needs the public images in VKFX_TEST_IMAGES"]
fn the_public_files_match_the_reference_library() {
    for path in public_files("exr", "exr") {
        let (stored, name) = (media::read_stored(&path).unwrap(), path.file_stem().unwrap());
        let channels = if stored.layout().alpha == Alpha::Ignored { 3 } else { 4 };
        let samples = stored.values().flat_map(|pixel| pixel.to_array().into_iter().take(channels));
        let samples =
            Vec::from_iter(samples.map(|value| if value.is_nan() { -1.0 } else { value }));
        let expected = PUBLIC_FILES.iter().find(|(known, _)| name == *known).unwrap().1;
        assert_eq!(crc32fast::hash(bytemuck::cast_slice(&samples)), expected, "{name:?}");
        let format = if name == "WideFloatRange" { Format::RgbaF32 } else { Format::RgbaF16 };
        assert_eq!(stored.layout().format, format);
    }
}

/// OpenEXR's own library wrote these files, and read each back into the `.flat.exr` of its name.
/// The deep ones hold the same samples out of order, and it flattened a copy that has them in order.
#[test]
fn chroma_and_deep_files_match_the_reference_library() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/media/exr");
    let names = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name());
    let names = names.filter_map(|name| Some(name.to_str()?.strip_suffix(".exr")?.to_owned()));
    let names: Vec<_> = names.filter(|name| !name.ends_with(".flat")).collect();
    assert!(names.len() >= 9);
    for name in names {
        let read = |name| media::read_stored(folder.join(format!("{name}.exr"))).unwrap();
        let flat = format!("{}.flat", if name.starts_with("deep") { "deep" } else { &name });
        let (ours, theirs) = (read(&name), read(&flat));
        assert_eq!((ours.size(), ours.layout()), (theirs.size(), theirs.layout()), "{name}");
        // The library rounds to half floats after each of its four steps.
        let error = |(a, b): (Vec4, Vec4)| (a - b).abs().max_element() / b.max_element().max(1e-3);
        let worst = ours.values().zip(theirs.values()).map(error).fold(0.0, f32::max);
        assert!(worst < 8.0 / 2048.0, "{name}: {worst}");
    }
}

#[test]
fn the_depth_of_a_deep_pixel_is_its_nearest() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/media/exr/deep-tiles.exr");
    let depth = media::read_depth(path).unwrap();
    // These have no sample; one at 3; two at 2 and 1; and three at 3, 2 and 1.
    let found = [(1, 2), (16, 3), (8, 3), (19, 0)].map(|(x, y)| depth.get(uvec2(x, y)).x);
    assert_eq!(found, [0.0, 3.0, 1.0, 1.0]);
}
