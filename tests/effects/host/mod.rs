//! The engine inside a renderer that is not ours.

mod every_effect;
mod frames;
mod images;
mod injection;
mod manual;
mod names;
mod passes;
mod pipelines;
mod rig;
mod scene_data;
#[cfg(all(feature = "shader", feature = "media"))]
mod shaders;
mod timings;
