//! An animated GIF encoder that works in one pass, and keeps only two frames pending.

mod canvas;
mod dither;
mod palette;

use std::fs::File;
use std::io::{BufWriter, Write};
use std::ops::Range;
use std::path::Path;

use glam::UVec2;
use vkfx_assets::Bitmap;

use self::canvas::{Canvas, Patch};
use super::Problem;
use super::video::Extra;

/// Players stretch any delay below 2 centiseconds to 10.
const SHORTEST_DELAY: u64 = 2;

pub(super) struct GifEncoder {
    file: gif::Encoder<BufWriter<File>>,
    canvas: Canvas,
    /// The frame that is not yet painted, and its start in centiseconds. It is dropped if the animation ends
    /// before the frame has lasted `SHORTEST_DELAY`.
    waiting: Option<(Bitmap, u64)>,
    /// The last patch and its start. It is not written yet, because its delay and disposal depend on the next
    /// frame.
    painted: Option<(Patch, u64)>,
    shown: u32,
}

impl GifEncoder {
    /// Starts a GIF that plays so many times, or for ever if `plays` is 0.
    pub(super) fn new(
        path: &Path,
        size: UVec2,
        plays: u32,
        extensions: &[Extra],
    ) -> Result<Self, Problem> {
        let sink = BufWriter::new(File::create(path)?);
        let mut file =
            gif::Encoder::new(sink, size.x as u16, size.y as u16, &[]).map_err(Problem::encoder)?;
        // A GIF counts the repeats after its first play. With none, it has no loop block.
        let repeat = match plays.checked_sub(1) {
            Some(repeats) => gif::Repeat::Finite(repeats.try_into().unwrap_or(u16::MAX)),
            None => gif::Repeat::Infinite,
        };
        file.set_repeat(repeat).map_err(Problem::encoder)?;
        for extension in extensions {
            file.get_mut().write_all(&extension.bytes)?;
        }
        Ok(Self { file, canvas: Canvas::new(size), waiting: None, painted: None, shown: 0 })
    }

    /// Adds a frame that shows during `span`, in seconds.
    pub(super) fn push(&mut self, frame: &Bitmap, span: Range<f64>) -> Result<(), Problem> {
        let (mut start, end) = (centiseconds(span.start), centiseconds(span.end));
        // If this frame is long enough, delay its start so that the waiting frame gets its minimum delay.
        // Otherwise a short frame could displace a long one.
        if let Some((_, previous)) = self.waiting
            && end >= previous + 2 * SHORTEST_DELAY
        {
            start = start.max(previous + SHORTEST_DELAY);
        }
        self.paint_waiting(start)?;
        self.waiting.get_or_insert_with(|| (frame.clone(), start));
        Ok(())
    }

    /// Ends the animation at this time, and returns how many frames it shows.
    pub(super) fn finish(mut self, end: f64) -> Result<u32, Problem> {
        let end = centiseconds(end).max(SHORTEST_DELAY);
        self.paint_waiting(end)?;
        self.write_painted(end)?;
        self.file.into_inner().map_err(Problem::encoder)?.flush()?;
        Ok(self.shown)
    }

    fn paint_waiting(&mut self, now: u64) -> Result<(), Problem> {
        let due = self.waiting.take_if(|(_, start)| now >= *start + SHORTEST_DELAY);
        let Some((frame, start)) = due else { return Ok(()) };
        let patch = self.canvas.paint(&frame, self.painted.as_mut().map(|(patch, _)| patch));
        self.write_painted(start)?;
        self.painted = Some((patch, start));
        self.shown += 1;
        Ok(())
    }

    fn write_painted(&mut self, end: u64) -> Result<(), Problem> {
        let Some((patch, start)) = self.painted.take() else { return Ok(()) };
        // A delay has only 16 bits. For a longer one, repeat the patch, and apply the disposal only to the
        // last copy.
        let (mut frame, mut left) = (patch.into_frame(), end - start);
        let disposal = frame.dispose;
        while left > 0 {
            frame.delay = left.try_into().unwrap_or(u16::MAX - SHORTEST_DELAY as u16);
            left -= u64::from(frame.delay);
            frame.dispose = if left > 0 { gif::DisposalMethod::Keep } else { disposal };
            self.file.write_frame(&frame).map_err(Problem::encoder)?;
        }
        Ok(())
    }
}

/// Rounding each frame's start, not its length, keeps errors from adding up.
fn centiseconds(seconds: f64) -> u64 {
    (seconds * 100.0).round() as u64
}
