//! Chains that are blended as post-processing volumes are.

use vkfx::assets::{Assets, MemoryAssets};
use vkfx::chain::{Blender, Volume};
use vkfx::glam::{UVec2, Vec3, Vec4, vec3, vec4};
use vkfx::param::{Length, Value};
use vkfx::{Chain, CubeLut, Graph, Plan, Settings, effects};

use crate::drawn::{flat, full_precision_at};
use crate::support::render;

fn chain(words: &str) -> Chain {
    Chain::from_words(words.split_whitespace()).unwrap()
}

fn blend_at(time: f64, base: &Chain, volumes: &[(&Chain, f32)]) -> Chain {
    let volumes = Vec::from_iter(volumes.iter().map(|&(chain, weight)| Volume { chain, weight }));
    Blender::default().blend(base, &volumes, &full_precision_at(time), 200).unwrap().clone()
}

fn blend(base: &str, other: &str, weight: f32) -> Chain {
    blend_at(0.0, &chain(base), &[(&chain(other), weight)])
}

/// The effect and the opacity of each stage that is applied.
fn applied(chain: &Chain) -> Vec<(&str, f32)> {
    chain.enabled().map(|stage| (stage.info().name, stage.opacity)).collect()
}

fn text(chain: &Chain, stage: &str, param: &str) -> String {
    chain.stage(stage).unwrap().text(param).unwrap().unwrap_or_default()
}

#[test]
fn numbers_vectors_and_lengths_interpolate() {
    let base = "grade exposure=1 gain=1,2,3 opacity=0.5 blur sigma=1% glow sigma=4";
    let mixed = blend(base, "grade exposure=5 gain=3,2,1 blur sigma=5% glow sigma=10%", 0.25);
    assert_eq!(text(&mixed, "grade", "exposure"), "2");
    assert_eq!(text(&mixed, "grade", "gain"), "1.5,2,2.5");
    assert_eq!(applied(&mixed), [("grade", 0.625), ("blur", 1.0), ("glow", 1.0)]);
    assert_eq!(mixed.stages[1].length("sigma"), Ok(Some(Length::Percent(2.0))));
    // 10% of 200 is 20 pixels.
    assert_eq!(mixed.stages[2].length("sigma"), Ok(Some(Length::Pixels(8.0))));
}

#[test]
fn colours_interpolate_in_linear_light() {
    let mixed = blend("fill color=#ff0000", "fill color=#0000ff", 0.25);
    let drawn = render(&flat(UVec2::ONE, Vec3::ZERO), |g, picture| mixed.apply(g, picture));
    assert!(drawn.get(UVec2::ZERO).abs_diff_eq(vec4(0.75, 0.0, 0.25, 1.0), 1e-3));
}

#[test]
fn choices_and_seeds_switch_halfway() {
    for (weight, source, seed) in [(0.49, "color", "0"), (0.5, "white", "100")] {
        let mixed = blend("glow source=color grain", "glow source=white grain seed=100", weight);
        assert_eq!([text(&mixed, "glow", "source"), text(&mixed, "grain", "seed")], [source, seed]);
    }
}

#[test]
fn a_stage_that_one_side_applies_fades_with_its_own_values() {
    let base = "bloom tonemap grade exposure=9 enabled=false";
    let other = "tonemap grade exposure=2 vignette opacity=0.5";
    let mixed = blend(base, other, 0.25);
    assert_eq!(
        applied(&mixed),
        [("bloom", 0.75), ("tonemap", 1.0), ("grade", 0.25), ("vignette", 0.125)]
    );
    assert_eq!(text(&mixed, "grade", "exposure"), "2");
    assert_eq!(applied(&blend(base, other, 0.0)), applied(&chain(base)));
    assert_eq!(applied(&blend(base, other, 1.0)), applied(&chain(other)));
    assert_eq!(blend(base, other, 0.0).stages.len(), 4);
}

#[test]
fn a_resize_switches_because_it_cannot_fade() {
    assert_eq!(applied(&blend("", "resize width=8", 0.25)), []);
    assert_eq!(applied(&blend("", "resize width=8", 0.75)), [("resize", 1.0)]);
}

#[test]
fn names_match_before_order() {
    let mixed =
        blend("grade exposure=0 grade name=late exposure=2", "grade name=late exposure=4", 0.5);
    assert_eq!(applied(&mixed), [("grade", 0.5), ("grade", 1.0)]);
    assert_eq!(text(&mixed, "late", "exposure"), "3");
}

#[test]
fn both_orders_are_kept_when_they_differ() {
    let (base, other) = ("bloom grade tonemap grain", "grain bloom grade tonemap");
    let halfway =
        [("grain", 0.5), ("bloom", 1.0), ("grade", 1.0), ("tonemap", 1.0), ("grain", 0.5)];
    assert_eq!(applied(&blend(base, other, 0.5)), halfway);
    assert_eq!(applied(&blend(base, other, 1.0)), applied(&chain(other)));
}

#[test]
fn each_end_draws_its_own_branches() {
    let base = "grade exposure=1 name=x grade exposure=3 input=@input composite picture=@x";
    let other = "fill color=#00ff00 name=x grade exposure=-1 input=@x";
    for (weight, expected) in [(0.0, Vec3::splat(0.5)), (1.0, vec3(0.0, 0.5, 0.0))] {
        let mixed = blend(base, other, weight);
        let drawn =
            render(&flat(UVec2::splat(8), Vec3::splat(0.25)), |g, picture| mixed.apply(g, picture));
        assert!(drawn.get(UVec2::splat(4)).truncate().abs_diff_eq(expected, 1e-3), "{weight}");
    }
}

