//! Subset and equivalence oracles made from a membership oracle.

use super::{Counterexample, EquivalenceOracle, MembershipOracle, OracleError, SubsetOracle};
use crate::collections::{HashMap, HashSet};
use crate::pattern::{Matcher, label};
use crate::term::{Term, Terms};

/// Asks whether one instance of `pattern` is in the target, with what `value` gives for each variable.
fn holds_instance(
    terms: &mut Terms,
    teacher: &mut impl MembershipOracle,
    pattern: Term,
    mut value: impl FnMut(&mut Terms) -> Term,
) -> Result<bool, OracleError> {
    let mut values = HashMap::default();
    let instance = terms
        .map_variables(pattern, |terms, variable| *values.entry(variable).or_insert_with(|| value(terms)));
    teacher.member(terms, instance)
}

/// Answers a subset query by one membership query, with new constants for the pattern's variables.
///
/// The constants are `new1`, `new2`, …, and none is used twice. If one is a label of the target, a yes can be
/// wrong, so run the learner [`with_restarts`](crate::exact::with_restarts).
#[derive(Clone, Debug)]
pub struct SubsetByMembership<T> {
    teacher: T,
    used: u64,
}

impl<T> SubsetByMembership<T> {
    /// Passes equivalence queries straight on to `teacher`.
    pub fn new(teacher: T) -> Self {
        Self { teacher, used: 0 }
    }
}

impl<T: MembershipOracle> SubsetOracle for SubsetByMembership<T> {
    fn subset(&mut self, terms: &mut Terms, pattern: &Term) -> Result<bool, OracleError> {
        let labels: HashSet<_> = terms.subterms(*pattern).map(|node| label(terms, node)).collect();
        // Unlike `Terms::freeze`, these names do not depend on the store, so a transcript can replay them.
        let constant = |terms: &mut Terms| loop {
            self.used += 1;
            let constant = terms.atom(&format!("new{}", self.used));
            if !labels.contains(&constant) {
                break constant;
            }
        };
        holds_instance(terms, &mut self.teacher, *pattern, constant)
    }
}

/// How sure an answer by sampling is: with probability 1 − δ, every yes of a run is wrong on at most a share
/// ε of the samples' distribution.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Confidence {
    epsilon: f64,
    delta: f64,
}

impl Confidence {
    /// `None` unless both lie strictly between 0 and 1.
    pub fn new(epsilon: f64, delta: f64) -> Option<Self> {
        [epsilon, delta].iter().all(|&p| p > 0.0 && p < 1.0).then_some(Self { epsilon, delta })
    }

    /// The samples for a run's query with this number, from 1.
    ///
    /// Query i may fail with probability δ/(i(i+1)), and these sum to δ.
    pub fn samples(&self, query: u64) -> u64 {
        let i = query as f64;
        ((i * (i + 1.0) / self.delta).ln() / self.epsilon).ceil() as u64
    }
}

/// Answers a subset query by membership queries on instances whose variables get random trees.
///
/// A yes can be wrong, so run the learner [`with_restarts`](crate::exact::with_restarts).
#[derive(Clone, Debug)]
pub struct SubsetBySampling<T, S> {
    teacher: T,
    sample: S,
    confidence: Confidence,
    asked: u64,
}

impl<T, S: FnMut(&mut Terms) -> Term> SubsetBySampling<T, S> {
    /// `sample` draws a value for a variable. Equivalence queries go straight on to `teacher`.
    pub fn new(teacher: T, confidence: Confidence, sample: S) -> Self {
        Self { teacher, sample, confidence, asked: 0 }
    }
}

impl<T: MembershipOracle, S: FnMut(&mut Terms) -> Term> SubsetOracle for SubsetBySampling<T, S> {
    fn subset(&mut self, terms: &mut Terms, pattern: &Term) -> Result<bool, OracleError> {
        self.asked += 1;
        let samples = if pattern.is_ground() { 1 } else { self.confidence.samples(self.asked) };
        for _ in 0..samples {
            if !holds_instance(terms, &mut self.teacher, *pattern, &mut self.sample)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Answers an equivalence query by comparing the hypothesis with membership queries on random trees.
#[derive(Clone, Debug)]
pub struct EquivalenceBySampling<T, S> {
    teacher: T,
    matcher: Matcher,
    sample: S,
    confidence: Confidence,
    asked: u64,
}

impl<T, S: FnMut(&mut Terms) -> Term> EquivalenceBySampling<T, S> {
    /// `sample` draws an instance, and `matcher` says whether a hypothesis holds it.
    pub fn new(teacher: T, matcher: Matcher, confidence: Confidence, sample: S) -> Self {
        Self { teacher, matcher, sample, confidence, asked: 0 }
    }
}

impl<T: MembershipOracle, S: FnMut(&mut Terms) -> Term> EquivalenceOracle for EquivalenceBySampling<T, S> {
    fn counterexample(
        &mut self,
        terms: &mut Terms,
        forest: &[Term],
    ) -> Result<Option<Counterexample>, OracleError> {
        self.asked += 1;
        for _ in 0..self.confidence.samples(self.asked) {
            let instance = (self.sample)(terms);
            let positive = self.teacher.member(terms, instance)?;
            if positive != self.matcher.covers(terms, forest, instance)? {
                return Ok(Some(Counterexample { instance, positive }));
            }
        }
        Ok(None)
    }
}

impl<T: MembershipOracle, S> MembershipOracle for EquivalenceBySampling<T, S> {
    fn member(&mut self, terms: &mut Terms, tree: Term) -> Result<bool, OracleError> {
        self.teacher.member(terms, tree)
    }
}

impl<T: EquivalenceOracle> EquivalenceOracle for SubsetByMembership<T> {
    fn counterexample(
        &mut self,
        terms: &mut Terms,
        forest: &[Term],
    ) -> Result<Option<Counterexample>, OracleError> {
        self.teacher.counterexample(terms, forest)
    }
}

impl<T: EquivalenceOracle, S> EquivalenceOracle for SubsetBySampling<T, S> {
    fn counterexample(
        &mut self,
        terms: &mut Terms,
        forest: &[Term],
    ) -> Result<Option<Counterexample>, OracleError> {
        self.teacher.counterexample(terms, forest)
    }
}
