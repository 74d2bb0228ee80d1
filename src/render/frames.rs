//! One input, over time.

use std::iter;
use std::ops::Range;
use std::path::Path;

use super::job::{Destination, Job, Target, Task};
use super::{Input, Notes, Render, RenderError};
use crate::media::{
    self, AnimationWriter, FrameRange, FrameRate, MAX_FRAMES, Output, Seconds, Spectrum, Timeline,
    Video,
};
use crate::{Graph, Settings};

/// Which frames there are, and which of them to render. The default suits one picture, or a whole
/// video.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Animation {
    /// If left out, that of the input video, or else of the sound. A video may end sooner.
    pub duration: Option<Seconds>,
    /// If left out, that of the input video, or else 30.
    pub rate: Option<FrameRate>,
    /// Each frame is the same as in a whole run, so a chain with history runs from frame 0.
    pub frames: FrameRange,
    /// Makes the last frame lead into the first. See [`Settings::loop_period`].
    pub looping: bool,
}

impl Render {
    /// The job of rendering one input to a picture, a numbered sequence, a GIF or a video, as the
    /// output's name says. Mistakes show here, before a device is needed.
    pub fn frames(
        mut self,
        input: Input,
        animation: Animation,
        output: impl AsRef<Path>,
    ) -> Result<Job, RenderError> {
        let path = output.as_ref().to_owned();
        let output = Output::from_path(&path)?;
        let notes = Notes::default();
        Graph::check_size(input.size())?;
        let video = input.video();
        let rate = animation.rate.or(video.map(Video::rate)).unwrap_or_default();

        // A sound of its own keeps to the chain's time, and a video's to the video.
        let (sound, sound_start) = match self.sound.take() {
            Some(sound) => (Some(sound), self.time),
            None => (video.and_then(Video::sound), 0.0),
        };
        let sets_length = animation.duration.is_none() && video.is_none();
        let wanted = sound.as_ref().filter(|_| self.follows_sound() || sets_length);
        let mut spectrum = wanted.map(Spectrum::new).transpose()?;
        if self.follows_sound() && spectrum.is_none() {
            return Err(RenderError::NeedsSound);
        }

        let length = match (animation.duration, &spectrum) {
            (Some(duration), _) => Some(rate.frames_in(duration)?),
            (None, Some(spectrum)) if sets_length => {
                let frames = ((spectrum.seconds() - sound_start) * rate.per_second()).ceil();
                Some((frames as u32).clamp(1, MAX_FRAMES))
            }
            (None, _) => None,
        };
        let video_length = video.and_then(|video| video.estimated_frames(rate));
        let loop_period = match length.or(video_length) {
            None if animation.looping => return Err(RenderError::NeedsDuration("a loop")),
            length => length.filter(|_| animation.looping).map(|frames| rate.time_of(frames)),
        };
        let timeline = Timeline { start: self.time, rate, frames: length.unwrap_or(MAX_FRAMES) };
        let ends = length.is_some() || video.is_some();
        let Range { start: first, end } = animation.select(&timeline, ends, &output, &path)?;
        self.check_output(&input, &output, &path, first..end, &notes)?;
        let expected = match video {
            Some(_) => video_length.map(|frames| frames.min(end).saturating_sub(first)),
            None => Some(end - first),
        };

        let from = if first > 0 && self.has_history(input.size()) { 0 } else { first };
        let (format, file, frame_notes) = (output.clone(), path.clone(), notes.clone());
        let graph =
            move |(number, start): (u32, Result<_, RenderError>)| -> Result<_, RenderError> {
                if let Some(spectrum) = &mut spectrum {
                    let time = sound_start + rate.time_of(number);
                    self.preset.chain.hear(|bands| spectrum.bars(time, bands))?;
                }
                let (start, time): (super::Start, _) = (start?, timeline.time_of(number));
                let (frame, frame_seconds) = (Some(number), rate.time_of(1) as f32);
                let settings = Settings {
                    time,
                    frame,
                    frame_seconds,
                    loop_period,
                    ..self.settings(start.stored)
                };
                let (mut g, result) = self.declare(&start, settings);
                if number >= first {
                    g.download(result, self.layout(&start, &format));
                }
                g.check()?;
                let picture = |path| self.picture_file(&start, path, &frame_notes);
                let task = match &format {
                    _ if number < first => Task::LeadIn(g),
                    Output::Picture(_) => Task::Draw(g, Target::File(picture(file.clone())?)),
                    Output::Sequence(_, names) => {
                        Task::Draw(g, Target::File(picture(names.path(number))?))
                    }
                    Output::Animation(_) => Task::Draw(g, Target::Frame),
                };
                Ok((task, result.size()))
            };
        let starts = starts(input, rate, from)?.map(Some).chain([None]);
        let starts = (from..end).zip(starts).filter_map(move |(number, start)| match start {
            Some(start) => Some((number, start.map_err(RenderError::from))),
            None => (number <= first).then_some((number, Err(RenderError::VideoEnded(first)))),
        });
        let mut graphs = starts.map(graph);
        let opening = graphs.next().ok_or(RenderError::VideoEnded(first))??;
        let size = opening.1;
        output.check_size(&path, size)?;

        let destination = match output {
            Output::Picture(_) => Destination::Pictures,
            Output::Sequence(_, ref sequence) => {
                media::create_folder_for(&sequence.path(first))?;
                Destination::Pictures
            }
            Output::Animation(_) => {
                let sound = sound.map(|sound| sound.skip(sound_start + rate.time_of(first)));
                Destination::Animation(AnimationWriter::create(&path, size, rate, sound)?.into())
            }
        };
        let tasks = iter::once(Ok(opening)).chain(graphs).map(|frame| Ok(frame?.0));
        Ok(Job::new(tasks, destination, expected, notes))
    }
}

type Starts = Box<dyn Iterator<Item = Result<super::Start, media::Error>> + Send>;

/// The input of each frame from `first` on. Only a video's come to an end.
fn starts(input: Input, rate: FrameRate, first: u32) -> Result<Starts, media::Error> {
    Ok(match input.video().map(|video| video.frames(rate, first)).transpose()? {
        Some(frames) => Box::new(frames.map(move |pixels| Ok(input.start(Some(pixels?))))),
        None => Box::new(iter::repeat(input.start(None)).map(Ok)),
    })
}

impl Animation {
    /// The frames to render. Unless the timeline `ends`, its length is only the limit.
    fn select(
        &self,
        timeline: &Timeline,
        ends: bool,
        output: &Output,
        path: &Path,
    ) -> Result<Range<u32>, RenderError> {
        let frames = timeline.select(self.frames)?;
        let open_ended = self.duration.is_none() && self.frames.end.is_none();
        match output {
            Output::Picture(_) if open_ended => Ok(frames.start..frames.start + 1),
            Output::Picture(_) if frames.len() > 1 => {
                Err(RenderError::OneFrame { path: path.into(), frames: frames.len() })
            }
            _ if open_ended && !ends => Err(RenderError::NeedsDuration("an animation")),
            _ => Ok(frames),
        }
    }
}
