//! Presumed negatives, for tasks that have few real ones or none.
//!
//! They measure how general a theory is. Covering them costs little, since some may well be true.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::cover::Counts;
use super::price::FEW_NEGATIVES;
use super::space::{Case, Language, compatible};
use crate::collections::HashSet;
use crate::random::{Random, seeded};
use crate::term::{Term, Terms};

/// Among all the tuples of individuals, a few dozen random negatives still rule out little.
const FEW_NEGATIVE_TUPLES: u32 = 50;
const LONGEST_WALK: usize = 4;

/// Atoms like the positives that are no examples: near misses, and random ones.
pub(super) fn negatives(
    terms: &mut Terms,
    language: &Language,
    cases: &[Case],
    total: Counts,
    seed: u64,
) -> Vec<Case> {
    let slots = &language.head_slots;
    let free: Vec<usize> = (0..slots.len()).filter(|&at| !slots[at].sides.any()).collect();
    let structured = cases[0].values.iter().any(|value| value.is_compound());
    let enough =
        if slots.len() > 1 && language.world.is_none() { FEW_NEGATIVE_TUPLES } else { FEW_NEGATIVES };
    if total.neg >= enough || total.neg > 0 && structured || free.is_empty() {
        return vec![];
    }
    let (mut random, positives) = (seeded(seed), &cases[..total.pos as usize]);
    let local = language.forms.iter().any(|form| form.local);
    let identity = |case: &Case| (case.values.clone(), if local { case.context } else { 0 });
    let mut known: HashSet<_> = cases.iter().map(identity).collect();
    let wanted = (8 * positives.len()).clamp(512, 2048);
    let mut presumed = vec![];
    for attempt in 0..3 * wanted {
        let (Some(source), Some(&slot)) = (positives.choose(&mut random), free.choose(&mut random)) else {
            break;
        };
        let walker = Walker { language, context: terms.int(source.context as i64) };
        let mut case = source.clone();
        // In turn: all values redrawn, one moved to a neighbour, both of those, and one redrawn.
        let (redraw_all, walk) = (attempt % 2 == 0, matches!(attempt % 4, 1 | 2));
        for &at in free.iter().filter(|&&at| redraw_all || !walk && at == slot) {
            let value = match structured || random.random() {
                true => positives.choose(&mut random).filter(|_| !local).map(|other| other.values[at]),
                false => walker.step(None, slots[at].type_id, &mut random).map(|(value, _)| value),
            };
            case.values[at] = value.unwrap_or(case.values[at]);
        }
        if walk {
            let from = random.random_range(0..slots.len());
            case.values[slot] =
                walker.near(case.values[from], from, slot, &mut random).unwrap_or(case.values[slot]);
        }
        if presumed.len() < wanted && known.insert(identity(&case)) {
            case.atom = terms.map_variables(language.head, |_, slot| case.values[slot]);
            presumed.push(case);
        }
    }
    presumed
}

/// Takes random steps through the tables of the background.
struct Walker<'a> {
    language: &'a Language,
    context: Term,
}

impl Walker<'_> {
    /// A value that shares a fact with `from` or, with no `from`, any value of the type.
    fn step(&self, from: Option<Term>, type_id: u32, random: &mut Random) -> Option<(Term, u32)> {
        let tables = self
            .language
            .forms
            .iter()
            .filter(|form| form.table.is_some() && (from.is_none() || form.slots.len() > 1));
        let entries = tables.flat_map(|form| (0..form.slots.len()).map(move |at| (form, at)));
        let entries: Vec<_> =
            entries.filter(|&(form, at)| compatible(form.slots[at].type_id, type_id)).collect();
        let &(form, entry) = entries.choose(random)?;
        let (skip, arity) = (usize::from(form.local), form.slots.len());
        let known: Vec<_> = form
            .local
            .then_some((0, self.context))
            .into_iter()
            .chain(from.map(|from| (skip + entry, from)))
            .collect();
        let value =
            |column| known.iter().find(|known| known.0 == column).map_or(self.context, |known| known.1);
        let cells = form.table.as_ref()?.index(known.iter().map(|known| known.0)).candidates(value);
        let row = cells
            .chunks_exact(skip + arity)
            .nth(random.random_range(0..(cells.len() / (skip + arity)).max(1)))?;
        let exit = if from.is_some() { (entry + random.random_range(1..arity)) % arity } else { entry };
        known
            .iter()
            .all(|&(column, value)| row[column] == value)
            .then(|| (row[skip + exit], form.slots[exit].type_id))
    }

    /// A value for head slot `to`, a few links from the one in slot `from`.
    fn near(&self, start: Term, from: usize, to: usize, random: &mut Random) -> Option<Term> {
        let mut at = (start, self.language.head_slots[from].type_id);
        for _ in 0..random.random_range(1..=LONGEST_WALK) {
            at = (0..4).find_map(|_| self.step(Some(at.0), at.1, random))?;
        }
        compatible(at.1, self.language.head_slots[to].type_id).then_some(at.0)
    }
}
