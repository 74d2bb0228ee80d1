use vkfx::effects::{Grade, Resize};
use vkfx::glam::{
    DVec2, DVec3, UVec2, Vec2, Vec3Swizzles, Vec4, Vec4Swizzles, dvec2, uvec2, vec2, vec4,
};
use vkfx::{
    Bitmap, ClipY, EffectError, Format, Graph, Image, Layout, MotionVectors, NormalEncoding,
    NormalSpace, Normals, Plan, SceneData,
};
use vkfx_testkit::model::scene::{Lens, View};

use super::{SIZE, centre, data, earlier, normal_at, pixels, project, seen, values};
use crate::support::gpu;

#[test]
fn motion_arrives_in_pixels_from_every_convention() {
    type Describe = fn(Image) -> MotionVectors;
    let (jitter, previous_jitter) = (vec2(0.25, -0.5), vec2(-0.125, 0.25));
    // Each is 5 pixels right and 7.5 up, in a picture of 40 by 30, from an image of half that size.
    let cases: [(Format, Vec2, Describe); 7] = [
        (Format::RgF16, vec2(2.5, -3.75), MotionVectors::pixels),
        (Format::RgF32, vec2(0.125, -0.25), MotionVectors::uv),
        (Format::RgbaF16, vec2(-0.125, 0.25), |image| MotionVectors::uv(image).reversed()),
        (Format::Rg16Snorm, vec2(0.25, 0.5), |image| MotionVectors::ndc(image, ClipY::Up)),
        (Format::RgF16, vec2(0.25, -0.5), |image| MotionVectors::ndc(image, ClipY::Down)),
        (Format::Rg16, vec2(0.625, 0.25), |image| MotionVectors {
            offset: Vec2::splat(-0.5),
            ..MotionVectors::uv(image)
        }),
        (Format::RgF32, vec2(5.375 / 40.0, -8.25 / 30.0), |image| MotionVectors {
            includes_jitter: true,
            ..MotionVectors::uv(image)
        }),
    ];
    for (case, (format, stored, describe)) in cases.into_iter().enumerate() {
        let motion = values(|g| {
            let image = g.bitmap(&data(SIZE / 2, format, |_| stored.extend(0.0).extend(0.0)));
            let (picture, motion) = (g.canvas(SIZE), Some(describe(image)));
            g.set_scene_data(
                &picture,
                SceneData { motion, jitter, previous_jitter, ..Default::default() },
            );
            g.motion(&picture).unwrap()
        });
        assert_eq!(motion.size(), SIZE);
        // Half a code of 16 bits is 40 / 131,070 of a pixel.
        assert!(motion.values().all(|m| m.xy().abs_diff_eq(vec2(5.0, -7.5), 4e-4)), "case {case}");
    }
}

#[test]
fn without_vectors_motion_follows_from_the_cameras_in_every_convention() {
    let jitter = dvec2(0.25, -0.375);
    for lens in Lens::all() {
        let view = View::new(SIZE, lens);
        let surface = |at| view.surface(centre(at) + jitter);
        let depth = Bitmap::from_fn(SIZE, Layout::DEPTH, |at| {
            let ahead = surface(at).map(|point| (view.eye - point).dot(view.turn.z_axis));
            Vec4::splat(ahead.map_or(lens.far_depth(), |ahead| lens.depth(ahead)) as f32)
        });
        let motion = values(|g| {
            let mut picture = g.canvas(SIZE);
            (picture.scene.depth, picture.scene.camera) =
                (Some(g.bitmap(&depth)), Some(view.camera()));
            let (jitter, previous_camera) = (jitter.as_vec2(), Some(earlier(&view).camera()));
            g.set_scene_data(&picture, SceneData { jitter, previous_camera, ..Default::default() });
            g.motion(&picture).unwrap()
        });
        let surfaces = Vec::from_iter(pixels(SIZE).filter_map(|at| Some((at, surface(at)?))));
        assert!(surfaces.len() > 100);
        for (at, point) in surfaces {
            let expected = project(&earlier(&view), point) - centre(at) - jitter;
            let actual = motion.get(at).xy().as_dvec2();
            assert!(actual.abs_diff_eq(expected, 2e-3), "{at}: {actual}, not {expected}: {lens:?}");
        }
    }
}

