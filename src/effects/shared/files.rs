//! Parameters whose text is the name of a file.

use vkfx_param::{ParamType, Value, ValueError};

use crate::{CubeLut, Curves};

macro_rules! read_with {
    ($($type:ty: $read:ident,)*) => {$(
        impl ParamType for $type {
            fn to_value(&self) -> Value {
                self.path.to_value()
            }

            fn from_value(value: Value) -> Result<Self, ValueError> {
                let path = std::path::PathBuf::from_value(value)?;
                let read = cfg_select! {
                    feature = "media" => crate::media::$read(path).map_err(|e| e.to_string()),
                    _ => Err(format!("reading {} needs the `media` feature", path.display())),
                };
                read.map_err(ValueError::File)
            }
        }
    )*};
}

read_with! {
    CubeLut: read_cube,
    Curves: read_svg,
}
