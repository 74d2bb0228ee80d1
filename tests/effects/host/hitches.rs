//! Once a chain is prepared, no frame waits for a pipeline.

use std::sync::{Arc, Mutex};

use vkfx::glam::{UVec2, Vec4, uvec2};
use vkfx::gpu::{Job, LogLevel};
use vkfx::param::{Kind, Length, Value};
use vkfx::{Bitmap, Chain, Engine, Graph, HostServices, Layout, Plan, Stage, effects};

use super::rig::{Host, Memory};
use crate::support::with_scene;

/// A host's job system, which runs nothing until it is told to.
#[derive(Clone, Default)]
struct Backlog(Arc<Mutex<Vec<Job>>>);

impl Backlog {
    fn services(&self) -> HostServices {
        let jobs = self.0.clone();
        let spawn = move |job| jobs.lock().unwrap().push(job);
        HostServices { jobs: Some(Arc::new(spawn)), ..HostServices::default() }
    }

    fn run(&self) {
        let jobs = std::mem::take(&mut *self.0.lock().unwrap());
        jobs.into_iter().for_each(|job| job());
    }
}

fn chain(words: &str) -> Chain {
    Chain::from_words(words.split(' ')).unwrap()
}

fn graph(chain: &Chain, size: UVec2) -> Graph {
    let ramp = |at: UVec2| (at.as_vec2() / size.as_vec2()).extend(0.5).extend(1.0);
    let mut g = Graph::default();
    let picture = g.load(&Bitmap::from_fn(size, Layout::HALF, ramp));
    let picture = with_scene(&mut g, picture);
    let result = chain.apply(&mut g, picture);
    g.download(result, Layout::HALF);
    g
}

/// Frames are only recorded, which spares a software driver most of its compiling.
fn record(host: &Host, engine: &mut Engine, graph: &Graph) {
    host.record_frame(engine, 0, graph).unwrap();
    engine.discard(0).unwrap();
}

/// Gives a stage a random switch, opacity and blend mode, and one of its parameters a random value.
fn vary(stage: &mut Stage, random: &mut fastrand::Rng) {
    (stage.enabled, stage.opacity) = (random.u8(..4) > 0, [0.0, 0.5, 1.0, 1.0][random.usize(..4)]);
    stage.blend =
        random.choice([None, None, Some(vkfx::Blend::Replace), Some(vkfx::Blend::Screen)]).unwrap();
    let Some(param) = random.choice(stage.info().params).cloned() else { return };
    let [min, max] = param.range.unwrap_or([-1.0, 2.0]);
    let number = (min + (max.min(min + 200.0) - min) * random.f64().powi(3)) as f32;
    let value = match param.kind {
        Kind::Bool => Value::Bool(random.bool()),
        Kind::Choice => Value::Choice(random.usize(..param.choices.len())),
        Kind::Int => Value::Int(number.ceil() as i32),
        Kind::Float => Value::Float(number),
        Kind::Length => Value::Length(Length::Pixels(number)),
        Kind::Vec2 => Value::Vec2(Vec4::splat(number).truncate().truncate()),
        _ => return,
    };
    // A value that rounding has taken out of range is refused, and the old one stays.
    _ = stage.set_value(&param.name, value);
}

