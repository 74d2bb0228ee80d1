//! Engines, and the frames that they record.

use std::mem::MaybeUninit;
use std::ptr::NonNull;
use std::sync::{Mutex, MutexGuard};

use vkfx::ash::vk;
use vkfx::{Engine, Frame, PipelineBuilder, Stage};

use crate::arena::Arena;
use crate::arguments::{create, handle, required};
use crate::chain::VkfxChain;
use crate::device::VkfxDevice;
use crate::error::{Failure, Result, VkfxError, VkfxResult, destroy, guard};
use crate::image::Purpose;
use crate::view::VkfxView;

/// The most slots that an engine has.
pub const VKFX_MAX_FRAMES_IN_FLIGHT: u32 = 1024;

/// Records chains on a device that the host owns. It never submits and never waits. Any thread
/// may call it; calls take turns, except that vkfx_engine_prepare runs beside the others.
pub struct VkfxEngine {
    state: Mutex<State>,
    pub(crate) builder: PipelineBuilder,
}

/// The compiler cannot see C's threads, so what the header promises of them is checked here.
const _: () = {
    const fn moves<T: Send>() {}
    const fn is_shared<T: Send + Sync>() {}
    moves::<(Engine, Frame<'static>)>();
    is_shared::<(PipelineBuilder, Stage)>();
};

/// C cannot hold a borrow, so the rule that a [`Frame`] has its engine to itself is checked here.
pub(crate) struct State {
    /// Owned. It is reached only while `frame` is `None`.
    engine: NonNull<Engine>,
    frame: Option<Frame<'static>>,
    /// The slot of the one frame that can still be discarded.
    latest: Option<usize>,
    /// What was last collected.
    pub timings: Arena,
    /// The exposures among what was last collected.
    pub exposures: Vec<crate::exposure::VkfxExposure>,
    /// The last footprint.
    pub footprint: Arena,
}

impl VkfxEngine {
    fn new(engine: Engine) -> Self {
        let builder = engine.pipeline_builder();
        let engine = NonNull::from(Box::leak(Box::new(engine)));
        let state = State {
            engine,
            frame: None,
            latest: None,
            timings: Arena::default(),
            exposures: Vec::new(),
            footprint: Arena::default(),
        };
        Self { state: Mutex::new(state), builder }
    }

    pub(crate) fn lock(&self) -> Result<MutexGuard<'_, State>> {
        self.state.lock().map_err(|_| {
            VkfxResult::ErrorInternal.because("an earlier call met a bug; destroy the engine")
        })
    }
}

impl State {
    pub fn between_frames(&mut self) -> Result<&mut Engine> {
        if self.frame.is_some() {
            return Err(VkfxResult::ErrorState.because("a frame is open; call vkfx_frame_end"));
        }
        // SAFETY: no frame borrows it.
        Ok(unsafe { self.engine.as_mut() })
    }
}

impl Drop for State {
    fn drop(&mut self) {
        self.frame = None;
        // SAFETY: it came from a box, and no frame borrows it.
        drop(unsafe { Box::from_raw(self.engine.as_ptr()) });
    }
}

fn no_frame() -> Failure {
    VkfxResult::ErrorState.because("no frame is open; call vkfx_frame_begin")
}

/// Makes an engine, with a slot for each frame that the host keeps in flight.
/// `*engine` is NULL on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkfx_engine_create(
    device: Option<&VkfxDevice>,
    frames_in_flight: u32,
    engine: Option<&mut MaybeUninit<Option<Box<VkfxEngine>>>>,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    let make = || {
        if !(1..=VKFX_MAX_FRAMES_IN_FLIGHT).contains(&frames_in_flight) {
            return Err(VkfxResult::ErrorInvalid.because(format_args!(
                "give 1 to {VKFX_MAX_FRAMES_IN_FLIGHT} frames in flight, not {frames_in_flight}"
            )));
        }
        // SAFETY: the host vouches for its device.
        unsafe { required("device", device)?.engine(frames_in_flight as usize) }
    };
    guard(error, || create("engine", engine, || make().map(VkfxEngine::new)))
}

/// Frees an engine. Every submitted frame must have finished, and every other call on it must have
/// returned. It waits for any pipeline that a job is in the middle of building. `engine` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkfx_engine_destroy(engine: Option<Box<VkfxEngine>>) {
    destroy(engine);
}

