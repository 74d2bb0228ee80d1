//! Prepares and records one plan. Everything that can fail is done before the first command is recorded, so
//! a failure leaves the command buffer untouched.

use std::iter;
use std::sync::Arc;

use ash::vk;
use glam::UVec2;
use vkfx_ir::abi;

use super::acquire::Acquired;
use super::download::Download;
use super::report::PendingReport;
use super::resources::{PassBinding, PlanResources};
use super::slot::Slot;
use super::{Engine, PipelineBuilder, Timing, queues, raster, record};
use crate::Error;
use crate::effect::Graph;
use crate::gpu::{Bindings, Commands, Texture};
use crate::graph::{Backing, Command, Handles, ImageDesc, Shape};
use crate::plan::{PhysicalResource, Plan, Work};

/// A frame that is being recorded.
pub struct Frame<'e> {
    engine: &'e mut Engine,
    slot: usize,
    number: u64,
    /// As [`Engine::build_ahead`], for this frame alone.
    pub build_ahead: bool,
}

impl<'e> Frame<'e> {
    pub(super) fn new(engine: &'e mut Engine, slot: usize, number: u64) -> Self {
        Self { build_ahead: engine.build_ahead, engine, slot, number }
    }

    /// How many frames the engine began before this one.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Records a graph. A frame may hold several. On an error nothing has been recorded, and the
    /// images that no frame in flight needs have been freed.
    ///
    /// The graph changes the bound pipelines, descriptor set 0, push constants, viewport and scissor, so
    /// the host must set its own again afterwards.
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

    /// As [`record`](Self::record), for a graph that was planned earlier or on another thread.
    ///
    /// # Safety
    /// As for [`record`](Self::record).
    pub unsafe fn record_plan(
        &mut self,
        commands: vk::CommandBuffer,
        plan: &Plan,
    ) -> Result<(), Error> {
        // SAFETY: as the caller promises.
        unsafe { self.record_across(&[commands], plan) }
    }

    /// As [`record_plan`](Self::record_plan), for a plan that is too heavy for one submission. Each command
    /// buffer gets one unit of the plan's [load](Plan::load), and the last gets the rest.
    ///
    /// # Safety
    /// As for [`record`](Self::record), with each of the command buffers. There is at least one, and they are
    /// submitted in order.
    pub unsafe fn record_across(
        &mut self,
        commands: &[vk::CommandBuffer],
        plan: &Plan,
    ) -> Result<(), Error> {
        let Slot { textures, buffers, .. } = &self.engine.slots[self.slot];
        let lengths_before = (textures.len(), buffers.len());
        // SAFETY: as the caller promises.
        unsafe { self.try_record(commands, plan) }.inspect_err(|_| {
            // Release what the failed graph had allocated. If it ran out of memory, keeping that would make
            // the next graph fail too.
            let Slot { textures, buffers, .. } = &mut self.engine.slots[self.slot];
            textures.truncate(lengths_before.0);
            buffers.truncate(lengths_before.1);
            self.engine.release_idle();
        })
    }

    /// # Safety
    /// As for [`record_across`](Self::record_across).
    unsafe fn try_record(
        &mut self,
        commands: &[vk::CommandBuffer],
        plan: &Plan,
    ) -> Result<(), Error> {
        queues::check(&self.engine.device, plan.graph)?;
        let Acquired { fallback, pipelines } = self.engine.acquire(plan, self.build_ahead)?;
        let plan = fallback.as_ref().unwrap_or(plan);
        let resources = self.place(plan)?;
        let bound = self.bind(&resources, &pipelines.handles)?;
        let rescaling = self.engine.histories.rescaling(plan.graph);
        let rescaling = rescaling.as_ref().map(Plan::new).transpose()?;
        let rescaling = rescaling.as_ref().map(|plan| self.prepare_rescaling(plan)).transpose()?;
        let report = self.prepare_report(plan, bound.len())?;

        let Engine { device, bitmaps, histories, slots, .. } = &mut *self.engine;
        let slot = &mut slots[self.slot];
        // SAFETY: the caller vouches for the buffer and the host's images. The plan's barriers put
        // each image in the state that its pass needs, and the slot keeps all else alive.
        let commands = unsafe { Commands::new(device, commands) };
        let _label = commands.label(|| "vkfx".into());
        bitmaps.record_uploads(&commands, slot);
        histories.record(&commands, plan.graph, slot);
        if let Some((resources, bound)) = &rescaling {
            record::passes(&commands, device, resources, bound, &PendingReport::default());
        }
        record::passes(&commands, device, &resources, &bound, &report);
        slot.families.push(pipelines.family);
        slot.owners.extend_from_slice(&plan.graph.owners);
        slot.pending.push(report);
        Ok(())
    }

    /// Makes all that is needed to record the plan that carries histories over to new sizes.
    fn prepare_rescaling<'p, 'g>(
        &mut self,
        plan: &'p Plan<'g>,
    ) -> Result<(PlanResources<'p, 'g>, Vec<PassBinding>), Error> {
        // Its passes are single kernels, so a fallback plan could be no different.
        let Acquired { pipelines, .. } = self.engine.acquire(plan, false)?;
        let resources = self.place(plan)?;
        let bound = self.bind(&resources, &pipelines.handles)?;
        self.engine.slots[self.slot].families.push(pipelines.family);
        Ok((resources, bound))
    }

