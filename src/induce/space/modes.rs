//! Which modes a target may call.

use crate::collections::{HashSet, IndexSet};
use crate::prove::{Program, Prover};
use crate::task::{Bias, Flow, Mode, Place};
use crate::term::{Functor, Number, Substitution, Terms};

const MAX_WARNINGS: usize = 20;

/// The mode that leaves everything open.
pub(crate) fn open_mode(terms: &mut Terms, functor: Functor) -> Mode {
    let places = vec![Place { flow: Flow::Any, type_name: None }; functor.arity];
    Mode { template: terms.most_general(functor), places, recall: None }
}

/// The declared modes that this head may call or, if none is declared, every predicate of the background.
pub(super) fn body_modes(
    terms: &mut Terms,
    background: &Program,
    bias: &Bias,
    head: &Mode,
    warnings: &mut Vec<String>,
) -> Vec<Mode> {
    let target = terms.functor(head.template);
    // These would see the target change as it is learned.
    let circular = HashSet::from_iter(background.callers(terms, target.as_slice()));
    let mut modes = [&bias.body[..], &bias.either].concat();
    if !bias.declares_body() {
        modes = background.predicates().map(|functor| open_mode(terms, functor)).collect();
    }
    let determined = bias.determinations.iter().filter(|pair| Some(pair.0) == target);
    let determined: HashSet<_> = determined.map(|pair| pair.1).collect();
    let mut undefined = IndexSet::default();
    modes.retain(|mode| {
        let Some(functor) = terms.functor(mode.template).filter(|&functor| Some(functor) != target) else {
            return false;
        };
        let wanted = (determined.is_empty() || determined.contains(&functor))
            && !circular.contains(&functor)
            && !bias.excluded.contains(terms.name(functor.name));
        if wanted && !background.defines(functor) {
            undefined.insert(functor);
        }
        wanted && background.defines(functor)
    });
    for functor in undefined.into_iter().take(MAX_WARNINGS) {
        let names = background.predicates().map(|known| terms.name(known.name));
        let advice = match background.predicates().find(|known| known.name == functor.name) {
            Some(namesake) => format!("; the background has {}", terms.indicator(namesake)),
            None => crate::task::did_you_mean(terms.name(functor.name), names),
        };
        warnings.push(format!("the bias names {}, which is not defined{advice}", terms.indicator(functor)));
    }
    modes
}

/// If a mode such as `gteq(+charge, #float)` just compares numbers, whether it says "at least".
///
/// A native bound then stands in for it, and finds its cut from all the examples at once.
pub(super) fn comparison(terms: &mut Terms, background: &Program, mode: &Mode) -> Option<bool> {
    let [Place { flow: Flow::In, .. }, Place { flow: Flow::Constant, .. }] = mode.places[..] else {
        return None;
    };
    if background.is_tabular(terms, terms.functor(mode.template)?) {
        return None;
    }
    let floats = [-1e4, -2.5, 0.0, 0.001, 3.0, 3.5, 1e4].map(Number::Float);
    let integers = [-10_000, -2, 0, 1, 3, 4, 10_000].map(Number::Int);
    let mut prover = Prover::new(background, &crate::Budget::of(1000));
    [floats, integers].into_iter().find_map(|numbers| {
        let numbers = numbers.map(|number| terms.number(number));
        let mut holds = |x: usize, y: usize| {
            let goal =
                Substitution::from_iter([(0, numbers[x]), (1, numbers[y])]).apply(terms, mode.template);
            prover.holds(terms, goal) == Ok(true)
        };
        let at_least = holds(1, 0);
        let mut pairs = (0..numbers.len()).flat_map(|high| (0..high).map(move |low| (high, low)));
        pairs
            .all(|(high, low)| holds(high, low) == at_least && holds(low, high) != at_least)
            .then_some(at_least)
    })
}
