//! Temporal antialiasing and upscaling, as one fused kernel that also writes its own history.

use glam::{Mat4, UVec2, Vec2, Vec4Swizzles, vec2};
use vkfx_core::effect::{Sampling, Transition};
use vkfx_core::{Blend, Camera, Effect, EffectError, Format, Graph, Layer, Picture};

use super::shared::{Nearness, enlarged_scene};
use super::{Resize, Taa};
use crate::generated::calls;

/// How many positions the jitter visits within each output pixel before it repeats.
const PHASES_PER_PIXEL: f32 = 8.0;
/// Parallax of fewer texels than this uncovers too little to reject the history for.
const LEAST_PARALLAX: f32 = 0.5;
/// A surface is still if it moves by fewer texels than this in a frame, apart from the camera's motion.
const STILL_SPEED: f32 = 0.1;

impl Effect for Taa {
    fn transition(&self, _: &str) -> Transition {
        Transition::Switch
    }

    fn can_fade(&self) -> bool {
        self.factor == 1.0 && self.width.or(self.height).is_none()
    }

    fn sampling(&self, frame: u64) -> Option<Sampling> {
        Some(Sampling { jitter: self.jitter(frame), mip_bias: self.mip_bias() })
    }

    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        let motion = g.scaled_motion(&input)?;
        let (depth, camera) = (input.require_depth()?, input.require_camera()?);
        let (from, size) = (input.size(), self.size_for(input.size()));
        let scene = enlarged_scene(g, &input, size)?;
        let (data, reactive) = (g.scene_data(&input), g.unclamped_reactive(&input));

        let formats = [g.settings().precision.layout().format, Format::Rgba8Snorm];
        let [[history, next_history], [state, next_state]] =
            formats.map(|format| g.jittered_history(&self.cache, size, format.into(), data.jitter));

        let nearness = Nearness::new(&camera, from);
        let previous_camera = data.previous_camera.unwrap_or(camera);
        let reprojection = reprojection([&camera, &previous_camera], from, data.jitter);
        let texels_per_pixel = from.as_vec2() / size.as_vec2();
        let origin = 0.5 * texels_per_pixel - data.jitter;
        let call = calls::TaaShader {
            params: self,
            source_size: from.as_ivec2(),
            zoom: texels_per_pixel.recip(),
            texels_per_pixel,
            origin,
            first_texel: origin.floor().as_ivec2(),
            first_offset: origin.fract_gl() - 0.5,
            dither: 0.99 * (data.jitter - data.jitter.round()),
            motion_transform: motion.transform(),
            nearness_from_depth: nearness.from_depth,
            // Orthographic depth is linear over the whole scene, so its steps between objects are smaller.
            silhouette_ratio: if nearness.is_orthographic() { 1.001 } else { 1.02 },
            reprojection,
            parallax_nearness: LEAST_PARALLAX / greatest_parallax(reprojection, from),
            still_speed: data.previous_camera.map_or(-1.0, |_| STILL_SPEED),
            has_reactive: reactive.is_some(),
            half_size: 0.5 * size.as_vec2(),
            last_position: (size.as_vec2() - 0.5).map(f32::next_down),
            enlarges: size != from,
            source: input.color,
            depth,
            motion: motion.image,
            reactive,
            history,
            state,
            next_history,
            next_state,
        };
        let layer = g.compute_layer("", call, size);
        Ok(if size == from { layer } else { layer.with_size(size).with_scene(scene) })
    }
}

impl Taa {
    /// Returns the output size for an input of this size.
    pub fn size_for(&self, input: UVec2) -> UVec2 {
        let Self { width, height, .. } = *self;
        let factor = if width.or(height).is_some() { 1.0 } else { self.factor };
        Resize { width, height, factor, ..Resize::default() }.size_for(input)
    }

    /// Where to sample each pixel of the input in this frame, as [`SceneData::jitter`] takes it: within half a
    /// pixel of its centre, with x right and y down. It follows Halton's sequence in bases 2 and 3.
    ///
    /// [`SceneData::jitter`]: vkfx_core::SceneData::jitter
    pub fn jitter(&self, frame: u64) -> Vec2 {
        let phases = (PHASES_PER_PIXEL * self.factor * self.factor).round() as u64;
        let index = frame % phases.max(1) + 1;
        vec2(radical_inverse(index, 2), radical_inverse(index, 3)) - 0.5
    }

    /// What to add to the level of detail of the scene's textures, so that they are sharp in the output.
    pub fn mip_bias(&self) -> f32 {
        -1.0 - self.factor.log2()
    }
}

/// The digits of `index` in `base`, mirrored about the point.
fn radical_inverse(index: u64, base: u64) -> f32 {
    match index {
        0 => 0.0,
        _ => ((index % base) as f32 + radical_inverse(index / base, base)) / base as f32,
    }
}

/// The matrix from a texel's column, row and nearness under the first camera to the same under the second.
fn reprojection(cameras: [&Camera; 2], size: UVec2, jitter: Vec2) -> Mat4 {
    let to_sample = Mat4::from_translation((jitter + 0.5).extend(0.0)).as_dmat4();
    let [now, before] = cameras.map(|camera| Nearness::new(camera, size).to_screen * to_sample);
    (before.inverse() * cameras[0].reprojection_to(cameras[1]).as_dmat4() * now).as_mat4()
}

/// The most texels by which the near plane has shifted against the far one, anywhere in the picture.
fn greatest_parallax(reprojection: Mat4, size: UVec2) -> f32 {
    let (nearer, size) = (reprojection.z_axis, size.as_vec2());
    let corners = [Vec2::ZERO, size.with_x(0.0), size.with_y(0.0), size];
    let shifts = corners.map(|corner| (nearer.xy() - corner * nearer.w).length());
    shifts.into_iter().fold(f32::MIN_POSITIVE, f32::max)
}
