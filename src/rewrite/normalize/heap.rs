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
    pub fn add(&mut self, head: u32, args: &[Address]) -> Address {
        let address = self.cells.len() as Address;
        self.cells.push(head);
        self.cells.extend_from_slice(args);
        address
    }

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

    /// Copies a term into the store, each shared node once, and counts its nodes. This overwrites the term.
    pub fn export(
        &mut self,
        program: &Program,
        heads: &Heads,
        terms: &mut Terms,
        root: Address,
    ) -> (Term, u32) {
        let mut exported = vec![];
        let known = |cells: &[u32], exported: &[(Term, u32)], at: Address| {
            let cell = cells[at as usize];
            let moved = || (cell & MOVED != 0).then(|| exported[(cell & !MOVED) as usize]);
            program.literal_terms.get(at as usize).copied().or_else(moved)
        };
        // Each open node, with how many of its arguments are exported already.
        let (mut open, mut children) = (vec![(root, 0)], vec![]);
        loop {
            if let Some(result) = known(&self.cells, &exported, root) {
                return result;
            }
            let (at, ready) = open.last_mut().expect("the root is still open");
            let own = args(&self.cells, heads, *at);
            let unknown = |&arg: &Address| known(&self.cells, &exported, arg).is_none();
            if let Some(skipped) = own[*ready as usize..].iter().position(unknown) {
                *ready += skipped as u32 + 1;
                let next = own[*ready as usize - 1];
                open.push((next, 0));
                continue;
            }
            let mut nodes = 1_u32;
            children.clear();
            for (child, size) in own.iter().filter_map(|&arg| known(&self.cells, &exported, arg)) {
                children.push(child);
                nodes = nodes.saturating_add(size);
            }
            let head = std::mem::replace(&mut self.cells[*at as usize], exported.len() as u32 | MOVED);
            exported.push((heads.apply(terms, head, &children), nodes));
            open.pop();
        }
    }
}
