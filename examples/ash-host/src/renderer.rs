//! The frame loop: wait, acquire, record, submit, present.

use std::rc::Rc;

use anyhow::Result;
use glam::UVec2;
use vkfx::{Engine, HostImage, Timing, Timings};
use winit::window::Window;

use crate::effects;
use crate::frame::Frame;
use crate::gpu::Gpu;
use crate::scene::Scene;
use crate::swapchain::Swapchain;

const FRAMES_IN_FLIGHT: usize = 2;

pub struct Renderer {
    // Declared before `gpu`, so that the engine is dropped before the device.
    engine: Engine,
    timings: Option<Timings>,
    scene: Scene,
    swapchain: Option<Swapchain>,
    frames: Vec<Frame>,
    slot: usize,
    gpu: Rc<Gpu>,
}

impl Renderer {
    pub fn new(window: Window) -> Result<Self> {
        let gpu = Rc::new(Gpu::new(window)?);
        let frames = (0..FRAMES_IN_FLIGHT).map(|_| Frame::new(&gpu)).collect::<Result<_>>()?;
        let scene = Scene::new(&gpu)?;
        // SAFETY: `drop` waits for the frames, and the field order does the rest.
        let mut engine = unsafe { effects::engine(&gpu, FRAMES_IN_FLIGHT) }?;
        engine.timing = Timing::Passes;
        Ok(Self { engine, timings: None, scene, swapchain: None, frames, slot: 0, gpu })
    }

    /// Marks the swapchain as stale. vkfx need not be told: it sizes its images from each frame's graph.
    pub fn resized(&mut self, size: UVec2) {
        if let Some(swapchain) = &mut self.swapchain {
            swapchain.stale |= swapchain.size != size;
        }
        self.gpu.instance.window.request_redraw();
    }

    /// Draws a frame and requests the next. A window with no area stops drawing until it is resized.
    pub fn draw(&mut self, time: f64) -> Result<()> {
        self.swapchain.take_if(|swapchain| swapchain.stale);
        if self.swapchain.is_none() {
            // SAFETY: the window has no other swapchain, since any old one has been dropped.
            self.swapchain = unsafe { Swapchain::new(&self.gpu) }?;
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
            let graph = effects::graph(&self.scene, HostImage::new(target.image), time)?;
            frame.submit(target.drawn, |commands| {
                Ok(self.engine.begin_frame(self.slot)?.record(commands, &graph)?)
            })?;
            swapchain.present(target)?;
        }
        self.slot = (self.slot + 1) % FRAMES_IN_FLIGHT;
        Ok(())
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
