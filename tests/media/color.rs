//! Colour spaces, against their published matrices and curves.

use glam::{Mat3, UVec2, Vec3, vec3};
use jpeg_encoder::Encoder;
use png::ColorType;
use vkfx::media::{self, Still};
use vkfx::{ColorSpace, Format, Layout};

use crate::support::*;

/// The `rXYZ`, `gXYZ` and `bXYZ` tags of the standard profiles.
const SRGB: [[f32; 3]; 3] =
    [[0.43607, 0.22249, 0.01392], [0.38515, 0.71687, 0.09708], [0.14307, 0.06061, 0.71410]];
const ADOBE_RGB: [[f32; 3]; 3] =
    [[0.60974, 0.31111, 0.01947], [0.20528, 0.62567, 0.06087], [0.14919, 0.06322, 0.74457]];
const ADOBE_GAMMA: f32 = 563.0 / 256.0;

/// To linear sRGB, column after column.
const FROM_ADOBE_RGB: Mat3 =
    Mat3::from_cols_array(&[1.39836, 0.0, 0.0, -0.39836, 1.0, -0.04293, 0.0, 0.0, 1.04293]);
const FROM_DISPLAY_P3: Mat3 = Mat3::from_cols_array(&[
    1.22494, -0.04206, -0.01964, -0.22494, 1.04206, -0.07864, 0.0, 0.0, 1.09827,
]);

const COLORS: [[u8; 3]; 6] =
    [[255, 255, 255], [0, 0, 0], [0, 255, 0], [255, 0, 0], [200, 120, 40], [3, 5, 8]];

/// A version 2 display profile with these tags.
fn profile(space: &[u8; 4], tags: &[(&[u8; 4], Vec<u8>)]) -> Vec<u8> {
    let mut file = vec![0; 128];
    file[8..24].copy_from_slice(&[b"\x02\x10\0\0mntr", &space[..], b"XYZ "].concat());
    file[36..40].copy_from_slice(b"acsp");
    file.extend((tags.len() as u32).to_be_bytes());
    let mut offset = file.len() + 12 * tags.len();
    for (name, data) in tags {
        file.extend(
            [**name, (offset as u32).to_be_bytes(), (data.len() as u32).to_be_bytes()].concat(),
        );
        offset += data.len();
    }
    file.extend(tags.iter().flat_map(|(_, data)| data));
    file[..4].copy_from_slice(&(offset as u32).to_be_bytes());
    file
}

fn curve_tag(curve: impl Fn(f32) -> f32) -> Vec<u8> {
    let table = (0..1024).map(|i| (curve(i as f32 / 1023.0) * 65535.0).round() as u16);
    b"curv\0\0\0\0\0\0\x04\0".iter().copied().chain(table.flat_map(u16::to_be_bytes)).collect()
}

fn rgb_profile(colorants: [[f32; 3]; 3], curve: &[u8]) -> Vec<u8> {
    let fixed = |value: f32| ((value * 65536.0).round() as i32).to_be_bytes();
    let [r, g, b] = colorants.map(|xyz| [b"XYZ \0\0\0\0", xyz.map(fixed).as_flattened()].concat());
    let curves = [b"rTRC", b"gTRC", b"bTRC"].map(|name| (name, curve.to_vec()));
    profile(b"RGB ", &[[(b"rXYZ", r), (b"gXYZ", g), (b"bXYZ", b)], curves].concat())
}

fn adobe_profile() -> Vec<u8> {
    rgb_profile(ADOBE_RGB, b"curv\0\0\0\0\0\0\0\x01\x02\x33\0\0")
}

fn read_png(bits: u8, profile: Option<Vec<u8>>, chunks: &[(&[u8; 4], &[u8])]) -> Still {
    let mut info = png_info(COLORS.len() as u32, 1, ColorType::Rgb, bits);
    info.icc_profile = profile.map(Into::into);
    let samples = COLORS.as_flattened().iter().flat_map(|&code| vec![code; bits as usize / 8]);
    media::read(Scratch::new().png(info, chunks, &samples.collect::<Vec<_>>())).unwrap()
}

fn read_jpeg(color: &[u8], channels: jpeg_encoder::ColorType, profile: Option<Vec<u8>>) -> Still {
    let scratch = Scratch::new();
    let mut encoder = Encoder::new_file(scratch.path("a.jpg"), 100).unwrap();
    profile.inspect(|profile| encoder.add_icc_profile(profile).unwrap());
    encoder.encode(&color.repeat(64), 8, 8, channels).unwrap();
    media::read(scratch.path("a.jpg")).unwrap()
}

