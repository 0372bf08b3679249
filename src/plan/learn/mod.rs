//! Learning rules from small problems.
//!
//! Plans are sliced into example clauses ([`examples`]), which the Reddy–Tadepalli loop merges and prunes
//! ([`teacher`]). Regression turns the results into rules ([`variant`]), and whole problems set their
//! order ([`tune`]).

mod examples;
mod generalize;
mod guards;
mod lesson;
mod movers;
mod mutate;
mod outcome;
mod policy;
mod resorts;
mod school;
mod signatures;
mod sketch;
mod teacher;
mod training;
mod tune;
mod variant;

use std::sync::Arc;

use self::movers::Ways;
pub use self::outcome::{LearnError, Outcome, Progress, Stop};
use self::school::School;
pub use self::training::Training;
use super::rules::Rules;
use crate::{Budget, Deadline, Meter, Unknown};

/// The most times that learning starts afresh, with the failures of the last time as further examples.
const ATTEMPTS: usize = 3;
/// The steps of tuning in one attempt, at an effort of 1.
const TUNING_STEPS: f64 = 2e9;
/// The most steps in all, at an effort of up to 1.
const STEPS: f64 = 50e9;

/// Learns a short list of rules that solves small problems, and with luck large ones.
///
/// The same problems and seed give the same rules on any machine.
#[derive(Clone)]
pub struct Learner {
    /// Scales the steps spent on ordering and guarding the rules. The default is 1.
    pub effort: f32,
    /// The seed of all random choices.
    pub seed: u64,
    /// An outer cap on time. When it passes, the best rules so far are returned.
    pub deadline: Deadline,
    /// The parts of the learner to use.
    pub parts: Parts,
    /// Called now and then during a run.
    pub on_progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

/// Parts of the learner, which can be turned off to measure them. All are on by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parts {
    /// Merging examples by lgg.
    pub lgg: bool,
    /// Checking and pruning each rule on sample states.
    pub self_testing: bool,
    /// Ordering and guarding the rules by how they do on whole problems. Without it, the shortest come first.
    pub tuning: bool,
}

impl Default for Parts {
    fn default() -> Self {
        Self { lgg: true, self_testing: true, tuning: true }
    }
}

impl Default for Learner {
    fn default() -> Self {
        Self {
            effort: 1.0,
            seed: 0,
            deadline: Deadline::default(),
            parts: Parts::default(),
            on_progress: None,
        }
    }
}

impl Learner {
    /// Learns rules from all the training problems.
    pub fn learn(&self, training: &Training) -> Result<Outcome, LearnError> {
        let meter = &Meter::new(&self.budget((STEPS * f64::from(self.effort.max(1.0))) as u64));
        let mut rules = Rules::new(&training.domain);
        let (solved, stop) = match self.learn_into(&mut rules, training, meter) {
            Ok((solved, stop)) => (Some(solved), stop),
            Err(unknown) => (None, Stop::CutShort(unknown)),
        };
        match stop {
            _ if !rules.is_empty() => Ok(Outcome { rules, solved, stop, steps: meter.used() }),
            Stop::CutShort(unknown) => Err(unknown.into()),
            Stop::Solved | Stop::OutOfAttempts => Err(LearnError::NoExamples),
        }
    }

    /// Gives the number of problems solved. However it ends, it leaves the best rules so far in `rules`.
    fn learn_into(
        &self,
        rules: &mut Rules,
        training: &Training,
        meter: &Meter,
    ) -> Result<(usize, Stop), Unknown> {
        let mut school = School::new(self, training, meter)?;
        let mut untried = school.movers.has_obstacles().then_some(Ways::All);
        let (mut best, mut stop) = (None, Stop::OutOfAttempts);
        let attempts = if self.parts.tuning { ATTEMPTS + untried.iter().len() } else { 1 };
        for attempt in 1..=attempts {
            let mut policy = vec![];
            let loss = school.attempt(&mut policy);
            if best.is_none_or(|(least, _)| loss.is_ok_and(|loss| loss < least)) {
                *rules = school.compile(&policy);
                best = Some((loss?, school.ways));
            }
            loss?;
            let failures = school.failures(rules)?;
            if failures.is_empty() {
                stop = Stop::Solved;
                break;
            }
            // The other kind of path gets one attempt, and the better kind gets the rest.
            school.ways = untried.take().or(best.map(|(_, ways)| ways)).unwrap_or(Ways::Open);
            if attempt < attempts {
                school.add_counterexamples(failures)?;
            }
        }
        Ok((school.solved(rules, school.given)?, stop))
    }

    fn budget(&self, steps: u64) -> Budget {
        Budget::of(steps).until(&self.deadline)
    }

    fn tuning_steps(&self) -> u64 {
        (TUNING_STEPS * f64::from(self.effort)) as u64
    }

    fn report(&self, progress: Progress) {
        if let Some(tell) = &self.on_progress {
            tell(progress);
        }
    }
}
