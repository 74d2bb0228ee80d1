//! Automatic exposure in three passes: build a luminance histogram, compute a gain from it, and apply the
//! gain.

use glam::{UVec2, uvec2, vec2};
use vkfx_core::effect::Affine;
use vkfx_core::engine::Report;
use vkfx_core::{Blend, Effect, EffectError, Format, Graph, Layer, Layout, Picture, Space};

use super::AutoExposure;
use crate::generated::calls;

const HISTOGRAM: UVec2 = uvec2(calls::ExposureHistogram::BINS, calls::ExposureHistogram::ROWS);
/// The smallest fraction of the picture that `ignore_dark` and `ignore_bright` may leave for the mean.
const MIN_COUNTED: f32 = 0.001;
/// The name under which the gain is reported.
const MEASUREMENT: &str = "exposure";

/// The exposure that an [`AutoExposure`] arrived at in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exposure {
    /// The graph's [view](vkfx_core::Settings::view).
    pub view: u32,
    /// The factor by which the effect multiplies light, before its opacity and mask.
    pub gain: f32,
}

impl Exposure {
    /// The exposure of each `auto-exposure` that a graph applied, in order. The graph must have had
    /// [`Settings::measurements`](vkfx_core::Settings::measurements).
    pub fn all_in(report: &Report) -> impl Iterator<Item = Self> {
        let ours = report.measurements.iter().filter(|measured| measured.name == MEASUREMENT);
        ours.map(|measured| Self { view: measured.view, gain: measured.value.x })
    }

    /// The gain in stops.
    pub fn stops(self) -> f32 {
        self.gain.log2()
    }
}

impl Effect for AutoExposure {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        let counted = vec2(self.ignore_dark, 1.0 - self.ignore_bright);
        if counted.y - counted.x < MIN_COUNTED {
            let reason = "`ignore_dark` and `ignore_bright` must add up to less than 1";
            return Err(EffectError::Invalid(reason.into()));
        }
        if self.min > self.max {
            let reason = format!("`min` ({}) must not be above `max` ({})", self.min, self.max);
            return Err(EffectError::Invalid(reason));
        }
        let histogram = g.image(HISTOGRAM, Layout::FLOAT);
        let (source, size) = (input.color, input.size().as_ivec2());
        let count = calls::ExposureHistogram { size, source, histogram };
        g.compute("histogram", count, uvec2(HISTOGRAM.y, 1));

        let (previous, metered) = if self.adaptation.is_some() {
            let [previous, next] =
                g.effect_history(&self.cache, UVec2::ONE, Format::RgbaF32.into());
            (Some(previous), next)
        } else {
            (None, g.image(UVec2::ONE, Layout::FLOAT))
        };
        let time = g.settings().time;
        let meter = calls::ExposureMeter {
            counted,
            target_stop: self.target.log2(),
            limits: vec2(self.min, self.max),
            time: vec2(time as f32, (time - f64::from(time as f32)) as f32),
            adaptation: self.adaptation.unwrap_or(0.0),
            histogram: g.only_fetched(histogram),
            previous: previous.map(|previous| g.only_fetched(previous)),
            metered: g.only_fetched(metered),
        };
        g.compute("meter", meter, UVec2::ONE);
        if let Some(report) = g.measurement(MEASUREMENT) {
            g.compute("report", calls::ExposureReport { metered, report }, UVec2::ONE);
        }
        let layer = g.step_layer("", calls::AutoExposureShader { params: self, metered });
        Ok(match g.settings().space {
            Space::Linear => layer.affine(Affine { gain: Some(metered), ..Affine::IDENTITY }),
            Space::Gamma => layer,
        })
    }
}
