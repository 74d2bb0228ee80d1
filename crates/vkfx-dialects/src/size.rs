//! The size of a buffer.

use glam::UVec2;
use vkfx_param::{OwnedParam, Value};

use crate::block::numbers;
use crate::error::FileId;
use crate::text::expression::{Expression, Numbers};
use crate::text::token::{Class, lex};

/// A side is worked out in every frame.
const MAX_LETTERS: usize = 500;

/// A buffer's width and height, which may follow the input's size and the parameters.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Size {
    /// `None` is the input's.
    sides: [Option<Expression>; 2],
    /// The parameters that the sides name, with their positions.
    parameters: Vec<(String, usize)>,
}

impl Size {
    /// The size in texels, at least 1 each way. `values` has one value for each parameter.
    pub fn resolve(&self, input: UVec2, values: &[Value]) -> UVec2 {
        let side = |axis| self.side(axis, input, values).map_or(1, |side| (side as u32).max(1));
        UVec2::new(side(0), side(1))
    }

    /// Reads sides as ISF writes them, such as `floor($WIDTH / $cells)`.
    pub(crate) fn parse(
        sides: [Option<&str>; 2],
        parameters: &[OwnedParam],
    ) -> Result<Self, String> {
        let mut size = Self::default();
        for (axis, text) in sides.into_iter().enumerate() {
            let Some(text) = text else { continue };
            if text.len() > MAX_LETTERS {
                return Err(format!("it is over the limit of {MAX_LETTERS} letters"));
            }
            let mut tokens = lex(text, FileId::MAIN).map_err(|fault| fault.message)?;
            tokens.retain(|token| !token.is("$"));
            for token in &mut tokens {
                if token.class == Class::Number {
                    // So that a half is not 0.
                    *token = token.with_text(format!("{}f", token.text));
                } else if let Some(index) = parameters.iter().position(|p| token.is(&p.name)) {
                    size.parameters.push((token.text.to_string(), index));
                }
            }
            size.sides[axis] = Some(Expression::parse(&tokens)?);
            size.side(axis, UVec2::ONE, &[])?;
        }
        Ok(size)
    }

    pub(crate) fn square(side: i32) -> Self {
        Self { sides: [0, 1].map(|_| Some(Expression::Literal(side.into()))), ..Self::default() }
    }

    fn side(&self, axis: usize, input: UVec2, values: &[Value]) -> Result<f64, String> {
        let Some(side) = &self.sides[axis] else { return Ok(input[axis].into()) };
        let scope = |name: &str| match name {
            "WIDTH" => Some(f64::from(input.x)),
            "HEIGHT" => Some(f64::from(input.y)),
            _ => self.parameters.iter().find(|(known, _)| known == name).map(|(_, index)| {
                values.get(*index).and_then(|value| numbers(value).first().copied()).unwrap_or(0.0)
            }),
        };
        Ok(side.evaluate(&|name| scope(name).map(Numbers::from))?.first())
    }
}
