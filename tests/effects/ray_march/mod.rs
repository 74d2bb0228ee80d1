mod motion;

use vkfx::effects::{RayMarch, RayMarchShow};
use vkfx::glam::{DMat4, DVec2, DVec3, DVec4, UVec2, Vec3, Vec4, dvec2, dvec3, dvec4, uvec2};
use vkfx::{Bitmap, Camera, ClipY, ClipZ, Graph, Layout, Scene, Settings, Space};
use vkfx_testkit::model::{Accuracy, linear_to_srgb};
use vkfx_testkit::plain_march::plain_march;

use crate::support::{difference, gpu, pixels};

const SIZE: UVec2 = uvec2(126, 72);

/// The height of the water and of each of the altar's treads, and radii that are clear of bevels.
const LEVELS: [(f64, [f64; 2]); 4] =
    [(0.0, [2.7, 5.0]), (0.15, [2.05, 2.55]), (0.3, [1.45, 1.95]), (0.45, [0.6, 1.35])];

struct Traced {
    color: Bitmap,
    depth: Bitmap,
    camera: Camera,
    sun: Vec3,
}

fn trace_with(settings: Settings, size: UVec2, camera: Option<Camera>, effect: RayMarch) -> Traced {
    let mut g = Graph::new(settings);
    let mut canvas = g.canvas(size);
    canvas.scene = Scene { camera, ..Default::default() };
    let picture = g.apply(effect, canvas);
    g.download(picture, Layout::HALF);
    g.download(picture.scene.depth.unwrap().into(), Layout::FLOAT);
    let [color, depth] = gpu().run(&g).unwrap().downloads.try_into().unwrap();
    Traced { color, depth, camera: picture.scene.camera.unwrap(), sun: picture.scene.sun.unwrap() }
}

fn trace(effect: RayMarch) -> Traced {
    trace_with(Settings::default(), SIZE, None, effect)
}

fn uv(pixel: UVec2) -> DVec2 {
    (pixel.as_dvec2() + 0.5) / SIZE.as_dvec2()
}

/// Checks the depth of every pixel that sees one of `LEVELS`, on a side where nothing stands.
#[track_caller]
fn assert_levels(depth: &Bitmap, unproject: impl Fn(DVec2, f64) -> DVec3) {
    for (height, [inner, outer]) in LEVELS {
        let mut seen = 0;
        for pixel in pixels(SIZE) {
            let [a, b] = [0.25, 0.75].map(|depth| unproject(uv(pixel), depth));
            let expected = a.lerp(b, (a.y - height) / (a.y - b.y));
            let radius = expected.x.hypot(expected.z);
            if expected.x > 0.4 && expected.z > 0.4 && (inner..outer).contains(&radius) {
                let actual = unproject(uv(pixel), depth.get(pixel).x.into());
                assert!(actual.distance(expected) < 0.005, "{pixel}: {actual} for {expected}");
                seen += 1;
            }
        }
        assert!(seen >= 10, "only {seen} pixels see the level at {height}");
    }
}

/// A camera at `eye` that looks at the origin.
fn looking_from(eye: DVec3, up: DVec3) -> DMat4 {
    let back = eye.normalize();
    let right = up.cross(back).normalize();
    let [x, y, z] = [right, back.cross(right), back].map(|axis| axis.extend(0.0));
    DMat4::from_cols(x, y, z, eye.extend(1.0))
}

/// A projection that takes view-space z to clip-space z and w by these (slope, offset) pairs.
fn projection(scale: f64, z: [f64; 2], w: [f64; 2]) -> DMat4 {
    let across = scale * f64::from(SIZE.y) / f64::from(SIZE.x);
    let [slopes, offsets] = [0, 1].map(|i| dvec4(0.0, 0.0, z[i], w[i]));
    DMat4::from_cols(DVec4::X * across, DVec4::Y * scale, slopes, offsets)
}

