//! Effects in vkfx's own format, compiled from a user's files while the program runs.

mod drawing;
mod errors;
mod reloading;
mod scenes;

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;
use vkfx::glam::{DVec4, UVec2, dvec4, uvec2};
use vkfx::{Bitmap, Chain, Graph, Layout, Plan, Precision, Settings, Stage};

use crate::support::{gpu, pixels};

const SIZE: UVec2 = uvec2(21, 13);

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    #[track_caller]
    fn load(&self, name: &str, contents: impl AsRef<[u8]>) -> Stage {
        Stage::load(self.write(name, contents)).unwrap_or_else(|error| panic!("{error}"))
    }
}

/// A file with this header, these helpers on the line after it, and a step that returns `result`.
fn step(header: &str, helpers: &str, result: &str) -> String {
    format!(
        "/* vkfx\n{header}\n*/\n{helpers}\nvec4 effect(Params p, vec4 color, Pixel pixel) {{ return {result}; }}\n"
    )
}

/// Opaque, exact in floats, and unlike any flip of itself.
fn input(at: UVec2) -> DVec4 {
    dvec4(at.x.into(), at.y.into(), ((at.x * 7 + at.y * 3) % 11).into(), 32.0) / 32.0
}

fn graph_at(time: f64, stages: &[Stage]) -> Graph {
    let mut g = Graph::new(Settings { time, precision: Precision::Full, ..Default::default() });
    let source = g.load(&Bitmap::from_fn(SIZE, Layout::FLOAT, |at| input(at).as_vec4()));
    let result = Chain { stages: stages.into() }.apply(&mut g, source);
    g.download(result, Layout::FLOAT);
    g
}

fn graph(stages: &[Stage]) -> Graph {
    graph_at(0.0, stages)
}

fn passes(g: &Graph) -> Vec<String> {
    Plan::new(g).unwrap().pass_names().filter(|name| name != "download").collect()
}

#[track_caller]
fn assert_picture(drawn: &Bitmap, tolerance: f64, expected: impl Fn(UVec2) -> DVec4) {
    for at in pixels(SIZE) {
        let (actual, expected) = (DVec4::from(drawn.get(at)), expected(at));
        assert!(actual.abs_diff_eq(expected, tolerance), "{at}: {actual}, not {expected}");
    }
}

#[track_caller]
fn assert_draws(g: &Graph, tolerance: f64, expected: impl Fn(UVec2) -> DVec4) {
    let drawn = gpu().run(g).unwrap_or_else(|error| panic!("{error}")).downloads.remove(0);
    assert_picture(&drawn, tolerance, expected);
}
