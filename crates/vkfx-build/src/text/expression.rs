//! Parses constant expressions.

use vkfx_ir::expression::{Expression, Numbers, NumericType};

use super::limits::MAX_NESTING;
use super::token::{Class, Token};

/// The binary operators by precedence, lowest first.
const LEVELS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

/// Parses `tokens`, all of which must belong to one expression.
pub fn parse_expression(tokens: &[Token]) -> Result<Expression, String> {
    let mut parser = Parser { rest: tokens };
    let expression = parser.conditional(0)?;
    parser.rest.first().map_or(Ok(expression), |token| Err(unexpected(token)))
}

struct Parser<'a> {
    rest: &'a [Token],
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> Result<&'a Token, String> {
        self.rest.split_off_first().ok_or_else(|| "the expression ends too soon".into())
    }

    fn accept(&mut self, text: &str) -> bool {
        self.rest.first().is_some_and(|token| token.is(text)) && self.next().is_ok()
    }

    fn expect(&mut self, text: &str) -> Result<(), String> {
        self.next().and_then(|token| if token.is(text) { Ok(()) } else { Err(unexpected(token)) })
    }

    fn conditional(&mut self, depth: usize) -> Result<Expression, String> {
        let condition = self.binary(0, depth)?;
        if !self.accept("?") {
            return Ok(condition);
        }
        let chosen = self.conditional(depth + 1)?;
        self.expect(":")?;
        Ok(Expression::Apply("?".into(), vec![condition, chosen, self.conditional(depth + 1)?]))
    }

    /// Parses operators of precedence level `loosest` and tighter. Each operator in a chain counts towards
    /// `depth`, because it deepens the tree.
    fn binary(&mut self, loosest: usize, mut depth: usize) -> Result<Expression, String> {
        let mut left = self.operand(depth)?;
        while let Some(operator) = self.rest.first()
            && let Some(level) = (loosest..LEVELS.len()).find(|&at| operator.is_any(LEVELS[at]))
        {
            self.next()?;
            depth += 1;
            let right = self.binary(level + 1, depth)?;
            left = Expression::Apply(operator.text.to_string(), vec![left, right]);
        }
        Ok(left)
    }

    fn operand(&mut self, depth: usize) -> Result<Expression, String> {
        if depth > MAX_NESTING {
            return Err(format!("the expression is more than {MAX_NESTING} operators deep"));
        }
        let token = self.next()?;
        let text = token.text.to_string();
        Ok(match (token.class, text.as_str()) {
            (Class::Number, _) => Expression::Literal(number(&text).ok_or(unexpected(token))?),
            (_, "true" | "false") => Expression::Literal(i32::from(text == "true").into()),
            (_, "-" | "+" | "!" | "~") => Expression::Apply(text, vec![self.operand(depth + 1)?]),
            (_, "(") => {
                let inner = self.conditional(depth + 1)?;
                self.expect(")")?;
                inner
            }
            (_, "{") => Expression::List(self.list("}", depth)?),
            (Class::Word, _) if self.accept("(") => Expression::Apply(text, self.list(")", depth)?),
            (Class::Word, _) if NumericType::named(&text).is_some() && self.accept("[") => {
                self.list("]", depth)?;
                self.expect("(")?;
                Expression::List(self.list(")", depth)?)
            }
            (Class::Word, _) => Expression::Name(text),
            _ => return Err(unexpected(token)),
        })
    }

    fn list(&mut self, end: &str, depth: usize) -> Result<Vec<Expression>, String> {
        let mut elements = Vec::new();
        while !self.accept(end) {
            elements.push(self.conditional(depth + 1)?);
            if !self.accept(",") {
                self.expect(end)?;
                break;
            }
        }
        Ok(elements)
    }
}

fn unexpected(token: &Token) -> String {
    format!("unexpected `{}`", token.text)
}

fn number(text: &str) -> Option<Numbers> {
    let digits = text.trim_end_matches(['u', 'U']);
    let whole = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => u32::from_str_radix(&digits[2..], 16),
        [b'0', ..] => u32::from_str_radix(digits, 8),
        _ => digits.parse(),
    };
    match whole {
        Ok(whole) => Some(Numbers { values: vec![whole.into()], whole: true }),
        Err(_) => text.trim_end_matches(['f', 'F']).parse::<f64>().ok().map(Numbers::from),
    }
}
