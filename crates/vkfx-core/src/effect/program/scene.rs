//! The motion and the normals that a program asks for.

use vkfx_ir::{FrameValue, ImageSource, Program};

use crate::effect::{EffectError, Graph, NormalSpace, Picture};
use crate::graph::Image;

/// Each is `None` if the picture lacks it, or if the program has no use for it.
pub(super) struct SceneImages {
    pub motion: Option<Image>,
    pub normals: Option<Image>,
}

impl SceneImages {
    pub fn new(program: &Program, g: &mut Graph, input: &Picture) -> Result<Self, EffectError> {
        let may_use = |image, flag| program.reads(image) || program.data.contains(&flag);
        let motion = if program.reads(ImageSource::Motion) {
            Some(g.motion(input)?)
        } else if may_use(ImageSource::OptionalMotion, FrameValue::HasMotion) {
            g.motion(input).ok()
        } else {
            None
        };
        // Normals that were given and cannot be turned into world space are an error even where they are
        // optional, because leaving them out would hide the missing camera.
        let wants_normals = program.reads(ImageSource::Normals)
            || (may_use(ImageSource::OptionalNormals, FrameValue::HasNormals)
                && g.scene_data(input).normals.is_some());
        let normals = wants_normals.then(|| g.normals(input, NormalSpace::World)).transpose()?;
        Ok(Self { motion, normals })
    }
}
