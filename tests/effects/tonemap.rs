use vkfx::effects::{Tonemap, TonemapOperator};
use vkfx::glam::{DMat3, DVec3, Vec3, Vec4, dvec3, uvec2, vec3};
use vkfx::{Bitmap, Layout, Settings, Space};
use vkfx_testkit::model::{linear_to_srgb, srgb_to_linear};

use crate::drawn::{draw, full_precision_at};

fn rows(rows: [[f64; 3]; 3]) -> DMat3 {
    DMat3::from_cols_array_2d(&rows).transpose()
}

fn curve(operator: TonemapOperator, light: DVec3) -> DVec3 {
    match operator {
        TonemapOperator::Agx => agx(light),
        TonemapOperator::Aces => aces(light),
        TonemapOperator::Neutral => neutral(light),
        TonemapOperator::Reinhard => light / (1.0 + light),
        TonemapOperator::None => light,
    }
}

fn agx(light: DVec3) -> DVec3 {
    let inset = rows([
        [0.842_479_062, 0.078_433_6, 0.079_223_745],
        [0.042_328_242, 0.878_468_636, 0.079_166_127],
        [0.042_375_655, 0.078_433_6, 0.879_142_974],
    ]);
    let sigmoid = |light: f64| {
        let x = ((light / 0.18).log2().clamp(-10.0, 6.5) + 10.0) / 16.5;
        let terms = [-0.00232, 0.1191, 0.4298, -6.868, 31.96, -40.14, 15.5];
        (0..).zip(terms).map(|(power, term)| term * x.powi(power)).sum()
    };
    (inset.inverse() * (inset * light).map(sigmoid)).map(|c| c.clamp(0.0, 1.0).powf(2.2))
}

fn aces(light: DVec3) -> DVec3 {
    let input =
        rows([[0.59719, 0.35458, 0.04823], [0.076, 0.90834, 0.01566], [0.0284, 0.13383, 0.83777]]);
    let output = rows([
        [1.60475, -0.53108, -0.07367],
        [-0.10208, 1.10813, -0.00605],
        [-0.00327, -0.07276, 1.07602],
    ]);
    let fit = |x: f64| {
        (x * x + 0.024_578_6 * x - 0.000_090_537) / (0.983_729 * x * x + 0.432_951 * x + 0.238_081)
    };
    (output * (input * light).map(fit)).clamp(DVec3::ZERO, DVec3::ONE)
}

fn neutral(light: DVec3) -> DVec3 {
    let least = light.min_element();
    let light = light - if least < 0.08 { least - 6.25 * least * least } else { 0.04 };
    let peak = light.max_element();
    if peak < 0.76 {
        return light;
    }
    let new_peak = 1.0 - 0.24 * 0.24 / (peak + 0.24 - 0.76);
    (light * new_peak / peak)
        .lerp(DVec3::splat(new_peak), 1.0 - 1.0 / (0.15 * (peak - new_peak) + 1.0))
}

/// With e = (m − 1)² / m for the brightest channel m, the gain is 1 + 1 / (1/e + 1/(peak − 1)).
fn on_display(operator: TonemapOperator, peak: f64, light: DVec3) -> DVec3 {
    let brightest = light.max_element();
    if operator == TonemapOperator::None || brightest <= 1.0 {
        return curve(operator, light);
    }
    let excess = (brightest - 1.0).powi(2) / brightest;
    curve(operator, light) * (1.0 + (excess.recip() + (peak - 1.0).recip()).recip())
}

fn plain(operator: TonemapOperator) -> Tonemap {
    Tonemap { operator, ..Default::default() }
}

fn render(tonemap: &Tonemap, space: Space, pixels: &[Vec4]) -> Vec<Vec4> {
    let input =
        Bitmap::from_fn(uvec2(pixels.len() as u32, 1), Layout::FLOAT, |at| pixels[at.x as usize]);
    draw(tonemap, Settings { space, ..full_precision_at(0.0) }, &input, None, None)
        .values()
        .collect()
}

