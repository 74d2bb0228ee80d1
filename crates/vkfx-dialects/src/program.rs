//! What every dialect is turned into.

use std::fmt;
use std::path::PathBuf;

use vkfx_param::OwnedParam;

use crate::{Block, Size};

/// A checked shader, with all that is needed to draw what its author saw.
#[derive(Clone, Debug, PartialEq)]
pub struct Program {
    /// The engine that it was written for.
    pub dialect: Dialect,
    /// Its author's description, or nothing.
    pub about: String,
    /// Where the picture may differ from its author's, and what the user can do about it.
    pub notes: Vec<String>,
    /// Its uniforms, under their own names. One that has no default follows the clock, the size or
    /// the pointer until it is set.
    pub parameters: Vec<OwnedParam>,
    /// The pictures that it reads besides the effect's input. No parameter has the name of one.
    pub pictures: Vec<Picture>,
    /// The images that its passes hand to each other, and to the next frame.
    pub buffers: Vec<Buffer>,
    /// Its draws, in order. The last one, and only that, draws the result.
    pub passes: Vec<Pass>,
    /// The corner at which the result's first texel belongs.
    pub origin: Origin,
    /// The colour space of the result, in which it is also blended.
    pub space: Space,
    /// What the result's fourth channel means, before blending.
    pub alpha: Alpha,
    /// How the result meets the effect's input.
    pub blend: Blend,
}

impl Program {
    /// Whether the result is held to 0 to 1 as it is drawn. Homes in gamma space draw to 8 bits,
    /// but Godot 3 blends in half floats first.
    pub fn clips(&self) -> bool {
        let blends_floats = self.dialect == Dialect::Godot3 && self.blend != Blend::Replace;
        self.space == Space::Gamma && !blends_floats
    }
}

/// An engine, or a convention, that shaders are written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// A `mainImage` function, or an exported project.
    Shadertoy,
    /// LÖVE 11.
    Love,
    /// Godot 3.
    Godot3,
    /// Godot 4.
    Godot4,
    /// The Interactive Shader Format.
    Isf,
    /// A fragment shader with a `main`, as in glslViewer.
    Glsl,
    /// A `transition` function between two pictures.
    Transition,
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Shadertoy => "Shadertoy",
            Self::Love => "LÖVE",
            Self::Godot3 => "Godot 3",
            Self::Godot4 => "Godot 4",
            Self::Isf => "ISF",
            Self::Glsl => "plain GLSL",
            Self::Transition => "gl-transitions",
        })
    }
}

/// A picture that the user may give.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    /// Its name in the shader.
    pub name: String,
    /// Its author's label or comment, or nothing.
    pub about: String,
    /// What is read when the user gives none.
    pub fallback: Fallback,
}

/// What stands in for a [`Picture`].
#[derive(Clone, Debug, PartialEq)]
pub enum Fallback {
    /// The effect's input.
    Input,
    /// One texel, with these values in any colour space.
    Texel([f32; 4]),
    /// A picture file that the shader names.
    File(PathBuf),
}

/// An image that passes draw to and read. It is transparent black until it is drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct Buffer {
    /// Its name in the shader or the project.
    pub name: String,
    /// Its width and height.
    pub size: Size,
    /// What a texel holds.
    pub format: Format,
    /// Whether a frame starts with what the previous one left in it.
    pub persistent: bool,
    /// Whether a pixel that is discarded keeps what its image held. A persistent buffer is two images
    /// that take turns, as on Shadertoy, so that is what was drawn two frames earlier.
    pub keeps_discarded: bool,
}

/// The texels of a [`Buffer`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Four 8-bit channels from 0 to 1, stored as they are written.
    Rgba8,
    /// One 32-bit float.
    R32F,
    /// Four 32-bit floats.
    Rgba32F,
}

