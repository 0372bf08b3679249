//! Inter-reduction, and Knuth–Bendix completion with the order found automatically.

mod run;

pub(super) use run::Run;

use super::confluence::{Analysis, convergent};
use super::flat::{Context, MAX_SIZE, Pair, Spent, System, matching};
use super::order::Order;
use super::termination::find_order;
use super::{Budget, Rule};
use crate::Interrupt;
use crate::collections::HashSet;
use crate::term::{Term, Terms};

/// The runs in the first round of a tournament. A quarter of each round goes on to the next.
const ENTRANTS: u64 = 128;
const ROUNDS: u64 = 4;

/// A reduced convergent system.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    /// The rules, smallest first.
    pub rules: Vec<Rule>,
    /// Why they terminate, as lines for a person to read.
    pub reason: Vec<String>,
}

/// A completion that failed. Another order or a larger budget might still succeed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Incomplete {
    /// The most promising order met an equation that it cannot orient.
    #[error("the most promising order cannot orient the equation {0}")]
    Unorientable(String),
    /// The steps ran out.
    #[error("the budget of steps ran out; there may be no finite convergent system")]
    Steps,
    /// A term of the input is too large.
    #[error("a side of an equation has more than {MAX_SIZE} nodes, the most that completion takes")]
    TooLarge,
    /// The deadline passed.
    #[error(transparent)]
    Interrupt(Interrupt),
}

/// Finds a reduced convergent system that makes the same terms equal as the equations do.
///
/// Orders that keep the equations' directions are tried first. If the equations are convergent as they
/// stand, read from left to right, the result is their inter-reduction.
///
/// ```
/// use hornwood::rewrite::{Budget, Theory, complete};
/// use hornwood::syntax::Source;
///
/// let mut terms = hornwood::term::Terms::new();
/// let source = Source::new("group.pl", "e * X = X.  i(X) * X = e.  (X * Y) * Z = X * (Y * Z).");
/// let equations = Theory::read(&source, &mut terms)?.equations;
/// assert_eq!(complete(&mut terms, &equations, &Budget::completion())?.rules.len(), 10);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn complete(
    terms: &mut Terms,
    equations: &[(Term, Term)],
    budget: &Budget,
) -> Result<Completion, Incomplete> {
    let mut cx = Context::new(terms, budget);
    let equations = cx.pairs(equations.iter().copied()).map_err(|Spent| Incomplete::TooLarge)?;
    search(&cx, &equations).map_err(|best| match (cx.interrupt(), best.unoriented) {
        (Some(interrupt), _) => Incomplete::Interrupt(interrupt),
        (_, Some(Pair { lhs, rhs, .. })) => {
            Incomplete::Unorientable(format!("{} = {}", cx.show(&lhs), cx.show(&rhs)))
        }
        _ => Incomplete::Steps,
    })
}

/// What the most promising run of a failed completion had reached.
#[derive(Default)]
pub(super) struct Progress {
    /// Rules that terminate and follow from the equations.
    pub rules: Vec<Pair>,
    unoriented: Option<Pair>,
}

impl Progress {
    fn of(run: &Run) -> Self {
        Self { rules: run.rules(), unoriented: run.unoriented().cloned() }
    }
}

/// [`complete`] on trees.
pub(super) fn search(cx: &Context, equations: &[Pair]) -> Result<Completion, Progress> {
    let as_written = || {
        let analysis = Analysis::new(cx, equations.iter().cloned())?;
        let Some(reason) = convergent(cx, &analysis)? else { return Ok(None) };
        Ok(Some(Completion::new(cx, inter_reduce(cx, analysis.system())?, reason)))
    };
    if equations.iter().all(Pair::is_rule)
        && let Some(completion) = cx.attempt(40, as_written)
    {
        return Ok(completion);
    }
    let faithful = cx.attempt(2, || Ok(find_order(cx, equations)));
    let plain = cx.attempt(2, || Order::kbo(cx, &mut vec![1; cx.symbols()]).map(Some));
    let favourites =
        faithful.into_iter().chain(plain).filter_map(|order| Run::new(cx, equations, order, 0).ok());
    let mut favourites = Vec::from_iter(favourites);
    let mut best = None;
    // Runs that fail early leave steps over, which pay for another tournament.
    while cx.left() > cx.used() / 8 && cx.interrupt().is_none() {
        let before = cx.used();
        if let Some(completion) = tournament(cx, equations, std::mem::take(&mut favourites), &mut best) {
            return Ok(completion);
        } else if cx.used() == before {
            break;
        }
    }
    Err(best.unwrap_or_default())
}

/// Races the favourites and many random orders. Each round costs the same, and takes fewer runs further.
fn tournament(
    cx: &Context,
    equations: &[Pair],
    mut runs: Vec<Run>,
    best: &mut Option<Progress>,
) -> Option<Completion> {
    let round_steps = cx.left() / ROUNDS;
    for round in 0..ROUNDS {
        let places = ENTRANTS >> (2 * round);
        let fresh = std::iter::from_fn(|| Run::random(cx, equations).ok()).take_while(|_| round == 0);
        let mut survivors = vec![];
        for mut run in runs.into_iter().chain(fresh).take(places as usize) {
            let steps = round_steps / places;
            match cx.within(4 * steps + round_steps / 8, || run.advance(cx, steps).map(Some)) {
                Some(Some(rules)) => {
                    return Some(Completion::new(
                        cx,
                        rules,
                        run.order().describe(cx, "Every rule decreases in"),
                    ));
                }
                Some(None) if !run.is_stuck() => survivors.push(run),
                _ => _ = best.get_or_insert_with(|| Progress::of(&run)),
            }
        }
        // Runs that are level in every respect have most likely made the same choices.
        let mut seen = HashSet::default();
        survivors.retain(|run| seen.insert(run.distance()));
        survivors.sort_by_cached_key(Run::distance);
        // Path orders and weighted orders go wrong in different ways, so their best take turns.
        let mut ranks = [0, 0];
        let ranked = |run: Run| {
            let kind = usize::from(run.order().is_weighted());
            ranks[kind] += 1;
            (ranks[kind], run)
        };
        let mut ranked = Vec::from_iter(survivors.into_iter().map(ranked));
        ranked.sort_by_key(|&(rank, _)| rank);
        runs = ranked.into_iter().map(|(_, run)| run).collect();
        *best = runs.first().map(Progress::of).or(best.take());
    }
    None
}

impl Completion {
    fn new(cx: &Context, mut rules: Vec<Pair>, reason: Vec<String>) -> Self {
        rules.sort_by_key(|rule| (rule.lhs.len(), rule.rhs.len()));
        let rule =
            |rule: &Pair| Rule { lhs: cx.term(&rule.lhs), rhs: cx.term(&rule.rhs), conditions: vec![] };
        Self { rules: rules.iter().map(rule).collect(), reason }
    }
}

/// The reduced system with the same normal forms as a convergent one (Métivier).
fn inter_reduce(cx: &Context, system: &System) -> Result<Vec<Pair>, Spent> {
    let mut reduced = vec![];
    for (number, Pair { lhs, rhs, .. }) in system.rules.iter().enumerate() {
        let takes_over = |other: usize| {
            let pattern = &system.rules[other].lhs;
            Ok(matching(pattern, lhs).filter(|_| pattern != lhs || other < number))
        };
        if !system.is_reducible(cx, lhs, 1)? && system.index.matches(cx, lhs, takes_over)?.is_none() {
            reduced.push(Pair::new(lhs.clone(), system.normalize(cx, rhs)?));
        }
    }
    Ok(reduced)
}
