//! gl-transitions: a `transition` function between two pictures.

use crate::build::{Builder, Stage};
use crate::error::{Fault, Result};
use crate::text::item::{Storage, Variable};
use crate::text::preprocess::Text;
use crate::text::token::lex;
use crate::{Dialect, Fallback};

const PRELUDE: &str = include_str!("../../glsl/transition.glsl");

pub fn build(builder: &mut Builder, source: Text) -> Result<()> {
    builder.program.dialect = Dialect::Transition;
    let mut unit = builder.unit(Stage::Fragment, &[Text::prelude(PRELUDE), source])?;
    unit.variables_mut().try_for_each(take_default_from_comment)?;

    let program = &mut builder.program;
    let from = program.picture("from", "The first picture.", Fallback::Input);
    let to = program.picture("to", "The second picture.", Fallback::BLACK);
    let draw = builder.covering("transition", unit, None)?;
    builder.add(draw, &mut |program, sampler| {
        let source = match sampler.name() {
            "vkfx_from" => from,
            "vkfx_to" => to,
            _ => program.picture_for(sampler, Fallback::BLACK),
        };
        Ok(program.sampler(source))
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
