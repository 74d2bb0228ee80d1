use std::path::PathBuf;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};

use crate::{Color, Length, ValueError};

/// Any number of numbers. Clones share them.
pub type List = Arc<[f64]>;

/// A parameter's value, for callers that know effects only by name.
/// Each variant but `Unset` belongs to the [`Kind`](crate::Kind) of the same name.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "documented on `Kind`")]
pub enum Value {
    /// An optional parameter that was left out.
    Unset,
    Bool(bool),
    Int(i32),
    Float(f32),
    Rate(f64),
    Length(Length),
    Vec2(Vec2),
    Vec3(Vec3),
    Vec4(Vec4),
    Color(Color),
    /// The position of the choice in its declaration.
    Choice(usize),
    List(List),
    /// Also a picture's file.
    File(PathBuf),
    /// Also an earlier picture. It has no `@`.
    Name(String),
}

/// The Rust type of a field in an effect's struct.
pub trait ParamType: Sized {
    /// The field as a dynamic value.
    fn to_value(&self) -> Value;

    /// The field for a dynamic value. A type that stands for a file loads it here.
    fn from_value(value: Value) -> Result<Self, ValueError>;
}

macro_rules! param_types {
    ($($variant:ident: $type:ty),*) => {$(
        impl ParamType for $type {
            fn to_value(&self) -> Value {
                Value::$variant(Clone::clone(self))
            }

            fn from_value(value: Value) -> Result<Self, ValueError> {
                match value {
                    Value::$variant(inner) => Ok(inner),
                    _ => Err(ValueError::WrongType),
                }
            }
        }
    )*};
}

param_types! {
    Bool: bool, Int: i32, Float: f32, Rate: f64, Length: Length, Vec2: Vec2, Vec3: Vec3,
    Vec4: Vec4, Color: Color, Choice: usize, List: List, File: PathBuf, Name: String
}

impl<T: ParamType> ParamType for Option<T> {
    fn to_value(&self) -> Value {
        self.as_ref().map_or(Value::Unset, T::to_value)
    }

    fn from_value(value: Value) -> Result<Self, ValueError> {
        (value != Value::Unset).then(|| T::from_value(value)).transpose()
    }
}
