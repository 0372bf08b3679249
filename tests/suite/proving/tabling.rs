//! Tabling, against a plain fixpoint, and its cost.

use std::collections::BTreeSet;

use hornwood::Budget;
use hornwood::prove::{Halt, Prover};
use hornwood::term::Terms;
use rand::RngExt;

use super::{consult, holds};
use crate::support::rng;

/// Random Datalog over binary relations, with any kind of recursion.
#[test]
fn recursive_datalog_gives_the_least_fixpoint() {
    const NODES: usize = 6;
    let mut rng = rng(4);
    for round in 0..900 {
        let mut model: BTreeSet<_> =
            (0..9).map(|_| (0, rng.random_range(0..NODES), rng.random_range(0..NODES))).collect();
        let mut text: String = model.iter().map(|(_, a, b)| format!("r0({a},{b}).\n")).collect();
        let rules: Vec<_> = (0..7)
            .map(|at| (1 + at % 3, rng.random_range(0..4), rng.random_range(0..4), rng.random_range(0..3)))
            .collect();
        for (head, first, second, shape) in &rules {
            let body = [
                format!("r{first}(X,Z), r{second}(Z,Y)"),
                format!("r{first}(Y,X)"),
                format!("r{first}(X,Y), X \\== Y"),
            ];
            text += &format!("r{head}(X,Y) :- {}.\n", body[*shape]);
        }
        loop {
            let known = model.clone();
            for (&(head, first, second, shape), &(p, a, b)) in
                rules.iter().flat_map(|rule| known.iter().map(move |fact| (rule, fact)))
            {
                match shape {
                    _ if p != first => {}
                    0 => model.extend(
                        known
                            .iter()
                            .filter(|fact| (fact.0, fact.1) == (second, b))
                            .map(|fact| (head, a, fact.2)),
                    ),
                    1 => _ = model.insert((head, b, a)),
                    _ => model.extend((a != b).then_some((head, a, b))),
                }
            }
            if model == known {
                break;
            }
        }
        let mut terms = Terms::new();
        let directive = if round % 3 == 1 { ":- table r1/2, r2/2, r3/2." } else { "" };
        let program = consult(&mut terms, &format!("{directive}\n{text}"));
        let prover = Prover::new(&program, &Budget::default());
        let mut prover = if round % 3 == 2 { prover.with_proofs() } else { prover };
        for _ in 0..6 {
            let (relation, from) = (rng.random_range(1..4), rng.random_range(0..=NODES));
            let goal = terms
                .parse(&format!(
                    "r{relation}({},Y)",
                    if from < NODES { from.to_string() } else { "X".into() }
                ))
                .unwrap();
            let answers = prover.answers(&mut terms, goal).unwrap();
            let found: BTreeSet<_> =
                answers.iter().map(|&answer| terms.display(answer).to_string()).collect();
            let expected =
                model.iter().filter(|fact| fact.0 == relation && (from == NODES || fact.1 == from));
            assert_eq!(found, expected.map(|(p, a, b)| format!("r{p}({a},{b})")).collect(), "{text}");
            let fact = (relation, rng.random_range(0..NODES), rng.random_range(0..NODES));
            let goal = terms.parse(&format!("r{}({},{})", fact.0, fact.1, fact.2)).unwrap();
            assert_eq!(prover.holds(&mut terms, goal), Ok(model.contains(&fact)), "{text}");
        }
    }
}

#[test]
fn reachability_takes_steps_in_proportion_to_the_graph() {
    let chain: String = (0..20_000).map(|n| format!("e({n},{}).\n", n + 1)).collect();
    for rule in ["p(X,Z), e(Z,Y)", "e(X,Z), p(Z,Y)"] {
        for closing in ["", "e(20000,0)."] {
            let program = format!("{chain}{closing} p(X,Y) :- e(X,Y). p(X,Y) :- {rule}.");
            for goal in ["p(0, 20000)", "p(0, X), X == 20000", "\\+ p(0, none)"] {
                assert_eq!(holds(&program, goal, 1_000_000), Ok(true), "{rule} {closing} {goal}");
            }
        }
    }
    let ends = chain + "end(X,X) :- X == 20000. end(X,Y) :- e(X,Z), end(Z,Y).";
    assert_eq!(holds(&ends, "forall(e(X,_), end(X,_))", 2_000_000), Ok(true));
}

#[test]
fn a_table_survives_an_error_in_its_evaluation() {
    let program = ":- table p/1. :- dynamic armed/0. armed.
        p(0). p(N) :- p(M), M < 5, N is M + 1, ( N == 3, retract(armed) -> throw(stop) ; true ).";
    assert_eq!(holds(program, "catch(p(_), stop, true), findall(N, p(N), [0,1,2,3,4,5])", 10_000), Ok(true));
}

#[test]
fn automatic_tables_follow_changes_to_the_database() {
    let program = ":- dynamic e/2. e(a,b). p(X,Y) :- p(X,Z), e(Z,Y). p(X,Y) :- e(X,Y).";
    let goal = "\\+ p(a,c), assertz(e(b,c)), p(a,c), retract(e(a,b)), \\+ p(a,c)";
    assert_eq!(holds(program, goal, 10_000), Ok(true));
}

#[test]
fn recursion_through_negation_is_an_error_only_on_a_cycle() {
    let game = "win(X) :- move(X,Y), \\+ win(Y). move(a,b). move(b,c).";
    assert_eq!(holds(game, "win(b), \\+ win(a)", 10_000), Ok(true));
    let endless = holds(&format!("{game} move(c,a)."), "win(a)", 10_000);
    assert!(matches!(endless, Err(Halt::Error { message, .. }) if message.contains("through a negation")));
}

/// Each node has two ways to the next, so plain Prolog would try 2⁵⁰⁰ paths.
#[test]
fn shared_subgoals_are_proved_once() {
    let ladder: String =
        (0..500).map(|n| format!("e({n},l{n}). e({n},r{n}). e(l{n},{0}). e(r{n},{0}).\n", n + 1)).collect();
    let program = ladder + "p(X,Y) :- e(X,Y). p(X,Y) :- e(X,Z), p(Z,Y).";
    for goal in ["\\+ p(0, none)", "p(0, X), X == 500", "forall(e(X,_), p(X, 500))"] {
        assert_eq!(holds(&program, goal, 1_000_000), Ok(true), "{goal}");
    }
}
