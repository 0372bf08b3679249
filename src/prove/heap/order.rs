//! Walks that only read: the standard order of terms, and their variables.

use std::cmp::Ordering;
use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::{Cell, Heap, Tag, check_size};
use crate::Unknown;
use crate::term::{Number, Terms};

impl Heap {
    /// Prolog's standard order, with variables ordered by age.
    #[inline]
    pub fn compare(&self, terms: &Terms, left: Cell, right: Cell) -> Result<Ordering, Unknown> {
        self.compare_with(terms, left, right, |waiting| check_size(4 * waiting).and(self.meter.charge(1)))
    }

    /// Whether the terms are identical.
    #[inline]
    pub fn same(&self, terms: &Terms, left: Cell, right: Cell) -> Result<bool, Unknown> {
        let (left, right) = (self.deref(left), self.deref(right));
        let both_stored = left.tag() == Tag::Stored && right.tag() == Tag::Stored;
        if both_stored || !left.is_compound() || !right.is_compound() {
            return Ok(left == right);
        }
        Ok(self.compare(terms, left, right)?.is_eq())
    }

    /// Calls `descend`, with the number of pairs that wait, before it enters two compound terms.
    #[inline]
    pub fn compare_with<E>(
        &self,
        terms: &Terms,
        left: Cell,
        right: Cell,
        descend: impl Fn(usize) -> Result<(), E>,
    ) -> Result<Ordering, E> {
        let (mut left, mut right) = (self.deref(left), self.deref(right));
        if let Some(order) = self.compare_outermost(terms, left, right) {
            return Ok(order);
        }
        // Pairs of compound terms, each with the next argument to compare.
        let mut waiting: SmallVec<[(Cell, Cell, usize); 8]> = SmallVec::new();
        let mut index = 0;
        loop {
            if index == 0 {
                descend(waiting.len())?;
            }
            let last = index + 1 == self.key(terms, left).low();
            let args = (self.arg(terms, left, index), self.arg(terms, right, index));
            (left, right, index) = match self.compare_outermost(terms, args.0, args.1) {
                Some(Ordering::Equal) if last => match waiting.pop() {
                    Some(next) => next,
                    None => return Ok(Ordering::Equal),
                },
                Some(Ordering::Equal) => (left, right, index + 1),
                Some(order) => return Ok(order),
                None => {
                    if !last {
                        waiting.push((left, right, index + 1));
                    }
                    (args.0, args.1, 0)
                }
            };
        }
    }

    /// Gives no verdict if that depends on the arguments.
    #[inline]
    fn compare_outermost(&self, terms: &Terms, left: Cell, right: Cell) -> Option<Ordering> {
        if let (Some(left), Some(right)) = (left.as_int(), right.as_int()) {
            return Some(left.cmp(&right));
        }
        Some(match (left.tag(), right.tag()) {
            _ if left == right => Ordering::Equal,
            (Tag::Ref, Tag::Ref) => left.address().cmp(&right.address()),
            (Tag::Ref, _) => Ordering::Less,
            (_, Tag::Ref) => Ordering::Greater,
            (Tag::Constant, Tag::Constant) => terms.compare(left.term(), right.term()),
            _ if left.is_compound() && right.is_compound() => {
                let (f, g) = (self.key(terms, left), self.key(terms, right));
                if f == g {
                    return None;
                }
                let (f, g) = (f.functor(), g.functor());
                (f.arity, terms.name(f.name), f.name).cmp(&(g.arity, terms.name(g.name), g.name))
            }
            _ => match (left.as_number(terms), right.as_number(terms)) {
                (Some(Number::Int(a)), Some(Number::Int(b))) => a.cmp(&b),
                (Some(a), Some(b)) => {
                    let is_int = |number| matches!(number, Number::Int(_));
                    a.to_f64().total_cmp(&b.to_f64()).then(is_int(a).cmp(&is_int(b)))
                }
                (a, b) => (a.is_none(), left.is_compound()).cmp(&(b.is_none(), right.is_compound())),
            },
        })
    }

    /// Visits each occurrence of a variable, from left to right, until `visit` breaks. Returns whether it did.
    pub fn find_variable(
        &self,
        terms: &Terms,
        term: Cell,
        mut visit: impl FnMut(Cell) -> ControlFlow<()>,
    ) -> Result<bool, Unknown> {
        let mut waiting: SmallVec<[Cell; 16]> = SmallVec::new();
        waiting.push(self.deref(term));
        while let Some(cell) = waiting.pop() {
            if cell.is_ref() && visit(cell).is_break() {
                return Ok(true);
            } else if cell.is_pointer() {
                self.meter.charge(1)?;
                check_size(2 * waiting.len())?;
                self.args(terms, cell).rev().filter(|arg| arg.is_pointer()).for_each(|arg| waiting.push(arg));
            }
        }
        Ok(false)
    }
}
