//! Interprets ffprobe's description of a video stream: size, rotation, frame rate, pixel format and colour.

use glam::{DVec2, UVec2};
use serde_json::Value;
use vkfx_assets::Layout;

use super::yuv420::{Siting, Yuv420};
use super::{conversion, y4m};
use crate::color::ColorTag;
use crate::ffmpeg::{self, Probe};
use crate::{FrameRate, Problem, pixels};

/// Code points of ITU-T H.273, for the tags that differ visibly from sRGB.
const PRIMARIES: [(&str, u8); 3] = [("bt2020", 9), ("smpte431", 11), ("smpte432", 12)];
const TRANSFERS: [(&str, u8); 3] = [("linear", 8), ("smpte2084", 16), ("arib-std-b67", 18)];
const BT709: u8 = 1;

/// The pixel format in which the decoder delivers frames.
#[derive(Clone, Copy, Debug)]
pub enum Transport {
    /// Planar 8-bit 4:2:0 YUV, which this crate converts to RGBA.
    Planes(Yuv420),
    /// Like `Planes`, with a fourth plane for alpha.
    AlphaPlanes(Yuv420),
    Rgba8,
    Rgba16 {
        from_yuv: bool,
    },
}

/// A video's frames, as they will be once they are decoded and upright.
#[derive(Clone, Debug)]
pub struct Stream {
    pub size: UVec2,
    pub layout: Layout,
    pub rate: FrameRate,
    pub duration: Option<f64>,
    pub transport: Transport,
    pub color: ColorTag,
}

impl Stream {
    pub fn raw(file: &y4m::Reader) -> Result<Self, Problem> {
        let y4m::Header { size, rate, full_range, siting } = file.header;
        let yuv = Yuv420::untagged(size).sited(siting);
        let transport = Transport::Planes(if full_range { yuv.full_range() } else { yuv });
        Ok(Self {
            size,
            layout: pixels::opaque(Layout::SRGB8),
            rate,
            duration: Some(file.frames()? as f64 / rate.per_second()),
            transport,
            color: color_tag(&Value::Null),
        })
    }

    /// Describes one of a probe's streams. Also returns its [`conversion::options`].
    pub fn new(probe: &Probe, stream: &Value) -> Result<(Self, String), Problem> {
        let format = probe.pixel_format(stream);
        let format =
            format.ok_or_else(|| Problem::undecodable("ffmpeg cannot decode its video"))?;
        let has_alpha = has_alpha_track(stream) || format["flags"]["alpha"] == 1;
        let deep = format["components"][0]["bit_depth"].as_u64() > Some(8);
        let layout = if deep { Layout::SRGB16 } else { Layout::SRGB8 };

        let side = |name| stream[name].as_u64().unwrap_or(0) as u32;
        let stored = UVec2::new(side("width"), side("height"));
        let cropped = stored.saturating_sub(crop(stream));
        let (unstretched, size) =
            (upright(stream, cropped), upright(stream, square(stream, cropped)));
        pixels::count(stored).and(pixels::count(size))?;

        let matrix = matrix(stream, stored);
        let is_full = stream["color_range"] == "pc";
        // Each field of an interlaced frame has chroma of its own, which ffmpeg keeps apart.
        let transport = match planes(stream, matrix).filter(|_| !is_interlaced(stream)) {
            Some(yuv) if !has_alpha && is_full => Transport::Planes(yuv.full_range()),
            Some(yuv) if !has_alpha => Transport::Planes(yuv),
            Some(yuv) if size == unstretched && !is_full => Transport::AlphaPlanes(yuv),
            _ if deep => Transport::Rgba16 { from_yuv: format["flags"]["rgb"] == 0 },
            _ => Transport::Rgba8,
        };

        let duration = [stream, probe.container()].map(|s| ffmpeg::seconds(&s["duration"]));
        let described = Self {
            size,
            layout: pixels::with_alpha_if(has_alpha, layout),
            rate: frame_rate(stream),
            duration: duration[0].or(duration[1]),
            transport,
            color: color_tag(stream),
        };
        let is_joinable = probe.shared_clock().is_some();
        let options = conversion::options(&described, stream, unstretched, matrix, is_joinable);
        Ok((described, options))
    }

    /// The size in bytes of one frame, as the decoder delivers it.
    pub fn frame_bytes(&self) -> usize {
        let pixels = self.size.element_product() as usize;
        match self.transport {
            Transport::Planes(..) => Yuv420::frame_bytes(self.size),
            Transport::AlphaPlanes(_) => Yuv420::frame_bytes(self.size) + pixels,
            _ => pixels * self.layout.format.bytes_per_pixel(),
        }
    }
}

/// WebM keeps alpha beside the frames, where ffmpeg's usual decoders do not look.
pub fn has_alpha_track(stream: &Value) -> bool {
    ["alpha_mode", "ALPHA_MODE"].iter().any(|&tag| stream["tags"][tag] == "1")
}

