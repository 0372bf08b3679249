//! Novelty (Lipovetzky and Geffner): whether a state has anything that no state of its kind had before.

use fixedbitset::FixedBitSet;

use crate::Meter;
use crate::collections::hash_of;
use crate::plan::state::Row;

/// Novelty only orders the states, so it may be kept in a table of hashes that sometimes collide.
const BITS: usize = 1 << 25;
/// Pairs count only among this many atoms.
const MAX_ATOMS: usize = 400;

/// The size of the smallest set of atoms that is new.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Novelty {
    Atom,
    Pair,
    Neither,
}

/// The atoms, and pairs of atoms, that each kind of state has had.
pub(super) struct Seen(FixedBitSet);

impl Seen {
    pub fn new() -> Self {
        Self(FixedBitSet::with_capacity(BITS))
    }

    /// Records `atoms`, alone and paired with `others`, for states of one kind.
    pub fn record(
        &mut self,
        kind: u64,
        atoms: impl Iterator<Item = Row>,
        others: &[Row],
        meter: &Meter,
    ) -> Novelty {
        let others = if others.len() <= MAX_ATOMS { others } else { &[] };
        let mut is_new = |a: Row, b: Row| !self.0.put(hash_of((kind, a.min(b), a.max(b))) as usize % BITS);
        let novelty = |atom| {
            meter.add(4 + others.len());
            let pairs = others.iter().filter(|&&other| other != atom && is_new(atom, other)).count();
            match (is_new(atom, atom), pairs) {
                (true, _) => Novelty::Atom,
                (false, 1..) => Novelty::Pair,
                (false, 0) => Novelty::Neither,
            }
        };
        atoms.map(novelty).min().unwrap_or(Novelty::Neither)
    }
}
