//! What a video stream's tags mean.

use glam::{DVec2, UVec2};
use serde_json::Value;

use super::y4m;
use super::yuv420::{Siting, Yuv420};
use crate::Layout;
use crate::media::color::ColorTag;
use crate::media::ffmpeg::{self, Probe};
use crate::media::{FrameRate, Problem, pixels};

/// Code points of ITU-T H.273, for the tags that differ visibly from sRGB.
const PRIMARIES: [(&str, u8); 3] = [("bt2020", 9), ("smpte431", 11), ("smpte432", 12)];
const TRANSFERS: [(&str, u8); 3] = [("linear", 8), ("smpte2084", 16), ("arib-std-b67", 18)];
const BT709: u8 = 1;

/// The form in which frames cross the pipe.
#[derive(Clone, Copy, Debug)]
pub enum Transport {
    /// As they are, under ffmpeg's name for them.
    Planes(&'static str, Yuv420),
    Rgba8,
    Rgba16 {
        from_yuv: bool,
    },
}

/// A stream, as it will be once ffmpeg has decoded it and turned it upright.
#[derive(Clone, Debug)]
pub struct Stream {
    pub index: u64,
    pub size: UVec2,
    pub layout: Layout,
    pub rate: FrameRate,
    pub duration: Option<f64>,
    /// The seconds by which the first frame follows the start of the file.
    pub delay: f64,
    /// The first frame's timestamp, if the container has an index that makes seeking reliable.
    pub seek_origin: Option<i64>,
    /// The options for the input, where the usual ones would lose alpha or read other files.
    pub decoder: &'static str,
    pub matrix: &'static str,
    pub transport: Transport,
    pub color: ColorTag,
}

impl Stream {
    pub fn raw(file: &y4m::Reader) -> Result<Self, Problem> {
        let y4m::Header { size, rate, full_range, siting } = file.header;
        let yuv = Yuv420::untagged(size).sited(siting);
        let transport = match full_range {
            true => Transport::Planes("yuvj420p", yuv.full_range()),
            false => Transport::Planes("yuv420p", yuv),
        };
        Ok(Self {
            index: 0,
            size,
            layout: pixels::opaque(Layout::SRGB8),
            rate,
            duration: Some(file.frames()? as f64 / rate.per_second()),
            delay: 0.0,
            seek_origin: None,
            decoder: "",
            matrix: "auto",
            transport,
            color: ColorTag::Cicp {
                primaries: BT709,
                transfer: BT709,
                range: ColorTag::FULL_RANGE,
            },
        })
    }

    pub fn new(probe: &Probe) -> Result<Self, Problem> {
        let stream = probe.stream("video").ok_or(Problem::Unsuitable("it has no video"))?;
        let format = probe.pixel_format(stream);
        let format =
            format.ok_or_else(|| Problem::undecodable("ffmpeg cannot decode its video"))?;
        let container = probe.container();

        let has_alpha_track =
            ["alpha_mode", "ALPHA_MODE"].iter().any(|&tag| stream["tags"][tag] == "1");
        let decoder = match stream["codec_name"].as_str() {
            Some("vp8") if has_alpha_track => "-c:v libvpx",
            Some("vp9") if has_alpha_track => "-c:v libvpx-vp9",
            _ if container["format_name"] == "image2" => ffmpeg::NO_PATTERN,
            _ => "",
        };
        let deep = format["components"][0]["bit_depth"].as_u64() > Some(8);
        let layout = if deep { Layout::SRGB16 } else { Layout::SRGB8 };

        let side = |name| stream[name].as_u64().unwrap_or(0) as u32;
        let stored = UVec2::new(side("width"), side("height"));
        let size = displayed_size(stream, stored);
        pixels::count(stored).and(pixels::count(size))?;

        let matrix = matrix(stream, stored);
        let transport = match planes(stream, matrix) {
            Some(planes) if !has_alpha_track => planes,
            _ if deep => Transport::Rgba16 { from_yuv: format["flags"]["rgb"] == 0 },
            _ => Transport::Rgba8,
        };

        let start = |section: &Value| ffmpeg::seconds(&section["start_time"]).unwrap_or(0.0);
        let name = container["format_name"].as_str().unwrap_or_default();
        let is_indexed = name.starts_with("mov,") || name.starts_with("matroska");
        let code = |table: &[(&str, u8)], tag: &str| {
            table.iter().find(|(name, _)| stream[tag] == *name).map_or(BT709, |&(_, code)| code)
        };
        Ok(Self {
            index: stream["index"].as_u64().unwrap_or(0),
            size,
            layout: pixels::with_alpha_if(has_alpha_track || format["flags"]["alpha"] == 1, layout),
            rate: frame_rate(stream),
            duration: [stream, container].iter().find_map(|s| ffmpeg::seconds(&s["duration"])),
            delay: start(stream) - start(container),
            seek_origin: stream["start_pts"].as_i64().filter(|_| is_indexed),
            decoder,
            matrix,
            transport,
            color: ColorTag::Cicp {
                primaries: code(&PRIMARIES, "color_primaries"),
                transfer: code(&TRANSFERS, "color_transfer"),
                range: ColorTag::FULL_RANGE,
            },
        })
    }
}

/// The size with square pixels, upright.
fn displayed_size(stream: &Value, stored: UVec2) -> UVec2 {
    let aspect = stream["sample_aspect_ratio"].as_str().and_then(|ratio| {
        let (wide, tall) = ratio.split_once(':')?;
        Some(wide.parse::<f64>().ok()? / tall.parse::<f64>().ok()?).filter(|a| a.is_normal())
    });
    // Stretching, never squeezing, keeps every stored pixel.
    let stretch = aspect.map_or(DVec2::ONE, |a| DVec2::new(a, a.recip()).max(DVec2::ONE));
    let size = (stored.as_dvec2() * stretch).round().as_uvec2();

    if degrees(stream).rem_euclid(180) == 90 { UVec2::new(size.y, size.x) } else { size }
}

/// How far a player turns the picture.
fn degrees(stream: &Value) -> i64 {
    let mut side_data = stream["side_data_list"].as_array().into_iter().flatten();
    side_data.find_map(|data| data["rotation"].as_i64()).unwrap_or(0)
}

/// The rate on whose ticks every frame falls, unless that counts fields or is a mere clock.
fn frame_rate(stream: &Value) -> FrameRate {
    let rate = |name| stream[name].as_str()?.parse::<FrameRate>().ok();
    let interlaced = matches!(stream["field_order"].as_str(), Some("tt" | "bb" | "tb" | "bt"));
    let ticks = rate("r_frame_rate");
    let plausible = ticks.filter(|ticks| !interlaced && ticks.per_second() <= 240.0);
    plausible.or(rate("avg_frame_rate")).or(ticks).unwrap_or_default()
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

fn planes(stream: &Value, matrix: &str) -> Option<Transport> {
    let name = ["yuv420p", "yuvj420p"].into_iter().find(|&name| stream["pix_fmt"] == name)?;
    let yuv = match matrix {
        "bt709" => Yuv420::BT709,
        "bt601" => Yuv420::BT601,
        _ => return None,
    };
    // Turning the planes takes their left edge elsewhere.
    let is_left = stream["chroma_location"].as_str().is_some_and(|place| place.ends_with("left"));
    let yuv =
        yuv.sited(if is_left && degrees(stream) == 0 { Siting::Left } else { Siting::Centre });
    Some(Transport::Planes(
        name,
        if stream["color_range"] == "pc" { yuv.full_range() } else { yuv },
    ))
}
