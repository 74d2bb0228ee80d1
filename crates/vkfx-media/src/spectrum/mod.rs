//! A sound's spectrum, as the heights of bars.

mod samples;

use std::f32::consts::PI;
use std::path::PathBuf;
use std::sync::Arc;

use realfft::{RealFftPlanner, RealToComplex};

use self::samples::Samples;
use super::error::reading;
use super::{Error, Sound};

const SAMPLE_RATE: f32 = 44_100.0;
/// 93 ms: long enough to tell bass notes apart, and short enough to show a beat.
const WINDOW: usize = 4096;
const HERTZ_PER_BIN: f32 = SAMPLE_RATE / WINDOW as f32;

/// A bar rises at once and falls smoothly. To do that without state, its height is the maximum of this many
/// past FFT windows, each lowered according to its age. A peak falls to zero in 0.37 s.
const READINGS: usize = 16;
const HOP: usize = WINDOW / 4;
/// The number of samples that all the FFT windows for one time cover together.
const SPAN: usize = WINDOW + (READINGS - 1) * HOP;

const LOWEST_HERTZ: f32 = 40.0;
const HIGHEST_HERTZ: f32 = 16_000.0;
/// The levels of an empty bar and of a full one, relative to a full-scale tone at 1 kHz.
const FLOOR_DB: f32 = -60.0;
const CEILING_DB: f32 = -15.0;

/// A sound whose spectrum can be read at any time, in any order. The sound is decoded on demand, so its file
/// must not be moved or deleted in the meantime.
pub struct Spectrum {
    path: PathBuf,
    samples: Samples,
    transform: Arc<dyn RealToComplex<f32>>,
    taper: Vec<f32>,
}

impl Spectrum {
    /// Prepares the spectrum of the sound's default track, or else its first. The sound's start is time 0.
    pub fn new(sound: &Sound) -> Result<Self, Error> {
        let samples = reading(sound.path(), || Samples::new(sound))?;
        // A Hann window, scaled so that a full-scale tone reads 1.
        let gain = 4.0 / WINDOW as f32;
        let taper = (0..WINDOW).map(|i| gain * (PI * i as f32 / WINDOW as f32).sin().powi(2));
        let transform = RealFftPlanner::new().plan_fft_forward(WINDOW);
        Ok(Self { path: sound.path().into(), samples, transform, taper: taper.collect() })
    }

    /// The length of the sound, in seconds.
    pub fn seconds(&self) -> Result<f64, Error> {
        reading(&self.path, || self.samples.sound().seconds())
    }

    /// The heights, from 0 to 1, of `count` bars evenly spaced in pitch from 40 Hz to 16 kHz. Each
    /// shows the loudest channel. They depend on `time` alone, and there is silence before and
    /// after the sound.
    pub fn bars(&mut self, time: f64, count: usize) -> Result<Vec<f32>, Error> {
        let first = (time * f64::from(SAMPLE_RATE)).round() - (SPAN - WINDOW / 2) as f64;
        let channels = reading(&self.path, || self.samples.read(first as i64))?;

        let edge = |bar: usize| {
            LOWEST_HERTZ * (HIGHEST_HERTZ / LOWEST_HERTZ).powf(bar as f32 / count as f32)
        };
        let mut heights = vec![0.0_f32; count];
        for age in 0..READINGS {
            let start = SPAN - WINDOW - age * HOP;
            let amplitudes = self.amplitudes(channels.iter().map(|samples| &samples[start..]));
            let fall = age as f32 / READINGS as f32;
            for (bar, height) in heights.iter_mut().enumerate() {
                *height = height.max(level(&amplitudes, edge(bar), edge(bar + 1)) - fall);
            }
        }
        Ok(heights)
    }

    /// The amplitude of each frequency in its loudest channel. A mix of the channels would cancel
    /// those of opposite phase.
    fn amplitudes<'a>(&self, channels: impl Iterator<Item = &'a [f32]>) -> Vec<f32> {
        let mut bins = self.transform.make_output_vec();
        let mut powers = vec![0.0_f32; bins.len()];
        for samples in channels {
            let mut tapered: Vec<_> =
                samples.iter().zip(&self.taper).map(|(s, gain)| s * gain).collect();
            self.transform.process(&mut tapered, &mut bins).expect("the buffers fit the transform");
            powers
                .iter_mut()
                .zip(&bins)
                .for_each(|(power, bin)| *power = power.max(bin.norm_sqr()));
        }
        powers.into_iter().map(f32::sqrt).collect()
    }
}

/// The height for the loudest frequency of a band, which may be narrower than a bin.
fn level(amplitudes: &[f32], low_hertz: f32, high_hertz: f32) -> f32 {
    let (low, high) = (low_hertz / HERTZ_PER_BIN, high_hertz / HERTZ_PER_BIN);
    let between = |bin: f32| {
        let (below, above) = (amplitudes[bin as usize], amplitudes[bin as usize + 1]);
        below + (above - below) * bin.fract()
    };
    let inside = amplitudes[low as usize + 1..high as usize + 1].iter().copied();
    let peak = inside.fold(between(low).max(between(high)), f32::max);
    // Music loses about 3 dB per octave. Compensate, so that the treble bars move as much as the bass bars.
    let tilt = (low_hertz * high_hertz).sqrt() / 1000.0;
    let decibels = 10.0 * (peak * peak * tilt).log10();
    ((decibels - FLOOR_DB) / (CEILING_DB - FLOOR_DB)).clamp(0.0, 1.0)
}
