//! What a run of the learner reports.

use std::fmt;

use crate::Unknown;
use crate::plan::rules::Rules;

/// The result of learning.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The best rules found.
    pub rules: Rules,
    /// How many of the training problems they solve with no search, unless learning was cut short.
    pub solved: Option<usize>,
    /// Why learning ended.
    pub stop: Stop,
    /// The steps taken.
    pub steps: u64,
}

/// Why learning ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The rules solve every training problem, and every variation that was made of them.
    Solved,
    /// The rules still fail some of those after the last attempt.
    OutOfAttempts,
    /// A limit was reached first.
    CutShort(Unknown),
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Solved => f.write_str("the rules solved every problem that they were tried on"),
            Self::OutOfAttempts => {
                f.write_str("some problems or their variations still failed at the last attempt")
            }
            Self::CutShort(unknown) => unknown.fmt(f),
        }
    }
}

/// Why there are no rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LearnError {
    /// No problem has a plan with an action in it, or none that search could find.
    #[error("no plan gave a rule; add smaller problems, or plans")]
    NoExamples,
    /// A limit was reached first.
    #[error(transparent)]
    Unknown(#[from] Unknown),
}

/// How far learning has got. It prints as what the learner is doing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// How much of the current stage is done, from 0 to 1.
    pub done: f64,
    pub(super) stage: Stage,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Stage {
    Solving,
    Generalizing,
    Tuning { rules: usize, solved: usize, of: usize },
}

impl Progress {
    /// How many training problems the rules in hand solve, once there are some.
    pub fn solved(&self) -> Option<usize> {
        if let Stage::Tuning { solved, .. } = self.stage { Some(solved) } else { None }
    }
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.stage {
            Stage::Solving => f.write_str("looking for plans"),
            Stage::Generalizing => f.write_str("generalising"),
            Stage::Tuning { rules, solved, of } => {
                write!(f, "ordering: {rules} rules solve {solved} of {of}")
            }
        }
    }
}
