//! Queries and answers as values, for code that treats every kind alike.

use super::{
    ClassOracle, Counterexample, EquivalenceOracle, MembershipOracle, OracleError, ReplyError, SubsetOracle,
    SupersetOracle, WitnessOracle,
};
use crate::term::{Term, Terms};

/// A question for a teacher.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query<'a> {
    /// Is this instance in the target?
    Member(Term),
    /// Does the target cover this pattern?
    Subset(Term),
    /// Does this forest cover the target?
    Superset(&'a [Term]),
    /// The same, but a no needs an instance of the target that the forest misses.
    Witness(&'a [Term]),
    /// Is this forest the target? A no needs a counterexample.
    Equivalent(&'a [Term]),
    /// What is this tree's class?
    Class(Term),
}

impl Query<'_> {
    /// The trees or patterns that the query is about.
    pub fn trees(&self) -> &[Term] {
        match self {
            Self::Member(tree) | Self::Subset(tree) | Self::Class(tree) => std::slice::from_ref(tree),
            Self::Superset(forest) | Self::Witness(forest) | Self::Equivalent(forest) => forest,
        }
    }

    /// The same as Prolog text, with the variables of each lettered from `A`.
    pub fn texts(&self, terms: &mut Terms) -> Vec<String> {
        let text = |&tree: &Term| {
            let tree = terms.renumber(tree);
            terms.display(tree).to_string()
        };
        self.trees().iter().map(text).collect()
    }

    /// The query's name in the teacher protocol.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Member(_) => "member",
            Self::Subset(_) => "subset",
            Self::Superset(_) | Self::Witness(_) => "superset",
            Self::Equivalent(_) => "equivalent",
            Self::Class(_) => "class",
        }
    }
}

/// A teacher's reply to a [`Query`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    /// Yes.
    Yes,
    /// No, with a counterexample if the query needs one.
    No(Option<Counterexample>),
    /// The name of a class.
    Class(Term),
}

impl From<bool> for Reply {
    fn from(yes: bool) -> Self {
        if yes { Self::Yes } else { Self::No(None) }
    }
}

impl From<Option<Counterexample>> for Reply {
    fn from(found: Option<Counterexample>) -> Self {
        if found.is_none() { Self::Yes } else { Self::No(found) }
    }
}

impl Reply {
    pub(super) fn into_bool(self) -> Result<bool, OracleError> {
        match self {
            Self::Class(_) => Err(ReplyError::Expected("a yes or a no").into()),
            answer => Ok(answer == Self::Yes),
        }
    }

    pub(super) fn into_counterexample(self) -> Result<Option<Counterexample>, OracleError> {
        match self {
            Self::Yes => Ok(None),
            Self::No(Some(found)) => Ok(Some(found)),
            _ => Err(ReplyError::Expected("a yes or a counterexample").into()),
        }
    }

    pub(super) fn into_witness(self) -> Result<Option<Term>, OracleError> {
        Ok(self.into_counterexample()?.map(|found| found.instance))
    }

    pub(super) fn into_class(self) -> Result<Term, OracleError> {
        match self {
            Self::Class(name) => Ok(name),
            _ => Err(ReplyError::Expected("a class").into()),
        }
    }
}

/// Takes every kind of query through one method, and so is every kind of oracle.
pub trait Teacher {
    /// Answers a query.
    fn answer(&mut self, terms: &mut Terms, query: Query) -> Result<Reply, OracleError>;
}

impl<T: Teacher> MembershipOracle for T {
    fn member(&mut self, terms: &mut Terms, tree: Term) -> Result<bool, OracleError> {
        self.answer(terms, Query::Member(tree))?.into_bool()
    }
}

impl<T: Teacher> SubsetOracle for T {
    fn subset(&mut self, terms: &mut Terms, pattern: &Term) -> Result<bool, OracleError> {
        self.answer(terms, Query::Subset(*pattern))?.into_bool()
    }
}

impl<T: Teacher> SupersetOracle for T {
    fn superset(&mut self, terms: &mut Terms, forest: &[Term]) -> Result<bool, OracleError> {
        self.answer(terms, Query::Superset(forest))?.into_bool()
    }
}

impl<T: Teacher> WitnessOracle for T {
    fn witness(&mut self, terms: &mut Terms, forest: &[Term]) -> Result<Option<Term>, OracleError> {
        self.answer(terms, Query::Witness(forest))?.into_witness()
    }
}

impl<T: Teacher> EquivalenceOracle for T {
    fn counterexample(
        &mut self,
        terms: &mut Terms,
        forest: &[Term],
    ) -> Result<Option<Counterexample>, OracleError> {
        self.answer(terms, Query::Equivalent(forest))?.into_counterexample()
    }
}

impl<T: Teacher> ClassOracle for T {
    fn class(&mut self, terms: &mut Terms, tree: Term) -> Result<Term, OracleError> {
        self.answer(terms, Query::Class(tree))?.into_class()
    }
}

/// A closure as a [`Teacher`].
#[derive(Clone, Debug)]
pub struct FromFn<F: FnMut(&mut Terms, Query) -> Result<Reply, OracleError>>(pub F);

impl<F: FnMut(&mut Terms, Query) -> Result<Reply, OracleError>> Teacher for FromFn<F> {
    fn answer(&mut self, terms: &mut Terms, query: Query) -> Result<Reply, OracleError> {
        self.0(terms, query)
    }
}

/// A closure that tells the target's instances from other trees, as a [`MembershipOracle`].
#[derive(Clone, Debug)]
pub struct BlackBox<F: FnMut(&mut Terms, Term) -> bool>(pub F);

impl<F: FnMut(&mut Terms, Term) -> bool> MembershipOracle for BlackBox<F> {
    fn member(&mut self, terms: &mut Terms, tree: Term) -> Result<bool, OracleError> {
        Ok(self.0(terms, tree))
    }
}
