//! Animated GIFs, as ffmpeg plays them.

use std::fs::{self, File};
use std::path::Path;

use glam::{UVec2, Vec4, uvec2, vec4};
use vkfx::{Bitmap, Layout};

use crate::support::*;

const SIZE: UVec2 = uvec2(96, 64);

fn delays(path: &Path) -> Vec<u16> {
    let decoder = gif::Decoder::new(File::open(path).unwrap()).unwrap();
    decoder.into_iter().map(|frame| frame.unwrap().delay).collect()
}

/// The frames as a player shows them, with transparent pixels all zero.
fn play(frames: &[Bitmap]) -> Vec<Bitmap> {
    let scratch = Scratch::new();
    animate(&scratch.path("a.gif"), "25", None, frames).unwrap();
    let mut bytes = decode(&scratch.path("a.gif"), "rgba");
    bytes.chunks_mut(4).filter(|pixel| pixel[3] == 0).for_each(|pixel| pixel.fill(0));
    assert_eq!(bytes.len(), frames.len() * frames[0].bytes().len());
    let frame =
        |bytes: &[u8]| Bitmap::new(frames[0].size(), Layout::SRGB8, bytes.to_vec()).unwrap();
    bytes.chunks(frames[0].bytes().len()).map(frame).collect()
}

fn opaque_gradient(pixel: UVec2) -> Vec4 {
    let at = pixel.as_vec2() / SIZE.as_vec2();
    vec4(at.x, at.y, 1.0 - at.x * at.y, 1.0)
}

#[test]
fn delays_add_up_and_are_never_below_two() {
    let scratch = Scratch::new();
    let cases =
        [("30", 30, 100), ("60", 60, 100), ("100", 101, 101), ("1000", 1, 2), ("0.5", 3, 600)];
    for (rate, count, total) in cases {
        let frames = vec![gradient(uvec2(3, 3), Layout::SRGB8); count];
        animate(&scratch.path("a.gif"), rate, None, &frames).unwrap();
        let delays = delays(&scratch.path("a.gif"));
        assert_eq!(delays.iter().sum::<u16>(), total, "{rate}: {delays:?}");
        assert!(delays.iter().all(|&delay| delay >= 2), "{rate}: {delays:?}");
        assert!(rate != "30" || delays.len() == 30);
    }
}

#[test]
fn few_colours_and_their_holes_come_out_exactly() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut frames = vec![Bitmap::from_fn(SIZE, Layout::SRGB8, |_| Vec4::ZERO)];
    for _ in 0..40 {
        let corner = uvec2(random.u32(..SIZE.x), random.u32(..SIZE.y));
        let color = match random.u8(..3) {
            0 => Vec4::ZERO,
            _ => vec4(random.f32(), random.f32(), random.f32(), 1.0),
        };
        let last = frames.last().unwrap();
        frames.push(Bitmap::from_fn(SIZE, Layout::SRGB8, |pixel| {
            if pixel.wrapping_sub(corner).max_element() < 30 { color } else { last.get(pixel) }
        }));
    }
    for (number, (shown, frame)) in play(&frames).iter().zip(&frames).enumerate() {
        assert!(shown.bytes() == frame.bytes(), "frame {number}");
    }
}

#[test]
fn still_areas_do_not_flicker() {
    let is_still = |pixel: UVec2| (20..44).contains(&pixel.y);
    for background in [Vec4::W, Vec4::ZERO] {
        let mut random = fastrand::Rng::with_seed(3);
        // Noise moves above and below a still band, so that every patch covers the band.
        let mut frame = |number: u32| {
            Bitmap::from_fn(SIZE, Layout::SRGB8, |pixel| match pixel.x.wrapping_sub(9 * number) {
                _ if is_still(pixel) => opaque_gradient(pixel),
                0..20 => vec4(random.f32(), random.f32(), random.f32(), 1.0),
                _ => background,
            })
        };
        let shown = play(&(0..8).map(&mut frame).collect::<Vec<_>>());
        let band = |frame: &Bitmap| frame.bytes()[20 * 96 * 4..44 * 96 * 4].to_vec();
        assert!(shown.iter().all(|frame| band(frame) == band(&shown[0])), "over {background}");
        assert_eq!(shown[7].get(UVec2::ZERO), background);
    }
}

#[test]
#[ignore = "needs the public images in VKFX_TEST_IMAGES"]
fn the_palette_is_as_good_as_ffmpegs_in_the_public_files() {
    let scratch = Scratch::new();
    let mut pictures = public_files("photos", "png");
    pictures.push(scratch.ffmpeg("-f lavfi -i mandelbrot=s=320x240 -frames 1", "made.png"));
    for (number, picture) in pictures.iter().enumerate() {
        fs::copy(picture, scratch.path("in.png")).unwrap();
        let filter = "split[a][b];[a]palettegen[p];[b][p]paletteuse";
        let theirs = scratch.ffmpeg(&format!("-i in.png -vf {filter}"), &format!("{number}.gif"));
        let bitmap = vkfx::media::read_stored(picture).unwrap();
        let squared_error = |shown: &[u8]| -> u64 {
            shown.iter().zip(bitmap.bytes()).map(|(a, b)| u64::from(a.abs_diff(*b)).pow(2)).sum()
        };
        let ours = squared_error(play(std::slice::from_ref(&bitmap))[0].bytes());
        let theirs = squared_error(&decode(&theirs, "rgba"));
        assert!(ours <= theirs, "{picture:?}: {ours} against {theirs}");
    }
}

#[test]
fn dither_keeps_the_average_colour() {
    let frame = Bitmap::from_fn(SIZE * 8, Layout::SRGB8, |pixel| opaque_gradient(pixel / 8));
    let shown = &play(std::slice::from_ref(&frame))[0];
    let (mut of_pixels, mut of_means) = (0.0, 0.0);
    for cell in (0..SIZE.y).flat_map(|y| (0..SIZE.x).map(move |x| uvec2(x, y) * 8)) {
        let errors = (0..64).map(|i| shown.get(cell + uvec2(i % 8, i / 8)) - frame.get(cell));
        of_pixels += errors.clone().map(Vec4::length).sum::<f32>();
        of_means += errors.sum::<Vec4>().length();
    }
    // Without dither the two would be equal.
    assert!(of_means < 0.5 * of_pixels, "{of_means} against {of_pixels}");
}
