use vkfx::effect::Mix;
use vkfx::effects::{LightRays, LightRaysMethod, LightRaysOcclusion};
use vkfx::glam::camera::rh::proj::{directx, opengl, vulkan};
use vkfx::glam::{Mat4, Quat, UVec2, Vec2, Vec3, Vec4, uvec2, vec2, vec3, vec4};
use vkfx::param::Color;
use vkfx::{
    Bitmap, Blend, Camera, ClipY, ClipZ, Graph, Layout, Picture, Plan, Precision, Scene, Settings,
};
use vkfx_testkit::model::patterns::silhouettes;
use vkfx_testkit::model::rays::Rays;

use crate::support::{NOT_FINITE, difference, render, render_with};

const ALONE: Mix = Mix { blend: Some(Blend::Replace), opacity: 1.0, mask: None };
const SMALL: UVec2 = uvec2(96, 54);
const EYE: Vec3 = vec3(3.0, 1.7, -12.0);

fn rays_from(light: Vec2) -> LightRays {
    LightRays {
        light: Some(light),
        density: 0.9,
        decay: 0.97,
        threshold: 0.0,
        ..Default::default()
    }
}

fn alone(effect: &LightRays, input: &Bitmap) -> Bitmap {
    render(input, |g, picture| g.apply_mixed(effect, ALONE, picture))
}

fn in_scene(effect: &LightRays, input: &Bitmap, scene: Scene) -> Bitmap {
    render(input, |g, picture| g.apply_mixed(effect, Mix::default(), Picture { scene, ..picture }))
}

fn flat(size: UVec2, value: f32) -> Bitmap {
    Bitmap::from_fn(size, Layout::HALF, |_| Vec4::splat(value).with_w(1.0))
}

/// A black picture with a disc of this brightness.
fn sun(size: UVec2, centre: Vec2, radius: f32, brightness: f32) -> Bitmap {
    Bitmap::from_fn(size, Layout::HALF, |at| {
        let distance = (at.as_vec2() + 0.5).distance(centre * size.as_vec2());
        Vec4::splat(brightness * (radius + 0.5 - distance).clamp(0.0, 1.0)).with_w(1.0)
    })
}

/// One camera, 90° wide and high and turned by `turn`, in several conventions.
fn cameras(turn: Quat) -> [Camera; 3] {
    let fov = 90_f32.to_radians();
    let conventions = [
        (opengl::perspective(fov, 1.0, 0.1, 100.0), ClipY::Up, ClipZ::MinusOneToOne),
        (vulkan::perspective(fov, 1.0, 0.1, 100.0), ClipY::Down, ClipZ::ZeroToOne),
        (directx::perspective_infinite_reverse(fov, 1.0, 0.1), ClipY::Up, ClipZ::ZeroToOne),
    ];
    let to_world = Mat4::from_rotation_translation(turn, EYE);
    conventions.map(|(projection, y, z)| Camera::new(projection, to_world, y, z).unwrap())
}

fn plan_at<T>(effect: &LightRays, size: UVec2, read: impl FnOnce(&Plan) -> T) -> T {
    let mut g = Graph::default();
    let canvas = g.canvas(size);
    let lit = g.apply(effect.clone(), canvas);
    g.download(lit, Layout::HALF);
    read(&Plan::new(&g).unwrap())
}

#[track_caller]
fn assert_integral(effect: &LightRays, input: &Bitmap) {
    let length = effect.density / (effect.samples as f32 * effect.decay.ln().abs()).max(1.0);
    let least = if length < 0.25 { 40.0 } else { 50.0 };
    let accuracy = Rays::new(effect, input).expected(3000).accuracy(&alone(effect, input));
    assert!(accuracy.psnr >= least, "{}, {accuracy:?}: {effect:?}", input.size());
}

#[test]
fn march_is_the_sum() {
    let cases = [
        (1, 0.5, 0.9),
        (7, 1.3, 0.8),
        (100, 0.9, 0.97),
        (30, 4.0, 1.0),
        (60, 0.9, 1.03),
        (9, 0.5, 0.0),
    ];
    for (samples, density, decay) in cases {
        for light in [vec2(0.3, 0.6), vec2(1.4, -0.2)] {
            let method = LightRaysMethod::March;
            let effect =
                LightRays { samples, density, decay, threshold: 0.3, method, ..rays_from(light) };
            let input = silhouettes(SMALL, light);
            let model = Rays::new(&effect, &input);
            let expected =
                Bitmap::from_fn(SMALL, Layout::FLOAT, |at| model.sum(at).as_vec4().with_w(1.0));
            // Texture units weigh texels in steps of 1/256.
            let brightest = expected.values().map(|value| value.x).fold(0.0, f32::max);
            let error = difference(&alone(&effect, &input), &expected);
            assert!(error <= brightest / 256.0, "{error}: {effect:?}");
        }
    }
}