/// One draw of [`Pass::VERTICES`] vertices, as a list of triangles, with no vertex buffer, culling
/// or depth test. The viewport is the whole target, and is not flipped.
///
/// Both stages start at `main`, and share set 0: the uniform block is binding 0, and the samplers
/// follow from binding 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Pass {
    /// A name for plans and timings.
    pub name: String,
    /// The vertex shader, as SPIR-V 1.5.
    pub vertex: Vec<u32>,
    /// The fragment shader, which has one output.
    pub fragment: Vec<u32>,
    /// The uniform block.
    pub block: Block,
    /// The combined image samplers.
    pub samplers: Vec<Sampler>,
    /// The index of the buffer that it replaces, or `None` for the result, which has the size of
    /// the input. Where nothing is drawn, the target is transparent black, unless its buffer
    /// [keeps](Buffer::keeps_discarded) those pixels.
    pub target: Option<usize>,
}

impl Pass {
    /// The vertices in a draw.
    pub const VERTICES: u32 = 6;
    /// The most samplers in a pass, which is what Vulkan guarantees.
    pub const MAX_SAMPLERS: usize = 16;
}

/// What a `sampler2D` reads, and how. Pictures have straight alpha. A buffer is read exactly as it
/// was drawn, whatever `origin` and `space` say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampler {
    /// The image.
    pub source: Source,
    /// The corner of the picture that is at texture coordinate (0, 0).
    pub origin: Origin,
    /// The colour space in which the picture is filtered and read.
    pub space: Space,
    /// The filter within a level.
    pub filter: Filter,
    /// Whether the image has every mip level, with linear filtering between them.
    pub mipmaps: bool,
    /// Without one, each level holds the means of the one above.
    pub level_blur: Option<LevelBlur>,
    /// What lies beyond the edges.
    pub wrap: Wrap,
}

/// How an engine blurs each mip level of its screen, after halving the one above.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LevelBlur {
    /// As its GLES3 renderer does.
    Godot3,
    /// As its Forward+ renderer does, in 2D.
    Godot4,
}

impl LevelBlur {
    /// Across and down, from the centre outwards.
    pub fn weights(self) -> [[f32; 4]; 2] {
        const SIGMA_2: [f32; 4] = [0.214_607, 0.189_879, 0.131_514, 0.071_303];
        const SIGMA_1: [f32; 4] = [0.387_74, 0.244_77, 0.061_36, 0.0];
        [SIGMA_2, if self == Self::Godot3 { SIGMA_1 } else { SIGMA_2 }]
    }

    /// Between taps, across and down, in pixels of the new level.
    pub fn stride(self) -> [f32; 2] {
        [if self == Self::Godot3 { 0.5 } else { 1.0 }, 1.0]
    }
}

/// An image that a pass reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// The effect's input.
    Input,
    /// The input's depth as it is, in red. It is always read from the top left, unfiltered.
    Depth,
    /// One of the program's pictures.
    Picture(usize),
    /// What was last drawn to one of the program's buffers, before this pass.
    Buffer(usize),
}

/// A corner of a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// Rows run downwards, as they do in vkfx.
    TopLeft,
    /// Rows run upwards, as they do in OpenGL.
    BottomLeft,
}

/// How numbers stand for light.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    /// Encoded as sRGB.
    Gamma,
    /// Linear light.
    Linear,
}

/// What a fourth channel means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alpha {
    /// Coverage, by which the colour has not been multiplied.
    Straight,
    /// Coverage, by which the colour has been multiplied.
    Premultiplied,
    /// Nothing: the result is opaque.
    Ignored,
}

/// How a result meets the effect's input. Where nothing is drawn, all but `Replace` keep the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    /// The result stands alone.
    Replace,
    /// The result covers the input by its alpha.
    Over,
    /// The result, weighted by its alpha, is added to the input.
    Add,
    /// The result, weighted by its alpha, is taken from the input.
    Subtract,
    /// The input is multiplied by the result, channel by channel.
    Multiply,
}

/// How texels are interpolated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Filter {
    /// The nearest texel.
    Nearest,
    /// The four nearest.
    Linear,
}

/// What lies beyond an image's edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The nearest edge.
    Clamp,
    /// The image again.
    Repeat,
}
