//! `resize`, against float64 filters.

use vkfx::effect::Mix;
use vkfx::effects::{Resize, ResizeFit, ResizeMethod, ScannerPulse};
use vkfx::glam::{UVec2, Vec3, Vec4, uvec2};
use vkfx::{Bitmap, Graph, Layout, Picture, Scene};
use vkfx_testkit::model::scene::{Lens, View};
use vkfx_testkit::model::{Accuracy, Plane, patterns, resample};

use crate::support::{NOT_FINITE, difference, gpu, render};

fn to(size: UVec2, method: ResizeMethod) -> Resize {
    let [width, height] = size.as_ivec2().to_array().map(Some);
    Resize { width, height, method, ..Default::default() }
}

fn resized(input: &Bitmap, resize: Resize) -> Bitmap {
    render(input, |g, picture| g.apply(resize, picture))
}

#[test]
fn every_method_follows_its_filter() {
    let cases = [
        ([131, 75], [64, 37]),
        ([131, 75], [130, 201]),
        ([40, 30], [97, 30]),
        ([40, 90], [40, 7]),
        ([4096, 3], [1, 5]),
        ([1, 1], [70, 35]),
        ([2, 4096], [3, 4095]),
    ];
    for (from, size) in cases.map(|(from, size)| (UVec2::from(from), UVec2::from(size))) {
        let input = patterns::traps(from, Layout::HALF, 2.0);
        let rows: Vec<u32> = (0..size.y).step_by(1 + size.y as usize / 256).collect();
        for method in ResizeMethod::ALL {
            let output = resized(&input, to(size, method));
            let expected = resample::resize_rows(&Plane::of(&input), size, method, &rows);
            let accuracy = Accuracy::of_rows(&output, &rows, &expected);
            let limit = if method == ResizeMethod::Nearest { 0.0 } else { 0.002 };
            assert!(
                output.size() == size && accuracy.max_error <= limit,
                "{from} to {size}, {method:?}: {accuracy:?}"
            );
        }
    }
}

#[test]
fn sides_that_are_left_out_keep_the_shape() {
    let size = |width, height, factor, fit| {
        Resize { width, height, factor, fit, ..Default::default() }
            .size_for(uvec2(600, 400))
            .to_array()
    };
    assert_eq!(size(Some(100), None, 1.0, ResizeFit::Stretch), [100, 67]);
    assert_eq!(size(None, Some(100), 2.0, ResizeFit::Stretch), [300, 200]);
    assert_eq!(size(Some(90), Some(90), 1.0, ResizeFit::Stretch), [90, 90]);
    assert_eq!(size(Some(90), Some(90), 1.0, ResizeFit::Contain), [90, 60]);
    assert_eq!(size(None, None, 0.0001, ResizeFit::Stretch), [1, 1]);
}

#[test]
fn it_averages_light_and_no_hidden_colour() {
    let pair = |left, right| {
        Bitmap::from_fn(uvec2(16, 2), Layout::SRGB8, |at| if at.x % 2 == 0 { left } else { right })
    };
    let middle = |input: &Bitmap| {
        resized(input, Resize { factor: 0.5, ..Default::default() }).get(uvec2(4, 0)) * 255.0
    };
    // sRGB encodes a half as code 187.5.
    assert!(middle(&pair(Vec4::W, Vec4::ONE)).abs_diff_eq(Vec3::splat(187.5).extend(255.0), 0.6));
    assert!(middle(&pair(Vec4::X, Vec4::ONE)).abs_diff_eq(Vec3::splat(255.0).extend(127.5), 0.6));
}

#[test]
fn a_pixel_that_is_not_finite_counts_as_black_or_as_the_brightest() {
    for method in ResizeMethod::ALL {
        let with = |bad: f32| {
            let pixel = |at| Vec3::splat(if at == uvec2(9, 5) { bad } else { 0.25 }).extend(1.0);
            resized(&Bitmap::from_fn(uvec2(24, 16), Layout::HALF, pixel), to(uvec2(17, 40), method))
        };
        for (bad, read_as) in NOT_FINITE {
            assert_eq!(difference(&with(bad), &with(read_as)), 0.0, "{method:?} {bad}");
        }
    }
}

#[test]
fn a_highlight_gets_no_rings() {
    let is_lit = |at: UVec2| at.cmpge(uvec2(27, 21)).all() && at.cmplt(uvec2(36, 28)).all();
    let input = Bitmap::from_fn(uvec2(63, 49), Layout::HALF, |at| {
        Vec3::splat(if is_lit(at) { 500.0 } else { 0.2 }).extend(1.0)
    });
    for factor in [0.3, 0.5, 0.9, 2.0, 3.7] {
        let output = resized(&input, Resize { factor, ..Default::default() });
        // Each of the two axes may undershoot by an eighth.
        assert!(output.values().all(|pixel| pixel.x > 0.2 * 0.76), "a dark ring at {factor}");
        let middle = output.size() / 2;
        let outwards = (middle.x..output.size().x).map(|x| output.get(middle.with_x(x)).x);
        let mut ground = outwards.skip_while(|&light| light > 0.2);
        assert!(ground.all(|light| light < 0.2 * 1.27), "a bright ring at {factor}");
    }
}

#[test]
fn depth_and_the_camera_follow() {
    let scan = |from: UVec2, resize| {
        let (view, mut g) = (View::new(from, Lens::VULKAN), Graph::default());
        let scene =
            Scene { depth: Some(g.bitmap(&view.depth())), camera: Some(view.camera()), sun: None };
        let picture =
            Picture { scene, ..g.load(&Bitmap::from_fn(from, Layout::HALF, |_| Vec4::W)) };
        let picture = g.apply(resize, picture);
        let pulse = ScannerPulse { radius: Some(8.0), width: 8.0, ..Default::default() };
        let picture = g.apply(pulse, picture);
        g.download(picture, Layout::HALF);
        gpu().run(&g).unwrap().downloads.remove(0)
    };
    // The middle one of three pixels has the centre of all three.
    let expected = scan(uvec2(32, 24), Resize::default());
    let output = scan(uvec2(96, 72), Resize { width: Some(32), ..Default::default() });
    assert!(expected.values().any(|pixel| pixel != Vec4::W));
    assert!(difference(&output, &expected) < 0.002);
}

#[test]
fn what_it_cannot_do_is_refused() {
    let error = |factor, opacity| {
        let mut g = Graph::default();
        let picture = g.canvas(uvec2(600, 400));
        g.apply_mixed(
            &Resize { factor, ..Default::default() },
            Mix { opacity, ..Mix::default() },
            picture,
        );
        g.check().unwrap_err().to_string()
    };
    assert!(error(0.5, 0.5).contains("takes no `blend`, `opacity` or `mask`"));
    assert!(error(50.0, 1.0).contains("30000x20000 is too large"));
}