pub fn is_interlaced(stream: &Value) -> bool {
    matches!(stream["field_order"].as_str(), Some("tt" | "bb" | "tb" | "bt"))
}

pub fn side_data(stream: &Value) -> impl Iterator<Item = &Value> {
    stream["side_data_list"].as_array().into_iter().flatten()
}

/// The timestamp at which a stream ends. QuickTime gives its duration, and Matroska has the end in
/// a tag, as `00:01:02.500`.
pub fn claimed_end(stream: &Value) -> Option<f64> {
    let tagged = stream["tags"]["DURATION"].as_str().and_then(|text| {
        text.split(':').try_fold(0.0, |sum, part| Some(sum * 60.0 + part.parse::<f64>().ok()?))
    });
    let start = ffmpeg::seconds(&stream["start_time"]).unwrap_or(0.0);
    ffmpeg::seconds(&stream["duration"]).map(|duration| start + duration).or(tagged)
}

fn color_tag(stream: &Value) -> ColorTag {
    let code = |table: &[(&str, u8)], tag: &str| {
        table.iter().find(|(name, _)| stream[tag] == *name).map_or(BT709, |&(_, code)| code)
    };
    ColorTag::Cicp {
        primaries: code(&PRIMARIES, "color_primaries"),
        transfer: code(&TRANSFERS, "color_transfer"),
        range: ColorTag::FULL_RANGE,
    }
}

/// The columns and rows that the container cuts off. ffmpeg reports them if it applies them.
fn crop(stream: &Value) -> UVec2 {
    let edge = |name| side_data(stream).find_map(|data| data[name].as_u64()).unwrap_or(0) as u32;
    let (first, last) = (["crop_left", "crop_top"], ["crop_right", "crop_bottom"]);
    UVec2::from(first.map(edge)).saturating_add(last.map(edge).into())
}

/// The size with square pixels.
fn square(stream: &Value, stored: UVec2) -> UVec2 {
    let aspect = stream["sample_aspect_ratio"].as_str().and_then(|ratio| {
        let (wide, tall) = ratio.split_once(':')?;
        Some(wide.parse::<f64>().ok()? / tall.parse::<f64>().ok()?).filter(|a| a.is_normal())
    });
    // Only ever enlarge an axis, so that no stored resolution is lost.
    let stretch = aspect.map_or(DVec2::ONE, |a| DVec2::new(a, a.recip()).max(DVec2::ONE));
    (stored.as_dvec2() * stretch).round().as_uvec2()
}

fn upright(stream: &Value, size: UVec2) -> UVec2 {
    if degrees(stream).rem_euclid(180) == 90 { UVec2::new(size.y, size.x) } else { size }
}

/// How far a player turns the picture.
fn degrees(stream: &Value) -> i64 {
    side_data(stream).find_map(|data| data["rotation"].as_i64()).unwrap_or(0)
}

/// The stream's frame rate. This is ffprobe's `r_frame_rate`, unless that appears to be a field rate or a
/// time base, in which case the average rate is used.
pub fn frame_rate(stream: &Value) -> FrameRate {
    let rate = |name| stream[name].as_str()?.parse::<FrameRate>().ok();
    let ticks = rate("r_frame_rate");
    let plausible = ticks.filter(|ticks| !is_interlaced(stream) && ticks.per_second() <= 240.0);
    // ffmpeg guesses `r_frame_rate` from a few timestamps. A guess below the average rate must be wrong.
    let mean = rate("avg_frame_rate");
    let is_enough =
        |ticks: &FrameRate| mean.is_none_or(|m| m.per_second() < 1.05 * ticks.per_second());
    plausible.filter(is_enough).or(mean).or(ticks).unwrap_or_default()
}

/// The YUV matrix, under ffmpeg's name for it.
fn matrix(stream: &Value, stored: UVec2) -> &'static str {
    match stream["color_space"].as_str().unwrap_or("unknown") {
        "bt709" => "bt709",
        "unknown" if Yuv420::is_hd(stored) => "bt709",
        "unknown" | "bt470bg" | "smpte170m" => "bt601",
        _ => "auto",
    }
}

fn planes(stream: &Value, matrix: &str) -> Option<Yuv420> {
    ["yuv420p", "yuvj420p", "yuva420p"].into_iter().find(|&name| stream["pix_fmt"] == name)?;
    let yuv = match matrix {
        "bt709" => Yuv420::BT709,
        "bt601" => Yuv420::BT601,
        _ => return None,
    };
    // After ffmpeg has rotated the planes, left-sited chroma is no longer on the left, so treat it as
    // centred.
    let is_left = stream["chroma_location"].as_str().is_some_and(|place| place.ends_with("left"));
    Some(yuv.sited(if is_left && degrees(stream) == 0 { Siting::Left } else { Siting::Centre }))
}
