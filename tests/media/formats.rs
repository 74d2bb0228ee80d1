//! TIFF, the formats that are only read, and those that are refused.

use std::fs;

use glam::{UVec2, uvec2, vec4};
use vkfx::media::{self, FileFormat};
use vkfx::render::Input;
use vkfx::{Alpha, Format, Layout};

use crate::support::*;

const TEST_CARD: &str = "-f lavfi -i testsrc=s=67x35 -frames 1";

/// A little-endian TIFF with these fields, all of shorts, whose samples start at offset 8.
fn tiff(fields: &[(u16, &[u16])], samples: &[u8]) -> Vec<u8> {
    let start = 8 + samples.len();
    let mut file = [&b"II*\0"[..], &(start as u32).to_le_bytes(), samples].concat();
    file.extend((fields.len() as u16).to_le_bytes());
    let mut rest = Vec::new();
    for &(tag, values) in fields {
        let mut bytes = Vec::from_iter(values.iter().flat_map(|value| value.to_le_bytes()));
        if bytes.len() > 4 {
            let offset = start + 6 + 12 * fields.len() + rest.len();
            rest.append(&mut bytes);
            bytes.extend((offset as u32).to_le_bytes());
        }
        bytes.resize(4, 0);
        file.extend(
            [tag, 3, values.len() as u16, 0].into_iter().flat_map(u16::to_le_bytes).chain(bytes),
        );
    }
    [file, vec![0; 4], rest].concat()
}

/// One strip of one row.
fn row(width: u16, bits: u16, model: u16, more: &[(u16, &[u16])], samples: &[u8]) -> media::Still {
    let fields: [(u16, &[u16]); 6] = [
        (256, &[width]),
        (257, &[1]),
        (258, &[bits]),
        (262, &[model]),
        (273, &[8]),
        (279, &[samples.len() as u16]),
    ];
    let scratch = Scratch::new();
    fs::write(scratch.path("a.tif"), tiff(&[&fields, more].concat(), samples)).unwrap();
    media::read(scratch.path("a.tif")).unwrap()
}

#[test]
fn tiff_and_the_plain_formats_match_ffmpeg() {
    let scratch = Scratch::new();
    let tiffs = [
        "rgb24 raw",
        "rgba lzw",
        "rgb48le deflate",
        "rgba64le packbits",
        "gray lzw",
        "ya8 raw",
        "pal8 lzw",
        "monob raw",
        "monow packbits",
    ];
    let tiffs = tiffs.map(|words| (words.replace(' ', " -compression_algo "), "tif"));
    let others =
        [("bgr24", "bmp"), ("bgra", "tga"), ("rgb48be", "ppm"), ("gray", "pgm"), ("rgba", "qoi")];
    for (index, (options, extension)) in
        tiffs.into_iter().chain(others.map(|(f, e)| (f.into(), e))).enumerate()
    {
        let path = scratch
            .ffmpeg(&format!("{TEST_CARD} -pix_fmt {options}"), &format!("{index}.{extension}"));
        let (header, bitmap) =
            (media::read_header(&path).unwrap(), media::read(&path).unwrap().bitmap);
        assert_eq!(
            (header.size, header.stored),
            (uvec2(67, 35), bitmap.layout().format),
            "{options}"
        );
        let expected =
            decode(&path, if header.stored == Format::Rgba16 { "rgba64" } else { "rgba" });
        assert!(bitmap.bytes() == expected, "{options} {extension}");
    }
}

#[test]
fn a_written_tiff_is_what_ffmpeg_reads() {
    let scratch = Scratch::new();
    for (layout, name) in [(Layout::SRGB8, "rgba"), (Layout::SRGB16, "rgba64")] {
        // Tall enough for several strips.
        let bitmap = gradient(uvec2(301, 500), layout);
        media::write(scratch.path("a.TIFF"), &bitmap).unwrap();
        assert!(decode(&scratch.path("a.TIFF"), name) == bitmap.bytes(), "{name}");
    }
    let floats = gradient(uvec2(9, 7), FileFormat::Tiff.layout(Format::RgbaF16));
    media::write(scratch.path("a.tif"), &floats).unwrap();
    let mut decoder =
        ::tiff::decoder::Decoder::new(fs::File::open(scratch.path("a.tif")).unwrap()).unwrap();
    assert!(decoder.read_image().unwrap().as_buffer(0).as_bytes() == floats.bytes());
    assert_eq!(decoder.get_tag_u16_vec(::tiff::tags::Tag::ExtraSamples).unwrap(), [1]);
}

