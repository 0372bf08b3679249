//! What the checks and completion share: a private form of terms, and the basic operations on rules.
//!
//! These searches make and drop millions of small terms, which would pile up in a hash-consed store. That is
//! why matching is written again here, over slices, with the only unification that has an occurs check.

mod context;
mod graph;
mod index;
#[cfg(test)]
mod random;
mod solver;
mod system;
mod tree;
mod unfold;
mod unify;

pub(super) use context::{Context, Search};
pub(super) use graph::Graph;
pub(super) use index::Index;
#[cfg(test)]
pub(super) use random::for_random_rules;
pub(super) use solver::{Constraints, Decrease};
pub(super) use system::{CriticalPair, Pair, System};
pub(super) use tree::{
    Node, Tree, args, at, compatible, contains, duplicates, is_linear, matching, renumber, replace,
};
pub(super) use unfold::Unfolding;
pub(super) use unify::Unifier;
