//! Finds the samplers that need mipmaps, since generating mipmaps costs more than many shaders do.

use std::rc::Rc;

use crate::text::token::{Token, closing, split_commas};

/// Functions that take an explicit mip level, with the index of that argument.
const WITH_LEVEL: [(&str, usize); 3] = [("textureLod", 2), ("vkfx_fetch", 2), ("textureSize", 1)];

/// Returns the names of samplers that may be read above mip level 0. This is conservative: it yields every
/// word, except the sampler argument of a call whose level is a literal 0.
pub fn read_beyond_first(tokens: &[Token]) -> impl Iterator<Item = Rc<str>> {
    let words = tokens.iter().enumerate().filter(|(_, token)| token.is_word());
    words.filter(|&(index, _)| !is_at_first_level(tokens, index)).map(|(_, word)| word.text.clone())
}

fn is_at_first_level(tokens: &[Token], index: usize) -> bool {
    let [.., function, open] = &tokens[..index] else { return false };
    let position = WITH_LEVEL.iter().find(|(name, _)| function.is(name) && open.is("("));
    position.is_some_and(|&(_, position)| {
        let arguments = split_commas(&tokens[index..closing(tokens, index - 1)]);
        matches!(arguments.get(position), Some([level]) if level.text.parse() == Ok(0.0_f32))
    })
}
