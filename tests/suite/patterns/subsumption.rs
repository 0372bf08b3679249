//! θ-subsumption, lgg and θ-reduction.

use hornwood::Deadline;
use hornwood::pattern::{Semantics, lgg, product_lgg, reduce, reduced_lgg, subsumes};
use hornwood::term::{Substitution, Term, Terms};
use hornwood::{Budget, Unknown};
use rand::RngExt;

use super::learners::{GRANDFATHER, GRANDFATHERS};
use super::{counted, parse_all, plain, show, teacher};
use crate::support::{Rng, Scratch, hornwood, installed, rng, run, shared};

/// Extends `bound` so that `pattern` equals `term`.
fn bind(terms: &Terms, pattern: Term, term: Term, bound: &mut Vec<(Term, Term)>) -> bool {
    if pattern.as_var().is_some() {
        bound.push((pattern, term));
        return bound.iter().all(|&(variable, value)| variable != pattern || value == term);
    }
    let mut pairs = terms.args(pattern).iter().zip(terms.args(term));
    let alike =
        if pattern.is_compound() { terms.functor(pattern) == terms.functor(term) } else { pattern == term };
    alike && pairs.all(|(&x, &y)| bind(terms, x, y, bound))
}

/// Backtracks over the literals from left to right.
fn plainly_subsumes(terms: &Terms, general: Term, specific: Term) -> bool {
    fn solve(terms: &Terms, general: &[Term], specific: &[Term], bound: &mut Vec<(Term, Term)>) -> bool {
        let Some((&first, rest)) = general.split_first() else { return true };
        let mark = bound.len();
        specific.iter().any(|&literal| {
            bound.truncate(mark);
            bind(terms, first, literal, bound) && solve(terms, rest, specific, bound)
        })
    }
    solve(terms, terms.args(general), terms.args(specific), &mut vec![])
}

fn or(terms: &mut Terms, literals: &[Term]) -> Term {
    let or = terms.symbol("or");
    terms.compound(or, literals)
}

/// Literals of arity 0 to 4, mostly binary, over variables, constants and now and then a function symbol.
fn clause(terms: &mut Terms, rng: &mut Rng, literals: usize, variables: usize, constants: usize) -> Term {
    let mut literal = |_| {
        let arity = [0, 1, 2, 2, 2, 2, 3, 4][rng.random_range(0..8)];
        let mut argument = |_| {
            let mut simple = || match rng.random_range(0..variables + constants) {
                number if number < variables => format!("X{number}"),
                number => (number - variables).to_string(),
            };
            let (first, second) = (simple(), simple());
            match rng.random_range(0..12) {
                0 => format!("f({first})"),
                1 if constants < 10 => format!("g({first},f({second}))"),
                _ => first,
            }
        };
        let args = Vec::from_iter((0..arity).map(&mut argument)).join(",");
        if arity == 0 { "p".into() } else { format!("p({args})") }
    };
    terms.parse(&format!("or({})", Vec::from_iter((0..literals).map(&mut literal)).join(","))).unwrap()
}

#[test]
fn subsumption_agrees_with_plain_backtracking() {
    // Domains of one word, of several, and too large for adjacency rows.
    for (constants, literals, longest, cases) in
        [(3, 25, 6, 3000), (20, 100, 4, 600), (100, 250, 3, 300), (700, 1000, 2, 200)]
    {
        let mut answers = [0; 2];
        for seed in 0..cases {
            let (terms, rng) = (&mut Terms::new(), &mut rng(seed));
            let specific = clause(terms, rng, literals, seed as usize % 3, constants);
            let (length, variables) = (rng.random_range(1..=longest), rng.random_range(2..=6));
            let general = clause(terms, rng, length, variables, seed as usize % 2);
            let theta = subsumes(terms, general, specific, &Budget::default()).unwrap();
            let case = format!("{constants} constants, seed {seed}");
            assert_eq!(theta.is_some(), plainly_subsumes(terms, general, specific), "{case}");
            answers[usize::from(theta.is_some())] += 1;
            let image = theta.map_or(specific, |theta| theta.apply(terms, general));
            assert!(terms.args(image).iter().all(|literal| terms.args(specific).contains(literal)), "{case}");
        }
        assert!(answers.iter().all(|&count| count >= cases / 10), "{constants} constants: {answers:?}");
    }
}

