//! Exposure is reported to the host, and history outlasts reloads and blends.

use vkfx::chain::{Blender, Volume};
use vkfx::effects::Exposure;
use vkfx::engine::Report;
use vkfx::glam::{UVec2, Vec3};
use vkfx::{Chain, Graph, Layout, Settings, Standalone};

use crate::drawn::{flat, full_precision_at};
use crate::support::gpu;

const ADAPTING: &str = "auto-exposure adaptation=1";

fn chain(words: &str) -> Chain {
    Chain::from_words(words.split_whitespace()).unwrap()
}

fn run(gpu: &mut Standalone, chain: &Chain, settings: Settings, grey: f32) -> Report {
    let mut g = Graph::new(settings);
    let picture = g.load(&flat(UVec2::splat(4), Vec3::splat(grey)));
    g.download(picture, Layout::FLOAT);
    let result = chain.apply(&mut g, picture);
    g.download(result, Layout::FLOAT);
    gpu.run(&g).unwrap()
}

fn stops(gpu: &mut Standalone, chain: &Chain, time: f64, grey: f32) -> f32 {
    let report = run(gpu, chain, Settings { measurements: true, ..full_precision_at(time) }, grey);
    Exposure::all_in(&report).next().unwrap().stops()
}

/// The exposure some seconds after a cut from a grey that needs 2 stops to one that needs -1.
fn adapted(seconds: f32) -> f32 {
    -1.0 + 3.0 * (-seconds).exp()
}

#[test]
fn exposures_are_reported_on_request_and_apart_from_downloads() {
    let (mut gpu, twice) = (gpu(), chain("auto-exposure auto-exposure target=0.09"));
    let settings = Settings { measurements: true, view: 7, ..full_precision_at(0.0) };
    let report = run(&mut gpu, &twice, settings, 0.045);
    let exposures = Vec::from_iter(Exposure::all_in(&report));
    assert_eq!((exposures.len(), report.downloads.len()), (2, 2));
    for (exposure, gain) in exposures.iter().zip([4.0, 0.5]) {
        assert!(exposure.view == 7 && (exposure.gain / gain - 1.0).abs() < 1e-3, "{exposure:?}");
    }
    for (download, grey) in report.downloads.iter().zip([0.045, 0.09]) {
        assert!((download.get(UVec2::ZERO).x - grey).abs() < 1e-4);
    }
    assert_eq!(run(&mut gpu, &twice, Settings::default(), 0.045).measurements, []);
}

#[test]
fn a_stage_that_does_not_show_reports_nothing() {
    let hidden =
        chain("auto-exposure opacity=0 auto-exposure enabled=false auto-exposure target=0.09");
    let report =
        run(&mut gpu(), &hidden, Settings { measurements: true, ..full_precision_at(0.0) }, 0.045);
    assert_eq!((report.measurements.len(), report.downloads.len()), (1, 2));
    assert!((Exposure::all_in(&report).next().unwrap().stops() - 1.0).abs() < 1e-3);
}

#[test]
fn a_reloaded_chain_keeps_its_exposure() {
    let (mut gpu, first) = (gpu(), chain(ADAPTING));
    assert!((stops(&mut gpu, &first, 0.0, 0.045) - 2.0).abs() < 1e-3);
    let mut reloaded = chain(&format!("grade {ADAPTING} max=10"));
    reloaded.keep_history(&first);
    drop(first);
    assert!((stops(&mut gpu, &reloaded, 0.5, 0.36) - adapted(0.5)).abs() < 1e-3);

    let mut tuned = chain(ADAPTING);
    tuned.keep_tuning(&chain(ADAPTING), &reloaded);
    assert!((stops(&mut gpu, &tuned, 1.0, 0.36) - adapted(1.0)).abs() < 1e-3);
    assert!((stops(&mut gpu, &chain(ADAPTING), 1.5, 0.36) + 1.0).abs() < 1e-3);
}

#[test]
fn a_blend_keeps_its_exposure_while_its_chains_are_replaced() {
    let (mut gpu, mut blender) = (gpu(), Blender::default());
    for frame in 0..=4 {
        let (base, other) = (chain(ADAPTING), chain(&format!("{ADAPTING} max=10 vignette")));
        let time = frame as f32 / 4.0;
        let volumes = [Volume { chain: &other, weight: time }];
        let look = blender.blend(&base, &volumes, &full_precision_at(time.into()), 4).unwrap();
        let actual = stops(&mut gpu, look, time.into(), if frame == 0 { 0.045 } else { 0.36 });
        assert!((actual - adapted(time)).abs() < 1e-3, "frame {frame}: {actual}");
    }
}

#[cfg(feature = "shader")]
#[test]
fn a_reloaded_shader_keeps_its_persistent_buffer() {
    use vkfx::assets::{Assets, MemoryAssets};

    let counter = r#"/*{ "PASSES": [{ "TARGET": "count", "PERSISTENT": true, "FLOAT": true }] }*/
        void main() { gl_FragColor = vec4(IMG_THIS_PIXEL(count).r + 0.25, 0, 0, 1); }"#;
    let assets = Assets::new(MemoryAssets::default().with_bytes("counter.fs", counter));
    let (mut gpu, mut last) = (gpu(), Chain::default());
    for frame in 1..=3 {
        let mut fresh =
            Chain { stages: vec![vkfx::Stage::open_from(&assets, "counter.fs").unwrap()] };
        fresh.keep_history(&last);
        last = fresh;
        let settings = Settings { space: vkfx::Space::Gamma, ..full_precision_at(frame.into()) };
        let red = run(&mut gpu, &last, settings, 0.0).downloads[1].get(UVec2::ZERO).x;
        assert!((red - 0.25 * frame as f32).abs() < 1e-3, "frame {frame}: {red}");
    }
}
