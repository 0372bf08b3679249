use hornwood::rewrite::{NormalizeError, Normalizer, Rule, RuleError};
use hornwood::term::{Term, Terms};
use hornwood::{Budget, Interrupt, Unknown};
use rand::RngExt;
use sha2::{Digest, Sha256};

use super::{plain, read, rows, theory};
use crate::support::{rng, shared};

fn normal_forms(text: &str) -> Vec<String> {
    let terms = &mut Terms::new();
    let theory = theory(terms, text);
    let mut normalizer = Normalizer::new(terms, theory.rules().unwrap());
    let forms =
        Vec::from_iter(theory.queries().iter().map(|&query| normalizer.normalize(terms, query).unwrap()));
    forms.into_iter().map(|form| terms.display(form).to_string()).collect()
}

#[test]
fn matches_the_hashes_of_the_rewrite_engines_competition() {
    let Some(folder) = shared("rewriting/rec/small") else { return };
    let rows = rows(&folder.join("baselines.tsv"));
    assert_eq!(rows.len(), 32);
    for row in rows {
        let text = std::fs::read_to_string(folder.join(format!("{}.pl", row["name"]))).unwrap();
        let hash = Sha256::digest(normal_forms(&text).join("\n").replace(['\'', ' '], ""));
        assert_eq!(format!("{hash:x}"), row["nf_sha256"], "{}", row["name"]);
    }
}

#[test]
fn agrees_with_the_definition_on_random_conditional_rules() {
    let (terms, rng) = (&mut Terms::new(), &mut rng(1));
    let mut rewritten = 0;
    for _ in 0..1500 {
        let mut rules: Vec<Rule> = vec![];
        while rules.len() < 7 {
            let mut text = plain::random_rule(terms, rng).display(terms).to_string().replace('.', " :- true");
            for _ in 0..rng.random_range(0..3) {
                let [left, right] = [1, 0].map(|depth| plain::random_term(terms, rng, depth, 2));
                let test = if rng.random() { "==" } else { "\\==" };
                text += &format!(", {} {test} {}", terms.display(left), terms.display(right));
            }
            let term = terms.parse(&text).unwrap();
            rules.extend(Rule::from_term(terms, term));
        }
        let mut normalizer = Normalizer::new(terms, &rules).with_budget(Budget::of(100_000));
        for _ in 0..8 {
            let term = plain::random_term(terms, rng, 4, 1);
            let Some(expected) = plain::normalize(terms, &rules, term, &mut 100) else { continue };
            assert_eq!(normalizer.normalize(terms, term), Ok(expected));
            assert_eq!(normalizer.trace(terms, term, |_, _| {}), Ok(expected));
            rewritten += usize::from(expected != term);
        }
    }
    assert!(rewritten > 1000, "{rewritten}");
}

#[test]
fn takes_the_tallest_left_side_and_then_the_first() {
    let rules = "f(X) -> first.  f(a) -> second.  f(g(X)) -> tall.  f(g(a)) -> later.";
    assert_eq!(normal_forms(&format!("{rules} ?- f(a). ?- f(g(a)). ?- f(X).")), ["first", "tall", "first"]);
}

#[test]
fn tells_many_symbols_and_kinds_of_constant_apart() {
    let rules = String::from_iter((0..20).map(|n| format!("next({n}) -> {}. ", n + 1)));
    let queries = r#"next("7") -> string.  next(f(X)) -> X.  ?- [next(next(7)), next(20), next("7"), next('7'), next(f(1.5))]."#;
    assert_eq!(normal_forms(&(rules + queries)), ["[9,next(20),string,next('7'),1.5]"]);
}

#[test]
fn handles_terms_and_rules_a_million_levels_deep() {
    let number = |depth| format!("{}0{}", "s(".repeat(depth), ")".repeat(depth));
    let (half, whole) = (number(500_000), number(1_000_000));
    let text = format!(
        "double(0) -> 0.  double(s(X)) -> s(s(double(X))).  same(X, X) -> yes.  is_half({half}) -> yes.
         ?- double({half}).  ?- same(double({half}), {whole}).  ?- is_half({half})."
    );
    assert!(normal_forms(&text) == [&whole, "yes", "yes"]);
}

#[test]
fn shares_repeated_subterms_in_right_sides_and_comparisons() {
    let depth = format!("{}0{}", "s(".repeat(100), ")".repeat(100));
    let rules =
        "tree(0) -> leaf.  tree(s(X)) -> node(tree(X), tree(X)).  copy(X) -> tree(X).  same(X, X) -> yes.";
    assert_eq!(normal_forms(&format!("{rules} ?- same(tree({depth}), copy({depth})).")), ["yes"]);
}

