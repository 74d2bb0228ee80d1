//! Finds the mistakes in scene data when it is given, whether or not an effect will read it.

use ash::vk;
use glam::Vec2;
use vkfx_assets::SampleType;

use super::SceneData;
use crate::graph::format::integer_format;
use crate::graph::{GraphError, Image, RenderGraph};

/// Jitter stays within a pixel. This leaves room for a picture that was enlarged after it was rendered.
const MAX_JITTER: f32 = 64.0;

impl SceneData {
    pub(super) fn check(&self, graph: &RenderGraph) -> Result<(), GraphError> {
        for (field, jitter) in [("jitter", self.jitter), ("previous_jitter", self.previous_jitter)]
        {
            require(jitter.abs().cmple(Vec2::splat(MAX_JITTER)).all(), field, || {
                format!("must be within {MAX_JITTER} pixels, not {jitter}")
            })?;
        }
        if let Some(motion) = self.motion {
            check_image(graph, "motion", motion.image, 2)?;
            let (scale, offset) = (motion.scale, motion.offset);
            require(scale.is_finite() && scale.cmpne(Vec2::ZERO).all(), "motion", || {
                format!("needs a finite scale other than 0, not {scale}")
            })?;
            require(offset.is_finite(), "motion", || {
                format!("needs a finite offset, not {offset}")
            })?;
        }
        if let Some(normals) = self.normals {
            let channels = if normals.encoding.is_octahedral() { 2 } else { 3 };
            let signed = check_image(graph, "normals", normals.image, channels)?;
            require(signed || normals.encoding.is_packed(), "normals", || {
                "image has a format without negative values, so its encoding must be a packed one"
                    .into()
            })?;
        }
        self.reactive.map_or(Ok(()), |mask| check_image(graph, "reactive", mask, 1).map(drop))
    }
}

/// Checks that shaders can read `needed` channels of an image. Returns whether they can be negative.
fn check_image(
    graph: &RenderGraph,
    field: &'static str,
    image: Image,
    needed: usize,
) -> Result<bool, GraphError> {
    use SampleType::{Float16, Float32, Snorm8, Snorm16};
    let resource = graph.resource(image)?;
    let format = resource.format();
    let (channels, signed) = match (resource.layout, integer_format(format)) {
        (Some(layout), _) => (
            layout.format.channels(),
            matches!(layout.format.sample_type(), Snorm8 | Snorm16 | Float16 | Float32),
        ),
        (None, Some(integers)) => (integers.channels, integers.signed),
        (None, None) => return Err(GraphError::Format(format)),
    };
    require(channels >= needed, field, || {
        format!("image needs {needed} channels, and {format:?} has {channels}")
    })?;
    let sampled =
        resource.given_usage().is_none_or(|usage| usage.contains(vk::ImageUsageFlags::SAMPLED));
    require(sampled, field, || "image needs the SAMPLED usage".into())?;
    Ok(signed)
}

fn require(
    holds: bool,
    field: &'static str,
    why: impl FnOnce() -> String,
) -> Result<(), GraphError> {
    if holds { Ok(()) } else { Err(GraphError::SceneData { field, why: why() }) }
}
