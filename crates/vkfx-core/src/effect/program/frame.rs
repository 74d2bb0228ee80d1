//! The values that a source engine gives its shaders: the time, the mouse and the camera.

use glam::{Vec2, vec2};
use vkfx_ir::{FrameInputs, Mouse, MouseParams, Program, UniformBlock};
use vkfx_param::Value;

use crate::effect::{EffectError, Graph, Params, Picture, Pointer};

/// Gathers the frame's values for the pass whose uniform block is `block`.
pub(super) fn inputs(
    program: &Program,
    block: &UniformBlock,
    effect: &impl Params,
    g: &mut Graph,
    input: Picture,
) -> Result<FrameInputs, EffectError> {
    let camera =
        if block.reads_camera { Some(input.require_camera()?) } else { input.scene.camera };
    let mouse = program.mouse.and_then(|params| {
        from_params(params, effect, input.size().as_vec2()).or_else(|| follow(g.follow_pointer()))
    });
    let settings = g.settings();
    let (time, delta, index) = (settings.time, settings.frame_seconds, settings.frame_number());
    Ok(FrameInputs { time, delta, index, size: input.size(), mouse, camera })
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

/// The mouse that the parameters describe, if one of them is set.
fn from_params(params: MouseParams, effect: &impl Params, size: Vec2) -> Option<Mouse> {
    let across = |pixels: Vec2| vec2(pixels.x, size.y - pixels.y) / size;
    let held_at = |position| Mouse {
        position,
        dragged_to: position,
        pressed_at: Some(position),
        down: true,
        clicked: false,
    };
    match [params.in_pixels, params.normalized].map(|index| index.map(|index| effect.get(index))) {
        [Some(Value::Vec2(pixels)), _] => Some(held_at(across(pixels))),
        // z and w are the position where the button was pressed. Their signs say whether it is down, and
        // whether it was clicked in this frame.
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
