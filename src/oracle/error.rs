//! Why a teacher gave no answer, or none that can be used.

use std::process::ExitStatus;
use std::time::Duration;

use crate::syntax::{Diagnostic, Diagnostics};
use crate::{Interrupt, Unknown};

/// Why a teacher gave no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OracleError {
    /// The teacher or the learner reached a limit.
    #[error(transparent)]
    Unknown(#[from] Unknown),
    /// A [`Quota`](super::Quota) of this many queries ran out.
    #[error("the budget of {0} queries ran out")]
    OutOfQueries(u64),
    /// The teacher's answers cannot all be true.
    #[error("the teacher contradicts itself: {0}")]
    Contradiction(#[from] Contradiction),
    /// The teacher gave no reply that suits the query.
    #[error("bad reply from the teacher: {0}")]
    Reply(#[from] ReplyError),
    /// The same from a [`Process`](super::Process).
    #[error("bad reply from the teacher: {fault}\n  request: {request}\n  reply: {reply}")]
    Process {
        /// What went wrong.
        fault: ReplyError,
        /// The start of the request.
        request: String,
        /// The start of the reply.
        reply: String,
    },
    /// A [`Transcript`](super::Transcript) holds a bad reply, or cannot be written.
    #[error(transparent)]
    Transcript(#[from] Diagnostic),
    /// The class cannot be learned by the queries on offer.
    #[error(
        "onto patterns need superset queries: with repeated variables, a teacher can force about n!/2 subset or \
         membership queries for a pattern of n³ nodes. If no variable is repeated, use linear-forest"
    )]
    NeedsSuperset,
    /// The teacher failed for a reason of its own.
    #[error("{0}")]
    Failed(String),
}

impl OracleError {
    /// Whether a limit was reached, so that neither the teacher nor the input is at fault.
    pub fn is_limit(&self) -> bool {
        matches!(self, Self::Unknown(_) | Self::OutOfQueries(_))
    }
}

impl From<Interrupt> for OracleError {
    fn from(interrupt: Interrupt) -> Self {
        Self::Unknown(interrupt.into())
    }
}

/// How a teacher's answers conflict. Each string is the counterexample that shows it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Contradiction {
    /// A negative example is an instance of a pattern that it accepted.
    #[error("it accepted a pattern, then refused its instance {0}")]
    Retracted(String),
    /// A positive counterexample is none.
    #[error("the hypothesis already matches its positive counterexample: {0}")]
    Matched(String),
    /// A negative counterexample is none.
    #[error("the hypothesis does not match its negative counterexample: {0}")]
    Unmatched(String),
    /// Its earlier answers rule a positive example out.
    #[error("its earlier answers leave no room for its positive example {0}")]
    Excluded(String),
    /// No single pattern fits its examples.
    #[error(
        "every ordered pattern that matches its positive examples matches its negative one, {0}; is the target a forest?"
    )]
    NotOnePattern(String),
    /// Its counterexample leads back to the same hypothesis.
    #[error("its counterexample teaches nothing that the hypothesis lacks")]
    NoProgress,
    /// It names too many classes for one tree.
    #[error("no class has a majority of its answers")]
    NoMajority,
}

/// What is wrong with a reply.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReplyError {
    /// It did not come within this time.
    #[error("it sent no reply in {} s; does it flush each line?", .0.as_secs_f64())]
    Late(Duration),
    /// The process ended.
    #[error("it ended ({0}) without replying")]
    Ended(ExitStatus),
    /// The teacher's output ended, or was given up on after an earlier fault.
    #[error("its replies ended before the last answer")]
    Closed,
    /// It is over 64 MiB.
    #[error("it is over the limit of 64 MiB")]
    TooLong,
    /// It is not JSON.
    #[error("it is not JSON: {0}")]
    NotJson(String),
    /// It lacks this true or false field.
    #[error("\"{0}\" must be true or false")]
    NoFlag(&'static str),
    /// It lacks this string field.
    #[error("\"{0}\" must be a string")]
    NoText(&'static str),
    /// It answers another kind of query.
    #[error("it should be {0}")]
    Expected(&'static str),
    /// Its counterexample is not a term.
    #[error("the counterexample cannot be read: {0}")]
    Unreadable(#[from] Diagnostics),
    /// Its counterexample is not ground.
    #[error("a counterexample must have no variables")]
    Variables,
}
