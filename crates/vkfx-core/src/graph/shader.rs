//! Shaders as the graph sees them, and the arguments of one call.

use std::borrow::Cow;
use std::ops::Range;

use glam::UVec2;
use smallvec::SmallVec;
use vkfx_ir::spirv::ShaderCode;
use vkfx_ir::{Loads, Workgroup, abi};

use super::Image;

/// Proof that a [`Kernel`] or a [`Step`] was described by unsafe code. Without this field, safe code could
/// construct one and pass arbitrary bytes to the driver as SPIR-V.
#[derive(Debug)]
pub struct Vouched(());

impl Vouched {
    /// # Safety
    /// The [`Kernel`] or [`Step`] that receives this token correctly describes valid SPIR-V, which uses
    /// vkfx's descriptor layout.
    pub const unsafe fn for_description() -> Self {
        Self(())
    }
}

/// A compute shader.
#[derive(Debug)]
pub struct Kernel {
    /// The shader's file name, without its extension.
    pub name: Cow<'static, str>,
    /// The SPIR-V module.
    pub spirv: ShaderCode,
    /// The size of its parameters, in 16-byte vectors.
    pub vectors: usize,
    /// Whether per-pixel steps can be linked onto its end.
    pub fused: bool,
    /// Into which of its loads per-pixel steps can be linked.
    pub loads: Loads,
    /// The workgroup's size and shared memory, which are checked against the device's limits.
    pub workgroup: Workgroup,
    /// The pixels that one workgroup covers, for the constants of each variant. If there is only one
    /// entry, it holds for any constants.
    pub tiles: Cow<'static, [(Constants, [u32; 2])]>,
    /// The promise that the other fields are correct.
    pub vouched: Vouched,
}

impl Kernel {
    /// The width and height of the pixels that one workgroup of a variant covers.
    pub fn tile(&self, constants: Constants) -> UVec2 {
        let variant = self.tiles.iter().find(|(own, _)| *own == constants);
        variant.unwrap_or(&self.tiles[0]).1.into()
    }
}

/// A per-pixel function, which is linked into a fused kernel.
#[derive(Debug)]
pub struct Step {
    /// The shader's file name, without its extension.
    pub name: Cow<'static, str>,
    /// The SPIR-V module.
    pub spirv: ShaderCode,
    /// The size of its parameters, in 16-byte vectors.
    pub vectors: usize,
    /// How many images it samples.
    pub images: usize,
    /// Whether its result is the same whatever colour it is given.
    pub ignores_color: bool,
    /// About how many instructions it takes, if it may be repeated in a kernel's loads.
    pub cost: Option<u32>,
    /// The promise that the other fields are correct.
    pub vouched: Vouched,
}

/// The values of a kernel's specialization constants, in the order of its header, then zeros.
pub type Constants = [i32; abi::MAX_KERNEL_CONSTANTS];

/// A step, or one variant of a kernel. Effects list these so that pipelines can be built ahead.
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

/// The packed parameters of every shader call in a graph.
#[derive(Debug, Default)]
pub(crate) struct ParameterData {
    /// Data for the uniform buffer. Each call owns a range.
    pub vectors: Vec<[u32; 4]>,
    /// The elements of all list parameters, for the storage buffer.
    pub lists: Vec<f32>,
}

/// The arguments of one call.
#[derive(Clone, Debug, Default)]
pub(crate) struct ShaderArguments {
    /// A range of [`ParameterData::vectors`].
    pub vectors: Range<usize>,
    /// The sampled images. `None` reads as a single transparent pixel.
    pub images: SmallVec<[Option<Image>; 3]>,
    /// A kernel's storage images.
    pub outputs: SmallVec<[Image; 1]>,
    pub constants: Constants,
    /// The positions in `vectors` of the `Rare` flags that are set, or `None` if the shader has no such flag.
    pub set_flags: Option<SmallVec<[u16; 4]>>,
}
