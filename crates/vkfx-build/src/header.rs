//! The TOML header at the top of a shader file.

use indexmap::IndexMap;
use serde::Deserialize;
use vkfx_param::{Cycle, Kind, OwnedParam, Param, Reading, Value, find_name, find_word};

const KINDS: [(&str, Kind); 17] = [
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
    ("colors", Kind::Colors),
    ("file", Kind::File),
    ("picture", Kind::Picture(Reading::Color)),
    ("map", Kind::Picture(Reading::Stored)),
];

/// `docs/writing-effects.md` and `docs/shipping-effects.md` say what each key means.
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
    pub taps: u32,
    pub tile: Option<[u32; 2]>,
    pub images: Vec<String>,
    pub outputs: Vec<String>,
    pub constants: Vec<String>,
    pub params: IndexMap<String, Declaration>,
    pub data: IndexMap<String, String>,
    pub passes: IndexMap<String, PassDeclaration>,
    /// Each of its lines, with its number in the file.
    #[serde(skip)]
    lines: Vec<(usize, String)>,
}

/// In the order of `vkfx::Blend::ALL`.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(try_from = "String")]
pub enum Blend {
    #[default]
    Replace,
    Normal,
    Add,
    Screen,
    Multiply,
}

impl TryFrom<String> for Blend {
    type Error = vkfx_param::UnknownName;

    fn try_from(word: String) -> Result<Self, Self::Error> {
        let modes = [Self::Replace, Self::Normal, Self::Add, Self::Screen, Self::Multiply];
        let names = ["replace", "normal", "add", "screen", "multiply"];
        Ok(modes[find_word("mode", &word, names.into_iter())?])
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Declaration {
    #[serde(rename = "type")]
    kind: String,
    default: Option<toml::Value>,
    range: Option<[f64; 2]>,
    #[serde(default)]
    about: String,
    #[serde(default)]
    pub choices: Vec<String>,
    /// For a file, the Rust type that loads it.
    pub rust: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PassDeclaration {
    pub images: Vec<String>,
    pub scale: Option<Scale>,
    pub size: Option<[u32; 2]>,
    pub format: Option<String>,
    pub tile: Option<[u32; 2]>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(untagged, expecting = "`scale` must be a number, or two of them")]
pub enum Scale {
    Both(f64),
    Each([f64; 2]),
}

/// What is wrong with a header, and the line of the file that it is on.
pub struct Fault(pub usize, pub String);

/// The number of the line that opens a file's header, and all that follows the opening.
pub fn opening(source: &str) -> Option<(usize, &str)> {
    let mut end = 0;
    (1..).zip(source.split_inclusive('\n')).find_map(|(number, line)| {
        end += line.len();
        let rest = line.trim_start().strip_prefix("/*")?.trim_start().strip_prefix("vkfx")?;
        // Anything else is a comment that happens to start with the word.
        let is_header = ["", "*/"].contains(&rest.trim()) || rest.contains('=');
        is_header.then(|| (number, &source[end - rest.len()..]))
    })
}

impl Header {
    /// `None` for a file with no header.
    pub fn parse(source: &str) -> Result<Option<Self>, Fault> {
        let Some((first_line, rest)) = opening(source) else { return Ok(None) };
        let unclosed = || Fault(first_line, "the header is never closed with */".into());
        let (text, _) = rest.split_once("*/").ok_or_else(unclosed)?;
        let header: Self = toml::from_str(text).map_err(|error| {
            let before = text.bytes().take(error.span().map_or(0, |span| span.start));
            Fault(
                first_line + before.filter(|&byte| byte == b'\n').count(),
                with_nearest_name(error.message()),
            )
        })?;
        let lines = (first_line..).zip(text.lines().map(String::from)).collect();
        Ok(Some(Self { lines, ..header }))
    }

    /// The line that declares this key, or else the first that mentions it.
    pub fn line_of(&self, key: &str) -> usize {
        let declares = |line: &str| {
            let path = line.split(['=', ']']).next().unwrap_or_default();
            path.rsplit('.')
                .next()
                .is_some_and(|last| last.trim_matches([' ', '\t', '[', '"', '\'']) == key)
        };
        let mut lines = self.lines.iter();
        let found = lines.clone().find(|(_, line)| declares(line));
        found
            .or_else(|| lines.find(|(_, line)| line.contains(key)))
            .map_or(1, |&(number, _)| number)
    }

    pub fn fault(&self, key: &str, message: impl ToString) -> Fault {
        Fault(self.line_of(key), message.to_string())
    }
}

/// Serde quotes the unknown name, and then all that it knows.
fn with_nearest_name(message: &str) -> String {
    if !message.starts_with("unknown field ") {
        return message.into();
    }
    let mut quoted = message.split('`').skip(1).step_by(2);
    let unknown = find_name("key", quoted.next().unwrap_or_default(), quoted).err();
    unknown.map_or(message.into(), |error| error.to_string())
}

impl Declaration {
    /// The declaration in the engine's terms, checked.
    pub fn param(&self, name: &str) -> Result<OwnedParam, String> {
        let fail = |error: &dyn std::fmt::Display| format!("parameter `{name}`: {error}");
        let kind = find_word("type", &self.kind, KINDS.iter().map(|(name, _)| *name));
        let kind = KINDS[kind.map_err(|error| fail(&error))?].1;
        let is_ordered = |[min, max]: [f64; 2]| min.is_finite() && max.is_finite() && min <= max;
        match kind {
            Kind::Picture(_) if self.default.is_some() => Err(fail(&"a picture has no default")),
            Kind::Choice(_) if self.choices.is_empty() => Err(fail(&"a choice needs `choices`")),
            _ if !self.range.is_none_or(is_ordered) => {
                Err(fail(&"a range is two finite numbers, the least first"))
            }
            _ => Ok(()),
        }?;
        let param = OwnedParam {
            name: name.into(),
            about: self.about.clone(),
            kind,
            choices: self.choices.clone(),
            default: self.default.as_ref().map(as_typed),
            range: self.range,
        };
        param.borrowed(&param.choice_names()).default_value().map_err(|error| fail(&error))?;
        Ok(param)
    }
}

/// Lends a parameter that has been [checked](Declaration::param), with its default.
pub fn with_default<T>(param: &OwnedParam, use_it: impl FnOnce(Param, Value) -> T) -> T {
    let choices = param.choice_names();
    let param = param.borrowed(&choices);
    use_it(param, param.default_value().expect("it was checked"))
}

/// A TOML value as a user would type it after `name=`.
fn as_typed(value: &toml::Value) -> String {
    match value {
        toml::Value::String(text) => text.clone(),
        toml::Value::Array(items) => items.iter().map(as_typed).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}
