//! Rewrite systems.

use hornwood::Budget;
use hornwood::oracle::Wrapped;
use hornwood::rewrite::{
    self, CHECK_STEPS, COMPLETION_STEPS, CongruenceError, CongruenceLearner, Normalizer, Property, Rule,
    Signature, Specification, Verdict,
};
use hornwood::term::Terms;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::run::{Text, invalid, located, no_result, run};
use crate::teacher::{Callables, failure, quota};

/// Reads the rules, and does `work` on them with a budget of `steps`.
fn with_rules<T: Send>(
    py: Python,
    rules: Text,
    steps: u64,
    timeout: Option<f64>,
    work: impl FnOnce(&mut Terms, &Specification, Budget) -> PyResult<T> + Send,
) -> PyResult<T> {
    run(py, timeout, 1, |deadline| {
        let terms = &mut Terms::new();
        let rules = Specification::read(terms, &rules.read("rules")?).map_err(located)?;
        work(terms, &rules, Budget { steps, deadline })
    })
}

fn text(terms: &Terms, rules: &[Rule]) -> String {
    Vec::from_iter(rules.iter().map(|rule| rule.display(terms).to_string())).join("\n")
}

fn words(verdict: Verdict) -> (String, String) {
    (verdict.answer.to_string(), verdict.reason.join("\n"))
}

#[pyfunction]
pub fn normalize(py: Python, rules: Text, texts: Vec<String>, timeout: Option<f64>) -> PyResult<Vec<String>> {
    with_rules(py, rules, Normalizer::STEPS, timeout, |terms, rules, budget| {
        let mut normalizer = Normalizer::new(terms, rules.rules().map_err(located)?).with_budget(budget);
        let normalize = |text: &String| {
            let [term] = rules.parse(terms, [text]).map_err(located)?;
            let form = normalizer.normalize(terms, term).map_err(no_result)?;
            Ok(terms.display(form).to_string())
        };
        texts.iter().map(normalize).collect()
    })
}

#[pyfunction]
pub fn check(py: Python, rules: Text, termination: bool, timeout: Option<f64>) -> PyResult<(String, String)> {
    let property = if termination { Property::Termination } else { Property::Confluence };
    with_rules(py, rules, CHECK_STEPS, timeout, |terms, rules, budget| {
        rewrite::check(terms, rules, property, &budget, 0).map(words).map_err(located)
    })
}

#[pyfunction]
pub fn complete(py: Python, rules: Text, timeout: Option<f64>) -> PyResult<String> {
    with_rules(py, rules, COMPLETION_STEPS, timeout, |terms, rules, budget| {
        let equations = rules.equations().map_err(located)?;
        let completion = rewrite::complete(terms, &equations, &budget, 0).map_err(no_result)?;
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
    with_rules(py, rules, COMPLETION_STEPS, timeout, |terms, rules, budget| {
        let sides = rules.parse(terms, [left, right]).map_err(located)?;
        rewrite::equal(terms, rules, sides, &budget, 0).map(words).map_err(located)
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
    let layer = quota(timeout)?;
    py.detach(|| {
        let (terms, mut raised) = (&mut Terms::new(), None);
        let signature = Signature::parse(terms, signature).map_err(invalid)?;
        let teacher = Callables { by_name, raised: &mut raised };
        let learner = CongruenceLearner { max_classes, ..CongruenceLearner::default() };
        let congruence = learner.learn(terms, &signature, &mut Wrapped { layer, teacher });
        let congruence = congruence.map_err(|error| match error {
            CongruenceError::Oracle(cause) => failure(raised, cause),
            CongruenceError::TooManyClasses(_) => no_result(error),
            CongruenceError::Violated { .. } => invalid(error),
        })?;
        let rules = if generalize { congruence.generalize(terms) } else { congruence.rules() };
        Ok(text(terms, &rules))
    })
}
