//! Animated GIF out, in one pass that holds two frames.

mod canvas;
mod dither;
mod palette;

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use glam::UVec2;

use self::canvas::{Canvas, Patch};
use super::{FrameRate, Problem};
use crate::Bitmap;

/// Players stretch any delay below 2 centiseconds to 10.
const SHORTEST_DELAY: u64 = 2;

pub(super) struct GifEncoder {
    file: gif::Encoder<BufWriter<File>>,
    rate: FrameRate,
    canvas: Canvas,
    /// A frame and its start. It is dropped if the animation ends before its shortest delay does.
    waiting: Option<(Bitmap, u64)>,
    /// The last patch and its start. Its delay and its disposal depend on the next.
    painted: Option<(Patch, u64)>,
}

impl GifEncoder {
    pub(super) fn new(path: &Path, size: UVec2, rate: FrameRate) -> Result<Self, Problem> {
        let sink = BufWriter::new(File::create(path)?);
        let mut file =
            gif::Encoder::new(sink, size.x as u16, size.y as u16, &[]).map_err(Problem::encoder)?;
        file.set_repeat(gif::Repeat::Infinite).map_err(Problem::encoder)?;
        Ok(Self { file, rate, canvas: Canvas::new(size), waiting: None, painted: None })
    }

    /// Rounding each frame's start, not its length, keeps errors from adding up.
    fn centiseconds(&self, frame: u32) -> u64 {
        (self.rate.time_of(frame) * 100.0).round() as u64
    }

    pub(super) fn push(&mut self, frame: &Bitmap, number: u32) -> Result<(), Problem> {
        let start = self.centiseconds(number);
        self.paint_waiting(start)?;
        self.waiting.get_or_insert_with(|| (frame.clone(), start));
        Ok(())
    }

    pub(super) fn finish(mut self, frames: u32) -> Result<(), Problem> {
        let end = self.centiseconds(frames).max(SHORTEST_DELAY);
        self.paint_waiting(end)?;
        self.write_painted(end)?;
        Ok(self.file.into_inner().map_err(Problem::encoder)?.flush()?)
    }

    fn paint_waiting(&mut self, now: u64) -> Result<(), Problem> {
        let due = self.waiting.take_if(|(_, start)| now >= *start + SHORTEST_DELAY);
        let Some((frame, start)) = due else { return Ok(()) };
        let patch = self.canvas.paint(&frame, self.painted.as_mut().map(|(patch, _)| patch));
        self.write_painted(start)?;
        self.painted = Some((patch, start));
        Ok(())
    }

    fn write_painted(&mut self, end: u64) -> Result<(), Problem> {
        let Some((patch, start)) = self.painted.take() else { return Ok(()) };
        let frame = gif::Frame { delay: (end - start) as u16, ..patch.into_frame() };
        self.file.write_frame(&frame).map_err(Problem::encoder)
    }
}
