//! Frames, memory and timings.

use std::sync::Arc;

use vkfx::effects::{Blur, Fill};
use vkfx::glam::{UVec2, uvec2};
use vkfx::param::Length;
use vkfx::profile::Profiler;
use vkfx::{Bitmap, Error, Graph, Layout, Plan, Timing};
use vkfx_testkit::model::patterns;

use crate::support::{gpu, longest_side, new_gpu};

fn blurred(input: &Bitmap, sigma: f32) -> Graph {
    let mut g = Graph::default();
    let source = g.load(input);
    let result = g.apply(Blur { sigma: Length::Pixels(sigma), ..Default::default() }, source);
    g.download(result, Layout::HALF);
    g
}

fn picture(size: UVec2) -> Bitmap {
    patterns::traps(size, Layout::SRGB8, 2.0)
}

#[test]
fn frames_in_flight_equal_their_solo_renders() {
    let jobs = [(61, 1.0), (61, 0.7), (97, 6.0), (97, 7.0), (61, 0.3), (33, 6.0), (61, 7.0)];
    let graphs = jobs.map(|(width, sigma)| blurred(&picture(uvec2(width, 50)), sigma));
    let mut gpu = gpu();
    let mut reports = Vec::new();
    for frame in graphs.chunks(2) {
        reports.extend(gpu.submit(frame).unwrap());
    }
    reports.extend(gpu.finish().unwrap());
    assert_eq!(reports.len(), graphs.len());
    for (graph, together) in graphs.iter().zip(reports) {
        assert_eq!(gpu.run(graph).unwrap().downloads[0].bytes(), together.downloads[0].bytes());
    }
}

#[test]
fn resizing_leaks_nothing() {
    let mut gpu = new_gpu(false);
    let first = blurred(&picture(uvec2(40, 30)), 1.0);
    let settle = |gpu: &mut vkfx::Standalone| {
        let results: Vec<_> = (0..16).map(|_| gpu.run(&first).unwrap()).collect();
        let usage = gpu.usage();
        (usage.bytes, usage.objects, results[15].downloads[0].bytes().to_vec())
    };
    let before = settle(&mut gpu);
    for step in 0..200 {
        gpu.submit(&[blurred(&picture(uvec2(5 + 2 * step, 9 + step % 31 * 2)), 1.0)]).unwrap();
    }
    gpu.finish().unwrap();
    assert_eq!(settle(&mut gpu), before);
}

#[test]
fn a_steady_frame_creates_no_object() {
    let mut gpu = new_gpu(true);
    let mut profiler = Profiler::new(&mut gpu, &Profiler::noise(uvec2(61, 47))).unwrap();
    profiler.runs = 5;
    let created = [6.0, 7.0].map(|sigma| {
        let time = profiler.total(|g, source, target| {
            let blur = Blur { sigma: Length::Pixels(sigma), ..Default::default() };
            let result = g.apply(blur, source.into());
            g.export(result, target);
        });
        assert!(time.unwrap().min_us > 0.0);
        profiler.gpu().usage().objects_created
    });
    assert_eq!(created[0], created[1]);
}

#[test]
fn sizes_that_take_turns_create_no_object() {
    let mut gpu = new_gpu(false);
    let pool = gpu.mapped_pool();
    gpu.set_download_pool(Some(pool.clone()));
    let mut created_after = |rounds| {
        for width in [61, 62, 63, 65].repeat(rounds) {
            let size = uvec2(width, 47);
            let buffer = pool.buffer(4 * size.element_product() as usize).unwrap();
            let input = Bitmap::within(Arc::new(buffer), 0, size, Layout::SRGB8).unwrap();
            gpu.run(&blurred(&input, 6.0)).unwrap();
        }
        gpu.usage().objects_created
    };
    assert_eq!(created_after(5), created_after(5));
}

#[test]
fn timings_belong_to_their_own_frames() {
    let mut gpu = new_gpu(false);
    gpu.set_timing(Timing::Passes);
    let input = picture(uvec2(61, 47));
    let graphs = [1.0, 6.0].map(|sigma| [blurred(&input, sigma)]);
    let mut reports: Vec<_> =
        (0..9).flat_map(|frame| gpu.submit(&graphs[frame % 2]).unwrap()).collect();
    reports.extend(gpu.finish().unwrap());
    assert_eq!(reports.len(), 9);
    for (frame, report) in reports.into_iter().enumerate() {
        let timings = report.timings.unwrap();
        let timed = timings.passes.iter().map(|pass| pass.name.clone()).chain(["download".into()]);
        assert!(timed.eq(Plan::new(&graphs[frame % 2][0]).unwrap().pass_names()));
        assert_eq!(report.frame, frame as u64);
        let sum: f64 = timings.passes.iter().map(|pass| pass.time_us).sum();
        assert!(sum > 0.0 && (sum - timings.total_us).abs() < 1e-3, "{timings:?}");
    }
}

#[test]
fn an_impossible_size_is_named_and_the_next_frame_works() {
    let filled = |size| {
        let mut g = Graph::default();
        let canvas = g.canvas(size);
        let result = g.apply(Fill::default(), canvas);
        g.download(result, Layout::SRGB8);
        g
    };
    let (past_the_limit, mut gpu) = (longest_side() + 1, gpu());
    for size in [uvec2(640, 0), uvec2(past_the_limit, 1), UVec2::MAX] {
        let error = gpu.run(&filled(size)).unwrap_err();
        assert!(matches!(error, Error::Graph(_) | Error::TooLarge { .. }));
        assert!(error.to_string().contains(&format!("{}x{}", size.x, size.y)), "{error}");
        gpu.run(&filled(uvec2(past_the_limit - 1, 1))).unwrap();
    }
}
