//! Whether every rewrite sequence ends.

mod dependency_pairs;
mod loops;
mod polynomial;

use super::flat::{Context, Pair, Search, System};
use super::order::Order;
use super::{Rule, Verdict};
use crate::Budget;
use crate::term::Terms;

/// The steps for a first try at a proof, before any search for a loop.
const GLANCE: u64 = 100_000;

/// Checks that no term can be rewritten for ever, in any order of steps.
///
/// With conditional rules, YES also covers the evaluation of conditions. The witness of a NO is a rewrite
/// sequence whose last term contains an instance of its first.
///
/// ```
/// use hornwood::Budget;
/// use hornwood::rewrite::{Answer, CHECK_STEPS, Specification, check_termination};
/// use hornwood::syntax::Source;
///
/// let mut terms = hornwood::term::Terms::new();
/// let source = Source::new("rules.pl", "f(s(X)) -> g(X).  g(X) -> s(f(s(X))).");
/// let (file, budget) = (Specification::read(&mut terms, &source)?, Budget::of(CHECK_STEPS));
/// assert_eq!(check_termination(&mut terms, file.rules()?, &budget, 0).answer, Answer::No);
/// assert_eq!(check_termination(&mut terms, &file.rules()?[..1], &budget, 0).answer, Answer::Yes);
/// # Ok::<(), hornwood::syntax::Diagnostics>(())
/// ```
pub fn check_termination(terms: &mut Terms, rules: &[Rule], budget: &Budget, seed: u64) -> Verdict {
    let mut cx = Context::new(terms, budget, seed);
    let calls = cx.pairs(rules.iter().flat_map(|rule| rule.evaluated().map(|term| (rule.lhs, term))));
    let certain = rules.iter().filter(|rule| rule.conditions.is_empty());
    let (calls, certain) = match (calls, cx.pairs(certain.map(|rule| (rule.lhs, rule.rhs)))) {
        (Ok(calls), Ok(certain)) => (calls, certain),
        (Err(cause), _) | (_, Err(cause)) => return cause.into(),
    };
    let proof = || {
        let note = "Conditions are ignored, and each term in one is treated as another right side.";
        let note = (calls.len() > rules.len()).then(|| note.to_owned());
        Ok(prove(&cx, &calls)?.map(|proof| Verdict::yes(note.into_iter().chain(proof).collect())))
    };
    // Most systems in use need only a glance.
    (cx.within(GLANCE, proof))
        .or_else(|| cx.attempt(1, || loops::find(&cx, &certain)))
        .or_else(|| cx.attempt(70, proof))
        .or_else(|| cx.attempt(100, || loops::find(&cx, &certain)))
        .unwrap_or_else(|| cx.cause().into())
}

/// A path order or a Knuth–Bendix order that orients the rules.
pub(super) fn find_order(cx: &Context, rules: &[Pair]) -> Option<Order> {
    (cx.attempt(50, || Order::lpo(cx)?.extended(cx, rules)))
        .or_else(|| cx.attempt(100, || Order::find_kbo(cx, rules)))
}

/// A proof that the rules terminate.
fn prove(cx: &Context, rules: &[Pair]) -> Search<Vec<String>> {
    let (mut rules, mut proof) = (rules.to_vec(), vec![]);
    while !rules.is_empty() {
        let opening =
            if proof.is_empty() { "Every rule decreases in" } else { "The other rules decrease in" };
        let by_order = || Ok(find_order(cx, &rules).map(|order| order.describe(cx, opening)));
        let by_pairs = || dependency_pairs::prove(cx, &System::build(cx, rules.iter().cloned())?);
        if let Some(rest) = cx.attempt(10, by_order).or_else(|| cx.attempt(60, by_pairs)) {
            return Ok(Some([proof, rest].concat()));
        }
        let Some(removal) = polynomial::remove_rules(cx, &mut rules, &mut vec![])? else { return Ok(None) };
        proof.extend(removal);
    }
    proof.push("No rules remain.".into());
    Ok(Some(proof))
}

/// A proof that no sequence of steps by both sets of rules has infinitely many `strict` ones.
pub(super) fn prove_relative(
    cx: &Context,
    mut strict: Vec<Pair>,
    mut weak: Vec<Pair>,
) -> Search<Vec<String>> {
    let mut proof = vec![];
    while !strict.is_empty() {
        let Some(removal) = polynomial::remove_rules(cx, &mut strict, &mut weak)? else { return Ok(None) };
        proof.extend(removal);
    }
    Ok(Some(proof))
}

/// [`prove`], unless a short search finds a loop, which spares a long search for a proof.
pub(super) fn prove_unless_looping(cx: &Context, rules: &[Pair]) -> Search<Vec<String>> {
    match cx.within(GLANCE, || prove(cx, rules)) {
        None if cx.attempt(2, || loops::find(cx, rules)).is_none() => prove(cx, rules),
        proof => Ok(proof),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rewrite::flat::for_random_rules;

    /// The check stops at its first answer, which would hide a faulty method behind the search for a loop.
    #[test]
    fn no_method_accepts_rules_that_loop() {
        let (mut accepted, mut looping) = ([0; 4], 0);
        for_random_rules(|cx, rules| {
            let refuted = cx.within(100_000, || loops::find(cx, &rules));
            looping += usize::from(refuted.is_some());
            let proofs = [
                cx.within(50_000, || Order::lpo(cx)?.extended(cx, &rules))
                    .map(|order| order.describe(cx, "")),
                cx.within(50_000, || Order::find_kbo(cx, &rules)).map(|order| order.describe(cx, "")),
                cx.within(100_000, || dependency_pairs::prove(cx, &System::new(rules.clone()))),
                cx.within(100_000, || prove_relative(cx, rules.clone(), vec![])),
            ];
            for (proof, accepted) in proofs.iter().zip(&mut accepted).filter(|(proof, _)| proof.is_some()) {
                assert!(refuted.is_none(), "{:#?}\n{proof:#?}\n{refuted:#?}", cx.list(&rules));
                *accepted += 1;
            }
        });
        assert!(looping > 200 && accepted.iter().all(|&count| count > 100), "{looping} {accepted:?}");
    }
}
