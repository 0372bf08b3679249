//! Matching tree patterns whose children may be unordered.
//!
//! With every variable taken as a wildcard, matching is polynomial: [`pairing`] finds which nodes can fit
//! which, by bipartite matching. If occurrences of a variable then disagree, [`search`] branches on that
//! variable's value. It never branches on positions, so it never tries equal siblings twice.

mod assignment;
mod pairing;
mod search;
mod semantics;

pub use self::semantics::Semantics;

use self::pairing::Pairing;
use self::semantics::Shapes;
use super::{General, Specific, subsumes};
use crate::Meter;
use crate::collections::{HashMap, IndexMap};
use crate::term::{Substitution, Symbol, Term, Terms};
use crate::{Budget, Unknown};

/// Past this many literals in its compiled clauses, a matcher forgets them, so that a long run of matches stays small.
const MAX_LITERALS: usize = 1 << 17;

/// Matches patterns against trees. A tree's own variables count as constants, so this also tests whether
/// one pattern subsumes another.
///
/// A matcher remembers the shapes of the terms that it has seen, so it serves one [`Terms`] store.
///
/// ```
/// use hornwood::pattern::{Matcher, Semantics};
///
/// let mut terms = hornwood::term::Terms::new();
/// let mut matcher = Matcher::new(Semantics::Ordered).with_label(terms.symbol("plus"), Semantics::Onto);
/// let pattern = terms.parse("plus(X, minus(Y, X))")?;
/// let (cancels, stays) = (terms.parse("plus(minus(b, a), a)")?, terms.parse("plus(minus(a, b), a)")?);
/// let theta = matcher.find(&mut terms, pattern, cancels)?.unwrap();
/// assert_eq!(theta.get(1), Some(terms.atom("b")));
/// assert!(!matcher.matches(&mut terms, pattern, stays)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Matcher {
    shapes: Shapes,
    budget: Budget,
    /// Each pattern with [`wildcard`] for its single-use variables, which makes more siblings equal.
    skeletons: HashMap<Term, Term>,
    pairing: Pairing,
    /// Patterns that have been compiled for [`Semantics::Clausal`], and their literals in all.
    clauses: HashMap<Term, General>,
    literals: usize,
}

impl Matcher {
    /// A matcher with one semantics for all labels.
    pub fn new(semantics: Semantics) -> Self {
        let (budget, skeletons, pairing, clauses) = Default::default();
        Self { shapes: Shapes::new(semantics), budget, skeletons, pairing, clauses, literals: 0 }
    }

    /// Gives the children of nodes with this label a semantics of their own.
    pub fn with_label(self, label: Symbol, semantics: Semantics) -> Self {
        Self { shapes: self.shapes.with_label(label, semantics), ..self }
    }

    /// Limits the work of each match.
    pub fn with_budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// A substitution that makes `pattern` fit `tree`, if there is one.
    ///
    /// A variable whose occurrences meet different subtrees gets the smallest tree that fits them all.
    pub fn find(
        &mut self,
        terms: &mut Terms,
        pattern: Term,
        tree: Term,
    ) -> Result<Option<Substitution>, Unknown> {
        match self.shapes.uniform() {
            Some(Semantics::Ordered) => return Ok(Substitution::matching(terms, pattern, tree)),
            Some(Semantics::Clausal) => return subsumes(terms, pattern, tree, &self.budget),
            _ if !self.matches(terms, pattern, tree)? => return Ok(None),
            _ => {}
        }
        let mut values = HashMap::default();
        for (variable, subtree) in self.pairing.bindings(terms, pattern, self.skeletons[&pattern]) {
            let value = values.entry(variable).or_insert(subtree);
            if *value != subtree {
                *value = self.shapes.key(terms, subtree);
            }
        }
        Ok(Some(terms.variables(pattern).into_iter().map(|variable| (variable, values[&variable])).collect()))
    }