#[test]
fn its_own_camera_and_depth_agree_with_the_geometry() {
    let (yaw, pitch, distance) = (40.0_f32, 70.0_f32, 11.0);
    let traced = trace(RayMarch { yaw, pitch, distance, ..Default::default() });
    let view_to_world = traced.camera.view_to_world().as_dmat4();
    let to_world = view_to_world * traced.camera.screen_to_view().as_dmat4();
    assert_levels(&traced.depth, |uv, depth| to_world.project_point3(uv.extend(depth)));

    let eye = traced.camera.view_to_world().w_axis;
    assert!((eye.x.atan2(eye.z).to_degrees() - yaw).abs() < 1e-3, "{eye}");
    assert!((eye.x.hypot(eye.z) - distance * pitch.to_radians().cos()).abs() < 1e-4, "{eye}");
}

#[test]
fn a_supplied_camera_is_honoured_in_every_convention() {
    let (near, far) = (0.5, 100.0);
    let range = far - near;
    let perspective = [
        [-far / range, -near * far / range],
        [near / range, near * far / range],
        [-1.0, -near],
        [0.0, near],
    ];
    let orthographic = [[-1.0 / range, -near / range], [1.0 / range, far / range]];
    let families = [(2.4, &perspective[..], [-1.0, 0.0]), (0.22, &orthographic[..], [0.0, 1.0])];
    let to_world = looking_from(dvec3(5.0, 8.0, 6.0), DVec3::Y);

    for (scale, depths, w) in families {
        let mut first = None;
        for &z in depths {
            let upright = projection(scale, z, w);
            for (clip_y, flip) in [(ClipY::Up, 1.0), (ClipY::Down, -1.0)] {
                for (clip_z, low) in [(ClipZ::ZeroToOne, 0.0), (ClipZ::MinusOneToOne, -1.0)] {
                    let given = DMat4::from_translation(DVec3::Z * low)
                        * DMat4::from_scale(dvec3(1.0, flip, 1.0 - low))
                        * upright;
                    let camera =
                        Camera::new(given.as_mat4(), to_world.as_mat4(), clip_y, clip_z).unwrap();
                    let effect = RayMarch { yaw: 90.0, antialias: false, ..Default::default() };
                    let traced = trace_with(Settings::default(), SIZE, Some(camera), effect);

                    assert_eq!(traced.camera, camera);
                    let from_clip = to_world * upright.inverse();
                    assert_levels(&traced.depth, |uv, depth| {
                        from_clip.project_point3(dvec3(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, depth))
                    });
                    let first = first.get_or_insert(traced.color.clone());
                    let accuracy = Accuracy::of_colors(&traced.color, first);
                    assert!(accuracy.psnr > 50.0, "{z:?}, {clip_y:?}, {clip_z:?}: {accuracy:?}");
                }
            }
        }
    }
}

#[test]
fn a_camera_inside_a_solid_sees_out() {
    let lens = projection(2.4, [0.0, 0.01], [-1.0, 0.0]).as_mat4();
    // Within the altar's second step, looking up and towards +x, where there is only sky.
    let inside = DMat4::from_translation(dvec3(2.0, 1.2, 0.0))
        * looking_from(dvec3(-1.0, -1.0, 0.0), DVec3::Y);
    let camera = Camera::new(lens, inside.as_mat4(), ClipY::Up, ClipZ::ZeroToOne).unwrap();
    let depth = trace_with(Settings::default(), SIZE, Some(camera), RayMarch::default()).depth;
    let mut right_half = pixels(SIZE).filter(|at| at.x >= SIZE.x / 2);
    assert!(right_half.all(|at| depth.get(at).x == camera.far_depth()));
}

