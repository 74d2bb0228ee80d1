//! The floor's texture, filtered as a GPU would: tiles with dark joints, and noise at three scales.

use vkfx::glam::{Vec2, Vec3, Vec3Swizzles, vec2};

use super::random::Random;

const TEXELS: usize = 512;
const LEVELS: usize = TEXELS.ilog2() as usize + 1;
const TEXELS_PER_METRE: f32 = 128.0;
const TILE: usize = 64;
const JOINT: usize = 3;

/// A square of texels that repeats.
struct Level {
    side: usize,
    texels: Vec<f32>,
}

impl Level {
    fn from_fn(side: usize, mut texel: impl FnMut(usize, usize) -> f32) -> Self {
        Self { side, texels: (0..side * side).map(|i| texel(i % side, i / side)).collect() }
    }

    /// The coordinates repeat at 1. They must be at least 1, since casts round towards zero.
    fn bilinear(&self, at: Vec2) -> f32 {
        let at = at * self.side as f32 - 0.5;
        let (x, y, last) = (at.x as usize, at.y as usize, self.side - 1);
        let [top, bottom] = [y, y + 1].map(|y| {
            let row = &self.texels[(y & last) * self.side..];
            row[x & last] + (row[(x + 1) & last] - row[x & last]) * (at.x - x as f32)
        });
        top + (bottom - top) * (at.y - y as f32)
    }
}

pub struct Texture(Vec<Level>);

impl Texture {
    pub fn new(random: &mut Random) -> Self {
        let noise: Vec<_> = (1..LEVELS)
            .map(|level| Level::from_fn(TEXELS >> level, |_, _| random.between(-1.0, 1.0)))
            .collect();
        let noise_of = |texels: usize| &noise[texels.ilog2() as usize - 1];
        let finest = Level::from_fn(TEXELS, |x, y| {
            let shade = noise_of(TILE).texels[y / TILE * (TEXELS / TILE) + x / TILE];
            let tile = if x % TILE < JOINT || y % TILE < JOINT { 0.1 } else { 0.5 + 0.2 * shade };
            let at = 1.0 + vec2(x as f32, y as f32) / TEXELS as f32;
            let grain = [(2, 0.35), (4, 0.3), (16, 0.2)]
                .map(|(texels, weight)| weight * noise_of(texels).bilinear(at));
            tile * (1.0 + grain.iter().sum::<f32>())
        });
        let halve = |finer: &Level| {
            let side = finer.side / 2;
            let centre = |x, y| 1.0 + (vec2(x as f32, y as f32) + 0.5) / side as f32;
            (side > 0).then(|| Level::from_fn(side, |x, y| finer.bilinear(centre(x, y))))
        };
        Self(std::iter::successors(Some(finest), halve).collect())
    }

    /// Trilinear, with three anisotropic taps. The point and the ray are in the floor's own axes, and `width`
    /// is that of the ray's cone there, in metres.
    pub fn sample(&self, point: Vec3, ray: Vec3, width: f32) -> f32 {
        let scale = TEXELS_PER_METRE / TEXELS as f32;
        let across = width * scale;
        let along = across / (-ray.normalize().y).max(0.05);
        let size = across.max(along / 3.0);
        let level = (size * TEXELS as f32).log2().clamp(0.0, (LEVELS - 2) as f32);
        let (finer, share) = (level as usize, level.fract());
        let step = ray.xz().normalize() * (along - size) / 2.0;
        let taps = [-1.0, 0.0, 1.0].map(|tap| {
            let at = 8.0 + point.xz() * scale + tap * step;
            self.0[finer].bilinear(at) * (1.0 - share) + self.0[finer + 1].bilinear(at) * share
        });
        taps.iter().sum::<f32>() / 3.0
    }
}
