//! Chromatic adaptation, with the Bradford transform.

use glam::{DMat3, DVec3};

/// From XYZ to the cone responses of the Bradford transform, column after column.
const BRADFORD: DMat3 = DMat3::from_cols_array(&[
    0.8951, -0.7502, 0.0389, 0.2664, 1.7135, -0.0685, -0.1614, 0.0367, 1.0296,
]);

/// The matrix that makes XYZ colours under one white look the same under another.
pub fn adapt(from: DVec3, to: DVec3) -> DMat3 {
    BRADFORD.inverse() * DMat3::from_diagonal((BRADFORD * to) / (BRADFORD * from)) * BRADFORD
}
