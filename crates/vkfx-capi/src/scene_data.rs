//! Motion vectors, normals and the other data that a renderer has beside depth.

use std::mem::MaybeUninit;

use vkfx::glam::Vec2;
use vkfx::{MotionVectors, NormalEncoding, NormalSpace, Normals, SceneData};

use crate::arguments::{choice, unused};
use crate::error::Result;
use crate::image::VkfxImage;
use crate::view::{Loans, VkfxCamera};

/// The space of a normal.
#[repr(C)]
pub enum VkfxNormalSpace {
    /// The world's.
    World,
    /// The space that the camera's projection starts from.
    View,
}

/// How a normal is stored. In an integer format, the largest value stands for 1.
#[repr(C)]
pub enum VkfxNormalEncoding {
    /// x, y and z, from -1 to 1.
    Signed,
    /// x, y and z, times 0.5 plus 0.5.
    Packed,
    /// Two channels from -1 to 1 that map an octahedron, with +z in the middle.
    Octahedral,
    /// The same, times 0.5 plus 0.5.
    PackedOctahedral,
}

/// What a renderer knows of a picture beside its depth and camera. Any field may be left 0. Each
/// image may have any size, and is stretched over the picture.
#[repr(C)]
pub struct VkfxSceneData<'a> {
    /// Motion vectors, or NULL. (stored + `motion_offset`) * `motion_scale` must be the way from a
    /// pixel to where its surface was in the previous frame, with x right and y down, and with the
    /// picture's width and height as the units.
    pub motion: Option<&'a VkfxImage>,
    /// {1, 1} for texture coordinates. All 0 stands for pixels of `motion`.
    pub motion_scale: [f32; 2],
    /// -0.5 for vectors that are packed into 0 to 1.
    pub motion_offset: [f32; 2],
    /// Whether the vectors were computed with the jittered projections of both frames.
    pub motion_includes_jitter: bool,
    /// The surfaces' normals, or NULL.
    pub normals: Option<&'a VkfxImage>,
    /// The space that they are in.
    pub normal_space: MaybeUninit<VkfxNormalSpace>,
    /// How they are stored.
    pub normal_encoding: MaybeUninit<VkfxNormalEncoding>,
    /// How little each pixel's history can be trusted, from 0 to 1 in the first channel, or NULL.
    pub reactive: Option<&'a VkfxImage>,
    /// Pixel (i, j) was sampled at (i + 0.5 + x, j + 0.5 + y), with x right and y down. The
    /// cameras' projections hold no jitter.
    pub jitter: [f32; 2],
    /// The jitter of the previous frame, in pixels of this one.
    pub previous_jitter: [f32; 2],
    /// The camera of the previous frame, or NULL.
    pub previous_camera: Option<&'a VkfxCamera>,
    /// For later versions. It must be 0.
    pub reserved: [u64; 16],
}

impl VkfxSceneData<'_> {
    /// # Safety
    /// C has filled it in. If the graph is recorded, its images are as they are described.
    pub(crate) unsafe fn lend(&self, loans: &mut Loans) -> Result<SceneData> {
        use {VkfxNormalEncoding as E, VkfxNormalSpace as S};
        unused("VkfxSceneData", &self.reserved)?;
        let spaces = [(S::World, NormalSpace::World), (S::View, NormalSpace::View)];
        let encodings = [
            (E::Signed, NormalEncoding::Signed),
            (E::Packed, NormalEncoding::Packed),
            (E::Octahedral, NormalEncoding::Octahedral),
            (E::PackedOctahedral, NormalEncoding::PackedOctahedral),
        ];
        // SAFETY: as the caller promises.
        let (motion, normals, reactive, space, encoding, previous_camera) = unsafe {
            let mut lend = |name, image: Option<_>| image.map(|i| loans.lend(name, i)).transpose();
            (
                lend("motion", self.motion)?,
                lend("normals", self.normals)?,
                lend("reactive", self.reactive)?,
                choice("normal_space", &self.normal_space, &spaces)?,
                choice("normal_encoding", &self.normal_encoding, &encodings)?,
                self.previous_camera.map(|camera| camera.describe()).transpose(),
            )
        };
        let scale = Vec2::from(self.motion_scale);
        let motion = motion.map(|image| MotionVectors {
            image,
            scale: if scale == Vec2::ZERO { MotionVectors::pixels(image).scale } else { scale },
            offset: self.motion_offset.into(),
            includes_jitter: self.motion_includes_jitter,
        });
        Ok(SceneData {
            motion,
            normals: normals.map(|image| Normals { image, space, encoding }),
            reactive,
            jitter: self.jitter.into(),
            previous_jitter: self.previous_jitter.into(),
            previous_camera: previous_camera.map_err(|failure| failure.about("previous_camera"))?,
        })
    }
}
