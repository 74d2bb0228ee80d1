//! Refuses text on which glslang would overflow its stack, exhaust memory or take too long.

use std::collections::{HashMap, HashSet};

use vkfx_ir::expression::NumericType;

use super::place::Result;
use super::token::{Class, MAX_TOKENS, Token, closing, find_end, is_at};

/// The deepest nesting of brackets, of macros, and of the constant expressions that this crate evaluates.
pub const MAX_NESTING: usize = 200;
pub const MAX_INCLUDES: usize = 4096;
/// glslang recurses once for each operator in a chain.
const MAX_OPERATORS: usize = 8192;
/// The most commas in a statement. A comma may be an operator too, but array initialisers need a higher
/// limit than `MAX_OPERATORS`.
const MAX_COMMAS: usize = 32_768;
/// glslang's check for recursion takes time quadratic in the number of calls.
const MAX_CALLS: usize = 16_384;
/// glslang expands a struct or a constant array in full wherever it is named. This limits the total number
/// of scalars in those expansions.
const MAX_WRITTEN_OUT: usize = 4 << 20;

pub fn too_long() -> String {
    format!("the shader is over the limit of {MAX_TOKENS} tokens")
}

pub fn check(tokens: &[Token]) -> Result<()> {
    if let Some(token) = tokens.get(MAX_TOKENS) {
        return token.place.fault(too_long());
    }
    check_spelling(tokens)?;
    check_brackets(tokens)?;
    check_operators(tokens)?;
    check_calls(tokens)?;
    check_aggregates(tokens)
}

fn check_spelling(tokens: &[Token]) -> Result<()> {
    for Token { text, class, place, .. } in tokens {
        if *class == Class::Symbol && text.contains(|c: char| c == '#' || !c.is_ascii_graphic()) {
            return place.fault(format!("`{}` has no meaning here", text.escape_debug()));
        }
    }
    Ok(())
}

/// Checks that brackets are balanced, so that later code can assume that each has its closing bracket.
fn check_brackets(tokens: &[Token]) -> Result<()> {
    let mut open: Vec<&Token> = Vec::new();
    for token in tokens.iter().filter(|token| token.nesting() != 0) {
        if token.nesting() > 0 {
            open.push(token);
        } else if let Some(start) = open.pop() {
            if !matches!((&*start.text, &*token.text), ("(", ")") | ("[", "]") | ("{", "}")) {
                // A stray bracket is likelier than a brace, so blame the one that is not a brace.
                return if start.is("{") { unmatched(token) } else { unmatched(start) };
            }
        } else {
            return unmatched(token);
        }
        if open.len() > MAX_NESTING {
            return token.place.fault(format!("brackets are nested more than {MAX_NESTING} deep"));
        }
    }
    open.pop().map_or(Ok(()), unmatched)
}

fn unmatched(bracket: &Token) -> Result<()> {
    bracket.place.fault(format!("this `{}` has no partner", bracket.text))
}

fn check_operators(tokens: &[Token]) -> Result<()> {
    for statement in tokens.split(|token| token.is(";")) {
        if let Some(comma) = statement.iter().filter(|token| token.is(",")).nth(MAX_COMMAS) {
            return comma
                .place
                .fault(format!("a statement is over the limit of {MAX_COMMAS} commas"));
        }
        let mut operators = statement.windows(2).filter(|pair| {
            let ends_operand =
                pair[0].class != Class::Symbol || pair[0].is_any(&[")", "]", "++", "--"]);
            ends_operand && pair[1].class == Class::Symbol && !pair[1].is_any(&[",", "(", ")"])
        });
        if let Some(pair) = operators.nth(MAX_OPERATORS) {
            let message = format!("a statement is over the limit of {MAX_OPERATORS} operators");
            return pair[1].place.fault(message);
        }
    }
    Ok(())
}

fn check_calls(tokens: &[Token]) -> Result<()> {
    let is_call = |index: usize| tokens[index].is_word() && is_at(tokens, index + 1, "(");
    let (mut functions, mut calls, mut depth) = (HashSet::new(), 0, 0);
    for (index, token) in tokens.iter().enumerate() {
        depth += token.nesting();
        if is_call(index) && depth == 0 && NumericType::named(&token.text).is_none() {
            functions.insert(&token.text);
        }
        calls += usize::from(is_call(index) && functions.contains(&token.text));
        if calls > MAX_CALLS {
            return token.place.fault(format!("the shader is over the limit of {MAX_CALLS} calls"));
        }
    }
    Ok(())
}

/// Limits the expanded size of structs and constants. A short chain of them, each holding two of the
/// previous one, grows exponentially.
fn check_aggregates(tokens: &[Token]) -> Result<()> {
    let mut sizes: HashMap<&str, usize> = HashMap::new();
    let (mut written, mut constants_end, mut value_end) = (0usize, 0, 0);
    let mut is_aggregate = false;
    for (index, token) in tokens.iter().enumerate() {
        if token.is("const") && index >= constants_end {
            constants_end = find_end(tokens, index, &[";"]);
            let start = &tokens[index..find_end(tokens, index, &["=", ";"])];
            is_aggregate = start.iter().any(|t| t.is("[") || sizes.contains_key(&*t.text));
        }
        written = written.saturating_add(sizes.get(&*token.text).copied().unwrap_or(0));
        if written > MAX_WRITTEN_OUT {
            return token.place.fault(format!(
                "written out at each use, structs and constant arrays are over the limit of \
                 {MAX_WRITTEN_OUT} numbers"
            ));
        }
        if !token.is_word() || index < value_end || is_at(tokens, index.wrapping_sub(1), "[") {
            continue;
        }
        let mut next = index + 1;
        while is_at(tokens, next, "[") {
            next = closing(tokens, next) + 1;
        }
        let contents = if is_at(tokens, next, "{") && is_at(tokens, index.wrapping_sub(1), "struct")
        {
            &tokens[next..closing(tokens, next)]
        } else if is_at(tokens, next, "=") && index < constants_end {
            value_end = find_end(tokens, next, &[",", ";"]);
            if is_aggregate || next > index + 1 { &tokens[next..value_end] } else { continue }
        } else {
            continue;
        };
        let parts = contents.iter().filter(|part| part.class != Class::Symbol);
        let size = parts.map(|part| sizes.get(&*part.text).copied().unwrap_or(1));
        let size = size.fold(0, usize::saturating_add);
        sizes.entry(&token.text).and_modify(|known| *known = size.max(*known)).or_insert(size);
    }
    Ok(())
}
