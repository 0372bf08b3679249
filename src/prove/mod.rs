//! Background knowledge: an indexed store of facts and rules, and a resolution engine.
//!
//! Proofs are bounded by steps, and no built-in reaches files, the network or a shell.
//!
//! ```
//! use hornwood::Budget;
//! use hornwood::prove::{Program, Prover};
//! use hornwood::syntax::Source;
//! use hornwood::term::Terms;
//!
//! let mut terms = Terms::new();
//! let text = "edge(a,b). edge(b,a). path(X,Z) :- path(X,Y), edge(Y,Z). path(X,Y) :- edge(X,Y).";
//! let program = Program::consult(&mut terms, &Source::new("graph.pl", text))?;
//! let goal = terms.parse("path(a, Where)")?;
//! let answers = Prover::new(&program, &Budget::default()).answers(&mut terms, goal)?;
//! assert_eq!(answers, [terms.parse("path(a,b)")?, terms.parse("path(a,a)")?]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arithmetic;
mod builtins;
mod compile;
mod error;
mod grammar;
mod graph;
mod heap;
mod listing;
mod loader;
mod machine;
mod program;
mod proof;
mod prover;
mod relation;

pub(crate) use builtins::is_protected;
pub use error::Halt;
pub(crate) use graph::goals;
pub use listing::{Answer, Ending, Listing, ProofFormat};
pub(crate) use loader::{Claim, Loader};
pub use program::Program;
pub use proof::Proof;
pub use prover::Prover;
pub(crate) use relation::{Index, Relation};
