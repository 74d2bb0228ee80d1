//! What comes back from a graph once it has run.

use vkfx_assets::Bitmap;

use super::download::Download;
use crate::Error;
use crate::gpu::{Device, QueryRange};

/// What an [`Engine`](crate::engine::Engine) times. Uploads and downloads are never counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Timing {
    /// Nothing.
    #[default]
    Off,
    /// Each graph, between two timestamps.
    Total,
    /// Each pass too. That adds about a microsecond a pass, and stops passes from overlapping.
    Passes,
}

/// What one graph gave.
#[derive(Debug)]
pub struct Report {
    /// The [`number`](crate::Frame::number) of its frame.
    pub frame: u64,
    /// `None` if timing was off, or the queue has no timestamps.
    pub timings: Option<Timings>,
    /// Its readback images, in the order in which they were declared.
    pub downloads: Vec<Bitmap>,
}

/// The GPU time of one graph.
#[derive(Clone, Debug)]
pub struct Timings {
    /// When it began, by the device's clock, which starts anywhere and may wrap.
    pub start_ns: u64,
    /// From before its first dispatch to after its last, in microseconds.
    pub total_us: f64,
    /// Empty unless timing was [`Timing::Passes`].
    pub passes: Vec<PassTiming>,
}

/// The GPU time of one pass.
#[derive(Clone, Debug)]
pub struct PassTiming {
    /// As in [`Plan::pass_names`](crate::Plan::pass_names).
    pub name: String,
    /// In microseconds, with the barrier before it.
    pub time_us: f64,
}

#[derive(Default)]
pub(super) struct PendingReport {
    pub frame: u64,
    /// A timestamp at the start, then one after each timed pass or one at the end.
    pub queries: Option<QueryRange>,
    pub pass_names: Vec<String>,
    pub downloads: Vec<Download>,
}

impl PendingReport {
    /// # Safety
    /// Its frame has run on `device`, and its slot has not been reset since.
    pub unsafe fn read(&self, device: &Device) -> Result<Report, Error> {
        // SAFETY: as the caller promises.
        let ticks = self.queries.map(|range| unsafe { range.read(device) }).transpose()?.flatten();
        let timings = ticks.zip(device.clock).map(|(ticks, clock)| Timings {
            start_ns: clock.nanoseconds(ticks[0]),
            total_us: clock.microseconds(ticks[0], ticks[ticks.len() - 1]),
            passes: (self.pass_names.iter().cloned().zip(ticks.windows(2)))
                .map(|(name, ends)| PassTiming {
                    name,
                    time_us: clock.microseconds(ends[0], ends[1]),
                })
                .collect(),
        });
        let downloads = self.downloads.iter().map(Download::read).collect::<Result<_, _>>()?;
        Ok(Report { frame: self.frame, timings, downloads })
    }
}
