//! A Vulkan layer that applies a chain to each image that a program presents. It is a host like any other:
//! it uses only the public API of the engine.
//!
//! The chain runs in place on the swapchain's image, on the queue that presents it. The layer submits one
//! command buffer, which waits for the semaphores that the program gave to `vkQueuePresentKHR`, and the
//! presentation then waits for that instead. So passing a frame through needs no work, and cannot fail.
//!
//! The shared library is the `libvkfx-layer` target of the `vkfx` package, which exports [`negotiate`]. It is
//! for Linux, and elsewhere this crate is empty.

#![cfg(target_os = "linux")]

mod device;
mod features;
mod formats;
mod hooks;
mod instance;
mod keys;
mod loader;
mod messages;
pub mod options;
mod present;
mod recipe;
mod runner;
mod screenshot;
mod session;
mod structures;
mod surface;
mod swapchain;
mod target;
mod timings;

pub use hooks::negotiate;
pub use keys::Key;
pub use loader::Negotiation;
pub use recipe::Recipe;
