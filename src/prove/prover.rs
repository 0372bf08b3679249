//! The public face of the machine.

use super::machine::Machine;
use super::{Halt, Program, Proof};
use crate::Budget;
use crate::budget::Meter;
use crate::term::{Term, Terms};

/// Proves goals from a [`Program`].
///
/// Recursive Datalog predicates are tabled, so they terminate even if they are left-recursive or the data
/// has cycles. A prover keeps its tables from goal to goal, so give it the same [`Terms`] each time.
#[derive(Debug)]
pub struct Prover<'p> {
    machine: Machine<'p>,
    steps: u64,
    /// The steps that were used before the current goal.
    earlier: u64,
}

impl<'p> Prover<'p> {
    /// A prover that gives each goal the whole budget, over all its answers.
    ///
    /// A step is a call, a clause or fact tried, or a subterm visited.
    pub fn new(program: &'p Program, budget: &Budget) -> Self {
        Self { machine: Machine::new(program, Meter::new(budget)), steps: budget.steps, earlier: 0 }
    }

    /// Records how each answer is proved, for [`Self::proof`].
    pub fn with_proofs(mut self) -> Self {
        self.machine.explain();
        self
    }

    /// Uses only the tables that the program declares, as plain SWI-Prolog does.
    pub(crate) fn without_automatic_tables(mut self) -> Self {
        self.machine.table_only_as_declared();
        self
    }

    /// Sets the most steps for each goal from the next on.
    pub(crate) fn set_steps(&mut self, steps: u64) {
        self.steps = steps;
    }

    /// The steps that the last goal took.
    pub(crate) fn steps_used(&self) -> u64 {
        (self.machine.meter().used() - self.earlier).min(self.steps)
    }

    pub(crate) fn set_program(&mut self, program: &'p Program) {
        self.machine.set_program(program);
    }

    /// Whether the goal has an answer.
    pub fn holds(&mut self, terms: &mut Terms, goal: Term) -> Result<bool, Halt> {
        self.start(terms, goal);
        self.machine.solve(terms)
    }

    /// Every answer, in Prolog's order, as an instance of the goal.
    pub fn answers(&mut self, terms: &mut Terms, goal: Term) -> Result<Vec<Term>, Halt> {
        self.start(terms, goal);
        std::iter::from_fn(|| self.next_answer(terms).transpose()).collect()
    }

    /// Drops any earlier goal and takes up this one, for [`Self::next_answer`].
    pub fn start(&mut self, terms: &Terms, goal: Term) {
        self.earlier = self.machine.meter().used();
        self.machine.meter().allow(self.steps);
        self.machine.start(terms, goal);
    }

    /// The next answer to the goal that was started, as an instance of it.
    pub fn next_answer(&mut self, terms: &mut Terms) -> Result<Option<Term>, Halt> {
        Ok(self.machine.solve(terms)?.then(|| self.machine.answer(terms)).transpose()?)
    }

    /// How the last answer was proved. It is empty without [`Self::with_proofs`].
    pub fn proof(&mut self, terms: &mut Terms) -> Result<Proof, Halt> {
        Ok(self.machine.proof(terms)?)
    }
}
