//! Ready-made image states. They are functions, because those serve C, C++ and other languages alike.

use vkfx::ImageState;

use crate::image::VkfxImageState;

/// Drawn to.
#[unsafe(no_mangle)]
pub extern "C" fn vkfx_state_color_attachment() -> VkfxImageState {
    ImageState::COLOR_ATTACHMENT.into()
}

/// Tested against and written, as depth.
#[unsafe(no_mangle)]
pub extern "C" fn vkfx_state_depth_attachment() -> VkfxImageState {
    ImageState::DEPTH_ATTACHMENT.into()
}

/// Sampled by a fragment shader.
#[unsafe(no_mangle)]
pub extern "C" fn vkfx_state_drawn_from() -> VkfxImageState {
    ImageState::DRAWN_FROM.into()
}

/// Sampled by a compute shader.
#[unsafe(no_mangle)]
pub extern "C" fn vkfx_state_sampled() -> VkfxImageState {
    ImageState::SAMPLED.into()
}

/// Written by a compute shader.
#[unsafe(no_mangle)]
pub extern "C" fn vkfx_state_stored() -> VkfxImageState {
    ImageState::STORED.into()
}

/// The source of a copy.
#[unsafe(no_mangle)]
pub extern "C" fn vkfx_state_copied_from() -> VkfxImageState {
    ImageState::COPIED_FROM.into()
}

/// The destination of a copy.
#[unsafe(no_mangle)]
pub extern "C" fn vkfx_state_copied_to() -> VkfxImageState {
    ImageState::COPIED_TO.into()
}

/// A swapchain image, for a submission whose semaphores wait and signal at ALL_COMMANDS.
#[unsafe(no_mangle)]
pub extern "C" fn vkfx_state_presented() -> VkfxImageState {
    ImageState::PRESENTED.into()
}

/// The same last use, for an image whose contents need not be kept, such as a newly acquired
/// swapchain image.
#[unsafe(no_mangle)]
pub extern "C" fn vkfx_state_discarded(state: VkfxImageState) -> VkfxImageState {
    ImageState::from(state).discarded().into()
}
