//! Running the `ffmpeg` and `ffprobe` programs.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, PipeReader, PipeWriter, Seek};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use super::Problem;

/// How many of a failed program's last lines are worth repeating.
const MESSAGE_LINES: usize = 6;

/// Keeps `a%d.bmp` from standing for `a1.bmp` and so on. Unlike `ffprobe`, `ffmpeg` takes it only
/// for the container `image2`.
pub(super) const NO_PATTERN: &str = "-pattern_type none";

/// A command line under construction.
pub(super) struct Call {
    program: &'static str,
    command: Command,
}

impl Call {
    fn new(program: &'static str) -> Self {
        let mut command = Command::new(program);
        command.stdin(Stdio::null()).stdout(Stdio::null());
        Self { program, command }.options("-v error")
    }

    pub(super) fn ffmpeg() -> Self {
        Self::new("ffmpeg").options("-nostdin")
    }

    /// Appends words of our own, which never include a file's name.
    pub(super) fn options(mut self, words: impl AsRef<str>) -> Self {
        self.command.args(words.as_ref().split_whitespace());
        self
    }

    /// Appends an input. The whitelist keeps a playlist from reaching the network.
    pub(super) fn input(self, path: &Path) -> Self {
        self.options("-protocol_whitelist file -i").file(path)
    }

    /// Appends a name, with a prefix that keeps it from being an option or a URL.
    pub(super) fn file(mut self, path: &Path) -> Self {
        let mut name = OsString::from("file:");
        name.push(path);
        self.command.arg(name);
        self
    }

    pub(super) fn stdin(mut self, source: PipeReader) -> Self {
        self.command.stdin(source);
        self
    }

    pub(super) fn stdout(mut self, sink: impl Into<Stdio>) -> Self {
        self.command.stdout(sink);
        self
    }

    pub(super) fn spawn(mut self) -> Result<Process, Problem> {
        // A file, unlike a pipe, cannot fill up and stall the program.
        let log = tempfile::tempfile()?;
        match self.command.stderr(log.try_clone()?).spawn() {
            Ok(child) => Ok(Process { program: self.program, child, log }),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Err(Problem::MissingProgram(self.program))
            }
            Err(error) => Err(error.into()),
        }
    }
}

/// A running program, which ends when this is dropped.
pub(super) struct Process {
    program: &'static str,
    child: Child,
    log: File,
}

impl Process {
    /// Waits for the program to succeed, and returns its last complaints.
    pub(super) fn wait(&mut self) -> Result<String, Problem> {
        let status = self.child.wait()?;
        self.log.rewind()?;
        let lines = BufReader::new(&self.log).split(b'\n').collect::<io::Result<Vec<_>>>()?;
        let last_lines = lines[lines.len().saturating_sub(MESSAGE_LINES)..].join(&b'\n');
        let message = String::from_utf8_lossy(&last_lines).into_owned();
        if !status.success() {
            return Err(Problem::Program { program: self.program, status, message });
        }
        Ok(message)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// A pipe for frames. Linux's usual 64 KiB would switch processes 127 times for one at 1080p.
pub(super) fn wide_pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let (reader, writer) = io::pipe()?;
    // A refusal leaves a pipe that is only slower.
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(&writer, 1 << 20);
    Ok((reader, writer))
}

/// What `ffprobe` says about a file's container and streams, and about every pixel format.
pub(super) struct Probe(Value);

impl Probe {
    pub(super) fn new(path: &Path) -> Result<Self, Problem> {
        // The system explains a missing file better than ffprobe, which may be missing too.
        std::fs::metadata(path)?;
        let (reader, writer) = io::pipe()?;
        let call =
            Call::new("ffprobe").options("-of json -show_format -show_streams -show_pixel_formats");
        let mut process = call.options(NO_PATTERN).input(path).stdout(writer).spawn()?;
        let report = serde_json::from_reader(BufReader::new(reader));
        process.wait()?;
        Ok(Self(report.map_err(Problem::undecodable)?))
    }

    pub(super) fn container(&self) -> &Value {
        &self.0["format"]
    }

    /// The first `video` or `audio` stream that is not an album's cover.
    pub(super) fn stream(&self, kind: &str) -> Option<&Value> {
        let mut streams = self.0["streams"].as_array()?.iter();
        streams.find(|s| s["codec_type"] == kind && s["disposition"]["attached_pic"] != 1)
    }

    pub(super) fn pixel_format(&self, stream: &Value) -> Option<&Value> {
        self.0["pixel_formats"].as_array()?.iter().find(|known| known["name"] == stream["pix_fmt"])
    }
}

/// One of the times that `ffprobe` prints as a string.
pub(super) fn seconds(value: &Value) -> Option<f64> {
    value.as_str()?.parse().ok()
}
