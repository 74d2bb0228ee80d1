//! Which earlier image has the same background as a picture.

use super::{Graph, Image, Picture};

/// The last picture that an effect made without touching its background.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spared {
    picture: Identity,
    earlier: Image,
}

/// A picture's colour, and all that says which of its pixels are background.
type Identity = (Image, Option<Image>, Option<f32>);

fn identity(Picture { color, scene }: &Picture) -> Identity {
    (*color, scene.depth, scene.camera.map(|camera| camera.far_depth()))
}

impl Graph {
    /// An image that equals the picture wherever that is background.
    ///
    /// It is the earliest such image. So an effect that samples only the background need not wait
    /// for the effects that changed only the geometry, and they can join its last pass.
    pub(crate) fn background_of(&self, picture: &Picture) -> Image {
        let known = self.spared.filter(|spared| spared.picture == identity(picture));
        known.map_or(picture.color, |spared| spared.earlier)
    }

    pub(super) fn spare_background(&mut self, input: &Picture, color: Image) {
        let picture = identity(&Picture { color, ..*input });
        self.spared = Some(Spared { picture, earlier: self.background_of(input) });
    }
}
