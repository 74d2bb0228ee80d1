//! A Gaussian blur whose cost hardly depends on its width.
//!
//! # How it works
//!
//! A Gaussian with a sigma of up to `MAX_DIRECT_SIGMA` (about 3.8 pixels) is one dispatch of `blur.comp`,
//! which filters both axes. A wider one would need too many taps, so it runs on a *grid*: a downsampled
//! copy of the picture, whose texels are called *cells*.
//!
//! 1. **Reduce** (`reduce.comp`). Downsample with a cubic B-spline, by a factor of up to 8 in each
//!    dispatch, until the Gaussian is narrow enough for `blur.comp`. The factors are chosen to leave a
//!    sigma of about `MIN_SIGMA` cells or more, which keeps aliasing invisible.
//! 2. **Gaussian** (`blur.comp`). Blur the grid, and a margin of cells round it for the next step to read.
//! 3. **Enlarge** (`enlarge.comp`). Upsample to the picture's size, again with the cubic B-spline.
//!
//! Reducing and enlarging blur the picture too. The variances of successive filters add up, so the code
//! works in variances (sigma squared), and subtracts those of the splines from the Gaussian of step 2. The
//! result then has the requested width, whichever grid was chosen.
//!
//! # Files
//!
//! The building blocks are in `effects/shared`, because glow, bloom, drop shadow and lens flare use them
//! too. The kernels are in `shaders/blur`.
//!
//! - `shared/grid.rs` chooses the factors, dispatches `reduce.comp` and tracks the variance added so far.
//!   For bloom and lens flare it may dispatch `reduce_affine.comp`, which reads through earlier effects.
//! - `shared/gaussian.rs` chooses a variant of `blur.comp` and dispatches it.
//! - `shared/weights.rs` computes the filter's weights.
//! - `shared/rows.rs` holds the weights with which the wider variants of `blur.comp` interpolate the rows
//!   that they skip.
//! - `shared/placement.rs` maps positions in the picture to positions in a grid, and dispatches
//!   `enlarge.comp`.
//! - `shared/selection.rs` describes a brightness threshold, which the first kernel applies as it reads.
//! - `blur/variable.rs` handles the `map` parameter, which scales sigma for each pixel, with `stack.comp`
//!   and `vary.comp`.

mod variable;

use glam::Vec2;
use vkfx_core::{Blend, Effect, EffectError, Graph, Image, Layer, Picture};

use super::Blur;
use super::shared::{Grid, MAX_DIRECT_SIGMA, SPLINE_REACH, Selection};

/// The least sigma, in cells of a reduced picture, at which aliasing stays below −60 dB.
const MIN_SIGMA: f32 = 1.278;

impl Effect for Blur {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        Ok(match self.map.as_ref().map(|map| g.stored_values_of(map)) {
            Some(map) => self.scaled_by(g, input.color, map),
            None => self.of_selection(g, input.color, Selection::All),
        })
    }
}

impl Blur {
    /// Blurs the part of `image` that `selection` keeps. Glow uses this to blur only the highlights.
    pub(super) fn of_selection(&self, g: &mut Graph, image: Image, selection: Selection) -> Layer {
        let sigma = self.sigma.pixels(image.size().y);
        let variance = Vec2::splat(sigma * sigma);
        let grid = Grid::new(image, self.edge, selection);
        if sigma <= MAX_DIRECT_SIGMA {
            grid.gaussian(g, variance)
        } else {
            let grid = grid.reduce(g, variance, MIN_SIGMA).reduce_for(g, variance, MIN_SIGMA);
            let (blurred, size, placement) = grid.gaussian_to_enlarge(g, variance, SPLINE_REACH);
            let blurred = g.draw(blurred, size);
            placement.enlarge(g, blurred, image.size())
        }
    }
}
