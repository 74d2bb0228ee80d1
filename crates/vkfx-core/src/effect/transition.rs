//! How parameters behave when two looks are blended.

use super::{Graph, Picture};
use crate::generated::calls;

/// How a parameter gets from its value in one chain to its value in another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Transition {
    /// Through the values between, if its type has any. Otherwise it switches.
    Interpolate,
    /// In one step, halfway through the blend.
    Switch,
    /// The effect is applied to the same input once with each value, and one fades out as the other fades in.
    CrossFade,
}

impl Graph {
    /// Combines two results of the same `original` by adding up what each has changed. If their opacities
    /// add up to 1, this is a cross-fade between them.
    pub fn add_changes(&mut self, original: Picture, [first, second]: [Picture; 2]) -> Picture {
        for result in [first, second] {
            self.require_size("result to cross-fade", Some(result.color), original.size());
        }
        let call = calls::AddChange { original: original.color, other: first.color };
        let mut layer = self.step_layer("cross-fade", call);
        layer.node.input = Some(second.color);
        // The pass is declared even where it is then culled, so that its pipeline is prepared.
        let color = self.draw(layer, original.size());
        self.scene_data.pass_on(second.color, color);
        match [first, second].map(|result| result.color == original.color) {
            [true, _] => second,
            [_, true] => first,
            _ => Picture { color, ..second },
        }
    }
}
