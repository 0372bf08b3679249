//! Data that is wide, long or deep, and heads that repeat a variable.

use rand::RngExt;

use super::{Family, assert_generalises, example, inverse, join};
use crate::support::{Scratch, learn, rng};

#[test]
fn the_columns_of_a_wide_table_combine_in_one_literal() {
    let mut rng = rng(13);
    let row = |n| {
        let cells: Vec<_> = (0..12).map(|_| ["a", "b", "c"][rng.random_range(0..3)]).collect();
        format!(
            "row(r{n},{}). {}",
            cells.join(","),
            example(cells[2] == "a" && cells[9] == "c", format!("t(r{n})"))
        )
    };
    assert_eq!(
        learn(&(0..500).map(row).collect::<String>(), &[]).rules(),
        ["t(A) :- row(A,_,_,a,_,_,_,_,_,_,c,_,_)."]
    );
}

#[test]
fn a_table_of_many_columns_is_used_and_one_of_too_many_is_named() {
    let task = |columns: usize| {
        let row = |n: usize| {
            format!(
                "row(r{n},{}{}). {}",
                "x,".repeat(columns - 2),
                ["a", "b"][n % 2],
                example(n.is_multiple_of(2), format!("t(r{n})"))
            )
        };
        learn(&(0..12).map(row).collect::<String>(), &["--effort", "0.1"])
    };
    assert_eq!(task(150).rules(), [format!("t(A) :- row(A,{}a).", "_,".repeat(148))]);
    assert_eq!(task(1000).rules(), [format!("t(A) :- row(A,{}a).", "_,".repeat(998))]);
    let keyless = format!("row(r,{0}a). row(r,{0}b). pos(t(r)). neg(t(s)).", "x,".repeat(199));
    learn(&keyless, &[]).says(1, &["row/201 is left out"]);
}

#[test]
fn noise_is_not_memorised_with_the_columns_of_a_wide_table() {
    for (rows, width) in [(300, 100), (1000, 200)] {
        let rng = &mut rng(3);
        let mut table = (0..width).map(|column| format!("x{column},")).collect::<String>() + "late\n";
        for _ in 0..rows {
            let cells = Vec::from_iter((0..width).map(|_| rng.random_range(0..3)));
            let late = (cells[4] == 0 && cells[7] != 1 && cells[9] == 2) != (rng.random_range(0..25) == 0);
            table.extend(cells.iter().map(|cell| format!("k{cell},")));
            table += if late { "yes\n" } else { "no\n" };
        }
        let output = Scratch::new(&[("t.csv", &table)]).hornwood(&["learn", "t.csv", "--label", "late"]);
        let planted = |rule: &&str| rule.contains("x4(A,k0)") && rule.contains("x9(A,k2)");
        assert!(output.rules().iter().all(planted), "{}", output.stdout);
    }
}

#[test]
fn recursion_is_learned_from_long_lists_alone() {
    let mut task = "head([X|_], X). tail([_|Xs], Xs). empty([]). enable_recursion.
        head_pred(final, 2). body_pred(head, 2). body_pred(tail, 2). body_pred(empty, 1).
        type(final, (list, item)). type(head, (list, item)). type(tail, (list, list)). type(empty, list).
        direction(final, (in, out)). direction(head, (in, out)). direction(tail, (in, out)). direction(empty, in).\n"
        .to_owned();
    for start in 0..8 {
        let list = Vec::from_iter(1000 * start..1000 * start + 300 + start);
        for at in [0, list.len() - 2, list.len() - 1] {
            task += &example(at == list.len() - 1, format!("final({list:?}, {})", list[at]));
        }
    }
    let rules = ["final(A,B) :- tail(A,C), empty(C), head(A,B).", "final(A,B) :- tail(A,C), final(C,B)."];
    assert_eq!(learn(&task, &[]).rules(), rules);
}

#[test]
fn a_closure_is_learned_from_distant_pairs_alone() {
    let rng = &mut rng(1);
    let mut task: String = (0..3000).map(|node| format!("flows(n{node}, n{}).\n", node + 2)).collect();
    for _ in 0..100 {
        let (from, to) = (rng.random_range(0..3000), rng.random_range(0..3000));
        task += &example(from < to && from % 2 == to % 2, format!("above(n{from}, n{to})"));
    }
    let output = learn(&task, &[]);
    assert_eq!(output.rules(), ["above(A,B) :- flows(A,B).", "above(A,B) :- flows(A,C), above(C,B)."]);
    assert!(!output.stderr.contains("cut off"), "{}", output.stderr);
}

#[test]
fn head_variables_may_be_the_same() {
    let task = "p(a). p(b). p(c). q(d). q(e). pos(t(a,a)). pos(t(b,b)). pos(t(c,c)).
        neg(t(a,b)). neg(t(b,c)). neg(t(c,a)). neg(t(d,d)). neg(t(e,e)).";
    assert_eq!(learn(task, &[]).rules(), ["t(A,A) :- p(A)."]);
}

#[test]
fn siblings_differ_with_no_predicate_that_says_so() {
    let task = |seed| {
        let family = Family::new(&mut rng(seed));
        let mut siblings = join(&inverse(&family.father), &family.father);
        siblings.retain(|(a, b)| a != b);
        family.background() + &family.examples(&siblings).concat()
    };
    assert!(assert_generalises(&task(1), &task(2), &[]).ends_with(", A \\= B.\n"));
}
