//! One unit of work in a graph.

use std::fmt;

use glam::UVec2;
use smallvec::SmallVec;
use smol_str::SmolStr;

use super::host_pass::Recorder;
use super::shader::{Bound, Kernel, Step, Variant};
use super::{Held, HostPass, Image, ImageState, RasterPass};

/// Prints as `effect/part`, or as the one of them that it has.
#[derive(Clone, Debug, Default)]
pub(crate) struct Label {
    pub effect: SmolStr,
    pub part: SmolStr,
    /// Tells two uses of one effect apart.
    pub application: usize,
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let slash = if self.effect.is_empty() || self.part.is_empty() { "" } else { "/" };
        write!(f, "{}{slash}{}", self.effect, self.part)
    }
}

#[derive(Debug)]
pub(crate) struct KernelCall {
    pub kernel: Held<Kernel>,
    pub groups: UVec2,
    pub arguments: Bound,
}

#[derive(Debug)]
pub(crate) struct StepCall {
    pub step: Held<Step>,
    pub arguments: Bound,
}

/// What an image is to a node's shaders.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Input,
    /// Bound by name.
    Sampled,
    /// Bound by name.
    Stored,
    Output,
}

impl Role {
    pub fn state(self) -> ImageState {
        match self {
            Self::Input | Self::Sampled => ImageState::SAMPLED,
            Self::Stored | Self::Output => ImageState::STORED,
        }
    }
}

/// Work that is not a dispatch of vkfx's.
#[derive(Debug)]
pub(crate) enum Command {
    /// From the first image to the second.
    Copy(Image, Image),
    /// The same, by a fragment shader.
    Draw(Image, Image),
    Host(HostPass, Recorder),
    Raster(RasterPass),
    /// Fills the image's first levels from the list, and each of the rest from the one above.
    Mipmap(Vec<Image>, Image),
}

impl Command {
    fn for_each_use(&self, visit: &mut dyn FnMut(usize, ImageState)) {
        match self {
            Self::Copy(from, to) => {
                visit(from.index, ImageState::COPIED_FROM);
                visit(to.index, ImageState::COPIED_TO);
            }
            Self::Draw(from, to) => {
                visit(from.index, ImageState::DRAWN_FROM);
                visit(to.index, ImageState::COLOR_ATTACHMENT);
            }
            Self::Raster(pass) => pass.for_each_use(visit),
            Self::Mipmap(from, to) => {
                from.iter().for_each(|from| visit(from.index, ImageState::BLITTED_FROM));
                visit(to.index, ImageState::MIPMAPPING);
            }
            Self::Host(pass, _) => pass.uses().for_each(|(index, state)| visit(index, state)),
        }
    }
}

/// Whether other values could give a node an input, or take it away.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum NeedsInput {
    #[default]
    Fixed,
    /// Its layer is the same over any picture, so it needs none where it covers.
    ByBlend { usually: bool },
}

/// A kernel, some per-pixel steps, a kernel with steps fused onto its end, or else a command.
#[derive(Debug, Default)]
pub(crate) struct Node {
    pub label: Label,
    pub command: Option<Box<Command>>,
    /// Whether it may write what earlier nodes use, so that none of them can move past it.
    pub overwrites: bool,
    pub kernel: Option<KernelCall>,
    pub steps: SmallVec<[StepCall; 2]>,
    /// The picture under the steps. Without one they start from transparent.
    pub input: Option<Image>,
    /// Where the steps end. A plain kernel has only the outputs that it binds itself.
    pub output: Option<Image>,
    /// What could stand in place of the kernel, or else of the first step, for other values.
    pub variants: Vec<Variant>,
    pub needs_input: NeedsInput,
    /// See [`Graph::expect_taps`](super::Graph::expect_taps).
    pub taps: u32,
    /// The images of its shaders: all that they read, then all that they write. They are listed
    /// when it joins a graph.
    pub images: SmallVec<[(Image, Role); 6]>,
}

impl Node {
    /// Boxed, because a node is large and changes hands several times.
    pub fn new(label: Label) -> Box<Self> {
        let mut node = Box::<Self>::default();
        node.label = label;
        node
    }

    pub fn is_idle(&self) -> bool {
        self.command.is_none() && self.kernel.is_none() && self.steps.is_empty()
    }

    /// The index of every image and buffer that it touches, with the state that it needs.
    pub fn for_each_use(&self, mut visit: impl FnMut(usize, ImageState)) {
        for (image, role) in &self.images {
            visit(image.index, role.state());
        }
        if let Some(command) = &self.command {
            command.for_each_use(&mut visit);
        }
    }

    pub fn list_images(&mut self) {
        let Self { images, input, steps, kernel, output, .. } = self;
        let mut list = |bound: &[Option<Image>], role| {
            for &image in bound.iter().flatten() {
                images.push((image, role));
            }
        };
        list(&[*input], Role::Input);
        for call in steps.iter() {
            list(&call.arguments.images, Role::Sampled);
        }
        if let Some(call) = kernel {
            list(&call.arguments.images, Role::Sampled);
            for &image in &call.arguments.outputs {
                list(&[Some(image)], Role::Stored);
            }
        }
        list(&[*output], Role::Output);
    }

    pub fn writes(&self) -> impl Iterator<Item = Image> {
        let bound = self.kernel.iter().flat_map(|call| &call.arguments.outputs);
        self.output.into_iter().chain(bound.copied())
    }
}
