//! Random chains with random parameters, many at the ends of their ranges, at random sizes and in
//! random formats. `VKFX_SEEDS=0..50` runs more of them.

use fastrand::Rng;
use vkfx::effects::Fill;
use vkfx::glam::{UVec2, Vec2, Vec3, Vec4, uvec2};
use vkfx::param::{Color, Kind, Length, Param, Value};
use vkfx::{
    Alpha, Bitmap, Blend, Chain, Effect, EffectError, Encoding, Error, Format, Graph, GraphError,
    Layout, Mix, Precision, Settings, Space, Stage, Standalone,
};

use crate::support::{every_effect, gpu, with_scene};

/// The name under which every picture parameter finds the chain's input.
pub const PICTURE: &str = "start";
/// Added at the end. A store turns NaN into 0, and with this nothing else is likely to be 0.
const LIFT: f32 = 1.2345;

fn pick<T: Clone>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())].clone()
}

/// An end of the range, or 0, or a number at any scale between them.
fn number(random: &mut Rng, [low, high]: [f64; 2]) -> f64 {
    let end = pick(random, &[low, high]);
    let number = match random.u8(..6) {
        0..3 => end,
        3 => 0.0,
        4 => end * (-24.0 * random.f64()).exp2(),
        _ => low + (high - low) * random.f64(),
    };
    number.clamp(low, high)
}

fn value(random: &mut Rng, param: &Param) -> Option<Value> {
    let range = param.range.unwrap_or([f32::MIN.into(), f32::MAX.into()]);
    let mut within = |range| number(random, range);
    let numbers = Vec4::from([(); 4].map(|()| within(range) as f32));
    Some(match param.kind {
        Kind::Int => Value::Int(within(range) as i32),
        Kind::Float => Value::Float(numbers.x),
        Kind::Rate(_) => Value::Rate(within(range)),
        Kind::Vec2 => Value::Vec2(Vec2::new(numbers.x, numbers.y)),
        Kind::Vec3 => Value::Vec3(numbers.truncate()),
        Kind::Vec4 => Value::Vec4(numbers),
        Kind::Color | Kind::Srgb => {
            let rgb = Vec3::from([(); 3].map(|()| within([0.0, 100.0]) as f32));
            Value::Color(Color(rgb.extend(within([0.0, 1.0]) as f32)))
        }
        Kind::Colors => Value::List([(); 12].map(|()| within([0.0, 1.0])).into()),
        Kind::List => Value::List([(); 6].map(|()| within(range)).into()),
        Kind::Length => {
            let percent = Length::Percent(within([0.0, Length::MAX_PERCENT.into()]) as f32);
            Value::Length(pick(random, &[Length::Pixels(numbers.x), percent]))
        }
        Kind::Bool => Value::Bool(random.bool()),
        Kind::Choice(names) => Value::Choice(random.usize(..names.len())),
        Kind::Picture(_) => Value::Name(PICTURE.into()),
        _ => return None,
    })
}

/// The effect with a share of its parameters set at random.
fn stage(random: &mut Rng, effect: Box<dyn Effect>, share: f32) -> Stage {
    let mut stage = Stage::new(effect);
    for param in stage.clone().params() {
        // At their ends, these would make pictures of gigabytes.
        let range = match (stage.info().name, param.name) {
            ("resize", "width" | "height") => Some([1.0, 48.0]),
            ("resize", "factor") => Some([0.001, 2.0]),
            _ => param.range,
        };
        if let Some(value) =
            value(random, &Param { range, ..*param }).filter(|_| random.f32() < share)
        {
            stage.set_value(param.name, value).unwrap();
        }
    }
    stage
}

/// The same chain, by way of the text of its parameters.
fn retyped(chain: &Chain) -> Chain {
    let retype = |stage: &Stage| {
        let mut copy = Stage::new(stage.effect.clone());
        for param in stage.params() {
            if let Some(text) = stage.text(param.name).unwrap() {
                copy.set(param.name, &text).unwrap();
            }
        }
        copy
    };
    Chain { stages: chain.stages.iter().map(retype).collect() }
}

fn layout(random: &mut Rng) -> Layout {
    Layout::new(
        pick(random, &[Format::Rgba8, Format::Rgba16, Format::RgbaF16, Format::RgbaF32]),
        pick(random, &[Encoding::Linear, Encoding::Srgb]),
        pick(random, &[Alpha::Premultiplied, Alpha::Straight, Alpha::Ignored]),
    )
}

