//! Limits on the work of one test.

use crate::{Deadline, Interrupt};

const STEPS_BETWEEN_CHECKS: u64 = 1 << 16;

/// How much work one match or subsumption test may do.
#[derive(Clone, Debug)]
pub struct Budget {
    /// The most steps. A step revises one constraint, or reads one tuple or pair of nodes. The default is a
    /// billion.
    pub steps: u64,
    /// An outer cap on time.
    pub deadline: Deadline,
}

impl Default for Budget {
    fn default() -> Self {
        Self { steps: 1_000_000_000, deadline: Deadline::default() }
    }
}

/// Why a test gave no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unknown {
    /// [`Budget::steps`] ran out.
    #[error("the budget of steps ran out")]
    OutOfSteps,
    /// The input is past a limit of size.
    #[error("{0}")]
    TooLarge(&'static str),
    /// [`Budget::deadline`] passed.
    #[error(transparent)]
    Interrupted(#[from] Interrupt),
}

/// The steps that one test has taken.
pub(super) struct Steps<'a> {
    taken: u64,
    next_check: u64,
    budget: &'a Budget,
}

impl<'a> Steps<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { taken: 0, next_check: 0, budget }
    }

    /// Counts steps for a later [`Self::charge`] to check.
    #[inline]
    pub fn add(&mut self, steps: usize) {
        self.taken += steps as u64;
    }

    /// Counts steps, and fails once the budget is spent.
    #[inline]
    pub fn charge(&mut self, steps: usize) -> Result<(), Unknown> {
        self.add(steps);
        if self.taken > self.next_check {
            if self.taken > self.budget.steps {
                return Err(Unknown::OutOfSteps);
            }
            self.budget.deadline.check()?;
            self.next_check = self.budget.steps.min(self.taken + STEPS_BETWEEN_CHECKS);
        }
        Ok(())
    }
}
