//! Picture parameters: where their pixels come from, and how shaders get them.

use std::path::PathBuf;

use glam::UVec2;
use vkfx_param::{Reading, UnknownName, Value, ValueError, find_name};

use super::{Graph, GraphError, Image, Picture};
use crate::Bitmap;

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
    /// The source for a parameter's value, or `None` if that is unset. A file is read at once.
    pub fn from_value(value: Value, reading: Reading) -> Result<Option<Self>, ValueError> {
        match value {
            Value::Unset => Ok(None),
            Value::Name(name) => Ok(Some(Self::Named(name))),
            Value::File(path) => Self::open(path, reading).map(Some),
            _ => Err(ValueError::WrongType),
        }
    }

    /// A file's path or a name. Other sources have no text, and count as unset.
    pub fn to_value(source: Option<&Self>) -> Value {
        match source {
            Some(Self::File(path, _)) => Value::File(path.clone()),
            Some(Self::Named(name)) => Value::Name(name.clone()),
            _ => Value::Unset,
        }
    }

    #[cfg(feature = "media")]
    fn open(path: PathBuf, reading: Reading) -> Result<Self, ValueError> {
        let bitmap = match reading {
            Reading::Color => crate::media::read(&path).map(|still| still.bitmap),
            Reading::Stored => crate::media::read_stored(&path),
        };
        Ok(Self::File(path, bitmap.map_err(|error| ValueError::File(error.to_string()))?))
    }

    #[cfg(not(feature = "media"))]
    fn open(_: PathBuf, _: Reading) -> Result<Self, ValueError> {
        Err(ValueError::File("reading a picture needs the `media` feature".into()))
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

/// Why a picture's name cannot be given or used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it")]
pub enum NameError {
    #[error(transparent)]
    Unknown(#[from] UnknownName),
    #[error("the picture `{0}` is not made yet; move the stage with that name before this one")]
    Later(String),
    #[error("another picture has the name `{0}` already")]
    Taken(String),
}

impl Graph {
    /// Lets [`Source::Named`] reach a picture, in place of any that had the name before.
    pub fn name_picture(&mut self, name: &str, picture: Picture) {
        self.names.push((name.into(), picture));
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
                self.fail(GraphError::Name { place: String::new(), error: error.into() });
                self.canvas(UVec2::ONE)
            }
        }
    }
}