#[test]
fn fast_is_the_integral_wherever_the_light_is() {
    let inside = [[0.5, 0.4], [0.02, 0.003], [0.0, 0.0], [1.0, 0.5], [0.7, 0.9999]];
    let outside = [[1.25, -0.3], [0.4, -0.01], [0.5, -2.0], [-3.0, 0.5], [-30.0, 20.0], [0.5, 1e3]];
    for light in inside.into_iter().chain(outside).map(Vec2::from) {
        let input = silhouettes(uvec2(240, 135), light);
        for threshold in [0.0, 0.3] {
            assert_integral(&LightRays { threshold, ..rays_from(light) }, &input);
        }
    }
    // In a larger picture, lines lie further apart and cells are longer.
    let light = vec2(0.5, 0.4);
    assert_integral(&rays_from(light), &silhouettes(uvec2(864, 486), light));
}

#[test]
fn fast_is_the_integral_for_every_shape_of_ray() {
    let long = [(100, 1.0, 1.0), (100, 0.25, 1.0), (100, 1.0, 0.961), (2048, 0.6, 0.999)];
    let past_the_light = [(7, 1.3, 0.8), (100, 2.0, 0.95), (50, 4.0, 0.93), (1, 1.9, 0.1)];
    let short = [(100, 0.9, 0.9), (100, 0.05, 1.0), (100, 0.9, 0.5), (100, 0.9, 1e-6)];
    let degenerate = [(1, 0.5, 0.9), (1, 2.0, 1.0), (1, 4.0, 0.5), (100, 0.0, 0.97)];
    for light in [vec2(0.6, 0.3), vec2(-0.4, 1.1)] {
        let input = silhouettes(uvec2(130, 73), light);
        for (samples, density, decay) in [long, past_the_light, short, degenerate].concat() {
            assert_integral(&LightRays { samples, density, decay, ..rays_from(light) }, &input);
        }
    }
}

#[test]
fn fast_is_the_integral_when_the_weight_grows() {
    let long = [(100, 0.99, 1.002), (100, 1.0, 1.02), (100, 0.99, 1.039), (100, 0.5, 1.015)];
    let others = [
        (60, 1.6, 1.05),
        (100, 0.99, 1.05),
        (100, 1.0, 1.1),
        (100, 0.9, 1.08),
        (100, 0.1, 1.03),
        (140, 0.6, 1.2),
    ];
    for light in [vec2(0.6, 0.3), vec2(-0.4, 1.1)] {
        let input = silhouettes(uvec2(130, 73), light);
        for (samples, density, decay) in [&long[..], &others].concat() {
            let weight = f32::powi(decay, -samples);
            let effect = LightRays { samples, density, decay, weight, ..rays_from(light) };
            assert_integral(&effect, &input);
        }
    }
}

#[test]
fn short_rays_are_the_integral_however_many_stages_they_take() {
    for light in [vec2(0.1, 0.4), vec2(1.5, -0.6)] {
        let input = silhouettes(uvec2(1500, 48), light);
        for (samples, density, decay) in [(100, 0.9, 0.6), (100, 0.04, 1.0), (3, 0.02, 0.4)] {
            assert_integral(&LightRays { samples, density, decay, ..rays_from(light) }, &input);
        }
    }
}

#[test]
fn short_rays_are_the_integral_on_the_grid_of_a_large_picture() {
    let light = vec2(0.1, 0.2);
    let input = silhouettes(uvec2(1640, 920), light);
    for (density, decay) in [(0.9, 0.42), (0.04, 1.0)] {
        let effect = LightRays { density, decay, threshold: 0.3, ..rays_from(light) };
        let passes: Vec<_> = plan_at(&effect, input.size(), |plan| plan.pass_names().collect());
        assert!(passes.iter().any(|name| name.ends_with("sweep")), "{passes:?}");
        assert_integral(&effect, &input);
    }
}

