//! What several effects build on: wide Gaussians on reduced grids, depth, and files as parameters.

mod depth;
mod files;
mod gaussian;
mod grid;
mod placement;
mod rows;
mod selection;
mod weights;

pub(super) use depth::Nearness;
pub(super) use gaussian::MAX_DIRECT_SIGMA;
pub(super) use grid::Grid;
pub(super) use placement::{Placement, SPLINE_REACH};
pub(super) use selection::Selection;
pub(super) use weights::REACH;

use crate::{Graph, Precision};

/// The threads in a group of `blur.comp` or `reduce.comp`.
const THREADS: u32 = 128;

fn full_precision(g: &Graph) -> i32 {
    (g.settings().precision == Precision::Full).into()
}
