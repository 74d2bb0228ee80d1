//! Godot 4, for which there is no renderer to compare with.

use vkfx::glam::{DVec3, DVec4, IVec2, Mat4, UVec2, Vec3, Vec4, camera, dvec3, vec3};
use vkfx::{Bitmap, Camera, ClipY, ClipZ, Graph, Layout, Settings, Space};
use vkfx_testkit::model::{linear_to_srgb, srgb_to_linear};

use super::{assert_near, graph, picture, run, shader};
use crate::support::gpu;

const CANVAS: &str = "shader_type canvas_item;
uniform sampler2D screen : hint_screen_texture, filter_nearest, repeat_enable;
uniform vec4 tint : source_color = vec4(0.8, 0.4, 0.2, 1.0);
void fragment() {
    vec3 moved = texture(screen, SCREEN_UV + vec2(5.0, 9.0) * SCREEN_PIXEL_SIZE).rgb;
    COLOR = vec4(moved.bgr * tint.rgb, FRAGCOORD.y * SCREEN_PIXEL_SIZE.y);
}";

#[test]
fn a_canvas_item_reads_the_screen_from_the_top_and_blends_in_gamma() {
    let (stage, input, mut gpu) = (shader("canvas.gdshader", CANVAS), picture("opaque.png"), gpu());
    for space in [Space::Linear, Space::Gamma] {
        let actual =
            run(&mut gpu, &graph(Settings { space, ..Default::default() }, &input, &[&stage]));
        assert_near(&actual, 1.0, &format!("{space:?}"), |at| {
            let moved = input.get((at + UVec2::new(5, 9)) % input.size()).as_dvec4();
            let drawn = dvec3(0.8 * moved.z, 0.4 * moved.y, 0.2 * moved.x);
            let alpha = (f64::from(at.y) + 0.5) / f64::from(input.size().y);
            input.get(at).as_dvec4().truncate().lerp(drawn, alpha).extend(1.0)
        });
    }
}

const BLURRED: &str = "shader_type canvas_item;
uniform sampler2D screen : hint_screen_texture, filter_nearest_mipmap;
void fragment() { COLOR = textureLod(screen, SCREEN_UV, 1.0); }";

#[test]
fn the_screen_s_second_level_is_its_means_under_seven_taps_of_sigma_2() {
    let (stage, input) = (shader("blurred.gdshader", BLURRED), picture("opaque.png"));
    let undithered = Settings { dither: false, ..Default::default() };
    let actual = run(&mut gpu(), &graph(undithered, &input, &[&stage]));
    let mean = |cell: IVec2| {
        let corner = 2 * cell.clamp(IVec2::ZERO, input.size().as_ivec2() / 2 - 1).as_uvec2();
        (0..4).map(|i| input.get(corner + UVec2::new(i % 2, i / 2)).as_dvec4()).sum::<DVec4>() / 4.0
    };
    let taps = (0..49).map(|i| IVec2::new(i % 7, i / 7) - 3);
    let weight = |tap: IVec2| (-f64::from(tap.length_squared()) / 8.0).exp();
    assert_near(&actual, 1.5, "level 1", |at| {
        let sum: DVec4 = taps.clone().map(|tap| weight(tap) * mean(at.as_ivec2() / 2 + tap)).sum();
        sum / sum.w
    });
}

const SPATIAL: &str = "shader_type spatial;
render_mode unshaded, fog_disabled;
uniform sampler2D screen : hint_screen_texture;
uniform sampler2D depths : hint_depth_texture;
uniform vec3 fog : source_color = vec3(0.2, 0.5, 0.7);
void vertex() { POSITION = vec4(VERTEX.xy, 1.0, 1.0); }
void fragment() {
    vec3 ndc = vec3(SCREEN_UV * 2.0 - 1.0, texture(depths, SCREEN_UV).x);
    vec4 world = INV_VIEW_MATRIX * INV_PROJECTION_MATRIX * vec4(ndc, 1.0);
    vec3 place = 0.5 + 0.05 * world.xyz / world.w;
    ALBEDO = 0.4 * texture(screen, SCREEN_UV).rgb + 0.4 * place + 0.2 * fog;
}";

