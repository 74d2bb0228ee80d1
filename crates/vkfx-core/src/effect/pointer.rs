//! The mouse, for shaders that follow it.

use glam::Vec2;

use super::Graph;

/// The mouse over a picture. Positions run from 0 to 1, from its top left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pointer {
    /// Where it was last seen.
    pub position: Option<Vec2>,
    /// The start position and the most recent position of the latest drag.
    pub drag: Option<[Vec2; 2]>,
    /// Whether its button is down.
    pub down: bool,
    /// Whether the button went down in this frame.
    pub clicked: bool,
}

impl Pointer {
    /// Updates the state for a new frame. A `position` of `None` keeps the last known position.
    pub fn advance(&mut self, position: Option<Vec2>, down: bool) {
        self.position = position.or(self.position);
        (self.down, self.clicked) = (down, down && !self.down);
        if let Some(now) = self.position.filter(|_| down) {
            let continued = self.drag.filter(|_| !self.clicked);
            self.drag = Some([continued.map_or(now, |[start, _]| start), now]);
        }
    }
}

impl Graph {
    /// Tells the effects that are applied from here on where the mouse is.
    pub fn set_pointer(&mut self, pointer: Pointer) {
        self.pointer = pointer;
    }

    /// Returns the mouse, and records that the graph depends on it.
    pub fn follow_pointer(&mut self) -> Pointer {
        self.follows_pointer = true;
        self.pointer
    }

    /// Whether an effect has asked for the mouse, so that moving it may change the picture.
    pub fn follows_pointer(&self) -> bool {
        self.follows_pointer
    }
}
