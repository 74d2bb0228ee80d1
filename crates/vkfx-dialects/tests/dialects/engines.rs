//! Which dialect a file is in, and what its source engine decides.

use glam::UVec2;
use vkfx_assets::{Alpha, Format, Space};
use vkfx_ir::Dialect::{Glsl, Godot3, Godot4, Isf, Love, Shadertoy, Transition};
use vkfx_ir::{BlendEquation, Fallback, Filter, ImageOrigin, ImageSource, Wrap};
use vkfx_param::Value;

use crate::support::{SAMPLES, open, pictures, plain, program, program_of, raster};

const IMAGE: &str = "void mainImage(out vec4 c, vec2 p) { c = vec4(p, 0, 1); }";

#[test]
fn each_dialect_is_told_by_its_contents() {
    let expected = [
        (Shadertoy, ImageOrigin::BottomLeft, Space::Gamma, Alpha::Ignored),
        (Love, ImageOrigin::TopLeft, Space::Gamma, Alpha::Straight),
        (Godot3, ImageOrigin::BottomLeft, Space::Gamma, Alpha::Straight),
        (Godot4, ImageOrigin::TopLeft, Space::Linear, Alpha::Straight),
        (Isf, ImageOrigin::BottomLeft, Space::Gamma, Alpha::Straight),
        (Glsl, ImageOrigin::BottomLeft, Space::Gamma, Alpha::Straight),
        (Transition, ImageOrigin::BottomLeft, Space::Gamma, Alpha::Straight),
        (Shadertoy, ImageOrigin::BottomLeft, Space::Gamma, Alpha::Ignored),
    ];
    for (text, expected) in SAMPLES.into_iter().zip(expected) {
        let program = program(text);
        assert_eq!(
            (
                program.dialect,
                program.raster_output.origin,
                program.raster_output.space,
                program.raster_output.alpha
            ),
            expected
        );
    }
}

#[test]
fn another_dialects_words_do_not_mislead() {
    let host = "out vec4 o; void main() { mainImage(o, gl_FragCoord.xy); }";
    let port = "vec4 effect(vec4 c, Image t, vec2 uv, vec2 p) { mainImage(c, p); return c; }";
    let cases = [
        (format!("// shader_type canvas_item; void main()\n{IMAGE}"), Shadertoy),
        (format!("vec4 effect(vec2 p) {{ return p.xyxy; }} {IMAGE}"), Shadertoy),
        (format!("vec4 transition(vec2 p) {{ return p.xyxy; }} {IMAGE}"), Shadertoy),
        (format!("{IMAGE}\n#if 0\nvoid main() {{}}\n#endif"), Shadertoy),
        ("#define main() mainImage(out vec4 c, vec2 p)\nvoid main() {}".into(), Shadertoy),
        (format!("{IMAGE} {host}"), Shadertoy),
        (format!("uniform float iTime; {IMAGE} {host}"), Glsl),
        (format!("{IMAGE} {port}"), Love),
("vec4 mainImage(vec2 p) { return p.xyxy; } vec4 transition(vec2 p) { return mainImage(p); }".into(), Transition),
        (plain("/* { not JSON } */", "1"), Glsl),
    ];
    for (text, dialect) in cases {
        assert_eq!(program(&text).dialect, dialect, "{text}");
    }
    for text in
        ["", "Some prose (with a bracket", "float f() { return 1.; }", r#"{"a": 1}"#, "[a]\nb = 1"]
    {
        assert!(open(&[("a.glsl", text)]).unwrap().is_none(), "{text}");
    }
}

#[test]
fn godots_version_comes_from_words_then_the_project_then_the_extension() {
    let either = "shader_type canvas_item; const float PI = 3.; void fragment() { COLOR.r = PI; }";
    let four = "shader_type canvas_item; uniform sampler2D SCREEN_TEXTURE : hint_screen_texture;
        void fragment() { COLOR = texture(SCREEN_TEXTURE, SCREEN_UV); }";
    let three = "shader_type canvas_item; void fragment() { COLOR = texture(SCREEN_TEXTURE, UV); }";
    let old_project = ("project.godot", "config_version=4");
    assert_eq!(program_of(&[("a.shader", four), old_project]).dialect, Godot4);
    assert_eq!(program_of(&[("a.gdshader", three)]).dialect, Godot3);
    assert_eq!(program_of(&[("fx/a.gdshader", either), old_project]).dialect, Godot3);
    assert_eq!(program_of(&[("a.shader", either)]).dialect, Godot3);
    assert_eq!(program_of(&[("a.gdshader", either)]).dialect, Godot4);
}

#[test]
fn godot_includes_start_from_the_project() {
    let shader = "shader_type canvas_item;\n#include \"res://lib/k.gdshaderinc\"";
    let files =
        [("fx/a.gdshader", shader), ("project.godot", ""), ("lib/k.gdshaderinc", "uniform int k;")];
    assert_eq!(program_of(&files).params[0].name, "k");
}

#[test]
fn a_canvas_item_is_a_sprite_or_lies_over_the_input() {
    let cases = [
        ("", "COLOR = texture(TEXTURE, UV);", BlendEquation::Replace),
        ("", "COLOR.a *= 0.5;", BlendEquation::Replace),
        ("", "if (UV.x > 0.5) { COLOR = vec4(1); }", BlendEquation::Replace),
        ("", "COLOR = vec4(0, 0, 0, UV.x);", BlendEquation::Over),
        (
            "uniform sampler2D s : hint_screen_texture;",
            "COLOR.r = texture(s, UV).g;",
            BlendEquation::Over,
        ),
        ("render_mode unshaded, blend_mul;", "COLOR = vec4(UV, UV);", BlendEquation::Multiply),
    ];
    for (start, body, blend) in cases {
        let text = format!("shader_type canvas_item; {start} void fragment() {{ {body} }}");
        assert_eq!(program(&text).raster_output.blend, blend, "{body}");
    }
}

#[test]
fn godots_hints_set_up_its_samplers() {
    let program = program(
        "shader_type spatial; render_mode unshaded;
        uniform sampler2D a; uniform sampler2D unread;
        uniform sampler2D b : source_color, hint_default_black, filter_nearest, repeat_disable;
        void vertex() { POSITION = vec4(VERTEX.xy, 1.0, 1.0); }
        void fragment() { ALBEDO = texture(a, UV).rgb + texture(b, UV).rgb; }",
    );
    let samplers =
        raster(&program, 0).samplers.iter().map(|s| (s.space, s.filter, s.mipmaps, s.wrap));
    let expected = [
        (Space::Gamma, Filter::Linear, true, Wrap::Repeat),
        (Space::Linear, Filter::Nearest, false, Wrap::Clamp),
    ];
    assert_eq!(samplers.collect::<Vec<_>>(), expected);
    assert_eq!(pictures(&program), [("a", "white".into()), ("b", "black".into())]);
    assert!(!raster(&program, 0).block.reads_camera);
}

#[test]
fn godots_stages_leave_out_each_others_functions() {
    program(
        "shader_type canvas_item; varying flat int side; varying mat2 turn;
        float edge(float x) { return fwidth(x); }
        void vertex() { side = 1; VERTEX += INSTANCE_CUSTOM.xy; }
        void fragment() { turn[0].x = edge(UV.x); if (side < 1) discard; COLOR.rg = turn * UV; }
        void light() { LIGHT = LIGHT_COLOR; }",
    );
}

#[test]
fn the_input_goes_to_the_picture_that_a_shader_works_on() {
    let toy =
        "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel2, p) + texture(iChannel1, p); }";
    let viewer = plain(
        "uniform sampler2D grain, u_tex0; uniform vec2 u_tex0Resolution;",
        "texture2D(grain, u_tex0Resolution) + texture2D(u_tex0, vec2(0))",
    );
    let isf = r#"/*{ "INPUTS": [{ "NAME": "mask", "TYPE": "image" },
        { "NAME": "inputImage", "TYPE": "image" }] }*/ void main() {}"#;
    for (text, name) in [(toy, "iChannel1"), (&viewer, "u_tex0"), (isf, "inputImage")] {
        let program = program(text);
        let inputs = pictures(&program).into_iter().filter(|(_, fallback)| fallback == "the input");
        assert_eq!(inputs.map(|(name, _)| name).collect::<Vec<_>>(), [name]);
        assert_eq!((program.pictures().count(), program.params.len()), (2, 2));
    }
}

