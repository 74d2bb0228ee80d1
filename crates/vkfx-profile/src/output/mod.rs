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

use vkfx_media as media;

use super::Results;

/// A form in which [`Results`] are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Document {
    /// Aligned tables for a terminal.
    Text,
    /// Everything that was measured. A [`Baseline`](crate::Baseline) reads this form back.
    Json,
    /// A line for each row, for a spreadsheet.
    Csv,
    /// A line plot against a swept number or the image size, or a bar chart if neither applies.
    Svg,
    /// The timed frames, as a [`trace`] for Perfetto.
    Trace,
}

impl Document {
    /// The file extension of each form. The trace has none of its own, because it is also JSON.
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
    /// Formats the results as the given kind of document.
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

    /// Writes the results to a file, which appears whole or not at all.
    pub fn save(&self, document: Document, path: impl AsRef<Path>) -> Result<(), media::Error> {
        media::write_bytes(path.as_ref(), self.format(document).as_bytes())
    }
}