    /// Finds or creates the Vulkan object for each physical resource. The slot keeps the engine's objects
    /// alive until the frame has run.
    fn place<'p, 'g>(&mut self, plan: &'p Plan<'g>) -> Result<PlanResources<'p, 'g>, Error> {
        let Engine { device, pool, bitmaps, histories, slots, spares, .. } = &mut *self.engine;
        let Slot { textures, buffers, .. } = &mut slots[self.slot];
        let first_texture = textures.len();
        let mut keep = |texture: Arc<Texture>| {
            let handles =
                Handles { image: *texture.image, view: *texture.view, ..Default::default() };
            textures.push(texture);
            handles
        };
        let blank = keep(bitmaps.blank(device)?);
        pool.begin_graph(plan.graph);
        let handles =
            plan.resources.iter().map(|&PhysicalResource { shape, class, backing, .. }| {
                Ok(match (backing, shape) {
                    (
                        &Backing::HostImage(ImageDesc {
                            image, view, mip_level, array_layer, ..
                        }),
                        _,
                    ) => Handles { image, view, mip_level, array_layer, ..Default::default() },
                    (&Backing::HostBuffer(buffer, _), _) => {
                        Handles { buffer, ..Default::default() }
                    }
                    (Backing::Bitmap(bitmap), _) => keep(bitmaps.texture(device, bitmap, spares)?),
                    (Backing::History(history, age), Shape::Image { size, format }) => histories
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
        let handles = handles.collect::<Result<_, Error>>()?;
        let with_views = textures[first_texture..].iter().filter(|it| !it.storage_views.is_empty());
        let with_views = with_views.cloned().collect();
        Ok(PlanResources {
            plan,
            handles,
            blank,
            with_views,
            unfiltered: device.unfiltered.clone(),
        })
    }

    /// Writes the uniform data and the descriptor set of every pass except the downloads.
    fn bind(
        &mut self,
        resources: &PlanResources,
        handles: &[vk::Pipeline],
    ) -> Result<Vec<PassBinding>, Error> {
        let Engine { device, pipelines: PipelineBuilder(pipelines), histories, slots, .. } =
            &mut *self.engine;
        let (slot, data) = (&mut slots[self.slot], &resources.plan.graph.data);
        let lists = slot.ring.write(
            device,
            iter::once(bytemuck::cast_slice(&data.lists)),
            size_of::<f32>(),
        )?;

        let mut handles = handles.iter();
        let mut next_pipeline =
            || *handles.next().expect("each pass that needs a pipeline has one");
        let mut bound = Vec::with_capacity(resources.plan.passes.len());
        for pass in &resources.plan.passes {
            let mut bindings = Bindings::blank(lists, resources.sampled(None));
            let pipeline = match &pass.work {
                Work::Dispatch(dispatch) => {
                    let [most_across, most_down, _] = device.limits.max_compute_work_group_count;
                    if dispatch.groups().cmpgt(UVec2::new(most_across, most_down)).any() {
                        return Err(Error::Groups(pass.name()));
                    }
                    resources.check_filters(dispatch)?;
                    for image in dispatch.writes() {
                        device.check_storage(
                            resources.plan.graph.resources[image.index()].format(),
                        )?;
                    }
                    let header = resources.header(dispatch, histories);
                    let own =
                        dispatch.arguments().map(|bound| &data.vectors[bound.vectors.clone()]);
                    let vectors = iter::once(&header[..]).chain(own).map(bytemuck::cast_slice);
                    let range = abi::MAX_VECTORS * size_of_val(&header[0]);
                    bindings.params = slot.ring.write(device, vectors, range)?;
                    resources.bind(dispatch, &pipelines.raster_layout, &mut bindings)?;
                    next_pipeline()
                }
                Work::Command(_, Command::Draw(from, _)) => {
                    bindings.fused_input = resources.sampled(Some(*from));
                    next_pipeline()
                }
                Work::Command(_, Command::Raster(pass)) => {
                    bound.push(raster::bind(
                        &pipelines.raster_layout,
                        next_pipeline(),
                        histories,
                        slot,
                        resources,
                        pass,
                    )?);
                    continue;
                }
                Work::Command(..) => {
                    bound.push(PassBinding::default());
                    continue;
                }
                Work::Download(_) => break,
            };
            // SAFETY: the ranges were just written, and the views are the slot's or the host's.
            let set = unsafe {
                slot.sets.get(&pipelines.layout, bindings, resources.uses_host_image(pass))
            }?;
            bound.push(PassBinding { pipeline, layout: *pipelines.layout.pipeline, set });
        }
        slot.ring.flush();
        Ok(bound)
    }

    fn prepare_report(&mut self, plan: &Plan, passes: usize) -> Result<PendingReport, Error> {
        let Engine { device, slots, spares, timing, download_pool, .. } = &mut *self.engine;
        let readbacks = plan.graph.resources.iter().filter_map(|resource| {
            match (&resource.backing, resource.shape) {
                (&Backing::Readback(layout), Shape::Image { size, .. }) => Some((size, layout)),
                _ => None,
            }
        });
        let downloads = readbacks.map(|(size, layout)| {
            Download::new(device, spares, download_pool.as_ref(), size, layout)
        });
        let downloads = downloads.collect::<Result<_, Error>>()?;
        // This must be the last step that can fail. The graph that reserves a pool's first queries also
        // records the pool's reset, which later graphs in the frame rely on.
        let times_passes = *timing == Timing::Passes && !device.has_coarse_timestamps();
        let timed_passes = if times_passes { passes } else { 0 };
        let queries = (*timing != Timing::Off && device.clock.is_some())
            .then(|| slots[self.slot].queries.reserve(device, 1 + timed_passes.max(1) as u32))
            .transpose()?;
        Ok(PendingReport {
            frame: self.number,
            queries,
            pass_names: plan.pass_names().take(timed_passes).collect(),
            downloads,
            measured: (plan.graph.resources.iter())
                .filter(|resource| matches!(resource.backing, Backing::Readback(_)))
                .map(|resource| resource.measured)
                .collect(),
        })
    }
}
