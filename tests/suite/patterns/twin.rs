//! Matching by brute force: every way of pairing children is tried.

use hornwood::pattern::Semantics;
use hornwood::term::{Term, Terms};

pub struct Twin<'a> {
    pub terms: &'a Terms,
    /// The semantics under a label, given whether it is at the root.
    pub semantics: &'a dyn Fn(&str, bool) -> Semantics,
}

impl Twin<'_> {
    pub fn matches(&self, pattern: Term, tree: Term) -> bool {
        self.solve(&[(pattern, tree, true)], &[])
    }

    fn solve(&self, goals: &[(Term, Term, bool)], bound: &[(Term, Term)]) -> bool {
        let Some((&(pattern, tree, at_root), rest)) = goals.split_last() else { return true };
        if pattern.as_var().is_some() {
            let agrees =
                bound.iter().all(|&(variable, other)| variable != pattern || self.share_a_fit(tree, other));
            return agrees && self.solve(rest, &[bound, &[(pattern, tree)]].concat());
        }
        let Some((semantics, xs, ys)) = self.open(pattern, tree, at_root) else { return false };
        any_pairing(semantics, xs.len(), ys.len(), &[], &|places| {
            let pairs = xs.iter().zip(places).map(|(&x, &place)| (x, ys[place], false));
            self.solve(&Vec::from_iter(rest.iter().copied().chain(pairs)), bound)
        })
    }

    /// Whether some tree fits both.
    fn share_a_fit(&self, left: Term, right: Term) -> bool {
        let Some((semantics, xs, ys)) = self.open(left, right, false) else { return false };
        let all_share =
            |places: &[usize]| xs.iter().zip(places).all(|(&x, &place)| self.share_a_fit(x, ys[place]));
        matches!(semantics, Semantics::Into | Semantics::Many)
            || any_pairing(semantics, xs.len(), ys.len(), &[], &all_share)
    }

    fn open(&self, left: Term, right: Term, at_root: bool) -> Option<(Semantics, &[Term], &[Term])> {
        let ((f, xs), (g, ys)) = (self.terms.parts(left)?, self.terms.parts(right)?);
        (f == g).then(|| ((self.semantics)(self.terms.name(f), at_root), xs, ys))
    }
}

fn any_pairing(
    semantics: Semantics,
    from: usize,
    to: usize,
    places: &[usize],
    good: &dyn Fn(&[usize]) -> bool,
) -> bool {
    if places.len() == from {
        return (from == to || matches!(semantics, Semantics::Into | Semantics::Many)) && good(places);
    }
    let allowed = |place: &usize| match semantics {
        Semantics::Ordered => *place == places.len(),
        Semantics::Many => true,
        _ => !places.contains(place),
    };
    (0..to).filter(allowed).any(|place| any_pairing(semantics, from, to, &[places, &[place]].concat(), good))
}

/// What a semantics comes to at one node.
pub fn resolve(semantics: Semantics, at_root: bool) -> Semantics {
    match semantics {
        Semantics::Clausal if at_root => Semantics::Many,
        Semantics::Clausal => Semantics::Ordered,
        other => other,
    }
}