/// Cycles leave work for the search after propagation.
#[test]
fn cycles_in_large_graphs_agree_with_plain_backtracking() {
    for (vertices, cases) in [(40, 40), (150, 30), (600, 12)] {
        let mut answers = [0; 2];
        for seed in 0..cases {
            let (terms, rng) = (&mut Terms::new(), &mut rng(seed));
            let arcs =
                (0..vertices * 5 / 4).map(|_| (rng.random_range(0..vertices), rng.random_range(0..vertices)));
            let arcs = Vec::from_iter(arcs.filter(|(a, b)| a != b).map(|(a, b)| format!("e({a},{b})")));
            let length = 3 + seed % 3;
            let cycle = Vec::from_iter((0..length).map(|i| format!("e(X{i},X{})", (i + 1) % length)));
            let [general, specific] =
                [cycle, arcs].map(|l| terms.parse(&format!("or({})", l.join(","))).unwrap());
            let found = subsumes(terms, general, specific, &Budget::default()).unwrap().is_some();
            assert_eq!(found, plainly_subsumes(terms, general, specific), "{vertices} vertices, seed {seed}");
            answers[usize::from(found)] += 1;
        }
        assert!(!answers.contains(&0), "{vertices} vertices: {answers:?}");
    }
}

fn clique(name: &str, n: usize) -> String {
    let pairs = (0..n * n).filter(|p| p / n != p % n);
    Vec::from_iter(pairs.map(|p| format!("e({name}{},{name}{})", p / n, p % n))).join(",")
}

#[test]
fn a_spent_budget_gives_unknown() {
    let terms = &mut Terms::new();
    let [general, specific] =
        [clique("X", 8), clique("c", 7)].map(|l| terms.parse(&format!("or({l})")).unwrap());
    let budget = Budget { steps: 1000, deadline: Deadline::default() };
    assert_eq!(subsumes(terms, general, specific, &budget), Err(Unknown::OutOfSteps));
    assert_eq!(reduce(terms, general, &budget), Err(Unknown::OutOfSteps));
    let budget = Budget::default();
    assert_eq!(subsumes(terms, general, specific, &budget), Ok(None));
    budget.deadline.cancel();
    assert!(matches!(subsumes(terms, general, specific, &budget), Err(Unknown::Interrupted(_))));
}

#[test]
fn the_lgg_is_the_least_clause_that_subsumes_both() {
    let mut common = 0;
    for seed in 0..300 {
        let (terms, rng) = (&mut Terms::new(), &mut rng(seed));
        let parents = [0, 1].map(|variables| clause(terms, rng, 6, variables, 2));
        let least = reduced_lgg(terms, parents[0], &parents[1..2], &Budget::default()).unwrap();
        let product = product_lgg(terms, parents[0], parents[1]);
        for general in [least, product] {
            assert!(
                parents
                    .iter()
                    .all(|&parent| subsumes(terms, general, parent, &Budget::default()).unwrap().is_some())
            );
        }
        for length in (1..=3).cycle().take(60) {
            let rival = clause(terms, rng, length, 4, 1);
            let subsumes_both = parents.iter().all(|&parent| plainly_subsumes(terms, rival, parent));
            assert_eq!(
                [least, product].map(|lgg| plainly_subsumes(terms, rival, lgg)),
                [subsumes_both; 2],
                "{seed}"
            );
            common += usize::from(subsumes_both);
        }
    }
    assert!(common > 1000, "{common}");
}

