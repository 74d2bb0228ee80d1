//! A renderer's depth, motion, normals and cameras, from their files to a picture of a graph.

mod depth;
mod files;

use std::path::PathBuf;
use std::sync::Arc;

use glam::Vec2;
use vkfx_core::graph::GraphError;
use vkfx_core::{
    Bitmap, Camera, Format, Graph, MotionVectors, NormalEncoding, NormalSpace, Normals, Picture,
    Scene, SceneData,
};
use vkfx_media as media;
use vkfx_media::{CameraFile, InputSequence, SceneBuffer};

pub use self::depth::DepthEncoding;
pub use self::files::SceneFiles;
use self::files::{FrameFiles, Sources};
use super::{Render, RenderError};

/// What [`Render::load_scene`] reads beside the depth and the camera. The default holds nothing.
#[derive(Clone, Debug, Default)]
pub struct SceneInputs {
    sources: Arc<Sources>,
    motion: Option<Bitmap>,
    normals: Option<Bitmap>,
    reactive: Option<Bitmap>,
    /// The cameras of the frame before and of this one.
    cameras: Option<[CameraFile; 2]>,
}

/// The whole scene of one frame.
#[derive(Clone, Default)]
pub(super) struct FrameScene {
    depth: Option<Bitmap>,
    camera: Option<Camera>,
    inputs: SceneInputs,
}

impl Render {
    /// Reads the first frame of each file, in place of the depth, the camera and the scene data that the
    /// render has. [`frames`](Self::frames) reads the later frames of those that are sequences.
    pub fn load_scene(&mut self, files: SceneFiles) -> Result<(), RenderError> {
        let inputs = SceneInputs { sources: Sources::find(files)?.into(), ..Default::default() };
        self.set_frame_scene(FrameScene { inputs, ..Default::default() }.read(0)?);
        Ok(())
    }

    pub(super) fn frame_scene(&self) -> FrameScene {
        FrameScene { depth: self.depth.clone(), camera: self.camera, inputs: self.scene.clone() }
    }

    pub(super) fn set_frame_scene(&mut self, FrameScene { depth, camera, inputs }: FrameScene) {
        (self.depth, self.camera, self.scene) = (depth, camera, inputs);
    }

    /// A warning about depth that seems to have another encoding than the one that was given.
    pub(super) fn scene_note(&self) -> Option<String> {
        let (name, depth) = (self.scene.sources.given.depth.as_ref()?, self.depth.as_ref()?);
        depth::is_beyond_range(depth).then(|| {
            let name = name.display();
            format!("{name} has values above 1; if they are distances, add --depth-encoding linear")
        })
    }

    pub(super) fn attach_scene(&self, g: &mut Graph, picture: Picture) -> Picture {
        let mut image = |what, bitmap: &Option<Bitmap>| {
            let size = bitmap.as_ref()?.size();
            // A graph would stretch it, but a file of another size is most likely the wrong file.
            if size != picture.size() {
                g.fail(GraphError::SizeMismatch { what, size, picture: picture.size() });
            }
            bitmap.as_ref().map(|bitmap| g.bitmap(bitmap))
        };
        let SceneInputs { sources, motion, normals, reactive, cameras } = &self.scene;
        let (depth, given) = (image("depth", &self.depth), &sources.given);
        let has_data =
            [motion, normals, reactive].iter().any(|it| it.is_some()) || cameras.is_some();
        let data = SceneData {
            motion: image("motion", motion).map(|image| MotionVectors {
                offset: Vec2::splat(given.motion_offset),
                ..MotionVectors::pixels(image).scaled(given.motion_scale.unwrap_or(Vec2::ONE))
            }),
            normals: image("normal buffer", normals).zip(normals.as_ref()).map(
                |(image, bitmap)| {
                    let encoding = given.normal_encoding.unwrap_or_else(|| usual_encoding(bitmap));
                    Normals {
                        image,
                        space: given.normal_space.unwrap_or(NormalSpace::World),
                        encoding,
                    }
                },
            ),
            reactive: image("reactive mask", reactive),
            jitter: cameras.map_or(Vec2::ZERO, |[_, current]| current.jitter),
            previous_jitter: cameras.map_or(Vec2::ZERO, |[previous, _]| previous.jitter),
            previous_camera: cameras.map(|[previous, _]| previous.camera),
        };
        let picture =
            Picture { scene: Scene { depth, camera: self.camera, ..picture.scene }, ..picture };
        // Otherwise the picture keeps any data that the caller has given it.
        if has_data {
            g.set_scene_data(&picture, data);
        }
        picture
    }
}

