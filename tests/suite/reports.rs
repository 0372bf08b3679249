//! What went wrong for users of other rule learners, and what must happen here.

use std::sync::Arc;

use hornwood::induce::{Learner, Stop};
use hornwood::syntax::Source;
use hornwood::task::Task;
use hornwood::term::Terms;
use hornwood::{Deadline, Interrupt};

use crate::support::{Scratch, learn};

const FAMILY: &str = "parent(a,b). parent(b,c). parent(c,d). parent(b,e). parent(d,f). parent(e,g).\n";
const EXAMPLES: &str = "pos(g(a,c)). pos(g(b,d)). pos(g(a,e)). pos(g(c,f)). pos(g(b,g)). neg(g(a,b)). neg(g(a,d)). neg(g(c,a)).\n";
const RULE: [&str; 1] = ["g(A,B) :- parent(A,C), parent(C,B)."];

fn family(more: &str, options: &[&str]) -> crate::support::Output {
    learn(&format!("{FAMILY}{EXAMPLES}{more}"), options)
}

fn read(text: &str) -> (Terms, Task) {
    let mut terms = Terms::new();
    let task = Task::read(&mut terms, &Source::new("task", text)).unwrap();
    (terms, task)
}

#[test]
fn no_outside_prolog_or_solver_is_needed() {
    let scratch = Scratch::new(&[("task.pl", &format!("{FAMILY}{EXAMPLES}"))]);
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_hornwood"));
    let output = command
        .args(["learn", "task.pl"])
        .current_dir(scratch.path())
        .env_clear()
        .env("PATH", "")
        .output()
        .unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), RULE[0]);
}

#[test]
fn a_run_reports_its_progress() {
    let (mut terms, task) = read(&format!("{FAMILY}{EXAMPLES}"));
    let (sender, receiver) = std::sync::mpsc::channel();
    let learner = Learner {
        on_progress: Some(Arc::new(move |progress| sender.send(progress).unwrap())),
        ..Learner::default()
    };
    learner.learn(&mut terms, &task).unwrap();
    assert_eq!(receiver.try_iter().last().map(|last| (last.clauses, last.errors)), Some((1, 0)));
}

#[test]
fn pruning_never_loses_a_plain_conjunction() {
    let facts = "p(a,x). p(b,y). p(c,z). q(a,x). q(b,y). q(c,y). pos(t(a,x)). pos(t(b,y)). neg(t(c,z)). neg(t(c,y)). neg(t(a,y)).";
    for direction in ["(in,in)", "(in,out)"] {
        let bias = format!(
            "head_pred(t,2). body_pred(p,2). body_pred(q,2). direction(t,(in,in)). direction(p,{direction}). direction(q,{direction})."
        );
        for options in [&[][..], &["--without", "pruning"]] {
            assert_eq!(learn(&format!("{facts} {bias}"), options).rules(), ["t(A,B) :- p(A,B), q(A,B)."]);
        }
    }
}

#[test]
fn a_recursive_task_gives_the_same_program_every_time() {
    let run = || crate::support::hornwood(&["learn", "examples/last", "--json"]).json();
    assert_eq!(run(), run());
}

#[test]
fn an_unknown_setting_gets_a_suggestion_and_those_in_force_can_be_printed() {
    family(":- set(clause_length, 3).", &[])
        .says(0, &["task.pl:3:1", "no setting `clause_length`; did you mean `clauselength`?"]);
    assert!(family(":- set(clauselength, 3).", &["--show-settings"]).stdout.contains("% max_body: 2"));
}

#[test]
fn predicates_that_lack_directions_or_can_never_be_called_are_named() {
    let bias = "head_pred(g,2). type(g,(p,p)). body_pred(parent,2). type(parent,(p,p)).
        cost(1,2). body_pred(cost,2). type(cost,(item,price)). direction(cost,(in,out)).";
    let learned = family(bias, &[]);
    learned.says(0, &["no direction is declared for parent/2", "cost/2 can never be called"]);
    assert_eq!(learned.rules(), RULE);
}

#[test]
fn a_failed_run_gives_the_reason_the_limits_the_best_theory_and_what_is_uncovered() {
    let failed = family("pos(g(e,g)). max_body(1).", &["--exact"]);
    failed.says(1, &["stopped: ", "raise max_body", "positive, not proved: g(a,c)", "Check the labels"]);
    let partial =
        learn("p(a). p(b). p(c). pos(t(a)). pos(t(b)). pos(t(c)). pos(t(d)). neg(t(e)).", &["--exact"]);
    partial.says(1, &["positive, not proved: t(d)"]);
    assert_eq!(partial.stdout, "% t(A) :- p(A).\n");
}

#[test]
fn a_variable_limit_that_rejects_clauses_is_named() {
    let task = "one(1). add(A,B,C) :- C is A + B. pos(inc(1,2)). pos(inc(4,5)). pos(inc(7,8)). neg(inc(1,3)). neg(inc(4,4)). neg(inc(2,4)).
        head_pred(inc,2). body_pred(one,1). body_pred(add,3). direction(inc,(in,out)). direction(one,out). direction(add,(in,in,out)).";
    learn(task, &["--max-vars", "2", "--exact"]).says(1, &["raise max_vars"]);
    assert_eq!(learn(task, &["--max-vars", "3"]).rules(), ["inc(A,B) :- one(C), add(A,C,B)."]);
}

