//! CMYK conversion, and the ICC profiles made of lookup tables that printers and scanners use.

use moxcms::{ColorProfile, DataColorSpace};
use rayon::prelude::*;
use vkfx_assets::color::decode_srgb;
use vkfx_assets::{Bitmap, Format, Layout};

use super::shaper::{self, Shaper};
use super::{bad_profile, matrix_of, parse};
use crate::{Problem, pixels};

/// Converts a CMYK bitmap to RGB with the naive formula that viewers use when there is no profile.
pub fn from_inks(inks: &Bitmap) -> Bitmap {
    let light = |inks: [u16; 4]| {
        let [c, m, y, k] = inks.map(|ink| 1.0 - shaper::unit(ink));
        [c * k, m * k, y * k, 1.0]
    };
    let (size, layout) = (inks.size(), pixels::opaque(inks.layout()));
    if layout.format == Format::Rgba8 {
        pixels::bitmap(
            size,
            layout,
            shaper::map_codes(inks, |p| light(p).map(|v| (v * 255.0 + 0.5) as u8)),
        )
    } else {
        pixels::bitmap(
            size,
            layout,
            shaper::map_codes(inks, |p| light(p).map(|v| (v * 65535.0 + 0.5) as u16)),
        )
    }
}

/// Converts a CMYK bitmap with an ICC profile. Returns `None` if the profile is not a CMYK profile.
pub fn from_press(inks: &Bitmap, profile: &[u8]) -> Result<Option<Bitmap>, Problem> {
    let profile = parse(profile)?;
    (profile.color_space == DataColorSpace::Cmyk).then(|| look_up(&profile, inks)).transpose()
}

pub fn look_up(profile: &ColorProfile, bitmap: &Bitmap) -> Result<Bitmap, Problem> {
    // The lookup clips to its destination's gamut, so convert to ProPhoto RGB, which holds any surface
    // colour.
    let mut wide = ColorProfile::new_pro_photo_rgb();
    let curve = ColorProfile::new_srgb().red_trc;
    (wide.red_trc, wide.green_trc, wide.blue_trc) = (curve.clone(), curve.clone(), curve);
    let channels = moxcms::Layout::Rgba;
    let transform = profile
        .create_transform_16bit(channels, &wide, channels, Default::default())
        .map_err(bad_profile)?;

    let is_inks = profile.color_space == DataColorSpace::Cmyk;
    let source = if is_inks { bitmap.clone() } else { shaper::straight(bitmap) };
    let mut samples = shaper::map_codes(&source, |codes| codes).into_flattened();
    let rows = samples.par_chunks_mut(4 * bitmap.size().x as usize);
    rows.try_for_each(|row| transform.transform(&Vec::from(&*row), row)).map_err(bad_profile)?;

    // Black point compensation: the darkest colour of a print is grey, and viewers stretch it to black.
    let mut black = [0; 4];
    transform
        .transform(&[if is_inks { u16::MAX } else { 0 }; 4], &mut black)
        .map_err(bad_profile)?;
    let [r, g, _, _] = black.map(|code| decode_srgb(shaper::unit(code)));
    // The luminance of that black. Blue is left out, because ProPhoto's blue has almost no luminance.
    let floor = (0.288 * r + 0.712 * g).min(0.5);
    let stretched =
        Shaper::new(|_, value| (decode_srgb(value) - floor) / (1.0 - floor), matrix_of(&wide));

    let layout = Layout { format: Format::Rgba16, ..source.layout() };
    let codes = pixels::bitmap(
        bitmap.size(),
        if is_inks { pixels::opaque(layout) } else { layout },
        samples,
    );
    let to_halves = bitmap.layout().format == Format::Rgba8;
    Ok(stretched.expect("ProPhoto RGB is not sRGB").convert(&codes, to_halves))
}
