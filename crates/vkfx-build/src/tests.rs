//! What a folder of shaders builds to, alone and on a base.

use std::fs;

use tempfile::TempDir;

use crate::folder::build_into;

type Files<'a> = &'a [(&'a str, &'a str)];

const BASE: Files = &[
    (
        "run.comp",
        "/* vkfx\nfused = true\n*/\nconst int TILE = 4;\n\
                  void main() { emit(ivec2(TILE), vec4(0.0)); }\n",
    ),
    (
        "steps/tint.glsl",
        "/* vkfx\nabout = 'A'\n[params]\n\
                         way = { type = 'choice', choices = ['warm', 'cool'], about = 'W' }\n*/\n\
                         #include \"gain.glsl\"\n\
                         vec4 effect(Params p, vec4 color, Pixel pixel) {\n\
                         return gain(color) * TINT_WAY_COOL; }\n",
    ),
    ("gain.glsl", "vec4 gain(vec4 color) { return 2.0 * color; }\n"),
];

fn folder_of(files: Files) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// The generated Rust, or the error's message.
fn built(base: Option<Files>, files: Files) -> Result<String, String> {
    let (base, folder) = (base.map(folder_of), folder_of(files));
    let out = folder.path().join("out");
    let library = Vec::from_iter(base.as_ref().map(|base| base.path().into()));
    build_into(&library, folder.path(), &out, false).map_err(|e| e.to_string())?;
    Ok(fs::read_to_string(out.with_extension("rs")).unwrap())
}

fn error_for(files: Files) -> String {
    built(None, files).unwrap_err()
}

/// A step with this line of its own, which is the file's third.
fn step_with(line: &str) -> String {
    format!(
        "/* vkfx\n*/\n{line}\nvec4 effect(Params p, vec4 color, Pixel pixel) {{ return color; }}\n"
    )
}

#[test]
fn a_glsl_error_names_its_file_and_line() {
    let kernel = ("run.comp", "/* vkfx\nfused = true\n*/\nvoid main() {}\n");
    let step = "/* vkfx\n*/\n#include \"part.glsl\"\n\
                    vec4 effect(Params p, vec4 color, Pixel pixel) { return missing; }\n";
    let message = error_for(&[kernel, ("step.glsl", step), ("part.glsl", "")]);
    assert!(message.contains("step.glsl:4: error: 'missing'"), "{message}");
    let message = error_for(&[kernel, ("step.glsl", step), ("part.glsl", "\nnonsense x;\n")]);
    assert!(message.contains("part.glsl:2: error"), "{message}");
}

