//! Random systems for the tests of single criteria.

use super::{Context, Pair, Tree, replace};
use crate::Budget;
use crate::term::Terms;

fn random_side(cx: &Context, symbols: &[Tree], depth: usize) -> Tree {
    let choices = Vec::from_iter(symbols.iter().filter(|symbol| depth > 0 || symbol.len() == 1));
    let root = choices[cx.random(choices.len())].clone();
    let grow = |tree: Tree, position| replace(&tree, position, &random_side(cx, symbols, depth - 1)).unwrap();
    (1..root.len()).rev().fold(root, grow)
}

/// Tests a thousand systems of two to four small rules.
pub fn for_random_rules(mut test: impl FnMut(&Context, Vec<Pair>)) {
    let mut terms = Terms::new();
    let symbols = terms.parse("s(f(a, a), g(a), h(a), a, b, X, Y, X)").unwrap();
    let symbols = terms.args(symbols).to_vec();
    let mut cx = Context::new(&mut terms, &Budget::of(u64::MAX), 0);
    let symbols = Vec::from_iter(symbols.into_iter().map(|symbol| cx.tree(symbol).unwrap()));
    for _ in 0..1000 {
        let rule = || Pair::new(random_side(&cx, &symbols, 2), random_side(&cx, &symbols, 2));
        test(&cx, std::iter::repeat_with(rule).filter(Pair::is_rule).take(2 + cx.random(3)).collect());
    }
}
