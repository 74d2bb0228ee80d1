//! Which file goes with which frame, and what is refused before any frame is written.

use std::fs;

use super::PROJECTION;
use crate::support::{Folder, fail, notes};

/// Adds each frame to the sum of those before it. Green is the time, and blue the frame's number.
const SUM: &str = "/* vkfx
images = ['sum']
[data]
time = 'float'
frame = 'int'
[passes]
sum = { images = ['source', 'last_sum'] }
*/
vec4 sum(Params p, Pixel pixel, sampler2D source, sampler2D last_sum) {
    return fetch(source, pixel.index) + fetch(last_sum, pixel.index);
}
vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D sum) {
    return vec4(fetch(sum, pixel.index).r, p.time, p.frame, 1.0);
}";

/// `color_1001.exr` to `color_1006.exr`, which hold 1 to 6.
fn shot() -> Folder {
    let folder = Folder::new();
    folder.greys("color", 1001..=1006, |number| number - 1000.0);
    folder.write("sum.glsl", SUM);
    folder
}

#[test]
fn frames_keep_their_numbers_and_their_order() {
    let folder = shot();
    folder.render(
        "-i color_%04d.exr --time 2 --fps 4 -e sum.glsl -e resize factor=1.5 -o out/%d.exr",
    );
    assert_eq!(folder.names("out"), Vec::from_iter((1001..=1006).map(|n| format!("{n}.exr"))));
    assert_eq!(folder.read("out/1006.exr").size().to_array(), [12, 6]);
    for (number, n) in (1001..=1006).zip([1.0, 2.0, 3.0, 4.0, 5.0, 6.0]) {
        let expected = [n * (n + 1.0) / 2.0, 2.0 + (n - 1.0) / 4.0, n - 1.0];
        folder.assert_color(&format!("out/{number}.exr"), expected);
    }
}

#[test]
fn a_range_has_the_history_of_a_full_render_and_a_cut_clears_it() {
    let folder = shot();
    for number in 1001..=1006 {
        let cut = format!("\"cut\": {},", number == 1005);
        folder.camera(&format!("camera_{number}.json"), PROJECTION, [0.0; 2], &cut);
    }
    folder.render("-i color_%04d.exr --camera camera_%d.json -e sum.glsl --fps 1 --frames 1004.. -o out/%d.exr");
    assert_eq!(folder.names("out"), ["1004.exr", "1005.exr", "1006.exr"]);
    folder.assert_color("out/1004.exr", [10.0, 3.0, 3.0]);
    folder.assert_color("out/1005.exr", [5.0, 4.0, 4.0]);
    folder.assert_color("out/1006.exr", [11.0, 5.0, 5.0]);
}

#[test]
fn masks_and_picture_parameters_follow_from_their_lowest_number() {
    let folder = shot();
    folder.greys("matte", 0..=8, |number| number / 8.0);
    folder.greys("over", 5..=10, |number| number * 10.0);
    folder.write(
        "over.glsl",
        "/* vkfx\n[params]\nother = { type = 'picture' }\n*/\n\
         vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D other) { return fetch(other, pixel.index); }",
    );
    let chain = "-e over.glsl other=over_%04d.exr mask=matte_%04d.exr";
    folder.render(&format!("-i color_%04d.exr {chain} -o out/%d.exr"));
    for frame in 0..6 {
        let (under, over, share) =
            (frame as f32 + 1.0, frame as f32 * 10.0 + 50.0, frame as f32 / 8.0);
        folder.assert_color(
            &format!("out/{}.exr", 1001 + frame),
            [under + share * (over - under); 3],
        );
    }
    // A preset names a sequence from its own folder.
    fs::create_dir(folder.path("looks")).unwrap();
    let stage = "[[stage]]\neffect = '../over.glsl'\nother = '../over_%04d.exr'";
    folder.write("looks/over.toml", format!("version = 2\n{stage}"));
    // Under a still picture, the sequence sets the length.
    folder.render("-i color_1001.exr --preset looks/over.toml -o still/%d.exr");
    assert_eq!(folder.names("still").len(), 6);
    folder.assert_color("still/5.exr", [100.0; 3]);
}

