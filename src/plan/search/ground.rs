//! Grounding: the actions that could ever be taken if nothing were deleted.
//!
//! Atoms enter a state one at a time, and each is joined only with those before it, so an action is found
//! when its last precondition arrives.

use super::check_memory;
use super::relaxation::{Lists, Relaxation};
use super::successors::Instances;
use crate::Meter;
use crate::Unknown;
use crate::collections::{HashSet, IndexSet, hash_of};
use crate::plan::bits::{Bits, MAX_WIDTH};
use crate::plan::literal::{Action, Fact, Literal};
use crate::plan::problem::Problem;
use crate::plan::state::State;

/// The steps that it takes to number one literal of an action, and later to index it.
const LITERAL_COST: usize = 6;

pub(super) struct Grounder<'a> {
    problem: &'a Problem,
    /// The facts that never change, and the atoms that have entered.
    state: State,
    /// The operators that need no atom that changes, until they have been grounded.
    unconditional: Vec<Instances>,
    /// For each predicate, the preconditions that its atoms may meet, with the rest of their operators.
    triggers: Vec<Vec<(&'a Literal, Instances)>>,
    /// The predicates whose atoms some precondition or goal needs to be false.
    negated: HashSet<usize>,
    /// The literals met so far. The atoms among them have been reached, and wait to enter in this order.
    literals: IndexSet<Fact>,
    entered: usize,
    /// For each action: its hash, and the numbers of its preconditions and effects.
    hashes: Vec<u64>,
    preconditions: Lists,
    effects: Lists,
}

impl<'a> Grounder<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let domain = &*problem.domain;
        let (mut unconditional, mut triggers) =
            (vec![], Vec::from_iter(domain.predicates.iter().map(|_| vec![])));
        for (index, operator) in domain.operators.values().enumerate() {
            // Any atom that changes may turn out to be false.
            let is_binding = |needed: &Literal| needed.positive || !domain.is_fluent(needed.predicate);
            let is_trigger = |needed: &&Literal| needed.positive && domain.is_fluent(needed.predicate);
            for needed in operator.preconditions.iter().filter(is_trigger) {
                let rest = Instances::new(domain, index, needed.variables(), is_binding);
                triggers[needed.predicate].push((needed, rest));
            }
            if !operator.preconditions.iter().any(|needed| is_trigger(&needed)) {
                unconditional.push(Instances::new(domain, index, Bits::NONE, is_binding));
            }
        }
        let needed = domain.operators.values().flat_map(|operator| &operator.preconditions);
        let signs = needed.map(|needed| (needed.predicate, needed.positive));
        let signs = signs.chain(problem.goals.iter().map(|goal| (goal.predicate, goal.positive)));
        let negated = signs.filter_map(|(predicate, positive)| (!positive).then_some(predicate)).collect();
        let fluents = domain.relations().filter(|&predicate| domain.is_fluent(predicate));
        let literals: IndexSet<_> = fluents.flat_map(|predicate| problem.start.facts(predicate)).collect();
        let mut state = problem.start.clone();
        for atom in &literals {
            state.set(&atom.clone().negated());
        }
        let (entered, hashes, preconditions, effects) = Default::default();
        Self {
            problem,
            state,
            unconditional,
            triggers,
            negated,
            literals,
            entered,
            hashes,
            preconditions,
            effects,
        }
    }

    /// Grounds a few more actions, and says whether there may be others.
    pub fn advance(&mut self, meter: &Meter) -> Result<bool, Unknown> {
        let mut found = vec![];
        if let Some(instances) = self.unconditional.pop() {
            instances.find(&self.state, [0; MAX_WIDTH], meter, &mut found)?;
        } else if let Some(literal) = self.literals.get_index(self.entered) {
            self.entered += 1;
            if literal.positive {
                meter.charge(LITERAL_COST)?;
                self.state.set(literal);
                for (needed, rest) in &self.triggers[literal.predicate] {
                    if let Some(binding) = needed.matching(literal) {
                        rest.find(&self.state, binding, meter, &mut found)?;
                    }
                }
            }
        } else {
            return Ok(false);
        }
        found.iter().try_for_each(|action| self.add(action, meter)).map(|()| true)
    }

    fn add(&mut self, action: &Action, meter: &Meter) -> Result<(), Unknown> {
        let domain = &self.problem.domain;
        let mut number = |fact| {
            meter.add(LITERAL_COST);
            self.literals.insert_full(fact).0 as u32
        };
        let preconditions = domain.preconditions(action).filter(|needed| domain.is_fluent(needed.predicate));
        self.preconditions.push(preconditions.map(&mut number));
        let is_wanted = |effect: &Fact| effect.positive || self.negated.contains(&effect.predicate);
        self.effects.push(domain.effects(action).filter(is_wanted).map(number));
        self.hashes.push(hash_of(action));
        // An atom is also in two states, and an action is copied and indexed by the relaxation.
        let literals = 4 * size_of::<Fact>() * self.literals.len();
        check_memory(
            literals + 3 * (self.preconditions.bytes() + self.effects.bytes() + size_of_val(&*self.hashes)),
        )?;
        meter.charge(1)
    }

    /// The relaxed problem, which will read its facts from `state`.
    pub fn finish(mut self, state: &mut State) -> Relaxation {
        let goals: IndexSet<_> =
            self.problem.goals.iter().map(|goal| self.literals.insert_full(goal.clone()).0 as u32).collect();
        let literals = self.literals.iter().map(|literal| (state.row(literal), literal.positive)).collect();
        Relaxation::new(
            literals,
            goals.into_iter().collect(),
            &self.hashes,
            &self.preconditions,
            &self.effects,
        )
    }
}
