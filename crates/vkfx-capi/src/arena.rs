//! Keeps alive what C is given pointers to.

use std::any::Any;
use std::ffi::c_char;
use std::ptr;

/// Its pointers stay valid when it moves, until it is dropped.
#[derive(Default)]
pub struct Arena(Vec<Box<dyn Any>>);

impl Arena {
    /// The first value, or null if there is none, and the count.
    pub fn array<T: 'static>(&mut self, values: Vec<T>) -> (*const T, usize) {
        let first = if values.is_empty() { ptr::null() } else { values.as_ptr() };
        let count = values.len();
        self.0.push(Box::new(values));
        (first, count)
    }

    pub fn text(&mut self, text: &str) -> *const c_char {
        self.array(c_string(text)).0
    }

    /// An array of whatever `convert` makes of each item, with the help of this arena.
    pub fn convert<I, T: 'static>(
        &mut self,
        items: impl IntoIterator<Item = I>,
        mut convert: impl FnMut(&mut Self, I) -> T,
    ) -> (*const T, usize) {
        let values = items.into_iter().map(|item| convert(self, item)).collect();
        self.array(values)
    }
}

/// The bytes of a text, and a final 0.
pub fn c_string(text: &str) -> Vec<c_char> {
    text.bytes().chain([0]).map(|byte| byte as c_char).collect()
}
