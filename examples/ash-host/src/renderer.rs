//! The frame loop: wait, acquire, record, submit, present.

use std::rc::Rc;

use anyhow::Result;
use glam::UVec2;
use vkfx::engine::Usage;
use vkfx::{Engine, HostImage, Timing, Timings};
use winit::window::Window;

use crate::clock::Clock;
use crate::effects::{self, Effects};
use crate::frame::Frame;
use crate::gpu::Gpu;
use crate::options::Options;
use crate::scene::Scene;
use crate::stereo::Stereo;
use crate::swapchain::Swapchain;

const FRAMES_IN_FLIGHT: usize = 2;

pub struct Renderer {
    // Declared before `gpu`, so that the engine is dropped before the device.
    engine: Engine,
    timings: Option<Timings>,
    clock: Clock,
    scene: Scene,
    effects: Effects,
    stereo: Option<Stereo>,
    /// How many frames have been presented.
    pub presented: u64,
    swapchain: Option<Swapchain>,
    frames: Vec<Frame>,
    slot: usize,
    gpu: Rc<Gpu>,
}

impl Renderer {
    pub fn new(window: Window, options: &Options) -> Result<Self> {
        let gpu = Rc::new(Gpu::new(window)?);
        let frames = (0..FRAMES_IN_FLIGHT).map(|_| Frame::new(&gpu)).collect::<Result<_>>()?;
        let scene = Scene::new(&gpu)?;
        // SAFETY: `drop` waits for the frames, and the field order does the rest.
        let mut engine = unsafe { effects::engine(&gpu, FRAMES_IN_FLIGHT) }?;
        engine.timing = Timing::Passes;
        Ok(Self {
            engine,
            timings: None,
            clock: Clock::new(options.held_at),
            scene,
            effects: Effects::new(options.quality),
            stereo: options.stereo.map(|_| Stereo::new()).transpose()?,
            presented: 0,
            swapchain: None,
            frames,
            slot: 0,
            gpu,
        })
    }

    /// Marks the swapchain as stale. vkfx need not be told: it sizes its images from each frame's graph.
    pub fn resized(&mut self, size: UVec2) {
        if let Some(swapchain) = &mut self.swapchain {
            swapchain.stale |= swapchain.size != size;
        }
        self.gpu.instance.window.request_redraw();
    }

    pub fn press(&mut self, key: char) {
        if self.stereo.is_none() {
            self.effects.quality.press(key);
            self.gpu.instance.window.set_title(&self.effects.quality.to_string());
        }
    }

    /// Draws a frame and requests the next. A window with no area stops drawing until it is resized.
    pub fn draw(&mut self) -> Result<()> {
        self.swapchain.take_if(|swapchain| swapchain.stale);
        if self.swapchain.is_none() {
            // SAFETY: the window has no other swapchain, since any old one has been dropped.
            self.swapchain = unsafe { Swapchain::new(&self.gpu) }?;
            if let (Some(stereo), Some(swapchain)) = (&mut self.stereo, &self.swapchain) {
                stereo.resize(&self.gpu, swapchain.size)?;
            }
        }
        let Some(swapchain) = &mut self.swapchain else { return Ok(()) };
        self.gpu.instance.window.request_redraw();

        let frame = &self.frames[self.slot];
        frame.wait()?;
        // SAFETY: the slot's last frame has just finished. The swapchain describes its own image,
        // and neither it nor the scene is dropped before the device is idle.
        unsafe {
            if let Some(report) = self.engine.collect(self.slot)?.pop() {
                self.timings = report.timings;
            }
            let Some(target) = swapchain.acquire(frame.acquired)? else { return Ok(()) };
            let graphs = match &self.stereo {
                Some(stereo) => stereo.graphs(&self.scene, target.image, &self.clock)?,
                None => vec![self.effects.graph(
                    &self.scene,
                    HostImage::new(target.image),
                    &self.clock,
                )?],
            };
            // A game would do this behind its loading screen.
            if self.presented == 0 {
                self.engine.pipeline_builder().prepare(&graphs[0])?;
            }
            frame.submit(target.drawn, |commands| {
                let mut frame = self.engine.begin_frame(self.slot)?;
                Ok(graphs.iter().try_for_each(|graph| frame.record(commands, graph))?)
            })?;
            swapchain.present(target)?;
        }
        self.slot = (self.slot + 1) % FRAMES_IN_FLIGHT;
        self.presented += 1;
        self.clock.tick();
        self.stereo.iter_mut().for_each(Stereo::advance);
        Ok(())
    }

    pub fn usage(&self) -> Usage {
        self.engine.usage()
    }

    /// The timings of the latest frame that is known to have finished, including the scene's own pass.
    pub fn timings(&self) -> Option<&Timings> {
        self.timings.as_ref()
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        self.gpu.wait_idle();
    }
}
