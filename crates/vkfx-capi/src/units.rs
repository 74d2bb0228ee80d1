//! Sets and gets colours in linear light, and lengths with their unit.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use vkfx::Stage;
use vkfx::glam::Vec4;
use vkfx::param::Length;

use crate::arguments::{array, choice, fill, required, text};
use crate::chain::VkfxChain;
use crate::error::{Failure, VkfxError, VkfxResult, guard};

/// The unit of a length.
#[repr(C)]
pub enum VkfxUnit {
    /// Pixels.
    Pixels,
    /// Percent of the picture's height.
    Percent,
}

/// Sets a colour from four floats: red, green and blue in linear light, and straight alpha.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkfx_chain_set_linear_color(
    chain: Option<&mut VkfxChain>,
    stage: usize,
    name: *const c_char,
    rgba: *const f32,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || {
        let stage = required("chain", chain)?.stage_mut(stage)?;
        // SAFETY: C passes a string, and four floats.
        let (name, rgba) = unsafe { (text("name", name)?, array("rgba", rgba, 4)?) };
        Ok(stage.set_linear_color(name, Vec4::from_slice(rgba))?)
    })
}

/// Gets a colour as four floats: red, green and blue in linear light, and straight alpha. It
/// fails if the parameter is unset.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkfx_chain_get_linear_color(
    chain: Option<&VkfxChain>,
    stage: usize,
    name: *const c_char,
    rgba: *mut f32,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || {
        let stage = required("chain", chain)?.stage(stage)?;
        // SAFETY: C passes a string.
        let name = unsafe { text("name", name) }?;
        let light = stage.linear_color(name)?.ok_or_else(|| unset(stage, name))?;
        // SAFETY: C passes room for four floats.
        unsafe { fill("rgba", rgba, 4, None, &light.to_array()) }
    })
}

/// Sets a length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkfx_chain_set_length(
    chain: Option<&mut VkfxChain>,
    stage: usize,
    name: *const c_char,
    value: f32,
    unit: MaybeUninit<VkfxUnit>,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || {
        let stage = required("chain", chain)?.stage_mut(stage)?;
        let units = [
            (VkfxUnit::Pixels, Length::Pixels(value)),
            (VkfxUnit::Percent, Length::Percent(value)),
        ];
        // SAFETY: C passes a string and a number.
        let (name, length) = unsafe { (text("name", name)?, choice("unit", &unit, &units)?) };
        Ok(stage.set_length(name, length)?)
    })
}

/// Gets a length, in the unit that it was given in. It fails if the parameter is unset.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn vkfx_chain_get_length(
    chain: Option<&VkfxChain>,
    stage: usize,
    name: *const c_char,
    value: Option<&mut MaybeUninit<f32>>,
    unit: Option<&mut MaybeUninit<VkfxUnit>>,
    error: Option<&mut MaybeUninit<VkfxError>>,
) -> VkfxResult {
    guard(error, || {
        let stage = required("chain", chain)?.stage(stage)?;
        let (value, unit) = (required("value", value)?, required("unit", unit)?);
        // SAFETY: C passes a string.
        let name = unsafe { text("name", name) }?;
        let (number, given_in) = match stage.length(name)?.ok_or_else(|| unset(stage, name))? {
            Length::Pixels(pixels) => (pixels, VkfxUnit::Pixels),
            Length::Percent(percent) => (percent, VkfxUnit::Percent),
        };
        value.write(number);
        unit.write(given_in);
        Ok(())
    })
}

fn unset(stage: &Stage, name: &str) -> Failure {
    let effect = stage.info().name;
    VkfxResult::ErrorInvalid.because(format_args!("{effect}: parameter `{name}` is not set"))
}
