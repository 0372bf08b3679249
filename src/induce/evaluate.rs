//! Scoring a theory by running it on examples.

use super::Theory;
use crate::prove::{Halt, Program, Prover};
use crate::task::Example;
use crate::term::{Clause, Term, Terms};
use crate::{Deadline, Interrupt};

/// A confusion matrix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Confusion {
    /// Positive examples that are proved.
    pub true_positives: usize,
    /// Positive examples that are not.
    pub false_negatives: usize,
    /// Negative examples that are proved.
    pub false_positives: usize,
    /// Negative examples that are not.
    pub true_negatives: usize,
}

fn share(part: usize, rest: usize) -> Option<f64> {
    (part + rest > 0).then(|| part as f64 / (part + rest) as f64)
}

impl Confusion {
    /// The share of examples that are right. Each score is `None` if it would be 0/0.
    pub fn accuracy(&self) -> Option<f64> {
        share(self.true_positives + self.true_negatives, self.false_positives + self.false_negatives)
    }

    /// The share of proved examples that are positive.
    pub fn precision(&self) -> Option<f64> {
        share(self.true_positives, self.false_positives)
    }

    /// The share of positive examples that are proved.
    pub fn recall(&self) -> Option<f64> {
        share(self.true_positives, self.false_negatives)
    }

    /// The mean of the accuracies on the two classes.
    pub fn balanced_accuracy(&self) -> Option<f64> {
        Some((self.recall()? + share(self.true_negatives, self.false_positives)?) / 2.0)
    }

    fn record(&mut self, positive: bool, proved: bool) {
        *match (positive, proved) {
            (true, true) => &mut self.true_positives,
            (true, false) => &mut self.false_negatives,
            (false, true) => &mut self.false_positives,
            (false, false) => &mut self.true_negatives,
        } += 1;
    }
}

impl std::iter::Sum for Confusion {
    fn sum<I: Iterator<Item = Self>>(matrices: I) -> Self {
        matrices.fold(Self::default(), |a, b| Self {
            true_positives: a.true_positives + b.true_positives,
            false_negatives: a.false_negatives + b.false_negatives,
            false_positives: a.false_positives + b.false_positives,
            true_negatives: a.true_negatives + b.true_negatives,
        })
    }
}

/// The proofs that gave no answer. Each counts as a failure.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Faults {
    /// How many raised an error.
    pub errors: usize,
    /// How many ran out of steps or memory.
    pub cut_off: usize,
    /// The first of each kind, with its goal.
    pub first: Vec<String>,
}

impl Faults {
    pub(super) fn record(&mut self, terms: &Terms, halt: &Halt, goal: Term) {
        let count = match halt {
            Halt::Error { .. } => &mut self.errors,
            Halt::OutOfSteps | Halt::OutOfMemory => &mut self.cut_off,
            Halt::Interrupted(_) => return,
        };
        *count += 1;
        if *count == 1 {
            self.first.push(format!("{}: {halt}", terms.display(goal).abridged(100)));
        }
    }

    pub(super) fn add(&mut self, other: Self) {
        if self.first.is_empty() {
            self.first = other.first;
        }
        (self.errors, self.cut_off) = (self.errors + other.errors, self.cut_off + other.cut_off);
    }
}

/// How a theory does on some examples.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Evaluation {
    /// The whole theory's results.
    pub confusion: Confusion,
    /// For each clause, the positive and the negative examples that it proves.
    pub coverage: Vec<(usize, usize)>,
    /// The positions of the examples that it gets wrong.
    pub wrong: Vec<usize>,
    /// The examples whose proofs gave no answer.
    pub faults: Faults,
}

/// Proves atoms, each with its example's own facts.
pub(super) struct Judge<'p> {
    program: &'p Program,
    prover: Prover<'p>,
    steps: u64,
    deadline: &'p Deadline,
    plain: bool,
    pub work: u64,
}

