//! Handles to images and buffers.

use glam::{UVec2, Vec3};

use super::EffectError;
use crate::Camera;

/// A handle to an image in one [`Graph`](crate::Graph).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Image {
    pub(crate) index: usize,
    pub(crate) size: UVec2,
}

impl Image {
    /// Width and height in pixels.
    pub fn size(self) -> UVec2 {
        self.size
    }
}

/// A handle to a buffer in one [`Graph`](crate::Graph).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Buffer {
    pub(crate) index: usize,
    pub(crate) bytes: u64,
}

/// What effects take and return.
#[derive(Clone, Copy, Debug)]
pub struct Picture {
    /// Premultiplied colour in the working space.
    pub color: Image,
    /// What is known of the scene. It follows the colour through a chain.
    pub scene: Scene,
}

/// What a picture may carry beside its colour.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scene {
    /// Depth-buffer values, at the size of the colour.
    pub depth: Option<Image>,
    /// The camera that saw the picture.
    pub camera: Option<Camera>,
    /// The direction towards the sun, in world space.
    pub sun: Option<Vec3>,
}

impl Picture {
    /// Width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.color.size
    }

    /// The depth, for an effect that cannot do without.
    pub fn require_depth(&self) -> Result<Image, EffectError> {
        self.scene.depth.ok_or(EffectError::NeedsDepth)
    }

    /// The camera, for an effect that cannot do without.
    pub fn require_camera(&self) -> Result<Camera, EffectError> {
        self.scene.camera.ok_or(EffectError::NeedsCamera)
    }
}

impl From<Image> for Picture {
    fn from(color: Image) -> Self {
        Self { color, scene: Scene::default() }
    }
}
