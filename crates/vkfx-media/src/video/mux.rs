//! Joins the encoded frames with sound, subtitles, chapters and tags, once their length is known.

use std::fmt::Write;
use std::path::Path;

use super::carry::{Plan, is_track_name};
use super::contents::{Tags, Track};
use super::encode::Codec;
use crate::ffmpeg::Call;
use crate::{Problem, Sound};

/// Keeps an input's timestamps as they are, where ffmpeg would make the first of them 0.
const OWN_CLOCK: &str = "-seek_timestamp 1";

/// Some languages have two ISO 639-2 codes, and for QuickTime ffmpeg accepts only one. Each pair maps the
/// other code to that one.
const QUICKTIME_LANGUAGES: [(&str, &str); 10] = [
    ("cze", "ces"),
    ("deu", "ger"),
    ("ell", "gre"),
    ("fre", "fra"),
    ("isl", "ice"),
    ("nld", "dut"),
    ("rum", "ron"),
    ("slo", "slk"),
    ("swe", "sve"),
    ("zho", "chi"),
];

/// The last step of writing a video.
pub struct Mux {
    pub codec: &'static Codec,
    pub sound: Option<Sound>,
    pub plan: Plan,
    /// The options that give uneven frames their durations.
    pub durations: Option<String>,
}

/// A call under construction. ffmpeg takes all inputs before the options of the output.
struct Command {
    call: Call,
    inputs: usize,
    output: Vec<String>,
    streams: usize,
    codec: &'static Codec,
}

impl Command {
    /// Adds an input, and returns its number.
    fn input(mut self, options: &str, path: &Path) -> (Self, usize) {
        self.call = self.call.options(options).input(path);
        self.inputs += 1;
        let number = self.inputs - 1;
        (self, number)
    }

    fn options(&mut self, words: &str) {
        self.output.extend(words.split_whitespace().map(String::from));
    }

    /// Sets tags of the file, a stream or a chapter. Each is one argument, whatever its text.
    fn tags<'a>(&mut self, of: &str, tags: impl IntoIterator<Item = &'a (String, String)>) {
        let is_mov = self.codec.container == "mov";
        for (key, value) in tags {
            let key = if is_track_name(key) { key.to_ascii_lowercase() } else { key.clone() };
            let code = QUICKTIME_LANGUAGES.iter().find(|(code, _)| code == value);
            let value =
                code.filter(|_| is_mov && key == "language").map_or(&**value, |code| code.1);
            self.output.extend([format!("-metadata:{of}"), format!("{key}={value}")]);
            if key == "title" && of.starts_with('s') && self.codec.is_quicktime() {
                self.output.extend([format!("-metadata:{of}"), format!("handler_name={value}")]);
            }
        }
    }

    /// Maps the input stream `from` to the output, with the flags and tags of `track`.
    fn track(&mut self, from: &str, track: &Track, all_tags: bool) {
        let flags =
            if track.disposition.is_empty() { "0".into() } else { track.disposition.join("+") };
        self.options(&format!("-map {from} -disposition:{} {flags}", self.streams));
        let tags = track.tags.iter().filter(|(key, _)| all_tags || is_track_name(key));
        self.tags(&format!("s:{}", self.streams), tags);
        self.streams += 1;
    }
}

impl Mux {
    /// Whether a muxing step is needed, because the encoder's file would lack tracks, tags or frame
    /// durations.
    pub fn is_needed(&self) -> bool {
        let Plan { picture_tags, copied, subtitles, chapters, tags, .. } = &self.plan;
        let parts =
            picture_tags.len() + copied.len() + subtitles.len() + chapters.len() + tags.len();
        parts > 0 || self.sound.is_some() || self.durations.is_some()
    }

    /// Writes `output` from the encoded `frames`, which last so many seconds. Other temporary
    /// files go beside those.
    pub fn run(&self, frames: &Path, length: f64, output: &Path) -> Result<(), Problem> {
        let (plan, codec) = (&self.plan, self.codec);
        let command =
            Command { call: Call::ffmpeg(), inputs: 0, output: Vec::new(), streams: 1, codec };
        let delay = format!("-itsoffset {:.6}", plan.in_place.unwrap_or(0.0));
        let (mut command, _) = command.input(&delay, frames);
        command.options("-map_metadata -1 -c copy -map 0:v -disposition:0 default");
        command.options(self.durations.as_deref().unwrap_or_default());
        command.options(codec.picture_tags);
        command.tags("s:0", &plan.picture_tags);
        command.tags("g", &plan.tags);

        // When the input is overwritten, subtitles and chapters are not cut to the length of the frames.
        let end = if plan.in_place.is_some() { f64::from(u32::MAX) } else { length };
        command = self.add_sound(command, frames, length)?;
        command = self.add_subtitles(command, frames, end)?;
        command = self.add_copies(command);
        command = self.add_chapters(command, frames, end)?;

        let has_place =
            |(key, _): &(String, String)| codec.has_place_for(&key.to_ascii_lowercase());
        command.options(&codec.container_options(!plan.tags.iter().all(has_place)));
        let Command { call, output: options, .. } = command;
        options.iter().fold(call, |call, word| call.text(word)).file(output).write()
    }

