//! A new size, one axis at a time.

use glam::{DVec2, IVec2, UVec2, uvec2};

use super::{Resize, ResizeFit, ResizeMethod};
use crate::generated::calls;
use crate::shader::{Variant, groups};
use crate::{Blend, Effect, EffectError, Graph, Image, Layer, Layout, Picture, Scene};

/// The threads in a group of `resize.comp`, and the lines that each takes.
const GROUP: UVec2 = uvec2(16, 8);
const LINES: u32 = 4;
/// The width of the Lanczos window, in pixels of the smaller picture.
const WINDOW: u32 = 6;
/// As in 16,384 by 16,384, so that a slip of the keyboard does not take all memory.
const MAX_PIXELS: u32 = 1 << 28;

impl Effect for Resize {
    fn layer(&self, g: &mut Graph, input: Picture, _: Blend) -> Result<Layer, EffectError> {
        let size = self.size_for(input.size());
        if Graph::check_size(size).is_err() || size.element_product() > MAX_PIXELS {
            return Err(EffectError::Invalid(format!(
                "{}x{} is too large: the limit is {} pixels a side, and {MAX_PIXELS} in all",
                size.x,
                size.y,
                Graph::MAX_SIDE,
            )));
        }
        // A mean of two depths would lie on neither surface. The camera knows no pixels.
        let depth = input.scene.depth.map(|depth| {
            if depth.size() == size {
                return depth;
            }
            let (layer, target) =
                (Self::nearest().resample(g, depth, size), g.image(size, Layout::DEPTH));
            g.draw_into(layer, target)
        });
        let layer = self.resample(g, input.color, size);
        Ok(layer.with_size(size).with_scene(Scene { depth, ..input.scene }))
    }
}

impl Resize {
    /// The size that it gives to a picture of this size.
    pub fn size_for(&self, input: UVec2) -> UVec2 {
        let input = input.as_dvec2();
        let scale = |side: Option<i32>, from: f64| side.map(|side| f64::from(side) / from);
        let scale = match (scale(self.width, input.x), scale(self.height, input.y), self.fit) {
            (Some(x), Some(y), ResizeFit::Stretch) => DVec2::new(x, y),
            (Some(x), Some(y), ResizeFit::Contain) => DVec2::splat(x.min(y)),
            (x, y, _) => DVec2::splat(x.or(y).unwrap_or(1.0)),
        };
        (input * scale * f64::from(self.factor)).round().as_uvec2().max(UVec2::ONE)
    }

    fn nearest() -> Self {
        Self { method: ResizeMethod::Nearest, ..Self::default() }
    }

    /// The layer that is `source` at this size, whatever size the parameters name.
    pub(super) fn resample(&self, g: &mut Graph, source: Image, size: UVec2) -> Layer {
        g.standby(&Self::pipelines());
        let from = source.size();
        if self.method == ResizeMethod::Nearest || from == size {
            return Self::nearest().pass(g, source, size, UVec2::X, true);
        }
        // The smaller picture between the passes is the cheaper way.
        let across_first = size.x * from.y < from.x * size.y;
        let (first, between) = match across_first {
            _ if from.x == size.x => return self.pass(g, source, size, UVec2::Y, true),
            _ if from.y == size.y => return self.pass(g, source, size, UVec2::X, true),
            true => (UVec2::X, from.with_x(size.x)),
            false => (UVec2::Y, from.with_y(size.y)),
        };
        let layer = self.pass(g, source, between, first, false);
        let between = g.draw(layer, between);
        self.pass(g, between, size, 1 - first, true)
    }

    /// Those of every pass.
    pub(super) fn pipelines() -> [Variant; 2] {
        [0, 1].map(|limits_overshoot| Variant::Kernel(&calls::RESIZE, [limits_overshoot, 0, 0, 0]))
    }

    fn pass(
        &self,
        g: &mut Graph,
        source: Image,
        size: UVec2,
        along: UVec2,
        is_last: bool,
    ) -> Layer {
        let tile = GROUP * (along + LINES * (1 - along));
        let along = along.as_ivec2();
        let part = match (self.method, along) {
            (ResizeMethod::Nearest, _) => "nearest",
            (_, IVec2::X) => "across",
            _ => "down",
        };
        let source_size = source.size().as_ivec2();
        let limits_overshoot = (self.antiring && self.method == ResizeMethod::Lanczos).into();
        let call = calls::ResizeShader {
            params: self,
            source_size,
            along,
            is_last,
            source,
            limits_overshoot,
        };
        g.expect_taps(WINDOW * (source.size() / size).max_element());
        g.kernel_layer(part, call, groups(size, tile)).with_variants(&Self::pipelines())
    }
}
