//! Running a proposed theory on the cases, as Prolog would.

use rand::seq::SliceRandom;

use super::cover::Counts;
use super::judge::{Judge, Tabling};
use super::problem::Problem;
use super::space::World;
use super::{Faults, Theory};
use crate::prove::Halt;
use crate::random::seeded;

/// A step of the prover takes about as long as this many of a join.
const WORK_PER_STEP: u64 = 8;
/// The steps of proof after which a recursive theory is run further only if it looks like winning. Tables cost
/// more than their steps, and the theories that need them seldom win.
const TRIAL_STEPS: u64 = 200_000;
const TABLED_TRIAL_STEPS: u64 = 10_000;
/// This many errors show how often a theory makes them.
const TELLING: u32 = 8;

/// A theory that has been run on the cases.
#[derive(Clone)]
pub(super) struct Candidate {
    pub theory: Theory,
    /// Its description length.
    pub size: f32,
    pub covered: Counts,
    /// The positions of the examples that it gets wrong.
    pub wrong: Vec<usize>,
    /// Whether each case was shown to have no proof, with no fault.
    pub unproved: Vec<bool>,
}

impl Candidate {
    pub fn new(theory: Theory, size: f32, cases: usize) -> Self {
        Self { theory, size, covered: Counts::default(), wrong: vec![], unproved: vec![false; cases] }
    }
}

/// What a theory must do to be run to the end.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Trial {
    /// Nothing: it has no recursion, so it is quick to run.
    Flat,
    /// Terminate in plain Prolog and, if it is slow, make no error.
    Clean,
    /// Terminate in plain Prolog and, if it is slow, err less often than the best so far.
    Noisy,
}

/// Why a theory was not run on every case.
pub(super) enum Dismissed {
    /// A proof was cut off, or the deadline passed.
    Endless,
    /// It failed its trial, on these examples.
    Wrong(Vec<usize>),
}

impl Problem<'_> {
    pub fn judge(
        &mut self,
        world: &mut World,
        theory: Theory,
        size: f32,
        trial: Trial,
    ) -> Result<Candidate, Dismissed> {
        let (theory, size) = self.with_helper(world.terms, theory, size);
        let mut program = theory.program(world.terms, self.background);
        world.terms.functor(self.head.template).into_iter().for_each(|target| program.declare(target));
        let budget = self.learner.proof_budget_with_grace();
        let mut judge = Judge::new(
            &program,
            &budget,
            if trial == Trial::Flat { Tabling::AsNeeded } else { Tabling::Declared },
        );
        let trial_steps = if theory.tabled.is_empty() { TRIAL_STEPS } else { TABLED_TRIAL_STEPS };
        let mut candidate = Candidate::new(theory, size, self.cases.len());
        let mut order = Vec::from_iter(0..self.cases.len());
        if trial != Trial::Flat {
            order.shuffle(&mut seeded(self.learner.seed));
        }
        let (mut faults, mut judged) = (Faults::default(), Counts::default());
        let ran = order.into_iter().try_for_each(|position| {
            let case = &self.cases[position];
            let held = judge.holds(world.terms, case.atom, self.examples[case.context]);
            match &held {
                Err(Halt::Unknown(crate::Unknown::Interrupted(_))) => return Err(Dismissed::Endless),
                Err(halt) if trial == Trial::Flat || matches!(halt, Halt::Error { .. }) => {
                    faults.record(world.terms, halt, case.atom)
                }
                Err(_) => return Err(Dismissed::Endless),
                Ok(held) => candidate.unproved[position] = !held,
            }
            let proved = held == Ok(true);
            *self.total.class_of(position, &mut candidate.covered) += u32::from(proved);
            *self.total.class_of(position, &mut judged) += 1;
            let wrong = self.examples.get(position).is_some_and(|example| example.positive != proved);
            candidate.wrong.extend(wrong.then_some(position));
            match judge.work() > trial_steps && self.fails(trial, &candidate, judged) {
                true => Err(Dismissed::Wrong(std::mem::take(&mut candidate.wrong))),
                false => Ok(()),
            }
        });
        world.work += WORK_PER_STEP * judge.work();
        self.report.faults.add(faults);
        candidate.wrong.sort_unstable();
        ran.map(|()| candidate)
    }

    /// Whether the cases judged so far show that a candidate will not be the best.
    fn fails(&self, trial: Trial, candidate: &Candidate, judged: Counts) -> bool {
        let (best, all) = (self.best.covered, self.total);
        let more_often = |(count, of): (u32, u32), (best, best_of): (u32, u32)| {
            count >= TELLING && u64::from(count) * u64::from(best_of) > u64::from(best) * u64::from(of)
        };
        let wrong = (candidate.wrong.len() as u32, judged.pos + judged.neg);
        let looser = self.is_exact(&self.best)
            && more_often((candidate.covered.presumed, judged.presumed), (best.presumed, all.presumed));
        match trial {
            Trial::Flat => false,
            Trial::Clean => looser || wrong.0 > 0,
            Trial::Noisy => looser || more_often(wrong, (self.price.mistakes(best), all.pos + all.neg)),
        }
    }

    /// A theory is tabled as soon as it might loop. The best one is tried without, which is costly if it does.
    pub fn drop_needless_table(&mut self, world: &mut World) {
        if !self.best.theory.tabled.is_empty() && self.helper.is_empty() {
            let plain = Theory { tabled: vec![], ..self.best.theory.clone() };
            if let Ok(candidate) = self.judge(world, plain, self.best.size - 1.0, Trial::Noisy) {
                self.offer(candidate);
            }
        }
    }
}
