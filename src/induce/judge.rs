//! Proving goals for examples.

use crate::Budget;
use crate::prove::{Halt, Program, Prover};
use crate::task::Example;
use crate::term::{Term, Terms};

/// Setting up a prover for an example's own facts takes about as long as this many steps.
const CONTEXT_STEPS: u64 = 100;
const WORK_BETWEEN_CHECKS: u64 = 1 << 14;

/// Proves goals, each with its example's own facts and a whole budget.
pub(super) struct Judge<'p> {
    program: &'p Program,
    prover: Prover<'p>,
    budget: &'p Budget,
    plain: bool,
    pub work: u64,
}

impl<'p> Judge<'p> {
    /// A `plain` judge tables only what the program declares, as SWI-Prolog does.
    pub fn new(program: &'p Program, budget: &'p Budget, plain: bool) -> Self {
        Self { program, prover: Self::prover(program, budget, plain), budget, plain, work: 0 }
    }

    fn prover<'q>(program: &'q Program, budget: &Budget, plain: bool) -> Prover<'q> {
        let prover = Prover::new(program, budget);
        if plain { prover.without_automatic_tables() } else { prover }
    }

    pub fn holds(&mut self, terms: &mut Terms, goal: Term, example: &Example) -> Result<bool, Halt> {
        self.ask(terms, example, |terms, prover| prover.holds(terms, goal))
    }

    /// Puts one question to the prover that sees the example's facts.
    pub fn ask<T>(
        &mut self,
        terms: &mut Terms,
        example: &Example,
        question: impl FnOnce(&mut Terms, &mut Prover) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        let (answer, steps) = if example.facts.is_empty() {
            (question(terms, &mut self.prover), self.prover.steps_used())
        } else {
            let own = example.context(terms, self.program);
            let mut prover = Self::prover(&own, self.budget, self.plain);
            (question(terms, &mut prover), prover.steps_used() + CONTEXT_STEPS)
        };
        self.work += steps;
        if self.work % WORK_BETWEEN_CHECKS < steps {
            self.budget.deadline.check()?;
        }
        answer
    }
}
