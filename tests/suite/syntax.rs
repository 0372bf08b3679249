//! The reader and the printer, against each other and against SWI-Prolog.

use hornwood::syntax::Source;
use hornwood::term::{Number, Term, Terms, View};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::support::{Rng, Scratch, installed, rng, shared, swipl};

const NAMES: &[&str] = &[
    "a",
    "foo_Bar9",
    "Upper",
    "_u",
    "",
    " ",
    "it's",
    "a\\b",
    "line\nbreak",
    "\t\u{1}\u{7f}",
    "é",
    "日本",
    "😀",
    "[]",
    "{}",
    "[|]",
    "!",
    ";",
    ",",
    "|",
    "..",
    "/*",
    "%",
    "+",
    "-",
    "*",
    "\\",
    "\\+",
    ":-",
    "?-",
    "-->",
    "->",
    "=",
    "=..",
    "is",
    "mod",
    "dynamic",
    "table",
    "^",
    "**",
    ":",
    "$",
    "0",
    "1a",
    "\"",
    "end_of_file ",
];

fn random_term(terms: &mut Terms, rng: &mut Rng, depth: usize) -> Term {
    let name = NAMES.choose(rng).unwrap();
    let children = |terms: &mut Terms, rng: &mut Rng| {
        let count = *[1, 1, 2, 2, 2, 3].choose(rng).unwrap();
        Vec::from_iter((0..count).map(|_| random_term(terms, rng, depth - 1)))
    };
    match rng.random_range(0..if depth == 0 { 7 } else { 20 }) {
        0 => Term::var(rng.random_range(0..30)),
        1 => terms.int(*[0, 1, -1, 42, i64::MAX, i64::MIN, 1 << 28, -(1 << 28) - 1].choose(rng).unwrap()),
        2 => terms.number(Number::Float(
            *[0.0, -0.0, 1.5, -2.5e-9, 1e100, 0.1 + 0.2, f64::INFINITY].choose(rng).unwrap(),
        )),
        3 => terms.string(name),
        4 => Term::NIL,
        5 | 6 => terms.atom(name),
        7 | 8 => {
            let items = children(terms, rng);
            let tail = if rng.random() { Term::NIL } else { random_term(terms, rng, 0) };
            terms.list(&items, tail)
        }
        _ => {
            let (args, name) = (children(terms, rng), terms.symbol(name));
            terms.compound(name, &args)
        }
    }
}

#[test]
fn what_is_printed_reads_back_the_same() {
    let (mut terms, mut rng) = (Terms::new(), rng(1));
    for _ in 0..20_000 {
        let term = random_term(&mut terms, &mut rng, 3);
        let text = terms.display(term).with_dot().to_string();
        assert_eq!(terms.parse(&text), Ok(terms.renumber(term)), "{text}");
    }
}

/// The term with no operator and no quoted text, which leaves a reader nothing to get wrong.
fn spelt_out(terms: &Terms, term: Term) -> String {
    let codes = |text: &str| format!("{:?}", Vec::from_iter(text.chars().map(u32::from)));
    match terms.view(term) {
        _ if term == Term::NIL => "nil".into(),
        View::String(text) => format!("s({})", codes(text)),
        View::Atom(name) | View::Compound(name, _) => {
            let args: Vec<_> = terms.args(term).iter().map(|&arg| spelt_out(terms, arg)).collect();
            format!("c({},[{}])", codes(terms.name(name)), args.join(","))
        }
        _ => format!("n({})", terms.display(term)),
    }
}

