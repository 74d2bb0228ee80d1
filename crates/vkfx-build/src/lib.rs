//! Support for vkfx.
