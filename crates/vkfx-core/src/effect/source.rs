//! Picture parameters: where their pixels come from, and how shaders get them.

use std::path::PathBuf;

use glam::UVec2;
use vkfx_assets::{Assets, Bitmap, find_name};
use vkfx_param::{Reading, Value, ValueError};

use super::{Graph, Picture};
use crate::graph::{GraphError, Image};

/// The value of a picture parameter. An effect reads it as colour or as stored values.
#[derive(Clone, Debug)]
pub enum Source {
    /// A bitmap that was read from this file.
    File(PathBuf, Bitmap),
    /// A bitmap. It is uploaded once.
    Bitmap(Bitmap),
    /// An image of the graph that the effect is applied in, such as a host's.
    Image(Image),
    /// A picture of that graph. Its stored values are those that a PNG of it would hold.
    Picture(Box<Picture>),
    /// The picture that has been [given this name](Graph::name_picture), written `@name` in text.
    Named(String),
}

impl Source {
    /// The source for a parameter's value, or `None` if that is unset. A file is loaded at once.
    pub fn load(
        value: Value,
        reading: Reading,
        assets: &Assets,
    ) -> Result<Option<Self>, ValueError> {
        match value {
            Value::Unset => Ok(None),
            Value::Name(name) => Ok(Some(Self::Named(name))),
            Value::File(path) => {
                let bitmap = assets.picture(&path, reading)?;
                Ok(Some(Self::File(path, bitmap)))
            }
            _ => Err(ValueError::WrongType),
        }
    }

    /// Converts a source to a parameter value: a file's path or a name. Other sources have no text form,
    /// and become `Unset`.
    pub fn to_value(source: Option<&Self>) -> Value {
        match source {
            Some(Self::File(path, _)) => Value::File(path.clone()),
            Some(Self::Named(name)) => Value::Name(name.clone()),
            _ => Value::Unset,
        }
    }
}

impl From<Bitmap> for Source {
    fn from(bitmap: Bitmap) -> Self {
        Self::Bitmap(bitmap)
    }
}

impl From<Image> for Source {
    fn from(image: Image) -> Self {
        Self::Image(image)
    }
}

impl From<Picture> for Source {
    fn from(picture: Picture) -> Self {
        Self::Picture(picture.into())
    }
}

impl Graph {
    /// Names a picture for [`Source::Named`]. This shadows any earlier picture with the same name.
    pub fn name_picture(&mut self, name: &str, picture: Picture) {
        self.names.push((name.into(), picture));
    }

    /// The names that pictures have, oldest first.
    pub fn picture_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.names.iter().map(|(name, _)| name.as_str())
    }

    /// Runs `declare`, and then forgets the names that it gave to pictures.
    pub fn with_local_names<T>(&mut self, declare: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.names.len();
        let result = declare(self);
        self.names.truncate(outer);
        result
    }

    /// A source as colour: decoded, premultiplied and in the working space.
    pub fn color_of(&mut self, source: &Source) -> Picture {
        match source {
            Source::File(_, bitmap) | Source::Bitmap(bitmap) => self.load(bitmap),
            Source::Image(image) => self.import(*image),
            Source::Picture(picture) => **picture,
            Source::Named(name) => self.named(name),
        }
    }

    /// A source as stored values, for a mask or a map.
    pub fn stored_values_of(&mut self, source: &Source) -> Image {
        match source {
            Source::File(_, bitmap) | Source::Bitmap(bitmap) => {
                let image = self.bitmap(bitmap);
                self.as_map(image)
            }
            Source::Image(image) => self.as_map(*image),
            Source::Picture(_) | Source::Named(_) => {
                let picture = self.color_of(source);
                self.as_in_png(picture.color)
            }
        }
    }

    fn named(&mut self, name: &str) -> Picture {
        let newest_first = self.names.iter().rev().map(|(name, _)| name.as_str());
        match find_name("picture", name, newest_first) {
            Ok(age) => self.names[self.names.len() - 1 - age].1,
            Err(error) => {
                self.graph.fail(GraphError::Name { place: String::new(), error: error.into() });
                self.canvas(UVec2::ONE)
            }
        }
    }
}
