//! A plan with its resources on the device.

use ash::vk;
use glam::UVec2;
use vkfx_param::abi::{self, binding};

use crate::gpu::{Bindings, Sampled, Target, Transition};
use crate::graph::texel::aspects;
use crate::graph::{Handles, Origin, Role, Shape};
use crate::plan::{Barrier, Dispatch, Pass, Resource};
use crate::{Error, Image, Plan};

/// What a dispatch or a draw binds.
#[derive(Clone, Copy, Default)]
pub(super) struct Bound {
    pub pipeline: vk::Pipeline,
    pub layout: vk::PipelineLayout,
    pub set: vk::DescriptorSet,
}

pub(super) struct Placed<'p, 'g> {
    pub plan: &'p Plan<'g>,
    /// For each of the plan's resources.
    pub resources: Vec<Handles>,
    /// Stands in every binding that a pass leaves empty.
    pub blank: Handles,
    /// The formats that the device cannot filter.
    pub unfiltered: Vec<vk::Format>,
}

impl Placed<'_, '_> {
    pub fn item(&self, index: usize) -> Handles {
        self.resources[self.plan.resource_of(index)]
    }

    pub fn image(&self, image: impl Into<Option<Image>>) -> Handles {
        image.into().map_or(self.blank, |image| self.item(image.index))
    }

    /// Where an image's picture starts.
    pub fn offset(&self, image: impl Into<Option<Image>>) -> UVec2 {
        image.into().map_or(UVec2::ZERO, |image| self.plan.graph.items[image.index].offset())
    }

    pub fn transitions(&self, barriers: &[Barrier]) -> impl Iterator<Item = Transition> {
        barriers.iter().map(|&Barrier { resource, from, to }| {
            let Handles { image, buffer, .. } = self.resources[resource];
            let Resource { shape, class, .. } = self.plan.resources[resource];
            let levels = if class.mipmapped { vk::REMAINING_MIP_LEVELS } else { 1 };
            let target = match shape {
                Shape::Image { format, .. } => Target::Image(image, aspects(format), levels),
                Shape::Buffer { .. } => Target::Buffer(buffer),
            };
            Transition { target, from, to }
        })
    }

    /// The first vectors of a pass's parameters, as `params.glsl` and `fused.glsl` read them.
    /// The last word of the first must be 0.
    pub fn header(&self, dispatch: &Dispatch) -> [[u32; 4]; abi::HEADER_VECTORS] {
        let (size, from, to) =
            (dispatch.size(), self.offset(dispatch.input()), self.offset(dispatch.output()));
        let items = &self.plan.graph.items;
        let upside_down = dispatch.output().is_some_and(|image| items[image.index].upside_down);
        let first_row = if upside_down { (size.y - 1).wrapping_neg() } else { to.y };
        [[size.x, size.y, 0, 0], [from.x, from.y, to.x, first_row]]
    }

    pub fn uses_host_image(&self, pass: &Pass) -> bool {
        let mut found = false;
        pass.work.for_each_use(|item, _| {
            found |= matches!(self.plan.graph.items[item].origin, Origin::HostImage(_))
        });
        found
    }

    pub fn sampled(&self, image: Option<Image>) -> Sampled {
        let texel = image.map(|image| self.plan.graph.items[image.index].texel);
        let filtered = texel.is_none_or(|t| !t.is_depth() && !self.unfiltered.contains(&t.format));
        Sampled { view: self.image(image).view, filtered }
    }

    /// Refuses an image that a shader may filter and the device cannot.
    pub fn check_filter(&self, image: Image) -> Result<(), Error> {
        let item = &self.plan.graph.items[image.index];
        let (format, missing) =
            (item.texel.format, vk::FormatFeatureFlags::SAMPLED_IMAGE_FILTER_LINEAR);
        if self.unfiltered.contains(&format) && !item.is_table {
            return Err(Error::Format { format, missing });
        }
        Ok(())
    }

    /// The picture under a pass is only fetched, and so may have any format.
    pub fn check_filters(&self, dispatch: &Dispatch) -> Result<(), Error> {
        let mut result = Ok(());
        if !self.unfiltered.is_empty() {
            dispatch.for_each_image(|image, role| {
                if role == Role::Sampled && result.is_ok() {
                    result = self.check_filter(image);
                }
            });
        }
        result
    }

    /// Fills in the images of a dispatch.
    pub fn bind(&self, dispatch: &Dispatch, bindings: &mut Bindings) {
        let fill = |slots: &mut [Sampled], images: &mut dyn Iterator<Item = &Option<Image>>| {
            slots.iter_mut().zip(images).for_each(|(slot, &image)| *slot = self.sampled(image));
        };
        if let Some(output) = dispatch.output() {
            bindings.fused_input = self.sampled(dispatch.input());
            fill(
                &mut bindings.fused_images,
                &mut dispatch.steps().flat_map(|call| &call.arguments.images),
            );
            bindings.storage.push((binding::FUSED_OUTPUT, self.image(output).view));
        }
        if let Some(call) = dispatch.kernel() {
            fill(&mut bindings.kernel_images, &mut call.arguments.images.iter());
            let outputs = call.arguments.outputs.iter().map(|&image| self.image(image).view);
            bindings.storage.extend((binding::KERNEL_OUTPUTS..).zip(outputs));
        }
    }
}
