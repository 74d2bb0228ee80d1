//! One unit of work in a graph.

use std::fmt;

use glam::UVec2;
use smallvec::SmallVec;

use super::Image;
use super::shader::{Bound, Kernel, Step, Variant};

/// Prints as `effect/part`, or as the one of them that it has.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Label {
    pub effect: &'static str,
    pub part: &'static str,
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let slash = if self.effect.is_empty() || self.part.is_empty() { "" } else { "/" };
        write!(f, "{}{slash}{}", self.effect, self.part)
    }
}

#[derive(Debug)]
pub(crate) struct KernelCall {
    pub kernel: &'static Kernel,
    pub groups: UVec2,
    pub arguments: Bound,
}

#[derive(Debug)]
pub(crate) struct StepCall {
    pub step: &'static Step,
    pub arguments: Bound,
}

/// A kernel, some per-pixel steps, or a kernel with steps fused onto its end.
#[derive(Debug, Default)]
pub(crate) struct Node {
    pub label: Label,
    pub kernel: Option<KernelCall>,
    pub steps: SmallVec<[StepCall; 2]>,
    /// The picture under the steps. Without one they start from transparent.
    pub input: Option<Image>,
    /// Where the steps end. A plain kernel has only the outputs that it binds itself.
    pub output: Option<Image>,
    /// What could stand in place of the kernel, or else of the first step, for other values.
    pub variants: SmallVec<[Variant; 6]>,
    /// Whether its layer is the same over any picture, so that it needs no `input` where it covers.
    pub ignores_color: bool,
}

impl Node {
    pub fn is_idle(&self) -> bool {
        self.kernel.is_none() && self.steps.is_empty()
    }

    /// The images that its shaders bind by name, which leaves out `input`.
    pub fn samples(&self) -> impl Iterator<Item = Image> {
        let kernel = self.kernel.iter().map(|call| &call.arguments);
        let steps = self.steps.iter().map(|call| &call.arguments);
        kernel.chain(steps).flat_map(|arguments| &arguments.images).flatten().copied()
    }

    pub fn reads(&self) -> impl Iterator<Item = Image> {
        self.input.into_iter().chain(self.samples())
    }

    pub fn writes(&self) -> impl Iterator<Item = Image> {
        let bound = self.kernel.iter().flat_map(|call| &call.arguments.outputs);
        self.output.into_iter().chain(bound.copied())
    }
}
