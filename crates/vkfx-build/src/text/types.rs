//! GLSL's scalars, vectors and matrices.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Bool,
    Int,
    Uint,
    Float,
}

impl Scalar {
    /// As a GLSL constructor converts.
    pub fn convert(self, number: f64) -> f64 {
        match self {
            Self::Bool => f64::from(number != 0.0),
            Self::Int | Self::Uint => number.trunc(),
            Self::Float => number,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub scalar: Scalar,
    pub rows: usize,
    /// 1, unless it is a matrix.
    pub columns: usize,
}

impl Type {
    pub const FLOAT: Self = Self { scalar: Scalar::Float, rows: 1, columns: 1 };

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
