//! The built-in effects. Each is a struct of parameters, generated from its shader's header.
//!
//! Only an effect with passes of its own has a Rust file here.

mod blur;
mod light_rays;
mod ray_march;

pub use crate::generated::effects::*;
