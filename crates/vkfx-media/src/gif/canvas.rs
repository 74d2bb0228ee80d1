//! Tracks what a GIF player is showing, and computes the patch that turns that into the next frame.
//!
//! Only pixels that have changed are repainted, so static areas cannot flicker, and each frame's palette is
//! spent on what moves.

use gif::DisposalMethod;
use glam::UVec2;
use rayon::prelude::*;
use vkfx_assets::{Alpha, Bitmap};

use super::dither::Ditherer;
use super::palette::{self, Rgb};
use crate::pixels;

/// The transparent palette index, which leaves a pixel unchanged. Colours start at the next index.
const UNPAINTED: u8 = 0;
const COLORS: usize = 255;
/// The most palette entries that are reserved for restoring static pixels exactly, after a frame's disposal
/// has erased them.
const STILL_COLORS: usize = 224;

/// A colour, or `None` for transparent.
type Pixel = Option<Rgb>;

/// The bounds of some pixels, with both corners included.
#[derive(Clone, Copy)]
struct Bounds {
    min: UVec2,
    max: UVec2,
}

impl Bounds {
    fn of(width: usize, is_included: impl Fn(usize) -> bool + Sync, count: usize) -> Option<Self> {
        let rows = (0..count / width).into_par_iter().filter_map(|y| {
            let mut columns = (0..width).filter(|x| is_included(y * width + x));
            let left = columns.next()?;
            let right = columns.next_back().unwrap_or(left);
            let [min, max] = [left, right].map(|x| UVec2::new(x as u32, y as u32));
            Some(Self { min, max })
        });
        rows.reduce_with(Self::union)
    }

    fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    fn contains(self, pixel: UVec2) -> bool {
        self.min.cmple(pixel).all() && pixel.cmple(self.max).all()
    }
}

/// One frame of a GIF.
pub struct Patch {
    /// An index for every pixel of the canvas, so that the bounds can still grow.
    indices: Vec<u8>,
    canvas_width: usize,
    bounds: Bounds,
    colors: Vec<Rgb>,
    disposal: DisposalMethod,
}

impl Patch {
    pub fn into_frame(self) -> gif::Frame<'static> {
        let Bounds { min, max } = self.bounds;
        let size = max - min + 1;
        let rows =
            self.indices.chunks(self.canvas_width).skip(min.y as usize).take(size.y as usize);
        let rows: Vec<_> = rows.map(|row| &row[min.x as usize..=max.x as usize]).collect();
        gif::Frame {
            left: min.x as u16,
            top: min.y as u16,
            width: size.x as u16,
            height: size.y as u16,
            dispose: self.disposal,
            transparent: Some(UNPAINTED),
            palette: Some([&[0; 3], self.colors.as_flattened()].concat()),
            buffer: rows.concat().into(),
            ..Default::default()
        }
    }
}

/// What the next patch has to do to a pixel.
#[derive(Clone, Copy)]
enum Need {
    Nothing,
    New(Rgb),
    /// The pixel has not changed, but the previous frame's disposal erased it.
    Restore(Rgb),
}

pub struct Canvas {
    size: UVec2,
    /// The source colour of each pixel when it was last painted, before quantisation.
    meant: Vec<Pixel>,
    /// The palette colour that each pixel was painted with.
    shown: Vec<Rgb>,
}

impl Canvas {
    pub fn new(size: UVec2) -> Self {
        let count = size.as_usizevec2().element_product();
        Self { size, meant: vec![None; count], shown: vec![[0; 3]; count] }
    }

