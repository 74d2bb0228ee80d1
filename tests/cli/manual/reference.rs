//! Generates `docs/effects.md` from the effects' declarations.

use std::cmp::min_by_key;
use std::path::Path;
use std::{env, fs};

use vkfx::param::{Kind, Param};
use vkfx::{Blend, Stage, effects};

use super::ROOT;
use crate::support::{Folder, succeed};

const PICTURE: &str = "--size 400x225 --time 3";

/// The options that show an effect.
fn showcase(name: &str) -> String {
    let table = fs::read_to_string(format!("{ROOT}/tests/cli/manual/pictures.txt")).unwrap();
    let own = table.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
    own.map_or(format!("-e ray-march -e tonemap -e {name}"), Into::into)
}

fn table<'a>(params: impl IntoIterator<Item = &'a Param>) -> String {
    let row = |Param { name, about, kind, choices, default, range }: &Param| {
        let unit = if *kind == Kind::Length { " px" } else { "" };
        let values = match (*kind, *range) {
            (Kind::Choice, _) => format!("`{}`", choices.join("`, `")),
            (kind, Some([min, max])) => format!("{}, {min} to {max}{unit}", kind.name()),
            (kind, None) => kind.name().into(),
        };
        let default =
            default.as_ref().filter(|text| !text.is_empty()).map(|text| format!("`{text}`"));
        let (default, about) = (default.unwrap_or_default(), about.replace('|', "\\|"));
        format!("| `{name}` | {values} | {default} | {about} |\n")
    };
    let rows: String = params.into_iter().map(row).collect();
    format!("| Parameter | Values | Default | Meaning |\n|---|---|---|---|\n{rows}")
}

fn page() -> String {
    let effects = effects::all();
    let links = effects.iter().map(|effect| format!("[{0}](#{0})", effect.info().name));
    let mut page = format!(
        "# Effects\n\n\
         <!-- Generated from the shaders' headers. CONTRIBUTING.md says how. -->\n\n\
         {}\n\n\
         `vkfx list EFFECT` prints the same facts, and [Chains](chains.md) says how to write \
         values.\nIn Rust, `light-rays` is the struct `vkfx::effects::LightRays`, with a field for each \
         parameter.\nEach picture is what `vkfx render {PICTURE}` makes of the options under it.\n\n\
         Every effect also takes these:\n\n{}",
        Vec::from_iter(links).join(" ·\n"),
        table(Stage::common_params()),
    );
    for info in effects.iter().map(|effect| effect.info()) {
        let (name, blend) = (info.name, Blend::NAMES[info.blend as usize]);
        page += &format!("\n## {name}\n\n{} Its `blend` is `{blend}`.\n\n", info.about);
        page += &format!("![{name}](images/effects/{name}.webp)\n\n`{}`\n", showcase(name));
        if !info.params.is_empty() {
            page += &format!("\n{}", table(info.params));
        }
    }
    page
}

/// vkfx writes WebP without loss, which is the smaller only for a picture of few colours.
fn draw(name: &str, picture: &Path) {
    let folder = Folder::new();
    let mut render = folder.command(&format!("render {PICTURE} {} -o", showcase(name)));
    succeed(render.arg(folder.path("whole.png")).current_dir(ROOT));
    folder.ffmpeg("-i whole.png -quality 75 lossy.webp -lossless 1 exact.webp");
    let smaller = min_by_key(folder.bytes("lossy.webp"), folder.bytes("exact.webp"), Vec::len);
    fs::write(picture, smaller).unwrap();
}

#[test]
fn the_reference_is_up_to_date() {
    const REMEDY: &str = "run `VKFX_BLESS=1 cargo test --test cli the_reference`";
    let bless = env::var_os("VKFX_BLESS").is_some();
    let (file, pictures) =
        (format!("{ROOT}/docs/effects.md"), format!("{ROOT}/docs/images/effects"));
    if bless {
        fs::write(&file, page()).unwrap();
    }
    assert!(fs::read_to_string(file).unwrap() == page(), "docs/effects.md is stale; {REMEDY}");

    for effect in effects::all() {
        let name = effect.info().name;
        succeed(Folder::new().command(&format!("graph {}", showcase(name))).current_dir(ROOT));
        let picture = Path::new(&pictures).join(format!("{name}.webp"));
        if bless && !picture.exists() {
            draw(name, &picture);
        }
        assert!(picture.exists(), "{name} has no picture; {REMEDY}");
    }
    let count = fs::read_dir(pictures).unwrap().count();
    assert_eq!(count, effects::all().len(), "a picture is of no effect");
}
