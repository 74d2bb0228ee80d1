//! The pictures in `tests/reference/`, which the effects' original shaders drew.

use std::fs;
use std::path::Path;

use serde_json::Value;
use vkfx::media;

use crate::support::{Folder, succeed};

#[test]
fn contour_trails() {
    check("contour-trails");
}

#[test]
fn glow() {
    check("glow");
}

#[test]
fn light_rays() {
    check("light-rays");
}

#[test]
fn radial_bars() {
    check("radial-bars");
}

#[test]
fn scanner_pulse() {
    check("scanner-pulse");
}

#[test]
fn stipple_sky() {
    check("stipple-sky");
}

/// Checks every case whose name starts with the effect's.
fn check(effect: &str) {
    let folders = fs::read_dir("tests/reference").unwrap().map(|entry| entry.unwrap());
    let cases: Vec<_> =
        folders.filter(|entry| entry.file_name().to_string_lossy().starts_with(effect)).collect();
    assert!(!cases.is_empty());
    cases.iter().for_each(|entry| check_case(&entry.path()));
}

fn check_case(case: &Path) {
    let spec: Value = serde_json::from_slice(&fs::read(case.join("case.json")).unwrap()).unwrap();
    let args = spec["args"].as_array().unwrap().iter().map(|arg| arg.as_str().unwrap());
    let folder = Folder::new();
    let mut command = folder.command("render --validate -o");
    succeed(command.arg(folder.path("actual.png")).args(args).current_dir(case));

    let read = |name| media::read(case.join(name)).map(|file| file.bitmap);
    let (actual, expected) = (folder.read("actual.png"), read("expected.png").unwrap());
    assert_eq!(actual.size(), expected.size());
    let mut errors: Vec<f32> = (actual.values().zip(expected.values()))
        .map(|(a, b)| ((a - b).abs().max_element() * 255.0).round())
        .collect();
    if case.join("mask.png").exists() {
        let mask = read("mask.png").unwrap();
        let mut counts = mask.values().map(|value| value.x == 1.0);
        errors.retain(|_| counts.next().unwrap());
    }

    let limit = |key: &str| spec[key].as_f64().unwrap();
    let outliers = errors.iter().filter(|&&error| f64::from(error) > limit("max_error")).count();
    let share = outliers as f64 / errors.len() as f64;
    assert!(
        share <= limit("outlier_share"),
        "{}: {outliers} of {} pixels",
        case.display(),
        errors.len()
    );
}
