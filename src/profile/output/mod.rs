//! Results as text, data, a plot or a trace.

mod axis;
mod csv;
mod json;
mod plot;
mod svg;
pub(super) mod table;
mod text;
mod trace;

use std::path::Path;

pub use trace::trace;

use super::Results;
use crate::media;

/// A form in which [`Results`] are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Document {
    /// Tables for a terminal.
    Text,
    /// All that was measured, which a [`Baseline`](super::Baseline) reads back.
    Json,
    /// A line for each row, for a spreadsheet.
    Csv,
    /// Lines against a swept number or the size, and otherwise bars.
    Svg,
    /// The timed frames, as a [`trace`] for Perfetto.
    Trace,
}

impl Document {
    /// The extension of each form but the trace, which is JSON too.
    pub const EXTENSIONS: [(&str, Self); 4] =
        [("txt", Self::Text), ("json", Self::Json), ("csv", Self::Csv), ("svg", Self::Svg)];

    /// The form that a file's extension names.
    pub fn for_path(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        let found =
            Self::EXTENSIONS.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known));
        found.map(|&(_, document)| document)
    }
}

impl Results {
    /// The results in one form.
    pub fn format(&self, document: Document) -> String {
        match document {
            Document::Text => text::report(self),
            Document::Json => format!("{:#}\n", json::results(self)),
            Document::Csv => csv::rows(self),
            Document::Svg => plot::plot(self),
            Document::Trace => {
                let tracks = self.rows.iter().map(|row| (self.name(row), &row.profile.frames[..]));
                trace(&self.device, tracks)
            }
        }
    }

    /// Writes them to a file, which appears whole or not at all.
    pub fn save(&self, document: Document, path: impl AsRef<Path>) -> Result<(), media::Error> {
        media::write_text(path.as_ref(), &self.format(document))
    }
}