#[test]
fn a_capitalised_name_in_the_bias_is_located_and_explained() {
    let scratch = Scratch::new(&[
        ("bk.pl", FAMILY),
        ("exs.pl", EXAMPLES),
        ("bias.pl", "head_pred(g,2).\nbody_pred(Parent,2).\n"),
    ]);
    scratch
        .hornwood(&["learn", "."])
        .says(2, &["bias.pl:2:1", "a capitalised name is a variable", "lower case, or in quotes"]);
}

#[test]
fn any_arity_is_learned_and_a_target_with_no_declaration_is_refused() {
    let task = "r(a,b). r(c,d). r(e,f). s(a,c). s(c,e).
        pos(t(a,b,c,d)). pos(t(c,d,e,f)). neg(t(a,b,e,f)). neg(t(a,d,c,d)). neg(t(a,b,c,f)).";
    assert_eq!(learn(task, &[]).rules(), ["t(A,B,C,D) :- s(A,C), r(A,B), r(C,D)."]);
    learn(&format!("{task} head_pred(t,3)."), &[])
        .says(2, &["no head declaration matches the examples of t/4"]);
}

#[test]
fn limits_are_validated_and_one_deadline_covers_loading() {
    for bad in ["0", "-1", "nan"] {
        family("", &["--timeout", bad]).says(2, &["above zero"]);
    }
    let (scratch, deadline) = (Scratch::new(&[("big.pl", &"p(a).\n".repeat(10_000))]), Deadline::default());
    deadline.cancel();
    let error = Task::load(&mut Terms::new(), &[scratch.path().join("big.pl")], &deadline).unwrap_err();
    assert!(error.to_string().contains("interrupted while loading"));
}

#[test]
fn an_interrupted_run_returns_its_best_theory_and_says_so() {
    let ((mut terms, task), deadline) = (read(&format!("{FAMILY}{EXAMPLES}")), Deadline::default());
    let cancel = deadline.clone();
    let learner =
        Learner { deadline, on_progress: Some(Arc::new(move |_| cancel.cancel())), ..Learner::default() };
    let outcome = learner.learn(&mut terms, &task).unwrap();
    assert_eq!(
        (outcome.stop, outcome.theory.lines(&terms)),
        (Stop::Interrupted(Interrupt::Cancelled), vec![RULE[0].to_owned()])
    );
    let timed_out = family("", &["--timeout", "0.000000001"]);
    timed_out.says(0, &["stopped: the time limit passed"]);
    assert!(timed_out.stdout.starts_with("% The best program so far: the time limit passed."));
}

#[test]
fn a_runaway_candidate_is_cut_off_and_counted() {
    let learned = family("away(X,Y) :- away(s(X),Y).", &[]);
    learned.says(0, &["were cut off", "away(", "steps ran out"]);
    assert_eq!(learned.rules(), RULE);
}

#[test]
fn a_larger_space_keeps_a_rule_that_tests_inequality() {
    let task = "differ(X,Y) :- X \\= Y. parent(a,b). parent(a,c). parent(d,e). parent(d,f).
        pos(sib(b,c)). pos(sib(c,b)). pos(sib(e,f)). neg(sib(b,b)). neg(sib(e,e)). neg(sib(b,e)). neg(sib(a,b)).";
    for most in ["3", "5", "6", "9"] {
        assert_eq!(
            learn(task, &["--max-vars", most]).rules(),
            ["sib(A,B) :- parent(C,A), parent(C,B), differ(A,B)."]
        );
    }
}

#[test]
fn constants_come_from_the_data() {
    let facts = "colour(a,red). colour(b,red). colour(c,blue). colour(d,green). pos(t(a)). pos(t(b)). neg(t(c)). neg(t(d)).";
    let popper = "head_pred(t,1). body_pred(colour,2). type(t,thing). type(colour,(thing,hue)). magic_value_type(hue).";
    for bias in [":- modeh(1, t(+thing)). :- modeb(1, colour(+thing, #hue)).", popper] {
        assert_eq!(learn(&format!("{facts} {bias}"), &[]).rules(), ["t(A) :- colour(A,red)."]);
    }
}

#[test]
fn an_interval_is_two_bounds_and_not_memorised_facts() {
    let task: String = (0..=100)
        .map(|n| format!("{}(t({n})).\n", if (30..=55).contains(&n) { "pos" } else { "neg" }))
        .collect();
    let rules = learn(&task, &[]).stdout;
    assert!(
        ["t(A) :- A >= 30, A =< 55.\n", "t(A) :- A =< 55, A >= 30.\n"].contains(&rules.as_str()),
        "{rules}"
    );
}

