//! Description length, in literals: what a theory's size and errors cost.

use super::cover::Counts;
use super::space::{Case, Language};
use crate::task::Bias;

/// What an error costs when the classes are balanced.
const ERROR: f32 = 1.5;
/// The bits of evidence that a literal must earn where negatives are only presumed.
const BITS_PER_LITERAL: f32 = 8.0;
/// With fewer positives than this, each is worth more than a literal, so that a handful can teach a rule.
const FEW_POSITIVES: f32 = 20.0;
/// An exact theory wins if it spends at most this many literals on each error that it avoids.
const LITERALS_PER_ERROR: f32 = 3.0;
/// Where presumed negatives vouch for a rule, excluding a single negative is worth no more literals than this.
const ONE_WRONG_NEGATIVE: f32 = 2.75;
/// An exact theory with more literals than this for each positive has only memorised them.
const LITERALS_PER_POSITIVE: f32 = 1.5;

/// With fewer negatives than this, they rule out very little.
pub(super) const FEW_NEGATIVES: u32 = 10;
const LONGEST_CLAUSE: f32 = 32.0;

/// What each kind of error costs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Price {
    pub miss: f32,
    pub false_alarm: f32,
    /// What the first false alarm costs less than the others.
    allowance: f32,
    /// The cost of a bit that picks the positives out from the presumed negatives covered with them.
    presumed: f32,
    /// What one positive is worth against memorising it.
    unit: f32,
    positives: u32,
    /// Whether an exact theory may be longer than its description length justifies.
    pub favours_exact: bool,
}

impl Price {
    /// The price for noisy data. `ratio` is a missed positive's cost in false alarms; by default the two
    /// classes weigh the same in total.
    pub fn tolerant(total: Counts, ratio: Option<f32>) -> Self {
        let (pos, neg) = (total.pos.max(1) as f32, total.neg as f32);
        let unit = (FEW_POSITIVES / pos).max(1.0);
        let ratio = ratio.unwrap_or(if neg < FEW_POSITIVES.min(pos) { 1.0 } else { neg / pos });
        // An error on the rare class costs a little more than that, and one on the common class much less.
        let skew = ratio.max(1.0 / ratio);
        let rare = ERROR * unit * skew.sqrt().sqrt();
        let (miss, false_alarm) = if ratio >= 1.0 { (rare, rare / skew) } else { (rare / skew, rare) };
        let presumed = if total.neg == 0 { 1.0 } else { 0.5 } / BITS_PER_LITERAL;
        let allowance = if total.neg > 2 && total.presumed > 0 {
            (false_alarm - ONE_WRONG_NEGATIVE).max(0.0)
        } else {
            0.0
        };
        Self { miss, false_alarm, allowance, presumed, unit, positives: total.pos, favours_exact: true }
    }

    /// The price at which any clause is worth one more positive, and none is worth a negative.
    pub fn strict(self) -> Self {
        Self {
            miss: LONGEST_CLAUSE,
            false_alarm: LONGEST_CLAUSE * (self.positives + 1) as f32,
            allowance: 0.0,
            ..self
        }
    }

    /// The price with each false alarm this many times as dear, and presumed ones dearer still.
    pub fn stricter(self, factor: f32) -> Self {
        let presumed = if factor > 1.0 { self.miss * factor / 4.0 } else { self.presumed };
        Self { false_alarm: self.false_alarm * factor, presumed, ..self }
    }

    pub fn is_strict(&self) -> bool {
        self.false_alarm > self.miss * self.positives as f32
    }

    /// The cost of the errors of a theory that covers these examples.
    #[inline]
    pub fn errors(&self, covered: Counts) -> f32 {
        let labelled = self.miss * (self.positives - covered.pos) as f32
            + (self.false_alarm * covered.neg as f32 - self.allowance).max(0.0);
        if covered.presumed == 0 {
            return labelled;
        }
        let pos = covered.pos.max(1) as f32;
        labelled + self.presumed * pos * log2(1.0 + covered.presumed as f32 / pos)
    }

    pub fn mistakes(&self, covered: Counts) -> u32 {
        self.positives - covered.pos + covered.neg
    }

