//! The planner, without a device.

mod fusion;
mod hazards;

use ash::vk::{self, Handle};
use glam::{UVec2, Vec4, uvec2};

use super::{Barrier, Plan};
use crate::effects::{Bloom, Blur, Fill, LightRays};
use crate::generated::calls;
use crate::graph::Shape;
use crate::param::Length;
use crate::{
    Bitmap, Graph, GraphError, HostImage, Image, ImageDesc, ImageState, Layout, Mix, Picture,
    Settings,
};

const SIZE: UVec2 = uvec2(64, 48);

const ATTACHED: ImageState = ImageState {
    stages: vk::PipelineStageFlags2::COLOR_ATTACHMENT_OUTPUT,
    access: vk::AccessFlags2::COLOR_ATTACHMENT_WRITE,
    layout: vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL,
};
const DRAWN_FROM: ImageState = ImageState::DRAWN_FROM;

fn host_image(g: &mut Graph, states: [ImageState; 2]) -> Image {
    lend(g, vk::ImageUsageFlags::from_raw(!0), states)
}

fn lend(g: &mut Graph, usage: vk::ImageUsageFlags, states: [ImageState; 2]) -> Image {
    let unique = g.items.len() as u64 + 1;
    let (image, view) = (vk::Image::from_raw(unique), vk::ImageView::from_raw(unique));
    let description = ImageDesc::new(image, view, Layout::HALF.format.into(), SIZE, usage, states);
    // SAFETY: no graph in these tests is recorded.
    g.host_image(unsafe { HostImage::new(description) })
}

fn bitmap(layout: Layout) -> Bitmap {
    Bitmap::from_fn(SIZE, layout, |_| Vec4::ONE)
}

fn blur(sigma: f32) -> Blur {
    Blur { sigma: Length::Pixels(sigma), ..Default::default() }
}

fn copy(g: &mut Graph, source: Image, target: Image) {
    g.dispatch("copy", calls::Copy { source, target, across: 1, down: 1 }, UVec2::ONE);
}

fn names(g: &Graph) -> Vec<String> {
    Plan::new(g).unwrap().pass_names().collect()
}

fn chain(settings: Settings, effects: impl FnOnce(&mut Graph, Picture) -> Picture) -> Graph {
    let mut g = Graph::new(settings);
    let source = g.load(&bitmap(Layout::SRGB8));
    let result = effects(&mut g, source);
    g.download(result, Layout::SRGB8);
    g
}

#[test]
fn steps_fuse_with_each_other_and_onto_a_kernel() {
    let effects = |g: &mut Graph, picture| {
        let picture = g.apply(Fill::default(), picture);
        let picture = g.apply(blur(1.0), picture);
        g.apply(Fill::default(), picture)
    };
    let fused = chain(Settings::default(), effects);
    assert_eq!(names(&fused), ["decode+fill", "blur/gaussian+fill+encode", "download"]);
    let apart = chain(Settings { fusion: false, ..Default::default() }, effects);
    assert_eq!(names(&apart), ["decode", "fill", "blur/gaussian", "fill", "encode", "download"]);
}

#[test]
fn a_run_splits_when_its_slots_or_images_run_out() {
    let fills = |count, masked: bool| {
        chain(Settings::default(), move |g, picture| {
            let mix =
                Mix { mask: masked.then(|| g.bitmap(&bitmap(Layout::HALF))), ..Mix::default() };
            (0..count).fold(picture, |picture, _| g.apply_mixed(&Fill::default(), mix, picture))
        })
    };
    // Decoding takes two of the 24 slots, each fill two, and encoding three.
    assert_eq!([9, 10, 21, 22].map(|count| names(&fills(count, false)).len() - 1), [1, 2, 2, 3]);
    assert_eq!([8, 9].map(|count| names(&fills(count, true)).len() - 1), [1, 2]);
}

#[test]
fn work_that_nothing_needs_is_culled() {
    let g = chain(Settings::default(), |g, picture| {
        g.apply(blur(20.0), picture);
        picture
    });
    assert_eq!(names(&g), ["decode+encode", "download"]);
}

#[test]
fn a_linear_chain_needs_two_full_size_images() {
    let g = chain(Settings::default(), |g, picture| {
        (0..4).fold(picture, |picture, _| {
            let picture = g.apply(blur(2.0), picture);
            let picture = g.apply(LightRays::default(), picture);
            let picture = g.apply(Bloom::default(), picture);
            g.apply(blur(9.0), picture)
        })
    });
    let plan = Plan::new(&g).unwrap();
    let full_size = plan
        .resources
        .iter()
        .filter(|r| r.shape == Shape::Image { size: SIZE, format: Layout::HALF.format.into() });
    assert_eq!(full_size.count(), 2);
}

#[test]
fn independent_passes_have_no_barrier_between_them() {
    let mut g = Graph::default();
    let source = g.bitmap(&bitmap(Layout::HALF));
    for _ in 0..3 {
        let target = host_image(&mut g, [ATTACHED.discarded(), DRAWN_FROM]);
        copy(&mut g, source, target);
    }
    let plan = Plan::new(&g).unwrap();
    assert!(plan.passes.iter().all(|pass| pass.barriers.is_empty()));
    assert_eq!((plan.passes.len(), plan.opening.len(), plan.closing.len()), (3, 3, 3));
}

/// The validation layer misses this hazard, so it is pinned here.
#[test]
fn a_write_waits_for_the_last_write() {
    let mut g = Graph::default();
    let source = g.bitmap(&bitmap(Layout::HALF));
    let target = host_image(&mut g, [ImageState::STORED; 2]);
    copy(&mut g, source, target);
    let plan = Plan::new(&g).unwrap();
    let (resource, stored) = (plan.resource_of(target.index), ImageState::STORED);
    assert_eq!(plan.opening, [Barrier { resource, from: stored, to: stored }]);
    assert_eq!(plan.closing, plan.opening);
}

#[test]
fn mistakes_are_reported_by_name() {
    let error = |build: fn(&mut Graph, Image)| {
        let mut g = Graph::default();
        let source = g.bitmap(&bitmap(Layout::HALF));
        build(&mut g, source);
        Plan::new(&g).unwrap_err()
    };
    let unwritten = error(|g, _| {
        let [source, target] = [(); 2].map(|()| g.color_image(SIZE));
        copy(g, source, target);
    });
    assert_eq!(unwritten, GraphError::Unwritten("copy".into()));
    assert_eq!(error(|g, source| copy(g, source, source)), GraphError::Overwritten("copy".into()));
    let foreign = error(|g, source| copy(g, source, Graph::default().color_image(UVec2::ONE)));
    assert_eq!(foreign, GraphError::ForeignImage);
    assert_eq!(error(|g, _| _ = g.canvas(uvec2(640, 0))), GraphError::Size(uvec2(640, 0)));
    let sigma = error(|g, source| _ = g.apply(blur(f32::NAN), source.into()));
    assert_eq!(sigma.to_string(), "blur: parameter `sigma`: NaN is not a finite number");
}
