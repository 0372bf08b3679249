//! Substitutions, and one-way matching of ordered terms.

use smallvec::{SmallVec, smallvec};

use super::{Term, Terms};
use crate::collections::IndexMap;

/// A map from variables, by number, to terms.
///
/// ```
/// use hornwood::term::{Substitution, Terms};
///
/// let mut terms = Terms::new();
/// let (pattern, tree) = (terms.parse("f(X, g(X))")?, terms.parse("f(a, g(a))")?);
/// let theta = Substitution::matching(&terms, pattern, tree).unwrap();
/// assert_eq!(theta.apply(&mut terms, pattern), tree);
/// # Ok::<(), hornwood::syntax::Diagnostics>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Substitution(IndexMap<usize, Term>);

impl Substitution {
    /// The substitution that turns `pattern` into `term`, whose own variables count as constants.
    pub fn matching(terms: &Terms, pattern: Term, term: Term) -> Option<Self> {
        let mut theta = Self::default();
        terms
            .matches(pattern, term, |number, value| *theta.0.entry(number).or_insert(value) == value)
            .then_some(theta)
    }

    /// The value of a variable.
    pub fn get(&self, variable: usize) -> Option<Term> {
        self.0.get(&variable).copied()
    }

    /// The variables and their values, in the order in which they were bound.
    pub fn iter(&self) -> impl Iterator<Item = (usize, Term)> {
        self.0.iter().map(|(&variable, &value)| (variable, value))
    }

    /// Replaces all the bound variables of `term` at once.
    pub fn apply(&self, terms: &mut Terms, term: Term) -> Term {
        terms.map_variables(term, |_, number| self.get(number).unwrap_or(Term::var(number)))
    }
}

impl FromIterator<(usize, Term)> for Substitution {
    fn from_iter<I: IntoIterator<Item = (usize, Term)>>(bindings: I) -> Self {
        Self(bindings.into_iter().collect())
    }
}

impl Terms {
    /// Whether `term` has the shape of `pattern`, and `bind` accepts what each variable meets, from left to right.
    #[inline]
    pub(crate) fn matches(
        &self,
        pattern: Term,
        term: Term,
        mut bind: impl FnMut(usize, Term) -> bool,
    ) -> bool {
        let mut pairs: SmallVec<[_; 8]> = smallvec![(pattern, term)];
        while let Some((pattern, term)) = pairs.pop() {
            let fits = match (pattern.as_var(), self.parts(pattern), self.parts(term)) {
                _ if pattern.is_ground() => pattern == term,
                (Some(number), ..) => bind(number, term),
                (_, Some((f, xs)), Some((g, ys))) if f == g && xs.len() == ys.len() => {
                    pairs.extend(xs.iter().copied().zip(ys.iter().copied()).rev());
                    true
                }
                _ => false,
            };
            if !fits {
                return false;
            }
        }
        true
    }
}
