//! Changes a look during play: blends chains, and carries history over to a reloaded one.

use std::mem::MaybeUninit;
use std::ptr;

use vkfx::chain::Volume;
use vkfx::{Graph, Settings};

use crate::arguments::{array, required};
use crate::chain::VkfxChain;
use crate::error::{Result, VkfxError, VkfxResult, guard};

/// A chain to blend towards, and how far.
#[repr(C)]
pub struct VkfxVolume {
    /// The look at a weight of 1.
    pub chain: *const VkfxChain,
    /// From 0, which changes nothing, to 1, which replaces everything before this volume.
    pub weight: f32,
}

/// Blends `base` towards each volume in turn, as post-processing volumes do. The blend replaces
/// the stages of `result`, which also takes the settings of `base`. If `result` has
/// measurements on, they stay on. No file is read.
///
/// Call it every frame with the same `result`, which carries exposure, other history and the
/// phases of animations from one blend to the next. `result` must not be one of the other chains.
/// `time` is the view's. `height` is the picture's, which relates pixels and percent.
///
/// Stages with the same effect are matched by `name`, and otherwise by their order. Their numbers,
/// lengths, vectors and colours are interpolated, and other values switch halfway. A stage that
/// one side lacks, or has switched off, fades by its opacity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkfx_chain_blend(
    result: *mut VkfxChain,
    base: *const VkfxChain,
    volumes: *const VkfxVolume,
    volume_count: usize,
    time: f64,
    height: u32,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || {
        // SAFETY: C passes chains, and so many volumes.
        let (base, volumes) =
            unsafe { (source("base", base, result)?, array("volumes", volumes, volume_count)?) };
        let volume = |&VkfxVolume { chain, weight }| {
            // SAFETY: C passes a chain.
            let source = unsafe { source("volumes[].chain", chain, result) }?;
            Ok(Volume { chain: &source.chain, weight })
        };
        let volumes = volumes.iter().map(volume).collect::<Result<Vec<_>>>()?;
        // SAFETY: C passes a chain, and it is none of those that are read.
        let result = required("result", unsafe { result.as_mut() })?;
        let settings = Settings { time, ..base.settings };
        Graph::new(settings).check()?;
        let blended = result.blender.blend(&base.chain, &volumes, &settings, height)?.clone();
        result.replace_stages(blended);
        let measurements = base.settings.measurements || result.settings.measurements;
        result.settings = Settings { measurements, ..base.settings };
        Ok(())
    })
}

/// Makes `chain` carry on from `earlier`, such as the same preset before it was reloaded. Its
/// stages take over the adapted exposure, the persistent buffers and any other history. Stages
/// with the same effect are matched by `name`, and otherwise by their order. Destroy `earlier`
/// only after this call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkfx_chain_keep_history(
    chain: *mut VkfxChain,
    earlier: *const VkfxChain,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || {
        // SAFETY: C passes a chain.
        let earlier = unsafe { source("earlier", earlier, chain) }?;
        // SAFETY: C passes a chain, and it is not the one that is read.
        let chain = required("chain", unsafe { chain.as_mut() })?;
        chain.chain.keep_history(&earlier.chain);
        chain.blender.keep_history(&earlier.chain);
        Ok(())
    })
}

/// A chain to read while `changed` is written.
///
/// # Safety
/// `chain` is null, or a chain that lives for `'a`.
unsafe fn source<'a>(
    name: &str,
    chain: *const VkfxChain,
    changed: *const VkfxChain,
) -> Result<&'a VkfxChain> {
    // SAFETY: as the caller promises.
    let chain = required(name, unsafe { chain.as_ref() })?;
    if ptr::eq(chain, changed) {
        return Err(VkfxResult::ErrorInvalid
            .because(format_args!("`{name}` is also the chain that this call changes")));
    }
    Ok(chain)
}