#[test]
fn a_spatial_quad_finds_the_world_in_linear_light_from_any_camera() {
    let (stage, input, mut gpu) = (shader("fog.gdshader", SPATIAL), picture("opaque.png"), gpu());
    // From 1, 2, 3 down -z, at a wall that is 5 away, with a right angle from top to bottom.
    let (to_world, fov) = (Mat4::from_translation(vec3(1.0, 2.0, 3.0)), 90_f32.to_radians());
    let flipped = Mat4::from_scale(vec3(1.0, -1.0, 1.0));
    let cameras = [
        (
            Space::Linear,
            camera::rh::proj::opengl::perspective(fov, 1.5, 0.5, 50.0),
            ClipY::Up,
            ClipZ::MinusOneToOne,
        ),
        (
            Space::Gamma,
            flipped * camera::rh::proj::directx::perspective(fov, 1.5, 50.0, 0.5),
            ClipY::Down,
            ClipZ::ZeroToOne,
        ),
    ];
    for (space, projection, clip_y, clip_z) in cameras {
        let camera = Camera::new(projection, to_world, clip_y, clip_z).unwrap();
        let wall = camera.project((Vec3::NEG_Z * 2.0).extend(1.0));
        let depth = Bitmap::from_fn(input.size(), Layout::DEPTH, |_| Vec4::splat(wall.z / wall.w));
        let mut g = Graph::new(Settings { space, ..Default::default() });
        let mut source = g.load(&input);
        (source.scene.camera, source.scene.depth) = (Some(camera), Some(g.bitmap(&depth)));
        let result = stage.apply(&mut g, source);
        g.download(result, Layout::SRGB8);
        assert_near(&run(&mut gpu, &g), 1.0, &format!("{space:?}"), |at| {
            let across = (at.as_dvec2() + 0.5) / input.size().as_dvec2() * 2.0 - 1.0;
            let world = dvec3(1.0 + 7.5 * across.x, 2.0 - 5.0 * across.y, -2.0);
            let light = |srgb: DVec3| srgb.map(srgb_to_linear);
            let screen = light(input.get(at).as_dvec4().truncate());
            let albedo =
                0.4 * screen + 0.4 * (0.5 + 0.05 * world) + 0.2 * light(dvec3(0.2, 0.5, 0.7));
            albedo.map(linear_to_srgb).extend(1.0)
        });
    }
    let error = graph(Settings::default(), &input, &[&stage]).check().unwrap_err().to_string();
    assert!(error.contains("fog") && error.contains("it needs"), "{error}");
}

#[test]
fn precision_qualifiers_change_nothing_wherever_they_stand() {
    let text = "shader_type canvas_item;
        uniform § float gain : hint_range(0.0, 2.0) = 0.5;
        global uniform § vec2 shift;
        instance uniform § vec4 tint : source_color = vec4(0.2, 0.4, 0.6, 1.0);
        uniform § sampler2D pattern : hint_default_white;
        uniform § float table[2];
        varying § vec2 place;
        varying flat § int flag;
        const § float HALF = 0.5;
        struct Pair { § float one; § vec2 other; };
        § float twice(const in § float x, out § float y) { y = x; return 2.0 * x; }
        void vertex() { place = UV + shift; flag = 1; }
        void fragment() {
            § float spare;
            § float sum = twice(gain * HALF, spare) + table[0];
            for (§ int i = 0; i < flag; i++) { sum *= texture(pattern, UV).r; }
            COLOR = vec4(sum, place.x, tint.b, 1.0);
        }";
    let input = picture("opaque.png");
    for qualifier in ["lowp", "mediump", "highp"] {
        let stage = shader("precise.gdshader", &text.replace('§', qualifier));
        let actual = run(&mut gpu(), &graph(Settings::default(), &input, &[&stage]));
        assert_near(&actual, 1.0, qualifier, |at| {
            vkfx::glam::dvec4(0.5, (f64::from(at.x) + 0.5) / f64::from(input.size().x), 0.6, 1.0)
        });
    }
}
