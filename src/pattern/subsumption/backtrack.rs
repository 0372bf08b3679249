//! Backtracking over literals, depth first along shared variables, with conflict-directed backjumping (Prosser).

use smallvec::SmallVec;

use super::{General, Specific};
use crate::collections::HashSet;
use crate::term::{Substitution, Term, Terms};
use crate::{Meter, Unknown};

/// The end of the agenda.
const END: u32 = u32::MAX;

/// What a search is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Goal {
    /// Mapping one clause into another.
    Subsume,
    /// Mapping a clause into itself. A variable stays as it is unless it has to move, so only the literals
    /// with a moved variable are looked at.
    Fold,
}

#[derive(Clone, Copy)]
struct Binding {
    value: Term,
    /// The choice that made it. There is none for a variable that is fixed.
    choice: Option<u32>,
}

/// The numbers of some choices, in order.
type Conflicts = SmallVec<[u32; 4]>;

#[inline]
fn insert_sorted(conflicts: &mut Conflicts, choice: u32) {
    if let Err(place) = conflicts.binary_search(&choice) {
        conflicts.insert(place, choice);
    }
}

/// A literal that has been taken from the agenda, and the targets that are left for it.
struct Choice<'a> {
    literal: usize,
    target: Term,
    untried: &'a [Term],
    /// The agenda after this literal.
    rest: u32,
    /// The lengths of the trail and of the agenda's links when it was taken.
    trail: usize,
    links: usize,
    /// The earlier choices that the failures below this one depend on.
    conflicts: Conflicts,
}

/// A search that can be paused, and used again for other tests of the same general clause.
pub(super) struct Backtracker<'a> {
    terms: &'a Terms,
    general: &'a General,
    goal: Goal,
    bindings: Vec<Option<Binding>>,
    /// The variables that choices have bound, in order.
    trail: Vec<usize>,
    /// Whether each literal has a choice, or has been dropped.
    settled: Vec<bool>,
    /// The literals still to map, as a linked list that choices share. A link is a literal and the next link.
    links: Vec<(u32, u32)>,
    agenda: u32,
    choices: Vec<Choice<'a>>,
    /// Literals that nothing may map to.
    pub banned: HashSet<Term>,
}

impl<'a> Backtracker<'a> {
    pub fn new(terms: &'a Terms, general: &'a General, goal: Goal) -> Self {
        Self {
            terms,
            general,
            goal,
            bindings: vec![None; general.variables.len()],
            trail: vec![],
            settled: vec![false; general.literals.len()],
            links: vec![],
            agenda: END,
            choices: vec![],
            banned: HashSet::default(),
        }
    }

    /// Starts a new search, from these literals.
    pub fn start(&mut self, literals: impl DoubleEndedIterator<Item = usize>) {
        self.reset();
        literals.rev().for_each(|literal| self.push(literal as u32));
    }

    /// Takes back every choice.
    pub fn reset(&mut self) {
        self.drop_choices(0);
        self.unbind(0);
        self.links.clear();
        self.agenda = END;
    }

    /// Takes a value for each variable from another search.
    pub fn adopt(&mut self, values: impl IntoIterator<Item = Term>) {
        self.reset();
        for (variable, value) in values.into_iter().enumerate() {
            self.bindings[variable] = Some(Binding { value, choice: None });
            self.trail.push(variable);
        }
    }

    /// Makes a variable stand for itself in all later searches, and says whether that is new.
    pub fn fix(&mut self, variable: usize) -> bool {
        let value = Term::var(self.general.variables[variable]);
        self.bindings[variable].replace(Binding { value, choice: None }).is_none()
    }

    /// The value of a variable, by position.
    pub fn value(&self, variable: usize) -> Option<Term> {
        self.bindings[variable].map(|binding| binding.value)
    }

    /// Leaves a literal out of all later searches, on both sides.
    pub fn drop_literal(&mut self, literal: usize) {
        self.settled[literal] = true;
        self.banned.insert(self.general.literals[literal].term);
    }

    pub fn substitution(&self) -> Substitution {
        let variables = self.general.variables.iter().enumerate();
        variables.filter_map(|(position, &number)| Some((number, self.value(position)?))).collect()
    }

    /// Each literal that a successful search mapped, with its target.
    pub fn mapping(&self) -> Vec<(usize, Term)> {
        self.choices.iter().map(|choice| (choice.literal, choice.target)).collect()
    }

