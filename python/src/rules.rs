//! Running and scoring a theory.

use std::sync::{Mutex, PoisonError};

use hornwood::Budget;
use hornwood::induce::{Learner, Theory};
use hornwood::prove::{Halt, Prover};
use hornwood::syntax::Source;
use hornwood::task::Example;
use hornwood::term::{Term, Terms};
use pyo3::prelude::*;

use crate::inputs::{Cell, Parts};
use crate::learning::{Fold, Task};
use crate::run::{invalid, located, no_result, run};

/// Prolog text, or the arguments of the predicate that a theory defines.
#[derive(FromPyObject)]
enum Goal {
    Text(String),
    Arguments(Vec<Cell>),
}

#[derive(IntoPyObject)]
struct Score {
    true_positives: usize,
    false_negatives: usize,
    false_positives: usize,
    true_negatives: usize,
    accuracy: Option<f64>,
    balanced_accuracy: Option<f64>,
    precision: Option<f64>,
    recall: Option<f64>,
    coverage: Vec<(usize, usize)>,
    wrong: Vec<String>,
    faults: usize,
}

fn halted(halt: Halt) -> PyErr {
    if matches!(halt, Halt::Error { .. }) { invalid(halt) } else { no_result(halt) }
}

/// A theory over a task. It copies the task's terms once, so that a call costs only its own work.
#[pyclass(frozen)]
pub struct Rules {
    task: Py<Task>,
    theory: Theory,
    terms: Mutex<Terms>,
}

impl Rules {
    fn with_terms<T: Send>(
        &self,
        py: Python,
        timeout: Option<f64>,
        work: impl FnOnce(&mut Terms, &hornwood::task::Task, Budget) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        run(py, timeout, 1, |deadline| {
            // A store is sound after a panic, since it only grows.
            let terms = &mut self.terms.lock().unwrap_or_else(PoisonError::into_inner);
            work(terms, &self.task.get().task, Budget::default().until(&deadline))
        })
    }

    fn term(&self, terms: &mut Terms, goal: &Goal) -> PyResult<Term> {
        let task = &self.task.get().task;
        let cells = match goal {
            Goal::Text(text) => return task.parse(terms, text).map_err(located),
            Goal::Arguments(cells) => cells,
        };
        let args: Option<Vec<_>> = cells.iter().map(|cell| cell.borrowed().to_term(terms)).collect();
        let args = args.ok_or_else(|| invalid("an argument has no value"))?;
        let examples = task.examples.iter().map(|example| example.atom);
        let mut atoms = examples.chain(self.theory.clauses.iter().map(|clause| clause.head));
        let target = atoms.find_map(|atom| terms.functor(atom).filter(|target| target.arity == args.len()));
        let target = target.ok_or_else(|| invalid(format!("no target has {} arguments", args.len())))?;
        Ok(terms.compound(target.name, &args))
    }

    fn examples(&self, terms: &mut Terms, goals: &[Goal], budget: &Budget) -> PyResult<Vec<Example>> {
        let example = |goal| {
            let goal = self.term(terms, goal)?;
            self.task.get().task.example(terms, goal, &budget.deadline).map_err(located)
        };
        goals.iter().map(example).collect()
    }
}

#[pymethods]
impl Rules {
    #[new]
    fn new(task: Py<Task>, text: &str) -> PyResult<Self> {
        let mut terms = task.get().terms.clone();
        let theory = Theory::read(&mut terms, &Source::new("rules", text)).map_err(located)?;
        Ok(Self { task, theory, terms: terms.into() })
    }

    fn predict(&self, py: Python, goals: Vec<Goal>) -> PyResult<Vec<bool>> {
        self.with_terms(py, None, |terms, task, budget| {
            let examples = self.examples(terms, &goals, &budget)?;
            self.theory.predict(terms, &task.background, &examples, &budget).map_err(halted)
        })
    }

    fn explain(&self, py: Python, goals: Vec<Goal>) -> PyResult<Vec<String>> {
        self.with_terms(py, None, |terms, task, budget| {
            let examples = self.examples(terms, &goals, &budget)?;
            let explanations = self.theory.explain(terms, &task.background, &examples, &budget);
            explanations.into_iter().map(|why| Ok(why.map_err(halted)?.to_text(terms))).collect()
        })
    }

    fn query(
        &self,
        py: Python,
        goal: &str,
        limit: Option<usize>,
        timeout: Option<f64>,
    ) -> PyResult<Vec<String>> {
        self.with_terms(py, timeout, |terms, task, budget| {
            let goal = task.parse(terms, goal).map_err(located)?;
            let program = self.theory.program(terms, &task.background);
            let mut prover = Prover::new(&program, &hornwood::Budget::default().until(&budget.deadline));
            prover.start(terms, goal);
            let mut next = || Ok(prover.next_answer(terms)?.map(|answer| terms.display(answer).to_string()));
            std::iter::from_fn(|| next().map_err(halted).transpose())
                .take(limit.unwrap_or(usize::MAX))
                .collect()
        })
    }

    fn score(&self, py: Python, others: Option<Parts>, fold: Option<Fold>) -> PyResult<Score> {
        self.with_terms(py, None, |terms, task, budget| {
            let examples = match (others, fold) {
                (Some(parts), _) => {
                    &parts.into_inputs(terms)?.examples_for(terms, task, &budget.deadline).map_err(located)?
                }
                (None, Some(fold)) => &self.task.get().fold(fold)?,
                (None, None) => &task.examples,
            };
            let budget = Learner::default().proof_budget().until(&budget.deadline);
            let result =
                self.theory.evaluate(terms, &task.background, examples, &budget).map_err(no_result)?;
            let confusion = result.confusion;
            Ok(Score {
                true_positives: confusion.true_positives,
                false_negatives: confusion.false_negatives,
                false_positives: confusion.false_positives,
                true_negatives: confusion.true_negatives,
                accuracy: confusion.accuracy(),
                balanced_accuracy: confusion.balanced_accuracy(),
                precision: confusion.precision(),
                recall: confusion.recall(),
                coverage: result.coverage,
                wrong: result.wrong.iter().map(|&at| terms.display(examples[at].atom).to_string()).collect(),
                faults: result.faults.errors + result.faults.cut_off,
            })
        })
    }
}
