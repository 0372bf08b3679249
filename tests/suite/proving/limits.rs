//! Budgets, memory, large input, and what a proof cannot reach.

use hornwood::prove::{Halt, Prover};
use hornwood::term::{Clause, Terms};
use hornwood::{Budget, Unknown};

use super::{consult, holds};

#[test]
fn endless_proofs_are_unknown_and_not_false() {
    for goal in [
        "up(0)",
        "\\+ up(0)",
        "catch(up(0), _, true)",
        "repeat, fail",
        "X = f(X), Y = f(Y), X = Y",
        "X = f(X), Y = f(Y), X == Y",
        "X = [a|X], length(X, _)",
        "X = [a|X], memberchk(b, X)",
        "X = X + 1, _ is X",
        "X = f(X, X), ground(X)",
        "X = f(X), msort([X, X], _)",
        "X = f(X), findall(X, true, _)",
        "X = f(X), assertz(p(X))",
        "X = (true, X), X",
        "X = call(X), X",
        "X = m:X, X",
    ] {
        let outcome = holds("up(N) :- M is N + 1, up(M).", goal, 100_000);
        assert_eq!(outcome, Err(Unknown::OutOfSteps.into()), "{goal}");
    }
}

#[test]
fn a_term_too_large_to_hold_is_refused_before_it_is_built() {
    for goal in ["length(_, 1000000000000)", "functor(_, f, 1000000000000)", "numlist(1, 1000000000000, _)"] {
        assert_eq!(holds("", goal, u64::MAX), Err(Unknown::OutOfMemory.into()), "{goal}");
    }
}

#[test]
fn deep_terms_and_long_clauses_need_no_native_stack() {
    let program = "count([], 0). count([_|T], N) :- count(T, M), N is M + 1.
        nest(0, X, X) :- !. nest(N, X, T + 1) :- M is N - 1, nest(M, X, T).";
    let lists = "numlist(1, 300000, L), count(L, 300000), msort(L, L)";
    let nests = "nest(300000, X, A), copy_term(A, B), A =@= B, A \\== B, A = B, X = 0, 300000 is A";
    for goal in [lists, nests] {
        assert_eq!(holds(program, goal, u64::MAX), Ok(true), "{goal}");
    }
    let (branches, items) = ("X = a ; ".repeat(50_000), "X, ".repeat(50_000));
    let program =
        format!("p(X, [{items}X]) :- ( {branches}X = 1 ), integer(X), 50001 is {}X.", "X + ".repeat(50_000));
    assert_eq!(holds(&program, "p(X, L), last(L, 1)", u64::MAX), Ok(true));
}

/// Each turn makes 1,000 cells, so the loop would pass the limit on memory if none were reclaimed.
#[test]
fn a_deterministic_loop_runs_in_constant_memory() {
    let program = "loop(0, S, S) :- !.
        loop(N, s(K, _), S) :- functor(T, f, 1000), once(member(_, [a, b])), J is K + 1, M is N - 1, loop(M, s(J, T), S).";
    assert_eq!(holds(program, "loop(120000, s(0, _), s(120000, _))", u64::MAX), Ok(true));
}

#[test]
fn many_clauses_are_indexed_on_any_argument() {
    let rules: String =
        (0..5000).map(|n| format!("r(X, k({n}, X)). w([w{n}|S], S) :- S = [_|_].\n")).collect();
    let goal = "forall(between(0, 4999, N), ( r(_, k(N, _)), atom_concat(w, N, W), w([W, end], _) ))";
    assert_eq!(holds(&rules, goal, 500_000), Ok(true));
}

#[test]
fn asserted_clauses_are_indexed_on_values_that_are_new() {
    for key in ["K is N << 40", "K = s(N, N)"] {
        let goal =
            format!("forall(( between(1, 5000, N), {key} ), ( \\+ seen(K), assertz(seen(K)), seen(K) ))");
        assert_eq!(holds(":- dynamic seen/1.", &goal, 500_000), Ok(true), "{key}");
    }
}

#[test]
fn changes_to_the_database_end_with_the_goal() {
    let mut terms = Terms::new();
    let program = consult(&mut terms, ":- dynamic p/1. p(1).");
    let mut prover = Prover::new(&program, &Budget::default());
    for _ in 0..2 {
        let goal = terms.parse("findall(X, p(X), [1]), retract(p(1)), assertz(p(2)), assertz(q), q").unwrap();
        assert_eq!(prover.holds(&mut terms, goal), Ok(true));
    }
    let goal = terms.parse("q").unwrap();
    assert!(prover.holds(&mut terms, goal).is_err());
}

#[test]
fn an_extended_program_shares_code_but_not_definitions() {
    let mut terms = Terms::new();
    let mut programs = vec![consult(&mut terms, "p(X) :- last([a], X) ; q(X). q(0).")];
    for number in 1..20 {
        let text = if number == 10 { "last(_, own)".into() } else { format!("q({number})") };
        let clause = Clause { head: terms.parse(&text).unwrap(), body: vec![] };
        programs.push(programs[number - 1].with_clauses(&mut terms, [&clause]));
    }
    let goal = terms.parse("p(_)").unwrap();
    std::thread::scope(|scope| {
        for (number, program) in programs.iter().enumerate() {
            let mut terms = terms.clone();
            scope.spawn(move || {
                let answers = Prover::new(program, &Budget::default()).answers(&mut terms, goal).unwrap();
                let expected = if number < 10 { ("p(a)", number + 2) } else { ("p(own)", number + 1) };
                assert_eq!((&*terms.display(answers[0]).to_string(), answers.len()), expected);
            });
        }
    });
}

#[test]
fn rules_reach_nothing_outside_the_proof() {
    for goal in ["shell(ls)", "open(f, write, _)", "consult(f)", "halt"] {
        assert!(
            matches!(holds("", goal, 100), Err(Halt::Error { message, .. }) if message.contains("is not defined"))
        );
    }
}
