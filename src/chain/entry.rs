//! A stage's parameters as they stand, for showing and saving them.

use std::fmt;

use vkfx_param::{Param, Value};

use super::{Motion, Stage};

/// A parameter of a stage, as it stands.
pub struct Entry<'a> {
    /// Its declaration.
    pub param: &'a Param<'a>,
    /// For one with keyframes, that of the first.
    pub value: Value,
    /// How it moves, if it does.
    pub motion: Option<&'a Motion>,
    /// Whether an earlier parameter has its name.
    pub(super) shadowed: bool,
}

impl Entry<'_> {
    /// The name that reaches it, with `fx.` where the effect has a parameter of that name too.
    pub fn name(&self) -> String {
        format!("{}{}", if self.shadowed { "fx." } else { "" }, self.param.name)
    }

    /// What [`Stage::set`] reads, or `None` if the parameter is unset.
    pub fn text(&self) -> Option<String> {
        self.motion.map(Motion::to_string).or_else(|| self.param.format(&self.value))
    }

    /// Whether it stands still at its default.
    pub fn is_default(&self) -> bool {
        self.motion.is_none() && self.param.default_value().as_ref() == Ok(&self.value)
    }
}

impl fmt::Debug for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut stage = f.debug_struct(self.info().name);
        for entry in self.entries().filter(|entry| !entry.is_default()) {
            stage.field(&entry.name(), &entry.text().unwrap_or_default());
        }
        stage.field("enabled", &self.enabled).finish()
    }
}
