//! Makes chains, and arranges their stages.

use std::ffi::{c_char, c_void};
use std::mem::{MaybeUninit, replace, take};
use std::ptr;

use vkfx::assets::Assets;
use vkfx::chain::Blender;
use vkfx::{Chain, EffectFile, Format, Preset, Settings, Stage, default_assets};

use crate::arena::Arena;
use crate::arguments::{array, create, required, text};
use crate::catalog::{VkfxEffectInfo, describe};
use crate::error::{Result, VkfxError, VkfxResult, destroy, guard};

/// Effects to apply one after another, with their parameters and settings. Each is a stage,
/// counted from 0. A chain belongs to no engine. Any number of threads may read one, while none
/// changes it.
pub struct VkfxChain {
    pub(crate) chain: Chain,
    /// One for each stage.
    declarations: Vec<Declaration>,
    pub(crate) settings: Settings,
    /// The loader of the stages that are appended.
    assets: Assets,
    /// What vkfx_chain_blend carries from frame to frame.
    pub(crate) blender: Blender,
}

/// A stage's declaration, as C reads it.
struct Declaration {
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

impl From<&Stage> for Declaration {
    fn from(stage: &Stage) -> Self {
        let mut arena = Arena::default();
        Self { info: describe(&mut arena, stage), _arena: arena }
    }
}

impl From<Preset> for VkfxChain {
    fn from(Preset { chain, look, .. }: Preset) -> Self {
        Self {
            declarations: chain.stages.iter().map(Declaration::from).collect(),
            chain,
            settings: look.settings(Format::RgbaF16),
            assets: default_assets().clone(),
            blender: Blender::default(),
        }
    }
}

impl VkfxChain {
    pub(crate) fn stages(&self) -> impl Iterator<Item = &Stage> + Clone {
        self.chain.stages.iter()
    }

    pub(crate) fn stage(&self, index: usize) -> Result<&Stage> {
        self.check(index).map(|()| &self.chain.stages[index])
    }

    pub(crate) fn stage_mut(&mut self, index: usize) -> Result<&mut Stage> {
        self.check(index).map(|()| &mut self.chain.stages[index])
    }

    /// Replaces every stage. This runs every frame, so a declaration is kept if its effect is unchanged.
    pub(crate) fn replace_stages(&mut self, chain: Chain) {
        let old = replace(&mut self.chain, chain).stages;
        let mut old = old.iter().zip(take(&mut self.declarations));
        let declare = |stage: &Stage| {
            let (new, old) =
                (stage.info(), old.next().map(|(old, declared)| (old.info(), declared)));
            let same = old
                .filter(|(old, _)| ptr::eq(old.name, new.name) && ptr::eq(old.params, new.params));
            same.map_or_else(|| stage.into(), |(_, declared)| declared)
        };
        self.declarations = self.chain.stages.iter().map(declare).collect();
    }

    pub(crate) fn set_assets(&mut self, assets: Assets) {
        self.chain.stages.iter_mut().for_each(|stage| stage.assets = assets.clone());
        self.assets = assets;
    }

    fn push(&mut self, mut stage: Stage, position: Option<&mut MaybeUninit<usize>>) {
        if let Some(position) = position {
            position.write(self.declarations.len());
        }
        stage.assets = self.assets.clone();
        self.declarations.push((&stage).into());
        self.chain.stages.push(stage);
    }

    fn check(&self, index: usize) -> Result {
        let count = self.chain.stages.len();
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
        Ok(VkfxChain {
            chain: original.chain.clone(),
            declarations: original.stages().map(Declaration::from).collect(),
            settings: original.settings,
            assets: original.assets.clone(),
            blender: original.blender.clone(),
        })
    };
    guard(error, || create("chain", chain, clone))
}

/// Frees a chain. Frames that were recorded with it may still be in flight. `chain` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn vkfx_chain_destroy(chain: Option<Box<VkfxChain>>) {
    destroy(chain);
}

/// Appends an effect, with its defaults: a shader file if `effect` has a folder or an extension, and
/// otherwise a built-in one, or a compiled one among the chain's assets. Its position goes to
/// `stage`, which may be NULL.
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
        chain.push(Stage::open_from(&chain.assets, unsafe { text("effect", effect) }?)?, stage);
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
        chain.chain.stages.remove(stage);
        chain.declarations.remove(stage);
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
        let moved = (chain.chain.stages.remove(stage), chain.declarations.remove(stage));
        chain.chain.stages.insert(to, moved.0);
        chain.declarations.insert(to, moved.1);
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
        required("count", count)?.write(required("chain", chain)?.chain.stages.len());
        Ok(())
    })
}

/// Finds the first stage with the effect of this name, or else the stage whose `name` parameter
/// it is. `@name` looks only at the stages' names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkfx_chain_find(
    chain: Option<&VkfxChain>,
    effect: *const c_char,
    stage: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || {
        let chain = &required("chain", chain)?.chain;
        // SAFETY: C passes a string.
        let found = chain.find(unsafe { text("effect", effect) }?);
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
        let effect = chain.declarations[stage].info;
        required("description", description)?.write(VkfxStage { effect, enabled });
        Ok(())
    })
}
