use hornwood::oracle::EquivalenceOracle;
use hornwood::pattern::Semantics::{self, Clausal, Into, Many, Onto, Ordered};
use hornwood::pattern::{Matcher, dot};
use hornwood::term::{Term, Terms};
use hornwood::{Budget, Unknown};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::random::Stock;
use super::twin::{Twin, resolve};
use crate::support::{rng, shared};

const ALL: [Semantics; 5] = [Ordered, Onto, Into, Many, Clausal];

fn matches_within(steps: u64, semantics: Semantics, pattern: &str, tree: &str) -> Result<bool, Unknown> {
    let mut terms = Terms::new();
    let (pattern, tree) = (terms.parse(pattern).unwrap(), terms.parse(tree).unwrap());
    let mut matcher = Matcher::new(semantics).with_budget(Budget { steps, ..Budget::default() });
    Ok(matcher.find(&mut terms, pattern, tree)?.is_some())
}

fn matches(semantics: Semantics, pattern: &str, tree: &str) -> bool {
    matches_within(u64::MAX, semantics, pattern, tree).unwrap()
}

fn node(label: &str, children: impl IntoIterator<Item = String>) -> String {
    format!("{label}({})", Vec::from_iter(children).join(","))
}

#[test]
fn the_semantics_differ_as_documented() {
    for (pattern, tree, expected) in [
        ("f(X,X)", "f(g(a,b),g(b,a))", [false, true, true, true, true]),
        ("f(X,X)", "f(b,b(c,d))", [false, false, true, true, true]),
        ("a", "a(b)", [false, false, true, true, true]),
        ("f(X,X)", "f(a,b)", [false, false, false, true, true]),
        ("f(a)", "f(g(a))", [false; 5]),
        ("f(g(a,b))", "f(g(b,a))", [false, true, true, true, false]),
        ("f(1,\"s\",X,X)", "f(2.5,\"s\",1,2.5)", [false, true, true, true, true]),
        ("f(a,X)", "f(Y,Y)", [false; 5]),
        ("f(g(X),h(X))", "f(g(X),h(Y))", [false; 5]),
    ] {
        assert_eq!(ALL.map(|semantics| matches(semantics, pattern, tree)), expected, "{pattern} on {tree}");
    }
}

#[test]
fn every_shared_case_passes() {
    let Some(path) = shared("tree-patterns/match-cases.tsv") else { return };
    let cases = std::fs::read_to_string(path).unwrap();
    for line in cases.lines() {
        let [name, pattern, tree, answer] = Vec::from_iter(line.split('\t'))[..] else { panic!("{line}") };
        let semantics = ALL.into_iter().find(|s| format!("{s:?}").eq_ignore_ascii_case(name)).unwrap();
        assert_eq!(matches(semantics, pattern, tree), answer == "yes", "{line}");
    }
    assert!(cases.lines().count() >= 300);
}

#[test]
fn matching_agrees_with_brute_force() {
    let mut answers = [0; 2];
    for seed in 0..30_000 {
        let (terms, rng) = (&mut Terms::new(), &mut rng(seed));
        let default = ALL[seed as usize % 5];
        let own = rng.random_bool(0.4).then(|| *ALL.choose(rng).unwrap());
        let mut matcher = Matcher::new(default);
        if let Some(own) = own {
            matcher = matcher.with_label(terms.symbol("f0"), own);
        }
        let (labels, size) = (rng.random_range(1..=2), rng.random_range(1..=11));
        let stock = Stock { labels, variables: Some(rng.random_range(1..=4)), open: 0.8, width: 4 };
        let pattern = stock.pattern(terms, rng, size);
        // An instance of the same shape with other variables comes close to matching.
        let model = terms.map_variables(pattern, |_, v| {
            Term::var(if rng.random_bool(0.6) { v } else { rng.random_range(0..4) })
        });
        let mut teacher =
            hornwood::oracle::TargetTeacher::new(matcher.clone(), vec![model]).with_awkward(size + 5, seed);
        let tree = match seed % 7 {
            0 => Stock { open: 0.0, ..stock }.pattern(terms, rng, size + 2),
            _ => teacher.counterexample(terms, &[]).unwrap().unwrap().instance,
        };
        let found = matcher.find(terms, pattern, tree).unwrap();
        let instance = found.as_ref().map(|theta| theta.apply(terms, pattern));
        let semantics =
            |label: &str, at_root| resolve(own.filter(|_| label == "f0").unwrap_or(default), at_root);
        let twin = Twin { terms, semantics: &semantics };
        let case = format!("{default:?}, f0 {own:?}: {} on {}", terms.display(pattern), terms.display(tree));
        assert_eq!(found.is_some(), twin.matches(pattern, tree), "{case}");
        assert!(
            instance.is_none_or(|instance| instance.is_ground() && twin.matches(instance, tree)),
            "{case}"
        );
        answers[usize::from(found.is_some())] += 1;
    }
    assert!(answers.iter().all(|&count| count > 5000), "{answers:?}");
}

