//! Proving goals for examples.

use crate::prove::{Halt, Program, Prover};
use crate::task::Example;
use crate::term::{Term, Terms};
use crate::{Budget, Unknown};

/// Setting up a prover for an example's own facts takes about as long as this many steps.
const CONTEXT_STEPS: u64 = 100;
const WORK_BETWEEN_CHECKS: u64 = 1 << 14;
/// A plain proof that takes more steps than this probably loops, if tables are there to fall back on.
const PLAIN_STEPS: u64 = 200_000;
/// A step with tables takes about this many times as long as a plain one.
const TABLED_STEP: u64 = 4;
/// While plain proofs are the quicker, tabled ones still get one part in this many, in case they catch up.
const TABLED_SHARE: u64 = 16;

/// Which predicates a judge tables.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tabling {
    /// Those that the program declares, as in SWI-Prolog.
    Declared,
    /// Also recursive Datalog, where that is needed or quicker. Tables end loops and share work among the
    /// examples, but slow down a recursion that does neither.
    AsNeeded,
}

/// One way of proving, and what it has cost so far.
struct Way<'p> {
    prover: Prover<'p>,
    budget: Budget,
    plain: bool,
    goals: u64,
    steps: u64,
}

impl<'p> Way<'p> {
    fn new(program: &'p Program, budget: Budget, plain: bool) -> Self {
        let prover = Prover::new(program, &budget);
        let prover = if plain { prover.without_automatic_tables() } else { prover };
        Self { prover, budget, plain, goals: 0, steps: 0 }
    }

    fn ask<T>(
        &mut self,
        terms: &mut Terms,
        own: Option<&Program>,
        question: &mut impl Question<T>,
    ) -> Result<T, Halt> {
        if let Some(own) = own {
            let mut way = Way::new(own, self.budget.clone(), self.plain);
            let answer = way.ask(terms, None, question);
            (self.goals, self.steps) = (self.goals + 1, self.steps + way.steps + CONTEXT_STEPS);
            return answer;
        }
        let answer = question(terms, &mut self.prover);
        (self.goals, self.steps) = (self.goals + 1, self.steps + self.prover.steps_used());
        answer
    }
}

/// Starts one goal and reads its answers. It may be asked a second time.
pub(super) trait Question<T>: FnMut(&mut Terms, &mut Prover) -> Result<T, Halt> {}

impl<T, F: FnMut(&mut Terms, &mut Prover) -> Result<T, Halt>> Question<T> for F {}

/// Proves goals, each with its example's own facts and a whole budget.
pub(super) struct Judge<'p> {
    program: &'p Program,
    plain: Way<'p>,
    tabled: Option<Way<'p>>,
    /// Whether a plain proof has been cut off.
    loops: bool,
}

impl<'p> Judge<'p> {
    pub fn new(program: &'p Program, budget: &Budget, tabling: Tabling) -> Self {
        let tabled = (tabling == Tabling::AsNeeded).then(|| Way::new(program, budget.clone(), false));
        let steps = if tabled.is_some() { budget.steps.min(PLAIN_STEPS) } else { budget.steps };
        Self {
            program,
            plain: Way::new(program, Budget { steps, ..budget.clone() }, true),
            tabled,
            loops: false,
        }
    }

    /// The steps taken so far.
    pub fn work(&self) -> u64 {
        self.plain.steps + self.tabled.as_ref().map_or(0, |tabled| tabled.steps)
    }

    pub fn holds(&mut self, terms: &mut Terms, goal: Term, example: &Example) -> Result<bool, Halt> {
        self.ask(terms, example, |terms: &mut Terms, prover: &mut Prover| prover.holds(terms, goal))
    }

    /// Puts one question to a prover that sees the example's facts.
    pub fn ask<T>(
        &mut self,
        terms: &mut Terms,
        example: &Example,
        mut question: impl Question<T>,
    ) -> Result<T, Halt> {
        let own = (!example.facts.is_empty()).then(|| example.context(terms, self.program));
        let (before, own, question) = (self.work(), own.as_ref(), &mut question);
        let answer = match &mut self.tabled {
            Some(tabled) if self.loops || is_next(tabled, &self.plain) => tabled.ask(terms, own, question),
            tabled => match (self.plain.ask(terms, own, question), tabled) {
                (Err(Halt::Unknown(Unknown::OutOfSteps | Unknown::OutOfMemory)), Some(tabled)) => {
                    self.loops = true;
                    tabled.ask(terms, own, question)
                }
                (answer, _) => answer,
            },
        };
        if before / WORK_BETWEEN_CHECKS != self.work() / WORK_BETWEEN_CHECKS {
            self.plain.budget.deadline.check()?;
        }
        answer
    }
}

/// Whether tables have been the quicker way for an average goal, or are due another try.
fn is_next(tabled: &Way, plain: &Way) -> bool {
    let cost = TABLED_STEP * tabled.steps;
    let quicker =
        u128::from(cost) * u128::from(plain.goals) < u128::from(plain.steps) * u128::from(tabled.goals);
    quicker || TABLED_SHARE * (cost + PLAIN_STEPS / TABLED_SHARE) < plain.steps
}
