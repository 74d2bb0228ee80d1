//! Encodes video by piping frames to ffmpeg.

use std::io::{PipeWriter, Write};

use glam::UVec2;
use vkfx_assets::pending::PendingFile;
use vkfx_assets::{Bitmap, Layout};

use super::carry::Plan;
use super::mux::Mux;
use super::yuv420::Yuv420;
use super::{ACCURATE, FrameTimes, SHORT_WHITE, gain};
use crate::ffmpeg::{self, Call, Process};
use crate::{Problem, Sound, pixels};

/// H.264's limit on the width and height, which is applied to all video formats.
pub const LONGEST_SIDE: u32 = 16_384;

/// The time base for variable frame rates. Milliseconds, and the frame durations of all common rates, are
/// whole numbers of these ticks.
const TICKS_A_SECOND: u32 = 120_000;

/// The ffmpeg options and the capabilities of one video output format.
pub struct Codec {
    pub layout: Layout,
    feed: Feed,
    video: &'static str,
    pub(super) picture_tags: &'static str,
    pub(super) sound: &'static str,
    pub(super) subtitles: &'static str,
    pub(super) container: &'static str,
    /// The codecs that the container takes for further video tracks, and for a cover.
    pub(super) other_videos: &'static [&'static str],
    pub(super) covers: &'static [&'static str],
    /// The tags that the container has standard fields for, or `None` if it accepts any tag.
    known_tags: Option<&'static str>,
}

pub const H264: Codec = Codec {
    layout: pixels::opaque(Layout::SRGB8),
    feed: Feed::Planes,
    video: "-c:v libx264 -preset veryfast -crf 17",
    picture_tags: "",
    sound: "-c:a aac -b:a 256k",
    subtitles: "mov_text",
    container: "mp4",
    other_videos: &["av1", "h264", "hevc", "mjpeg", "mpeg2video", "mpeg4", "vp9"],
    covers: &["bmp", "mjpeg", "png"],
    known_tags: Some(
        "album album_artist artist comment compilation composer copyright creation_time date \
         description disc episode_id episode_sort gapless_playback genre grouping hd_video keywords \
         location lyrics media_type network season_number show synopsis timecode title track",
    ),
};

pub const VP9: Codec = Codec {
    layout: Layout::SRGB8,
    feed: Feed::AlphaPlanes,
    video: "-c:v libvpx-vp9 -crf 22 -b:v 0 -deadline realtime -cpu-used 6 -row-mt 1 \
            -chroma_sample_location left",
    picture_tags: "-metadata:s:0 alpha_mode=1",
    sound: "-c:a libopus -b:a 192k",
    subtitles: "webvtt",
    container: "webm",
    other_videos: &["av1", "vp8", "vp9"],
    covers: &[],
    known_tags: None,
};

pub const PRORES: Codec = Codec {
    layout: Layout::SRGB16,
    feed: Feed::Rgba16,
    video: "-c:v prores_ks -pix_fmt yuva444p10le -profile:v 4444 -qscale:v 3 -vendor apl0",
    picture_tags: "",
    sound: "-c:a pcm_s24le",
    subtitles: "mov_text",
    container: "mov",
    other_videos: &["h264", "hevc", "mjpeg", "mpeg2video", "mpeg4", "png", "prores", "qtrle"],
    covers: &[],
    known_tags: Some(
        "album artist comment copyright creation_time date genre keywords location make model \
         timecode title",
    ),
};

impl Codec {
    /// Whether the container is MP4 or QuickTime, which share their structure.
    pub(super) fn is_quicktime(&self) -> bool {
        self.known_tags.is_some()
    }

    /// Whether a tag of this name, in lower case, is written without further options.
    pub(super) fn has_place_for(&self, tag: &str) -> bool {
        self.known_tags.is_none_or(|known| known.split(' ').any(|name| name == tag))
    }

    /// With `any_tags`, QuickTime writes tags of any name, in a form that fewer players read.
    pub(super) fn container_options(&self, any_tags: bool) -> String {
        let flags = match (self.container, any_tags) {
            ("mp4", false) => "-movflags +faststart",
            ("mp4", true) => "-movflags +faststart+use_metadata_tags",
            ("mov", true) => "-movflags +use_metadata_tags",
            _ => "",
        };
        format!("{flags} -f {}", self.container)
    }
}

/// The pixel format in which frames are piped to ffmpeg.
enum Feed {
    /// BT.709 [`Yuv420`], of even width and height.
    Planes,
    /// BT.709 [`Yuv420`] with an alpha plane, of any size.
    AlphaPlanes,
    Rgba16,
}

