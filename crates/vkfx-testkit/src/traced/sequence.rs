//! Plays the anchors' sequences through `taa`.

use vkfx::effects::Taa;
use vkfx::glam::UVec2;
use vkfx::{Bitmap, Error, Graph, Layout, Settings, Standalone};

use super::score::{self, Temporal};
use super::{Shot, anchors};

/// The settings of one frame, at 60 a second.
pub fn at_frame(frame: u32) -> Settings {
    Settings { time: f64::from(frame) / 60.0, frame: Some(frame), ..Settings::default() }
}

/// Scores `taa` as the [`anchors`] were scored. `size_at` gives the input's size in each frame.
pub fn score_taa(
    gpu: &mut Standalone,
    taa: &Taa,
    size_at: impl Fn(u32) -> UVec2,
) -> Result<Temporal, Error> {
    let mut play = |pan| -> Result<Vec<(Bitmap, Shot)>, Error> {
        let frame = |index: u32| {
            let time = (index + 1) as f32 - anchors::FRAMES as f32;
            let truth = Shot { time, pan, mip_bias: -1.0, ..Shot::default() };
            let input = Shot { size: size_at(index), jitter: taa.jitter(index.into()), ..truth };
            let mut g = Graph::new(at_frame(index));
            let picture = input.frame().load(&mut g);
            let result = g.apply(taa.clone(), picture);
            g.download(result, Layout::FLOAT);
            Ok((gpu.run(&g)?.downloads.remove(0), truth))
        };
        let mut all: Vec<_> = (0..anchors::FRAMES).map(frame).collect::<Result<_, Error>>()?;
        Ok(all.split_off((anchors::FRAMES - anchors::SCORED_FRAMES) as usize))
    };
    Ok(score::temporal(&play(1.0)?, &play(0.0)?))
}
