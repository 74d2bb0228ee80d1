//! Keeps the chain up to date with its shaders, pictures and presets.

use std::collections::BTreeSet;
use std::fmt;
use std::mem::take;
use std::path::PathBuf;
use std::sync::Arc;

use egui::{Align2, Rect, RichText, Ui};

use super::watcher::Watcher;
use crate::window::shell::{Notice, banner};
use crate::window::theme;
use crate::{Look, OpenError, Preset, Stage};

/// The preset files that a chain was read from, and how to read it again.
#[derive(Clone)]
pub struct PresetFiles {
    /// When one of these is saved, the chain is read again.
    pub files: Vec<PathBuf>,
    /// Reads it.
    pub read: Arc<dyn Fn() -> Result<Preset, OpenError> + Send + Sync>,
}

impl fmt::Debug for PresetFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.files.fmt(f)
    }
}

/// What a reload has done to the chain.
#[derive(PartialEq)]
pub enum Reloaded {
    Nothing,
    /// Stages have new code or pictures. The user has changed no setting.
    Stages,
    Preset,
}

#[derive(Default)]
pub struct Reloader {
    watcher: Watcher,
    /// With what they held when they were last read.
    presets: Option<(PresetFiles, Preset)>,
    /// Each with the saved files that could not be taken in. Any later save tries them again.
    failures: Vec<(OpenError, Vec<PathBuf>)>,
    /// Stages from the undo history may be older than these files.
    ever_saved: BTreeSet<PathBuf>,
    due: Vec<PathBuf>,
}

impl Reloader {
    /// Starts on a new chain.
    pub fn follow(&mut self, preset: &Preset, from: Option<PresetFiles>) {
        self.presets = from.map(|files| (files, preset.clone()));
        self.watch(preset);
    }

    /// Call it when the chain has changed.
    pub fn watch(&mut self, preset: &Preset) {
        let mut files: BTreeSet<_> =
            preset.chain.stages.iter().flat_map(Stage::files_in_use).collect();
        files.extend(self.preset_files().iter().cloned());
        // An error goes with the stage that had it.
        self.failures.retain(|(_, saved)| saved.iter().any(|file| files.contains(file)));
        files.extend(self.failures.iter().flat_map(|(error, _)| error.files.clone()));
        self.watcher.watch(files);
    }

    /// Call it when an earlier state of the chain has come back.
    pub fn catch_up(&mut self, preset: &Preset) {
        self.watch(preset);
        self.due.extend(self.ever_saved.iter().cloned());
    }

    /// Takes in the files that have been saved. What fails stays as it was.
    pub fn update(&mut self, ui: &Ui, preset: &mut Preset, notice: &mut Notice) -> Reloaded {
        let just_saved = self.watcher.changed(ui.ctx());
        if just_saved.is_empty() && self.due.is_empty() {
            return Reloaded::Nothing;
        }
        let retried = take(&mut self.failures).into_iter().flat_map(|(_, saved)| saved);
        let saved: BTreeSet<_> =
            just_saved.iter().cloned().chain(take(&mut self.due)).chain(retried).collect();
        let (of_presets, of_stages): (Vec<_>, Vec<_>) =
            saved.into_iter().partition(|file| self.preset_files().contains(file));

        for stage in &mut preset.chain.stages {
            if let Err(error) = stage.reload(&of_stages) {
                let own = stage.files_in_use().filter(|file| of_stages.contains(file));
                self.failures.push((error.into(), own.collect()));
            }
        }
        self.ever_saved.extend(of_stages);
        let mut reloaded = Reloaded::Stages;
        if let Some((from, before)) = self.presets.as_mut().filter(|_| !of_presets.is_empty()) {
            match (from.read)() {
                Ok(now) => {
                    let mut merged = Preset {
                        look: now.look.or(Look { space: None, ..preset.look }),
                        ..now.clone()
                    };
                    merged.chain.keep_tuning(&before.chain, &preset.chain);
                    (*preset, *before, reloaded) = (merged, now, Reloaded::Preset);
                }
                Err(error) => self.failures.push((error, of_presets)),
            }
        }

        match (self.errors(), just_saved.first()) {
            (Some(errors), _) => notice.log(&errors),
            (None, Some(file)) => notice.say(format!("Reloaded {}", file.display())),
            (None, None) => {}
        }
        self.watch(preset);
        reloaded
    }

    /// Shows what is wrong, for as long as it is.
    pub fn ui(&self, ui: &Ui, room: Rect) {
        if let Some(errors) = self.errors() {
            banner(
                ui,
                "reload",
                RichText::new(errors).monospace().color(theme::ERROR),
                room,
                Align2::CENTER_TOP,
            );
        }
    }

    fn errors(&self) -> Option<String> {
        let messages: BTreeSet<&str> =
            self.failures.iter().map(|(error, _)| &*error.message).collect();
        (!messages.is_empty()).then(|| Vec::from_iter(messages).join("\n"))
    }

    fn preset_files(&self) -> &[PathBuf] {
        self.presets.as_ref().map_or(&[], |(from, _)| &from.files)
    }
}
