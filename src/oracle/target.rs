//! A teacher that holds the target.

use super::awkward::Awkward;
use super::{
    Counterexample, EquivalenceOracle, MembershipOracle, OracleError, SubsetOracle, SupersetOracle,
    WitnessOracle,
};
use crate::pattern::Matcher;
use crate::term::{Term, Terms};

/// How many awkward instances of a tree to try. Most are still counterexamples.
const ATTEMPTS: usize = 8;

/// A teacher that holds a target forest, and answers exactly.
///
/// By default a counterexample is a tree of the target or the hypothesis, with new constants for its
/// variables. That is the easiest kind to learn from.
#[derive(Clone, Debug)]
pub struct TargetTeacher {
    matcher: Matcher,
    target: Vec<Term>,
    examples: Vec<Term>,
    awkward: Option<Awkward>,
    /// The last awkward counterexample.
    last: Option<Term>,
}

impl TargetTeacher {
    /// A teacher of `target`, as `matcher` reads it.
    pub fn new(matcher: Matcher, target: Vec<Term>) -> Self {
        Self { matcher, target, examples: vec![], awkward: None, last: None }
    }

    /// Offers these instances as counterexamples, in order, before it makes any of its own.
    pub fn with_examples(self, examples: Vec<Term>) -> Self {
        Self { examples, ..self }
    }

    /// Makes counterexamples that hide the target, of about `size` nodes where the semantics leaves room.
    ///
    /// Different variables get equal values, those values use the target's own labels, spare children look
    /// like their siblings, and unordered children are shuffled. A counterexample is given again for as long
    /// as it stays one.
    pub fn with_awkward(self, size: usize, seed: u64) -> Self {
        Self { awkward: Some(Awkward::new(size, seed)), ..self }
    }

    /// An instance of `holds` that `lacks` misses, if there is one.
    fn difference(
        &mut self,
        terms: &mut Terms,
        holds: &[Term],
        lacks: &[Term],
    ) -> Result<Option<Term>, OracleError> {
        for &example in self.examples.iter().chain(&self.last) {
            if !self.matcher.covers(terms, lacks, example)? && self.matcher.covers(terms, holds, example)? {
                return Ok(Some(example));
            }
        }
        let first = self.awkward.as_mut().map_or(0, |awkward| awkward.index(holds.len()));
        for &tree in holds[first..].iter().chain(&holds[..first]) {
            if self.matcher.covers(terms, lacks, tree)? {
                continue;
            }
            if let Some(awkward) = &mut self.awkward {
                for attempt in 0..ATTEMPTS {
                    let instance = awkward.instance(terms, &self.matcher, tree, attempt >= ATTEMPTS / 2);
                    if !self.matcher.covers(terms, lacks, instance)? {
                        self.last = Some(instance);
                        return Ok(Some(instance));
                    }
                }
            }
            return Ok(Some(terms.freeze(tree)));
        }
        Ok(None)
    }
}

impl MembershipOracle for TargetTeacher {
    fn member(&mut self, terms: &mut Terms, tree: Term) -> Result<bool, OracleError> {
        self.subset(terms, &tree)
    }
}

impl SubsetOracle for TargetTeacher {
    fn subset(&mut self, terms: &mut Terms, pattern: &Term) -> Result<bool, OracleError> {
        Ok(self.matcher.covers(terms, &self.target, *pattern)?)
    }
}

impl SupersetOracle for TargetTeacher {
    fn superset(&mut self, terms: &mut Terms, forest: &[Term]) -> Result<bool, OracleError> {
        for &tree in &self.target {
            if !self.matcher.covers(terms, forest, tree)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl WitnessOracle for TargetTeacher {
    fn witness(&mut self, terms: &mut Terms, forest: &[Term]) -> Result<Option<Term>, OracleError> {
        self.difference(terms, &self.target.clone(), forest)
    }
}

impl EquivalenceOracle for TargetTeacher {
    fn counterexample(
        &mut self,
        terms: &mut Terms,
        forest: &[Term],
    ) -> Result<Option<Counterexample>, OracleError> {
        if let Some(instance) = self.witness(terms, forest)? {
            return Ok(Some(Counterexample { instance, positive: true }));
        }
        let negative = self.difference(terms, forest, &self.target.clone())?;
        Ok(negative.map(|instance| Counterexample { instance, positive: false }))
    }
}
