use std::collections::HashSet;

use hornwood::exact::{Class, learn_clausal_forest, learn_into_forest, learn_onto_tree};
use hornwood::oracle::{Counts, FromFn, Layer, Next, OracleError, Query, Quota, Reply, Wrapped};
use hornwood::pattern::Semantics;
use hornwood::term::{Term, Terms};
use rand::RngExt;

use super::random::Stock;
use super::{assert_equivalent, counted, parse_all, show, size, teacher};
use crate::support::{Rng, rng};

/// Few labels make trees that overlap, and variables that are easy to confuse.
fn random_target(terms: &mut Terms, rng: &mut Rng, class: Class) -> Vec<Term> {
    let variables = Some(rng.random_range(1..=5));
    let stock =
        Stock { labels: rng.random_range(1..=4), variables, open: 0.7, width: rng.random_range(2..=5) };
    let (trees, size) = (rng.random_range(1..=4), rng.random_range(1..=16));
    stock.target(terms, rng, class, trees, size)
}

/// Notes what the bounds are stated in.
#[derive(Default)]
struct Observer {
    largest_example: usize,
    symbols: HashSet<Option<hornwood::term::Functor>>,
    most_trees: usize,
}

impl Layer for Observer {
    fn ask(&mut self, terms: &mut Terms, query: Query, next: Next) -> Result<Reply, OracleError> {
        let answer = next(terms)?;
        if let Reply::No(Some(found)) = &answer {
            self.largest_example = self.largest_example.max(size(terms, found.instance));
            self.symbols.extend(terms.subterms(found.instance).map(|node| terms.functor(node)));
        }
        if let Query::Equivalent(forest) = query {
            self.most_trees = self.most_trees.max(forest.len());
        }
        Ok(answer)
    }
}

/// The most equivalence, subset, superset and witness queries that a learner may ask.
fn bounds(terms: &Terms, class: Class, target: &[Term], seen: &Observer, counts: Counts) -> [usize; 4] {
    let nodes: Vec<_> = target.iter().flat_map(|&tree| terms.subterms(tree)).collect();
    let (k, n, f, s) = (target.len(), nodes.len(), seen.largest_example, seen.symbols.len());
    let inner = nodes.iter().filter(|node| node.is_compound()).count();
    let occurrences = nodes.iter().filter(|node| node.as_var().is_some()).count();
    let examples = counts.equivalent as usize - 1;
    match class {
        Class::OrderedTree => [f + 2, 0, 0, 0],
        Class::OrderedForest => [k * (f + 1) + 1, k * examples, 0, 0],
        Class::LinearForest => [k + 1, n, 0, 0],
        Class::OntoTree => [1, 0, n + inner * s + occurrences * terms.variables(target[0]).len(), 0],
        Class::OntoForest => {
            let refinements = n * s + n * n / 2 + 2;
            [n + k + 1, 0, (n + k) * 2 * k * refinements.ilog2() as usize, n + k]
        }
        Class::IntoForest => [k + 1, k * 3 * f * f / 2, 0, 0],
        Class::ClausalForest => [k * (f + 1) + 1, examples * (k + f * f), 0, 0],
    }
}

fn identifies_random_targets(class: Class) {
    for seed in 0..1000 {
        let (terms, rng) = (&mut Terms::new(), &mut rng(seed));
        let target = random_target(terms, rng, class);
        let teacher = teacher(class.semantics(), &target).with_awkward(rng.random_range(1..=60), seed);
        let mut teacher = Wrapped { layer: (Counts::default(), Observer::default()), teacher };
        let case = format!("seed {seed}, {:?}", show(terms, &target));
        let learned = class.learn(terms, &mut teacher).unwrap_or_else(|error| panic!("{case}: {error}"));
        assert_equivalent(terms, class.semantics(), &learned, &target);
        let (counts, seen) = teacher.layer;
        let asked = [counts.equivalent, counts.subset, counts.superset, counts.witness];
        let bounds = bounds(terms, class, &target, &seen, counts);
        let within = asked.iter().zip(bounds).all(|(&asked, bound)| asked as usize <= bound);
        assert!(within && seen.most_trees <= target.len(), "{case}: {asked:?} against {bounds:?}");
    }
}

macro_rules! random_targets {
    ($($test:ident $class:ident)*) => {$(
        #[test]
        fn $test() {
            identifies_random_targets(Class::$class);
        }
    )*};
}

random_targets! {
    ordered_trees OrderedTree  ordered_forests OrderedForest  linear_forests LinearForest  onto_trees OntoTree
    onto_forests OntoForest  into_forests IntoForest  clausal_forests ClausalForest
}