    /// Goes on for about so many steps, and gives the answer if it gets there.
    pub fn run(
        &mut self,
        specific: &'a Specific,
        steps: u64,
        meter: &Meter,
    ) -> Result<Option<bool>, Unknown> {
        let pause = meter.used().saturating_add(steps);
        loop {
            let Some(&(literal, rest)) = self.links.get(self.agenda as usize) else { return Ok(Some(true)) };
            if meter.used() > pause {
                return Ok(None);
            }
            let literal = literal as usize;
            self.agenda = rest;
            if std::mem::replace(&mut self.settled[literal], true) {
                continue;
            }
            self.choices.push(Choice {
                literal,
                target: Term::NIL,
                untried: specific.candidates(self.terms, &self.general.literals[literal], |x| self.value(x)),
                rest,
                trail: self.trail.len(),
                links: self.links.len(),
                conflicts: SmallVec::new(),
            });
            while !self.advance(meter)? {
                if !self.backjump(meter) {
                    return Ok(Some(false));
                }
            }
        }
    }

    /// Moves the last choice on to its next target that fits, if it has one.
    #[inline]
    fn advance(&mut self, meter: &Meter) -> Result<bool, Unknown> {
        let last = self.choices.len() - 1;
        let Choice { literal, untried, rest, trail, links, .. } = self.choices[last];
        let general = self.general;
        let found = untried.iter().position(|&target| {
            self.unbind(trail);
            let bind = |variable: usize, value| match self.bindings[variable] {
                Some(binding) => binding.value == value,
                None => {
                    self.bindings[variable] = Some(Binding { value, choice: Some(last as u32) });
                    self.trail.push(variable);
                    true
                }
            };
            general.fits(self.terms, &general.literals[literal], target, bind)
                && (self.goal == Goal::Subsume || !self.banned.contains(&target))
        });
        meter.charge(1 + found.unwrap_or(untried.len()))?;
        let Some(found) = found else {
            self.unbind(trail);
            return Ok(false);
        };
        (self.choices[last].target, self.choices[last].untried) = (untried[found], &untried[found + 1..]);
        self.links.truncate(links);
        self.agenda = rest;
        for index in trail..self.trail.len() {
            let variable = self.trail[index];
            if self.goal == Goal::Subsume
                || self.value(variable) != Some(Term::var(general.variables[variable]))
            {
                self.schedule(variable, meter);
            }
        }
        Ok(true)
    }

    /// Puts a variable's literals next on the agenda. Those that are mere tests by now go first, to fail early.
    #[inline]
    fn schedule(&mut self, variable: usize, meter: &Meter) {
        let General { uses, literals, .. } = self.general;
        meter.add(uses[variable].len() / 2);
        uses[variable].iter().rev().for_each(|&(literal, _)| self.push(literal));
        for &(literal, _) in uses[variable].iter().rev() {
            let leads_nowhere = |&x: &u32| self.bindings[x as usize].is_some() || uses[x as usize].len() == 1;
            if literals[literal as usize].scope.iter().all(leads_nowhere) {
                self.push(literal);
            }
        }
    }

    /// Gives up the last choice, and goes back to the latest one that its failure depends on, if there is one.
    fn backjump(&mut self, meter: &Meter) -> bool {
        let Some(Choice { literal, mut conflicts, .. }) = self.choices.pop() else { return false };
        self.settled[literal] = false;
        for &variable in &self.general.literals[literal].scope {
            if let Some(Binding { choice: Some(choice), .. }) = self.bindings[variable as usize] {
                insert_sorted(&mut conflicts, choice);
            }
        }
        let Some(culprit) = conflicts.pop() else { return false };
        self.drop_choices(culprit as usize + 1);
        meter.add(conflicts.len());
        let inherited = &mut self.choices[culprit as usize].conflicts;
        conflicts.iter().for_each(|&choice| insert_sorted(inherited, choice));
        true
    }

    #[inline]
    fn push(&mut self, literal: u32) {
        if !self.settled[literal as usize] {
            self.links.push((literal, self.agenda));
            self.agenda = self.links.len() as u32 - 1;
        }
    }

    #[inline]
    fn unbind(&mut self, kept: usize) {
        self.trail[kept..].iter().for_each(|&variable| self.bindings[variable] = None);
        self.trail.truncate(kept);
    }

    fn drop_choices(&mut self, kept: usize) {
        self.choices[kept..].iter().for_each(|choice| self.settled[choice.literal] = false);
        self.choices.truncate(kept);
    }
}
