//! A sound's spectrum, as the heights of bars.

use std::f32::consts::PI;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::sync::Arc;

use realfft::{RealFftPlanner, RealToComplex};

use super::error::reading;
use super::{Error, Sound};

const SAMPLE_RATE: f32 = 44_100.0;
/// 93 ms: long enough to tell bass notes apart, and short enough to show a beat.
const WINDOW: usize = 4096;
const HERTZ_PER_BIN: f32 = SAMPLE_RATE / WINDOW as f32;

/// A bar rises at once and falls smoothly. To need no state, it is the highest of this many past
/// readings, each lowered by its age; the oldest, 0.37 s ago, has fallen all the way.
const READINGS: usize = 16;
const HOP: usize = WINDOW / 4;

const LOWEST_HERTZ: f32 = 40.0;
const HIGHEST_HERTZ: f32 = 16_000.0;
/// The levels, from a full-scale tone at 1 kHz, of an empty bar and a full one.
const FLOOR_DB: f32 = -60.0;
const CEILING_DB: f32 = -15.0;

/// A decoded sound, whose spectrum can be read at any time in any order.
pub struct Spectrum {
    path: PathBuf,
    /// Mono 16-bit samples, in a nameless file so that memory does not grow with their number.
    samples: File,
    stored: i64,
    transform: Arc<dyn RealToComplex<f32>>,
    taper: Vec<f32>,
}

impl Spectrum {
    /// Decodes a sound, whose start becomes time 0.
    pub fn new(sound: &Sound) -> Result<Self, Error> {
        let (stored, samples) = reading(&sound.path, || {
            let samples = tempfile::tempfile()?;
            let align = Sound::ALIGN;
            let mono = format!("-map 0:a:0 -af {align} -ac 1 -ar {SAMPLE_RATE} -f s16le pipe:1");
            sound.call().options(mono).stdout(samples.try_clone()?).spawn()?.wait()?;
            Ok(((samples.metadata()?.len() / 2) as i64, samples))
        })?;
        // A Hann window, scaled so that a full-scale tone reads 1.
        let gain = 4.0 / (WINDOW as f32 * f32::from(i16::MAX));
        let taper = (0..WINDOW).map(|i| gain * (PI * i as f32 / WINDOW as f32).sin().powi(2));
        let transform = RealFftPlanner::new().plan_fft_forward(WINDOW);
        Ok(Self { path: sound.path.clone(), samples, stored, transform, taper: taper.collect() })
    }

    /// The length of the sound.
    pub fn seconds(&self) -> f64 {
        self.stored as f64 / f64::from(SAMPLE_RATE)
    }

    /// The heights, from 0 to 1, of `count` bars evenly spaced in pitch from 40 Hz to 16 kHz.
    /// They depend on `time` alone, and there is silence before and after the sound.
    pub fn bars(&mut self, time: f64, count: usize) -> Result<Vec<f32>, Error> {
        let lead = WINDOW / 2 + (READINGS - 1) * HOP;
        let first = (time * f64::from(SAMPLE_RATE)).round() - lead as f64;
        let samples = reading(&self.path, || Ok(self.read(first as i64, lead + WINDOW / 2)?))?;

        let edge = |bar: usize| {
            LOWEST_HERTZ * (HIGHEST_HERTZ / LOWEST_HERTZ).powf(bar as f32 / count as f32)
        };
        let mut heights = vec![0.0_f32; count];
        for (age, window) in samples.windows(WINDOW).step_by(HOP).rev().enumerate() {
            let amplitudes = self.amplitudes(window);
            let fall = age as f32 / READINGS as f32;
            for (bar, height) in heights.iter_mut().enumerate() {
                *height = height.max(level(&amplitudes, edge(bar), edge(bar + 1)) - fall);
            }
        }
        Ok(heights)
    }

    fn read(&self, first: i64, count: usize) -> io::Result<Vec<i16>> {
        let mut file = &self.samples;
        let start = first.clamp(0, self.stored);
        let end = first.saturating_add(count as i64).clamp(0, self.stored);
        let mut samples = vec![0_i16; count];
        if start < end {
            let present = &mut samples[(start - first) as usize..(end - first) as usize];
            file.seek(SeekFrom::Start(2 * start as u64))?;
            file.read_exact(bytemuck::cast_slice_mut(present))?;
        }
        Ok(samples.into_iter().map(i16::from_le).collect())
    }

    fn amplitudes(&self, window: &[i16]) -> Vec<f32> {
        let mut tapered: Vec<_> = window
            .iter()
            .zip(&self.taper)
            .map(|(&sample, gain)| f32::from(sample) * gain)
            .collect();
        let mut bins = self.transform.make_output_vec();
        self.transform.process(&mut tapered, &mut bins).expect("the buffers fit the transform");
        bins.iter().map(|bin| bin.norm_sqr().sqrt()).collect()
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
    // Music loses about 3 dB an octave. Giving it back lets the treble move as much as the bass.
    let tilt = (low_hertz * high_hertz).sqrt() / 1000.0;
    let decibels = 10.0 * (peak * peak * tilt).log10();
    ((decibels - FLOOR_DB) / (CEILING_DB - FLOOR_DB)).clamp(0.0, 1.0)
}