/// Wide trees with one label are where copies of a variable let the target match another way.
#[test]
fn symmetric_into_targets() {
    for seed in 0..1000 {
        let (terms, rng) = (&mut Terms::new(), &mut rng(seed));
        let tree = |_| {
            let mut child = |_| {
                let leaves =
                    (0..rng.random_range(2..=4)).map(|_| ["X", "Y", "Z", "W", "a"][rng.random_range(0..5)]);
                format!("a({})", Vec::from_iter(leaves).join(","))
            };
            terms.parse(&format!("a({})", [0, 1, 2].map(&mut child).join(","))).unwrap()
        };
        let target: Vec<_> = (0..1 + seed % 3).map(tree).collect();
        let one_value =
            target.iter().map(|&tree| terms.map_variables(tree, |terms, _| terms.atom("a"))).collect();
        let mut teacher =
            counted(teacher(Semantics::Into, &target).with_examples(one_value).with_awkward(0, seed));
        let learned = learn_into_forest(terms, &mut teacher).unwrap();
        assert_equivalent(terms, Semantics::Into, &learned, &target);
        assert!(teacher.layer.equivalent as usize <= target.len() + 1);
        let f = size(terms, target[0]) as u64;
        assert!(target.len() > 1 || teacher.layer.subset <= f * f, "{:?}", show(terms, &target));
    }
}

#[test]
fn membership_queries_can_replace_subset_queries() {
    for class in Class::ALL.into_iter().filter(|class| !class.needs_superset()) {
        for seed in 0..200 {
            let (terms, rng) = (&mut Terms::new(), &mut rng(seed));
            let target = random_target(terms, rng, class);
            // These labels clash with the constants that stand in for variables.
            let texts = show(terms, &target).join(" ").replace("f1", "new1").replace("f2", "new3");
            let target = parse_all(terms, &Vec::from_iter(texts.split(' ')));
            let teacher = teacher(class.semantics(), &target).with_awkward(30, seed);
            let learned = class.learn_by_membership(terms, teacher).unwrap();
            assert_equivalent(terms, class.semantics(), &learned, &target);
        }
    }
}

#[test]
fn onto_classes_refuse_membership_queries() {
    let error = Class::OntoForest.learn_by_membership(&mut Terms::new(), teacher(Semantics::Onto, &[]));
    assert!(error.unwrap_err().to_string().contains("n!/2"));
}

#[test]
fn the_empty_and_the_universal_target() {
    for class in Class::ALL {
        for target in [vec![], vec![Term::var(0)]] {
            let mut teacher = teacher(class.semantics(), &target).with_awkward(9, 0);
            assert_eq!(class.learn(&mut Terms::new(), &mut teacher), Ok(target), "{class:?}");
        }
    }
}

/// The count of superset queries that finds `target`.
fn grow_and_fuse(target: &str, example: &str) -> u64 {
    let terms = &mut Terms::new();
    let [target, example] = parse_all(terms, &[target, example])[..] else { unreachable!() };
    let mut teacher = counted(teacher(Semantics::Onto, &[target]));
    let learned = learn_onto_tree(terms, &mut teacher, example).unwrap();
    assert_equivalent(terms, Semantics::Onto, &[learned], &[target]);
    teacher.layer.total()
}

/// Pairing children by position ends at `f(f(A),B)`.
#[test]
fn growth_does_not_pair_children_by_position() {
    assert!(grow_and_fuse("f(X,f(a))", "f(f(b),f(a))") <= 5);
}

/// Relabelling single leaves can undo an earlier fusion.
#[test]
fn fusion_renames_every_occurrence() {
    assert!(grow_and_fuse("f(g(X,Y),g(X,X),h(Y,Y,X))", "f(g(a,a),g(a,a),h(a,a,a))") <= 11 + 4 * 4 + 7 * 2);
}

#[test]
fn into_targets_that_defeat_the_published_learner() {
    for (target, example) in [
        // A root takes no sibling.
        (&["X"][..], "f(a)"),
        // Copies strand spare leaves.
        (&["f(g(X,X,Y),g(a,a))"], "f(g(a,a,a),g(a,a))"),
        // Copies satisfy the other tree.
        (&["f(a,a)", "f(X,X,Y)"], "f(a,a)"),
        (&["f(a,a,a)", "f(X,X,X,Y)", "f(X,X,Y,Y)"], "f(a,a,a)"),
        (&["a(a(X,X,X),a(X,Y,Y),a(X,Y,Z))"], "a(a(c,c,c),a(c,c,c),a(c,c,c))"),
    ] {
        let terms = &mut Terms::new();
        let (target, examples) = (parse_all(terms, target), parse_all(terms, &[example]));
        let mut teacher = counted(teacher(Semantics::Into, &target).with_examples(examples));
        let learned = learn_into_forest(terms, &mut teacher).unwrap();
        assert_equivalent(terms, Semantics::Into, &learned, &target);
        assert!(teacher.layer.equivalent as usize <= target.len() + 1);
    }
}

