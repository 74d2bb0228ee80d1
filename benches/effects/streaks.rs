//! The blurs that are longer one way than the other, on silhouettes with thin posts.

use anyhow::Result;
use vkfx::Effect;
use vkfx::effect::Mix;
use vkfx::effects::{Blur, DirectionalBlur, RadialBlur, RadialBlurMethod};
use vkfx::glam::{DVec4, dvec2, vec2};
use vkfx::param::Length;
use vkfx_testkit::model::{Accuracy, Plane, gaussian, patterns, streaks};

use crate::table::{self, Check, Table};

const SIGMAS: [[f32; 2]; 7] =
    [[3.0, 1.0], [4.0, 0.0], [4.0, 2.5], [0.0, 12.0], [64.0, 0.0], [64.0, 3.0], [8.0, 200.0]];
const LINES: [[f32; 2]; 10] = [
    [4.0, 0.0],
    [8.0, 30.0],
    [20.0, 0.0],
    [30.0, 30.0],
    [86.0, 0.0],
    [86.0, 45.0],
    [86.0, 90.0],
    [400.0, 30.0],
    [1000.0, 0.0],
    [4000.0, 30.0],
];
const SPIRALS: [[f32; 2]; 8] = [
    [0.003, 0.0],
    [0.008, 0.0],
    [0.009, 0.0],
    [0.03, 0.0],
    [0.1, 0.0],
    [0.5, 0.0],
    [0.0, 10.0],
    [0.3, 90.0],
];

pub fn rows(table: &mut Table) -> Result<()> {
    let (input, rows) = (patterns::silhouettes(table.size(), vec2(0.4, 0.3)), table.sample_rows());
    let source = Plane::of(&input);
    let mut row = |name: String, effect: &dyn Effect, expected: Vec<Vec<DVec4>>| {
        let check =
            Check { input: &input, accuracy: &|out| Accuracy::of_rows(out, &rows, &expected) };
        table.row(&name, &table::effect(effect, Mix::default()), None, &[check])
    };
    for [x, y] in SIGMAS {
        let blur =
            Blur { sigma: Length::Pixels(x), sigma_y: Some(Length::Pixels(y)), ..Blur::default() };
        let expected = gaussian::oblong_rows(&source, dvec2(x.into(), y.into()), blur.edge, &rows);
        row(format!("blur σ {x} × {y}"), &blur, expected)?;
    }
    for [length, angle] in LINES {
        let blur = DirectionalBlur { length: Length::Pixels(length), angle, ..Default::default() };
        let expected = streaks::directional_rows(&source, &blur, &rows);
        row(format!("directional-blur, {length} px at {angle}°"), &blur, expected)?;
    }
    for [zoom, spin] in SPIRALS {
        let blur = RadialBlur { zoom, spin, ..Default::default() };
        let expected = streaks::radial_rows(&source, &blur, &rows);
        row(format!("radial-blur, zoom {zoom}, spin {spin}°"), &blur, expected)?;
    }
    let sharp = RadialBlur { method: RadialBlurMethod::Sharp, ..Default::default() };
    row("radial-blur, zoom 0.1, sharp".into(), &sharp, streaks::radial_rows(&source, &sharp, &rows))
}
