//! The effects on a device, under validation, against float64 models of their formulas.

mod blur;
mod light_rays;
#[path = "../model/mod.rs"]
mod model;
mod support;
