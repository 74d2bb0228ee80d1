use serde::{Deserialize, Serialize};

use crate::{Kind, Param};

/// A [`Param`] that owns its text, for declarations that are read from a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "documented on `Param`")]
pub struct OwnedParam {
    pub name: String,
    pub about: String,
    /// For a choice, `Kind::Choice(&[])`.
    pub kind: Kind<'static>,
    /// The names that a choice takes.
    pub choices: Vec<String>,
    pub default: Option<String>,
    pub range: Option<[f64; 2]>,
}

impl OwnedParam {
    /// The choices, for [`borrowed`](Self::borrowed).
    pub fn choice_names(&self) -> Vec<&str> {
        self.choices.iter().map(String::as_str).collect()
    }

    /// The declaration, given its [`choice_names`](Self::choice_names).
    pub fn borrowed<'a>(&'a self, choices: &'a [&'a str]) -> Param<'a> {
        let kind = if let Kind::Choice(_) = self.kind { Kind::Choice(choices) } else { self.kind };
        let (default, range) = (self.default.as_deref(), self.range);
        Param { name: &self.name, about: &self.about, kind, default, range }
    }
}
