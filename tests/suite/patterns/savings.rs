//! The learners against their plain twins, in queries. Run with `--nocapture` for the figures.

use hornwood::exact::Class;
use hornwood::term::Terms;

use super::random::Stock;
use super::{assert_equivalent, counted, plain, teacher};
use crate::support::rng;

fn asks_at_most_half(class: Class) {
    for (trees, size, example) in
        [(1, 6, 50), (1, 12, 50), (3, 12, 50), (1, 12, 100), (2, 25, 100), (1, 25, 200)]
    {
        let (mut ours, mut theirs) = (0, 0);
        for seed in 0..if example > 50 { 12 } else { 60 } {
            let (terms, rng) = (&mut Terms::new(), &mut rng(seed));
            let stock =
                Stock { labels: 2 + seed as usize % 6, variables: Some(size / 3), open: 0.7, width: 4 };
            let target = stock.target(terms, rng, class, trees, size);
            let mut teacher = counted(teacher(class.semantics(), &target).with_awkward(example, seed));
            let mut twin = teacher.clone();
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
        println!("{class:?}, {trees} × {size} nodes, examples of {example}: {ours} / {theirs} = {share:.2}");
        assert!(share <= 0.5);
    }
}

#[test]
fn the_into_learner_asks_at_most_half() {
    asks_at_most_half(Class::IntoForest);
}

#[test]
fn the_clausal_learner_asks_at_most_half() {
    asks_at_most_half(Class::ClausalForest);
}
