//! Subsumption, generalisation and the query learners.

use hornwood::Budget;
use hornwood::exact::Class;
use hornwood::oracle::{Cache, Wrapped};
use hornwood::pattern::{self, General, Matcher, Semantics, Specific};
use hornwood::syntax::Source;
use hornwood::term::{Clause, Term, Terms};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::run::{invalid, located, no_result, run};
use crate::teacher::{Callables, failure, quota};

fn tree(terms: &mut Terms, clause: &str) -> PyResult<Term> {
    let term = terms.parse(clause).map_err(located)?;
    Ok(Clause::from_term(terms, term).to_tree(terms))
}

fn trees(terms: &mut Terms, clauses: &[String]) -> PyResult<Vec<Term>> {
    clauses.iter().map(|clause| tree(terms, clause)).collect()
}

#[pyfunction]
pub fn subsumes(
    py: Python,
    general: Vec<String>,
    specific: Vec<String>,
    timeout: Option<f64>,
) -> PyResult<Vec<Vec<bool>>> {
    run(py, timeout, 1, |deadline| {
        let (terms, budget) = (&mut Terms::new(), Budget::default().until(&deadline));
        let (general, specific) = (trees(terms, &general)?, trees(terms, &specific)?);
        let specific = Vec::from_iter(specific.into_iter().map(|tree| Specific::new(terms, tree)));
        let row = |tree| General::new(terms, tree).subsumes_each(terms, &specific, &budget).collect();
        general.into_iter().map(row).collect::<Result<_, _>>().map_err(no_result)
    })
}

#[pyfunction]
pub fn find_match(
    py: Python,
    pattern: &str,
    tree: &str,
    semantics: &str,
    timeout: Option<f64>,
) -> PyResult<Option<Vec<(String, String)>>> {
    let known = Semantics::ALL.into_iter().find(|known| known.name() == semantics);
    let semantics = known.ok_or_else(|| invalid(format!("`{semantics}` is no semantics")))?;
    run(py, timeout, 1, |deadline| {
        let terms = &mut Terms::new();
        let (pattern, names) = Source::new("pattern", pattern).term(terms).map_err(located)?;
        let (tree, tree_names) = Source::new("tree", tree).term(terms).map_err(located)?;
        let mut matcher = Matcher::new(semantics).with_budget(Budget::default().until(&deadline));
        let Some(theta) = matcher.find(terms, pattern, tree).map_err(no_result)? else { return Ok(None) };
        let binding = |(number, value): (usize, _)| {
            (names[number].clone(), terms.display(value).with_names(&tree_names).to_string())
        };
        Ok(Some(theta.iter().map(binding).collect()))
    })
}

#[pyfunction]
pub fn lgg(py: Python, first: &str, rest: Vec<String>, timeout: Option<f64>) -> PyResult<Option<String>> {
    run(py, timeout, 1, |deadline| {
        let (terms, budget) = (&mut Terms::new(), Budget::default().until(&deadline));
        let first = tree(terms, first)?;
        let rest = trees(terms, &rest)?;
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
