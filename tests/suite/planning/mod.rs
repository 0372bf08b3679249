//! Planning: PDDL, the rule language, the executor, search, the learner and the planner-facing API.

mod command;
mod domains;
mod embedding;
mod execution;
mod learning;
mod matching;
mod reading;

use std::sync::Arc;

use hornwood::plan::{Domain, Plan, Problem, Rules};
use hornwood::syntax::Source;

fn domain(text: &str) -> Arc<Domain> {
    Domain::from_pddl(&Source::new("domain.pddl", text)).unwrap()
}

fn problem(domain: &Arc<Domain>, objects: &str, init: &str, goal: &str) -> Problem {
    let text = format!("(define (problem p) (:objects {objects}) (:init {init}) (:goal (and {goal})))");
    Problem::from_pddl(domain, &Source::new("problem.pddl", text)).unwrap()
}

fn rules(domain: &Arc<Domain>, text: &str) -> Rules {
    Rules::read(domain, &Source::new("rules.pl", text)).unwrap()
}

fn steps(plan: &Plan) -> String {
    plan.actions().iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}
