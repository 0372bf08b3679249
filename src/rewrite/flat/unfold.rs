//! Most general rewrite sequences, found by narrowing at both ends. Loops and divergences show up in them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::unify::Unifier;
use super::{Context, Pair, Search, Tree, at, renumber};
use crate::Unknown;
use crate::collections::{HashSet, hash_of};

/// A step at a variable always applies, and so is tried later than its size suggests.
const VARIABLE_PENALTY: usize = 6;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    cost: usize,
    serial: usize,
    penalty: usize,
    sequence: Vec<Tree>,
}

/// An endless supply of rewrite sequences, with small ones first.
pub struct Unfolding<'a> {
    rules: &'a [Pair],
    open: BinaryHeap<Reverse<Candidate>>,
    /// The hashes of the ends of the sequences so far. A collision only loses a candidate.
    seen: HashSet<u64>,
    /// The sequence given last, which is yet to be extended.
    last: Option<Candidate>,
}

impl<'a> Unfolding<'a> {
    pub fn new(rules: &'a [Pair]) -> Self {
        let mut unfolding = Self { rules, open: BinaryHeap::new(), seen: HashSet::default(), last: None };
        rules.iter().for_each(|rule| unfolding.add(vec![rule.lhs.clone(), rule.rhs.clone()], 0));
        unfolding
    }

    pub fn add(&mut self, mut sequence: Vec<Tree>, penalty: usize) {
        renumber(&mut sequence);
        let ends = (&sequence[0], &sequence[sequence.len() - 1]);
        if self.seen.insert(hash_of(ends)) {
            let cost = ends.0.len() + ends.1.len() + sequence.len() + penalty;
            self.open.push(Reverse(Candidate { cost, serial: self.seen.len(), penalty, sequence }));
        }
    }

    pub fn next(&mut self, cx: &Context) -> Search<&[Tree]> {
        if let Some(Candidate { mut sequence, penalty, .. }) = self.last.take() {
            let variables = renumber(&mut sequence);
            self.extend(cx, &sequence, variables, penalty, true)?;
            self.extend(cx, &sequence, variables, penalty, false)?;
        }
        self.last = self.open.pop().map(|Reverse(candidate)| candidate);
        Ok(self.last.as_ref().map(|last| &last.sequence[..]))
    }

    /// Adds every way to take one more step after the sequence, or before it.
    fn extend(
        &mut self,
        cx: &Context,
        sequence: &[Tree],
        shift: usize,
        penalty: usize,
        forward: bool,
    ) -> Result<(), Unknown> {
        let end = &sequence[if forward { sequence.len() - 1 } else { 0 }];
        for position in 0..end.len() {
            for rule in self.rules {
                let (from, to) = if forward { (&rule.lhs, &rule.rhs) } else { (&rule.rhs, &rule.lhs) };
                let Some(unifier) = Unifier::of(cx, (at(end, position), 0), (from, shift))? else { continue };
                let mut longer = unifier.apply_all(cx, sequence)?;
                longer.insert(
                    if forward { longer.len() } else { 0 },
                    unifier.graft(cx, end, position, (to, shift))?,
                );
                cx.spend(longer.iter().map(|term| 15 + term.len()).sum())?;
                let trivial = end[position].is_var() || from[0].is_var();
                self.add(longer, penalty + if trivial { VARIABLE_PENALTY } else { 0 });
            }
        }
        Ok(())
    }
}
