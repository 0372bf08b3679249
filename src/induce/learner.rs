//! The learner's settings, and the run over a task's targets.

use std::sync::Arc;
use std::time::Duration;

use super::constraints::Constraints;
use super::problem::{Problem, Report};
use super::targets::targets;
use super::{LearnError, Outcome, Progress, Stop, Theory};
use crate::task::{Example, Task};
use crate::term::Terms;
use crate::{Budget, Deadline};

/// How long running the best theory on the examples may take once the deadline has passed.
const GRACE: Duration = Duration::from_secs(2);

/// Learns a short theory that fits a task's examples. The defaults suit clean and noisy data alike.
///
/// The same task and seed give the same theory, whatever the machine or the number of threads.
#[derive(Clone)]
pub struct Learner {
    /// Whether to accept only a theory that makes no error on the examples.
    pub exact: bool,
    /// How many wrongly proved negatives a missed positive is worth. By default, each class as a whole
    /// weighs the same.
    pub positive_weight: Option<f32>,
    /// Scales every budget of the search. The default is 1.
    pub effort: f32,
    /// The seed of all random choices.
    pub seed: u64,
    /// The most steps in one proof. The default is a million.
    pub proof_steps: u64,
    /// An outer cap on time. When it passes, the best theory so far is returned.
    pub deadline: Deadline,
    /// The parts of the search to use.
    pub parts: Parts,
    /// Called now and then during a run.
    pub on_progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

/// Parts of the search, which can be turned off to measure or check them. All are on by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parts {
    /// The Reddy–Tadepalli loop, which reduces the products of examples.
    pub products: bool,
    /// Searching again for each clause, given the others.
    pub revision: bool,
    /// Dropping single literals from the chosen clauses.
    pub reduction: bool,
    /// With few negatives, keeping a test that the positives share too well for chance.
    pub coincidences: bool,
    /// Choosing the theory from all the clauses met, by local search.
    pub selection: bool,
    /// Not extending a condition whose last literal changes nothing.
    pub pruning: bool,
}

impl Default for Learner {
    fn default() -> Self {
        Self {
            exact: false,
            positive_weight: None,
            effort: 1.0,
            seed: 0,
            proof_steps: 1_000_000,
            deadline: Deadline::default(),
            parts: Parts {
                products: true,
                revision: true,
                reduction: true,
                coincidences: true,
                selection: true,
                pruning: true,
            },
            on_progress: None,
        }
    }
}

impl Learner {
    /// Learns each target in turn. A later one may call the earlier ones, if the bias lets it.
    pub fn learn(&self, terms: &mut Terms, task: &Task) -> Result<Outcome, LearnError> {
        let mut report = Report::default();
        let (mut theory, mut unproved) =
            self.search(terms, task, &task.examples, task.examples.len(), &mut report)?;
        if let Some(constraints) = Constraints::new(terms, task, &self.proof_budget()) {
            unproved.clear();
            if let Err(halt) = constraints.impose(terms, self, &mut theory, &mut report) {
                report.note(format!("the constraints could not be checked: {halt}"));
            }
        }
        let Report { stop, limits, faults, mut notes, steps, .. } = report;
        let mut evaluate = |deadline: &Deadline| {
            let budget = self.proof_budget().until(deadline);
            theory.evaluate_knowing(terms, &task.background, &task.examples, &unproved, &budget)
        };
        let (stop, evaluation) = match self.deadline.check().and_then(|()| evaluate(&self.deadline)) {
            Ok(evaluation) => (stop.unwrap_or(Stop::Exhausted), evaluation),
            Err(interrupt) => {
                let late = evaluate(&Deadline::after(GRACE));
                notes.extend(late.is_err().then(|| "there was no time to score the program".into()));
                (Stop::Interrupted(interrupt), late.unwrap_or_default())
            }
        };
        Ok(Outcome { theory, evaluation, stop, limits, faults, notes, steps })
    }

    /// A theory, and the examples that it is known not to prove. Those from position `given` on are not the
    /// user's own.
    pub(super) fn search(
        &self,
        terms: &mut Terms,
        task: &Task,
        examples: &[Example],
        given: usize,
        report: &mut Report,
    ) -> Result<(Theory, Vec<bool>), LearnError> {
        let targets = targets(terms, &task.bias, examples)?;
        let (mut theory, mut background) = (Theory::default(), task.background.clone());
        let mut unproved = vec![false; examples.len()];
        report.tables = Default::default();
        for (head, positions) in &targets {
            let own: Vec<_> = positions.iter().map(|&position| &examples[position]).collect();
            let derived = positions.iter().filter(|&&position| position >= given).count() as u32;
            let found = Problem::solve(terms, self, &background, &task.bias, head, (&own, derived), report);
            for (&position, known) in positions.iter().zip(found.unproved) {
                unproved[position] = known && targets.len() == 1;
            }
            background = found.theory.program(terms, &background);
            if let Some(target) = terms.functor(head.template) {
                report.tables.outdate(terms, &background, target);
            }
            theory.clauses.extend(found.theory.clauses);
            theory.tabled.extend(found.theory.tabled);
        }
        Ok((theory, unproved))
    }

    /// The budget for one proof, and for scoring a theory on each example.
    pub fn proof_budget(&self) -> Budget {
        Budget::of(self.proof_steps).until(&self.deadline)
    }

    /// A number of steps, scaled by the effort.
    pub(super) fn budget(&self, steps: f32) -> u64 {
        (steps * self.effort) as u64
    }

    /// The budget for checking a theory that is already found.
    pub(super) fn proof_budget_with_grace(&self) -> Budget {
        let budget = self.proof_budget();
        if self.deadline.check().is_ok() { budget } else { budget.until(&Deadline::after(GRACE)) }
    }
}
