//! The planner, without a device.

mod hazards;
mod stand_ins;

use ash::vk::{self, Handle};
use glam::{UVec2, Vec4, uvec2};
use vkfx_assets::{Alpha, Bitmap, Layout};

use super::{Barrier, Pass, Plan};
use crate::effect::{Graph, Mix, Picture, Settings};
use crate::graph::{GraphError, HostImage, Image, ImageDesc, ImageState};
use stand_ins::{StandIn, copy};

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
    let unique = g.resources.len() as u64 + 1;
    let (image, view) = (vk::Image::from_raw(unique), vk::ImageView::from_raw(unique));
    let description = ImageDesc::new(image, view, Layout::HALF.format.into(), SIZE, usage, states);
    // SAFETY: no graph in these tests is recorded.
    g.host_image(unsafe { HostImage::new(description) })
}

fn bitmap(layout: Layout) -> Bitmap {
    Bitmap::from_fn(SIZE, layout, |_| Vec4::ONE)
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
        let picture = g.apply(StandIn::Step, picture);
        let picture = g.apply(StandIn::Kernel, picture);
        g.apply(StandIn::Step, picture)
    };
    let fused = chain(Settings::default(), effects);
    assert_eq!(names(&fused), ["decode+step+kernel+step+encode", "download"]);
    let apart = chain(Settings { fusion: false, ..Default::default() }, effects);
    assert_eq!(names(&apart), ["decode", "step", "kernel", "step", "encode", "download"]);
}

#[test]
fn a_run_splits_when_its_slots_or_images_run_out() {
    let steps = |count, masked: bool| {
        chain(Settings::default(), move |g, picture| {
            let mix =
                Mix { mask: masked.then(|| g.bitmap(&bitmap(Layout::HALF))), ..Mix::default() };
            (0..count).fold(picture, |picture, _| g.apply_mixed(&StandIn::Step, mix, picture))
        })
    };
    // Decoding takes two of the 24 slots, each effect two, and encoding three.
    assert_eq!([9, 10, 21, 22].map(|count| names(&steps(count, false)).len() - 1), [1, 2, 2, 3]);
    assert_eq!([8, 9].map(|count| names(&steps(count, true)).len() - 1), [1, 2]);
}

