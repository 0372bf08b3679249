//! Sets of tuples of terms, in order of arrival.

use hashbrown::HashTable;
use smallvec::SmallVec;

use crate::collections::hash_of;
use crate::term::Term;

/// Up to this many tuples are searched one by one, which spares most tables a hash table.
const FEW: usize = 8;

#[derive(Debug, Default)]
pub struct Tuples {
    cells: Vec<Term>,
    ends: SmallVec<[u32; 4]>,
    /// Positions, each with half of its tuple's hash, so that growing reads no tuple.
    index: HashTable<(u32, u32)>,
}

/// The table takes a bucket from the low bits and a tag from the high ones.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Tuples {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, position: usize) -> &[Term] {
        let start = position.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.cells[start as usize..self.ends[position] as usize]
    }

    #[inline]
    pub fn find(&self, tuple: &[Term]) -> Option<usize> {
        // The last terms differ most often.
        let same = |position: usize| self.get(position).iter().rev().eq(tuple.iter().rev());
        if self.len() <= FEW {
            return (0..self.len()).find(|&position| same(position));
        }
        let hash = hash_of(tuple) as u32;
        self.index
            .find(widen(hash), |entry| entry.1 == hash && same(entry.0 as usize))
            .map(|entry| entry.0 as usize)
    }

    /// Returns whether the tuple is new.
    #[inline]
    pub fn insert(&mut self, tuple: &[Term]) -> bool {
        if self.find(tuple).is_some() {
            return false;
        }
        self.push(tuple);
        true
    }

    /// Adds a tuple that is known to be new.
    #[inline]
    pub fn push(&mut self, tuple: &[Term]) {
        self.cells.extend_from_slice(tuple);
        self.ends.push(self.cells.len() as u32);
        if self.len() > FEW {
            for position in self.index.len()..self.len() {
                let hash = hash_of(self.get(position)) as u32;
                self.index.insert_unique(widen(hash), (position as u32, hash), |entry| widen(entry.1));
            }
        }
    }

    /// Frees what only [`Self::find`] and [`Self::insert`] need.
    pub fn close(&mut self) {
        self.index = HashTable::new();
    }
}