#[test]
fn extra_samples_say_what_kind_of_alpha_there_is() {
    for (kinds, alpha, value) in [
        ([1, 0], Alpha::Premultiplied, 40),
        ([0, 2], Alpha::Straight, 50),
        ([0, 0], Alpha::Ignored, 255),
    ] {
        let bitmap = row(1, 8, 2, &[(277, &[5]), (338, &kinds)], &[10, 20, 30, 40, 50]).bitmap;
        assert_eq!((bitmap.layout().alpha, bitmap.bytes()), (alpha, &[10, 20, 30, value][..]));
    }
}

#[test]
fn inks_floats_fill_order_and_orientation_are_followed() {
    assert_eq!(row(1, 8, 5, &[(277, &[4])], &[255, 0, 102, 51]).bitmap.bytes(), [0, 204, 122, 255]);
    let floats = row(
        1,
        32,
        1,
        &[(277, &[2]), (338, &[2]), (339, &[3])],
        &[8.0, 0.25].map(f32::to_le_bytes).concat(),
    );
    assert_eq!(
        (floats.bitmap.layout(), floats.bitmap.get(UVec2::ZERO)),
        (Layout::FLOAT, vec4(2.0, 2.0, 2.0, 0.25))
    );
    let turned = row(2, 1, 1, &[(266, &[2]), (274, &[8])], &[0b01]).bitmap;
    assert_eq!(
        (turned.size(), turned.bytes()),
        (uvec2(1, 2), &[0, 0, 0, 255, 255, 255, 255, 255][..])
    );
}

#[test]
fn planes_of_tiles_are_put_together() {
    // Three planes of two tiles each, in which a sample is its tile's number.
    let samples = Vec::from_iter((0..6).flat_map(|tile| [tile; 256]));
    let offsets = Vec::from_iter((0..6).map(|tile| 8 + 256 * tile));
    let fields: [(u16, &[u16]); 10] = [
        (256, &[17]),
        (257, &[3]),
        (258, &[8]),
        (262, &[2]),
        (277, &[3]),
        (284, &[2]),
        (322, &[16]),
        (323, &[16]),
        (324, &offsets),
        (325, &[256; 6]),
    ];
    let scratch = Scratch::new();
    fs::write(scratch.path("a.tif"), tiff(&fields, &samples)).unwrap();
    let line = [[0, 2, 4, 255].repeat(16), vec![1, 3, 5, 255]].concat();
    assert_eq!(media::read(scratch.path("a.tif")).unwrap().bitmap.bytes(), line.repeat(3));
}

#[test]
fn other_pictures_are_refused_by_name_and_never_opened_as_video() {
    let scratch = Scratch::new();
    let cases: [(&str, &[u8], &str); 7] = [
        ("a.bin", b"\0\0\0\x18ftypmif1\0\0\0\0mif1avif", "AVIF"),
        ("a.jpg", b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC"),
        ("a", b"\xff\x0a\0\0", "JPEG XL"),
        ("a.mp4", b"\0\0\0\x0cjP  \r\n\x87\n", "JPEG 2000"),
        ("a.png", b"8BPS\0\x01", "PSD"),
        ("a.NEF", b"MM\0*\0\0\0\x08", "camera raw"),
        ("a.tif", &tiff(&[(50706, &[1])], &[]), "camera raw"),
    ];
    for (name, start, format) in cases {
        fs::write(scratch.path(name), start).unwrap();
        assert_mentions(Input::open(scratch.path(name)).unwrap_err(), &[name, format]);
    }
}
