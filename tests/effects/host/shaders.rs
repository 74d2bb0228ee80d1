//! Other engines' shaders on a host's device.

use vkfx::ash::vk::{Format, ImageUsageFlags as Usage};
use vkfx::glam::camera::rh::proj::directx;
use vkfx::glam::{Mat4, UVec2, Vec4, uvec2};
use vkfx::{
    Bitmap, Camera, ClipY, ClipZ, Engine, Error, Features, Graph, HostDevice, ImageDesc,
    ImageState, Layout, Region, Settings, Stage,
};
use vkfx_testkit::model::patterns;

use super::rig::{Host, Memory, lend};
use crate::dialects::{COUNTER, shader};
use crate::support::{difference, render};

/// It reads beyond its picture, and from mipmaps.
const WRAPPED: &str = "void mainImage(out vec4 color, vec2 p) {
    color = textureLod(iChannel0, p / iResolution.xy + vec2(0.4, 0.7), p.x < 5.0 ? 1.0 : 0.0);
}";

fn frame(stage: &Stage, number: u32) -> Graph {
    let mut g = Graph::new(Settings { time: number.into(), ..Default::default() });
    let canvas = g.canvas(uvec2(9, 6));
    let result = stage.apply(&mut g, canvas);
    g.download(result, Layout::SRGB8);
    g
}

fn applied_to(stage: &Stage, image: ImageDesc) -> Graph {
    let mut g = Graph::default();
    let lent = lend(&mut g, image);
    let source = g.import(lent);
    let result = stage.apply(&mut g, source);
    g.download(result, Layout::HALF);
    g
}

#[test]
fn pipelines_are_built_ahead_and_freed_with_their_shader() {
    let host = Host::new(Memory::GpuAllocator);
    let mut engine = host.engine(1);
    let settle = |engine: &mut Engine, stage: &Stage| {
        (0..12).for_each(|number| _ = host.run(engine, &frame(stage, number)).unwrap());
        engine.usage()
    };
    let kept = shader("wrapped.glsl", WRAPPED);
    engine.pipeline_builder().prepare(&frame(&kept, 0)).unwrap();
    let ahead = engine.usage().pipelines;
    let steady = settle(&mut engine, &kept);
    assert_eq!(steady.pipelines, ahead);
    assert_eq!(settle(&mut engine, &kept), steady, "a steady frame creates nothing");

    let passing = shader("wrapped.glsl", WRAPPED);
    let in_flight = host.record_frame(&mut engine, 0, &frame(&passing, 0)).unwrap();
    assert_eq!(engine.usage().pipelines, ahead + 1);
    drop(passing);
    host.submit(&[in_flight]);
    let after = settle(&mut engine, &kept);
    assert_eq!(
        (after.pipelines, after.objects, after.bytes),
        (ahead, steady.objects, steady.bytes)
    );
}

#[test]
fn frames_in_flight_count_on_and_a_discarded_one_does_not() {
    let (host, counter) = (Host::new(Memory::GpuAllocator), shader("counter.fs", COUNTER));
    let mut engine = host.engine(3);
    let first =
        [0, 1].map(|slot| host.record_frame(&mut engine, slot, &frame(&counter, slot as u32)));
    host.record_frame(&mut engine, 2, &frame(&counter, 2)).unwrap();
    engine.discard(2).unwrap();
    let last = host.record_frame(&mut engine, 2, &frame(&counter, 3));
    host.submit(&first.into_iter().chain([last]).map(Result::unwrap).collect::<Vec<_>>());
    // SAFETY: every frame has finished.
    let counts = [0, 1, 2]
        .map(|slot| unsafe { engine.collect(slot) }.unwrap()[0].downloads[0].bytes()[..2].to_vec());
    assert_eq!(counts, [[1, 0], [2, 1], [3, 2]]);
}

#[test]
fn a_region_wraps_at_its_own_edges() {
    let (host, stage) = (Host::new(Memory::GpuAllocator), shader("wrapped.glsl", WRAPPED));
    let mut engine = host.engine(1);
    let whole = patterns::traps(uvec2(30, 20), Layout::HALF, 1.0);
    let (format, usage) = (Format::R16G16B16A16_SFLOAT, Usage::SAMPLED);
    let image = host.image(format, whole.size(), usage, ImageState::SAMPLED, whole.bytes());
    for (origin, size) in [(UVec2::ZERO, uvec2(16, 12)), (uvec2(7, 3), uvec2(12, 10))] {
        let region = Some(Region { origin, size, max_size: uvec2(20, 16) });
        let g = applied_to(&stage, ImageDesc { region, ..image });
        let cropped = Bitmap::from_fn(size, Layout::HALF, |at| whole.get(at + origin));
        let expected = render(&cropped, |g, source| stage.apply(g, source));
        assert_eq!(difference(&host.run(&mut engine, &g).unwrap().downloads[0], &expected), 0.0);
    }
}

