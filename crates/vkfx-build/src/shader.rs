//! A shader file with its header read and checked.

use std::path::{Path, PathBuf};

use heck::{ToKebabCase, ToSnakeCase, ToUpperCamelCase};
use vkfx_param::{Kind, OwnedParam, abi};

use crate::field::Field;
use crate::header::{Fault, Header};
use crate::{Error, Sources};

/// A file that holds a kernel, which has a `main`, or a per-pixel step, which has an `effect`
/// function, and any passes that come before it.
#[derive(Debug)]
pub struct Shader {
    pub path: PathBuf,
    pub text: String,
    /// The file's stem.
    pub name: String,
    pub header: Header,
    pub params: Vec<OwnedParam>,
    /// The members of `Params` that come from those.
    param_fields: Vec<Field>,
    /// The members that the engine or the effect's Rust code supplies.
    pub data: Vec<Field>,
}

/// Every file under `folder`, in order of path.
pub fn files_under(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    let paths =
        entries.map(|entry| Ok(entry.map_err(|e| Error::io(folder)(e.into()))?.into_path()));
    paths.collect()
}

pub fn is_glsl(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "glsl" || extension == "comp")
}

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !name.contains("__")
}

impl Shader {
    /// Every file under `folder` that has a header. The others are only there to be included.
    pub fn read_folder(folder: &Path) -> Result<Vec<Self>, Error> {
        let mut shaders: Vec<Self> = Vec::new();
        for path in files_under(folder)?.iter().filter(|path| is_glsl(path)) {
            let text = Sources::default().read(path)?;
            let Some(header) = Header::parse(&text).map_err(Error::at(path))? else { continue };
            let shader = Self::new(path, text, header).map_err(Error::at(path))?;
            if let Some(first) = shaders.iter().find(|other| other.symbol() == shader.symbol()) {
                let message = format!("{} has the same name", first.path.display());
                return Err(Error::at(path)(Fault(1, message)));
            }
            shaders.push(shader);
        }
        Ok(shaders)
    }

    pub fn new(path: &Path, text: String, header: Header) -> Result<Self, Fault> {
        let (mut params, mut param_fields, mut data) = (Vec::new(), Vec::new(), Vec::new());
        let field = |key: &str, name: &str, glsl: &str| {
            Field::new(name, glsl, header.line_of(key)).map_err(|error| header.fault(key, error))
        };
        for (name, declaration) in &header.params {
            let param = declaration.param(name).map_err(|error| header.fault(name, error))?;
            if let Some(glsl) = Field::glsl_type(param.kind) {
                if param.default.is_none() {
                    param_fields.push(field(name, &format!("has_{name}"), "bool")?);
                }
                let member = if is_picture(&param) { &format!("{name}_size") } else { name };
                param_fields.push(field(name, member, glsl)?);
            }
            params.push(param);
        }
        for (name, glsl) in &header.data {
            data.push(field(name, name, glsl)?);
        }
        let sized = header.passes.keys().map(String::as_str);
        for name in ["source"].into_iter().filter(|_| !header.passes.is_empty()).chain(sized) {
            data.push(field(name, &format!("{name}_size"), "vec2")?);
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let shader = Self { path: path.into(), text, name, header, params, param_fields, data };
        shader.check().map(|()| shader)
    }

    fn check(&self) -> Result<(), Fault> {
        let header = &self.header;
        if header.about.is_none() && !header.params.is_empty() {
            return Err(header
                .fault("params", "only an effect has `[params]`; add `about`, or use `[data]`"));
        }
        if !self.stands_alone() && !header.passes.is_empty() {
            return Err(header.fault(
                "passes",
                "`[passes]` is for an effect, with `about` and without `custom`",
            ));
        }
        let declared = header.params.keys().chain(header.data.keys()).chain(header.passes.keys());
        if let Some(name) = declared.into_iter().find(|name| !is_identifier(name)) {
            let message = format!("`{name}` cannot be a name in GLSL; use letters, digits and `_`");
            return Err(header.fault(name, message));
        }
        for (index, field) in self.fields().enumerate() {
            if self.fields().take(index).any(|earlier| earlier.name == field.name) {
                return Err(Fault(
                    field.line,
                    format!("`Params` would have `{}` twice", field.name),
                ));
            }
        }
        let (count, most) = (self.vectors(), abi::MAX_SHADER_VECTORS);
        let message = || format!("parameters and data fill {count} vectors; the limit is {most}");
        if count > most { Err(header.fault("params", message())) } else { Ok(()) }
    }

    /// Whether it is an effect that needs no Rust.
    pub fn stands_alone(&self) -> bool {
        self.header.about.is_some() && !self.header.custom
    }

    /// Its name among the files that are generated.
    pub fn symbol(&self) -> String {
        self.name.to_snake_case()
    }

    /// Its name for users.
    pub fn label(&self) -> String {
        Some(self.name.to_kebab_case()).filter(|label| !label.is_empty()).unwrap_or("effect".into())
    }

    /// The Rust name of its effect.
    pub fn type_name(&self) -> String {
        self.name.to_upper_camel_case()
    }

    /// The Rust name of the struct that calls it. An effect's own struct has the plain name.
    pub fn call_name(&self) -> String {
        self.type_name() + if self.header.about.is_some() { "Shader" } else { "" }
    }

    /// The members of `Params`, in order.
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.param_fields.iter().chain(&self.data)
    }

    pub fn vectors(&self) -> usize {
        self.fields().map(Field::vectors).sum()
    }

    /// The names of the parameters that are pictures.
    pub fn pictures(&self) -> impl Iterator<Item = &str> + Clone {
        self.params.iter().filter(|param| is_picture(param)).map(|param| &*param.name)
    }

    /// The name of all that it samples, in the order of binding: picture parameters, then images.
    pub fn samplers(&self) -> impl Iterator<Item = &str> {
        self.pictures().chain(self.images().map(|(name, _)| name))
    }

    /// The name of each sampled image, and whether it may be left out.
    pub fn images(&self) -> impl Iterator<Item = (&str, bool)> {
        self.header.images.iter().map(|name| (name.trim_end_matches('?'), name.ends_with('?')))
    }
}

fn is_picture(param: &OwnedParam) -> bool {
    matches!(param.kind, Kind::Picture(_))
}
