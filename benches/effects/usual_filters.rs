//! The blurs that are usually shipped, as baselines: Skia's and the dual Kawase blur.

use vkfx::glam::{UVec2, Vec2, Vec3};
use vkfx::{Graph, Image};
use vkfx_testkit::baselines::calls::{Bilinear, Kawase, LineBlur, Threshold};
use vkfx_testkit::baselines::variants::Pairs;

/// Skia halves a picture until the blur that is left is no wider than this.
const MAX_DIRECT_SIGMA: f32 = 4.0;

/// One blur from `source` to `target`, by either method.
pub struct UsualBlur {
    pub source: Image,
    pub target: Image,
    pub sigma: f32,
    /// A glow's threshold and knee. A glow blurs only the bright pixels, and adds the result to the source.
    pub glow: Option<[f32; 2]>,
}

pub type Method = fn(&UsualBlur, &mut Graph);

pub const METHODS: [(&str, Method); 2] =
    [("Skia-style", UsualBlur::like_skia), ("dual Kawase", UsualBlur::dual_kawase)];

/// Declares a pass whose shader includes `filter_pass.glsl`. It adds to `base`, if there is one.
macro_rules! filter {
    ($g:expr, $shader:ident { $($field:tt)* }, $source:expr, $target:expr, $base:expr) => {{
        let (source, target, base): (Image, Image, Option<Image>) = ($source, $target, $base);
        let (source_size, added) = (source.size().as_vec2(), base.is_some());
        let scale = source_size / target.size().as_vec2();
        let call = $shader { source, target, base, added, source_size, scale, $($field)* };
        $g.compute(stringify!($shader), call, target.size());
        target
    }};
}

/// Stretches `source` over `target` with one bilinear tap, and adds `base` if there is one.
pub fn resample(g: &mut Graph, source: Image, target: Image, base: Option<Image>) -> Image {
    filter!(g, Bilinear {}, source, target, base)
}

pub fn half_size_image(g: &mut Graph, image: Image) -> Image {
    g.color_image((image.size() + UVec2::ONE) / 2)
}

impl UsualBlur {
    /// Halves until sigma is at most 4, blurs across and down, and enlarges in one step.
    fn like_skia(&self, g: &mut Graph) {
        let halvings = (self.sigma / MAX_DIRECT_SIGMA).log2().ceil().max(0.0) as u32;
        let bright = self.bright_pixels(g, halvings > 0);
        let small = (u32::from(bright.is_some())..halvings).fold(
            bright.unwrap_or(self.source),
            |image, _| {
                let half = half_size_image(g, image);
                resample(g, image, half, None)
            },
        );
        let across = g.color_image(small.size());
        if halvings == 0 {
            line_blur(g, small, across, Vec2::X, self.sigma, None);
            line_blur(g, across, self.target, Vec2::Y, self.sigma, self.base());
            return;
        }
        // Halving is a box and enlarging is a tent. Together they add a variance of a quarter.
        let narrowed = self.sigma * small.size().as_vec2() / self.source.size().as_vec2();
        let sigma = (narrowed * narrowed - 0.25).max(Vec2::splat(0.25)).map(f32::sqrt);
        let blurred = g.color_image(small.size());
        line_blur(g, small, across, Vec2::X, sigma.x, None);
        line_blur(g, across, blurred, Vec2::Y, sigma.y, None);
        resample(g, blurred, self.target, self.base());
    }

    /// Goes down a pyramid and up again, with the taps spread so that the variance is the Gaussian's.
    fn dual_kawase(&self, g: &mut Graph) {
        let depth = self.sigma.log2().round().max(1.0) as i32;
        // A level adds a variance of 1 + 11/6 spread², in its larger picture's pixels.
        let per_level = self.sigma.powi(2) * 3.0 / (4_f32.powi(depth) - 1.0);
        let spread = ((per_level - 1.0) * 6.0 / 11.0).max(0.0).sqrt();

        let mut levels = vec![self.source];
        levels.extend(self.bright_pixels(g, true));
        while levels.len() <= depth as usize {
            let larger = levels[levels.len() - 1];
            let half = half_size_image(g, larger);
            levels.push(filter!(g, Kawase { spread, enlarges: false }, larger, half, None));
        }
        let mut image = levels.pop().expect("there is a level");
        while let Some(level) = levels.pop() {
            let (target, base) = match levels.is_empty() {
                true => (self.target, self.base()),
                false => (g.color_image(level.size()), None),
            };
            image =
                filter!(g, Kawase { spread: spread / 2.0, enlarges: true }, image, target, base);
        }
    }

    /// A glow's first pass, which also does the first halving if there is one.
    fn bright_pixels(&self, g: &mut Graph, halves: bool) -> Option<Image> {
        let ([threshold, knee], size) = (self.glow?, self.source.size());
        let bright = if halves { half_size_image(g, self.source) } else { g.color_image(size) };
        Some(filter!(g, Threshold { threshold, knee, halves }, self.source, bright, None))
    }

    fn base(&self) -> Option<Image> {
        self.glow.map(|_| self.source)
    }
}

/// One pass of a separable Gaussian, out to three sigmas.
fn line_blur(g: &mut Graph, from: Image, to: Image, along: Vec2, sigma: f32, base: Option<Image>) {
    let count = ((1.5 * sigma).ceil() as usize).min(Pairs::ALL.len());
    let weight = |k: usize| (-0.5 * (k as f32 / sigma).powi(2)).exp();
    let centre = 1.0 / (1.0 + 2.0 * (1..=2 * count).map(weight).sum::<f32>());
    let mut taps = [Vec3::ZERO; 6];
    for (k, tap) in (1..).step_by(2).zip(&mut taps[..count]) {
        let both = weight(k) + weight(k + 1);
        *tap = (along * (k as f32 + weight(k + 1) / both)).extend(both * centre);
    }
    filter!(g, LineBlur { centre, taps, pairs: Pairs::ALL[count - 1] }, from, to, base);
}
