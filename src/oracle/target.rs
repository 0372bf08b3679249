//! A teacher that holds the target.

use super::{Counterexample, EquivalenceOracle, OracleError, SubsetOracle};
use crate::pattern::{Budget, subsumes};
use crate::term::{Term, Terms};

/// A teacher that holds a target forest of clausal trees, and answers exactly.
#[derive(Clone, Debug)]
pub struct TargetTeacher {
    target: Vec<Term>,
    examples: Vec<Term>,
    budget: Budget,
}

impl TargetTeacher {
    /// A teacher of `target`.
    pub fn new(target: Vec<Term>) -> Self {
        Self { target, examples: vec![], budget: Budget::default() }
    }

    /// Offers these instances as counterexamples, in order, before it makes any of its own.
    pub fn with_examples(self, examples: Vec<Term>) -> Self {
        Self { examples, ..self }
    }

    fn covers(&self, terms: &Terms, forest: &[Term], tree: Term) -> Result<bool, OracleError> {
        for &general in forest {
            if subsumes(terms, general, tree, &self.budget)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl SubsetOracle for TargetTeacher {
    fn subset(&mut self, terms: &mut Terms, pattern: &Term) -> Result<bool, OracleError> {
        self.covers(terms, &self.target, *pattern)
    }
}

impl EquivalenceOracle for TargetTeacher {
    fn counterexample(
        &mut self,
        terms: &mut Terms,
        forest: &[Term],
    ) -> Result<Option<Counterexample>, OracleError> {
        for &tree in self.examples.iter().chain(&self.target).chain(forest) {
            let positive = self.covers(terms, &self.target, tree)?;
            if positive != self.covers(terms, forest, tree)? {
                return Ok(Some(Counterexample { instance: terms.freeze(tree), positive }));
            }
        }
        Ok(None)
    }
}
