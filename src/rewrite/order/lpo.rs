//! The lexicographic path order.

use super::Order;
use super::precedence::{Precedence, Truth};
use crate::Unknown;
use crate::rewrite::flat::{Context, Node, args, at};

impl Order {
    /// The path order with nothing decided.
    pub fn lpo(cx: &Context) -> Result<Self, Unknown> {
        Ok(Self { precedence: Precedence::undecided(cx)?, weights: None })
    }
}

/// Compares every subterm of `left` with every subterm of `right`, from the leaves up.
pub fn greater(
    cx: &Context,
    precedence: &Precedence,
    left: &[Node],
    right: &[Node],
) -> Result<Truth, Unknown> {
    cx.spend(10 + 3 * left.len() * right.len())?;
    let width = right.len();
    let mut table = vec![Truth::False; left.len() * width];
    for i in (0..left.len()).rev().filter(|&i| !left[i].is_var()) {
        for j in (0..width).rev() {
            let greater = |i, j| table[i * width + j];
            let root = if right[j].is_var() {
                Truth::False
            } else if left[i].head != right[j].head {
                precedence.above(left[i].head, right[j].head)
            } else {
                let deciding = precedence.deciding_args((left, i), (right, j));
                deciding.map_or_else(Truth::Open, |pair| pair.map_or(Truth::False, |(x, y)| greater(x, y)))
            };
            let by_root = args(right, j).fold(root, |truth, y| truth.and(greater(i, y)));
            let at_least = |x| if at(left, x) == at(right, j) { Truth::True } else { greater(x, j) };
            table[i * width + j] = args(left, i).fold(by_root, |truth, x| truth.or(at_least(x)));
        }
    }
    Ok(table[0])
}
