//! Prepares and records one plan. All that can fail comes first, so a failure records nothing.

use std::iter;
use std::sync::Arc;

use ash::vk;
use glam::UVec2;
use vkfx_param::abi;

use super::download::Download;
use super::placed::{Bound, Placed};
use super::report::PendingReport;
use super::slot::Slot;
use super::spares::Spares;
use super::{Engine, PipelineBuilder, Timing, raster, record};
use crate::gpu::{Bindings, Commands, Texture};
use crate::graph::{Command, Handles, Origin, Shape};
use crate::plan::{Resource, Work};
use crate::{Error, Graph, ImageDesc, Plan};

/// A frame that is being recorded.
pub struct Frame<'e> {
    engine: &'e mut Engine,
    slot: usize,
    number: u64,
    spares: Spares,
    /// As [`Engine::build_ahead`], for this frame alone.
    pub build_ahead: bool,
}

impl<'e> Frame<'e> {
    pub(super) fn new(engine: &'e mut Engine, slot: usize, number: u64, spares: Spares) -> Self {
        Self { build_ahead: engine.build_ahead, engine, slot, number, spares }
    }

    /// How many frames the engine began before this one.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Records a graph. A frame may hold several. On an error nothing has been recorded, and the
    /// images that no frame in flight needs have been freed.
    ///
    /// Pipelines, descriptor set 0, push constants, viewport and scissor must be set again after it.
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

    /// The same for a graph that was planned earlier, or on another thread.
    ///
    /// # Safety
    /// As for [`record`](Self::record).
    pub unsafe fn record_plan(
        &mut self,
        commands: vk::CommandBuffer,
        plan: &Plan,
    ) -> Result<(), Error> {
        let Slot { textures, buffers, .. } = &self.engine.slots[self.slot];
        let held = (textures.len(), buffers.len());
        // SAFETY: as the caller promises.
        unsafe { self.try_record(commands, plan) }.inspect_err(|_| {
            // What a graph that was too large did get would starve the next one.
            let Slot { textures, buffers, .. } = &mut self.engine.slots[self.slot];
            textures.truncate(held.0);
            buffers.truncate(held.1);
            self.engine.release_idle();
        })
    }

    /// # Safety
    /// As for [`record`](Self::record).
    unsafe fn try_record(&mut self, commands: vk::CommandBuffer, plan: &Plan) -> Result<(), Error> {
        let (pipelines, family) = self.engine.pipelines.pipelines(plan, self.build_ahead)?;
        let placed = self.place(plan)?;
        let bound = self.bind(&placed, &pipelines)?;
        let report = self.prepare_report(plan, bound.len())?;

        let Engine { device, bitmaps, histories, slots, .. } = &mut *self.engine;
        let slot = &mut slots[self.slot];
        // SAFETY: the caller vouches for the buffer and the host's images. The plan's barriers put
        // each image in the state that its pass needs, and the slot keeps all else alive.
        let commands = unsafe { Commands::new(&device.raw, commands) };
        let _label = device.names.label(&commands, || "vkfx".into());
        bitmaps.record_uploads(&commands, slot);
        histories.record(&commands, plan.graph, &mut slot.history_changes);
        record::passes(&commands, device, &placed, &bound, &report);
        slot.families.push(family);
        slot.owners.extend_from_slice(&plan.graph.owners);
        slot.pending.push(report);
        Ok(())
    }

