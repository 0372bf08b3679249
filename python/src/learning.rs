//! Tasks, and learning, running and scoring theories on them.

use std::path::PathBuf;

use hornwood::Deadline;
use hornwood::induce::{Learner, Stop, Theory, stratified_folds};
use hornwood::prove::{Halt, Prover};
use hornwood::syntax::Source;
use hornwood::task::{self, Example, Inputs, Layout, Table};
use hornwood::term::{Number, Term, Terms};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyInt, PyString};

use crate::run::{invalid, located, no_result, run};

struct Cell(task::Cell);

impl<'py> FromPyObject<'_, 'py> for Cell {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Ok(Self(if value.is_instance_of::<PyString>() {
            task::Cell::Name(value.extract()?)
        } else if value.is_instance_of::<PyBool>() {
            task::Cell::Name(value.is_truthy()?.to_string())
        } else if value.is_instance_of::<PyInt>() {
            value.extract().map_or_else(
                |_| task::Cell::Name(value.to_string()),
                |integer| task::Cell::Number(Number::Int(integer)),
            )
        } else if value.is_instance_of::<PyFloat>() {
            task::Cell::Number(Number::Float(value.extract()?))
        } else if value.is_none() {
            task::Cell::Empty
        } else {
            // NumPy's scalars hold one of the above.
            let held = value.call_method0("item").ok().filter(|held| !held.get_type().is(value.get_type()));
            let kind = value.get_type().name()?;
            let refusal =
                || PyTypeError::new_err(format!("a cell is a str, number, bool or None, not {kind}"));
            return held.ok_or_else(refusal)?.extract();
        }))
    }
}

#[derive(FromPyObject)]
struct Parts<'py> {
    paths: Vec<PathBuf>,
    texts: Vec<String>,
    tables: Vec<(String, Option<Vec<String>>, Bound<'py, PyAny>)>,
    target: Option<String>,
    negatives: Option<String>,
    label: Option<String>,
    positive: Option<String>,
    header: Option<bool>,
}

impl Parts<'_> {
    fn into_inputs(self) -> PyResult<Inputs> {
        let Self { paths, texts, tables, target, negatives, label, positive, header } = self;
        let table = |(name, columns, rows): (String, _, Bound<PyAny>)| {
            let rows: Vec<Vec<Cell>> = rows.extract()?;
            let rows = rows.into_iter().map(|row| row.into_iter().map(|cell| cell.0).collect());
            Table::new(&name, columns, rows.collect()).map_err(located)
        };
        Ok(Inputs {
            paths,
            sources: texts.into_iter().map(|text| Source::new("text", text)).collect(),
            tables: tables.into_iter().map(table).collect::<PyResult<_>>()?,
            layout: Layout { target, negatives, label, positive, header },
        })
    }
}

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
    seed: u64,
    threads: Option<usize>,
    timeout: Option<f64>,
}

/// Prolog text, or the arguments of the predicate that a theory defines.
#[derive(FromPyObject)]
enum Goal {
    Text(String),
    Arguments(Vec<Cell>),
}

#[derive(IntoPyObject)]
struct Learned {
    text: String,
    stop: String,
    interrupted: bool,
    notes: Vec<String>,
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

/// The number of folds, which of them is held out, and the seed of the split.
type Fold = (usize, usize, u64);

/// A loaded task. Each call works on a copy of its terms, so calls neither wait for nor affect each other.
#[pyclass(frozen)]
pub struct Task {
    terms: Terms,
    task: task::Task,
}

fn read_theory(terms: &mut Terms, rules: &str) -> PyResult<Theory> {
    Theory::read(terms, &Source::new("rules", rules)).map_err(located)
}

fn halted(halt: Halt) -> PyErr {
    if matches!(halt, Halt::Error { .. }) { invalid(halt) } else { no_result(halt) }
}

impl Task {
    fn fold(&self, (count, index, seed): Fold) -> PyResult<Vec<Example>> {
        let folds = stratified_folds(&self.terms, &self.task.examples, count, seed).map_err(invalid)?;
        folds.into_iter().nth(index).ok_or_else(|| invalid(format!("there is no fold {index} of {count}")))
    }

