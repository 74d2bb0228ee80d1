//! What generated code uses to describe a shader and bind its arguments.

use std::borrow::Cow;

use glam::UVec2;
use vkfx_param::abi;

pub use vkfx_param::compiled::Group;

pub use super::arguments::{Arguments, Pack, Rare};
pub(crate) use super::arguments::{Bound, Data};
pub use super::recipe::Recipe;

/// Keeps safe code from describing a [`Kernel`] or a [`Step`], and so from reaching the driver
/// with any bytes it likes.
#[derive(Debug)]
pub struct Vouched(());

impl Vouched {
    /// # Safety
    /// The description that it goes into is true of valid SPIR-V for vkfx's descriptor layout.
    pub const unsafe fn for_description() -> Self {
        Self(())
    }
}

/// A compute shader.
#[derive(Debug)]
pub struct Kernel {
    /// The stem of its file.
    pub name: Cow<'static, str>,
    /// Its module.
    pub spirv: Cow<'static, [u8]>,
    /// How many four-word vectors its parameters fill.
    pub vectors: usize,
    /// Whether per-pixel steps can be linked onto its end.
    pub fused: bool,
    /// What each of its groups needs.
    pub group: Group,
    /// That all this is true.
    pub vouched: Vouched,
}

/// A per-pixel function, which is linked into a fused kernel.
#[derive(Debug)]
pub struct Step {
    /// The stem of its file.
    pub name: Cow<'static, str>,
    /// Its module.
    pub spirv: Cow<'static, [u8]>,
    /// How many four-word vectors its parameters fill.
    pub vectors: usize,
    /// How many images it samples.
    pub images: usize,
    /// Whether its result is the same whatever colour it is given.
    pub ignores_color: bool,
    /// That all this is true.
    pub vouched: Vouched,
}

/// The values of a kernel's specialization constants, in the order of its header, then zeros.
pub type Constants = [i32; abi::MAX_KERNEL_CONSTANTS];

/// A shader that may start a pass, for naming pipelines before they are needed.
#[derive(Clone, Copy, Debug)]
pub enum Variant {
    /// A kernel with these constants.
    Kernel(&'static Kernel, Constants),
    /// A step.
    Step(&'static Step),
}

/// How many groups cover `size`, if each covers a `tile`.
pub fn groups(size: UVec2, tile: UVec2) -> UVec2 {
    (size + tile - 1) / tile
}

/// One use of a shader, with all its arguments. `vkfx-build` implements it.
///
/// # Safety
/// The shader is valid SPIR-V for vkfx's descriptor layout, stays inside its images and lists,
/// and uses only the arguments that `bind` gives.
pub unsafe trait Call {
    /// [`Kernel`] or [`Step`].
    type Shader;

    /// The shader to call.
    fn shader() -> &'static Self::Shader;

    /// Hands over the arguments, in the order of the shader's header.
    fn bind(self, to: &mut Arguments);
}
