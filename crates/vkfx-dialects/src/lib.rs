//! Turns a shader that was written for another engine into a [`Program`]: SPIR-V, and a plain
//! description of how to run it. Nothing here touches a device.

mod block;
mod program;
mod size;

pub use block::{Block, Camera, Frame, Mouse};
pub use program::{
    Alpha, Blend, Buffer, Dialect, Fallback, Filter, Format, Origin, Pass, Picture, Program,
    Sampler, Source, Space, Wrap,
};
pub use size::Size;