#[test]
fn a_video_takes_one_file_for_each_of_its_frames() {
    let folder = shot();
    folder.render("-i color_%04d.exr --fps 10 --duration 9 -o clip.apng");
    folder.greys("depth", 1..=6, |number| number / 8.0);
    folder.shows("depth");
    let words = "-i clip.apng --depth depth_%04d.exr -e show.glsl -o out/%d.exr";
    folder.render(words);
    assert_eq!(folder.names("out").len(), 6);
    folder.assert_color("out/5.exr", [0.75; 3]);
    fail(&mut folder.command(&format!("render {words} --fps 5")), 2, "leave out --fps");
    fs::remove_file(folder.path("depth_0006.exr")).unwrap();
    fail(&mut folder.command(&format!("render {words}")), 1, "depth_0006.exr");
}

#[test]
fn what_would_stop_the_job_is_found_before_it_starts() {
    let folder = shot();
    folder.greys("gap", [1001, 1002, 1003, 1005, 1006], |_| 0.5);
    folder.greys("short", 1001..=1005, |_| 0.5);
    folder.greys("late", 1002..=1006, |_| 0.5);
    for name in ["odd", "empty"] {
        folder.greys(name, 1001..=1005, |_| 0.5);
    }
    folder.exr_parts("odd_1006.exr", (3, 3), &[(None, &[("Z", 0.5)])]);
    folder.write("empty_1006.exr", "");
    for number in 1001..=1006 {
        let more = if number == 1006 { "\"jitter\": 1," } else { "" };
        folder.camera(&format!("camera_{number}.json"), PROJECTION, [0.0; 2], more);
    }
    let cases = [
        ("--depth gap_%04d.exr", 1, "gap_1004.exr: it is missing from gap_%04d.exr (1001 to 1006)"),
        ("-e blur mask=short_%04d.exr", 1, "short_1006.exr: short_%04d.exr (1001 to 1005) ends"),
        (
            "--motion late_%04d.exr",
            1,
            "late_%04d.exr (1002 to 1006) differ in both start and length",
        ),
        ("--normals odd_%04d.exr", 1, "odd_1006.exr is 3x3"),
        ("--reactive empty_%04d.exr", 1, "cannot read empty_1006.exr"),
        ("--camera camera_%04d.json", 1, "camera_1006.json: give `jitter`"),
        ("--depth gap_%06d.exr", 1, "no file belongs to this sequence"),
        ("--depth gap_####.exr", 1, "write %04d for ####"),
        ("--frames 0..3", 2, "no frame 2 in color_%04d.exr (1001 to 1006)"),
        ("--frames 1005..1008", 2, "no frame 1007 in color_%04d.exr"),
    ];
    for (words, status, cause) in cases {
        let words = format!("render -i color_%04d.exr {words} -o out/%d.exr");
        fail(&mut folder.command(&words), status, cause);
        assert!(!folder.path("out").exists(), "{words}");
    }
    for (output, cause) in [
        ("color_%04d.exr", "color_1001.exr is one of the inputs"),
        ("gap_%d.exr", "gap_1001.exr is one of the inputs"),
        ("gap_1005.exr", "gap_1005.exr is one of the inputs"),
        ("out/", "a batch has no frames"),
    ] {
        let words = format!("render -i color_%04d.exr --depth gap_%04d.exr -o {output}");
        fail(&mut folder.command(&words), 2, cause);
    }
    folder.render("-i color_%04d.exr --depth gap_%04d.exr --frames 1005.. -o out/%d.exr");
    assert_eq!(folder.names("out"), ["1005.exr", "1006.exr"]);
}

#[test]
fn a_sequence_gets_each_note_once() {
    let folder = Folder::new();
    for number in 1..=3 {
        folder.exr(&format!("a_{number}.exr"), &[("R", 1.0), ("G", 1.0), ("B", 1.0), ("Z", 7.0)]);
    }
    folder.greys("b", 0..3, |_| 0.0);
    let notes = |words: &str| notes(&mut folder.command(&format!("render -i a_%d.exr {words}")));
    assert_eq!(notes("-o out/%d.png"), ["not carried over from a_%d.exr: channel `Z`"]);
    assert!(notes("-o one.exr")[0].starts_with("one.exr holds only the first frame of a_%d.exr"));
    assert!(notes("--depth a_%d.exr -o out/%d.exr")[0].ends_with("add --depth-encoding linear"));
    assert!(notes("--motion b_%04d.exr -o out/%d.exr")[0].ends_with("from their lowest number"));
}

#[test]
fn a_file_whose_name_looks_like_a_sequence_is_read_as_it_is() {
    let folder = Folder::new();
    folder.exr("100%d.exr", &[("Y", 0.25)]);
    folder.exr("1007.exr", &[("Y", 0.5)]);
    folder.render("-i 100%d.exr -o out.exr");
    folder.assert_color("out.exr", [0.25; 3]);
}
