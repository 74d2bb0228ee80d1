//! vkfx inside a small renderer that owns its device, swapchain and frame loop.
//!
//! `cargo run -p ash-host` opens the window, and Escape closes it. A number of seconds as the
//! argument holds the scene at that time. The vkfx part is `effects.rs`. With `--stereo` it is
//! `stereo.rs`, and the window closes after the number of frames that follows.

mod effects;
mod eyes;
mod frame;
mod gpu;
mod renderer;
mod scene;
mod stereo;
mod swapchain;

use std::env;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use glam::uvec2;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{Key, NamedKey};
use winit::window::{Window, WindowId};

use renderer::Renderer;
use stereo::Stereo;

fn main() -> Result<()> {
    const USAGE: &str = "usage: ash-host [SECONDS | --stereo [FRAMES]]";
    let seconds = |word: &str| word.parse().ok().filter(|time: &f64| time.is_finite());
    let words = Vec::from_iter(env::args().skip(1));
    let (held_at, stereo_frames) = match Vec::from_iter(words.iter().map(String::as_str))[..] {
        [] => (None, None),
        ["--stereo"] => (None, Some(u64::MAX)),
        ["--stereo", frames] => (None, Some(frames.parse().context(USAGE)?)),
        [time] => (Some(seconds(time).context(USAGE)?), None),
        _ => bail!(USAGE),
    };
    let mut app =
        App { held_at, stereo_frames, start: Instant::now(), renderer: None, outcome: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome
}

struct App {
    held_at: Option<f64>,
    /// In stereo, how many frames to draw.
    stereo_frames: Option<u64>,
    start: Instant,
    renderer: Option<Renderer>,
    outcome: Result<()>,
}

impl App {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let window = Window::default_attributes()
            .with_title("vkfx in an ash renderer")
            .with_inner_size(LogicalSize::new(960, 540));
        let stereo = self.stereo_frames.map(|_| Stereo::new()).transpose()?;
        self.renderer = Some(Renderer::new(events.create_window(window)?, stereo)?);
        Ok(())
    }

    fn fail(&mut self, events: &ActiveEventLoop, error: anyhow::Error) {
        self.outcome = Err(error);
        self.renderer = None;
        events.exit();
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if let Err(error) = self.open(events) {
            self.fail(events, error);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(renderer) = &mut self.renderer else { return };
        match event {
            WindowEvent::CloseRequested
            | WindowEvent::KeyboardInput {
                event: KeyEvent { logical_key: Key::Named(NamedKey::Escape), .. },
                ..
            } => events.exit(),
            WindowEvent::Resized(size) => renderer.resized(uvec2(size.width, size.height)),
            WindowEvent::RedrawRequested if Some(renderer.presented) == self.stereo_frames => {
                events.exit()
            }
            WindowEvent::RedrawRequested => {
                let time = self.held_at.unwrap_or_else(|| self.start.elapsed().as_secs_f64());
                if let Err(error) = renderer.draw(time) {
                    self.fail(events, error);
                }
            }
            _ => {}
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The window has to go before the event loop does.
        let Some(renderer) = self.renderer.take() else { return };
        for pass in renderer.timings().iter().flat_map(|timings| &timings.passes) {
            println!("{:>10.1} µs  {}", pass.time_us, pass.name);
        }
        let (frames, usage) = (renderer.presented, renderer.usage());
        println!(
            "{frames} frames waited for {} of {} pipelines",
            usage.pipelines_waited_for, usage.pipelines
        );
    }
}
