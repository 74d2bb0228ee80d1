//! Directives. glslang has a preprocessor too, but one that a few lines can make fill the memory.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use vkfx_build::Sources;
use vkfx_param::find_name;

use super::expression::Expression;
use super::limits::{self, MAX_INCLUDES};
use super::macros::Macros;
use super::token::{Class, MAX_TOKENS, Token, is_at, lex};
use crate::error::{FileId, Files, Place, Result};

const DIRECTIVES: [&str; 14] = [
    "define",
    "undef",
    "if",
    "ifdef",
    "ifndef",
    "elif",
    "else",
    "endif",
    "include",
    "version",
    "error",
    "pragma",
    "extension",
    "line",
];

/// The text of a file, of a tab, or of a prelude.
#[derive(Clone, Copy)]
pub struct Text<'a>(pub FileId, pub &'a str);

impl<'a> Text<'a> {
    pub fn prelude(text: &'a str) -> Self {
        Self(FileId::PRELUDE, text)
    }
}

/// Reads a program's files, and knows their names.
pub struct Reader<'a> {
    pub sources: &'a mut Sources,
    pub files: Files,
}

impl Reader<'_> {
    /// The tokens of `texts`, one after the other, with no directive or macro left.
    pub fn preprocess(&mut self, texts: &[Text]) -> Result<Vec<Token>> {
        let mut run = Run {
            reader: self,
            macros: Macros::default(),
            once: HashSet::new(),
            includes: 0,
            lexed: 0,
            waiting: Vec::new(),
            done: Vec::new(),
        };
        texts.iter().try_for_each(|text| run.read(*text, 0))?;
        limits::check(&run.done)?;
        Ok(run.done)
    }

    /// Reads a file that belongs with the main one, though that does not include it.
    pub fn read(&mut self, path: &Path) -> Result<(FileId, String)> {
        let text =
            self.sources.read(path).or_else(|error| Place::NOWHERE.fault(error.to_string()))?;
        Ok((self.files.add(path, None), text))
    }

    /// The file that marks the root of the Godot project that the shader is in.
    pub fn godot_project(&self) -> Option<PathBuf> {
        let shader = std::path::absolute(self.files.path(FileId::MAIN)).ok()?;
        shader.ancestors().map(|folder| folder.join("project.godot")).find(|file| file.is_file())
    }

    fn resolve(&self, name: &str, place: Place) -> Result<PathBuf> {
        match (name.strip_prefix("res://"), self.godot_project()) {
            (None, _) => Ok(self.files.beside(place.file, name)),
            (Some(within), Some(project)) => Ok(project.with_file_name(within)),
            (Some(_), None) => {
                place.fault(format!("`{name}` needs a project.godot above the shader"))
            }
        }
    }
}

/// An `#if` that has not ended.
struct Condition {
    place: Place,
    /// Whether the present branch is read.
    holds: bool,
    /// Whether no later branch can be.
    settled: bool,
}

struct Run<'r, 'a> {
    reader: &'r mut Reader<'a>,
    macros: Macros,
    /// The files that have said `#pragma once`.
    once: HashSet<PathBuf>,
    includes: usize,
    lexed: usize,
    /// Not yet expanded, because a macro's arguments may run across lines and conditions.
    waiting: Vec<Token>,
    done: Vec<Token>,
}

impl Run<'_, '_> {
    fn read(&mut self, Text(file, text): Text, depth: usize) -> Result<()> {
        let tokens = lex(text, file)?;
        self.lexed += tokens.len();
        if self.lexed > 2 * MAX_TOKENS {
            return Place { file, line: 1 }.fault(limits::too_long());
        }
        let mut conditions: Vec<Condition> = Vec::new();
        for line in tokens.chunk_by(|_, next| !next.starts_line) {
            let is_read = conditions.last().is_none_or(|condition| condition.holds);
            match line {
                [hash] if hash.is("#") => {}
                [hash, name, rest @ ..] if hash.is("#") => {
                    let is_condition = self.condition(name, rest, &mut conditions)?;
                    if is_read && !is_condition {
                        self.flush()?;
                        self.directive(name, rest, depth)?;
                    }
                }
                _ if is_read => self.waiting.extend_from_slice(line),
                _ => {}
            }
        }
        match conditions.last() {
            Some(condition) => condition.place.fault("this `#if` has no `#endif`"),
            None => self.flush(),
        }
    }

    fn flush(&mut self) -> Result<()> {
        self.done.extend(self.macros.expand(std::mem::take(&mut self.waiting))?);
        Ok(())
    }

