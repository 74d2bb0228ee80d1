//! A game's harder case: two eyes, a resolution that changes on every frame, and effects that come and go.

use std::rc::Rc;

use anyhow::{Context, Result};
use glam::{UVec2, uvec2};
use vkfx::effects::Resize;
use vkfx::{Chain, Graph, HostImage, ImageDesc, ImageState, Region, Settings};

use crate::clock::Clock;
use crate::eyes::Eyes;
use crate::gpu::Gpu;
use crate::scene::{Scene, Shot};

const CHAIN: &str = "scanner-pulse width=0.8 speed=4 repeat=true light-rays decay=0.945 bloom \
                     auto-exposure adaptation=1 grade saturation=1.3 vignette tonemap";
/// Half the distance between the eyes, in the scene's units.
const EYE_OFFSET: f32 = 0.15;

pub struct Stereo {
    chain: Chain,
    eyes: Option<Eyes>,
    /// The share of each side that this frame renders.
    scale: f32,
    random: fastrand::Rng,
}

impl Stereo {
    pub fn new() -> Result<Self> {
        let chain = Chain::from_words(CHAIN.split_whitespace())?;
        Ok(Self { chain, eyes: None, scale: 1.0, random: fastrand::Rng::with_seed(1) })
    }

    /// Makes the eyes' image for a screen of this size.
    pub fn resize(&mut self, gpu: &Rc<Gpu>, screen: UVec2) -> Result<()> {
        self.eyes = Some(Eyes::new(gpu, uvec2(screen.x.div_ceil(2), screen.y))?);
        Ok(())
    }

    /// Picks a new resolution, and switches one of the effects before `tonemap` on or off.
    pub fn advance(&mut self) {
        self.scale = (self.scale + 0.1 * (self.random.f32() - 0.5)).clamp(0.5, 1.0);
        let stage = self.random.usize(..self.chain.stages.len() - 1);
        self.chain.stages[stage].enabled ^= true;
    }

    /// A graph for each eye, which fills its half of `screen`.
    ///
    /// # Safety
    /// `screen` is a newly acquired swapchain image. It, `self` and `scene` outlive the frame.
    pub unsafe fn graphs(
        &self,
        scene: &Scene,
        screen: ImageDesc,
        clock: &Clock,
    ) -> Result<Vec<Graph>> {
        let eyes = self.eyes.as_ref().context("there is no screen yet")?;
        let half = eyes.size;
        let rendered = (half.as_vec2() * self.scale).as_uvec2().max(UVec2::ONE);
        let graph = |eye: u32| {
            // Each view has its own history, so each eye adapts by itself.
            let mut g = Graph::new(Settings { view: eye, ..clock.settings });
            let origin = uvec2(eye * (screen.size.x - half.x), 0);
            let region = Some(Region { origin, size: half, max_size: half });
            // The right eye must keep what the left has drawn.
            let before = if eye == 0 { screen.before } else { ImageState::PRESENTED };
            // SAFETY: as the caller promises.
            let [color, target] =
                [eyes.layer(eye, rendered), ImageDesc { region, before, ..screen }]
                    .map(|image| g.host_image(unsafe { HostImage::new(image) }));
            let eye_offset = if eye == 0 { -EYE_OFFSET } else { EYE_OFFSET };
            let shot = Shot { times: clock.scene_times(), eye_offset, sampling: None };
            // SAFETY: as the caller promises.
            let picture = unsafe { scene.draw(&mut g, color, shot) }?;
            let picture = self.chain.apply(&mut g, picture);
            let [width, height] = half.as_ivec2().to_array().map(Some);
            let picture = g.apply(Resize { width, height, ..Default::default() }, picture);
            g.export(picture, target);
            Ok(g)
        };
        (0..2).map(graph).collect()
    }
}
