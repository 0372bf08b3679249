//! Plans, and checking them. A replay shares no bookkeeping with the executor, so it is a check on that too.

use smallvec::SmallVec;

use super::domain::Mismatch;
use super::literal::{Action, Fact, Objects};
use super::problem::{Atom, Problem};
use crate::collections::HashMap;

/// A sequence of actions that has been checked to solve its problem.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    actions: Vec<Atom>,
    cost: f64,
}

impl Plan {
    /// The actions, in order.
    pub fn actions(&self) -> &[Atom] {
        &self.actions
    }

    /// The total cost, which is the number of actions if the domain gives no costs.
    pub fn cost(&self) -> f64 {
        self.cost
    }
}

/// Why some actions are not a plan.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InvalidPlan {
    /// An action is not one of the problem's.
    #[error("{cause}")]
    Action {
        /// Its position, from zero.
        step: usize,
        /// What does not fit.
        cause: Mismatch,
    },
    /// An action is taken when it is not allowed.
    #[error("{action} needs {needs}")]
    Precondition {
        /// Its position, from zero.
        step: usize,
        /// The action.
        action: Atom,
        /// The precondition that is false, as PDDL.
        needs: String,
    },
    /// This goal, given as PDDL, is false at the end.
    #[error("the plan does not reach the goal {0}")]
    Goal(String),
    /// The problem itself is refused.
    #[error(transparent)]
    Problem(#[from] Mismatch),
}

impl InvalidPlan {
    /// The position of the action at fault, if one is.
    pub fn step(&self) -> Option<usize> {
        match *self {
            Self::Action { step, .. } | Self::Precondition { step, .. } => Some(step),
            Self::Goal(_) | Self::Problem(_) => None,
        }
    }
}

/// The causal links of a valid plan: which step made each precondition and goal true. `None` means the start.
#[derive(Clone, Debug, Default)]
pub(super) struct Links {
    pub preconditions: Vec<SmallVec<[Option<usize>; 6]>>,
    pub goals: Vec<Option<usize>>,
    /// The steps at which each atom changed.
    changes: HashMap<(usize, Objects), SmallVec<[usize; 2]>>,
}

impl Links {
    /// Whether `fact` holds just before `step`.
    pub fn holds(&self, problem: &Problem, fact: &Fact, step: usize) -> bool {
        let flips = self.changes(problem, fact).partition_point(|&at| at < step);
        problem.start.holds(fact) == flips.is_multiple_of(2)
    }

    fn changes(&self, problem: &Problem, fact: &Fact) -> &[usize] {
        if !problem.domain.is_fluent(fact.predicate) {
            return &[];
        }
        self.changes.get(&(fact.predicate, fact.args.clone())).map_or(&[], |steps| steps)
    }

    /// The link to a fact from the steps so far, if it holds after them.
    fn link(&self, problem: &Problem, fact: &Fact) -> Option<Option<usize>> {
        let changes = self.changes(problem, fact);
        (problem.start.holds(fact) == changes.len().is_multiple_of(2)).then(|| changes.last().copied())
    }
}

impl Problem {
    /// Checks that `actions` solve the problem.
    pub fn check(&self, actions: &[Atom]) -> Result<Plan, InvalidPlan> {
        self.plan(&self.find_actions(actions)?)
    }

    pub(super) fn find_actions(&self, atoms: &[Atom]) -> Result<Vec<Action>, InvalidPlan> {
        let find = |(step, atom)| self.find_action(atom).map_err(|cause| InvalidPlan::Action { step, cause });
        atoms.iter().enumerate().map(find).collect()
    }

    pub(super) fn plan(&self, actions: &[Action]) -> Result<Plan, InvalidPlan> {
        self.replay(actions)?;
        let atoms = actions.iter().map(|action| self.action_atom(action));
        Ok(Plan { actions: atoms.collect(), cost: self.cost(actions) })
    }

    pub(super) fn replay(&self, actions: &[Action]) -> Result<Links, InvalidPlan> {
        let mut links = Links::default();
        for (step, action) in actions.iter().enumerate() {
            let link = |fact| {
                links.link(self, &fact).ok_or_else(|| InvalidPlan::Precondition {
                    step,
                    action: self.action_atom(action),
                    needs: self.describe(&fact),
                })
            };
            let preconditions = self.domain.preconditions(action).map(link).collect::<Result<_, _>>()?;
            links.preconditions.push(preconditions);
            for effect in self.domain.effects(action) {
                let held_at_start = self.start.holds(&effect);
                let changes = links.changes.entry((effect.predicate, effect.args)).or_default();
                if held_at_start != changes.len().is_multiple_of(2) {
                    changes.push(step);
                }
            }
        }
        let link = |goal| links.link(self, goal).ok_or_else(|| InvalidPlan::Goal(self.describe(goal)));
        links.goals = self.goals.iter().map(link).collect::<Result<_, _>>()?;
        Ok(links)
    }

    /// A valid plan without the actions that no goal depends on.
    pub(super) fn trim(&self, actions: Vec<Action>) -> Result<Vec<Action>, InvalidPlan> {
        let links = self.replay(&actions)?;
        let mut needed = vec![false; actions.len()];
        links.goals.iter().flatten().for_each(|&step| needed[step] = true);
        for step in (0..actions.len()).rev() {
            if needed[step] {
                links.preconditions[step].iter().flatten().for_each(|&support| needed[support] = true);
            }
        }
        Ok(actions.into_iter().zip(needed).filter_map(|(action, needed)| needed.then_some(action)).collect())
    }
}