#[test]
fn volumes_compose_in_order_and_a_faint_one_has_little_say() {
    let [none, a, b, c] =
        ["", "grade exposure=0", "grade exposure=4", "grade exposure=8"].map(chain);
    assert_eq!(text(&blend_at(0.0, &a, &[(&b, 0.5), (&c, 0.25)]), "grade", "exposure"), "3.5");
    // The two volumes have final weights of 1/8 and 1/2.
    let mixed = blend_at(0.0, &none, &[(&a, 0.25), (&c, 0.5)]);
    assert_eq!(applied(&mixed), [("grade", 0.625)]);
    assert_eq!(text(&mixed, "grade", "exposure"), "6.4");
}

#[test]
fn keyframes_are_blended_at_their_present_values() {
    let mixed =
        blend_at(1.0, &chain("grade exposure=0:0/2:4"), &[(&chain("grade exposure=6"), 0.5)]);
    assert_eq!(text(&mixed, "grade", "exposure"), "4");
}

#[test]
fn a_phase_is_the_integral_of_the_blended_rate() {
    let [slow, fast] = ["radial-bars rotation_speed=1", "radial-bars rotation_speed=9"].map(chain);
    let (mut blender, start, mut expected) = (Blender::default(), 86_400.0, 86_400.0);
    for frame in 0..=8 {
        let (time, weight) = (start + f64::from(frame) / 64.0, frame as f32 / 8.0);
        expected += if frame > 0 { f64::from(1 + frame) / 64.0 } else { 0.0 };
        let volumes = [Volume { chain: &fast, weight }];
        let mixed = blender.blend(&slow, &volumes, &full_precision_at(time), 1).unwrap();
        let Ok(Value::Rate(rate)) = mixed.stages[0].get("rotation_speed") else { panic!() };
        assert!((rate * time - expected).abs() < 1e-6, "frame {frame}");
    }
}

#[test]
fn two_tables_cross_fade_from_the_same_input() {
    let scale = |by| CubeLut::from_fn(2, |rgb| rgb * by).unwrap();
    let tables = MemoryAssets::default()
        .with_lut("a", scale(vec3(0.5, 0.25, 1.0)))
        .with_lut("b", scale(vec3(1.0, 0.25, 0.0)));
    let assets = Assets::new(tables);
    let [a, b] = ["file=a", "file=b"].map(|file| {
        let mut chain = Chain::default();
        for word in ["lut", file, "values=linear", "input=@input", "name=x", "grade", "input=@x"] {
            chain.push_word_from(&assets, word).unwrap();
        }
        chain
    });
    let (mixed, white) = (blend_at(0.0, &a, &[(&b, 0.25)]), flat(UVec2::ONE, Vec3::ONE));
    let drawn = render(&white, |g, picture| mixed.apply(g, picture));
    assert!(drawn.get(UVec2::ZERO).abs_diff_eq(Vec4::new(0.625, 0.25, 0.75, 1.0), 1e-3));

    let mut g = Graph::default();
    let picture = g.load(&white);
    let result = blend_at(0.0, &a, &[(&b, 1.0)]).apply(&mut g, picture);
    g.download(result, white.layout());
    assert_eq!(Plan::new(&g).unwrap().pass_names().filter(|name| name != "download").count(), 1);
    assert_eq!(applied(&blend_at(0.0, &a, &[(&a, 0.25)])), [("lut", 1.0), ("grade", 1.0)]);
}

#[test]
fn every_effect_blends_between_the_ends_of_its_ranges() {
    for effect in effects::all() {
        let [low, high] = [0, 1].map(|end| {
            let mut chain = chain(effect.info().name);
            for param in effect.info().params.iter().filter(|param| param.kind.is_gradual()) {
                let texts = param.range.into_iter().flat_map(|range| {
                    (1..=4).map(move |count| vec![range[end].to_string(); count].join(","))
                });
                if let Some(value) = texts.filter_map(|text| param.parse(&text).ok()).next() {
                    chain.stages[0].set_value(&param.name, value).unwrap();
                }
            }
            chain
        });
        let at = |weight| blend_at(0.0, &low, &[(&high, weight)]);
        assert_eq!(format!("{:?}", [at(0.0), at(1.0)]), format!("{:?}", [&low, &high]));
        for mixed in [1e-7, 0.3, 0.999_999_9].map(at) {
            for entry in mixed.stages[0].entries() {
                assert_eq!(entry.param.check(&entry.value), Ok(()), "{mixed:?}");
            }
        }
    }
}

#[test]
fn a_bad_weight_or_height_is_refused() {
    let fog = chain("fog");
    let error = |weight, height| {
        let volumes = [Volume { chain: &fog, weight }];
        let result =
            Blender::default().blend(&fog, &volumes, &Settings::default(), height).map(drop);
        result.err().map(|error| error.to_string()).unwrap_or_default()
    };
    assert_eq!(error(1.5, 9), "the weight of volume 0: 1.5 is out of range; give 0 to 1");
    assert_eq!(error(f32::NAN, 9), "the weight of volume 0: NaN is not a finite number");
    assert!(error(1.0, 0).contains("height"));
    assert_eq!(error(1.0_f32.next_up(), 9), "");
}
