//! What must hold for every effect at any size.

use vkfx::effect::Mix;
use vkfx::effects::Fill;
use vkfx::glam::{UVec2, Vec4, uvec2};
use vkfx::graph::GraphError;
use vkfx::param::{Length, Value};
use vkfx::{Chain, Effect, Error, Graph, Layout, Picture, Scene, Standalone};
use vkfx_testkit::model::scene::{Lens, View};

use super::{GREY, SMALL, Trial, extremes, was_finite};
use crate::support::{difference, for_every_effect, gpu, lengths, longest_side, with_value};

#[test]
fn odd_sizes_come_out_whole_and_finite() {
    for_every_effect(|effect, require| {
        for size in [uvec2(1, 1), uvec2(2, 1), uvec2(7, 5), uvec2(4096, 1), uvec2(1, 4096)] {
            let result = Trial::lit(size).run(effect);
            require(result.size() == size && was_finite(&result), format!("at {size}"));
        }
    });
}

#[test]
fn a_light_in_the_last_column_spreads_if_one_in_the_first_does() {
    for_every_effect(|effect, require| {
        let size = uvec2(7, 5);
        let wide = lengths(effect).fold(dyn_clone::clone_box(effect), |effect, param| {
            with_value(&*effect, &param.name, Value::Length(Length::Pixels(2.0))).unwrap()
        });
        let lit = |column| {
            let pixel =
                |at| if at == uvec2(column, 2) { Vec4::splat(9.0).with_w(1.0) } else { GREY };
            Trial::new(size, Layout::HALF, pixel).run(&*wide)
        };
        let unlit = lit(size.x);
        let [first, last] = [0, size.x - 1].map(|column| {
            let changes = lit(column).values().zip(unlit.values()).filter(|(a, b)| a != b).count();
            changes > 1
        });
        require(last || !first, "it is lost".into());
    });
}

#[test]
fn an_impossible_size_is_named_and_the_next_frame_works() {
    for size in [uvec2(640, 0), uvec2(longest_side() + 1, 1)] {
        let trial = Trial::new(size, Layout::HALF, |_| GREY);
        for_every_effect(|effect, require| {
            let error = trial.try_run(effect).unwrap_err();
            let is_size =
                matches!(error, Error::Graph(GraphError::Size(_)) | Error::TooLarge { .. });
            let named = error.to_string().contains(&format!("{}x{}", size.x, size.y));
            require(is_size && named, error.to_string());
            require(was_finite(&Trial::lit(SMALL).run(effect)), "the next frame is bad".into());
        });
    }
}

/// The longest side and the most pixels of any image that the effect writes, and the same of its
/// input and its result. `None` if it refuses its parameters.
fn demands(effect: &dyn Effect, size: UVec2) -> Option<[(u32, u64); 2]> {
    let mut g = Graph::default();
    let (depth, view) = (g.image(size, Layout::DEPTH), View::new(size, Lens::VULKAN));
    // Nothing runs, so any picture can stand for the depth.
    let canvas = g.canvas(size);
    g.export(canvas, depth);
    let scene = Scene { depth: Some(depth), camera: Some(view.camera()), sun: None };
    let input = Picture { scene, ..canvas };
    g.set_scene_data(&input, view.scene_data(None));
    g.name_picture(Chain::INPUT, input);
    let result = g.apply_mixed(effect, Mix::default(), input);
    match g.check() {
        Err(GraphError::Effect { .. }) => return None,
        other => other.unwrap(),
    }
    let written = g.written_images().map(|(_, image, _)| image.size()).collect();
    Some([written, vec![size, result.size()]].map(|sizes: Vec<UVec2>| {
        let pixels = sizes.iter().map(|size| size.as_u64vec2().element_product());
        (sizes.iter().map(|size| size.max_element()).max().unwrap(), pixels.max().unwrap())
    }))
}

/// Every device holds a side of 4,096 and 1 GiB, and none need hold more than that or the picture.
#[test]
fn no_working_image_outgrows_a_picture_that_the_device_can_just_hold() {
    const SIDE: u32 = 4096;
    let sizes = [[SIDE, SIDE], [SIDE, SIDE - 40], [SIDE, 1], [3, SIDE], [6000, 6001], [32_768, 9]];
    for_every_effect(|effect, require| {
        let params = effect.info().params.iter();
        let ends =
            params.flat_map(|param| extremes(param).into_iter().map(move |end| (param, end)));
        let steps = (-8..60).map(|step| Value::Length(Length::Pixels(1.1_f32.powi(step))));
        let swept = lengths(effect).flat_map(|param| steps.clone().map(move |step| (param, step)));
        // Its tables are sized by its curves, at length, and it writes no image of its own.
        let varies = effect.info().name != "contour-trails";
        let varied = ends.chain(swept).filter(|_| varies).filter_map(|(param, value)| {
            let case = format!("{}={}", param.name, param.format(&value).unwrap());
            Some((case, with_value(effect, &param.name, value)?))
        });
        for (case, effect) in varied.chain([("at first".into(), dyn_clone::clone_box(effect))]) {
            let edges = (1..3).filter_map(|edge| with_value(&*effect, "edge", Value::Choice(edge)));
            for effect in edges.chain([effect.clone()]) {
                for size in sizes.map(UVec2::from) {
                    let Some([needed, given]) = demands(&*effect, size) else { continue };
                    let fits =
                        needed.0 <= given.0.max(SIDE) && needed.1 <= given.1.max((1 << 30) / 16);
                    require(fits, format!("{case} at {size} needs {needed:?}"));
                }
            }
        }
    });
}

#[test]
fn resizing_leaks_nothing() {
    /// Frames after which the engine and the effects have let go of all other sizes.
    const SETTLED: usize = 32;
    let first = Trial::lit(SMALL);
    for_every_effect(|effect, require| {
        let (mut gpu, start) = (gpu(), first.lifted(effect));
        let resize = |gpu: &mut Standalone| {
            (1..5)
                .map(|step| Trial::lit(SMALL + step * uvec2(14, 6)))
                .for_each(|trial| _ = gpu.submit(&[trial.lifted(effect)]).unwrap());
            gpu.finish().unwrap();
        };
        // Declaring the effect is its frame. Running an empty graph is the engine's, and cheaper.
        let at_rest = |gpu: &mut Standalone| {
            (0..SETTLED).for_each(|_| _ = first.lifted(effect));
            let picture = gpu.run(&start).unwrap().downloads.remove(0);
            (0..SETTLED).for_each(|_| _ = gpu.run(&Graph::default()).unwrap());
            let usage = gpu.usage();
            ((usage.bytes, usage.objects - usage.pipelines), picture)
        };
        // Each frame slot first makes its own pools, one of them only when its bindings change.
        for graph in [&start, &first.lifted(&Fill::default()), &start] {
            (0..3).for_each(|_| _ = gpu.run(graph).unwrap());
        }
        let before = at_rest(&mut gpu);
        resize(&mut gpu);
        let after = at_rest(&mut gpu);
        // Other tests may have dropped their bitmaps meanwhile.
        require(
            after.0.0 <= before.0.0 && after.0.1 <= before.0.1,
            format!("{:?} became {:?}", before.0, after.0),
        );
        require(difference(&after.1, &before.1) == 0.0, "the picture changed".into());
    });
}
