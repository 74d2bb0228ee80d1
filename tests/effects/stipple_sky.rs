use vkfx::effects::StippleSky;
use vkfx::glam::{DMat3, DVec2, DVec4, UVec2, Vec4, uvec2};
use vkfx::param::{Color, Length};
use vkfx::{Bitmap, Layout, Settings, Space};
use vkfx_testkit::model::drawings::{self, camera_height, flat_height};
use vkfx_testkit::model::scene::{Frustum, Lens, View};

use crate::drawn::{assert_drawn, backdrop, draw, full_precision_at};

const SIZE: UVec2 = uvec2(121, 83);

fn render(sky: &StippleSky, depth: Option<&Bitmap>, view: Option<View>) -> Bitmap {
    draw(sky, full_precision_at(0.0), &backdrop(SIZE), depth, view.map(|view| view.camera()))
}

fn flat(sky: &StippleSky, space: Space) -> impl Fn(DVec2) -> DVec4 {
    move |at| drawings::sky(sky, SIZE, space, at, flat_height(sky, SIZE, at))
}

fn seen(sky: &StippleSky, view: View) -> impl Fn(DVec2) -> DVec4 {
    move |at| drawings::sky(sky, SIZE, Space::Linear, at, camera_height(&view, at))
}

fn perspectives() -> impl Iterator<Item = View> {
    Lens::all()
        .filter(|lens| lens.frustum != Frustum::Orthographic)
        .map(|lens| View::new(SIZE, lens))
}

#[test]
fn matches_the_formula_in_both_spaces() {
    let mut random = fastrand::Rng::with_seed(4);
    for space in [Space::Linear, Space::Gamma].repeat(15) {
        let mut color =
            || Color::rgba(random.f32(), random.f32(), 1.5 * random.f32(), random.f32());
        let sky = StippleSky {
            horizon_color: color(),
            zenith_color: color(),
            ground_color: color(),
            horizon: 2.0 * random.f32() - 0.5,
            roll: 720.0 * random.f32() - 360.0,
            band_height: Length::Percent(1.0 + 9.0 * random.f32()),
            altitude: 4000.0 * random.f32() - 1000.0,
            cell: random.i32(1..8),
            gradient_bands: 1.0 + 20.0 * random.f32(),
            stipple_bands: 1.0 + 20.0 * random.f32(),
            use_camera: true,
        };
        let settings = Settings { space, ..full_precision_at(0.0) };
        assert_drawn(&draw(&sky, settings, &backdrop(SIZE), None, None), flat(&sky, space), &sky);
    }
}

#[test]
fn follows_a_camera_of_any_convention_and_pitch() {
    let sky = StippleSky::default();
    for (view, pitch) in perspectives().zip([0.0, 0.4, -0.3, 1.6, 3.0].into_iter().cycle()) {
        let view = View { turn: view.turn * DMat3::from_rotation_x(pitch), ..view };
        assert_drawn(&render(&sky, None, Some(view)), seen(&sky, view), view);
    }
}

#[test]
fn parallel_rays_see_one_band() {
    let (sky, lens) =
        (StippleSky::default(), Lens { frustum: Frustum::Orthographic, ..Lens::VULKAN });
    let view = View { turn: DMat3::from_rotation_x(0.1), ..View::new(SIZE, lens) };
    let height = f64::from(SIZE.y) * 0.1f64.tan();
    let layer = |at| drawings::sky(&sky, SIZE, Space::Linear, at, height);
    assert_drawn(&render(&sky, None, Some(view)), layer, view);
}

#[test]
fn with_depth_it_fills_the_background_only() {
    let sky = StippleSky::default();
    for view in perspectives() {
        let layer = |at| view.surface(at).map_or(seen(&sky, view)(at), |_| DVec4::ZERO);
        assert_drawn(&render(&sky, Some(&view.depth()), Some(view)), layer, view);
    }
}

#[test]
fn stays_flat_without_a_camera_or_when_told_to() {
    let (sky, view) = (StippleSky::default(), View::new(SIZE, Lens::VULKAN));
    let layer = |at| view.surface(at).map_or(flat(&sky, Space::Linear)(at), |_| DVec4::ZERO);
    assert_drawn(&render(&sky, Some(&view.depth()), None), layer, "no camera");
    let told = StippleSky { use_camera: false, ..sky.clone() };
    assert_drawn(&render(&told, Some(&view.depth()), Some(view)), layer, "told to");
}

#[test]
fn fills_a_frame_that_is_all_at_infinity() {
    let lens = Lens { frustum: Frustum::Infinite, reversed: true, ..Lens::VULKAN };
    let (sky, view) = (StippleSky::default(), View::new(SIZE, lens));
    let drawn =
        render(&sky, Some(&Bitmap::from_fn(SIZE, Layout::DEPTH, |_| Vec4::ZERO)), Some(view));
    assert!(drawn.values().all(|pixel| pixel.w == 1.0));
    assert_drawn(&drawn, seen(&sky, view), view);
}