#[test]
fn the_ordered_lgg_is_the_least_pattern_that_matches_both() {
    for seed in 0..1000 {
        let (terms, rng) = (&mut Terms::new(), &mut rng(seed));
        let pattern = clause(terms, rng, 3, 4, 1);
        let instances = [(); 2].map(|()| {
            let values = clause(terms, rng, 4, 0, 1);
            Substitution::from_iter(terms.args(values).iter().copied().enumerate()).apply(terms, pattern)
        });
        let least = lgg(terms, instances[0], instances[1]);
        assert!(instances.iter().all(|&instance| bind(terms, least, instance, &mut vec![])));
        assert!(bind(terms, pattern, least, &mut vec![]));
    }
}

#[test]
fn reduction_agrees_with_deleting_one_literal_at_a_time() {
    let mut shortened = 0;
    for seed in 0..1500 {
        let (terms, rng) = (&mut Terms::new(), &mut rng(seed));
        let whole = clause(terms, rng, 2 + seed as usize % 7, 8, seed as usize % 2);
        let mut expected = terms.args(whole).to_vec();
        for index in (0..expected.len()).rev() {
            let shorter = or(terms, &[&expected[..index], &expected[index + 1..]].concat());
            if plainly_subsumes(terms, whole, shorter) {
                expected.remove(index);
            }
        }
        let reduced = reduce(terms, whole, &Budget::default()).unwrap();
        assert_eq!(terms.args(reduced).len(), expected.len(), "{}", terms.display(whole));
        assert!(plainly_subsumes(terms, whole, reduced) && plainly_subsumes(terms, reduced, whole));
        shortened += usize::from(expected.len() < terms.args(whole).len());
    }
    assert!(shortened > 300, "{shortened}");
}

/// These are hard enough to need the solver.
#[test]
fn a_reduced_product_of_graphs_is_equivalent_and_has_no_spare_literal() {
    for seed in 0..60 {
        let (terms, rng, budget) = (&mut Terms::new(), &mut rng(seed), &Budget::default());
        let [left, right] =
            ["a", "b"].map(|name| {
                let mut vertex = || format!("{name}{}", rng.random_range(0..12));
                let arcs =
                    (0..16).map(|index| (index % 2, vertex(), vertex())).filter(|(_, from, to)| from != to);
                let arcs = arcs.map(|(kind, from, to)| {
                    if kind == 0 { format!("e({from},{to})") } else { format!("e(f({from}),{to})") }
                });
                let arcs = Vec::from_iter(arcs).join(",");
                terms
                    .parse(&format!("or({})", if seed % 2 == 0 { arcs } else { arcs.replace("e(f(", "e((") }))
                    .unwrap()
            });
        let whole = product_lgg(terms, left, right);
        let reduced = reduce(terms, whole, budget).unwrap();
        assert!(
            [(whole, reduced), (reduced, whole)]
                .iter()
                .all(|&(a, b)| subsumes(terms, a, b, budget).unwrap().is_some())
        );
        let literals = terms.args(reduced).to_vec();
        for index in 0..literals.len() {
            let shorter = or(terms, &[&literals[..index], &literals[index + 1..]].concat());
            assert_eq!(subsumes(terms, reduced, shorter, budget), Ok(None), "seed {seed}");
        }
    }
}

#[test]
fn long_clauses_take_steps_in_proportion_to_their_length() {
    let (terms, budget) = (&mut Terms::new(), &Budget::of(200_000));
    let [general, specific] = ["X", "c"].map(|name| {
        let links = Vec::from_iter((0..10_000).map(|i| format!("e({name}{i},{name}{},k)", i + 1)));
        terms.parse(&format!("or(start({name}0),{})", links.join(","))).unwrap()
    });
    assert!(subsumes(terms, general, specific, budget).unwrap().is_some());
    assert_eq!(reduce(terms, general, budget), Ok(general));
}

