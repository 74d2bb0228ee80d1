//! An effect that needs no Rust, as the compiler hands it to the engine, and as it is stored.

use serde::{Deserialize, Serialize};

use crate::{OwnedParam, abi};

/// How a stored effect starts. The NUL keeps it from passing for source text.
const MAGIC: &[u8; 8] = b"vkfx-fx\0";

/// An effect's declarations and shaders.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Compiled {
    /// Its name in every interface.
    pub name: String,
    /// What it does.
    pub about: String,
    /// The position of its default blend mode among all modes.
    pub blend: u8,
    /// Its parameters. They come first in `Params`.
    pub params: Vec<OwnedParam>,
    /// What follows them.
    pub data: Vec<Datum>,
    /// The most texture taps that a pixel of any pass may cost, or 0 if they are few.
    pub taps: u32,
    /// What is drawn first, in order.
    pub passes: Vec<(Pass, Target)>,
    /// What makes the effect's layer.
    pub layer: Pass,
}

/// A value that the engine supplies. `docs/writing-effects.md` says what each is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "named as in a header")]
pub enum Datum {
    Time,
    Frame,
    FrameSeconds,
    Pointer,
    Camera,
    Sun,
    HasDepth,
    SourceSize,
    PassSize(usize),
}

/// One shader, with what it samples.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pass {
    /// Empty for the layer.
    pub name: String,
    /// Its SPIR-V.
    pub module: Vec<u32>,
    /// How many four-word vectors its `Params` fill.
    pub vectors: usize,
    /// For a kernel: its groups, and the pixels that each covers.
    pub kernel: Option<(Group, [u32; 2])>,
    /// Whether a step's result is the same whatever colour it is given.
    pub ignores_color: bool,
    /// In the order of binding.
    pub images: Vec<Input>,
}

/// What one group of a kernel needs of a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Group {
    /// Its threads along each axis.
    pub size: [u32; 3],
    /// Its shared memory.
    pub shared_bytes: u32,
}

/// An image that a pass samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Input {
    /// The picture that the effect is applied to.
    Source,
    /// That picture's depth.
    Depth,
    /// The same, if it has any.
    OptionalDepth,
    /// A picture parameter, by its position among those.
    Picture(usize),
    /// What an earlier pass drew.
    Pass(usize),
    /// What a pass drew in the frame before.
    Last(usize),
}

/// The image that a pass draws.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Target {
    /// Its size.
    pub size: Size,
    /// Its samples, unless they are the working floats.
    pub samples: Option<Samples>,
}

/// The size of a [`Target`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Size {
    /// Times the picture's, rounded up.
    Scale([f64; 2]),
    /// In pixels.
    Fixed([u32; 2]),
}

/// How each of a [`Target`]'s four channels is stored.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Samples {
    /// 256 levels from 0 to 1.
    Byte,
    /// A 16-bit float.
    Half,
    /// A 32-bit float.
    Full,
}

/// Why bytes are not a stored effect.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it")]
pub enum CompiledError {
    #[error("this is not a compiled effect; `vkfx compile` makes one")]
    Unrecognised,
    #[error(
        "this effect was compiled to format {0}, and this vkfx reads format {ours}; compile it again",
        ours = abi::VERSION
    )]
    Version(u32),
    #[error("this compiled effect is damaged")]
    Damaged,
}

impl Compiled {
    /// Whether these are the first bytes of a stored effect.
    pub fn is_stored_in(bytes: &[u8]) -> bool {
        bytes.starts_with(MAGIC)
    }

    /// Eight bytes of magic, the [format's version](abi::VERSION) and the CRC-32 of all that follows,
    /// both little-endian, then the effect.
    pub fn to_bytes(&self) -> Vec<u8> {
        let body = postcard::to_allocvec(self).expect("every sequence has a known length");
        let [version, checksum] = [abi::VERSION, crc32fast::hash(&body)].map(u32::to_le_bytes);
        [&MAGIC[..], &version, &checksum, &body].concat()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote. That catches accidents, and not forgery.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, CompiledError> {
        let mut rest = bytes.strip_prefix(MAGIC).ok_or(CompiledError::Unrecognised)?;
        let mut word = || {
            let (word, after) = rest.split_first_chunk().ok_or(CompiledError::Damaged)?;
            rest = after;
            Ok(u32::from_le_bytes(*word))
        };
        match (word()?, word()?) {
            (abi::VERSION, checksum) if checksum == crc32fast::hash(rest) => {
                postcard::from_bytes(rest).map_err(|_| CompiledError::Damaged)
            }
            (abi::VERSION, _) => Err(CompiledError::Damaged),
            (other, _) => Err(CompiledError::Version(other)),
        }
    }

    /// Whether any shader samples what this pass drew in the frame before.
    pub fn remembers(&self, pass: usize) -> bool {
        let mut all = self.passes.iter().map(|(pass, _)| pass).chain([&self.layer]);
        all.any(|reader| reader.images.contains(&Input::Last(pass)))
    }
}
