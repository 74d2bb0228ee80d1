//! A shader file with its header read and checked.

use std::path::{Path, PathBuf};
use std::{fs, io};

use heck::{ToSnakeCase, ToUpperCamelCase};
use vkfx_param::{Kind, abi};

use crate::Error;
use crate::field::Field;
use crate::header::Header;

/// A kernel (`.comp`, with a `main`) or a per-pixel step (`.glsl`, with an `effect` function).
#[derive(Debug)]
pub struct Shader {
    pub path: PathBuf,
    /// The file's stem.
    pub name: String,
    pub header: Header,
    /// The members of `Params` that come from the user's parameters.
    params: Vec<Field>,
    /// The names of the parameters that are pictures.
    pictures: Vec<String>,
    /// The members that the effect's Rust code supplies.
    pub data: Vec<Field>,
    /// Whether it is one of vkfx's, compiled again beside another crate's shaders.
    pub inherited: bool,
}

/// A file's text, without the byte-order mark that some editors add.
pub fn read_source(path: &Path) -> io::Result<String> {
    Ok(fs::read_to_string(path)?.trim_start_matches('\u{feff}').into())
}

/// The steps among `shaders`, in the order that gives them their indices.
pub fn steps(shaders: &[Shader]) -> impl Iterator<Item = &Shader> {
    shaders.iter().filter(|shader| !shader.is_kernel())
}

impl Shader {
    /// Every file under `folder` that has a header, in order of path.
    pub fn read_folder(folder: &Path) -> Result<Vec<Self>, Error> {
        let mut shaders: Vec<Self> = Vec::new();
        for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
            let path = entry.map_err(|error| Error::io(folder)(error.into()))?.into_path();
            if path.extension().is_some_and(|extension| extension == "glsl" || extension == "comp")
            {
                let source = read_source(&path).map_err(Error::io(&path))?;
                let shader = Self::parse(&path, &source);
                shaders.extend(shader.map_err(|message| Error::Header { path, message })?);
            }
        }
        for (index, shader) in shaders.iter().enumerate() {
            if let Some(first) = shaders[..index].iter().find(|s| s.symbol() == shader.symbol()) {
                let message = format!("{} has the same name", first.path.display());
                return Err(Error::Header { path: shader.path.clone(), message });
            }
        }
        Ok(shaders)
    }

    /// What `own` needs from the shaders under `base`, to fuse with them: their steps and, if it
    /// has steps to run, their fused kernels.
    pub fn inherit(base: &Path, own: &[Self]) -> Result<Vec<Self>, Error> {
        let has_steps = steps(own).next().is_some();
        let needed = |shader: &Self| !shader.is_kernel() || (has_steps && shader.header.fused);
        let shaders = Self::read_folder(base)?.into_iter().filter(needed);
        Ok(shaders.map(|shader| Self { inherited: true, ..shader }).collect())
    }

    fn parse(path: &Path, source: &str) -> Result<Option<Self>, String> {
        let Some(header) = Header::parse(source)? else { return Ok(None) };
        let (mut params, mut pictures) = (Vec::new(), Vec::new());
        for (name, declaration) in &header.params {
            let (glsl, optional, is_picture) = declaration.with_param(name, |param, _| {
                let is_picture = matches!(param.kind, Kind::Picture(_));
                (Field::glsl_type(param.kind), param.default.is_none(), is_picture)
            })?;
            let Some(glsl) = glsl else { continue };
            if optional {
                params.push(Field::new(&format!("has_{name}"), "bool")?);
            }
            let member = if is_picture { &format!("{name}_size") } else { name };
            params.push(Field::new(member, glsl)?);
            pictures.extend(is_picture.then(|| name.clone()));
        }
        let data = header.data.iter().map(|(name, glsl)| Field::new(name, glsl));
        let data = data.collect::<Result<_, _>>()?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let shader =
            Self { path: path.into(), name, header, params, pictures, data, inherited: false };
        shader.check().map(|()| Some(shader))
    }

    fn check(&self) -> Result<(), String> {
        let header = &self.header;
        if header.about.is_none() && !header.params.is_empty() {
            return Err("only an effect has `[params]`; add `about`, or use `[data]`".into());
        }
        let [images, outputs, constants] = if self.is_kernel() {
            [abi::MAX_KERNEL_IMAGES, abi::MAX_KERNEL_OUTPUTS, abi::MAX_KERNEL_CONSTANTS]
        } else {
            [abi::MAX_STEP_IMAGES, 0, 0]
        };
        let limits = [
            ("images", self.samplers().count(), images),
            ("outputs", header.outputs.len(), outputs),
            ("constants", header.constants.len(), constants),
            ("vectors of parameters and data", self.vectors(), abi::MAX_SHADER_VECTORS),
        ];
        match limits.into_iter().find(|(_, count, most)| count > most) {
            Some((what, count, most)) => Err(format!("{count} {what}; the limit here is {most}")),
            None => Ok(()),
        }
    }

    /// Its name in generated GLSL, where another crate's shader may have the same stem.
    pub fn symbol(&self) -> String {
        format!("{}{}", if self.inherited { "vkfx_" } else { "" }, self.name.to_snake_case())
    }

    /// The Rust name of its effect.
    pub fn type_name(&self) -> String {
        self.name.to_upper_camel_case()
    }

    /// The Rust name of the struct that calls it. An effect's own struct has the plain name.
    pub fn call_name(&self) -> String {
        self.type_name() + if self.header.about.is_some() { "Shader" } else { "" }
    }

    pub fn is_kernel(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension == "comp")
    }

    /// The members of `Params`, in order.
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.params.iter().chain(&self.data)
    }

    pub fn vectors(&self) -> usize {
        self.fields().map(Field::vectors).sum()
    }

    /// The name of all that it samples, in the order of binding: picture parameters, then images.
    pub fn samplers(&self) -> impl Iterator<Item = &str> {
        self.pictures.iter().map(String::as_str).chain(self.images().map(|(name, _)| name))
    }

    /// The name of each sampled image, and whether it may be left out.
    pub fn images(&self) -> impl Iterator<Item = (&str, bool)> {
        self.header.images.iter().map(|name| (name.trim_end_matches('?'), name.ends_with('?')))
    }
}
