//! The word problem: whether two terms are equal in a theory.

use super::complete::search;
use super::flat::{Context, Graph, Node, Pair, Search, System, Tree};
use super::{Budget, Limits, Normalizer, Rule, Theory, Verdict};
use crate::term::{Term, Terms};

/// Decides whether the theory's rules and equations make two terms equal. Variables count as constants.
///
/// The answer is NO only if a convergent system is found for the theory. Its witness is the two normal forms.
///
/// ```
/// use hornwood::rewrite::{Answer, Budget, Theory, equal};
/// use hornwood::syntax::Source;
///
/// let mut terms = hornwood::term::Terms::new();
/// let source = Source::new("group.pl", "e * X = X.  i(X) * X = e.  (X * Y) * Z = X * (Y * Z).");
/// let group = Theory::read(&source, &mut terms)?;
/// let [left, right] = group.parse(&mut terms, ["i(X * Y)", "i(Y) * i(X)"])?;
/// assert_eq!(equal(&mut terms, &group, left, right, &Budget::completion()).answer, Answer::Yes);
/// # Ok::<(), hornwood::syntax::Diagnostics>(())
/// ```
pub fn equal(terms: &mut Terms, theory: &Theory, left: Term, right: Term, budget: &Budget) -> Verdict {
    let limits = Limits { steps: budget.steps, deadline: budget.deadline.clone(), ..Limits::default() };
    let normal_forms = |terms: &mut Terms, rules: &[Rule], steps| {
        let mut normalizer = Normalizer::new(terms, rules).with_limits(Limits { steps, ..limits.clone() });
        normalizer.normalize(terms, left).and_then(|left| Ok([left, normalizer.normalize(terms, right)?]))
    };
    if let Ok([left, right]) = normal_forms(terms, &theory.rules, budget.steps / 16)
        && left == right
    {
        return Verdict::yes(vec!["Both terms rewrite to".into(), shown(terms, left)]);
    }
    let Some(equations) = theory.as_equations() else {
        return Verdict::maybe(
            "The terms were not joined, and conditional rules are not checked for convergence.",
        );
    };
    let mut cx = Context::new(terms, budget);
    let Ok(equations) = cx.pairs(equations) else { return Verdict::too_large() };
    let goal = cx.tree(left).and_then(|left| Ok([left, cx.tree(right)?]));
    let completion = match cx.attempt(85, || Ok(Some(search(&cx, &equations)))) {
        Some(Ok(completion)) => completion,
        failure => {
            let lemmas = failure.and_then(Result::err).unwrap_or_default().rules;
            let found = cx.attempt(100, || convert(&cx, &equations, lemmas, &goal?));
            return found.unwrap_or_else(|| Verdict::unsettled(&cx));
        }
    };
    let system = format!("The theory has a convergent system of {} rules", completion.rules.len());
    match normal_forms(terms, &completion.rules, budget.steps) {
        Ok([left, right]) if left == right => {
            Verdict::yes(vec![format!("{system}, in which both terms rewrite to"), shown(terms, left)])
        }
        Ok([left, right]) => {
            let heading = format!("{system}, in which the terms have different normal forms:");
            let reason = [vec![heading, shown(terms, left), shown(terms, right)], completion.reason].concat();
            Verdict::no(reason, vec![left, right])
        }
        Err(error) => Verdict::maybe(format!("{system}, but in normalising the terms {}.", error.cause)),
    }
}

/// A term as an indented line, unless it is too large to read.
fn shown(terms: &Terms, term: Term) -> String {
    const MOST: usize = 10_000;
    match terms.subterms(term).nth(MOST) {
        None => format!("    {}", terms.display(term)),
        Some(_) => format!("    a term of more than {MOST} nodes"),
    }
}

/// Looks for a proof with the rules of an unfinished completion, and with the equations in both directions.
fn convert(
    cx: &Context,
    equations: &[Pair],
    lemmas: Vec<Pair>,
    [left, right]: &[Tree; 2],
) -> Search<Verdict> {
    let proved = |common: &[Node]| {
        Verdict::yes(vec!["The equations turn both terms into".into(), format!("    {}", cx.show(common))])
    };
    let mut steps =
        Vec::from_iter(equations.iter().flat_map(|equation| [equation.clone(), equation.reversed()]));
    steps.retain(Pair::is_rule);
    let simplifier = System::build(cx, lemmas.iter().cloned())?;
    let (left, right) = (simplifier.normalize(cx, left)?, simplifier.normalize(cx, right)?);
    let system = System::build(cx, steps.into_iter().chain(lemmas))?;
    let mut graph = Graph::new(cx, &system);
    Ok(graph.join(&left, &right, usize::MAX)?.map(|common| proved(graph.term(common))))
}
