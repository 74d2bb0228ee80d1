//! The size of a buffer.

use glam::UVec2;
use vkfx_param::Value;

/// A buffer's width and height, which may follow the input's size and the parameters.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Size {}

impl Size {
    /// The size in texels, at least 1 each way. `values` has one value for each parameter.
    pub fn resolve(&self, input: UVec2, _values: &[Value]) -> UVec2 {
        input
    }
}
