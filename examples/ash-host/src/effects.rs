//! The vkfx part: an engine on the renderer's device, and the graph of one frame.

use anyhow::Result;
use ash::vk;
use vkfx::effects::{
    AmbientOcclusion, Bloom, LightRays, MotionBlur, ScannerPulse, Smaa, Taa, Tonemap, Upscale,
};
use vkfx::{Effect, Engine, Error, Features, Graph, HostDevice, HostImage, Picture};

use crate::clock::Clock;
use crate::gpu::Gpu;
use crate::options::{Edges, Quality};
use crate::scene::{Scene, Shot};

/// # Safety
/// The engine is dropped before `gpu`, once its frames have finished.
pub unsafe fn engine(gpu: &Gpu, frames_in_flight: usize) -> Result<Engine, Error> {
    let host = HostDevice {
        instance: &gpu.instance.raw,
        physical_device: gpu.physical_device,
        device: &gpu.device,
        queue_family: gpu.queue_family,
        enabled: Features::ALL,
        pipeline_cache: vk::PipelineCache::null(),
    };
    // SAFETY: `Gpu::new` enables those features, and the caller promises the rest.
    unsafe { Engine::new(&host, frames_in_flight) }
}

/// The effects that last from frame to frame. `taa` must, because its history belongs to it.
pub struct Effects {
    pub quality: Quality,
    taa: Taa,
}

impl Effects {
    pub fn new(quality: Quality) -> Self {
        Self { quality, taa: Taa::default() }
    }

    /// # Safety
    /// `scene` outlives the frame.
    pub unsafe fn graph(&self, scene: &Scene, target: HostImage, clock: &Clock) -> Result<Graph> {
        let Quality { edges, motion_blur, ambient_occlusion } = self.quality;
        let is_temporal = matches!(edges, Edges::Taa | Edges::TaaUpscale);
        let factor = if matches!(edges, Edges::TaaUpscale | Edges::Upscale) { 1.5 } else { 1.0 };
        let mut g = Graph::new(clock.settings);
        let target = g.host_image(target);
        let [width, height] = target.size().as_ivec2().to_array().map(Some);
        let taa = Taa { factor, width, height, ..self.taa.clone() };

        // The scene is drawn at the smaller size, with the jitter and the mip bias that `taa` asks for.
        let color = g.color_image((target.size().as_vec2() / factor).round().as_uvec2());
        let sampling = taa.sampling(clock.settings.frame_number().into()).filter(|_| is_temporal);
        let shot = Shot { times: clock.scene_times(), eye_offset: 0.0, sampling };
        // SAFETY: as the caller promises.
        let picture = unsafe { scene.draw(&mut g, color, shot) }?;

        // Occlusion moves with the surfaces, so `taa` can smooth it along with them.
        let occlusion = AmbientOcclusion { radius: 1.5, strength: 2.0, ..Default::default() };
        let picture = apply_if(ambient_occlusion, &mut g, occlusion, picture);
        let picture = apply_if(is_temporal, &mut g, taa, picture);

        // These work on HDR light. They follow `taa` because what they draw has no motion vectors.
        let pulse = ScannerPulse { width: 0.8, speed: 4.0, repeat: true, ..Default::default() };
        let picture = g.at_time(shot.times[1], None, |g| g.apply(pulse, picture));
        let picture = apply_if(motion_blur, &mut g, MotionBlur::default(), picture);
        let picture = g.apply(LightRays { decay: 0.945, ..Default::default() }, picture);
        let picture = g.apply(Bloom::default(), picture);
        let picture = g.apply(Tonemap::default(), picture);

        // The spatial effects judge edges as they will be seen, so they follow the tone curve.
        let is_spatial = matches!(edges, Edges::Smaa | Edges::Upscale);
        let picture = apply_if(is_spatial, &mut g, Smaa::default(), picture);
        let upscale = Upscale { width, height, ..Default::default() };
        let picture = apply_if(edges == Edges::Upscale, &mut g, upscale, picture);
        g.export(picture, target);
        Ok(g)
    }
}

/// The graph is told of an effect that is off, so that `prepare` builds its pipelines too.
fn apply_if(is_on: bool, g: &mut Graph, effect: impl Effect + 'static, input: Picture) -> Picture {
    if is_on {
        return g.apply(effect, input);
    }
    g.switched_off(&effect, None, input);
    input
}
