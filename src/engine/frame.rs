//! Records one plan. All that can fail comes first, so a failure records nothing.

use std::iter;
use std::sync::Arc;

use ash::vk;
use glam::UVec2;
use vkfx_param::abi::{self, binding};

use super::report::{PendingDownload, PendingReport};
use super::spares::Spares;
use super::{Engine, Timing};
use crate::gpu::{Bindings, Commands, ImageBarrier, Texture};
use crate::graph::Origin;
use crate::plan::{Barrier, Dispatch, Pass, Resource};
use crate::{Error, Graph, Image, Plan, Space};

/// A frame that is being recorded.
pub struct Frame<'e> {
    engine: &'e mut Engine,
    slot: usize,
    number: u64,
    spares: Spares,
}

#[derive(Clone, Copy)]
struct Handles {
    image: vk::Image,
    view: vk::ImageView,
}

/// A plan with its resources on the device.
struct Placed<'p, 'g> {
    plan: &'p Plan<'g>,
    handles: Vec<Handles>,
    blank: Handles,
}

impl Placed<'_, '_> {
    fn handles(&self, image: impl Into<Option<Image>>) -> Handles {
        image.into().map_or(self.blank, |image| self.handles[self.plan.resource_of(image)])
    }

    fn barriers(&self, barriers: &[Barrier]) -> impl Iterator<Item = ImageBarrier> {
        barriers.iter().map(|&Barrier { resource, from, to }| ImageBarrier {
            image: self.handles[resource].image,
            from,
            to,
        })
    }
}

struct ReadyDispatch {
    pipeline: vk::Pipeline,
    set: vk::DescriptorSet,
    groups: UVec2,
}

impl<'e> Frame<'e> {
    pub(super) fn new(engine: &'e mut Engine, slot: usize, number: u64, spares: Spares) -> Self {
        Self { engine, slot, number, spares }
    }

    /// How many frames the engine began before this one.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Records a graph. A frame may hold several. On an error nothing has been recorded.
    ///
    /// It leaves a compute pipeline and descriptor set 0 bound.
    ///
    /// # Safety
    /// `commands` is recording, outside any render pass, for the engine's queue. The graph's host
    /// images will be in their `before` states at this point. The frame is then submitted after
    /// all earlier ones, or [discarded](Engine::discard).
    pub unsafe fn record(
        &mut self,
        commands: vk::CommandBuffer,
        graph: &Graph,
    ) -> Result<(), Error> {
        // SAFETY: as the caller promises.
        unsafe { self.record_plan(commands, &Plan::new(graph)?) }
    }

    /// # Safety
    /// As for [`record`](Self::record).
    pub(crate) unsafe fn record_plan(
        &mut self,
        commands: vk::CommandBuffer,
        plan: &Plan,
    ) -> Result<(), Error> {
        let placed = self.place(plan)?;
        let dispatches = self.prepare_dispatches(&placed)?;
        let report = self.prepare_report(plan, dispatches.len())?;

        let Engine { device, bitmaps, pipelines, slots, .. } = &mut *self.engine;
        // SAFETY: the caller vouches for the buffer and the host's images. The plan's barriers put
        // each image in the state that its pass needs, and the slot keeps all else alive.
        let commands = unsafe { Commands::new(&device.raw, commands) };
        let timestamp = |index| report.queries.map(|range| commands.timestamp(range, index));

        bitmaps.record_uploads(&commands, &mut slots[self.slot]);
        if let Some(range) = report.queries {
            commands.prepare_queries(range);
        }
        commands.barriers(placed.barriers(&plan.opening));
        timestamp(0);
        let (dispatch_passes, download_passes) = plan.passes.split_at(dispatches.len());
        for (done, (pass, ready)) in (1..).zip(dispatch_passes.iter().zip(dispatches)) {
            commands.barriers(placed.barriers(&pass.barriers));
            commands.dispatch(ready.pipeline, *pipelines.layout.pipeline, ready.set, ready.groups);
            if !report.pass_names.is_empty() {
                timestamp(done);
            }
        }
        if report.pass_names.is_empty() {
            timestamp(1);
        }
        for (pass, download) in download_passes.iter().zip(&report.downloads) {
            commands.barriers(placed.barriers(&pass.barriers));
            commands.download(
                placed.handles(pass.download()).image,
                download.size,
                &download.buffer,
            );
        }
        commands.barriers(placed.barriers(&plan.closing));
        slots[self.slot].pending.push(report);
        Ok(())
    }

