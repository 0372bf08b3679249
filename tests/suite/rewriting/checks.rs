use hornwood::Budget;
use hornwood::rewrite::{
    Answer, CHECK_STEPS, Rule, Specification, Verdict, check_confluence, check_termination,
};
use hornwood::syntax::Source;
use hornwood::term::{Substitution, Term, Terms};
use rand::RngExt;

use super::{plain, read, rows, theory};
use crate::support::{Scratch, rng, run, shared};

/// Replays a loop step by step.
fn assert_loops(terms: &mut Terms, rules: &[Rule], sequence: &[Term]) {
    assert!(sequence.len() > 1);
    assert!(sequence.windows(2).all(|step| plain::reducts(terms, rules, step[0]).contains(&step[1])));
    let last = sequence[sequence.len() - 1];
    assert!(
        terms.subterms(last).any(|subterm| Substitution::matching(terms, sequence[0], subterm).is_some())
    );
}

/// Whether brute force finds that two terms have a common reduct, or that they have none.
fn joinable(terms: &mut Terms, rules: &[Rule], sides: [Term; 2]) -> Option<bool> {
    let [(left, all_left), (right, all_right)] = sides.map(|side| plain::reachable(terms, rules, side, 40));
    if left.is_disjoint(&right) { (all_left && all_right).then_some(false) } else { Some(true) }
}

fn assert_criterion(check: fn(&mut Terms, &[Rule], &Budget, u64) -> Verdict, cases: &[(&str, Answer, &str)]) {
    for &(text, answer, words) in cases {
        let terms = &mut Terms::new();
        let rules = theory(terms, text).rules().unwrap().to_vec();
        let verdict = check(terms, &rules, &Budget::of(10_000_000), 0);
        assert!(
            verdict.answer == answer && verdict.reason.join("\n").contains(words),
            "{text}\n{verdict:#?}"
        );
    }
}

#[test]
fn each_method_for_termination_settles_its_textbook_case() {
    let ackermann = "a(0, Y) -> s(Y).  a(s(X), 0) -> a(X, s(0)).  a(s(X), s(Y)) -> a(X, a(s(X), Y)).";
    let quotient = "X - 0 -> X.  s(X) - s(Y) -> X - Y.  0 / s(Y) -> 0.  s(X) / s(Y) -> s((X - Y) / s(Y)).";
    assert_criterion(
        check_termination,
        &[
            (ackermann, Answer::Yes, "(LPO)"),
            ("X + (Y + Z) -> (X + Y) + Z.", Answer::Yes, "from right to left: (+)/2"),
            ("f(g(X)) -> g(f(X)).  g(g(X)) -> f(f(f(X))).  f(f(f(f(X)))) -> g(X).", Answer::Yes, "(KBO)"),
            ("f(f(X)) -> f(g(f(X))).", Answer::Yes, "dependency pairs"),
            (quotient, Answer::Yes, "interpretation"),
            ("", Answer::Yes, "No rules"),
            // Toyama's example terminates under innermost rewriting only.
            ("f(0, 1, X) -> f(X, X, X).  g(X, Y) -> X.  g(X, Y) -> Y.", Answer::No, "repeat for ever"),
            ("f(s(X)) -> a :- f(X) == a.", Answer::Yes, "Conditions"),
            ("f(X) -> a :- f(X) == a.", Answer::Maybe, "budget"),
            ("f(X) -> f(X) :- a == b.", Answer::Maybe, "budget"),
        ],
    );
}

#[test]
fn each_method_for_confluence_settles_its_textbook_case() {
    let combinators = "@(@(@(s, X), Y), Z) -> @(@(X, Z), @(Y, Z)).  @(@(k, X), Y) -> X.";
    let addition = "0 + Y -> Y.  s(X) + Y -> s(X + Y).  X + Y -> Y + X.  (X + Y) + Z -> X + (Y + Z).";
    let streams = "nats -> c(0, inc(nats)).  inc(c(X, Y)) -> c(s(X), inc(Y)).  tl(c(X, Y)) -> Y.
                   inc(tl(nats)) -> tl(inc(nats)).";
    assert_criterion(
        check_confluence,
        &[
            (combinators, Answer::Yes, "orthogonal"),
            ("f(X, X) -> g(X).  f(a, a) -> b.  g(a) -> b.", Answer::Yes, "Knuth and Bendix"),
            ("a -> b.  a -> c.  b -> c.  c -> a.", Answer::Yes, "strongly closed"),
            (
                "f(a, X) -> g(X, X).  a -> b.  f(b, X) -> g(X, X).  c -> c(c).",
                Answer::Yes,
                "development closed",
            ),
            (streams, Answer::Yes, "decreasing diagram"),
            (addition, Answer::Yes, "treated as equations"),
            // Locally confluent, but not confluent.
            ("b -> a.  b -> c.  c -> b.  c -> d.", Answer::No, "normal forms"),
            // Huet's example has no critical pair.
            ("f(X, X) -> a.  f(X, g(X)) -> b.  c -> g(c).", Answer::No, "no common reduct"),
            ("a -> f(b).  a -> f(c).  f(X) -> f(g(X)).", Answer::No, "tree automaton"),
            ("f(X) -> a :- X == b.", Answer::Maybe, "conditional"),
        ],
    );
}

