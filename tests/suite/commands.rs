//! The `learn`, `test` and `query` commands.

use crate::support::{Scratch, hornwood};

const GRANDFATHER: &str = "examples/grandfather.pl";

#[test]
fn learn_prints_the_two_grandfather_clauses_and_a_summary() {
    let learned = hornwood(&["learn", GRANDFATHER]);
    assert_eq!(
        learned.rules(),
        ["grandfather(A,B) :- father(A,C), father(C,B).", "grandfather(A,B) :- father(A,C), mother(C,B)."]
    );
    learned.says(
        0,
        &["rule 1: 2 positive, 0 negative", "rule 2: 2 positive, 0 negative", "accuracy 100.0%", "stopped: "],
    );
    let object = hornwood(&["learn", GRANDFATHER, "--json"]).json();
    assert_eq!((&object["literals"], &object["scores"]["true_positives"]), (&6.into(), &4.into()));
}

#[test]
fn query_prints_answers_that_read_back() {
    let query = |goal| hornwood(&["query", GRANDFATHER, "--goal", goal]);
    assert_eq!(query("father(john, X), \\+ mother(X, _).").stdout, "father(john,sam), \\+ mother(sam,A).\n");
    query("father(tom, _)").says(1, &["no answer"]);
    query("father(tom").says(2, &["goal:1:7"]);
    query("X is foo + 1").says(2, &["type error"]);
    hornwood(&["query", GRANDFATHER, "--goal", "repeat, fail", "--steps", "1000"])
        .says(1, &["unknown", "steps ran out"]);
    assert_eq!(
        hornwood(&["query", GRANDFATHER, "--goal", "between(1, inf, X)", "--limit", "2"]).rules().len(),
        2
    );
}

#[test]
fn explain_shows_a_proof_as_text_or_dot() {
    let scratch = Scratch::new(&[(
        "p.pl",
        "e(a,b). e(b,'\"c\\\\'). p(X,Y) :- p(X,Z), e(Z,Y), \\+ e(Y,X). p(X,Y) :- e(X,Y), member(X,[a]).",
    )]);
    let text =
        scratch.hornwood(&["query", "p.pl", "--goal", "p(a,Y), Y \\== b", "--explain", "--json"]).json();
    let proof = [
        r#"p(a,'"c\\')"#,
        "  p(a,b)",
        "    e(a,b)",
        "    member(a,[a])",
        r#"  e(b,'"c\\')"#,
        r#"  \+ e('"c\\',a)"#,
        r#"'"c\\' \== b"#,
    ];
    assert_eq!(text["proofs"][0], proof.map(|line| format!("% {line}")).join("\n"));
    let dot = scratch.hornwood(&["query", "p.pl", "--goal", "e(b,_)", "--explain=dot"]).stdout;
    assert_eq!(dot, "digraph proof {\n  node [shape=box];\n  0 [label=\"e(b,'\\\"c\\\\\\\\')\"];\n}\n");
}

#[test]
fn every_command_has_an_example_and_a_completion() {
    let script = hornwood(&["completions", "bash"]).stdout;
    let mut commands = vec![vec![]];
    while let Some(command) = commands.pop() {
        let help =
            hornwood(&[&Vec::from_iter(command.iter().map(String::as_str))[..], &["--help"]].concat()).stdout;
        assert!(help.contains("Example: ") && !help.contains('\x1b'), "{help}");
        let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
        for name in listed.map_while(|line| line.split_whitespace().next()).filter(|name| *name != "help") {
            assert!(script.contains(name));
            commands.push([&command[..], &[name.to_owned()]].concat());
        }
    }
}
