//! What the window shows, through resizing, minimising and new files.

use vkfx::glam::{Vec4, uvec2, vec4};
use vkfx::{Bitmap, Layout, media};

use super::support::{Screen, Viewer, rendered};
use crate::support::{Folder, succeed};

const BARS: &str = "-e fill -e radial-bars -e blur sigma=2";

fn write(folder: &Folder, name: &str, [width, height]: [u32; 2], pixel: impl Fn(u32, u32) -> Vec4) {
    let bitmap =
        Bitmap::from_fn(uvec2(width, height), Layout::SRGB8, |at| pixel(at.x, at.y) / 255.0);
    media::write(folder.path(name), &bitmap).unwrap();
}

#[test]
fn equals_render_through_resizes_vsync_and_a_change_of_scale() {
    let folder = Folder::new();
    let expected = |size| rendered(&folder, &format!("--size {size} --time 1.5 {BARS}"));
    let mut viewer = Viewer::open(&folder, &format!("--time 1.5 {BARS}"));
    viewer.bare(320, 200);
    viewer.shows(&expected("320x200"));
    for (width, height) in [(1, 1), (900, 3), (201, 151)] {
        viewer.resize(width, height);
    }
    viewer.shows(&expected("201x151"));
    viewer.desktop.set_dpi(192);
    viewer.shows(&expected("402x302"));

    viewer.keys("v");
    assert_eq!(viewer.says("Vsync is ", 1), "off");
    viewer.resize(500, 400);
    let (screen, expected) = (viewer.screen(), expected("500x400"));
    // The lower half has the message on it.
    assert!(screen.pixels[..500 * 200] == expected.pixels[..500 * 200]);
    viewer.quit();
}

#[test]
fn shows_every_code_unchanged_and_averages_when_it_shrinks() {
    let folder = Folder::new();
    let codes = |x: u32, y: u32| [x, 255 - x, 100 * (y % 2)].map(|code| code as u8);
    write(&folder, "codes.png", [256, 64], |x, y| {
        vkfx::glam::Vec3::from(codes(x, y).map(f32::from)).extend(255.0)
    });
    let mut viewer = Viewer::open(&folder, "-i codes.png -e fill opacity=0");
    viewer.bare(256, 64);
    viewer.shows(&folder.read("codes.png").into());
    viewer.resize(512, 128);
    viewer.until("square pixels", |s| (0..512).all(|x| s.at(x, 3) == codes(x / 2, 1)));
    viewer.resize(128, 32);
    viewer
        .until("means", |s| (0..128).all(|x| s.at(x, 7)[2] == 50 && s.at(x, 7)[0] / 2 == x as u8));
    viewer.keys("1");
    viewer.until("the middle at 1:1", |s| (0..128).all(|x| s.at(x, 1) == codes(x + 64, 17)));
    viewer.quit();
}

#[test]
fn minimising_pauses_drawing_and_restoring_resumes_it() {
    let folder = Folder::new();
    let mut viewer = Viewer::open(&folder, BARS);
    viewer.bare(200, 150);
    let start = viewer.screen();
    viewer.act("key space");
    viewer.until("motion", |screen| *screen != start);

    // The clock plays, so only the minimising lets it rest.
    viewer.desktop.set_minimised(viewer.window, true);
    viewer.rest();
    viewer.act("windowsize @ 201 151");
    viewer.rest();
    viewer.desktop.set_minimised(viewer.window, false);
    let resumed = viewer.until("a frame", |screen| screen.at(200, 150) != [0; 3]);
    viewer.until("motion", |screen| *screen != resumed);

    viewer.focus();
    viewer.keys("space Home");
    viewer.shows(&rendered(&folder, &format!("--size 201x151 {BARS}")));
    viewer.quit();
}

#[test]
fn steps_through_images_and_splits_before_from_after() {
    let folder = Folder::new();
    let (red, green, blue) = ([255, 0, 0], [0, 255, 0], [0, 0, 255]);
    write(&folder, "red.png", [400, 300], |_, _| vec4(255.0, 0.0, 0.0, 255.0));
    let mut viewer =
        Viewer::open(&folder, "-i red.png -e fill color=#00ff00 -e fill color=#0000ff");
    viewer.bare(400, 300);
    for color in [red, green, blue] {
        viewer.keys("b");
        viewer.until("the next image", |screen| screen.at(200, 200) == color);
    }
    let split_at = |x: u32| move |s: &Screen| (s.at(x - 3, 90), s.at(x + 3, 90)) == (red, blue);
    viewer.keys("c");
    viewer.until("the split", split_at(200));
    viewer.drag([200, 250], [300, 250]);
    viewer.until("the split to follow", split_at(300));
    viewer.quit();
}

#[test]
fn opens_dropped_pictures_and_presets_and_survives_a_bad_file() {
    let folder = Folder::new();
    write(&folder, "a ramp.png", [300, 400], |x, y| {
        vec4(x as f32 / 2.0, y as f32 / 2.0, 9.0, 255.0)
    });
    let preset = "version = 1\n[[stage]]\neffect = 'radial-bars'\nbars = 7";
    std::fs::write(folder.path("seven.toml"), preset).unwrap();
    std::fs::write(folder.path("broken.png"), "not a picture").unwrap();
    let mut viewer = Viewer::open(&folder, "-e fill");
    viewer.bare(300, 400);
    for (file, start, count) in
        [("a ramp.png", "Opened ", 1), ("seven.toml", "Opened ", 2), ("broken.png", "error: ", 1)]
    {
        viewer.desktop.drop_file(viewer.window, &folder.path(file));
        assert!(viewer.says(start, count).contains(file));
    }
    std::fs::copy(folder.path("a ramp.png"), folder.path("ramp.png")).unwrap();
    let expected = rendered(&folder, "-i ramp.png --preset seven.toml");
    // The lower half has the message on it.
    viewer.until("both files", |screen| screen.pixels[..300 * 200] == expected.pixels[..300 * 200]);
    assert_eq!(
        viewer.command(),
        format!("-i '{}' -e radial-bars bars=7", folder.path("a ramp.png").display())
    );
    viewer.quit();
}

#[test]
fn a_video_steps_seeks_and_plays_the_frames_that_render_writes() {
    let folder = Folder::new();
    let clip = "render --size 96x64 -e fill -e radial-bars rotation_speed=2 --duration 1 --fps 8";
    succeed(&mut folder.command(&format!("{clip} -o clip.mp4")));
    succeed(&mut folder.command("render -i clip.mp4 -e blur sigma=1 -o %d.png"));
    let frames: Vec<Screen> = (0..8).map(|n| folder.read(&format!("{n}.png")).into()).collect();

    let mut viewer = Viewer::open(&folder, "-i clip.mp4 -e blur sigma=1");
    viewer.bare(96, 64);
    for (keys, frame) in [("period period period", 3), ("comma", 2), ("Home", 0)] {
        viewer.keys(keys);
        viewer.shows(&frames[frame]);
    }
    viewer.act("key space");
    viewer.until("a late frame", |screen| frames[4..].contains(screen));
    viewer.until("the start again", |screen| frames[..4].contains(screen));
    viewer.quit();
}

#[test]
fn without_a_display_the_error_says_so() {
    let mut command = Folder::new().command("view");
    let output = command.current_dir("/").env_remove("DISPLAY").output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1));
    assert!(message.contains("no display") && message.contains("DISPLAY"), "{message}");
}
