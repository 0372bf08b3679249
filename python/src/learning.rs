//! Tasks, and learning from them.

use hornwood::induce::{Learner, Stop, stratified_folds};
use hornwood::task::{self, Example, Overrides};
use hornwood::term::Terms;
use pyo3::prelude::*;

use crate::inputs::Parts;
use crate::run::{invalid, located, no_result, run};

#[derive(FromPyObject)]
struct Settings {
    exact: bool,
    positive_weight: Option<f32>,
    effort: f32,
    negation: bool,
    invention: bool,
    recursion: Option<bool>,
    max_vars: Option<usize>,
    max_body: Option<usize>,
    exclude: Vec<String>,
    seed: u64,
    threads: Option<usize>,
    timeout: Option<f64>,
}

#[derive(IntoPyObject)]
struct Learned {
    text: String,
    stop: String,
    interrupted: bool,
    notes: Vec<String>,
}

/// The number of folds, which of them is held out, and the seed of the split.
pub type Fold = (usize, usize, u64);

/// A loaded task. Learning works on a copy of its terms, so calls neither wait for nor affect each other.
#[pyclass(frozen)]
pub struct Task {
    pub terms: Terms,
    pub task: task::Task,
}

impl Task {
    pub fn fold(&self, (count, index, seed): Fold) -> PyResult<Vec<Example>> {
        let folds = stratified_folds(&self.terms, &self.task.examples, count, seed).map_err(invalid)?;
        folds.into_iter().nth(index).ok_or_else(|| invalid(format!("there is no fold {index} of {count}")))
    }
}

#[pymethods]
impl Task {
    #[new]
    fn new(py: Python, parts: Parts) -> PyResult<Self> {
        run(py, None, 1, |deadline| {
            let mut terms = Terms::new();
            let task = parts.into_inputs(&mut terms)?.load(&mut terms, &deadline).map_err(located)?;
            Ok(Self { terms, task })
        })
    }

    fn warnings(&self) -> Vec<String> {
        self.task.warnings.iter().map(ToString::to_string).collect()
    }

    fn learn(&self, py: Python, settings: Settings, without: Option<Fold>) -> PyResult<Learned> {
        let Settings { exact, positive_weight, effort, seed, timeout, threads, .. } = settings;
        let Settings { negation, invention, recursion, max_vars, max_body, exclude, .. } = settings;
        run(py, timeout, threads.unwrap_or(0), |deadline| {
            let (terms, mut task) = (&mut self.terms.clone(), self.task.clone());
            let overrides = Overrides { negation, invention, recursion, max_vars, max_body, exclude };
            task.override_bias(terms, overrides).map_err(located)?;
            let learner = Learner { exact, positive_weight, effort, seed, deadline, ..Learner::default() };
            let outcome = match without {
                Some(fold) => learner.learn_without(terms, &task, &self.fold(fold)?),
                None => learner.learn(terms, &task),
            };
            let outcome = outcome.map_err(invalid)?;
            if exact && !outcome.evaluation.wrong.is_empty() {
                return Err(no_result(format!("no program gets every example right: {}", outcome.stop)));
            }
            Ok(Learned {
                text: outcome.theory.lines(terms).join("\n"),
                stop: outcome.stop.to_string(),
                interrupted: matches!(outcome.stop, Stop::Interrupted(_)),
                notes: outcome.notes,
            })
        })
    }
}
