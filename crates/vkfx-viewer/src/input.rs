//! The keys and the pointer, as a scene sees them.

use egui::{Event, Key};
use glam::{UVec2, Vec2};

/// The time for which a key counts as held in the frame in which it is pressed. A fixed time gives every tap
/// the same effect at any frame rate.
const TAP_SECONDS: f32 = 0.05;

/// What the user has done since the last frame.
#[derive(Clone, Debug, Default)]
pub struct UserInput {
    /// The size of the viewport, in pixels. A picture of another size is scaled to fit.
    pub size: UVec2,
    /// The pointer's position, in coordinates that run from 0 to 1 across the picture.
    pub pointer: Option<Vec2>,
    /// While the picture is dragged, the pointer's movement since the last frame, in the units of `pointer`.
    pub drag: Option<Vec2>,
    /// The seconds by which the clock has advanced since the last frame. It is 0 while paused.
    pub elapsed: f32,
    /// The real seconds since the last frame, whether or not the clock is paused.
    seconds: f32,
    pressed: Vec<Key>,
    held: Vec<Key>,
    pub(super) readouts: Vec<(String, String)>,
}

impl UserInput {
    /// An input with no keys and no pointer, for running a scene without a window.
    pub fn idle(size: UVec2) -> Self {
        Self { size, ..Self::default() }
    }

    /// Keys with Ctrl are shortcuts, and are left out.
    pub(super) fn from_keyboard(ui: &egui::Ui, size: UVec2, seconds: f32) -> Self {
        let press = |event: &Event| match *event {
            Event::Key { key, pressed: true, repeat: false, modifiers, .. } => {
                (!modifiers.command).then_some(key)
            }
            _ => None,
        };
        ui.input(|state| Self {
            seconds,
            pressed: state.events.iter().filter_map(press).collect(),
            held: state.keys_down.iter().copied().filter(|_| !state.modifiers.command).collect(),
            ..Self::idle(size)
        })
    }

    /// A copy without key presses or drags, for calling the scene a second time in the same frame.
    pub(super) fn settled(&self) -> Self {
        Self { pointer: self.pointer, ..Self::idle(self.size) }
    }

    /// Whether `key` was pressed in this frame. This consumes the press, so the window's own shortcut for the
    /// key does not fire.
    pub fn pressed(&mut self, key: Key) -> bool {
        let index = self.pressed.iter().position(|&other| other == key);
        index.map(|index| self.pressed.remove(index)).is_some()
    }

    /// The seconds for which `more` was held in this frame, minus those for `less`. Multiply the result by a
    /// speed to steer a value. This consumes the presses of both keys.
    pub fn axis(&mut self, more: Key, less: Key) -> f32 {
        self.seconds_held(more) - self.seconds_held(less)
    }

    /// Shows a line in the panel for this frame, such as a value beside the keys that change it.
    pub fn readout(&mut self, label: impl Into<String>, value: impl Into<String>) {
        self.readouts.push((label.into(), value.into()));
    }

    pub(super) fn any_key_held(&self) -> bool {
        !self.held.is_empty()
    }

    fn seconds_held(&mut self, key: Key) -> f32 {
        match self.pressed.extract_if(.., |other| *other == key).count() {
            0 if self.held.contains(&key) => self.seconds,
            taps => taps as f32 * TAP_SECONDS,
        }
    }
}
