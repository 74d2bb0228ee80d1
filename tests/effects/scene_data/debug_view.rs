//! With `VKFX_BLESS` set, these tests also draw the pictures of `docs/scene-data.md`.

use vkfx::effects::{DebugView, DebugViewShow as Show};
use vkfx::glam::{DMat3, DVec3, UVec2, Vec4, Vec4Swizzles, dvec3, uvec2};
use vkfx::{
    Bitmap, ClipY, Format, Graph, Layout, MotionVectors, NormalEncoding, NormalSpace, Normals,
    Picture, SceneData, Settings,
};
use vkfx_testkit::model::scene::{Lens, View};

use super::{BALL, centre, data, earlier, normal_at, pixels, project, seen};
use crate::drawn::full_precision_at;
use crate::support::gpu;

const SIZE: UVec2 = uvec2(240, 150);
/// The sRGB values on the screen, unrounded.
const SHOWN: Layout = Layout { format: Format::RgbaF32, ..Layout::SRGB8 };

fn view() -> View {
    let turn = DMat3::from_rotation_y(2.2) * DMat3::from_rotation_x(-0.4);
    View { size: SIZE, lens: Lens::VULKAN, eye: BALL + 7.0 * turn.z_axis, turn }
}

/// A smooth pattern on the surfaces. It fades out before it gets too fine for the pixels.
fn painted(view: &View) -> Bitmap {
    let contrast = |point: DVec3| 0.5 * (-point.distance_squared(BALL) / 32.0).exp();
    let paint = |point: DVec3| 0.5 + contrast(point) * (3.0 * point).map(f64::sin);
    data(SIZE, Format::RgbaF32, |at| {
        view.surface(centre(at)).map_or(DVec3::splat(0.5), paint).as_vec3().extend(1.0)
    })
}

/// The debug view of the second of two frames. `describe` may spoil the scene.
fn shown(show: Show, describe: impl Fn(&mut Graph, &mut Picture)) -> Bitmap {
    let effect = DebugView { show, cell: 2.0, pixels: 16.0, ..Default::default() };
    let [_, second] = [(0.0, earlier(&view())), (1.0, view())].map(|(time, view)| {
        let mut g = Graph::new(Settings { dither: false, ..full_precision_at(time) });
        let color = g.load(&painted(&view));
        let mut picture = seen(&mut g, color, &view);
        describe(&mut g, &mut picture);
        let result = g.apply(effect.clone(), picture);
        g.download(result, SHOWN);
        gpu().run(&g).unwrap().downloads.remove(0)
    });
    second
}

/// The share of the surfaces on which a picture is within `tolerance` of the model.
fn agreement(picture: &Bitmap, tolerance: f64, model: impl Fn(UVec2, DVec3) -> DVec3) -> f64 {
    let agrees = |at| {
        let expected = model(at, view().surface(centre(at))?);
        Some(picture.get(at).xyz().as_dvec3().abs_diff_eq(expected, tolerance))
    };
    let verdicts = Vec::from_iter(pixels(SIZE).filter_map(agrees));
    verdicts.iter().filter(|&&agrees| agrees).count() as f64 / verdicts.len() as f64
}

/// Checks that the first picture follows the model, apart from its edges, and that the second does not.
#[track_caller]
fn assert_tells_apart(
    name: &str,
    pair: [Bitmap; 2],
    tolerance: f64,
    model: impl Fn(UVec2, DVec3) -> DVec3,
) {
    #[cfg(feature = "media")]
    if std::env::var_os("VKFX_BLESS").is_some() {
        const GAP: u32 = 6;
        let both = Bitmap::from_fn(uvec2(2 * SIZE.x + GAP, SIZE.y), Layout::SRGB8, |at| {
            let inside = at.with_x(at.x % (SIZE.x + GAP));
            if inside.x < SIZE.x {
                pair[usize::from(at.x > SIZE.x)].get(inside)
            } else {
                Vec4::ZERO
            }
        });
        let path = format!("{}/docs/images/scene/{name}.png", env!("CARGO_MANIFEST_DIR"));
        vkfx::media::write(path, &both).unwrap();
    }
    let [right, wrong] = pair.map(|picture| agreement(&picture, tolerance, &model));
    assert!(right > 0.95 && wrong < 0.5, "{name}: {right} and {wrong} agree");
}

