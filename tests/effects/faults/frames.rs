//! What must hold for every effect from one frame to the next, and under every camera.

use vkfx::glam::{Vec3, Vec4, uvec2};
use vkfx::param::{Kind, Value};
use vkfx::{Bitmap, ClipY, Effect, Graph, Layout, Settings};
use vkfx_testkit::model::scene::{Frustum, Lens, View};

use super::{GREY, SMALL, Trial, was_finite};
use crate::support::{
    NOT_FINITE, difference, for_every_effect, gpu, relative_difference, with_value,
};

impl Trial {
    /// In the form of [`try_run`](Self::try_run), so that it needs no other pipeline.
    fn at(&self, effect: &dyn Effect, time: f64, view: u32) -> Graph {
        Self { settings: Settings { time, view, ..self.settings }, ..self.clone() }.lifted(effect)
    }

    fn through(lens: Lens) -> Self {
        Self { depth: View::new(SMALL, lens).depth(), lens, ..Self::lit(SMALL) }
    }
}

#[test]
fn frames_in_flight_equal_their_solo_renders() {
    let trials = [SMALL, SMALL, SMALL.with_x(29)].map(Trial::lit);
    for_every_effect(|effect, require| {
        let graphs = |first_view| {
            let frames = trials.iter().zip(first_view..).zip([0.5, 1.5, 2.5]);
            frames.map(|((trial, view), time)| trial.at(effect, time, view))
        };
        let mut gpu = gpu();
        let mut together: Vec<_> = graphs(1).flat_map(|g| gpu.submit(&[g]).unwrap()).collect();
        together.extend(gpu.finish().unwrap());
        for (graph, together) in graphs(4).zip(together) {
            let solo = gpu.run(&graph).unwrap();
            require(solo.downloads[0].bytes() == together.downloads[0].bytes(), "differs".into());
        }
    });
}

#[test]
fn a_bad_pixel_does_not_linger() {
    for_every_effect(|effect, require| {
        let after = |bad: f32, view| {
            let pixel = |at| if at == uvec2(7, 9) { Vec3::splat(bad).extend(1.0) } else { GREY };
            let mut gpu = gpu();
            gpu.run(&Trial::new(SMALL, Layout::HALF, pixel).at(effect, 1.0, view)).unwrap();
            gpu.run(&Trial::lit(SMALL).at(effect, 1.1, view)).unwrap().downloads.remove(0)
        };
        for ((bad, read_as), view) in NOT_FINITE.into_iter().zip((1..).step_by(2)) {
            let error = relative_difference(&after(bad, view), &after(read_as, view + 1));
            require(error < 1e-3, format!("{bad} lingers"));
        }
    });
}

#[test]
fn depth_conventions_give_the_same_picture() {
    let lenses = Lens::all().filter(|lens| lens.frustum != Frustum::Orthographic);
    // Each of the five conventions both ways, in six lenses.
    let trials: Vec<_> = lenses.step_by(5).skip(1).map(Trial::through).collect();
    assert!(trials.iter().any(|trial| trial.lens.clip_y == ClipY::Up));
    for_every_effect(|effect, require| {
        let usual = Trial::lit(SMALL).run(effect);
        for trial in &trials {
            let other = trial.run(effect);
            let far_apart = |(a, b): &(Vec4, Vec4)| !a.abs_diff_eq(*b, 0.01 * a.max_element());
            let count = usual.values().zip(other.values()).filter(far_apart).count();
            require(count == 0, format!("{count} pixels differ under {:?}", trial.lens));
        }
    });
}

#[test]
fn a_picture_that_is_all_at_infinity_is_finite() {
    let lens = Lens { frustum: Frustum::Infinite, reversed: true, ..Lens::VULKAN };
    let depth = Bitmap::from_fn(SMALL, Layout::DEPTH, |_| Vec4::ZERO);
    let trial = Trial { depth, ..Trial::through(lens) };
    for_every_effect(|effect, require| require(was_finite(&trial.run(effect)), "is not".into()));
}

#[test]
fn what_repeats_every_two_seconds_is_the_same_after_a_week() {
    let at = |time| Trial {
        settings: Settings { time, ..Default::default() },
        ..Trial::lit(uvec2(59, 47))
    };
    for_every_effect(|effect, require| {
        let (mut periodic, mut has_rates) = (dyn_clone::clone_box(effect), false);
        for (index, param) in effect.info().params.iter().enumerate() {
            if let Kind::Rate(cycle) = param.kind {
                periodic
                    .set(index, Value::Rate(cycle.period() / 2.0), vkfx::default_assets())
                    .unwrap();
                has_rates = true;
            }
        }
        if has_rates {
            let [first, later, other] = [0.5, 604_800.5, 0.8].map(|time| at(time).run(&*periodic));
            require(difference(&first, &later) < 0.5 / 255.0, "differs after a week".into());
            require(difference(&first, &other) > 0.0, "stands still".into());
        }
    });
}

/// A week's seconds in an `f32` move in steps of 1/16.
#[test]
fn what_still_moves_after_a_week_moves_in_every_frame() {
    const WEEK: f64 = 604_800.0;
    let trial = Trial::lit(SMALL);
    for_every_effect(|effect, require| {
        let at = |time| gpu().run(&trial.at(effect, time, 0)).unwrap().downloads.remove(0);
        let start = at(WEEK);
        let moves_in = |seconds| difference(&at(WEEK + seconds), &start) > 0.0;
        require(moves_in(1.0 / 60.0) || !moves_in(0.3), "stutters".into());
    });
}

/// A seed that went through a float would lose its last bit.
#[test]
fn every_bit_of_a_seed_counts() {
    let trial = Trial::lit(uvec2(59, 47));
    for_every_effect(|effect, require| {
        for first in [0, 16_384, 1 << 30] {
            let seeded = |seed| Some(trial.run(&*with_value(effect, "seed", Value::Int(seed))?));
            let Some((one, next)) = seeded(first).zip(seeded(first + 1)) else { return };
            require(difference(&one, &next) > 0.0, format!("seed {first} is the next one's"));
        }
    });
}