#[test]
fn a_smaller_picture_takes_less_memory() {
    let bytes = [90, 180, 360, 720, 1080, 2160].map(|height| {
        let size = uvec2(height * 16 / 9, height);
        let working = plan_at(&LightRays::default(), size, |plan| plan.footprint().working_bytes);
        // The canvas is a working image too, and must not hide a grid that grows.
        working - 8 * u64::from(size.element_product())
    });
    assert!(bytes.is_sorted(), "{bytes:?}");
}

#[test]
fn short_rays_do_not_widen_posts_that_run_along_them() {
    for (size, light, samples, density, decay) in [
        (uvec2(39, 165), vec2(-0.9, 2.09), 8, 0.0445, 0.99),
        (uvec2(91, 307), vec2(1.43, 5.89), 60, 0.32, 0.577),
        (uvec2(45, 515), vec2(5.15, 4.88), 10, 0.88, 0.00023),
        (uvec2(15, 605), vec2(-0.34, 0.33), 8, 0.87, 0.0001),
    ] {
        let effect = LightRays { samples, density, decay, ..rays_from(light) };
        assert_integral(&effect, &silhouettes(size, light));
    }
}

#[test]
fn fast_is_the_integral_at_odd_sizes() {
    let (samples, density, decay) = (16, 0.0377, 0.56);
    let grazing = LightRays { samples, density, decay, ..rays_from(vec2(87.0, -59.0)) };
    assert_integral(&grazing, &silhouettes(uvec2(23, 8), vec2(0.6, 0.3)));
    let past = LightRays { density: 1.17, ..rays_from(vec2(0.64, -0.0005)) };
    assert_integral(&past, &silhouettes(uvec2(4, 1), vec2(0.6, 0.3)));
    for size in [[1, 1], [2, 1], [7, 5], [4096, 1], [1, 4096], [33, 301]].map(UVec2::from) {
        for light in [vec2(0.3, 0.3), vec2(1.0, 0.5), vec2(-0.5, 2.0)] {
            assert_integral(&rays_from(light), &silhouettes(size, Vec2::splat(0.8)));
        }
    }
}

#[test]
fn fast_is_the_integral_for_random_parameters() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..16 {
        let mut up_to = |most: f32| most.powf(random.f32());
        let size = uvec2(up_to(200.0) as u32, up_to(200.0) as u32);
        let (samples, drop, distance) = (up_to(2048.0).floor(), up_to(30.0) - 1.0, up_to(2000.0));
        let light = 0.5 + 0.2 * distance * (vec2(random.f32(), random.f32()) - 0.5);
        let effect = LightRays {
            samples: samples as i32,
            density: 4.0 * random.f32() * random.f32(),
            decay: (-drop / samples).exp(),
            threshold: if random.bool() { 0.0 } else { 0.05 },
            ..rays_from(light)
        };
        assert_integral(&effect, &silhouettes(size, vec2(0.6, 0.3)));
    }
}

#[test]
fn fast_is_the_integral_through_slits_across_the_rays() {
    let blinds = Bitmap::from_fn(uvec2(60, 200), Layout::HALF, |at| {
        Vec4::splat(f32::from(at.y % 20 == 10)).with_w(1.0)
    });
    for light in [vec2(0.5, -1.0), vec2(0.3, -10.0)] {
        assert_integral(&LightRays { decay: 0.99, ..rays_from(light) }, &blinds);
    }
}

#[cfg(feature = "media")]
#[test]
#[ignore = "needs the public images in VKFX_TEST_IMAGES"]
fn fast_is_the_integral_on_photographs_in_the_public_files() {
    for path in vkfx_testkit::public::public_files("photos", "png") {
        let stored = vkfx::media::read(path).unwrap().bitmap;
        let photo = render_with(Settings::default(), &stored, Layout::HALF, |_, picture| picture);
        for (light, threshold) in [(vec2(0.55, 0.2), 0.4), (vec2(-0.2, 0.6), 0.0)] {
            assert_integral(&LightRays { threshold, ..rays_from(light) }, &photo);
        }
    }
}

/// Spokes, rings and seams would all show as pixels that differ from the integral, also where the
/// rays are faint.
#[test]
fn a_bright_sun_has_a_smooth_halo() {
    let (size, light) = (uvec2(200, 150), vec2(0.42, 0.33));
    let input = sun(size, light, 16.0, 5000.0);
    for (density, decay) in [(1.0, 0.97), (1.0, 1.0), (1.2, 0.95)] {
        let effect = LightRays { density, decay, ..rays_from(light) };
        let model = Rays::new(&effect, &input);
        let actual = alone(&effect, &input);
        for at in (0..size.element_product()).step_by(7).map(|i| uvec2(i % size.x, i / size.x)) {
            let ratio = f64::from(actual.get(at).x) / model.integral(at).x;
            assert!((ratio - 1.0).abs() < 0.04, "{ratio} at {at}: {effect:?}");
        }
    }
}

