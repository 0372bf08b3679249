//! The searches race, so only these tests make each one give the answer.

use rand::RngExt;

use super::*;
use crate::Budget;
use crate::plan::Domain;
use crate::random::seeded;
use crate::syntax::Source;

/// It has dead ends, a negative precondition, an action that needs nothing, and a repeated predicate.
const DOMAIN: &str = "(define (domain bridges) (:predicates (at ?a) (bridge ?a ?b) (lit ?a) (calm))
    (:action rest :effect (calm))
    (:action cross :parameters (?a ?b) :precondition (and (at ?a) (bridge ?a ?b) (not (lit ?b)))
      :effect (and (not (at ?a)) (not (bridge ?a ?b)) (not (calm)) (at ?b) (lit ?a)))
    (:action douse :parameters (?a ?b) :precondition (and (calm) (at ?a) (bridge ?a ?b) (bridge ?b ?a))
      :effect (not (lit ?b))))";

#[test]
fn the_searches_agree_on_which_problems_have_plans() {
    let (domain, mut random) = (Domain::from_pddl(&Source::new("domain", DOMAIN)).unwrap(), seeded(0));
    let (rules, successors, mut solved) = (&Rules::new(&domain), &Successors::new(&domain), 0);
    for _ in 0..300 {
        let mut place = || random.random_range(0..5);
        let bridges: String = (0..12).map(|_| format!("(bridge p{} p{})", place(), place())).collect();
        let goals = format!("(at p{}) (lit p{}) (not (lit p{})) (calm)", place(), place(), place());
        let text = format!(
            "(define (problem p) (:objects p0 p1 p2 p3 p4) (:init (at p0) {bridges}) (:goal (and {goals})))"
        );
        let problem = &Problem::from_pddl(&domain, &Source::new("problem", &text)).unwrap();
        let is_solved_by = |search: &mut dyn Search| {
            let found = search.finish(&Meter::new(&Budget::default())).unwrap();
            found.map(|actions| problem.plan(&actions).unwrap()).is_some()
        };
        let solvable = is_solved_by(&mut Width::new(rules, successors, &problem.start, Target::All));
        assert_eq!(is_solved_by(&mut Greedy::new(problem, successors)), solvable, "{text}");
        match Serial::new(rules, successors, problem).finish(&Meter::new(&Budget::of(20_000))) {
            Ok(actions) => assert!(problem.plan(&actions.unwrap()).is_ok(), "{text}"),
            Err(unknown) => assert_eq!(unknown, Unknown::OutOfSteps),
        }
        solved += usize::from(solvable);
    }
    assert!((30..270).contains(&solved), "{solved}");
}