/// The integers of a picture file cannot be negative, so normals in them are packed.
fn usual_encoding(normals: &Bitmap) -> NormalEncoding {
    match normals.layout().format {
        Format::Rgba8 | Format::Rgba16 => NormalEncoding::Packed,
        _ => NormalEncoding::Signed,
    }
}

impl SceneInputs {
    /// Whether the frame starts a new shot.
    pub(super) fn is_cut(&self) -> bool {
        self.cameras.is_some_and(|[_, current]| current.is_cut)
    }

    /// The files that serve for every frame.
    pub(super) fn single_files(&self) -> impl Iterator<Item = PathBuf> {
        self.sources.all().filter(|files| files.sequence.is_none()).map(|files| files.path(0))
    }
}

impl FrameScene {
    /// The sequences of pictures.
    pub fn buffer_sequences(&self) -> impl Iterator<Item = &InputSequence> {
        self.inputs.sources.buffers().filter_map(|files| files.sequence.as_ref())
    }

    pub fn camera_sequence(&self) -> Option<&InputSequence> {
        self.inputs.sources.camera.as_ref()?.sequence.as_ref()
    }

    /// Given the scene of frame 0, returns that of another frame. What a single file gave is shared, so the
    /// device gets it only once.
    pub fn at(&self, frame: u32) -> Result<Self, RenderError> {
        if frame == 0 { Ok(self.clone()) } else { self.clone().read(frame) }
    }

    /// Reads every file for frame 0, and only those of sequences for a later frame.
    fn read(mut self, frame: u32) -> Result<Self, RenderError> {
        let sources = self.inputs.sources.clone();
        let is_due = |files: &&FrameFiles| frame == 0 || files.sequence.is_some();
        let read = |files: &FrameFiles, buffer| {
            media::read_buffer(&files.path(frame), buffer, files.layer.as_deref())
        };

        if let Some(files) = sources.camera.as_ref().filter(is_due) {
            let current = CameraFile::read(files.path(frame))?;
            let previous = match frame.checked_sub(1).filter(|_| !current.is_cut) {
                Some(before) => CameraFile::read(files.path(before))?,
                None => current,
            };
            (self.camera, self.inputs.cameras) = (Some(current.camera), Some([previous, current]));
        }
        let is_linear = sources.given.depth_encoding == DepthEncoding::Linear;
        let follows_camera = is_linear && self.camera_sequence().is_some();
        if let Some(files) = sources.depth.as_ref().filter(|files| is_due(files) || follows_camera)
        {
            let stored = read(files, SceneBuffer::Depth)?;
            self.depth = Some(match self.camera {
                _ if !is_linear => stored,
                Some(camera) => depth::from_linear(&stored, &camera),
                None => return Err(RenderError::DepthNeedsCamera),
            });
        }
        let normals = match sources.given.normal_encoding {
            Some(NormalEncoding::Octahedral | NormalEncoding::PackedOctahedral) => {
                SceneBuffer::OctahedralNormals
            }
            _ => SceneBuffer::Normals,
        };
        for (bitmap, files, buffer) in [
            (&mut self.inputs.motion, &sources.motion, SceneBuffer::Motion),
            (&mut self.inputs.normals, &sources.normals, normals),
            (&mut self.inputs.reactive, &sources.reactive, SceneBuffer::Reactive),
        ] {
            if let Some(files) = files.as_ref().filter(is_due) {
                *bitmap = Some(read(files, buffer)?);
            }
        }
        Ok(self)
    }
}
