//! When pipelines are built, and when they are freed.

use vkfx::effect::Mix;
use vkfx::effects::{Composite, Fill, Vignette};
use vkfx::glam::{UVec2, Vec4};
use vkfx::{Bitmap, Chain, Engine, Graph, Layout};

use super::rig::{Host, Memory};
use crate::support::with_scene;

const SIZE: UVec2 = UVec2::splat(8);

/// Each number below 16 has a pipeline of its own.
fn numbered(number: u32) -> Graph {
    let mut g = Graph::default();
    let mut picture = g.canvas(SIZE);
    for bit in 0..4 {
        picture = match number >> bit & 1 {
            0 => g.apply(Fill::default(), picture),
            _ => g.apply(Vignette::default(), picture),
        };
    }
    g.download(picture, Layout::HALF);
    g
}

/// It needs one pipeline more to shrink its picture, and another when it is not opaque.
fn animated(scale: f32, opacity: f32) -> Graph {
    let mut g = Graph::default();
    let picture = Some(Bitmap::from_fn(SIZE, Layout::HALF, |_| Vec4::ONE).into());
    let (canvas, composite) = (g.canvas(SIZE), Composite { picture, scale, ..Default::default() });
    let result = g.apply_mixed(&composite, Mix { opacity, ..Mix::default() }, canvas);
    g.download(result, Layout::HALF);
    g
}

/// Whether recording it built a pipeline. The frame is then discarded.
fn builds(host: &Host, engine: &mut Engine, graph: &Graph) -> bool {
    // The first frame frees what is due, and the second nothing.
    let limit = engine.pipeline_limit;
    host.record_frame(engine, 0, &Graph::default()).unwrap();
    let before = engine.usage().pipelines;
    engine.pipeline_limit = usize::MAX;
    host.record_frame(engine, 0, graph).unwrap();
    engine.discard(0).unwrap();
    engine.pipeline_limit = limit;
    engine.usage().pipelines > before
}

fn idle(host: &Host, engine: &mut Engine) {
    (0..10).for_each(|_| _ = builds(host, engine, &Graph::default()));
}

/// Frames are only recorded, which spares a software driver most of its compiling.
#[test]
fn after_the_first_frame_no_value_builds_one() {
    let each = |words: &str, values: &[&str]| -> Vec<_> {
        values.iter().map(|value| format!("{words}{value}")).collect()
    };
    let lengths = ["1%", "0", "1.5", "2.5", "3", "4", "5", "7.9", "12", "40", "300"];
    let rays = [
        "0.5,0.3 density=0.9 threshold=0",
        "-2,0.3 density=1.5 threshold=0.3",
        "0.1,0.3 density=0.1 threshold=0.3",
        "0.5,0.3 density=0.001 threshold=0",
        "-3,0.3 decay=0.5",
    ];
    let autofocus = vec!["depth-of-field".into()];
    let animations = [
        each("blur sigma=", &lengths),
        each("bloom radius=", &["5", "90 threshold=1", "130", "900 threshold=2"]),
        each("light-rays occlusion=none light=", &rays),
        each("palette ", &["bits=2", "colors=#000000,#ffffff", "colors=#102030 ramp=true"]),
        each("ambient-occlusion radius=", &["0.5", "0", "40 strength=2", "1 show=visibility"]),
        each("drop-shadow sigma=", &lengths),
        each("lens-flare ghost_radius=", &lengths),
        [each("depth-of-field focus=3 radius=", &lengths), autofocus].concat(),
    ];
    let host = Host::new(Memory::GpuAllocator);
    let mut engine = host.engine(1);
    engine.build_ahead = true;
    for frames in animations {
        for (frame, words) in frames.iter().enumerate() {
            let mut g = Graph::default();
            let picture = g.load(&Bitmap::from_fn(UVec2::new(64, 48), Layout::HALF, |_| Vec4::ONE));
            let picture = with_scene(&mut g, picture);
            let result = Chain::from_words(words.split(' ')).unwrap().apply(&mut g, picture);
            g.download(result, Layout::HALF);
            assert_eq!(builds(&host, &mut engine, &g), frame == 0, "{words}");
        }
    }
}

#[test]
fn those_built_on_another_thread_serve_every_value() {
    let host = Host::new(Memory::GpuAllocator);
    let mut engine = host.engine(1);
    let builder = engine.pipeline_builder();
    std::thread::spawn(move || builder.prepare(&animated(1.0, 1.0))).join().unwrap().unwrap();
    let prepared = engine.usage().pipelines;
    for (scale, opacity) in [(1.0, 1.0), (0.1, 0.5)] {
        host.run(&mut engine, &animated(scale, opacity)).unwrap();
    }
    assert_eq!(engine.usage().pipelines, prepared);
}

#[test]
fn past_the_limit_the_least_recently_used_go() {
    let host = Host::new(Memory::GpuAllocator);
    let mut engine = host.engine(1);
    engine.pipeline_limit = 3;
    let mut objects = Vec::new();
    for number in 1..10 {
        assert!(builds(&host, &mut engine, &numbered(number)));
        assert_eq!(builds(&host, &mut engine, &numbered(0)), number == 1);
        idle(&host, &mut engine);
        assert!(engine.usage().pipelines <= 3);
        objects.push(engine.usage().objects);
    }
    assert_eq!(objects[2], objects[8]);
    assert_eq!(
        [9, 8, 7].map(|number| builds(&host, &mut engine, &numbered(number))),
        [false, false, true]
    );
}

#[test]
fn no_limit_takes_those_of_a_frame_in_flight_or_of_an_animation_s_other_values() {
    let host = Host::new(Memory::GpuAllocator);
    let mut engine = host.engine(2);
    engine.pipeline_limit = 0;
    let in_flight = host.record_frame(&mut engine, 1, &numbered(0)).unwrap();
    idle(&host, &mut engine);
    assert_eq!(engine.usage().pipelines, 1);
    host.submit(&[in_flight]);

    engine.build_ahead = true;
    assert!(builds(&host, &mut engine, &animated(1.0, 1.0)));
    engine.build_ahead = false;
    for number in 1..8 {
        assert!(builds(&host, &mut engine, &numbered(number)));
        assert!(!builds(&host, &mut engine, &animated(1.0, 1.0)));
    }
    assert!(!builds(&host, &mut engine, &animated(0.1, 0.5)));
    assert!(builds(&host, &mut engine, &numbered(1)));
}
