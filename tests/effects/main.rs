//! The effects on a device, under validation, against float64 models of their formulas.

mod auto_exposure;
mod bloom;
mod blur;
mod branches;
mod camera;
mod composite;
mod contour_trails;
#[cfg(all(feature = "shader", feature = "media"))]
mod dialects;
mod drawn;
#[cfg(feature = "shader")]
mod effect_files;
mod engine;
mod faults;
mod finishing;
mod fog_and_outline;
mod fusion;
mod glow;
mod host;
mod lens;
mod light_rays;
mod limits;
mod lut;
#[path = "../model/mod.rs"]
mod model;
mod motion;
#[path = "../../benches/effects/plain_march.rs"]
mod plain_march;
mod profile;
mod radial_bars;
mod random;
mod ray_march;
#[cfg(all(feature = "shader", feature = "media"))]
mod releases;
mod resize;
mod retro;
mod scanner_pulse;
mod stipple_sky;
mod support;
mod tonemap;
mod variable_blur;

#[allow(dead_code, unused_imports, reason = "the benchmarks use the rest")]
mod baselines {
    include!(concat!(env!("OUT_DIR"), "/baselines.rs"));
}
