//! How a host describes its motion vectors, normals and jitter.

use glam::{Vec2, vec2};
use vkfx_assets::{Camera, ClipY};

use crate::graph::Image;

/// What a renderer knows of a picture beside its [`Scene`](crate::Scene). Give it to the picture with
/// [`Graph::set_scene_data`](crate::Graph::set_scene_data). Each image may have any size, and is stretched
/// over the picture.
#[derive(Clone, Copy, Debug, Default)]
pub struct SceneData {
    /// Where each pixel's surface was in the previous frame.
    pub motion: Option<MotionVectors>,
    /// The surfaces' normals.
    pub normals: Option<Normals>,
    /// In its first channel, how little each pixel's history can be trusted, from 0 to 1. Particles and other
    /// things that write no motion vectors should mark it.
    pub reactive: Option<Image>,
    /// Pixel (i, j) was sampled at (i + ½ + x, j + ½ + y), with x right and y down. The cameras' projections
    /// hold no jitter.
    pub jitter: Vec2,
    /// The jitter of the previous frame, in pixels of this one.
    pub previous_jitter: Vec2,
    /// The camera of the previous frame.
    pub previous_camera: Option<Camera>,
}

/// An image of motion vectors, and their convention.
///
/// (stored + `offset`) × `scale` must be the way from a pixel to where its surface was in the previous frame,
/// with x right and y down, and with the picture's width and height as the units.
#[derive(Clone, Copy, Debug)]
pub struct MotionVectors {
    /// The vectors, in its first two channels. An integer is read as that number.
    pub image: Image,
    /// Multiplies each vector. A negative component flips that axis.
    pub scale: Vec2,
    /// Is added before scaling: -0.5 for vectors that are packed into 0 to 1.
    pub offset: Vec2,
    /// Whether the vectors were computed with the jittered projections of both frames.
    pub includes_jitter: bool,
}

impl MotionVectors {
    /// Vectors in texture coordinates: previous minus current, from 0 to 1 across the picture with y down.
    pub fn uv(image: Image) -> Self {
        Self { image, scale: Vec2::ONE, offset: Vec2::ZERO, includes_jitter: false }
    }

    /// Vectors in pixels of their own image: previous minus current, with y down.
    pub fn pixels(image: Image) -> Self {
        Self::uv(image).scaled(image.size().as_vec2().recip())
    }

    /// Vectors in normalised device coordinates: previous minus current, from -1 to 1 across the picture.
    pub fn ndc(image: Image, clip_y: ClipY) -> Self {
        Self::uv(image).scaled(vec2(0.5, if clip_y == ClipY::Down { 0.5 } else { -0.5 }))
    }

    /// The same convention, for vectors that hold current minus previous.
    pub fn reversed(self) -> Self {
        self.scaled(Vec2::NEG_ONE)
    }

    /// The same convention, for vectors that must first be multiplied by `factor`.
    pub fn scaled(self, factor: Vec2) -> Self {
        Self { scale: self.scale * factor, ..self }
    }
}

/// An image of normals, and their convention. They need not have unit length.
#[derive(Clone, Copy, Debug)]
pub struct Normals {
    /// The normals. In an integer format, the largest value stands for 1.
    pub image: Image,
    /// The space that they are in.
    pub space: NormalSpace,
    /// How they are stored.
    pub encoding: NormalEncoding,
}

/// The space of a normal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NormalSpace {
    /// The world's.
    World,
    /// The space that the camera's projection starts from, whichever way its axes point.
    View,
}

/// How a normal is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NormalEncoding {
    /// x, y and z, from -1 to 1.
    Signed,
    /// x, y and z, times 0.5 plus 0.5.
    Packed,
    /// Two channels from -1 to 1 that map an octahedron, with +z in the middle.
    Octahedral,
    /// The same, times 0.5 plus 0.5.
    PackedOctahedral,
}

impl NormalEncoding {
    pub(super) fn is_packed(self) -> bool {
        matches!(self, Self::Packed | Self::PackedOctahedral)
    }

    pub(super) fn is_octahedral(self) -> bool {
        matches!(self, Self::Octahedral | Self::PackedOctahedral)
    }
}
