use crate::support::{Output, Scratch, hornwood, installed};

const LEARN: [&str; 4] = ["rewrite", "learn", "--signature", "a/2,b/1,c/0,d/0"];
const SIX_RULES: &str = "b(c) -> c.\nb(d) -> d.\na(c,c) -> c.\na(c,d) -> c.\na(d,c) -> d.\na(d,d) -> d.\n";

fn on_file(name: &str, text: &str, args: &[&str]) -> Output {
    Scratch::new(&[(name, text)]).hornwood(&[&["rewrite", args[0], name], &args[1..]].concat())
}

#[test]
fn normalizes_and_traces() {
    let output = hornwood(&["rewrite", "normalize", "examples/peano.pl", "--trace"]);
    assert_eq!((output.status, &*output.stdout), (0, "s(s(s(0)))\ns(s(s(s(s(s(0))))))\n"));
    let start =
        "   s(0) + s(s(0))\n-> s(0 + s(s(0)))    % s(A) + B -> s(A + B).\n-> s(s(s(0)))    % 0 + A -> A.\n";
    assert!(output.stderr.starts_with(start), "{}", output.stderr);
}

#[test]
fn a_loop_is_an_error_that_shows_its_rules_and_keeps_earlier_results() {
    for trace in [&["normalize"][..], &["normalize", "--trace"]] {
        let output = on_file("loop.pl", "c -> d.  a -> b.  b -> a.  ?- c.  ?- f(a).", trace);
        assert_eq!((output.status, &*output.stdout), (1, "d\n"));
        let message =
            "no normal form for query 2: rewriting loops, in these rules:\n    a -> b.\n    b -> a.\n";
        assert!(output.stderr.ends_with(message), "{}", output.stderr);
    }
}

#[test]
fn a_trace_of_a_growing_term_stops_at_the_limit_on_memory() {
    let output =
        on_file("grow.pl", "f(X) -> f(g(X, X)).  ?- f(a).", &["normalize", "--trace", "--memory", "1"]);
    assert!(output.status == 1 && output.stderr.contains("raise --memory") && output.stderr.len() < 100_000);
}

#[test]
fn checks_both_formats_however_they_are_saved() {
    let ari = "; a comment\n(format TRS)\n(fun f 2) (fun |0| 0)\n(rule (f x |0|) (f |0| x))";
    for (name, text) in [("t.ari", ari), ("T.ARI", ari), ("t.pl", "% a comment\nf(X, 0) -> f(0, X).")] {
        for text in [text.to_owned(), format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"))] {
            let first_line =
                |args: &[&str]| on_file(name, &text, args).stdout.lines().next().map(String::from);
            assert_eq!(first_line(&["check"]).as_deref(), Some("YES"));
            assert_eq!(first_line(&["check", "--termination"]).as_deref(), Some("NO"));
            assert_eq!(
                first_line(&["equal", "f(a, 0)", "f(0, a)", "--steps", "100000"]).as_deref(),
                Some("YES")
            );
        }
    }
}

#[test]
fn a_variable_only_on_the_right_rules_out_termination() {
    let output = on_file("t.pl", "a -> f(X).", &["check", "--termination"]);
    assert!(output.status == 0 && output.stdout.starts_with("NO\n") && output.stdout.contains("t.pl:1:1"));
}

#[test]
fn an_empty_file_is_refused_and_one_with_no_rules_gets_a_warning() {
    on_file("t.ari", "", &["check"]).says(2, &["t.ari: the file is empty"]);
    assert_eq!(on_file("t.ari", "(format TRS)", &["check"]).stderr, "warning: t.ari: it has no rules\n");
}

