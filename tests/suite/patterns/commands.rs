//! The `match` and `identify` commands.

use crate::support::{Output, Scratch, hornwood, installed};

fn result(output: &Output) -> (i32, &str) {
    (output.status, &output.stdout)
}

#[track_caller]
fn assert_fails(output: &Output, status: i32, messages: &[&str]) {
    assert!(
        result(output) == (status, "") && messages.iter().all(|m| output.stderr.contains(m)),
        "{output:?}"
    );
}

#[test]
fn match_prints_the_substitution() {
    for (semantics, pattern, tree, expected) in [
        ("ordered", "f(X,_,Y)", "f((a:-b),c,-)", (0, "X = (a :- b).\nY = (-).\n")),
        ("ordered", "f(X,X)", "f(a,b)", (1, "")),
        ("onto", "f(X,g(X))", "f(g(Var),Var)", (0, "X = Var.\n")),
        ("into", "f(X,X,h(Y))", "f(b(c),h(k(l)),b(d))", (0, "X = b.\nY = k(l).\n")),
        ("many", "f(a,a)", "f(b,a)", (0, "true.\n")),
        ("clausal", "or(p(X,Y),p(Y,X))", "or(p(a,b),p(c,c))", (0, "X = c.\nY = c.\n")),
    ] {
        assert_eq!(result(&hornwood(&["match", "--semantics", semantics, pattern, tree])), expected);
    }
}

#[test]
fn match_options() {
    let ordered = |args: &[&str]| hornwood(&[&["match", "--semantics", "ordered"], args].concat());
    let json = "{\"match\":true,\"substitution\":{\"X\":\"a\",\"Y\":\"b\"}}\n";
    assert_eq!(result(&ordered(&["--label", "+=onto", "X+(Y-X)", "(b-a)+a", "--json"])), (0, json));
    assert_eq!(result(&ordered(&["--label", "+=onto", "X+(Y-X)", "(a-b)+a"])), (1, ""));
    assert_fails(&ordered(&["--label", "f=onto", "--steps", "1", "f(X,X)", "f(a,a)"]), 2, &["unknown"]);
    assert_fails(&ordered(&["--label", "f", "a", "a"]), 2, &["such as plus=onto"]);
    assert_fails(&ordered(&["a", "f(a b)"]), 2, &["tree:1:5:"]);
}

#[test]
fn identify_learns_a_target_file() {
    let rules = "or(not_father(A,B),not_mother(B,C),grandfather(A,C)).\nor(not_father(A,B),not_father(B,C),grandfather(A,C)).\n";
    assert_eq!(
        result(&hornwood(&["identify", "clausal-forest", "--target", "examples/grandfather-target.pl"])),
        (0, rules)
    );
    let scratch = Scratch::new(&[("t.pl", "\u{feff}% A chain\r\nf(g(X)).")]);
    let classes =
        "ordered-tree ordered-forest linear-forest onto-tree onto-forest into-forest clausal-forest";
    for class in classes.split(' ') {
        let output =
            scratch.hornwood(&["identify", class, "--target", "t.pl", "--awkward", "30", "--dot", "t.dot"]);
        assert_eq!(result(&output), (0, "f(g(A)).\n"), "{class}");
    }
    assert!(std::fs::read_to_string(scratch.path().join("t.dot")).unwrap().contains("1 -> 2"));
    let output =
        scratch.hornwood(&["identify", "linear-forest", "--target", "t.pl", "--json", "--membership-only"]);
    assert_eq!(
        output.stdout,
        "{\"forest\":[\"f(g(A))\"],\"queries\":{\"equivalence\":2,\"membership\":3}}\n"
    );
}

#[test]
fn identify_refuses_what_it_cannot_learn() {
    let scratch = Scratch::new(&[("t.pl", "f(a).\ng(X,X).\n"), ("log", "\n[{}, {}]\n{")]);
    let identify = |args: &[&str]| scratch.hornwood(&[&["identify", "--target", "t.pl"], args].concat());
    assert_fails(&identify(&["onto-tree"]), 2, &["t.pl:2:1: this class has one pattern only"]);
    assert_fails(&identify(&["linear-forest"]), 2, &["t.pl:2:1: this class has no repeated variables"]);
    assert_fails(&identify(&["onto-forest", "--membership-only"]), 2, &["need superset queries"]);
    assert_fails(&identify(&["into-forest", "--transcript", "log"]), 2, &["log:3:1:"]);
    assert_fails(
        &identify(&["ordered-forest", "--max-queries", "1"]),
        1,
        &["so far:\n    f(a).", "--max-queries"],
    );
    assert_fails(
        &scratch.hornwood(&["identify", "ordered-tree", "--ask"]),
        2,
        &["any examples?", "replies ended"],
    );
}

