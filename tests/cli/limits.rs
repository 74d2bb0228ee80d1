//! Past each limit, the refusal is clear, and comes within caps on memory and processor time.
#![cfg(target_os = "linux")]

use std::fs::File;
use std::process::Command;

use crate::support::{Folder, fail, succeed};

/// Plans a chain in 1 GiB and 20 seconds of processor time, where the system ends it.
fn capped(folder: &Folder, words: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", "ulimit -d 1048576; ulimit -t 20; exec \"$0\" graph \"$@\""]);
    shell.arg(env!("CARGO_BIN_EXE_vkfx")).args(words.split_whitespace());
    shell.current_dir(folder.path(""));
    shell
}

#[test]
fn numbers_past_a_limit() {
    let cases = [
        ("--size 32769x1", "1 to 32768 pixels"),
        ("-e light-rays samples=2049", "give 1 to 2048"),
        ("-e ray-march steps=1025", "give 1 to 1024"),
        ("-e contour-trails smoothing=17", "give 0 to 16"),
        ("-e radial-bars values=spectrum:4097", "1 to 4096 bands"),
        (
            &format!("-e contour-trails smoothing=16 polygon={}", "1,2,".repeat(65)),
            "smooth them less",
        ),
        (&"-e fill ".repeat(4097), "at most 4096 effects"),
    ];
    let folder = Folder::new();
    for (words, cause) in cases {
        fail(&mut capped(&folder, words), 2, cause);
    }
    let mut too_long = folder.command("render --size 8x8 --duration 333334 -o a.gif");
    fail(&mut too_long, 2, "limit of 10000000");
}

#[test]
fn files_past_a_limit() {
    let folder = Folder::new();
    let stages = |count| format!("version = 1\n{}", "[[stage]]\neffect = 'blur'\n".repeat(count));
    folder.write("longest.toml", stages(4096));
    succeed(&mut capped(&folder, "--preset longest.toml"));
    folder.write("long.toml", stages(4097));
    fail(&mut capped(&folder, "--preset long.toml"), 1, "at most 4096 effects");

    folder.write("large.cube", "LUT_3D_SIZE 193\n");
    fail(&mut capped(&folder, "-e lut file=large.cube"), 1, "2 to 192");
    for depth in 0..40 {
        folder.write(&format!("{depth}.inc"), format!("#include \"{}.inc\"\n", depth + 1));
    }
    for entry in ["vec4 effect(Params p, vec4 c, Pixel x)", "void mainImage(out vec4 c, vec2 x)"] {
        folder.write("deep.glsl", format!("#include \"0.inc\"\n{entry} {{}}"));
        fail(&mut capped(&folder, "-e deep.glsl"), 1, "32");
    }

    let cases = [
        ("--preset ", "a.toml", "limit of 4 MiB"),
        ("--camera ", "a.json", "limit of 1 MiB"),
        ("-e contour-trails path=", "a.svg", "limit of 64 MiB"),
        ("-e lut file=", "a.cube", "limit of 256 MiB"),
        ("-e ", "a.glsl", "4 MiB"),
    ];
    for (words, name, cause) in cases {
        // Sparse, so that it takes no room.
        File::create(folder.path(name)).unwrap().set_len(4 << 30).unwrap();
        fail(&mut capped(&folder, &format!("{words}{name}")), 1, cause);
    }
}

#[test]
fn what_doubles_on_every_line_of_an_effect() {
    let cases = [
        ("#define M0 1+", "#define M@ M$ M$", "M60 1", "macros expand past"),
        ("#define M0(x) x", "#define M@(x) M$(M$(x))", "M60(1)", "macros expand past"),
        ("struct S0 { float x; };", "struct S@ { S$ a; S$ b; };", "1", "written out"),
    ];
    let folder = Folder::new();
    for (first, line, value, cause) in cases {
        let line = |n: u32| line.replace('@', &n.to_string()).replace('$', &(n - 1).to_string());
        let lines = Vec::from_iter((1..=60).map(line)).join("\n");
        let effect = format!("vec4 effect(Params p, vec4 c, Pixel x) {{ return vec4({value}); }}");
        // The prelude's macros are defined only when the file is compiled in earnest.
        folder.write(
            "a.glsl",
            format!("#ifdef VKFX_MAX_VECTORS\n{first}\n{lines}\n#endif\n{effect}"),
        );
        fail(&mut capped(&folder, "-e a.glsl"), 1, cause);
    }
}

#[test]
fn a_header_that_asks_for_more_memory_than_there_is_does_not_abort() {
    let folder = Folder::new();
    folder.write("a.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 16384 +X 16384\n");
    fail(&mut capped(&folder, "-i a.hdr"), 1, "out of memory");
}

#[test]
fn a_picture_too_wide_for_the_device_is_refused_from_its_header() {
    let (folder, size) = (Folder::new(), [40_000_u16, 6000]);
    let mut jpeg = crate::tagged::photograph();
    let frame = crate::tagged::find(&jpeg, [0xff, 0xc0]).unwrap();
    jpeg[frame + 5..][..4].copy_from_slice([size[1], size[0]].map(u16::to_be_bytes).as_flattened());
    // None has the pixels that it claims, so decoding would end in another error.
    let files = [
        ("a.jpg", jpeg),
        ("a.ppm", format!("P6 {} {} 255 ", size[0], size[1]).into()),
        ("a.hdr", format!("#?RADIANCE\n\n-Y {} +X {}\n", size[1], size[0]).into()),
    ];
    for (name, file) in files {
        folder.write(name, file);
        for output in ["b.png", "out/"] {
            let mut command = folder.command(&format!("render -i {name} -o {output}"));
            fail(&mut command, 1, "40000x6000 picture is too large");
        }
        let mut command = folder.command(&format!("render -e fill mask={name} -o b.png"));
        fail(&mut command, 1, "40000x6000 picture is too large");
    }
}