#[test]
fn every_curve_matches_its_formula_with_alpha_and_in_both_spaces() {
    let mut random = fastrand::Rng::with_seed(6);
    let mut channel = || (24.0 * random.f64() - 14.0).exp2();
    let colors: Vec<DVec3> = (0..2000).map(|_| dvec3(channel(), channel(), channel())).collect();
    for operator in TonemapOperator::ALL {
        for (space, alpha, exposure, peak) in [
            (Space::Linear, 1.0, 0.0, 1.0),
            (Space::Linear, 0.3, -2.5, 1.0),
            (Space::Gamma, 0.6, 1.0, 1.0),
            (Space::Linear, 1.0, 0.0, 4.9),
            (Space::Gamma, 0.6, -1.0, 2.0),
        ] {
            let stored = |light: DVec3| {
                let rgb = if space == Space::Gamma { light.map(linear_to_srgb) } else { light };
                (rgb * alpha).extend(alpha).as_vec4()
            };
            let input: Vec<Vec4> = colors.iter().map(|&light| stored(light)).collect();
            let actual = render(&Tonemap { operator, exposure, peak }, space, &input);
            for (&light, actual) in colors.iter().zip(actual) {
                let exposed = light * f64::from(exposure).exp2();
                let expected = stored(on_display(operator, peak.into(), exposed));
                let close = actual.abs_diff_eq(expected, 1e-4 * expected.max_element().max(1.0));
                assert!(close, "{operator:?}, {space:?}, {light}: {actual}, not {expected}");
            }
        }
    }
}

#[test]
fn greys_rise_from_black_to_white() {
    let greys = (-80..=400).map(|step| (step as f32 / 4.0).exp2());
    let ramp: Vec<Vec4> =
        [-10.0, 0.0].into_iter().chain(greys).map(|g| Vec3::splat(g).extend(1.0)).collect();
    for operator in TonemapOperator::ALL.into_iter().filter(|&o| o != TonemapOperator::None) {
        let shown = render(&plain(operator), Space::Linear, &ramp);
        assert_eq!(shown[..2], [Vec4::W; 2], "{operator:?}");
        assert!(shown.is_sorted_by(|a, b| a.y <= b.y + 1e-6), "{operator:?}");
        assert!(shown.iter().all(|c| c.max_element() <= 1.0 && (c.x - c.z).abs() < 1e-3));
        assert!(shown[ramp.len() - 1].min_element() > srgb_to_linear(254.5 / 255.0) as f32);
    }
}

#[test]
fn a_higher_peak_moves_only_highlights_and_they_rise_to_it() {
    let ramp: Vec<Vec4> =
        (-80..=400).map(|step| Vec3::splat((step as f32 / 4.0).exp2()).extend(1.0)).collect();
    for operator in TonemapOperator::ALL.into_iter().filter(|&o| o != TonemapOperator::None) {
        let standard = render(&plain(operator), Space::Linear, &ramp);
        for peak in [1.0001, 4.0, 1000.0] {
            let shown = render(&Tonemap { peak, ..plain(operator) }, Space::Linear, &ramp);
            assert!(shown.is_sorted_by(|a, b| a.y <= b.y + 1e-6 * peak), "{operator:?}, {peak}");
            for ((light, shown), standard) in ramp.iter().zip(&shown).zip(&standard) {
                let most = if light.y <= 1.0 { standard.y } else { light.y.min(peak * 1.000_001) };
                let within = (standard.y..=most).contains(&shown.y);
                assert!(within, "{operator:?}, {peak}: {light} became {shown}");
            }
            assert!(shown[ramp.len() - 1].y > 0.995 * peak, "{operator:?}, {peak}");
        }
    }
}

#[test]
fn curves_keep_their_published_promises() {
    let shown = |operator, rgb: Vec3| {
        render(&plain(operator), Space::Linear, &[rgb.extend(1.0)])[0].truncate()
    };
    // AgX puts middle grey at half the display's signal.
    assert!((shown(TonemapOperator::Agx, Vec3::splat(0.18)).y.powf(1.0 / 2.2) - 0.5).abs() < 0.005);
    // PBR Neutral gives back a base colour that was lit evenly, with its 4% of reflection.
    let base = vec3(0.7, 0.3, 0.05);
    assert!(shown(TonemapOperator::Neutral, base + 0.04).abs_diff_eq(base, 1e-6));
}

#[test]
fn light_without_alpha_survives() {
    let reinhard = plain(TonemapOperator::Reinhard);
    let shown = render(&reinhard, Space::Linear, &[Vec4::new(1.0, 3.0, 0.0, 0.0)]);
    assert!(shown[0].abs_diff_eq(Vec4::new(0.5, 0.75, 0.0, 0.0), 1e-6));
}
