//! Planning: PDDL, the rule language, the executor, search, the learner and the planner-facing API.

mod command;
mod domains;
mod embedding;
mod execution;
mod learning;
mod matching;
mod reading;
mod scale;

use std::sync::Arc;

use hornwood::plan::{Domain, Plan, Planner, Problem, Rules, Unsolved};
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

/// A plan from the rules alone.
fn follow(rules: &Rules, problem: &Problem) -> Result<Plan, Unsolved> {
    Ok(Planner { search: false, ..Planner::default() }.solve(rules, problem)?.plan)
}

/// A plan from the rules or from search.
fn solve(rules: &Rules, problem: &Problem) -> Result<Plan, Unsolved> {
    Ok(Planner::default().solve(rules, problem)?.plan)
}

fn steps(plan: &Plan) -> String {
    plan.actions().iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}
