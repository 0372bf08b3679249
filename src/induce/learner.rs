//! The learner's settings, and the run over a task's targets.

use std::sync::Arc;
use std::time::Duration;

use super::problem::{Problem, Report};
use super::space::open_mode;
use super::{LearnError, Outcome, Progress, Stop, Theory};
use crate::Deadline;
use crate::collections::IndexMap;
use crate::task::{Bias, Flow, Mode, Place, Task};
use crate::term::{Substitution, Term, Terms};

const MAX_ARITY: usize = 100;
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
        let targets = targets(terms, task)?;
        let (mut theory, mut report) = (Theory::default(), Report::default());
        let mut unproved = vec![false; task.examples.len()];
        let mut background = task.background.clone();
        for (head, positions) in &targets {
            let examples: Vec<_> = positions.iter().map(|&position| &task.examples[position]).collect();
            let found = Problem::solve(terms, self, &background, &task.bias, head, &examples, &mut report);
            positions
                .iter()
                .zip(found.unproved)
                .for_each(|(&position, known)| unproved[position] = known && targets.len() == 1);
            background = found.theory.program(terms, &background);
            terms
                .functor(head.template)
                .into_iter()
                .for_each(|target| report.tables.outdate(terms, &background, target));
            theory.clauses.extend(found.theory.clauses);
            theory.tabled.extend(found.theory.tabled);
        }
        let Report { stop, limits, faults, mut notes, steps, .. } = report;
        let mut stop = stop.unwrap_or(Stop::Exhausted);
        let mut evaluate = |deadline| {
            theory.evaluate_knowing(
                terms,
                &task.background,
                &task.examples,
                &unproved,
                self.proof_steps,
                deadline,
            )
        };
        let grace;
        let evaluation = match self.deadline.check().and_then(|()| evaluate(&self.deadline)) {
            Ok(evaluation) => evaluation,
            Err(interrupt) => {
                (stop, grace) = (Stop::Interrupted(interrupt), Deadline::after(GRACE));
                evaluate(&grace)
                    .inspect_err(|_| notes.push("there was no time to score the program".into()))
                    .unwrap_or_default()
            }
        };
        Ok(Outcome { theory, evaluation, stop, limits, faults, notes, steps })
    }

    /// A number of steps, scaled by the effort.
    pub(super) fn budget(&self, steps: f32) -> u64 {
        (steps * self.effort) as u64
    }

    /// The deadline for checking a theory that is already found.
    pub(super) fn deadline_with_grace(&self) -> Deadline {
        self.deadline.check().map_or_else(|_| Deadline::after(GRACE), |()| self.deadline.clone())
    }
}

/// Each form of head, with the positions of its examples: positives first.
fn targets(terms: &mut Terms, task: &Task) -> Result<Vec<(Mode, Vec<usize>)>, LearnError> {
    let Bias { heads, either, .. } = &task.bias;
    let mut modes: Vec<Mode> = heads.iter().chain(either).cloned().collect();
    let plain: Vec<_> = modes
        .iter()
        .map(|mode| terms.functor(mode.template).filter(|&f| mode.template == terms.most_general(f)))
        .collect();
    let mut groups: IndexMap<usize, Vec<usize>> = IndexMap::default();
    let mut undeclared: IndexMap<_, usize> = IndexMap::default();
    for (position, example) in task.examples.iter().enumerate() {
        let Some(functor) = terms.functor(example.atom) else { continue };
        let fits = |at: &usize| {
            plain[*at].map_or_else(
                || Substitution::matching(terms, modes[*at].template, example.atom).is_some(),
                |own| own == functor,
            )
        };
        let mode = (0..plain.len()).find(fits).unwrap_or_else(|| {
            *undeclared.entry(functor).or_insert_with(|| {
                modes.push(open_mode(terms, functor));
                modes.len() - 1
            })
        });
        groups.entry(mode).or_default().push(position);
    }
    if let Some((&functor, _)) =
        undeclared.first().filter(|_| !heads.is_empty() && undeclared.len() == groups.len())
    {
        return Err(LearnError::Undeclared(terms.indicator(functor)));
    }
    let mut targets = vec![];
    for (mode, mut positions) in groups {
        let functor = terms.functor(modes[mode].template);
        if let Some(functor) = functor
            .filter(|&f| f.arity > MAX_ARITY || crate::prove::is_protected(terms.name(f.name), f.arity))
        {
            return Err(LearnError::BadTarget(terms.indicator(functor)));
        }
        positions.sort_by_key(|&position| !task.examples[position].positive);
        targets.extend(by_constants(terms, task, &modes[mode], positions));
    }
    targets.retain(|(_, positions)| task.examples[positions[0]].positive);
    if targets.is_empty() { Err(LearnError::NoPositives) } else { Ok(targets) }
}

/// Splits a head such as `class(+animal, #kind)` into a head for each constant.
fn by_constants(
    terms: &mut Terms,
    task: &Task,
    mode: &Mode,
    positions: Vec<usize>,
) -> Vec<(Mode, Vec<usize>)> {
    let body = || {
        task.bias.body.iter().filter(|other| other.template != mode.template).flat_map(|other| &other.places)
    };
    let is_constant = |at: usize| match mode.places[at] {
        // As in Aleph, an output that no body literal can give is a constant.
        Place { flow: Flow::Out, type_name: name @ Some(_) } => {
            body().count() > 0
                && task.bias.either.is_empty()
                && !task.bias.arithmetic.bounds
                && body().all(|other| other.type_name.is_some() && other.type_name != name)
        }
        place => place.flow == Flow::Constant,
    };
    if !(0..mode.places.len()).any(is_constant) {
        return vec![(mode.clone(), positions)];
    }
    let mut heads: IndexMap<Term, Vec<usize>> = IndexMap::default();
    for position in positions {
        let theta =
            Substitution::matching(terms, mode.template, task.examples[position].atom).unwrap_or_default();
        let head = Substitution::from_iter(theta.iter().filter(|&(place, _)| is_constant(place)))
            .apply(terms, mode.template);
        heads.entry(terms.renumber(head)).or_default().push(position);
    }
    let places: Vec<_> =
        (0..mode.places.len()).filter(|&at| !is_constant(at)).map(|at| mode.places[at]).collect();
    heads
        .into_iter()
        .map(|(template, positions)| (Mode { template, places: places.clone(), recall: None }, positions))
        .collect()
}
