//! Hornwood learns readable rules.

mod collections;
mod limit;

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

pub use limit::{Deadline, Interrupt};
