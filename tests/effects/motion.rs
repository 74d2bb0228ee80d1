//! Keyframes and loops, and the engine under a moving picture.

use std::sync::{Arc, LazyLock, Mutex};

use vkfx::assets::Assets;
use vkfx::chain::Motion;
use vkfx::effect::EffectInfo;
use vkfx::glam::{UVec2, Vec2, Vec4, uvec2};
use vkfx::param::{Color, Cycle, Kind, Length, Param, ParamType, Value, ValueError};
use vkfx::{
    Bitmap, Blend, Chain, Effect, EffectError, Graph, Layer, Layout, Params, Picture, Settings,
    Stage, effects,
};

use crate::support::new_gpu;

fn value_at(effect: &str, name: &str, keys: &str, time: f64) -> Value {
    let chain = Chain::from_words([effect, &format!("{name}={keys}")]).unwrap();
    let Some(Motion::Keyframes(keys)) = chain.stages[0].motion(name) else { panic!("{chain:?}") };
    keys.value_at(time, 200)
}

#[test]
fn easings_follow_their_formulas_and_hold_at_both_ends() {
    let quarter_way = [
        ("linear", 0.25),
        ("ease-in", 0.0625),
        ("ease-out", 0.4375),
        ("ease", 0.15625),
        ("step", 0.0),
    ];
    for (easing, value) in quarter_way {
        let keys = format!("1:0/5s:1:{easing}");
        let values =
            [-9.0, 1.0, 2.0, 5.0, 9.0].map(|time| value_at("fill", "opacity", &keys, time));
        assert_eq!(values, [0.0, 0.0, value, 1.0, 1.0].map(Value::Float), "{easing}");
    }
}

#[test]
fn every_kind_of_value_moves() {
    let halfway = |effect, name, keys| value_at(effect, name, keys, 1.0);
    assert_eq!(halfway("light-rays", "samples", "0:10/3:21"), Value::Int(14));
    assert_eq!(halfway("light-rays", "light", "0:0,1/2:1,3"), Value::Vec2(Vec2::new(0.5, 2.0)));
    assert_eq!(halfway("blur", "sigma", "0:1%/2:2%"), Value::Length(Length::Percent(1.5)));
    assert_eq!(halfway("blur", "sigma", "0:2/2:5%"), Value::Length(Length::Pixels(6.0)));
    let color = |keys| Color::from_value(halfway("fill", "color", keys)).unwrap();
    assert_eq!(color("0:#ff0000/2:0,0,2"), Color::rgb(0.5, 0.0, 1.0));
    assert_eq!(color("0:#00000000/2:#ffffff"), Color::rgba(1.0, 1.0, 1.0, 0.5));
}

#[test]
fn a_value_ends_a_motion_in_one_clone_only() {
    let original = Chain::from_words(["blur", "sigma=0:1/1:2"]).unwrap();
    let mut copy = original.clone();
    assert!(copy.push_word("sigma=-1").is_err() && copy.stages[0].motion("sigma").is_some());
    copy.push_word("sigma=3").unwrap();
    assert!(
        copy.stages[0].motion("sigma").is_none() && original.stages[0].motion("sigma").is_some()
    );
    assert_eq!(original.stages[0].get("sigma"), Ok(Value::Length(Length::Pixels(1.0))));
}

/// Records the phases that a shader would receive for its two rates.
#[derive(Clone, Default)]
struct Dials {
    rates: [f64; 2],
    phases: Arc<Mutex<[f64; 2]>>,
}

impl Params for Dials {
    fn info(&self) -> EffectInfo<'_> {
        static PARAMS: LazyLock<[Param; 2]> = LazyLock::new(|| {
            let rate = |name| Param::optional(name, "", Kind::Rate(Cycle::Turns));
            ["a", "b"].map(|name| Param { default: Some("0".into()), ..rate(name) })
        });
        EffectInfo { name: "dials", about: "", blend: Blend::Replace, params: &*PARAMS }
    }

    fn get(&self, index: usize) -> Value {
        Value::Rate(self.rates[index])
    }

    fn set(&mut self, index: usize, value: Value, _: &Assets) -> Result<(), ValueError> {
        f64::from_value(value).map(|rate| self.rates[index] = rate)
    }
}

