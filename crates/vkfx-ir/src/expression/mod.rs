//! Evaluates expressions with GLSL's rules, for conditions, array lengths, defaults and image sizes.

mod types;

use serde::{Deserialize, Serialize};

pub use types::{NumericType, Scalar};

/// The most numbers in one value, which is as many as fit in a uniform block.
const MAX_NUMBERS: usize = 4096;

/// The numbers of a scalar, a vector, a matrix or an array, in order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Numbers {
    /// The components. Matrices are column-major, and arrays go element by element.
    pub values: Vec<f64>,
    /// Whether the values are integers, so that division truncates.
    pub whole: bool,
}

impl Numbers {
    /// The first value, or 0 if there are none.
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

/// Looks up the value of a variable by its name.
pub type Scope<'a> = dyn Fn(&str) -> Option<Numbers> + 'a;

/// A parsed expression.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Expression {
    /// A constant.
    Literal(Numbers),
    /// A variable, whose value comes from the [`Scope`].
    Name(String),
    /// An operator, a function or a constructor, and its operands.
    Apply(String, Vec<Self>),
    /// The elements of an array or a struct.
    List(Vec<Self>),
}

impl Expression {
    /// Computes the expression's value, or returns a message that says why it cannot be computed.
    pub fn evaluate(&self, scope: &Scope) -> Result<Numbers, String> {
        let all = |operands: &[Self]| -> Result<Vec<_>, _> {
            operands.iter().map(|operand| operand.evaluate(scope)).collect()
        };
        match self {
            Self::Literal(numbers) => Ok(numbers.clone()),
            Self::Name(name) => scope(name).ok_or_else(|| format!("`{name}` is no known number")),
            Self::List(elements) => concatenate(all(elements)?),
            Self::Apply(name, operands) => match NumericType::named(name) {
                Some(ty) => construct(ty, concatenate(all(operands)?)?.values)
                    .ok_or_else(|| format!("`{name}` has too few numbers")),
                None => apply(name, &all(operands)?),
            },
        }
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

/// Applies a GLSL constructor. A single number fills a vector, or the diagonal of a matrix.
fn construct(ty: NumericType, given: Vec<f64>) -> Option<Numbers> {
    let element = |index: usize| match *given {
        [_] if ty.columns > 1 && index / ty.rows != index % ty.rows => Some(0.0),
        [only] => Some(only),
        _ => given.get(index).copied(),
    };
    let values = (0..ty.numbers()).map(|index| element(index).map(|x| ty.scalar.convert(x)));
    Some(Numbers { values: values.collect::<Option<_>>()?, whole: ty.scalar != Scalar::Float })
}

/// Applies an operator or a function componentwise. A scalar operand is broadcast to every component.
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
