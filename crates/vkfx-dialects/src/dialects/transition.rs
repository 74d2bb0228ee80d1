//! gl-transitions: a `transition` function between two pictures.

use vkfx_ir::{Dialect, Fallback};

use crate::build::{BLACK, Builder, ShaderStage};
use crate::error::{Fault, Result};
use crate::text::item::{Storage, Variable};
use crate::text::preprocess::Text;
use crate::text::token::lex;

const PRELUDE: &str = include_str!("../../glsl/transition.glsl");

pub fn build(builder: &mut Builder, source: Text) -> Result<()> {
    builder.draft.dialect = Dialect::Transition;
    let mut unit = builder.unit(ShaderStage::Fragment, &[Text::prelude(PRELUDE), source])?;
    unit.variables_mut().try_for_each(take_default_from_comment)?;

    let draft = &mut builder.draft;
    let from = draft.picture("from", "The first picture.", Fallback::Input);
    let to = draft.picture("to", "The second picture.", BLACK);
    let draw = builder.covering("transition", unit, None)?;
    builder.add(draw, &mut |draft, sampler| {
        let source = match sampler.name() {
            "vkfx_from" => from,
            "vkfx_to" => to,
            _ => draft.picture_for(sampler, BLACK),
        };
        Ok(draft.sampler(source))
    })
}

/// WebGL's uniforms have no initialisers, so the convention is `uniform float size; // = 0.2`.
fn take_default_from_comment(variable: &mut Variable) -> Result<()> {
    let text = variable.comment.trim_start().strip_prefix('=');
    let Some(text) = text.filter(|_| variable.storage == Storage::Uniform) else { return Ok(()) };
    let end = [text.find(';'), text.find("//")].into_iter().flatten().min();
    let (value, about) = text.split_at(end.unwrap_or(text.len()));
    let place = variable.name.place;
    variable.value = lex(value, place.file).map_err(|fault| Fault { place, ..fault })?;
    variable.comment = about.trim_start_matches(';').into();
    Ok(())
}