#[test]
fn a_region_that_keeps_changing_leaves_no_images_behind() {
    let (host, stage) = (Host::new(Memory::GpuAllocator), shader("wrapped.glsl", WRAPPED));
    let (mut engine, max_size) = (host.engine(1), uvec2(63, 20));
    let whole = patterns::traps(max_size, Layout::HALF, 1.0);
    let (format, usage) = (Format::R16G16B16A16_SFLOAT, Usage::SAMPLED);
    let image = host.image(format, max_size, usage, ImageState::SAMPLED, whole.bytes());
    let objects_after = |width| {
        let region = Some(Region { origin: UVec2::ZERO, size: max_size.with_x(width), max_size });
        let g = applied_to(&stage, ImageDesc { region, ..image });
        host.run(&mut engine, &g).unwrap();
        engine.usage().objects
    };
    let counts = Vec::from_iter((33..63).map(objects_after));
    assert_eq!(counts[10], counts[29], "{counts:?}");
}

#[test]
fn a_region_of_a_depth_buffer_fills_the_screen() {
    let text = "shader_type spatial; render_mode unshaded;
        uniform sampler2D depths : hint_depth_texture;
        void fragment() { ALBEDO = vec3(texture(depths, SCREEN_UV).x); }";
    let (host, stage) = (Host::new(Memory::GpuAllocator), shader("depth.gdshader", text));
    let mut engine = host.engine(1);
    let depth = |at: UVec2| Vec4::splat((at.x + 10 * at.y) as f32 / 100.0);
    let whole = Bitmap::from_fn(uvec2(10, 8), Layout::DEPTH, depth);
    let (format, usage) = (Format::D32_SFLOAT, Usage::SAMPLED);
    let image = host.image(format, whole.size(), usage, ImageState::DRAWN_FROM, whole.bytes());
    // Reversed, as Godot's is.
    let projection = directx::perspective(1.0, 1.0, 50.0, 0.5);
    let camera = Camera::new(projection, Mat4::IDENTITY, ClipY::Up, ClipZ::ZeroToOne).ok();
    for (origin, size) in
        [(UVec2::ZERO, uvec2(6, 5)), (UVec2::ZERO, whole.size()), (UVec2::ONE, uvec2(6, 5))]
    {
        let region = Some(Region { origin, size, max_size: whole.size() });
        let mut g = Graph::default();
        let mut source = g.canvas(size);
        source.scene.camera = camera;
        source.scene.depth = Some(lend(&mut g, ImageDesc { region, ..image }));
        let result = stage.apply(&mut g, source);
        g.download(result, Layout::HALF);
        let expected = Bitmap::from_fn(size, Layout::HALF, |at| depth(at + origin).with_w(1.0));
        assert!(difference(&host.run(&mut engine, &g).unwrap().downloads[0], &expected) < 1e-3);
    }
}

#[test]
fn a_device_that_cannot_draw_refuses_only_a_quad_that_moves() {
    let host = Host::new(Memory::GpuAllocator);
    let device = HostDevice { enabled: Features::REQUIRED, ..host.lend_device() };
    let mut engine = host.engine_on(&device, 1).unwrap();
    host.run(&mut engine, &frame(&shader("wrapped.glsl", WRAPPED), 0)).unwrap();
    let moving = Stage::load("tests/dialects/love/vertex.glsl").unwrap();
    let error = host.run(&mut engine, &frame(&moving, 0)).unwrap_err();
    assert!(matches!(error, Error::CannotDraw { .. }));
    let message = error.to_string();
    assert!(message.contains("vertex") && message.contains("dynamicRendering"), "{message}");
}

#[test]
fn a_users_effect_stays_inside_its_images_and_vectors_without_robust_access() {
    let text = "/* vkfx\nimages = ['source']\n*/
    vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D source) {
        ivec2 far = pixel.index + 1000000;
        vec4 outside = fetch(source, -far) + texelFetchOffset(source, far, far.x, ivec2(1));
        float last = (color * vec4(0.0, 0.0, 0.0, 0.4))[far.x];
        return vec4(texelFetch(source, pixel.index, 0).r, last, length(outside), 1.0);
    }";
    let host = Host::new(Memory::GpuAllocator);
    let mut g = Graph::default();
    let source = g.load(&Bitmap::from_fn(uvec2(3, 2), Layout::HALF, |_| Vec4::ONE));
    let result = shader("far.glsl", text).apply(&mut g, source);
    g.download(result, Layout::HALF);
    let drawn = host.run(&mut host.engine(1), &g).unwrap().downloads.remove(0);
    let expected = Vec4::new(1.0, 0.4, 0.0, 1.0);
    assert!(
        drawn.values().all(|color| color.abs_diff_eq(expected, 1e-3)),
        "{}",
        drawn.get(UVec2::ZERO)
    );
}
