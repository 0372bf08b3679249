//! Goal-decomposition rules for planners: learning them from small problems, and solving large ones.
//!
//! A planner with states of its own implements [`World`] and talks to an [`Advisor`]. With PDDL, read a
//! [`Domain`] and its [`Problem`]s, give some to a [`Learner`], and give the [`Rules`] to a [`Planner`]:
//!
//! ```
//! use hornwood::plan::{Domain, Learner, Planner, Problem, Training};
//! use hornwood::syntax::Source;
//!
//! let domain = Domain::from_pddl(&Source::new("domain", "
//!     (define (domain lamps) (:predicates (at ?x) (lit ?x))
//!       (:action go :parameters (?a ?b) :precondition (at ?a) :effect (and (not (at ?a)) (at ?b)))
//!       (:action light :parameters (?a) :precondition (at ?a) :effect (lit ?a)))"))?;
//! let problem = |goal: &str| {
//!     let text = format!("(define (problem p) (:objects a b c d) (:init (at a)) (:goal (and {goal})))");
//!     Problem::from_pddl(&domain, &Source::new("problem", text))
//! };
//! let mut training = Training::new(&domain);
//! training.add(problem("(lit b) (lit c)")?, None)?;
//! let rules = Learner::default().learn(&training)?.rules;
//! let solution = Planner::default().solve(&rules, &problem("(lit b) (lit c) (lit d)")?)?;
//! assert_eq!((solution.plan.actions().len(), solution.searched), (6, false));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod advisor;
mod agenda;
mod bits;
mod domain;
mod execute;
mod join;
mod learn;
mod literal;
mod paged;
mod pddl;
mod planner;
mod problem;
mod query;
mod replay;
mod routes;
mod rules;
mod search;
mod state;
mod text;

pub use advisor::{Advisor, AdvisorError, Step, World};
pub use domain::{Domain, Mismatch};
pub use learn::{LearnError, Learner, Outcome, Parts, Progress, Stop, Training};
pub use planner::{Planner, Solution, Stuck, Unsolved};
pub use problem::{Atom, Problem};
pub use replay::{InvalidPlan, Plan};
pub use rules::Rules;