/// Noise, with some pixels black, transparent, negative or very bright.
pub fn noise(random: &mut Rng, size: UVec2, layout: Layout) -> Bitmap {
    Bitmap::from_fn(size, layout, |_| {
        let scale = pick(random, &[1.0, 1.0, 1.0, 1.0, 1.0, 0.0, -0.5, 300.0]);
        let rgb = Vec3::from([(); 3].map(|()| scale * random.f32()));
        rgb.extend(pick(random, &[1.0, 1.0, 0.3, 0.0]))
    })
}

#[derive(Debug)]
struct Case {
    settings: Settings,
    /// Without one, the result is [lifted](LIFT) and comes in floats.
    output: Option<Layout>,
}

impl Case {
    fn run(&self, gpu: &mut Standalone, chain: &Chain, input: &Bitmap) -> Result<Bitmap, Error> {
        let mut g = Graph::new(self.settings);
        let loaded = g.load(input);
        let start = with_scene(&mut g, loaded);
        g.name_picture(PICTURE, start);
        let mut result = chain.apply(&mut g, start);
        if self.output.is_none() {
            let add = Mix { blend: Some(Blend::Add), ..Mix::default() };
            result = g.apply_mixed(&Fill { color: Color::rgb(LIFT, LIFT, LIFT) }, add, result);
        }
        g.download(result, self.output.unwrap_or(Layout::FLOAT));
        Ok(gpu.run(&g)?.downloads.remove(0))
    }

    /// Whether it rendered. Parameters that make no sense together may be refused.
    fn check(&self, random: &mut Rng, chain: &Chain, input: &Bitmap) -> Result<bool, String> {
        let gpu = &mut gpu();
        let first = match self.run(gpu, chain, input) {
            Err(Error::Graph(GraphError::Effect { error: EffectError::Invalid(_), .. })) => {
                return Ok(false);
            }
            Err(error) if error.is_too_large() => return Ok(false),
            result => result.map_err(|error| error.to_string())?,
        };
        let is_sound = |pixel: Vec4| {
            let was_nan = self.output.is_none() && pixel.cmpeq(Vec4::ZERO).any();
            pixel.is_finite() && (0.0..=1.0).contains(&pixel.w) && !was_nan
        };
        if let Some(pixel) = first.values().find(|&pixel| !is_sound(pixel)) {
            return Err(format!("a pixel is {pixel}"));
        }
        // Another picture goes through the same images in between.
        self.run(gpu, chain, &noise(random, input.size(), input.layout())).unwrap();
        let again = self.run(gpu, &retyped(chain), input).unwrap();
        if again.bytes() == first.bytes() { Ok(true) } else { Err("it does not repeat".into()) }
    }
}

/// One, unless `VKFX_SEEDS` asks for others.
pub fn seeds() -> std::ops::Range<u64> {
    let seeds = std::env::var("VKFX_SEEDS").unwrap_or("0..1".into());
    let (first, end) = seeds.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn random_chains_are_finite_and_repeat() {
    let (mut faults, mut rendered, mut cases) = (Vec::new(), 0, 0);
    for seed in seeds() {
        let random = &mut Rng::with_seed(seed);
        let mut all = every_effect();
        random.shuffle(&mut all);
        for effects in all.chunks(3) {
            let mut settings = Settings {
                space: pick(random, &[Space::Linear, Space::Gamma]),
                precision: pick(random, &[Precision::Half, Precision::Half, Precision::Full]),
                fusion: random.u8(..4) > 0,
                ..Default::default()
            };
            let (input, output) = (layout(random), Some(layout(random)).filter(|_| random.bool()));
            // These share most of their pipelines, which take longer to build than to run.
            for share in [0.15, 0.4, 0.8] {
                settings.time = number(random, [-1e9, 1e9]);
                let stages = effects.iter().map(|effect| stage(random, effect.clone(), share));
                let chain = Chain { stages: stages.collect() };
                let size = uvec2(random.u32(1..70), random.u32(1..40));
                let size = pick(random, &[size, size, size.with_x(1), size.with_y(1)]);
                let (case, input) = (Case { settings, output }, noise(random, size, input));
                match case.check(random, &chain, &input) {
                    Ok(ran) => rendered += usize::from(ran),
                    Err(fault) => faults
                        .push(format!("seed {seed}: {fault}\n{chain:?}\n{input:?}\n{case:?}\n")),
                }
                cases += 1;
            }
        }
    }
    println!("{cases} cases, of which {rendered} rendered");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(2 * rendered > cases, "only {rendered} of {cases} rendered");
}
