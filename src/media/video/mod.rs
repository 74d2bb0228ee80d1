//! Video in and out, as raw frames through a pipe to the `ffmpeg` program.

mod decode;
mod encode;
mod stream;
pub(super) mod y4m;
mod yuv420;

pub use self::decode::{Frames, Video};
pub(super) use self::encode::{Codec, H264, LONGEST_SIDE, PRORES, VP9, VideoEncoder};

/// Without these, ffmpeg's conversions between YUV and RGB come out too dark.
const ACCURATE: &str = "flags=bicubic+accurate_rnd+full_chroma_int";

/// To and from YUV, ffmpeg takes the white of 16-bit RGB to be 255 · 256, a whole 8-bit code short.
const SHORT_WHITE: f64 = 65_280.0 / 65_535.0;

/// A filter that multiplies 16-bit colour, to make up for [`SHORT_WHITE`].
fn gain(factor: f64) -> String {
    format!("format=rgba64,colorchannelmixer=rr={factor}:gg={factor}:bb={factor}")
}
