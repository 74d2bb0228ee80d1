//! GLSL that other compilers take, and Vulkan's does not.

use crate::support::{SAMPLES, open, plain, program, program_of};

#[test]
fn older_names_and_habits_compile() {
    let cases = [
        ("uniform sampler2D texture;", "texture2D(texture, vec2(0))"),
        (
            "float sample(float input) { float smooth = input, buffer; return smooth; }",
            "sample(1.)",
        ),
        (
            "mat2 inverse(mat2 m) { return m; } float round(float x) { return x; }",
            "inverse(mat2(round(1.)))",
        ),
        ("float distance(vec2 a, vec2 b) { return a.x; }", "distance(vec2(0), vec2(1))"),
        ("struct ray { float t; }; float f() { ray ray; return ray.t; }", "f()"),
        ("float max3(float a, float b, float c) { return a; }", "max3(1., 2., 3.)"),
        ("float max(vec3 v) { return max(v.x, max(v.y, v.z)); }", "max(vec3(1))"),
        (
            "uniform sampler2D s; vec4 texture2D(sampler2D t, vec2 p) { return texture(t, p); }",
            "texture2D(s, vec2(0))",
        ),
        ("const float BIG = intBitsToFloat(0x7f7fffff); const float HALF = BIG / 2.;", "HALF"),
        ("uniform float k; const float TWICE = 2f * k;", "TWICE"),
        (
            "precision mediump float; ; lowp float f(highp float x) { if (x > 0.) return x; };",
            "f(1.)",
        ),
        ("uniform vec2 u_resolution; vec2 half = u_resolution / 2.;", "half, gl_TexCoord[0].st"),
        (
            "struct S { float a[2]; } s, t[2]; float f() { S u; float v[2], w = 1., x; return v[0]; }",
            "s.a[1] + f()",
        ),
        (
            "varying vec4 v_color; varying vec2 anything; varying vec3 unread;",
            "v_color.rg, anything",
        ),
    ];
    for (declarations, color) in cases {
        program(&plain(declarations, color));
    }
    program("void main() { gl_FragData[0] = gl_Color; }");
    program("void effect() { love_PixelColor = linearToGamma(gammaToLinear(VaryingColor)); }");
    program(
        "void effect() { love_PixelColor.r = linearToGammaPrecise(gammaToLinearPrecise(0.5)); }",
    );
}

#[test]
fn a_channel_that_is_read_by_direction_is_a_panorama() {
    let program = program("void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p.xyx); }");
    assert!(program.notes[0].contains("panorama"));
}

/// The C standard fixes each of these values.
#[test]
fn the_preprocessor_follows_c() {
    let cases = [
        ("#define A 1 + 2\n#define F(x) x * 3", "F(A)", "7"),
        ("#define F(x) (x + 1)\n#define G F", "G(G(1))", "3"),
        ("const int A = 2;\n#define A (A * 3)\n#define F(x) x", "F(F(A))", "6"),
        ("const int F = 4;\n#define F(x) 1", "F + F\n(9)", "5"),
        ("#define JOIN(a, b, c) a ## b ## c\n#define B 7", "JOIN(1, , 2) + JOIN(, B, )", "19"),
        ("#define A (1)\n#define N() 5", "A + N()", "6"),
        ("#define A 1 \\\n + 1 // \\\n + 5", "A + __LINE__", "6"),
        (
            "#define A 1\n#undef A\n#if defined A || B\n#define V 1\n#elif 7 / 2 == 3 && !defined(C)\n#define V 2\n#else\n#error\n#endif",
            "V",
            "2",
        ),
        (
            "#if 0\n#if (\n#else\n#bogus ' \"\n#endif\n#else\n#define V 010 + 0x1E+1\n#endif",
            "V",
            "39",
        ),
        ("#version 300 es\n#ifdef GL_ES\n#define V __VERSION__\n#endif", "V", "300"),
    ];
    for (directives, value, expected) in cases {
        let text = plain(&format!("{directives}\nuniform int v = {value};"), "v");
        let program = open(&[("a.glsl", &text)]).unwrap().unwrap();
        assert_eq!(program.params[0].default.as_deref(), Some(expected), "{directives}");
    }
}

#[test]
fn an_include_is_found_beside_its_includer() {
    let program = program_of(&[
        ("a.frag", &plain("#include \"lib/b.glsl\"\n#include <lib/c.glsl>", "k")),
        ("lib/b.glsl", "#include \"c.glsl\""),
        ("lib/c.glsl", "#pragma once\nuniform float k;"),
    ]);
    assert_eq!(program.params[0].name, "k");
}

#[test]
fn a_file_as_windows_saves_it_gives_the_same_program() {
    for text in SAMPLES {
        let comment = if text.starts_with('{') { "" } else { " // été, 日本語" };
        let saved = format!("\u{feff}{}{comment}", text.replace('\n', "\r\n"));
        assert_eq!(program(&saved).to_bytes(), program(text).to_bytes());
    }
}
