//! The questions that a learner may ask, and teachers that answer them.
//!
//! A learner's signature asks for just the traits that it needs. Patterns are terms, unless a teacher
//! has a more compact form of its own, `P`.
//!
//! - Teachers: [`TargetTeacher`], [`Process`], [`Person`], and the closures [`FromFn`] and [`BlackBox`].
//! - Layers, which go between a learner and a teacher in a [`Wrapped`]: [`Counts`], [`Cache`], [`Quota`],
//!   [`Transcript`] and [`Majority`].
//! - Oracles made from membership queries: [`SubsetByMembership`], [`SubsetBySampling`] and
//!   [`EquivalenceBySampling`].

mod awkward;
mod derived;
mod error;
mod layer;
mod person;
mod process;
mod protocol;
mod query;
mod target;
mod transcript;

pub use derived::{Confidence, EquivalenceBySampling, SubsetByMembership, SubsetBySampling};
pub use error::{Contradiction, OracleError, ReplyError};
pub use layer::{Cache, Counts, Layer, Majority, Next, Quota, Wrapped};
pub use person::Person;
pub use process::Process;
pub use query::{BlackBox, FromFn, Query, Reply, Teacher};
pub use target::TargetTeacher;
pub use transcript::Transcript;

use crate::term::{Term, Terms};

/// An instance on which a hypothesis and the target disagree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counterexample<P = Term> {
    /// The instance.
    pub instance: P,
    /// Whether it is in the target.
    pub positive: bool,
}

impl Counterexample {
    /// Reads the instance from a teacher's text.
    pub fn parse(terms: &mut Terms, text: &str, positive: bool) -> Result<Self, ReplyError> {
        let instance = terms.parse(text)?;
        if instance.is_ground() { Ok(Self { instance, positive }) } else { Err(ReplyError::Variables) }
    }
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
