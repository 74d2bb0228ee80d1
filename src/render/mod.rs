//! From files to files: a picture, an animation, or many pictures on one device.
//!
//! A [`Render`] says what to draw. It checks an input and an output, and gives a [`Job`], which
//! runs on a [`Standalone`](crate::Standalone) with decoding, rendering and encoding overlapped.
//!
//! ```
//! use vkfx::render::{Animation, Input, Render};
//! use vkfx::{Chain, Standalone, glam::uvec2};
//!
//! # let folder = tempfile::tempdir()?;
//! # let output = folder.path().join("fade.gif");
//! let render = Render::new(Chain::from_words(["fill", "color=0s:#ff0000/1s:#0000ff"])?);
//! let animation = Animation { duration: Some("1".parse()?), ..Default::default() };
//! let job = render.frames(Input::Canvas(uvec2(32, 32)), animation, output)?;
//! assert_eq!(job.run(Standalone::new()?, |_| ())?.written, 30);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
mod color;
mod error;
mod frames;
mod input;
mod job;
mod notes;
mod options;
mod picture_file;

pub use batch::{Batch, pictures_in};
pub use error::RenderError;
pub use frames::Animation;
pub use input::Input;
pub use job::{Job, Outcome};
pub use options::{FileOptions, Limits};

use glam::UVec2;

use crate::media::{FrameRate, Sound};
use crate::{Bitmap, Camera, Format, Graph, Motion, Picture, Precision, Preset, Scene, Settings};
use color::Encoder;
use input::Start;
use notes::Notes;
use picture_file::PictureFile;

/// What to draw on every frame or picture.
#[derive(Clone, Debug)]
pub struct Render {
    /// The chain and its look.
    pub preset: Preset,
    /// The time of frame 0, or of every picture, in seconds.
    pub time: f64,
    /// See [`Settings::fusion`].
    pub fusion: bool,
    /// Depth-buffer values, of the input's size.
    pub depth: Option<Bitmap>,
    /// The camera that saw the input.
    pub camera: Option<Camera>,
    /// A sound that starts at time 0, in place of an input video's own. A video gets it, and
    /// [`Motion::Spectrum`] follows it.
    pub sound: Option<Sound>,
    /// The output's colour space and metadata, and what guards the inputs.
    pub files: FileOptions,
}

impl Render {
    /// At time 0, with no depth, camera or sound.
    pub fn new(preset: impl Into<Preset>) -> Self {
        let (preset, files) = (preset.into(), FileOptions::default());
        Self { preset, time: 0.0, fusion: true, depth: None, camera: None, sound: None, files }
    }

    /// Gives a picture the depth and the camera, and runs the chain on it.
    pub fn apply(&self, g: &mut Graph, picture: Picture) -> Picture {
        let depth = self.depth.as_ref().map(|depth| g.bitmap(depth));
        let scene = Scene { depth, camera: self.camera, ..picture.scene };
        self.preset.chain.apply(g, Picture { scene, ..picture })
    }

    fn follows_sound(&self) -> bool {
        self.preset.chain.motions().any(|motion| matches!(motion, Motion::Spectrum { .. }))
    }

    /// The settings of frame 0, for an input with `stored` samples.
    pub fn settings(&self, stored: Format) -> Settings {
        let (frame, frame_seconds) = (Some(0), FrameRate::default().time_of(1) as f32);
        let look = self.preset.look.settings(stored);
        Settings { time: self.time, frame, frame_seconds, fusion: self.fusion, ..look }
    }

    /// The graph that draws one frame, and its result in the encoder's colour space.
    fn declare(
        &self,
        start: &Start,
        mut settings: Settings,
        encoder: Option<&Encoder>,
    ) -> (Graph, Picture) {
        let has_room = Limits::USUAL.check(start.size, Format::RgbaF32.bytes_per_pixel()).is_ok();
        if encoder.is_some_and(Encoder::needs_full_precision) && has_room {
            settings.precision = self.preset.look.precision.unwrap_or(Precision::Full);
        }
        let mut g = Graph::new(settings);
        let picture = match (&start.bitmap, &start.metadata.unapplied) {
            (Some(codes), Some(shaper)) => color::decode(&mut g, codes, shaper),
            (bitmap, _) => g.load_or_canvas(bitmap.as_ref(), start.size),
        };
        let result = self.apply(&mut g, picture);
        let result = encoder.map_or(result, |encoder| encoder.apply(&mut g, result));
        (g, result)
    }

    /// Whether a frame of this size depends on the frames before it.
    fn has_history(&self, size: UVec2) -> bool {
        let start = Input::Canvas(size).start(None);
        self.declare(&start, self.settings(start.stored), None).0.has_history()
    }
}
