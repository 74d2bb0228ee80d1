use std::fmt::Write;
use std::process::Command;

use vkfx::effects::{Lut, LutValues};
use vkfx::glam::{DVec3, UVec3, Vec3, Vec4, dvec3, uvec2};
use vkfx::{Bitmap, CubeLut, Graph, Layout, Precision, Settings, Space, media};
use vkfx_testkit::model::finishing::{look, on_srgb, on_straight, tetrahedral};
use vkfx_testkit::model::{linear_to_srgb, srgb_to_linear};

use crate::drawn::{assert_modelled, confetti, draw, flat, full_precision_at, mean};
use crate::support::{difference, gpu, render};

fn lines(entries: impl Iterator<Item = DVec3>) -> String {
    entries.fold(String::new(), |mut text, DVec3 { x, y, z }| {
        writeln!(text, "{x:.7} {y:.7} {z:.7}").unwrap();
        text
    })
}

fn cube_lines(size: u32) -> String {
    let node = |i| (UVec3::new(i, i / size, i / size / size) % size).as_dvec3();
    lines((0..size.pow(3)).map(|i| look(node(i) / f64::from(size - 1))))
}

/// Has a corner at every entry, so that a wrong one shows.
fn zigzag(entry: u32) -> DVec3 {
    dvec3(f64::from(entry % 7) / 6.0, f64::from(entry % 2), 1.0 / f64::from(1 + entry))
}

fn curves(size: u32, rgb: DVec3) -> DVec3 {
    let at = rgb.clamp(DVec3::ZERO, DVec3::ONE) * f64::from(size - 1);
    let channel = |c: usize| zigzag(at[c] as u32).lerp(zigzag(at[c] as u32 + 1), at[c].fract())[c];
    DVec3::from([0, 1, 2].map(channel))
}

fn effect(text: &str, values: LutValues) -> Lut {
    Lut { file: Some(text.parse().unwrap_or_else(|error| panic!("{error}"))), values }
}

/// Checks a table on linear light, from below 0 to above 1.
#[track_caller]
fn assert_maps(text: &str, tolerance: f64, model: impl Fn(DVec3) -> DVec3) {
    let colors = confetti(uvec2(64, 16), 2.5);
    let input = Bitmap::from_fn(colors.size(), Layout::FLOAT, |at| {
        colors.get(at) - Vec4::ONE.with_w(0.0) * 0.1 * colors.get(at).w
    });
    let output = draw(&effect(text, LutValues::Linear), full_precision_at(0.0), &input, None, None);
    let case = text.lines().take(4).collect::<Vec<_>>();
    assert_modelled([&input, &output], tolerance, |_, color| on_straight(color, &model), case);
}

#[test]
fn a_cube_of_any_size_is_tetrahedral_on_the_values_asked_for() {
    // The first row has ties between channels, and the corners of the cube.
    let colors = confetti(uvec2(64, 32), 1.2);
    let input = Bitmap::from_fn(colors.size(), Layout::FLOAT, |at| match at.y {
        0 => Vec3::from([0, 2, 4].map(|bit| [0.0, 0.3, 0.62, 1.0][at.x as usize >> bit & 3]))
            .extend(1.0),
        _ => colors.get(at),
    });
    for size in [2, 16, 17, 33, 65] {
        let file = CubeLut::from_fn(size, |rgb| look(rgb.as_dvec3()).as_vec3()).ok();
        let table = |rgb| tetrahedral(size, look, rgb);
        for (space, values, precision, tolerance) in [
            (Space::Linear, LutValues::Srgb, Precision::Full, 2e-5),
            (Space::Linear, LutValues::Linear, Precision::Full, 2e-5),
            (Space::Gamma, LutValues::Linear, Precision::Full, 1e-4),
            (Space::Gamma, LutValues::Srgb, Precision::Half, 2.5e-4),
        ] {
            let settings = Settings { space, precision, ..Default::default() };
            let output = draw(&Lut { file: file.clone(), values }, settings, &input, None, None);
            let model = |rgb: DVec3| match (space, values) {
                (Space::Linear, LutValues::Srgb) => on_srgb(rgb, table),
                (Space::Gamma, LutValues::Linear) => {
                    table(rgb.map(srgb_to_linear)).map(linear_to_srgb)
                }
                _ => table(rgb),
            };
            let case = (size, space, values);
            assert_modelled(
                [&input, &output],
                tolerance,
                |_, color| on_straight(color, model),
                case,
            );
        }
    }
}

