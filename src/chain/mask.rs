//! The `mask` parameter.

use std::path::PathBuf;

use vkfx_param::{ParamType, Value, ValueError};

use crate::Bitmap;

/// A picture that limits an effect.
#[derive(Clone, Debug)]
pub struct Mask {
    /// Its stored values.
    pub bitmap: Bitmap,
    /// The file that it came from, if any.
    pub path: Option<PathBuf>,
}

impl ParamType for Mask {
    fn to_value(&self) -> Value {
        self.path.to_value()
    }

    #[cfg(feature = "media")]
    fn from_value(value: Value) -> Result<Self, ValueError> {
        let path = PathBuf::from_value(value)?;
        let bitmap =
            crate::media::read_stored(&path).map_err(|e| ValueError::File(e.to_string()))?;
        Ok(Self { bitmap, path: Some(path) })
    }

    #[cfg(not(feature = "media"))]
    fn from_value(_: Value) -> Result<Self, ValueError> {
        Err(ValueError::File("reading a picture needs the `media` feature".into()))
    }
}