/// Checks the light of each of [`COLORS`], to within the rounding of half floats.
#[track_caller]
fn assert_light(picture: &Still, expected: impl Fn(Vec3) -> Vec3) {
    assert_eq!(picture.bitmap.layout().color_space, ColorSpace::Srgb);
    for (codes, value) in COLORS.iter().zip(picture.bitmap.values()) {
        let expected = expected(Vec3::from(codes.map(f32::from)) / 255.0);
        let tolerance = 2e-3 * expected.abs().max_element() + 2e-5;
        assert!(light(value).abs_diff_eq(expected, tolerance), "{} for {expected}", light(value));
    }
}

#[test]
fn a_wide_gamut_png_keeps_its_colours_unclipped() {
    let table = rgb_profile(ADOBE_RGB, &curve_tag(|value| value.powf(ADOBE_GAMMA)));
    let formula = rgb_profile(ADOBE_RGB, b"para\0\0\0\0\0\0\0\0\0\x02\x33\0");
    for profile in [adobe_profile(), table, formula] {
        for (bits, stored) in [(8, Format::Rgba8), (16, Format::Rgba16)] {
            let picture = read_png(bits, Some(profile.clone()), &[]);
            assert_eq!(picture.stored, stored);
            assert_light(&picture, |value| FROM_ADOBE_RGB * value.powf(ADOBE_GAMMA));
        }
    }
}

#[test]
fn a_wide_gamut_jpeg_keeps_its_colours() {
    // Long enough to be split among three segments.
    let long = [adobe_profile(), vec![0; 140_000]].concat();
    let picture = read_jpeg(&[200, 120, 40], jpeg_encoder::ColorType::Rgb, Some(long));
    let expected = FROM_ADOBE_RGB * (vec3(200.0, 120.0, 40.0) / 255.0).powf(ADOBE_GAMMA);
    assert!(light(picture.bitmap.get(UVec2::ZERO)).abs_diff_eq(expected, 0.01));
}

fn chromaticities(points: [u32; 8]) -> Vec<u8> {
    points.into_iter().flat_map(u32::to_be_bytes).collect()
}

#[test]
fn every_spelling_of_srgb_changes_nothing() {
    let srgb_curve = |value| light(glam::Vec4::splat(value)).x;
    let primaries = chromaticities([31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000]);
    let pictures = [
        read_png(8, Some(rgb_profile(SRGB, &curve_tag(srgb_curve))), &[]),
        read_png(8, None, &[(b"cICP", &[1, 13, 0, 1])]),
        read_png(8, Some(profile(b"GRAY", &[(b"kTRC", curve_tag(|value| value))])), &[]),
        read_png(8, None, &[(b"gAMA", &45455_u32.to_be_bytes()), (b"cHRM", &primaries)]),
        read_png(8, None, &[(b"gAMA", &100_000_u32.to_be_bytes())]),
    ];
    for picture in pictures {
        assert_eq!(picture.bitmap.bytes(), COLORS.map(|[r, g, b]| [r, g, b, 255]).as_flattened());
    }
}

#[test]
fn code_points_outrank_a_profile() {
    let picture = read_png(8, Some(adobe_profile()), &[(b"cICP", &[12, 13, 0, 1])]);
    assert_light(&picture, |value| FROM_DISPLAY_P3 * light(value.extend(1.0)));
}

#[test]
fn a_narrow_range_is_stretched_and_keeps_what_lies_beyond() {
    for (bits, black, white) in
        [(8, 16.0 / 255.0, 235.0 / 255.0), (16, 4096.0 / 65535.0, 60160.0 / 65535.0)]
    {
        assert_light(&read_png(bits, None, &[(b"cICP", &[1, 13, 0, 0])]), |value| {
            let signal = (value - black) / (white - black);
            light(signal.abs().extend(1.0)) * signal.signum()
        });
    }
}

#[test]
fn hdr_white_is_203_nits() {
    let nits = |signal: f32| {
        let power = signal.powf(1.0 / 78.84375);
        1e4 * ((power - 0.835_937_5).max(0.0) / (18.851_563 - 18.6875 * power)).powf(6.277_395)
    };
    assert_light(&read_png(16, None, &[(b"cICP", &[1, 16, 0, 1])]), |v| v.map(nits) / 203.0);
}

#[test]
fn gamma_and_chromaticities_are_followed() {
    let primaries = chromaticities([31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000]);
    let picture = read_png(8, None, &[(b"gAMA", &50_000_u32.to_be_bytes()), (b"cHRM", &primaries)]);
    assert_light(&picture, |value| FROM_DISPLAY_P3 * (value * value));
}

