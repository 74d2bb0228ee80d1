//! Animated GIF, PNG and WebP in.

use std::fs::{self, File};
use std::path::PathBuf;

use png::{BlendOp, DisposeOp};
use vkfx::Format;
use vkfx::media::Video;

use super::times::own_frames;
use crate::support::*;

#[test]
fn animations_decode_to_the_frames_that_ffmpeg_put_in() {
    let scratch = Scratch::new();
    let moving = "-f lavfi -i testsrc=64x48:r=10:d=0.5";
    for (format, depth) in
        [("rgb24", "rgba"), ("pal8", "rgba"), ("ya8", "rgba"), ("rgba64be", "rgba64")]
    {
        let path = scratch.ffmpeg(&format!("-y {moving} -pix_fmt {format} -plays 3"), "a.apng");
        let video = Video::open(&path).unwrap();
        assert_eq!((video.rate().to_string(), video.plays()), ("10".into(), Some(3)));
        assert_eq!(video.stored() == Format::Rgba16, depth == "rgba64");
        let whole_frames =
            scratch.ffmpeg(&format!("-y {moving} -pix_fmt {format} -c:v png"), "a.mov");
        assert!(own_frames(&video, 0).concat() == decode(&whole_frames, depth), "{format}");
    }

    let frames = scratch.ffmpeg(&format!("{moving} -pix_fmt bgra -c:v ffv1"), "a.mkv");
    let video = Video::open(scratch.ffmpeg("-i a.mkv -lossless 1 -loop 2", "a.webp")).unwrap();
    assert_eq!(video.plays(), Some(2));
    assert!(own_frames(&video, 0).concat() == decode(&frames, "rgba"));
}

/// Two pixels of half-transparent red, then a patch of half-transparent blue on the second, and
/// then a patch that changes nothing.
fn patched(scratch: &Scratch, blend: BlendOp, dispose: DisposeOp) -> PathBuf {
    let path = scratch.path("a.png");
    let mut encoder = png::Encoder::new(File::create(&path).unwrap(), 2, 1);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_animated(3, 0).unwrap();
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(&[255, 0, 0, 102].repeat(2)).unwrap();
    writer.set_frame_dimension(1, 1).unwrap();
    writer.set_frame_position(1, 0).unwrap();
    writer.set_blend_op(blend).unwrap();
    writer.set_dispose_op(dispose).unwrap();
    writer.write_image_data(&[0, 0, 255, 51]).unwrap();
    writer.set_blend_op(BlendOp::Over).unwrap();
    writer.write_image_data(&[0; 4]).unwrap();
    writer.finish().unwrap();
    path
}

#[test]
fn patches_blend_and_are_disposed_of() {
    let scratch = Scratch::new();
    // Alpha is 0.2 + 0.4 · 0.8 = 0.52, of which red has 0.32 and blue 0.2.
    let (red, blue, mixed) = ([255, 0, 0, 102], [0, 0, 255, 51], [157, 0, 98, 133]);
    for (blend, dispose, shown) in [
        (BlendOp::Over, DisposeOp::None, [red, mixed, mixed]),
        (BlendOp::Over, DisposeOp::Previous, [red, mixed, red]),
        (BlendOp::Source, DisposeOp::Background, [red, blue, [0; 4]]),
    ] {
        let video = Video::open(patched(&scratch, blend, dispose)).unwrap();
        assert_eq!(own_frames(&video, 0), shown.map(|second| [red, second].concat()));
    }
}

#[test]
fn a_gif_counts_repeats_and_plays_once_without_a_count() {
    let scratch = Scratch::new();
    for (repeats, plays) in [(-1, Some(1)), (0, None), (2, Some(3))] {
        let options = format!("-y -f lavfi -i testsrc2=8x8:d=0.1 -loop {repeats}");
        assert_eq!(Video::open(scratch.ffmpeg(&options, "a.gif")).unwrap().plays(), plays);
    }
}

#[test]
fn an_animation_that_is_cut_anywhere_is_refused() {
    let scratch = Scratch::new();
    for name in ["a.gif", "a.apng", "a.webp"] {
        let path = scratch.ffmpeg("-f lavfi -i color=s=8x8:r=10:d=0.3,geq=lum=80*N:cb=128", name);
        let whole = fs::read(&path).unwrap();
        // The last four bytes of a PNG only check an empty chunk.
        for length in 32..whole.len() - if name == "a.apng" { 4 } else { 0 } {
            fs::write(&path, &whole[..length]).unwrap();
            assert_mentions(Video::open(&path).unwrap_err(), &[name, "cut short"]);
        }
    }
}
