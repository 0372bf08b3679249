//! The questions that a learner may ask, and teachers that answer them.
//!
//! A learner's signature asks for just the traits that it needs. Patterns are terms, unless a teacher
//! has a more compact form of its own, `P`.
//!
//! - Teachers: [`TargetTeacher`], [`Process`], [`Person`], and the closures [`FromFn`] and [`BlackBox`].
//! - Layers, which go between a learner and a teacher in a [`Wrapped`]: [`Counts`], [`Cache`], [`Limit`],
//!   [`Transcript`] and [`Majority`].
//! - Oracles made from membership queries: [`SubsetByMembership`], [`SubsetBySampling`] and
//!   [`EquivalenceBySampling`].

mod awkward;
mod derived;
mod layer;
mod person;
mod process;
mod protocol;
mod query;
mod target;
mod transcript;

pub use derived::{Confidence, EquivalenceBySampling, SubsetByMembership, SubsetBySampling};
pub use layer::{Cache, Counts, Layer, Limit, Majority, Next, Wrapped};
pub use person::Person;
pub use process::Process;
pub use query::{Answer, BlackBox, FromFn, Query, Teacher};
pub use target::TargetTeacher;
pub use transcript::Transcript;

use crate::Interrupt;
use crate::Unknown;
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
    /// The teacher accepted a pattern, then gave this instance of it as a negative example.
    #[error("the teacher contradicts itself: it accepted a pattern, then refused its instance {0}")]
    Retracted(String),
    /// A [`Limit`] of this many queries ran out.
    #[error("the budget of {0} queries ran out")]
    OutOfQueries(u64),
    /// Anything else, such as a teacher that sent a malformed reply, stalled or exited.
    #[error("{0}")]
    Failed(String),
}

impl From<Interrupt> for OracleError {
    fn from(interrupt: Interrupt) -> Self {
        Self::Unknown(interrupt.into())
    }
}

/// An instance on which a hypothesis and the target disagree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counterexample<P = Term> {
    /// The instance.
    pub instance: P,
    /// Whether it is in the target.
    pub positive: bool,
}

/// Answers whether the target holds an instance.
pub trait MembershipOracle {
    /// Is `tree`, which has no variables, in the target?
    fn member(&mut self, terms: &mut Terms, tree: Term) -> Result<bool, OracleError>;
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

/// Answers whether a hypothesis holds all of the target.
pub trait SupersetOracle {
    /// Does `forest` cover the target?
    fn superset(&mut self, terms: &mut Terms, forest: &[Term]) -> Result<bool, OracleError>;
}

/// Answers superset queries with a counterexample.
pub trait WitnessOracle: SupersetOracle {
    /// An instance of the target that `forest` misses, unless it covers the target.
    fn witness(&mut self, terms: &mut Terms, forest: &[Term]) -> Result<Option<Term>, OracleError>;
}

/// Sorts trees into the classes of a congruence.
pub trait ClassOracle {
    /// A name for the class of `tree`: any term, so long as it is equal exactly for congruent trees.
    fn class(&mut self, terms: &mut Terms, tree: Term) -> Result<Term, OracleError>;
}
