//! Timings and memory in use.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use vkfx::Timing;
use vkfx::engine::Report;

use crate::arena::Arena;
use crate::arguments::{choice, required};
use crate::engine::VkfxEngine;
use crate::error::{VkfxError, VkfxResult, guard};
use crate::exposure::VkfxExposure;

/// What an engine times.
#[repr(C)]
pub enum VkfxTiming {
    /// Nothing. This is the default.
    Off,
    /// Each view, between two timestamps.
    Total,
    /// Each pass too. That adds about a microsecond a pass, and stops passes from overlapping.
    Passes,
}

/// The GPU time of one pass.
#[repr(C)]
pub struct VkfxPassTiming {
    /// Its name. Effects that share a pass are joined with `+`.
    pub name: *const c_char,
    /// In microseconds, with the barrier before it.
    pub time_us: f64,
}

/// The GPU time of one recorded view.
#[repr(C)]
pub struct VkfxTimings {
    /// How many frames the engine began before this view's.
    pub frame: u64,
    /// When it began, by the device's clock, which starts anywhere and may wrap.
    pub start_ns: u64,
    /// In microseconds.
    pub total_us: f64,
    /// Its passes, under VKFX_TIMING_PASSES.
    pub passes: *const VkfxPassTiming,
    /// How many.
    pub pass_count: usize,
}

/// What an engine holds at present.
#[repr(C)]
pub struct VkfxUsage {
    /// The device memory that is allocated. With the engine's own allocator, this is the sum of its
    /// VkDeviceMemory objects. With yours, it is the sum of what the engine has asked for.
    pub bytes: u64,
    /// Live Vulkan objects.
    pub objects: usize,
    /// Vulkan objects created so far. It stands still in a steady frame.
    pub objects_created: usize,
    /// Pipelines, which are among the objects. See `vkfx_engine_set_pipeline_limit`.
    pub pipelines: usize,
    /// The part of `bytes` that images and buffers occupy.
    pub used_bytes: u64,
    /// Pipelines that jobs have yet to build in the background.
    pub pipelines_pending: usize,
    /// Pipelines that recording has had to wait for so far. It stays 0 if every chain is prepared.
    pub pipelines_waited_for: usize,
    /// For later versions.
    pub reserved: [u64; 8],
}

/// Chooses what to time from the next frame on. Call it between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkfx_engine_set_timing(
    engine: Option<&VkfxEngine>,
    timing: MaybeUninit<VkfxTiming>,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    use VkfxTiming::{Off, Passes, Total};
    guard(error, || {
        let meanings = [(Off, Timing::Off), (Total, Timing::Total), (Passes, Timing::Passes)];
        // SAFETY: C passes a number.
        let timing = unsafe { choice("timing", &timing, &meanings) }?;
        required("engine", engine)?.lock()?.between_frames()?.timing = timing;
        Ok(())
    })
}

/// Sets how many compute pipelines the engine keeps: 1,024 at first. Past that, the least recently
/// used are freed, but none that a recent frame needs. Call it between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkfx_engine_set_pipeline_limit(
    engine: Option<&VkfxEngine>,
    limit: usize,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || {
        required("engine", engine)?.lock()?.between_frames()?.pipeline_limit = limit;
        Ok(())
    })
}

/// Takes the timings of each view in the slot's last frame, in the order recorded. There are none
/// if timing was off, the queue has no timestamps, or the frame was discarded or collected before.
///
/// Call it between frames, once that frame has finished on the device, and before the slot's next
/// begins. It never waits. The array lasts until the next call of this function on the engine.
/// The frame's exposures are taken too, for vkfx_engine_exposures.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkfx_engine_collect(
    engine: Option<&VkfxEngine>,
    slot: u32,
    timings: Option<&mut MaybeUninit<*const VkfxTimings>>,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || {
        let mut state = required("engine", engine)?.lock()?;
        let (timings, count) = (required("timings", timings)?, required("count", count)?);
        // SAFETY: the host has waited for the slot.
        let reports = unsafe { state.between_frames()?.collect(slot as usize) }?;
        state.exposures = reports.iter().flat_map(VkfxExposure::all_in).collect();
        state.timings = Arena::default();
        let (first, found) = describe(&mut state.timings, reports);
        timings.write(first);
        count.write(found);
        Ok(())
    })
}

/// Gets the memory and objects that the engine holds. Call it between frames.
#[unsafe(no_mangle)]
pub extern "C" fn vkfx_engine_usage(
    engine: Option<&VkfxEngine>,
    usage: Option<&mut MaybeUninit<VkfxUsage>>,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || {
        let now = required("engine", engine)?.lock()?.between_frames()?.usage();
        required("usage", usage)?.write(VkfxUsage {
            bytes: now.bytes,
            objects: now.objects,
            objects_created: now.objects_created,
            pipelines: now.pipelines,
            used_bytes: now.used_bytes,
            pipelines_pending: now.pipelines_pending,
            pipelines_waited_for: now.pipelines_waited_for,
            reserved: [0; _],
        });
        Ok(())
    })
}

fn describe(arena: &mut Arena, reports: Vec<Report>) -> (*const VkfxTimings, usize) {
    let timed = reports.into_iter().filter_map(|report| Some((report.frame, report.timings?)));
    arena.convert(timed, |arena, (frame, timings)| {
        let (passes, pass_count) = arena.convert(timings.passes, |arena, pass| VkfxPassTiming {
            name: arena.text(&pass.name),
            time_us: pass.time_us,
        });
        VkfxTimings {
            frame,
            start_ns: timings.start_ns,
            total_us: timings.total_us,
            passes,
            pass_count,
        }
    })
}
