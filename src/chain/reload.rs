//! Brings stages up to date with their files, and keeps what the user has set.

use std::path::PathBuf;

use vkfx_param::{Param, Value, ValueError};

use super::{Chain, ChainError, Entry, Stage};
use crate::OpenError;

impl Stage {
    /// Every file whose contents the stage has taken in: its shader's, and its parameters'.
    pub fn files_in_use(&self) -> impl Iterator<Item = PathBuf> {
        let named = self.entries().filter_map(|entry| match entry.value {
            Value::File(path) => Some(path),
            _ => None,
        });
        self.files().iter().chain(self.effect.files()).cloned().chain(named)
    }

    /// Reads again what depends on the `changed` ones among [those files](Self::files_in_use).
    /// On an error the stage stays as it was.
    ///
    /// Values and keyframes are kept. A parameter that was at its default follows the shader's new
    /// one, as does a parameter whose new declaration refuses its value.
    pub fn reload(&mut self, changed: &[PathBuf]) -> Result<(), ChainError> {
        let any_of = |files: &[PathBuf]| files.iter().any(|file| changed.contains(file));
        let mut fresh = self.clone();
        if any_of(self.files()) {
            fresh = Self::load(&self.files()[0])?;
            (fresh.enabled, fresh.mask, fresh.input) =
                (self.enabled, self.mask.clone(), self.input.clone());
            (0..self.params().count()).for_each(|index| fresh.take_setting(self, index, None));
        }
        let is_stale = |path: &PathBuf| {
            changed.contains(path)
                || (self.effect.files().first() == Some(path) && any_of(self.effect.files()))
        };
        let stale = fresh
            .entries()
            .filter(|entry| matches!(&entry.value, Value::File(path) if is_stale(path)));
        for (name, value) in stale.map(|entry| (entry.name(), entry.value)).collect::<Vec<_>>() {
            fresh.set_value(&name, value)?;
        }
        *self = fresh;
        Ok(())
    }

    /// Sets a parameter as `tuned` has it, if it can, where this stage still has it as `before` did.
    /// Without `before`, that is at its default.
    fn take_setting(&mut self, tuned: &Self, index: usize, before: Option<&Self>) {
        let own = tuned.info().params.len();
        let Some(Entry { param, .. }) = tuned.entries().nth(index) else { return };
        // Under this name, no parameter of the effect's stands in for a common one.
        let name = format!("{}{}", if index < own { "" } else { "fx." }, param.name);
        let (before, setting) =
            (before.and_then(|stage| stage.setting(&name)), tuned.setting(&name));
        let Ok((place, &Param { kind, .. })) = self.find(&name) else { return };
        if (place < self.info().params.len()) != (index < own) || self.setting(&name) != before {
            return;
        }
        let is_same_kind = kind == param.kind;
        match (self.effect.picture_mut(place).filter(|_| is_same_kind), setting) {
            // A picture is handed over, and not decoded again.
            (Some(picture), _) => *picture = tuned.effect.picture(index).cloned(),
            (None, setting) if setting == before => {}
            (None, Some(text)) => drop(self.set(&name, &text)),
            (None, None) => drop(self.reset(&name)),
        }
    }

    /// A parameter's text, unless it is at its default or there is no such parameter.
    fn setting(&self, name: &str) -> Option<String> {
        self.entries().nth(self.find(name).ok()?.0).filter(|entry| !entry.is_default())?.text()
    }

    /// Gives a parameter its default again, or unsets it if it is optional.
    pub fn reset(&mut self, name: &str) -> Result<(), ChainError> {
        let default = self.param(name)?.default_value().unwrap_or(Value::Unset);
        self.set_value(name, default)
    }
}

impl Chain {
    /// Carries into this chain, which a preset's file now holds, what was changed between the chain
    /// that it held `before` and `tuned`. Where both changed a value, the file's counts.
    ///
    /// Stages are matched by effect and by their order among that effect's. Their order is the
    /// file's, and those that only `tuned` has come last.
    pub fn keep_tuning(&mut self, before: &Self, tuned: &Self) {
        let twins: Vec<_> =
            (0..self.stages.len()).map(|i| (self.twin(i, before), self.twin(i, tuned))).collect();
        let is_new =
            |&index: &usize| tuned.twin(index, before).or(tuned.twin(index, self)).is_none();
        let added: Vec<_> =
            (0..tuned.stages.len()).filter(is_new).map(|i| tuned.stages[i].clone()).collect();
        let merge = |(mut stage, twins): (Stage, (Option<&Stage>, Option<&Stage>))| {
            let (Some(before), tuned) = twins else { return Some(stage) };
            let tuned = tuned?;
            (0..tuned.params().count())
                .for_each(|index| stage.take_setting(tuned, index, Some(before)));
            if stage.enabled == before.enabled {
                stage.enabled = tuned.enabled;
            }
            Some(stage)
        };
        self.stages = self.stages.drain(..).zip(twins).filter_map(merge).chain(added).collect();
    }

    /// The stage of `other` that stands for one of these.
    fn twin<'o>(&self, index: usize, other: &'o Self) -> Option<&'o Stage> {
        let stage = &self.stages[index];
        let is_alike = |to: &&Stage| {
            to.info().name == stage.info().name && to.files().first() == stage.files().first()
        };
        other
            .stages
            .iter()
            .filter(is_alike)
            .nth(self.stages[..index].iter().filter(is_alike).count())
    }
}

impl From<ChainError> for OpenError {
    fn from(error: ChainError) -> Self {
        let files = match &error {
            ChainError::File(OpenError { files, .. })
            | ChainError::Value { error: ValueError::Shader { files, .. }, .. } => files.clone(),
            _ => Vec::new(),
        };
        Self { message: error.to_string(), files }
    }
}
