//! What a project's channels read. An export names its pictures and videos, but does not hold them.

use std::collections::HashMap;

use serde_json::Value;

use super::CHANNELS;
use crate::build::{Builder, description};
use crate::dialects::json::{flag, text};
use crate::error::{FileId, Place, Result};
use crate::{Buffer, Fallback, Filter, Format, Origin, Sampler, Size, Source, Space, Wrap};

const NOISE: &str = include_str!("../../../glsl/noise.glsl");

/// How the file names of the site's white noise start, their side, and whether they are grey.
const NOISES: [(&str, i32, bool); 8] = [
    ("0a40562379b6", 64, true),
    ("tex10.png", 64, true),
    ("3083c722c0c7", 64, false),
    ("tex11.png", 64, false),
    ("0c7bf5fe9462", 256, true),
    ("tex12.png", 256, true),
    ("f735bee5b64e", 256, false),
    ("tex16.png", 256, false),
];

/// One of a tab's inputs.
pub struct Channel<'a> {
    index: usize,
    kind: String,
    /// The last part of its address.
    file: String,
    json: &'a Value,
}

impl<'a> Channel<'a> {
    pub fn new(index: usize, json: &'a Value) -> Self {
        // The export button and the API have different keys.
        let either = |key, other| description(&text(json.get(key).unwrap_or(&json[other])));
        let file =
            either("filepath", "src").rsplit(['/', '\\', ':']).next().unwrap_or_default().into();
        Self { index, kind: either("type", "ctype"), file, json }
    }

    pub fn name(&self) -> &'static str {
        CHANNELS[self.index]
    }

    pub fn is_cube(&self) -> bool {
        self.kind == "cubemap"
    }

    pub fn is_supported(&self) -> bool {
        ["buffer", "texture", "video", "webcam", "cubemap", "keyboard"].contains(&&*self.kind)
    }

    fn is_flipped(&self) -> bool {
        self.is_cube() || self.json["sampler"].get("vflip").is_none_or(flag)
    }
}

/// The images that a project's channels have been given so far.
#[derive(Default)]
pub struct Media {
    /// By the id of a tab's output.
    pub buffers: HashMap<String, usize>,
    /// By file name.
    pictures: HashMap<String, Source>,
    /// By file name, and whether it is flipped.
    noises: HashMap<(String, bool), Source>,
}

impl Media {
    pub fn bind(&mut self, builder: &mut Builder, channel: &Channel, tab: &str) -> Result<Sampler> {
        let buffer = self.buffers.get(&text(&channel.json["id"]));
        let source = match (channel.kind.as_str(), buffer) {
            _ if !channel.is_supported() => {
                let Channel { kind, .. } = channel;
                return Place::NOWHERE
                    .refuse(format!("{kind} inputs, such as {} of `{tab}`", channel.name()));
            }
            ("buffer", Some(buffer)) => Source::Buffer(*buffer),
            ("buffer", None) => {
                builder.program.picture("unbound", "What an empty channel reads.", Fallback::BLACK)
            }
            ("keyboard", _) => {
                let about = "Shadertoy's keyboard texture, in which black is no key.";
                builder.program.picture("keyboard", about, Fallback::BLACK)
            }
            _ => self.picture(builder, channel)?,
        };
        let settings = &channel.json["sampler"];
        let filter = text(&settings["filter"]);
        Ok(Sampler {
            source,
            origin: if channel.is_flipped() { Origin::BottomLeft } else { Origin::TopLeft },
            space: if flag(&settings["srgb"]) { Space::Linear } else { Space::Gamma },
            filter: if filter == "nearest" { Filter::Nearest } else { Filter::Linear },
            mipmaps: filter == "mipmap",
            level_blur: None,
            wrap: if text(&settings["wrap"]) == "repeat" { Wrap::Repeat } else { Wrap::Clamp },
        })
    }

    fn picture(&mut self, builder: &mut Builder, channel: &Channel) -> Result<Source> {
        let Channel { kind, file, .. } = channel;
        if let Some(source) = self.pictures.get(file) {
            return Ok(*source);
        }
        let beside = builder.reader.files.beside(FileId::MAIN, file);
        let is_there = kind == "texture" && beside.is_file();
        if let Some(&(_, side, is_grey)) = NOISES.iter().find(|(start, ..)| file.starts_with(start))
            && !is_there
        {
            return self.noise(builder, channel, side, is_grey);
        }
        let program = &mut builder.program;
        let mut name = channel.name().to_owned();
        for copy in 2.. {
            if program.pictures.iter().all(|picture| picture.name != name) {
                break;
            }
            name = format!("{}_{copy}", channel.name());
        }
        let shape = if channel.is_cube() { ", as a panorama" } else { "" };
        let about = format!("Shadertoy's {kind} {file}{shape}.");
        // A video or a camera is there to be worked on, so the input is what its user expects.
        if !is_there && (kind == "texture" || channel.is_cube()) {
            program.note(format!(
                "the export lacks the {kind} {file}; the input stands in until `{name}` is set"
            ));
        }
        let fallback = if is_there { Fallback::File(beside) } else { Fallback::Input };
        let source = program.picture(&name, &about, fallback);
        self.pictures.insert(file.clone(), source);
        Ok(source)
    }

    fn noise(
        &mut self,
        builder: &mut Builder,
        channel: &Channel,
        side: i32,
        is_grey: bool,
    ) -> Result<Source> {
        let (file, is_flipped) = (&channel.file, channel.is_flipped());
        if let Some(source) = self.noises.get(&(file.clone(), is_flipped)) {
            return Ok(*source);
        }
        let program = &mut builder.program;
        program.note(format!("other noise stands in for {file}, which is not beside the project"));
        let (name, size) = ("noise".into(), Size::square(side));
        let buffer = program.add_buffer(Buffer {
            name,
            size,
            format: Format::Rgba8,
            persistent: false,
            keeps_discarded: false,
        });
        let unread = program.sampler(Source::Input);
        let code = format!(
            "#define SIDE {side}\n#define IS_GREY {is_grey}\n#define IS_FLIPPED {is_flipped}\n{NOISE}"
        );
        builder.add_helper("noise", &code, unread, Some(buffer))?;
        self.noises.insert((file.clone(), is_flipped), Source::Buffer(buffer));
        Ok(Source::Buffer(buffer))
    }
}
