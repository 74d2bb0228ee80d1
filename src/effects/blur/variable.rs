//! A blur whose sigma a map scales for each pixel: a ladder of plain blurs, to mix between.

use glam::{IVec4, UVec2, Vec2, Vec2Swizzles, Vec4, uvec2};

use super::MIN_SIGMA;
use crate::effects::Blur;
use crate::effects::shared::{Grid, Placement, SPLINE_REACH, Selection};
use crate::generated::calls;
use crate::shader::{Variant, groups};
use crate::{Graph, Image, Layer};

/// `stack.comp` takes four images, and there are two stacks.
const MAX_LEVELS: usize = 8;
/// Between the sigmas of two levels, if there are enough. Mixing then misses an edge by under 0.01.
const RATIO: f32 = 1.6;
/// The least sigma in cells, for all levels but the last. Mixing errs by more than it aliases.
const MIN_MIXED_SIGMA: f32 = 1.0;
/// The narrowest level at half size, and the widest Gaussian that `vary.comp` filters itself.
const LEAST_REDUCED: f32 = 2.0 * MIN_MIXED_SIGMA;
/// Up to here it does so with the accuracy of a plain blur.
const MAX_WITHOUT_LEVELS: f32 = 1.6;
/// Up to here the levels have the picture's size, since the last must match the plain blur.
const MAX_UNREDUCED: f32 = 2.0 * MIN_SIGMA;
/// More than the cells round two levels at half size.
const MARGINS: u32 = 32;

/// The pixels of one group of `vary.comp`, and of `stack.comp`.
const TILE: UVec2 = uvec2(16, 8);
const STACK_TILE: UVec2 = uvec2(32, 16);

/// A blur of the whole picture, to be enlarged.
struct Level {
    image: Image,
    placement: Placement,
}

impl Blur {
    pub(super) fn scaled_by(&self, g: &mut Graph, source: Image, map: Image) -> Layer {
        let sigma = self.sigma.pixels(source.size().y);
        let sigmas = ladder(sigma);
        let mut levels = self.levels(g, source, &sigmas);
        let [evens, odds] =
            [0, 1].map(|odd| stack(g, levels.iter_mut().skip(odd).step_by(2).collect()));
        let place = |level: &Level| Vec4::from((level.placement.scale, level.placement.offset));
        let places: Vec<f32> = levels.iter().flat_map(|level| place(level).to_array()).collect();

        g.standby(&Selection::All.reductions(g));
        g.standby(&Selection::All.gaussians(g));
        g.standby(&[Variant::Kernel(&calls::STACK, Default::default())]);
        let (least, last_level) = (sigmas.first().copied(), sigmas.len() as f32 - 1.0);
        let vary = calls::Vary {
            map_size: map.size().as_vec2(),
            edge: self.edge as i32,
            sigma,
            least: least.unwrap_or(f32::MAX),
            levels_per_octave: least.map_or(0.0, |least| last_level / (sigma / least).log2()),
            last_level,
            is_reduced: sigma > MAX_UNREDUCED,
            places: &places,
            source,
            map,
            evens,
            odds,
        };
        g.kernel_layer("vary", vary, groups(source.size(), TILE))
    }

    /// Each is made on the coarsest grid that keeps it accurate, from the grid of the one before.
    fn levels(&self, g: &mut Graph, source: Image, sigmas: &[f32]) -> Vec<Level> {
        let whole = Grid::new(source, self.edge, Selection::All);
        if sigmas.last().is_some_and(|&sigma| sigma <= MAX_UNREDUCED) {
            let level = |&sigma: &f32| {
                let layer = whole.gaussian(g, Vec2::splat(sigma * sigma));
                Level { image: g.draw(layer, source.size()), placement: Placement::PIXELS }
            };
            return sigmas.iter().map(level).collect();
        }

        let (size, mut grid) = (source.size(), whole);
        let is_crowded = size.min_element() + MARGINS > size.max_element().max(Graph::SAFE_SIDE);
        let level = |(index, &sigma): (usize, &f32)| {
            let variance = Vec2::splat(sigma * sigma);
            let least = if index + 1 == sigmas.len() { MIN_SIGMA } else { MIN_MIXED_SIGMA };
            // This level lies beside the first, where there may be no room for another half.
            if index == 2 && is_crowded {
                grid = whole;
            }
            if sigma * grid.cells().1.scale.max_element() >= 2.0 * least {
                grid = grid.reduce(g, variance, least).reduce_for(g, variance, least);
            }
            let (layer, size, placement) = grid.gaussian_to_enlarge(g, variance, SPLINE_REACH);
            Level { image: g.draw(layer, size), placement }
        };
        sigmas.iter().enumerate().map(level).collect()
    }
}

/// The sigmas of the levels, evenly spaced on a log scale up to `sigma`: none, or at least two.
fn ladder(sigma: f32) -> Vec<f32> {
    if sigma <= MAX_WITHOUT_LEVELS {
        return Vec::new();
    }
    if sigma <= MAX_UNREDUCED {
        return vec![sigma / RATIO, sigma];
    }
    let span = sigma / LEAST_REDUCED;
    let steps = (span.log(RATIO).ceil() as usize).min(MAX_LEVELS - 1);
    (0..=steps).map(|step| LEAST_REDUCED * span.powf(step as f32 / steps as f32)).collect()
}

/// One image with all these levels, whose placements then refer to it.
fn stack(g: &mut Graph, mut levels: Vec<&mut Level>) -> Option<Image> {
    let largest = levels.first()?.image;
    if levels.len() == 1 {
        return Some(largest);
    }
    // To stay within the picture's size, the others make a row along the largest's longer side.
    let aside = if largest.size().x < largest.size().y { UVec2::X } else { UVec2::Y };
    let (mut size, mut places, mut images) = (UVec2::ZERO, [IVec4::ZERO; 4], [None; 4]);
    let mut corner = UVec2::ZERO;
    for (index, Level { image, placement }) in
        levels.iter_mut().map(|level| &mut **level).enumerate()
    {
        places[index] = (corner.as_ivec2(), image.size().as_ivec2()).into();
        images[index] = Some(*image);
        placement.offset += corner.as_vec2();
        size = size.max(corner + image.size());
        corner += image.size() * if index == 0 { aside } else { aside.yx() };
    }
    let ([first, second, third, fourth], target) = (images, g.color_image(size));
    let call = calls::Stack { places, first, second, third, fourth, target };
    g.dispatch("stack", call, groups(size, STACK_TILE));
    Some(target)
}