impl Effect for Dials {
    fn layer(&self, g: &mut Graph, input: Picture, blend: Blend) -> Result<Layer, EffectError> {
        *self.phases.lock().unwrap() =
            self.rates.map(|r| g.settings().phase(r, Cycle::Turns).into());
        effects::Fill::default().layer(g, input, blend)
    }
}

fn phases(rates: [&str; 2], time: f64, loop_period: Option<f64>) -> [f64; 2] {
    let dials = Dials::default();
    let mut stage = Stage::new(Box::new(dials.clone()));
    ["a", "b"].into_iter().zip(rates).for_each(|(name, rate)| stage.set(name, rate).unwrap());
    let mut g = Graph::new(Settings { time, loop_period, ..Settings::default() });
    let canvas = g.canvas(UVec2::ONE);
    stage.apply(&mut g, canvas);
    g.check().unwrap();
    *dials.phases.lock().unwrap()
}

#[track_caller]
fn assert_same_phase(actual: f64, turns: f64) {
    let gap = actual - turns;
    assert!((gap - gap.round()).abs() < 1e-5, "{actual} against {turns}");
}

#[test]
fn the_phase_of_a_keyframed_rate_is_its_integral() {
    let keys = "1:0.3/2:2:ease/3:-1:step/4:0.7:ease-out";
    let rate = |t: f64| match (t.floor(), t.fract()) {
        (..1.0, _) => 0.3,
        (1.0, x) => 0.3 + 1.7 * x * x * (3.0 - 2.0 * x),
        (2.0, _) => 2.0,
        (3.0, x) => -1.0 + 1.7 * x * (2.0 - x),
        _ => 0.7,
    };
    for time in [-1.5, 0.0, 0.5, 1.25, 2.5, 3.0, 3.75, 6.0] {
        let steps = (time * 1024.0_f64).abs() as u32;
        let step = 1.0_f64.copysign(time) / 1024.0;
        let turns = (0..steps).map(|i| rate((f64::from(i) + 0.5) * step) * step).sum();
        assert_same_phase(phases([keys, "0"], time, None)[0], turns);
    }
}

#[test]
fn a_loop_rounds_rates_to_whole_cycles_and_stops_none() {
    for (rate, cycles) in [("0.35", 1.0), ("0.4", 2.0), ("-0.01", -1.0), ("0", 0.0)] {
        assert_same_phase(phases([rate, "0"], 0.3, Some(4.0))[0], cycles * 0.3 / 4.0);
    }
}

#[test]
fn a_loop_spreads_the_rounding_of_a_keyframed_rate_evenly() {
    for time in [0.0, 0.7, 1.9, 3.999, 4.0, 4.7] {
        // The ramp makes 1.6 turns in the loop, and is rounded to 2.
        let [ramp, steady] = phases(["0:0/4:0.8", "0.35"], time, Some(4.0));
        let t = time % 4.0;
        assert_same_phase(ramp, 0.1 * t * t + 0.1 * t);
        assert_same_phase(steady, t / 4.0);
        let [swing, _] = phases(["0:0.1/4:-0.1", "0"], time, Some(4.0));
        assert_same_phase(swing, 0.1 * t - 0.025 * t * t);
    }
}

#[test]
fn a_stream_of_frames_reuses_its_memory_and_mixes_none_up() {
    let mut gpu = new_gpu(false);
    let (mut results, mut usage) = (Vec::new(), Vec::new());
    for frame in 0..24_u8 {
        let shade = Vec4::splat(f32::from(frame) / 255.0).with_w(1.0);
        let mut g = Graph::default();
        let picture = g.load(&Bitmap::from_fn(uvec2(16, 9), Layout::SRGB8, |_| shade));
        g.download(picture, Layout::SRGB8);
        results.extend(gpu.submit(&[g]).unwrap());
        usage.push(gpu.usage());
    }
    results.extend(gpu.finish().unwrap());
    assert!(results.iter().map(|report| report.downloads[0].bytes()[0]).eq(0..24));
    assert!(usage[6..].iter().all(|&later| later == usage[6]), "{usage:?}");
}
