//! Hornwood learns readable rules: Horn clauses from examples, tree patterns from queries, rewrite systems
//! from a black box, and goal-decomposition rules for planners.
//!
//! | To | Start at |
//! |---|---|
//! | learn clauses from examples | [`induce`], [`task`] |
//! | answer queries | [`prove`] |
//! | test subsumption, match or generalise | [`pattern`] |
//! | learn from a teacher | [`exact`], [`oracle`] |
//! | rewrite terms | [`rewrite`] |
//! | learn rules for a planner | [`plan`] |
//!
//! All state lives in values that the caller owns, above all a [`Terms`](term::Terms) store. The library
//! never prints or exits, and the same input and seed give the same result on any number of threads.

mod budget;
mod collections;
mod deadline;
mod random;

// In the order of the layers: a module imports only from those before it.

pub mod term;

pub mod syntax;

pub mod pattern;

pub mod oracle;

pub mod exact;

pub mod prove;

pub mod rewrite;

pub mod task;

pub mod induce;

pub mod plan;

pub(crate) use budget::Meter;
pub use budget::{Budget, Unknown};
pub use deadline::{Deadline, Interrupt};
