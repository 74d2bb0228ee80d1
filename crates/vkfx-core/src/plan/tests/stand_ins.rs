//! Effects with the shapes of real ones. Their shaders are empty, since the planner never looks inside.

use std::borrow::Cow::Borrowed;

use vkfx_assets::Assets;
use vkfx_param::{Value, ValueError};

use crate::effect::{Effect, EffectError, EffectInfo, Graph, Layer, Params, Picture};
use crate::generated::calls::{BlendMasked, MakeOpaque};
use crate::shader::{Arguments, Call, Kernel, Loads, Vouched, Workgroup};
use crate::{Blend, Image};

/// The texels that each kernel loads for a pixel of its source.
const LOADS: f32 = 2.0;

#[derive(Clone, Copy)]
pub enum StandIn {
    /// One per-pixel step.
    Step,
    /// One fused kernel that loads its input.
    Kernel,
    /// One step that samples its input.
    Filter,
    /// Two reductions, and a fused kernel that enlarges the second.
    Pyramid,
}

impl Effect for StandIn {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        let reductions = match self {
            Self::Step => return Ok(g.step_layer("", MakeOpaque {})),
            Self::Filter => {
                let (weights, mask_size) = Default::default();
                return Ok(g.step_layer("", BlendMasked { weights, mask_size, mask: input.color }));
            }
            Self::Kernel => 0,
            Self::Pyramid => 2,
        };
        let source = (0..reductions).fold(input.color, |source, _| {
            let target = g.color_image(source.size() / 2);
            copy(g, source, target);
            target
        });
        Ok(g.compute_layer("", Sample::<true> { source, target: None }, input.size()))
    }
}

impl Params for StandIn {
    fn info(&self) -> EffectInfo<'_> {
        let name = ["step", "kernel", "filter", "pyramid"][*self as usize];
        EffectInfo { name, about: "", blend: Blend::Replace, params: &[] }
    }

    fn get(&self, _: usize) -> Value {
        Value::Unset
    }

    fn set(&mut self, _: usize, _: Value, _: &Assets) -> Result<(), ValueError> {
        Err(ValueError::WrongType)
    }
}

/// A plain kernel from one image to another.
pub fn copy(g: &mut Graph, source: Image, target: Image) {
    g.compute("copy", Sample::<false> { source, target: Some(target) }, target.size());
}

struct Sample<const FUSED: bool> {
    source: Image,
    target: Option<Image>,
}

const fn kernel(fused: bool) -> Kernel {
    Kernel {
        name: Borrowed("sample"),
        spirv: vkfx_ir::spirv::ShaderCode::Deflated(&[]),
        vectors: 0,
        fused,
        loads: Loads { input: if fused { Some(1.0) } else { None }, image: Some((0, LOADS)) },
        workgroup: Workgroup { size: [8, 8, 1], shared_bytes: 0 },
        tiles: Borrowed(&[([0; 4], [8, 8])]),
        // SAFETY: it never reaches a driver.
        vouched: unsafe { Vouched::for_description() },
    }
}

// SAFETY: no graph with this call is recorded.
unsafe impl<const FUSED: bool> Call for Sample<FUSED> {
    type Shader = Kernel;

    fn shader() -> &'static Kernel {
        static KERNELS: [Kernel; 2] = [kernel(false), kernel(true)];
        &KERNELS[usize::from(FUSED)]
    }

    fn bind(self, to: &mut Arguments) {
        to.image(self.source);
        self.target.into_iter().for_each(|target| to.output(target));
    }
}
