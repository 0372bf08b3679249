//! The coverage of every choice of a call's constants, in one pass.

use std::ops::ControlFlow;

use super::{Args, Joiner, Probe, Rows};
use crate::collections::{HandleTable, HashMap};
use crate::induce::cover::{self, Cover, Layout};
use crate::term::Term;

/// Once a call has matched more facts than this, remembering what calls give is cheaper than reading them again.
const MANY_FACTS: usize = 16;

pub(super) struct Choice {
    pub values: Args,
    pub cover: Cover,
    /// The facts that it matches, over all the rows.
    pub matches: u32,
}

struct Choices<'a> {
    columns: &'a [usize],
    layout: &'a Layout,
    found: Vec<Choice>,
    places: HandleTable<u32>,
}

impl Choices<'_> {
    /// The place of the choice that a fact makes. Only a positive can bring a new one.
    #[inline]
    fn place(&mut self, fact: &[Term], positive: bool) -> Option<u32> {
        let values = || self.columns.iter().map(|&at| fact[at]);
        let hash =
            values().fold(0u32, |hash, value| hash.wrapping_mul(0x0100_0193).wrapping_add(value.raw()));
        let known = self.places.find(hash, |at| values().eq(self.found[at as usize].values.iter().copied()));
        if known.is_some() || !positive {
            return known;
        }
        let at = self.found.len() as u32;
        self.found.push(Choice { values: values().collect(), cover: self.layout.none(), matches: 0 });
        self.places.insert(hash, at);
        Some(at)
    }

    #[inline]
    fn credit(&mut self, place: u32, bit: usize, matches: u32) {
        let choice = &mut self.found[place as usize];
        cover::insert(&mut choice.cover, bit);
        choice.matches = choice.matches.saturating_add(matches);
    }
}

/// Each choice of values for `columns` of the call's relation that is true of some positive.
pub(super) fn coverage(
    joiner: &mut Joiner,
    rows: &Rows,
    probe: &Probe,
    columns: &[usize],
    layout: &Layout,
) -> Vec<Choice> {
    let mut choices = Choices { columns, layout, found: vec![], places: HandleTable::with_capacity(16) };
    // For the crowded calls, each choice that they make and how often. Positives come first, so none is missed.
    let mut crowded: HashMap<Args, Vec<(u32, u32)>> = HashMap::default();
    let mut places = vec![];
    for (bit, own) in rows.examples() {
        for row in own {
            if let Some(counts) = (!crowded.is_empty()).then(|| crowded.get(&probe.key(row))).flatten() {
                counts.iter().for_each(|&(place, matches)| choices.credit(place, bit, matches));
                joiner.work += 8 + counts.len() as u64;
                continue;
            }
            places.clear();
            _ = joiner.matches(probe, row, |fact| {
                places.extend(choices.place(fact, layout.is_positive(bit)));
                ControlFlow::Continue(())
            });
            places.iter().for_each(|&place| choices.credit(place, bit, 1));
            joiner.work += 2 * places.len() as u64;
            if places.len() > MANY_FACTS {
                places.sort_unstable();
                let counts = places.chunk_by(PartialEq::eq).map(|run| (run[0], run.len() as u32));
                crowded.insert(probe.key(row), counts.collect());
            }
        }
    }
    choices.found
}
