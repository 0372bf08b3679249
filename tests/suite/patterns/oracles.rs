use std::num::NonZeroUsize;
use std::process::Command;
use std::time::Duration;

use hornwood::exact::{Class, learn_into_forest, learn_ordered_forest, with_restarts};
use hornwood::oracle::{
    BlackBox, Cache, ClassOracle, Confidence, Counts, EquivalenceBySampling, EquivalenceOracle, FromFn,
    Layer, Majority, Next, OracleError, Person, Process, Query, Quota, Reply, SubsetByMembership,
    SubsetBySampling, SubsetOracle, Transcript, WitnessOracle, Wrapped,
};
use hornwood::pattern::{Matcher, Semantics};
use hornwood::term::{Term, Terms};
use rand::RngExt;

use super::{assert_equivalent, counted, parse_all, show, teacher};
use crate::support::{Rng, Scratch, rng};

#[test]
fn the_cache_sees_through_renaming_but_tells_kinds_apart() {
    let terms = &mut Terms::new();
    let target = parse_all(terms, &["f(X,Y)"]);
    let f = terms.symbol("f");
    let renamed = terms.compound(f, &[Term::var(7), Term::var(3)]);
    let mut cached = Wrapped { layer: Cache::default(), teacher: counted(teacher(Semantics::Onto, &target)) };
    for pattern in [target[0], renamed] {
        assert_eq!(cached.subset(terms, &pattern), Ok(true));
        assert_eq!(cached.witness(terms, &[pattern]), Ok(None));
        assert_eq!(cached.counterexample(terms, &[pattern]), Ok(None));
    }
    assert_eq!(cached.teacher.layer.to_string(), "3 queries (1 equivalence, 1 subset, 1 superset)");
}

/// Each run has a new store and is cut off after three questions, as if it had been interrupted.
#[test]
fn runs_that_share_a_transcript_repeat_no_question() {
    let cases = Class::ALL.into_iter().flat_map(|class| [(class, false), (class, true)]);
    for (class, by_membership) in cases.filter(|&(class, by)| !by || !class.needs_superset()) {
        let scratch = Scratch::new(&[]);
        let path = scratch.path().join("log");
        let (mut asked, mut runs) = (Counts::default(), 0);
        let replay = |limit, asked: &mut Counts| {
            let terms = &mut Terms::new();
            let target = parse_all(terms, &["f(g(X,'a b'),h(Y),Z)"]);
            let layer = (Transcript::open(&path).unwrap(), (Quota::new(limit), asked));
            let mut teacher = Wrapped { layer, teacher: teacher(class.semantics(), &target) };
            let result = if by_membership {
                class.learn_by_membership(terms, teacher)
            } else {
                class.learn(terms, &mut teacher)
            };
            result.map(|forest| assert_equivalent(terms, class.semantics(), &forest, &target))
        };
        while let Err(error) = replay(2, &mut asked) {
            runs += 1;
            assert!(error.cause == OracleError::OutOfQueries(2) && runs < 100, "{class:?}: {error}");
        }
        assert!(runs > 0 && replay(0, &mut asked).is_ok());
        let text = std::fs::read_to_string(&path).unwrap();
        let requests: std::collections::HashSet<_> =
            text.lines().map(|line| line.split("},{").next()).collect();
        assert_eq!(requests.len() as u64, asked.total(), "{class:?}: {text}");
    }
}

#[test]
fn a_transcript_names_classes_alike_in_every_run() {
    let (scratch, terms) = (Scratch::new(&[]), &mut Terms::new());
    let trees = parse_all(terms, &["a", "b"]);
    let mut classes = |trees: &[Term], limit| {
        let layer = (Transcript::open(scratch.path().join("log")).unwrap(), Quota::new(limit));
        let mut teacher = Wrapped { layer, teacher: FromFn(|terms, _| Ok(Reply::Class(terms.int(1)))) };
        Vec::from_iter(trees.iter().map(|&tree| teacher.class(terms, tree).unwrap()))
    };
    let first = classes(&trees[..1], 1)[0];
    assert_eq!(classes(&trees, 1), [first; 2]);
}

#[test]
fn a_majority_outvotes_random_mistakes() {
    struct Careless(Rng);
    impl Layer for Careless {
        fn ask(&mut self, terms: &mut Terms, query: Query, next: Next) -> Result<Reply, OracleError> {
            let (answer, slip) = (next(terms)?, self.0.random_bool(0.15));
            Ok(if slip && matches!(query, Query::Subset(_)) { (answer != Reply::Yes).into() } else { answer })
        }
    }
    let successes = |votes| {
        let succeeds = |&seed: &u64| {
            let terms = &mut Terms::new();
            let target = parse_all(terms, &["f(g(X,X,a),h(X,Y))"]);
            let layer =
                (Quota::new(1000), (Majority(NonZeroUsize::new(votes).unwrap()), Careless(rng(seed))));
            let teacher = teacher(Semantics::Into, &target).with_awkward(40, seed);
            learn_into_forest(terms, &mut Wrapped { layer, teacher }).is_ok_and(|forest| forest.len() == 1)
        };
        (0..40).filter(succeeds).count()
    };
    assert!(successes(1) < 20 && successes(12) == 40);
}

