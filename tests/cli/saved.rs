//! Text files give the same picture however they were saved and named.

use crate::support::{Folder, succeed};

/// The words before a file's name, its extension, and its text.
const FILES: [(&str, &str, &str); 6] = [
    ("--preset ", "toml", "version = 1\n[[stage]]\neffect = 'fill'\ncolor = '#80c04080'\n"),
    (
        "-e contour-trails path=",
        "svg",
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 9 9'>\n<path d='M1 1\nL8 7' stroke='red'/>\n</svg>\n",
    ),
    (
        "-e stipple-sky --camera ",
        "json",
        "{\n\"projection\": [1,0,0,0, 0,1,0,0, 0,0,0,-1, 0,0,0.1,0],\n\"camera_to_world\": [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1],\n\"clip_y\": \"up\", \"clip_z\": \"0..1\"\n}\n",
    ),
    ("-e lut file=", "cube", "# Négatif\nLUT_1D_SIZE 2\n1 1 1\n0 0 0\n"),
    (
        "-e ",
        "glsl",
        "/* vkfx\n[params]\ngain = { type = \"float\", default = 0.5, about = \"G.\" }\n*/\n// A comment\nvec4 effect(Params p, vec4 color, Pixel pixel) { return color * p.gain; }\n",
    ),
    (
        "-e ",
        "frag",
        "#define GAIN 0.5\n// A comment\nvoid mainImage(out vec4 color, vec2 at) { color = vec4(at.x * GAIN / 8.0); }\n",
    ),
];

#[test]
fn line_ends_marks_spaces_and_names_change_nothing() {
    let folder = Folder::new();
    succeed(&mut folder.command("render --size 16x16 -e fill color=#c06020 -o in.png"));
    for (words, extension, text) in FILES {
        let render = |name: &str, bytes: &[u8]| {
            folder.write(name, bytes);
            let (words, start) = words.rsplit_once(' ').unwrap();
            let mut command = folder.command(&format!("render -i in.png -o out.png {words}"));
            succeed(command.arg(format!("{start}{name}")));
            folder.bytes("out.png")
        };
        let plain = render(&format!("plain.{extension}"), text.as_bytes());
        assert!(plain != folder.bytes("in.png"), "{extension} changes nothing");

        let name = format!("-é=1:2 100% %04d.{}", extension.to_uppercase());
        let marked = format!("\u{feff}{}", text.replace('\n', " \t\r\n  "));
        let wide = format!("\u{feff}{}", text.replace('\n', "\r"));
        let wide: Vec<u8> = wide.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [marked.as_bytes(), &wide] {
            assert!(render(&name, bytes) == plain, "{}", bytes.escape_ascii());
        }
    }
}
