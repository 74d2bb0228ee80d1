//! Conversion from the colour space that a file declares to sRGB.
//!
//! Converted pictures keep the sRGB curve, so that they behave like any other in gamma space. They
//! are floats, so that nothing bands and colours outside sRGB survive below 0 and above 1.

mod primaries;
mod shaper;

use glam::{DMat3, Mat3, Vec3};
use half::f16;
use moxcms::{
    CicpColorPrimaries, CicpProfile, ColorProfile, DataColorSpace, MatrixCoefficients,
    ToneReprCurve, TransferCharacteristics,
};
use rayon::prelude::*;
use vkfx_param::decode_srgb;

pub(super) use self::primaries::Primaries;
use self::shaper::Shaper;
use super::{Problem, pixels};
use crate::{Bitmap, Format, Layout};

/// The signal levels of diffuse white in HDR television (ITU-R BT.2408), which become 1.
const PQ_WHITE: f64 = 0.580_69;
const HLG_WHITE: f64 = 0.75;

/// What a file says about its colours.
#[derive(Clone, Debug)]
pub(super) enum ColorTag {
    /// Nothing, or that they are sRGB.
    None,
    /// An ICC profile.
    Icc(Vec<u8>),
    /// The code points of ITU-T H.273, and the stored values of black and white.
    Cicp { primaries: u8, transfer: u8, range: [f32; 2] },
    /// Integer samples, whose light is their value to this power.
    Power { exponent: f32, primaries: Primaries },
    /// Float samples of linear light.
    Linear(Primaries),
}

impl ColorTag {
    /// The range of samples that use every code.
    pub(super) const FULL_RANGE: [f32; 2] = [0.0, 1.0];

    /// A grey profile on a colour picture is a leftover, which viewers ignore.
    pub(super) fn from_profile(profile: Option<Vec<u8>>, is_grey: bool) -> Self {
        let fits = |profile: &Vec<u8>| is_grey || profile.get(16..20) != Some(b"GRAY");
        profile.filter(fits).map_or(Self::None, Self::Icc)
    }
}

/// A way to sRGB, prepared once for any number of pictures.
pub(super) enum Conversion {
    None,
    Shaper(Shaper),
    Matrix(Mat3),
    /// A profile made of lookup tables, as printers and scanners have.
    Tables(Box<ColorProfile>),
}

impl Conversion {
    pub(super) fn new(tag: &ColorTag) -> Result<Self, Problem> {
        Ok(match *tag {
            ColorTag::None => Self::None,
            ColorTag::Icc(ref bytes) => Self::from_profile(parse(bytes)?)?,
            ColorTag::Cicp { primaries, transfer, range } => {
                Self::from_cicp(primaries, transfer, range)
            }
            // PNG prescribes a power of 2.2 as the way to spell sRGB's curve.
            ColorTag::Power { exponent, primaries } if (exponent - 2.2).abs() < 0.05 => {
                Self::shaped(|_, value| decode_srgb(value), primaries.to_rec709())
            }
            ColorTag::Power { exponent, primaries } => {
                Self::shaped(|_, value| value.powf(exponent), primaries.to_rec709())
            }
            ColorTag::Linear(primaries) => primaries.to_rec709().map_or(Self::None, Self::Matrix),
        })
    }

    fn shaped(curve: impl Fn(usize, f32) -> f32, matrix: Option<Mat3>) -> Self {
        Shaper::new(curve, matrix).map_or(Self::None, Self::Shaper)
    }

    fn from_profile(profile: ColorProfile) -> Result<Self, Problem> {
        let (curves, matrix) = match profile.color_space {
            DataColorSpace::Gray => ([&profile.gray_trc; 3], None),
            DataColorSpace::Rgb if profile.is_matrix_shaper() => {
                ([&profile.red_trc, &profile.green_trc, &profile.blue_trc], matrix_of(&profile))
            }
            DataColorSpace::Rgb => return Ok(Self::Tables(profile.into())),
            // As for a grey profile on a colour picture.
            _ => return Ok(Self::None),
        };
        let evaluator = |curve: &Option<ToneReprCurve>| {
            match curve.as_ref().ok_or_else(|| bad_profile("it has no tone curve"))? {
                // moxcms approximates a plain power, with a huge result for 0.
                ToneReprCurve::Lut(table) if table.len() == 1 => {
                    ToneReprCurve::Parametric(vec![f32::from(table[0]) / 256.0])
                        .make_linear_evaluator()
                }
                curve => curve.make_linear_evaluator(),
            }
            .map_err(bad_profile)
        };
        let curves = curves.into_iter().map(evaluator).collect::<Result<Vec<_>, _>>()?;
        Ok(Self::shaped(|channel, value| curves[channel].evaluate_value(value), matrix))
    }

