//! Colour lookup tables, and their layout in an image. Nothing here touches a device.

mod parse;

use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use crate::UnknownName;
use glam::{UVec2, UVec3, Vec3, Vec4, uvec2};

use crate::{Bitmap, Layout};

// These must match `lut.glsl`. Each row of the image ends with a copy of the next row's first entry or
// slice, so that interpolating between neighbours never has to wrap to another row.
const ENTRIES_IN_ROW: u32 = 256;
const SLICES_IN_ROW: u32 = 16;

/// The largest half float. A table's values are clamped to it.
const MAX_VALUE: f32 = 65_504.0;

/// An immutable colour lookup table, for the `lut` effect: three curves, a cube, or
/// curves and then a cube.
///
/// It parses from the text of a `.cube` file. Clones share their tables, and an engine uploads those
/// only once.
///
/// ```
/// use vkfx_assets::CubeLut;
///
/// let negative: CubeLut = "LUT_1D_SIZE 2\n1 1 1\n0 0 0".parse()?;
/// let warm = CubeLut::from_fn(33, |rgb| rgb.with_z(0.9 * rgb.z))?;
/// # Ok::<(), vkfx_assets::CubeError>(())
/// ```
#[derive(Clone)]
pub struct CubeLut {
    curves: Option<Arc<LutTable>>,
    cube: Option<Arc<LutTable>>,
    /// The file that it came from, if any.
    pub path: Option<PathBuf>,
}

impl CubeLut {
    /// The longest `.cube` file in mebibytes: enough for the largest table, at nine digits a number.
    pub const MAX_FILE_MIB: u64 = 256;
    /// The most entries in a 1D table.
    pub const MAX_1D_SIZE: u32 = 65_536;
    /// The most entries along a side of a 3D table.
    pub const MAX_3D_SIZE: u32 = 192;

    /// A 3D table of a function of red, green and blue from 0 to 1, with `size` entries a side.
    pub fn from_fn(size: u32, color: impl FnMut(Vec3) -> Vec3) -> Result<Self, CubeError> {
        let fail = |fault| CubeError { line: None, fault };
        let size = Shape::Cube.size(&size.to_string()).map_err(fail)?;
        let node = |i| UVec3::new(i, i / size, i / size / size) % size;
        let inputs = (0..size.pow(3)).map(|i| node(i).as_vec3() / (size - 1) as f32);
        let entries: Vec<Vec3> = inputs.map(color).collect();
        if let Some(entry) = entries.iter().find(|entry| !entry.is_finite()) {
            return Err(fail(Fault::NotNumber(entry.to_string())));
        }
        let cube = LutTable::new(Shape::Cube, size, [Vec3::ZERO, Vec3::ONE], &entries);
        Ok(Self { curves: None, cube: Some(cube), path: None })
    }

    /// Its 1D table, which is applied first, and its 3D table.
    pub fn tables(&self) -> (Option<&LutTable>, Option<&LutTable>) {
        (self.curves.as_deref(), self.cube.as_deref())
    }
}

/// Whether a table is 1D (a curve for each channel) or 3D.
#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Curves,
    Cube,
}

impl Shape {
    fn size(self, text: &str) -> Result<u32, Fault> {
        let most = if self == Self::Cube { CubeLut::MAX_3D_SIZE } else { CubeLut::MAX_1D_SIZE };
        let size = text.parse().ok().filter(|size| (2..=most).contains(size));
        size.ok_or_else(|| Fault::Size { text: text.into(), most })
    }

    fn entries(self, size: u32) -> usize {
        (if self == Self::Cube { size.pow(3) } else { size }) as usize
    }

    fn image_size(self, size: u32) -> UVec2 {
        match self {
            Self::Curves => uvec2(ENTRIES_IN_ROW + 1, size.div_ceil(ENTRIES_IN_ROW)),
            Self::Cube => size * uvec2(SLICES_IN_ROW + 1, size.div_ceil(SLICES_IN_ROW)),
        }
    }

    /// The index of the entry that a texel holds, with red varying fastest. For padding, it may be past the
    /// end.
    fn entry_at(self, size: u32, texel: UVec2) -> u32 {
        match self {
            Self::Curves => texel.x + ENTRIES_IN_ROW * texel.y,
            Self::Cube => {
                let (slice, within) = (texel / size, texel % size);
                within.x + size * (within.y + size * (slice.x + SLICES_IN_ROW * slice.y))
            }
        }
    }
}

/// One table of a [`CubeLut`], laid out as the image that a shader reads.
pub struct LutTable {
    /// The number of entries along each of its axes.
    pub size: u32,
    /// The inputs that the first and the last entry stand for.
    domain: [Vec3; 2],
    /// The entries, in full floats.
    pub full: Bitmap,
    half: OnceLock<Bitmap>,
}

impl LutTable {
    fn new(shape: Shape, size: u32, domain: [Vec3; 2], entries: &[Vec3]) -> Arc<Self> {
        let full = Bitmap::from_fn(shape.image_size(size), Layout::FLOAT, |texel| {
            let entry = entries.get(shape.entry_at(size, texel) as usize);
            entry.map_or(Vec4::ZERO, |rgb| rgb.map(|c| c.clamp(-MAX_VALUE, MAX_VALUE)).extend(1.0))
        });
        Arc::new(Self { size, domain, full, half: OnceLock::new() })
    }

    /// The scale and the offset that take the domain to 0 to 1.
    pub fn to_unit(&self) -> [Vec3; 2] {
        let [min, max] = self.domain;
        [(max - min).recip(), min / (min - max)]
    }

    /// The entries in half floats, which take half as much of the device's cache. They are converted on
    /// first use.
    pub fn half(&self) -> &Bitmap {
        let halve = || Bitmap::from_fn(self.full.size(), Layout::HALF, |at| self.full.get(at));
        self.half.get_or_init(halve)
    }
}

/// Why a [`CubeLut`] could not be made. The message names the cause, and the line if there is one.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}{fault}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct CubeError {
    line: Option<usize>,
    fault: Fault,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
enum Fault {
    #[error("a .cube file needs LUT_1D_SIZE or LUT_3D_SIZE before its table")]
    NoSize,
    #[error("the size must be a whole number from 2 to {most}, not `{text}`")]
    Size { text: String, most: u32 },
    #[error(transparent)]
    Keyword(#[from] UnknownName),
    #[error("{0} is given twice")]
    Twice(&'static str),
    #[error("{0} must come before the table")]
    Late(&'static str),
    #[error("`{0}` is not a finite number")]
    NotNumber(String),
    #[error("`{0}` has a comma; write numbers such as 0.5, with spaces between them")]
    Comma(String),
    #[error("expected {expected} numbers, and found {found}")]
    Count { expected: usize, found: usize },
    #[error("the domain's minimum must be below its maximum")]
    Domain,
    #[error("the table ends after {found} of its {expected} entries")]
    Short { expected: usize, found: usize },
    #[error("the table goes on past its {0} entries")]
    Long(usize),
}

impl fmt::Debug for CubeLut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sizes = [&self.curves, &self.cube].map(|table| table.as_ref().map(|table| table.size));
        f.debug_struct("CubeLut").field("sizes", &sizes).field("path", &self.path).finish()
    }
}
