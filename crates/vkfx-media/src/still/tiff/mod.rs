//! TIFF: which page makes the picture, and what else the file holds.

mod models;
mod samples;
mod write;

use glam::UVec2;
use half::f16;

pub use self::write::encode;
use vkfx_assets::{Alpha, ColorSpace, Format, Layout};

use super::content::CAMERA_RAW;
use super::metadata::exif::{self, Exif};
use super::metadata::ifd::{Directory, Reader};
use super::{Decoded, Header, Metadata, Source};
use crate::{Problem, pixels};

const SUBFILE_TYPE: u16 = 254;
const WIDTH: u16 = 256;
const HEIGHT: u16 = 257;
const BITS_PER_SAMPLE: u16 = 258;
const COMPRESSION: u16 = 259;
const PHOTOMETRIC: u16 = 262;
const FILL_ORDER: u16 = 266;
const DESCRIPTION: u16 = 270;
const SAMPLES_PER_PIXEL: u16 = 277;
const PLANAR: u16 = 284;
const PREDICTOR: u16 = 317;
const COLOR_MAP: u16 = 320;
const SUB_DIRECTORIES: u16 = 330;
const EXTRA_SAMPLES: u16 = 338;
const SAMPLE_FORMAT: u16 = 339;
const SUBSAMPLING: u16 = 530;
const BLACK_AND_WHITE: u16 = 532;
pub const XMP: u16 = 700;
pub const IPTC: u16 = 33723;
pub const PHOTOSHOP: u16 = 34377;
pub const ICC_PROFILE: u16 = 34675;
const PHOTOSHOP_LAYERS: u16 = 37724;
const DNG_VERSION: u16 = 50706;

/// The most thumbnail pages that are skipped in search of the main picture.
const MAX_SKIPPED_PAGES: usize = 8;

/// TIFF's photometric interpretations.
#[derive(Clone, Copy, PartialEq)]
enum Model {
    WhiteIsZero,
    Grey,
    Rgb,
    Palette,
    Cmyk,
    YCbCr,
}

/// The first page that is not a reduced copy.
struct Page {
    offset: u64,
    fields: Directory,
    size: UVec2,
    bits: u32,
    is_float: bool,
    channels: usize,
    model: Model,
    /// The channel that holds alpha, and its kind.
    alpha: Option<(usize, Alpha)>,
}

impl Page {
    fn find(reader: &mut Reader<&mut Source>) -> Result<Self, Problem> {
        let cut_short = |_| Problem::undecodable("its directory is cut short");
        let is_reduced = |fields: &Directory| fields.integer(SUBFILE_TYPE).unwrap_or(0) & 1 == 1;
        let mut offset = reader.first;
        let mut fields = reader.directory(offset).map_err(cut_short)?;
        if fields.has(DNG_VERSION) || (is_reduced(&fields) && fields.has(SUB_DIRECTORIES)) {
            return Err(Problem::UnsupportedFormat(CAMERA_RAW));
        }
        for _ in 0..MAX_SKIPPED_PAGES {
            if is_reduced(&fields) && fields.next != 0 {
                offset = fields.next;
                fields = reader.directory(offset).map_err(cut_short)?;
            }
        }

        let (model, colors) = match fields.integer(PHOTOMETRIC) {
            Some(0) => (Model::WhiteIsZero, 1),
            Some(1) => (Model::Grey, 1),
            Some(2) => (Model::Rgb, 3),
            Some(3) => (Model::Palette, 1),
            Some(5) => (Model::Cmyk, 4),
            Some(6) => (Model::YCbCr, 3),
            Some(8..=10) => return Err(Problem::UnsupportedFormat("CIELAB TIFF")),
            Some(32803 | 34892) => return Err(Problem::UnsupportedFormat(CAMERA_RAW)),
            Some(32844 | 32845) => return Err(Problem::UnsupportedFormat("LogLuv TIFF")),
            _ => return Err(Problem::undecodable("it names no known colour model")),
        };
        let channels = fields.integer(SAMPLES_PER_PIXEL).unwrap_or(1) as usize;
        let bits = fields.integer(BITS_PER_SAMPLE).unwrap_or(1);
        let is_float = match (fields.integer(SAMPLE_FORMAT).unwrap_or(1), bits) {
            (1 | 4, 1 | 2 | 4 | 8 | 16) => false,
            (1 | 4, 32) if model != Model::Palette => false,
            (3, 16 | 32 | 64) if matches!(model, Model::Grey | Model::Rgb) => true,
            (2, _) => return Err(Problem::UnsupportedFormat("signed-integer TIFF")),
            _ => {
                return Err(Problem::undecodable(format_args!(
                    "it has {bits}-bit samples of that type"
                )));
            }
        };
        if !(colors..=usize::from(u16::MAX)).contains(&channels) {
            return Err(Problem::undecodable("it has too few channels for its colour model"));
        }
        let alpha = match fields.get(EXTRA_SAMPLES) {
            Some(kinds) => (colors..channels).zip(kinds.numbers()).find_map(|(channel, kind)| {
                match kind as u32 {
                    1 => Some((channel, Alpha::Premultiplied)),
                    2 => Some((channel, Alpha::Straight)),
                    _ => None,
                }
            }),
            // Old writers omit the `ExtraSamples` field from RGBA files.
            None => (model == Model::Rgb && channels == 4).then_some((3, Alpha::Straight)),
        };
        let size = UVec2::from([WIDTH, HEIGHT].map(|tag| fields.integer(tag).unwrap_or(0)));
        Ok(Self { offset, fields, size, bits, is_float, channels, model, alpha })
    }

