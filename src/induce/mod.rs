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
mod cover;
mod evaluate;
mod flat;
mod folds;
mod invention;
mod learner;
mod outcome;
mod presume;
mod price;
mod problem;
mod recursion;
mod space;
mod theory;

pub use evaluate::{Confusion, Evaluation, Faults};
pub use folds::stratified_folds;
pub use learner::{Learner, Parts};
pub use outcome::{LearnError, Limit, Outcome, Progress, Stop};
pub use theory::Theory;
