//! Makes chains, and arranges their stages.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use vkfx::assets::find_word;
use vkfx::{EffectFile, Format, Preset, Settings, Stage};

use crate::arena::Arena;
use crate::arguments::{array, create, required, text};
use crate::catalog::{VkfxEffectInfo, describe};
use crate::error::{Result, VkfxError, VkfxResult, destroy, guard};

/// Effects to apply one after another, with their parameters and settings. Each is a stage,
/// counted from 0. A chain belongs to no engine. Any number of threads may read one, while none
/// changes it.
pub struct VkfxChain {
    links: Vec<Link>,
    pub(crate) settings: Settings,
}

/// A stage, with its declaration as C reads it.
struct Link {
    stage: Stage,
    info: VkfxEffectInfo,
    _arena: Arena,
}

/// One effect of a chain.
#[repr(C)]
pub struct VkfxStage {
    /// Its declaration. The pointers in it last until the stage is removed or the chain destroyed.
    pub effect: VkfxEffectInfo,
    /// Whether it is applied.
    pub enabled: bool,
}

impl From<Stage> for Link {
    fn from(stage: Stage) -> Self {
        let mut arena = Arena::default();
        Self { info: describe(&mut arena, &stage), stage, _arena: arena }
    }
}

impl From<Preset> for VkfxChain {
    fn from(preset: Preset) -> Self {
        let links = preset.chain.stages.into_iter().map(Link::from).collect();
        Self { links, settings: preset.look.settings(Format::RgbaF16) }
    }
}

impl VkfxChain {
    pub(crate) fn stages(&self) -> impl Iterator<Item = &Stage> + Clone {
        self.links.iter().map(|link| &link.stage)
    }

    pub(crate) fn stage(&self, index: usize) -> Result<&Stage> {
        self.check(index).map(|()| &self.links[index].stage)
    }

    pub(crate) fn stage_mut(&mut self, index: usize) -> Result<&mut Stage> {
        self.check(index).map(|()| &mut self.links[index].stage)
    }

    fn push(&mut self, stage: Stage, position: Option<&mut MaybeUninit<usize>>) {
        if let Some(position) = position {
            position.write(self.links.len());
        }
        self.links.push(stage.into());
    }

    fn check(&self, index: usize) -> Result {
        let count = self.links.len();
        if index >= count {
            return Err(VkfxResult::ErrorInvalid
                .because(format_args!("stage {index} does not exist: the chain has {count}")));
        }
        Ok(())
    }
}

/// Makes an empty chain. Here and below, `*chain` is NULL on failure.
#[unsafe(no_mangle)]
pub extern "C" fn vkfx_chain_create(
    chain: Option<&mut MaybeUninit<Option<Box<VkfxChain>>>>,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || create("chain", chain, || Ok(Preset::default().into())))
}

/// Makes a chain from a preset: a TOML file if `preset` has a folder or an extension, and
/// otherwise a built-in one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkfx_chain_open_preset(
    preset: *const c_char,
    chain: Option<&mut MaybeUninit<Option<Box<VkfxChain>>>>,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    // SAFETY: C passes a string.
    let open = || Ok(Preset::open(unsafe { text("preset", preset) }?)?.into());
    guard(error, || create("chain", chain, open))
}

/// Makes a chain from the text of a preset. `path` need not exist: it names the text in errors,
/// and the paths in the text are relative to it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkfx_chain_parse_preset(
    toml: *const c_char,
    path: *const c_char,
    chain: Option<&mut MaybeUninit<Option<Box<VkfxChain>>>>,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    let parse = || {
        // SAFETY: C passes strings.
        let (toml, path) = unsafe { (text("toml", toml)?, text("path", path)?) };
        Ok(Preset::parse(toml, path)?.into())
    };
    guard(error, || create("chain", chain, parse))
}

/// Makes a copy, which changes independently.
#[unsafe(no_mangle)]
pub extern "C" fn vkfx_chain_clone(
    original: Option<&VkfxChain>,
    chain: Option<&mut MaybeUninit<Option<Box<VkfxChain>>>>,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    let clone = || {
        let original = required("original", original)?;
        let links = original.stages().cloned().map(Link::from).collect();
        Ok(VkfxChain { links, settings: original.settings })
    };
    guard(error, || create("chain", chain, clone))
}

