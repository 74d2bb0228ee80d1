//! Compiled effects that a host registers for its presets to name. None of this needs the compiler.

use vkfx::assets::{Assets, CompiledEffect, MemoryAssets};
use vkfx::glam::{UVec2, Vec3, vec4};
use vkfx::{Layout, Preset, Stage, default_assets};

use crate::drawn::{flat, full_precision_at};
use crate::support::render_with;

/// Its green is `gap` in pixels plus the index of `way`, and its blue is the time.
const STORED: &[u8] = include_bytes!("effect_files/stored.vkfx");

fn registered(path: &str, bytes: &[u8]) -> MemoryAssets {
    // SAFETY: vkfx compiled the file, and a part of it is refused by its checksum.
    MemoryAssets::default().with_compiled_effect(path, unsafe { CompiledEffect::new(bytes) })
}

fn preset(assets: MemoryAssets, effect: &str) -> Result<Preset, String> {
    let text = format!("version = 2\n[[stage]]\neffect = '{effect}'\ngap = 5");
    Preset::parse_from(&Assets::new(assets), &text, "looks/a.toml")
        .map_err(|error| error.to_string())
}

#[test]
fn a_preset_names_a_compiled_effect_by_path_or_by_name() {
    for (path, word) in [("fx/mine.vkfx", "../fx/mine.vkfx"), ("mine", "mine")] {
        let read = preset(registered(path, STORED), word).unwrap();
        let assets = Assets::new(registered(path, STORED));
        let saved =
            Preset::parse_from(&assets, &read.to_toml("looks/a.toml"), "looks/a.toml").unwrap();
        for Preset { chain, .. } in [read, saved] {
            let input = flat(UVec2::ONE, Vec3::ZERO);
            let drawn = render_with(full_precision_at(2.0), &input, Layout::FLOAT, |g, picture| {
                chain.apply(g, picture)
            });
            assert_eq!(drawn.get(UVec2::ZERO), vec4(0.0, 6.0, 2.0, 1.0));
        }
    }
}

#[test]
fn bytes_and_files_are_never_run_as_compiled_effects() {
    let cause = if cfg!(feature = "shader") { "a compiled effect" } else { "`shader` feature" };
    let as_bytes = MemoryAssets::default().with_bytes("looks/mine.vkfx", STORED);
    assert!(preset(as_bytes, "mine.vkfx").unwrap_err().contains(cause));
    let on_disk = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/effects/effect_files/stored.vkfx");
    let with_files = registered("mine", STORED).with_fallback(default_assets().clone());
    assert!(preset(with_files, on_disk).unwrap_err().contains(cause));
}

#[test]
fn a_damaged_effect_is_named_and_a_built_in_one_is_not_shadowed() {
    let error = preset(registered("mine", &STORED[..STORED.len() - 1]), "mine").unwrap_err();
    assert!(error.contains("looks/a.toml:3: mine") && error.contains("damaged"), "{error}");
    let stage = Stage::open_from(&Assets::new(registered("blur", STORED)), "blur").unwrap();
    assert_eq!(stage.info().name, "blur");
}

#[test]
fn a_fallback_supplies_only_what_was_not_added() {
    let under = registered("mine", STORED).with_bytes("a", "under").with_bytes("b", "under");
    let over = MemoryAssets::default().with_bytes("a", "over").with_fallback(Assets::new(under));
    let assets = Assets::new(over);
    assert_eq!(["a", "b"].map(|path| assets.text(path.as_ref(), 1).unwrap()), ["over", "under"]);
    assert_eq!(assets.list("".as_ref()).len(), 3);
    assert_eq!(Stage::open_from(&assets, "mine").unwrap().info().name, "stored");
}
