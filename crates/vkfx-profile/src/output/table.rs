//! Aligned columns for a terminal.

use std::fmt;

/// A table with `text_columns` left-aligned columns, then right-aligned numbers, then one column of notes.
pub(crate) struct Table {
    text_columns: usize,
    lines: Vec<Vec<String>>,
}

impl Table {
    pub fn new(text_columns: usize, headings: impl IntoIterator<Item = impl ToString>) -> Self {
        let headings = headings.into_iter().map(|heading| heading.to_string()).collect();
        Self { text_columns, lines: vec![headings] }
    }

    pub fn push(&mut self, cells: impl IntoIterator<Item = String>) {
        self.lines.push(cells.into_iter().collect());
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = |column| {
            let cells = self.lines.iter().filter_map(|line| line.get(column));
            cells.map(|cell: &String| cell.chars().count()).max().unwrap_or_default()
        };
        let widths: Vec<_> = (0..self.lines[0].len()).map(width).collect();
        let numbers = self.text_columns..widths.len() - 1;
        for line in &self.lines {
            let cells = line.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
                let padding = " ".repeat(width - cell.chars().count());
                if numbers.contains(&column) { padding + cell } else { format!("{cell}{padding}") }
            });
            writeln!(f, "{}", cells.collect::<Vec<_>>().join("  ").trim_end())?;
        }
        Ok(())
    }
}
