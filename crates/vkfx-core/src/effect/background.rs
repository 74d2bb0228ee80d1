//! Lets an effect that reads only the sky skip the effects that changed only the geometry.
//!
//! A scanner pulse never changes background pixels, and light rays read nothing else. So the rays can
//! sample the scanner's *input*. Nothing then needs the scanner's output as an image, and the scanner
//! fuses into the last pass of the rays.

use super::{Graph, Picture};
use crate::graph::Image;

/// Records that a picture's background pixels are the same as those of an earlier image.
#[derive(Clone, Copy, Debug)]
pub(super) struct UntouchedBackground {
    picture: PictureKey,
    earlier: Image,
}

/// All that must be the same for the record to apply: the colour, the depth and the far plane that
/// say which pixels are background, and the graph's count of overwritten images.
type PictureKey = (Image, Option<Image>, Option<f32>, u32);

impl Graph {
    /// The earliest image that has the same background pixels as `picture`. See
    /// [`Layer::sparing_background`](super::Layer::sparing_background).
    pub fn background_of(&self, picture: &Picture) -> Image {
        let known = self.untouched_background.filter(|known| known.picture == self.key(picture));
        known.map_or(picture.color, |known| known.earlier)
    }

    /// Notes that `color` was made from `input` without a change to the background.
    pub(super) fn spare_background(&mut self, input: &Picture, color: Image) {
        let (picture, earlier) =
            (self.key(&Picture { color, ..*input }), self.background_of(input));
        self.untouched_background = Some(UntouchedBackground { picture, earlier });
    }

    fn key(&self, Picture { color, scene }: &Picture) -> PictureKey {
        let far_depth = scene.camera.map(|camera| camera.far_depth());
        (*color, scene.depth, far_depth, self.graph.overwrites)
    }
}
