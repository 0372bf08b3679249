//! Scoring and explaining rules that are given.

use hornwood::Budget;
use hornwood::induce::Theory;
use hornwood::syntax::Source;
use hornwood::task::Task;
use hornwood::term::Terms;
use rand::RngExt;

use super::example;
use crate::support::{Scratch, rng};

/// Few rules are tried on each example, and many are each run once. Both must agree with running them alone.
#[test]
fn each_rules_coverage_is_that_of_the_rule_alone() {
    for (seed, count) in [(0, 3), (1, 40), (2, 40), (3, 200)] {
        let (rng, terms, budget) = (&mut rng(seed), &mut Terms::new(), Budget::default());
        let mut pick = |count: usize| rng.random_range(0..count);
        let row = |n| {
            format!(
                "code(t{n},c{}). next(t{n},t{}). {}",
                pick(30),
                pick(300),
                example(pick(2) == 0, format!("t(t{n})"))
            )
        };
        let text: String = (0..300).map(row).collect();
        let task = Task::read(terms, &Source::new("task", text)).unwrap();
        let rule = |_| match pick(3) {
            0 => format!("t(A) :- code(A,c{}).\n", pick(30)),
            1 => format!("t(A) :- code(B,c{}), next(A,B).\n", pick(30)),
            _ if seed == 2 => format!("t(A) :- \\+ code(A,c{}), code(A,c{}).\n", pick(30), pick(30)),
            _ => format!("t(A) :- code(A,c{}), next(A,B), \\+ code(B,c{}).\n", pick(30), pick(30)),
        };
        let theory =
            Theory::read(terms, &Source::new("rules", (0..count).map(rule).collect::<String>())).unwrap();
        let evaluation = theory.evaluate(terms, &task.background, &task.examples, &budget).unwrap();

        let mut any = vec![false; task.examples.len()];
        for (clause, &coverage) in theory.clauses.iter().zip(&evaluation.coverage) {
            let alone = Theory { clauses: vec![clause.clone()], tabled: vec![] };
            let proved = alone.predict(terms, &task.background, &task.examples, &budget).unwrap();
            let count =
                |class| task.examples.iter().zip(&proved).filter(|(e, p)| **p && e.positive == class).count();
            assert_eq!(coverage, (count(true), count(false)));
            any.iter_mut().zip(proved).for_each(|(any, proved)| *any |= proved);
        }
        let wrong = (0..any.len()).filter(|&at| any[at] != task.examples[at].positive);
        assert_eq!(evaluation.wrong, Vec::from_iter(wrong));
    }
}

#[test]
fn each_wrong_example_is_explained() {
    let rules = "ill(A) :- smokes(A,daily), weight(A,B), B >= 70. ill(A) :- sneezes(A). ill(zed).";
    let task = ":- dynamic sneezes/1. smokes(ann,daily). weight(ann,60). smokes(bob,never). smokes(cy,daily).
        weight(cy,90). pos(ill(ann)). pos(ill(bob)). neg(ill(cy)). pos(other(ann)).";
    let scratch = Scratch::new(&[("rules.pl", rules), ("task.pl", task)]);
    let output = scratch.hornwood(&["test", "rules.pl", "task.pl", "--explain"]);
    let explained = "% positive, not proved: ill(ann)
%   rule 1 fails at 60 >= 70, after smokes(ann,daily), weight(ann,60)
%   rule 2 fails at sneezes(ann)
% positive, not proved: ill(bob)
%   rule 1 fails at smokes(bob,daily); what holds is smokes(bob,never)
%   rule 2 fails at sneezes(bob)
% positive, not proved: other(ann)
%   no rule has a head that fits
% negative, proved: ill(cy)
%   ill(cy)
%     smokes(cy,daily)
%     weight(cy,90)
%     90 >= 70
";
    assert!(output.stdout.ends_with(explained), "{}", output.stdout);
    let json = scratch.hornwood(&["test", "rules.pl", "task.pl", "--explain", "--json"]).json();
    assert_eq!(json["explanations"]["other(ann)"], "% no rule has a head that fits");
}

#[test]
fn a_held_out_table_holds_examples_of_the_target() {
    let scratch = Scratch::new(&[
        ("task/likes.csv", "who,what\nann,tea\nbob,jam\n"),
        ("task/buys.csv", "buyer,item,sold\nann,tea,yes\n"),
        ("later.csv", "buyer,item,sold\nbob,jam,yes\nbob,tea,no\nann,jam,yes\n"),
        ("rules.pl", "buys(A,B) :- likes(A,B)."),
    ]);
    let args = [
        "test",
        "rules.pl",
        "task",
        "--target",
        "buys",
        "--label",
        "sold",
        "--examples",
        "later.csv",
        "--json",
    ];
    let json = scratch.hornwood(&args).json();
    assert_eq!(
        (&json["scores"]["true_positives"], &json["positives_not_proved"][0]),
        (&1.into(), &"buys(ann,jam)".into())
    );
}

#[test]
fn recursive_rules_are_scored_on_cycles_and_on_graphs_with_very_many_paths() {
    let rules = "up(A,B) :- link(A,B). up(A,B) :- link(A,C), up(C,B).";
    let ladder: String = (0..60).map(|n| format!("link(n{n},n{}). link(n{n},n{}). ", n + 1, n + 2)).collect();
    for more in ["", "link(n40,n20)."] {
        let task = format!(
            "{ladder}{more} link(x,y). pos(up(n0,n3)). neg(up(n0,y)). pos(up(n1,n61)). neg(up(n9,n1))."
        );
        let scratch = Scratch::new(&[("rules.pl", rules), ("task.pl", &task)]);
        let json = scratch.hornwood(&["test", "rules.pl", "task.pl", "--json"]).json();
        assert_eq!((&json["scores"]["accuracy"], &json["proofs_cut_off"]), (&1.0.into(), &0.into()));
    }
}

#[test]
fn a_cut_in_one_rule_keeps_the_next_from_proving_an_example() {
    let rules = "t(A) :- odd(A), !, fail. t(A) :- small(A).";
    let task = "odd(1). small(1). small(2). neg(t(1)). pos(t(2)).";
    let scratch = Scratch::new(&[("rules.pl", rules), ("task.pl", task)]);
    assert_eq!(
        scratch.hornwood(&["test", "rules.pl", "task.pl", "--json"]).json()["scores"]["accuracy"],
        1.0
    );
}
