//! Colour lookup tables in `.cube` files.

use std::path::Path;

use vkfx_assets::CubeLut;

use super::error::{Error, reading};
use super::read_text;

/// Reads a `.cube` file with a 1D table, a 3D one, or both.
pub fn read_cube(path: impl AsRef<Path>) -> Result<CubeLut, Error> {
    let path = path.as_ref();
    let text = read_text(path, CubeLut::MAX_FILE_MIB)?;
    let mut lut: CubeLut = reading(path, || Ok(text.parse()?))?;
    lut.path = Some(path.into());
    Ok(lut)
}
