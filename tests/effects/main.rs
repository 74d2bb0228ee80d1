//! The effects on a device, under validation, against float64 models of their formulas.

mod blur;
#[path = "../model/mod.rs"]
mod model;
mod support;