#[test]
fn identify_talks_to_another_program() {
    if !installed("python3") {
        return;
    }
    let args =
        ["identify", "ordered-forest", "--teacher", "python3 examples/teacher.py 'f(X,g(X))' 'h(a,Y)'"];
    for flags in [&[][..], &["--membership-only"], &["--votes", "2"]] {
        assert_eq!(result(&hornwood(&[&args, flags].concat())), (0, "f(A,g(A)).\nh(a,A).\n"));
    }
}

/// Runs `identify` with a teacher that gives these replies and then does `last`. Also gives the requests.
fn scripted(args: &[&str], replies: &[&str], last: &str) -> (Output, String) {
    let steps =
        replies.iter().map(|reply| format!("read -r line; echo \"$line\" >> requests; echo '{reply}'\n"));
    let scratch = Scratch::new(&[("teacher.sh", &(steps.collect::<String>() + last))]);
    let output = scratch.hornwood(&[&["identify", "--teacher", "exec sh teacher.sh"], args].concat());
    (output, std::fs::read_to_string(scratch.path().join("requests")).unwrap())
}

const YES: &str = r#"{"answer":true}"#;
const EXAMPLE: &str = r#"{"answer":false,"counterexample":"f(a)","positive":true}"#;

#[test]
fn requests_follow_the_protocol() {
    let no = r#"{"answer":false,"counterexample":"f(b)"}"#;
    let first = r#"{"query":"equivalent","forest":[]}"#;
    let last = r#"{"query":"equivalent","forest":["A"]}"#;
    for (args, replies, requests) in [
        (
            &["onto-tree"][..],
            [YES, no],
            [r#"{"query":"superset","forest":["f(A)"]}"#, r#"{"query":"superset","forest":["f(a)"]}"#],
        ),
        (&["linear-forest"], [YES, YES], [r#"{"query":"subset","pattern":"A"}"#, last]),
        (&["linear-forest", "--membership-only"], [YES, YES], [r#"{"query":"member","tree":"new1"}"#, last]),
    ] {
        let (output, sent) =
            scripted(args, &[EXAMPLE, replies[0], replies[1]], "cat; echo closed >> requests");
        assert_eq!(
            (output.status, Vec::from_iter(sent.lines())),
            (0, vec![first, requests[0], requests[1], "closed"])
        );
    }
}

#[test]
fn a_faulty_teacher_gets_a_clear_error_with_the_hypothesis() {
    for (last, message) in [
        ("exit 3", "ended (exit status: 3) without replying"),
        ("exec sleep 600", "sent no reply in 1 s"),
        ("echo maybe", "it is not JSON"),
        (r#"echo '{"answer":"no"}'"#, "\"answer\" must be true or false"),
        (r#"echo '{"answer":false}'"#, "\"counterexample\" must be a string"),
        (r#"echo '{"answer":false,"counterexample":"b"}'"#, "\"positive\" must be true or false"),
        (r#"echo '{"answer":false,"counterexample":"f(","positive":true}'"#, "cannot be read"),
        (r#"echo '{"answer":false,"counterexample":"f(X)","positive":true}'"#, "must have no variables"),
        (&format!("echo '{EXAMPLE}'"), "already matches its positive counterexample: f(a)"),
        (r#"echo '{"answer":false,"counterexample":"b","positive":false}'"#, "does not match its negative"),
        (
            r#"echo '{"answer":false,"counterexample":"f(a)","positive":false}'"#,
            "then refused its instance f(a)",
        ),
    ] {
        let patience = if last.contains("sleep") { "1" } else { "60" };
        let (output, _) = scripted(&["ordered-forest", "--reply-timeout", patience], &[EXAMPLE], last);
        assert_fails(&output, 2, &["the hypothesis so far:\n    f(a).", message]);
    }
}
