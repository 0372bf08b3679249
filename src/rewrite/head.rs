//! Dense numbers for function symbols, which the private forms of terms use.

use crate::collections::IndexSet;
use crate::term::{Functor, Term, Terms};

/// The root of a term. Numbers and strings are constants like any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Head {
    Leaf(Term),
    Compound(Functor),
}

impl Head {
    fn of(terms: &Terms, term: Term) -> Self {
        terms.functor(term).filter(|_| term.is_compound()).map_or(Self::Leaf(term), Self::Compound)
    }
}

/// The roots of terms, numbered from zero in order of appearance.
#[derive(Clone, Debug, Default)]
pub(super) struct Heads(IndexSet<Head>);

impl Heads {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The number of the term's root.
    pub fn number(&mut self, terms: &Terms, term: Term) -> u32 {
        self.0.insert_full(Head::of(terms, term)).0 as u32
    }

    /// The number of the term's root, if it has one.
    pub fn find(&self, terms: &Terms, term: Term) -> Option<usize> {
        self.0.get_index_of(&Head::of(terms, term))
    }

    /// Forgets all but the first `len` heads.
    pub fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }

    #[inline]
    pub fn arity(&self, head: u32) -> usize {
        match self.0[head as usize] {
            Head::Leaf(_) => 0,
            Head::Compound(functor) => functor.arity,
        }
    }

    /// A constant as it is written, or `name/arity`.
    pub fn describe(&self, terms: &Terms, head: u32) -> String {
        match self.0[head as usize] {
            Head::Leaf(term) => terms.display(term).to_string(),
            Head::Compound(functor) => terms.indicator(functor),
        }
    }

    /// The term with this root and these arguments.
    pub fn apply(&self, terms: &mut Terms, head: u32, args: &[Term]) -> Term {
        match self.0[head as usize] {
            Head::Leaf(term) => term,
            Head::Compound(functor) => terms.compound(functor.name, args),
        }
    }
}