#[test]
fn brute_force_contradicts_no_answer_on_random_rules() {
    let rng = &mut rng(2);
    let mut counts = [0; 4];
    for _ in 0..400 {
        let terms = &mut Terms::new();
        let rules = Vec::from_iter((0..rng.random_range(2..5)).map(|_| plain::random_rule(terms, rng)));
        let samples = Vec::from_iter((0..6).map(|_| plain::random_term(terms, rng, 3, 1)));
        let text = String::from_iter(rules.iter().map(|rule| rule.display(terms).to_string()));

        let termination = check_termination(terms, &rules, &Budget::of(500_000), 0);
        if termination.answer == Answer::No {
            assert_loops(terms, &rules, &termination.witness);
            counts[0] += 1;
        } else if termination.answer == Answer::Yes {
            for &term in &samples {
                for next in plain::reducts(terms, &rules, term) {
                    let (later, _) = plain::reachable(terms, &rules, next, 10);
                    assert!(
                        !later.iter().any(|&later| terms.subterms(later).any(|part| part == term)),
                        "{text}"
                    );
                }
            }
            counts[1] += 1;
        }

        let confluence = check_confluence(terms, &rules, &Budget::of(500_000), 0);
        if let [source, left, right] = confluence.witness[..] {
            let (reducts, _) = plain::reachable(terms, &rules, source, 300);
            assert!(reducts.contains(&left) && reducts.contains(&right), "{text}");
            assert_ne!(joinable(terms, &rules, [left, right]), Some(true), "{text}");
            counts[2] += 1;
        } else if confluence.answer == Answer::Yes {
            for (left, right) in plain::critical_pairs(terms, &rules) {
                assert_ne!(joinable(terms, &rules, [left, right]), Some(false), "{text}");
            }
            counts[3] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 50), "{counts:?}");
}

#[test]
fn settles_most_of_the_confluence_competition_and_gets_none_wrong() {
    let Some(folder) = shared("rewriting/confluence") else { return };
    let mut settled = 0;
    for row in rows(&folder.join("expected.tsv")) {
        let terms = &mut Terms::new();
        let rules = read(terms, &folder.join("problems").join(&row["file"])).rules().unwrap().to_vec();
        let answer = check_confluence(terms, &rules, &Budget::of(3_000_000), 0).answer.to_string();
        assert!(
            answer == row["expected"] || answer == "MAYBE" || row["expected"] == "OPEN",
            "{}",
            row["file"]
        );
        settled += usize::from(answer == row["expected"]);
    }
    assert!(settled >= 380, "{settled}");
}

#[test]
fn calls_no_system_terminating_that_is_known_not_to_be() {
    let Some(archive) = shared("rewriting/nonterminating.tar.xz") else { return };
    let scratch = Scratch::new(&[]);
    let listing = run("tar", scratch.path(), &["xvf", archive.to_str().unwrap()]).stdout;
    let files = Vec::from_iter(listing.lines().filter(|line| line.ends_with(".ari")));
    assert_eq!(files.len(), 345);
    for file in files {
        let (terms, source) = (&mut Terms::new(), Source::read(scratch.path().join(file)).unwrap());
        if let Ok(rules) = Specification::read(terms, &source).unwrap().rules() {
            let verdict = check_termination(terms, rules, &Budget::of(1_000_000), 0);
            assert_ne!(verdict.answer, Answer::Yes, "{file}");
            if verdict.answer == Answer::No {
                assert_loops(terms, rules, &verdict.witness);
            }
        }
    }
}

#[test]
fn gives_maybe_past_the_limits() {
    let terms = &mut Terms::new();
    let deep = theory(terms, &format!("f({}0{}) -> a.", "s(".repeat(100_000), ")".repeat(100_000)))
        .rules()
        .unwrap()
        .to_vec();
    let small = theory(terms, "f(X) -> f(g(X)).  f(g(a)) -> f(b).  f(X, X) -> X.").rules().unwrap().to_vec();
    for check in [check_termination, check_confluence] {
        assert!(
            check(terms, &deep, &Budget::of(CHECK_STEPS), 0).reason[0].contains("more than 30,000 nodes")
        );
        let cancelled = Budget::default();
        cancelled.deadline.cancel();
        assert!(check(terms, &small, &cancelled, 0).reason[0].ends_with("found: interrupted."));
    }
}