#[test]
fn the_clique_encoding_agrees_with_a_direct_test() {
    let pairs = |n: usize| (0..n).flat_map(|j| (0..j).map(move |i| (i, j)));
    let mut answers = [0; 2];
    for seed in 0..300 {
        let rng = &mut rng(seed);
        let (n, q, density) = (rng.random_range(4..=11), rng.random_range(2..=5), rng.random_range(0.3..0.7));
        let edges: Vec<_> = pairs(n).filter(|_| rng.random_bool(density)).chain([(n, n + 1)]).collect();
        let complete =
            |set: u32| pairs(n + 2).all(|(i, j)| set >> i & set >> j & 1 == 0 || edges.contains(&(i, j)));
        let expected = (0..1u32 << (n + 2)).any(|set| set.count_ones() as usize == q && complete(set));
        let graph = node("g", edges.iter().map(|(i, j)| format!("e(v{i},v{j})")));
        let clique = || pairs(q).map(|(i, j)| format!("e(X{i},X{j})"));
        let padding = (clique().count()..edges.len()).map(|_| "_".into());
        assert_eq!(matches(Into, &node("g", clique()), &graph), expected, "{q} in {graph}");
        assert_eq!(matches(Onto, &node("g", clique().chain(padding)), &graph), expected, "{q} in {graph}");
        assert!(matches(Many, &node("g", clique()), &graph), "the encoding fails for many");
        answers[usize::from(expected)] += 1;
    }
    assert!(answers.iter().all(|&count| count > 50), "{answers:?}");
}

/// Backtracking over positions would take n! steps on each of these.
#[test]
fn siblings_that_are_alike_take_polynomially_many_steps() {
    let n = 40;
    let each = |count: usize, child: &dyn Fn(usize) -> String| Vec::from_iter((0..count).map(child));
    let refused = |semantics, pattern: Vec<String>, tree: Vec<String>| {
        assert_eq!(matches_within(20_000_000, semantics, &node("f", pattern), &node("f", tree)), Ok(false));
    };
    let one_short = [each(n - 1, &|i| format!("g(a,b{i})")), vec!["g(c,c)".into()]].concat();
    refused(Onto, each(n, &|i| format!("g(a,X{i})")), one_short.clone());
    refused(Into, each(n, &|_| "g(a,X)".into()), one_short);
    let pairs = each(n - 1, &|i| format!("a{i},a{i}"));
    refused(
        Into,
        each(n, &|i| format!("X{i},X{i}")),
        [pairs.clone(), each(n, &|i| format!("b{i}"))].concat(),
    );
    let odd_triples = vec!["b,b,b,c,c,c".into()];
    refused(Onto, each(n + 2, &|i| format!("X{i},X{i}")), [pairs, odd_triples].concat());
}

#[test]
fn the_step_budget_gives_unknown() {
    let (pattern, tree) = ("g(e(X,Y),e(X,Z),e(Y,Z),P)", "g(e(a,b),e(b,c),e(a,c),e(c,d))");
    assert_eq!(matches_within(10, Onto, pattern, tree), Err(Unknown::OutOfSteps));
    assert_eq!(matches_within(10_000, Onto, pattern, tree), Ok(true));
}

#[test]
fn depth_needs_no_native_stack() {
    let deep = |inner: &str| format!("{}{inner}{}", "f(b,".repeat(50_000), ")".repeat(50_000));
    for semantics in [Onto, Into] {
        assert!(matches(semantics, &deep("g(X,Y,X)"), &deep("g(a,a,c)")));
        assert!(matches(semantics, "g(X,X)", &format!("g({},{})", deep("h(a,c)"), deep("h(c,a)"))));
    }
}

#[test]
fn labels_stay_text_in_a_drawing() {
    let mut terms = Terms::new();
    let tree = terms.parse(r#"'a"] -> b &lt; \\N'(X)"#).unwrap();
    let expected = r#"digraph {
  ordering=out
  edge [arrowhead=none]
  0 [label="'a\"] -> b &amp;lt; \\\\N'", shape=plaintext]
  1 [label="A", shape=box]
  0 -> 1
  2 [label="B", shape=box]
}
"#;
    assert_eq!(dot(&terms, &[tree, Term::var(1)]), expected);
}
