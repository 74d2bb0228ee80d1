//! The text of a `.cube` file, in Adobe's dialect and in DaVinci Resolve's.

use std::str::FromStr;

use crate::find_name;
use glam::Vec3;

use super::{CubeError, CubeLut, Fault, LutTable, Shape};

#[derive(Clone, Copy)]
enum Keyword {
    Title,
    Size(Shape),
    /// The lower or the upper end of the first table's domain.
    Domain(usize),
    Range(Shape),
    VideoIn,
    VideoOut,
}

const KEYWORDS: [(&str, Keyword); 9] = [
    ("TITLE", Keyword::Title),
    ("LUT_1D_SIZE", Keyword::Size(Shape::Curves)),
    ("LUT_3D_SIZE", Keyword::Size(Shape::Cube)),
    ("DOMAIN_MIN", Keyword::Domain(0)),
    ("DOMAIN_MAX", Keyword::Domain(1)),
    ("LUT_1D_INPUT_RANGE", Keyword::Range(Shape::Curves)),
    ("LUT_3D_INPUT_RANGE", Keyword::Range(Shape::Cube)),
    ("LUT_IN_VIDEO_RANGE", Keyword::VideoIn),
    ("LUT_OUT_VIDEO_RANGE", Keyword::VideoOut),
];

impl FromStr for CubeLut {
    type Err = CubeError;

    fn from_str(text: &str) -> Result<Self, CubeError> {
        let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
        let mut reader = Reader::default();
        for (number, line) in (1..).zip(lines) {
            let line = line.split_once('#').map_or(line, |(before, _)| before).trim();
            if !line.is_empty() {
                reader.line = Some(number);
                reader.read(line).map_err(|fault| CubeError { line: reader.line, fault })?;
            }
        }
        reader.finish()
    }
}

/// The minimum or the maximum of a domain, with the number of the line that gave it.
type End = Option<(Vec3, Option<usize>)>;

#[derive(Default)]
struct Reader {
    /// The last line that was not blank.
    line: Option<usize>,
    /// The size of each table. This and `ranges` are indexed by [`Shape`].
    sizes: [Option<u32>; 2],
    ranges: [[End; 2]; 2],
    domain: [End; 2],
    video_in: bool,
    video_out: bool,
    /// The entries of the 1D table, followed by those of the 3D table.
    entries: Vec<Vec3>,
}

impl Reader {
    fn read(&mut self, line: &str) -> Result<(), Fault> {
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        // `nan` and `inf` are bad numbers, not bad keywords.
        if word.starts_with(char::is_alphabetic) && word.parse::<f32>().is_err() {
            return self.read_keyword(word, rest.trim_start());
        }
        match self.expected() {
            0 => return Err(Fault::NoSize),
            expected if self.entries.len() == expected => return Err(Fault::Long(expected)),
            _ => self.entries.push(numbers(line)?.into()),
        }
        Ok(())
    }

    fn read_keyword(&mut self, word: &str, rest: &str) -> Result<(), Fault> {
        let names = KEYWORDS.iter().map(|(name, _)| *name);
        let (name, keyword) = KEYWORDS[find_name("keyword", &excerpt(word).to_uppercase(), names)?];
        let line = self.line;
        let was_given = match keyword {
            Keyword::Title => false,
            Keyword::Size(_) if !self.entries.is_empty() && self.sizes[1].is_some() => {
                return Err(Fault::Late(name));
            }
            Keyword::Size(shape) => {
                self.sizes[shape as usize].replace(shape.size(&excerpt(rest))?).is_some()
            }
            Keyword::Domain(end) => {
                self.domain[end].replace((numbers(rest)?.into(), line)).is_some()
            }
            Keyword::Range(shape) => {
                let range = numbers(rest)?.map(|end| Some((Vec3::splat(end), line)));
                std::mem::replace(&mut self.ranges[shape as usize], range)[0].is_some()
            }
            Keyword::VideoIn => std::mem::replace(&mut self.video_in, true),
            Keyword::VideoOut => std::mem::replace(&mut self.video_out, true),
        };
        if was_given { Err(Fault::Twice(name)) } else { Ok(()) }
    }

    fn entries_of(&self, shape: Shape) -> usize {
        self.sizes[shape as usize].map_or(0, |size| shape.entries(size))
    }

    fn expected(&self) -> usize {
        self.entries_of(Shape::Curves) + self.entries_of(Shape::Cube)
    }

    fn finish(mut self) -> Result<CubeLut, CubeError> {
        let (expected, found) = (self.expected(), self.entries.len());
        if expected == 0 || found < expected {
            let fault =
                if expected == 0 { Fault::NoSize } else { Fault::Short { expected, found } };
            return Err(CubeError { line: self.line, fault });
        }
        let curve_entries = self.entries_of(Shape::Curves);
        if self.video_out {
            let last_table = if curve_entries == expected { 0 } else { curve_entries };
            self.entries[last_table..].iter_mut().for_each(|rgb| *rgb = from_video_levels(*rgb));
        }
        let (curves, cube) = self.entries.split_at(curve_entries);
        let table = |shape: Shape, entries, is_first| {
            let Some(size) = self.sizes[shape as usize] else { return Ok(None) };
            Ok(Some(LutTable::new(shape, size, self.domain_of(shape, is_first)?, entries)))
        };
        Ok(CubeLut {
            curves: table(Shape::Curves, curves, true)?,
            cube: table(Shape::Cube, cube, curves.is_empty())?,
            path: None,
        })
    }

    fn domain_of(&self, shape: Shape, is_first: bool) -> Result<[Vec3; 2], CubeError> {
        let end = |end: usize, usual| {
            let given = self.ranges[shape as usize][end].or(self.domain[end].filter(|_| is_first));
            given.unwrap_or((usual, None))
        };
        let [(min, min_line), (max, max_line)] = [end(0, Vec3::ZERO), end(1, Vec3::ONE)];
        if !(max - min).to_array().iter().all(|span| span.is_normal() && *span > 0.0) {
            return Err(CubeError { line: min_line.max(max_line), fault: Fault::Domain });
        }
        Ok(if is_first && self.video_in { [min, max].map(from_video_levels) } else { [min, max] })
    }
}

/// Video puts black and white at the 10-bit codes 64 and 940.
fn from_video_levels(rgb: Vec3) -> Vec3 {
    (rgb * 1023.0 - 64.0) / (940.0 - 64.0)
}

fn numbers<const N: usize>(text: &str) -> Result<[f32; N], Fault> {
    let (mut numbers, mut found) = ([0.0; N], 0);
    for word in text.split_whitespace() {
        let fault = if word.contains(',') { Fault::Comma } else { Fault::NotNumber };
        let number = word.parse().ok().filter(|number: &f32| number.is_finite());
        numbers[found % N] = number.ok_or_else(|| fault(excerpt(word)))?;
        found += 1;
    }
    if found == N { Ok(numbers) } else { Err(Fault::Count { expected: N, found }) }
}

/// Shortens a word for an error message, and replaces control characters, in case the file is not text at
/// all.
fn excerpt(word: &str) -> String {
    word.chars().take(32).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect()
}
