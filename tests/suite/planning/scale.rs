//! Large and oddly shaped problems, each within a number of steps in proportion to its size.

use std::collections::BTreeSet;

use hornwood::Budget;
use hornwood::plan::{Planner, Problem, Rules, Unsolved};
use hornwood::syntax::Source;
use rand::RngExt;
use rand::seq::SliceRandom;

use super::domains::{COURIER, TOWERS};
use super::{domain, problem, rules};
use crate::support::rng;

/// How many actions the rules take, to the goal or to where they get stuck.
fn actions_within(steps: usize, rules: &Rules, problem: &Problem) -> usize {
    match (Planner { search: false, budget: Budget::of(steps as u64), on_stuck: None }).solve(rules, problem)
    {
        Ok(solution) => solution.plan.actions().len(),
        Err(Unsolved::Stuck(stuck)) => stuck.actions,
        Err(other) => panic!("{other}"),
    }
}

fn join<T>(items: impl IntoIterator<Item = T>, text: impl FnMut(T) -> String) -> String {
    items.into_iter().map(text).collect()
}

#[test]
fn a_deep_tower_is_built_in_linear_time() {
    const HEIGHT: usize = 20_000;
    let mut order = Vec::from_iter(1..HEIGHT);
    order.shuffle(&mut rng(3));
    let (domain, objects) = (TOWERS.domain(), join(0..HEIGHT, |at| format!("b{at} ")));
    let init = join(0..HEIGHT, |at| format!("(top b{at}) (grounded b{at})"));
    let tower = problem(&domain, &objects, &init, &join(order, |at| format!("(on b{at} b{})", at - 1)));
    let rules = rules(&domain, "todo(on(A,B)), placed(on:1,B) => do(raise(A,B)).");
    assert_eq!(actions_within(300 * HEIGHT, &rules, &tower), HEIGHT - 1);
}

#[test]
fn every_goal_whose_turn_comes_is_found_among_thousands() {
    const JOBS: usize = 4000;
    let domain = domain(
        "(define (domain jobs) (:predicates (needs ?a ?b) (first ?a) (done ?a))
           (:action finish :parameters (?a) :effect (done ?a)))",
    );
    let rng = &mut rng(4);
    let needs = BTreeSet::from_iter((0..JOBS * 3 / 2).map(|_| [(); 2].map(|()| rng.random_range(0..JOBS))));
    let init =
        join(&needs, |[a, b]| format!("(needs j{a} j{b})")) + &join(0..9, |job| format!("(first j{job})"));
    let goals = join(0..JOBS, |job| format!("(done j{job})"));
    let jobs = problem(&domain, &join(0..JOBS, |job| format!("j{job} ")), &init, &goals);
    let after_all = "todo(done(A)), \\+ (needs(A,B), todo(done(B))) => do(finish(A)).";
    let after_any =
        "todo(done(A)), needs(A,B), done(B) => do(finish(A)). todo(done(A)), first(A) => do(finish(A)).";
    for text in [after_all, after_any] {
        let is_ready = |job: usize, done: &BTreeSet<usize>| {
            let mut needed = needs.range([job, 0]..[job + 1, 0]).map(|[_, other]| done.contains(other));
            if text == after_all { needed.all(|done| done) } else { job < 9 || needed.any(|done| done) }
        };
        let mut done = BTreeSet::new();
        while let more = BTreeSet::from_iter((0..JOBS).filter(|&job| is_ready(job, &done)))
            && more != done
        {
            done = more;
        }
        assert!((JOBS / 10..JOBS * 9 / 10).contains(&done.len()), "{}", done.len());
        assert_eq!(actions_within(500 * JOBS, &rules(&domain, text), &jobs), done.len());
    }
}

#[test]
fn a_goal_that_nothing_can_reach_is_impossible_however_many_states_there_are() {
    let domain = COURIER.domain();
    let text = COURIER.text(20, 0).replacen("town0 ", "town0 island ", 1).replacen(
        "(and",
        "(and (lies parcel0 island)",
        1,
    );
    let stranded = Problem::from_pddl(&domain, &Source::new("p", text)).unwrap();
    let planner = Planner { budget: Budget::of(10_000_000), ..Planner::default() };
    assert_eq!(planner.solve(&Rules::new(&domain), &stranded), Err(Unsolved::Impossible));
}
