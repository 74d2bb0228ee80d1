//! Puts a [`Program`] together from the units that a dialect hands over.

mod code;
mod interface;
mod levels;
mod parameters;
mod spirv;

use std::path::Path;

use vkfx_build::Sources;

use crate::error::{Files, Place, Result};
use crate::text::item::Variable;
use crate::text::preprocess::Text;
use crate::text::reader::Reader;
use crate::text::token::Token;
use crate::text::unit::Unit;
use crate::{
    Alpha, Blend, Buffer, Dialect, Fallback, Filter, Origin, Pass, Picture, Program, Sampler,
    Source, Space, Wrap,
};
use interface::Interface;
pub use parameters::{Declaration, description};

const COMMON: &str = include_str!("../../glsl/common.glsl");
const MAX_PASSES: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Vertex,
    Fragment,
}

/// Says what a sampler reads.
pub type Bind<'a> = dyn FnMut(&mut Program, &Variable) -> Result<Sampler> + 'a;

/// A pass, before it is compiled.
pub struct Draw<'a> {
    pub name: &'a str,
    pub vertex: Unit,
    pub fragment: Unit,
    pub target: Option<usize>,
}

pub struct Builder<'a> {
    pub reader: Reader<'a>,
    /// Starts with OpenGL's conventions, which a dialect changes before it adds a pass.
    pub program: Program,
    compiler: spirv::Compiler,
}

impl<'a> Builder<'a> {
    pub fn new(path: &Path, sources: &'a mut Sources) -> Self {
        let program = Program {
            dialect: Dialect::Glsl,
            about: String::new(),
            notes: Vec::new(),
            parameters: Vec::new(),
            pictures: Vec::new(),
            buffers: Vec::new(),
            passes: Vec::new(),
            origin: Origin::BottomLeft,
            space: Space::Gamma,
            alpha: Alpha::Straight,
            blend: Blend::Replace,
        };
        let reader = Reader { sources, files: Files::new(path) };
        Self { reader, program, compiler: spirv::Compiler::default() }
    }

    /// The tokens of a stage: the prelude that all dialects share, then `texts`.
    pub fn tokens(&mut self, stage: Stage, texts: &[Text]) -> Result<Vec<Token>> {
        let switch = if stage == Stage::Vertex { "#define VKFX_VERTEX" } else { "" };
        self.reader.preprocess(&[&[switch, COMMON].map(Text::prelude), texts].concat())
    }

    pub fn unit(&mut self, stage: Stage, texts: &[Text]) -> Result<Unit> {
        Unit::parse(self.tokens(stage, texts)?)
    }

    /// A pass with no vertex code of its own.
    pub fn covering<'n>(
        &mut self,
        name: &'n str,
        fragment: Unit,
        target: Option<usize>,
    ) -> Result<Draw<'n>> {
        let entry = Text::prelude("void vkfx_entry() { vkfx_cover(); }");
        Ok(Draw { name, vertex: self.unit(Stage::Vertex, &[entry])?, fragment, target })
    }

    /// Adds a pass of vkfx's own, whose one sampler, if it has one, is `sampler`.
    pub fn add_helper(
        &mut self,
        name: &str,
        code: &str,
        sampler: Sampler,
        target: Option<usize>,
    ) -> Result<()> {
        let fragment = self.unit(Stage::Fragment, &[Text::prelude(code)])?;
        let draw = self.covering(name, fragment, target)?;
        self.add(draw, &mut |_, _| Ok(sampler))
    }

    /// Adds a pass, and the parameters and pictures that are new in it.
    pub fn add(&mut self, draw: Draw, bind: &mut Bind) -> Result<()> {
        if self.program.passes.len() == MAX_PASSES {
            return Place::NOWHERE.fault(format!("it is over the limit of {MAX_PASSES} passes"));
        }
        let clamps = draw.target.is_none() && self.program.clips();
        let mut interface = Interface::new(&mut self.program, bind);
        let fragment = interface.fragment(&draw.fragment, clamps)?;
        let vertex = interface.vertex(&draw.vertex)?;
        let (block, samplers) = interface.finish();
        let fragment = self.compiler.compile(Stage::Fragment, &fragment)?;
        let vertex = self.compiler.compile(Stage::Vertex, &vertex)?;
        let (name, target) = (draw.name.into(), draw.target);
        self.program.passes.push(Pass { name, vertex, fragment, block, samplers, target });
        let Program { pictures, parameters, .. } = &self.program;
        match pictures.iter().find(|picture| parameters.iter().any(|p| p.name == picture.name)) {
            Some(Picture { name, .. }) => {
                Place::NOWHERE.fault(format!("`{name}` names both a picture and a number"))
            }
            None => Ok(()),
        }
    }
}

impl Program {
    /// The picture called `name`, which is added if it is new.
    pub(crate) fn picture(&mut self, name: &str, about: &str, fallback: Fallback) -> Source {
        let known = self.pictures.iter().position(|picture| picture.name == name);
        Source::Picture(known.unwrap_or_else(|| {
            self.pictures.push(Picture { name: name.into(), about: about.into(), fallback });
            self.pictures.len() - 1
        }))
    }

    /// The picture that a user's sampler stands for.
    pub(crate) fn picture_for(&mut self, sampler: &Variable, fallback: Fallback) -> Source {
        self.picture(sampler.name(), &description(&sampler.comment), fallback)
    }

    pub(crate) fn add_buffer(&mut self, buffer: Buffer) -> usize {
        self.buffers.push(buffer);
        self.buffers.len() - 1
    }

    pub(crate) fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Reads `source` in the program's own conventions, filtered and clamped.
    pub(crate) fn sampler(&self, source: Source) -> Sampler {
        let Self { origin, space, .. } = *self;
        Sampler {
            source,
            origin,
            space,
            filter: Filter::Linear,
            mipmaps: false,
            level_blur: None,
            wrap: Wrap::Clamp,
        }
    }
}

impl Fallback {
    /// What OpenGL reads where no texture is bound.
    pub(crate) const BLACK: Self = Self::Texel([0.0, 0.0, 0.0, 1.0]);
    pub(crate) const WHITE: Self = Self::Texel([1.0; 4]);
}