/// A column of pixels weighs the same on every ray that crosses it, so nothing varies with the row.
#[test]
fn a_bright_slit_casts_no_spokes() {
    let size = uvec2(640, 200);
    let input = Bitmap::from_fn(size, Layout::HALF, |at| Vec4::splat(f32::from(at.x == 130) * 2e3));
    let effect = LightRays { density: 0.99, decay: 1.0, ..rays_from(vec2(0.15, 0.2)) };
    let output = alone(&effect, &input);
    for x in [300, 450, 600] {
        let expected = Rays::new(&effect, &input).integral(uvec2(x, 0)).x as f32;
        for y in 0..size.y {
            let ratio = output.get(uvec2(x, y)).x / expected;
            assert!((ratio - 1.0).abs() < 0.003, "{ratio} at {x}, {y}");
        }
    }
}

#[test]
fn a_bright_sun_leaves_nothing_past_its_rays() {
    let (size, light) = (uvec2(320, 64), vec2(0.0, 0.5));
    let input = sun(size, vec2(0.125, 0.5), 5.0, 5000.0);
    for decay in [1.0, 0.97] {
        // Rays reach half way to the light, so none past x = 90 meets the disc, which ends at 45.
        let output = alone(&LightRays { density: 0.5, decay, ..rays_from(light) }, &input);
        let streak = output.get(uvec2(60, 32)).x;
        let past = (100..size.x).map(|x| output.get(uvec2(x, 32)).x).fold(0.0, f32::max);
        assert!(streak > 100.0 && past < 1e-5 * streak, "{past} after {streak}");
    }
}

#[test]
fn full_precision_keeps_values_beyond_half_floats() {
    let settings = Settings { precision: Precision::Full, ..Default::default() };
    let input = Bitmap::from_fn(SMALL, Layout::FLOAT, |_| Vec4::splat(1e9).with_w(1.0));
    let effect = LightRays { decay: 1.0, exposure: 0.5, weight: 0.02, ..rays_from(Vec2::ZERO) };
    let output = render_with(settings, &input, Layout::FLOAT, |g, picture| {
        g.apply_mixed(&effect, ALONE, picture)
    });
    assert!(difference(&output, &input) < 1e5);
}

#[test]
fn a_pixel_that_is_not_finite_counts_as_black_or_as_the_brightest() {
    let with_pixel = |value: f32| {
        Bitmap::from_fn(UVec2::splat(64), Layout::HALF, |at| {
            Vec4::splat(if at == uvec2(20, 31) { value } else { 0.25 }).with_w(1.0)
        })
    };
    for method in LightRaysMethod::ALL {
        for threshold in [0.0, 0.1] {
            let effect = LightRays { method, threshold, ..rays_from(vec2(0.3, 0.45)) };
            for (value, read_as) in NOT_FINITE {
                let [actual, expected] = [value, read_as].map(|v| alone(&effect, &with_pixel(v)));
                // Texture units weigh a finite pixel in steps of 1/256, which shows in a bright one.
                let brightest = expected.values().map(|value| value.x).fold(0.0, f32::max);
                let limit = if read_as == 0.0 { 0.001 } else { brightest / 256.0 };
                let error = difference(&actual, &expected);
                assert!(error < limit, "{value} is off by {error}: {effect:?}");
            }
            for value in [65_504.0, -10.0] {
                let output = alone(&effect, &with_pixel(value));
                assert!(output.values().all(|v| v.is_finite() && v.min_element() >= 0.0));
            }
        }
    }
}

#[test]
fn added_rays_are_tinted_and_carry_their_own_alpha() {
    let input = Bitmap::from_fn(SMALL, Layout::HALF, |at| Vec4::splat(f32::from(at.x < 20)));
    let white = LightRays { density: 0.5, exposure: 0.1, ..rays_from(vec2(0.0, 0.5)) };
    let orange = LightRays { color: Color::rgb(1.0, 0.5, 0.0), ..white.clone() };
    let output = render(&input, |g, picture| g.apply(orange, picture));
    let lit = uvec2(25, 27);
    let ray = Rays::new(&white, &input).integral(lit).x as f32;
    assert!(output.get(lit).abs_diff_eq(ray * vec4(1.0, 0.214, 0.0, 1.0), 0.01 * ray));
    assert!(output.get(uvec2(95, 0)).abs_diff_eq(Vec4::ZERO, 1e-5));
}

