//! One shader's tokens, with what it takes to say where each came from.

use std::collections::BTreeSet;

use crate::Error;
use crate::includes::File;
use crate::text::place::{Fault, FileId, Place};
use crate::text::preprocess::Expanded;
use crate::text::token::{Token, spell};

const MAX_ERRORS: usize = 10;

/// A shader with its includes and macros resolved.
pub struct Source {
    pub expanded: Expanded,
    /// By [`FileId`].
    pub files: Vec<File>,
    /// The text of [`File::Generated`].
    pub generated: String,
}

impl Source {
    pub fn tokens(&self) -> &[Token] {
        &self.expanded.tokens
    }

    pub fn file(&self, place: Place) -> &File {
        self.files.get(place.file.0 as usize).unwrap_or(&File::Generated)
    }

    /// What glslang is given. It has nothing left to expand.
    pub fn text(&self) -> String {
        let directive = |line: &Vec<Token>| {
            let words: Vec<&str> = line.iter().map(|token| &*token.text).collect();
            // Nothing may come before the version.
            let place = if line[0].is("version") { "".into() } else { line[0].place.directive() };
            format!("{place}#{}\n", words.join(" "))
        };
        self.expanded.preamble.iter().map(directive).chain([spell(self.tokens())]).collect()
    }

    /// The functions, constants, variables and structs that are declared outside any other.
    pub fn global_names(&self) -> BTreeSet<&str> {
        global_names(self.tokens().iter())
    }

    /// The same, without those of the prelude and the library.
    pub fn own_names(&self) -> BTreeSet<&str> {
        let is_own = |token: &&Token| !matches!(self.file(token.place), File::Inside(_));
        global_names(self.tokens().iter().filter(is_own))
    }

    /// The faults in the user's terms, one on each line.
    pub fn explain(&self, faults: impl IntoIterator<Item = Fault>) -> Error {
        let mut faults = Vec::from_iter(faults);
        let is_generated = |fault: &Fault| *self.file(fault.place) == File::Generated;
        // Errors in the generated text that follow one in the user's are only its echo.
        if faults.first().is_some_and(|first| !is_generated(first)) {
            faults.retain(|fault| !is_generated(fault));
        }
        let mut errors: Vec<_> = faults.iter().map(|fault| self.describe(fault)).collect();
        // The first on each line is the cause of the others there.
        errors.dedup_by(|(place, _), (earlier, _)| place == earlier);
        let errors = errors.iter().take(MAX_ERRORS);
        let lines: Vec<_> = errors.map(|(place, said)| format!("{place}: error: {said}")).collect();
        let (message, own) = (lines.join("\n"), self.name(FileId::MAIN));
        Error(match message.contains(&own) {
            true => message,
            false => format!("{message}\nwhile compiling {own}"),
        })
    }

    /// Where, and what. A generated line may end in a comment that says both.
    fn describe<'a>(&'a self, Fault { place, message }: &'a Fault) -> (String, &'a str) {
        if *self.file(*place) != File::Generated {
            return (format!("{}:{}", self.name(place.file), place.line), message);
        }
        let own = self.name(FileId::MAIN);
        let text = self.generated.lines().nth((place.line as usize).wrapping_sub(1));
        match text.and_then(|text| text.split_once("// ")?.1.split_once(": ")) {
            Some((line, hint)) => (format!("{own}:{line}"), hint),
            None => (own, message),
        }
    }

    fn name(&self, file: FileId) -> String {
        match &self.files[file.0 as usize] {
            File::Generated => String::new(),
            File::User(path) => path.display().to_string(),
            File::Inside(name) => format!("<vkfx>/{name}"),
        }
    }
}

fn global_names<'a>(tokens: impl Iterator<Item = &'a Token>) -> BTreeSet<&'a str> {
    let (mut names, mut depth) = (BTreeSet::new(), 0);
    for [before, token, after] in Vec::from_iter(tokens).array_windows() {
        depth += before.nesting();
        let follows_type = (before.is_word() && !before.is("const")) || before.is_any(&["]", ","]);
        if depth == 0 && follows_type && token.is_word() && !after.is_word() {
            names.insert(&*token.text);
        }
    }
    names
}
