//! What must hold for every effect from one frame to the next, and under every camera.

use vkfx::glam::{Vec3, Vec4, uvec2};
use vkfx::{Bitmap, ClipY, Effect, Error, Graph, GraphError, Layout, Settings};

use super::{GREY, SMALL, Trial, for_every_effect, was_finite};
use crate::model::scene::{Frustum, Lens, View};
use crate::support::{difference, gpu};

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
    let trials = [SMALL, SMALL, SMALL.with_x(31)].map(Trial::lit);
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
        let black = after(0.0, 1);
        for (bad, view) in [f32::NAN, f32::INFINITY].into_iter().zip(2..) {
            require(difference(&after(bad, view), &black) < 1e-3, format!("{bad} lingers"));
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
fn an_impossible_size_is_named() {
    let past_the_limit = {
        let gpu = gpu();
        (1..).find(|&width| gpu.check_size(uvec2(width, 1)).is_err()).unwrap()
    };
    for size in [uvec2(640, 0), uvec2(past_the_limit, 1)] {
        let trial = Trial::new(size, Layout::HALF, |_| GREY);
        for_every_effect(|effect, require| {
            let error = trial.try_run(effect).unwrap_err();
            let is_size =
                matches!(error, Error::Graph(GraphError::Size(_)) | Error::TooLarge { .. });
            let named = error.to_string().contains(&format!("{}x{}", size.x, size.y));
            require(is_size && named, error.to_string());
        });
    }
}