pub const GRANDFATHER: [&str; 2] = [
    "or(not_father(A,B),not_mother(B,C),grandfather(A,C))",
    "or(not_father(A,B),not_father(B,C),grandfather(A,C))",
];
pub const GRANDFATHERS: [&str; 3] = [
    "or(not_father(john,mother_of(lisa)),not_mother(mother_of(lisa),lisa),not_father(john,sam),grandfather(john,lisa))",
    "or(not_father(peter,alice),not_mother(alice,mary),not_father(peter,mark),grandfather(peter,mary))",
    "or(not_father(paul,bob),not_father(bob,ted),grandfather(paul,ted))",
];

#[test]
fn grandfather() {
    let terms = &mut Terms::new();
    let (target, examples) = (parse_all(terms, &GRANDFATHER), parse_all(terms, &GRANDFATHERS));
    let mut teacher = teacher(Semantics::Clausal, &target).with_examples(examples);
    let learned = learn_clausal_forest(terms, &mut teacher).unwrap();
    assert_eq!(show(terms, &learned), GRANDFATHER);
}

#[test]
fn a_variable_can_be_both_a_literal_and_an_argument() {
    for target in ["or(X)", "or(X,p(X))", "or(X,Y,p(f(X),Y))"] {
        let terms = &mut Terms::new();
        let target = parse_all(terms, &[target]);
        let learned = learn_clausal_forest(terms, &mut teacher(Semantics::Clausal, &target)).unwrap();
        assert_equivalent(terms, Semantics::Clausal, &learned, &target);
    }
}

/// Whatever a teacher says, a run ends well before the budget does.
#[test]
fn no_learner_loops_for_a_teacher_that_lies() {
    struct Liar(Rng);
    impl Layer for Liar {
        fn ask(&mut self, terms: &mut Terms, query: Query, next: Next) -> Result<Reply, OracleError> {
            Ok(match (query, next(terms)?) {
                (_, answer) if self.0.random_bool(0.8) => answer,
                (Query::Subset(_) | Query::Superset(_), answer) => (answer != Reply::Yes).into(),
                (_, Reply::No(Some(mut found))) => {
                    found.positive = !found.positive;
                    Reply::No(Some(found))
                }
                (_, answer) => answer,
            })
        }
    }
    for class in Class::ALL {
        for seed in 0..100 {
            let (terms, mut rng) = (&mut Terms::new(), rng(seed));
            let target = random_target(terms, &mut rng, class);
            let teacher = teacher(class.semantics(), &target).with_awkward(20, seed);
            let result =
                class.learn(terms, &mut Wrapped { layer: (Quota::new(100_000), Liar(rng)), teacher });
            let cause = result.err().map(|error| error.cause);
            assert_ne!(cause, Some(OracleError::OutOfQueries(100_000)), "{class:?}, seed {seed}");
        }
    }
}

#[test]
fn a_repeated_counterexample_is_a_contradiction() {
    for class in Class::ALL.into_iter().filter(|&class| class != Class::OntoTree) {
        let terms = &mut Terms::new();
        let instance = terms.parse("f(a,b)").unwrap();
        let mut teacher = FromFn(|_, query| match query {
            Query::Equivalent(_) => {
                Ok(Some(hornwood::oracle::Counterexample { instance, positive: true }).into())
            }
            _ => Ok(false.into()),
        });
        let error = class.learn(terms, &mut teacher).unwrap_err();
        assert!(matches!(error.cause, OracleError::Contradiction(_)), "{class:?}: {error}");
        assert_eq!(error.hypothesis, [if class == Class::OntoForest { Term::var(0) } else { instance }]);
    }
}

#[test]
fn a_target_outside_the_class_ends_the_run() {
    let terms = &mut Terms::new();
    let two = parse_all(terms, &["f(a)", "f(b)"]);
    let error = Class::OrderedTree.learn(terms, &mut teacher(Semantics::Ordered, &two)).unwrap_err();
    assert!(error.to_string().ends_with("is the target a forest?"), "{error}");
    let repeats = parse_all(terms, &["f(X,X)"]);
    let error = Class::LinearForest.learn(terms, &mut teacher(Semantics::Onto, &repeats)).unwrap_err();
    assert!(error.to_string().contains("is the target in this class?"), "{error}");
}
