//! Builds the ffmpeg filters that convert decoded frames to the pixel format in which they are piped to vkfx.

use glam::UVec2;
use serde_json::Value;
use vkfx_assets::Alpha;

use super::stream::{Stream, Transport};
use super::{ACCURATE, SHORT_WHITE, gain};

const NEAREST: &str = "flags=neighbor+accurate_rnd+full_chroma_int";
/// Bilinear weights are never negative, so premultiplied colour cannot exceed alpha.
const BILINEAR: &str = "flags=bilinear+accurate_rnd+full_chroma_int";

/// Returns a filter chain, followed by ffmpeg's output options.
///
/// `probed` is ffprobe's description of the stream, and `unstretched` is its upright size before pixels are
/// made square. `is_joinable` is true for containers that can be concatenated, in which a later segment may
/// declare a different matrix or range.
pub fn options(
    stream: &Stream,
    probed: &Value,
    unstretched: UVec2,
    matrix: &str,
    is_joinable: bool,
) -> String {
    let is_tagged = probed["color_space"].as_str().is_some_and(|tag| tag != "unknown");
    let in_matrix = if is_tagged && is_joinable { "auto" } else { matrix };
    let resize = scale(stream.size, ACCURATE);
    match stream.transport {
        Transport::Planes(_) => {
            let (range, format) =
                if probed["color_range"] == "pc" { ("pc", "yuvj420p") } else { ("tv", "yuv420p") };
            // Naming a range or a matrix makes ffmpeg copy each frame, so only do it where necessary.
            let mut filter = resize;
            if is_joinable || range == "pc" {
                filter += &format!(":out_range={range}");
            }
            if in_matrix != matrix {
                filter += &format!(":in_color_matrix={in_matrix}:out_color_matrix={matrix}");
            }
            format!("{filter} -color_range {range} -pix_fmt {format}")
        }
        Transport::AlphaPlanes(_) => format!("{resize} -pix_fmt yuva420p"),
        Transport::Rgba8 | Transport::Rgba16 { .. } => {
            let format =
                if matches!(stream.transport, Transport::Rgba8) { "rgba" } else { "rgba64" };
            // Interpolation would mix the colour of transparent pixels into visible ones. So chroma
            // is repeated, and a stretch works on premultiplied colour.
            let has_alpha = stream.layout.alpha != Alpha::Ignored;
            let to_rgb = if has_alpha { scale(unstretched, NEAREST) } else { resize };
            let mut filters = format!("{to_rgb}:in_color_matrix={in_matrix}");
            if matches!(stream.transport, Transport::Rgba16 { from_yuv: true }) {
                filters += &format!(",{}", gain(SHORT_WHITE.recip()));
            }
            if has_alpha && stream.size != unstretched {
                let stretch = scale(stream.size, BILINEAR);
                filters += &format!(
                    ",format={format},format=gbrap16,premultiply=inplace=1,{stretch},\
                     format=gbrap16,unpremultiply=inplace=1"
                );
            }
            format!("{filters} -pix_fmt {format}")
        }
    }
}

/// A scale filter that scales the two fields of an interlaced frame separately.
fn scale(size: UVec2, flags: &str) -> String {
    format!("scale={}:{}:interl=-1:{flags}", size.x, size.y)
}
