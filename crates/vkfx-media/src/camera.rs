//! Cameras in JSON files.

use std::path::Path;

use glam::{Mat4, Vec2, Vec4};
use serde_json::{Map, Value};
use vkfx_assets::{Camera, ClipY, ClipZ, find_name};

use super::error::reading;
use super::{Error, Problem, read_text};

const MAX_MIB: u64 = 1;

/// The most that a graph accepts, in pixels. Here the error can name the file.
const MAX_JITTER: f32 = 64.0;

const KEYS: [&str; 6] = ["projection", "camera_to_world", "clip_y", "clip_z", "jitter", "cut"];
const CLIP_Y: [(&str, ClipY); 2] = [("up", ClipY::Up), ("down", ClipY::Down)];
const CLIP_Z: [(&str, ClipZ); 2] = [("0..1", ClipZ::ZeroToOne), ("-1..1", ClipZ::MinusOneToOne)];

/// What a camera's JSON file says. It is an object with these keys. A wrong guess at a convention would give
/// a wrong picture and no error, so none has a default.
///
/// | Key | Value |
/// |---|---|
/// | `projection`, `camera_to_world` | 16 numbers each, column after column |
/// | `clip_y` | `"up"` or `"down"` |
/// | `clip_z` | `"0..1"` or `"-1..1"` |
/// | `jitter`, which is optional | `[x, y]` |
/// | `cut`, which is optional | `true` or `false` |
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CameraFile {
    /// The camera, without jitter.
    pub camera: Camera,
    /// Pixel (i, j) was sampled at (i + ½ + x, j + ½ + y), with x right and y down.
    pub jitter: Vec2,
    /// Whether the frame starts a new shot, and so has nothing in common with the frame before.
    pub is_cut: bool,
}

impl CameraFile {
    /// Reads and checks a file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let text = read_text(path, MAX_MIB)?;
        reading(path, || parse(&text).map_err(Problem::Camera))
    }
}

/// Reads the camera of a [`CameraFile`].
pub fn read_camera(path: impl AsRef<Path>) -> Result<Camera, Error> {
    Ok(CameraFile::read(path)?.camera)
}

fn parse(text: &str) -> Result<CameraFile, String> {
    let object: Map<String, Value> =
        serde_json::from_str(text).map_err(|error| format!("it is not a JSON object: {error}"))?;
    for key in object.keys() {
        find_name("key", key, KEYS.into_iter()).map_err(|error| error.to_string())?;
    }
    let projection = matrix(&object, "projection")?;
    let camera_to_world = matrix(&object, "camera_to_world")?;
    let (clip_y, clip_z) = (choice(&object, "clip_y", CLIP_Y)?, choice(&object, "clip_z", CLIP_Z)?);
    let camera = Camera::new(projection, camera_to_world, clip_y, clip_z);
    let camera = camera.map_err(|error| error.to_string())?;
    // A matrix that was written in row-major order by mistake has its translation in this row.
    if !camera_to_world.row(3).abs_diff_eq(Vec4::W, 1e-4) {
        return Err("the last row of `camera_to_world` is not 0, 0, 0, 1; \
                    give matrices column after column"
            .into());
    }
    let is_cut = object.get("cut").map_or(Some(false), Value::as_bool);
    let is_cut = is_cut.ok_or("give `cut` as true or false")?;
    Ok(CameraFile { camera, jitter: jitter(&object)?, is_cut })
}

fn jitter(object: &Map<String, Value>) -> Result<Vec2, String> {
    let Some(value) = object.get("jitter") else { return Ok(Vec2::ZERO) };
    let jitter = serde_json::from_value(value.clone()).ok().map(Vec2::from_array);
    jitter.filter(|jitter| jitter.abs().max_element() <= MAX_JITTER).ok_or_else(|| {
        format!("give `jitter` as [x, y], in pixels from -{MAX_JITTER} to {MAX_JITTER}")
    })
}

fn matrix(object: &Map<String, Value>, key: &str) -> Result<Mat4, String> {
    let numbers = object.get(key).and_then(|value| serde_json::from_value(value.clone()).ok());
    let matrix = numbers.as_ref().map(Mat4::from_cols_array);
    matrix.ok_or_else(|| format!("give `{key}` as one list of 16 numbers, column after column"))
}

fn choice<T>(object: &Map<String, Value>, key: &str, choices: [(&str, T); 2]) -> Result<T, String> {
    let word = object.get(key).and_then(Value::as_str).unwrap_or_default().trim();
    let [first, second] = [choices[0].0, choices[1].0];
    let found = choices.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
    let choice = found.map(|(_, choice)| choice);
    choice.ok_or_else(|| format!("give `{key}` as \"{first}\" or \"{second}\""))
}
