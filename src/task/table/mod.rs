//! Tables as a task. Files and values in memory both become a [`Table`], and take one path from there.

mod file;
mod lower;

use std::fmt::Display;

pub(super) use file::{files_in, is_table, read};
pub(super) use lower::{Lowered, lower};

use crate::syntax::Diagnostic;
use crate::term::{Number, Term, Terms};

/// A value in a table.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// No value.
    Empty,
    /// An atom, whatever its spelling.
    Name(String),
    /// A number. NaN counts as no value.
    Number(Number),
}

impl Cell {
    /// The cell that a file's text stands for. Only the plain spellings of numbers are numbers, so
    /// identifiers such as `007`, `+44`, `1E5` and integers past 64 bits stay names.
    pub fn parse(text: &str) -> Self {
        let text = text.trim();
        let unsigned = text.strip_prefix('-').unwrap_or(text).as_bytes();
        let number = match unsigned {
            [] | [b'0', b'0'..=b'9', ..] => None,
            [b'0'..=b'9' | b'.', ..] if text.contains('.') || text[1..].contains(['+', '-']) => {
                text.parse().ok().filter(|value: &f64| value.is_finite()).map(Number::Float)
            }
            [b'0'..=b'9', ..] => text.parse().ok().map(Number::Int),
            _ => None,
        };
        match number {
            Some(number) => Self::Number(number),
            None if text.is_empty() => Self::Empty,
            None => Self::Name(text.into()),
        }
    }

    /// The cell as a term, unless it has no value.
    pub fn to_term(&self, terms: &mut Terms) -> Option<Term> {
        match *self {
            Self::Name(ref name) => Some(terms.atom(name)),
            Self::Number(number) if !number.to_f64().is_nan() => Some(terms.number(number)),
            _ => None,
        }
    }
}

/// A relation, as rows of cells.
#[derive(Clone, Debug)]
pub struct Table {
    name: String,
    /// What messages call it.
    origin: String,
    columns: Vec<String>,
    rows: Vec<Vec<Cell>>,
}

impl Table {
    /// A table. Columns with no given names are called `1`, `2` and so on. The rows must be equally long.
    pub fn new(name: &str, columns: Option<Vec<String>>, rows: Vec<Vec<Cell>>) -> Result<Self, Diagnostic> {
        let numbered = || (1..=rows.first().map_or(0, Vec::len)).map(|number| number.to_string()).collect();
        let columns = columns.unwrap_or_else(numbered);
        let table = Self { name: name.into(), origin: name.into(), columns, rows };
        let width = table.columns.len();
        match table.rows.iter().zip(1..).find(|(row, _)| row.len() != width) {
            Some((row, at)) => Err(table.fault(format!("row {at} has {} cells, not {width}", row.len()))),
            None => Ok(table),
        }
    }

    fn fault(&self, message: impl Display) -> Diagnostic {
        Diagnostic::about(&self.origin, message)
    }
}

/// How to read tables, and where their examples are. With no target and no label, all are background.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// The table whose rows are the examples. Without a label, they are all positive.
    pub target: Option<String>,
    /// A table of negative examples of the target.
    pub negatives: Option<String>,
    /// The column that says which rows are positive. Without a target, it names the predicate to learn,
    /// each row is an individual, and the other columns are its attributes.
    pub label: Option<String>,
    /// The label of the positive rows. It is needed unless the labels are yes and no, 1 and 0, or the like.
    pub positive: Option<String>,
    /// Whether files start with a header. By default they must, and one that looks like data is refused.
    pub header: Option<bool>,
}
