//! Learners that identify a target exactly by asking a teacher.
//!
//! Each asks for just the [oracles](crate::oracle) that it needs. None asks a subset query whose answer it can
//! readily infer from earlier ones, and each stops with its hypothesis so far if the teacher contradicts itself.
//!
//! ```
//! use hornwood::exact::learn_clausal_forest;
//! use hornwood::oracle::TargetTeacher;
//! use hornwood::pattern::{Matcher, Semantics};
//! use hornwood::term::Terms;
//!
//! let mut terms = Terms::new();
//! let target = terms.parse("or(not_parent(X,Y), not_parent(Y,Z), grandparent(X,Z))")?;
//! let example = terms.parse("or(not_parent(a,b), not_parent(a,d), not_parent(b,c), grandparent(a,c))")?;
//! let teacher = TargetTeacher::new(Matcher::new(Semantics::Clausal), vec![target]);
//! assert_eq!(learn_clausal_forest(&mut terms, &mut teacher.with_examples(vec![example]))?, [target]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod class;
mod clausal;
mod draft;
mod forest;
mod halving;
mod interview;
mod into;
mod linear;
mod memory;
mod onto_forest;
mod onto_tree;
mod ordered;

pub use class::{Class, with_restarts};
pub use clausal::learn_clausal_forest;
pub use forest::Unfinished;
pub(crate) use forest::{Generalizer, learn_forest};
pub use into::learn_into_forest;
pub use linear::learn_linear_forest;
pub use onto_forest::learn_onto_forest;
pub use onto_tree::learn_onto_tree;
pub use ordered::{learn_ordered_forest, learn_ordered_tree};
