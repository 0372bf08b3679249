//! What a run of the learner reports.

use std::fmt;

use super::{Evaluation, Faults, Theory};
use crate::Interrupt;

/// The result of learning.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The best theory found. It is empty if no rule was worth its length.
    pub theory: Theory,
    /// How the theory does on the training examples, as found by running it.
    pub evaluation: Evaluation,
    /// Why the search ended.
    pub stop: Stop,
    /// The limits that kept some clause out of the search.
    pub limits: Vec<Limit>,
    /// The calls made for candidate clauses that raised an error or were cut off.
    pub faults: Faults,
    /// What was assumed, and what looked wrong in the bias.
    pub notes: Vec<String>,
    /// The steps of search taken.
    pub steps: u64,
}

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// No condition within the limits was left to try.
    Exhausted,
    /// The theory had stopped improving.
    Converged,
    /// The steps that the effort allows ran out.
    OutOfSteps,
    /// The deadline passed.
    Interrupted(Interrupt),
}

impl Stop {
    /// Of the reasons for which two searches ended, the one that says most about what was left undone.
    pub(super) fn and(self, other: Self) -> Self {
        let rank = |stop| {
            [Self::Exhausted, Self::Converged, Self::OutOfSteps].iter().position(|&known| known == stop)
        };
        if rank(other).unwrap_or(usize::MAX) > rank(self).unwrap_or(usize::MAX) { other } else { self }
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exhausted => f.write_str("no condition within the limits was left to try"),
            Self::Converged => f.write_str("the program had stopped improving"),
            Self::OutOfSteps => f.write_str("the effort ran out"),
            Self::Interrupted(interrupt) => interrupt.fmt(f),
        }
    }
}

/// A limit that kept clauses out of the search. It prints as what to change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// [`Limits::max_vars`](crate::task::Limits::max_vars).
    Variables,
    /// [`Limits::max_body`](crate::task::Limits::max_body).
    Body,
    /// [`Limits::max_depth`](crate::task::Limits::max_depth).
    Depth,
    /// The limits on what each clause must cover.
    Coverage,
    /// Some conditions could be met in too many ways to be extended.
    Bindings,
    /// The search had no room for more conditions.
    Memory,
}

impl Limit {
    pub(super) fn add_to(self, limits: &mut Vec<Self>) {
        if !limits.contains(&self) {
            limits.push(self);
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Variables => "the limit on variables rejected clauses; raise max_vars",
            Self::Body => "the limit on length rejected clauses; raise max_body or clauselength",
            Self::Depth => "the limit on depth rejected clauses; raise i",
            Self::Coverage => "minpos, minacc or noise rejected clauses; relax them",
            Self::Bindings => {
                "some conditions match in too many ways to extend; declare types and directions"
            }
            Self::Memory => {
                "the search filled its memory; raise the effort, or declare fewer body predicates"
            }
        })
    }
}

/// The state of a run that is under way.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// The steps of search taken.
    pub steps: u64,
    /// The clauses in the best theory so far.
    pub clauses: usize,
    /// The examples that it gets wrong, among those that the search is looking at.
    pub errors: usize,
}

/// Why a task cannot be learned from.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LearnError {
    /// There is no positive example.
    #[error(
        "there are no positive examples; write each as pos(target(a, b)). or, for tables, name the target or the label"
    )]
    NoPositives,
    /// The bias declares targets, and these examples are of none of them.
    #[error(
        "no head declaration matches the examples of {0}; correct its name or arity in head_pred or modeh"
    )]
    Undeclared(String),
    /// The target is built in, or has over 100 arguments.
    #[error("{0} cannot be a target: it is built in, or has over 100 arguments")]
    BadTarget(String),
    /// The number of folds is under 2, or over the number of positive examples.
    #[error("the number of folds must be from 2 to the number of distinct positive examples, {0}")]
    Folds(usize),
}