    fn place<'p, 'g>(&mut self, plan: &'p Plan<'g>) -> Result<Placed<'p, 'g>, Error> {
        let Engine { device, pool, bitmaps, histories, slots, .. } = &mut *self.engine;
        let Slot { textures, buffers, .. } = &mut slots[self.slot];
        let mut keep = |texture: Arc<Texture>| {
            let handles =
                Handles { image: *texture.image, view: *texture.view, ..Default::default() };
            textures.push(texture);
            handles
        };
        let blank = keep(bitmaps.blank(device)?);
        pool.begin_graph(plan.graph);
        let resources = plan.resources.iter().map(|&Resource { shape, class, origin, .. }| {
            Ok(match (origin, shape) {
                (&Origin::HostImage(ImageDesc { image, view, .. }), _) => {
                    Handles { image, view, ..Default::default() }
                }
                (&Origin::HostBuffer(buffer, _), _) => Handles { buffer, ..Default::default() },
                (Origin::Bitmap(bitmap), _) => {
                    keep(bitmaps.texture(device, bitmap, &mut self.spares)?)
                }
                (Origin::History(history, age), Shape::Image { size, format }) => histories
                    .textures(device, plan.graph, history, size, format)?
                    .map(&mut keep)[*age],
                (_, Shape::Image { size, format }) => {
                    keep(pool.image(device, plan.graph, size, format, class)?)
                }
                (_, Shape::Buffer { bytes }) => {
                    let buffer = pool.buffer(device, bytes, class)?;
                    buffers.push(buffer.clone());
                    Handles { buffer: *buffer.raw, ..Default::default() }
                }
            })
        });
        let resources = resources.collect::<Result<_, Error>>()?;
        Ok(Placed { plan, resources, blank, unfiltered: device.unfiltered.clone() })
    }

    /// Writes the parameters and the descriptors of each pass before the downloads.
    fn bind(&mut self, placed: &Placed, dispatches: &[vk::Pipeline]) -> Result<Vec<Bound>, Error> {
        let Engine { device, pipelines: PipelineBuilder(pipelines), histories, slots, .. } =
            &mut *self.engine;
        let (slot, data) = (&mut slots[self.slot], &placed.plan.graph.data);
        let lists = slot.ring.write(
            device,
            iter::once(bytemuck::cast_slice(&data.lists)),
            size_of::<f32>(),
        )?;

        let mut dispatches = dispatches.iter();
        let mut bound = Vec::with_capacity(placed.plan.passes.len());
        for pass in &placed.plan.passes {
            let mut bindings = Bindings::blank(lists, placed.sampled(None));
            let pipeline = match &pass.work {
                Work::Dispatch(dispatch) => {
                    let [most_across, most_down, _] = device.limits.max_compute_work_group_count;
                    if dispatch.groups().cmpgt(UVec2::new(most_across, most_down)).any() {
                        return Err(Error::Groups(pass.name()));
                    }
                    placed.check_filters(dispatch)?;
                    let header = placed.header(dispatch);
                    let own =
                        dispatch.arguments().map(|bound| &data.vectors[bound.vectors.clone()]);
                    let vectors = iter::once(&header[..]).chain(own).map(bytemuck::cast_slice);
                    let range = abi::MAX_VECTORS * size_of_val(&header[0]);
                    bindings.params = slot.ring.write(device, vectors, range)?;
                    placed.bind(dispatch, &mut bindings);
                    *dispatches.next().expect("each dispatch has a pipeline")
                }
                Work::Command(_, Command::Draw(from, to)) => {
                    bindings.fused_input = placed.sampled(Some(*from));
                    pipelines.draw(placed.plan.graph.items[to.index].texel.format)?
                }
                Work::Command(_, Command::Raster(pass)) => {
                    bound.push(raster::bind(&pipelines.rasters, histories, slot, placed, pass)?);
                    continue;
                }
                Work::Command(..) => {
                    bound.push(Bound::default());
                    continue;
                }
                Work::Download(_) => break,
            };
            // SAFETY: the ranges were just written, and the views are the slot's or the host's.
            let set = unsafe {
                slot.sets.get(&pipelines.layout, bindings, placed.uses_host_image(pass))
            }?;
            bound.push(Bound { pipeline, layout: *pipelines.layout.pipeline, set });
        }
        slot.ring.flush();
        Ok(bound)
    }

    fn prepare_report(&mut self, plan: &Plan, passes: usize) -> Result<PendingReport, Error> {
        let Engine { device, slots, timing, .. } = &mut *self.engine;
        let readbacks =
            plan.graph.items.iter().filter_map(|item| match (&item.origin, item.shape) {
                (&Origin::Readback(layout), Shape::Image { size, .. }) => Some((size, layout)),
                _ => None,
            });
        let downloads =
            readbacks.map(|(size, layout)| Download::new(device, &mut self.spares, size, layout));
        let downloads = downloads.collect::<Result<_, Error>>()?;
        // Last of all that can fail: whoever reserves the start of a pool must record its reset.
        let timed_passes = if *timing == Timing::Passes { passes } else { 0 };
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
