//! A thin lens. Wide blur is gathered on a grid of about 540 rows, and the last pass combines that
//! with the picture by each pixel's own depth.

use glam::{UVec2, uvec2};

use super::DepthOfField;
use super::shared::Nearness;
use crate::generated::calls;
use crate::shader::groups;
use crate::{Blend, Effect, EffectError, Graph, Layer, Layout, Picture};

/// The most rows of the grid.
const MAX_ROWS: f32 = 600.0;
/// The widest blur in cells: `MAX_APRON` in `dof_spread.comp`. A wider one makes the cells larger.
const MAX_CELLS: f32 = 12.0;
/// In pixels. It bounds the cells, and so the work of one thread of `dof_split.comp`.
const MAX_RADIUS: f32 = 384.0;
/// `DOF_BANDS` in `dof_lens.glsl`.
const BANDS: u32 = 3;
/// The cells of one group, and in the last pass its pixels.
const TILE: UVec2 = UVec2::new(16, 8);
const COMBINE_TILE: UVec2 = UVec2::new(32, 16);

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
        g.dispatch("focus", focus, UVec2::ONE);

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
        g.dispatch("split", split, groups(cells, TILE));
        let apron = (widest / cell).round() as i32;
        let bands = g.image(cells * uvec2(1, BANDS), Layout::HALF);
        let spread =
            calls::DofSpread { cells: cells.as_ivec2(), apron, fronts, backs, radii, bands };
        g.expect_taps((2 * apron as u32 + 1).pow(2));
        g.dispatch("spread", spread, groups(cells, TILE));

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
        Ok(g.kernel_layer("combine", combine, groups(size, COMBINE_TILE)))
    }
}
