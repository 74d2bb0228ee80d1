//! What a render tells the user although it succeeds.

use std::sync::{Arc, Mutex};

use crate::threads::lock;

/// Collects one-line notes from all of a job's threads. Clones share the list.
#[derive(Clone, Debug, Default)]
pub(super) struct Notes(Arc<Mutex<Vec<String>>>);

impl Notes {
    /// Adds a note, unless an earlier frame has added the same one.
    pub fn add(&self, note: String) {
        let mut notes = lock(&self.0);
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    pub fn take(&self) -> Vec<String> {
        std::mem::take(&mut lock(&self.0))
    }
}
