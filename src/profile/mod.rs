//! What effects cost, and why.
//!
//! A [`Profiler`] measures any passes. A host measures its own frames, and reads
//! them through a [`Profile`]. With the `media` feature, a `Study` does all that `vkfx profile` does.

#[cfg(feature = "media")]
mod baseline;
mod clock;
mod costs;
#[cfg(feature = "media")]
mod difference;
#[cfg(feature = "media")]
mod output;
mod pictures;
mod profiler;
#[cfg(feature = "media")]
mod results;
mod sampling;
#[cfg(feature = "media")]
mod study;
mod summary;
#[cfg(feature = "media")]
mod sweep;

pub use clock::ClockCheck;
pub use costs::{EffectCost, PassCost, Profile};
pub use pictures::test_scene;
pub use profiler::{Profiler, Work};
pub use summary::Summary;
#[cfg(feature = "media")]
pub use {
    baseline::{Baseline, BaselineError, Change, Comparison, Measure},
    difference::Difference,
    output::{Document, trace},
    results::{Results, Row},
    study::{Detail, Pixels, Study},
    sweep::SweepError,
};
