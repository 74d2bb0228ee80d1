//! Finding stages, and setting their parameters from a renderer's numbers.

use vkfx::effect::Mix;
use vkfx::effects::Fill;
use vkfx::glam::{UVec2, Vec3, vec4};
use vkfx::param::{Color, Length, Value};
use vkfx::{Chain, Stage};

use crate::drawn::flat;
use crate::support::render;

#[test]
fn a_stage_is_found_by_its_effect_or_its_name() {
    let chain = Chain::from_words("fog name=blur blur blur name=soft".split(' ')).unwrap();
    let found = ["fog", "blur", "@blur", "soft", "@soft"].map(|word| chain.find(word).unwrap());
    assert_eq!(found, [0, 1, 0, 2, 2]);
    assert_eq!(
        chain.find("sofft").unwrap_err().to_string(),
        "unknown stage `sofft`; did you mean `soft`?"
    );
    assert!(chain.find("@fog").is_err());
}

#[test]
fn a_colour_in_linear_light_is_drawn_as_that_light() {
    let (mut fill, light) = (Stage::named("fill").unwrap(), vec4(0.002, 0.5, 8.0, 1.0));
    fill.set_linear_color("color", light).unwrap();
    assert!(fill.linear_color("color").unwrap().unwrap().abs_diff_eq(light, 1e-5));
    let drawn = render(&flat(UVec2::ONE, Vec3::ZERO), |g, picture| fill.apply(g, picture));
    assert!((drawn.get(UVec2::ZERO) / light - 1.0).abs().max_element() < 1e-3);
    let error = fill.set_linear_color("opacity", light).unwrap_err();
    assert_eq!(error.to_string(), "fill: parameter `opacity` is a float, not a color");
}

#[test]
fn a_length_keeps_its_unit() {
    let mut blur = Stage::named("blur").unwrap();
    for (length, text) in [(Length::Percent(1.5), "1.5%"), (Length::Pixels(3.0), "3px")] {
        blur.set_length("sigma", length).unwrap();
        assert_eq!(blur.text("sigma").unwrap().unwrap(), text);
        assert_eq!(blur.length("sigma"), Ok(Some(length)));
    }
    assert!(blur.length("opacity").is_err());
}

#[test]
fn only_a_rounding_error_is_clamped() {
    let mut blur = Stage::named("blur").unwrap();
    for (name, given, kept) in [
        ("opacity", "1.0000002", "1"),
        ("opacity", "-1e-8", "0"),
        ("sigma", "-1e-7%", "0%"),
        ("sigma", "0:-1e-7/1:2", "0s:0px/1s:2px"),
    ] {
        blur.set(name, given).unwrap();
        assert_eq!(blur.text(name).unwrap().unwrap(), kept);
    }
    blur.set_value("opacity", Value::Float(1.0_f32.next_up())).unwrap();
    assert_eq!(blur.opacity, 1.0);
    for refused in [1.00001, -0.00001, f32::NAN, f32::INFINITY] {
        assert!(blur.set_value("opacity", Value::Float(refused)).is_err(), "{refused}");
    }
}

#[test]
fn a_rounding_error_in_a_struct_is_clamped_too() {
    let above_1 = 1.0_f32.next_up();
    let fill = Fill { color: Color::rgba(-1e-8, 0.0, 0.0, above_1) };
    let mix = Mix { opacity: above_1, ..Mix::default() };
    let drawn =
        render(&flat(UVec2::ONE, Vec3::ONE), |g, picture| g.apply_mixed(&fill, mix, picture));
    assert_eq!(drawn.get(UVec2::ZERO), vec4(0.0, 0.0, 0.0, 1.0));
}
