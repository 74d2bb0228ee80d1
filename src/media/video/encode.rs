//! Video out.

use std::io::{PipeWriter, Write};

use glam::UVec2;

use super::yuv420::Yuv420;
use super::{ACCURATE, SHORT_WHITE, gain};
use crate::media::ffmpeg::{self, Call, Process};
use crate::media::pending::PendingFile;
use crate::media::{FrameRate, Problem, Sound, pixels};
use crate::{Bitmap, Layout};

/// H.264's limit, which serves for all.
pub const LONGEST_SIDE: u32 = 16_384;

/// A video format, in ffmpeg's words.
pub struct Codec {
    pub layout: Layout,
    feed: Feed,
    video: &'static str,
    sound: &'static str,
    container: &'static str,
}

pub const H264: Codec = Codec {
    layout: pixels::opaque(Layout::SRGB8),
    feed: Feed::Planes,
    video: "-c:v libx264 -preset veryfast -crf 17",
    sound: "-c:a aac -b:a 256k",
    container: "-f mp4 -movflags +faststart",
};

pub const VP9: Codec = Codec {
    layout: Layout::SRGB8,
    feed: Feed::Rgba8,
    video: "-c:v libvpx-vp9 -pix_fmt yuva420p -crf 22 -b:v 0 -deadline realtime -cpu-used 6 -row-mt 1",
    sound: "-c:a libopus -b:a 192k",
    container: "-f webm",
};

pub const PRORES: Codec = Codec {
    layout: Layout::SRGB16,
    feed: Feed::Rgba16,
    video: "-c:v prores_ks -pix_fmt yuva444p10le -profile:v 4444 -qscale:v 3 -vendor apl0",
    sound: "-c:a pcm_s24le",
    container: "-f mov",
};

/// The form in which frames cross the pipe.
enum Feed {
    /// BT.709 [`Yuv420`], of even width and height.
    Planes,
    Rgba8,
    Rgba16,
}

pub struct VideoEncoder {
    process: Process,
    pipe: PipeWriter,
    codec: &'static Codec,
    rate: FrameRate,
    sound: Option<Sound>,
}

impl VideoEncoder {
    pub fn new(
        output: &PendingFile,
        codec: &'static Codec,
        size: UVec2,
        rate: FrameRate,
        sound: Option<Sound>,
    ) -> Result<Self, Problem> {
        // Some versions take an encoder's tags from the frames, and others from its options.
        let tag = "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv";
        let to_yuv = format!("scale=out_color_matrix=bt709:out_range=tv:{ACCURATE},{tag}");
        let (size, pixel_format, filters) = match codec.feed {
            Feed::Planes => (size + size % 2, "yuv420p", tag.into()),
            Feed::Rgba8 => (size, "rgba", to_yuv),
            Feed::Rgba16 => (size, "rgba64", format!("{},{to_yuv}", gain(SHORT_WHITE))),
        };

        let (reader, pipe) = ffmpeg::wide_pipe()?;
        let process = Call::ffmpeg()
            .options(format!("-f rawvideo -pixel_format {pixel_format} -framerate {rate}"))
            .options(format!("-video_size {}x{} -i pipe:0 -vf {filters}", size.x, size.y))
            .options("-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv")
            .options(codec.video)
            .options(codec.container)
            .file(&if sound.is_some() { output.scratch_path() } else { output.path() })
            .stdin(reader)
            .spawn()?;
        Ok(Self { process, pipe, codec, rate, sound })
    }

    pub fn push(&mut self, frame: &Bitmap) -> Result<(), Problem> {
        let written = match self.codec.feed {
            Feed::Planes => self.pipe.write_all(&Yuv420::BT709.encode(frame)),
            Feed::Rgba8 | Feed::Rgba16 => self.pipe.write_all(frame.bytes()),
        };
        written.or_else(|broken_pipe| {
            self.process.wait()?;
            Err(broken_pipe.into())
        })
    }

    pub fn finish(mut self, output: &PendingFile, frames: u32) -> Result<(), Problem> {
        drop(self.pipe);
        wait_for_clean_exit(&mut self.process)?;
        let Some(sound) = self.sound else { return Ok(()) };

        // Only now is the length known. ffmpeg's own `-shortest` overshoots it.
        let length = self.rate.time_of(frames);
        let fit = format!("{},apad=whole_dur={length:.6},atrim=end={length:.6}", Sound::ALIGN);
        let call = sound
            .call()
            .input(&output.scratch_path())
            .options("-map 1:v -map 0:a:0 -map_metadata:g -1 -map_chapters -1 -c:v copy")
            .options(format!("-af {fit},aformat=channel_layouts=mono|stereo|5.1|7.1"))
            .options(self.codec.sound)
            .options(self.codec.container);
        wait_for_clean_exit(&mut call.file(&output.path()).spawn()?)
    }
}

/// Some versions of ffmpeg exit with success when the disk fills up during their last writes.
fn wait_for_clean_exit(process: &mut Process) -> Result<(), Problem> {
    match process.wait()? {
        log if log.contains("Error writing trailer") || log.contains("Error closing") => {
            Err(Problem::Encoder(log))
        }
        _ => Ok(()),
    }
}
