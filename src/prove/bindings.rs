//! Variable bindings and unification, by structure sharing: no term is copied to run a clause.

use super::Halt;
use crate::Deadline;
use crate::term::{Term, Terms, Unfolded, View};

/// A term whose variable `n` lives in slot `env + n`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cell {
    pub term: Term,
    pub env: u32,
}

impl Cell {
    /// A ground term, or one that [`Bindings::resolve`] gave, whose variables are numbered by slot.
    #[inline]
    pub fn of(term: Term) -> Self {
        Self { term, env: 0 }
    }

    /// A subterm of this cell's term.
    #[inline]
    pub fn part(self, term: Term) -> Self {
        Self { term, env: self.env }
    }

    #[inline]
    fn slot(self) -> Option<usize> {
        self.term.as_var().map(|number| self.env as usize + number)
    }
}

/// Counts steps. Walking a term is charged too, because unification can make it cyclic.
#[derive(Debug)]
pub(super) struct Meter {
    pub used: u64,
    pub limit: u64,
    pub deadline: Deadline,
}

impl Meter {
    #[inline]
    pub fn charge(&mut self, steps: usize) -> Result<(), Halt> {
        const CHECK_BITS: u32 = 14;
        let before = self.used;
        self.used = before.saturating_add(steps as u64);
        if self.used > self.limit {
            return Err(Halt::OutOfSteps);
        }
        if before >> CHECK_BITS != self.used >> CHECK_BITS {
            self.deadline.check()?;
        }
        Ok(())
    }
}

/// A point to which bindings can be undone.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Mark {
    slots: u32,
    trail: u32,
}

#[derive(Debug)]
pub(super) struct Bindings {
    /// An unbound slot holds its own variable.
    slots: Vec<Cell>,
    trail: Vec<u32>,
    pairs: Vec<(Cell, Cell)>,
    pub meter: Meter,
}

impl Bindings {
    pub fn new(meter: Meter) -> Self {
        Self { slots: vec![], trail: vec![], pairs: vec![], meter }
    }

    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Makes `count` unbound slots, and returns the first.
    #[inline]
    pub fn allocate(&mut self, count: usize) -> u32 {
        let env = self.slots.len();
        self.slots.extend((env..env + count).map(|slot| Cell::of(Term::var(slot))));
        env as u32
    }

    /// The term with new variables.
    pub fn instantiate(&mut self, terms: &Terms, term: Term) -> Cell {
        Cell { term, env: self.allocate(terms.variable_bound(term)) }
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark { slots: self.slots.len() as u32, trail: self.trail.len() as u32 }
    }

    #[inline]
    pub fn undo(&mut self, mark: Mark) {
        for slot in self.trail.drain(mark.trail as usize..) {
            self.slots[slot as usize] = Cell::of(Term::var(slot as usize));
        }
        self.slots.truncate(mark.slots as usize);
    }

    /// Follows bindings to a term that is no variable, or to an unbound one.
    #[inline]
    pub fn deref(&self, mut cell: Cell) -> Cell {
        while let Some(slot) = cell.slot() {
            cell = self.slots[slot];
            if cell.slot() == Some(slot) {
                break;
            }
        }
        cell
    }

    #[inline]
    fn bind(&mut self, slot: usize, value: Cell) {
        self.slots[slot] = value;
        self.trail.push(slot as u32);
    }

    /// Unifies with no occurs check, as Prolog does. After failure, the caller undoes any bindings.
    #[inline]
    pub fn unify(&mut self, terms: &Terms, mut left: Cell, mut right: Cell) -> Result<bool, Halt> {
        self.pairs.clear();
        loop {
            (left, right) = (self.deref(left), self.deref(right));
            match (left.slot(), right.slot()) {
                (Some(a), Some(b)) if a == b => {}
                (Some(a), Some(b)) if a < b => self.bind(b, left),
                (Some(a), _) => self.bind(a, right),
                (_, Some(b)) => self.bind(b, left),
                _ if left.term.is_ground() && right.term.is_ground() => {
                    if left.term != right.term {
                        return Ok(false);
                    }
                }
                _ => match (terms.parts(left.term), terms.parts(right.term)) {
                    (Some((f, xs)), Some((g, ys))) if f == g && xs.len() == ys.len() => {
                        self.meter.charge(1)?;
                        self.pairs
                            .extend(xs.iter().zip(ys).rev().map(|(&x, &y)| (left.part(x), right.part(y))));
                    }
                    _ => return Ok(false),
                },
            }
            let Some(next) = self.pairs.pop() else { return Ok(true) };
            (left, right) = next;
        }
    }

    /// The term with its bindings filled in. Its variables are numbered by slot.
    #[inline]
    pub fn resolve(&mut self, terms: &mut Terms, cell: Cell) -> Result<Term, Halt> {
        const MAX_NODES: usize = 1 << 24;
        let cell = self.deref(cell);
        if cell.term.is_ground() {
            return Ok(cell.term);
        }
        let mut nodes = 0;
        terms.try_unfold(cell, |terms, cell, children| {
            let cell = self.deref(cell);
            match terms.view(cell.term) {
                View::Compound(name, args) if !cell.term.is_ground() => {
                    self.meter.charge(1)?;
                    nodes += args.len();
                    children.extend(args.iter().map(|&arg| cell.part(arg)));
                    if nodes > MAX_NODES { Err(Halt::OutOfMemory) } else { Ok(Unfolded::Node(name)) }
                }
                _ => Ok(Unfolded::Leaf(cell.term)),
            }
        })
    }

    /// A copy that outlives backtracking: resolved, with variables numbered from zero.
    pub fn snapshot(&mut self, terms: &mut Terms, cell: Cell) -> Result<Term, Halt> {
        let term = self.resolve(terms, cell)?;
        Ok(if term.is_ground() { term } else { terms.renumber(term) })
    }
}
