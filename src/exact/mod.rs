//! Learners that identify a target exactly by asking a teacher.
//!
//! ```
//! use hornwood::exact::learn_clausal_forest;
//! use hornwood::oracle::TargetTeacher;
//! use hornwood::term::Terms;
//!
//! let mut terms = Terms::new();
//! let target = terms.parse("or(not_parent(X,Y), not_parent(Y,Z), grandparent(X,Z))")?;
//! let example = terms.parse("or(not_parent(a,b), not_parent(a,d), not_parent(b,c), grandparent(a,c))")?;
//! let mut teacher = TargetTeacher::new(vec![target]).with_examples(vec![example]);
//! assert_eq!(learn_clausal_forest(&mut terms, &mut teacher)?, [target]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod clausal;
mod forest;

pub use clausal::learn_clausal_forest;
pub use forest::Unfinished;
pub(crate) use forest::{Generalizer, learn_forest};
