//! Compiles a shader that was written for another engine to a [`Program`] of raster passes.
//! Nothing here touches a device.
//!
//! ```
//! use vkfx_dialects::{Sources, compile};
//!
//! let text = "extern number gain = 2.0;
//!     vec4 effect(vec4 color, Image image, vec2 uv, vec2 pixel) { return Texel(image, uv) * gain; }";
//! let program = compile("gain.glsl".as_ref(), text, &mut Sources::default())?.unwrap();
//! assert_eq!(program.dialect, vkfx_ir::Dialect::Love);
//! assert_eq!(program.params[0].default.as_deref(), Some("2"));
//! # Ok::<(), vkfx_ir::Diagnostic>(())
//! ```

mod build;
mod dialects;
mod error;
mod size;
mod text;

use std::path::Path;

pub use vkfx_build::Sources;
use vkfx_ir::{Diagnostic, Program};

/// Recognises the dialect of `text`, and compiles it. It returns `None` if the text is in no dialect.
///
/// `text` is what `sources` read from `path`. Includes, a vertex shader and the pictures that the
/// shader names are read through `sources` too.
pub fn compile(
    path: &Path,
    text: &str,
    sources: &mut Sources,
) -> Result<Option<Program>, Diagnostic> {
    let work = || {
        let mut builder = build::Builder::new(path, sources);
        match dialects::build(&mut builder, text) {
            Ok(is_known) => Ok(is_known.then(|| builder.draft.finish(path))),
            Err(fault) => Err(builder.reader.files.explain(fault)),
        }
    };
    vkfx_build::on_deep_stack(work)
        .map_err(|error| Diagnostic::new(path, format!("cannot start the compiler: {error}")))?
}