/// Builds pipelines for this chain and this view's formats, so that no frame waits for one, whatever
/// the values, the sizes and the stages that are switched on. Another thread may record meanwhile.
/// The images need not exist yet: their `image` and `view` may be VK_NULL_HANDLE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkfx_engine_prepare(
    engine: Option<&VkfxEngine>,
    chain: Option<&VkfxChain>,
    view: Option<&VkfxView>,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || {
        let builder = &required("engine", engine)?.builder;
        let (chain, view) = (required("chain", chain)?, required("view", view)?);
        // SAFETY: C has filled in the view, and the graph is never recorded.
        builder.prepare(&unsafe { view.graph(chain, Purpose::Prepare) }?)?;
        Ok(())
    })
}

/// Opens a frame in a slot. The slot's last frame must have finished on the device, or have been
/// discarded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkfx_frame_begin(
    engine: Option<&VkfxEngine>,
    slot: u32,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || {
        let mut state = required("engine", engine)?.lock()?;
        let mut engine = NonNull::from(state.between_frames()?);
        // SAFETY: the host has waited for the slot, and `state` keeps the engine for the frame.
        state.frame = Some(unsafe { engine.as_mut().begin_frame(slot as usize) }?);
        state.latest = Some(slot as usize);
        Ok(())
    })
}

/// Records a chain for one view. A frame may hold several, in one command buffer or more.
///
/// `commands` must be recording, outside any render pass, for the engine's queue, and each image
/// must be in its `before` state at this point. Afterwards set your pipelines, descriptor
/// set 0, push constants, viewport and scissor again. On failure the frame stays open.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkfx_frame_record(
    engine: Option<&VkfxEngine>,
    commands: vk::CommandBuffer,
    chain: Option<&VkfxChain>,
    view: Option<&VkfxView>,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || {
        let mut state = required("engine", engine)?.lock()?;
        let commands = handle("commands", commands)?;
        let (chain, view) = (required("chain", chain)?, required("view", view)?);
        let frame = state.frame.as_mut().ok_or_else(no_frame)?;
        // SAFETY: the host vouches for its command buffer and its images.
        Ok(unsafe { frame.record(commands, &view.graph(chain, Purpose::Record)?) }?)
    })
}

/// Closes the frame. Submit what was recorded in that order, after all earlier frames, to one
/// queue; or discard it.
#[unsafe(no_mangle)]
pub extern "C" fn vkfx_frame_end(
    engine: Option<&VkfxEngine>,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || required("engine", engine)?.lock()?.frame.take().map(drop).ok_or_else(no_frame))
}

/// Forgets the latest frame, open or closed, which will not be submitted.
#[unsafe(no_mangle)]
pub extern "C" fn vkfx_frame_discard(
    engine: Option<&VkfxEngine>,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || {
        let mut state = required("engine", engine)?.lock()?;
        let nothing = || VkfxResult::ErrorState.because("there is no frame to discard");
        let slot = state.latest.take().ok_or_else(nothing)?;
        state.frame = None;
        Ok(state.between_frames()?.discard(slot)?)
    })
}

/// Frees the memory that is kept only in case a later frame wants it. Histories are kept. Call it
/// between frames.
///
/// If every submitted frame has finished, pass true for `idle`. That also frees what each slot's
/// last frame used, and drops any timings that have not been collected.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkfx_engine_trim(
    engine: Option<&VkfxEngine>,
    idle: bool,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || {
        let mut state = required("engine", engine)?.lock()?;
        let engine = state.between_frames()?;
        if idle {
            // SAFETY: the host has waited for its frames.
            unsafe { engine.release_frames() }?;
        }
        engine.trim();
        Ok(())
    })
}

/// Chooses whether a prepared chain runs unfused while its best pipelines are built in the
/// background, which is the default. Turn it off where every frame must be reproducible to the last
/// bit. Call it between frames.
#[unsafe(no_mangle)]
pub extern "C" fn vkfx_engine_set_build_in_background(
    engine: Option<&VkfxEngine>,
    enabled: bool,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || {
        required("engine", engine)?.lock()?.between_frames()?.build_in_background = enabled;
        Ok(())
    })
}
