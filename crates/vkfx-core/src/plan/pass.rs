//! One pass of a plan.

use glam::UVec2;
use smallvec::SmallVec;
use vkfx_ir::abi;

use super::{Barrier, Specialization};
use crate::generated::calls;
use crate::graph::shader::{Constants, groups};
use crate::graph::{
    Command, Image, ImageRole, ImageState, KernelCall, Node, ShaderArguments, StepCall,
};

/// The budget of texture taps for one band. A long dispatch is split into horizontal bands, each its own
/// `vkCmdDispatch`, so that the driver does not take it for a hang. An integrated GPU needs about a tenth
/// of a second for this many taps, and drivers allow a dispatch from 0.6 to 2 seconds.
const TAPS_IN_BAND: u64 = 1 << 30;
/// The taps per pixel that are assumed unless the effects declare more.
const DEFAULT_TAPS: u64 = 64;

#[derive(Debug)]
pub(crate) struct Pass<'g> {
    pub work: Work<'g>,
    /// Passes with the same number are neighbours, and may overlap.
    pub batch: usize,
    /// Recorded in one call, just before the work.
    pub barriers: SmallVec<[Barrier; 2]>,
}

#[derive(Debug)]
pub(crate) enum Work<'g> {
    Dispatch(Dispatch<'g>),
    Command(&'g Node, &'g Command),
    Download(Image),
}

impl<'g> Pass<'g> {
    /// A pass whose batch and barriers are still to be decided.
    pub fn new(work: Work<'g>) -> Self {
        Self { work, batch: 0, barriers: SmallVec::new() }
    }

    pub fn dispatch(&self) -> Option<&Dispatch<'g>> {
        match &self.work {
            Work::Dispatch(dispatch) => Some(dispatch),
            _ => None,
        }
    }

    pub fn download(&self) -> Option<Image> {
        match self.work {
            Work::Download(image) => Some(image),
            _ => None,
        }
    }

    pub fn name(&self) -> String {
        match &self.work {
            Work::Dispatch(dispatch) => dispatch.name(),
            Work::Command(node, _) => node.label.to_string(),
            Work::Download(_) => "download".into(),
        }
    }
}

impl Work<'_> {
    /// Visits the index of every virtual resource that the work uses, with the state that it needs. An
    /// image that is bound twice is visited twice.
    pub fn for_each_use(&self, mut visit: impl FnMut(usize, ImageState)) {
        match self {
            Self::Dispatch(dispatch) => {
                dispatch.for_each_image(|image, role| visit(image.index(), role.state()))
            }
            Self::Command(node, _) => node.for_each_use(visit),
            Self::Download(image) => visit(image.index(), ImageState::COPIED_FROM),
        }
    }
}

/// Nodes that are fused into one compute dispatch. Each node receives its colour from the previous one in
/// registers, so the images between them are never allocated.
#[derive(Debug)]
pub(crate) struct Dispatch<'g> {
    /// Never empty. Only the first may have a kernel.
    pub nodes: SmallVec<[&'g Node; 6]>,
    pub specialization: Specialization,
}

impl<'g> Dispatch<'g> {
    pub fn name(&self) -> String {
        let busy = self.nodes.iter().filter(|node| !node.is_idle());
        let labels: Vec<String> = busy.map(|node| node.label.to_string()).collect();
        if labels.is_empty() { self.last().label.to_string() } else { labels.join("+") }
    }

    pub fn kernel(&self) -> Option<&'g KernelCall> {
        self.nodes[0].kernel.as_ref()
    }

    pub fn steps(&self) -> impl Iterator<Item = &'g StepCall> + Clone {
        self.nodes.iter().flat_map(|node| &node.steps)
    }

    /// The kernel's arguments, followed by each step's.
    pub fn arguments(&self) -> impl Iterator<Item = &'g ShaderArguments> + Clone {
        let kernel = self.kernel().map(|call| &call.arguments);
        kernel.into_iter().chain(self.steps().map(|call| &call.arguments))
    }

    pub fn input(&self) -> Option<Image> {
        self.nodes[0].input
    }

    /// The image that receives the last step's result. `None` if the dispatch is a plain (not fused)
    /// kernel.
    pub fn output(&self) -> Option<Image> {
        self.last().output
    }

    /// Visits the images of all the nodes, except the intermediate ones that fusion has removed.
    pub fn for_each_image(&self, mut visit: impl FnMut(Image, ImageRole)) {
        for (index, node) in self.nodes.iter().enumerate() {
            for &(image, role) in &node.images {
                match role {
                    ImageRole::Input if index > 0 => {}
                    ImageRole::Output if index + 1 < self.nodes.len() => {}
                    _ => visit(image, role),
                }
            }
        }
    }

    pub fn uses(&self, wanted: Image) -> bool {
        let mut found = false;
        self.for_each_image(|image, _| found |= image == wanted);
        found
    }

    /// The images that the kernel stores by itself, beside any [`output`](Self::output).
    pub fn kernel_outputs(&self) -> impl Iterator<Item = Image> {
        self.kernel().into_iter().flat_map(|call| call.arguments.outputs.iter().copied())
    }

    pub fn writes(&self) -> impl Iterator<Item = Image> {
        self.output().into_iter().chain(self.kernel_outputs())
    }

    /// The size of the first image that it writes.
    pub fn size(&self) -> UVec2 {
        self.writes().next().map_or(UVec2::ZERO, Image::size)
    }

    pub fn groups(&self) -> UVec2 {
        let per_pixel = || groups(self.size(), calls::PER_PIXEL.tile(Constants::default()));
        self.kernel().map_or_else(per_pixel, |call| call.groups)
    }

    /// The number of horizontal bands that the dispatch is split into. See `TAPS_IN_BAND`.
    pub fn bands(&self) -> u32 {
        let taps: u64 = self.nodes.iter().map(|node| u64::from(node.taps)).sum();
        let work =
            self.size().as_u64vec2().element_product().saturating_mul(taps.max(DEFAULT_TAPS));
        work.div_ceil(TAPS_IN_BAND).clamp(1, u32::MAX.into()) as u32
    }

    /// Whether the dispatch would stay within the limits on steps, images and parameters with `node` added.
    pub fn has_room_for(&self, node: &'g Node) -> bool {
        let mut vectors = abi::HEADER_VECTORS + self.kernel().map_or(0, |call| call.kernel.vectors);
        let (mut steps, mut images) = (0, 0);
        for StepCall { step, .. } in self.steps().chain(&node.steps) {
            (steps, images, vectors) = (steps + 1, images + step.images, vectors + step.vectors);
        }
        steps <= abi::STEP_SLOTS && images <= abi::MAX_FUSED_IMAGES && vectors <= abi::MAX_VECTORS
    }

    fn last(&self) -> &'g Node {
        self.nodes[self.nodes.len() - 1]
    }
}
