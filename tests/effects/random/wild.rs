//! Chains with many parameters at the ends of their ranges, at random sizes and in random formats.

use fastrand::Rng;
use vkfx::effect::Mix;
use vkfx::effects::Fill;
use vkfx::glam::{Vec4, uvec2};
use vkfx::graph::GraphError;
use vkfx::param::Color;
use vkfx::{
    Alpha, Bitmap, Blend, Chain, ColorSpace, EffectError, Error, Format, Graph, Layout, Precision,
    Settings, Space, Stage, Standalone,
};

use super::{Values, chain, lineups, noise, number, pick, seeds};
use crate::support::{gpu, with_scene};

/// Added at the end. A store turns NaN into 0, and with this nothing else is likely to be 0.
const LIFT: f32 = 1.2345;

/// The same chain, by way of the text of its parameters.
fn retyped(chain: &Chain) -> Chain {
    let retype = |stage: &Stage| {
        let mut copy = Stage::new(stage.effect.clone());
        for param in stage.params() {
            if let Some(text) = stage.text(&param.name).unwrap() {
                copy.set(&param.name, &text).unwrap();
            }
        }
        copy
    };
    Chain { stages: chain.stages.iter().map(retype).collect() }
}

fn layout(random: &mut Rng) -> Layout {
    Layout::new(
        pick(random, &[Format::Rgba8, Format::Rgba16, Format::RgbaF16, Format::RgbaF32]),
        pick(random, &[ColorSpace::Linear, ColorSpace::Srgb]),
        pick(random, &[Alpha::Premultiplied, Alpha::Straight, Alpha::Ignored]),
    )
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

#[test]
fn random_chains_are_finite_and_repeat() {
    let (mut faults, mut rendered, mut cases) = (Vec::new(), 0, 0);
    for seed in seeds() {
        let random = &mut Rng::with_seed(seed);
        for effects in lineups(random, 3) {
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
                let chain = chain(random, &effects, Values::Wild(share));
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
