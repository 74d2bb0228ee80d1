//! What public shaders score on the default [`Shot`](super::Shot), in decibels, and the inputs that they had.
//!
//! Each names its GitHub repository and commit. Settings that are not defaults were chosen for their score.

use vkfx::glam::{UVec2, uvec2};

use super::score::Temporal;

/// The size of every result.
pub const SIZE: UVec2 = uvec2(480, 270);
/// The size of the input, for effects that enlarge by 1.5.
pub const SMALL_SIZE: UVec2 = uvec2(320, 180);
/// How far an effect may score below the best anchor, which is the first of each group here.
pub const TOLERANCE: f64 = 0.3;

// Temporal antialiasing, by `score::temporal`. Input and truth have a mip bias of -1. The frames are at the
// times -31 to 0. The jitter is Halton (2, 3) from its index 1, less a half, in 8 phases, or 18 when enlarging.

/// The frames that a temporal effect is given.
pub const FRAMES: u32 = 32;
/// How many of the last are scored.
pub const SCORED_FRAMES: u32 = 4;
/// As [`FSR2`], with sharpening at 0.75.
pub const FSR2_SHARPENED: Temporal = Temporal { all: 34.24, uncovered: 31.2, flicker: 40.69 };
/// GPUOpen-Effects/FidelityFX-FSR2 `1680d1e`: version 2.2, HDR, exposure 1, no masks, no sharpening.
pub const FSR2: Temporal = Temporal { all: 33.81, uncovered: 32.14, flicker: 41.75 };
/// Written from the literature: a YCoCg variance clip at 1.25, closest-depth motion, Catmull-Rom, blend 0.1.
pub const STANDARD_TAA: Temporal = Temporal { all: 32.95, uncovered: 27.7, flicker: 39.61 };
/// GameTechDev/TAA `3978670`: its "best quality" options, 32-bit floats, no sharpening.
pub const INTEL_TAA: Temporal = Temporal { all: 32.23, uncovered: 26.21, flicker: 40.6 };

/// [`FSR2_SHARPENED`], from [`SMALL_SIZE`].
pub const FSR2_SHARPENED_ENLARGING: Temporal =
    Temporal { all: 32.15, uncovered: 25.8, flicker: 37.8 };
/// [`FSR2`], from [`SMALL_SIZE`].
pub const FSR2_ENLARGING: Temporal = Temporal { all: 31.74, uncovered: 26.19, flicker: 38.28 };

// Motion blur with the shutter open for a whole frame, by `score::hdr` against `Shot::shutter`.

/// In pixels, for [`Shot::with_longest_motion`](super::Shot::with_longest_motion).
pub const LONGEST_MOTION: f32 = 20.0;
/// sphynx-owner/JFA_driven_motion_blur_addon `9af9dea`: `guertin_kino_blur`, 25 taps, tile 10, bilinear.
pub const GUERTIN: f64 = 36.34;
/// Written from McGuire et al. 2012: 25 taps, tile 32, bilinear.
pub const MCGUIRE: f64 = 35.52;

// Ambient occlusion on a white picture with depth and no normals, by `score::plain` against `Shot::visibility`.

/// In metres.
pub const OCCLUSION_RADIUS: f32 = 0.5;
/// As [`XEGTAO`], with final power 1.2, falloff range 0.05, distribution power 1 and 3 denoise passes.
pub const XEGTAO_TUNED: f64 = 29.26;
/// GameTechDev/XeGTAO `a5b1686`: High, 32-bit floats, with the sky set to 1.
pub const XEGTAO: f64 = 25.66;

// Antialiasing of one frame after Reinhard's curve, by `score::plain` against `Shot::smooth`.

/// The truth's mip bias. It undoes what supersampling adds to the texture's filter, so that blurring the
/// texture gains nothing.
pub const ANTIALIASED_MIP_BIAS: f32 = -0.3;
/// GameTechDev/CMAA2 `071c6b0`: High, without extra sharpness.
pub const CMAA2: f64 = 40.46;

// Enlarging `Shot::smooth` from `SMALL_SIZE`, by `score::plain` against `Shot::smooth`.

/// `resize factor=1.5`. It scores best because PSNR barely sees jagged diagonals.
pub const LANCZOS: f64 = 35.91;
/// NVIDIAGameWorks/NVIDIAImageScaling `35e13ba`: sharpness 0.05, on linear values.
pub const NIS: f64 = 35.77;
/// GPUOpen-Effects/FidelityFX-FSR `a21ffb8`: EASU, then RCAS at 1.5 stops, on linear values.
pub const FSR1: f64 = 35.73;
