//! The task formats, and loading files.

use crate::support::{Scratch, hornwood, learn};

const FAMILY: &str =
    "parent(a,b). parent(b,c). parent(c,d). parent(b,e). likes(a,c). likes(b,d). likes(a,e).\n";
const EXAMPLES: &str = "pos(g(a,c)). pos(g(b,d)). pos(g(a,e)). neg(g(a,b)). neg(g(a,d)).\n";
const RULE: [&str; 1] = ["g(A,B) :- parent(A,C), parent(C,B)."];

fn popper(bias: &str) -> crate::support::Output {
    let files =
        [("t/bk.pl", FAMILY), ("t/exs.pl", EXAMPLES), ("t/bias.pl", bias), ("t/test.pl", "never read")];
    Scratch::new(&files).hornwood(&["learn", "t"])
}

#[test]
fn a_popper_bias_is_evaluated_and_its_constraints_are_skipped_once() {
    let learned = popper(
        "%* body_pred(likes,2).\n body_pred(likes,2). *%
        head_pred(g,2). relation(parent). relation(likes). banned(likes). unary(nobody,(person,)).
        body_pred(P,2) :- not banned(P), P != g, relation(P).
        type(P,(person,person)) :- relation(P).  type(g,(person,person)).  type(P,T) :- unary(P,T).
        :- clause(C), #count{V : var_type(C,V,person)} != 1.
        :- not body_var(_,1).",
    );
    assert_eq!(learned.rules(), RULE);
    assert_eq!(learned.stderr.matches("are skipped").count(), 1);
}

#[test]
fn a_misspelt_declaration_or_predicate_gets_a_suggestion() {
    let learned = popper("head_pred(g,2). body_pred(parent,2). body_pred(like,2). max_var(3).");
    learned.says(
        0,
        &["bias.pl:1:57", "did you mean `max_vars`?", "like/2, which is not defined; did you mean `likes`?"],
    );
}

#[test]
fn the_example_folders_are_learned() {
    let last = ["final(A,B) :- tail(A,C), empty(C), head(A,B).", "final(A,B) :- tail(A,C), final(C,B)."];
    assert_eq!(hornwood(&["learn", "examples/last"]).rules(), last);
    for path in ["examples/aleph/ripe", "examples/aleph/ripe.b"] {
        assert_eq!(hornwood(&["learn", path]).rules(), ["ripe(A) :- colour(A,red), sugar(A,B), B >= 10."]);
    }
}

#[test]
fn alephs_single_file_form_is_read() {
    let task = format!(
        ":- use_module(library(aleph)).
        :- if(current_predicate(use_rendering/1)). :- use_rendering(prolog). :- endif.
        :- aleph.  :- aleph_set(nodes, 10).  :- set(nodes, 20).
        :- modeh(1, g(+person,+person)). :- modeb(*, parent(+person,-person)). :- modeb(*, likes(+person,-person)).
        :- determination(g/2, parent/2).
        :- begin_bg. {FAMILY} :- end_bg.
        :- begin_in_pos. g(a,c). g(b,d). g(a,e). :- end_in_pos.
        :- begin_in_neg. g(a,b). g(a,d). :- end_in_neg."
    );
    let learned = learn(&task, &[]);
    assert_eq!(learned.rules(), RULE);
    assert_eq!(learned.stderr.matches("warning").count(), 1, "{}", learned.stderr);
}

#[test]
fn alephs_limits_and_recall_are_obeyed() {
    let task = |more: &str| {
        learn(
            &format!(":- modeh(1, g(+p,+p)). :- modeb(*, parent(+p,-p)). {more}\n{FAMILY}{EXAMPLES}"),
            &["--exact"],
        )
    };
    assert_eq!(task("").rules(), RULE);
    task(":- set(clauselength, 2).").says(1, &["raise max_body or clauselength"]);
    task(":- set(minpos, 4).").says(1, &["minpos, minacc or noise rejected"]);
    task(":- set(i, many).").says(2, &["task.pl:1:", "`i` is a whole number"]);

    let twins = |recall| {
        let modes =
            format!(":- modeh(1, t(+p)). :- modeb({recall}, kid(+p,-k)). :- modeb(1, differ(+k,+k)).");
        let facts =
            "differ(X,Y) :- X \\== Y. kid(a,k1). kid(a,k2). kid(b,k3). kid(b,k4). kid(c,k5). kid(d,k6).";
        learn(&format!("{modes} {facts} pos(t(a)). pos(t(b)). neg(t(c)). neg(t(d))."), &["--exact"])
    };
    assert_eq!(twins(2).rules(), ["t(A) :- kid(A,B), kid(A,C), differ(B,C)."]);
    twins(1).says(1, &["nothing was learned"]);
}

#[test]
fn a_lazy_predicate_computes_its_constant_from_all_the_examples() {
    let task = ":- modeh(1, t(+n)). :- modeb(1, multiple(+n,#n)). :- lazy_evaluate(multiple/2).
        multiple([Ps,_], K) :- !, foldl(common, Ps, 0, K).
        multiple(N, K) :- 0 is N mod K.
        common(A, B, C) :- C is gcd(A, B).
        pos(t(14)). pos(t(35)). pos(t(63)). neg(t(15)). neg(t(22)). neg(t(9)).";
    assert_eq!(learn(task, &[]).rules(), ["t(A) :- multiple(A,7)."]);
}

