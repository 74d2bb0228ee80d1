//! The controller that fires pulses.

use glam::Vec3;

use super::shell;
use crate::effects::ScannerPulse;

/// Fires scanner pulses, and follows them until they end.
///
/// Times are in seconds, on any clock that the caller uses throughout. All running pulses are drawn by one
/// step with one pipeline, so firing a pulse never stalls a frame.
///
/// ```
/// use vkfx_effects::effects::Scanner;
/// use glam::Vec3;
///
/// let mut scanner = Scanner::default();
/// scanner.trigger(1.0, Vec3::ZERO);
/// scanner.trigger(2.5, Vec3::X);
/// assert_eq!(scanner.running(3.0).count(), 2);
/// let effect = scanner.at(3.0); // for `Graph::apply`
/// ```
#[derive(Clone, Debug, Default)]
pub struct Scanner {
    /// The look, `speed` and `max_distance` of every pulse.
    pub pulse: ScannerPulse,
    /// The start time and origin of each pulse, oldest first.
    fired: Vec<(f64, Vec3)>,
}

impl Scanner {
    /// A scanner that has fired nothing yet.
    pub fn new(pulse: ScannerPulse) -> Self {
        Self { pulse, fired: Vec::new() }
    }

    /// Fires a pulse in addition to those that are running. If there are already
    /// [`ScannerPulse::MAX_PULSES`], the oldest is dropped.
    pub fn trigger(&mut self, time: f64, origin: Vec3) {
        self.fired
            .retain(|&(start, _)| start > time || self.pulse.radius_after(time - start).is_some());
        if self.fired.len() == ScannerPulse::MAX_PULSES {
            self.fired.remove(0);
        }
        self.fired.push((time, origin));
    }

    /// Fires a pulse in place of those that are running.
    pub fn retrigger(&mut self, time: f64, origin: Vec3) {
        self.stop();
        self.trigger(time, origin);
    }

    /// Ends every pulse.
    pub fn stop(&mut self) {
        self.fired.clear();
    }

    /// The origin and radius of each pulse that is running at this time, oldest first.
    pub fn running(&self, time: f64) -> impl Iterator<Item = (Vec3, f64)> {
        let fired = self.fired.iter();
        fired.filter_map(move |&(start, origin)| {
            Some((origin, self.pulse.radius_after(time - start)?))
        })
    }

    /// The effect that draws the pulses at this time. With none running, it changes nothing.
    pub fn at(&self, time: f64) -> ScannerPulse {
        let pulses = self.running(time).flat_map(|(origin, radius)| shell(origin, radius));
        ScannerPulse { pulses: Some(pulses.collect()), ..self.pulse.clone() }
    }
}
