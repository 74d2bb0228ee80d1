//! A thin lens. Wide blur is gathered on a grid of about 540 rows, and the last pass combines that
//! with the picture by each pixel's own depth.

use glam::{DMat4, DVec4, UVec2, Vec4, dvec3, dvec4, uvec2};

use super::DepthOfField;
use crate::generated::calls;
use crate::shader::groups;
use crate::{Blend, Camera, Effect, EffectError, Graph, Layer, Layout, Picture};

/// The most rows of the grid.
const MAX_ROWS: f32 = 600.0;
/// The widest blur in cells: `MAX_APRON` in `dof_spread.comp`. A wider one makes the cells larger.
const MAX_CELLS: f32 = 12.0;
/// In pixels. It bounds the cells, and so the work of one thread of `dof_split.comp`.
const MAX_RADIUS: f32 = 384.0;
/// `DOF_BANDS` in `dof_lens.glsl`.
const BANDS: u32 = 3;
/// The cells of one group, and in the last pass its pixels.
const SPLIT_TILE: UVec2 = UVec2::new(8, 16);
const SPREAD_TILE: UVec2 = UVec2::new(16, 8);
const COMBINE_TILE: UVec2 = UVec2::new(32, 16);

impl Effect for DepthOfField {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        let (depth, camera) = (input.require_depth()?, input.require_camera()?);
        let (source, size) = (input.color, input.size());
        let (planes, far_depth) = (closeness_planes(&camera, size), camera.far_depth());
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
        g.dispatch("split", split, groups(cells, SPLIT_TILE));
        let apron = (widest / cell).round() as i32;
        let bands = g.image(cells * uvec2(1, BANDS), Layout::HALF);
        let spread =
            calls::DofSpread { cells: cells.as_ivec2(), apron, fronts, backs, radii, bands };
        g.expect_taps((2 * apron as u32 + 1).pow(2));
        g.dispatch("spread", spread, groups(cells, SPREAD_TILE));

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

/// Two planes in (column, row, depth's distance from the far plane), whose ratio is one over the
/// distance ahead. The first is not negative, and is exact on an infinite far plane.
fn closeness_planes(camera: &Camera, size: UVec2) -> [Vec4; 2] {
    let far = f64::from(camera.far_depth());
    let to_screen = DMat4::from_scale(size.as_dvec2().recip().extend(1.0))
        * DMat4::from_translation(dvec3(0.5, 0.5, far))
        * DMat4::from_scale(dvec3(1.0, 1.0, 1.0 - 2.0 * far));
    let to_view = camera.screen_to_view().as_dmat4() * to_screen;
    let middle = 0.5 * size.as_dvec2();
    let [further, nearer] = [0.25, 0.75].map(|nearness| dvec4(middle.x, middle.y, nearness, 1.0));
    let w = to_view.row(3);
    let z = |point: DVec4| to_view.row(2).dot(point) / w.dot(point);
    let ahead = to_view.row(2) * (z(further) - z(nearer)).signum();
    [w, ahead].map(|plane| (plane * w.dot(nearer).signum()).as_vec4())
}