#[test]
fn modes_may_nest_their_places() {
    let task = ":- modeh(1, t(pair(+p,+p))). :- modeb(*, fact(parent(+p,-p))).
        fact(parent(a,b)). fact(parent(b,c)). fact(parent(c,d)). fact(other).
        pos(t(pair(a,b))). pos(t(pair(c,d))). neg(t(pair(a,c))). neg(t(pair(b,a))).";
    assert_eq!(learn(task, &[]).rules(), ["t(pair(A,B)) :- fact(parent(A,B))."]);
}

#[test]
fn numsynths_declarations_give_a_line() {
    let points = (0..400).map(|n: i64| (n * 37 % 41 - 20, n * 53 % 43 - 21));
    let examples: String = points
        .map(|(x, y)| format!("{}(below({x},{y})).\n", if 3 * x + y <= 4 { "pos" } else { "neg" }))
        .collect();
    let bias = "head_pred(below,2). type(below,(int,int)). numerical_pred(leq,2). type(leq,(int,int)).
        numerical_pred(add,3). numerical_pred(mult,3). bounds(mult,1,(-10,10)).";
    let scratch = Scratch::new(&[("exs.pl", &examples), ("bias.pl", bias)]);
    assert_eq!(scratch.hornwood(&["learn", "."]).rules(), ["below(A,B) :- 3 * A + B =< 4."]);
}

#[test]
fn examples_may_be_rules_and_no_learned_rule_sees_a_label() {
    let task = "parent(a,b). parent(b,c). parent(c,d). parent(b,e). pos(g(a,c)). pos(g(b,d)). pos(g(a,e)).
        known(A,B) :- pos(g(A,B)).  neg(g(A,B)) :- parent(A,_), parent(_,B), \\+ known(A,B).";
    assert_eq!(learn(task, &[]).rules(), RULE);
}

#[test]
fn a_file_loads_others_from_its_own_folder_only() {
    let scratch = Scratch::new(&[
        ("t/task.pl", &format!(":- [facts].\n{EXAMPLES}")),
        ("t/facts.pl", ":- consult(task). parent(a,b). parent(b,c). parent(c,d). parent(b,e)."),
        ("t/out.pl", ":- ['../secret']."),
        ("secret.pl", ""),
    ]);
    assert_eq!(scratch.hornwood(&["learn", "t/task.pl"]).rules(), RULE);
    scratch.hornwood(&["learn", "t/out.pl"]).says(2, &["out.pl:1:1", "only files in its own folder"]);
}

#[test]
fn unknown_built_ins_libraries_and_likely_slips_are_located() {
    let task = format!(
        ":- use_module(library(clpfd)).\nold(X) :-\n  age(X, _), getenv(a, X).\nage(John, 3).\n{FAMILY}{EXAMPLES}"
    );
    learn(&task, &[]).says(
        0,
        &[
            "task.pl:1:1: library(clpfd) is not available",
            "task.pl:3:14: getenv/2 is not",
            "task.pl:4:1: `John` is a variable",
        ],
    );
}

#[test]
fn a_task_that_cannot_be_meant_is_refused() {
    let cases = [
        ("p(a).\npos(t(John)).", "task.pl:2:1: an example has no variables"),
        ("p(a), p(b).", "end each fact with `.`"),
        ("length(a, 1).", "length/2 is built in"),
        ("p(a). neg(t(a)).", "no positive examples"),
        ("", "no positive examples"),
        ("pos((t(X) :- age(X, A), A > 3)).", "with no built-in goal"),
        ("X :- p.", "a clause starts with a predicate's name"),
        ("a => b.", "not supported"),
    ];
    cases.into_iter().for_each(|(task, message)| learn(task, &[]).says(2, &[message]));
    hornwood(&["learn", "absent.pl"]).says(2, &["absent.pl: No such file"]);
    hornwood(&["learn", "src"]).says(2, &["src: this folder has no"]);
}

#[test]
fn rewrite_rules_make_equal_expressions_generalise_together() {
    let facts = "needs(a, plus(s(z), s(z))). needs(b, s(s(z))). needs(c, plus(z, s(z))). needs(d, s(z)).
        has(x, s(s(z))). has(y, plus(s(z), z)). has(w, N) :- needs(b, N), needs(d, plus(z, s(z))).
        pos(fits(a,x)). pos(fits(b,x)). pos(fits(c,y)). pos(fits(d,y)). pos(fits(a,w)). neg(fits(a,y)). neg(fits(c,x)).";
    let rules = "plus(z, Y) -> Y. plus(s(X), Y) -> s(plus(X, Y)).";
    assert_eq!(
        learn(&format!("{rules} {facts}"), &["--exact"]).rules(),
        ["fits(A,B) :- needs(A,C), has(B,C)."]
    );
    let files = [
        ("task.pl", &*format!("{rules} {facts}")),
        ("rules.pl", "two(s(s(z)))."),
        ("held.pl", "pos(two(plus(s(z), s(z))))."),
    ];
    let scored =
        Scratch::new(&files).hornwood(&["test", "rules.pl", "task.pl", "--examples", "held.pl", "--json"]);
    assert_eq!(scored.json()["scores"]["true_positives"], 1);
    learn(&format!("z -> z. {facts}"), &[]).says(2, &["cannot normalise"]);
    learn(&format!("{facts}\nf(X) -> Y."), &[]).says(2, &["task.pl:4:1", "not on its left side"]);
}
