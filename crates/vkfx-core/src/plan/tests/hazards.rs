//! Checks the plans of random graphs against a simulation of the specification's synchronization rules.

use std::collections::HashMap;

use ash::vk;
use vkfx_assets::Layout;

use super::{ATTACHED, DRAWN_FROM, SIZE, StandIn, bitmap, chain, copy, host_image, lend};
use crate::effect::{Graph, Mix, Settings};
use crate::graph::{Backing, HostPass, ImageState, Node};
use crate::plan::{Barrier, Plan, Work};

const READ_TWICE: ImageState = ImageState {
    stages: vk::PipelineStageFlags2::from_raw(
        DRAWN_FROM.stages.as_raw() | ImageState::SAMPLED.stages.as_raw(),
    ),
    ..DRAWN_FROM
};

/// A graph with branches, dead ends, masks, and images with various backings.
fn random_graph(random: &mut fastrand::Rng) -> Graph {
    let states = [
        ImageState::SAMPLED,
        ImageState::STORED,
        ImageState::COPIED_FROM,
        ATTACHED,
        DRAWN_FROM,
        READ_TWICE,
    ];
    let mut g = Graph::new(Settings { fusion: random.u8(..4) > 0, ..Default::default() });
    let mut pictures = vec![g.canvas(SIZE)];
    for _ in 0..random.usize(1..30) {
        let [picture, other] = [(); 2]
            .map(|()| pictures[random.usize(pictures.len().saturating_sub(5)..pictures.len())]);
        let mix = Mix { mask: (random.u8(..4) == 0).then_some(other.color), ..Mix::default() };
        let lent = [(); 2].map(|()| states[random.usize(..states.len())]);
        match random.u8(..14) {
            0 => pictures.push(g.load(&bitmap(if random.bool() {
                Layout::HALF
            } else {
                Layout::SRGB8
            }))),
            1 => pictures.push(host_image(&mut g, lent).into()),
            2..=4 => pictures.push(g.apply_mixed(&StandIn::Step, mix, picture)),
            5 => pictures.push(g.apply_mixed(&StandIn::Kernel, mix, picture)),
            6 => pictures.push(g.apply_mixed(&StandIn::Pyramid, mix, picture)),
            7 => {
                let target = g.readback_image(SIZE, Layout::HALF);
                copy(&mut g, picture.color, target);
                pictures.push(target.into());
            }
            8 => {
                use vk::ImageUsageFlags as Usage;
                let way_in = [Usage::STORAGE, Usage::TRANSFER_DST, Usage::COLOR_ATTACHMENT]
                    [random.usize(..3)];
                let target = lend(&mut g, way_in | Usage::SAMPLED, lent);
                g.export(picture, target);
                pictures.push(target.into());
            }
            9 if !matches!(g.resources[other.color.index()].backing, Backing::Bitmap(_)) => {
                g.export(picture, other.color)
            }
            10 | 11 => {
                let (target, load) = (g.raw_image(SIZE, Layout::HALF.format.into()), random.bool());
                for clear in [Some([0.0; 4])].into_iter().chain(load.then_some(None)) {
                    let pass =
                        HostPass::new("draw").image(picture.color, DRAWN_FROM).color(target, clear);
                    // SAFETY: it records nothing.
                    unsafe { g.pass(pass, |_| ()) };
                }
                pictures.push(target.into());
            }
            12 => pictures.push(g.apply_mixed(&StandIn::Filter, mix, picture)),
            _ => g.download(picture, Layout::SRGB8),
        }
    }
    g
}

/// The simulated state of one Vulkan image. It follows the specification's rules, independently of the
/// planner.
struct Tracked {
    layout: vk::ImageLayout,
    /// The virtual resource whose contents the image holds.
    holds: Option<usize>,
    /// The stages of the uses since the last barrier, and what they wrote.
    unfinished: vk::PipelineStageFlags2,
    unflushed: vk::AccessFlags2,
    /// The stages and accesses for which the last barrier made it safe.
    safe: (vk::PipelineStageFlags2, vk::AccessFlags2),
    /// The destination of the last barrier, until the next use.
    last_barrier: Option<ImageState>,
}

fn writes_of(state: ImageState) -> vk::AccessFlags2 {
    state.access
        & (ImageState::STORED.access
            | vk::AccessFlags2::MEMORY_WRITE
            | ATTACHED.access
            | ImageState::COPIED_TO.access)
}

impl Tracked {
    fn after(state: ImageState, holds: Option<usize>) -> Self {
        let (layout, safe) = (state.layout, (state.stages, state.access));
        Self {
            layout,
            holds,
            unfinished: state.stages,
            unflushed: writes_of(state),
            safe,
            last_barrier: None,
        }
    }

    fn has_hazard(&self, next: ImageState) -> bool {
        let after_write = !self.unflushed.is_empty();
        let write_after_read = !writes_of(next).is_empty() && !self.unfinished.is_empty();
        let unseen = !self.safe.0.contains(next.stages) || !self.safe.1.contains(next.access);
        after_write || write_after_read || unseen || self.layout != next.layout
    }

    fn barrier(&mut self, Barrier { from, to, .. }: Barrier) {
        assert!(self.last_barrier.is_none(), "two barriers in a row");
        assert_eq!(
            (from.stages, from.access),
            (self.unfinished, self.unflushed),
            "an inexact source"
        );
        let discards = from.layout == vk::ImageLayout::UNDEFINED;
        assert!(discards || from.layout == self.layout, "a wrong old layout");
        assert!(self.has_hazard(to), "a barrier without a hazard");
        // What a barrier has made visible stays so until the next write or layout change.
        let stays_safe =
            self.unflushed.is_empty() && from.layout == to.layout && self.safe.1 == to.access;
        *self = Self {
            safe: (if stays_safe { self.safe.0 | to.stages } else { to.stages }, to.access),
            unfinished: vk::PipelineStageFlags2::NONE,
            unflushed: vk::AccessFlags2::NONE,
            last_barrier: Some(to),
            ..Self::after(to, self.holds.filter(|_| !discards))
        };
    }

