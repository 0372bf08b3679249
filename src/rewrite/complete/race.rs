//! Sharing the budget among completions under many orders, since the order decides whether one ends.

use std::ops::ControlFlow::{self, Break, Continue};

use super::{Completion, Run};
use crate::collections::HashSet;
use crate::rewrite::flat::{Context, Pair};
use crate::rewrite::order::Order;
use crate::rewrite::termination::find_order;

/// The runs in the first round of a tournament. A quarter of each round goes on to the next.
const ENTRANTS: u64 = 128;
const ROUNDS: u64 = 4;

/// Over more symbols than this, deciding a precedence bit by bit costs more than the completion.
const MANY_SYMBOLS: usize = 64;
/// The least that a short turn gets for each node of the equations.
const STEPS_PER_NODE: u64 = 2000;

/// What the run with the most rules had reached, in a completion that failed.
#[derive(Default)]
pub struct Progress {
    /// Rules that terminate and follow from the equations.
    pub rules: Vec<Pair>,
    pub unoriented: Option<Pair>,
}

impl Progress {
    fn of(run: &Run) -> Self {
        Self { rules: run.rules(), unoriented: run.unoriented().cloned() }
    }
}

/// Gives three likely orders a short turn, holds a tournament of random ones, and gives the three a long turn.
pub fn race(cx: &Context, equations: &[Pair], best: &mut Option<Progress>) -> ControlFlow<Completion> {
    let total = cx.left();
    let ranking = rare_symbols_first(cx, equations);
    let by_size = match cx.symbols() {
        ..=MANY_SYMBOLS => cx.attempt(2, || Order::kbo(cx, &mut vec![1; cx.symbols()]).map(Some)),
        _ => Some(Order::ranked(&ranking, true)),
    };
    let orders =
        [cx.attempt(2, || Ok(find_order(cx, equations))), by_size, Some(Order::ranked(&ranking, false))];
    let favourites = orders.into_iter().flatten().filter_map(|order| Run::new(cx, equations, order, 0).ok());
    let size = equations.iter().map(Pair::size).sum::<usize>() as u64;
    let favourites = round(cx, favourites, (STEPS_PER_NODE * size).clamp(total / 200, total / 4), best)?;
    tournament(cx, equations, total / 2, best)?;
    let share = cx.left() / favourites.len().max(1) as u64;
    round(cx, favourites.into_iter().rev(), share, best)?;
    // Runs that fail early leave steps over.
    tournament(cx, equations, cx.left(), best)
}

/// The precedence that tends to define rare symbols away in terms of common ones.
fn rare_symbols_first(cx: &Context, equations: &[Pair]) -> Vec<usize> {
    let mut counts = vec![0; cx.symbols()];
    let nodes = equations.iter().flat_map(|equation| equation.lhs.iter().chain(&equation.rhs));
    nodes.filter(|node| !node.is_var()).for_each(|node| counts[node.head as usize] += 1);
    let mut symbols = Vec::from_iter(0..cx.symbols());
    symbols.sort_by_key(|&symbol| counts[symbol]);
    symbols
}

/// Successive halving over random orders: each round costs the same, and takes fewer runs further.
fn tournament(
    cx: &Context,
    equations: &[Pair],
    steps: u64,
    best: &mut Option<Progress>,
) -> ControlFlow<Completion> {
    let share = steps / ROUNDS / ENTRANTS;
    let entrants = (0..ENTRANTS).map_while(|_| Run::random(cx, equations).ok());
    let mut runs = round(cx, entrants, share, best)?;
    for growth in (1..ROUNDS).map(|number| 1 << (2 * number)) {
        let survivors = ranked(runs).take((ENTRANTS / growth) as usize);
        runs = round(cx, survivors, share * growth, best)?;
    }
    Continue(())
}

/// Advances each run by about so many steps, and gives those that can go on.
fn round(
    cx: &Context,
    runs: impl Iterator<Item = Run>,
    steps: u64,
    best: &mut Option<Progress>,
) -> ControlFlow<Completion, Vec<Run>> {
    let mut survivors = vec![];
    for mut run in runs {
        match cx.within(steps.saturating_mul(2) + cx.left() / 32, || run.advance(cx, steps).map(Some)) {
            Some(Some(rules)) => {
                return Break(Completion::new(
                    cx,
                    rules,
                    run.order().describe(cx, "Every rule decreases in"),
                ));
            }
            Some(None) if !run.is_stuck() => survivors.push(run),
            _ if best.is_none() => *best = Some(Progress::of(&run)),
            _ => {}
        }
    }
    let leader = survivors.iter().max_by_key(|run| run.rule_count()).map(Progress::of);
    if leader.as_ref().map(|leader| leader.rules.len()) > best.as_ref().map(|best| best.rules.len()) {
        *best = leader;
    }
    Continue(survivors)
}

/// The runs, most promising first.
fn ranked(mut runs: Vec<Run>) -> impl Iterator<Item = Run> {
    // Runs that are level in every respect have most likely made the same choices.
    let mut seen = HashSet::default();
    runs.retain(|run| seen.insert(run.distance()));
    runs.sort_by_cached_key(Run::distance);
    // Path orders and weighted orders go wrong in different ways, so their best take turns.
    let mut counts = [0, 0];
    let mut ranked = Vec::from_iter(runs.into_iter().map(|run| {
        let count = &mut counts[usize::from(run.order().is_weighted())];
        *count += 1;
        (*count, run)
    }));
    ranked.sort_by_key(|&(rank, _)| rank);
    ranked.into_iter().map(|(_, run)| run)
}