    fn from_cicp(primaries: u8, transfer: u8, [black, peak]: [f32; 2]) -> Self {
        use TransferCharacteristics::{Bt470Bg, Hlg, Linear, Smpte428, Smpte2084};
        let matrix = CicpColorPrimaries::try_from(primaries).ok().and_then(|color_primaries| {
            matrix_of(&ColorProfile::new_from_cicp(CicpProfile {
                color_primaries,
                transfer_characteristics: Linear,
                matrix_coefficients: MatrixCoefficients::Identity,
                full_range: true,
            }))
        });
        // A narrow range leaves room below black, where the curve is mirrored.
        let shaped = |curve: &dyn Fn(f32) -> f32| {
            let light = |signal: f32| curve(signal.abs()).copysign(signal);
            Self::shaped(|_, value| light((value - black) / (peak - black)), matrix)
        };
        let (curve, white) = match TransferCharacteristics::try_from(transfer) {
            Ok(Smpte2084) => (Smpte2084, PQ_WHITE),
            Ok(Hlg) => (Hlg, HLG_WHITE),
            Ok(curve @ (Linear | Bt470Bg | Smpte428)) => (curve, 1.0),
            // The rest are cameras' curves for pictures that computers show as sRGB.
            _ => return shaped(&decode_srgb),
        };
        let white = curve.linearize(white);
        shaped(&|signal| (curve.linearize(signal.into()) / white) as f32)
    }

    pub(super) fn apply(&self, bitmap: Bitmap) -> Result<Bitmap, Problem> {
        match self {
            Self::None => Ok(bitmap),
            Self::Shaper(shaper) => Ok(shaper.apply(&bitmap)),
            Self::Matrix(matrix) => Ok(multiply(*matrix, &bitmap)),
            Self::Tables(profile) => look_up(profile, &bitmap),
        }
    }
}

/// Converts a bitmap whose four channels are amounts of cyan, magenta, yellow and black ink.
pub(super) fn from_inks(inks: &Bitmap, profile: Option<&[u8]>) -> Result<Bitmap, Problem> {
    match profile.map(parse).transpose()? {
        Some(profile) if profile.color_space == DataColorSpace::Cmyk => look_up(&profile, inks),
        _ => {
            let colors = pixels::map(inks.bytes(), |inks: [u8; 4]| {
                let [c, m, y, k] = inks.map(|ink| u32::from(u8::MAX - ink));
                [c * k, m * k, y * k, 255 * 255].map(|light| ((light + 127) / 255) as u8)
            });
            Ok(pixels::bitmap(inks.size(), inks.layout(), colors))
        }
    }
}

fn matrix_of(profile: &ColorProfile) -> Option<Mat3> {
    let rows = profile.colorant_matrix().v;
    primaries::colorants_to_rec709(DMat3::from_cols_array_2d(&rows).transpose())
}

fn parse(profile: &[u8]) -> Result<ColorProfile, Problem> {
    ColorProfile::new_from_slice(profile).map_err(bad_profile)
}

fn bad_profile(cause: impl std::fmt::Display) -> Problem {
    Problem::undecodable(format_args!("its ICC profile: {cause}"))
}

fn multiply(matrix: Mat3, bitmap: &Bitmap) -> Bitmap {
    let convert = |[r, g, b, a]: [f32; 4]| (matrix * Vec3::new(r, g, b)).extend(a).to_array();
    let (size, layout) = (bitmap.size(), bitmap.layout());
    if layout.format == Format::RgbaF32 {
        return pixels::bitmap(size, layout, pixels::map(bitmap.bytes(), convert));
    }
    // A highlight that overflowed to infinity would be read as black.
    let narrow = |value: f32| f16::from_f32(value.clamp(f16::MIN.into(), f16::MAX.into()));
    let convert = |pixel: [f16; 4]| match pixel.map(f32::from) {
        wide if wide.iter().all(|value| value.is_finite()) => convert(wide).map(narrow),
        _ => pixel,
    };
    pixels::bitmap(size, layout, pixels::map(bitmap.bytes(), convert))
}

fn look_up(profile: &ColorProfile, bitmap: &Bitmap) -> Result<Bitmap, Problem> {
    let channels = moxcms::Layout::Rgba;
    let transform = profile
        .create_transform_16bit(channels, &ColorProfile::new_srgb(), channels, Default::default())
        .map_err(bad_profile)?;
    let mut samples = match bitmap.layout().format {
        Format::Rgba8 => pixels::map(bitmap.bytes(), |code: u8| shaper::widen(code)),
        _ => pixels::map(bitmap.bytes(), |code: u16| code),
    };
    // The darkest colour of a print is grey. Viewers stretch it to black, and so do we.
    let darkest = if profile.color_space == DataColorSpace::Cmyk { u16::MAX } else { 0 };
    let mut black = [0; 4];
    transform.transform(&[darkest; 4], &mut black).map_err(bad_profile)?;
    let stretched = shaper::stretch_to_black(black);

    let rows = samples.par_chunks_mut(4 * bitmap.size().x as usize);
    rows.try_for_each(|row| {
        let source = row.to_vec();
        transform.transform(&source, row).map(|()| {
            let colors = row.chunks_mut(4).flat_map(|pixel| &mut pixel[..3]);
            colors.for_each(|code| *code = stretched[usize::from(*code)]);
        })
    })
    .map_err(bad_profile)?;
    let layout = Layout { format: Format::Rgba16, ..bitmap.layout() };
    Ok(pixels::bitmap(bitmap.size(), layout, samples))
}
