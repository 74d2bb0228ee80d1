//! Finding the times of a video's frames, without decoding them where that can be done.

use super::FrameTimes;
use super::decode::Decodable;
use super::times::{EPSILON, snap};
use crate::ffmpeg::{self, Packet, Process};
use crate::{FrameRate, Problem};

/// Packets are stored out of order by at most this many frames.
const REORDERED: usize = 16;

impl Decodable {
    /// Scans the stream for its frame times. The scan may stop once it has covered `frames` frames or
    /// `seconds` seconds, whichever comes first.
    pub fn frame_times(&self, frames: u32, seconds: f64) -> Result<FrameTimes, Problem> {
        let is_wanted =
            |count: usize, time: f64| count <= frames as usize && time - self.origin <= seconds;
        let (process, listing) = self.call("", "-c copy -f framecrc pipe:1").report()?;
        let (mut packets, is_whole) = take(ffmpeg::packets(listing), process, |count, packet| {
            is_wanted(count, packet.decoded_at)
        })?;

        if self.is_indexed() {
            packets.sort_by(|a, b| a.shown_at.total_cmp(&b.shown_at));
            // If the scan stopped early, reordered frames may still be missing among the last ones, so drop
            // those.
            packets.truncate(packets.len() - if is_whole { 0 } else { REORDERED });
            let end = packets
                .last()
                .filter(|_| is_whole)
                .map(|last| self.end(last.shown_at, last.duration));
            return Ok(self.table(packets.iter().map(|packet| packet.shown_at), end));
        }
        // In other containers, a packet may lack a timestamp, hold a single field, or decode to nothing.
        // Evenly spaced packets still prove a constant rate; any other file has to be decoded.
        let are_spaced = |per_frame: f64| {
            let time = |packet: &Packet| (packet.decoded_at - packets[0].decoded_at) * per_frame;
            (0..)
                .zip(&packets)
                .all(|(n, packet)| snap(time(packet), self.rate) == self.rate.time_of(n))
        };
        if are_spaced(1.0) || self.is_interlaced && are_spaced(2.0) {
            return Ok(self.rate.into());
        }
        let (process, timestamps) = self.timestamps()?;
        let (mut starts, is_whole) =
            take(timestamps, process, |count, &time| is_wanted(count, time))?;
        starts.sort_by(f64::total_cmp);
        // For a raw H.264 stream, newer versions of ffprobe report the field rate, which is twice the frame
        // rate.
        let (fields, seconds) = self.rate.fraction();
        if let Some(half) = FrameRate::new(fields.into(), 2 * u64::from(seconds))
            && (0..)
                .zip(&starts)
                .all(|(n, start)| snap(start - self.origin, half) == half.time_of(n))
        {
            return Ok(half.into());
        }
        let last = starts.last().filter(|_| is_whole);
        let end = last.map(|&start| self.end(start, 0.0));
        Ok(self.table(starts.into_iter(), end))
    }

    /// When the last frame ends. Its packet may give a default duration, where the track's length
    /// tells that the frame is held for longer.
    fn end(&self, start: f64, duration: f64) -> f64 {
        let duration =
            if duration > 0.0 { snap(duration, self.rate) } else { self.rate.time_of(1) };
        let end = self.origin + snap(start - self.origin, self.rate) + duration;
        let claimed = self.claimed_end.filter(|&claimed| claimed > end + duration / 2.0);
        claimed.unwrap_or(end)
    }

    /// Builds the frame times from ascending timestamps. Without an `end`, the last frame has the nominal
    /// duration.
    fn table(&self, starts: impl Iterator<Item = f64>, end: Option<f64>) -> FrameTimes {
        let time = |timestamp: f64| snap(timestamp - self.origin, self.rate);
        let (mut bounds, mut last) = (vec![0.0], 0.0);
        for start in starts.map(time) {
            if start > last + 10.0 * EPSILON {
                bounds.push(start);
                last = start;
            }
        }
        bounds.push(end.map(time).filter(|&end| end > last).unwrap_or(last + self.rate.time_of(1)));
        FrameTimes::new(self.rate, bounds)
    }
}

/// Collects the items of a report while they are wanted, plus a margin for reordering. Also returns whether
/// the report was read to its end.
fn take<T>(
    report: impl Iterator<Item = T>,
    mut process: Process,
    is_wanted: impl Fn(usize, &T) -> bool,
) -> Result<(Vec<T>, bool), Problem> {
    let (mut items, mut surplus) = (Vec::new(), 0);
    for item in report {
        surplus += usize::from(!is_wanted(items.len(), &item));
        if surplus > 3 * REORDERED {
            return Ok((items, false));
        }
        items.push(item);
    }
    process.wait()?;
    Ok((items, true))
}
