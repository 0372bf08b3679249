//! Loops: a term that rewrites to a term that contains an instance of it.

use crate::rewrite::Verdict;
use crate::rewrite::flat::{Context, Pair, Search, Tree, Unfolding, Unifier, at, matching, renumber};

pub fn find(cx: &Context, rules: &[Pair]) -> Search<Verdict> {
    cx.spend(rules.iter().map(|rule| 30 + rule.size()).sum())?;
    let mut unfolding = Unfolding::new(rules);
    while let Some(sequence) = unfolding.next(cx)? {
        let (first, last) = (&sequence[0], &sequence[sequence.len() - 1]);
        for again in (0..last.len()).map(|position| at(last, position)).filter(|term| !term[0].is_var()) {
            if matching(first, again).is_some() {
                return Ok(Some(verdict(cx, sequence.to_vec())));
            }
            if let Some(unifier) = Unifier::of(cx, (first, 0), (again, 0))? {
                return Ok(Some(verdict(cx, unifier.apply_all(cx, sequence)?)));
            }
        }
    }
    Ok(None)
}

fn verdict(cx: &Context, mut sequence: Vec<Tree>) -> Verdict {
    renumber(&mut sequence);
    let mut reason =
        vec!["These steps repeat for ever, since the last term contains an instance of the first:".into()];
    let arrows = ["  "].into_iter().chain(std::iter::repeat("->"));
    reason.extend(sequence.iter().zip(arrows).map(|(term, arrow)| format!("    {arrow} {}", cx.show(term))));
    Verdict::no(reason, sequence.iter().map(|term| cx.term(term)).collect())
}
