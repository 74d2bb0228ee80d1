//! Constant expressions: conditions, array lengths, defaults and the sizes of buffers.

use super::limits::MAX_NESTING;
use super::token::{Class, Token};
use super::types::{Scalar, Type};

/// As many as fit in a uniform block.
const MAX_NUMBERS: usize = 4096;

/// Loosest first.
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

/// The numbers of a scalar, a vector, a matrix or an array, in order.
#[derive(Clone, Debug, PartialEq)]
pub struct Numbers {
    pub values: Vec<f64>,
    /// Whether they are integers, and divide as such.
    pub whole: bool,
}

impl Numbers {
    pub fn first(&self) -> f64 {
        self.values.first().copied().unwrap_or(0.0)
    }
}

impl From<i32> for Numbers {
    fn from(number: i32) -> Self {
        Self { values: vec![number.into()], whole: true }
    }
}

impl From<f64> for Numbers {
    fn from(number: f64) -> Self {
        Self { values: vec![number], whole: false }
    }
}

/// Gives the values of names.
pub type Scope<'a> = dyn Fn(&str) -> Option<Numbers> + 'a;

#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    Literal(Numbers),
    Name(String),
    /// An operator, a function or a constructor, and its operands.
    Apply(String, Vec<Self>),
    /// The elements of an array or a struct.
    List(Vec<Self>),
}

impl Expression {
    pub fn parse(tokens: &[Token]) -> Result<Self, String> {
        let mut parser = Parser { rest: tokens };
        let expression = parser.conditional(0)?;
        parser.rest.first().map_or(Ok(expression), |token| Err(unexpected(token)))
    }

    pub fn evaluate(&self, scope: &Scope) -> Result<Numbers, String> {
        let all = |operands: &[Self]| -> Result<Vec<_>, _> {
            operands.iter().map(|operand| operand.evaluate(scope)).collect()
        };
        match self {
            Self::Literal(numbers) => Ok(numbers.clone()),
            Self::Name(name) => scope(name).ok_or_else(|| format!("`{name}` is no known number")),
            Self::List(elements) => concatenate(all(elements)?),
            Self::Apply(name, operands) => match Type::named(name) {
                Some(ty) => construct(ty, concatenate(all(operands)?)?.values)
                    .ok_or_else(|| format!("`{name}` has too few numbers")),
                None => apply(name, &all(operands)?),
            },
        }
    }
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

    /// Takes operators of level `loosest` and tighter. Each link of a chain counts towards `depth`.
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
            (Class::Word, _) if Type::named(&text).is_some() && self.accept("[") => {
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

fn concatenate(parts: Vec<Numbers>) -> Result<Numbers, String> {
    let whole = parts.iter().all(|part| part.whole);
    let values: Vec<f64> = parts.into_iter().flat_map(|part| part.values).collect();
    if values.len() > MAX_NUMBERS {
        return Err(format!("it has more than {MAX_NUMBERS} numbers"));
    }
    Ok(Numbers { values, whole })
}

fn construct(ty: Type, given: Vec<f64>) -> Option<Numbers> {
    let element = |index: usize| match *given {
        [_] if ty.columns > 1 && index / ty.rows != index % ty.rows => Some(0.0),
        [only] => Some(only),
        _ => given.get(index).copied(),
    };
    let values = (0..ty.numbers()).map(|index| element(index).map(|x| ty.scalar.convert(x)));
    Some(Numbers { values: values.collect::<Option<_>>()?, whole: ty.scalar != Scalar::Float })
}

/// Number by number, with a scalar standing for each of a vector's.
fn apply(name: &str, operands: &[Numbers]) -> Result<Numbers, String> {
    let count = operands.iter().map(|operand| operand.values.len()).max().unwrap_or(1);
    let fits = |operand: &Numbers| operand.values.len() == 1 || operand.values.len() == count;
    let refusal = || format!("`{name}` cannot be worked out here");
    if count > 4 || !operands.iter().all(fits) {
        return Err(refusal());
    }
    let is_function = name.starts_with(char::is_alphabetic);
    let keeps_integers = !is_function || ["abs", "min", "max", "clamp"].contains(&name);
    let whole = keeps_integers && operands.iter().all(|operand| operand.whole);
    let values = (0..count).map(|index| {
        let numbers: Vec<f64> = operands.iter().map(|o| o.values[index % o.values.len()]).collect();
        let value = if is_function { function(name, &numbers) } else { operator(name, &numbers) };
        value.map(|value| if whole { value.trunc() } else { value })
    });
    Ok(Numbers { values: values.collect::<Option<_>>().ok_or_else(refusal)?, whole })
}

fn operator(name: &str, operands: &[f64]) -> Option<f64> {
    Some(match (name, operands) {
        ("+", &[x]) => x,
        ("-", &[x]) => -x,
        ("!", &[x]) => f64::from(x == 0.0),
        ("~", &[x]) => -x - 1.0,
        ("?", &[condition, x, y]) => [x, y][usize::from(condition == 0.0)],
        (_, &[x, y]) => match name {
            "+" => x + y,
            "-" => x - y,
            "*" => x * y,
            "/" => x / y,
            "%" => x % y,
            "<<" => x * y.exp2(),
            ">>" => (x / y.exp2()).floor(),
            "&" => (x as i64 & y as i64) as f64,
            "|" => (x as i64 | y as i64) as f64,
            "^" => (x as i64 ^ y as i64) as f64,
            "&&" => f64::from(x != 0.0 && y != 0.0),
            "||" => f64::from(x != 0.0 || y != 0.0),
            "==" => f64::from(x == y),
            "!=" => f64::from(x != y),
            "<" => f64::from(x < y),
            ">" => f64::from(x > y),
            "<=" => f64::from(x <= y),
            ">=" => f64::from(x >= y),
            _ => return None,
        },
        _ => return None,
    })
}

fn function(name: &str, arguments: &[f64]) -> Option<f64> {
    Some(match (name, arguments) {
        ("abs", &[x]) => x.abs(),
        ("floor", &[x]) => x.floor(),
        ("ceil", &[x]) => x.ceil(),
        ("round", &[x]) => x.round(),
        ("trunc", &[x]) => x.trunc(),
        ("sqrt", &[x]) => x.sqrt(),
        ("exp", &[x]) => x.exp(),
        ("exp2", &[x]) => x.exp2(),
        ("log2", &[x]) => x.log2(),
        ("sin", &[x]) => x.sin(),
        ("cos", &[x]) => x.cos(),
        ("tan", &[x]) => x.tan(),
        ("acos", &[x]) => x.acos(),
        ("atan", &[x]) => x.atan(),
        ("radians", &[x]) => x.to_radians(),
        ("degrees", &[x]) => x.to_degrees(),
        ("pow", &[x, y]) => x.powf(y),
        ("mod", &[x, y]) => x - y * (x / y).floor(),
        ("min", &[_, ..]) => arguments.iter().copied().reduce(f64::min)?,
        ("max", &[_, ..]) => arguments.iter().copied().reduce(f64::max)?,
        ("clamp", &[x, low, high]) => x.max(low).min(high),
        _ => return None,
    })
}
