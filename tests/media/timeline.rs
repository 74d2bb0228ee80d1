//! Rates, durations, ranges and the names of outputs.

use std::path::Path;

use vkfx::media::{
    AnimationFormat, FileFormat, FrameRange, FrameRate, Output, Seconds, Sequence, Timeline,
    TimelineError,
};

use crate::support::*;

fn frames(duration: &str, rate: &str) -> Result<u32, TimelineError> {
    rate.parse::<FrameRate>()?.frames_in(duration.parse()?)
}

#[test]
fn frames_are_counted_exactly() {
    let cases = [
        ("1.1", "50", 55),
        ("0.07", "100", 7),
        ("1.001", "30000/1001", 30),
        ("1.00100000000000000001", "30000/1001", 31),
        ("100", "29.97", 2997),
        ("1/3", "30", 10),
        (".001", "30.", 1),
    ];
    for (duration, rate, expected) in cases {
        assert_eq!(frames(duration, rate), Ok(expected), "{duration} s at {rate}");
    }
    assert_eq!(frames("10000", "1000"), Ok(10_000_000));
    assert_eq!(frames("10000.0001", "1000"), Err(TimelineError::TooLong(10_000_001)));
}

#[test]
fn nonsense_is_refused() {
    for text in ["", ".", "0", "-1", "1/0", "0/1", "nan", "inf", "1.2.3", "1.5/2", &"9".repeat(35)]
    {
        assert!(text.parse::<FrameRate>().is_err() && text.parse::<Seconds>().is_err(), "{text}");
    }
    assert_mentions("1001".parse::<FrameRate>().unwrap_err(), &["1001", "0.01 to 1000"]);
    for text in ["", "5", "5..5", "6..5", "-1..5", "1...5", "a..b"] {
        assert!(text.parse::<FrameRange>().is_err(), "{text}");
    }
}

#[test]
fn rates_print_in_lowest_terms() {
    for (text, printed) in [("60/2", "30"), ("29.970", "2997/100"), ("30000/1001", "30000/1001")] {
        assert_eq!(text.parse::<FrameRate>().unwrap().to_string(), printed);
    }
}

#[test]
fn a_timeline_has_times_and_ranges() {
    let timeline = Timeline { start: 0.5, rate: "30000/1001".parse().unwrap(), frames: 60_000 };
    assert_eq!(timeline.time_of(30_000), 1001.5);
    let select = |text: &str| timeline.select(text.parse().unwrap());
    assert_eq!(select("10..20"), Ok(10..20));
    assert_eq!(select("..60000"), Ok(0..60_000));
    assert_eq!(select("59999.."), Ok(59_999..60_000));
    for text in ["0..60001", "60000.."] {
        assert_eq!(select(text), Err(TimelineError::NoSuchFrame { frame: 60_000, frames: 60_000 }));
    }
}

#[test]
fn only_a_frame_number_is_special_in_a_name() {
    let cases = [
        ("frame_%04d.png", 7, "frame_0007.png"),
        ("%02d.png", 1234, "1234.png"),
        ("%d.png", 7, "7.png"),
        ("a%04d/100%_%03d_%02d.png", 7, "a%04d/100%_007_%02d.png"),
    ];
    for (pattern, frame, name) in cases {
        assert_eq!(Sequence::parse(pattern).unwrap().path(frame), Path::new(name));
    }
    for name in ["100%.png", "100%done.png", "my%20dog.png", "%s.png", "%04d/a.png"] {
        assert_eq!(Output::from_path(name).unwrap(), Output::Picture(FileFormat::Png), "{name}");
    }
}

#[test]
fn the_extension_picks_the_kind_of_output() {
    assert!(matches!(Output::from_path("%04d.EXR"), Ok(Output::Sequence(FileFormat::Exr, _))));
    assert_eq!(Output::from_path("%04d.MOV").unwrap(), Output::Animation(AnimationFormat::ProRes));
    assert_mentions(Output::from_path("a.avi").unwrap_err(), &["a.avi", ".png", ".gif", ".mp4"]);
}
