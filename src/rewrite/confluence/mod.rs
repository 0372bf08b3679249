//! Whether any two reducts of a term have a common reduct.

mod automaton;
mod closed;
mod divergence;
mod knuth_bendix;
mod labelling;
mod modulo;
mod redundancy;

pub(super) use knuth_bendix::convergent;

use super::flat::{Context, CriticalPair, Pair, Search, System};
use super::{Rule, Verdict};
use crate::collections::IndexSet;
use crate::term::Terms;
use crate::{Budget, Unknown};

/// Checks that the order of steps never matters: any two reducts of a term have a common reduct.
///
/// The witness of a NO is a term, followed by two of its reducts that have no common reduct. Conditional
/// rules give MAYBE.
///
/// ```
/// use hornwood::Budget;
/// use hornwood::rewrite::{Answer, CHECK_STEPS, Specification, check_confluence};
/// use hornwood::syntax::Source;
///
/// let mut terms = hornwood::term::Terms::new();
/// let file = Specification::read(&mut terms, &Source::new("rules.pl", "f(f(X)) -> g(X)."))?;
/// let verdict = check_confluence(&mut terms, file.rules()?, &Budget::of(CHECK_STEPS), 0);
/// assert_eq!(verdict.answer, Answer::No);
/// assert_eq!(verdict.witness[0], terms.parse("f(f(f(X)))")?);
/// # Ok::<(), hornwood::syntax::Diagnostics>(())
/// ```
pub fn check_confluence(terms: &mut Terms, rules: &[Rule], budget: &Budget, seed: u64) -> Verdict {
    if rules.iter().any(|rule| !rule.conditions.is_empty()) {
        return Verdict::maybe("The confluence of conditional rules is not checked.");
    }
    let mut cx = Context::new(terms, budget, seed);
    match cx.pairs(rules.iter().map(|rule| (rule.lhs, rule.rhs))) {
        Ok(rules) => cx.attempt(100, || settle(&cx, rules)).unwrap_or_else(|| cx.cause().into()),
        Err(cause) => cause.into(),
    }
}

/// Rules with their critical pairs, but for those whose two sides are equal.
pub(super) struct Analysis {
    system: System,
    pairs: Vec<CriticalPair>,
}

impl Analysis {
    pub fn new(cx: &Context, rules: impl IntoIterator<Item = Pair>) -> Result<Self, Unknown> {
        // A rule that changes nothing has no bearing on confluence.
        let rules = IndexSet::from_iter(rules.into_iter().filter(|rule| rule.lhs != rule.rhs));
        let system = System::build(cx, rules)?;
        Ok(Self { pairs: system.critical_pairs(cx, &system)?, system })
    }

    pub fn into_system(self) -> System {
        self.system
    }

    /// The number of critical pairs, as the subject of a sentence.
    fn each_pair(&self) -> String {
        match self.pairs.len() {
            1 => "the one non-trivial critical pair".into(),
            count => format!("each of the {count} non-trivial critical pairs"),
        }
    }
}

/// A sufficient condition for confluence, which gives the reason if it holds.
type Criterion = fn(&Context, &Analysis) -> Search<Vec<String>>;

/// The criteria, cheapest first, each with the percentage of the remaining steps that it may take.
const CRITERIA: [(u64, Criterion); 6] = [
    (100, closed::orthogonal),
    (5, closed::strongly_closed),
    (5, closed::development_closed),
    (60, knuth_bendix::convergent),
    (40, labelling::decreasing),
    (100, modulo::convergent_modulo),
];

fn any_criterion(cx: &Context, analysis: &Analysis) -> Search<Vec<String>> {
    Ok(CRITERIA.iter().find_map(|&(percent, criterion)| cx.attempt(percent, || criterion(cx, analysis))))
}

fn settle(cx: &Context, rules: Vec<Pair>) -> Search<Verdict> {
    let analysis = &Analysis::new(cx, rules)?;
    let prove =
        |percent, criterion: Criterion| cx.attempt(percent, || criterion(cx, analysis)).map(Verdict::yes);
    Ok(prove(100, closed::orthogonal)
        .or_else(|| cx.attempt(3, || divergence::among_normal_forms(cx, analysis)))
        .or_else(|| cx.attempt(2, || divergence::find(cx, analysis)))
        .or_else(|| prove(35, any_criterion))
        .or_else(|| prove(15, redundancy::by_completion))
        .or_else(|| cx.attempt(40, || divergence::find(cx, analysis)))
        .or_else(|| prove(100, redundancy::by_variants)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rewrite::flat::for_random_rules;

    /// The check stops at its first answer, which would hide a faulty criterion behind the search for a NO.
    #[test]
    fn no_criterion_accepts_rules_that_diverge() {
        let extra: [Criterion; 2] = [redundancy::by_completion, redundancy::by_variants];
        let criteria = Vec::from_iter(CRITERIA.map(|entry| entry.1).into_iter().chain(extra));
        let (mut accepted, mut diverging) = (vec![0; criteria.len()], 0);
        for_random_rules(|cx, mut rules| {
            rules.extend(Some(rules[0].reversed()).filter(|rule| rule.is_rule() && cx.random(2) == 0));
            let analysis = Analysis::new(cx, rules).unwrap();
            let refuted = cx.within(150_000, || divergence::find(cx, &analysis));
            diverging += usize::from(refuted.is_some());
            for (criterion, accepted) in criteria.iter().zip(&mut accepted) {
                let Some(proof) = cx.within(100_000, || criterion(cx, &analysis)) else { continue };
                assert!(
                    refuted.is_none(),
                    "{:#?}\n{proof:#?}\n{refuted:#?}",
                    cx.list(&analysis.system.rules)
                );
                *accepted += 1;
            }
        });
        assert!(diverging > 200 && accepted.iter().all(|&count| count > 10), "{diverging} {accepted:?}");
    }
}
