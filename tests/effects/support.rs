//! What the tests share.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use vkfx::{Bitmap, Effect, Graph, Layout, Options, Picture, Scene, Settings, Stage, Standalone};

use crate::model::scene::{Lens, View};

/// A device of the test's own, under validation.
pub fn new_gpu(build_ahead: bool) -> Standalone {
    Standalone::with_options(&Options { device: None, validate: true, build_ahead }).unwrap()
}

/// A device that tests take in turns, so that its pipelines are seldom built again. There are two,
/// because a software driver compiles on one core.
pub fn gpu() -> MutexGuard<'static, Standalone> {
    static GPUS: [LazyLock<Mutex<Standalone>>; 2] =
        [const { LazyLock::new(|| Mutex::new(new_gpu(false))) }; 2];
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    let free = GPUS.iter().find_map(|gpu| gpu.try_lock().ok());
    let wait = || GPUS[NEXT.fetch_add(1, Ordering::Relaxed) % GPUS.len()].lock();
    free.unwrap_or_else(|| wait().unwrap_or_else(PoisonError::into_inner))
}

/// Runs effects on a bitmap with the default settings, to the same layout.
#[track_caller]
pub fn render(input: &Bitmap, effects: impl FnOnce(&mut Graph, Picture) -> Picture) -> Bitmap {
    render_with(Settings::default(), input, input.layout(), effects)
}

#[track_caller]
pub fn render_with(
    settings: Settings,
    input: &Bitmap,
    output: Layout,
    effects: impl FnOnce(&mut Graph, Picture) -> Picture,
) -> Bitmap {
    let mut g = Graph::new(settings);
    let source = g.load(input);
    let result = effects(&mut g, source);
    g.download(result, output);
    match gpu().run(&g) {
        Ok(mut report) => report.downloads.remove(0),
        Err(error) => panic!("{error}"),
    }
}

/// The picture with the depth and camera of a ball on a plain.
pub fn with_scene(g: &mut Graph, picture: Picture) -> Picture {
    let view = View::new(picture.size(), Lens::VULKAN);
    let (depth, camera) = (Some(g.bitmap(&view.depth())), Some(view.camera()));
    Picture { scene: Scene { depth, camera, sun: None }, ..picture }
}

/// The largest difference between two pictures' stored values. NaN counts as infinite.
pub fn difference(a: &Bitmap, b: &Bitmap) -> f32 {
    assert_eq!(a.size(), b.size());
    let errors = a.values().zip(b.values()).map(|(a, b)| (a - b).abs());
    errors.map(|e| if e.is_nan() { f32::INFINITY } else { e.max_element() }).fold(0.0, f32::max)
}

/// The built-in effects, and any shader files that `VKFX_EFFECT_FILES` lists, with spaces between.
pub fn every_effect() -> Vec<Box<dyn Effect>> {
    let files = std::env::var("VKFX_EFFECT_FILES").unwrap_or_default();
    let loaded = files.split_whitespace().map(|file| Stage::load(file).unwrap().effect);
    vkfx::effects::all().into_iter().chain(loaded).collect()
}
