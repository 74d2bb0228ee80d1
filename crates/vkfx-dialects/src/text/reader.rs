//! Reads a program's files, and knows their names.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use vkfx_build::Sources;

use super::preprocess::{Includes, Text, preprocess};
use super::token::Token;
use crate::error::{FileId, Files, Place, Result};

pub struct Reader<'a> {
    pub sources: &'a mut Sources,
    pub files: Files,
}

impl Reader<'_> {
    /// The tokens of `texts`, one after the other, with no directive or macro left. Precision
    /// qualifiers are dropped too, as desktop OpenGL ignores them, so no later step has to expect one.
    pub fn preprocess(&mut self, texts: &[Text]) -> Result<Vec<Token>> {
        let mut includes = Included { reader: self, once: HashSet::new() };
        let mut tokens = preprocess(texts, &mut includes)?.tokens;
        tokens.retain(|token| !token.is_any(&["lowp", "mediump", "highp"]));
        Ok(tokens)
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

/// The includes of one stage.
struct Included<'r, 'a> {
    reader: &'r mut Reader<'a>,
    /// The files that have said `#pragma once`.
    once: HashSet<PathBuf>,
}

impl Includes for Included<'_, '_> {
    fn open(&mut self, name: &str, place: Place, depth: usize) -> Result<Option<(FileId, String)>> {
        let path = self.reader.resolve(name, place)?;
        if self.once.contains(&real_path(&path)) {
            return Ok(None);
        }
        let text = self.reader.sources.include(&path, depth);
        let text = text.or_else(|error| place.fault(error.to_string()))?;
        Ok(Some((self.reader.files.add(&path, None), text)))
    }

    fn once(&mut self, file: FileId) {
        self.once.insert(real_path(self.reader.files.path(file)));
    }
}

fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}
