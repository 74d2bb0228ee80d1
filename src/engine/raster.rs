//! Binds and records raster passes.

use std::iter;

use ash::vk;
use glam::UVec2;

use super::histories::Histories;
use super::placed::{Bound, Placed};
use super::slot::Slot;
use crate::Error;
use crate::gpu::{Attachment, Commands, Rasters};
use crate::graph::Origin;
use crate::graph::{RasterPass, RasterShader, Sampling, Wrap};

/// Nothing is known of a shader's cost. One that can be watched at 1080p never keeps a driver
/// waiting for long, if no draw is larger than that.
const PIXELS_IN_BAND: u32 = 1 << 21;

/// Writes a pass's uniforms and descriptors. The slot's ring still has to be flushed.
pub(super) fn bind(
    rasters: &Rasters,
    histories: &Histories,
    slot: &mut Slot,
    placed: &Placed,
    pass: &RasterPass,
) -> Result<Bound, Error> {
    let graph = placed.plan.graph;
    let shared = rasters.pipeline(&pass.shader, graph.items[pass.target.index].texel.format)?;
    let pipeline = **shared;
    slot.pipelines.push(shared);

    let frames = pass.history.and_then(|image| match &graph.items[image.index].origin {
        Origin::History(history, _) => Some(histories.frames_so_far(history)),
        _ => None,
    });
    let block = (pass.uniforms)(frames);
    let (device, range) = (rasters.layout.device(), RasterShader::MAX_UNIFORM_BYTES);
    let bytes = bytemuck::cast_slice(&block[..block.len().min(range / size_of::<[u32; 4]>())]);
    let uniforms = slot.ring.write(device, iter::once(bytes), range)?;

    let mut smooth = pass.images.iter().flatten().filter(|(_, sampling)| sampling.smooth);
    smooth.try_for_each(|&(image, _)| placed.check_filter(image))?;
    let images = std::array::from_fn(|binding| {
        let (image, sampling) = pass.images.get(binding).copied().flatten().unzip();
        let sampled = placed.sampled(image);
        let unfiltered = Sampling { smooth: false, mipmaps: false, wrap: Wrap::Clamp };
        let sampling = sampling.unwrap_or(unfiltered);
        let possible = Sampling { wrap: sampling.wrap, ..unfiltered };
        (sampled.view, if sampled.filtered { sampling } else { possible })
    });
    // SAFETY: the range was just written, and the views are the slot's or the host's.
    let set = unsafe { rasters.create_set(&mut slot.raster_sets, uniforms, images) }?;
    Ok(Bound { pipeline, layout: *rasters.layout, set })
}

pub(super) fn record(commands: &Commands, placed: &Placed, pass: &RasterPass, bound: Bound) {
    let clear = pass
        .clear
        .map(|color| vk::ClearValue { color: vk::ClearColorValue { float32: color.into() } });
    let target = [Attachment { view: placed.image(pass.target).view, clear }];
    let (origin, size) = (placed.offset(pass.target), pass.target.size());
    commands.render(&target, None, origin, size, || {
        let rows = (PIXELS_IN_BAND / size.x).max(1);
        for top in (0..size.y).step_by(rows as usize) {
            commands.scissor(origin + UVec2::Y * top, size.with_y(rows.min(size.y - top)));
            commands.draw(bound.pipeline, bound.layout, bound.set, pass.shader.0.vertices);
        }
    });
}
