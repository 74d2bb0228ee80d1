//! Radiance HDR, against a decoder written from the format's description.

use std::fs;
use std::path::Path;

use glam::{Vec3, uvec2};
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
fn the_public_files_load_and_ask_for_half_precision() {
    for path in public_files("hdr", "hdr") {
        let picture = media::read(&path).unwrap();
        assert!(!picture.needs_full_precision());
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
