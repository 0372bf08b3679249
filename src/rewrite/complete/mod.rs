//! Inter-reduction, and Knuth–Bendix completion with the order found automatically.

mod race;
mod run;

pub(super) use run::Run;

use self::race::{Progress, race};
use super::Rule;
use super::confluence::{Analysis, convergent};
use super::flat::{Context, Pair, System, matching};
use crate::collections::hash_of;
use crate::term::{Term, Terms};
use crate::{Budget, Unknown};

/// The usual steps for completion and the word problem, which take under two seconds.
pub const COMPLETION_STEPS: u64 = 200_000_000;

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
pub enum CompletionError {
    /// The order that got furthest met an equation that it cannot orient.
    #[error("the order that got furthest cannot orient the equation {0}")]
    Unorientable(String),
    /// A limit was reached. There may be no finite convergent system.
    #[error(transparent)]
    Unknown(#[from] Unknown),
}

/// Finds a reduced convergent system that makes the same terms equal as the equations do.
///
/// Orders that keep the equations' directions are tried first. If the equations are convergent as they
/// stand, read from left to right, the result is their inter-reduction.
///
/// ```
/// use hornwood::Budget;
/// use hornwood::rewrite::{COMPLETION_STEPS, Specification, complete};
/// use hornwood::syntax::Source;
///
/// let mut terms = hornwood::term::Terms::new();
/// let source = Source::new("group.pl", "e * X = X.  i(X) * X = e.  (X * Y) * Z = X * (Y * Z).");
/// let equations = Specification::read(&mut terms, &source)?.equations()?;
/// assert_eq!(complete(&mut terms, &equations, &Budget::of(COMPLETION_STEPS), 0)?.rules.len(), 10);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn complete(
    terms: &mut Terms,
    equations: &[(Term, Term)],
    budget: &Budget,
    seed: u64,
) -> Result<Completion, CompletionError> {
    let mut cx = Context::new(terms, budget, seed);
    let equations = cx.pairs(equations.iter().copied())?;
    search(&cx, &equations).map_err(|best| match (cx.cause(), best.unoriented) {
        (Unknown::OutOfSteps, Some(Pair { lhs, rhs, .. })) => {
            CompletionError::Unorientable(format!("{} = {}", cx.show(&lhs), cx.show(&rhs)))
        }
        (cause, _) => cause.into(),
    })
}

/// [`complete`] on trees.
pub(super) fn search(cx: &Context, equations: &[Pair]) -> Result<Completion, Progress> {
    let as_written = || {
        let analysis = Analysis::new(cx, equations.iter().cloned())?;
        let Some(reason) = convergent(cx, &analysis)? else { return Ok(None) };
        Ok(Some(Completion::new(cx, inter_reduce(cx, analysis.into_system())?, reason)))
    };
    if equations.iter().all(Pair::is_rule)
        && let Some(completion) = cx.attempt(40, as_written)
    {
        return Ok(completion);
    }
    let mut best = None;
    race(cx, equations, &mut best).break_value().ok_or(best.unwrap_or_default())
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
fn inter_reduce(cx: &Context, mut system: System) -> Result<Vec<Pair>, Unknown> {
    // In a scattered order, each shortened rule speeds up the later ones, even along one long chain.
    let mut scattered = Vec::from_iter(0..system.rules.len());
    scattered.sort_by_cached_key(|&number| hash_of(number));
    for number in scattered {
        system.rules[number].rhs = system.normalize(cx, &system.rules[number].rhs)?;
    }
    let mut reduced = vec![];
    for (number, Pair { lhs, rhs, .. }) in system.rules.iter().enumerate() {
        let takes_over = |other: usize| {
            let pattern = &system.rules[other].lhs;
            Ok(matching(pattern, lhs).filter(|_| pattern != lhs || other < number))
        };
        if !system.is_reducible(cx, lhs, 1)? && system.index.matches(cx, lhs, takes_over)?.is_none() {
            reduced.push(Pair::new(lhs.clone(), rhs.clone()));
        }
    }
    Ok(reduced)
}
