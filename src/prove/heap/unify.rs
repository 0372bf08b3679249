//! Unification, with no occurs check, as in Prolog.

use super::{Cell, Heap, Tag, check_size};
use crate::Unknown;
use crate::term::Terms;

impl Heap {
    /// After failure, the caller undoes any bindings.
    #[inline(always)]
    pub fn unify(&mut self, terms: &Terms, left: Cell, right: Cell) -> Result<bool, Unknown> {
        let (left, right) = (self.deref(left), self.deref(right));
        match self.unify_outermost(left, right) {
            Some(unified) => Ok(unified),
            None => self.unify_compounds(terms, left, right),
        }
    }

    /// Whether the terms would unify. It binds nothing.
    pub fn unifiable(&mut self, terms: &Terms, left: Cell, right: Cell) -> Result<bool, Unknown> {
        self.try_unify(terms, left, right, false)
    }

    /// Unifies the terms, or leaves them as they were.
    pub fn unify_or_undo(&mut self, terms: &Terms, left: Cell, right: Cell) -> Result<bool, Unknown> {
        self.try_unify(terms, left, right, true)
    }

    #[inline]
    fn try_unify(&mut self, terms: &Terms, left: Cell, right: Cell, keep: bool) -> Result<bool, Unknown> {
        let (mark, boundary) = (self.mark(), self.boundary);
        self.guard(mark);
        let unified = self.unify(terms, left, right);
        if !keep || unified != Ok(true) {
            self.undo(mark);
        }
        self.boundary = boundary;
        unified
    }

    /// Gives no verdict if that depends on the arguments.
    #[inline(always)]
    fn unify_outermost(&mut self, left: Cell, right: Cell) -> Option<bool> {
        if left == right {
            return Some(true);
        }
        // The younger variable is bound to the older, which keeps their order and spares the trail.
        if left.is_ref() && !(right.is_ref() && right.address() > left.address()) {
            self.bind(left, right);
        } else if right.is_ref() {
            self.bind(right, left);
        } else {
            let both_stored = left.tag() == Tag::Stored && right.tag() == Tag::Stored;
            return (both_stored || !left.is_compound() || !right.is_compound()).then_some(false);
        }
        Some(true)
    }

    #[inline(never)]
    fn unify_compounds(&mut self, terms: &Terms, mut left: Cell, mut right: Cell) -> Result<bool, Unknown> {
        self.pairs.clear();
        loop {
            if left.tag() == Tag::Stored {
                (left, right) = (right, left);
            }
            let (header, earlier) = (self.key(terms, left), self.pairs.len());
            let first = left.address() + usize::from(left.tag() == Tag::Struct);
            let unified = if let Some(other) = self.first_arg(right, header) {
                (0..header.low())
                    .all(|index| self.unify_or_defer(self.at(first + index), self.at(other + index)))
            } else {
                right.tag() == Tag::Stored
                    && self.key(terms, right) == header
                    && (first..)
                        .zip(terms.args(right.term()))
                        .all(|(address, &arg)| self.unify_or_defer(self.at(address), Cell::of(terms, arg)))
            };
            if !unified {
                return Ok(false);
            }
            self.meter.charge(1)?;
            if self.pairs.len() > earlier + 1 {
                // The first argument goes first, so that a long list leaves nothing waiting.
                self.pairs[earlier..].reverse();
                check_size(4 * self.pairs.len())?;
            }
            let Some(next) = self.pairs.pop() else { return Ok(true) };
            (left, right) = next;
        }
    }

    #[inline(always)]
    fn unify_or_defer(&mut self, left: Cell, right: Cell) -> bool {
        let (left, right) = (self.deref(left), self.deref(right));
        self.unify_outermost(left, right).unwrap_or_else(|| {
            self.pairs.push((left, right));
            true
        })
    }
}
