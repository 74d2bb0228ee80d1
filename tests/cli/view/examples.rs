//! The examples, with `-o` and with their classic controls.

use std::path::Path;
use std::process::Command;

use super::support::{Screen, Viewer};
use crate::support::{Folder, succeed};

const SIZE: [u32; 2] = [120, 80];

fn example(folder: &Folder, name: &str) -> Command {
    let program = Path::new(env!("CARGO_BIN_EXE_vkfx")).with_file_name("examples").join(name);
    assert!(program.exists(), "run `cargo build --examples` first, or all of `cargo test`");
    let mut command = Command::new(program);
    command.current_dir(folder.path("")).arg("--size").args(SIZE.map(|side| side.to_string()));
    command
}

/// The example's window with its panel hidden, and its picture, which is that of `-o`.
fn open<'a>(folder: &'a Folder, name: &str) -> (Viewer<'a>, Screen) {
    succeed(example(folder, name).args(["--validate", "-o", "still.png"]));
    let still = Screen::from(folder.read("still.png"));
    assert!(still.pixels.iter().any(|pixel| *pixel != still.pixels[0]), "it is flat");
    let mut viewer = Viewer::run(folder, example(folder, name));
    viewer.bare(still.size.x, still.size.y);
    viewer.shows(&still);
    (viewer, still)
}

fn key_changes_the_picture(name: &str, key: &str) {
    let folder = Folder::new();
    let (mut viewer, still) = open(&folder, name);
    viewer.keys(key);
    viewer.until("a change", |screen| *screen != still);
    viewer.quit();
}

#[test]
fn light_rays_grow_and_shrink_with_each_pair_of_keys() {
    let folder = Folder::new();
    let (mut viewer, still) = open(&folder, "light_rays");
    let mut last = still.brightness();
    for (more, less) in [("w", "s"), ("e", "d"), ("r", "f"), ("t", "g")] {
        viewer.keys(more);
        let raised = viewer.until(more, |screen| screen.brightness() > last).brightness();
        viewer.keys(less);
        last = viewer.until(less, |screen| screen.brightness() < raised).brightness();
    }
    viewer.quit();
}

#[test]
fn the_sky_pitches_banks_and_climbs() {
    let folder = Folder::new();
    let (mut viewer, level) = open(&folder, "sky");
    let ground = |s: &Screen, x| (0..s.size.y).filter(|&y| s.at(x, y) == [0; 3]).count();
    let (left, right) = (0, SIZE[0] - 1);
    viewer.keys("Up Up Up");
    let raised = viewer.until("less ground", |s| ground(s, left) < ground(&level, left));
    viewer.act("key space");
    viewer.until("a climb", |screen| ground(screen, left) < ground(&raised, left));
    viewer.keys("space Right Right Right");
    viewer.until("the ground to rise on the right", |s| ground(s, right) > ground(s, left));
    viewer.quit();
}

#[test]
fn bars_answer_the_arrows() {
    key_changes_the_picture("bars", "Up");
}

#[test]
fn blur_answers_the_arrows() {
    key_changes_the_picture("blur", "Up");
}

#[test]
fn the_manuals_window_blurs_while_a_key_is_down() {
    let folder = Folder::new();
    let mut command = example(&folder, "window");
    command.current_dir(env!("CARGO_MANIFEST_DIR"));
    let mut viewer = Viewer::run(&folder, command);
    // It takes no options, so its clock runs.
    viewer.keys("space");
    viewer.bare(400, 225);
    let before = viewer.screen();
    viewer.keys("Up");
    viewer.until("a change", |screen| *screen != before);
    viewer.quit();
}

#[test]
fn bloom_answers_the_arrows() {
    key_changes_the_picture("bloom", "Right");
}

#[test]
fn the_camera_answers_the_arrows() {
    key_changes_the_picture("ray_march", "Up");
}

#[test]
fn space_fires_a_pulse_and_leaves_the_clock_alone() {
    let folder = Folder::new();
    let (mut viewer, _) = open(&folder, "scanner");
    let steps = ["period"; 10].join(" ");
    viewer.keys(&steps);
    let one_pulse = viewer.screen();
    viewer.keys("Home");
    // If Space started the clock, the window would never come to rest.
    viewer.keys("space");
    viewer.keys(&steps);
    viewer.until("a second pulse", |screen| *screen != one_pulse);
    viewer.quit();
}

#[test]
fn the_pointer_in_the_right_fifth_turns_the_glow_off() {
    let folder = Folder::new();
    let (mut viewer, glowing) = open(&folder, "trails");
    viewer.point([810, 500]);
    viewer.until("less light", |screen| screen.brightness() < glowing.brightness());
    viewer.point([790, 500]);
    viewer.shows(&glowing);
    viewer.quit();
}