const COMPARE: &str = "
    built(nil, []).
    built(n(X), X).
    built(s(Cs), S) :- string_codes(S, Cs).
    built(c(Cs, Args), T) :- atom_codes(F, Cs), maplist(built, Args, Ts), T =.. [F|Ts].
    compare_file(File) :-
        op(500, fy, #),
        open(File, read, Theirs, [encoding(utf8)]), open('ours.pl', read, Ours),
        repeat, catch(read(Theirs, T), E, T = E),
        (   subsumes_term((:- op(_, _, _)), T) -> T = (:- Op), call(Op), fail ; true ),
        read(Ours, Spelt),
        (   T == end_of_file -> !, Spelt == end_of_file
        ;   built(Spelt, O), O \\=@= T, print(T \\= O), nl, fail ).
";

/// Checks that SWI-Prolog reads the same terms from the text as we do.
fn assert_swipl_agrees(text: &str) {
    let mut terms = Terms::new();
    let read = Source::new("text", format!(":- op(500, fy, #).\n{text}")).terms(&mut terms).unwrap();
    let ours: String = read.iter().map(|&(term, _)| spelt_out(&terms, term) + ".\n").collect();
    let scratch = Scratch::new(&[("text.pl", text), ("ours.pl", &ours), ("compare.pl", COMPARE)]);
    assert_eq!(swipl(&scratch, "consult(compare), compare_file('text.pl')"), "");
}

#[test]
fn swipl_reads_what_is_printed_as_the_same_term() {
    if installed("swipl") {
        let (mut terms, mut rng) = (Terms::new(), rng(2));
        let line = |_| {
            let term = random_term(&mut terms, &mut rng, 3);
            format!("{}\n", terms.display(term).with_dot())
        };
        assert_swipl_agrees(&(0..5000).map(line).collect::<String>());
    }
}

#[test]
fn prolog_as_people_write_it_reads_as_in_swipl() {
    if installed("swipl") {
        assert_swipl_agrees(include_str!("data/syntax.pl"));
    }
}

#[test]
fn the_shared_backgrounds_read_as_in_swipl() {
    let Some(tasks) = shared("ilp/tasks").filter(|_| installed("swipl")) else { return };
    let mut seen = std::collections::HashSet::new();
    for file in tasks.read_dir().unwrap().flat_map(|task| task.unwrap().path().read_dir().unwrap()) {
        let path = file.unwrap().path();
        if path.ends_with("bk.pl") || path.extension().is_some_and(|extension| extension == "b") {
            let text = std::fs::read_to_string(path).unwrap();
            if seen.insert(text.len()) {
                assert_swipl_agrees(&text);
            }
        }
    }
    assert!(seen.len() > 20);
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let clean = "% note\np('a b', \"é\").\nq(X) :- /* why */ p(X, _), r('two\\\n lines').\n";
    let mut terms = Terms::new();
    let expected = Source::new("", clean).clauses(&mut terms).unwrap();
    let saved = [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.trim().into(),
        clean.replace(", ", ",\u{a0}"),
    ];
    for text in saved {
        assert_eq!(Source::new("", &text).clauses(&mut terms).as_ref(), Ok(&expected), "{text:?}");
    }
}

#[test]
fn each_error_has_its_place_and_cause() {
    let cases = [
        ("p(a)\np(b).", (1, 5), "`.` or a `,` is missing"),
        ("p(a).\np(b)", (2, 5), "`.` is missing"),
        ("Father(a, b).", (1, 1), "write father(…)"),
        ("p(a b).", (1, 5), "`,` missing before `b`"),
        ("p (a).", (1, 3), "remove the space"),
        ("p(a,).", (1, 5), "a term is missing"),
        ("p(é, [a).", (1, 2), "never closed"),
        ("p(a)).", (1, 5), "no opening bracket"),
        ("p(a).q(b).", (1, 5), "space after the dot"),
        ("p(X) :- X <= 3.", (1, 11), "write `=<`"),
        ("p(X) :- X != 3.", (1, 11), "write `\\=`"),
        ("p :- q,\nr :- s.", (2, 3), "end in `,` instead of `.`"),
        ("p :- a = b = c.", (1, 12), "add brackets"),
        ("p(o'brien).\np(o'neil).", (1, 4), "not closed on its line"),
        ("p(‘a’).", (1, 3), "typographic quote"),
        ("p('c:\\path').", (1, 6), "unknown escape"),
        ("p(a). /* open", (1, 7), "no closing"),
        ("p(99999999999999999999).", (1, 3), "64 bits"),
        (":- op(9999, xfx, a).", (1, 1), "from 0 to 1200"),
    ];
    for (text, place, cause) in cases {
        let errors = Source::new("f.pl", text).terms(&mut Terms::new()).unwrap_err();
        let (error, location) = (&errors.as_slice()[0], errors.as_slice()[0].location.as_ref().unwrap());
        assert!((location.line, location.column) == place && error.message.contains(cause), "{error}");
    }
}

#[test]
fn one_run_reports_several_errors_with_their_lines() {
    let errors =
        Source::new("f.pl", "p(a).\np(b c).\np(d).\n\tQ(e).\n").terms(&mut Terms::new()).unwrap_err();
    let lines: Vec<_> =
        errors.to_string().lines().map(|line| line.split(": ").next().unwrap().to_owned()).collect();
    assert_eq!(lines, ["f.pl:2:5", "    p(b c).", "        ^", "f.pl:4:2", "     Q(e).", "     ^"]);
}

#[test]
fn a_file_that_is_not_utf8_is_refused_at_the_place() {
    let scratch = Scratch::new(&[]);
    scratch.write("latin1.pl", b"p(a).\np(caf\xe9).\n");
    scratch.hornwood(&["learn", "latin1.pl"]).says(2, &["latin1.pl:2:6", "not UTF-8"]);
}

#[test]
fn huge_and_deep_terms_are_ordinary() {
    const SIZE: usize = 300_000;
    let mut terms = Terms::new();
    let list = format!("[{}A]", "a,".repeat(SIZE));
    let nest = format!("{}A{}", "f(".repeat(SIZE), ")".repeat(SIZE));
    for text in [list, nest, "a + ".repeat(SIZE) + "A", "a, ".repeat(SIZE) + "A", "\\+ ".repeat(SIZE) + "A"] {
        let term = terms.parse(&text).unwrap();
        assert!(terms.display(term).to_string() == text);
        assert!(terms.freeze(term).is_ground());
    }
}

#[test]
fn directives_are_no_clauses() {
    let source = Source::new("text", ":- dynamic p/1. p(a). ?- p(X). p(b) :- q.");
    assert_eq!(source.clauses(&mut Terms::new()).unwrap().len(), 2);
}