#[test]
fn bounds_cost_nothing_for_the_size_of_their_range() {
    let task = "pos(t(5000000000)). pos(t(7000000000)). pos(t(9000000000)). neg(t(1)). neg(t(1000000000)). neg(t(3000000000)).";
    assert_eq!(learn(task, &[]).rules(), ["t(A) :- A >= 4000000000."]);
}

#[test]
fn one_wrong_negative_among_nine_examples_is_tolerated_and_listed() {
    let learned = family("parent(f,h). neg(g(d,h)).", &[]);
    learned.says(0, &["negative, proved: g(d,h)"]);
    assert_eq!(learned.rules(), RULE);
}

#[test]
fn repeated_and_concurrent_runs_are_independent() {
    let texts = [
        format!("{FAMILY}{EXAMPLES}"),
        format!("{FAMILY} pos(g(b,a)). pos(g(c,b)). neg(g(a,b)). neg(g(a,c))."),
    ];
    let run = |text: &String| {
        let (mut terms, task) = read(text);
        Learner::default().learn(&mut terms, &task).unwrap().theory.lines(&terms)
    };
    std::thread::scope(|scope| {
        let runs: Vec<_> = texts.iter().cycle().take(8).map(|text| scope.spawn(move || run(text))).collect();
        let expected = [RULE, ["g(A,B) :- parent(B,A)."]].into_iter().cycle();
        runs.into_iter().zip(expected).for_each(|(run, expected)| assert_eq!(run.join().unwrap(), expected));
    });
}

#[test]
fn any_theory_is_scored_on_any_examples() {
    let files = [("task.pl", FAMILY), ("rules.pl", "g(A,B) :- parent(A,B).\ng(a,c)."), ("held.pl", EXAMPLES)];
    let scored = Scratch::new(&files).hornwood(&["test", "rules.pl", "task.pl", "--examples", "held.pl"]);
    for line in [
        "rule 1: 0 positive, 1 negative",
        "rule 2: 1 positive, 0 negative",
        "positive        1          4",
        "negative        1          2",
        "negative, proved: g(a,b)",
    ] {
        assert!(scored.rules().contains(&format!("% {line}").as_str()), "{}", scored.stdout);
    }
}

#[test]
fn folds_are_made_or_given_and_no_held_out_label_is_learned_from() {
    assert_eq!(family("", &["--folds", "3", "--json"]).json()["scores"]["true_positives"], 5);
    // Each fold's positives follow a rule of their own, so only a leak could get them right.
    let (first, second) = ("pos(t(a)). pos(t(b)). neg(t(e)).", "pos(t(c)). pos(t(d)). neg(t(f)).");
    let scratch = Scratch::new(&[
        ("task.pl", &format!("p(a). p(b). q(c). q(d). {first}")),
        ("1.pl", first),
        ("2.pl", second),
    ]);
    let result = scratch.hornwood(&["learn", "task.pl", "--fold", "1.pl", "--fold", "2.pl", "--json"]).json();
    assert_eq!(
        (&result["folds"][0]["program"][0], &result["scores"]["true_positives"]),
        (&"t(A) :- q(A).".into(), &0.into())
    );
}

#[test]
fn an_error_in_a_candidate_is_counted_and_shown_once() {
    let task = "ratio(A,B,C) :- C is A / B. minus(A,B,C) :- C is A - B.
        head_pred(t,3). body_pred(ratio,3). body_pred(minus,3). direction(t,(in,in,out)). direction(ratio,(in,in,out)). direction(minus,(in,in,out)).
        pos(t(9,3,2)). pos(t(20,4,4)). pos(t(14,2,6)). pos(t(0,5,-1)). neg(t(9,3,3)). neg(t(20,4,16)).";
    let learned = learn(task, &[]);
    assert_eq!(learned.rules(), ["t(A,B,C) :- minus(A,B,D), ratio(D,B,C)."]);
    assert_eq!(learned.stderr.matches("zero_divisor").count(), 1, "{}", learned.stderr);
}

#[test]
fn non_ground_accessors_over_compound_terms_are_ordinary() {
    let task = "left(pair(X,_),X). right(pair(_,Y),Y). red(a). red(c).
        pos(t(pair(b,a))). pos(t(pair(d,c))). pos(t(pair(a,a))). neg(t(pair(a,b))). neg(t(pair(d,d))).";
    assert_eq!(learn(task, &[]).rules(), ["t(A) :- right(A,B), red(B)."]);
}

#[test]
fn accented_text_is_read_at_any_offset_and_errors_count_characters() {
    for padding in 8180..8200 {
        let text = format!("%{}\np(\"éé\", é é).", "x".repeat(padding));
        let errors = Source::new("f", &text).terms(&mut Terms::new()).unwrap_err();
        assert!(errors.to_string().starts_with("f:2:11:"), "{errors}");
        assert!(Source::new("f", text.replace("é é", "é")).terms(&mut Terms::new()).is_ok());
    }
}

#[test]
fn an_operator_is_an_operand_where_that_is_unambiguous() {
    let mut terms = Terms::new();
    for text in ["T = '*'", "T = *", "T = (*)"] {
        let term = terms.parse(text).unwrap();
        assert_eq!(terms.display(term).to_string(), "A = (*)");
    }
}
