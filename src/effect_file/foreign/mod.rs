//! Runs a shader that was written for another engine.
//!
//! Its passes see images in their home's row order and colour space, so that Vulkan draws what
//! OpenGL would. Fused steps convert on the way in and on the way out.

mod frame;
mod passes;
mod pictures;

use std::error::Error;

use vkfx_dialects::{Pass, Program};
use vkfx_param::{Kind, OwnedParam, Reading};

use super::params::Dynamic;
use crate::graph::RasterShader;
use crate::{Blend, Effect, EffectError, Graph, History, Layer, Params, Picture};
use frame::MouseParams;
use pictures::Fallback;

/// Its parameters are the program's, then one for each of its pictures, then those for the mouse.
pub(super) type Foreign = Dynamic<Loaded>;

/// What clones share.
pub(super) struct Loaded {
    program: Program,
    /// For each pass.
    shaders: Vec<RasterShader>,
    /// For each picture.
    fallbacks: Vec<Fallback>,
    /// For each buffer that is persistent.
    histories: Vec<Option<History>>,
    mouse: Option<MouseParams>,
}

impl Foreign {
    /// Reads the picture files that it names.
    ///
    /// # Safety
    /// The program is as the compiler gave it.
    pub unsafe fn new(name: &str, program: Program) -> Result<Self, Box<dyn Error>> {
        let mut params = program.parameters.clone();
        params.extend(program.pictures.iter().map(|picture| OwnedParam {
            name: picture.name.clone(),
            about: pictures::about(picture),
            kind: Kind::Picture(Reading::Color),
            choices: Vec::new(),
            default: None,
            range: None,
        }));
        let reads_mouse = program.passes.iter().any(|pass| pass.block.reads_mouse());
        let mouse = reads_mouse.then(|| MouseParams::declare(program.dialect, &mut params));
        let about = match program.about.as_str() {
            "" => format!("A shader written for {}.", program.dialect),
            own => own.into(),
        };

        // SAFETY: the compiler checks each pass against the layout that `RasterShader` asks for.
        let shader = |pass: &Pass| unsafe {
            RasterShader::new(&pass.vertex, &pass.fragment, Pass::VERTICES)
        };
        let loaded = Loaded {
            shaders: program.passes.iter().map(shader).collect(),
            fallbacks: program.pictures.iter().map(Fallback::load).collect::<Result<_, _>>()?,
            histories: program
                .buffers
                .iter()
                .map(|b| b.persistent.then(History::default))
                .collect(),
            mouse,
            program,
        };
        Ok(Self::declare(name, &about, Blend::Replace, params, loaded)?)
    }
}

impl Effect for Foreign {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        let drawn = passes::draw(self, g, input)?;
        Ok(pictures::layer(g, &self.loaded.program, drawn))
    }

    fn notes(&self) -> &[String] {
        &self.loaded.program.notes
    }

    fn unset_samplers(&self) -> Vec<(&str, String)> {
        let Program { parameters, pictures, .. } = &self.loaded.program;
        let unset = (parameters.len()..).zip(pictures).filter(|(index, picture)| {
            self.picture(*index).is_none()
                && matches!(picture.fallback, vkfx_dialects::Fallback::Texel(_))
        });
        unset.map(|(_, picture)| (&*picture.name, pictures::stand_in(picture))).collect()
    }
}
