//! Reads the automatic exposure back.

use std::mem::MaybeUninit;

use vkfx::effects::Exposure;
use vkfx::engine::Report;

use crate::arguments::{fill, required};
use crate::chain::VkfxChain;
use crate::engine::VkfxEngine;
use crate::error::{VkfxError, VkfxResult, guard};

/// The exposure that an `auto-exposure` stage arrived at.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct VkfxExposure {
    /// How many frames the engine began before this one.
    pub frame: u64,
    /// The `id` of the view.
    pub view: u32,
    /// The factor by which the stage multiplies light, before its opacity and mask.
    pub gain: f32,
    /// The gain in stops.
    pub stops: f32,
}

impl VkfxExposure {
    pub(crate) fn all_in(report: &Report) -> impl Iterator<Item = Self> {
        Exposure::all_in(report).map(|exposure| Self {
            frame: report.frame,
            view: exposure.view,
            gain: exposure.gain,
            stops: exposure.stops(),
        })
    }
}

/// Chooses whether the chain's effects report what they measure, such as the exposure. Off at
/// first. Set it before preparing the chain.
#[unsafe(no_mangle)]
pub extern "C" fn vkfx_chain_set_measurements(
    chain: Option<&mut VkfxChain>,
    enabled: bool,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || {
        required("chain", chain)?.settings.measurements = enabled;
        Ok(())
    })
}

/// Gets the exposures in the frame that vkfx_engine_collect last took, in the order recorded: one
/// for each `auto-exposure` stage of each view whose chain has measurements on. It never waits.
///
/// Their number goes to `count`, which may be NULL. To learn only that, pass NULL `exposures` and
/// a `capacity` of 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkfx_engine_exposures(
    engine: Option<&VkfxEngine>,
    exposures: *mut VkfxExposure,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || {
        let state = required("engine", engine)?.lock()?;
        // SAFETY: C passes a buffer of this capacity.
        unsafe { fill("exposures", exposures, capacity, count, &state.exposures) }
    })
}
