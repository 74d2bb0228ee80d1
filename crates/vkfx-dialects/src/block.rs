//! A pass's uniform block, and the values that go into it.

use glam::{Mat4, UVec2, Vec2};
use vkfx_param::Value;

/// What a host knows about the frame, in vkfx's conventions. Each dialect converts to its own.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frame {
    /// Seconds since the start.
    pub time: f64,
    /// Seconds since the previous frame.
    pub delta: f32,
    /// Frames since the start, or since persistent buffers were last cleared.
    pub index: u32,
    /// The size of the effect's input.
    pub size: UVec2,
    /// The pointer, once it has been over the picture.
    pub mouse: Option<Mouse>,
    /// The input's camera, if it has one.
    pub camera: Option<Camera>,
}

/// The pointer. Positions are fractions of the picture's size, from its top left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mouse {
    /// Where it is.
    pub position: Vec2,
    /// Where it last was with the button down.
    pub dragged_to: Vec2,
    /// Where the button last went down, if it ever did.
    pub pressed_at: Option<Vec2>,
    /// Whether the button is down.
    pub down: bool,
    /// Whether the button went down in this frame.
    pub clicked: bool,
}

/// A camera, as vkfx's own shaders see it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// From (u, v, depth, 1), with v downwards.
    pub screen_to_view: Mat4,
    /// Where the camera is.
    pub view_to_world: Mat4,
    /// 1, or 0 where depth is reversed.
    pub far_depth: f32,
}

/// The layout of a pass's uniform block.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Block {
    vectors: usize,
}

impl Block {
    /// The most bytes in a block, which is what Vulkan guarantees.
    pub const MAX_BYTES: usize = 16 << 10;

    /// The block's contents, which are never empty. `values` has one value for each of the
    /// program's parameters, and `target` is the size of what the pass draws to.
    pub fn fill(&self, _values: &[Value], _frame: &Frame, _target: UVec2) -> Vec<[u32; 4]> {
        vec![[0; 4]; self.vectors.max(1)]
    }

    /// Whether the shader reads the pointer.
    pub fn reads_mouse(&self) -> bool {
        false
    }

    /// Whether the shader reads the camera.
    pub fn reads_camera(&self) -> bool {
        false
    }
}
