//! `composite`: where the picture goes, and how it is filtered.

use vkfx::effects::{Composite, CompositeFit};
use vkfx::glam::{UVec2, Vec2, Vec3, Vec4, uvec2, vec2};
use vkfx::{Bitmap, Layout};
use vkfx_testkit::model::{patterns, srgb_to_linear};

use crate::support::{difference, render};

const FRAME: UVec2 = uvec2(60, 40);

fn over(under: Vec4, picture: &Bitmap, composite: Composite) -> Bitmap {
    let composite = Composite { picture: Some(picture.clone().into()), ..composite };
    render(&Bitmap::from_fn(FRAME, Layout::HALF, |_| under), |g, frame| g.apply(composite, frame))
}

#[test]
fn at_its_own_size_a_picture_is_decoded_and_laid_over_pixel_for_pixel() {
    let (picture, under) =
        (patterns::traps(uvec2(21, 13), Layout::SRGB8, 1.0), Vec4::new(0.5, 0.25, 0.0, 1.0));
    let places = [
        (vec2(0.5, 0.5), vec2(0.5, 0.5), [20, 14]),
        (Vec2::ONE, Vec2::ONE, [39, 27]),
        (Vec2::ZERO, vec2(0.5, 0.0), [-10, 0]),
    ];
    for (position, anchor, [left, top]) in places {
        let expected = Bitmap::from_fn(FRAME, Layout::FLOAT, |at| {
            let inside = uvec2(at.x.wrapping_add_signed(-left), at.y.wrapping_add_signed(-top));
            let stored =
                if inside.cmplt(picture.size()).all() { picture.get(inside) } else { Vec4::ZERO };
            let light = stored.truncate().map(|code| srgb_to_linear(code.into()) as f32);
            under.lerp(light.extend(1.0), stored.w)
        });
        let output = over(under, &picture, Composite { position, anchor, ..Default::default() });
        assert!(difference(&output, &expected) < 0.001, "at {position}");
    }
}

#[test]
fn it_covers_its_rectangle_to_a_fraction_of_a_pixel() {
    let white = Bitmap::from_fn(uvec2(100, 200), Layout::HALF, |_| Vec4::ONE);
    let cases = [
        (CompositeFit::None, 0.123, vec2(12.3, 24.6)),
        (CompositeFit::None, 0.002, vec2(0.2, 0.4)),
        (CompositeFit::None, 0.0, Vec2::ZERO),
        (CompositeFit::Contain, 1.0, vec2(20.0, 40.0)),
        (CompositeFit::Cover, 0.25, vec2(15.0, 30.0)),
        (CompositeFit::Stretch, 0.55, vec2(33.0, 22.0)),
    ];
    for (fit, scale, size) in cases {
        let position = vec2(0.41, 0.52);
        let centre = position * FRAME.as_vec2();
        let expected = Bitmap::from_fn(FRAME, Layout::FLOAT, |at| {
            let overlap =
                (at + 1).as_vec2().min(centre + size / 2.0) - at.as_vec2().max(centre - size / 2.0);
            Vec4::splat(overlap.max(Vec2::ZERO).element_product())
        });
        let output =
            over(Vec4::ZERO, &white, Composite { position, fit, scale, ..Default::default() });
        assert!(difference(&output, &expected) < 0.002, "{fit:?} {scale}");
    }
}

#[test]
fn at_any_scale_a_ramp_stays_in_place_and_fine_stripes_turn_grey() {
    let size = uvec2(641, 431);
    // Stripes two and three pixels apart, each with a mean of a half.
    let picture = Bitmap::from_fn(size, Layout::HALF, |at| {
        let ramp = (at.as_vec2() + 0.5) / size.as_vec2();
        Vec3::new(ramp.x - ramp.y + 1.0, (at.x % 2) as f32, (at.y % 3) as f32 / 2.0).extend(1.0)
    });
    for scale in [0.1, 0.124, 0.126, 0.24, 0.26, 0.33, 0.49, 0.7, 2.5] {
        let output = over(Vec4::W, &picture, Composite { scale, ..Default::default() });
        for (index, pixel) in (0..).zip(output.values()) {
            let from_centre =
                uvec2(index % FRAME.x, index / FRAME.x).as_vec2() + 0.5 - FRAME.as_vec2() / 2.0;
            let across = from_centre / (scale * size.as_vec2());
            if across.abs().max_element() > 0.42 {
                continue;
            }
            assert!((pixel.x - (across.x - across.y + 1.0)).abs() < 0.004, "{scale}: {pixel}");
            // Only stripes that are too fine for the result must go.
            let stripes = [(pixel.y, 2.0), (pixel.z, 3.0)].into_iter();
            for (value, _) in stripes.filter(|(_, period)| period * scale < 1.0) {
                assert!((value - 0.5).abs() < 0.03, "{scale}: {pixel}");
            }
        }
    }
}
