//! The clauses of a predicate that changes, in chains by the values of their arguments.

use std::hash::{BuildHasher, Hasher};
use std::ops::Range;

use smallvec::SmallVec;

use super::facts::is_key;
use crate::collections::{FixedState, HashMap};
use crate::prove::heap::Cell;
use crate::term::Term;

/// The hash of a clause that has a variable in an indexed argument.
const ANY: u64 = 0;
/// Only this many arguments are indexed.
const INDEXED: usize = u16::BITS as usize;
/// Up to this many clauses need no index.
const FEW: usize = 4;
/// What ends a chain.
const NONE: Slot = Slot::MAX;

/// Where a clause is kept. It is used again once the clause is removed.
pub type Slot = u32;

#[derive(Debug)]
pub struct Clause {
    /// The arguments of the head, then the body.
    pub row: SmallVec<[Term; 4]>,
    /// The generations in which it is seen.
    pub seen: Range<u64>,
    /// Its place in the order of clauses.
    rank: i64,
}

/// Doubly linked chains of the clauses, one for each hash of the `known` arguments.
#[derive(Debug, Default)]
struct Index {
    known: u16,
    /// The first and the last of each chain.
    ends: HashMap<u64, [Slot; 2]>,
    /// What comes before and after each slot.
    links: Vec<[Slot; 2]>,
}

/// The next clause that may match a call in each of its two chains: that of its keys, and that of [`ANY`].
#[derive(Clone, Copy, Debug)]
pub struct Position {
    index: u16,
    next: [Slot; 2],
}

impl Position {
    pub fn is_end(self) -> bool {
        self.next == [NONE; 2]
    }
}

#[derive(Debug)]
pub struct Clauses {
    pub slots: Vec<Clause>,
    free: Vec<Slot>,
    /// The first is on no argument, so it has one chain of them all.
    indexes: Vec<Index>,
}

impl Index {
    fn hash(&self, arg: impl Fn(usize) -> Term) -> u64 {
        let mut hasher = FixedState::default().build_hasher();
        let known = (0..INDEXED - self.known.leading_zeros() as usize).filter(|at| self.known >> at & 1 == 1);
        for value in known.map(arg) {
            if !value.is_ground() {
                return ANY;
            }
            hasher.write_u32(value.raw());
        }
        hasher.finish() | 1
    }

    fn first(&self, hash: u64) -> Slot {
        self.ends.get(&hash).map_or(NONE, |ends| ends[0])
    }

    /// Puts a slot at the front of its chain if `side` is 0, and at the back if it is 1.
    fn insert(&mut self, row: &[Term], slot: Slot, side: usize) {
        let ends = self.ends.entry(self.hash(|at| row[at])).or_insert([NONE; 2]);
        let neighbour = std::mem::replace(&mut ends[side], slot);
        self.links.resize(self.links.len().max(slot as usize + 1), [NONE; 2]);
        self.links[slot as usize] = if side == 0 { [NONE, neighbour] } else { [neighbour, NONE] };
        *self.links.get_mut(neighbour as usize).map_or(&mut ends[1 - side], |links| &mut links[side]) = slot;
    }

    fn remove(&mut self, row: &[Term], slot: Slot) {
        let (hash, around) = (self.hash(|at| row[at]), self.links[slot as usize]);
        if around == [NONE; 2] {
            self.ends.remove(&hash);
        } else if let Some(ends) = self.ends.get_mut(&hash) {
            for side in 0..2 {
                let link = self.links.get_mut(around[side] as usize).map(|links| &mut links[1 - side]);
                *link.unwrap_or(&mut ends[side]) = around[1 - side];
            }
        }
    }
}

impl Clauses {
    pub fn new() -> Self {
        Self { slots: vec![], free: vec![], indexes: vec![Index::default()] }
    }

    /// Adds a clause before or after all others. Each change has a generation of its own.
    pub fn add(&mut self, row: &[Term], generation: u64, first: bool) {
        let rank = if first { -(generation as i64) } else { generation as i64 };
        let clause = Clause { row: row.into(), seen: generation..u64::MAX, rank };
        let slot = self.free.pop().unwrap_or(self.slots.len() as Slot);
        match self.slots.get_mut(slot as usize) {
            Some(place) => *place = clause,
            None => self.slots.push(clause),
        }
        self.indexes.iter_mut().for_each(|index| index.insert(row, slot, usize::from(!first)));
    }

    /// No [`Position`] may be used after this.
    pub fn remove(&mut self, slot: Slot) {
        self.indexes.iter_mut().for_each(|index| index.remove(&self.slots[slot as usize].row, slot));
        self.free.push(slot);
    }

    /// The start of the clauses that may match the arguments, some of which are keys.
    pub fn find(&mut self, args: &[Cell], generation: u64) -> Position {
        let indexed = if self.slots.len() - self.free.len() > FEW { INDEXED } else { 0 };
        let known =
            args.iter().take(indexed).rev().fold(0, |known, &arg| known << 1 | u16::from(is_key(arg)));
        let at = self.indexes.iter().position(|index| index.known == known).unwrap_or_else(|| {
            let (all, mut index) = (&self.indexes[0], Index { known, ..Index::default() });
            let mut slot = all.first(all.hash(|_| Term::NIL));
            while let Some(clause) = self.slots.get(slot as usize) {
                index.insert(&clause.row, slot, 1);
                slot = all.links[slot as usize][1];
            }
            self.indexes.push(index);
            self.indexes.len() - 1
        });
        let index = &self.indexes[at];
        let firsts = [index.hash(|at| args[at].term()), ANY].map(|hash| index.first(hash));
        Position { index: at as u16, next: firsts.map(|first| self.skip(index, first, args, generation)) }
    }

    /// Takes the next clause from a position that is not the end.
    pub fn take(&self, position: &mut Position, args: &[Cell], generation: u64) -> Slot {
        let [keyed, any] =
            position.next.map(|slot| self.slots.get(slot as usize).map_or(i64::MAX, |clause| clause.rank));
        let (index, next) =
            (&self.indexes[position.index as usize], &mut position.next[usize::from(any < keyed)]);
        std::mem::replace(next, self.skip(index, index.links[*next as usize][1], args, generation))
    }

    fn skip(&self, index: &Index, mut slot: Slot, args: &[Cell], generation: u64) -> Slot {
        let may_match =
            |(&arg, &value): (&Cell, &Term)| !is_key(arg) || arg.term() == value || !value.is_ground();
        while let Some(clause) = self.slots.get(slot as usize)
            && !(clause.seen.contains(&generation) && args.iter().zip(&clause.row).all(may_match))
        {
            slot = index.links[slot as usize][1];
        }
        slot
    }
}
