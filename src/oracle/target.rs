//! A teacher that holds the target.

use super::awkward::Awkward;
use super::{
    Counterexample, EquivalenceOracle, MembershipOracle, OracleError, SubsetOracle, SupersetOracle,
    WitnessOracle,
};
use crate::Unknown;
use crate::collections::{HashMap, HashSet};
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
    /// For each tree that has been covered, the pattern that last did it. Most stay from one query to the next.
    covering: HashMap<Term, Term>,
}

impl TargetTeacher {
    /// A teacher of `target`, as `matcher` reads it.
    pub fn new(matcher: Matcher, target: Vec<Term>) -> Self {
        Self { matcher, target, examples: vec![], awkward: None, last: None, covering: HashMap::default() }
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

    /// The first of `trees` that no pattern of `forest` subsumes.
    fn first_uncovered<'a>(
        &mut self,
        terms: &mut Terms,
        trees: impl IntoIterator<Item = &'a Term>,
        forest: &[Term],
    ) -> Result<Option<Term>, Unknown> {
        let patterns = HashSet::from_iter(forest);
        for &tree in trees {
            if !self.covering.get(&tree).is_some_and(|pattern| patterns.contains(pattern)) {
                let Some(pattern) = self.matcher.first_match(terms, forest, tree)? else {
                    return Ok(Some(tree));
                };
                self.covering.insert(tree, pattern);
            }
        }
        Ok(None)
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
        let Some(tree) = self.first_uncovered(terms, holds[first..].iter().chain(&holds[..first]), lacks)?
        else {
            return Ok(None);
        };
        if let Some(awkward) = &mut self.awkward {
            for attempt in 0..ATTEMPTS {
                let instance = awkward.instance(terms, &self.matcher, tree, attempt >= ATTEMPTS / 2);
                if !self.matcher.covers(terms, lacks, instance)? {
                    self.last = Some(instance);
                    return Ok(Some(instance));
                }
            }
        }
        Ok(Some(terms.freeze(tree)))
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
        Ok(self.first_uncovered(terms, &self.target.clone(), forest)?.is_none())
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
