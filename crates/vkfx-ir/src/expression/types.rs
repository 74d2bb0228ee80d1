//! GLSL's scalars, vectors and matrices.

use serde::{Deserialize, Serialize};

/// The type of each number in a [`NumericType`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "named as in GLSL")]
pub enum Scalar {
    Bool,
    Int,
    Uint,
    Float,
}

impl Scalar {
    /// Converts a number to this type, as a GLSL constructor would.
    pub fn convert(self, number: f64) -> f64 {
        match self {
            Self::Bool => f64::from(number != 0.0),
            Self::Int | Self::Uint => number.trunc(),
            Self::Float => number,
        }
    }
}

/// A scalar, a vector or a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NumericType {
    /// The type of its numbers.
    pub scalar: Scalar,
    /// The number of components in a vector or in a matrix's column, or 1 for a scalar.
    pub rows: usize,
    /// The number of columns in a matrix, and otherwise 1.
    pub columns: usize,
}

impl NumericType {
    /// `float`
    pub const FLOAT: Self = Self { scalar: Scalar::Float, rows: 1, columns: 1 };

    /// The type with this GLSL name, such as `ivec2` or `mat3x4`.
    pub fn named(name: &str) -> Option<Self> {
        let (scalar, rows, columns) = match *name.as_bytes() {
            [b'v', b'e', b'c', rows @ b'2'..=b'4'] => (Scalar::Float, rows, b'1'),
            [b'b', b'v', b'e', b'c', rows @ b'2'..=b'4'] => (Scalar::Bool, rows, b'1'),
            [b'i', b'v', b'e', b'c', rows @ b'2'..=b'4'] => (Scalar::Int, rows, b'1'),
            [b'u', b'v', b'e', b'c', rows @ b'2'..=b'4'] => (Scalar::Uint, rows, b'1'),
            [b'm', b'a', b't', rows @ b'2'..=b'4'] => (Scalar::Float, rows, rows),
            [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4'] => {
                (Scalar::Float, rows, columns)
            }
            _ => {
                let scalar = match name {
                    "bool" => Scalar::Bool,
                    "int" => Scalar::Int,
                    "uint" => Scalar::Uint,
                    "float" => Scalar::Float,
                    _ => return None,
                };
                (scalar, b'1', b'1')
            }
        };
        Some(Self { scalar, rows: (rows - b'0').into(), columns: (columns - b'0').into() })
    }

    /// How many numbers it holds.
    pub fn numbers(self) -> usize {
        self.rows * self.columns
    }
}
