//! A discrimination tree: a trie of patterns in pre-order, in which all variables look alike.

use smallvec::{SmallVec, smallvec};

use super::{Context, Node, Search};
use crate::Unknown;

/// So few symbols are quicker to scan than to bisect.
const FEW: usize = 16;

#[derive(Clone, Debug, Default)]
struct Branch {
    /// The next branch for each symbol, in order.
    symbols: SmallVec<[(u32, u32); 2]>,
    /// The next branch for a variable, or zero.
    variable: u32,
    /// No pattern that has led through here has fewer nodes, and so none matches a smaller term.
    shortest: u16,
    /// The patterns that end here.
    entries: SmallVec<[u32; 2]>,
}

impl Branch {
    #[inline]
    fn next(&self, head: u32) -> Option<u32> {
        if self.symbols.len() <= FEW {
            return self.symbols.iter().find(|edge| edge.0 == head).map(|edge| edge.1);
        }
        self.symbols.binary_search_by_key(&head, |edge| edge.0).ok().map(|place| self.symbols[place].1)
    }
}

/// Numbered patterns. Each search gives a superset of the ones that it is after.
#[derive(Clone, Debug)]
pub struct Index(Vec<Branch>);

impl Index {
    pub fn new<'a>(patterns: impl IntoIterator<Item = &'a [Node]>) -> Self {
        let mut index = Self(vec![Branch::default()]);
        patterns.into_iter().enumerate().for_each(|(entry, pattern)| index.insert(pattern, entry));
        index
    }

    fn leaf(&mut self, pattern: &[Node]) -> &mut Branch {
        let mut at = 0;
        for node in pattern {
            let fresh = self.0.len() as u32;
            let branch = &mut self.0[at as usize];
            at = if node.is_var() {
                branch.variable = if branch.variable == 0 { fresh } else { branch.variable };
                branch.variable
            } else {
                branch.next(node.head).unwrap_or_else(|| {
                    let place = branch.symbols.partition_point(|edge| edge.0 < node.head);
                    branch.symbols.insert(place, (node.head, fresh));
                    fresh
                })
            };
            self.0.extend((at == fresh).then(|| Branch { shortest: u16::MAX, ..Branch::default() }));
            let shortest = &mut self.0[at as usize].shortest;
            *shortest = pattern[0].size.min(*shortest);
        }
        &mut self.0[at as usize]
    }

    pub fn insert(&mut self, pattern: &[Node], entry: usize) {
        self.leaf(pattern).entries.push(entry as u32);
    }

    pub fn remove(&mut self, pattern: &[Node], entry: usize) {
        self.leaf(pattern).entries.retain(|other| *other != entry as u32);
    }

    /// The first result of `visit` on the patterns that may match `subject`.
    #[inline]
    pub fn matches<T>(
        &self,
        cx: &Context,
        subject: &[Node],
        mut visit: impl FnMut(usize) -> Search<T>,
    ) -> Search<T> {
        let mut open: SmallVec<[(u32, u32); 16]> = SmallVec::new();
        let (mut at, mut position, mut steps) = (0, 0, 0);
        let found = 'search: loop {
            steps += 1;
            let branch = &self.0[at as usize];
            if let Some(node) =
                subject.get(position as usize).filter(|_| usize::from(branch.shortest) <= subject.len())
            {
                if branch.variable != 0 {
                    open.push((branch.variable, position + u32::from(node.size)));
                }
                if let Some(next) = branch.next(node.head) {
                    (at, position) = (next, position + 1);
                    continue;
                }
            }
            for &entry in &branch.entries {
                steps += 2 + subject.len() / 16;
                if let Some(found) = visit(entry as usize)? {
                    break 'search Some(found);
                }
            }
            let Some(next) = open.pop() else { break None };
            (at, position) = next;
        };
        cx.spend(steps).map(|()| found)
    }

    /// The patterns that may unify with `term`, judging by its nodes before its first variable.
    pub fn unifiers(&self, cx: &Context, term: &[Node]) -> Result<Vec<usize>, Unknown> {
        let mut found = vec![];
        let mut open: SmallVec<[(u32, usize); 16]> = smallvec![(0, 0)];
        while let Some((at, position)) = open.pop() {
            let branch = &self.0[at as usize];
            cx.spend(1 + branch.entries.len())?;
            found.extend(branch.entries.iter().map(|&entry| entry as usize));
            let variable = Some(branch.variable).filter(|&next| next != 0);
            match term.get(position).filter(|node| !node.is_var()) {
                Some(node) => {
                    open.extend(variable.map(|next| (next, position + node.size as usize)));
                    open.extend(branch.next(node.head).map(|next| (next, position + 1)));
                }
                None => open.extend(
                    branch.symbols.iter().map(|edge| edge.1).chain(variable).map(|next| (next, position)),
                ),
            }
        }
        found.sort_unstable();
        Ok(found)
    }
}
