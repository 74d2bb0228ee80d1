//! Assets that a host holds in memory.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{AssetError, AssetLoader, Reading, parse_cube, without_dots};
use crate::{Bitmap, CubeLut, Curves};

/// A loader that has only what it is given, and never reads a file.
///
/// ```
/// use vkfx_assets::{Assets, MemoryAssets};
///
/// let negative = MemoryAssets::default().with_bytes("luts/negative.cube", "LUT_1D_SIZE 2\n1 1 1\n0 0 0");
/// let assets = Assets::new(negative);
/// assert!(assets.lut("looks/../luts/negative.cube".as_ref()).is_ok());
/// assert!(assets.lut("luts/other.cube".as_ref()).is_err());
/// ```
#[derive(Clone, Debug, Default)]
pub struct MemoryAssets(BTreeMap<PathBuf, Asset>);

#[derive(Clone, Debug)]
enum Asset {
    Bytes(Vec<u8>),
    Picture(Bitmap),
    Lut(CubeLut),
    Curves(Curves),
}

impl MemoryAssets {
    /// Adds the contents of a file: a shader, an include, a preset or a `.cube`.
    pub fn with_bytes(self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) -> Self {
        self.with(path.as_ref(), Asset::Bytes(bytes.into()))
    }

    /// Adds a picture.
    pub fn with_picture(self, path: impl AsRef<Path>, picture: Bitmap) -> Self {
        self.with(path.as_ref(), Asset::Picture(picture))
    }

    /// Adds a lookup table.
    pub fn with_lut(self, path: impl AsRef<Path>, lut: CubeLut) -> Self {
        self.with(path.as_ref(), Asset::Lut(lut))
    }

    /// Adds curves.
    pub fn with_curves(self, path: impl AsRef<Path>, curves: Curves) -> Self {
        self.with(path.as_ref(), Asset::Curves(curves))
    }

    fn with(mut self, path: &Path, asset: Asset) -> Self {
        self.0.insert(without_dots(path), asset);
        self
    }

    fn get(&self, path: &Path) -> io::Result<&Asset> {
        let missing = || io::Error::new(io::ErrorKind::NotFound, "no asset has this name");
        self.0.get(&without_dots(path)).ok_or_else(missing)
    }

    fn decoded(&self, path: &Path) -> Result<&Asset, AssetError> {
        self.get(path).map_err(|error| AssetError::reading(path, error))
    }
}

impl AssetLoader for MemoryAssets {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        match self.get(path)? {
            Asset::Bytes(bytes) => Ok(Box::new(&bytes[..])),
            _ => Err(io::Error::other("the asset of this name was not added as bytes")),
        }
    }

    fn picture(&self, path: &Path, _: Reading) -> Result<Bitmap, AssetError> {
        match self.decoded(path)? {
            Asset::Picture(picture) => Ok(picture.clone()),
            _ => {
                Err(AssetError::reading(path, "the asset of this name was not added as a picture"))
            }
        }
    }

    fn curves(&self, path: &Path) -> Result<Curves, AssetError> {
        match self.decoded(path)? {
            Asset::Curves(curves) => Ok(curves.clone()),
            _ => Err(AssetError::reading(path, "the asset of this name was not added as curves")),
        }
    }

    fn lut(&self, path: &Path) -> Result<CubeLut, AssetError> {
        match self.decoded(path)? {
            Asset::Lut(lut) => Ok(lut.clone()),
            _ => parse_cube(self, path),
        }
    }

    fn is_file(&self, path: &Path) -> io::Result<bool> {
        self.get(path).map(|_| true)
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let folder = without_dots(folder);
        let inside = self.0.keys().filter(|path| path.parent() == Some(&folder));
        inside.filter_map(|path| path.file_name().map(PathBuf::from)).collect()
    }
}