#[test]
fn curves_of_any_length_are_linear_between_entries() {
    for size in [2, 256, 257, 1000, CubeLut::MAX_1D_SIZE] {
        let text = format!("LUT_1D_SIZE {size}\n{}", lines((0..size).map(zigzag)));
        // A float's rounding, times the slope.
        assert_maps(&text, 1e-6 + 3e-7 * f64::from(size), |rgb| curves(size, rgb));
    }
}

#[test]
fn domains_ranges_and_video_levels_apply_to_their_tables() {
    let (one, three) = (lines((0..9).map(zigzag)), cube_lines(5));
    let cube = |rgb| tetrahedral(5, look, rgb);
    let (min, max) = (dvec3(-0.1, 0.0, 0.25), dvec3(1.0, 2.0, 0.75));
    let domain = "DOMAIN_MIN -0.1 0 0.25\nDOMAIN_MAX 1 2 0.75";
    let within = |rgb| (rgb - min) / (max - min);
    assert_maps(&format!("{domain}\nLUT_3D_SIZE 5\n{three}"), 1e-5, |rgb| cube(within(rgb)));
    assert_maps(&format!("LUT_1D_SIZE 9\n{domain}\n{one}"), 1e-5, |rgb| curves(9, within(rgb)));

    let both = |head: &str| format!("LUT_1D_SIZE 9\nLUT_3D_SIZE 5\n{head}\n{one}{three}");
    assert_maps(&both(domain), 2e-5, |rgb| cube(curves(9, within(rgb))));
    assert_maps(&both("LUT_1D_INPUT_RANGE -1 3\nLUT_3D_INPUT_RANGE 0.2 0.7"), 2e-5, |rgb| {
        cube((curves(9, (rgb + 1.0) / 4.0) - 0.2) / 0.5)
    });
    assert_maps(&both("LUT_IN_VIDEO_RANGE\nLUT_OUT_VIDEO_RANGE"), 2e-5, |rgb| {
        (cube(curves(9, (64.0 + 876.0 * rgb) / 1023.0)) * 1023.0 - 64.0) / 876.0
    });
}

#[test]
fn a_file_means_the_same_however_it_is_saved() {
    let plain = format!("LUT_3D_SIZE 3\n{}", cube_lines(3));
    let described = format!("# 3 3 3\n\nTITLE \"No. #1, LUT_3D_SIZE 2\"\n{plain}\n# end\n\n");
    for text in [
        format!("\u{feff}{}", described.replace('\n', "\r\n")),
        described.replace('\n', "\r"),
        plain.replace(' ', "\t").replace('\n', " # note\n\n  "),
        plain.trim_end().to_lowercase().replace(" 0.", " +.").replace("0\n", "0E+00\n"),
    ] {
        assert_maps(&text, 1e-5, |rgb| tetrahedral(3, look, rgb));
    }
}

#[test]
fn a_faulty_file_is_refused_with_its_line_and_cause() {
    let cases = [
        ("", "needs LUT_1D_SIZE or LUT_3D_SIZE"),
        ("# a\n0 0 0", "line 2: a .cube file needs LUT_1D_SIZE"),
        ("LUT_3D_SIZE 2\r\n\r\n0 0 0\r\n\r\n", "line 3: the table ends after 1 of its 8 entries"),
        ("LUT_1D_SIZE 2\n0 0 0\n1 1 1\n#\n1 1 1\n1 1 1", "line 5: the table goes on past its 2"),
        ("LUT_3D_SIZE 193", "line 1: the size must be a whole number from 2 to 192, not `193`"),
        ("LUT_1D_SIZE 1", "from 2 to 65536, not `1`"),
        ("LUT_3D_SIZE 2\nLUT_3D_SIZE 2", "line 2: LUT_3D_SIZE is given twice"),
        ("LUT_3D_SIZE 2\n0 0 0\nLUT_1D_SIZE 2", "line 3: LUT_1D_SIZE must come before the table"),
        ("LUT3D_SIZE 2", "line 1: unknown keyword `LUT3D_SIZE`; did you mean `LUT_3D_SIZE`?"),
        ("LUT_1D_SIZE 2\n0 0", "line 2: expected 3 numbers, and found 2"),
        ("LUT_1D_SIZE 2\n0 0 0 1", "line 2: expected 3 numbers, and found 4"),
        ("LUT_1D_SIZE 2\nnan 0 0", "line 2: `nan` is not a finite number"),
        ("LUT_1D_SIZE 2\n0,5 0,5 0,5", "line 2: `0,5` has a comma"),
        ("LUT_1D_SIZE 2\nDOMAIN_MIN 0 1 0\n0 0 0\n1 1 1", "line 2: the domain's minimum"),
    ];
    for (text, cause) in cases {
        let message = text.parse::<CubeLut>().unwrap_err().to_string();
        assert!(message.contains(cause), "{text:?}: {message}");
    }
    assert!(CubeLut::from_fn(u32::MAX, |rgb| rgb).is_err());
    assert!(CubeLut::from_fn(2, |rgb| rgb / rgb).is_err());
}

