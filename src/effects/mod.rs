//! The built-in effects. Each is a struct of parameters, generated from its shader's header.
//!
//! Only an effect with passes of its own has a Rust file here.

mod blur;
mod contour_trails;
mod light_rays;
mod ray_march;

pub use crate::generated::effects::*;
pub use contour_trails::TrailCache;
