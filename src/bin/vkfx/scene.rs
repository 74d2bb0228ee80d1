//! The options that describe the input's scene: its buffers, its cameras and their conventions.

use std::path::PathBuf;

use clap::ValueEnum;
use vkfx::glam::{Vec2, vec2};
use vkfx::render::{DepthEncoding, SceneFiles};
use vkfx::{NormalEncoding, NormalSpace, UpAxis};

#[derive(clap::Args)]
#[command(
    next_help_heading = "Scene (each FILE may be a sequence such as depth_%04d.exr, or FILE.exr:LAYER)"
)]
pub struct SceneArgs {
    /// The picture's depth, as an OpenEXR file, a 16-bit PNG or a TIFF
    #[arg(long, value_name = "FILE", allow_hyphen_values = true)]
    pub depth: Option<PathBuf>,
    /// Depth-buffer values, or distances along the camera's axis, as Blender writes [default: buffer]
    #[arg(long, value_name = "ENCODING", ignore_case = true, requires = "depth")]
    depth_encoding: Option<DepthArg>,
    /// The picture's camera, as JSON: `projection` and `camera_to_world` (16 numbers each, column after
    /// column), `clip_y` ("up" or "down"), `clip_z` ("0..1" or "-1..1"), and optionally `jitter` and `cut`
    #[arg(long, value_name = "FILE", allow_hyphen_values = true)]
    camera: Option<PathBuf>,
    /// The pixels, right and down, from each pixel to where its surface was in the frame before
    /// [default: from the depth and the cameras]
    #[arg(long, value_name = "FILE", allow_hyphen_values = true)]
    motion: Option<PathBuf>,
    /// What turns the motion's values into those pixels, such as 1,-1 if y points up [default: 1,1]
    #[arg(long, value_name = "X,Y", value_parser = parse_scale, allow_hyphen_values = true, requires = "motion")]
    motion_scale: Option<Vec2>,
    /// Is added to the motion's values before they are scaled, such as -0.5 [default: 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true, requires = "motion")]
    motion_offset: Option<f32>,
    /// The normals of the picture's surfaces
    #[arg(long, value_name = "FILE", allow_hyphen_values = true)]
    normals: Option<PathBuf>,
    /// The space that the normals are in [default: world]
    #[arg(long, value_name = "SPACE", ignore_case = true, requires = "normals")]
    normal_space: Option<NormalSpaceArg>,
    /// Packed values are times 0.5 plus 0.5 [default: signed in a file of floats, else packed]
    #[arg(long, value_name = "ENCODING", ignore_case = true, requires = "normals")]
    normal_encoding: Option<NormalEncodingArg>,
    /// A mask of particles and whatever else has no motion vectors, where history is not to be trusted
    #[arg(long, value_name = "FILE", allow_hyphen_values = true)]
    reactive: Option<PathBuf>,
    /// The world's up axis, which is z in Blender and Unreal [default: y]
    #[arg(long, value_name = "AXIS", ignore_case = true, allow_hyphen_values = true)]
    up: Option<UpArg>,
}

#[derive(Clone, Copy, ValueEnum)]
enum DepthArg {
    Buffer,
    Linear,
}

#[derive(Clone, Copy, ValueEnum)]
enum NormalSpaceArg {
    World,
    View,
}

#[derive(Clone, Copy, ValueEnum)]
enum NormalEncodingArg {
    Signed,
    Packed,
    Octahedral,
    PackedOctahedral,
}

#[derive(Clone, Copy, ValueEnum)]
enum UpArg {
    #[value(alias = "+x")]
    X,
    #[value(alias = "+y")]
    Y,
    #[value(alias = "+z")]
    Z,
    #[value(name = "-x")]
    MinusX,
    #[value(name = "-y")]
    MinusY,
    #[value(name = "-z")]
    MinusZ,
}

impl SceneArgs {
    pub fn scene_files(&self) -> SceneFiles {
        SceneFiles {
            depth: self.depth.clone(),
            depth_encoding: match self.depth_encoding {
                None | Some(DepthArg::Buffer) => DepthEncoding::Buffer,
                Some(DepthArg::Linear) => DepthEncoding::Linear,
            },
            camera: self.camera.clone(),
            motion: self.motion.clone(),
            motion_scale: self.motion_scale,
            motion_offset: self.motion_offset.unwrap_or_default(),
            normals: self.normals.clone(),
            normal_space: self.normal_space.map(|space| match space {
                NormalSpaceArg::World => NormalSpace::World,
                NormalSpaceArg::View => NormalSpace::View,
            }),
            normal_encoding: self.normal_encoding.map(|encoding| match encoding {
                NormalEncodingArg::Signed => NormalEncoding::Signed,
                NormalEncodingArg::Packed => NormalEncoding::Packed,
                NormalEncodingArg::Octahedral => NormalEncoding::Octahedral,
                NormalEncodingArg::PackedOctahedral => NormalEncoding::PackedOctahedral,
            }),
            reactive: self.reactive.clone(),
        }
    }

    pub fn up(&self) -> UpAxis {
        match self.up {
            Some(UpArg::X) => UpAxis::X,
            Some(UpArg::Y) | None => UpAxis::Y,
            Some(UpArg::Z) => UpAxis::Z,
            Some(UpArg::MinusX) => UpAxis::MinusX,
            Some(UpArg::MinusY) => UpAxis::MinusY,
            Some(UpArg::MinusZ) => UpAxis::MinusZ,
        }
    }

    /// The options that name files.
    pub fn files(&self) -> [(&'static str, &Option<PathBuf>); 5] {
        [
            ("--depth", &self.depth),
            ("--camera", &self.camera),
            ("--motion", &self.motion),
            ("--normals", &self.normals),
            ("--reactive", &self.reactive),
        ]
    }

    /// Every option that was given, with its value, for the viewer to repeat in a command line.
    pub fn given(&self) -> Vec<(&'static str, PathBuf)> {
        fn word(choice: Option<impl ValueEnum>) -> Option<String> {
            Some(choice?.to_possible_value()?.get_name().into())
        }
        let conventions = [
            ("--depth-encoding", word(self.depth_encoding)),
            ("--motion-scale", self.motion_scale.map(|scale| format!("{},{}", scale.x, scale.y))),
            ("--motion-offset", self.motion_offset.map(|offset| offset.to_string())),
            ("--normal-space", word(self.normal_space)),
            ("--normal-encoding", word(self.normal_encoding)),
            ("--up", word(self.up)),
        ];
        let files = self.files().map(|(option, file)| (option, file.clone()));
        let words = conventions.map(|(option, word)| (option, word.map(PathBuf::from)));
        files
            .into_iter()
            .chain(words)
            .filter_map(|(option, value)| Some((option, value?)))
            .collect()
    }
}

fn parse_scale(text: &str) -> Result<Vec2, &'static str> {
    let (x, y) = text.split_once(',').unwrap_or((text, text));
    let factor = |text: &str| text.trim().parse().ok().filter(|factor: &f32| factor.is_normal());
    let scale = factor(x).zip(factor(y)).map(|(x, y)| vec2(x, y));
    scale.ok_or("give one or two numbers other than 0, such as 1,-1")
}
