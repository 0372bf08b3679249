//! Local search for small numbers that satisfy constraints: labels, coefficients and projections.

use std::ops::RangeInclusive;

use super::{Context, Search};
use crate::Unknown;
use crate::collections::IndexSet;

/// How many changes compete for each move.
const CANDIDATES: usize = 6;

/// How the two sides of a rule compare under some measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Decrease {
    Unknown,
    Weak,
    Strict,
}

#[derive(Default)]
pub struct Constraints {
    /// The values of each unknown. The search starts from the lowest.
    pub domains: Vec<RangeInclusive<u8>>,
    /// The unknowns that each constraint depends on.
    pub scopes: Vec<Vec<usize>>,
}

impl Constraints {
    /// Values under which every constraint holds, if so many moves find them.
    ///
    /// Each move changes an unknown of a broken constraint. One that resists gains weight, until it is
    /// worth breaking others to mend it.
    pub fn solve(
        &self,
        cx: &Context,
        moves: usize,
        mut holds: impl FnMut(usize, &[u8]) -> Result<bool, Unknown>,
    ) -> Search<Vec<u8>> {
        cx.spend(20 + 10 * self.domains.len() + self.scopes.iter().map(Vec::len).sum::<usize>())?;
        let mut values = Vec::from_iter(self.domains.iter().map(|domain| *domain.start()));
        let mut watchers = vec![vec![]; values.len()];
        let mut broken = IndexSet::default();
        for (constraint, scope) in self.scopes.iter().enumerate() {
            scope.iter().for_each(|&unknown| watchers[unknown].push(constraint));
            broken.extend((!holds(constraint, &values)?).then_some(constraint));
        }
        let mut weights = vec![1_i64; self.scopes.len()];
        for _ in 0..moves {
            if broken.is_empty() {
                break;
            }
            let target = broken[cx.random(broken.len())];
            let scope = &self.scopes[target];
            let mut best: Option<(i64, usize, u8, Vec<usize>)> = None;
            for _ in 0..CANDIDATES.min(2 * scope.len()) {
                cx.spend(10)?;
                let unknown = scope[cx.random(scope.len())];
                let value = self.domains[unknown].start() + cx.random(self.domains[unknown].len()) as u8;
                let old = std::mem::replace(&mut values[unknown], value);
                let (mut cost, mut flipped) = (i64::from(value > old), vec![]);
                for &constraint in watchers[unknown].iter().filter(|_| value != old) {
                    let was_broken = broken.contains(&constraint);
                    if holds(constraint, &values)? == was_broken {
                        cost += 2 * if was_broken { -weights[constraint] } else { weights[constraint] };
                        flipped.push(constraint);
                    }
                }
                values[unknown] = old;
                if value != old && best.as_ref().is_none_or(|&(least, ..)| cost < least) {
                    best = Some((cost, unknown, value, flipped));
                }
            }
            weights[target] += 1;
            let Some((_, unknown, value, flipped)) = best.filter(|best| best.0 <= 1 || cx.random(8) == 0)
            else {
                continue;
            };
            values[unknown] = value;
            for constraint in flipped {
                if !broken.swap_remove(&constraint) {
                    broken.insert(constraint);
                }
            }
        }
        Ok(broken.is_empty().then_some(values))
    }

    /// Values under which every constraint decreases, and a random one of the first `targets` strictly.
    pub fn solve_decrease(
        &self,
        cx: &Context,
        moves: usize,
        targets: usize,
        mut compare: impl FnMut(usize, &[u8]) -> Result<Decrease, Unknown>,
    ) -> Search<Vec<u8>> {
        let target = cx.random(targets);
        self.solve(cx, moves, |constraint, values| {
            Ok(compare(constraint, values)?
                >= if constraint == target { Decrease::Strict } else { Decrease::Weak })
        })
    }
}
