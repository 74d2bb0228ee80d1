//! A pass's uniform block, and the values that go into it.

use glam::{Mat4, UVec2, Vec2, Vec4};
use vkfx_param::{Color, Value};

use crate::text::types::{Scalar, Type};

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

/// The members with which every block starts, in the order of [`standard_values`].
pub(crate) const STANDARD_MEMBERS: &str = "
    float vkfx_time, vkfx_delta; int vkfx_frame; float vkfx_far_depth;
    vec2 vkfx_size, vkfx_pointer;
    vec2 vkfx_dragged_to, vkfx_pressed_at;
    bool vkfx_has_pointer, vkfx_was_pressed, vkfx_is_down, vkfx_is_clicked;
    mat4 vkfx_screen_to_view, vkfx_view_to_screen, vkfx_view_to_world, vkfx_world_to_view;
";
const STANDARD_VECTORS: usize = 20;

/// The layout of a pass's uniform block: the frame's values, then the parameters that it reads.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Block {
    pub(crate) members: Vec<Member>,
    pub(crate) reads_mouse: bool,
    pub(crate) reads_camera: bool,
}

/// A parameter in a block. Each scalar, vector, column or element has 16 bytes to itself.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Member {
    pub parameter: usize,
    pub ty: Type,
    pub elements: usize,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    AsGiven,
    /// An sRGB colour, in linear light.
    Linear,
    /// Whether an optional parameter is set.
    IsSet,
}

impl Block {
    /// The most bytes in a block, which is what Vulkan guarantees.
    pub const MAX_BYTES: usize = 16 << 10;

    /// The block's contents, which are never empty. `values` has one value for each of the
    /// program's parameters, and `target` is the size of what the pass draws to.
    pub fn fill(&self, values: &[Value], frame: &Frame, target: UVec2) -> Vec<[u32; 4]> {
        let mut vectors = standard_values(frame, target);
        for member in &self.members {
            member.write(values.get(member.parameter).unwrap_or(&Value::Unset), &mut vectors);
        }
        vectors
    }

    /// Whether the shader reads the pointer.
    pub fn reads_mouse(&self) -> bool {
        self.reads_mouse
    }

    /// Whether the shader reads the camera.
    pub fn reads_camera(&self) -> bool {
        self.reads_camera
    }

    /// The offset of a member, which is added if it is new.
    pub(crate) fn place(&mut self, member: Member) -> usize {
        let index = self.members.iter().position(|known| *known == member);
        let before = &self.members[..index.unwrap_or(self.members.len())];
        let offset = 16 * (STANDARD_VECTORS + before.iter().map(Member::vectors).sum::<usize>());
        self.members.extend(index.is_none().then_some(member));
        offset
    }
}

impl Member {
    pub fn vectors(&self) -> usize {
        self.ty.columns * self.elements
    }

    /// A list that is too short is made up with zeros.
    fn write(&self, value: &Value, vectors: &mut Vec<[u32; 4]>) {
        let mut numbers = numbers(value);
        match self.form {
            Form::AsGiven => {}
            Form::IsSet => numbers = vec![f64::from(*value != Value::Unset)],
            Form::Linear => numbers.chunks_mut(self.ty.rows).for_each(|color| {
                for channel in color.iter_mut().take(3) {
                    *channel = Color(Vec4::splat(*channel as f32)).linear().x.into();
                }
            }),
        }
        let mut words = numbers.into_iter().map(|number| match self.ty.scalar {
            Scalar::Bool => u32::from(number != 0.0),
            Scalar::Int | Scalar::Uint => number as i64 as u32,
            Scalar::Float => (number as f32).to_bits(),
        });
        for _ in 0..self.vectors() {
            let mut vector = [0; 4];
            vector[..self.ty.rows].fill_with(|| words.next().unwrap_or(0));
            vectors.push(vector);
        }
    }
}

/// The numbers in a parameter's value.
pub(crate) fn numbers(value: &Value) -> Vec<f64> {
    match value {
        Value::Bool(bool) => vec![f64::from(*bool)],
        Value::Int(int) => vec![f64::from(*int)],
        Value::Float(float) => vec![f64::from(*float)],
        Value::Vec2(vector) => vector.as_dvec2().to_array().into(),
        Value::Vec3(vector) => vector.as_dvec3().to_array().into(),
        Value::Vec4(vector) | Value::Color(Color(vector)) => vector.as_dvec4().to_array().into(),
        Value::List(list) => list.to_vec(),
        _ => Vec::new(),
    }
}

fn standard_values(frame: &Frame, target: UVec2) -> Vec<[u32; 4]> {
    let camera = frame.camera.unwrap_or(Camera {
        screen_to_view: Mat4::IDENTITY,
        view_to_world: Mat4::IDENTITY,
        far_depth: 1.0,
    });
    let mouse = frame.mouse.unwrap_or_default();
    // From the bottom left, and rounded so that a whole pixel survives having been a fraction.
    let pixels =
        |at: Vec2| (Vec2::new(at.x, 1.0 - at.y) * frame.size.as_vec2() * 256.0).round() / 256.0;
    let pair = |first: Vec2, second: Vec2| [first.x, first.y, second.x, second.y].map(f32::to_bits);
    let [time, delta, far] = [frame.time as f32, frame.delta, camera.far_depth].map(f32::to_bits);
    let mut vectors = vec![
        [time, delta, frame.index, far],
        pair(target.as_vec2(), pixels(mouse.position)),
        pair(pixels(mouse.dragged_to), pixels(mouse.pressed_at.unwrap_or_default())),
        [frame.mouse.is_some(), mouse.pressed_at.is_some(), mouse.down, mouse.clicked]
            .map(u32::from),
    ];
    for matrix in [camera.screen_to_view, camera.view_to_world] {
        let columns = [matrix, matrix.as_dmat4().inverse().as_mat4()].map(|m| m.to_cols_array_2d());
        vectors.extend(columns.into_iter().flatten().map(|column| column.map(f32::to_bits)));
    }
    vectors
}
