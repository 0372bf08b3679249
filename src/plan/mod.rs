//! Goal-decomposition rules for planners: learning them from small problems, and solving large ones.
//!
//! A planner with states of its own implements [`World`] and talks to an [`Advisor`]. With PDDL, read a
//! [`Domain`] and its [`Problem`]s, and give them to a [`Learner`]:
//!
//! ```
//! use hornwood::Budget;
//! use hornwood::plan::{Domain, Learner, Problem, Settings};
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
//! let mut learner = Learner::new(&domain);
//! learner.add(problem("(lit b) (lit c)")?, None)?;
//! let rules = learner.learn(&Settings::default(), |_| {}).rules;
//! let plan = rules.solve(&problem("(lit b) (lit c) (lit d)")?, &Budget::default())?;
//! assert_eq!(plan.actions().len(), 6);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod domain;
mod execute;
mod learn;
mod pddl;
mod problem;
mod query;
mod routes;
mod rules;
mod search;
mod state;
mod text;
mod world;

pub use domain::Domain;
pub use learn::{Learned, Learner, Progress, Settings};
pub use problem::{Atom, InvalidPlan, Plan, Problem};
pub use rules::{Rules, Stuck, Unsolved};
pub use world::{Advisor, AdvisorError, Task, World};
