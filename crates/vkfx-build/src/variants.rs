//! A kernel's `[variants]`: the values of its specialization constants that get a pipeline.

use indexmap::IndexMap;
use serde::Deserialize;

use crate::header::{Header, HeaderError};
use crate::shader::is_identifier;

/// The limit is low because every variant may be compiled in advance.
const MAX_VARIANTS: usize = 256;

/// One line of `[variants]`, as it is written.
#[derive(Debug, Deserialize)]
#[serde(
    untagged,
    expecting = "a variant is \"bool\", \"precision\", or a list of names, numbers or tables"
)]
pub enum AxisDeclaration {
    Keyword(String),
    Names(Vec<String>),
    Numbers(Vec<i32>),
    Rows(Vec<IndexMap<String, i32>>),
}

/// One way in which a kernel's variants differ. A variant takes one row from each axis.
#[derive(Debug, PartialEq)]
pub struct Axis {
    pub name: String,
    pub kind: AxisKind,
    /// The specialization constants that this axis sets.
    pub constants: Vec<String>,
    /// Each alternative, as a value for each of those constants.
    pub rows: Vec<Vec<i32>>,
}

/// What Rust passes to choose a row of an [`Axis`].
#[derive(Debug, PartialEq)]
pub enum AxisKind {
    /// A `bool`.
    Bool,
    /// Rust passes nothing. The constant is 1 if the graph works in 32-bit floats.
    Precision,
    /// An enum with these variants. The constant is the position of the one that is chosen.
    Names(Vec<String>),
    /// A struct whose only values are those in its `ALL` array, one for each row.
    Table,
}

/// The header's axes, checked.
pub fn axes(header: &Header) -> Result<Vec<Axis>, HeaderError> {
    let axis = |(name, declared): (&String, _)| {
        Axis::new(name, declared)
            .map_err(|why| header.error(name, format!("variant `{name}`: {why}")))
    };
    let axes: Vec<Axis> = header.variants.iter().map(axis).collect::<Result<_, _>>()?;
    let count = axes.iter().map(|axis| axis.rows.len()).fold(1, usize::saturating_mul);
    if count > MAX_VARIANTS {
        return Err(
            header.error("variants", format!("{count} variants; the limit is {MAX_VARIANTS}"))
        );
    }
    if !axes.is_empty() && !header.constants.is_empty() {
        return Err(header.error("constants", "give `constants` or `[variants]`, and not both"));
    }
    Ok(axes)
}

/// Returns the specialization constants of each combination of one row per axis. `allows` filters the rows,
/// and is given the axis and the row's index.
pub fn combinations(axes: &[Axis], allows: impl Fn(&Axis, usize) -> bool) -> Vec<Vec<i32>> {
    axes.iter().fold(vec![Vec::new()], |so_far, axis| {
        let rows = axis.rows.iter().enumerate().filter(|&(index, _)| allows(axis, index));
        let extend = |start: &Vec<i32>| -> Vec<_> {
            rows.clone().map(|(_, row)| [&start[..], row].concat()).collect()
        };
        so_far.iter().flat_map(extend).collect()
    })
}

impl Axis {
    fn new(name: &str, declared: &AxisDeclaration) -> Result<Self, String> {
        let counting = |count: usize| (0..count as i32).map(|value| vec![value]).collect();
        let mut constants = vec![name.to_owned()];
        let (kind, rows): (_, Vec<Vec<i32>>) = match declared {
            AxisDeclaration::Keyword(word) if word == "bool" => (AxisKind::Bool, counting(2)),
            AxisDeclaration::Keyword(word) if word == "precision" => {
                (AxisKind::Precision, counting(2))
            }
            AxisDeclaration::Keyword(word) => {
                return Err(format!("`{word}` is not \"bool\", \"precision\" or a list"));
            }
            AxisDeclaration::Names(names) => {
                (AxisKind::Names(names.clone()), counting(names.len()))
            }
            AxisDeclaration::Numbers(numbers) => {
                (AxisKind::Table, numbers.iter().map(|&number| vec![number]).collect())
            }
            AxisDeclaration::Rows(rows) => {
                constants = rows.iter().take(1).flat_map(IndexMap::keys).cloned().collect();
                if !rows.iter().all(|row| row.keys().eq(&constants)) {
                    return Err("every table must have the same keys, in the same order".into());
                }
                (AxisKind::Table, rows.iter().map(|row| row.values().copied().collect()).collect())
            }
        };
        let axis = Self { name: name.into(), kind, constants, rows };
        let is_bad = |word: &&String| !is_identifier(word);
        if let Some(word) =
            [&axis.name].into_iter().chain(&axis.constants).chain(axis.names()).find(is_bad)
        {
            return Err(format!("`{word}` cannot be a name in GLSL; use letters, digits and `_`"));
        }
        if axis.rows.is_empty() { Err("the list is empty".into()) } else { Ok(axis) }
    }

    /// The names of the rows of a `Names` axis. Other kinds of axis have none.
    pub fn names(&self) -> &[String] {
        if let AxisKind::Names(names) = &self.kind { names } else { &[] }
    }
}
