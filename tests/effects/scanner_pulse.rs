use vkfx::effects::{Scanner, ScannerPulse, ScannerPulseShape};
use vkfx::glam::{DMat3, DVec2, DVec3, DVec4, UVec2, Vec3, Vec4, dvec3, uvec2, vec3};
use vkfx::param::Color;
use vkfx::{Bitmap, ClipY, Graph, Layout, Picture, Scene};
use vkfx_testkit::model::drawings;
use vkfx_testkit::model::scene::{Frustum, Lens, View};

use crate::drawn::{assert_drawn, backdrop, draw, errors, full_precision_at};
use crate::support::difference;

const SIZE: UVec2 = uvec2(128, 81);

fn hard() -> ScannerPulse {
    ScannerPulse { color: Color::rgba(0.2, 1.0, 0.6, 0.9), antialias: false, ..Default::default() }
}

fn view() -> View {
    View::new(SIZE, Lens::VULKAN)
}

fn render(pulse: &ScannerPulse, view: &View, time: f64) -> Bitmap {
    render_on(pulse, view, &view.depth(), time)
}

fn render_on(pulse: &ScannerPulse, view: &View, depth: &Bitmap, time: f64) -> Bitmap {
    draw(pulse, full_precision_at(time), &backdrop(view.size), Some(depth), Some(view.camera()))
}

fn model(pulse: &ScannerPulse, view: View, radius: f64) -> impl Fn(DVec2) -> DVec4 {
    let layer = drawings::scanner(pulse, radius);
    move |at| layer(view.surface(at))
}

fn is_untouched(picture: &Bitmap) -> bool {
    difference(picture, &backdrop(picture.size())) == 0.0
}

#[test]
fn matches_the_formula_in_every_convention() {
    let mut random = fastrand::Rng::with_seed(5);
    for view in Lens::all().map(|lens| View::new(SIZE, lens)) {
        let radius = 3.0 + 3.0 * random.f32();
        let pulse = ScannerPulse {
            origin: 2.0 * vec3(random.f32(), random.f32(), random.f32()) - 1.0,
            radius: Some(radius),
            width: 1.0 + random.f32(),
            fade: random.bool().then(|| 1.0 + 2.0 * random.f32()),
            shape: ScannerPulseShape::ALL[random.usize(..2)],
            ..hard()
        };
        let drawn = render(&pulse, &view, 0.0);
        assert!(!is_untouched(&drawn));
        assert_drawn(&drawn, model(&pulse, view, radius.into()), (&pulse, view));
    }
}

#[test]
fn a_wall_gets_the_same_ring_the_right_way_up_from_any_depth() {
    let pulse = ScannerPulse { origin: vec3(1.0, 2.0, -10.0), radius: Some(3.0), ..hard() };
    let walls = [
        (Frustum::Finite, false, 0.990_991),
        (Frustum::Finite, true, 0.009_009),
        (Frustum::Infinite, false, 0.99),
        (Frustum::Infinite, true, 0.01),
    ];
    for (frustum, reversed, depth) in walls {
        for clip_y in [ClipY::Up, ClipY::Down] {
            let lens = Lens { frustum, reversed, clip_y, ..Lens::VULKAN };
            let view = View { size: SIZE, lens, eye: DVec3::ZERO, turn: DMat3::IDENTITY };
            let depth = Bitmap::from_fn(SIZE, Layout::DEPTH, |_| Vec4::splat(depth));
            let ring = |at| drawings::scanner(&pulse, 3.0)(Some(10.0 * view.ray(at).1));
            assert_drawn(&render_on(&pulse, &view, &depth, 0.0), ring, lens);
        }
    }
}

#[test]
fn the_background_is_never_tinted() {
    let everywhere = ScannerPulse { radius: Some(1e4), width: 1e9, ..Default::default() };
    for view in Lens::all().map(|lens| View::new(uvec2(16, 9), lens)) {
        let far =
            Bitmap::from_fn(
                view.size,
                Layout::DEPTH,
                |_| Vec4::splat(view.lens.far_depth() as f32),
            );
        assert!(is_untouched(&render_on(&everywhere, &view, &far, 0.0)), "{view:?}");
    }
}

#[test]
fn stays_sharp_far_from_the_worlds_origin() {
    let (near, shift) = (ScannerPulse { radius: Some(5.0), ..hard() }, dvec3(1e6, 0.0, -1e6));
    let far = ScannerPulse { origin: shift.as_vec3(), ..near.clone() };
    let drawn = render_on(&far, &View { eye: view().eye + shift, ..view() }, &view().depth(), 0.0);
    assert_drawn(&drawn, model(&near, view(), 5.0), "shifted");
}