#[test]
fn no_value_size_or_set_of_stages_waits_for_any_effect() {
    let host = Host::new(Memory::GpuAllocator);
    let (waits, mut random) = (Arc::new(Mutex::new(Vec::new())), fastrand::Rng::with_seed(17));
    let said = waits.clone();
    let log = move |level, text: &str| {
        said.lock().unwrap().extend((level > LogLevel::Info).then(|| text.to_owned()));
    };
    let services = HostServices { log: Some(Arc::new(log)), ..Backlog::default().services() };
    let mut faults = Vec::new();
    let files = [
        "effects/passes.glsl",
        "effects/pixel.glsl",
        "dialects/streaks.fs",
        "dialects/frost.gdshader",
    ];
    let load =
        |file| Stage::load(format!("{}/examples/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let loaded = files.into_iter().filter(|_| cfg!(feature = "shader")).map(load);
    for stage in effects::all().into_iter().map(Stage::new).chain(loaded) {
        // An engine for each, so that no effect can lean on pipelines that another has prepared.
        let mut engine = host.engine_with(1, &services);
        engine.pipeline_limit = 0;
        let mut chain = chain("grade fog vignette");
        chain.stages.insert(1, stage);
        let size = uvec2(96, 64);
        // The effect is off, or not, as it happens to be when a game loads.
        chain.stages[1].enabled = random.bool();
        engine.pipeline_builder().prepare(&graph(&chain, size)).unwrap();
        for _ in 0..120 {
            let before = chain.clone();
            chain.stages.iter_mut().for_each(|stage| vary(stage, &mut random));
            let g = graph(&chain, uvec2(random.u32(8..300), random.u32(8..200)));
            match Plan::new(&g).map(|plan| plan.working_bytes()) {
                Ok(..50_000_000) => record(&host, &mut engine, &g),
                _ => chain = before,
            }
        }
        let name = chain.stages[1].info().name;
        faults.extend(waits.lock().unwrap().drain(..).map(|text| format!("{name}: {text}")));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_frame_runs_unfused_until_the_hosts_jobs_have_run_and_looks_the_same() {
    let (host, backlog) = (Host::new(Memory::GpuAllocator), Backlog::default());
    let mut engine = host.engine_with(1, &backlog.services());
    engine.timing = vkfx::Timing::Passes;
    let (mut chain, size) =
        (chain("blur sigma=2 grade exposure=1 fog vignette tonemap"), uvec2(40, 24));
    engine.pipeline_builder().prepare(&graph(&chain, size)).unwrap();
    backlog.run();

    chain.stages[2].enabled = false;
    let frame = |engine: &mut Engine| {
        let mut report = host.run(engine, &graph(&chain, size)).unwrap();
        (report.timings.unwrap().passes.len(), report.downloads.remove(0))
    };
    let (unfused_passes, unfused) = frame(&mut engine);
    assert_eq!((frame(&mut engine).0, engine.usage().pipelines_pending), (unfused_passes, 1));
    backlog.run();
    let (fused_passes, fused) = frame(&mut engine);
    assert_eq!((unfused_passes, fused_passes), (5, 1));
    assert_eq!((engine.usage().pipelines_pending, engine.usage().pipelines_waited_for), (0, 0));
    // Each of the four stores rounds to 11 bits, and the results are below 1.
    for at in (0..size.y).flat_map(|y| (0..size.x).map(move |x| uvec2(x, y))) {
        assert!(unfused.get(at).abs_diff_eq(fused.get(at), 4.0 / 2048.0), "{at}");
    }
}

#[test]
fn a_new_opacity_or_mode_stays_fused_and_gets_a_fast_path_from_the_hosts_jobs() {
    let (host, backlog) = (Host::new(Memory::GpuAllocator), Backlog::default());
    let mut engine = host.engine_with(1, &backlog.services());
    engine.timing = vkfx::Timing::Passes;
    // Each fill is white, at an alpha of a half.
    let fills = |mixes: [&str; 10]| {
        let words = mixes.map(|mix| format!("fill color=#ffffff80{mix}")).join(" ");
        graph(&chain(&words), uvec2(1, 1))
    };
    engine.pipeline_builder().prepare(&fills([""; 10])).unwrap();
    backlog.run();

    let alpha = 128.0 / 255.0;
    let (over, faded, added) = ("", " opacity=0.25", " blend=add");
    let one_of_each = [over, over, over, over, over, over, over, faded, over, added];
    // The last has more flags set than a fast path can list.
    for (mixes, jobs) in [(one_of_each, 1), ([faded; 10], 0)] {
        let expected = mixes.iter().fold(0.0, |red: f32, &mix| match mix {
            "" => red + alpha * (1.0 - red),
            " blend=add" => red + alpha,
            _ => red + 0.25 * alpha * (1.0 - red),
        });
        for pending in [jobs, 0] {
            let report = host.run(&mut engine, &fills(mixes)).unwrap();
            assert_eq!(report.timings.unwrap().passes.len(), 1);
            assert!((report.downloads[0].get(UVec2::ZERO).x - expected).abs() < 1e-3, "{mixes:?}");
            assert_eq!(engine.usage().pipelines_pending, pending);
            backlog.run();
        }
    }
    assert_eq!(engine.usage().pipelines_waited_for, 0);
}

#[test]
fn a_blend_prepared_at_one_weight_waits_at_no_other() {
    use vkfx::chain::{Blender, Volume};

    let host = Host::new(Memory::GpuAllocator);
    let mut engine = host.engine_with(1, &Backlog::default().services());
    let base = chain("blur sigma=1 auto-exposure adaptation=1 fog tonemap");
    let other = chain("blur sigma=30 bloom tonemap operator=none vignette");
    let mut blender = Blender::default();
    for (frame, weight) in [0.0, 0.1, 0.5, 0.9, 1.0].into_iter().enumerate() {
        let volumes = [Volume { chain: &other, weight }];
        let look = blender.blend(&base, &volumes, &Default::default(), 48).unwrap();
        let g = graph(look, uvec2(64, 48));
        if frame == 0 {
            engine.pipeline_builder().prepare(&g).unwrap();
        }
        record(&host, &mut engine, &g);
    }
    assert_eq!(engine.usage().pipelines_waited_for, 0);
}

#[test]
fn every_effect_is_prepared_for_the_depth_of_a_stage_that_is_switched_off() {
    let host = Host::new(Memory::GpuAllocator);
    let mut engine = host.engine_with(1, &Backlog::default().services());
    let mut faults = Vec::new();
    for effect in effects::all() {
        let name = effect.info().name;
        let graph = |has_depth, enabled| {
            let mut g = Graph::default();
            let canvas = g.canvas(uvec2(16, 16));
            let words = format!("ray-march enabled={has_depth} {name} enabled={enabled}");
            let result = chain(&words).apply(&mut g, canvas);
            g.download(result, Layout::HALF);
            g
        };
        // An effect that needs depth can only start switched off.
        let works_alone = graph(false, true).check().is_ok();
        engine.pipeline_builder().prepare(&graph(false, works_alone)).unwrap();
        let before = engine.usage().pipelines_waited_for;
        record(&host, &mut engine, &graph(true, true));
        faults.extend((engine.usage().pipelines_waited_for > before).then(|| name.to_owned()));
    }
    assert!(faults.is_empty(), "{faults:?}");
}

#[test]
fn switching_what_follows_ray_march_waits_for_none_of_its_passes() {
    let host = Host::new(Memory::GpuAllocator);
    let states = [[true, false], [false, true], [false, false], [true, true]];
    for first in &states[..3] {
        let mut engine = host.engine_with(1, &Backlog::default().services());
        let graph = |[taa, blur]: [bool; 2]| {
            let mut g = Graph::default();
            let canvas = g.canvas(uvec2(16, 16));
            let words = format!("ray-march taa factor=2 enabled={taa} motion-blur enabled={blur}");
            let result = chain(&words).apply(&mut g, canvas);
            g.download(result, Layout::HALF);
            g
        };
        engine.pipeline_builder().prepare(&graph(*first)).unwrap();
        states.into_iter().for_each(|state| record(&host, &mut engine, &graph(state)));
        assert_eq!(engine.usage().pipelines_waited_for, 0, "from {first:?}");
    }
}

#[test]
fn switching_the_effects_that_a_reduction_reads_through_waits_for_none() {
    let host = Host::new(Memory::GpuAllocator);
    let graph = |state: u32, height| {
        let [exposure, bloom, flare] = [1, 2, 4].map(|bit| state & bit != 0);
        let words = format!(
            "auto-exposure enabled={exposure} bloom enabled={bloom} lens-flare enabled={flare} bloom"
        );
        graph(&chain(&words), uvec2(24, height))
    };
    for first in [0, 7] {
        let mut engine = host.engine_with(1, &Backlog::default().services());
        engine.pipeline_builder().prepare(&graph(first, 16)).unwrap();
        for height in [16, 800, 1080, 2160] {
            (0..8).for_each(|state| record(&host, &mut engine, &graph(state, height)));
        }
        assert_eq!(engine.usage().pipelines_waited_for, 0, "from {first}");
    }
}

#[test]
fn a_cut_resets_the_history_of_a_stage_that_does_not_show_in_that_frame() {
    let host = Host::new(Memory::GpuAllocator);
    let mut engine = host.engine(1);
    for hidden in [(false, 1.0), (true, 0.0)] {
        let mut chain = chain("auto-exposure adaptation=1000");
        let frames = [(0.01, (true, 1.0), false), (4.0, hidden, true), (4.0, (true, 1.0), false)];
        let mut shown = 0.0;
        for (frame, (light, state, reset_history)) in (0..).zip(frames) {
            (chain.stages[0].enabled, chain.stages[0].opacity) = state;
            let mut g = Graph::new(vkfx::Settings {
                time: frame.into(),
                reset_history,
                ..Default::default()
            });
            let grey = |_| Vec4::new(light, light, light, 1.0);
            let picture = g.load(&Bitmap::from_fn(uvec2(8, 8), Layout::HALF, grey));
            let result = chain.apply(&mut g, picture);
            g.download(result, Layout::HALF);
            shown = host.run(&mut engine, &g).unwrap().downloads[0].get(UVec2::ZERO).x;
        }
        assert!((shown - 0.18).abs() < 0.002, "{shown} after {hidden:?}");
    }
}

#[test]
fn a_job_may_run_after_the_device_is_gone() {
    let (host, backlog) = (Host::new(Memory::GpuAllocator), Backlog::default());
    let mut engine = host.engine_with(1, &backlog.services());
    let mut chain = chain("grade vignette tonemap");
    engine.pipeline_builder().prepare(&graph(&chain, UVec2::ONE)).unwrap();
    backlog.run();
    chain.stages[1].enabled = false;
    record(&host, &mut engine, &graph(&chain, UVec2::ONE));
    // Validation would report any object that the job kept alive.
    drop(engine);
    drop(host);
    assert_eq!(backlog.0.lock().unwrap().len(), 1);
    backlog.run();
}

#[test]
fn an_unprepared_chain_waits_and_says_so() {
    let host = Host::new(Memory::GpuAllocator);
    let said = Arc::new(Mutex::new(Vec::new()));
    let sink = said.clone();
    let log = move |level, text: &str| sink.lock().unwrap().push((level, text.to_owned()));
    let mut engine =
        host.engine_with(1, &HostServices { log: Some(Arc::new(log)), ..Default::default() });
    record(&host, &mut engine, &graph(&chain("vignette"), UVec2::ONE));
    assert!(engine.usage().pipelines_waited_for > 0);
    let (level, text) = said.lock().unwrap().remove(0);
    assert!(level == LogLevel::Warning && text.contains("vignette"), "{text}");
}

#[test]
fn a_stage_at_opacity_0_adds_no_pass() {
    let plan = |words| Plan::new(&graph(&chain(words), uvec2(64, 48))).unwrap().to_string();
    let faded = "bloom opacity=0 grade auto-exposure adaptation=1 opacity=0 light-rays opacity=0";
    assert_eq!(plan(faded), plan("grade"));
}