pub struct VideoEncoder {
    process: Process,
    pipe: PipeWriter,
    /// Whether each frame is preceded by an IVF header with its timestamp, as a variable frame rate needs.
    is_timed: bool,
    mux: Mux,
}

impl VideoEncoder {
    pub fn new(
        output: &PendingFile,
        codec: &'static Codec,
        size: UVec2,
        times: &FrameTimes,
        sound: Option<Sound>,
        plan: Plan,
    ) -> Result<Self, Problem> {
        // Some versions take an encoder's tags from the frames, and others from its options.
        let tag = "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv";
        let to_yuv = format!("scale=out_color_matrix=bt709:out_range=tv:{ACCURATE},{tag}");
        // The pixel format has a name, and a code of four characters.
        let (size, (name, code), filters) = match codec.feed {
            Feed::Planes => (size + size % 2, ("yuv420p", b"I420"), tag.into()),
            Feed::AlphaPlanes => (size, ("yuva420p", b"Y4\x0b\x08"), tag.into()),
            Feed::Rgba16 => {
                let code = if cfg!(target_endian = "little") { b"RBA@" } else { b"@RBA" };
                (size, ("rgba64", code), format!("{},{to_yuv}", gain(SHORT_WHITE)))
            }
        };
        let rate = times.rate();
        // ffmpeg would give every frame the same duration, and so misplace the end.
        let durations = times.count().map(|count| {
            let last = times.span(count - 1);
            let last = format!("{:.6}/TB+0.5", last.end - last.start);
            format!("-bsf:0 setts=duration=if(gt(NEXT_PTS\\,PTS)\\,NEXT_PTS-PTS\\,floor({last}))")
        });
        let (input, timing) = match &durations {
            None => {
                let frames = format!("-pixel_format {name} -video_size {}x{}", size.x, size.y);
                (format!("-f rawvideo {frames} -framerate {rate}"), String::new())
            }
            Some(durations) => {
                // MP4 keeps durations in the order of decoding, so frames must not be reordered.
                let order = format!("-bf 0 -x264-params fps={rate}");
                let order = if codec.container == "mp4" { &order } else { "" };
                let clock = format!("-fps_mode passthrough -enc_time_base 1/{TICKS_A_SECOND}");
                ("-f ivf -c:v rawvideo".into(), format!("{clock} {order} {durations}"))
            }
        };
        let mux = Mux { codec, sound, plan, durations };

        let (reader, mut pipe) = ffmpeg::wide_pipe()?;
        if !times.is_steady() {
            pipe.write_all(&ivf_header(code, size))?;
        }
        let process = Call::ffmpeg()
            .options(format!("{input} -i pipe:0 -vf {filters} {timing}"))
            .options("-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv")
            .options(codec.video)
            .options(codec.container_options(false))
            .file(&if mux.is_needed() { output.scratch_path() } else { output.path() })
            .stdin(reader)
            .spawn()?;
        Ok(Self { process, pipe, is_timed: !times.is_steady(), mux })
    }

    /// Adds a frame that starts at this time.
    pub fn push(&mut self, frame: &Bitmap, start: f64) -> Result<(), Problem> {
        let bytes = match self.mux.codec.feed {
            Feed::Planes => &Yuv420::BT709.encode(frame),
            Feed::AlphaPlanes => &Yuv420::BT709.encode_with_alpha(frame),
            Feed::Rgba16 => frame.bytes(),
        };
        let ticks = (start * f64::from(TICKS_A_SECOND)).round() as u64;
        let header = [&(bytes.len() as u32).to_le_bytes()[..], &ticks.to_le_bytes()].concat();
        let header = if self.is_timed { &header[..] } else { &[] };
        self.pipe.write_all(header).and_then(|()| self.pipe.write_all(bytes)).or_else(
            |broken_pipe| {
                self.process.wait()?;
                Err(broken_pipe.into())
            },
        )
    }

    /// Completes a file whose frames last so many seconds.
    pub fn finish(mut self, output: &PendingFile, length: f64) -> Result<(), Problem> {
        drop(self.pipe);
        self.process.wait_for_output()?;
        match self.mux.is_needed() {
            true => self.mux.run(&output.scratch_path(), length, &output.path()),
            false => Ok(()),
        }
    }
}

/// IVF is the simplest container with timestamps. Each frame follows its length and its time.
fn ivf_header(pixel_format: &[u8; 4], size: UVec2) -> Vec<u8> {
    let (version_and_length, size) = (32 << 16, size.x | size.y << 16);
    let (start, code) = (u32::from_le_bytes(*b"DKIF"), u32::from_le_bytes(*pixel_format));
    [start, version_and_length, code, size, TICKS_A_SECOND, 1, 0, 0].map(u32::to_le_bytes).concat()
}
