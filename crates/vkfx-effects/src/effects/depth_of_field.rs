//! Depth of field from a thin-lens model, in four passes.
//!
//! `dof_focus.comp` finds the focus distance. `dof_split.comp` downsamples the picture to a grid of at most
//! `MAX_ROWS` rows, with a front and a back surface in each cell. `dof_spread.comp` blurs that grid.
//! `depth_of_field.comp` combines the result with the sharp picture according to each pixel's own depth.

use glam::{UVec2, uvec2};
use vkfx_core::shader::groups;
use vkfx_core::{Blend, Effect, EffectError, Graph, Layer, Layout, Picture};

use super::DepthOfField;
use super::shared::Nearness;
use crate::generated::calls;
use crate::generated::variants::Apron;

/// The most rows of the grid.
const MAX_ROWS: f32 = 600.0;
/// The largest blur radius, in cells, which is the largest apron of `dof_spread.comp`. For a wider blur, the
/// cells are made larger.
const MAX_CELLS: f32 = 12.0;
/// The largest blur radius, in pixels. This bounds the size of a cell, and so the work of one thread of
/// `dof_split.comp`.
const MAX_RADIUS: f32 = 384.0;

impl Effect for DepthOfField {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        let (depth, camera) = (input.require_depth()?, input.require_camera()?);
        let (source, size) = (input.color, input.size());
        let (planes, far_depth) =
            (Nearness::new(&camera, size).closeness_planes(), camera.far_depth());
        let found = g.image(UVec2::ONE, Layout::FLOAT);
        let focus = calls::DofFocus {
            planes,
            far_depth,
            given: self.focus.map_or(0.0, f32::recip),
            aperture: self.aperture,
            size: size.as_vec2(),
            centre: self.focus_point * size.as_vec2(),
            radius: self.focus_area.pixels(size.y),
            depth,
            found,
        };
        g.compute("focus", focus, UVec2::ONE);

        let widest = self.radius.pixels(size.y).min(MAX_RADIUS);
        let cell = 2.0 * (0.5 * (size.y as f32 / MAX_ROWS).max(widest / MAX_CELLS)).ceil();
        let cells = groups(size, UVec2::splat(cell as u32));
        let [fronts, backs, radii] = [(); 3].map(|()| g.image(cells, Layout::HALF));
        let split = calls::DofSplit {
            planes,
            far_depth,
            size: size.as_ivec2(),
            cell: cell as i32,
            widest: widest / cell,
            source,
            depth,
            found,
            fronts,
            backs,
            radii,
        };
        g.compute("split", split, cells);
        let reach = (widest / cell).round() as i32;
        let apron = Apron::ALL.into_iter().find(|apron| apron.apron() >= reach);
        let bands = g.image(cells * uvec2(1, calls::DofSpread::BANDS), Layout::HALF);
        let spread = calls::DofSpread {
            cells: cells.as_ivec2(),
            reach: reach as f32 + 0.999,
            fronts,
            backs,
            radii,
            bands,
            apron: apron.expect("the largest apron is `MAX_CELLS`"),
        };
        g.expect_taps((2 * reach as u32 + 1).pow(2));
        g.compute("spread", spread, cells);

        g.expect_taps(0);
        let combine = calls::DepthOfFieldShader {
            params: self,
            planes,
            far_depth,
            widest,
            cell,
            cells: cells.as_vec2(),
            source,
            depth,
            found,
            bands,
        };
        Ok(g.compute_layer("combine", combine, size))
    }
}
