//! How rules run, and how they stop.

use hornwood::plan::{Mismatch, Planner, Problem, Rules, Stuck, Unsolved};
use hornwood::syntax::Source;
use hornwood::{Budget, Unknown};
use hornwood::{Deadline, Interrupt};

use super::domains::{COURIER, TOWERS};
use super::{follow, problem, rules, steps};

const DRIVING: &str = "way(A,B) :- road(A,B).
    parked(V,B), parked(V,A), hop(way,A,N,B) => parked(V,N), do(drive(V,N,B)).
    todo(parked(V,T)) => parked(V,T).";

/// Runs rules on a van at `a`, on the road `a b c`, with a town `d` that has no road.
fn run(text: &str, goal: &str) -> Result<String, Unsolved> {
    let init = "(parked v a) (lies p a) (road a b) (road b a) (road b c) (road c b)";
    let domain = COURIER.domain();
    let problem = problem(&domain, "v - van p - parcel a b c d - town", init, goal);
    follow(&rules(&domain, text), &problem).map(|plan| steps(&plan))
}

fn stuck(text: &str, goal: &str) -> Stuck {
    match run(text, goal) {
        Err(Unsolved::Stuck(stuck)) => stuck,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_goal_that_holds_needs_no_rule() {
    assert_eq!(run("", "(parked v a)").unwrap(), "");
}

#[test]
fn a_rule_whose_first_step_fails_gives_way_to_the_next() {
    let text = format!("todo(parked(V,T)), parked(V,A) => do(drive(V,A,T)). {DRIVING}");
    assert_eq!(run(&text, "(parked v c)").unwrap(), "(drive v a b) (drive v b c)");
}

#[test]
fn actions_that_no_goal_needs_are_left_out() {
    let text = format!("todo(parked(V,_)), lies(P,T) => do(collect(P,V,T)). {DRIVING}");
    assert_eq!(run(&text, "(parked v b)").unwrap(), "(drive v a b)");
}

#[test]
fn when_stuck_it_names_the_subgoal_and_its_rules() {
    assert_eq!(
        stuck(DRIVING, "(parked v d)").to_string(),
        "the rules are stuck on (parked v d) after 0 actions; they tried
  parked(A,B), parked(A,C), hop(way,C,D,B)
      => parked(A,D), do(drive(A,D,B))."
    );
    let message = "the rules are stuck on (full v) after 1 action; there is no rule for it";
    assert_eq!(stuck(DRIVING, "(parked v b) (full v)").to_string(), message);
}

#[test]
fn loops_of_actions_and_of_subgoals_are_caught_at_once() {
    let pacing = stuck("todo(full(V)), parked(V,A), road(A,B) => do(drive(V,A,B)).", "(full v)");
    assert_eq!((pacing.looping, pacing.actions), (true, 2));
    let regress =
        stuck("todo(full(V)) => full(V). full(V) => aboard(_,V). aboard(_,V) => full(V).", "(full v)");
    assert_eq!((regress.looping, regress.goal.as_str()), (true, "(full v)"));
}

#[test]
fn subgoals_may_nest_deeper_than_the_native_stack() {
    const LENGTH: usize = 30_000;
    let towns: String = (0..=LENGTH).map(|town| format!("t{town} ")).collect();
    let roads: String = (0..LENGTH).map(|town| format!("(road t{town} t{})", town + 1)).collect();
    let (domain, goal) = (COURIER.domain(), format!("(parked v t{LENGTH})"));
    let problem = problem(&domain, &(towns + "- town v - van"), &(roads + "(parked v t0)"), &goal);
    assert_eq!(follow(&rules(&domain, DRIVING), &problem).unwrap().actions().len(), LENGTH);
}

#[test]
fn a_spent_budget_is_not_a_failure() {
    let domain = COURIER.domain();
    let (problem, rules) =
        (COURIER.problem(&domain, 30, 0), rules(&domain, include_str!("../../../examples/courier/rules.pl")));
    let cancelled = Budget { deadline: Deadline::default(), ..Budget::default() };
    cancelled.deadline.cancel();
    let short = Budget { steps: 100, ..Budget::default() };
    for (budget, cause) in [(short, Unknown::OutOfSteps), (cancelled, Interrupt::Cancelled.into())] {
        let planner = Planner { budget, ..Planner::default() };
        assert_eq!(planner.solve(&rules, &problem), Err(cause.into()));
        assert_eq!(planner.solve(&Rules::new(&domain), &problem), Err(cause.into()));
    }
}

#[test]
fn search_fills_the_gaps_in_the_rules_and_gains_from_them() {
    // The rules do not know what to do with a parcel that starts on board.
    let text = format!(
        "{DRIVING} todo(lies(P,T)), lies(P,A), parked(V,_), \\+ full(_)
             => parked(V,A), do(collect(P,V,A)), parked(V,T), do(deliver(P,V,T))."
    );
    let domain = COURIER.domain();
    let pddl = COURIER.text(60, 1).replacen("(lies parcel0 ", "(full van0) (aboard parcel0 van0) ;", 1);
    let problem = Problem::from_pddl(&domain, &Source::new("p", pddl)).unwrap();
    let planner = Planner { budget: Budget::of(1_000_000), ..Planner::default() };
    assert!(planner.solve(&rules(&domain, &text), &problem).unwrap().searched);
    assert_eq!(planner.solve(&Rules::new(&domain), &problem), Err(Unknown::OutOfSteps.into()));
}

#[test]
fn rules_refuse_a_problem_of_another_domain() {
    let problem = TOWERS.problem(&TOWERS.domain(), 3, 0);
    assert_eq!(follow(&Rules::new(&COURIER.domain()), &problem), Err(Mismatch::Domain.into()));
}
