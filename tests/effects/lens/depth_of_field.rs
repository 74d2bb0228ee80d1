use std::f64::consts::PI;

use vkfx::effects::DepthOfField;
use vkfx::glam::{DVec2, UVec2, Vec3, Vec4, dvec2, uvec2, vec2, vec4};
use vkfx::param::Length;
use vkfx::{Bitmap, Layout, Picture, Scene};
use vkfx_testkit::model::scene::{Frustum, Lens, View};
use vkfx_testkit::model::{Plane, lens, patterns};

use super::{accuracy, pixels};
use crate::support::{difference, render};

const SIZE: UVec2 = uvec2(91, 67);
const RED: Vec4 = vec4(1.0, 0.0, 0.0, 1.0);
const BLUE: Vec4 = vec4(0.0, 0.0, 1.0, 1.0);

/// Focused at 10, so that a point at distance z is blurred by `radius` · |1 − 10/z|.
fn at_ten(radius: f32) -> DepthOfField {
    DepthOfField { focus: Some(10.0), radius: Length::Pixels(radius), ..Default::default() }
}

fn seen(p: &DepthOfField, lens: Lens, input: &Bitmap, ahead: impl Fn(UVec2) -> f64) -> Bitmap {
    let depth = |at| {
        Vec4::splat(
            if ahead(at).is_finite() { lens.depth(ahead(at)) } else { lens.far_depth() } as f32
        )
    };
    let depth = Bitmap::from_fn(input.size(), Layout::DEPTH, depth);
    render(input, |g, picture| {
        let camera = Some(View::new(input.size(), lens).camera());
        let scene = Scene { depth: Some(g.bitmap(&depth)), camera, sun: None };
        g.apply(p.clone(), Picture { scene, ..picture })
    })
}

fn point_of_light(at: UVec2) -> Bitmap {
    Bitmap::from_fn(SIZE, Layout::HALF, |here| {
        Vec3::splat(1000.0 * f32::from(here == at)).extend(1.0)
    })
}

#[test]
fn a_point_becomes_an_even_round_disc_of_the_same_energy() {
    let (point, centre) = (uvec2(44, 32), dvec2(44.5, 32.5));
    for (ahead, radius) in [(40.0, 15.0), (20.0, 10.0), (6.25, 12.0), (1.0, 20.0)] {
        let output = seen(&at_ten(20.0), Lens::VULKAN, &point_of_light(point), |_| ahead);
        let energy: f64 = pixels(&output).map(|(_, value)| value.x).sum();
        assert!((energy / 1000.0 - 1.0).abs() < 0.01, "at {ahead}: {energy}");
        for (at, value) in pixels(&output) {
            let (beyond, level) =
                (at.distance(centre) - radius, value.x * PI * radius * radius / 1000.0);
            assert!(beyond > -4.5 || (level - 1.0).abs() < 0.06, "at {ahead}: {level} at {at}");
            assert!(beyond < 4.5 || level == 0.0, "at {ahead}: {level} at {at}");
        }
    }
}

#[test]
fn a_wall_out_of_focus_is_the_picture_under_a_disc() {
    let input = patterns::traps(SIZE + 1, Layout::HALF, 6.0);
    let source = Plane::of(&input);
    for (radius, least_psnr) in [(5.0, 30.0), (12.0, 40.0), (30.0, 40.0)] {
        let output = seen(&at_ten(radius), Lens::VULKAN, &input, |_| 2.0);
        let found = accuracy(&output, |at| lens::disc_mean(&source, radius.into(), at));
        assert!(found.psnr > least_psnr, "radius {radius}: {found:?}");
    }
}

#[test]
fn blur_grows_steadily_from_the_focus() {
    let stripe =
        Bitmap::from_fn(SIZE, Layout::HALF, |at| if (41..50).contains(&at.x) { RED } else { BLUE });
    let mut last = 0.0;
    for step in 0..24 {
        let radius = 0.25 * f64::from(step);
        // Cells of four pixels.
        let output = seen(&at_ten(40.0), Lens::VULKAN, &stripe, |_| 10.0 / (1.0 - radius / 40.0));
        let row = pixels(&output).filter(|(at, _)| at.y == 30.5);
        let variance = row.map(|(at, value)| value.x * (at.x - 45.5).powi(2)).sum::<f64>() / 9.0;
        // A disc's standard deviation is half its radius. The stripe has a variance of its own.
        let found = 2.0 * (variance - 80.0 / 12.0).max(0.0).sqrt();
        assert!(found > last - 0.05 && (found - radius).abs() < 1.0, "{found} for {radius}");
        last = found;
    }
}

