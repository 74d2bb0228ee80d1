//! What a render tells the user although it succeeds.

use std::path::Path;
use std::sync::{Arc, Mutex};

use crate::media::Sequence;
use crate::threads::lock;

/// Collects one-line notes from all of a job's threads. Clones share the list.
#[derive(Clone, Debug, Default)]
pub(super) struct Notes(Arc<Mutex<Collected>>);

#[derive(Debug, Default)]
struct Collected {
    lines: Vec<String>,
    /// The sequence being written, and the numbers of the frames that it had before.
    earlier: Option<(Sequence, Vec<u32>)>,
    last_written: Option<u32>,
}

impl Notes {
    /// Adds a note, unless an earlier frame has added the same one.
    pub fn add(&self, note: String) {
        let lines = &mut lock(&self.0).lines;
        if !lines.contains(&note) {
            lines.push(note);
        }
    }

    /// Asks for a note on those of the `existing` frames that come after the last one written.
    /// Which that is shows only at the end of a video.
    pub fn watch(&self, sequence: Sequence, existing: Vec<u32>) {
        lock(&self.0).earlier = Some((sequence, existing));
    }

    pub fn wrote(&self, path: &Path) {
        let Collected { earlier, last_written, .. } = &mut *lock(&self.0);
        *last_written =
            earlier.as_ref().and_then(|(names, _)| names.number_of(path)).max(*last_written);
    }

    pub fn take(&self) -> Vec<String> {
        let Collected { mut lines, earlier, last_written } = std::mem::take(&mut *lock(&self.0));
        if let (Some((sequence, existing)), Some(end)) = (earlier, last_written) {
            let name = |number| sequence.path(number).display().to_string();
            let stale = match existing[existing.partition_point(|&number| number <= end)..] {
                [] => return lines,
                [only] => name(only),
                [first, .., last] => format!("{} to {}", name(first), name(last)),
            };
            lines.push(format!(
                "the sequence ends at {}, but older frames remain after it: {stale}",
                name(end)
            ));
        }
        lines
    }
}
