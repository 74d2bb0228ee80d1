//! The pass that converts one of a renderer's buffers, and brings it to the picture's size.

use glam::{Mat3, UVec2, Vec2, Vec3, vec2};
use vkfx_assets::Layout;

use crate::effect::Graph;
use crate::effect::call::Extent;
use crate::generated::calls;
use crate::graph::format::integer_format;
use crate::graph::{Image, Node};

/// What happens to each texel. The default leaves it as it is.
pub(super) struct Conversion {
    pub scale: Vec3,
    /// Is added after scaling.
    pub bias: Vec3,
    /// The least and the greatest value after that.
    pub limits: Vec2,
    /// For normals, the matrix to their new space. They then get unit length.
    pub turn: Option<Mat3>,
    pub is_octahedral: bool,
    /// If the target skips pixels: the picture's size, and the step between those that it keeps.
    pub sparse: Option<(UVec2, u32)>,
}

impl Default for Conversion {
    fn default() -> Self {
        let limits = vec2(f32::MIN, f32::MAX);
        Self {
            scale: Vec3::ONE,
            bias: Vec3::ZERO,
            limits,
            turn: None,
            is_octahedral: false,
            sparse: None,
        }
    }
}

impl Graph {
    /// Returns depth that has this size and starts at its image's corner, as effects assume.
    pub(in crate::effect) fn fit_depth(&mut self, depth: Image, size: UVec2) -> Image {
        let offset = match self.graph.resource(depth) {
            Ok(resource) if resource.layout.is_some() => resource.offset(),
            // The pass that reads it reports what is wrong with it.
            _ => return depth,
        };
        // Under dynamic resolution, a frame that does not run the pass may be followed by one that does.
        self.graph.standby_resampler(&calls::READ_FLOATS, Layout::DEPTH.format.into());
        if depth.size() == size && offset == UVec2::ZERO {
            return depth;
        }
        let fitted = self.image(size, Layout::DEPTH);
        self.resample("fit depth", depth, fitted, Conversion::default())
    }

    /// Fills `target` from the nearest texels of `source`, and returns it. The source belongs to this graph,
    /// and has a format that shaders can read, or an integer one.
    pub(super) fn resample(
        &mut self,
        part: &str,
        source: Image,
        target: Image,
        Conversion { scale, bias, limits, turn, is_octahedral, sparse }: Conversion,
    ) -> Image {
        let resource = &self.graph.resources[source.index()];
        let (origin, size) = (resource.offset().as_ivec2(), source.size().as_ivec2());
        let signed = integer_format(resource.format()).map(|integers| integers.signed);
        let (is_normal, turn) = (turn.is_some(), turn.unwrap_or_default());
        let (picture_size, stride) = sparse.unwrap_or((target.size(), 1));
        // The three kernels differ only in the type of their sampler.
        macro_rules! call {
            ($kernel:ident) => {{
                let call = calls::$kernel {
                    source_region: origin.extend(size.x).extend(size.y),
                    picture_size: picture_size.as_ivec2(),
                    stride: stride as i32,
                    scale,
                    bias,
                    limits,
                    is_normal,
                    is_octahedral,
                    turn: [turn.x_axis, turn.y_axis, turn.z_axis],
                    source: self.fetched_by_engine(source),
                    target,
                };
                self.kernel_call(call, Extent::Pixels(target.size()), false)
            }};
        }
        let mut node = Node::new(self.graph.label(part));
        node.reads_raw = true;
        node.kernel = Some(match signed {
            None => call!(ReadFloats),
            Some(true) => call!(ReadSigned),
            Some(false) => call!(ReadUnsigned),
        });
        self.graph.add_node(node);
        target
    }
}
