//! A host lends one array layer or mip level, and the others stay as they are.

use vkfx::ash::vk::{self, ImageUsageFlags as Usage};
use vkfx::effects::Fill;
use vkfx::glam::UVec2;
use vkfx::param::Color;
use vkfx::{Graph, ImageDesc, ImageState, Settings};

use super::rig::{Host, Memory, lend};

const SIZE: UVec2 = UVec2::new(8, 4);
const GREY: [u8; 4] = [90, 90, 90, 255];
const RED: [u8; 4] = [255, 0, 0, 255];

/// Two levels of two layers, all grey.
fn parts(host: &Host, usage: Usage) -> Vec<ImageDesc> {
    let (format, texels) = (vk::Format::R8G8B8A8_UNORM, GREY.repeat(32));
    host.subresources(format, SIZE, usage | Usage::SAMPLED, ImageState::SAMPLED, [2, 2], &texels)
}

#[test]
fn each_way_of_writing_changes_only_the_layer_and_level_that_was_lent() {
    let host = Host::new(Memory::GpuAllocator);
    let mut engine = host.engine(1);
    for usage in [Usage::STORAGE, Usage::TRANSFER_DST, Usage::COLOR_ATTACHMENT] {
        for written in 1..4 {
            let parts = parts(&host, usage);
            let mut g = Graph::new(Settings { dither: false, ..Settings::default() });
            let target = lend(&mut g, parts[written]);
            let picture = g.import(target);
            let red = g.apply(Fill { color: Color::rgb(1.0, 0.0, 0.0) }, picture);
            g.export(red, target);
            host.run(&mut engine, &g).unwrap();
            for (index, part) in parts.iter().enumerate() {
                let expected = if index == written { RED } else { GREY };
                let expected = expected.repeat(part.size.element_product() as usize);
                assert_eq!(host.read(part, 4), expected, "{usage:?}: {index} after {written}");
            }
        }
    }
}

#[test]
fn two_layers_of_one_image_can_be_lent_to_one_graph_and_one_layer_only_once() {
    let host = Host::new(Memory::GpuAllocator);
    let parts = parts(&host, Usage::STORAGE);
    let mut g = Graph::default();
    lend(&mut g, parts[0]);
    lend(&mut g, parts[1]);
    assert_eq!(g.check(), Ok(()));
    lend(&mut g, ImageDesc { name: "right eye", ..parts[1] });
    let error = g.check().unwrap_err().to_string();
    assert!(error.contains("`right eye`") && error.contains("lent already"), "{error}");
}