#[test]
fn a_grey_profile_is_followed_for_colour_but_not_for_masks() {
    let scratch = Scratch::new();
    let mut info = png_info(1, 1, ColorType::GrayscaleAlpha, 8);
    info.icc_profile = Some(profile(b"GRAY", &[(b"kTRC", curve_tag(|value| value))]).into());
    let path = scratch.png(info, &[], &[51, 102]);
    let pixel = media::read(&path).unwrap().bitmap.get(UVec2::ZERO);
    assert!(light(pixel).extend(pixel.w).abs_diff_eq(Vec3::splat(0.2).extend(0.4), 5e-4));

    let mask = media::read_stored(&path).unwrap();
    assert_eq!((mask.layout(), mask.bytes()), (Layout::SRGB8, &[51, 51, 51, 102][..]));
}

#[test]
fn inks_become_light() {
    for channels in [jpeg_encoder::ColorType::Cmyk, jpeg_encoder::ColorType::CmykAsYcck] {
        let picture = read_jpeg(&[255, 0, 102, 51], channels, None);
        let pixel = &picture.bitmap.bytes()[..4];
        assert!(largest_difference(pixel, &[0, 204, 122, 255]) <= 1, "{channels:?}: {pixel:?}");
    }
}

#[test]
fn a_press_profile_is_followed_with_its_darkest_ink_as_black() {
    // A lookup table to CIELAB in which only black ink counts, taking lightness from 100 to 20.
    let identity = [1, 0, 0, 0, 1, 0, 0, 0, 1].map(|one: u32| (one << 16).to_be_bytes()).concat();
    let (ramp, grid) = ([0, u16::MAX], [0xff00, 0x8000, 0x8000, 0x3300, 0x8000, 0x8000]);
    let words = [vec![2, 2], ramp.repeat(4), grid.repeat(8), ramp.repeat(3)].concat();
    let header = b"mft2\0\0\0\0\x04\x03\x02\0".to_vec();
    let table = [header, identity, words.into_iter().flat_map(u16::to_be_bytes).collect()].concat();
    let mut press = profile(b"CMYK", &[(b"A2B0", table)]);
    press[12..24].copy_from_slice(b"prtrCMYKLab ");

    let luminance = |lightness: f32| ((lightness + 16.0) / 116.0).powi(3);
    for (ink, lightness) in [(0, 100.0), (102, 68.0), (255, 20.0)] {
        let picture =
            read_jpeg(&[9, 99, 199, ink], jpeg_encoder::ColorType::Cmyk, Some(press.clone()));
        let expected = (luminance(lightness) - luminance(20.0)) / (1.0 - luminance(20.0));
        let found = light(picture.bitmap.get(UVec2::ZERO));
        assert!(found.abs_diff_eq(Vec3::splat(expected), 2e-3), "{found} for {expected}");
        assert_eq!(picture.stored, Format::Rgba8);
    }
}

#[test]
fn a_profile_of_tables_keeps_colours_outside_srgb() {
    // A lookup table to XYZ, whose corners are those of Adobe RGB. Its 1 is 32,768.
    let identity = [1, 0, 0, 0, 1, 0, 0, 0, 1].map(|one: u32| (one << 16).to_be_bytes()).concat();
    let colorants = Mat3::from_cols_array_2d(&ADOBE_RGB);
    let corner = |at: u8| colorants * Vec3::from([at >> 2, at >> 1 & 1, at & 1].map(f32::from));
    let grid =
        (0..8).flat_map(|at| corner(at).to_array().map(|value| (value * 32768.0).round() as u16));
    let ramps = [0, u16::MAX].repeat(3);
    let words = [vec![2, 2], ramps.clone(), grid.collect(), ramps].concat();
    let header = b"mft2\0\0\0\0\x03\x03\x02\0".to_vec();
    let table = [header, identity, words.into_iter().flat_map(u16::to_be_bytes).collect()].concat();
    let picture = read_png(8, Some(profile(b"RGB ", &[(b"A2B0", table)])), &[]);
    let green = light(picture.bitmap.get(UVec2::new(2, 0)));
    assert!(green.abs_diff_eq(FROM_ADOBE_RGB * Vec3::Y, 5e-3), "{green}");
}

#[test]
fn a_damaged_profile_gives_a_note_and_counts_as_srgb() {
    let scratch = Scratch::new();
    let mut info = png_info(1, 1, ColorType::Rgb, 8);
    info.icc_profile = Some(adobe_profile()[..100].to_vec().into());
    let picture = media::read(scratch.png(info, &[], &[200, 100, 50])).unwrap();
    assert_eq!(picture.bitmap.bytes(), [200, 100, 50, 255]);
    assert_mentions(picture.metadata.note().unwrap(), &["made.png", "profile", "sRGB"]);
}
