use std::collections::{HashMap, HashSet};

use hornwood::Budget;
use hornwood::oracle::{ClassOracle, Counts, OracleError, Wrapped};
use hornwood::rewrite::{
    Answer, CHECK_STEPS, CongruenceError, CongruenceLearner, Normalizer, Signature, check_confluence,
    check_termination,
};
use hornwood::term::{Term, Terms};
use rand::RngExt;

use super::{plain, theory};
use crate::support::{Rng, rng};

#[path = "../../../examples/boolean_simplifier.rs"]
mod boolean_simplifier;

const SIGNATURE: &str = "f/2, a/0, g/1, h/1, b/0";

/// A teacher made of a function from trees to numbers.
struct Function<F>(F);

impl<F: FnMut(&Terms, Term) -> i64> ClassOracle for Function<F> {
    fn class(&mut self, terms: &mut Terms, tree: Term) -> Result<Term, OracleError> {
        let class = self.0(terms, tree);
        Ok(terms.int(class))
    }
}

/// An algebra whose tables are filled in as they are used. A lazy cell copies an argument, which makes laws.
struct Algebra {
    size: i64,
    laziness: f64,
    cells: HashMap<(String, Vec<i64>), i64>,
    rng: Rng,
}

impl Algebra {
    fn value(&mut self, terms: &Terms, tree: Term) -> i64 {
        let (name, args) = terms.parts(tree).unwrap();
        let args = Vec::from_iter(args.iter().map(|&arg| self.value(terms, arg)));
        let copied = args.first().copied().filter(|_| self.rng.random_bool(self.laziness));
        let fresh = copied.unwrap_or_else(|| self.rng.random_range(0..self.size));
        *self.cells.entry((terms.name(name).into(), args)).or_insert(fresh)
    }
}

#[test]
fn learns_random_algebras_in_exactly_the_predicted_queries() {
    let mut folded = 0;
    for seed in 0..150 {
        let (terms, rng) = (&mut Terms::new(), &mut rng(seed));
        let laziness = [0.0, 0.5, 0.8][seed as usize % 3];
        let mut algebra =
            Algebra { size: rng.random_range(1..9), laziness, cells: HashMap::new(), rng: rng.clone() };
        let signature = Signature::parse(terms, SIGNATURE).unwrap();
        let mut counts = Counts::default();
        let teacher = Function(|terms: &Terms, tree| algebra.value(terms, tree));
        let mut teacher = Wrapped { layer: &mut counts, teacher };
        let learned = CongruenceLearner { max_classes: 100, checks: 50, seed }
            .learn(terms, &signature, &mut teacher)
            .unwrap();
        assert!(learned.checks() > 0);

        let n = HashSet::<_>::from_iter(algebra.cells.values()).len();
        assert_eq!(
            (counts.class as usize - learned.checks(), learned.queries()),
            (n * n + 2 * n + 2, algebra.cells.len())
        );
        let representatives = HashMap::<_, _>::from_iter(
            learned.representatives().map(|tree| (algebra.value(terms, tree), tree)),
        );
        assert_eq!(representatives.len(), n);

        let (ground, general) = (learned.rules(), learned.generalize(terms));
        assert_eq!(ground.len(), learned.queries() - n);
        assert!(ground.iter().all(|rule| plain::reducts(terms, &ground, rule.lhs()) == [rule.rhs()]));
        assert_eq!(check_confluence(terms, &ground, &Budget::of(CHECK_STEPS), 0).answer, Answer::Yes);
        assert_eq!(check_termination(terms, &ground, &Budget::of(CHECK_STEPS), 0).answer, Answer::Yes);
        assert_ne!(check_termination(terms, &general, &Budget::of(200_000), 0).answer, Answer::No);
        folded += ground.len() - general.len();
        for rules in [ground, general] {
            for _ in 0..20 {
                // Random steps, since every order of rewriting must end at the representative.
                let mut tree = plain::random_term(terms, rng, 4, 0);
                let expected = representatives[&algebra.value(terms, tree)];
                while let reducts @ [_, ..] = &plain::reducts(terms, &rules, tree)[..] {
                    tree = reducts[rng.random_range(0..reducts.len())];
                }
                assert_eq!(tree, expected);
            }
        }
    }
    assert!(folded > 200, "{folded}");
}

fn learn_rules(
    signature: &str,
    target: &str,
    max_classes: usize,
) -> Result<(usize, Vec<String>), CongruenceError> {
    let terms = &mut Terms::new();
    let (signature, rules) =
        (Signature::parse(terms, signature).unwrap(), theory(terms, target).rules().unwrap().to_vec());
    let mut teacher = Normalizer::new(terms, &rules);
    let learned =
        CongruenceLearner { max_classes, ..Default::default() }.learn(terms, &signature, &mut teacher)?;
    Ok((
        learned.queries(),
        learned.generalize(terms).iter().map(|rule| rule.display(terms).to_string()).collect(),
    ))
}

#[test]
fn finds_the_laws_of_addition_modulo_three() {
    let target = "0 + Y -> Y.  s(X) + Y -> s(X + Y).  s(s(s(X))) -> X.";
    let (queries, rules) = learn_rules("0/0, s/1, +/2", target, 3).unwrap();
    assert_eq!(queries, 1 + 3 + 9);
    for law in ["A + 0 -> A.", "0 + A -> A.", "A + s(0) -> s(A)."] {
        assert!(rules.contains(&law.into()), "{law} is not in {rules:?}");
    }
}

#[test]
fn gives_a_reducible_constant_its_rule() {
    assert_eq!(learn_rules("a/0, b/0", "a -> b.", 1), Ok((2, vec!["b -> a.".into()])));
}

#[test]
fn stops_at_the_class_limit() {
    assert_eq!(learn_rules("0/0, s/1", "", 50), Err(CongruenceError::TooManyClasses(50)));
}

#[test]
fn stops_when_representatives_double_in_size() {
    let cells = (0..40 * 40).map(|cell| (cell / 40, cell % 40));
    let target = String::from_iter(
        cells.map(|(a, b)| format!("p({a},{b}) -> {}. ", if a == b { (a + 1) % 40 } else { 0 })),
    );
    assert!(learn_rules("0/0, p/2", &target, 50).unwrap_err().to_string().contains("over 100,000 nodes"));
}

#[test]
fn shows_that_a_teacher_is_no_congruence() {
    let terms = &mut Terms::new();
    let signature = Signature::parse(terms, SIGNATURE).unwrap();
    let is_large = |terms: &Terms, tree| i64::from(terms.subterms(tree).count() > 6);
    let Err(CongruenceError::Violated { witness: [s, t], .. }) =
        CongruenceLearner::default().learn(terms, &signature, &mut Function(is_large))
    else {
        panic!("no witness was found");
    };
    assert_eq!(terms.functor(s), terms.functor(t));
    assert!(terms.args(s).iter().zip(terms.args(t)).all(|(&x, &y)| is_large(terms, x) == is_large(terms, y)));
    assert_ne!(is_large(terms, s), is_large(terms, t));
}

#[test]
fn the_boolean_example_runs() {
    boolean_simplifier::main().unwrap();
}
