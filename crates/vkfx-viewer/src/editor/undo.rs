//! The undo history, with one step for each finished gesture, such as a whole drag of a slider.

use std::collections::VecDeque;
use std::mem;

const MAX_STEPS: usize = 1000;

pub struct Undo<T> {
    past: VecDeque<T>,
    /// The state after the last finished gesture.
    settled: T,
    future: Vec<T>,
    /// Set this when the state changes.
    pub changed: bool,
}

impl<T: Clone> Undo<T> {
    pub fn new(state: &T) -> Self {
        Self { past: VecDeque::new(), settled: state.clone(), future: Vec::new(), changed: false }
    }

    /// Ends a gesture: records an undo step if the state has changed since the last call.
    pub fn settle(&mut self, state: &T) {
        if mem::take(&mut self.changed) {
            self.past.push_front(mem::replace(&mut self.settled, state.clone()));
            self.past.truncate(MAX_STEPS);
            self.future.clear();
        }
    }

    pub fn undo(&mut self, state: &mut T) {
        self.settle(state);
        if let Some(earlier) = self.past.pop_front() {
            self.future.push(mem::replace(&mut self.settled, earlier));
            state.clone_from(&self.settled);
        }
    }

    pub fn redo(&mut self, state: &mut T) {
        self.settle(state);
        if let Some(later) = self.future.pop() {
            self.past.push_front(mem::replace(&mut self.settled, later));
            state.clone_from(&self.settled);
        }
    }
}
