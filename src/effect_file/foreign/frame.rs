//! The values that a shader's home would give it: the time, the mouse and the camera.

use glam::{Vec2, vec2};
use vkfx_dialects::{Camera, Dialect, Frame, Mouse};
use vkfx_param::{Kind, OwnedParam, Value};

use super::Foreign;
use crate::{EffectError, Graph, Params, Picture, Pointer};

pub(super) fn of(effect: &Foreign, g: &mut Graph, input: Picture) -> Result<Frame, EffectError> {
    let loaded = &effect.loaded;
    let reads_camera = loaded.program.passes.iter().any(|pass| pass.block.reads_camera());
    let camera = if reads_camera { Some(input.require_camera()?) } else { input.scene.camera };
    let mouse = loaded.mouse.as_ref().and_then(|params| {
        params.given(effect, input.size().as_vec2()).or_else(|| follow(g.follow_pointer()))
    });
    let settings = g.settings();
    Ok(Frame {
        time: settings.time,
        delta: settings.frame_seconds,
        index: settings.frame_number(),
        size: input.size(),
        mouse,
        camera: camera.map(|camera| Camera {
            screen_to_view: camera.screen_to_view(),
            view_to_world: camera.view_to_world(),
            far_depth: camera.far_depth(),
        }),
    })
}

fn follow(Pointer { position, drag, down, clicked }: Pointer) -> Option<Mouse> {
    let position = position?;
    Some(Mouse {
        position,
        dragged_to: drag.map_or(position, |[_, end]| end),
        pressed_at: drag.map(|[start, _]| start),
        down,
        clicked,
    })
}

/// The positions of the parameters that stand in for the pointer.
pub(super) struct MouseParams {
    /// In vkfx's terms, like the position of any effect.
    across: Option<usize>,
    /// The home's own uniform.
    in_pixels: Option<usize>,
}

impl MouseParams {
    /// Appends them, unless the shader has taken their names.
    pub fn declare(dialect: Dialect, params: &mut Vec<OwnedParam>) -> Self {
        let mut add = |name: &str, kind, range, about: &str| {
            let (name, about) = (String::from(name), about.into());
            let is_free = params.iter().all(|other| other.name != name);
            let param = OwnedParam { name, about, kind, choices: Vec::new(), default: None, range };
            params.extend(is_free.then_some(param));
            is_free.then(|| params.len() - 1)
        };
        let about = "Holds the mouse down here, from 0 to 1 from the top left. If left out, it is \
                     the viewer's pointer.";
        let across = add("mouse", Kind::Vec2, Some([-1.0, 2.0]), about);
        let (name, kind) = match dialect {
            Dialect::Shadertoy => ("iMouse", Kind::Vec4),
            _ => ("u_mouse", Kind::Vec2),
        };
        let about = "The mouse as the shader gets it, in pixels from the bottom left.";
        Self { across, in_pixels: add(name, kind, None, about) }
    }

    fn given(&self, effect: &Foreign, size: Vec2) -> Option<Mouse> {
        let across = |pixels: Vec2| vec2(pixels.x, size.y - pixels.y) / size;
        let held_at = |position| Mouse {
            position,
            dragged_to: position,
            pressed_at: Some(position),
            down: true,
            clicked: false,
        };
        match [self.in_pixels, self.across].map(|index| index.map(|index| effect.get(index))) {
            [Some(Value::Vec2(pixels)), _] => Some(held_at(across(pixels))),
            // The last two are where the button went down, and their signs are its state.
            [Some(Value::Vec4(pixels)), _] => Some(Mouse {
                pressed_at: Some(across(vec2(pixels.z, pixels.w).abs())),
                down: pixels.z > 0.0,
                clicked: pixels.w > 0.0,
                ..held_at(across(vec2(pixels.x, pixels.y)))
            }),
            [_, Some(Value::Vec2(position))] => Some(held_at(position)),
            _ => None,
        }
    }
}