    /// The size past which an exact theory is not preferred to one of this size and coverage.
    pub fn longest_exact(&self, size: f32, covered: Counts) -> f32 {
        if !self.favours_exact {
            return size;
        }
        let each = LITERALS_PER_ERROR * self.unit;
        let lone_negative = self.allowance > 0.0 && covered.neg == 1 && covered.pos == self.positives;
        let earned =
            size + if lone_negative { ONE_WRONG_NEGATIVE } else { each * self.mistakes(covered) as f32 };
        earned.min(LITERALS_PER_POSITIVE * self.unit * self.positives as f32)
    }

    /// Whether the first theory is better than the second. Each is a size and a coverage.
    pub fn prefers(&self, first: (f32, Counts), second: (f32, Counts)) -> bool {
        let cheaper = first.0 + self.errors(first.1) < second.0 + self.errors(second.1) - 1e-3;
        match (self.mistakes(first.1), self.mistakes(second.1)) {
            (0, 1..) => cheaper || first.0 <= self.longest_exact(second.0, second.1),
            (1.., 0) => cheaper && second.0 > self.longest_exact(first.0, first.1),
            _ => cheaper,
        }
    }
}

/// Within 0.005 of the logarithm. It is quicker than the library's, and the same on every machine.
#[inline]
pub(super) fn log2(x: f32) -> f32 {
    let bits = x.to_bits();
    let fraction = f32::from_bits(bits & 0x007f_ffff | 0x3f80_0000) - 1.0;
    ((bits >> 23) as i32 - 127) as f32 + fraction + 0.346 * fraction * (1.0 - fraction)
}

/// Measures how well a condition picks the positives out of some examples.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gain {
    prior: f32,
    scale: f32,
}

impl Gain {
    pub fn within(context: Counts) -> Self {
        let prior = Self::surprise(context);
        Self { prior, scale: 1.0 / (prior * context.pos as f32).max(1e-3) }
    }

    #[inline]
    fn surprise(counts: Counts) -> f32 {
        let against = counts.neg as f32 + 0.5 * counts.presumed as f32;
        log2(1.0 + against / counts.pos.max(1) as f32)
    }

    /// FOIL's information gain, as a share of the most possible.
    #[inline]
    pub fn of(&self, kept: Counts) -> f32 {
        kept.pos as f32 * (self.prior - Self::surprise(kept)) * self.scale
    }
}

/// What a clause costs extra if its body leaves out a head variable, or does not link them all.
///
/// With few negatives such clauses often fit, and they are seldom what is meant.
#[derive(Clone, Copy, Debug)]
pub(super) struct Linkage {
    /// The head's columns that name things, as opposed to measuring or classing them.
    pub subjects: u64,
    missing: f32,
    unlinked: f32,
}

impl Linkage {
    pub fn new(language: &Language, bias: &Bias, cases: &[Case], total: Counts) -> Self {
        let subjects =
            language.head_slots.iter().zip(1..64).filter(|(slot, _)| !slot.constant && !slot.sides.any());
        let relational = total.presumed > 0
            && total.neg < FEW_NEGATIVES
            && language.world.is_none()
            && cases[0].values.iter().all(|value| !value.is_compound());
        let (missing, unlinked) = match (relational, bias.non_datalog) {
            (true, false) => (6.0, 6.0),
            (false, false) => (1.0, 0.125),
            (_, true) => (0.125, 0.0),
        };
        Self { subjects: subjects.fold(0, |mask, (_, column)| mask | 1 << column), missing, unlinked }
    }

    /// The cost of a body whose parts each use these shared columns.
    #[inline]
    pub fn cost(&self, parts: impl Iterator<Item = u64> + Clone) -> f32 {
        let used = parts.clone().fold(0, |all, part| all | part) & self.subjects;
        let (mut linked, mut before) = (used & used.wrapping_neg(), 0);
        while linked != before && used & !linked != 0 {
            before = linked;
            linked = parts
                .clone()
                .fold(linked, |linked, part| if part & linked != 0 { linked | part } else { linked });
        }
        self.missing * (self.subjects & !used).count_ones() as f32
            + if used & !linked != 0 { self.unlinked } else { 0.0 }
    }
}
