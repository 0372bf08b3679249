//! The word problem: whether two terms are equal in a theory.

use super::complete::search;
use super::flat::{Context, Graph, Node, Pair, Search, System, Tree};
use super::{NormalizeError, Normalizer, Rule, Specification, Verdict};
use crate::collections::IndexSet;
use crate::syntax::Diagnostic;
use crate::term::{Term, Terms};
use crate::{Budget, Unknown};

/// The steps for a proof straight from the equations, before completion.
const QUICK_PROOF: u64 = 100_000;

/// Decides whether a file's rules and equations make two terms equal. Variables count as constants.
///
/// The answer is NO only if a convergent system is found for them. Its witness is the two normal forms.
///
/// ```
/// use hornwood::Budget;
/// use hornwood::rewrite::{Answer, COMPLETION_STEPS, Specification, equal};
/// use hornwood::syntax::Source;
///
/// let mut terms = hornwood::term::Terms::new();
/// let source = Source::new("group.pl", "e * X = X.  i(X) * X = e.  (X * Y) * Z = X * (Y * Z).");
/// let group = Specification::read(&mut terms, &source)?;
/// let sides = group.parse(&mut terms, ["i(X * Y)", "i(Y) * i(X)"])?;
/// assert_eq!(equal(&mut terms, &group, sides, &Budget::of(COMPLETION_STEPS), 0)?.answer, Answer::Yes);
/// # Ok::<(), hornwood::syntax::Diagnostics>(())
/// ```
pub fn equal(
    terms: &mut Terms,
    specification: &Specification,
    sides: [Term; 2],
    budget: &Budget,
    seed: u64,
) -> Result<Verdict, Diagnostic> {
    if let Some(rule) = specification.improper_rule() {
        return Err(rule.clone());
    }
    let share = Budget { steps: budget.steps / 16, ..budget.clone() };
    if let Ok([left, right]) = normal_forms(terms, specification.proper_rules(), sides, share)
        && left == right
    {
        return Ok(Verdict::yes(vec!["Both terms rewrite to".into(), shown(terms, left)]));
    }
    Ok(match specification.equations() {
        Ok(equations) => decide(terms, equations, sides, budget, seed).unwrap_or_else(Verdict::from),
        Err(_) => Verdict::maybe(
            "The terms were not joined, and conditional rules are not checked for convergence.",
        ),
    })
}

fn normal_forms(
    terms: &mut Terms,
    rules: &[Rule],
    [left, right]: [Term; 2],
    budget: Budget,
) -> Result<[Term; 2], NormalizeError> {
    let mut normalizer = Normalizer::new(terms, rules).with_budget(budget);
    Ok([normalizer.normalize_shared(terms, left)?.0, normalizer.normalize_shared(terms, right)?.0])
}

/// Compares normal forms in a completion, and failing that looks for a proof.
fn decide(
    terms: &mut Terms,
    equations: Vec<(Term, Term)>,
    sides: [Term; 2],
    budget: &Budget,
    seed: u64,
) -> Result<Verdict, Unknown> {
    let mut cx = Context::new(terms, budget, seed);
    let equations = cx.pairs(equations)?;
    let goal = cx.tree(sides[0]).and_then(|left| Ok([left, cx.tree(sides[1])?]));
    // Completion often fails, and only after a long search, where a few steps would do for these terms.
    if let Some(proof) = cx.within(QUICK_PROOF, || convert(&cx, &equations, vec![], &goal.clone()?)) {
        return Ok(proof);
    }
    if equations.iter().any(|equation| *equation == equation.reversed())
        && let Some(proof) = cx.attempt(25, || sort(&cx, &equations, &goal.clone()?))
    {
        return Ok(proof);
    }
    let completion = match cx.attempt(85, || Ok(Some(search(&cx, &equations)))) {
        Some(Ok(completion)) => completion,
        failure => {
            let (goal, lemmas) = (goal?, failure.and_then(Result::err).unwrap_or_default().rules);
            return cx.attempt(100, || convert(&cx, &equations, lemmas, &goal)).ok_or_else(|| cx.cause());
        }
    };
    let system = format!("The theory has a convergent system of {} rules", completion.rules.len());
    Ok(match normal_forms(terms, &completion.rules, sides, budget.clone()) {
        Ok([left, right]) if left == right => {
            Verdict::yes(vec![format!("{system}, in which both terms rewrite to"), shown(terms, left)])
        }
        Ok([left, right]) => {
            let heading = format!("{system}, in which the terms have different normal forms:");
            let reason = [vec![heading, shown(terms, left), shown(terms, right)], completion.reason].concat();
            Verdict::no(reason, vec![left, right])
        }
        Err(error) => Verdict::maybe(format!("{system}, but in normalising the terms {error}")),
    })
}

/// A term as an indented line, cut short if it is too large to read.
fn shown(terms: &Terms, term: Term) -> String {
    format!("    {}", terms.display(term).abridged(50_000))
}

fn proved(cx: &Context, common: &[Node]) -> Verdict {
    Verdict::yes(vec!["The equations turn both terms into".into(), format!("    {}", cx.show(common))])
}

/// The directions of the equations that are rules.
fn both_ways(equations: &[Pair]) -> impl Iterator<Item = Pair> {
    equations.iter().flat_map(|equation| [equation.clone(), equation.reversed()]).filter(Pair::is_rule)
}

/// Ordered rewriting, for equations such as commutativity that no order can orient.
///
/// Each round adds the consequences that are no larger than an equation, such as `X+(Y+Z) = Y+(X+Z)`.
fn sort(cx: &Context, equations: &[Pair], [left, right]: &[Tree; 2]) -> Search<Verdict> {
    let largest = equations.iter().map(Pair::size).max().unwrap_or(0);
    let given = System::build(cx, both_ways(equations))?;
    let (mut known, mut old) = (IndexSet::from_iter(both_ways(equations)), 0);
    while old < known.len() {
        let system = System { ordered: true, ..System::build(cx, known.iter().cloned())? };
        let sorted = system.normalize(cx, left)?;
        if sorted == system.normalize(cx, right)? {
            return Ok(Some(proved(cx, &sorted)));
        }
        let newest = System::build(cx, system.rules[old..].iter().cloned())?;
        old = known.len();
        let pairs = newest.critical_pairs(cx, &given)?.into_iter().chain(given.critical_pairs(cx, &newest)?);
        let consequences =
            pairs.map(|pair| Pair::new(pair.left, pair.right)).filter(|pair| pair.size() <= largest);
        known.extend(both_ways(&Vec::from_iter(consequences)));
    }
    Ok(None)
}

/// Looks for a proof with the rules of an unfinished completion, and with the equations in both directions.
fn convert(
    cx: &Context,
    equations: &[Pair],
    lemmas: Vec<Pair>,
    [left, right]: &[Tree; 2],
) -> Search<Verdict> {
    let simplifier = System::build(cx, lemmas.iter().cloned())?;
    let (left, right) = (simplifier.normalize(cx, left)?, simplifier.normalize(cx, right)?);
    let system = System::build(cx, both_ways(equations).chain(lemmas))?;
    let mut graph = Graph::new(cx, &system);
    Ok(graph.join(&left, &right, usize::MAX)?.map(|common| proved(cx, graph.term(common))))
}