#[test]
fn a_header_error_names_its_file_and_cause() {
    let param = |fields| format!("/* vkfx\nabout = 'A'\n[params]\nx = {{ {fields} }}\n*/");
    let cases = [
        (
            "/* vkfx\n\nfuzed = true\n*/".to_owned(),
            ":3: error: unknown key `fuzed`; did you mean `fused`?",
        ),
        ("/* vkfx\nfused = true".to_owned(), "never closed"),
        (param("type = 'flaot', about = 'X'"), "did you mean `float`?"),
        (param("type = 'float', default = 2, range = [0, 1], about = 'X'"), "out of range"),
    ];
    for (text, cause) in cases {
        let message = error_for(&[("bad.glsl", &text)]);
        assert!(message.contains("bad.glsl") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_name_that_the_base_or_the_prelude_has_is_free() {
    let lines = [
        "vec4 gain(vec4 color) { return color; }",
        "const int TILE = 8;",
        "const float PI = 3.0, TAU = 6.0; const float only_if_three[int(PI * 8.0) == 24 ? 1 : -1] = float[](0.0);",
        "float luminance(vec3 rgb) { return rgb.g; }",
        "vec3 luminance(vec3 rgb) { return rgb; }",
        "struct Camera { vec3 eye; }; Camera fetch = Camera(vec3(0.0));",
        // An overload leaves the prelude's in reach.
        "float luminance(vec4 color) { return luminance(color.rgb); }",
    ];
    for line in lines {
        assert_eq!(built(Some(BASE), &[("mine.glsl", &step_with(line))]).err(), None, "{line}");
    }
}

#[test]
fn a_name_that_one_file_declares_twice_is_reported_there() {
    let message = error_for(&[("mine.glsl", &step_with("float PI = 3.0; float PI = 4.0;"))]);
    assert!(message.contains("mine.glsl:3: error: 'PI' : redefinition"), "{message}");
}

#[test]
fn a_file_of_ones_own_comes_before_the_bases() {
    let tint = "/* vkfx\nabout = 'B'\n[params]\n\
                way = { type = 'choice', choices = ['cool'], about = 'W' }\n*/\n\
                #include \"gain.glsl\"\n\
                const float only_if_cool_is_first[1 - TINT_WAY_COOL - WAY_COOL] = float[](OWN_GAIN);\n\
                vec4 effect(Params p, vec4 color, Pixel pixel) { return color; }\n";
    let files = [("tint.glsl", tint), ("gain.glsl", "const float OWN_GAIN = 3.0;\n")];
    let code = built(Some(BASE), &files).unwrap();
    assert_eq!(code.matches("pub struct Tint ").count(), 1);
}

#[test]
fn the_bases_includes_are_at_hand() {
    let step = step_with("#include \"gain.glsl\"\nvec4 twice(vec4 c) { return gain(gain(c)); }");
    built(Some(BASE), &[("mine.glsl", &step)]).unwrap();
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let (step, part) = (saved(&step_with("#include \"part.glsl\"")), saved("// Empty.\n"));
    let code = built(Some(BASE), &[("my-step.glsl", &step), ("part.glsl", &part)]).unwrap();
    assert!(code.contains("struct MyStep "), "{code}");
}

#[test]
fn a_kernel_cannot_count_its_workgroups() {
    let kernel = "/* vkfx\noutputs = ['target']\n*/\n\
                  void main() { imageStore(target, ivec2(gl_NumWorkGroups), vec4(0.0)); }\n";
    let error = error_for(&[("count.comp", kernel)]);
    assert!(error.contains("count.comp:4") && error.contains("in bands"), "{error}");
}

#[test]
fn two_shaders_of_one_name_are_refused() {
    let step = step_with("");
    let message = error_for(&[("a/same.glsl", &step), ("b/same.glsl", &step)]);
    assert_eq!(message.matches("same.glsl").count(), 2, "{message}");
}

/// A kernel with this header, which reads its tile.
fn kernel_with(header: &str) -> String {
    format!(
        "/* vkfx\noutputs = ['target']\n{header}\n*/\n\
         void main() {{ imageStore(target, ivec2(TILE_WIDTH, TILE_HEIGHT), vec4(0.0)); }}\n"
    )
}

#[test]
fn each_variant_gets_the_tile_that_its_constants_give() {
    let header = "tile = ['THREADS - 2 * RADIUS', 'WAY == 1 ? 4 : 8 >> FULL']\n\
                  [sizes]\nthreads = 64\n\
                  [variants]\nfull = 'precision'\nway = ['slow', 'quick']\nradius = [1, 7]";
    let code = built(None, &[("run.comp", &kernel_with(header))]).unwrap();
    for tile in ["([0, 0, 1, 0], [62, 8])", "([1, 0, 7, 0], [50, 4])", "([0, 1, 7, 0], [50, 4])"] {
        assert!(code.contains(tile), "{tile} in {code}");
    }
    assert!(code.contains("pub enum Way { Slow, Quick }") && code.contains("THREADS: u32 = 64"));
}

#[test]
fn a_mistake_in_tiles_variants_loads_or_pipelines_names_its_cause() {
    let effect =
        |list| format!("about = 'A'\ncustom = true\ntile = [8, 8]\n[pipelines]\npasses = [{list}]");
    let cases = [
        ("tile = ['WIDE', 8]".into(), ":3: error: `WIDE` is no known number"),
        ("tile = ['8 - N', 8]\n[variants]\nn = [1, 8]".into(), "a tile's sides are 1 to"),
        ("tile = [8, 8]\n[variants]\nn = 'int'".into(), ":5: error: variant `n`: `int` is not"),
        ("tile = [8, 8]\n[variants]\nn = [{ a = 1 }, { b = 1 }]".into(), "the same keys"),
        ("tile = [8, 8]\n[sizes]\nn = 8\nN = 4".into(), ":6: error: GLSL would have `N` twice"),
        ("tile = [8, 8]\n[sizes]\nn = 3000000000".into(), "does not fit an `int`"),
        (
            "tile = [8, 8]\n[sizes]\npi = 3".into(),
            ":5: error: GLSL or vkfx has its own use for `PI`",
        ),
        ("tile = [8, 8]\nloads = { input = 1 }".into(), "unknown image `input`"),
        ("tile = [8, 8]\nimages = ['a']\nloads = { a = 0 }".into(), "above 0"),
        ("tile = [8, 8]\nimages = ['a']\nloads = { a = 1 }".into(), "texel of `a` to `loaded`"),
        (effect("'rum'"), "unknown shader `rum`; did you mean `run`?"),
        (effect("{ shader = 'run', way = 'slow' }"), "unknown variant `way`"),
        (effect("{ shader = 'run', if_set = 'map' }"), "unknown optional parameter `map`"),
    ];
    for (header, cause) in cases {
        let message = error_for(&[("run.comp", &kernel_with(&header))]);
        assert!(message.contains(cause), "{message}");
    }
}