#[test]
fn position_shows_a_wrong_clip_y() {
    let pair = [ClipY::Down, ClipY::Up].map(|clip_y| {
        let View { lens, .. } = view();
        let (projection, pose) = (lens.matrix(SIZE).as_mat4(), view().camera_to_world().as_mat4());
        let camera = vkfx::Camera::new(projection, pose, clip_y, lens.clip_z).ok();
        shown(Show::Position, |_, picture| picture.scene.camera = camera)
    });
    assert_tells_apart("clip-y", pair, 0.01, |_, point| (point / 2.0 + 0.5).fract_gl());
}

#[test]
fn depth_shows_a_wrong_direction() {
    let pair = [false, true].map(|reversed| {
        let depth = View { lens: Lens { reversed, ..Lens::VULKAN }, ..view() }.depth();
        shown(Show::Depth, |g, picture| picture.scene.depth = Some(g.bitmap(&depth)))
    });
    let model = |_, point: DVec3| DVec3::splat(10.0 / (10.0 + point.distance(view().eye)));
    assert_tells_apart("depth-direction", pair, 1e-3, model);
}

#[test]
fn normals_show_a_wrong_space() {
    let in_view_space = data(SIZE, Format::RgbaF16, |at| {
        let world = view().surface(centre(at)).map_or(DVec3::ZERO, normal_at);
        (view().turn.transpose() * world).as_vec3().extend(0.0)
    });
    let pair = [NormalSpace::View, NormalSpace::World].map(|space| {
        shown(Show::Normals, |g, picture| {
            let normals = Normals {
                image: g.bitmap(&in_view_space),
                space,
                encoding: NormalEncoding::Signed,
            };
            g.set_scene_data(picture, SceneData { normals: Some(normals), ..Default::default() });
        })
    });
    let model = |_, point| 0.5 + 0.5 * normal_at(point);
    assert_tells_apart("normal-space", pair, 1e-3, model);
    // A difference of two pixels is the normal half a pixel away, on a ball with a radius of 32.
    assert!(agreement(&shown(Show::DepthNormals, |_, _| ()), 0.02, model) > 0.95);
}

#[test]
fn reprojection_and_the_motion_error_show_a_wrong_sign() {
    let motion = |at, point| project(&earlier(&view()), point) - centre(at);
    let vectors = data(SIZE, Format::RgF32, |at| {
        let (start, step) = view().ray(centre(at));
        let point = view().surface(centre(at)).unwrap_or(start + 100.0 * step);
        motion(at, point).as_vec2().extend(0.0).extend(0.0)
    });
    let with_sign = |show, sign: f32| {
        shown(show, |g, picture| {
            let motion = MotionVectors::pixels(g.bitmap(&vectors)).scaled(Vec4::splat(sign).xy());
            let (motion, previous_camera) = (Some(motion), Some(earlier(&view()).camera()));
            g.set_scene_data(picture, SceneData { motion, previous_camera, ..Default::default() });
        })
    };
    let black_or_new = |_, point| {
        let before = project(&earlier(&view()), point);
        let was_seen = before == before.clamp(Default::default(), SIZE.as_dvec2());
        if was_seen { DVec3::ZERO } else { dvec3(0.05, 0.1, 0.3) }
    };
    let [reprojections, errors] = [Show::Reprojection, Show::MotionError]
        .map(|show| [1.0, -1.0].map(|sign| with_sign(show, sign)));
    assert_tells_apart("motion-sign", reprojections, 0.05, black_or_new);
    assert_tells_apart("motion-error", errors, 1e-3, |_, _| DVec3::ZERO);
    let colored =
        |at, point| (0.5 + motion(at, point) / 32.0).extend(0.5).clamp(DVec3::ZERO, DVec3::ONE);
    assert_eq!(agreement(&with_sign(Show::Motion, 1.0), 1e-3, colored), 1.0);
}

#[test]
fn missing_data_is_striped() {
    for show in [Show::Normals, Show::Motion, Show::MotionError, Show::Reprojection, Show::Reactive]
    {
        let stripes =
            |at: UVec2, _| dvec3(0.6, 0.1, 0.6) * if at.element_sum() % 16 < 8 { 1.0 } else { 0.4 };
        assert_eq!(agreement(&shown(show, |_, _| ()), 1e-4, stripes), 1.0, "{show:?}");
    }
}
