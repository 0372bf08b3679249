//! The answers of the checks, and their budget.

use std::fmt;

use super::flat::{Context, MAX_SIZE};
use crate::Deadline;
use crate::syntax::Diagnostic;
use crate::term::Term;

/// How hard a check or a completion tries.
#[derive(Clone, Debug)]
pub struct Budget {
    /// Counted steps, of a few nanoseconds each. A few hundred are added for each node of the input.
    pub steps: u64,
    /// The seed of the random choices in searches.
    pub seed: u64,
    /// An outer cap.
    pub deadline: Deadline,
}

impl Budget {
    /// The default for checks, which takes under a second.
    pub fn check() -> Self {
        Self { steps: 80_000_000, seed: 0, deadline: Deadline::default() }
    }

    /// The default for completion and the word problem, which takes under two seconds.
    pub fn completion() -> Self {
        Self { steps: 200_000_000, ..Self::check() }
    }
}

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

    /// The NO for termination that a rule set aside by [`Theory::read_leniently`](super::Theory) gives.
    pub fn improper(rule: &Diagnostic) -> Self {
        let heading =
            "This rule can be applied for ever, since an instance of its right side contains its left side:";
        Self::no([heading].into_iter().chain(rule.to_string().lines()).map(String::from).collect(), vec![])
    }

    pub(super) fn too_large() -> Self {
        Self::maybe(format!(
            "A side of a rule has more than {MAX_SIZE} nodes, the most that the checks take."
        ))
    }

    /// The answer when every search has failed.
    pub(super) fn unsettled(cx: &Context) -> Self {
        Self::maybe(match cx.interrupt() {
            Some(interrupt) => format!("The search was stopped: {interrupt}."),
            None => "Neither a proof nor a counterexample was found within the budget of steps.".into(),
        })
    }
}