    fn place<'p, 'g>(&mut self, plan: &'p Plan<'g>) -> Result<Placed<'p, 'g>, Error> {
        let Engine { device, pool, bitmaps, slots, .. } = &mut *self.engine;
        let mut keep = |texture: Arc<Texture>| {
            let handles = Handles { image: *texture.image, view: *texture.view };
            slots[self.slot].textures.push(texture);
            handles
        };
        let blank = keep(bitmaps.blank(device)?);
        pool.begin_graph();
        let handles =
            plan.resources.iter().map(|&Resource { size, format, origin, .. }| match origin {
                Origin::Host(host) => Ok(Handles { image: host.image, view: host.view }),
                Origin::Bitmap(bitmap) => {
                    bitmaps.texture(device, bitmap, &mut self.spares).map(&mut keep)
                }
                _ => pool.acquire(device, size, format, self.number).map(&mut keep),
            });
        Ok(Placed { plan, handles: handles.collect::<Result<_, _>>()?, blank })
    }

    fn prepare_dispatches(&mut self, placed: &Placed) -> Result<Vec<ReadyDispatch>, Error> {
        let Engine { device, pipelines, slots, build_ahead, .. } = &mut *self.engine;
        let (slot, plan) = (&mut slots[self.slot], placed.plan);
        let lists = iter::once(bytemuck::cast_slice(&plan.graph.data.lists));
        let lists = slot.ring.write(device, lists, size_of::<f32>())?;
        let passes = plan.passes.iter().filter_map(Pass::dispatch);
        if pipelines.build_all(passes.clone().map(Dispatch::pipeline))? > 0 && *build_ahead {
            pipelines.build_all(plan.standby())?;
        }

        let mut ready = Vec::with_capacity(plan.passes.len());
        for dispatch in passes {
            let header = [header(plan.graph, dispatch)];
            let own =
                dispatch.arguments().map(|bound| &plan.graph.data.vectors[bound.vectors.clone()]);
            let vectors = iter::once(&header[..]).chain(own).map(bytemuck::cast_slice);
            let params =
                slot.ring.write(device, vectors, abi::MAX_VECTORS * size_of_val(&header))?;
            let bindings = Bindings { params, lists, ..images(placed, dispatch) };
            // SAFETY: the ranges were just written, and the views are the slot's or the host's.
            let set = unsafe { slot.descriptors.create_set(&pipelines.layout, &bindings) }?;
            let pipeline = pipelines.get(&dispatch.pipeline());
            ready.push(ReadyDispatch { pipeline, set, groups: dispatch.groups() });
        }
        Ok(ready)
    }

    fn prepare_report(&mut self, plan: &Plan, dispatches: usize) -> Result<PendingReport, Error> {
        let Engine { device, slots, timing, .. } = &mut *self.engine;
        let downloads = plan.passes.iter().filter_map(Pass::download).map(|image| {
            let bytes = plan.resources[plan.resource_of(image)].bytes();
            let buffer = self.spares.download(device, bytes as usize)?;
            Ok(PendingDownload {
                buffer,
                size: image.size(),
                layout: plan.graph.images[image.index].layout,
            })
        });
        let downloads = downloads.collect::<Result<_, Error>>()?;
        // Last of all that can fail: whoever reserves the start of a pool must record its reset.
        let timed_passes = if *timing == Timing::Passes { dispatches } else { 0 };
        let queries = (*timing != Timing::Off && device.clock.is_some())
            .then(|| slots[self.slot].queries.reserve(device, 1 + timed_passes.max(1) as u32))
            .transpose()?;
        Ok(PendingReport {
            frame: self.number,
            queries,
            pass_names: plan.pass_names().take(timed_passes).collect(),
            downloads,
        })
    }
}

/// The first vector of a pass's parameters, as `params.glsl` reads it. Its last word must be 0.
fn header(graph: &Graph, dispatch: &Dispatch) -> [u32; 4] {
    let linear = u32::from(graph.settings().space == Space::Linear);
    [dispatch.size().x, dispatch.size().y, linear, 0]
}

fn images(placed: &Placed, dispatch: &Dispatch) -> Bindings {
    let view = |image: Option<Image>| placed.handles(image).view;
    let mut bindings = Bindings::default();
    if let Some(output) = dispatch.output() {
        let steps = dispatch.steps().flat_map(|call| &call.arguments.images).copied();
        let array = steps.chain(iter::repeat(None)).take(abi::MAX_FUSED_IMAGES);
        bindings.sampled.push((binding::FUSED_INPUT, view(dispatch.input())));
        bindings.sampled.extend(array.map(|image| (binding::FUSED_IMAGES, view(image))));
        bindings.storage.push((binding::FUSED_OUTPUT, view(Some(output))));
    }
    if let Some(call) = dispatch.kernel() {
        let sampled = call.arguments.images.iter().map(|&image| view(image));
        let storage = call.arguments.outputs.iter().map(|&image| view(Some(image)));
        bindings.sampled.extend((binding::KERNEL_IMAGES..).zip(sampled));
        bindings.storage.extend((binding::KERNEL_OUTPUTS..).zip(storage));
    }
    bindings
}
