//! Opens what is dropped on the window, or chosen in the gallery.

use std::error::Error;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::cards::{Cards, Request};
use super::source::Source;
use super::{Editor, PresetFiles};
use crate::media::FileFormat;
use crate::window::shell::Shell;
use crate::{Preset, Stage, render};

impl Editor {
    /// Replaces the chain. What the preset leaves open stays as the user chose it, but for the
    /// space, which belongs to a look.
    pub(super) fn adopt(&mut self, preset: Preset, from: Option<PresetFiles>) {
        let look = preset.look.or(crate::Look { space: None, ..self.render.preset.look });
        self.render.preset = Preset { look, ..preset };
        self.reloader.follow(&self.render.preset, from);
        (self.gallery, self.cards) = (None, Cards::default());
        self.note_change();
    }

    /// A preset replaces the chain, a shader joins it, and anything else becomes the input.
    /// A failure changes nothing.
    pub(super) fn open(&mut self, path: &Path, shell: &mut Shell) -> Result<(), Box<dyn Error>> {
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            let file = path.to_owned();
            let read = Arc::new(move || Ok(Preset::load(&file)?));
            self.adopt(Preset::load(path)?, Some(PresetFiles { files: vec![path.into()], read }));
            return Ok(());
        }
        if FileFormat::from_extension(path).is_err() && is_text(path) {
            self.request(Request::Add(Stage::load(path)?), shell);
            self.gallery = None;
            return Ok(());
        }
        self.source = Source::new(Some(render::Input::open(path)?), Some(path.into()))?;
        self.revision += 1;
        // Those described the old input.
        (self.render.depth, self.render.camera) = (None, None);
        self.file_options.retain(|(option, _)| !["--depth", "--camera"].contains(option));
        if self.source.is_video() {
            shell.clock.rewind();
        }
        if self.gallery.is_some() {
            self.open_gallery();
        }
        Ok(())
    }
}

/// Whether a file starts as source code does, and as no picture or video does.
fn is_text(path: &Path) -> bool {
    let mut start = Vec::new();
    let is_read = path.is_file()
        && File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start)).is_ok();
    let is_printable = |byte: &u8| !byte.is_ascii_control() || byte.is_ascii_whitespace();
    let starts_with_any = |marks: &[&[u8]]| marks.iter().any(|mark| start.starts_with(mark));
    // UTF-16 has zeros, and these two formats may have no byte that text has not.
    starts_with_any(&[b"\xff\xfe", b"\xfe\xff"])
        || (is_read && start.iter().all(is_printable) && !starts_with_any(&[b"YUV4MPEG2", b"#?"]))
}
