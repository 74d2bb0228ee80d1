//! The names of a scene's files, and their conventions.

use std::path::{Path, PathBuf};

use glam::{UVec2, Vec2};
use vkfx_core::{NormalEncoding, NormalSpace};
use vkfx_media as media;
use vkfx_media::{InputSequence, SceneBuffer};

use super::DepthEncoding;

/// What a renderer wrote beside its pictures, for [`Render::load_scene`](crate::Render::load_scene).
///
/// Each name is a file that serves for every frame, or a sequence such as `depth_%04d.exr`. `FILE.exr:LAYER`
/// chooses a [layer](media::read_buffer). Every buffer has the size of the input.
#[derive(Clone, Debug, Default)]
pub struct SceneFiles {
    /// Depth.
    pub depth: Option<PathBuf>,
    /// What the depth's values mean.
    pub depth_encoding: DepthEncoding,
    /// [Cameras](media::CameraFile). Each is also the previous camera of the next frame. The first frame,
    /// and one after a cut, has its own camera as the previous one.
    pub camera: Option<PathBuf>,
    /// Motion. (stored + `motion_offset`) × `motion_scale` is the pixels, right and down, from a pixel to
    /// where its surface was in the frame before, without jitter.
    pub motion: Option<PathBuf>,
    /// Defaults to 1.
    pub motion_scale: Option<Vec2>,
    /// Is added before scaling: -0.5 for vectors that are packed into 0 to 1.
    pub motion_offset: f32,
    /// Normals.
    pub normals: Option<PathBuf>,
    /// Defaults to the world's.
    pub normal_space: Option<NormalSpace>,
    /// Defaults to signed in a file of floats, and to packed in one of integers.
    pub normal_encoding: Option<NormalEncoding>,
    /// The [reactive mask](vkfx_core::SceneData::reactive).
    pub reactive: Option<PathBuf>,
}

impl SceneFiles {
    /// The first file of each buffer, so that its size can be checked before it is decoded.
    pub fn first_buffers(&self) -> Result<Vec<PathBuf>, media::Error> {
        Ok(Sources::find(self.clone())?.buffers().map(|files| files.path(0)).collect())
    }

    /// The size of the depth, if there is one.
    pub fn depth_size(&self) -> Result<Option<UVec2>, media::Error> {
        let Some(files) = Sources::find(self.clone())?.depth else { return Ok(None) };
        let depth = media::read_buffer(&files.path(0), SceneBuffer::Depth, files.layer.as_deref())?;
        Ok(Some(depth.size()))
    }
}

/// The files that the names in a [`SceneFiles`] stand for.
#[derive(Debug, Default)]
pub struct Sources {
    pub given: SceneFiles,
    pub depth: Option<FrameFiles>,
    pub motion: Option<FrameFiles>,
    pub normals: Option<FrameFiles>,
    pub reactive: Option<FrameFiles>,
    pub camera: Option<FrameFiles>,
}

impl Sources {
    pub fn find(given: SceneFiles) -> Result<Self, media::Error> {
        let find = |name: &Option<PathBuf>| name.as_deref().map(FrameFiles::find).transpose();
        Ok(Self {
            depth: find(&given.depth)?,
            motion: find(&given.motion)?,
            normals: find(&given.normals)?,
            reactive: find(&given.reactive)?,
            camera: find(&given.camera)?,
            given,
        })
    }

    pub fn buffers(&self) -> impl Iterator<Item = &FrameFiles> {
        [&self.depth, &self.motion, &self.normals, &self.reactive].into_iter().flatten()
    }

    pub fn all(&self) -> impl Iterator<Item = &FrameFiles> {
        self.buffers().chain(&self.camera)
    }
}

/// One file for every frame, or a file for each.
#[derive(Debug)]
pub struct FrameFiles {
    name: PathBuf,
    pub layer: Option<String>,
    pub sequence: Option<InputSequence>,
}

impl FrameFiles {
    fn find(name: &Path) -> Result<Self, media::Error> {
        let (name, layer) = split_layer(name).filter(|_| !name.exists()).unwrap_or((name, None));
        Ok(Self { name: name.into(), layer, sequence: InputSequence::find(name)? })
    }

    pub fn path(&self, frame: u32) -> PathBuf {
        self.sequence.as_ref().map_or_else(|| self.name.clone(), |files| files.path(frame))
    }
}

fn split_layer(name: &Path) -> Option<(&Path, Option<String>)> {
    const MARK: &str = ".exr:";
    let text = name.to_str()?;
    let colon = text.to_ascii_lowercase().rfind(MARK)? + MARK.len() - 1;
    let layer = Some(&text[colon + 1..]).filter(|layer| !layer.is_empty());
    Some((text[..colon].as_ref(), layer.map(String::from)))
}
