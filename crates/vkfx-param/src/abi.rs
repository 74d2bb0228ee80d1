//! The numbers that generated GLSL and the engine must agree on.

/// That of [stored effects](crate::compiled). Raise it on any change to these numbers, to the types
/// that are stored, to how parameters are packed, or to the globals in `vkfx-build/glsl/`.
pub const VERSION: u32 = 1;

/// The empty function of a fused kernel, from which the linker calls its steps.
pub const STEPS_FUNCTION: &str = "vkfx_steps";

/// Four-word vectors of parameters in one pass: the 16 KiB that Vulkan guarantees.
pub const MAX_VECTORS: usize = 1024;
/// Vectors of parameters in one shader.
pub const MAX_SHADER_VECTORS: usize = 128;
/// Vectors that describe the pass itself, ahead of its shaders' parameters.
pub const HEADER_VECTORS: usize = 2;

/// Steps in one fused pass. An effect takes two: its own and its blend.
pub const STEP_SLOTS: usize = 24;
/// Images that one step can sample, which leaves room for a mask.
pub const MAX_STEP_IMAGES: usize = MAX_FUSED_IMAGES - 1;
/// Images that the steps of a pass can sample between them.
pub const MAX_FUSED_IMAGES: usize = 8;
/// Images that a kernel can sample.
pub const MAX_KERNEL_IMAGES: usize = 4;
/// Images that a kernel can write, beside a fused pass's own output.
pub const MAX_KERNEL_OUTPUTS: usize = 3;
/// Specialization constants that a kernel can declare.
pub const MAX_KERNEL_CONSTANTS: usize = 4;

/// Bindings in the one descriptor set.
pub mod binding {
    /// The uniform buffer of parameters.
    pub const PARAMS: u32 = 0;
    /// The storage buffer of lists.
    pub const LISTS: u32 = 1;
    /// The picture under a fused pass.
    pub const FUSED_INPUT: u32 = 2;
    /// The array of the steps' images.
    pub const FUSED_IMAGES: u32 = 3;
    /// The picture that a fused pass writes.
    pub const FUSED_OUTPUT: u32 = 4;
    /// The first of a kernel's sampled images.
    pub const KERNEL_IMAGES: u32 = 5;
    /// The first of a kernel's storage images.
    pub const KERNEL_OUTPUTS: u32 = KERNEL_IMAGES + super::MAX_KERNEL_IMAGES as u32;
}

/// Specialization constant IDs. A kernel's own come first, from 0.
pub mod constant {
    /// Whether the pass's first output holds half floats.
    pub const HALF_OUTPUT: usize = super::MAX_KERNEL_CONSTANTS;
    /// Whether a fused pass reads the picture under it.
    pub const HAS_INPUT: usize = HALF_OUTPUT + 1;
    /// Whether the device's `packHalf2x16` is known to round to nearest.
    pub const PACKING_ROUNDS: usize = HALF_OUTPUT + 2;
    /// Whether the driver runs shaders on the CPU.
    pub const SOFTWARE: usize = HALF_OUTPUT + 3;
    /// Whether every `Rare` flag of the pass is clear.
    pub const USUAL: usize = HALF_OUTPUT + 4;
    /// Whether the working space is linear light.
    pub const LINEAR_SPACE: usize = HALF_OUTPUT + 5;
    /// Which of the steps' images is the picture's depth, or -1.
    pub const DEPTH_IMAGE: usize = HALF_OUTPUT + 6;
    /// Whether a kernel may hold a copy of its steps for each pixel of a thread.
    pub const COPIES_STEPS: usize = HALF_OUTPUT + 7;
    /// Whether a pass of steps alone has further copies of them, for opaque pixels.
    pub const FAVOURS_OPAQUE: usize = HALF_OUTPUT + 8;
    /// Whether a user's shader must keep its own fetches inside their images.
    pub const GUARDS_FETCHES: usize = HALF_OUTPUT + 9;
    /// How many IDs a pipeline gives values to.
    pub const COUNT: usize = GUARDS_FETCHES + 1;
    /// Where a step's parameters start. The linker sets it.
    pub const FIRST_VECTOR: usize = 100;
    /// Where a step's images start. The linker sets it.
    pub const FIRST_IMAGE: usize = 101;
}
