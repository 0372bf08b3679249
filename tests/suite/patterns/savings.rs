//! The learners against their plain twins, in queries. Run with `--nocapture` for the figures.

use hornwood::exact::Class;
use hornwood::term::{Term, Terms};
use rand::RngExt;
use rand::seq::SliceRandom;

use super::random::Stock;
use super::{assert_equivalent, counted, plain, size, teacher};
use crate::support::{Rng, rng};

/// What fills a counterexample out.
#[derive(Clone, Copy, Debug)]
enum Spares {
    /// The awkward teacher's small subtrees.
    Subtrees,
    /// Single leaves, which gain the least from deleting whole subtrees.
    Leaves,
}

/// Adds a leaf under the node at this position in pre-order.
fn add_leaf(terms: &mut Terms, rng: &mut Rng, tree: Term, mut position: usize) -> Term {
    let (name, args) = terms.parts(tree).unwrap();
    let mut args = args.to_vec();
    if position == 0 {
        args.push(terms.atom(&format!("f{}", rng.random_range(0..10))));
        args.shuffle(rng);
    }
    for arg in &mut args {
        let nodes = size(terms, *arg);
        if (1..=nodes).contains(&position) {
            *arg = add_leaf(terms, rng, *arg, position - 1);
        }
        position = position.saturating_sub(nodes);
    }
    terms.compound(name, &args)
}

fn with_leaves(terms: &mut Terms, rng: &mut Rng, pattern: Term, nodes: usize) -> Term {
    let values = [(); 16].map(|()| terms.atom(&format!("f{}", rng.random_range(0..10))));
    let mut tree = terms.map_variables(pattern, |_, variable| values[variable]);
    // Going backwards keeps the earlier positions as they were.
    let own = size(terms, tree);
    let mut positions = Vec::from_iter((own..nodes).map(|_| rng.random_range(0..own)));
    positions.sort_unstable();
    for position in positions.into_iter().rev() {
        tree = add_leaf(terms, rng, tree, position);
    }
    tree
}

fn asks_at_most_half(class: Class, spares: Spares) {
    for (trees, size, example) in
        [(1, 6, 50), (1, 12, 50), (3, 12, 50), (1, 12, 100), (2, 25, 100), (1, 25, 200)]
    {
        let (mut ours, mut theirs) = (0, 0);
        for seed in 0..if example > 50 { 12 } else { 60 } {
            let (terms, rng) = (&mut Terms::new(), &mut rng(seed));
            let stock =
                Stock { labels: 2 + seed as usize % 6, variables: Some(size / 3), open: 0.7, width: 4 };
            let target = stock.target(terms, rng, class, trees, size);
            let examples = match spares {
                Spares::Subtrees => vec![],
                Spares::Leaves => target.iter().map(|&tree| with_leaves(terms, rng, tree, example)).collect(),
            };
            let teacher =
                teacher(class.semantics(), &target).with_examples(examples).with_awkward(example, seed);
            let (mut twin, mut teacher) = (counted(teacher.clone()), counted(teacher));
            let learned = class.learn(terms, &mut teacher).unwrap();
            let expected = match class {
                Class::IntoForest => plain::into(terms, &mut twin),
                _ => plain::clausal(terms, &mut twin),
            };
            assert_equivalent(terms, class.semantics(), &learned, &expected);
            ours += teacher.layer.total();
            theirs += twin.layer.total();
        }
        let share = ours as f64 / theirs as f64;
        println!(
            "{class:?}, {spares:?}, {trees} × {size} in {example} nodes: {ours} / {theirs} = {share:.2}"
        );
        assert!(share <= 0.5);
    }
}

#[test]
fn the_into_learner_asks_at_most_half() {
    asks_at_most_half(Class::IntoForest, Spares::Subtrees);
    asks_at_most_half(Class::IntoForest, Spares::Leaves);
}

#[test]
fn the_clausal_learner_asks_at_most_half() {
    asks_at_most_half(Class::ClausalForest, Spares::Subtrees);
}
