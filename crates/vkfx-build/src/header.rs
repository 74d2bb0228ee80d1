//! The TOML header at the top of a shader file.

use indexmap::IndexMap;
use serde::Deserialize;
use vkfx_param::{Cycle, Kind, Param, Reading, Value, find_name};

const OPENING: &str = "/* vkfx";

const KINDS: [(&str, Kind); 16] = [
    ("bool", Kind::Bool),
    ("int", Kind::Int),
    ("float", Kind::Float),
    ("turns/s", Kind::Rate(Cycle::Turns)),
    ("radians/s", Kind::Rate(Cycle::Radians)),
    ("length", Kind::Length),
    ("vec2", Kind::Vec2),
    ("vec3", Kind::Vec3),
    ("vec4", Kind::Vec4),
    ("color", Kind::Color),
    ("srgb", Kind::Srgb),
    ("choice", Kind::Choice(&[])),
    ("list", Kind::List),
    ("file", Kind::File),
    ("picture", Kind::Picture(Reading::Color)),
    ("map", Kind::Picture(Reading::Stored)),
];

/// `docs/writing-effects.md` says what each key means.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Header {
    pub about: Option<String>,
    pub blend: Blend,
    pub custom: bool,
    pub cache: Option<String>,
    pub ignores_color: bool,
    pub refines: bool,
    pub fused: bool,
    pub images: Vec<String>,
    pub outputs: Vec<String>,
    pub constants: Vec<String>,
    pub params: IndexMap<String, Declaration>,
    pub data: IndexMap<String, String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Blend {
    #[default]
    Replace,
    Normal,
    Add,
    Screen,
    Multiply,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Declaration {
    #[serde(rename = "type")]
    kind: String,
    default: Option<toml::Value>,
    range: Option<[f64; 2]>,
    about: String,
    #[serde(default)]
    pub choices: Vec<String>,
    /// For a file, the Rust type that loads it.
    pub rust: Option<String>,
}

impl Header {
    /// `None` for a file with no header, which is only there to be included.
    pub fn parse(source: &str) -> Result<Option<Self>, String> {
        let Some(rest) = source.trim_start().strip_prefix(OPENING) else { return Ok(None) };
        let (text, _) = rest.split_once("*/").ok_or("the header is never closed with */")?;
        toml::from_str(text).map_err(|error| error.to_string())
    }
}

impl Declaration {
    /// Lends the declaration in the engine's terms, with its checked default.
    pub fn with_param<T>(
        &self,
        name: &str,
        use_it: impl FnOnce(Param, Value) -> T,
    ) -> Result<T, String> {
        let fail = |error: &dyn std::error::Error| format!("parameter `{name}`: {error}");
        let choices: Vec<&str> = self.choices.iter().map(String::as_str).collect();
        let kind = find_name("type", &self.kind, KINDS.iter().map(|(name, _)| *name));
        let kind = match KINDS[kind.map_err(|error| fail(&error))?].1 {
            Kind::Choice(_) => Kind::Choice(&choices),
            kind => kind,
        };
        if matches!(kind, Kind::Picture(_)) && self.default.is_some() {
            return Err(format!("parameter `{name}`: a picture has no default"));
        }
        let text = self.default.as_ref().map(as_typed);
        let param =
            Param { name, about: &self.about, kind, default: text.as_deref(), range: self.range };
        let default = param.default.map_or(Ok(Value::Unset), |text| param.parse(text));
        Ok(use_it(param, default.map_err(|error| fail(&error))?))
    }
}

/// A TOML value as a user would type it after `name=`.
fn as_typed(value: &toml::Value) -> String {
    match value {
        toml::Value::String(text) => text.clone(),
        toml::Value::Array(items) => items.iter().map(as_typed).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}
