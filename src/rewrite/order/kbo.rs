//! The Knuth–Bendix order, and the search for its weights. A variable weighs one.

use super::Order;
use super::precedence::{Precedence, Truth};
use crate::Unknown;
use crate::rewrite::flat::{Context, Node, Pair, Search, at, duplicates};

fn weight(weights: &[u64], term: &[Node]) -> u64 {
    term.iter().map(|node| if node.is_var() { 1 } else { weights[node.head as usize] }).sum()
}

pub fn greater<'t>(
    cx: &Context,
    precedence: &Precedence,
    weights: &[u64],
    mut left: &'t [Node],
    mut right: &'t [Node],
) -> Result<Truth, Unknown> {
    loop {
        cx.spend(4 + left.len() + right.len())?;
        let (heavy, light) = (weight(weights, left), weight(weights, right));
        if left[0].is_var() || heavy < light || duplicates(left, right) {
            return Ok(Truth::False);
        } else if heavy > light || right[0].is_var() {
            return Ok(Truth::True);
        } else if left[0].head != right[0].head {
            return Ok(precedence.above(left[0].head, right[0].head));
        }
        match precedence.deciding_args((left, 0), (right, 0)) {
            Ok(Some((x, y))) => (left, right) = (at(left, x), at(right, y)),
            Ok(None) => return Ok(Truth::False),
            Err(choice) => return Ok(Truth::Open(choice)),
        }
    }
}

impl Order {
    /// The order with these weights, raised where needed to make it well founded.
    ///
    /// A constant weighs at least one. Only one unary symbol may weigh nothing, and it is above all others.
    pub fn kbo(cx: &Context, weights: &mut [u64]) -> Result<Self, Unknown> {
        let weightless = Vec::from_iter((0..weights.len()).filter(|&f| weights[f] == 0 && cx.arity(f) == 1));
        let top = (!weightless.is_empty()).then(|| weightless[cx.random(weightless.len())]);
        for (g, weight) in weights.iter_mut().enumerate().filter(|&(g, _)| Some(g) != top) {
            *weight = (*weight).max((cx.arity(g) < 2).into());
        }
        let mut order = Self { precedence: Precedence::undecided(cx)?, weights: Some(weights.to_vec()) };
        top.map_or(Ok(()), |top| order.promote(cx, top)).map(|()| order)
    }

    /// Looks for a Knuth–Bendix order that orients the rules. It fails at once if a rule copies a variable.
    ///
    /// Like a perceptron, it shifts weight from the right side of a rule that fails to its left side.
    pub fn find_kbo(cx: &Context, rules: &[Pair]) -> Search<Self> {
        if rules.iter().any(|rule| duplicates(&rule.lhs, &rule.rhs)) {
            return Ok(None);
        }
        let mut weights = vec![1; cx.symbols()];
        loop {
            cx.spend(rules.iter().map(Pair::size).sum())?;
            let order = Self::kbo(cx, &mut weights)?;
            let rises = |rule: &&Pair| weight(&weights, &rule.lhs) < weight(&weights, &rule.rhs);
            let mut failing = Vec::from_iter(rules.iter().filter(rises));
            if failing.is_empty() {
                let mut failures = vec![0; rules.len()];
                if let Some(order) = order.search(cx, rules, &mut failures)? {
                    return Ok(Some(order));
                }
                failing
                    .extend(rules.iter().zip(failures).filter(|failed| failed.1 > 0).map(|failed| failed.0));
            }
            let rule = failing[cx.random(failing.len())];
            let mut surplus = vec![0_i64; weights.len()];
            for (side, change) in [(&rule.lhs, 1), (&rule.rhs, -1)] {
                side.iter()
                    .filter(|node| !node.is_var())
                    .for_each(|node| surplus[node.head as usize] += change);
            }
            // Leaving some changes out breaks the cycles that clamping would cause.
            for (weight, surplus) in weights.iter_mut().zip(surplus).filter(|_| cx.random(4) > 0) {
                *weight = weight.saturating_add_signed(surplus.signum());
            }
        }
    }
}