    pub fn paint(&mut self, frame: &Bitmap, previous: Option<&mut Patch>) -> Patch {
        let width = self.size.x as usize;
        let opaque = frame.layout().alpha == Alpha::Ignored;
        let wanted = pixels::map(frame.bytes(), |[r, g, b, a]: [u8; 4]| {
            (opaque || a >= 128).then_some([r, g, b])
        });
        let is_first = previous.is_none();
        let erased = previous.and_then(|previous| self.erase(&wanted, previous));
        let needs = self.needs(&wanted, erased);

        // A first frame with transparent pixels may have to be erased and restored later, so its palette must
        // fit in the entries that are reserved for restoring.
        let budget = if is_first && wanted.contains(&None) { STILL_COLORS } else { COLORS };
        let (colors, ditherer) = choose_colors(&needs, budget);
        let indices = self.apply(&needs, &colors, &ditherer);
        let bounds = if is_first {
            Bounds { min: UVec2::ZERO, max: self.size - 1 }
        } else {
            let painted = Bounds::of(width, |i| indices[i] != UNPAINTED, indices.len());
            painted.unwrap_or(Bounds { min: UVec2::ZERO, max: UVec2::ZERO })
        };
        Patch { indices, canvas_width: width, bounds, colors, disposal: DisposalMethod::Keep }
    }

    /// In a GIF, a pixel can only become transparent if the previous frame's disposal erases that frame's
    /// whole rectangle. If any pixel needs this, sets that disposal on `previous` and returns the erased
    /// rectangle.
    fn erase(&mut self, wanted: &[Pixel], previous: &mut Patch) -> Option<Bounds> {
        let vanishes = |i: usize| self.meant[i].is_some() && wanted[i].is_none();
        let vanishing = Bounds::of(self.size.x as usize, vanishes, wanted.len())?;
        previous.bounds = previous.bounds.union(vanishing);
        previous.disposal = DisposalMethod::Background;
        for (meant, wanted) in self.meant.iter_mut().zip(wanted) {
            *meant = wanted.and(*meant);
        }
        Some(previous.bounds)
    }

    fn needs(&self, wanted: &[Pixel], erased: Option<Bounds>) -> Vec<Need> {
        // A change of one code is dither, not motion.
        let alike = |a: Rgb, b: Rgb| (0..3).all(|c| a[c].abs_diff(b[c]) <= 1);
        let need = |(i, &wanted): (usize, &Pixel)| match (wanted, self.meant[i]) {
            (None, _) => Need::Nothing,
            (Some(color), Some(meant)) if alike(color, meant) => match erased {
                Some(bounds) if bounds.contains(position(i, self.size)) => {
                    Need::Restore(self.shown[i])
                }
                _ => Need::Nothing,
            },
            (Some(color), _) => Need::New(color),
        };
        wanted.par_iter().enumerate().map(need).collect()
    }

    fn apply(&mut self, needs: &[Need], colors: &[Rgb], ditherer: &Ditherer) -> Vec<u8> {
        let size = self.size;
        let pixels = (needs, &mut self.meant, &mut self.shown).into_par_iter().enumerate();
        let indices = pixels.map(|(i, (&need, meant, shown))| {
            let color = match need {
                Need::Nothing => return UNPAINTED,
                Need::New(color) => *meant.insert(color),
                Need::Restore(color) => color,
            };
            let entry = ditherer.entry(color, position(i, size));
            *shown = colors[usize::from(entry)];
            entry + 1
        });
        indices.collect()
    }
}

fn position(index: usize, size: UVec2) -> UVec2 {
    UVec2::new(index as u32 % size.x, index as u32 / size.x)
}

/// Builds a palette that holds the most common restored colours exactly. All other colours are quantised into
/// the remaining entries.
fn choose_colors(needs: &[Need], budget: usize) -> (Vec<Rgb>, Ditherer) {
    let mut restored = palette::histogram(needs.par_iter().filter_map(|need| match *need {
        Need::Restore(color) => Some(color),
        _ => None,
    }));
    let mut others = palette::histogram(needs.par_iter().filter_map(|need| match *need {
        Need::New(color) => Some(color),
        _ => None,
    }));
    restored.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    others.extend(restored.drain(STILL_COLORS.min(restored.len())..));

    let mut colors: Vec<_> = restored.iter().map(|&(color, _)| color).collect();
    colors.extend(palette::quantize(&mut others, budget - colors.len()));
    colors.sort_by_key(|&[_, green, _]| green);
    others.extend(restored);
    let ditherer = Ditherer::new(&colors, &others);
    (colors, ditherer)
}