/// Frees a chain. Frames that were recorded with it may still be in flight. `chain` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn vkfx_chain_destroy(chain: Option<Box<VkfxChain>>) {
    destroy(chain);
}

/// Appends an effect, with its defaults: a shader file if `effect` has a folder or an extension, and
/// otherwise a built-in one. Its position goes to `stage`, which may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkfx_chain_append(
    chain: Option<&mut VkfxChain>,
    effect: *const c_char,
    stage: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || {
        let chain = required("chain", chain)?;
        // SAFETY: C passes a string.
        chain.push(Stage::open(unsafe { text("effect", effect) }?)?, stage);
        Ok(())
    })
}

/// Appends the effect in a file that `vkfx compile` wrote, from that file's `size` bytes. They are
/// copied, and no compiler is needed.
///
/// Trust the bytes as you trust your own code, because the driver runs their SPIR-V unchecked.
/// Damage and a wrong version are refused, and forgery is not noticed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkfx_chain_append_compiled(
    chain: Option<&mut VkfxChain>,
    bytes: *const c_void,
    size: usize,
    stage: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || {
        let chain = required("chain", chain)?;
        // SAFETY: C passes so many bytes, and vouches for them.
        let file = unsafe { EffectFile::from_compiled(array("bytes", bytes.cast(), size)?) };
        let file = file.map_err(|error| VkfxResult::ErrorFile.because(error))?;
        chain.push(Stage::new(file.effect), stage);
        Ok(())
    })
}

/// Removes a stage. Later ones move up.
#[unsafe(no_mangle)]
pub extern "C" fn vkfx_chain_remove(
    chain: Option<&mut VkfxChain>,
    stage: usize,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || {
        let chain = required("chain", chain)?;
        chain.check(stage)?;
        chain.links.remove(stage);
        Ok(())
    })
}

/// Moves a stage to the position `to`. The others keep their order.
#[unsafe(no_mangle)]
pub extern "C" fn vkfx_chain_move(
    chain: Option<&mut VkfxChain>,
    stage: usize,
    to: usize,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || {
        let chain = required("chain", chain)?;
        chain.check(stage.max(to))?;
        let link = chain.links.remove(stage);
        chain.links.insert(to, link);
        Ok(())
    })
}

/// Switches a stage on or off. While off it keeps its parameters, and costs nothing.
#[unsafe(no_mangle)]
pub extern "C" fn vkfx_chain_set_enabled(
    chain: Option<&mut VkfxChain>,
    stage: usize,
    enabled: bool,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || {
        required("chain", chain)?.stage_mut(stage)?.enabled = enabled;
        Ok(())
    })
}

/// Counts the stages.
#[unsafe(no_mangle)]
pub extern "C" fn vkfx_chain_count(
    chain: Option<&VkfxChain>,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || {
        required("count", count)?.write(required("chain", chain)?.links.len());
        Ok(())
    })
}

/// Finds the first stage with the effect of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkfx_chain_find(
    chain: Option<&VkfxChain>,
    effect: *const c_char,
    stage: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || {
        let names = required("chain", chain)?.stages().map(|stage| stage.info().name);
        // SAFETY: C passes a string.
        let found = find_word("stage", unsafe { text("effect", effect) }?, names);
        let found = found.map_err(|error| VkfxResult::ErrorUnknownName.because(error))?;
        required("stage", stage)?.write(found);
        Ok(())
    })
}

/// Describes a stage.
#[unsafe(no_mangle)]
pub extern "C" fn vkfx_chain_describe(
    chain: Option<&VkfxChain>,
    stage: usize,
    description: Option<&mut MaybeUninit<VkfxStage>>,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || {
        let chain = required("chain", chain)?;
        let enabled = chain.stage(stage)?.enabled;
        let effect = chain.links[stage].info;
        required("description", description)?.write(VkfxStage { effect, enabled });
        Ok(())
    })
}
