//! Scene data in a host's own images.

use vkfx::ash::vk::{Format as F, ImageUsageFlags as Usage};
use vkfx::effect::Mix;
use vkfx::effects::{Fill, Fog};
use vkfx::glam::{UVec2, Vec2, Vec4, Vec4Swizzles, uvec2, vec2, vec3};
use vkfx::param::Color;
use vkfx::{
    Alpha, Blend, Graph, History, ImageDesc, ImageState, Layout, MotionVectors, NormalEncoding,
    NormalSpace, Normals, Region, SceneData, Source,
};
use vkfx_testkit::model::scene::{Lens, View};

use super::rig::{Host, Memory, lend};
use crate::drawn::full_precision_at;

const SIZE: UVec2 = uvec2(16, 8);

fn filled(host: &Host, format: F, texel: &[u8]) -> ImageDesc {
    let texels = texel.repeat(SIZE.element_product() as usize);
    host.image(format, SIZE, Usage::SAMPLED, ImageState::SAMPLED, &texels)
}

#[test]
fn integer_images_are_read_from_their_regions() {
    let host = Host::new(Memory::GpuAllocator);
    // Sixteenths of a pixel: the column, and minus the row.
    let vectors = (0..8_i16).flat_map(|y| (0..16).flat_map(move |x| [16 * x, -16 * y]));
    let vectors = Vec::from_iter(vectors.flat_map(i16::to_ne_bytes));
    let vectors = host.image(F::R16G16_SINT, SIZE, Usage::SAMPLED, ImageState::SAMPLED, &vectors);
    let region = Region { origin: uvec2(3, 2), size: SIZE / 2, max_size: SIZE / 2 };

    let mut g = Graph::new(full_precision_at(0.0));
    let vectors = lend(&mut g, ImageDesc { region: Some(region), ..vectors });
    let image = lend(&mut g, filled(&host, F::R8G8B8A8_UINT, &[255, 0, 255, 7]));
    let data = SceneData {
        motion: Some(MotionVectors::pixels(vectors).scaled(Vec2::splat(1.0 / 16.0))),
        normals: Some(Normals {
            image,
            space: NormalSpace::World,
            encoding: NormalEncoding::Packed,
        }),
        reactive: Some(lend(&mut g, filled(&host, F::R8_UINT, &[3]))),
        ..Default::default()
    };
    let picture = g.canvas(region.size);
    g.set_scene_data(&picture, data);
    let normals = g.normals(&picture, NormalSpace::World).unwrap();
    for image in [g.motion(&picture).unwrap(), normals, g.reactive(&picture).unwrap()] {
        let picture = g.import(image);
        g.download(picture, Layout::FLOAT);
    }
    let read = host.run(&mut host.engine(1), &g).unwrap().downloads;
    let at = uvec2(4, 1);
    assert_eq!(read[0].get(at).xy(), vec2(7.0, -3.0));
    assert!(read[1].get(at).xyz().abs_diff_eq(vec3(1.0, -1.0, 1.0).normalize(), 1e-6));
    assert_eq!(read[2].get(at).x, 1.0);
}

#[test]
fn junk_in_a_masks_ignored_alpha_is_ignored_by_every_route() {
    let host = Host::new(Memory::GpuAllocator);
    let mask =
        ImageDesc { alpha: Alpha::Ignored, ..filled(&host, F::R8G8B8A8_UNORM, &[51, 51, 51, 9]) };
    let mut g = Graph::new(full_precision_at(0.0));
    let image = lend(&mut g, mask);
    let picture = g.import(image);
    g.name_picture("mask", picture);
    for mask in [image, g.stored_values_of(&Source::Named("mask".into()))] {
        let (mix, canvas) = (Mix { mask: Some(mask), ..Mix::default() }, g.canvas(SIZE));
        let drawn = g.apply_mixed(&Fill { color: Color::rgb(1.0, 1.0, 1.0) }, mix, canvas);
        g.download(drawn, Layout::FLOAT);
    }
    for drawn in host.run(&mut host.engine(1), &g).unwrap().downloads {
        assert!(drawn.get(UVec2::ZERO).abs_diff_eq(Vec4::splat(0.2), 1e-5));
    }
}

#[test]
fn dynamic_resolution_keeps_a_history_and_builds_no_pipeline() {
    let host = Host::new(Memory::GpuAllocator);
    let color = filled(&host, F::R16G16B16A16_SFLOAT, &[0; 8]);
    let (depth, history) =
        (filled(&host, F::R32_SFLOAT, &0.5_f32.to_ne_bytes()), History::default());
    let frame = |time: u32, size| {
        let mut g = Graph::new(vkfx::Settings { time: time.into(), ..Default::default() });
        let region = Some(Region { origin: UVec2::ZERO, size, max_size: SIZE });
        let color = lend(&mut g, ImageDesc { region, ..color });
        let mut picture = g.import(color);
        picture.scene.depth = Some(lend(&mut g, depth));
        picture.scene.camera = Some(View::new(SIZE, Lens::VULKAN).camera());
        let fogged = g.apply(Fog::default(), picture);

        let [previous, next] = g.effect_history(&history, size, F::R16G16B16A16_SFLOAT);
        let (before, add) = (g.import(previous), Mix { blend: Some(Blend::Add), ..Mix::default() });
        let count = g.apply_mixed(&Fill { color: Color::rgb(1.0, 0.0, 0.0) }, add, before);
        g.export(count, next);
        g.download(count, Layout::HALF);
        g.download(fogged, Layout::HALF);
        g
    };
    let mut engine = host.engine(1);
    engine.pipeline_builder().prepare(&frame(0, SIZE)).unwrap();
    let prepared = engine.usage().pipelines;
    for (time, size) in (1..).zip([SIZE, uvec2(9, 5), uvec2(9, 5), uvec2(13, 8), SIZE, uvec2(4, 2)])
    {
        let counts = host.run(&mut engine, &frame(time, size)).unwrap().downloads.remove(0);
        assert!(counts.values().all(|count| count.x == time as f32), "frame {time}");
    }
    assert_eq!(engine.usage().pipelines, prepared);
}