#[test]
fn only_the_background_casts_rays() {
    let is_wall = |at: UVec2| at.x % 16 < 3 || at.y > 40;
    let shadowed =
        Bitmap::from_fn(SMALL, Layout::HALF, |at| Vec4::splat(f32::from(!is_wall(at))).with_w(1.0));
    for camera in cameras(Quat::IDENTITY) {
        let depth = Bitmap::from_fn(SMALL, Layout::DEPTH, |at| {
            Vec4::splat(if is_wall(at) { 0.5 } else { camera.far_depth() })
        });
        let with_depth = |effect: &LightRays| {
            render(&flat(SMALL, 1.0), |g, picture| {
                let scene =
                    Scene { depth: Some(g.bitmap(&depth)), camera: Some(camera), sun: None };
                g.apply_mixed(effect, ALONE, Picture { scene, ..picture })
            })
        };
        for method in LightRaysMethod::ALL {
            let effect = LightRays { method, threshold: 0.2, ..rays_from(vec2(0.45, 0.3)) };
            assert!(difference(&with_depth(&effect), &alone(&effect, &shadowed)) < 0.002);
            let ignoring = LightRays { occlusion: LightRaysOcclusion::None, ..effect };
            assert_eq!(
                difference(&with_depth(&ignoring), &alone(&ignoring, &flat(SMALL, 1.0))),
                0.0
            );
        }
    }
}

#[test]
fn a_world_light_is_where_the_camera_sees_it() {
    let (turn, light) = (Quat::from_rotation_y(1.0), vec2(0.75, 0.375));
    let towards = turn * vec3(0.5, 0.25, -1.0);
    let input = silhouettes(SMALL, light);
    let expected = in_scene(&rays_from(light), &input, Scene::default());
    let unplaced = LightRays { light: None, ..rays_from(light) };
    for camera in cameras(turn).map(Some) {
        let cases = [
            (LightRays { light_direction: Some(7.0 * towards), ..unplaced.clone() }, Vec3::X),
            (
                LightRays { light_position: Some(EYE + 500.0 * towards), ..unplaced.clone() },
                Vec3::X,
            ),
            (unplaced.clone(), towards),
        ];
        for (effect, sun) in cases {
            let actual = in_scene(&effect, &input, Scene { camera, sun: Some(sun), depth: None });
            assert!(difference(&actual, &expected) < 0.01, "{effect:?}");
        }
    }
}

#[test]
fn a_light_that_is_not_in_front_casts_nothing() {
    let (turn, input) = (Quat::from_rotation_y(0.7), flat(SMALL, 0.8));
    for camera in cameras(turn).map(Some) {
        let scene = Scene { camera, ..Default::default() };
        for offset in [Vec3::Z, vec3(0.1, 0.2, 9.0), Vec3::X, Vec3::Y, Vec3::ZERO] {
            let light_position = Some(EYE + turn * offset);
            let effect = LightRays { light_position, ..Default::default() };
            assert_eq!(difference(&in_scene(&effect, &input, scene), &input), 0.0, "{offset}");
        }
        let behind = Scene { sun: Some(turn * Vec3::Z), ..scene };
        assert_eq!(difference(&in_scene(&LightRays::default(), &input, behind), &input), 0.0);
    }
}

#[test]
fn errors_name_what_is_missing() {
    let default = LightRays::default;
    let cases = [
        (LightRays { occlusion: LightRaysOcclusion::Depth, ..default() }, "needs depth"),
        (LightRays { light_position: Some(Vec3::X), ..default() }, "needs a camera"),
        (LightRays { light_direction: Some(Vec3::X), ..default() }, "needs a camera"),
        (LightRays { light_direction: Some(Vec3::ZERO), ..default() }, "`light_direction` is zero"),
        (LightRays { light_position: Some(Vec3::X), ..rays_from(Vec2::ZERO) }, "only one of"),
        (LightRays { decay: 1.1, samples: 1000, ..default() }, "lower one of them"),
    ];
    for (effect, cause) in cases {
        let mut g = Graph::default();
        let canvas = g.canvas(SMALL);
        g.apply(effect, canvas);
        let message = g.check().unwrap_err().to_string();
        assert!(message.starts_with("light-rays") && message.contains(cause), "{message}");
    }
}
