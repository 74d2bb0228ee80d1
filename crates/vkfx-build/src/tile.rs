//! A kernel's `tile`: the width and height of the pixels that one workgroup covers.

use std::fmt;

use heck::ToShoutySnakeCase;
use serde::Deserialize;
use vkfx_ir::Workgroup;
use vkfx_ir::expression::Numbers;

use crate::shader::ShaderFile;
use crate::text::expression::parse_expression;
use crate::text::place::FileId;
use crate::text::token::lex;
use crate::variants::combinations;

/// The longest side of a picture.
const MAX_SIDE: f64 = 32_768.0;

/// A number, or a GLSL expression of the shader's sizes and variants.
#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "each side of a tile is a whole number, or an expression in quotes")]
pub enum TileSide {
    Pixels(u32),
    Expression(String),
}

impl TileSide {
    /// The side as GLSL. Only a side that depends on variants is left for the driver to evaluate.
    pub fn to_glsl(&self, shader: &ShaderFile) -> String {
        side(shader, self, &[]).map_or_else(|_| self.to_string(), |pixels| pixels.to_string())
    }
}

impl fmt::Display for TileSide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pixels(pixels) => pixels.fmt(f),
            Self::Expression(text) => text.replace('\n', " ").fmt(f),
        }
    }
}

/// The constants of one variant, and its tile.
pub type VariantTile = (Vec<i32>, [u32; 2]);

/// Returns the tile of each variant. There is always at least one variant. Without a `declared` tile, a
/// workgroup covers one pixel per thread.
pub fn tiles(
    shader: &ShaderFile,
    declared: Option<&[TileSide; 2]>,
    workgroup: Workgroup,
) -> Result<Vec<VariantTile>, String> {
    let tile = |values: Vec<i32>| {
        let sides = match declared {
            Some([width, height]) => {
                [side(shader, width, &values)?, side(shader, height, &values)?]
            }
            None => [workgroup.size[0], workgroup.size[1]],
        };
        Ok((values, sides))
    };
    combinations(&shader.axes, |_, _| true).into_iter().map(tile).collect()
}

/// Evaluates the same text that the shader is given, so that the two cannot disagree.
fn side(shader: &ShaderFile, side: &TileSide, values: &[i32]) -> Result<u32, String> {
    let sizes = shader.header.sizes.iter().map(|(name, &size)| (name, size as i32));
    let known = shader.constants().zip(values.iter().copied()).chain(sizes);
    let scope = |wanted: &str| {
        let found = known.clone().find(|(name, _)| name.to_shouty_snake_case() == wanted);
        found.map(|(_, value)| Numbers::from(value))
    };
    let tokens = lex(&side.to_string(), FileId::MAIN).map_err(|fault| fault.message)?;
    let pixels = parse_expression(&tokens)?.evaluate(&scope)?;
    match pixels.values[..] {
        [side @ 1.0..=MAX_SIDE] if pixels.whole => Ok(side as u32),
        _ => Err(format!("a tile's sides are 1 to {MAX_SIDE} pixels")),
    }
}
