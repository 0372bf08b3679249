//! `hornwood plan`.

use crate::support::{Scratch, hornwood, installed, run, shared};

const DOMAIN: &str = "examples/courier/domain.pddl";

#[test]
fn the_example_rules_are_what_the_example_command_learns() {
    let learned = hornwood(&["plan", "learn", DOMAIN, "examples/courier/train"]);
    assert_eq!(learned.stdout, include_str!("../../../examples/courier/rules.pl"));
    assert!(learned.stderr.ends_with("rules solve 4 of 4 training problems\n"), "{}", learned.stderr);
    let (problem, rules) = ("examples/courier/large.pddl", "examples/courier/rules.pl");
    let solved = hornwood(&["plan", "solve", DOMAIN, problem, "--rules", rules, "--json"]);
    let result: serde_json::Value = serde_json::from_str(&solved.stdout).unwrap();
    let cost =
        |action: &serde_json::Value| if action.as_str().unwrap().starts_with("(drive") { 3.0 } else { 1.0 };
    assert_eq!(result["cost"], result["plan"].as_array().unwrap().iter().map(cost).sum::<f64>());
    assert_eq!(result["searched"], false);
}

#[test]
fn search_takes_over_from_stuck_rules_unless_it_is_turned_off() {
    let problem = |goal| {
        format!(
            "(define (problem p) (:objects v - van a b - town) (:init (parked v a) (road a b)) (:goal {goal}))"
        )
    };
    let folder = Scratch::new(&[
        ("d.pddl", super::domains::COURIER.pddl),
        ("near.pddl", &problem("(parked v b)")),
        ("never.pddl", &problem("(full v)")),
        ("none.pl", "todo(lies(P,T)) => lies(P,T)."),
    ]);
    let solve = |args: &[&str]| {
        let output = folder.hornwood(&[&["plan", "solve", "--rules", "none.pl", "d.pddl"], args].concat());
        (output.status, output.stdout, output.stderr.lines().last().unwrap().to_owned())
    };
    assert_eq!(solve(&["near.pddl"]), (0, "(drive v a b)\n".into(), "searching instead".into()));
    let stuck =
        "no plan was found: the rules are stuck on (parked v b) after 0 actions; there is no rule for it";
    assert_eq!(solve(&["near.pddl", "--no-search"]), (1, String::new(), stuck.into()));
    assert_eq!(
        solve(&["never.pddl"]),
        (1, String::new(), "no plan was found: the problem has no solution".into())
    );
    assert_eq!(solve(&["d.pddl"]).0, 2);
    let without_rules = folder.hornwood(&["plan", "solve", "d.pddl", "near.pddl"]);
    assert_eq!((without_rules.stdout.as_str(), without_rules.stderr.as_str()), ("(drive v a b)\n", ""));

    // The domain may lie among the problems, but a plan must be right.
    let learn = || folder.hornwood(&["plan", "learn", "d.pddl", ".", "--effort", "0.003"]);
    assert!(learn().stderr.ends_with("solve 1 of 2 training problems\n"), "{:?}", learn());
    folder.write("near.plan", "(drive v b a)");
    assert!(learn().stderr.contains("near.plan:1:1: (drive v b a) needs (parked v b)"));
    assert_eq!(learn().status, 2);
}

#[test]
fn an_independent_checker_accepts_plans_for_hard_competition_problems() {
    let Some(suite) = shared("planning").filter(|_| installed("python3")) else { return };
    for name in ["blocksworld", "childsnack", "spanner", "transport"] {
        let path = |file: &str| format!("{}/ipc23/{name}/{file}", suite.display());
        let (folder, domain, problem) = (Scratch::new(&[]), path("domain.pddl"), path("test/hard-p01.pddl"));
        folder.write(
            "rules.pl",
            folder.hornwood(&["plan", "learn", &domain, &path("train"), "--effort", "0.03"]).stdout,
        );
        let solved =
            folder.hornwood(&["plan", "solve", &domain, &problem, "--rules", "rules.pl", "--no-search"]);
        folder.write("plan", &solved.stdout);
        let checker = suite.join("check_plan.py");
        let checked = run("python3", folder.path(), &[checker.to_str().unwrap(), &domain, &problem, "plan"]);
        assert_eq!(
            checked.stdout.trim(),
            solved.stdout.lines().count().to_string(),
            "{name}: {}",
            solved.stderr
        );
    }
}
