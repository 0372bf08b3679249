//! Rewrite systems.

use hornwood::oracle::{Cache, Limit, Wrapped};
use hornwood::rewrite::{self, Budget, LearnError, Limits, Normalizer, Rule, Signature, Theory, Verdict};
use hornwood::term::Terms;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::run::{Text, deadline, invalid, located, no_result, run};
use crate::teacher::{Callables, MAX_QUERIES, failure};

/// How many random trees test that a teacher is a congruence.
const CHECKS: usize = 200;

fn read(terms: &mut Terms, rules: Text) -> PyResult<Theory> {
    Theory::read(&rules.read("rules")?, terms).map_err(located)
}

fn directed(theory: &Theory) -> PyResult<&[Rule]> {
    let advice = "there are equations; write `->` for `=`, or turn them into rules with `complete`";
    if theory.equations.is_empty() { Ok(&theory.rules) } else { Err(invalid(advice)) }
}

fn text(terms: &mut Terms, rules: &[Rule]) -> String {
    Vec::from_iter(rules.iter().map(|rule| rule.to_text(terms))).join("\n")
}

fn words(verdict: Verdict) -> (String, String) {
    (verdict.answer.to_string(), verdict.reason.join("\n"))
}

#[pyfunction]
pub fn normalize(py: Python, rules: Text, term: &str, timeout: Option<f64>) -> PyResult<String> {
    run(py, timeout, 1, |deadline| {
        let terms = &mut Terms::new();
        let theory = read(terms, rules)?;
        let [term] = theory.parse(terms, [term]).map_err(located)?;
        let limits = Limits { deadline, ..Limits::default() };
        let form = Normalizer::new(terms, directed(&theory)?).with_limits(limits).normalize(terms, term);
        Ok(terms.display(form.map_err(no_result)?).to_string())
    })
}

#[pyfunction]
pub fn check(py: Python, rules: Text, termination: bool, timeout: Option<f64>) -> PyResult<(String, String)> {
    run(py, timeout, 0, |deadline| {
        let (terms, budget) = (&mut Terms::new(), Budget { deadline, ..Budget::check() });
        let (theory, improper) = Theory::read_leniently(&rules.read("rules")?, terms).map_err(located)?;
        Ok(words(match (termination, improper) {
            (true, None) => rewrite::check_termination(terms, directed(&theory)?, &budget),
            (true, Some(rule)) => Verdict::improper(&rule),
            (false, None) => rewrite::check_confluence(terms, directed(&theory)?, &budget),
            (false, Some(rule)) => return Err(located(rule)),
        }))
    })
}

#[pyfunction]
pub fn complete(py: Python, rules: Text, timeout: Option<f64>) -> PyResult<String> {
    run(py, timeout, 0, |deadline| {
        let (terms, budget) = (&mut Terms::new(), Budget { deadline, ..Budget::completion() });
        let equations = read(terms, rules)?.as_equations();
        let equations = equations.ok_or_else(|| invalid("conditional rules cannot be completed"))?;
        let completion = rewrite::complete(terms, &equations, &budget).map_err(no_result)?;
        Ok(text(terms, &completion.rules))
    })
}

#[pyfunction]
pub fn equal(
    py: Python,
    rules: Text,
    left: &str,
    right: &str,
    timeout: Option<f64>,
) -> PyResult<(String, String)> {
    run(py, timeout, 0, |deadline| {
        let (terms, budget) = (&mut Terms::new(), Budget { deadline, ..Budget::completion() });
        let theory = read(terms, rules)?;
        let [left, right] = theory.parse(terms, [left, right]).map_err(located)?;
        Ok(words(rewrite::equal(terms, &theory, left, right, &budget)))
    })
}

#[pyfunction]
pub fn learn_rewrites(
    py: Python,
    signature: &str,
    by_name: Py<PyDict>,
    generalize: bool,
    max_classes: usize,
    timeout: Option<f64>,
) -> PyResult<String> {
    let limit = Limit::new(MAX_QUERIES).with_deadline(deadline(timeout)?);
    py.detach(|| {
        let (terms, mut raised) = (&mut Terms::new(), None);
        let signature = Signature::parse(terms, signature).map_err(invalid)?;
        let teacher = Callables { by_name, raised: &mut raised };
        let mut teacher = Wrapped { layer: (Cache::default(), limit), teacher };
        let learned = rewrite::learn(terms, &signature, &mut teacher, max_classes)
            .and_then(|learned| learned.verify(terms, &mut teacher, CHECKS, 0).map(|_| learned));
        let learned = learned.map_err(|error| match error {
            LearnError::Oracle(cause) => failure(raised, cause),
            LearnError::TooManyClasses(_) => no_result(error),
            LearnError::NoCongruence { .. } => invalid(error),
        })?;
        let rules = if generalize { learned.generalize(terms) } else { learned.rules() };
        Ok(text(terms, &rules))
    })
}
