//! The effects on a device, under validation, against float64 models of their formulas.

mod blur;
mod contour_trails;
mod light_rays;
#[path = "../model/mod.rs"]
mod model;
#[path = "../../benches/effects/plain_march.rs"]
mod plain_march;
mod ray_march;
mod support;

#[allow(dead_code, unused_imports, reason = "the benchmarks use the rest")]
mod baselines {
    include!(concat!(env!("OUT_DIR"), "/baselines.rs"));
}
