//! Reductions read through exposure, bloom and lens flare, whose results are then not stored.

use vkfx::glam::{DVec4, UVec2, Vec3, Vec4, uvec2};
use vkfx::{Bitmap, Chain, Graph, Layout, Plan, Precision, Settings, Space};
use vkfx_testkit::model::Accuracy;

use crate::support::{relative_difference, render_with};

fn chain(words: &str) -> Chain {
    Chain::from_words(words.split(' ')).unwrap()
}

/// A dim ramp, with single pixels and a disc of light, some of them on its borders.
fn lamps(size: UVec2, light: f32) -> Bitmap {
    Bitmap::from_fn(size, Layout::HALF, |at| {
        let is_point = at.x % 67 == 0 && at.y % 53 == 0 || at == size - 1;
        let in_disc = at.as_vec2().distance(0.4 * size.as_vec2()) < 5.0;
        let ramp = 0.02 + 0.2 * at.x as f32 / size.x as f32;
        let level = if is_point { light } else { ramp + 2.0 * f32::from(in_disc) };
        (level * Vec3::new(1.0, 0.8, 0.5)).extend(1.0)
    })
}

fn fused_and_unfused(words: &str, settings: Settings, input: &Bitmap) -> [Bitmap; 2] {
    [true, false].map(|fusion| {
        let settings = Settings { fusion, ..settings };
        render_with(settings, input, Layout::HALF, |g, picture| chain(words).apply(g, picture))
    })
}

#[test]
fn small_highlights_bloom_and_flare_as_they_do_unfused() {
    let full = Settings { precision: Precision::Full, ..Default::default() };
    let gamma = Settings { space: Space::Gamma, ..Default::default() };
    // The heights give each factor of reduction.
    let cases = [
        ("auto-exposure bloom lens-flare", uvec2(300, 200), Settings::default()),
        ("auto-exposure bloom lens-flare", uvec2(150, 800), Settings::default()),
        ("auto-exposure bloom lens-flare", uvec2(150, 1080), Settings::default()),
        ("auto-exposure bloom lens-flare", uvec2(150, 2160), Settings::default()),
        ("auto-exposure bloom lens-flare", uvec2(300, 200), full),
        ("auto-exposure bloom lens-flare", uvec2(300, 200), gamma),
        ("auto-exposure bloom threshold=1 lens-flare", uvec2(300, 200), Settings::default()),
        ("auto-exposure opacity=0.5 lens-flare", uvec2(300, 200), Settings::default()),
        ("bloom tint=#ff8040 opacity=0.6 lens-flare", uvec2(300, 200), Settings::default()),
        ("bloom blend=add lens-flare", uvec2(300, 200), Settings::default()),
        ("bloom blend=screen lens-flare", uvec2(300, 200), Settings::default()),
        ("bloom radius=2% lens-flare", uvec2(150, 2160), Settings::default()),
        ("lens-flare lens-flare", uvec2(32, 32), Settings::default()),
        ("lens-flare bloom bloom", uvec2(300, 200), Settings::default()),
    ];
    for (words, size, settings) in cases {
        let [fused, unfused] = fused_and_unfused(words, settings, &lamps(size, 200.0));
        let share = |(a, b): (Vec4, Vec4)| (((a - b) / b.max(Vec4::ONE)).as_dvec4(), DVec4::ZERO);
        let found = Accuracy::of(fused.values().zip(unfused.values()).map(share));
        // An 8-bit code is a step of 0.009 at white.
        assert!(found.psnr > 60.0 && found.max_error < 0.009, "{words} at {size}: {found:?}");
    }
}

#[test]
fn a_highlight_that_exposure_takes_out_of_range_has_the_halo_of_the_brightest_value() {
    for light in [60_000.0, f32::INFINITY, f32::NAN] {
        let input = lamps(uvec2(120, 90), light);
        let [fused, unfused] =
            fused_and_unfused("auto-exposure min=3 bloom", Settings::default(), &input);
        // Fused steps do not hold the highlight itself to the range.
        let beside = |output: &Bitmap| {
            let is_lamp = |at| !input.get(at).cmplt(Vec4::splat(10.0)).all();
            Bitmap::from_fn(input.size(), Layout::HALF, |at| {
                if is_lamp(at) { Vec4::ZERO } else { output.get(at) }
            })
        };
        let error = relative_difference(&beside(&fused), &beside(&unfused));
        assert!(error < 0.002, "{light}: {error}");
    }
}

#[test]
fn exposure_bloom_and_flare_share_a_pass_unless_fusion_is_off() {
    let plan = |fusion| {
        let mut g = Graph::new(Settings { fusion, ..Default::default() });
        let picture = g.load(&lamps(uvec2(320, 180), 1.0));
        let result = chain("auto-exposure bloom lens-flare").apply(&mut g, picture);
        g.download(result, Layout::HALF);
        Plan::new(&g).unwrap().to_string()
    };
    let (fused, unfused) = (plan(true), plan(false));
    assert_eq!(fused.matches("groups of reduce-affine").count(), 2, "{fused}");
    assert!(fused.contains("auto-exposure+bloom/enlarge+lens-flare/enlarge"), "{fused}");
    assert_eq!(fused.matches("working 320x180").count(), 1, "{fused}");
    assert!(!unfused.contains("reduce-affine") && !unfused.contains('+'), "{unfused}");
}
