//! Bounding work by counted steps.

use std::cell::Cell;

use crate::{Deadline, Interrupt};

/// Reading the clock costs as much as dozens of steps.
const STEPS_BETWEEN_CHECKS: u64 = 1 << 14;

/// How much work a search may do.
///
/// Steps are counted, so a search ends at the same point on every machine. Each takes a few nanoseconds.
///
/// ```
/// use hornwood::pattern::subsumes;
/// use hornwood::term::Terms;
/// use hornwood::{Budget, Unknown};
///
/// let mut terms = Terms::new();
/// let (general, specific) = (terms.parse("or(e(X,Y), e(Y,X))")?, terms.parse("or(e(a,b), e(b,a))")?);
/// assert_eq!(subsumes(&terms, general, specific, &Budget::of(0)), Err(Unknown::OutOfSteps));
/// # Ok::<(), hornwood::syntax::Diagnostics>(())
/// ```
#[derive(Clone, Debug)]
pub struct Budget {
    /// The most steps. The default is a billion.
    pub steps: u64,
    /// An outer cap on time.
    pub deadline: Deadline,
}

impl Budget {
    /// This many steps, with no deadline.
    pub fn of(steps: u64) -> Self {
        Self { steps, deadline: Deadline::default() }
    }

    /// The same steps, under a deadline.
    pub fn until(self, deadline: &Deadline) -> Self {
        Self { deadline: deadline.clone(), ..self }
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::of(1_000_000_000)
    }
}

/// Why a search ended without an answer. It never means "no".
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unknown {
    /// [`Budget::steps`] ran out.
    #[error("the budget of steps ran out")]
    OutOfSteps,
    /// The search reached its limit on memory.
    #[error("the limit on memory was reached")]
    OutOfMemory,
    /// The input is past a limit of size.
    #[error("{0}")]
    TooLarge(&'static str),
    /// [`Budget::deadline`] passed.
    #[error(transparent)]
    Interrupted(#[from] Interrupt),
}

/// The steps that a search has taken out of its budget. They are cells, so nested searches can share one.
#[derive(Clone, Debug)]
pub(crate) struct Meter {
    used: Cell<u64>,
    limit: Cell<u64>,
    /// The count past which [`Self::charge`] next looks at the limit and the deadline.
    next_check: Cell<u64>,
    deadline: Deadline,
}

impl Meter {
    pub fn new(budget: &Budget) -> Self {
        let (used, next_check) = Default::default();
        Self { used, limit: budget.steps.into(), next_check, deadline: budget.deadline.clone() }
    }

    #[inline]
    pub fn used(&self) -> u64 {
        self.used.get()
    }

    pub fn left(&self) -> u64 {
        self.limit.get().saturating_sub(self.used())
    }

    /// Allows `steps` more from here on, in place of what was left.
    #[inline]
    pub fn allow(&self, steps: u64) {
        self.limit.set(self.used().saturating_add(steps));
        self.next_check.set(self.next_check.get().min(self.limit.get()));
    }

    /// Runs a search on at most `steps` of those that are left.
    pub fn within<T>(&self, steps: u64, search: impl FnOnce() -> T) -> T {
        let outer = self.limit.get();
        self.allow(steps.min(self.left()));
        let found = search();
        self.limit.set(outer);
        found
    }

    /// Counts steps for a later [`Self::charge`] to check.
    #[inline]
    pub fn add(&self, steps: usize) {
        self.used.set(self.used().saturating_add(steps as u64));
    }

    /// Counts steps, and fails once the budget is spent.
    #[inline]
    pub fn charge(&self, steps: usize) -> Result<(), Unknown> {
        self.add(steps);
        if self.used() > self.next_check.get() { self.check() } else { Ok(()) }
    }

    #[cold]
    fn check(&self) -> Result<(), Unknown> {
        if self.used() > self.limit.get() {
            return Err(Unknown::OutOfSteps);
        }
        self.deadline.check()?;
        self.next_check.set(self.limit.get().min(self.used().saturating_add(STEPS_BETWEEN_CHECKS)));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_inner_search_spends_the_outer_budget_but_cannot_exceed_its_share() {
        let meter = Meter::new(&Budget::of(100));
        assert_eq!(meter.charge(10), Ok(()));
        let inner = meter.within(5, || (meter.charge(5), meter.charge(1)));
        assert_eq!(inner, (Ok(()), Err(Unknown::OutOfSteps)));
        assert_eq!((meter.left(), meter.charge(84), meter.charge(1)), (84, Ok(()), Err(Unknown::OutOfSteps)));
    }
}
