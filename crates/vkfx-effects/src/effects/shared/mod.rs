//! Code that several effects share: wide Gaussians on reduced grids (`blur/mod.rs` has an overview), and
//! the conversion of depth.

mod depth;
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
