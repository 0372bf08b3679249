//! Tables as a task. Files and values in memory both become a [`Table`], and take one path from there.

mod file;
mod label;
mod lower;

use std::fmt::Display;

pub(super) use file::{files_in, is_table, read};
pub(super) use lower::{Lowered, lower};

use crate::syntax::Diagnostic;
use crate::term::{Number, Term, Terms};

/// A value in a table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell<'a> {
    /// No value.
    Empty,
    /// An atom, whatever its spelling.
    Name(&'a str),
    /// A number. NaN counts as no value.
    Number(Number),
}

impl<'a> Cell<'a> {
    /// The cell that a file's text stands for. Only the plain spellings of numbers are numbers, so
    /// identifiers such as `007`, `+44`, `1E5` and integers past 64 bits stay names.
    pub fn parse(text: &'a str) -> Self {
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
            None => Self::Name(text),
        }
    }

    /// The cell as a term, unless it has no value.
    pub fn to_term(self, terms: &mut Terms) -> Option<Term> {
        match self {
            Self::Name(name) => Some(terms.atom(name)),
            Self::Number(number) if !number.to_f64().is_nan() => Some(terms.number(number)),
            _ => None,
        }
    }
}

/// The cells of one column, with `None` for no value.
type Column = Vec<Option<Term>>;

/// A relation with named columns. Its values belong to the [`Terms`] store that it was made with.
#[derive(Clone, Debug)]
pub struct Table {
    name: String,
    /// What messages call it.
    origin: String,
    headings: Vec<String>,
    columns: Vec<Column>,
}

impl Table {
    /// A table. Columns with no given headings are called `1`, `2` and so on. The rows must be equally long.
    pub fn new<'a>(
        terms: &mut Terms,
        name: &str,
        headings: Option<Vec<String>>,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = Cell<'a>, IntoIter: ExactSizeIterator>>,
    ) -> Result<Self, Diagnostic> {
        let mut rows = rows.into_iter().map(IntoIterator::into_iter).peekable();
        let mut table =
            Self::empty(name, headings.unwrap_or_else(|| numbered(rows.peek().map_or(0, |row| row.len()))));
        for (row, at) in rows.zip(1..) {
            if row.len() != table.headings.len() {
                return Err(table.fault(format!(
                    "row {at} has {} cells, not {}",
                    row.len(),
                    table.headings.len()
                )));
            }
            table.push(terms, row);
        }
        table.restore_integers(terms);
        Ok(table)
    }

    fn empty(name: &str, headings: Vec<String>) -> Self {
        Self { name: name.into(), origin: name.into(), columns: vec![vec![]; headings.len()], headings }
    }

    pub(super) fn renamed(&self, name: &str) -> Self {
        Self { name: name.into(), ..self.clone() }
    }

    fn len(&self) -> usize {
        self.columns.first().map_or(0, Vec::len)
    }

    fn push<'a>(&mut self, terms: &mut Terms, row: impl Iterator<Item = Cell<'a>>) {
        for (column, cell) in self.columns.iter_mut().zip(row) {
            let above = column.last().and_then(|above| (*above)?.as_atom());
            column.push(match (cell, above) {
                (Cell::Name(name), Some(above)) => Some(Term::atom(terms.symbol_near(name, above))),
                _ => cell.to_term(terms),
            });
        }
    }

    /// Data frames turn integers into floats to make room for gaps, and those would join nothing.
    fn restore_integers(&mut self, terms: &mut Terms) {
        for column in self.columns.iter_mut().filter(|column| column.contains(&None)) {
            let whole = |&value| match terms.as_number(value)? {
                Number::Float(value) => (value as i64 as f64 == value).then_some(value as i64),
                Number::Int(value) => Some(value),
            };
            if let Some(integers) = column.iter().flatten().map(whole).collect::<Option<Vec<_>>>() {
                column
                    .iter_mut()
                    .flatten()
                    .zip(integers)
                    .for_each(|(cell, integer)| *cell = terms.int(integer));
            }
        }
    }

    fn fault(&self, message: impl Display) -> Diagnostic {
        Diagnostic::about(&self.origin, message)
    }
}

fn numbered(width: usize) -> Vec<String> {
    (1..=width).map(|number| number.to_string()).collect()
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