#[test]
fn the_sun_is_where_the_picture_shows_it() {
    let size = 2 * SIZE;
    for (sun_azimuth, sun_elevation) in [(-24.0_f32, 20.0_f32), (31.0, 16.0)] {
        let effect = RayMarch { sun_azimuth, sun_elevation, ..Default::default() };
        let Traced { color, depth, camera, sun } =
            trace_with(Settings::default(), size, None, effect);
        assert!((sun.y.asin().to_degrees() - sun_elevation).abs() < 1e-3);
        assert!((sun.x.atan2(-sun.z).to_degrees() - sun_azimuth).abs() < 1e-3);

        let peak = color.values().map(|value| value.x).fold(0.0, f32::max);
        assert!(peak > 4.0, "the sun is only {peak}");
        let disc: Vec<UVec2> = pixels(size).filter(|&at| color.get(at).x > 0.5 * peak).collect();
        assert!(disc.iter().all(|&at| depth.get(at).x == camera.far_depth()));
        let centre = disc.iter().sum::<UVec2>().as_vec2() / disc.len() as f32 + 0.5;
        let screen = camera.project(sun.extend(0.0));
        let expected = screen.truncate().truncate() / screen.w * size.as_vec2();
        assert!(centre.distance(expected) < 0.5, "{centre} for {expected}");
    }
}

/// From straight above, along the lowest tread, with the sun towards +x.
#[test]
fn a_step_casts_a_shadow_and_darkens_its_corner() {
    let half_height = 1.6;
    let flat = projection(1.0 / half_height, [-0.1, 0.0], [0.0, 1.0]).as_mat4();
    let above = looking_from(3.0 * DVec3::Y, DVec3::NEG_Z).as_mat4();
    let camera = Camera::new(flat, above, ClipY::Up, ClipZ::ZeroToOne).unwrap();
    // The next step rises by 0.15 at radius 2, so its shadow is 0.4 long.
    let sun_elevation = 0.15_f32.atan2(0.4).to_degrees();
    let [east, west] = [90.0, -90.0].map(|sun_azimuth| {
        let effect = RayMarch { sun_azimuth, sun_elevation, ..Default::default() };
        trace_with(Settings::default(), SIZE, Some(camera), effect).color
    });
    // Along an arc at this distance behind the step, and clear of the figure's shadow.
    let red = |color: &Bitmap, behind: f64| -> f32 {
        let pixels_a_unit = f64::from(SIZE.y) / (2.0 * half_height);
        let arc = (10..30).map(|i| 0.05 * f64::from(i)).flat_map(|z| [z, -z]);
        let spots = arc.map(|z| dvec2(-(4.0 - z * z).sqrt() - behind, z) * pixels_a_unit);
        spots.map(|spot| color.get((SIZE.as_dvec2() / 2.0 + spot).as_uvec2()).x).sum()
    };
    // Dividing by the same arc in full sun takes out the stone's own colour.
    let [corner, shadow, sunlit] = [0.06, 0.33, 0.48].map(|at| red(&east, at) / red(&west, at));
    assert!(shadow < 0.3 && sunlit > 0.7, "{shadow} and {sunlit}");
    assert!(corner < 0.7 * shadow, "{corner} and {shadow}");
}

#[test]
fn it_moves_and_still_loops_after_days() {
    let [start, later, week] = [0.5, 0.6, 604_800.5].map(|time| {
        let effect = RayMarch { speed: 0.5, ..Default::default() };
        trace_with(Settings { time, ..Default::default() }, SIZE, None, effect).color
    });
    assert_eq!(difference(&start, &week), 0.0);
    assert!(Accuracy::of_colors(&later, &start).psnr < 35.0);

    // Nothing jumps where the phase wraps.
    let [before, after] = [-1e-7, 0.0].map(|time| {
        let effect = RayMarch { speed: 1.0, ..Default::default() };
        trace_with(Settings { time, ..Default::default() }, SIZE, None, effect).color
    });
    let accuracy = Accuracy::of_colors(&before, &after);
    assert!(accuracy.psnr > 55.0, "{accuracy:?}");
}

