//! Background knowledge: an indexed store of facts and rules, and a resolution engine.
//!
//! Proofs are bounded by steps, and no built-in reaches files, the network or a shell.
//!
//! ```
//! use hornwood::prove::{Program, Prover};
//! use hornwood::syntax::Source;
//! use hornwood::term::Terms;
//!
//! let mut terms = Terms::new();
//! let text = "edge(a,b). edge(b,a). path(X,Z) :- path(X,Y), edge(Y,Z). path(X,Y) :- edge(X,Y).";
//! let program = Program::consult(&mut terms, &Source::new("graph.pl", text))?;
//! let goal = terms.parse("path(a, Where)")?;
//! let answers = Prover::new(&program).answers(&mut terms, goal)?;
//! assert_eq!(answers, [terms.parse("path(a,b)")?, terms.parse("path(a,a)")?]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arithmetic;
mod bindings;
mod builtins;
mod control;
mod graph;
mod loader;
mod machine;
mod program;
mod proof;
mod relation;
mod tabling;

pub(crate) use builtins::is_protected;
pub(crate) use graph::goals;
pub(crate) use loader::{Claim, Loader};
pub use machine::{Halt, Prover};
pub use program::Program;
pub use proof::Proof;
pub(crate) use relation::{Index, Relation};
