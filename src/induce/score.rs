//! How well a theory does: the counts, and the scores that follow from them.

use crate::prove::Halt;
use crate::term::{Term, Terms};

/// A confusion matrix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Confusion {
    /// Positive examples that are proved.
    pub true_positives: usize,
    /// Positive examples that are not.
    pub false_negatives: usize,
    /// Negative examples that are proved.
    pub false_positives: usize,
    /// Negative examples that are not.
    pub true_negatives: usize,
}

fn share(part: usize, rest: usize) -> Option<f64> {
    (part + rest > 0).then(|| part as f64 / (part + rest) as f64)
}

impl Confusion {
    /// The share of examples that are right. Each score is `None` if it would be 0/0.
    pub fn accuracy(&self) -> Option<f64> {
        share(self.true_positives + self.true_negatives, self.false_positives + self.false_negatives)
    }

    /// The share of proved examples that are positive.
    pub fn precision(&self) -> Option<f64> {
        share(self.true_positives, self.false_positives)
    }

    /// The share of positive examples that are proved.
    pub fn recall(&self) -> Option<f64> {
        share(self.true_positives, self.false_negatives)
    }

    /// The mean of the accuracies on the two classes.
    pub fn balanced_accuracy(&self) -> Option<f64> {
        Some((self.recall()? + share(self.true_negatives, self.false_positives)?) / 2.0)
    }

    pub(super) fn record(&mut self, positive: bool, proved: bool) {
        *match (positive, proved) {
            (true, true) => &mut self.true_positives,
            (true, false) => &mut self.false_negatives,
            (false, true) => &mut self.false_positives,
            (false, false) => &mut self.true_negatives,
        } += 1;
    }
}

impl std::iter::Sum for Confusion {
    fn sum<I: Iterator<Item = Self>>(matrices: I) -> Self {
        matrices.fold(Self::default(), |a, b| Self {
            true_positives: a.true_positives + b.true_positives,
            false_negatives: a.false_negatives + b.false_negatives,
            false_positives: a.false_positives + b.false_positives,
            true_negatives: a.true_negatives + b.true_negatives,
        })
    }
}

/// The proofs that gave no answer. Each counts as a failure.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Faults {
    /// How many raised an error.
    pub errors: usize,
    /// How many ran out of steps or memory.
    pub cut_off: usize,
    /// The first of each kind, with its goal.
    pub first: Vec<String>,
}

impl Faults {
    pub(super) fn record(&mut self, terms: &Terms, halt: &Halt, goal: Term) {
        let count = match halt {
            Halt::Error { .. } => &mut self.errors,
            Halt::Unknown(crate::Unknown::Interrupted(_)) => return,
            Halt::Unknown(_) => &mut self.cut_off,
        };
        *count += 1;
        if *count == 1 {
            self.first.push(format!("{}: {halt}", terms.display(goal).abridged(100)));
        }
    }

    pub(super) fn add(&mut self, other: Self) {
        if self.first.is_empty() {
            self.first = other.first;
        }
        (self.errors, self.cut_off) = (self.errors + other.errors, self.cut_off + other.cut_off);
    }
}

/// How a theory does on some examples.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Evaluation {
    /// The whole theory's results.
    pub confusion: Confusion,
    /// For each clause, the positive and the negative examples that it proves.
    pub coverage: Vec<(usize, usize)>,
    /// The positions of the examples that it gets wrong.
    pub wrong: Vec<usize>,
    /// The examples whose proofs gave no answer.
    pub faults: Faults,
}
