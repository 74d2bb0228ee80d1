//! Effects whose files all come from a host's memory.

use vkfx::assets::{Assets, MemoryAssets};
use vkfx::glam::{UVec2, Vec4, vec4};
use vkfx::{Bitmap, Chain, CubeLut, EffectFile, Layout, Preset, Stage};

use crate::support::{difference, render};

const SCALE: &str =
    "/* vkfx\n[params]\nby = { type = 'picture' }\n*/\n#include \"../lib/gain.glsl\"
    vec4 effect(Params p, vec4 color, Pixel pixel, sampler2D by) {
        return vec4(GAIN * color.rgb * fetch(by, ivec2(0)).rgb, color.a);
    }";

fn flat(value: Vec4) -> Bitmap {
    Bitmap::from_fn(UVec2::splat(4), Layout::HALF, |_| value)
}

fn assets() -> MemoryAssets {
    MemoryAssets::default()
        .with_bytes("fx/scale.glsl", SCALE)
        .with_bytes("lib/gain.glsl", "const float GAIN = 2.0;")
        .with_picture("art/tint.ktx", flat(vec4(0.5, 0.25, 1.0, 1.0)))
        .with_lut("swap", CubeLut::from_fn(2, |rgb| [rgb.z, rgb.y, rgb.x].into()).unwrap())
}

#[test]
fn a_preset_with_a_shader_an_include_a_picture_and_a_lut_needs_no_file() {
    let text = "version = 2
        [[stage]]\neffect = 'fx/scale.glsl'\nby = 'art/tint.ktx'
        [[stage]]\neffect = 'lut'\nfile = 'swap'\nvalues = 'linear'";
    let assets = Assets::new(assets().with_bytes("look.toml", text));
    let chain = Preset::load_from(&assets, "look.toml").unwrap().chain;
    let result = render(&flat(vec4(0.25, 0.25, 0.25, 1.0)), |g, picture| chain.apply(g, picture));
    assert!(
        difference(&result, &flat(vec4(0.5, 0.125, 0.25, 1.0))) < 2e-3,
        "{}",
        result.get(UVec2::ZERO)
    );
}

#[test]
fn a_hosts_loader_is_the_only_source_of_files() {
    let assets = Assets::new(assets());
    let on_disk = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/effects/pixel.glsl");
    let error = Stage::open_from(&assets, on_disk).unwrap_err();
    assert!(error.to_string().contains("no such file"), "{error}");

    let mut chain = Chain::default();
    chain.push_word_from(&assets, "blur").unwrap();
    chain.push_word("mask=art/tint.ktx").unwrap();
    let error = chain.push_word("mask=docs/images/viewer.png").unwrap_err();
    assert!(error.to_string().contains("no asset has this name"), "{error}");
}

#[test]
fn an_error_carries_its_path_and_line_in_every_dialect() {
    let native = "/* vkfx\n*/\nvec4 effect(Params p, vec4 color, Pixel pixel) { return oops; }";
    let toy = "\n\nvoid mainImage(out vec4 c, vec2 p) { c = oops; }";
    for text in [native, toy] {
        let assets = Assets::new(MemoryAssets::default().with_bytes("a.glsl", text));
        let first = EffectFile::open_from(&assets, "a.glsl").err().unwrap().diagnostics.remove(0);
        assert_eq!((first.path.to_str(), first.line), (Some("a.glsl"), Some(3)));
        assert!(first.to_string().starts_with("a.glsl:3: error: 'oops'"), "{first}");
    }
}

#[test]
fn a_shader_of_any_dialect_draws_the_same_once_it_is_compiled() {
    let input = vkfx_testkit::model::patterns::traps(UVec2::new(40, 30), Layout::HALF, 2.0);
    let folder =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/dialects")).unwrap();
    let paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    assert!(paths.len() >= 6);
    for path in paths {
        // SAFETY: they are the compiler's bytes.
        let compiled = unsafe { EffectFile::from_compiled(&EffectFile::compile(&path).unwrap()) };
        let [opened, compiled] = [EffectFile::open(&path).unwrap(), compiled.unwrap()]
            .map(|file| render(&input, |g, picture| Stage::new(file.effect).apply(g, picture)));
        assert!(opened.bytes() == compiled.bytes(), "{}", path.display());
    }
}
