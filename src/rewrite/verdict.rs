//! The answers of the checks.

use std::fmt;

use crate::Unknown;
use crate::term::Term;

/// Whether a property holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// It is proved.
    Yes,
    /// It is disproved.
    No,
    /// Neither was found within the budget.
    Maybe,
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Yes => "YES",
            Self::No => "NO",
            Self::Maybe => "MAYBE",
        })
    }
}

/// An answer, with its reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// The answer.
    pub answer: Answer,
    /// The reason, as lines for a person to read.
    pub reason: Vec<String>,
    /// The terms that show a NO. Each check says what they are.
    pub witness: Vec<Term>,
}

impl Verdict {
    pub(super) fn yes(reason: Vec<String>) -> Self {
        Self { answer: Answer::Yes, reason, witness: vec![] }
    }

    pub(super) fn no(reason: Vec<String>, witness: Vec<Term>) -> Self {
        Self { answer: Answer::No, reason, witness }
    }

    pub(super) fn maybe(reason: impl Into<String>) -> Self {
        Self { answer: Answer::Maybe, reason: vec![reason.into()], witness: vec![] }
    }
}

impl From<Unknown> for Verdict {
    fn from(cause: Unknown) -> Self {
        Self::maybe(format!("Neither a proof nor a counterexample was found: {cause}."))
    }
}