#[test]
fn it_matches_plain_sphere_tracing_from_every_side() {
    for (yaw, pitch, distance) in
        [(0.0, 0.0, 27.0), (100.0, 10.0, 35.0), (200.0, 45.0, 60.0), (-70.0, -5.0, 8.0)]
    {
        let effect = RayMarch { yaw, pitch, distance, ..Default::default() };
        let size = 2 * SIZE;
        let mut g = Graph::default();
        let target = g.readback_image(size, Layout::HALF);
        plain_march(&mut g, &effect, target);
        let expected = gpu().run(&g).unwrap().downloads.remove(0);
        let actual = trace_with(Settings::default(), size, None, effect).color;
        let accuracy = Accuracy::of_colors(&actual, &expected);
        assert!(accuracy.psnr >= 45.0, "yaw {yaw}: {accuracy:?}");
    }
}

#[test]
fn antialiasing_comes_nearer_to_a_finer_picture() {
    const FINER: u32 = 4;
    let draw = |size, antialias| {
        let effect = RayMarch { antialias, sun_azimuth: 90.0, ..Default::default() };
        let light = trace_with(Settings::default(), size, None, effect).color;
        // Edges are judged as a display shows them, after a tone curve.
        Bitmap::from_fn(size, Layout::FLOAT, |at| light.get(at) / (1.0 + light.get(at)))
    };
    let fine = draw(FINER * SIZE, false);
    let expected = Bitmap::from_fn(SIZE, Layout::FLOAT, |at| {
        let block = pixels(UVec2::splat(FINER)).map(|offset| fine.get(FINER * at + offset));
        block.sum::<Vec4>() / FINER.pow(2) as f32
    });
    let [smooth, jagged] = [true, false].map(|on| Accuracy::of_colors(&draw(SIZE, on), &expected));
    assert!(smooth.psnr > jagged.psnr + 6.0, "{smooth:?} against {jagged:?}");
}

#[test]
fn show_steps_draws_the_cost() {
    let effect = RayMarch { show: RayMarchShow::Steps, antialias: false, ..Default::default() };
    let Traced { color, depth, .. } = trace(effect);
    assert_eq!(color.get(UVec2::ZERO), Vec4::W, "open sky takes no step");
    let solids: Vec<UVec2> =
        pixels(SIZE.with_y(SIZE.y / 2)).filter(|&at| depth.get(at).x > 0.0).collect();
    assert!(solids.len() > 100);
    assert!(solids.iter().all(|&at| color.get(at).x > 0.0));
}

#[test]
fn gamma_space_holds_the_same_light_encoded() {
    let linear = trace(RayMarch::default()).color;
    let settings = Settings { space: Space::Gamma, ..Default::default() };
    let gamma = trace_with(settings, SIZE, None, RayMarch::default()).color;
    for (light, stored) in linear.values().zip(gamma.values()) {
        let expected = light.as_dvec4().map(linear_to_srgb);
        assert!(stored.as_dvec4().abs_diff_eq(expected, 0.004), "{stored} for {expected}");
    }
}

#[test]
fn extreme_sizes_and_parameters_stay_finite_and_opaque() {
    let sizes = [uvec2(1, 1), uvec2(2, 1), uvec2(7, 5), uvec2(4096, 1), uvec2(1, 4096)];
    let usual = RayMarch::default;
    let effects = [
        usual(),
        RayMarch { steps: 1, fov: 150.0, pitch: -89.0, distance: 500.0, ..usual() },
        RayMarch { steps: 1024, fov: 1.0, pitch: 89.0, distance: 1.0, ..usual() },
        RayMarch { sun_elevation: 90.0, pitch: -89.0, distance: 1.0, ..usual() },
        RayMarch { sun_elevation: 0.0, sun_azimuth: 0.0, ..usual() },
    ];
    for (size, effect) in sizes.into_iter().flat_map(|size| effects.clone().map(|e| (size, e))) {
        let Traced { color, depth, .. } = trace_with(Settings::default(), size, None, effect);
        // A NaN is stored as 0, and nothing in the scene is black.
        let sound = |v: Vec4| v.min_element() > 0.0 && v.max_element() < 100.0 && v.w == 1.0;
        assert!(color.values().all(sound), "{size}");
        assert!(depth.values().all(|value| (0.0..=1.0).contains(&value.x)), "{size}");
    }
}