fn octahedral(normal: DVec3) -> DVec2 {
    let on_faces = normal.xy() / normal.abs().element_sum();
    if normal.z >= 0.0 {
        on_faces
    } else {
        (1.0 - dvec2(on_faces.y, on_faces.x).abs()) * on_faces.signum()
    }
}

#[test]
fn normals_arrive_in_either_space_from_every_encoding() {
    use NormalEncoding::*;
    let view = View::new(SIZE, Lens::VULKAN);
    // Away from the surfaces they point every way, so that all faces of the octahedron are used.
    let normal = |at, space| {
        let anywhere = (centre(at) - 15.0).extend(f64::from(at.x % 7) - 3.5).normalize();
        let world = view.surface(centre(at)).map_or(anywhere, normal_at);
        if space == NormalSpace::World { world } else { view.turn.transpose() * world }
    };
    let spaces = [NormalSpace::World, NormalSpace::View];
    // The tolerance is two of the format's steps.
    for (encoding, format, step) in [
        (Signed, Format::Rgba8Snorm, 1.0 / 127.0),
        (Packed, Format::Rgb10A2, 2.0 / 1023.0),
        (Octahedral, Format::Rg16Snorm, 2.0 / 32767.0),
        (PackedOctahedral, Format::Rg8, 4.0 / 255.0),
    ] {
        for (space, wanted) in spaces.into_iter().flat_map(|a| spaces.map(|b| (a, b))) {
            let stored = data(SIZE, format, |at| {
                let normal = normal(at, space);
                let stored = match encoding {
                    Signed => normal,
                    Packed => 0.5 + 0.5 * normal,
                    Octahedral => octahedral(normal).extend(0.0),
                    PackedOctahedral => 0.5 + 0.5 * octahedral(normal).extend(0.0),
                };
                stored.as_vec3().extend(1.0)
            });
            let normals = values(|g| {
                let canvas = g.canvas(SIZE);
                let picture = seen(g, canvas, &view);
                let normals = Some(Normals { image: g.bitmap(&stored), space, encoding });
                g.set_scene_data(&picture, SceneData { normals, ..Default::default() });
                g.normals(&picture, wanted).unwrap()
            });
            for at in pixels(SIZE) {
                let close =
                    normals.get(at).xyz().as_dvec3().abs_diff_eq(normal(at, wanted), 2.0 * step);
                assert!(close, "{at}: {encoding:?} from {space:?} to {wanted:?}");
            }
        }
    }
}

#[test]
fn depth_of_another_size_keeps_planes_flat_and_silhouettes_sharp() {
    let plane = |uv: Vec2| 0.3 + 0.1 * uv.x + 0.2 * uv.y;
    for size in [SIZE / 2, SIZE * 3, uvec2(27, 30)] {
        // A sloping plane, a nearer one, and the background, side by side.
        let surface = |texel: UVec2, uv: Vec2| {
            [plane(uv), 0.5 * plane(uv), 1.0][(3 * texel.x / size.x) as usize]
        };
        let centre = |at: UVec2, size: UVec2| (at.as_vec2() + 0.5) / size.as_vec2();
        let depth =
            Bitmap::from_fn(size, Layout::DEPTH, |at| Vec4::splat(surface(at, centre(at, size))));
        let mut g = Graph::default();
        let source = g.bitmap(&depth);
        let fitted = g.fit_depth(source, SIZE);
        g.download(fitted.into(), Layout::FLOAT);
        let fitted = gpu().run(&g).unwrap().downloads.remove(0);
        for at in pixels(SIZE) {
            let texel = (2 * at + 1) * size / (2 * SIZE);
            let error = (fitted.get(at).x - surface(texel, centre(at, SIZE))).abs();
            // Beside a silhouette the slope across it may be left out.
            let is_beside = 3 * texel.x.saturating_sub(1) / size.x
                != 3 * (texel.x + 1).min(size.x - 1) / size.x;
            assert!(
                error < if is_beside { 0.05 / size.x as f32 } else { 1e-6 },
                "{at} from {size}"
            );
        }
    }
}

