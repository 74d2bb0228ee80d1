//! A colour image, with what is known of the scene that it shows.

use glam::{UVec2, Vec3};
use vkfx_assets::Camera;

use super::EffectError;
use crate::graph::Image;

/// What effects take and return.
#[derive(Clone, Copy, Debug)]
pub struct Picture {
    /// Premultiplied colour in the working space.
    pub color: Image,
    /// What is known of the scene. It follows the colour through a chain.
    pub scene: Scene,
}

/// What a picture may carry beside its colour. Motion, normals and jitter are in its
/// [`SceneData`](super::SceneData).
#[derive(Clone, Copy, Debug, Default)]
pub struct Scene {
    /// Depth-buffer values, of any size. An effect is given them at the size of the colour.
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

    /// The depth image, or an error if the picture has none.
    pub fn require_depth(&self) -> Result<Image, EffectError> {
        self.scene.depth.ok_or(EffectError::NeedsDepth)
    }

    /// The camera, or an error if the picture has none.
    pub fn require_camera(&self) -> Result<Camera, EffectError> {
        self.scene.camera.ok_or(EffectError::NeedsCamera)
    }
}

impl From<Image> for Picture {
    fn from(color: Image) -> Self {
        Self { color, scene: Scene::default() }
    }
}