#[test]
fn the_grandfather_products() {
    let terms = &mut Terms::new();
    let (target, examples) = (parse_all(terms, &GRANDFATHER), parse_all(terms, &GRANDFATHERS));
    let split = |terms: &mut Terms, product| {
        let (variables, literals): (Vec<Term>, Vec<_>) =
            terms.args(product).iter().partition(|l| l.as_var().is_some());
        let literals = or(terms, &literals);
        let literals = terms.renumber(literals);
        (variables.len(), show(terms, terms.args(literals)).join(","))
    };
    let product = product_lgg(terms, examples[0], examples[1]);
    let literals =
        "not_father(A,B),not_father(A,C),not_mother(B,D),not_father(A,E),not_father(A,F),grandfather(A,D)";
    assert_eq!(split(terms, product), (10, literals.into()));
    let mut teacher = counted(teacher(Semantics::Clausal, &target));
    assert_eq!((plain::reduce(terms, &mut teacher, product), teacher.layer.subset), (target[0], 16));
    assert_eq!(reduced_lgg(terms, examples[0], &examples[1..2], &Budget::default()), Ok(target[0]));
    let product = product_lgg(terms, target[0], examples[2]);
    assert_eq!(split(terms, product), (6, "not_father(A,B),not_father(C,D),grandfather(A,E)".into()));
    assert!(target.iter().all(|&tree| !plainly_subsumes(terms, tree, product)));
}

#[test]
fn the_subsumes_command() {
    let (hard, small) = (format!("h :- {}.", clique("X", 8)), format!("h :- {}.", clique("c", 7)));
    let scratch = Scratch::new(&[
        ("general.pl", "\u{feff}p(X) :- q(X,Y).\r\np(X) :- q(X,X).\r\nq(X,Y)."),
        ("specific.pl", "p(a) :- q(a,b).\np(f(Z)) :- r, q(f(Z),f(Z)).\nq(a,b) :- p(a).\n"),
        ("hard.pl", &hard),
        ("small.pl", &small),
        ("bad.pl", "p(a).\np(."),
    ]);
    let output = scratch.hornwood(&["subsumes", "general.pl", "specific.pl"]);
    assert_eq!((output.status, &*output.stdout), (0, "110\n010\n001\n"));
    let output = scratch.hornwood(&["subsumes", "hard.pl", "small.pl", "--steps", "100"]);
    assert_eq!((output.status, &*output.stdout), (1, "?\n"));
    let output = scratch.hornwood(&["subsumes", "hard.pl", "small.pl", "--steps", "100", "--json"]);
    assert_eq!(output.stdout, "{\"subsumes\":[[null]]}\n");
    let output = scratch.hornwood(&["subsumes", "bad.pl", "small.pl"]);
    assert!(output.status == 2 && output.stderr.contains("bad.pl:2:"), "{output:?}");
}

#[test]
fn the_lgg_command() {
    let output = hornwood(&["lgg", "examples/lgg.pl"]);
    assert_eq!((output.status, &*output.stdout), (0, "grandfather(A,B) :- father(A,C), mother(C,B).\n"));
    let scratch = Scratch::new(&[("unlike.pl", "p(a).  q(a)."), ("empty.pl", "% nothing")]);
    scratch.hornwood(&["subsumes", "unlike.pl", "empty.pl"]).says(2, &["empty.pl: it has no clauses"]);
    assert_eq!(["unlike.pl", "empty.pl"].map(|file| scratch.hornwood(&["lgg", file]).status), [1, 2]);
}

#[test]
fn the_shared_benchmark_gets_its_expected_answers() {
    let Some(folder) = shared("subsumption").filter(|_| installed("python3")) else { return };
    let (scratch, generator) = (Scratch::new(&[]), folder.join("generate.py"));
    for (n, l) in [("10", "15"), ("10", "25"), ("20", "16"), ("20", "22"), ("30", "20")] {
        assert_eq!(run("python3", scratch.path(), &[generator.to_str().unwrap(), "x", n, l, "1"]).status, 0);
        let expected = std::fs::read_to_string(folder.join(format!("n{n}-l{l}.expected"))).unwrap();
        assert_eq!(scratch.hornwood(&["subsumes", "x.general.pl", "x.specific.pl"]).stdout, expected);
    }
}
