//! Seeded chains over all effects, fused and unfused. `VKFX_SEEDS=0..50` runs more of them.

use fastrand::Rng;
use vkfx::glam::{Vec3, uvec2};
use vkfx::param::{Kind, Value};
use vkfx::{Bitmap, Blend, Chain, Layout, Settings, Source, Space, Stage, effects};

use crate::support::{render_with, with_scene};

/// A rounding error may tip a pixel of these over a threshold.
const STEPPED: [&str; 5] = ["fxaa", "glow", "halftone", "outline", "palette"];
/// In each chain, beside one repeat.
const EFFECTS: usize = 4;

/// With its numbers near their defaults, any of its choices, and pictures from among `names`.
fn varied(mut stage: Stage, names: &[String], random: &mut Rng) -> Stage {
    let any_picture = |random: &mut Rng| random.choice(names).cloned().map(Source::Named);
    for (index, param) in stage.clone().info().params.iter().enumerate() {
        let value = match (param.kind, stage.effect.get(index)) {
            (Kind::Choice(choices), _) => Value::Choice(random.usize(..choices.len())),
            (_, Value::Float(0.0)) => Value::Float(0.2 * random.f32()),
            // A new size cannot be blended.
            (_, Value::Float(usual)) if param.name != "factor" => {
                Value::Float(usual * (0.8 + 0.4 * random.f32()))
            }
            (Kind::Picture(_), _) => Source::to_value(any_picture(random).as_ref()),
            _ => continue,
        };
        if param.check(&value).is_ok() {
            stage.effect.set(index, value).unwrap();
        }
    }
    // Never all of it, so that no effect hides those before it.
    stage.opacity = 0.4 + 0.5 * random.f32();
    stage.blend = random.choice(Blend::ALL).filter(|_| random.u8(..3) == 0);
    stage.mask = any_picture(random).filter(|_| random.u8(..4) == 0);
    stage
}

fn random_chain(effects: &[Stage], random: &mut Rng) -> Chain {
    let mut stages = effects.to_vec();
    stages.extend(random.choice(effects).cloned());
    random.shuffle(&mut stages);
    let mut names = vec![Chain::INPUT.to_owned()];
    let stages = stages.into_iter().map(|stage| {
        let mut stage = varied(stage, &names, random);
        names.push(names.len().to_string());
        stage.name = names.last().cloned();
        stage
    });
    Chain { stages: stages.collect() }
}

#[test]
fn fused_and_unfused_agree_within_one_code() {
    crate::random::seeds().for_each(compare);
}

fn compare(seed: u64) {
    let input = Bitmap::from_fn(uvec2(96, 64), Layout::SRGB8, |at| {
        let waves =
            Vec3::new(0.11, 0.23, 0.37) * at.x as f32 + Vec3::new(0.3, -0.1, 0.2) * at.y as f32;
        (0.55 + 0.35 * waves.map(f32::sin)).extend(1.0)
    });
    let mut random = Rng::with_seed(seed);
    let mut every: Vec<_> = effects::all().into_iter().map(Stage::new).collect();
    random.shuffle(&mut every);
    for effects in every.chunks(EFFECTS) {
        let chain = random_chain(effects, &mut random);
        let space = if random.u8(..4) == 0 { Space::Gamma } else { Space::Linear };
        let [fused, unfused] = [true, false].map(|fusion| {
            let settings = Settings { fusion, space, time: 1.5, ..Default::default() };
            render_with(settings, &input, Layout::SRGB8, |g, picture| {
                let picture = with_scene(g, picture);
                chain.apply(g, picture)
            })
        });
        let errors = fused.values().zip(unfused.values()).map(|(a, b)| (a - b).abs().max_element());
        let outliers = errors.filter(|error| error * 255.0 > 1.5).count();
        let is_stepped = effects.iter().any(|stage| STEPPED.contains(&stage.info().name));
        let allowed = if is_stepped { input.values().count() / 100 } else { 0 };
        assert!(
            outliers <= allowed,
            "{outliers} pixels differ by over one code in {space:?}: {chain:#?}"
        );
    }
}
