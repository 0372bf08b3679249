//! The API for planners, through the example that uses it.

#[path = "../../../examples/planner.rs"]
#[expect(dead_code, reason = "its `main` is for `cargo run`")]
mod planner;

use hornwood::plan::{Advisor, AdvisorError, Atom, Step, Unsolved};
use hornwood::syntax::Source;

use self::planner::{Action, Playroom, problem, search, trained};

#[test]
fn a_planner_expands_far_fewer_states_with_rules_that_were_saved_and_loaded() {
    let mut advisor = Advisor::new(Playroom).unwrap();
    advisor.load(&Source::new("saved", trained().unwrap().rules().to_string())).unwrap();
    let (start, goal) = problem(16, 6, 100);
    let (alone, advised) =
        (search(&start, &goal, None).unwrap(), search(&start, &goal, Some(&mut advisor)).unwrap());
    assert!(100 * advised.1 < alone.1, "{} against {}", advised.1, alone.1);

    let (mut state, goal) = problem(100, 60, 101);
    for action in advisor.plan(&state, &goal).unwrap() {
        assert_eq!(advisor.next_action(&state, &goal), Ok(Some(action)));
        state = state.after(action);
    }
    assert_eq!((state.untidy(&goal), advisor.next_action(&state, &goal)), (0, Ok(None)));
}

#[test]
fn a_goal_decomposes_by_the_first_rule_that_applies() {
    let mut advisor = Advisor::new(Playroom).unwrap();
    let (start, _) = problem(1, 1, 0);
    let goal = vec![5];
    assert_eq!(advisor.decompose(&start, &goal, None), Ok(None));
    assert!(matches!(advisor.next_action(&start, &goal), Err(AdvisorError::Unsolved(Unsolved::Stuck(_)))));
    let text = "todo(in(T,B)), in(T,A) => do(take(T,A)), robot(B). robot(B), robot(A) => do(go(A,B)).";
    advisor.load(&Source::new("rules", text)).unwrap();
    let (there, here) = (Atom::new("robot", [5]), Atom::new("robot", [0]));
    let steps = |subgoal| advisor.decompose(&start, &goal, subgoal).unwrap().unwrap();
    assert_eq!(steps(None), [Step::Do(Action::Take { toy: 0, room: 0 }), Step::Achieve(there.clone())]);
    assert_eq!(steps(Some(&there)), [Step::Do(Action::Go { from: 0, to: 5 })]);
    assert_eq!(steps(Some(&here)), []);
}

#[test]
fn a_wrong_plan_or_an_unknown_atom_is_refused() {
    let (mut advisor, (start, _)) = (Advisor::new(Playroom).unwrap(), problem(1, 1, 0));
    let error = advisor.observe(&start, &vec![0], &[Action::Leave { toy: 0, room: 0 }]).unwrap_err();
    assert_eq!(error.to_string(), "(leave toy0 0) needs (held toy0)");
    let error = advisor.decompose(&start, &vec![0], Some(&Atom::new("lit", [0]))).unwrap_err();
    assert_eq!(error.to_string(), "(lit 0) does not fit the operators: the domain has no predicate `lit`");
}
