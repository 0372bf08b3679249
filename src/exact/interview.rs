//! What stands between every learner and its teacher: it saves questions, checks answers and bounds the run.

use super::Unfinished;
use super::memory::Memory;
use crate::collections::HashMap;
use crate::oracle::{
    Contradiction, Counterexample, EquivalenceOracle, OracleError, ReplyError, SubsetOracle, SupersetOracle,
    WitnessOracle,
};
use crate::pattern::{Matcher, Semantics};
use crate::term::{Term, Terms};
use crate::{Budget, Unknown};

/// A teacher whose target is outside the learner's class can go on giving counterexamples for ever.
const MAX_TREES: usize = 4096;
/// Every query stays in the store of terms, so this bounds memory as well as time.
const MAX_NODES: usize = 50_000_000;
/// The most pairs of literals that a counterexample and a clausal tree may have.
const MAX_PRODUCT: usize = 4_000_000;
/// The learner's own matches only save or check answers, so it gives up on hard ones.
const STEPS: u64 = 20_000_000;

pub(super) struct Interview<'a, T> {
    teacher: &'a mut T,
    semantics: Semantics,
    pub matcher: Matcher,
    memory: Memory,
    /// Each pattern tried so far, with its variables in order, and the nodes in them all.
    tried: HashMap<Term, Term>,
    nodes: usize,
}

/// Runs a learner that builds a forest in place, so that a failure can hand the forest back.
pub(super) fn conduct<T>(
    terms: &mut Terms,
    teacher: &mut T,
    semantics: Semantics,
    learn: impl FnOnce(&mut Terms, &mut Interview<T>, &mut Vec<Term>) -> Result<(), OracleError>,
) -> Result<Vec<Term>, Unfinished> {
    let mut forest = vec![];
    let result = learn(terms, &mut Interview::new(teacher, semantics), &mut forest);
    let hypothesis = forest.into_iter().map(|tree| terms.renumber(tree)).collect();
    match result {
        Ok(()) => Ok(hypothesis),
        Err(cause) => Err(Unfinished { cause, hypothesis }),
    }
}

pub(super) fn contradiction(terms: &Terms, kind: fn(String) -> Contradiction, tree: Term) -> OracleError {
    kind(terms.display(tree).to_string()).into()
}

impl<'a, T> Interview<'a, T> {
    pub fn new(teacher: &'a mut T, semantics: Semantics) -> Self {
        let matcher = Matcher::new(semantics).with_budget(Budget::of(STEPS));
        Self {
            teacher,
            semantics,
            matcher,
            memory: Memory::new(semantics),
            tried: HashMap::default(),
            nodes: 0,
        }
    }

    fn charge(&mut self, nodes: usize) -> Result<(), Unknown> {
        self.nodes += nodes;
        if self.nodes > MAX_NODES {
            return Err(Unknown::TooLarge("the patterns tried have come to over 50 million nodes"));
        }
        Ok(())
    }

    /// A query's patterns, with their variables in order.
    fn admit(&mut self, terms: &mut Terms, forest: &[Term]) -> Result<Vec<Term>, Unknown> {
        let mut nodes = forest.len();
        let renumber = |&tree: &Term| {
            *self.tried.entry(tree).or_insert_with(|| {
                nodes += terms.subterms(tree).count();
                terms.renumber(tree)
            })
        };
        let forest = forest.iter().map(renumber).collect();
        self.charge(nodes).map(|()| forest)
    }

    /// False if `pattern` surely misses `example`, which takes no query to tell.
    pub fn may_match(&mut self, terms: &mut Terms, pattern: Term, example: Term) -> Result<bool, Unknown> {
        self.charge(terms.subterms(pattern).count())?;
        Ok(self.matcher.matches(terms, pattern, example) != Ok(false))
    }

    /// Fails if a counterexample is plainly none.
    fn check(
        &mut self,
        terms: &mut Terms,
        forest: &[Term],
        found: &Counterexample,
    ) -> Result<(), OracleError> {
        let &Counterexample { instance, positive } = found;
        let fault = match (positive, self.matcher.covers(terms, forest, instance)) {
            _ if !instance.is_ground() => return Err(ReplyError::Variables.into()),
            (true, Ok(true)) => Contradiction::Matched,
            (false, Ok(false)) => Contradiction::Unmatched,
            (true, _) if !self.memory.add_example(terms, instance) => Contradiction::Excluded,
            _ => return Ok(()),
        };
        Err(contradiction(terms, fault, instance))
    }
}

impl<T: EquivalenceOracle> Interview<'_, T> {
    /// A checked counterexample of either sign.
    pub fn disagreement(
        &mut self,
        terms: &mut Terms,
        forest: &[Term],
    ) -> Result<Option<Counterexample>, OracleError> {
        if forest.len() > MAX_TREES {
            return Err(Unknown::TooLarge(
                "the hypothesis has over 4,096 trees; is the target in this class?",
            )
            .into());
        }
        let forest = self.admit(terms, forest)?;
        let found = self.teacher.counterexample(terms, &forest)?;
        found.iter().try_for_each(|found| self.check(terms, &forest, found))?;
        Ok(found)
    }
}

/// For learners whose hypothesis stays inside the target, so that every counterexample is positive.
impl<T: EquivalenceOracle> EquivalenceOracle for Interview<'_, T> {
    fn counterexample(
        &mut self,
        terms: &mut Terms,
        forest: &[Term],
    ) -> Result<Option<Counterexample>, OracleError> {
        let Some(found) = self.disagreement(terms, forest)? else { return Ok(None) };
        if !found.positive {
            return Err(contradiction(terms, Contradiction::Retracted, found.instance));
        }
        let pairs = |&tree: &Term| terms.args(tree).len() * terms.args(found.instance).len();
        if self.semantics == Semantics::Clausal && forest.iter().map(pairs).any(|pairs| pairs > MAX_PRODUCT) {
            return Err(Unknown::TooLarge("a product would have over 4 million literals").into());
        }
        Ok(Some(found))
    }
}

impl<T: SubsetOracle> SubsetOracle for Interview<'_, T> {
    fn subset(&mut self, terms: &mut Terms, pattern: &Term) -> Result<bool, OracleError> {
        let pattern = self.admit(terms, &[*pattern])?[0];
        self.memory.recall_or(terms, pattern, |terms| self.teacher.subset(terms, &pattern))
    }
}

impl<T: SupersetOracle> SupersetOracle for Interview<'_, T> {
    fn superset(&mut self, terms: &mut Terms, forest: &[Term]) -> Result<bool, OracleError> {
        let forest = self.admit(terms, forest)?;
        self.teacher.superset(terms, &forest)
    }
}

impl<T: WitnessOracle> WitnessOracle for Interview<'_, T> {
    fn witness(&mut self, terms: &mut Terms, forest: &[Term]) -> Result<Option<Term>, OracleError> {
        let forest = self.admit(terms, forest)?;
        let Some(instance) = self.teacher.witness(terms, &forest)? else { return Ok(None) };
        self.check(terms, &forest, &Counterexample { instance, positive: true })?;
        Ok(Some(instance))
    }
}
