//! The machine's terms: immutable nodes in one vector, with a copying collector.

use super::code::{Address, Program};
use crate::collections::HashSet;
use crate::rewrite::head::Heads;
use crate::term::{Term, Terms};

/// Marks the first cell of a node that has moved. The other bits say where to.
const MOVED: u32 = 1 << 31;

/// A comparison that visits this many nodes may be unfolding shared subterms, and starts to remember them.
const REMEMBER_AFTER: u64 = 1 << 12;

#[derive(Clone, Debug, Default)]
pub(super) struct Heap {
    pub cells: Vec<u32>,
    /// The other half-space, kept so that small collections touch no new pages.
    spare: Vec<u32>,
    pairs: Vec<(Address, Address)>,
}

fn args<'a>(cells: &'a [u32], heads: &Heads, at: Address) -> &'a [Address] {
    &cells[at as usize + 1..][..heads.arity(cells[at as usize])]
}

impl Heap {
    /// Whether two terms are found equal in visiting at most so many nodes, and how many were visited.
    pub fn equal(&mut self, heads: &Heads, left: Address, right: Address, most: u64) -> (bool, u64) {
        let (mut visited, mut seen) = (0, HashSet::default());
        self.pairs.clear();
        self.pairs.push((left, right));
        while let Some((left, right)) = self.pairs.pop() {
            if left == right {
                continue;
            }
            if self.cells[left as usize] != self.cells[right as usize] || visited == most {
                return (false, visited);
            }
            visited += 1;
            let (xs, ys) = (args(&self.cells, heads, left), args(&self.cells, heads, right));
            if visited < REMEMBER_AFTER || xs.len() < 2 || seen.insert((left, right)) {
                self.pairs.extend(xs.iter().copied().zip(ys.iter().copied()).rev());
            }
        }
        (true, visited)
    }

    /// Cheney's algorithm: keeps the first `fixed` cells and what the roots reach, and updates the roots.
    pub fn collect(&mut self, heads: &Heads, fixed: usize, roots: &mut [Address]) {
        std::mem::swap(&mut self.cells, &mut self.spare);
        let (old, new) = (&mut self.spare, &mut self.cells);
        new.clear();
        new.extend_from_slice(&old[..fixed]);
        let mut relocate = |new: &mut Vec<u32>, address: Address| {
            let at = address as usize;
            if at < fixed {
                return address;
            }
            if old[at] & MOVED == 0 {
                let moved = new.len() as Address | MOVED;
                new.extend(old[at..=at + heads.arity(old[at])].iter().copied());
                old[at] = moved;
            }
            old[at] & !MOVED
        };
        roots.iter_mut().for_each(|root| *root = relocate(new, *root));
        let mut scanned = fixed;
        while let Some(&head) = new.get(scanned) {
            let end = scanned + 1 + heads.arity(head);
            for at in scanned + 1..end {
                let child = new[at];
                new[at] = relocate(new, child);
            }
            scanned = end;
        }
    }

    /// Copies a term into the store, each shared node once. This overwrites the term.
    pub fn export(&mut self, program: &Program, heads: &Heads, terms: &mut Terms, root: Address) -> Term {
        let (mut exported, mut open, mut children) = (vec![], vec![], vec![]);
        let known = |cells: &[u32], exported: &[Term], at: Address| {
            let cell = cells[at as usize];
            let moved = || (cell & MOVED != 0).then(|| exported[(cell & !MOVED) as usize]);
            program.literal_terms.get(at as usize).copied().or_else(moved)
        };
        // Each open node, with where its exported arguments start in `children`.
        let mut next = root;
        loop {
            match known(&self.cells, &exported, next) {
                Some(term) => children.push(term),
                None => open.push((next, children.len())),
            }
            next = loop {
                let Some(&(at, first)) = open.last() else { return children[0] };
                if let Some(&child) = args(&self.cells, heads, at).get(children.len() - first) {
                    break child;
                }
                let term = heads.apply(terms, self.cells[at as usize], &children[first..]);
                self.cells[at as usize] = exported.len() as u32 | MOVED;
                exported.push(term);
                open.pop();
                children.truncate(first);
                children.push(term);
            };
        }
    }
}