impl<'p> Judge<'p> {
    /// A `plain` judge tables only what the program declares, as SWI-Prolog does.
    pub fn new(program: &'p Program, steps: u64, deadline: &'p Deadline, plain: bool) -> Self {
        Self {
            program,
            prover: Self::prover(program, steps, deadline, plain),
            steps,
            deadline,
            plain,
            work: 0,
        }
    }

    fn prover<'q>(program: &'q Program, steps: u64, deadline: &Deadline, plain: bool) -> Prover<'q> {
        let prover = Prover::new(program).with_steps(steps).with_deadline(deadline.clone());
        if plain { prover.without_automatic_tables() } else { prover }
    }

    pub fn holds(&mut self, terms: &mut Terms, goal: Term, example: &Example) -> Result<bool, Halt> {
        const WORK_BETWEEN_CHECKS: u64 = 1 << 14;
        let own = (!example.facts.is_empty()).then(|| example.context(terms, self.program));
        let (held, steps) = match &own {
            None => (self.prover.holds(terms, goal), self.prover.steps_used()),
            Some(own) => {
                let mut prover = Self::prover(own, self.steps, self.deadline, self.plain);
                (prover.holds(terms, goal), prover.steps_used() + 100)
            }
        };
        self.work += steps;
        if self.work % WORK_BETWEEN_CHECKS < steps {
            self.deadline.check()?;
        }
        held
    }
}

impl Theory {
    /// Runs the theory on each example, for at most `steps` steps each.
    pub fn evaluate(
        &self,
        terms: &mut Terms,
        background: &Program,
        examples: &[Example],
        steps: u64,
        deadline: &Deadline,
    ) -> Result<Evaluation, Interrupt> {
        self.evaluate_knowing(terms, background, examples, &[], steps, deadline)
    }

    /// As [`Self::evaluate`], but skips the examples that are known to have no proof.
    pub(super) fn evaluate_knowing(
        &self,
        terms: &mut Terms,
        background: &Program,
        examples: &[Example],
        unproved: &[bool],
        steps: u64,
        deadline: &Deadline,
    ) -> Result<Evaluation, Interrupt> {
        // Each clause also goes in under a name of its own, to be run apart.
        let names: Vec<_> =
            (0..self.clauses.len()).map(|index| terms.symbol(&format!("$clause{index}"))).collect();
        let apart = |(clause, &name): (&Clause, _)| Clause {
            head: terms.compound(name, &[clause.head]),
            body: clause.body.clone(),
        };
        let apart: Vec<_> = self.clauses.iter().zip(&names).map(apart).collect();
        let mut program = self.program(terms, background).with_clauses(terms, &apart);
        examples
            .iter()
            .filter_map(|example| terms.functor(example.atom))
            .for_each(|target| _ = program.declare(target));
        let mut judge = Judge::new(&program, steps, deadline, false);
        let mut evaluation = Evaluation { coverage: vec![(0, 0); names.len()], ..Evaluation::default() };
        for (index, example) in examples.iter().enumerate() {
            let proved = !unproved.get(index).is_some_and(|&unproved| unproved)
                && match judge.holds(terms, example.atom, example) {
                    Ok(proved) => proved,
                    Err(Halt::Interrupted(interrupt)) => return Err(interrupt),
                    Err(halt) => {
                        evaluation.faults.record(terms, &halt, example.atom);
                        false
                    }
                };
            evaluation.confusion.record(example.positive, proved);
            evaluation.wrong.extend((proved != example.positive).then_some(index));
            for (&name, (pos, neg)) in names.iter().zip(&mut evaluation.coverage).filter(|_| proved) {
                let alone = names.len() == 1
                    && terms.functor(example.atom).is_some_and(|target| !background.has_clauses(target));
                let goal = terms.compound(name, &[example.atom]);
                *(if example.positive { pos } else { neg }) +=
                    usize::from(alone || judge.holds(terms, goal, example) == Ok(true));
            }
        }
        Ok(evaluation)
    }
}
