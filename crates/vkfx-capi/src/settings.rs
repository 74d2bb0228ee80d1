//! What holds for a whole chain.

use std::mem::MaybeUninit;

use vkfx::{Graph, Precision, Settings, Space, UpAxis};

use crate::arguments::{choice, required, unused};
use crate::chain::VkfxChain;
use crate::error::{VkfxError, VkfxResult, guard};

/// The values on which effects work.
#[repr(C)]
pub enum VkfxSpace {
    /// Linear light: decoded once on the way in, and encoded once on the way out.
    Linear,
    /// The stored values, as in most 2D engines.
    Gamma,
}

/// The floats in working images.
#[repr(C)]
pub enum VkfxPrecision {
    /// 16 bits.
    Half,
    /// 32 bits.
    Full,
}

/// The axis of the world that points up.
#[repr(C)]
pub enum VkfxUpAxis {
    /// +y.
    Y,
    /// +z.
    Z,
    /// +x.
    X,
    /// -y.
    MinusY,
    /// -z.
    MinusZ,
    /// -x.
    MinusX,
}

/// What holds for a whole chain. Get it, change it and set it.
#[repr(C)]
pub struct VkfxSettings {
    /// Linear, unless a preset says otherwise.
    pub space: MaybeUninit<VkfxSpace>,
    /// Half, unless a preset says otherwise.
    pub precision: MaybeUninit<VkfxPrecision>,
    /// Whether 8-bit output is dithered. On, unless a preset says otherwise.
    pub dither: bool,
    /// Whether neighbouring effects may share a dispatch. On; turn it off to time them singly.
    pub fusion: bool,
    /// The brightness of 1.0 in scRGB and HDR10 images. 203.
    pub white_nits: f32,
    /// The seconds after which the picture repeats, or 0 for never.
    pub loop_period: f64,
    /// For fog, the sky and other effects that know the vertical. +y.
    pub up: MaybeUninit<VkfxUpAxis>,
    /// For later versions. It must be 0.
    pub reserved: [u64; 8],
}

/// Gets a chain's settings.
#[unsafe(no_mangle)]
pub extern "C" fn vkfx_chain_get_settings(
    chain: Option<&VkfxChain>,
    settings: Option<&mut MaybeUninit<VkfxSettings>>,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || {
        let own = &required("chain", chain)?.settings;
        required("settings", settings)?.write(VkfxSettings {
            space: MaybeUninit::new(match own.space {
                Space::Linear => VkfxSpace::Linear,
                Space::Gamma => VkfxSpace::Gamma,
            }),
            precision: MaybeUninit::new(match own.precision {
                Precision::Half => VkfxPrecision::Half,
                Precision::Full => VkfxPrecision::Full,
            }),
            reserved: [0; _],
            dither: own.dither,
            fusion: own.fusion,
            white_nits: own.white_nits,
            loop_period: own.loop_period.unwrap_or(0.0),
            up: MaybeUninit::new(match own.up {
                UpAxis::Y => VkfxUpAxis::Y,
                UpAxis::Z => VkfxUpAxis::Z,
                UpAxis::X => VkfxUpAxis::X,
                UpAxis::MinusY => VkfxUpAxis::MinusY,
                UpAxis::MinusZ => VkfxUpAxis::MinusZ,
                UpAxis::MinusX => VkfxUpAxis::MinusX,
            }),
        });
        Ok(())
    })
}

/// Sets a chain's settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkfx_chain_set_settings(
    chain: Option<&mut VkfxChain>,
    settings: Option<&VkfxSettings>,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    use {VkfxPrecision as P, VkfxSpace as S, VkfxUpAxis as U};
    guard(error, || {
        let (chain, given) = (required("chain", chain)?, required("settings", settings)?);
        unused("VkfxSettings", &given.reserved)?;
        let spaces = [(S::Linear, Space::Linear), (S::Gamma, Space::Gamma)];
        let precisions = [(P::Half, Precision::Half), (P::Full, Precision::Full)];
        let axes = [
            (U::Y, UpAxis::Y),
            (U::Z, UpAxis::Z),
            (U::X, UpAxis::X),
            (U::MinusY, UpAxis::MinusY),
            (U::MinusZ, UpAxis::MinusZ),
            (U::MinusX, UpAxis::MinusX),
        ];
        let settings = Settings {
            // SAFETY: C has filled it in.
            space: unsafe { choice("space", &given.space, &spaces) }?,
            // SAFETY: likewise.
            precision: unsafe { choice("precision", &given.precision, &precisions) }?,
            // SAFETY: likewise.
            up: unsafe { choice("up", &given.up, &axes) }?,
            dither: given.dither,
            fusion: given.fusion,
            white_nits: given.white_nits,
            loop_period: Some(given.loop_period).filter(|&period| period != 0.0),
            ..chain.settings
        };
        Graph::new(settings).check()?;
        chain.settings = settings;
        Ok(())
    })
}
