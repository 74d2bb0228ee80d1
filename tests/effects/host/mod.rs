//! The engine inside a renderer that is not ours.

mod frames;
mod images;
mod injection;
mod names;
mod passes;
mod rig;
#[cfg(all(feature = "shader", feature = "media"))]
mod shaders;
mod timings;