#[test]
fn work_that_nothing_needs_is_culled() {
    let g = chain(Settings::default(), |g, picture| {
        g.apply(StandIn::Pyramid, picture);
        picture
    });
    assert_eq!(names(&g), ["decode+encode", "download"]);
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

#[test]
fn small_passes_move_up_to_share_a_batch_and_large_ones_keep_their_place() {
    let sizes_and_barriers = |fusion| {
        let mut g = Graph::new(Settings { fusion, ..Settings::default() });
        let source = g.bitmap(&bitmap(Layout::HALF));
        // Three branches of two passes each, declared one branch after the other.
        for size in [SIZE, SIZE, SIZE / 4] {
            let (between, target) = (g.color_image(size), g.readback_image(size, Layout::HALF));
            copy(&mut g, source, between);
            copy(&mut g, between, target);
        }
        let plan = Plan::new(&g).unwrap();
        let describe = |pass: &Pass| Some((pass.dispatch()?.size().x, pass.barriers.len()));
        Vec::from_iter(plan.passes.iter().filter_map(describe))
    };
    assert_eq!(sizes_and_barriers(true), [(16, 0), (64, 0), (16, 2), (64, 0), (64, 1), (64, 1)]);
    assert_eq!(sizes_and_barriers(false), [(64, 0), (64, 1), (64, 1), (64, 1), (16, 0), (16, 1)]);
}

/// The validation layer misses this hazard, so it is pinned here.
#[test]
fn a_write_waits_for_the_last_write() {
    let mut g = Graph::default();
    let source = g.bitmap(&bitmap(Layout::HALF));
    let target = host_image(&mut g, [ImageState::STORED; 2]);
    copy(&mut g, source, target);
    let plan = Plan::new(&g).unwrap();
    let (resource, stored) = (plan.resource_of(target.index()), ImageState::STORED);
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
    let foreign = error(|g, source| copy(g, source, Graph::default().color_image(SIZE)));
    assert_eq!(foreign, GraphError::ForeignImage);
    assert_eq!(error(|g, _| _ = g.canvas(uvec2(640, 0))), GraphError::Size(uvec2(640, 0)));
    let mix = Mix { opacity: f32::NAN, ..Mix::default() };
    let g = chain(Settings::default(), |g, picture| g.apply_mixed(&StandIn::Step, mix, picture));
    assert_eq!(
        g.check().unwrap_err().to_string(),
        "step: parameter `opacity`: NaN is not a finite number"
    );
}

/// Graphs that are built alike, as consecutive frames are, have handles with the same index and size.
#[test]
fn a_handle_from_a_graph_just_like_this_one_is_refused_everywhere() {
    let uses: [fn(&mut Graph, Image, Image); 7] = [
        |g, _, stale| _ = g.import(stale),
        |g, own, stale| g.export(own.into(), stale),
        |g, _, stale| g.download(stale.into(), Layout::HALF),
        |g, _, stale| _ = g.only_fetched(stale),
        |g, _, stale| _ = g.apply(StandIn::Step, stale.into()),
        |g, own, stale| {
            _ = g.apply_mixed(
                &StandIn::Step,
                Mix { mask: Some(stale), ..Mix::default() },
                own.into(),
            )
        },
        // SAFETY: the graph is never recorded.
        |g, _, stale| unsafe {
            g.pass(crate::HostPass::new("read").image(stale, DRAWN_FROM), |_| ())
        },
    ];
    for (index, use_it) in uses.into_iter().enumerate() {
        let [mut earlier, mut g] = [Graph::default(), Graph::default()];
        let [stale, own] = [&mut earlier, &mut g].map(|g| g.canvas(SIZE).color);
        use_it(&mut g, own, stale);
        assert_eq!(g.check(), Err(GraphError::ForeignImage), "use {index}");
    }
}

#[test]
fn a_layer_from_another_graph_is_refused() {
    let [mut earlier, mut g] = [Graph::default(), Graph::default()];
    let stale = earlier.step_layer("", crate::generated::calls::Brighten { gain: 2.0 });
    g.draw(stale, SIZE);
    assert_eq!(g.check(), Err(GraphError::ForeignImage));
}

#[test]
fn redirecting_checks_the_hosts_image() {
    let (image, view) = (vk::Image::from_raw(9), vk::ImageView::from_raw(9));
    let (format, usage) = (Layout::HALF.format.into(), vk::ImageUsageFlags::STORAGE);
    let good = ImageDesc::new(image, view, format, SIZE, usage, [ImageState::STORED; 2]);
    let redirected = |description| {
        let mut g = Graph::default();
        let (source, target) = (g.bitmap(&bitmap(Layout::HALF)), g.color_image(SIZE));
        copy(&mut g, source, target);
        // SAFETY: the graph is never recorded.
        g.redirect(target, unsafe { HostImage::new(description) });
        g.check().map_err(|error| error.to_string())
    };
    assert_eq!(redirected(good), Ok(()));
    for (description, cause) in [
        (ImageDesc { view: vk::ImageView::null(), ..good }, "view handle is null"),
        (ImageDesc { samples: vk::SampleCountFlags::TYPE_4, ..good }, "multisampled"),
        (ImageDesc { after: ImageState::NEW, ..good }, "UNDEFINED"),
        (ImageDesc { alpha: Alpha::Straight, ..good }, "is not the working image's"),
        (ImageDesc { usage: vk::ImageUsageFlags::SAMPLED, ..good }, "lacks a usage"),
    ] {
        assert!(redirected(description).is_err_and(|message| message.contains(cause)), "{cause}");
    }
}