#[test]
fn extreme_tables_and_pixels_stay_finite_and_a_clear_canvas_stays_clear() {
    let lut = effect("LUT_1D_SIZE 2\n3e38 0.5 -3e38\n-3e38 0.5 3e38", LutValues::Srgb);
    let shown = |input: &Bitmap| mean(&draw(&lut, full_precision_at(0.0), input, None, None));
    for grey in [-1e30, 0.3, 3e38] {
        let shown = shown(&flat(uvec2(1, 1), Vec3::splat(grey)));
        assert!(shown.abs().max_element() < 1e12 && (shown.y - srgb_to_linear(0.5)).abs() < 1e-5);
    }
    assert_eq!(shown(&Bitmap::from_fn(uvec2(1, 1), Layout::FLOAT, |_| Vec4::ZERO)).length(), 0.0);
}

#[test]
fn a_table_is_uploaded_once() {
    let (mut gpu, input) = (gpu(), flat(uvec2(4, 4), Vec3::ONE));
    let mut objects_for = |lut: &Lut| {
        let (mut g, before) = (Graph::new(full_precision_at(0.0)), gpu.usage().objects_created);
        let picture = g.load(&input);
        let result = g.apply(lut.clone(), picture);
        g.download(result, Layout::FLOAT);
        gpu.run(&g).unwrap();
        gpu.usage().objects_created - before
    };
    let steady = (0..8).map(|_| objects_for(&Lut::default())).min().unwrap();
    let lut = effect(&format!("LUT_3D_SIZE 5\n{}", cube_lines(5)), LutValues::Srgb);
    assert!(objects_for(&lut) > steady);
    assert_eq!((0..8).map(|_| objects_for(&lut)).min(), Some(steady));
}

#[test]
fn it_agrees_with_ffmpeg() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name| folder.path().join(name);
    let mut random = fastrand::Rng::with_seed(2);
    let input = Bitmap::from_fn(uvec2(64, 64), Layout::SRGB16, |_| {
        Vec3::from([(); 3].map(|()| random.f32())).extend(1.0)
    });
    media::write(at("in.png"), &input).unwrap();
    let cube = format!("TITLE \"Look\"\nLUT_3D_SIZE 9\n{}", cube_lines(9));
    let curves = format!("LUT_1D_SIZE 9\n{}", lines((0..9).map(zigzag)));
    for (filter, text) in [("lut3d=interp=tetrahedral", cube), ("lut1d=interp=linear", curves)] {
        std::fs::write(at("look.cube"), text).unwrap();
        let ffmpeg = Command::new("ffmpeg")
            .args(["-v", "error", "-y", "-i", "in.png", "-vf", &format!("{filter}:file=look.cube")])
            .args(["-pix_fmt", "rgb48be", "out.png"])
            .current_dir(&folder)
            .status();
        assert!(ffmpeg.unwrap().success());
        let lut =
            Lut { file: Some(media::read_cube(at("look.cube")).unwrap()), ..Default::default() };
        let ours = render(&input, |g, picture| g.apply(lut, picture));
        let error = difference(&ours, &media::read(at("out.png")).unwrap().bitmap);
        assert!(error < 0.1 / 255.0, "{filter}: {error}");
    }
}
