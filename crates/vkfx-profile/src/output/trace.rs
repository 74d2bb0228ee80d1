//! Frames in the Trace Event Format, which Perfetto opens.

use serde_json::json;
use vkfx_core::Timings;

use crate::clock::{nanoseconds, timeline};

/// A trace of frames in the JSON Trace Event Format, for Perfetto.
///
/// Each track has a name and frames in order, with their passes nested in them. Tracks share the
/// device's clock, and the first frame is at 0.
pub fn trace<'a>(
    device: &str,
    tracks: impl IntoIterator<Item = (String, &'a [Timings])>,
) -> String {
    let tracks: Vec<_> = tracks.into_iter().collect();
    let start = |frames: &[Timings]| frames.first().map(|frame| frame.start_ns);
    let origin = tracks.iter().filter_map(|(_, frames)| start(frames)).min().unwrap_or_default();

    let mut events = vec![naming("process_name", 0, device)];
    for (track, (name, frames)) in (2..).zip(&tracks) {
        events.push(naming("thread_name", track, name));
        let offset = start(frames).unwrap_or(origin) - origin;
        for (begin, frame) in timeline(frames) {
            // Work in whole nanoseconds, so that rounding never makes a pass extend beyond its frame.
            let length = nanoseconds(frame.total_us);
            let at = |elapsed_us| offset + begin + nanoseconds(elapsed_us).min(length);
            events.push(slice("frame", "frame", track, at(0.0), at(frame.total_us)));
            let mut elapsed_us = 0.0;
            for pass in &frame.passes {
                let from = at(elapsed_us);
                elapsed_us += pass.time_us;
                events.push(slice("pass", &pass.name, track, from, at(elapsed_us)));
            }
        }
    }
    format!("{{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n{}\n]}}\n", events.join(",\n"))
}

fn naming(what: &str, track: u32, name: &str) -> String {
    json!({ "ph": "M", "name": what, "pid": 1, "tid": track, "args": { "name": name } }).to_string()
}

fn slice(category: &str, name: &str, track: u32, from_ns: u64, to_ns: u64) -> String {
    let [ts, dur] = [from_ns, to_ns - from_ns].map(|nanoseconds| nanoseconds as f64 / 1000.0);
    json!({ "ph": "X", "cat": category, "name": name, "pid": 1, "tid": track, "ts": ts, "dur": dur }).to_string()
}