    /// Whether `pattern` matches `tree`.
    pub fn matches(&mut self, terms: &mut Terms, pattern: Term, tree: Term) -> Result<bool, Unknown> {
        self.covers(terms, &[pattern], tree)
    }

    /// Whether some pattern of `forest` matches `tree`.
    pub fn covers(&mut self, terms: &mut Terms, forest: &[Term], tree: Term) -> Result<bool, Unknown> {
        Ok(self.first_match(terms, forest, tree)?.is_some())
    }

    /// The first pattern of `forest` that is found to match `tree`.
    pub(crate) fn first_match(
        &mut self,
        terms: &mut Terms,
        forest: &[Term],
        tree: Term,
    ) -> Result<Option<Term>, Unknown> {
        let (meter, mut specific, mut otherwise) = (Meter::new(&self.budget), None, Ok(None));
        for &pattern in forest {
            meter.allow(self.budget.steps);
            let answer = match self.shapes.uniform() {
                Some(Semantics::Ordered) => Ok(Substitution::matching(terms, pattern, tree).is_some()),
                Some(Semantics::Clausal) => {
                    let specific = specific.get_or_insert_with(|| Specific::new(terms, tree));
                    self.clause(terms, pattern).subsumes(terms, specific, &meter)
                }
                _ => self.pair(terms, pattern, tree, &meter),
            };
            match answer {
                Ok(true) => return Ok(Some(pattern)),
                Ok(false) => {}
                Err(cause) => otherwise = Err(cause),
            }
        }
        otherwise
    }

    fn clause(&mut self, terms: &Terms, pattern: Term) -> &General {
        if self.literals > MAX_LITERALS {
            (self.clauses, self.literals) = Default::default();
        }
        self.clauses.entry(pattern).or_insert_with(|| {
            self.literals += 1 + terms.args(pattern).len();
            General::new(terms, pattern)
        })
    }

    /// Whether `pattern` matches `tree`. If so, [`Self::pairing`] shows how.
    fn pair(&mut self, terms: &mut Terms, pattern: Term, tree: Term, meter: &Meter) -> Result<bool, Unknown> {
        let skeleton = *self.skeletons.entry(pattern).or_insert_with(|| skeleton(terms, pattern));
        Ok(self.pairing.build(terms, &mut self.shapes, skeleton, tree, meter)?
            && search::agree(terms, &self.shapes, &mut self.pairing, skeleton, meter)?)
    }

    /// How the children of `node` correspond; never [`Semantics::Clausal`].
    pub(crate) fn semantics_at(&self, terms: &Terms, node: Term, at_root: bool) -> Semantics {
        self.shapes.semantics(label(terms, node), at_root)
    }

    /// A term that is equal for two subtrees exactly when one variable can stand for both.
    pub(crate) fn key(&mut self, terms: &mut Terms, subtree: Term) -> Term {
        self.shapes.key(terms, subtree)
    }
}

/// A node without its children.
#[inline]
pub(crate) fn label(terms: &Terms, node: Term) -> Term {
    terms.parts(node).map_or(node, |(name, _)| Term::atom(name))
}

/// The variable with the highest number, so that it sorts last.
fn wildcard() -> Term {
    Term::var((1 << 29) - 1)
}

/// How often each variable occurs.
fn occurrences(terms: &Terms, pattern: Term) -> IndexMap<usize, usize> {
    let mut counts = IndexMap::default();
    for variable in terms.subterms(pattern).filter_map(Term::as_var) {
        *counts.entry(variable).or_default() += 1;
    }
    counts
}

/// Numbers the repeated variables from zero, and replaces the others with the wildcard.
fn skeleton(terms: &mut Terms, pattern: Term) -> Term {
    let mut repeated = occurrences(terms, pattern);
    repeated.retain(|_, count| *count > 1);
    terms.map_variables(pattern, |_, variable| repeated.get_index_of(&variable).map_or(wildcard(), Term::var))
}
