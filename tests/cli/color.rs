//! The colour space of an output, against published matrices and curves.

use vkfx::glam::{DMat3, DVec3, dvec3};
use vkfx::media;

use crate::support::{Folder, fail, notes, succeed};
use crate::tagged::{self, contains};

/// From linear sRGB, column after column (SMPTE EG 432-1; ITU-R BT.2087).
const TO_P3: DMat3 =
    DMat3::from_cols_array(&[0.8225, 0.0332, 0.0171, 0.1775, 0.9668, 0.0724, 0.0, 0.0, 0.9105]);
const TO_2020: DMat3 = DMat3::from_cols_array(&[
    0.6274, 0.0691, 0.0164, 0.3293, 0.9195, 0.0880, 0.0433, 0.0114, 0.8956,
]);

fn light(signal: f64) -> f64 {
    if signal <= 0.04045 { signal / 12.92 } else { ((signal + 0.055) / 1.055).powf(2.4) }
}

fn srgb(light: f64) -> f64 {
    if light <= 0.0031308 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

/// The PQ signal of a multiple of diffuse white.
fn pq(light: f64) -> f64 {
    let power = (light * 203.0 / 1e4).powf(2610.0 / 16384.0);
    ((0.8359375 + 18.8515625 * power) / (1.0 + 18.6875 * power)).powf(78.84375)
}

fn signals(folder: &Folder, name: &str) -> Vec<DVec3> {
    let bitmap = media::read_stored(folder.path(name)).unwrap();
    bitmap.values().map(|value| value.truncate().as_dvec3()).collect()
}

#[test]
fn an_empty_chain_gives_back_the_codes_of_a_wide_gamut() {
    let folder = Folder::new();
    let codes = Vec::from_iter((0..=255).flat_map(|code| [code, 255, 0, 1, code, 200]));
    let prophoto = [34570_u32, 35850, 73470, 26530, 15960, 84040, 3660, 10].map(u32::to_be_bytes);
    let power: [(&[u8; 4], &[u8]); 2] =
        [(b"gAMA", &55556_u32.to_be_bytes()), (b"cHRM", prophoto.as_flattened())];
    for tags in [&power[..], &[(b"cICP", &[12, 13, 0, 1])]] {
        folder.write("a.png", tagged::png(&codes, 8, [tags, &[]]));
        // From the second file on, the colour space is an ICC profile.
        for [from, to] in [["a.png", "b.tif"], ["b.tif", "c.webp"], ["c.webp", "d.png"]] {
            assert_eq!(
                notes(&mut folder.command(&format!("render --validate -i {from} -o {to}"))),
                [""; 0]
            );
            assert!(signals(&folder, to) == signals(&folder, "a.png"), "{to}");
        }
        let [first, last] = ["a.png", "d.png"].map(|name| folder.read(name));
        let lights = |bitmap: &vkfx::Bitmap| {
            Vec::from_iter(bitmap.values().map(|v| v.truncate().as_dvec3().map(light)))
        };
        // Both are read as half floats.
        assert!(
            lights(&first)
                .iter()
                .zip(lights(&last))
                .all(|(a, b)| a.abs_diff_eq(b, 0.004 * b.abs().max_element()))
        );
    }
    let said = notes(&mut folder.command("render -i a.png --duration 0.1 -o a.gif"));
    assert_eq!(said, ["not carried over from a.png: colours outside sRGB"]);
}

#[test]
fn exif_alone_can_say_adobe_rgb() {
    // The EXIF directory says "uncalibrated", and the interoperability directory "R03".
    let exif = b"II*\0\x08\0\0\0\x01\0\x69\x87\x04\0\x01\0\0\0\x1a\0\0\0\0\0\0\0\
        \x02\0\x01\xa0\x03\0\x01\0\0\0\xff\xff\0\0\x05\xa0\x04\0\x01\0\0\0\x38\0\0\0\0\0\0\0\
        \x01\0\x01\0\x02\0\x04\0\0\0R03\0\0\0\0\0";
    let folder = Folder::new();
    folder.write("a.png", tagged::png(&[128, 0, 0], 8, [&[(b"eXIf", exif)], &[]]));
    succeed(&mut folder.command("render -i a.png --output-color srgb -o b.png"));
    let expected = srgb(1.39836 * (128.0_f64 / 255.0).powf(563.0 / 256.0));
    assert!((signals(&folder, "b.png")[0].x - expected).abs() < 1.0 / 255.0);
    assert!(!contains(&folder.bytes("b.png"), "R03"));
}

#[test]
fn each_output_color_has_its_matrix_and_curve() {
    let folder = Folder::new();
    let colors = [DVec3::ONE, DVec3::X, dvec3(0.8, 0.4, 0.2)];
    let codes =
        colors.map(|color| (color * 65535.0).to_array().map(|code| (code as u16).to_be_bytes()));
    folder.write("a.png", tagged::png(codes.as_flattened().as_flattened(), 16, [&[], &[]]));
    for (name, matrix, curve, points) in [
        ("p3", TO_P3, srgb as fn(f64) -> f64, [12, 13]),
        ("rec2020", TO_2020, srgb, [9, 13]),
        ("pq", TO_2020, pq, [9, 16]),
    ] {
        succeed(&mut folder.command(&format!("render -i a.png --output-color {name} -o b.png")));
        assert!(contains(&folder.bytes("b.png"), [&b"cICP"[..], &points].concat()), "{name}");
        for (color, found) in colors.iter().zip(signals(&folder, "b.png")) {
            assert!(
                found.abs_diff_eq((matrix * color.map(light)).map(curve), 5e-4),
                "{name}: {found}"
            );
        }
    }
    succeed(&mut folder.command("render -i a.png --output-color hlg -o b.png"));
    assert!(signals(&folder, "b.png")[0].abs_diff_eq(DVec3::splat(0.75), 5e-4));
    fail(&mut folder.command("render -i a.png --output-color pq -o b.jpg"), 1, "only PNG");
    fail(&mut folder.command("render -i a.png --output-color p3 --duration 1 -o b.gif"), 1, "sRGB");
}

#[test]
fn hdr_highlights_roll_off_and_keep_their_hue() {
    let folder = Folder::new();
    let (greys, orange) =
        ([0.02, 0.18, 0.5, 1.0, 2.0, 5.0, 20.0, 1e4 / 203.0], dvec3(1.0, 0.4, 0.1));
    let colors = greys.map(DVec3::splat).into_iter().chain([orange * 30.0]);
    let codes = colors
        .flat_map(|color| (TO_2020 * color).to_array().map(|c| (pq(c) * 65535.0).round() as u16));
    let samples = Vec::from_iter(codes.flat_map(u16::to_be_bytes));
    folder.write("a.png", tagged::png(&samples, 16, [&[(b"cICP", &[9, 16, 0, 1])], &[]]));

    succeed(&mut folder.command("render -i a.png -o b.tif"));
    let found = signals(&folder, "b.tif");
    assert!((0..3).all(|at| (light(found[at].y) / greys[at] - 1.0).abs() < 0.01), "{found:?}");
    assert!((0.86..0.95).contains(&found[3].y) && found[7].y > 0.999, "{found:?}");
    assert!(found[..8].is_sorted_by(|a, b| b.y - a.y > 1.0 / 255.0), "{found:?}");
    assert!((found[8].map(light) / light(found[8].x)).abs_diff_eq(orange, 0.005), "{found:?}");

    // PNG can hold it all.
    succeed(&mut folder.command("render -i a.png -o b.png"));
    let (before, after) = (signals(&folder, "a.png"), signals(&folder, "b.png"));
    assert!(before.iter().zip(after).all(|(a, b)| a.abs_diff_eq(b, 2.0 / 65535.0)));
}

#[test]
fn a_sun_keeps_its_value_and_hue() {
    let folder = Folder::new();
    folder.write("a.hdr", b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\xc0\x90\x48\x93");
    for name in ["b.exr", "b.hdr", "b.tif"] {
        succeed(&mut folder.command(&format!("render -i a.hdr -o {name}")));
        assert_eq!(signals(&folder, name), [dvec3(192.0, 144.0, 72.0) * 2048.0], "{name}");
    }
}
