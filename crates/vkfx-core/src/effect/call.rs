//! Calls a shader: binds its arguments, and works out how many workgroups it needs.

use glam::UVec2;
use vkfx_ir::spirv::ShaderCode;

use super::Graph;
use super::arguments::Arguments;
use crate::graph::shader::{Vouched, groups};
use crate::graph::{
    GraphError, Kernel, KernelCall, Node, ShaderOwner, ShaderRef, Step, StepCall, Variant,
};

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

/// Collects the shaders that an effect's header lists under `[pipelines]`, so that their pipelines can be
/// built ahead. Each method takes two lists, for half and for full precision, and keeps the one that
/// applies.
pub struct Standby<'a> {
    pub(super) full_precision: bool,
    pub(super) passes: &'a mut Vec<Variant>,
    pub(super) layer: &'a mut Vec<Variant>,
}

impl Standby<'_> {
    /// Shaders that may run in a pass of their own.
    pub fn passes(&mut self, by_precision: [&[Variant]; 2]) {
        self.passes.extend_from_slice(by_precision[usize::from(self.full_precision)]);
    }

    /// Shaders that may start the effect's layer.
    pub fn layer(&mut self, by_precision: [&[Variant]; 2]) {
        self.layer.extend_from_slice(by_precision[usize::from(self.full_precision)]);
    }
}

/// A kernel that was recompiled at run time, with different code but the same header. Its pipelines are
/// freed when the last clone is dropped.
#[derive(Clone, Debug)]
pub struct RebuiltKernel {
    original: ShaderRef<Kernel>,
    rebuilt: ShaderRef<Kernel>,
    owner: ShaderOwner,
}

impl RebuiltKernel {
    /// Copies `original`, with `spirv` as its code. Every array index in the code is clamped to its bounds.
    ///
    /// # Safety
    /// `spirv` is valid SPIR-V with the original's bindings, parameters, constants and workgroup.
    pub unsafe fn new(original: &'static Kernel, spirv: &[u32]) -> Self {
        let (spirv, owner) = (vkfx_ir::spirv::clamp_indices(spirv), ShaderOwner::default());
        let rebuilt = owner.own(Kernel {
            name: original.name.clone(),
            spirv: ShaderCode::Words(spirv),
            tiles: original.tiles.clone(),
            // SAFETY: as the caller promises, and clamping keeps a module valid.
            vouched: unsafe { Vouched::for_description() },
            ..*original
        });
        Self { original: ShaderRef::Static(original), rebuilt, owner }
    }
}

/// The size of a kernel's dispatch.
pub(super) enum Extent {
    /// Enough workgroups to cover this many pixels.
    Pixels(UVec2),
    Workgroups(UVec2),
}

impl Graph {
    /// Runs a plain kernel, with enough of its tiles to cover `size`. `part` names the pass within
    /// the effect that is being applied.
    pub fn compute(&mut self, part: &str, call: impl Call<Shader = Kernel>, size: UVec2) {
        let call = self.kernel_call(call, Extent::Pixels(size), false);
        self.add_kernel(part, call);
    }

    /// As [`compute`](Self::compute), with the count of workgroups given. It is for a kernel whose
    /// tile depends on its data.
    pub fn dispatch(&mut self, part: &str, call: impl Call<Shader = Kernel>, groups: UVec2) {
        let call = self.kernel_call(call, Extent::Workgroups(groups), false);
        self.add_kernel(part, call);
    }

    /// As [`compute`](Self::compute), with another build of the call's kernel.
    pub fn compute_rebuilt<C>(&mut self, part: &str, call: C, size: UVec2, kernel: &RebuiltKernel)
    where
        C: Call<Shader = Kernel>,
    {
        let call = self.kernel_call(call, Extent::Pixels(size), false);
        if call.kernel != kernel.original {
            return self.fail(GraphError::WrongKernel(&C::shader().name));
        }
        self.graph.owners.push(kernel.owner.clone());
        self.add_kernel(part, KernelCall { kernel: kernel.rebuilt.clone(), ..call });
    }

    /// Names shaders that would run in passes of their own for other parameter values, so that an
    /// engine can build their pipelines ahead. An effect's header does this under `[pipelines]`.
    pub fn standby(&mut self, variants: &[Variant]) {
        self.graph.standby.extend_from_slice(variants);
    }

    /// Declares that the effect's following passes may cost up to `taps` texture taps per pixel. Expensive
    /// passes are dispatched in bands, each short enough that the driver does not take it for a hang. An
    /// effect that stays under 64 taps need not call this.
    pub fn expect_taps(&mut self, taps: u32) {
        self.graph.taps = taps;
    }

    fn add_kernel(&mut self, part: &str, call: KernelCall) {
        let mut node = Node::new(self.graph.label(part));
        node.kernel = Some(call);
        self.graph.add_node(node);
    }

    pub(super) fn kernel_call<C>(&mut self, call: C, extent: Extent, fused: bool) -> KernelCall
    where
        C: Call<Shader = Kernel>,
    {
        let kernel = C::shader();
        if kernel.fused != fused {
            self.fail(GraphError::KernelKind(&kernel.name));
        }
        let arguments = Arguments::collect(self, |to| call.bind(to));
        let groups = match extent {
            Extent::Pixels(size) => groups(size, kernel.tile(arguments.constants)),
            Extent::Workgroups(groups) => groups,
        };
        KernelCall { kernel: ShaderRef::Static(kernel), groups, arguments }
    }

    pub(super) fn step_call<C: Call<Shader = Step>>(&mut self, call: C) -> StepCall {
        let arguments = Arguments::collect(self, |to| call.bind(to));
        StepCall { step: ShaderRef::Static(C::shader()), arguments }
    }
}
