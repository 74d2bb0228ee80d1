//! `ray-march` beside plain sphere tracing of the same scene, which is also its reference.

use anyhow::Result;
use vkfx::effect::Mix;
use vkfx::effects::RayMarch;
use vkfx::{Bitmap, Graph};
use vkfx_testkit::model::Accuracy;
use vkfx_testkit::plain_march::plain_march;

use crate::table::{self, Check, Table};

pub fn rows(table: &mut Table) -> Result<()> {
    let (march, input) = (RayMarch::default(), table.noise.clone());
    let baseline = |g: &mut Graph, _, target| plain_march(g, &march, target);
    let expected = table.render(&baseline, &input)?;
    let accuracy = |actual: &Bitmap| Accuracy::of_colors(actual, &expected);
    let ours = table::effect(&march, Mix::default());
    table.row("ray-march", &ours, Some(&baseline), &[Check { input: &input, accuracy: &accuracy }])
}
