//! Python callables as a teacher.

use hornwood::oracle::{Counterexample, OracleError, Query, Quota, Reply, Teacher};
use hornwood::term::Terms;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::run::{deadline, invalid, no_result};

/// Asks the callable that has each query's name. The learner runs on the caller's thread, and so do they.
pub struct Callables<'a> {
    pub by_name: Py<PyDict>,
    /// Gets the exception that ended the run.
    pub raised: &'a mut Option<PyErr>,
}

/// The usual budget of queries, under a time limit.
pub fn quota(timeout: Option<f64>) -> PyResult<Quota> {
    Ok(Quota::new(Quota::QUERIES).with_deadline(deadline(timeout)?))
}

/// The exception for a run that ended early.
pub fn failure(raised: Option<PyErr>, cause: OracleError) -> PyErr {
    raised.unwrap_or_else(|| if cause.is_limit() { no_result(cause) } else { invalid(cause) })
}

impl Callables<'_> {
    fn ask(&self, py: Python, terms: &mut Terms, query: Query) -> PyResult<Reply> {
        py.check_signals()?;
        let callable = self.by_name.bind(py).get_item(query.name())?.filter(|callable| !callable.is_none());
        let callable = callable.ok_or_else(|| invalid(format!("this class needs `{}`", query.name())))?;
        let trees = query.texts(terms);
        let found = match query {
            Query::Member(_) | Query::Subset(_) => {
                return Ok(callable.call1((&trees[0],))?.extract::<bool>()?.into());
            }
            Query::Class(_) => return Ok(Reply::Class(terms.int(callable.call1((&trees[0],))?.extract()?))),
            Query::Superset(_) => return Ok(callable.call1((trees,))?.is_none().into()),
            Query::Witness(_) => {
                callable.call1((trees,))?.extract::<Option<String>>()?.map(|tree| (tree, true))
            }
            Query::Equivalent(_) => callable.call1((trees,))?.extract()?,
        };
        let found =
            found.map(|(tree, positive): (String, bool)| Counterexample::parse(terms, &tree, positive));
        Ok(found.transpose().map_err(invalid)?.into())
    }
}

impl Teacher for Callables<'_> {
    fn answer(&mut self, terms: &mut Terms, query: Query) -> Result<Reply, OracleError> {
        Python::attach(|py| self.ask(py, terms, query))
            .map_err(|error| OracleError::Failed(self.raised.insert(error).to_string()))
    }
}