#[test]
fn bad_input_is_refused_with_its_place_and_cause() {
    for (name, text, command, message) in [
        (
            "t.pl",
            "a -> b.\nf(X) -> Other.",
            "check",
            "t.pl:2:1: the variable `Other` is not on the left side",
        ),
        ("t.pl", "X -> a.  ?- a.", "normalize", "t.pl:1:1: the left side of this rule is a variable"),
        ("t.pl", "a -> b :- a = b.", "check", "t.pl:1:1: a condition is"),
        ("t.pl", "a -> b.  likes(a, b).", "check", "t.pl:1:10: expected a rule"),
        ("t.pl", "a = b.", "check", "t.pl:1:1: an equation has no direction"),
        ("t.pl", "a -> b.", "normalize", "t.pl: it has no `?- term.`"),
        ("t.pl", "a -> b :- c == d.", "complete", "t.pl:1:1: conditional rules cannot be completed"),
        ("t.ari", "(format CTRS oriented)", "check", "t.ari:1:1: only `(format TRS)`"),
        (
            "t.ari",
            "(fun f 1)\n(rule (f x x) x)",
            "check",
            "t.ari:2:7: `f` is declared with arity 1, but has 2",
        ),
        ("t.ari", "(rule (g x) x)", "check", "t.ari:1:7: `g` is not declared"),
        ("t.ari", "(fun f 2 :theory AC)", "check", "t.ari:1:1: expected"),
    ] {
        let output = on_file(name, text, &[command]);
        assert!(output.status == 2 && output.stderr.contains(message), "{text}: {output:?}");
    }
    for (signature, message) in
        [("f/1", "no constant"), ("a/0,a/0", "twice"), ("a/0,F/1", "`F/1`"), ("a", "`a`")]
    {
        let output =
            hornwood(&["rewrite", "learn", "--signature", signature, "--target", "examples/leftmost.pl"]);
        assert!(output.status == 2 && output.stderr.contains(message), "{output:?}");
    }
}

#[test]
fn a_completed_system_reads_back_in_and_checks() {
    let rules = hornwood(&["rewrite", "complete", "examples/group.pl"]).stdout;
    assert_eq!(rules.lines().count(), 10);
    assert!(on_file("group.pl", &rules, &["check"]).stdout.starts_with("YES\n"));
    assert_eq!(on_file("group.pl", &rules, &["complete"]).stdout, rules);
    let json = hornwood(&["rewrite", "equal", "examples/group.pl", "X * Y", "Y * X", "--json"]).stdout;
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!((&json["answer"], &json["witness"]), (&"NO".into(), &vec!["A * B", "B * A"].into()));
    assert_eq!(on_file("c.pl", "X + Y = Y + X.", &["complete", "--steps", "100000"]).status, 1);
}

#[test]
fn learns_six_rules_in_eight_queries_and_folds_them_into_two() {
    let learn =
        |extra: &[&str]| hornwood(&[&LEARN[..], &["--target", "examples/leftmost.pl"], extra].concat());
    let output = learn(&[]);
    assert_eq!(output.stdout, SIX_RULES);
    assert!(output.stderr.contains("queries: 8,"), "{}", output.stderr);
    assert_eq!(learn(&["--generalize"]).stdout, "b(A) -> A.\na(A,B) -> A.\n");
    assert_eq!(learn(&["--max-classes", "1"]).status, 1);
    assert_eq!(learn(&["--max-queries", "7"]).status, 1);
}

#[test]
fn learns_from_a_teacher_process() {
    if !installed("python3") {
        return;
    }
    let teacher = "import json, re, sys
for line in sys.stdin:
    tree = json.loads(line)['tree']
    print(tree, file=open('asked', 'a'))
    print(json.dumps({'class': eval(sys.argv[1])}), flush=True)
";
    let scratch = Scratch::new(&[("teacher.py", teacher)]);
    let learn = |class: &str, checks| {
        let command = format!("python3 teacher.py \"{class}\"");
        scratch.hornwood(&[&LEARN[..], &["--teacher", &command, "--checks", checks]].concat())
    };
    assert_eq!(learn("re.search('[cd]', tree)[0]", "0").stdout, SIX_RULES);
    let asked = std::fs::read_to_string(scratch.path().join("asked")).unwrap();
    assert_eq!(asked, "c\nd\na(c,c)\na(c,d)\na(d,c)\na(d,d)\nb(c)\nb(d)\n");
    let output = learn("str(len(tree) > 12)", "200");
    assert!(output.status == 2 && output.stderr.contains("no congruence"), "{output:?}");
}
