//! The hypothesis space, and the coverage of its parts.
//!
//! Once its head is bound, a clause falls into *blocks* that share no variable. A clause covers the
//! examples that all its blocks cover, so each block is joined with the background just once, and clauses
//! are then scored on bits.

mod block;
mod calls;
mod case;
mod coincidence;
mod columns;
mod constants;
mod expand;
mod grow;
mod join;
mod language;
mod modes;
mod numeric;
mod refine;
mod render;
mod tables;

pub(super) use block::{Args, Block, Literal, Variable, fingerprint};
pub(super) use calls::{Calls, Contexts};
pub(super) use case::Case;
pub(super) use coincidence::with_coincidence;
pub(super) use grow::{Catalog, Grower};
pub(super) use join::{Joiner, Probe, Rows, World};
pub(super) use language::{Form, Language, Slot, compatible};
pub(super) use modes::open_mode;
pub(super) use numeric::refit;
pub(super) use refine::{Space, fillings};
pub(super) use render::Draft;
pub(super) use tables::Tables;

#[cfg(test)]
mod tests;
