//! Turns a shader that was written for another engine into a [`Program`]: SPIR-V, and a plain
//! description of how to run it. Nothing here touches a device.
//!
//! ```
//! use vkfx_dialects::{Dialect, Sources, compile};
//!
//! let text = "extern number gain = 2.0;
//!     vec4 effect(vec4 color, Image image, vec2 uv, vec2 pixel) { return Texel(image, uv) * gain; }";
//! let program = compile("gain.glsl".as_ref(), text, &mut Sources::default())?.unwrap();
//! assert_eq!(program.dialect, Dialect::Love);
//! assert_eq!(program.parameters[0].default.as_deref(), Some("2"));
//! # Ok::<(), vkfx_dialects::Error>(())
//! ```

mod block;
mod build;
mod dialects;
mod error;
mod program;
mod size;
mod text;

use std::path::Path;

pub use block::{Block, Camera, Frame, Mouse};
pub use error::Error;
pub use program::{
    Alpha, Blend, Buffer, Dialect, Fallback, Filter, Format, LevelBlur, Origin, Pass, Picture,
    Program, Sampler, Source, Space, Wrap,
};
pub use size::Size;
pub use vkfx_build::Sources;

/// Recognises the dialect of `text`, and compiles it. It returns `None` if it is in none.
///
/// `text` is what `sources` read from `path`. Includes and a vertex shader are read through
/// `sources` too. Nothing is written, and no picture is opened.
pub fn compile(path: &Path, text: &str, sources: &mut Sources) -> Result<Option<Program>, Error> {
    let work = || {
        let mut builder = build::Builder::new(path, sources);
        match dialects::build(&mut builder, text) {
            Ok(is_known) => Ok(is_known.then_some(builder.program)),
            Err(fault) => Err(builder.reader.files.explain(fault)),
        }
    };
    vkfx_build::on_deep_stack(work).map_err(|error| {
        let message = format!("cannot start the compiler: {error}");
        Error { path: path.into(), tab: None, line: None, message }
    })?
}
