//! What a chain moves and holds, and summaries of its times.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use vkfx::plan::{Footprint, PassFootprint};
use vkfx::profile::Summary;

use crate::arena::Arena;
use crate::arguments::{array, required};
use crate::chain::VkfxChain;
use crate::engine::VkfxEngine;
use crate::error::{VkfxError, VkfxResult, guard};
use crate::image::Purpose;
use crate::view::VkfxView;

/// A figure from the driver's shader compiler, such as a count of registers or of spills.
#[repr(C)]
pub struct VkfxStatistic {
    /// In the driver's own words, which differ between vendors.
    pub name: *const c_char,
    /// A truth is 0 or 1.
    pub value: f64,
}

/// What is known of one pass without running it.
#[repr(C)]
pub struct VkfxPassFootprint {
    /// As in VkfxPassTiming.
    pub name: *const c_char,
    /// Whose work it does, as positions in VkfxFootprint's `effects`. A fused pass has several.
    pub effects: *const usize,
    /// How many.
    pub effect_count: usize,
    /// The size of all that it reads, each image counted once and whole.
    pub bytes_read: u64,
    /// The size of all that it writes.
    pub bytes_written: u64,
    /// There are none unless the host enabled `pipelineExecutableInfo`.
    pub statistics: *const VkfxStatistic,
    /// How many.
    pub statistic_count: usize,
}

/// What is known of a chain's cost without running it.
#[repr(C)]
pub struct VkfxFootprint {
    /// In the order of VkfxTimings' `passes`.
    pub passes: *const VkfxPassFootprint,
    /// How many.
    pub pass_count: usize,
    /// The name of each use of an effect, and of each conversion such as `encode`.
    pub effects: *const *const c_char,
    /// How many.
    pub effect_count: usize,
    /// The memory of the working images and buffers.
    pub working_bytes: u64,
    /// The memory that lasts from frame to frame: history, masks and tables.
    pub lasting_bytes: u64,
}

/// The spread of one measurement over many frames, in microseconds.
#[repr(C)]
pub struct VkfxSummary {
    /// The median.
    pub median_us: f64,
    /// The fastest.
    pub min_us: f64,
    /// The 95th percentile.
    pub p95_us: f64,
    /// Whether the times lie too far apart for their median to be trusted.
    pub noisy: bool,
}

/// Describes what recording this chain for this view would move and hold. As for
/// vkfx_engine_prepare, the images need not exist. Statistics compile the shaders again, so it is
/// no work for every frame. The arrays last until the next call of this function on the engine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkfx_engine_footprint(
    engine: Option<&VkfxEngine>,
    chain: Option<&VkfxChain>,
    view: Option<&VkfxView>,
    footprint: Option<&mut MaybeUninit<VkfxFootprint>>,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || {
        let (engine, footprint) = (required("engine", engine)?, required("footprint", footprint)?);
        let (chain, view) = (required("chain", chain)?, required("view", view)?);
        // SAFETY: C has filled in the view, and the graph is never recorded.
        let found = engine.builder.footprint(&unsafe { view.graph(chain, Purpose::Prepare) }?)?;
        let mut state = engine.lock()?;
        state.footprint = Arena::default();
        footprint.write(describe(&mut state.footprint, found));
        Ok(())
    })
}

/// Summarises at least one time, as `vkfx profile` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkfx_summarize(
    times_us: *const f64,
    count: usize,
    summary: Option<&mut MaybeUninit<VkfxSummary>>,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || {
        // SAFETY: C vouches for its array.
        let times = unsafe { array("times_us", times_us, count) }?;
        let found = Summary::of(times.iter().copied())
            .ok_or_else(|| VkfxResult::ErrorInvalid.because("give at least one time"))?;
        let (Summary { median_us, min_us, p95_us }, noisy) = (found, found.is_noisy());
        required("summary", summary)?.write(VkfxSummary { median_us, min_us, p95_us, noisy });
        Ok(())
    })
}

fn describe(arena: &mut Arena, footprint: Footprint) -> VkfxFootprint {
    let Footprint { passes, effects, working_bytes, lasting_bytes, .. } = footprint;
    let (passes, pass_count) = arena.convert(passes, describe_pass);
    let (effects, effect_count) = arena.convert(effects, |arena, name| arena.text(&name));
    VkfxFootprint { passes, pass_count, effects, effect_count, working_bytes, lasting_bytes }
}

fn describe_pass(arena: &mut Arena, pass: PassFootprint) -> VkfxPassFootprint {
    let (effects, effect_count) = arena.array(pass.effects);
    let (statistics, statistic_count) = arena.convert(pass.statistics, |arena, statistic| {
        VkfxStatistic { name: arena.text(&statistic.name), value: statistic.value }
    });
    VkfxPassFootprint {
        name: arena.text(&pass.name),
        effects,
        effect_count,
        bytes_read: pass.bytes_read,
        bytes_written: pass.bytes_written,
        statistics,
        statistic_count,
    }
}
