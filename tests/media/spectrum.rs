//! The bars of a sound's spectrum.

use vkfx::media::{Sound, Spectrum};

use crate::support::*;

/// A tone of this pitch and amplitude from 1 s to 2 s, in a file of 3 s.
fn tone(scratch: &Scratch, hertz: f32, amplitude: f32) -> Spectrum {
    let wave = format!("between(t\\,1\\,2)*{amplitude}*sin(2*PI*{hertz}*t)");
    let path = scratch.ffmpeg(&format!("-y -f lavfi -i aevalsrc={wave}:d=3:s=48000"), "a.flac");
    Spectrum::new(&Sound::open(path).unwrap()).unwrap()
}

#[test]
fn a_tone_raises_the_bar_of_its_pitch() {
    for bar in [6, 16, 30] {
        let hertz = 40.0 * 400_f32.powf((bar as f32 + 0.5) / 32.0);
        let bars = tone(&Scratch::new(), hertz, 0.02).bars(1.8, 32).unwrap();
        let decibels = 20.0 * 0.02_f32.log10() + 10.0 * (hertz / 1000.0).log10();
        // A Hann window reads up to 1.42 dB low between bins.
        let shortfall = decibels - (bars[bar] * 45.0 - 60.0);
        assert!((-0.05..1.45).contains(&shortfall), "bar {bar} of {bars:?}");
        assert!(bars.iter().enumerate().all(|(i, &height)| i.abs_diff(bar) <= 1 || height == 0.0));
    }
}

#[test]
fn bars_rise_at_once_and_fall_smoothly_in_any_order_of_times() {
    let scratch = Scratch::new();
    let mut spectrum = tone(&scratch, 1000.0, 0.5);
    let mut height = |time| spectrum.bars(time, 1).unwrap()[0];
    assert_eq!(
        [-1e300, -1.0, 0.9, 1.05, 2.5, 9.0, 1e300].map(&mut height),
        [0., 0., 0., 1., 0., 0., 0.]
    );

    let times = (0..30).map(|frame| 2.0 + f64::from(frame) / 60.0);
    let falling: Vec<_> = times.clone().map(&mut height).collect();
    assert!(
        falling.windows(2).all(|pair| (0.0..0.1).contains(&(pair[0] - pair[1]))),
        "{falling:?}"
    );
    assert!(times.rev().map(&mut height).eq(falling.into_iter().rev()));
}

#[test]
fn any_number_of_bars_stays_in_range() {
    let scratch = Scratch::new();
    let mut spectrum = tone(&scratch, 60.0, 1.0);
    for count in [0, 2, 1024] {
        let bars = spectrum.bars(1.5, count).unwrap();
        assert_eq!(bars.len(), count);
        assert!(bars.iter().all(|height| (0.0..=1.0).contains(height)));
    }
}

#[test]
fn every_channel_is_heard_whatever_its_phase() {
    let scratch = Scratch::new();
    let bars = |channels: &str| {
        let waves = channels.replace('x', "0.02*sin(2*PI*100*t)");
        let path = scratch.ffmpeg(&format!("-y -f lavfi -i aevalsrc={waves}:d=1"), "a.wav");
        Spectrum::new(&Sound::open(path).unwrap()).unwrap().bars(0.8, 16).unwrap()
    };
    let mono = bars("x");
    assert!(mono[2] > 0.3, "{mono:?}");
    for channels in ["x|-x", "0|x", "0|0|0|x|0|0:c=5.1"] {
        assert_eq!(bars(channels), mono, "{channels}");
    }
}

#[test]
fn a_late_moment_is_the_same_whatever_was_read_before() {
    let scratch = Scratch::new();
    for name in ["a.m4a", "a.mp3", "a.ts"] {
        let source = "-f lavfi -i aevalsrc=between(t\\,32\\,33)*0.1*sin(6283*t):d=34:s=16000";
        let sound = Sound::open(scratch.ffmpeg(source, name)).unwrap();
        let (mut playing, mut fresh) =
            (Spectrum::new(&sound).unwrap(), Spectrum::new(&sound).unwrap());
        let played = [30.5, 31.0, 31.9, 32.2].map(|time| playing.bars(time, 1).unwrap()[0]);
        assert!(played[2] == 0.0 && played[3] > 0.8, "{name}: {played:?}");
        assert_eq!(fresh.bars(32.2, 1).unwrap(), [played[3]], "{name}");
        // Encoders pad the start and the end, by blocks of up to 72 ms here.
        assert!((34.0..34.15).contains(&fresh.seconds().unwrap()), "{name}");
    }
}

#[test]
fn only_the_stretch_that_is_read_is_decoded() {
    let scratch = Scratch::new();
    let path = scratch.ffmpeg("-f lavfi -i sine=d=100:r=8000", "a.wav");
    let mut spectrum = Spectrum::new(&Sound::open(&path).unwrap()).unwrap();
    assert!(spectrum.bars(1.0, 1).unwrap()[0] > 0.5);
    std::fs::remove_file(path).unwrap();
    assert!(spectrum.bars(2.0, 1).unwrap()[0] > 0.5);
    assert_mentions(spectrum.bars(90.0, 1).unwrap_err(), &["a.wav"]);
}
