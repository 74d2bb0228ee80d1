//! A preprocessed shader: its tokens, and the tables that map errors back to files and lines.

use std::collections::BTreeSet;
use std::path::PathBuf;

use vkfx_ir::{Diagnostic, Diagnostics};

use crate::includes::File;
use crate::text::place::{Fault, FileId, Place};
use crate::text::preprocess::Expanded;
use crate::text::token::{Token, spell};

const MAX_ERRORS: usize = 10;

/// A shader with its includes and macros resolved.
pub struct Preprocessed {
    pub expanded: Expanded,
    /// Indexed by [`FileId`].
    pub files: Vec<File>,
    /// The text of [`File::Generated`].
    pub generated: String,
}

impl Preprocessed {
    pub fn tokens(&self) -> &[Token] {
        &self.expanded.tokens
    }

    pub fn file(&self, place: Place) -> &File {
        self.files.get(place.file.0 as usize).unwrap_or(&File::Generated)
    }

    /// The text to give to glslang. It has no macros or includes left to expand.
    pub fn text(&self) -> String {
        let directive = |line: &Vec<Token>| {
            let words: Vec<&str> = line.iter().map(|token| &*token.text).collect();
            // Nothing may come before the version.
            let place = if line[0].is("version") { "".into() } else { line[0].place.directive() };
            format!("{place}#{}\n", words.join(" "))
        };
        self.expanded.preamble.iter().map(directive).chain([spell(self.tokens())]).collect()
    }

    /// The names of the functions, constants, variables and structs that are declared at global scope.
    pub fn global_names(&self) -> BTreeSet<&str> {
        global_names(self.tokens().iter())
    }

    /// The global names, except those that the prelude and the library declare.
    pub fn own_names(&self) -> BTreeSet<&str> {
        let is_own = |token: &&Token| !matches!(self.file(token.place), File::Inside(_));
        global_names(self.tokens().iter().filter(is_own))
    }

    /// Converts faults to diagnostics that point into the user's files, and drops follow-on errors.
    pub fn explain(&self, faults: impl IntoIterator<Item = Fault>) -> Diagnostics {
        let mut faults = Vec::from_iter(faults);
        let is_generated = |fault: &Fault| *self.file(fault.place) == File::Generated;
        // Errors in the generated text that follow an error in the user's text are only its consequences.
        if faults.first().is_some_and(|first| !is_generated(first)) {
            faults.retain(|fault| !is_generated(fault));
        }
        let mut errors: Vec<_> = faults.iter().map(|fault| self.describe(fault)).collect();
        // The first error on a line is the cause of any others there.
        errors.dedup_by(|later, first| (&later.path, later.line) == (&first.path, first.line));
        errors.truncate(MAX_ERRORS);
        let own = self.path(FileId::MAIN);
        if errors.iter().all(|error| error.path != own) {
            errors.push(Diagnostic::new(own, "the error is in a file that this includes"));
        }
        Diagnostics(errors)
    }

    /// An error in generated GLSL is replaced by the `// LINE: message` that ends its line, if any.
    fn describe(&self, Fault { place, message }: &Fault) -> Diagnostic {
        if *self.file(*place) != File::Generated {
            return Diagnostic::new(self.path(place.file), message).on_line(place.line);
        }
        let own = self.path(FileId::MAIN);
        let text = self.generated.lines().nth((place.line as usize).wrapping_sub(1));
        match text.and_then(|text| text.split_once("// ")?.1.split_once(": ")) {
            Some((line, hint)) => {
                Diagnostic { line: line.parse().ok(), ..Diagnostic::new(own, hint) }
            }
            None => Diagnostic::new(own, message),
        }
    }

    fn path(&self, file: FileId) -> PathBuf {
        match &self.files[file.0 as usize] {
            File::Generated => PathBuf::new(),
            File::User(path) => path.clone(),
            File::Inside(name) => format!("<vkfx>/{name}").into(),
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
