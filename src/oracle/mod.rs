//! The questions that a learner may ask, and teachers that answer them.
//!
//! A learner's signature asks for just the traits that it needs. Patterns are terms, unless a teacher
//! has a more compact form of its own, `P`.

mod target;

pub use target::TargetTeacher;

use crate::pattern::Unknown;
use crate::term::{Term, Terms};

/// Why a teacher gave no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OracleError {
    /// The teacher could not work the answer out within its budget.
    #[error(transparent)]
    Unknown(#[from] Unknown),
    /// The teacher's answers cannot all be true.
    #[error("the teacher contradicts itself: {0}")]
    Contradiction(String),
}

/// An instance on which a hypothesis and the target disagree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counterexample<P = Term> {
    /// The instance.
    pub instance: P,
    /// Whether it is in the target.
    pub positive: bool,
}

/// Answers whether the target holds every instance of a pattern.
pub trait SubsetOracle<P = Term> {
    /// Does the target cover `pattern`?
    fn subset(&mut self, terms: &mut Terms, pattern: &P) -> Result<bool, OracleError>;
}

/// Answers whether a hypothesis is the target.
pub trait EquivalenceOracle<P = Term> {
    /// An instance that `forest` gets wrong, if the teacher knows one.
    ///
    /// A teacher that only has data, or samples, proves nothing by finding none.
    fn counterexample(
        &mut self,
        terms: &mut Terms,
        forest: &[P],
    ) -> Result<Option<Counterexample<P>>, OracleError>;
}
