//! What the profiler counts, and how it shares time out.

use std::cell::RefCell;

use vkfx::engine::PassTiming;
use vkfx::glam::{UVec2, uvec2};
use vkfx::plan::Footprint;
use vkfx::profile::{Profile, Profiler};
use vkfx::{Chain, Graph, History, Image, Layout, Plan, Settings, Timing, Timings};

use crate::support::gpu;

const SIZE: UVec2 = uvec2(64, 48);
const PIXELS: u64 = 64 * 48;

/// From half floats to 8 bits.
fn footprint(words: &str, fusion: bool) -> Footprint {
    let mut g = Graph::new(Settings { fusion, ..Settings::default() });
    let source = g.load(&Profiler::noise(SIZE));
    let result = Chain::from_words(words.split(' ')).unwrap().apply(&mut g, source);
    g.download(result, Layout::SRGB8);
    Plan::new(&g).unwrap().footprint()
}

#[test]
fn fusion_saves_the_bytes_between_effects() {
    let [fused, apart] = [true, false].map(|fusion| footprint("tonemap tonemap", fusion));
    let bytes = |footprint: &Footprint| -> Vec<_> {
        footprint.passes.iter().map(|p| (p.bytes_read / PIXELS, p.bytes_written / PIXELS)).collect()
    };
    assert_eq!((bytes(&fused), bytes(&apart)), (vec![(8, 4)], vec![(8, 8), (8, 8), (8, 4)]));
    assert_eq!(fused.effects, ["tonemap", "tonemap", "encode"]);
    assert_eq!(fused.passes[0].effects, [0, 1, 2]);
    assert_eq!((fused.working_bytes, fused.lasting_bytes), (4 * PIXELS, 8 * PIXELS));
    assert_eq!(apart.working_bytes, (8 + 8 + 4) * PIXELS);
}

#[test]
fn an_effect_has_the_percentiles_of_its_sums_and_owns_up_to_fusion() {
    let footprint = footprint("blur sigma=12 tonemap", true);
    let last = footprint.passes.len() - 1;
    // The first pass is slow when the last is fast, so the blur as a whole is steady.
    let frame = |swing: f64| {
        let passes = footprint.passes.iter().enumerate().map(|(index, pass)| PassTiming {
            name: pass.name.clone(),
            time_us: [(0, 30.0 + swing), (last, 50.0 - swing)]
                .iter()
                .find_map(|&(which, time)| (which == index).then_some(time))
                .unwrap_or(0.0),
        });
        Timings { start_ns: 0, total_us: 80.0, passes: passes.collect() }
    };
    let mut frames = Vec::from([-10.0, 0.0, 10.0].map(frame));
    frames.push(Timings { passes: frames[0].passes[1..].into(), ..frames[0].clone() });
    let profile = Profile::new(footprint.clone(), frames).unwrap();

    assert_eq!(profile.passes()[0].time.p95_us, 40.0);
    let effects = profile.effects();
    let found = effects.iter().map(|e| (e.name, e.time.min_us, e.time.p95_us, e.shared_us));
    let expected =
        [("blur", 80.0, 80.0, 50.0), ("tonemap", 40.0, 60.0, 50.0), ("encode", 40.0, 60.0, 50.0)];
    assert_eq!(Vec::from_iter(found), expected);
    assert_eq!(effects[0].shared_with, ["tonemap", "encode"]);
}

#[test]
fn rivals_take_turns_and_keep_their_own_frames() {
    let work = |words: &str| {
        let chain = Chain::from_words(words.split(' ')).unwrap();
        move |g: &mut Graph, source: Image, target| {
            let result = chain.apply(g, source.into());
            g.export(result, target);
        }
    };
    let (mut gpu, settings) = (gpu(), Settings::default());
    let mut profiler = Profiler::on_noise(&mut gpu, SIZE, Layout::HALF).unwrap();
    profiler.runs = 20;
    let (blur, tonemap) = (work("blur sigma=6"), work("tonemap"));
    let profiles =
        profiler.alternate(&[(settings, &blur), (settings, &tonemap)], Timing::Passes).unwrap();
    for (profile, name) in profiles.iter().zip(["blur", "tonemap"]) {
        assert_eq!(profile.frames.len(), 20);
        assert!(profile.frames.iter().all(|frame| frame.passes[0].name.starts_with(name)));
    }
    assert!(profiles[1].frames[0].start_ns < profiles[0].frames[19].start_ns);
}

#[test]
fn each_run_of_work_with_a_history_is_the_next_frame() {
    let (history, frames) = (History::default(), RefCell::new(Vec::new()));
    let work = |g: &mut Graph, source: Image, target| {
        frames.borrow_mut().push((g.settings().frame_number(), g.settings().time));
        let [previous, next] = g.effect_history(&history, SIZE, Layout::HALF.format.into());
        g.export(source.into(), next);
        g.export(previous.into(), target);
    };
    let mut gpu = gpu();
    let mut profiler = Profiler::on_noise(&mut gpu, SIZE, Layout::HALF).unwrap();
    (profiler.runs, profiler.settings.time) = (20, 3.0);
    profiler.total(work).unwrap();
    let frames = frames.borrow();
    let timed = &frames[frames.len() - 20..];
    assert!(timed.is_sorted_by(|a, b| a.0 + 1 == b.0 && a.1 < b.1), "{timed:?}");
    assert!(timed.iter().all(|(_, time)| (time - 3.0).abs() < 0.5), "{timed:?}");
}
