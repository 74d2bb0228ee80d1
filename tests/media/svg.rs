//! SVG files as curves, against coordinates worked out from the specification.

use std::fs;
use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use glam::{Vec2, vec2};
use vkfx::{Curve, Curves, media};

use crate::support::{Scratch, assert_mentions};

fn read(bytes: impl AsRef<[u8]>) -> Result<Curves, media::Error> {
    let scratch = Scratch::new();
    fs::write(scratch.path("a drawing.SVG"), bytes).unwrap();
    media::read_svg(scratch.path("a drawing.SVG"))
}

fn svg(body: &str) -> String {
    format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 100 100'>\n{body}\n</svg>")
}

fn points<const N: usize>(pairs: [(u8, u8); N]) -> [Vec2; N] {
    pairs.map(|(x, y)| vec2(x.into(), y.into()))
}

#[test]
fn subpaths_and_shapes_come_in_order() {
    let body =
        "<path d='M1 2 h3 v4 z l5 5 M9 9 M20 20 L30 20'/><rect x='1' y='2' width='3' height='4'/>
                <polyline points='0,0 5,0 5,5'/><line x1='1' y1='1' x2='2' y2='3'/>";
    let expected = [
        Curve::closed(points([(1, 2), (4, 2), (4, 6)])),
        Curve::open(points([(1, 2), (6, 7)])),
        Curve::open(points([(20, 20), (30, 20)])),
        Curve::closed(points([(1, 2), (4, 2), (4, 6), (1, 6)])),
        Curve::open(points([(0, 0), (5, 0), (5, 5)])),
        Curve::open(points([(1, 1), (2, 3)])),
    ];
    assert_eq!(read(svg(body)).unwrap().as_slice(), expected);
}

#[test]
fn the_view_box_transforms_and_references_place_a_path() {
    let text = "<svg xmlns='http://www.w3.org/2000/svg' width='200' height='100' viewBox='10 10 50 50'
                     style='background-color: white'>
                <defs><path id='a' d='M0 0 L4 0'/></defs>
                <g transform='translate(20 30)'><use href='#a' x='1' transform='matrix(0 2 -2 0 0 0)'/></g>
                </svg>";
    let curves = read(text).unwrap();
    assert_eq!(curves.canvas(), Some(vec2(200.0, 100.0)));
    // (20, 32) and (20, 40) in the view box, which is doubled and centred.
    assert_eq!(curves.as_slice(), [Curve::open(points([(70, 44), (70, 60)]))]);
}

#[test]
fn beziers_are_followed_closely() {
    // Both are the parabola y = x² / 100.
    for data in ["M0 0 Q45 0 90 81", "M0 0 C30 0 60 27 90 81"] {
        let curves = read(svg(&format!("<path d='{data}'/>"))).unwrap();
        let points = &curves.as_slice()[0].points;
        assert_eq!(points.last(), Some(&vec2(90.0, 81.0)));
        for middle in points.array_windows().map(|&[a, b]| a.midpoint(b)) {
            assert!((middle.y - middle.x * middle.x / 100.0).abs() < 2.2e-4, "{middle}");
        }
    }
    let curves = read(svg("<circle cx='50' cy='50' r='40'/>")).unwrap();
    let [Curve { points, closed: true }] = curves.as_slice() else { panic!("{curves:?}") };
    assert!(points.iter().all(|point| (point.distance(Vec2::splat(50.0)) - 40.0).abs() < 0.02));
}

#[test]
fn what_is_not_seen_is_left_out_unless_it_is_all_there_is() {
    let hidden = "<path d='M0 0 h1' display='none'/><path d='M0 0 h2' visibility='hidden'/>
                  <path d='M0 0 h3' fill='none'/>";
    let with_visible = read(svg(&format!("{hidden}<path d='M0 0 h4'/>"))).unwrap();
    assert_eq!(with_visible.as_slice(), [Curve::open(points([(0, 0), (4, 0)]))]);
    assert_eq!(read(svg(hidden)).unwrap().as_slice(), [Curve::open(points([(0, 0), (3, 0)]))]);
}

#[test]
fn files_as_people_save_them_read_the_same() {
    let plain = format!("<?xml version='1.0'?>\n{}", svg("<path d='M1 2\nL3 4'/>"));
    for bytes in [
        format!("\u{feff}{plain}").into_bytes(),
        format!("\u{feff} \n{plain} \n\n").replace('\n', "\r\n").into_bytes(),
        format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [plain.as_bytes(), b"<!-- caf\xe9 -->"].concat(),
        plain.replace("xmlns='http://www.w3.org/2000/svg'", "").into_bytes(),
    ] {
        assert_eq!(read(bytes).unwrap().as_slice(), [Curve::open(points([(1, 2), (3, 4)]))]);
    }
}

#[test]
fn a_file_without_paths_says_so() {
    let scratch = Scratch::new();
    let other = scratch.path("other.svg");
    fs::write(&other, svg("<path id='a' d='M0 0 h9'/>")).unwrap();
    let linked =
        format!("<image href='{0}' width='9' height='9'/><use href='{0}#a'/>", other.display());
    for body in ["", "<text y='9'>Hello</text>", "<path d='M5 5 z'/>", &linked] {
        let message = read(svg(body)).unwrap_err().to_string();
        assert!(message.contains("a drawing.SVG: it has no paths"), "{message}");
    }
    for text in ["", "hello", "<html/>", "<svg><path d='M0 0 h9'"] {
        let message = read(text).unwrap_err().to_string();
        assert!(message.contains("a drawing.SVG: it is damaged"), "{message}");
    }
}

#[test]
fn references_that_multiply_are_refused_before_they_are_followed() {
    let path = format!("<path id='a0' stroke='red' d='M0 0{}'/>", "L5 5 1 2".repeat(20_000));
    let tenfold =
        |n| format!("<g id='a{}'>{}</g>", n + 1, format!("<use href='#a{n}'/>").repeat(10));
    let body = path + &(0..4).map(tenfold).collect::<String>();
    assert_mentions(read(svg(&body)).unwrap_err(), &["`use`", "too often"]);
}

#[test]
fn a_packed_file_gives_the_same_curves_and_has_the_same_limit() {
    let packed = |text: &[u8]| {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(text).and_then(|()| encoder.finish()).unwrap()
    };
    let curves = read(packed(svg("<path d='M1 2 h3 v4 z'/>").as_bytes())).unwrap();
    assert_eq!(curves.as_slice(), [Curve::closed(points([(1, 2), (4, 2), (4, 6)]))]);
    assert_mentions(read(packed(&vec![b' '; 65 << 20])).unwrap_err(), &["64 MiB"]);
}
