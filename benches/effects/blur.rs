//! `blur` beside two passes of paired bilinear taps.

use anyhow::Result;
use vkfx::effect::Mix;
use vkfx::effects::{Blur, BlurEdge};
use vkfx::glam::Vec2;
use vkfx::param::Length;
use vkfx::{Graph, Image, Layout};
use vkfx_testkit::baselines::calls::LineBlur;
use vkfx_testkit::model::{Accuracy, Plane, gaussian, patterns};

use crate::table::{self, Check, Table};

const SIGMAS: [f32; 16] =
    [1.0, 1.6, 2.31, 2.91, 3.52, 3.83, 3.84, 4.47, 6.0, 9.3, 16.0, 29.5, 64.0, 97.0, 128.0, 512.0];

pub fn rows(table: &mut Table) -> Result<()> {
    let (rows, edge) = (table.sample_rows(), BlurEdge::Mirror);
    for sigma in SIGMAS {
        let input = patterns::traps(table.size(), Layout::HALF, sigma);
        let expected = gaussian::blur_rows(&Plane::of(&input), sigma.into(), edge, &rows);
        let check =
            Check { input: &input, accuracy: &|out| Accuracy::of_rows(out, &rows, &expected) };
        let blur = Blur { sigma: Length::Pixels(sigma), edge, map: None };
        let baseline = |g: &mut Graph, source, target| two_passes(g, source, target, sigma);
        let ours = table::effect(&blur, Mix::default());
        table.row(&format!("blur σ {sigma}"), &ours, Some(&baseline), &[check])?;
    }
    Ok(())
}

/// The usual separable Gaussian, out to three sigmas.
pub fn two_passes(g: &mut Graph, source: Image, target: Image, sigma: f32) {
    let radius = (3.0 * sigma).ceil() as i32;
    let weight = |k: i32| if k <= radius { (-0.5 * (k as f32 / sigma).powi(2)).exp() } else { 0.0 };
    let sum: f32 = (-radius..=radius).map(weight).sum();
    let pair = |k| {
        let both = weight(k) + weight(k + 1);
        [k as f32 + weight(k + 1) / both, both / sum]
    };
    let taps: Vec<f32> = (1..=radius).step_by(2).flat_map(pair).collect();

    let groups = table::groups(source);
    let between = g.color_image(source.size());
    for (source, target, direction) in [(source, between, Vec2::X), (between, target, Vec2::Y)] {
        g.dispatch(
            "line",
            LineBlur { direction, centre: 1.0 / sum, taps: &taps, source, target },
            groups,
        );
    }
}
