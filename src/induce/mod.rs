//! Learning Horn clauses from examples, and scoring them.
//!
//! ```
//! use hornwood::induce::Learner;
//! use hornwood::syntax::Source;
//! use hornwood::task::Task;
//! use hornwood::term::Terms;
//!
//! let text = "
//!     parent(ann, bob).  parent(bob, cy).  parent(cy, di).  parent(bob, eve).
//!     pos(grandparent(ann, cy)).  pos(grandparent(bob, di)).  pos(grandparent(ann, eve)).
//!     neg(grandparent(ann, bob)).  neg(grandparent(ann, di)).";
//! let mut terms = Terms::new();
//! let task = Task::read(&mut terms, &Source::new("family.pl", text))?;
//! let outcome = Learner::default().learn(&mut terms, &task)?;
//! assert_eq!(outcome.theory.lines(&terms), ["grandparent(A,B) :- parent(A,C), parent(C,B)."]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod candidate;
mod constraints;
mod cover;
mod evaluate;
mod explain;
mod flat;
mod folds;
mod invention;
mod judge;
mod learner;
mod outcome;
mod presume;
mod price;
mod problem;
mod recursion;
mod score;
mod space;
mod targets;
mod theory;

pub use explain::{Explanation, Failure};
pub use folds::{CrossValidation, stratified_folds};
pub use learner::{Learner, Parts};
pub use outcome::{LearnError, Limit, Outcome, Progress, Stop};
pub use score::{Confusion, Evaluation, Faults};
pub use theory::Theory;
