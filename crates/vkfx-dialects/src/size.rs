//! Reads the size of a target as ISF writes it.

use glam::UVec2;
use vkfx_ir::TargetSize;
use vkfx_param::{Param, Value};

use crate::error::FileId;
use crate::text::expression::parse_expression;
use crate::text::token::{Class, lex};

/// The longest size expression. It is evaluated in every frame, so it must be short.
const MAX_LETTERS: usize = 500;

/// Parses the expressions for a width and a height, such as `floor($WIDTH / $cells)`. They may refer to the
/// `known` parameters.
pub fn parse_size(texts: [Option<&str>; 2], known: &[Param]) -> Result<TargetSize, String> {
    let (mut sides, mut params) = ([None, None], Vec::new());
    for (side, text) in sides.iter_mut().zip(texts) {
        let Some(text) = text else { continue };
        if text.len() > MAX_LETTERS {
            return Err(format!("it is over the limit of {MAX_LETTERS} letters"));
        }
        let mut tokens = lex(text, FileId::MAIN).map_err(|fault| fault.message)?;
        tokens.retain(|token| !token.is("$"));
        for token in &mut tokens {
            if token.class == Class::Number {
                // ISF has only floats, so `1/2` must not be an integer division.
                *token = token.with_text(format!("{}f", token.text));
            } else if let Some(index) = known.iter().position(|param| token.is(&param.name)) {
                params.push((token.text.to_string(), index));
            }
        }
        *side = Some(parse_expression(&tokens)?);
    }
    let size = TargetSize::Formula { sides, params };
    // An unknown name or function fails for any values, so one trial finds it.
    size.resolve(UVec2::ONE, |_| Value::Unset).map(|_| size)
}
