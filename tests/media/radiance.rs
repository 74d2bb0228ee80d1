//! Radiance HDR, against a decoder written from the format's description.

use std::fs;
use std::path::Path;

use glam::{UVec2, Vec3, Vec4, uvec2, vec4};
use vkfx::media::{self, FileFormat};
use vkfx::{Bitmap, Format};

use crate::support::*;

fn decode_rgbe(path: &Path) -> Vec<Vec3> {
    let file = fs::read(path).unwrap();
    let header = file.windows(2).position(|pair| pair == b"\n\n").unwrap() + 2;
    let mut bytes = file[header..].iter().copied().peekable();
    let size: String = bytes.by_ref().map(char::from).take_while(|&c| c != '\n').collect();
    let width: usize = size.rsplit(' ').next().unwrap().parse().unwrap();

    let mut pixels: Vec<[u8; 4]> = Vec::new();
    while bytes.peek().is_some() {
        let mut next = || bytes.next().unwrap();
        match [next(), next(), next(), next()] {
            // A row whose four planes are run-length coded one after another.
            [2, 2, 0..128, _] => {
                let mut planes = Vec::new();
                while planes.len() < 4 * width {
                    match next() {
                        run @ 129.. => planes.extend(vec![next(); usize::from(run - 128)]),
                        literal => planes.extend((0..literal).map(|_| next())),
                    }
                }
                pixels.extend((0..width).map(|x| [0, 1, 2, 3].map(|c| planes[c * width + x])));
            }
            [1, 1, 1, run] => pixels.extend(vec![*pixels.last().unwrap(); run.into()]),
            pixel => pixels.push(pixel),
        }
    }
    let value = |[r, g, b, exponent]: [u8; 4]| {
        Vec3::from([r, g, b].map(f32::from)) * (f32::from(exponent) - 136.0).exp2()
    };
    pixels.into_iter().map(value).collect()
}

#[test]
#[ignore = "needs the public images in VKFX_TEST_IMAGES"]
fn the_public_files_load_and_ask_for_the_precision_that_their_range_needs() {
    for path in public_files("hdr", "hdr") {
        let picture = media::read(&path).unwrap();
        // Half floats keep RGBE's 8 bits from 2⁻¹⁷ to 65,504. One of the files has darker pixels.
        let fits = |value: f32| value == 0.0 || (0.5f32.powi(17)..=65_504.0).contains(&value);
        let all_fit = decode_rgbe(&path).iter().flat_map(|rgb| rgb.to_array()).all(fits);
        assert_eq!(picture.needs_full_precision(), !all_fit, "{path:?}");
        assert!(picture.bitmap.values().map(|v| v.truncate()).eq(decode_rgbe(&path)), "{path:?}");
    }
}

#[test]
fn a_sun_beyond_half_floats_is_written_and_read() {
    let scratch = Scratch::new();
    let (size, layout) = (uvec2(67, 35), FileFormat::Hdr.layout(Format::RgbaF16));
    let dim = gradient(size, layout);
    let bright = Bitmap::from_fn(size, layout, |pixel| dim.get(pixel) * 1e6);
    media::write(scratch.path("a.hdr"), &bright).unwrap();

    let found = decode_rgbe(&scratch.path("a.hdr"));
    let read_back = media::read(scratch.path("a.hdr")).unwrap().bitmap;
    assert!(read_back.values().map(|v| v.truncate()).eq(found.iter().copied()));
    for (found, expected) in found.iter().zip(bright.values().map(|v| v.truncate())) {
        // The channels share an exponent, and the brightest has at least seven bits.
        assert!(found.abs_diff_eq(expected, expected.max_element() / 128.0));
    }
}

/// Reads flat scan lines in which each number is its own value.
fn read_flat(variables: &str, resolution: &str, pixels: &[[u8; 3]]) -> Bitmap {
    let scratch = Scratch::new();
    let mut file = format!("#?RADIANCE\n{variables}\n\n{resolution}\n").into_bytes();
    file.extend(pixels.iter().flat_map(|&[r, g, b]| [r, g, b, 136]));
    fs::write(scratch.path("a.hdr"), file).unwrap();
    media::read(scratch.path("a.hdr")).unwrap().bitmap
}

#[test]
fn scan_lines_may_run_in_any_direction() {
    let along = |sign, count| {
        Vec::from_iter((0..count).map(|n| if sign == '+' { n } else { count - 1 - n }))
    };
    for (x_sign, y_sign) in [('+', '-'), ('-', '-'), ('+', '+'), ('-', '+')] {
        let (xs, ys): (Vec<u8>, Vec<u8>) = (along(x_sign, 3), along(y_sign, 2));
        let rows = ys.iter().flat_map(|&y| xs.iter().map(move |&x| [x, y, 200]));
        let columns = xs.iter().flat_map(|&x| ys.iter().map(move |&y| [x, y, 200]));
        let cases = [
            (format!("{y_sign}Y 2 {x_sign}X 3"), Vec::from_iter(rows)),
            (format!("{x_sign}X 3 {y_sign}Y 2"), Vec::from_iter(columns)),
        ];
        for (resolution, pixels) in cases {
            let found = read_flat("EXPOSURE=4", &resolution, &pixels);
            // Radiance counts y from the bottom.
            let expected = Bitmap::from_fn(uvec2(3, 2), found.layout(), |at| {
                vec4(at.x as f32, 1.0 - at.y as f32, 200.0, 1.0)
            });
            assert!(
                found.size() == expected.size() && found.bytes() == expected.bytes(),
                "{resolution}"
            );
        }
    }
}

#[test]
fn primaries_and_xyz_become_rec_709() {
    let cases = [
        (
            "PRIMARIES= 0.708 0.292 0.17 0.797 0.131 0.046 0.3127 0.329",
            [200, 0, 0],
            [1.6605, -0.1246, -0.0182],
        ),
        ("PRIMARIES=0 0 0 0 0 0 0 0", [200, 0, 0], [1.0, 0.0, 0.0]),
        ("FORMAT=32-bit_rle_xyze", [200, 200, 200], [1.0, 1.0, 1.0]),
        // The first column of sRGB's matrix from XYZ, after Bradford's from E to D65.
        ("FORMAT=32-bit_rle_xyze", [200, 0, 0], [3.1467, -0.9955, 0.0636]),
    ];
    for (variables, pixel, expected) in cases {
        let found = read_flat(variables, "-Y 1 +X 1", &[pixel]).get(UVec2::ZERO).truncate() / 200.0;
        assert!(found.abs_diff_eq(expected.into(), 1e-3), "{variables}: {found}");
    }
}

#[test]
fn the_ends_of_the_range_of_floats_do_not_change_places() {
    let scratch = Scratch::new();
    let layout = FileFormat::Hdr.layout(Format::RgbaF32);
    let ends =
        Bitmap::from_fn(uvec2(2, 1), layout, |at| Vec4::splat([1e-39, f32::MAX][at.x as usize]));
    media::write(scratch.path("a.hdr"), &ends).unwrap();
    let found = decode_rgbe(&scratch.path("a.hdr"));
    assert!(found[0] == Vec3::ZERO && found[1].min_element() > 9e37, "{found:?}");
}
