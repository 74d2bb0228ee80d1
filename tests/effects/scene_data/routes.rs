use vkfx::effect::Mix;
use vkfx::effects::Fill;
use vkfx::glam::{UVec2, Vec4, vec4};
use vkfx::param::Color;
use vkfx::{Bitmap, Chain, Format, Graph, Layout, Source};

use super::{SIZE, data, values};
use crate::drawn::full_precision_at;
use crate::support::{difference, render_with};

const ROUTES: usize = 4;

fn by_route(g: &mut Graph, bitmap: &Bitmap, route: usize) -> Source {
    let (image, picture) = (g.bitmap(bitmap), g.load(bitmap));
    g.name_picture("given", picture);
    let sources: [_; ROUTES] =
        [bitmap.clone().into(), image.into(), picture.into(), Source::Named("given".into())];
    sources[route].clone()
}

#[test]
fn a_mask_of_one_channel_is_its_value_by_every_route() {
    for (format, value) in [(Format::R8, 1.0), (Format::R8, 0.2), (Format::RF16, 0.5)] {
        let mask = data(SIZE, format, |_| Vec4::splat(value));
        for route in 0..ROUTES {
            let drawn = values(|g| {
                let (source, canvas) = (by_route(g, &mask, route), g.canvas(SIZE));
                let mix = Mix { mask: Some(g.stored_values_of(&source)), ..Mix::default() };
                g.apply_mixed(&Fill { color: Color::rgb(1.0, 1.0, 1.0) }, mix, canvas).color
            });
            let expected = data(SIZE, Format::RgbaF32, |_| Vec4::splat(value));
            assert!(difference(&drawn, &expected) < 1e-6, "{format:?} by route {route}");
        }
    }
}

#[test]
fn a_map_keeps_its_values_by_every_route() {
    for format in [Format::RgF16, Format::RgbaF16, Format::RgbaF32, Format::Rg16Snorm] {
        let map = data(SIZE, format, |_| vec4(-0.5, 0.25, 2.0, 0.5));
        for route in 0..ROUTES {
            let read = values(|g| {
                let source = by_route(g, &map, route);
                g.stored_values_of(&source)
            });
            assert!(difference(&read, &map) < 1e-6, "{format:?} by route {route}");
        }
    }
}

/// Presets rely on it, whatever the format of their input.
#[test]
fn a_chains_input_is_still_a_mask_as_its_png_would_be() {
    let chain = Chain::from_words(["fill", "color=#ffffff", "mask=@input"]).unwrap();
    let grey = data(SIZE, Format::RgbaF32, |_| vec4(0.25, 0.25, 0.25, 1.0));
    let drawn = render_with(full_precision_at(0.0), &grey, Layout::FLOAT, |g, picture| {
        chain.apply(g, picture)
    });
    let expected = 0.25 + 0.75 * vkfx_testkit::model::linear_to_srgb(0.25);
    assert!((f64::from(drawn.get(UVec2::ZERO).x) - expected).abs() < 1e-4);
}