#[test]
fn stops_with_the_cause_and_the_rules_involved() {
    let cancelled = Budget::default();
    cancelled.deadline.cancel();
    let counter = "inc(z) -> i(z).  inc(o(X)) -> i(X).  inc(i(X)) -> o(inc(X)).  f(X) -> f(inc(X)).";
    for (text, budget, cause, involved) in [
        (
            "k(X) -> X.  f(X) -> g(k(X), a).  g(X, Y) -> h(f(X)).  z(X) -> X.",
            Budget::default(),
            None,
            &[1, 2][..],
        ),
        ("f(X) -> a :- f(X) == a.", Budget::default(), None, &[0]),
        ("g(X) -> X.  f(X) -> f(s(X)).", Budget::default(), Some(Unknown::OutOfMemory), &[1]),
        ("f(X) -> s(f(s(X))).", Budget::default(), Some(Unknown::OutOfMemory), &[0]),
        (counter, Budget::of(300_000), Some(Unknown::OutOfSteps), &[2, 3]),
        (counter, cancelled, Some(Interrupt::Cancelled.into()), &[]),
    ] {
        let terms = &mut Terms::new();
        let all = theory(terms, text).rules().unwrap().to_vec();
        let rules = Vec::from_iter(involved.iter().map(|&rule: &usize| all[rule].display(terms).to_string()));
        let expected = match cause {
            Some(cause) => NormalizeError::Unknown { cause, rules },
            None => NormalizeError::Loop { rules },
        };
        let mut normalizer = Normalizer::new(terms, &all).with_budget(budget.clone()).with_megabytes(8);
        let term = terms.parse("f(z)").unwrap();
        assert_eq!(normalizer.normalize(terms, term), Err(expected), "{text}");
        assert_eq!(normalizer.normalize(terms, Term::NIL).is_ok(), budget.deadline.check().is_ok());
    }
}

#[test]
fn refuses_a_normal_form_that_is_too_large_to_write_out() {
    let terms = &mut Terms::new();
    let depth = format!("{}0{}", "s(".repeat(60), ")".repeat(60));
    let file =
        theory(terms, &format!("tree(0) -> leaf.  tree(s(X)) -> node(tree(X), tree(X)).  ?- tree({depth})."));
    let error =
        Normalizer::new(terms, file.rules().unwrap()).normalize(terms, file.queries()[0]).unwrap_err();
    assert!(matches!(error, NormalizeError::Unknown { cause: Unknown::OutOfMemory, .. }), "{error}");
}

/// The normal forms of all the prefixes together would take 6 MB.
#[test]
fn frees_the_normal_forms_of_a_query_s_subterms() {
    let terms = &mut Terms::new();
    let file = theory(terms, &format!("(X * Y) * Z -> X * (Y * Z).  ?- a{}.", " * a".repeat(1000)));
    let mut normalizer = Normalizer::new(terms, file.rules().unwrap()).with_megabytes(2);
    assert!(normalizer.normalize(terms, file.queries()[0]).is_ok());
}

#[test]
fn a_series_of_short_runs_stops_at_the_deadline() {
    let (terms, budget) = (&mut Terms::new(), Budget::default());
    let file = theory(terms, "a -> b.  ?- a.");
    let mut normalizer = Normalizer::new(terms, file.rules().unwrap()).with_budget(budget.clone());
    budget.deadline.cancel();
    assert!((0..100_000).any(|_| normalizer.normalize(terms, file.queries()[0]).is_err()));
}

#[test]
fn a_printed_rule_reads_back() {
    let terms = &mut Terms::new();
    for text in ["(a -> b) -> c -> d.", "(-) -> (-).", "f(A) -> (a ; A) :- (A = b) == (+), g(A) \\== # ."] {
        let rule = theory(terms, text).rules().unwrap()[0].clone();
        let printed = rule.display(terms).to_string();
        assert_eq!(theory(terms, &printed).rules(), Ok(&[rule][..]), "{printed}");
    }
}

#[test]
fn a_call_that_is_repeated_after_it_returns_is_no_loop() {
    let depth = format!("{}0{}", "s(".repeat(19), ")".repeat(19));
    let rules = "f(0) -> a.  f(s(X)) -> both(f(X), g(X)).  g(X) -> f(X).  both(a, a) -> a.";
    assert_eq!(normal_forms(&format!("{rules} ?- f({depth}).")), ["a"]);
}

#[test]
fn refuses_terms_that_are_not_rules() {
    let terms = &mut Terms::new();
    for (text, error) in [
        ("f(X)", RuleError::Shape),
        ("p(X) :- q(X)", RuleError::Shape),
        ("X -> a", RuleError::VariableLeft),
        ("f(X) -> Y", RuleError::Unbound(1)),
        ("f(X) -> a :- Y == X", RuleError::Unbound(1)),
        ("f(X) -> a :- X = b", RuleError::Condition),
    ] {
        let term = terms.parse(text).unwrap();
        assert_eq!(Rule::from_term(terms, term), Err(error), "{text}");
    }
}

#[test]
fn each_step_of_a_trace_is_a_rewrite_step() {
    let terms = &mut Terms::new();
    let peano = read(terms, "examples/peano.pl".as_ref());
    let mut current = peano.queries()[1];
    let result = Normalizer::new(terms, peano.rules().unwrap()).trace(terms, current, |terms, step| {
        assert!(
            plain::reducts(terms, &peano.rules().unwrap()[step.rule..=step.rule], current)
                .contains(&step.result)
        );
        current = step.result;
    });
    assert_eq!(result, Ok(current));
    assert_eq!(terms.display(current).to_string(), "s(s(s(s(s(s(0))))))");
}
