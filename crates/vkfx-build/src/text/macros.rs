//! Macro expansion, within a budget.

use std::collections::HashMap;
use std::rc::Rc;

use super::limits::MAX_NESTING;
use super::place::{Place, Result};
use super::token::{MAX_TOKENS, Token, closing, is_at, lex, split_commas};

/// The most tokens that one stage's macros may copy, counting those that are expanded again.
const MAX_COPIES: usize = 8 * MAX_TOKENS;

struct Macro {
    /// The number of parameters, or `None` for an object-like macro.
    parameters: Option<usize>,
    /// Each token of the body, with the index of the parameter that it names, if any.
    body: Vec<(Token, Option<usize>)>,
}

/// A stack of the tokens still to be expanded, with the next one on top. `None` marks the end of a macro's
/// body.
type Pending = Vec<Option<Token>>;

#[derive(Default)]
pub struct Macros {
    defined: HashMap<Rc<str>, Rc<Macro>>,
    /// The macros whose bodies are being read.
    open: Vec<Rc<str>>,
    copies: usize,
}

impl Macros {
    pub fn is_defined(&self, name: &str) -> bool {
        self.defined.contains_key(name)
    }

    pub fn undefine(&mut self, name: &str) {
        self.defined.remove(name);
    }

    /// `rest` is what follows the name in a `#define`.
    pub fn define(&mut self, name: &Token, rest: &[Token]) -> Result<()> {
        let mut parameters = HashMap::new();
        let (mut count, mut body) = (None, rest);
        if is_at(rest, 0, "(") && !rest[0].follows_space {
            let end = closing(rest, 0);
            let list = split_commas(&rest[1..end]);
            if end == rest.len() || !list.iter().all(|part| matches!(part, [p] if p.is_word())) {
                return name.place.fault(format!("`{}` has a bad list of parameters", name.text));
            }
            parameters.extend(list.iter().enumerate().map(|(index, part)| (&part[0].text, index)));
            (count, body) = (Some(list.len()), &rest[end + 1..]);
        }
        let body = body.iter().map(|token| (token.clone(), parameters.get(&token.text).copied()));
        let definition = Macro { parameters: count, body: body.collect() };
        self.defined.insert(name.text.clone(), Rc::new(definition));
        Ok(())
    }

    pub fn expand(&mut self, tokens: Vec<Token>) -> Result<Vec<Token>> {
        self.expand_within(tokens, 0)
    }

    /// `depth` is the number of macro arguments within which `tokens` are nested.
    fn expand_within(&mut self, tokens: Vec<Token>, depth: usize) -> Result<Vec<Token>> {
        let mut pending: Pending = tokens.into_iter().rev().map(Some).collect();
        let mut done = Vec::new();
        while let Some(token) = self.next(&mut pending) {
            let Some(definition) = self.defined.get(&token.text).cloned() else {
                let line = token.is("__LINE__").then(|| token.place.line.to_string());
                done.push(line.map(|line| token.with_text(line)).unwrap_or(token));
                continue;
            };
            let spent = token.spent || self.open.contains(&token.text);
            let is_called = || pending.iter().rev().flatten().next().is_some_and(|t| t.is("("));
            if spent || (definition.parameters.is_some() && !is_called()) {
                done.push(Token { spent, ..token });
                continue;
            }
            if depth + self.open.len() > MAX_NESTING {
                return token
                    .place
                    .fault(format!("macros are nested more than {MAX_NESTING} deep"));
            }
            let arguments = match definition.parameters {
                Some(count) => self.arguments(&token, count, &mut pending)?,
                None => Vec::new(),
            };
            let body = self.substitute(&token, &definition, &arguments, depth)?;
            self.open.push(token.text);
            pending.push(None);
            pending.extend(body.into_iter().rev().map(Some));
        }
        Ok(done)
    }

    fn next(&mut self, pending: &mut Pending) -> Option<Token> {
        loop {
            match pending.pop()? {
                Some(token) => return Some(token),
                None => self.open.pop(),
            };
        }
    }

    fn arguments(
        &mut self,
        name: &Token,
        count: usize,
        pending: &mut Pending,
    ) -> Result<Vec<Vec<Token>>> {
        let (mut arguments, mut argument, mut depth) = (Vec::new(), Vec::new(), 1);
        self.next(pending);
        while depth > 0 {
            let Some(token) = self.next(pending) else {
                return name.place.fault(format!("this use of `{}` has no `)`", name.text));
            };
            self.charge(1, name.place)?;
            depth += i32::from(token.is("(")) - i32::from(token.is(")"));
            if depth == 0 || (depth == 1 && token.is(",")) {
                arguments.push(std::mem::take(&mut argument));
            } else {
                argument.push(token);
            }
        }
        let given = if count == 0 && arguments[0].is_empty() { 0 } else { arguments.len() };
        if given != count {
            let message = format!("`{}` takes {count} arguments, not {given}", name.text);
            return name.place.fault(message);
        }
        Ok(arguments)
    }

    fn substitute(
        &mut self,
        name: &Token,
        definition: &Macro,
        arguments: &[Vec<Token>],
        depth: usize,
    ) -> Result<Vec<Token>> {
        let body = &definition.body;
        let is_paste = |index: usize| body.get(index).is_some_and(|(token, _)| token.is("##"));
        let mut done: Vec<Token> = Vec::new();
        let mut has_left = false;
        for (index, (token, parameter)) in body.iter().enumerate().filter(|(i, _)| !is_paste(*i)) {
            let joins_left = is_paste(index.wrapping_sub(1));
            let mut piece = match *parameter {
                Some(parameter) => arguments[parameter].clone(),
                None => vec![Token { place: name.place, comment: None, ..token.clone() }],
            };
            self.charge(piece.len().max(1), name.place)?;
            if parameter.is_some() && !joins_left && !is_paste(index + 1) {
                piece = self.expand_within(piece, depth + 1)?;
                self.charge(piece.len(), name.place)?;
            }
            has_left &= joins_left;
            if let Some(right) = piece.first_mut()
                && let Some(left) = done.pop_if(|_| has_left)
            {
                *right = paste(&left, right)?;
            }
            has_left |= !piece.is_empty();
            done.extend(piece);
        }
        Ok(done)
    }

    fn charge(&mut self, copies: usize, place: Place) -> Result<()> {
        self.copies += copies;
        if self.copies > MAX_COPIES {
            return place.fault(format!("macros expand past the limit of {MAX_COPIES} tokens"));
        }
        Ok(())
    }
}

fn paste(left: &Token, right: &Token) -> Result<Token> {
    let text = format!("{}{}", left.text, right.text);
    match lex(&text, left.place.file).as_deref() {
        Ok([only]) if only.is(&text) => Ok(left.with_text(text)),
        _ => left.place.fault(format!("`##` cannot join `{}` and `{}`", left.text, right.text)),
    }
}
