//! A Vulkan-native effects engine.
//!
//! Effects declare passes on a [`Graph`]. A pure [`Plan`] culls and fuses them, reuses images and
//! derives the barriers. An [`Engine`] records the plan into a command buffer that it is given.
//! [`Standalone`] is a host that owns a device, for programs that have none.
//!
//! ```
//! use vkfx::effects::Blur;
//! use vkfx::glam::{Vec4, uvec2};
//! use vkfx::param::Length;
//! use vkfx::{Bitmap, Layout, Standalone};
//!
//! let stripes = Bitmap::from_fn(uvec2(64, 64), Layout::HALF, |at| Vec4::splat((at.x % 2) as f32));
//! let blur = Blur { sigma: Length::Pixels(4.0), ..Default::default() };
//! let soft = Standalone::new()?.render(&stripes, |g, picture| g.apply(blur, picture))?;
//! assert!((soft.get(uvec2(32, 32)).x - 0.5).abs() < 0.01);
//! # Ok::<(), vkfx::Error>(())
//! ```

// Generated code names this crate `vkfx`, here as in any other crate.
extern crate self as vkfx;

mod adaptation;
mod bitmap;
mod camera;
mod chain;
mod cube;
mod curves;
mod effect_file;
pub mod effects;
mod engine;
mod error;
mod gpu;
mod graph;
#[cfg(feature = "media")]
pub mod media;
mod open_error;
mod plan;
#[cfg(feature = "media")]
mod preset;
pub mod profile;
#[cfg(feature = "media")]
pub mod render;
mod standalone;
mod threads;
#[cfg(feature = "window")]
pub mod window;

#[cfg(all(doctest, feature = "cli"))]
mod manual;

mod generated {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

pub use bitmap::{Alpha, Bitmap, BitmapError, Encoding, Format, Layout};
pub use camera::{Camera, CameraError, ClipY, ClipZ};
pub use chain::{
    BranchError, Chain, ChainError, Easing, Entry, Keyframe, Keyframes, Motion, MotionError, Stage,
};
pub use cube::{CubeError, CubeLut};
pub use curves::{Curve, Curves, CurvesError};
pub use effect_file::EffectFile;
pub use engine::{Engine, Frame, PassTiming, PipelineBuilder, Report, Timing, Timings, Usage};
pub use error::Error;
pub use gpu::{Allocation, Allocator, Features, HostDevice, MemoryKind, MemoryRequest};
pub use graph::{
    Blend, Buffer, BufferState, ColorSpace, Effect, EffectError, EffectInfo, Graph, GraphError,
    History, HostBuffer, HostImage, HostPass, Image, ImageDesc, ImageState, Layer, Mix, NameError,
    Params, PassContext, Picture, Pointer, Precision, Region, Scene, Settings, Source, Space,
    shader,
};
pub use open_error::OpenError;
pub use plan::{Footprint, PassFootprint, Plan, Statistic};
#[cfg(feature = "media")]
pub use preset::{Look, Preset, PresetError, PresetProblem};
pub use standalone::{DeviceInfo, Options, Standalone, devices};
#[cfg(feature = "vk-mem")]
pub use vk_mem;
pub use vkfx_param as param;
pub use {ash, glam, gpu_allocator, half};
