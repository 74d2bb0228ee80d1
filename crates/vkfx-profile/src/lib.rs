//! Measures what effects cost on a GPU: time, memory traffic and memory use.
//!
//! A [`Profiler`] times any passes on a standalone device. An application that embeds the engine times its
//! own frames instead, and summarises them with a [`Profile`].
//!
//! With this crate's `study` feature, which the `media` feature of `vkfx` enables, a `Study` does all that
//! the `vkfx profile` command does.
//!
//! Reports give times as multiples of F, the time of a plain image copy of the same size. See
//! [`Profiler::copy_floor`].

// Generated code calls the engine's crate `vkfx`.
extern crate vkfx_core as vkfx;

#[cfg(feature = "study")]
mod baseline;
mod clock;
mod costs;
#[cfg(feature = "study")]
mod difference;
mod images;
mod noise;
#[cfg(feature = "study")]
mod output;
mod profiler;
#[cfg(feature = "study")]
mod results;
mod sampling;
mod scene;
#[cfg(feature = "study")]
mod study;
mod summary;
#[cfg(feature = "study")]
mod sweep;

mod generated {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

pub use clock::ClockCheck;
pub use costs::{EffectCost, PassCost, Profile};
pub use profiler::{Profiler, Work};
pub use scene::{TestScene, test_scene};
pub use summary::Summary;
#[cfg(feature = "study")]
pub use {
    baseline::{Baseline, BaselineError, Change, Comparison, Measure},
    difference::Difference,
    output::{Document, trace},
    results::{Results, Row},
    study::{Detail, Pixels, Study},
    sweep::SweepError,
};
