//! Sets of tuples of terms, in order of arrival.

use hashbrown::HashTable;

use crate::collections::hash_of;
use crate::term::Term;

/// Up to this many tuples are searched one by one, which spares most tables a hash table.
const FEW: usize = 8;

#[derive(Debug, Default)]
pub struct Tuples {
    cells: Vec<Term>,
    ends: Vec<u32>,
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
    fn find_hashed(&self, tuple: &[Term], hash: u32) -> Option<usize> {
        let same = |position: usize| self.get(position).iter().eq(tuple);
        if self.len() <= FEW {
            return (0..self.len()).find(|&position| same(position));
        }
        self.index
            .find(widen(hash), |entry| entry.1 == hash && same(entry.0 as usize))
            .map(|entry| entry.0 as usize)
    }

    pub fn find(&self, tuple: &[Term]) -> Option<usize> {
        self.find_hashed(tuple, hash_of(tuple) as u32)
    }

    /// Returns whether the tuple is new.
    #[inline]
    pub fn insert(&mut self, tuple: &[Term]) -> bool {
        if self.find(tuple).is_some() {
            return false;
        }
        self.cells.extend_from_slice(tuple);
        self.ends.push(self.cells.len() as u32);
        if self.len() > FEW {
            for position in self.index.len()..self.len() {
                let hash = hash_of(self.get(position)) as u32;
                self.index.insert_unique(widen(hash), (position as u32, hash), |entry| widen(entry.1));
            }
        }
        true
    }

    /// Frees what only [`Self::find`] and [`Self::insert`] need.
    pub fn close(&mut self) {
        self.index = HashTable::new();
    }
}
