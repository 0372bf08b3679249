//! Python callables as a teacher.

use hornwood::oracle::{Answer, Counterexample, OracleError, Query, Teacher};
use hornwood::term::{Term, Terms};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::run::{invalid, located, no_result};

/// The most queries, as on the command line.
pub const MAX_QUERIES: u64 = 10_000_000;

/// Asks the callable that has each query's name. The learner runs on the caller's thread, and so do they.
pub struct Callables<'a> {
    pub by_name: Py<PyDict>,
    /// Gets the exception that ended the run.
    pub raised: &'a mut Option<PyErr>,
}

/// The exception for a run that ended early.
pub fn failure(raised: Option<PyErr>, cause: OracleError) -> PyErr {
    raised.unwrap_or_else(|| match cause {
        OracleError::OutOfQueries(_) | OracleError::Unknown(_) => no_result(cause),
        _ => invalid(cause),
    })
}

impl Callables<'_> {
    fn ask(&self, py: Python, terms: &mut Terms, query: Query) -> PyResult<Answer> {
        py.check_signals()?;
        let callable = self.by_name.bind(py).get_item(query.name())?.filter(|callable| !callable.is_none());
        let callable = callable.ok_or_else(|| invalid(format!("this class needs `{}`", query.name())))?;
        let text = |&tree: &Term| {
            let tree = terms.renumber(tree);
            terms.display(tree).to_string()
        };
        let trees: Vec<_> = query.trees().iter().map(text).collect();
        let found = match query {
            Query::Member(_) | Query::Subset(_) => {
                return Ok(callable.call1((&trees[0],))?.extract::<bool>()?.into());
            }
            Query::Class(_) => return Ok(Answer::Class(terms.int(callable.call1((&trees[0],))?.extract()?))),
            Query::Superset(_) => return Ok(callable.call1((trees,))?.is_none().into()),
            Query::Witness(_) => {
                callable.call1((trees,))?.extract::<Option<String>>()?.map(|tree| (tree, true))
            }
            Query::Equivalent(_) => callable.call1((trees,))?.extract()?,
        };
        let Some((tree, positive)) = found else { return Ok(Answer::Yes) };
        match terms.parse(&tree).map_err(located)? {
            instance if instance.is_ground() => Ok(Some(Counterexample { instance, positive }).into()),
            _ => Err(invalid(format!("the counterexample {tree} has variables"))),
        }
    }
}

impl Teacher for Callables<'_> {
    fn answer(&mut self, terms: &mut Terms, query: Query) -> Result<Answer, OracleError> {
        Python::attach(|py| self.ask(py, terms, query))
            .map_err(|error| OracleError::Failed(self.raised.insert(error).to_string()))
    }
}