#[test]
fn a_sharp_subject_and_its_blurred_background_do_not_mix() {
    // A disc, and a wire narrower than a cell.
    let subject = |at: UVec2| at.as_dvec2().distance(dvec2(40.3, 30.0)) < 15.0 || at.x == 71;
    let input = Bitmap::from_fn(SIZE, Layout::HALF, |at| if subject(at) { RED } else { BLUE });
    for radius in [6.0, 20.0, 40.0] {
        let output =
            seen(&at_ten(radius), Lens::VULKAN, &input, |at| if subject(at) { 10.0 } else { 90.0 });
        let error = difference(&output, &input);
        assert!(error < 0.01, "radius {radius}: {error}");
    }
}

#[test]
fn a_blurred_foreground_fades_across_its_edge_over_anything_behind() {
    const RADIUS: f64 = 16.0;
    let normal = DVec2::from_angle(0.3);
    let inside = |at: DVec2| (dvec2(45.0, 33.0) - at).dot(normal);
    let in_front = |at: UVec2| inside(at.as_dvec2() + 0.5) > 0.0;
    let input = Bitmap::from_fn(SIZE, Layout::HALF, |at| if in_front(at) { RED } else { BLUE });
    // In focus, a little before it, and well beyond.
    for behind in [10.0, 8.0, 90.0] {
        let output = seen(&at_ten(RADIUS as f32), Lens::VULKAN, &input, |at| {
            if in_front(at) { 2.0 } else { behind }
        });
        for (at, value) in pixels(&output).filter(|(at, _)| (at.y - 33.0).abs() < 15.0) {
            // The share of a disc that lies beyond a chord.
            let x = (inside(at) / RADIUS).clamp(-1.0, 1.0);
            let covered = 0.5 + (x.asin() + x * (1.0 - x * x).sqrt()) / PI;
            let expected = BLUE.as_dvec4().lerp(RED.as_dvec4(), covered);
            assert!(
                value.abs_diff_eq(expected, 0.04),
                "over {behind}, at {at}: {value} for {covered}"
            );
        }
    }
}

#[test]
fn one_colour_stays_the_same_at_borders_and_over_any_depths() {
    let input = Bitmap::from_fn(uvec2(33, 17), Layout::HALF, |_| Vec4::splat(0.5));
    let scattered = |at: UVec2| 2.0 + f64::from((at.x / 3 * 7 + at.y * 5) % 23);
    for radius in [0.5, 8.0, 100.0] {
        let error = difference(&seen(&at_ten(radius), Lens::VULKAN, &input, scattered), &input);
        assert!(error < 0.001, "radius {radius}: {error}");
    }
}

#[test]
fn every_depth_convention_gives_the_same_picture() {
    let input = patterns::traps(uvec2(47, 33), Layout::HALF, 2.0);
    let ahead = |at: UVec2| if at.x < 15 { 4.0 } else { 8.0 + f64::from(at.y) };
    let expected = seen(&at_ten(6.0), Lens::VULKAN, &input, ahead);
    assert!(difference(&expected, &input) > 0.5);
    for lens in Lens::all() {
        let error = difference(&seen(&at_ten(6.0), lens, &input, ahead), &expected);
        assert!(error < 0.005, "{lens:?}: {error}");
    }
}

#[test]
fn autofocus_takes_the_nearest_surface_in_its_area() {
    let input = patterns::traps(SIZE, Layout::HALF, 2.0);
    let ahead = |at: UVec2| [3.0, 50.0, 10.0, 50.0, 50.0][at.x as usize / 20];
    let auto = DepthOfField { focus: None, focus_point: vec2(0.7, 0.5), ..at_ten(6.0) };
    let [found, given] = [auto, at_ten(6.0)].map(|p| seen(&p, Lens::VULKAN, &input, ahead));
    assert!(difference(&found, &given) < 0.005);
}

#[test]
fn an_infinite_background_is_blurred_in_full_unless_it_is_in_focus() {
    let input = patterns::traps(SIZE, Layout::HALF, 2.0);
    for reversed in [false, true] {
        let lens = Lens { frustum: Frustum::Infinite, reversed, ..Lens::VULKAN };
        let sky = |p| seen(&p, lens, &input, |_| f64::INFINITY);
        assert!(difference(&sky(at_ten(6.0)), &seen(&at_ten(6.0), lens, &input, |_| 1.0)) < 0.005);
        assert_eq!(difference(&sky(DepthOfField { focus: None, ..at_ten(6.0) }), &input), 0.0);
    }
}