#[test]
fn the_data_follows_a_picture_through_effects_and_a_change_of_size() {
    let reactive = values(|g| {
        let image = g.bitmap(&data(SIZE, Format::RF16, |at| Vec4::splat(at.x as f32 / 16.0 - 0.5)));
        let (picture, other) = (g.canvas(SIZE), g.canvas(SIZE));
        let data =
            SceneData { reactive: Some(image), jitter: vec2(0.25, -0.5), ..Default::default() };
        g.set_scene_data(&picture, data);
        let graded = g.apply(Grade::default(), picture);
        let larger = g.apply(Resize { factor: 2.0, ..Default::default() }, graded);
        assert_eq!(g.scene_data(&larger).jitter, vec2(0.5, -1.0));
        assert_eq!(g.reactive(&other), None);
        assert_eq!(g.reactive(&picture), g.reactive(&graded), "effects share one conversion");
        g.reactive(&larger).unwrap()
    });
    for at in pixels(2 * SIZE) {
        assert_eq!(reactive.get(at).x, ((at.x / 2) as f32 / 16.0 - 0.5).clamp(0.0, 1.0));
    }
}

#[test]
fn data_that_no_effect_reads_costs_no_pass() {
    let passes = |with_data: bool| {
        let mut g = Graph::default();
        let mut picture = g.canvas(SIZE);
        if with_data {
            let image = g.bitmap(&data(SIZE / 2, Format::RgF16, |_| Vec4::ZERO));
            picture.scene.depth = Some(g.bitmap(&View::new(SIZE / 2, Lens::VULKAN).depth()));
            let motion = Some(MotionVectors::uv(image));
            g.set_scene_data(
                &picture,
                SceneData { motion, reactive: Some(image), ..Default::default() },
            );
        }
        let graded = g.apply(Grade::default(), picture);
        g.download(graded, Layout::HALF);
        Vec::from_iter(Plan::new(&g).unwrap().pass_names())
    };
    assert_eq!(passes(true), passes(false));
}

#[test]
fn mistakes_are_named() {
    let error = |format, describe: fn(Image) -> SceneData| {
        let mut g = Graph::default();
        let (picture, image) =
            (g.canvas(SIZE), g.bitmap(&data(SIZE, format, |_| vec4(0.0, 0.0, 1.0, 1.0))));
        g.set_scene_data(&picture, describe(image));
        g.check().unwrap_err().to_string()
    };
    fn moving(vectors: MotionVectors) -> SceneData {
        SceneData { motion: Some(vectors), ..Default::default() }
    }
    let signed = |image| {
        let normals =
            Normals { image, space: NormalSpace::World, encoding: NormalEncoding::Signed };
        SceneData { normals: Some(normals), ..Default::default() }
    };
    let foreign = |_| moving(MotionVectors::uv(Graph::default().canvas(SIZE).color));
    for (message, expected) in [
        (
            error(Format::RF16, |image| moving(MotionVectors::uv(image))),
            "`motion` image needs 2 channels",
        ),
        (
            error(Format::RgF16, |image| moving(MotionVectors::uv(image).scaled(Vec2::X))),
            "finite scale",
        ),
        (error(Format::RgF16, signed), "`normals` image needs 3 channels, and R16G16_SFLOAT has 2"),
        (error(Format::Rgba8, signed), "must be a packed one"),
        (
            error(Format::R8, |_| SceneData { jitter: Vec2::NAN, ..Default::default() }),
            "`jitter` must",
        ),
        (error(Format::R8, foreign), "another graph"),
    ] {
        assert!(message.contains(expected), "{message}");
    }

    let mut g = Graph::default();
    let canvas = g.canvas(SIZE);
    let picture = seen(&mut g, canvas, &View::new(SIZE, Lens::VULKAN));
    assert_eq!(g.motion(&picture), Err(EffectError::NeedsMotion));
    assert_eq!(g.camera_motion(&picture), Err(EffectError::NeedsPreviousCamera));
    assert_eq!(g.normals(&picture, NormalSpace::View), Err(EffectError::NeedsNormals));
}
