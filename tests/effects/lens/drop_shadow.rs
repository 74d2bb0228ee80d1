use vkfx::effects::DropShadow;
use vkfx::glam::{DVec2, Vec4, dvec4, uvec2, vec4};
use vkfx::param::{Color, Length};
use vkfx::{Bitmap, Layout};
use vkfx_testkit::model::lens::{in_rectangle, rectangle_shadow};

use super::{accuracy, applied};

#[test]
fn is_the_blurred_alpha_moved_and_laid_underneath() {
    // It touches two borders, so part of its shadow comes from beyond them.
    let (corners, paint) = ([uvec2(0, 0), uvec2(41, 30)], vec4(0.5, 0.25, 0.0, 0.75));
    let input = Bitmap::from_fn(uvec2(91, 67), Layout::HALF, |at| {
        if in_rectangle(corners, at) { paint } else { Vec4::ZERO }
    });
    let cases = [
        (0.0, 7.3, 30.0),
        (1.5, 9.0, 90.0),
        (3.0, 20.0, 45.0),
        (3.5, 2.4, -100.0),
        (3.6, 0.0, 0.0),
        (6.0, 25.0, 20.0),
        (25.0, 30.0, -150.0),
        (2.0, 500.0, 0.0),
    ];
    for (sigma, distance, angle) in cases {
        let p = DropShadow {
            sigma: Length::Pixels(sigma),
            distance: Length::Pixels(distance),
            angle,
            color: Color::rgba(0.0, 0.0, 1.0, 0.8),
        };
        let fall = f64::from(distance) * DVec2::from_angle(angle.to_radians().into());
        let found = accuracy(&applied(&p, &input), |at| {
            let own = input.get(at.as_uvec2()).as_dvec4();
            let shadow = f64::from(paint.w) * rectangle_shadow(corners, sigma.into(), at - fall);
            own + (1.0 - own.w) * shadow * dvec4(0.0, 0.0, 0.8, 0.8)
        });
        assert!(found.max_error < 0.004, "{p:?}: {found:?}");
    }
}
