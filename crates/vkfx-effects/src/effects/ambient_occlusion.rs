//! Ambient occlusion from the depth buffer, in four passes.
//!
//! It integrates cosine-weighted visibility in slices round the line of sight, as GTAO does (Jimenez et al. 2016).
//! In place of a horizon, each slice has a mask of blocked directions (Therrien et al. 2023), so light can pass
//! behind thin objects.
//!
//! The first three passes work on a grid of half the picture's width and height. `ao_prepare.comp` finds each
//! cell's plane and estimates its thickness. `ao_trace.comp` samples two slices for each cell, in a pattern that
//! repeats every 4 × 4 cells. `ao_denoise.comp` averages exactly one period, which cancels the pattern without any
//! history. `ambient_occlusion.comp` enlarges the result by each pixel's own depth, and applies it.

use std::num::NonZeroU32;

use glam::{DMat4, DVec2, DVec4, UVec2, Vec4, Vec4Swizzles, dvec2};
use vkfx_core::shader::{Rare, groups};
use vkfx_core::{
    Blend, Effect, EffectError, Format, Graph, Image, Layer, Layout, NormalSpace, Picture,
};

use super::shared::Nearness;
use super::{AmbientOcclusion, AmbientOcclusionShow};
use crate::generated::calls;

/// The side of a cell, in pixels.
const CELL: NonZeroU32 = NonZeroU32::new(2).unwrap();
const PERIOD: u32 = calls::AoTrace::PERIOD;
/// The longest radius on screen, as a share of the picture's longer side. Taps beyond that would mostly land
/// outside the picture.
const MAX_REACH: f32 = 0.5;

impl Effect for AmbientOcclusion {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        let (depth, camera) = (input.require_depth()?, input.require_camera()?);
        let (size, data) = (input.size(), g.scene_data(&input));
        let cells = groups(size, UVec2::splat(CELL.get()));
        let layer = groups(cells, UVec2::splat(PERIOD));
        let (layer_size, far_depth) = (layer.as_ivec2(), camera.far_depth());
        let to_pixels = DMat4::from_translation((data.jitter.as_dvec2() + 0.5).extend(0.0))
            * DMat4::from_scale(DVec2::splat(CELL.get().into()).extend(1.0));
        let unproject = Nearness::new(&camera, size).unproject * to_pixels;
        let scales = scales(unproject, 0.5 * cells.as_dvec2(), self.radius.into());
        let max_reach = MAX_REACH * cells.max_element() as f32;

        let [surfaces, slopes, occlusion] = [Format::RF32, Format::RgF16, Format::RF16]
            .map(|format| grid_image(g, layer * PERIOD, format));
        let prepare = calls::AoPrepare {
            far_depth,
            scales,
            max_reach,
            size: size.as_ivec2(),
            layer_size,
            depth,
            slopes,
            surfaces,
        };
        g.compute("prepare", prepare, cells);

        let normals =
            data.normals.map(|_| g.sparse_normals(&input, NormalSpace::World, CELL)).transpose()?;
        let trace = calls::AoTrace {
            unproject: unproject.as_mat4(),
            far_depth,
            scales,
            max_reach,
            radius: self.radius,
            cells: cells.as_ivec2(),
            layer_size,
            has_normals: normals.is_some(),
            surfaces,
            slopes,
            normals,
            occlusion,
        };
        let tile = UVec2::new(calls::AoTrace::COLUMNS, calls::AoTrace::ROWS);
        g.dispatch("trace", trace, groups(layer, tile) * PERIOD);

        let denoised = grid_image(g, cells, Format::RgF32);
        let denoise =
            calls::AoDenoise { scales, layer_size, surfaces, slopes, occlusion, denoised };
        g.compute("denoise", denoise, cells);

        let apply = calls::AmbientOcclusionShader {
            params: self,
            far_depth,
            scales,
            cells: cells.as_ivec2(),
            shows_visibility: Rare(self.show == AmbientOcclusionShow::Visibility),
            source: input.color,
            depth,
            denoised,
        };
        Ok(g.compute_layer("apply", apply, size))
    }
}

fn grid_image(g: &mut Graph, size: UVec2, format: Format) -> Image {
    let image = g.image(size, Layout { format, ..Layout::DEPTH });
    g.only_fetched(image)
}

/// The scale and offset from nearness to the values of `ao_cell_depth` and then of `ao_reach`, in `ao_grid.glsl`.
/// Both are linear in nearness, and are measured at the middle of the grid.
fn scales(unproject: DMat4, middle: DVec2, radius: f64) -> Vec4 {
    let [half, whole] = [0.5, 1.0].map(|nearness| {
        let point = unproject * middle.extend(nearness).extend(1.0);
        let speed =
            |axis: DVec4| ((axis.xyz() - point.xyz() * axis.w / point.w) / point.w).length();
        let width = speed(unproject.x_axis).min(speed(unproject.y_axis));
        dvec2(width / speed(unproject.z_axis), radius / width)
    });
    let (scale, offset) = (2.0 * (whole - half), 2.0 * half - whole);
    DVec4::new(scale.x, offset.x, scale.y, offset.y).as_vec4()
}
