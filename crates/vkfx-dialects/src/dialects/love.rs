//! LÖVE: an `effect` function, a `position` function, or both.

use vkfx_ir::{Dialect, ImageOrigin, ImageSource};

use crate::build::{Builder, Draw, ShaderStage, WHITE};
use crate::error::Result;
use crate::text::preprocess::Text;
use crate::text::token::Token;

const PRELUDE: &str = include_str!("../../glsl/love.glsl");

pub fn recognises(tokens: &[Token]) -> bool {
    let has = |words: &[&str]| tokens.iter().any(|token| token.is_any(words));
    let has_entry = has_effect(tokens) || defines(tokens, "vec4", "position");
    // Other dialects' shaders may have a helper of the same name, and ports keep their `mainImage`.
    let has_other_entry = defines(tokens, "void", "main")
        || defines(tokens, "void", "mainImage")
        || defines(tokens, "vec4", "transition");
    has_entry && (!has_other_entry || has(&["Image", "extern", "Texel", "love_ScreenSize"]))
}

pub fn build(builder: &mut Builder, source: Text, tokens: &[Token]) -> Result<()> {
    builder.draft.dialect = Dialect::Love;
    builder.draft.output.origin = ImageOrigin::TopLeft;
    if let Some(token) = tokens.iter().find(|token| token.is_any(&["love_Canvases", "VideoTexel"]))
    {
        return token.place.refuse(format!("`{}`", token.text));
    }
    let switch = if defines(tokens, "void", "effect") { "#define VKFX_EFFECT_IS_VOID" } else { "" };
    // As in LÖVE, a stage gets the user's code only if its function is there.
    let mut unit = |stage, is_there: bool| {
        let texts = [Text::prelude(switch), Text::prelude(PRELUDE), source];
        builder.unit(stage, &texts[..2 + usize::from(is_there)])
    };
    let fragment = unit(ShaderStage::Fragment, has_effect(tokens))?;
    let mut vertex = unit(ShaderStage::Vertex, defines(tokens, "vec4", "position"))?;
    vertex.remove_uncalled();
    builder.add(Draw { name: "effect", vertex, fragment, target: None }, &mut |draft, sampler| {
        let source = match sampler.name() {
            "MainTex" => ImageSource::Input,
            _ => draft.picture_for(sampler, WHITE),
        };
        Ok(draft.sampler(source))
    })
}

fn has_effect(tokens: &[Token]) -> bool {
    defines(tokens, "vec4", "effect") || defines(tokens, "void", "effect")
}

fn defines(tokens: &[Token], ty: &str, name: &str) -> bool {
    tokens.windows(3).any(|three| three[0].is(ty) && three[1].is(name) && three[2].is("("))
}
