//! Subsumption, generalisation and the query learners.

use hornwood::Budget;
use hornwood::exact::Class;
use hornwood::oracle::{Cache, Wrapped};
use hornwood::pattern;
use hornwood::term::{Clause, Term, Terms};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::run::{invalid, located, no_result, run};
use crate::teacher::{Callables, failure, quota};

fn tree(terms: &mut Terms, clause: &str) -> PyResult<Term> {
    let term = terms.parse(clause).map_err(located)?;
    Ok(Clause::from_term(terms, term).to_tree(terms))
}

#[pyfunction]
pub fn subsumes(py: Python, general: &str, specific: &str, timeout: Option<f64>) -> PyResult<bool> {
    run(py, timeout, 1, |deadline| {
        let (terms, budget) = (&mut Terms::new(), Budget { deadline, ..Budget::default() });
        let (general, specific) = (tree(terms, general)?, tree(terms, specific)?);
        Ok(pattern::subsumes(terms, general, specific, &budget).map_err(no_result)?.is_some())
    })
}

#[pyfunction]
pub fn lgg(py: Python, first: &str, rest: Vec<String>, timeout: Option<f64>) -> PyResult<Option<String>> {
    run(py, timeout, 1, |deadline| {
        let (terms, budget) = (&mut Terms::new(), Budget { deadline, ..Budget::default() });
        let first = tree(terms, first)?;
        let rest: Vec<_> = rest.iter().map(|clause| tree(terms, clause)).collect::<PyResult<_>>()?;
        let lgg = pattern::reduced_lgg(terms, first, &rest, &budget).map_err(no_result)?;
        Ok(Clause::from_tree(terms, lgg).map(|clause| clause.display(terms).to_string()))
    })
}

#[pyfunction]
pub fn identify(
    py: Python,
    kind: &str,
    by_name: Py<PyDict>,
    by_membership: bool,
    timeout: Option<f64>,
) -> PyResult<Vec<String>> {
    let named = |class: &Class| class.name() == kind;
    let class = Class::ALL.into_iter().find(named).ok_or_else(|| invalid(format!("`{kind}` is no class")))?;
    let quota = quota(timeout)?;
    py.detach(|| {
        let (terms, mut raised) = (&mut Terms::new(), None);
        let teacher = Callables { by_name, raised: &mut raised };
        let mut teacher = Wrapped { layer: (Cache::default(), quota), teacher };
        let forest = if by_membership && !class.needs_superset() {
            class.learn_by_membership(terms, teacher)
        } else {
            class.learn(terms, &mut teacher)
        };
        let forest = forest.map_err(|unfinished| failure(raised, unfinished.cause))?;
        Ok(forest.into_iter().map(|tree| terms.display(tree).to_string()).collect())
    })
}
