//! θ-reduction: the shortest clause equivalent to a given one.
//!
//! Each literal is tested once, by a search for a substitution that maps the clause into itself without it.
//! If there is one, some power of it leaves its own image unchanged, and that image holds every literal
//! already found to be needed. So the variables of those literals can be fixed, which keeps later searches local.

use std::cmp::Reverse;

use super::backtrack::{Backtracker, Goal};
use super::{General, Specific};
use crate::collections::{HashSet, IndexSet};
use crate::term::{Term, Terms};
use crate::{Budget, Meter, Unknown};

/// The steps of search, for each literal, beside which it costs little to prepare the clause again.
const STEPS_PER_PREPARATION: u64 = 256;

/// Drops every literal that a clausal tree can lose and stay equivalent.
pub fn reduce(terms: &mut Terms, mut tree: Term, budget: &Budget) -> Result<Term, Unknown> {
    let Some((root, _)) = terms.parts(tree) else { return Ok(tree) };
    let (meter, mut needed) = (Meter::new(budget), HashSet::default());
    loop {
        // The literals that will stay are the best targets for the others.
        let mut targets = terms.args(tree).to_vec();
        targets.sort_by_cached_key(|literal| !needed.contains(literal));
        let (general, specific) = (General::new(terms, tree), Specific::of(terms, tree, targets));
        let mut reducer = Reducer::new(terms, &general, &specific, &mut needed);
        let finished = reducer.run(&meter)?;
        let kept = reducer.kept();
        tree = terms.compound(root, &kept);
        if finished {
            return Ok(terms.renumber(tree));
        }
    }
}

struct Reducer<'a> {
    terms: &'a Terms,
    general: &'a General,
    specific: &'a Specific,
    /// Its banned literals are the ones that have been dropped.
    search: Backtracker<'a>,
    needed: &'a mut HashSet<Term>,
    /// The literals to test, next last. Those beside a fixed variable are the quickest to settle.
    candidates: Vec<usize>,
}

impl<'a> Reducer<'a> {
    fn new(
        terms: &'a Terms,
        general: &'a General,
        specific: &'a Specific,
        needed: &'a mut HashSet<Term>,
    ) -> Self {
        // Going backwards keeps the first of two literals that can stand for each other.
        let mut candidates = Vec::from_iter(0..general.literals.len());
        candidates.sort_by_cached_key(|&literal| {
            Reverse(specific.candidates(terms, &general.literals[literal], |_| None).len())
        });
        let search = Backtracker::new(terms, general, Goal::Fold);
        let mut reducer = Self { terms, general, specific, search, needed, candidates };
        for (index, literal) in general.literals.iter().enumerate() {
            if reducer.needed.contains(&literal.term) {
                reducer.keep(index);
            }
        }
        reducer
    }

    /// Tests literals until none is left, or says that it stopped because it is worth preparing the clause again.
    fn run(&mut self, meter: &Meter) -> Result<bool, Unknown> {
        let stale = meter.used() + STEPS_PER_PREPARATION * self.general.literals.len() as u64;
        while let Some(candidate) = self.candidates.pop() {
            let term = self.general.literals[candidate].term;
            if self.needed.contains(&term) || self.search.banned.contains(&term) {
                continue;
            } else if meter.used() > stale {
                return Ok(false);
            }
            let Some(mapping) = self.fold(candidate, meter)? else {
                self.keep(candidate);
                continue;
            };
            // The image is equivalent too, and may leave out far more than the candidate.
            let targets: HashSet<_> = mapping.iter().map(|&(_, target)| target).collect();
            for (literal, _) in mapping {
                if !targets.contains(&self.general.literals[literal].term) {
                    self.search.drop_literal(literal);
                }
            }
        }
        Ok(true)
    }

    fn keep(&mut self, literal: usize) {
        let literal = &self.general.literals[literal];
        self.needed.insert(literal.term);
        for variable in literal.scope.iter().map(|&variable| variable as usize) {
            if self.search.fix(variable) {
                self.candidates.extend(self.general.uses[variable].iter().map(|&(user, _)| user as usize));
            }
        }
    }

    fn kept(&self) -> Vec<Term> {
        let literals = self.general.literals.iter().map(|literal| literal.term);
        literals.filter(|literal| !self.search.banned.contains(literal)).collect()
    }

    /// The literals that move, and where to, under some substitution whose image lacks `candidate`.
    fn fold(&mut self, candidate: usize, meter: &Meter) -> Result<Option<Vec<(usize, Term)>>, Unknown> {
        let literals = &self.general.literals;
        let rivals = self.specific.candidates(self.terms, &literals[candidate], |_| None).len();
        // About what the solver would cost.
        let steps = (literals.len() * (16 + rivals / 32)) as u64;
        self.search.banned.insert(literals[candidate].term);
        self.search.start([candidate].into_iter());
        let answer = self.search.run(self.specific, steps.min(meter.left() / 4), meter)?;
        let mapping = self.search.mapping();
        self.search.reset();
        self.search.banned.remove(&literals[candidate].term);
        match answer {
            Some(folds) => Ok(folds.then_some(mapping)),
            None => self.fold_by_solver(candidate, meter),
        }
    }

    /// The same for a hard case. Only the literals that loose variables link to `candidate` have to move.
    fn fold_by_solver(&self, candidate: usize, meter: &Meter) -> Result<Option<Vec<(usize, Term)>>, Unknown> {
        let General { literals, uses, variables, .. } = self.general;
        let (mut linked, mut seen, mut next) = (IndexSet::from_iter([candidate]), HashSet::default(), 0);
        while let Some(&literal) = linked.get_index(next) {
            next += 1;
            let loose = literals[literal]
                .scope
                .iter()
                .filter(|&&x| self.search.value(x as usize).is_none() && seen.insert(x));
            let users = loose.flat_map(|&variable| &uses[variable as usize]).map(|&(user, _)| user as usize);
            linked.extend(users.filter(|&user| !self.search.banned.contains(&literals[user].term)));
        }
        let mut others = self.kept();
        others.retain(|&other| other != literals[candidate].term);
        meter.charge(16 * others.len())?;
        let is_fixed = |number| variables.get_index_of(&number).and_then(|x| self.search.value(x)).is_some();
        let part = General::of(
            self.terms,
            Term::NIL,
            linked.iter().map(|&literal| literals[literal].term),
            is_fixed,
        );
        let targets = part.targets(self.terms, &Specific::of(self.terms, Term::NIL, others), meter)?;
        Ok(targets.map(|targets| linked.into_iter().zip(targets).collect()))
    }
}
