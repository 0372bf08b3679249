//! What a user can forbid: atoms, by integrity constraints, and predicates.

use super::example;
use crate::support::{Scratch, installed, learn, swipl};

/// Only `wings` tells the examples apart in one literal, but `beak` and `feathers` do so together.
const BIRDS: &str = "wings(tit). wings(owl). wings(jay). wings(bat). fur(bat). fur(cat). fur(platypus).
    beak(tit). beak(owl). beak(jay). beak(platypus). feathers(tit). feathers(owl). feathers(jay). feathers(boa).
    pos(bird(tit)). pos(bird(owl)). pos(bird(jay)). neg(bird(cat)). neg(bird(platypus)). neg(bird(boa)).\n";

#[test]
fn a_constraint_rules_out_a_theory_that_the_examples_allow() {
    assert_eq!(learn(BIRDS, &[]).rules(), ["bird(A) :- wings(A)."]);
    let output = learn(&format!("{BIRDS}false :- bird(X), fur(X)."), &["--json"]);
    assert_eq!(output.json()["scores"]["accuracy"], 1.0);
    let rules = output.json()["program"][0].as_str().unwrap().to_owned();
    if installed("swipl") {
        let scratch =
            Scratch::new(&[("all.pl", &format!(":- style_check(-discontiguous).\n{BIRDS}{rules}"))]);
        assert_eq!(swipl(&scratch, "consult(all), findall(X, (bird(X), fur(X)), Xs), print(Xs)"), "[]");
    }
}

#[test]
fn a_constraint_overrules_labels_and_becomes_an_exception() {
    let row = |n: usize| {
        format!("{}(t{n}). {}", ["red", "blue"][n % 2], example(n.is_multiple_of(2), format!("sell(t{n})")))
    };
    let task = (0..60).map(row).collect::<String>() + "recalled(t4). false :- sell(X), recalled(X).";
    let output = learn(&task, &[]);
    assert_eq!(output.rules(), ["sell(A) :- red(A), \\+ recalled(A)."]);
    output.says(0, &["a constraint overrules 1 of the positive examples, such as sell(t4)"]);
}

#[test]
fn a_constraint_over_two_atoms_makes_a_rule_over_lists_a_function() {
    let task = "head([X|_], X). tail([_|Xs], Xs). empty([]). enable_recursion.
        head_pred(f, 2). body_pred(head, 2). body_pred(tail, 2). body_pred(empty, 1).
        type(f, (list, item)). type(head, (list, item)). type(tail, (list, list)). type(empty, list).
        direction(f, (in, out)). direction(head, (in, out)). direction(tail, (in, out)). direction(empty, in).
        pos(f([a], a)). pos(f([a,b], b)). pos(f([c,a,d], d)). pos(f([e,b,a,c], c)). pos(f([d,e,a,b,g], g)).
        neg(f([a,b], z)). neg(f([c], y)).\n";
    assert_eq!(learn(task, &[]).rules()[0], "f(A,B) :- head(A,B).");
    let output = learn(&format!("{task}false :- f(L, X), f(L, Y), X \\= Y."), &[]);
    assert_eq!(output.rules(), ["f(A,B) :- tail(A,C), empty(C), head(A,B).", "f(A,B) :- tail(A,C), f(C,B)."]);
}

#[test]
fn a_constraint_sees_an_examples_own_facts() {
    let case = |n: usize| {
        let facts = format!("{}(x){}", ["red", "blue"][n % 2], if n == 4 { ", recalled(x)" } else { "" });
        example(n.is_multiple_of(2), format!("(sell(x) :- {facts}, serial(x, {n}))"))
    };
    let task = (0..60).map(case).collect::<String>() + "false :- sell(X), recalled(X).";
    assert_eq!(learn(&task, &["--exclude", "serial"]).rules(), ["sell(A) :- red(A), \\+ recalled(A)."]);
}

#[test]
fn a_constraint_that_names_no_target_gets_a_warning() {
    learn(&format!("{BIRDS}false :- brid(X), fur(X)."), &[])
        .says(0, &["task.pl:4:1", "none of its goals is a target"]);
}

#[test]
fn an_excluded_predicate_stays_out_of_the_rules() {
    let declared = learn(&format!("{BIRDS}exclude_pred(wings)."), &[]);
    assert!(!declared.rules()[0].contains("wings"));
    assert_eq!(learn(BIRDS, &["--exclude", "wings"]).stdout, declared.stdout);
    learn(BIRDS, &["--exclude", "wing"]).says(2, &["did you mean `wings`?"]);
    learn(&format!("{BIRDS}exclude_pred(wing)."), &[]).says(0, &["did you mean `wings`?"]);
}
