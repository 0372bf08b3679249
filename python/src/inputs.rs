//! The parts of a task, as Python gives them.

use std::path::PathBuf;

use hornwood::syntax::Source;
use hornwood::task::{self, Inputs, Layout, Table};
use hornwood::term::{Number, Terms};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyInt, PyString};

use crate::run::located;

/// A [`task::Cell`] that owns its text.
pub enum Cell {
    Empty,
    Name(String),
    Number(Number),
}

impl Cell {
    pub fn borrowed(&self) -> task::Cell<'_> {
        match self {
            Self::Empty => task::Cell::Empty,
            Self::Name(name) => task::Cell::Name(name),
            Self::Number(number) => task::Cell::Number(*number),
        }
    }
}

impl<'py> FromPyObject<'_, 'py> for Cell {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Ok(if value.is_instance_of::<PyString>() {
            Self::Name(value.extract()?)
        } else if value.is_instance_of::<PyBool>() {
            Self::Name(value.is_truthy()?.to_string())
        } else if value.is_instance_of::<PyInt>() {
            value
                .extract()
                .map_or_else(|_| Self::Name(value.to_string()), |integer| Self::Number(Number::Int(integer)))
        } else if value.is_instance_of::<PyFloat>() {
            Self::Number(Number::Float(value.extract()?))
        } else if value.is_none() {
            Self::Empty
        } else {
            // NumPy's scalars hold one of the above.
            let held = value.call_method0("item").ok().filter(|held| !held.get_type().is(value.get_type()));
            let kind = value.get_type().name()?;
            let refusal =
                || PyTypeError::new_err(format!("a cell is a str, number, bool or None, not {kind}"));
            return held.ok_or_else(refusal)?.extract();
        })
    }
}

/// A name, any headings, and rows.
type Rows = (String, Option<Vec<String>>, Vec<Vec<Cell>>);

pub struct Parts {
    inputs: Inputs,
    tables: Vec<Rows>,
}

impl<'py> FromPyObject<'_, 'py> for Parts {
    type Error = PyErr;

    fn extract(task: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let text = |name| task.getattr(name)?.extract::<Option<String>>();
        let (target, negatives, label, positive) =
            (text("target")?, text("negatives")?, text("label")?, text("positive")?);
        let texts: Vec<String> = task.getattr("texts")?.extract()?;
        let inputs = Inputs {
            paths: task.getattr("paths")?.extract::<Vec<PathBuf>>()?,
            sources: texts.into_iter().map(|text| Source::new("text", text)).collect(),
            tables: vec![],
            layout: Layout { target, negatives, label, positive, header: task.getattr("header")?.extract()? },
        };
        Ok(Self { inputs, tables: task.getattr("tables")?.extract()? })
    }
}

impl Parts {
    pub fn into_inputs(mut self, terms: &mut Terms) -> PyResult<Inputs> {
        for (name, headings, rows) in self.tables {
            let rows = rows.iter().map(|row| row.iter().map(Cell::borrowed));
            self.inputs.tables.push(Table::new(terms, &name, headings, rows).map_err(located)?);
        }
        Ok(self.inputs)
    }
}
