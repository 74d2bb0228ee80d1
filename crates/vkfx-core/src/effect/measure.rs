//! Numbers that effects compute on the device and report to the host.

use glam::UVec2;
use vkfx_assets::Layout;

use super::Graph;
use crate::graph::{Image, MeasuredTexel};

impl Graph {
    /// One texel of four floats for an effect to write, which comes back under this name in
    /// [`Report::measurements`](crate::engine::Report::measurements). It is `None` unless the host has asked
    /// for [`Settings::measurements`](crate::Settings::measurements).
    pub fn measurement(&mut self, name: &'static str) -> Option<Image> {
        if !self.settings.measurements {
            return None;
        }
        let image = self.readback_image(UVec2::ONE, Layout::FLOAT);
        self.graph.resources[image.index()].measured =
            Some(MeasuredTexel { name, view: self.settings.view });
        Some(image)
    }
}