    fn add_sound(&self, command: Command, scratch: &Path, length: f64) -> Result<Command, Problem> {
        let Some(sound) = &self.sound else { return Ok(command) };
        // In place, a new sound can only go into a video that had none.
        if self.plan.in_place.is_some() && sound.path() == self.plan.source {
            let (mut command, input) = command.input("", sound.path());
            // Older versions of ffmpeg count FLAC in MP4 as an experiment.
            command.options("-strict experimental");
            for track in sound.tracks() {
                command.track(&format!("{input}:{}", track.index), track, true);
            }
            return Ok(command);
        }
        let delay = self.plan.in_place.unwrap_or(0.0);
        let (sound, length) = (sound.clone().skip(-delay), length + delay);
        let sound = sound.decoded_until(length, &scratch.with_extension("sound"))?;
        let (options, align) = sound.reading();
        let (mut command, input) = command.input(&options, sound.path());
        // ffmpeg's own `-shortest` overshoots the length.
        let fit = format!("{align},apad=whole_dur={length:.6},atrim=end={length:.6}");
        for track in sound.tracks() {
            // Every encoder takes these layouts, and each has room for the track's channels.
            let layout = match track.channels {
                1 => "mono",
                2 => "stereo",
                3..=6 => "5.1",
                _ => "7.1",
            };
            let stream = command.streams;
            command.options(&format!("-filter:{stream} {fit},aformat=channel_layouts={layout}"));
            command.track(&format!("{input}:{}", track.index), track, false);
        }
        command.options(self.codec.sound);
        Ok(command)
    }

    /// ffmpeg drops a cue that begins before a cut, and keeps the whole of one that ends after it.
    /// Bitstream filters trim both. In ffmpeg 5.1 they work only on a copied stream, so any
    /// conversion is a call of its own.
    fn add_subtitles(
        &self,
        mut command: Command,
        scratch: &Path,
        length: f64,
    ) -> Result<Command, Problem> {
        let (plan, codec) = (&self.plan, self.codec);
        for track in &plan.subtitles {
            let (mut path, mut index) = (plan.source.clone(), track.index);
            if track.codec != codec.subtitles {
                let converted = scratch.with_extension(format!("subtitles{index}"));
                let call = Call::ffmpeg().options("-copyts").input(&path);
                let only = format!("-map 0:{index} -map_metadata -1 -map_chapters -1");
                let format = format!("-c:s {} -f {}", codec.subtitles, codec.container);
                call.options(only).options(format).file(&converted).write()?;
                (path, index) = (converted, 0);
            }
            let input;
            (command, input) = command.input(OWN_CLOCK, &path);
            command.track(&format!("{input}:{index}"), track, plan.in_place.is_some());
        }
        if !plan.subtitles.is_empty() {
            let (from, to) =
                (format!("({:.6})", plan.zero), format!("({:.6})", plan.zero + length));
            command.options(&format!(
                "-bsf:s noise=drop=lte((pts+duration)*tb\\,{from})+gte(pts*tb\\,{to}),\
                 setts=ts=max(PTS-{from}/TB\\,0):\
                 duration=min(PTS+DURATION\\,{to}/TB)-max(PTS\\,{from}/TB)"
            ));
        }
        Ok(command)
    }

    fn add_copies(&self, command: Command) -> Command {
        let plan = &self.plan;
        if plan.copied.is_empty() {
            return command;
        }
        let clock = format!("{OWN_CLOCK} -itsoffset {:.6}", -plan.zero);
        let (mut command, input) = command.input(&clock, &plan.source);
        for mut track in plan.copied.iter().cloned() {
            // Players must choose the rendered track.
            track.disposition.retain(|flag| flag != "default");
            command.track(&format!("{input}:{}", track.index), &track, plan.in_place.is_some());
        }
        command
    }

    fn add_chapters(
        &self,
        mut command: Command,
        scratch: &Path,
        length: f64,
    ) -> Result<Command, Problem> {
        let (mut list, mut tags) = (String::from(";FFMETADATA1\n"), Vec::<&Tags>::new());
        for chapter in &self.plan.chapters {
            let [start, end] =
                [chapter.start, chapter.end].map(|time| (time.clamp(0.0, length) * 1e3).round());
            if start < end || chapter.start == chapter.end && (0.0..length).contains(&chapter.start)
            {
                let _ = writeln!(list, "[CHAPTER]\nTIMEBASE=1/1000\nSTART={start}\nEND={end}");
                tags.push(&chapter.tags);
            }
        }
        if tags.is_empty() {
            command.options("-map_chapters -1");
            return Ok(command);
        }
        let path = scratch.with_extension("chapters");
        std::fs::write(&path, list)?;
        let (mut command, input) = command.input("-f ffmetadata", &path);
        command.options(&format!("-map_chapters {input}"));
        for (number, tags) in tags.into_iter().enumerate() {
            command.tags(&format!("c:{number}"), tags.iter().filter(|(key, _)| is_track_name(key)));
        }
        Ok(command)
    }
}
