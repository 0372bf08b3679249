//! Sorting the examples by the head that is to be learned for them.

use super::LearnError;
use super::space::open_mode;
use crate::collections::IndexMap;
use crate::task::{Bias, Example, Flow, Mode, Place};
use crate::term::{Substitution, Term, Terms};

const MAX_ARITY: usize = 100;

/// Each form of head, with the positions of its examples: positives first.
pub(super) fn targets(
    terms: &mut Terms,
    bias: &Bias,
    examples: &[Example],
) -> Result<Vec<(Mode, Vec<usize>)>, LearnError> {
    let Bias { heads, either, .. } = bias;
    let mut modes: Vec<Mode> = heads.iter().chain(either).cloned().collect();
    let plain: Vec<_> = modes
        .iter()
        .map(|mode| terms.functor(mode.template).filter(|&f| mode.template == terms.most_general(f)))
        .collect();
    let mut groups: IndexMap<usize, Vec<usize>> = IndexMap::default();
    let mut undeclared: IndexMap<_, usize> = IndexMap::default();
    for (position, example) in examples.iter().enumerate() {
        let Some(functor) = terms.functor(example.atom) else { continue };
        let fits = |at: &usize| {
            plain[*at].map_or_else(
                || Substitution::matching(terms, modes[*at].template, example.atom).is_some(),
                |own| own == functor,
            )
        };
        let mode = (0..plain.len()).find(fits).unwrap_or_else(|| {
            *undeclared.entry(functor).or_insert_with(|| {
                modes.push(open_mode(terms, functor));
                modes.len() - 1
            })
        });
        groups.entry(mode).or_default().push(position);
    }
    if let Some((&functor, _)) =
        undeclared.first().filter(|_| !heads.is_empty() && undeclared.len() == groups.len())
    {
        return Err(LearnError::Undeclared(terms.indicator(functor)));
    }
    let mut targets = vec![];
    for (mode, mut positions) in groups {
        let functor = terms.functor(modes[mode].template);
        if let Some(functor) = functor
            .filter(|&f| f.arity > MAX_ARITY || crate::prove::is_protected(terms.name(f.name), f.arity))
        {
            return Err(LearnError::BadTarget(terms.indicator(functor)));
        }
        positions.sort_by_key(|&position| !examples[position].positive);
        targets.extend(by_constants(terms, bias, examples, &modes[mode], positions));
    }
    targets.retain(|(_, positions)| examples[positions[0]].positive);
    if targets.is_empty() { Err(LearnError::NoPositives) } else { Ok(targets) }
}

/// Splits a head such as `class(+animal, #kind)` into a head for each constant.
fn by_constants(
    terms: &mut Terms,
    bias: &Bias,
    examples: &[Example],
    mode: &Mode,
    positions: Vec<usize>,
) -> Vec<(Mode, Vec<usize>)> {
    let body =
        || bias.body.iter().filter(|other| other.template != mode.template).flat_map(|other| &other.places);
    let is_constant = |at: usize| match mode.places[at] {
        // As in Aleph, an output that no body literal can give is a constant.
        Place { flow: Flow::Out, type_name: name @ Some(_) } => {
            body().count() > 0
                && bias.either.is_empty()
                && !bias.arithmetic.bounds
                && body().all(|other| other.type_name.is_some() && other.type_name != name)
        }
        place => place.flow == Flow::Constant,
    };
    if !(0..mode.places.len()).any(is_constant) {
        return vec![(mode.clone(), positions)];
    }
    let mut heads: IndexMap<Term, Vec<usize>> = IndexMap::default();
    for position in positions {
        let theta = Substitution::matching(terms, mode.template, examples[position].atom).unwrap_or_default();
        let head = Substitution::from_iter(theta.iter().filter(|&(place, _)| is_constant(place)))
            .apply(terms, mode.template);
        heads.entry(terms.renumber(head)).or_default().push(position);
    }
    let places: Vec<_> =
        (0..mode.places.len()).filter(|&at| !is_constant(at)).map(|at| mode.places[at]).collect();
    heads
        .into_iter()
        .map(|(template, positions)| (Mode { template, places: places.clone(), recall: None }, positions))
        .collect()
}