    fn goal(&self, terms: &mut Terms, theory: &Theory, goal: &Goal) -> PyResult<Term> {
        let cells = match goal {
            Goal::Text(text) => return self.task.parse(terms, text).map_err(located),
            Goal::Arguments(cells) => cells,
        };
        let args: Option<Vec<_>> = cells.iter().map(|cell| cell.0.to_term(terms)).collect();
        let args = args.ok_or_else(|| invalid("an argument has no value"))?;
        let examples = self.task.examples.iter().map(|example| example.atom);
        let mut atoms = examples.chain(theory.clauses.iter().map(|clause| clause.head));
        let target = atoms.find_map(|atom| terms.functor(atom).filter(|target| target.arity == args.len()));
        let target = target.ok_or_else(|| invalid(format!("no target has {} arguments", args.len())))?;
        Ok(terms.compound(target.name, &args))
    }

    /// Calls `answer` on each goal, with a prover for the theory, the background and the goal's own facts.
    fn ask<T>(
        &self,
        rules: &str,
        goals: &[Goal],
        deadline: &Deadline,
        answer: impl Fn(&mut Terms, Prover, Term) -> Result<T, Halt>,
    ) -> PyResult<Vec<T>> {
        let terms = &mut self.terms.clone();
        let theory = read_theory(terms, rules)?;
        let program = theory.program(terms, &self.task.background);
        let one = |goal| {
            deadline.check().map_err(no_result)?;
            let goal = self.goal(terms, &theory, goal)?;
            let (goal, own) = self.task.pose(terms, goal, &program, deadline).map_err(located)?;
            let prover = Prover::new(own.as_ref().unwrap_or(&program)).with_deadline(deadline.clone());
            answer(terms, prover, goal).map_err(halted)
        };
        goals.iter().map(one).collect()
    }
}

#[pymethods]
impl Task {
    #[new]
    fn new(py: Python, parts: Parts) -> PyResult<Self> {
        let inputs = parts.into_inputs()?;
        run(py, None, 1, |deadline| {
            let mut terms = Terms::new();
            let task = inputs.load(&mut terms, &deadline).map_err(located)?;
            Ok(Self { terms, task })
        })
    }

    fn warnings(&self) -> Vec<String> {
        self.task.warnings.iter().map(ToString::to_string).collect()
    }

    fn learn(&self, py: Python, settings: Settings, without: Option<Fold>) -> PyResult<Learned> {
        let Settings { exact, positive_weight, effort, seed, .. } = settings;
        run(py, settings.timeout, settings.threads.unwrap_or(0), |deadline| {
            let (terms, mut task) = (&mut self.terms.clone(), self.task.clone());
            let bias = &mut task.bias;
            bias.negation |= settings.negation;
            bias.invention |= settings.invention;
            bias.recursion = settings.recursion.or(bias.recursion);
            bias.limits.max_vars = settings.max_vars.or(bias.limits.max_vars);
            bias.limits.max_body = settings.max_body.or(bias.limits.max_body);
            let learner = Learner { exact, positive_weight, effort, seed, deadline, ..Learner::default() };
            let outcome = match without {
                Some(fold) => learner.hold_out(terms, &task, &self.fold(fold)?).map(|(outcome, _)| outcome),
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

    fn score(&self, py: Python, rules: &str, others: Option<Parts>, fold: Option<Fold>) -> PyResult<Score> {
        let others = others.map(Parts::into_inputs).transpose()?;
        run(py, None, 0, |deadline| {
            let terms = &mut self.terms.clone();
            let examples = match (others, fold) {
                (Some(inputs), _) => inputs.examples_for(terms, &self.task, &deadline).map_err(located)?,
                (None, Some(fold)) => self.fold(fold)?,
                (None, None) => self.task.examples.clone(),
            };
            let (theory, steps) = (read_theory(terms, rules)?, Learner::default().proof_steps);
            let result = theory.evaluate(terms, &self.task.background, &examples, steps, &deadline);
            let result = result.map_err(no_result)?;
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

    fn predict(&self, py: Python, rules: &str, goals: Vec<Goal>) -> PyResult<Vec<bool>> {
        run(py, None, 1, |deadline| {
            self.ask(rules, &goals, &deadline, |terms, mut prover, goal| prover.holds(terms, goal))
        })
    }

    fn explain(&self, py: Python, rules: &str, goals: Vec<Goal>) -> PyResult<Vec<Option<String>>> {
        run(py, None, 1, |deadline| {
            self.ask(rules, &goals, &deadline, |terms, prover, goal| {
                let mut prover = prover.with_proofs();
                prover.start(terms, goal);
                prover.next_answer(terms)?.map(|_| Ok(prover.proof(terms)?.to_text(terms))).transpose()
            })
        })
    }
}
