//! The window follows shaders, their includes and presets as they are saved.

use std::fs;

use super::support::{Screen, Viewer};
use crate::support::Folder;

const SIZE: &str = "--size 300x400 --space gamma";

/// Its colour, in codes, is the constant `red`, `GREEN` from an include, and the parameter `blue`.
fn shader(red: &str) -> String {
    format!(
        "/* vkfx\n[params]\nblue = {{ type = 'int', default = 0 }}\n*/\n#include \"green.glsl\"\n\
         vec4 effect(Params p, vec4 color, Pixel pixel) {{ return vec4({red}, GREEN, p.blue, 255) / 255.0; }}\n"
    )
}

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("mine.glsl", shader("10"));
    folder.write("green.glsl", "const int GREEN = 20;");
    folder
}

/// Between the errors at the top and the news at the bottom.
fn is_filled_with(codes: [u8; 3]) -> impl Fn(&Screen) -> bool {
    move |screen| screen.pixels[300 * 180..300 * 220].iter().all(|pixel| *pixel == codes)
}

fn shows_error(screen: &Screen) -> bool {
    screen.at(150, 16) != screen.at(150, 200)
}

#[test]
fn each_good_save_shows_and_a_bad_one_keeps_the_last_picture() {
    let folder = folder();
    let mut viewer = Viewer::open(&folder, &format!("{SIZE} -e mine.glsl blue=30"));
    viewer.bare(300, 400);
    viewer.until("the first picture", is_filled_with([10, 20, 30]));
    for red in 11..=15 {
        folder.write("mine.tmp", shader(&red.to_string()));
        fs::rename(folder.path("mine.tmp"), folder.path("mine.glsl")).unwrap();
        viewer.until("a save by rename", is_filled_with([red, 20, 30]));
    }
    folder.write("green.glsl", "const int GREEN = 21;");
    viewer.until("the include", is_filled_with([15, 21, 30]));

    folder.write("mine.glsl", shader("oops"));
    assert!(viewer.says("mine.glsl:6: error: ", 1).contains("'oops'"));
    viewer.until("the error over the last picture", |s| {
        shows_error(s) && is_filled_with([15, 21, 30])(s)
    });
    // It is put right in a file that no good version has named, and that does not exist yet.
    folder.write("mine.glsl", shader("RED").replace("#include", "#include \"red.glsl\"\n#include"));
    assert!(viewer.says("mine.glsl:5: error: ", 1).contains("red.glsl: no such file"));
    folder.write("red.glsl", "const int RED = 16;");
    viewer
        .until("the repair", |screen| !shows_error(screen) && is_filled_with([16, 21, 30])(screen));

    // A good shader that this picture cannot run.
    folder.write("mine.glsl", shader("99").replace("*/", "[data]\ncamera = 'Camera'\n*/"));
    let screen = viewer.until("the error", |screen| screen.at(150, 186) != [16, 21, 30]);
    assert_eq!(screen.at(150, 100), [16, 21, 30]);
    viewer.quit();
}

#[test]
fn a_preset_is_followed_and_tuning_outlasts_it() {
    /// The field of the first card's first parameter.
    const BLUE: [u32; 2] = [277, 106];
    let folder = folder();
    let preset = |lines: &str| {
        folder.write("look.toml", format!("version = 1\n[[stage]]\neffect = 'mine.glsl'\n{lines}"))
    };
    preset("blue = 30");
    let mut viewer = Viewer::open(&folder, &format!("{SIZE} --preset look.toml"));
    viewer.type_into(BLUE, "31");
    preset("blue = 30\nblend = 'add'\n[[stage]]\neffect = 'fill'\nopacity = 0");
    viewer.says("Reloaded look.toml", 1);
    assert!(viewer.command().ends_with("-e mine.glsl blue=31 blend=add -e fill opacity=0"));
    preset("bleu = 40");
    assert!(viewer.says("look.toml:4: ", 1).contains("did you mean `blue`?"));
    preset("blue = 40");
    viewer.says("Reloaded look.toml", 2);
    assert!(viewer.command().ends_with("-e mine.glsl blue=40"));

    // Undoing goes back to the old values, and not to the old code.
    folder.write("mine.glsl", shader("11"));
    viewer.says("Reloaded mine.glsl", 1);
    viewer.keys("ctrl+z");
    viewer.bare(300, 400);
    viewer.until("new code with old values", is_filled_with([11, 20, 31]));
    viewer.quit();
}

#[test]
fn a_dropped_shader_of_any_dialect_joins_the_chain_and_is_followed() {
    let folder = folder();
    let toy = |blue| {
        format!(
            "void mainImage(out vec4 c, vec2 at) {{ c = vec4(texture(iChannel0, vec2(0.5)).gr, {blue}.0 / 255.0, 1.0); }}"
        )
    };
    folder.write("toy.txt", toy(50));
    let mut viewer = Viewer::open(&folder, &format!("{SIZE} -e fill"));
    viewer.bare(300, 400);
    for (file, codes) in [("mine.glsl", [10, 20, 0]), ("toy.txt", [20, 10, 50])] {
        viewer.desktop.drop_file(viewer.window, &folder.path(file));
        viewer.until(file, is_filled_with(codes));
    }
    folder.write("toy.txt", toy(51));
    viewer.until("the save", is_filled_with([20, 10, 51]));
    viewer.quit();
}
