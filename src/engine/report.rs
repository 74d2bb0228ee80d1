//! What comes back from a graph once it has run.

use glam::UVec2;

use super::copy::copy;
use crate::gpu::{Buffer, Device, QueryRange};
use crate::{Bitmap, Error, Layout};

/// What an [`Engine`](crate::Engine) times. Uploads and downloads are never counted.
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

pub(super) struct PendingDownload {
    pub buffer: Buffer,
    pub size: UVec2,
    pub layout: Layout,
}

pub(super) struct PendingReport {
    pub frame: u64,
    /// A timestamp at the start, then one after each timed pass or one at the end.
    pub queries: Option<QueryRange>,
    pub pass_names: Vec<String>,
    pub downloads: Vec<PendingDownload>,
}

impl PendingReport {
    /// Its buffers go to `spent`.
    ///
    /// # Safety
    /// Its frame has run on `device`, and its slot has not been reset since.
    pub unsafe fn finish(self, device: &Device, spent: &mut Vec<Buffer>) -> Result<Report, Error> {
        // SAFETY: as the caller promises.
        let ticks = self.queries.map(|range| unsafe { range.read(device) }).transpose()?.flatten();
        let timings = ticks.zip(device.clock).map(|(ticks, clock)| Timings {
            total_us: clock.microseconds(ticks[0], ticks[ticks.len() - 1]),
            passes: (self.pass_names.into_iter().zip(ticks.windows(2)))
                .map(|(name, ends)| PassTiming {
                    name,
                    time_us: clock.microseconds(ends[0], ends[1]),
                })
                .collect(),
        });
        let downloads =
            self.downloads.into_iter().map(|PendingDownload { buffer, size, layout }| {
                // Words, so that the samples of every format are aligned.
                let mut words = vec![0_u32; buffer.length / size_of::<u32>()];
                copy(buffer.bytes(), bytemuck::cast_slice_mut(&mut words));
                spent.push(buffer);
                Bitmap::new(size, layout, words).expect("the buffer was sized for this picture")
            });
        Ok(Report { frame: self.frame, timings, downloads: downloads.collect() })
    }
}
