//! The vkfx part: an engine on the renderer's device, and the graph of one frame.

use ash::vk;
use vkfx::effects::{Bloom, LightRays, ScannerPulse, Tonemap};
use vkfx::{Engine, Error, Features, Graph, HostDevice, HostImage, Settings};

use crate::gpu::Gpu;
use crate::scene::Scene;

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

/// # Safety
/// `scene` outlives the frame.
pub unsafe fn graph(scene: &Scene, target: HostImage, time: f64) -> anyhow::Result<Graph> {
    let mut g = Graph::new(Settings { time, ..Default::default() });
    let target = g.host_image(target);
    let color = g.color_image(target.size());
    // SAFETY: as the caller promises.
    let picture = unsafe { scene.draw(&mut g, color, 0.0) }?;
    let pulse = ScannerPulse { width: 0.8, speed: 4.0, repeat: true, ..Default::default() };
    let picture = g.apply(pulse, picture);
    let picture = g.apply(LightRays { decay: 0.945, ..Default::default() }, picture);
    let picture = g.apply(Bloom::default(), picture);
    let picture = g.apply(Tonemap::default(), picture);
    g.export(picture, target);
    Ok(g)
}