    /// Follows a directive if it is one of the conditional ones, and says whether it was.
    fn condition(
        &mut self,
        name: &Token,
        rest: &[Token],
        open: &mut Vec<Condition>,
    ) -> Result<bool> {
        let place = name.place;
        let settled = match &*name.text {
            "if" | "ifdef" | "ifndef" => open.last().is_some_and(|outer| !outer.holds),
            "elif" | "else" | "endif" => match open.pop() {
                Some(condition) => condition.settled,
                None => return place.fault(format!("this `#{}` has no `#if`", name.text)),
            },
            _ => return Ok(false),
        };
        let holds = match &*name.text {
            "endif" => return Ok(true),
            _ if settled => false,
            "else" => true,
            "ifdef" => self.macros.is_defined(&macro_name(name, rest)?.text),
            "ifndef" => !self.macros.is_defined(&macro_name(name, rest)?.text),
            _ => self.test(rest, place)?,
        };
        open.push(Condition { place, holds, settled: settled || holds });
        Ok(true)
    }

    fn test(&mut self, mut rest: &[Token], place: Place) -> Result<bool> {
        let mut tokens = Vec::new();
        while let [first, after @ ..] = rest {
            let (name, length) = match after {
                _ if !first.is("defined") => (None, 1),
                [open, name, close, ..] if open.is("(") && close.is(")") => (Some(name), 4),
                _ => (Some(macro_name(first, after)?), 2),
            };
            let answer = name.map(|name| self.macros.is_defined(&name.text).to_string());
            tokens.push(answer.map_or_else(|| first.clone(), |answer| first.with_text(answer)));
            rest = &rest[length..];
        }
        let tokens = self.macros.expand(tokens)?;
        let value = Expression::parse(&tokens).and_then(|test| test.evaluate(&|_| Some(0.into())));
        value
            .map(|value| value.first() != 0.0)
            .or_else(|why| place.fault(format!("in `#if`: {why}")))
    }

    fn directive(&mut self, name: &Token, rest: &[Token], depth: usize) -> Result<()> {
        match &*name.text {
            "define" => self.macros.define(macro_name(name, rest)?, &rest[1..])?,
            "undef" => self.macros.undefine(&macro_name(name, rest)?.text),
            "include" => self.include(name.place, rest, depth)?,
            "version" => {
                let (number, profile) = rest.split_at(rest.len().min(1));
                self.macros.define(&name.with_text("__VERSION__"), number)?;
                if is_at(profile, 0, "es") || is_at(number, 0, "100") {
                    self.macros.define(&name.with_text("GL_ES"), &[name.with_text("1")])?;
                }
            }
            "error" => {
                let words: Vec<&str> = rest.iter().map(|token| &*token.text).collect();
                return name.place.fault(format!("#error {}", words.join(" ")));
            }
            "pragma" if is_at(rest, 0, "once") => {
                self.once.insert(real_path(self.reader.files.path(name.place.file)));
            }
            // The others are hints. `#line` is one too, so that errors name the line in the editor.
            other => {
                find_name("directive", other, DIRECTIVES.into_iter())
                    .or_else(|unknown| name.place.fault(unknown.to_string()))?;
            }
        }
        Ok(())
    }

    fn include(&mut self, place: Place, rest: &[Token], depth: usize) -> Result<()> {
        let name: String = match rest {
            [quoted, ..] if quoted.class == Class::Quoted => quoted.text.trim_matches('"').into(),
            [open, name @ .., close] if open.is("<") && close.is(">") => {
                name.iter().map(|token| &*token.text).collect()
            }
            _ => return place.fault("`#include` needs a file name in quotes"),
        };
        self.includes += 1;
        if self.includes > MAX_INCLUDES {
            return place.fault(format!("the shader is over the limit of {MAX_INCLUDES} includes"));
        }
        let path = self.reader.resolve(&name, place)?;
        if self.once.contains(&real_path(&path)) {
            return Ok(());
        }
        let text = self.reader.sources.include(&path, depth + 1);
        let text = text.or_else(|error| place.fault(error.to_string()))?;
        let file = self.reader.files.add(&path, None);
        self.read(Text(file, &text), depth + 1)
    }
}

fn macro_name<'t>(directive: &Token, rest: &'t [Token]) -> Result<&'t Token> {
    match rest.first() {
        Some(name) if name.is_word() => Ok(name),
        _ => directive.place.fault(format!("`{}` needs a macro's name", directive.text)),
    }
}

fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}
