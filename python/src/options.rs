//! The keywords of a call, which `vkfx.Options` describes.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use vkfx::assets::find_word;
use vkfx::preset::{Look, PRECISIONS, SPACES};
use vkfx::{Alpha, ColorSpace};

use crate::camera::{FrameCamera, camera};
use crate::error::value_error;

/// As in the command.
const DEFAULT_FPS: f64 = 30.0;

const COLOR_SPACES: [(&str, ColorSpace); 2] =
    [("srgb", ColorSpace::Srgb), ("linear", ColorSpace::Linear)];
const ALPHAS: [(&str, Alpha); 2] =
    [("straight", Alpha::Straight), ("premultiplied", Alpha::Premultiplied)];

#[derive(Default)]
pub struct Options {
    pub color_space: Option<ColorSpace>,
    pub alpha: Option<Alpha>,
    pub look: Look,
    /// The seconds at frame 0.
    pub time: f64,
    pub frame: u32,
    pub fps: f64,
    pub camera: Option<FrameCamera>,
    pub previous_camera: Option<FrameCamera>,
}

impl Options {
    /// Reads the options that are not arrays, and do not choose the layout or the device.
    pub fn read(keywords: &Bound<PyDict>) -> PyResult<Self> {
        let mut options = Self { fps: DEFAULT_FPS, ..Self::default() };
        for (name, value) in keywords {
            let (name, value) = (name.extract::<&str>()?, &value);
            match name {
                "color_space" => options.color_space = Some(choose(name, value, COLOR_SPACES)?),
                "alpha" => options.alpha = Some(choose(name, value, ALPHAS)?),
                "space" => options.look.space = Some(choose(name, value, SPACES)?),
                "precision" => options.look.precision = Some(choose(name, value, PRECISIONS)?),
                "dither_output" => options.look.dither = Some(extract(name, value, "a bool")?),
                "time" => options.time = extract(name, value, "a number")?,
                "frame" => options.frame = extract(name, value, "a whole number, 0 or more")?,
                "fps" => options.fps = extract(name, value, "a number")?,
                "camera" => options.camera = Some(camera(name, value)?),
                "previous_camera" => options.previous_camera = Some(camera(name, value)?),
                _ => return Err(PyTypeError::new_err(format!("unknown option `{name}`"))),
            }
        }
        if !(options.fps.is_normal() && options.fps > 0.0) {
            return Err(value_error(format!("`fps` must be above 0, not {}", options.fps)));
        }
        Ok(options)
    }
}

/// Converts a value, with an error that names it and says what was `expected`.
pub fn extract<'py, T: FromPyObjectOwned<'py>>(
    name: &str,
    value: &Bound<'py, PyAny>,
    expected: &str,
) -> PyResult<T> {
    value.extract::<T>().map_err(|error| {
        let message = format!("`{name}` must be {expected}, not {value:?}");
        let is_type = Into::<PyErr>::into(error).is_instance_of::<PyTypeError>(value.py());
        if is_type { PyTypeError::new_err(message) } else { value_error(message) }
    })
}

/// What a word stands for.
pub fn choose<T: Copy>(name: &str, value: &Bound<PyAny>, choices: [(&str, T); 2]) -> PyResult<T> {
    let word: String = extract(name, value, "a string")?;
    let index = find_word("choice", &word, choices.iter().map(|&(word, _)| word));
    Ok(choices[index.map_err(|error| value_error(format!("`{name}`: {error}")))?].1)
}