#[test]
fn a_smooth_edge_is_near_the_pixels_true_coverage() {
    let view =
        View { turn: DMat3::from_rotation_x(-0.3), ..View::new(uvec2(256, 160), Lens::VULKAN) };
    // The last shell is thinner than a pixel.
    for (width, fade) in [(2.0, 2.0), (1.0, 9.0), (0.05, 1.0)] {
        let (origin, radius) = (vec3(3.0, 0.0, 2.0), Some(3.0));
        let pulse =
            ScannerPulse { origin, radius, width, fade: Some(fade), antialias: true, ..hard() };
        let errors = errors(&render(&pulse, &view, 0.0), 12, model(&pulse, view, 3.0));
        let worst = errors.into_iter().fold(0.0, f64::max);
        assert!(worst < 0.1, "width {width}: {worst}");
    }
}

#[test]
fn grows_at_its_speed_and_ends() {
    let pulse = ScannerPulse { speed: 3.0, max_distance: 6.0, ..hard() };
    for time in [0.5, 2.0] {
        assert_drawn(&render(&pulse, &view(), time), model(&pulse, view(), 3.0 * time), time);
    }
    for time in [-1.0, 0.0, 2.01] {
        assert!(is_untouched(&render(&pulse, &view(), time)), "{time}");
    }
}

#[test]
fn a_repeating_pulse_is_the_same_after_a_week() {
    let pulse = ScannerPulse { speed: 10.0, repeat: true, ..hard() };
    for time in [0.5, 604_800.5] {
        assert_drawn(&render(&pulse, &view(), time), model(&pulse, view(), 5.0), time);
    }
}

#[test]
fn the_controller_triggers_and_retriggers() {
    let radii = |scanner: &Scanner, time| scanner.running(time).map(|p| p.1).collect::<Vec<_>>();
    let mut scanner = Scanner::default();
    assert!(radii(&scanner, 1.0).is_empty());
    scanner.trigger(1.0, Vec3::ZERO);
    scanner.trigger(3.0, Vec3::X);
    assert_eq!(radii(&scanner, 2.0), [2.0]);
    assert_eq!(radii(&scanner, 4.0), [6.0, 2.0]);
    assert_eq!(radii(&scanner, 12.0), [18.0]);
    scanner.retrigger(5.0, Vec3::Y);
    assert_eq!(scanner.running(5.5).collect::<Vec<_>>(), [(Vec3::Y, 1.0)]);

    (0..100).rev().for_each(|i| scanner.trigger(6.0, Vec3::X * i as f32));
    assert_eq!(radii(&scanner, 7.0).len(), ScannerPulse::MAX_PULSES);
    assert_eq!(scanner.running(7.0).last(), Some((Vec3::ZERO, 2.0)));
    assert!(!is_untouched(&render(&scanner.at(7.0), &view(), 0.0)));
    scanner.stop();
    assert!(is_untouched(&render(&scanner.at(7.0), &view(), 3.0)));
}

#[test]
fn several_pulses_are_as_one_over_another() {
    let moved = ScannerPulse { origin: Vec3::X * 2.0, ..hard() };
    let mut scanner = Scanner::new(hard());
    scanner.trigger(604_800.0, Vec3::ZERO);
    scanner.trigger(604_801.0, moved.origin);
    let older = hard();
    let (older, newer) = (model(&older, view(), 5.0), model(&moved, view(), 3.0));
    let both = |at| newer(at) + (1.0 - newer(at).w) * older(at);
    assert_drawn(&render(&scanner.at(604_802.5), &view(), 0.0), both, &scanner);
}

#[test]
fn says_what_is_wrong() {
    let error = |pulse: ScannerPulse, depth: Option<UVec2>, camera: bool| {
        let mut g = Graph::default();
        let depth = depth.map(|size| g.bitmap(&View::new(size, Lens::VULKAN).depth()));
        let scene = Scene { depth, camera: camera.then(|| view().camera()), sun: None };
        let canvas = g.canvas(SIZE);
        g.apply(pulse, Picture { scene, ..canvas });
        g.check().unwrap_err().to_string()
    };
    assert!(error(hard(), None, true).starts_with("scanner-pulse: it needs depth"));
    assert!(error(hard(), Some(SIZE), false).starts_with("scanner-pulse: it needs a camera"));
    for count in [3, 260] {
        let listed = ScannerPulse { pulses: Some(vec![1.0; count].into()), ..hard() };
        assert!(error(listed, Some(SIZE), true).ends_with(&format!("not {count} numbers")));
    }
}
