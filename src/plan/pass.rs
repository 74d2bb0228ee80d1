//! One pass of a plan.

use std::fmt;
use std::sync::Weak;

use glam::UVec2;
use smallvec::SmallVec;
use vkfx_param::abi;

use super::{Barrier, Traits};
use crate::generated::calls;
use crate::graph::{Command, Held, KernelCall, Node, Role, StepCall};
use crate::shader::{Bound, Constants, Kernel, Step, Variant, groups};
use crate::{Image, ImageState};

/// The pixels that one group of `per_pixel.comp` covers.
const PER_PIXEL_TILE: UVec2 = UVec2::new(32, 16);

/// The texture taps in one band of a dispatch. An integrated GPU takes about a tenth of a second
/// for them, and drivers allow a dispatch from 0.6 to 2 seconds.
const TAPS_IN_BAND: u64 = 1 << 30;
/// What a pixel is taken to cost where no effect says more.
const USUAL_TAPS: u64 = 64;

#[derive(Debug)]
pub(crate) struct Pass<'g> {
    pub work: Work<'g>,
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
    /// The index of every item that it touches, with the state that it needs. An image may be read twice.
    pub fn for_each_use(&self, mut visit: impl FnMut(usize, ImageState)) {
        match self {
            Self::Dispatch(dispatch) => {
                dispatch.for_each_image(|image, role| visit(image.index, role.state()))
            }
            Self::Command(node, _) => node.for_each_use(visit),
            Self::Download(image) => visit(image.index, ImageState::COPIED_FROM),
        }
    }
}

/// Nodes that run as one. Each takes its colour from the one before, in registers.
#[derive(Debug)]
pub(crate) struct Dispatch<'g> {
    /// Never empty. Only the first may have a kernel.
    pub nodes: SmallVec<[&'g Node; 6]>,
    pub traits: Traits,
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

    /// Those of its kernel, then those of each step.
    pub fn arguments(&self) -> impl Iterator<Item = &'g Bound> + Clone {
        let kernel = self.kernel().map(|call| &call.arguments);
        kernel.into_iter().chain(self.steps().map(|call| &call.arguments))
    }

    pub fn input(&self) -> Option<Image> {
        self.nodes[0].input
    }

    /// Present exactly if its kernel is a fused one.
    pub fn output(&self) -> Option<Image> {
        self.last().output
    }

    /// The images of its nodes, less those that pass between them in registers.
    pub fn for_each_image(&self, mut visit: impl FnMut(Image, Role)) {
        for (index, node) in self.nodes.iter().enumerate() {
            for &(image, role) in &node.images {
                match role {
                    Role::Input if index > 0 => {}
                    Role::Output if index + 1 < self.nodes.len() => {}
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

    pub fn writes(&self) -> impl Iterator<Item = Image> {
        self.last().writes()
    }

    /// The size of the first image that it writes.
    pub fn size(&self) -> UVec2 {
        self.writes().next().map_or(UVec2::ZERO, Image::size)
    }

    pub fn groups(&self) -> UVec2 {
        let per_pixel = || groups(self.size(), PER_PIXEL_TILE);
        self.kernel().map_or_else(per_pixel, |call| call.groups)
    }

    /// Into how many bands its rows of groups are split.
    pub fn bands(&self) -> u32 {
        let taps: u64 = self.nodes.iter().map(|node| u64::from(node.taps)).sum();
        let work = self.size().as_u64vec2().element_product().saturating_mul(taps.max(USUAL_TAPS));
        work.div_ceil(TAPS_IN_BAND).clamp(1, u32::MAX.into()) as u32
    }

    /// Whether a node's steps would fit beside its own.
    pub fn has_room_for(&self, node: &'g Node) -> bool {
        let mut vectors = abi::HEADER_VECTORS + self.kernel().map_or(0, |call| call.kernel.vectors);
        let (mut steps, mut images) = (0, 0);
        for StepCall { step, .. } in self.steps().chain(&node.steps) {
            (steps, images, vectors) = (steps + 1, images + step.images, vectors + step.vectors);
        }
        steps <= abi::STEP_SLOTS && images <= abi::MAX_FUSED_IMAGES && vectors <= abi::MAX_VECTORS
    }

    pub fn pipeline(&self) -> PipelineKey {
        let kernel = self.kernel();
        let mut steps = SmallVec::new();
        self.steps().for_each(|call| steps.push(call.step.clone()));
        PipelineKey {
            kernel: kernel.map_or(Held::Static(&calls::PER_PIXEL), |call| call.kernel.clone()),
            constants: kernel.map(|call| call.arguments.constants).unwrap_or_default(),
            steps,
            traits: self.traits,
        }
    }

    /// Its pipeline for other values: with each variant in place of the shader that starts its node,
    /// and with all the traits that values can give it.
    pub fn standby(&self) -> impl Iterator<Item = PipelineKey> {
        let variants = self.nodes.iter().enumerate().flat_map(move |(index, node)| {
            node.variants.iter().map(move |variant| self.pipeline_with(index, variant))
        });
        variants.chain([self.pipeline()]).flat_map(|key| {
            Traits::alternatives(self).map(move |traits| PipelineKey { traits, ..key.clone() })
        })
    }

    fn pipeline_with(&self, node: usize, variant: &Variant) -> PipelineKey {
        let mut key = self.pipeline();
        if let (1.., &Variant::Step(step)) = (node, variant) {
            let earlier: usize = self.nodes[..node].iter().map(|node| node.steps.len()).sum();
            key.steps[earlier] = Held::Static(step);
            return key;
        }
        let rest = key.steps.into_iter().skip(self.kernel().is_none().into());
        PipelineKey::new(variant, rest, self.traits)
    }

    fn last(&self) -> &'g Node {
        self.nodes[self.nodes.len() - 1]
    }
}

/// The kernel that hosts steps which follow no other.
const PER_PIXEL: Variant = Variant::Kernel(&calls::PER_PIXEL, [0; abi::MAX_KERNEL_CONSTANTS]);

/// All that tells one pipeline from another. Parameter values are no part of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PipelineKey {
    pub kernel: Held<Kernel>,
    pub constants: Constants,
    pub steps: SmallVec<[Held<Step>; 16]>,
    pub traits: Traits,
}

/// Its kernel, then each step.
impl fmt::Display for PipelineKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.kernel.name)?;
        self.steps.iter().try_for_each(|step| write!(f, " > {}", step.name))
    }
}

impl PipelineKey {
    /// Of those of its shaders that were loaded at run time.
    pub fn owners(&self) -> impl Iterator<Item = &Weak<()>> {
        self.kernel.owner().into_iter().chain(self.steps.iter().filter_map(Held::owner))
    }

    pub fn new(head: &Variant, rest: impl IntoIterator<Item = Held<Step>>, traits: Traits) -> Self {
        match *head {
            Variant::Kernel(kernel, constants) => Self {
                kernel: Held::Static(kernel),
                constants,
                steps: rest.into_iter().collect(),
                traits,
            },
            Variant::Step(step) => {
                let mut key = Self::new(&PER_PIXEL, rest, traits);
                key.steps.insert(0, Held::Static(step));
                key
            }
        }
    }
}
