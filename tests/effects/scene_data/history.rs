use vkfx::glam::{UVec2, Vec4, uvec2};
use vkfx::{Bitmap, Format, Graph, History, Layout, Settings};

use super::{SIZE, centre, data, pixels};
use crate::drawn::full_precision_at;
use crate::support::gpu;

/// Stores `picture` in an effect's history, and returns what was there.
fn exchange(history: &History, settings: Settings, picture: &Bitmap) -> Bitmap {
    let mut g = Graph::new(settings);
    let [previous, next] = g.effect_history(history, picture.size(), Format::RgbaF32.into());
    let (past, present) = (g.import(previous), g.load(picture));
    g.export(present, next);
    g.download(past, Layout::FLOAT);
    gpu().run(&g).unwrap().downloads.remove(0)
}

/// Red and green are u and v.
fn ramp(size: UVec2) -> Bitmap {
    data(size, Format::RgbaF32, |at| {
        (centre(at) / size.as_dvec2()).as_vec2().extend(0.0).extend(1.0)
    })
}

#[test]
fn a_history_is_stretched_to_each_new_size() {
    let (history, mut last) = (History::default(), SIZE);
    exchange(&history, full_precision_at(0.0), &ramp(SIZE));
    for (time, size) in (1..).zip([uvec2(31, 17), uvec2(64, 50), SIZE]) {
        let past = exchange(&history, full_precision_at(time.into()), &ramp(size));
        // Interpolation is exact on a ramp, up to the centres of the outermost texels.
        let margin = 0.5 / last.as_vec2();
        for at in pixels(size) {
            let uv = (centre(at) / size.as_dvec2()).as_vec2().clamp(margin, 1.0 - margin);
            assert!(past.get(at).abs_diff_eq(uv.extend(0.0).extend(1.0), 1e-5), "{at} of {size}");
        }
        last = size;
    }
}

#[test]
fn a_reset_empties_the_history_of_one_view_for_one_frame() {
    let history = History::default();
    let step = |time: f32, view, reset_history| {
        let settings = Settings { view, reset_history, ..full_precision_at(time.into()) };
        let picture = data(SIZE, Format::RgbaF32, |_| Vec4::splat(time));
        exchange(&history, settings, &picture).get(SIZE - 1).x
    };
    assert_eq!([step(1.0, 0, false), step(1.0, 1, false)], [0.0, 0.0]);
    assert_eq!([step(2.0, 0, true), step(2.0, 1, false)], [0.0, 1.0]);
    assert_eq!(step(2.0, 0, false), 0.0, "the frame is drawn again from the same past");
    assert_eq!([step(3.0, 0, false), step(3.0, 1, false)], [2.0, 2.0]);
}