    fn use_as(&mut self, state: ImageState, image: usize) {
        assert!(!self.has_hazard(state), "a hazard without a barrier");
        assert!(self.last_barrier.take().is_none_or(|to| to == state), "an inexact destination");
        self.unfinished |= state.stages;
        self.unflushed |= writes_of(state);
        if writes_of(state).is_empty() {
            assert_eq!(self.holds, Some(image), "a read of the wrong contents");
        }
        self.holds = Some(image);
    }
}

/// Moving and fusing must not change which write each read sees.
fn check_order(plan: &Plan) {
    let position = |node: &Node| {
        plan.graph.nodes.iter().position(|other| std::ptr::eq(node, &**other)).unwrap()
    };
    let mut last_writes = HashMap::new();
    for pass in &plan.passes {
        // Nodes that are fused into loads write nothing, and must find their own inputs as they were.
        for node in pass.dispatch().map_or(&[][..], |dispatch| dispatch.loaded_nodes()) {
            let written = pass.dispatch().into_iter().flat_map(|dispatch| dispatch.writes());
            let written = Vec::from_iter(written.map(|image| image.index()));
            node.for_each_use(|index, state| {
                let is_newer = last_writes.get(&index).is_some_and(|&then| then > position(node));
                let is_stale = is_newer || written.contains(&index);
                assert!(state.writes() || !is_stale, "a load moved past a write");
            });
        }
        let nodes = match &pass.work {
            Work::Dispatch(dispatch) => dispatch.nodes.to_vec(),
            Work::Command(node, _) => vec![*node],
            Work::Download(_) => continue,
        };
        for node in nodes {
            node.for_each_use(|virtual_resource, state| {
                let last_write = last_writes.get(&virtual_resource).copied();
                assert!(
                    last_write.is_none_or(|then| then < position(node)),
                    "a use moved past a write"
                );
                if state.writes() {
                    last_writes.insert(virtual_resource, position(node));
                }
            });
        }
    }
}

fn simulate(plan: &Plan) {
    check_order(plan);
    for pair in plan.passes.windows(2).filter(|pair| pair[0].batch == pair[1].batch) {
        assert!(pair[1].barriers.is_empty(), "a barrier inside a batch");
    }
    let mut images = HashMap::new();
    for (index, info) in plan.graph.resources.iter().enumerate() {
        let Some(id) = plan.placement[index] else { continue };
        let start = match info.backing {
            Backing::Working | Backing::Readback(_) => {
                Tracked::after(plan.resources[id].class.earlier, None)
            }
            Backing::HostImage(host) => Tracked::after(host.before, Some(index)),
            _ => Tracked::after(ImageState::SAMPLED, Some(index)),
        };
        assert_eq!(info.shape, plan.resources[id].shape);
        images.insert(id, start);
    }
    let apply = |images: &mut HashMap<_, Tracked>, barriers: &[Barrier]| {
        barriers
            .iter()
            .for_each(|&barrier| images.get_mut(&barrier.resource).unwrap().barrier(barrier));
    };
    apply(&mut images, &plan.opening);
    for pass in &plan.passes {
        apply(&mut images, &pass.barriers);
        pass.work.for_each_use(|virtual_resource, state| {
            images
                .get_mut(&plan.resource_of(virtual_resource))
                .unwrap()
                .use_as(state, virtual_resource);
        });
    }
    apply(&mut images, &plan.closing);
    for (index, info) in plan.graph.resources.iter().enumerate() {
        if let Backing::HostImage(host) = info.backing {
            let image = images.get_mut(&plan.placement[index].unwrap()).unwrap();
            assert_eq!(image.holds, Some(index), "a host's image lost its contents");
            image.use_as(host.after, index);
        }
    }
    assert!(
        images.values().all(|image| image.last_barrier.is_none()),
        "a barrier that nothing needs"
    );
}

#[test]
fn in_random_graphs_every_hazard_has_a_barrier_and_every_barrier_a_hazard() {
    let (mut barriers, mut loaders) = (0, 0);
    for seed in 0..2000 {
        let g = random_graph(&mut fastrand::Rng::with_seed(seed));
        let plan = Plan::new(&g).unwrap();
        let ready = std::cell::RefCell::new(fastrand::Rng::with_seed(seed));
        for plan in [&plan, &plan.fallback(|_| ready.borrow_mut().bool()).unwrap()] {
            let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| simulate(plan)));
            assert!(outcome.is_ok(), "seed {seed}:\n{plan}");
        }
        loaders += plan.passes.iter().filter_map(|pass| pass.dispatch()?.loaded.as_ref()).count();
        barriers += plan.passes.iter().map(|pass| pass.barriers.len()).sum::<usize>();
    }
    assert!(barriers > 10_000, "the graphs are too simple: {barriers} barriers");
    assert!(loaders > 100, "the graphs are too simple: {loaders} passes have steps in their loads");
}

#[test]
#[should_panic = "a hazard without a barrier"]
fn the_simulation_notices_a_missing_barrier() {
    let g = chain(Settings::default(), |g, picture| g.apply(StandIn::Filter, picture));
    let mut plan = Plan::new(&g).unwrap();
    plan.passes[1].barriers.clear();
    simulate(&plan);
}
