//! A window with a picture, a clock and live timings.
//!
//! [`Window::show`] draws whatever a closure declares, and [`Window::edit`] is `vkfx view`.
//!
//! ```no_run
//! use vkfx::effects::LightRays;
//! use vkfx::window::Window;
//!
//! let photo = vkfx::media::read("forest.jpg")?.bitmap;
//! Window::new("Rays").show(Default::default(), |g, input| {
//!     let picture = g.load(&photo);
//!     g.apply(LightRays { light: input.pointer, ..Default::default() }, picture)
//! })?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod editor;
mod host;
mod input;
mod scene;
mod shell;
mod theme;

use glam::UVec2;

pub use editor::{PresetFiles, Project};
pub use egui::Key;
pub use input::Input;

use crate::render::RenderError;
use crate::{Error, Graph, Options, Picture, Settings};
use editor::Editor;
use host::Canvas;
use scene::Scene;
use shell::{Clock, MARGINS, Shell};

/// The least room for the picture in a new window, so that the panel and the bar fit around it.
const MIN_SIZE: UVec2 = UVec2::new(720, 680);

/// A window that is yet to open. A process can open one, on its main thread.
#[derive(Clone, Debug)]
pub struct Window {
    /// In the title bar.
    pub title: String,
    /// The room for the picture beside the panel, as far as the screen allows.
    pub size: UVec2,
    /// Whether the clock stands still at first.
    pub paused: bool,
    /// The device, and whether to validate.
    pub options: Options,
}

impl Window {
    /// A window that plays, on the fastest device that can draw to the display.
    pub fn new(title: impl Into<String>) -> Self {
        let size = UVec2::new(1280, 720);
        Self { title: title.into(), size, paused: false, options: Options::default() }
    }

    /// Draws what `scene` declares, until the window is closed. Time runs on from that of
    /// `settings`. A mistake in a graph is shown in the window, which stays open.
    ///
    /// To save a picture, `scene` is called a second time in the frame, with no keys and no drag.
    pub fn show(
        &self,
        settings: Settings,
        mut scene: impl FnMut(&mut Graph, &mut Input) -> Picture,
    ) -> Result<(), Error> {
        let title = &self.title;
        let mut scene = Scene { title, settings, declare: &mut scene, readouts: Vec::new() };
        self.run(settings.time, &mut |ui, canvas, shell| {
            scene.readouts = shell.ui(ui, canvas, &mut scene).readouts;
        })
    }

    /// Lets the user tune and save a chain, until the window is closed. An empty chain opens the
    /// gallery.
    pub fn edit(&self, project: Project) -> Result<(), RenderError> {
        let (time, mut editor) = (project.render.time, Editor::new(project)?);
        Ok(self.run(time, &mut |ui, canvas, shell| editor.ui(ui, canvas, shell))?)
    }

    fn run(
        &self,
        time: f64,
        interface: &mut dyn FnMut(&mut egui::Ui, &mut Canvas, &mut Shell),
    ) -> Result<(), Error> {
        Graph::new(Settings { time, ..Settings::default() }).check()?;
        let mut shell = Shell::new(Clock::new(time, !self.paused));
        let size = egui::Vec2::from(self.size.max(MIN_SIZE).as_vec2().to_array()) + MARGINS;
        host::run(&self.title, size, &self.options, theme::context(), &mut |ui, canvas| {
            shell.begin_frame(ui);
            interface(ui, canvas, &mut shell);
        })
    }
}
