//! Looks names up, and suggests the nearest for one that is misspelt.

use std::fmt;

/// Names less alike than this are not worth suggesting.
const MIN_SIMILARITY: f64 = 0.7;

/// A name that is not among the known ones. Its message suggests the nearest.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct UnknownName {
    noun: &'static str,
    name: String,
    known: Vec<String>,
}

/// The position of `name` among `known`. The `noun`, such as "effect", goes into the error.
pub fn find_name<'a>(
    noun: &'static str,
    name: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize, UnknownName> {
    known.clone().position(|candidate| candidate == name).ok_or_else(|| UnknownName {
        noun,
        name: name.to_owned(),
        known: known.map(str::to_owned).collect(),
    })
}

/// As [`find_name`], for a word that people type, in any letter case. An exact match wins, and a word
/// that differs only in case from several names matches none of them.
pub fn find_word<'a>(
    noun: &'static str,
    word: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize, UnknownName> {
    find_name(noun, word, known.clone()).or_else(|unknown| {
        let mut alike = known.enumerate().filter(|(_, name)| name.eq_ignore_ascii_case(word));
        let first = alike.next().filter(|(_, first)| alike.all(|(_, other)| other == *first));
        first.map(|(index, _)| index).ok_or(unknown)
    })
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "unknown {} `{}`; ", self.noun, self.name)?;
        let name = self.name.to_lowercase();
        let similarity = |known: &str| {
            let known = known.to_lowercase();
            // Favour a match with one whole word, so that `rays` suggests `light-rays` and not `grade`.
            let is_part = known.split(['-', '_']).any(|word| word == name);
            f64::from(is_part) + strsim::jaro_winkler(&name, &known)
        };
        let scored = self.known.iter().map(|known| (similarity(known), known));
        match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((MIN_SIMILARITY.., nearest)) => write!(f, "did you mean `{nearest}`?"),
            None => write!(f, "there is none to choose from"),
            _ => write!(f, "choose from {}", self.known.join(", ")),
        }
    }
}
