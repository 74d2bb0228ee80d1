//! vkfx inside a small renderer that owns its device, swapchain and frame loop.
//!
//! `cargo run -p ash-host` opens the window, and `--help` lists the options and their keys. The vkfx part is
//! `effects.rs`, or with `--stereo` it is `stereo.rs`. `scene.rs` shows what a renderer gives the effects.

mod clock;
mod effects;
mod eyes;
mod frame;
mod gpu;
mod options;
mod renderer;
mod scene;
mod stereo;
mod swapchain;

use anyhow::Result;
use clap::Parser;
use glam::uvec2;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::{ElementState, KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{Key, NamedKey};
use winit::window::{Window, WindowId};

use options::Options;
use renderer::Renderer;

fn main() -> Result<()> {
    let mut app = App { options: Options::parse(), renderer: None, outcome: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome
}

struct App {
    options: Options,
    renderer: Option<Renderer>,
    outcome: Result<()>,
}

impl App {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let Options { stereo, quality, .. } = self.options;
        let title = stereo.map_or(quality.to_string(), |_| "vkfx on ash: stereo".into());
        let window = Window::default_attributes()
            .with_title(title)
            .with_inner_size(LogicalSize::new(960, 540));
        self.renderer = Some(Renderer::new(events.create_window(window)?, &self.options)?);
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
            WindowEvent::KeyboardInput {
                event:
                    KeyEvent { text: Some(text), state: ElementState::Pressed, repeat: false, .. },
                ..
            } => text.chars().for_each(|key| renderer.press(key)),
            WindowEvent::Resized(size) => renderer.resized(uvec2(size.width, size.height)),
            WindowEvent::RedrawRequested
                if Some(renderer.presented) == self.options.stereo.flatten() =>
            {
                events.exit()
            }
            WindowEvent::RedrawRequested => {
                if let Err(error) = renderer.draw() {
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
