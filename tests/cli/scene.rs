//! `--depth` and `--camera`.

use std::fs;

use crate::support::{Folder, succeed};

const SCAN: &str = "-i input.png --depth depth.exr --camera camera.json -e scanner-pulse radius=5";

/// A folder with a picture, its depth and its camera, and the camera's text.
fn scene() -> (Folder, String) {
    let folder = Folder::new();
    for name in ["input.png", "depth.exr", "camera.json"] {
        let original = format!("tests/reference/scanner-pulse-sphere-default-width/{name}");
        fs::write(folder.path(name), fs::read(original).unwrap()).unwrap();
    }
    let camera = fs::read_to_string(folder.path("camera.json")).unwrap();
    (folder, camera)
}

#[track_caller]
fn assert_fails(folder: &Folder, words: &str, status: i32, causes: &[&str]) {
    let output = folder.command(&format!("render -o out.png {words}")).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(causes.iter().all(|cause| message.contains(cause)), "{message}");
    assert_eq!(output.status.code(), Some(status), "{message}");
    assert!(!folder.path("out.png").exists());
}

#[test]
fn graph_and_profile_take_them_too() {
    let (folder, _) = scene();
    for command in ["graph", "profile --runs 1"] {
        assert!(
            succeed(&mut folder.command(&format!("{command} {SCAN}"))).contains("scanner-pulse")
        );
    }
}

#[test]
fn without_an_input_the_depth_gives_the_size() {
    let (folder, _) = scene();
    succeed(&mut folder.command("render --depth depth.exr -e stipple-sky -o out.png"));
    assert_eq!(folder.read("out.png").size(), folder.read("input.png").size());
}

#[test]
fn what_is_missing_or_does_not_fit_is_named_with_its_option() {
    let (folder, _) = scene();
    let fails = |words, status, causes: &[&str]| assert_fails(&folder, words, status, causes);
    fails("-e scanner-pulse", 2, &["scanner-pulse: it needs depth", "--depth FILE"]);
    fails("--depth depth.exr -e scanner-pulse", 2, &["it needs a camera", "--camera FILE"]);
    fails("--size 9x7 --depth depth.exr", 1, &["the depth is", "picture is 9x7", "--depth"]);
    fails("--depth input.png", 1, &["input.png", "16-bit PNG"]);
    fails("--camera absent.json", 1, &["cannot read absent.json"]);
}

#[test]
fn a_camera_file_is_read_as_people_save_it() {
    let (folder, text) = scene();
    let expected = vkfx::media::read_camera(folder.path("camera.json")).unwrap();
    let windows =
        format!("\u{feff} {}\t", text.replace('\n', " \r\n").replace("\"up\"", "\" Up\""));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [windows.into_bytes(), utf16] {
        fs::write(folder.path("camera.json"), bytes).unwrap();
        assert_eq!(vkfx::media::read_camera(folder.path("camera.json")).unwrap(), expected);
    }
}

#[test]
fn a_faulty_camera_file_names_its_fault() {
    let (folder, text) = scene();
    let faults = [
        ("1.07111096", "0", "`projection` matrix is singular"),
        ("1.07111096", "1e300", "`projection` matrix is singular or not finite"),
        ("1.07111096,", "", "`projection` as one list of 16 numbers"),
        ("1.07111096", "1.07 1", "line 2"),
        ("0.830454826, 0.0", "0.830454826, 10.0", "column after column"),
        ("\"clip_y\"", "\"jitter\": [0.5], \"clip_y\"", "`jitter` as [x, y]"),
        ("\"clip_y\"", "\"jitter\": [0, 1e300], \"clip_y\"", "`jitter` as [x, y]"),
        ("\"clip_y\"", "\"cut\": 1, \"clip_y\"", "`cut` as true or false"),
        ("clip_y", "clipY", "did you mean `clip_y`?"),
        ("-1..1", "opengl", "`clip_z` as \"0..1\" or \"-1..1\""),
        ("\"clip_y\": \"up\",", "", "`clip_y` as \"up\" or \"down\""),
    ];
    for (good, bad, cause) in faults {
        fs::write(folder.path("camera.json"), text.replace(good, bad)).unwrap();
        assert_fails(&folder, SCAN, 1, &["cannot read camera.json", cause]);
    }
}