#[test]
fn isf_buffers_follow_the_size_and_the_inputs() {
    let program = program(
        r#"/*{ "INPUTS": [{ "NAME": "cells", "TYPE": "long", "DEFAULT": 2 }],
            "PERSISTENT_BUFFERS": ["old"],
            "PASSES": [
                { "TARGET": "small", "WIDTH": "1/2*$WIDTH/$cells", "HEIGHT": 3, "FLOAT": true, },
                { "TARGET": "old", "HEIGHT": "max(floor($HEIGHT*0.3), 1.0)" },
            ] }*/
        void main() { gl_FragColor = IMG_THIS_PIXEL(small) + _old_imgRect; }"#,
    );
    let [old, small] = &program.targets[..] else { panic!() };
    assert_eq!((old.format, old.persistent), (Some(Format::Rgba8), true));
    assert_eq!((small.format, small.persistent), (Some(Format::RgbaF32), false));
    let input = UVec2::new(100, 25);
    assert_eq!(old.size.resolve(input, |_| Value::Int(2)).unwrap(), UVec2::new(100, 7));
    assert_eq!(small.size.resolve(input, |_| Value::Int(5)).unwrap(), UVec2::new(10, 3));
    assert_eq!(small.size.resolve(input, |_| Value::Int(-1)).unwrap(), UVec2::new(1, 3));
    // The last pass has a target, so one more shows it.
    let targets: Vec<_> = program.passes.iter().map(|pass| pass.target).collect();
    assert_eq!(targets, [Some(1), Some(0), None]);
    assert_eq!(raster(&program, 2).samplers[0].source, ImageSource::Target(0));
}

#[test]
fn isf_finds_its_vertex_shader_and_its_pictures() {
    let fragment = r#"/*{ "IMPORTED": { "paper": { "PATH": "art/p.png" } } }*/
        varying vec2 taps[3]; void main() { gl_FragColor = IMG_NORM_PIXEL(paper, taps[2]); }"#;
    let vertex = "varying vec2 taps[3], unread;
        void main() { isf_vertShaderInit(); taps[2] = isf_FragNormCoord / RENDERSIZE; }";
    let program = program_of(&[("a.fs", fragment), ("a.vs", vertex), ("art/p.png", "")]);
    assert!(matches!(program.fallbacks[..], [Fallback::Picture(_)]));
}
