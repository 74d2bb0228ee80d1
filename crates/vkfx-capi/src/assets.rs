//! Assets that a host registers from memory, for presets and parameters to name.

use std::ffi::{c_char, c_void};
use std::mem::{MaybeUninit, take};

use vkfx::ash::vk;
use vkfx::assets::{Assets, CompiledEffect, MemoryAssets};
use vkfx::glam::uvec2;
use vkfx::preset::PresetError;
use vkfx::{Alpha, Bitmap, EffectFile, Format, Graph, Layout, Preset, default_assets};

use crate::arguments::{array, create, required, text};
use crate::chain::VkfxChain;
use crate::error::{Result, VkfxError, VkfxResult, destroy, guard};

/// Files, pictures and compiled effects in memory, each under a path. A chain keeps what the set
/// held when the chain was given it, so the set may be changed or destroyed at any time. Any
/// number of threads may read one, while none changes it.
pub struct VkfxAssets {
    registered: MemoryAssets,
}

impl VkfxAssets {
    fn add(&mut self, add: impl FnOnce(MemoryAssets) -> MemoryAssets) {
        self.registered = add(take(&mut self.registered));
    }

    fn loader(&self) -> Assets {
        Assets::new(self.registered.clone())
    }

    fn chain(
        &self,
        open: impl FnOnce(&Assets) -> std::result::Result<Preset, PresetError>,
    ) -> Result<VkfxChain> {
        let loader = self.loader();
        let mut chain = VkfxChain::from(open(&loader)?);
        chain.set_assets(loader);
        Ok(chain)
    }
}

/// Makes an empty set of assets. With `read_files`, a path that has not been added is read from
/// the file system; without, no file is ever read. `*assets` is NULL on failure.
#[unsafe(no_mangle)]
pub extern "C" fn vkfx_assets_create(
    read_files: bool,
    assets: Option<&mut MaybeUninit<Option<Box<VkfxAssets>>>>,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    let make = || {
        let empty = MemoryAssets::default();
        let registered =
            if read_files { empty.with_fallback(default_assets().clone()) } else { empty };
        Ok(VkfxAssets { registered })
    };
    guard(error, || create("assets", assets, make))
}

/// Frees a set of assets. `assets` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn vkfx_assets_destroy(assets: Option<Box<VkfxAssets>>) {
    destroy(assets);
}

/// Adds a copy of the `size` bytes of a preset, a `.cube` file, a shader or an include. Here and
/// below, an asset replaces any that has the same path.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkfx_assets_add_bytes(
    assets: Option<&mut VkfxAssets>,
    path: *const c_char,
    bytes: *const c_void,
    size: usize,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || {
        // SAFETY: C passes a string, and so many bytes.
        let (path, bytes) =
            unsafe { (text("path", path)?, array::<u8>("bytes", bytes.cast(), size)?) };
        required("assets", assets)?.add(|assets| assets.with_bytes(path, bytes));
        Ok(())
    })
}

/// Adds a copy of the `size` bytes that `vkfx compile` wrote. A preset's `effect`, or
/// vkfx_chain_append, can then name it by `path`, which may be a bare name. No compiler is needed.
///
/// Trust the bytes as you trust your own code, because the driver runs their SPIR-V unchecked.
/// Damage and a wrong version are refused, and forgery is not noticed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkfx_assets_add_compiled(
    assets: Option<&mut VkfxAssets>,
    path: *const c_char,
    bytes: *const c_void,
    size: usize,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || {
        let assets = required("assets", assets)?;
        // SAFETY: C passes a string, and so many bytes.
        let (path, bytes) =
            unsafe { (text("path", path)?, array::<u8>("bytes", bytes.cast(), size)?) };
        // SAFETY: C vouches for the bytes.
        let (loaded, effect) =
            unsafe { (EffectFile::from_compiled(bytes), CompiledEffect::new(bytes)) };
        loaded.map_err(|error| VkfxResult::ErrorFile.because(error).about(path))?;
        assets.add(|assets| assets.with_compiled_effect(path, effect));
        Ok(())
    })
}

/// Adds a copy of a picture. `pixels` has `size` bytes: rows from the top down, with no padding,
/// and with straight alpha. Its colour space is that of a VkfxImage with VKFX_COLOR_SPACE_AUTO.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkfx_assets_add_picture(
    assets: Option<&mut VkfxAssets>,
    path: *const c_char,
    format: vk::Format,
    extent: vk::Extent2D,
    pixels: *const c_void,
    size: usize,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || {
        let assets = required("assets", assets)?;
        // SAFETY: C passes a string, and so many bytes.
        let (path, pixels) =
            unsafe { (text("path", path)?, array::<u8>("pixels", pixels.cast(), size)?) };
        let picture = bitmap(format, extent, pixels).map_err(|failure| failure.about(path))?;
        assets.add(|assets| assets.with_picture(path, picture));
        Ok(())
    })
}

/// As vkfx_chain_open_preset, but the preset and all that it names come from `assets`. So do the
/// effects and files that are given to the chain later.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkfx_chain_open_preset_from(
    assets: Option<&VkfxAssets>,
    preset: *const c_char,
    chain: Option<&mut MaybeUninit<Option<Box<VkfxChain>>>>,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    let open = || {
        // SAFETY: C passes a string.
        let preset = unsafe { text("preset", preset) }?;
        required("assets", assets)?.chain(|loader| Preset::open_from(loader, preset))
    };
    guard(error, || create("chain", chain, open))
}

/// As vkfx_chain_parse_preset, but all that the preset names comes from `assets`. So do the
/// effects and files that are given to the chain later.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkfx_chain_parse_preset_from(
    assets: Option<&VkfxAssets>,
    toml: *const c_char,
    path: *const c_char,
    chain: Option<&mut MaybeUninit<Option<Box<VkfxChain>>>>,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    let parse = || {
        // SAFETY: C passes strings.
        let (toml, path) = unsafe { (text("toml", toml)?, text("path", path)?) };
        required("assets", assets)?.chain(|loader| Preset::parse_from(loader, toml, path))
    };
    guard(error, || create("chain", chain, parse))
}

/// Makes vkfx_chain_append and vkfx_chain_set take effects and files from `assets`. What the chain
/// has already loaded stays as it is.
#[unsafe(no_mangle)]
pub extern "C" fn vkfx_chain_set_assets(
    chain: Option<&mut VkfxChain>,
    assets: Option<&VkfxAssets>,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || {
        required("chain", chain)?.set_assets(required("assets", assets)?.loader());
        Ok(())
    })
}

fn bitmap(format: vk::Format, extent: vk::Extent2D, pixels: &[u8]) -> Result<Bitmap> {
    let size = uvec2(extent.width, extent.height);
    Graph::check_size(size)?;
    let unknown = || {
        VkfxResult::ErrorUnsupported
            .because(format_args!("a picture cannot have the format {format:?}"))
    };
    let format = Format::from_vulkan(format).ok_or_else(unknown)?;
    let needed = size.as_u64vec2().element_product() * format.bytes_per_pixel() as u64;
    if pixels.len() as u64 != needed {
        return Err(VkfxResult::ErrorInvalid.because(format_args!(
            "`size` is {}, and the picture has {needed} bytes",
            pixels.len()
        )));
    }
    let layout = Layout { alpha: Alpha::Straight, ..Layout::of_render_target(format) };
    Bitmap::filled(size, layout, |bytes| bytes.copy_from_slice(pixels))
        .ok_or_else(|| vkfx::Error::OutOfMemory.into())
}