#[test]
fn a_clash_with_a_label_of_the_target_costs_one_restart() {
    let terms = &mut Terms::new();
    let (target, examples) =
        (parse_all(terms, &["f(a)", "f(b)", "f(new1)"]), parse_all(terms, &["f(a)", "f(b)"]));
    let mut teacher = SubsetByMembership::new(teacher(Semantics::Ordered, &target).with_examples(examples));
    let mut runs = 0;
    let learned = with_restarts(5, || {
        runs += 1;
        learn_ordered_forest(terms, &mut teacher)
    });
    assert_eq!((learned, runs), (Ok(target), 2));
}

#[test]
fn sampling_keeps_its_guarantee() {
    let confidence = Confidence::new(0.05, 0.1).unwrap();
    assert_eq!(
        (confidence.samples(1), Confidence::new(0.0, 0.5), Confidence::new(0.5, f64::NAN)),
        (60, None, None)
    );
    // The hypothesis X is wrong on just over ε of the samples, so at most δ/2 of first queries may say yes.
    let mut fooled = [0; 2];
    for seed in 0..2000 {
        let (terms, mut rng) = (&mut Terms::new(), rng(seed));
        let mut sample = |terms: &mut Terms| terms.int(rng.random_range(0..19));
        let black_box = BlackBox(|terms, tree| terms.as_int(tree) != Some(0));
        let mut subset = SubsetBySampling::new(black_box.clone(), confidence, &mut sample);
        fooled[0] += usize::from(subset.subset(terms, &Term::var(0)).unwrap());
        let mut equivalence =
            EquivalenceBySampling::new(black_box, Matcher::new(Semantics::Onto), confidence, sample);
        match equivalence.counterexample(terms, &[Term::var(0)]).unwrap() {
            Some(found) => assert_eq!((terms.as_int(found.instance), found.positive), (Some(0), false)),
            None => fooled[1] += 1,
        }
    }
    assert!(fooled.iter().all(|count| (40..=100).contains(count)), "{fooled:?}");
}

#[test]
fn a_person_is_asked_in_plain_words_and_may_correct_a_slip() {
    let (terms, mut screen) = (&mut Terms::new(), vec![]);
    let keys = "y\nf(X)\nf(a)\nwhat\nN\r\nf(b)\nyes\ny";
    let mut person = Person::new(Matcher::new(Semantics::Ordered), keys.as_bytes(), &mut screen);
    let learned = Class::OrderedForest.learn(terms, &mut person).unwrap();
    assert_eq!(show(terms, &learned), ["f(A)"]);
    let expected = "
Does what you have in mind have any examples? [y/n] Type an example: Sorry, a counterexample must have no variables
Type an example: \nDo these patterns match all your examples, and nothing else?
    f(a)
[y/n] Please type y or n: Type an example that they miss, or a tree that they wrongly match: \n\
Is this an example, whatever its variables stand for?
    f(A)
[y/n] \nDo these patterns match all your examples, and nothing else?
    f(A)
[y/n] ";
    assert_eq!(String::from_utf8(screen).unwrap(), expected);
}

#[test]
fn a_process_sorts_trees_into_classes() {
    let script = r#"while read -r line; do echo "{\"class\":\"${#line}\"}"; done"#;
    let mut teacher = Process::spawn(Command::new("sh").args(["-c", script])).unwrap();
    let terms = &mut Terms::new();
    let classes = ["a", "b", "f(a)"].map(|text| {
        let tree = terms.parse(text).unwrap();
        teacher.class(terms, tree).unwrap()
    });
    assert!(classes[0] == classes[1] && classes[1] != classes[2]);
}

/// The request is too long for the pipe, so it is the write that blocks.
#[test]
fn a_process_that_never_reads_is_given_up_on() {
    let mut teacher =
        Process::spawn(Command::new("sleep").arg("600")).unwrap().with_patience(Duration::from_millis(1));
    let terms = &mut Terms::new();
    let long = terms.atom(&"a".repeat(1 << 20));
    assert!(teacher.subset(terms, &long).unwrap_err().to_string().contains("sent no reply"));
    assert!(teacher.subset(terms, &long).unwrap_err().to_string().contains("replies ended"));
}