    fn stored(&self) -> Format {
        match (self.is_float, self.bits) {
            (true, 16) => Format::RgbaF16,
            (true, _) => Format::RgbaF32,
            (false, ..=8) => Format::Rgba8,
            (false, _) => Format::Rgba16,
        }
    }

    fn colors(&self) -> usize {
        match self.model {
            Model::WhiteIsZero | Model::Grey | Model::Palette => 1,
            Model::Rgb | Model::YCbCr => 3,
            Model::Cmyk => 4,
        }
    }
}

pub fn header(mut source: Source) -> Result<Header, Problem> {
    let page = Page::find(&mut Reader::new(&mut source).map_err(Problem::undecodable)?)?;
    Ok(Header::still(page.size, page.stored()))
}

pub fn decode(mut source: Source) -> Result<Decoded, Problem> {
    let mut reader = Reader::new(&mut source).map_err(Problem::undecodable)?;
    let page = Page::find(&mut reader)?;
    pixels::count(page.size)?;
    let mut metadata = metadata(&page, &mut reader);
    let patches = samples::patches(&page, &reader);

    let (size, stored) = (page.size, page.stored());
    let layout =
        Layout::new(stored, ColorSpace::Srgb, page.alpha.map_or(Alpha::Ignored, |(_, kind)| kind));
    let mut coverage = None;
    let mut wide = |samples: &[u16]| {
        coverage = page.alpha_of_inks(samples);
        page.codes(samples, u16::MAX, |code| code as u16)
    };
    let mut bitmap = match (page.is_float, page.bits) {
        (true, 16) => page.floats::<f16>(&samples::read(source, &page, patches)?, f32::from),
        (true, 32) => page.floats::<f32>(&samples::read(source, &page, patches)?, |value| value),
        (true, _) => {
            page.floats::<f64>(&samples::read(source, &page, patches)?, |value| value as f32)
        }
        (false, 16) => pixels::bitmap(size, layout, wide(&samples::read(source, &page, patches)?)?),
        (false, 32) => {
            let samples = samples::read::<u32>(source, &page, patches)?;
            pixels::bitmap(
                size,
                layout,
                wide(&Vec::from_iter(samples.iter().map(|s| (s >> 16) as u16)))?,
            )
        }
        (false, _) => {
            let samples = samples::read(source, &page, patches)?;
            coverage = page.alpha_of_inks(&samples);
            pixels::bitmap(size, layout, page.codes(&samples, u8::MAX, |code| code as u8)?)
        }
    };

    let profile = page.fields.get(ICC_PROFILE).map(|field| field.bytes.clone());
    if page.model == Model::Cmyk {
        bitmap = page.with_alpha(metadata.convert_inks(&bitmap, profile), coverage);
    } else {
        metadata.set_profile(profile, matches!(page.model, Model::Grey | Model::WhiteIsZero));
    }
    Ok(Decoded { bitmap, stored, metadata })
}

fn metadata(page: &Page, reader: &mut Reader<&mut Source>) -> Metadata {
    let (mut metadata, mut fields) = (Metadata::default(), page.fields.clone());
    let read_channels = page.colors() + usize::from(page.alpha.is_some());
    let unread = [
        (fields.next != 0 || page.offset != reader.first, "other pages"),
        (fields.has(SUB_DIRECTORIES), "sub-images"),
        (fields.has(PHOTOSHOP_LAYERS), "Photoshop layers"),
        (page.channels > read_channels, "extra channels"),
        (page.bits > if page.is_float { 32 } else { 16 }, "the low bits of the samples"),
    ];
    metadata
        .unread
        .extend(unread.iter().filter(|(is_there, _)| *is_there).map(|(_, name)| name.to_string()));
    metadata.has_associated_alpha = matches!(page.alpha, Some((_, Alpha::Premultiplied)));
    metadata.set_orientation(fields.integer(exif::ORIENTATION));
    // Python's `tifffile` stores the array's shape in the description, and trusts it over the other fields.
    // It may be wrong for the output, so drop it.
    let is_only_shape =
        |text: &[u8]| text.starts_with(b"{\"shape\": [") && !text.windows(2).any(|w| w == b"],");
    if fields.get(DESCRIPTION).is_some_and(|description| is_only_shape(&description.bytes)) {
        fields.take(DESCRIPTION);
    }
    metadata.set_exif(Exif::new(reader, fields));
    metadata
}
