//! Problems, and the plans that solve them.

use std::fmt;
use std::sync::Arc;

use smallvec::SmallVec;

use super::domain::{Action, Cost, Domain, EQUAL, Fact, Object, Objects, values};
use super::state::State;
use crate::collections::{HashMap, IndexSet};

/// A name applied to objects: a fact, a goal or an action. It prints as PDDL does, `(at truck depot)`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Atom {
    /// The predicate or the action.
    pub name: String,
    /// The objects.
    pub args: Vec<String>,
}

impl Atom {
    /// The atom `name(args…)`.
    pub fn new(name: &str, args: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { name: name.into(), args: args.into_iter().map(|arg| arg.to_string()).collect() }
    }
}

impl fmt::Display for Atom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}", self.name)?;
        self.args.iter().try_for_each(|arg| write!(f, " {arg}"))?;
        f.write_str(")")
    }
}

/// Objects, a state to start from and goals to reach.
#[derive(Clone, Debug)]
pub struct Problem {
    pub(super) domain: Arc<Domain>,
    pub(super) objects: IndexSet<String>,
    pub(super) start: State,
    pub(super) goals: Vec<Fact>,
    /// The values of the functions that costs use.
    pub(super) values: HashMap<(usize, Objects), f64>,
}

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
#[error("{cause}")]
pub struct InvalidPlan {
    /// The position of the action at fault, or the number of actions if a goal is not reached.
    pub step: usize,
    /// What is wrong.
    pub cause: String,
}

/// Which action of a valid plan made each precondition and goal true. `None` means the start.
#[derive(Clone, Debug, Default)]
pub(super) struct Links {
    pub preconditions: Vec<Vec<Option<usize>>>,
    pub goals: Vec<Option<usize>>,
    /// The steps at which each atom changed.
    changes: HashMap<(usize, Objects), SmallVec<[usize; 2]>>,
}

impl Links {
    /// The steps that changed the truth of `fact`.
    pub fn changes(&self, fact: &Fact) -> &[usize] {
        self.changes.get(&(fact.predicate, fact.args.clone())).map_or(&[], |steps| steps)
    }

    /// Whether `fact` holds just before `step`.
    pub fn holds(&self, problem: &Problem, fact: &Fact, step: usize) -> bool {
        problem.start.holds(fact) == self.changes(fact).partition_point(|&at| at < step).is_multiple_of(2)
    }
}

impl Problem {
    /// A problem with no facts but the objects' types. `objects` must begin with the domain's constants.
    pub(super) fn new(domain: &Arc<Domain>, objects: IndexSet<String>, types: &[Option<usize>]) -> Self {
        let mut start = State::new(domain, objects.len());
        for object in 0..objects.len() as Object {
            start.set(&Fact { positive: true, predicate: EQUAL, args: Objects::from_elem(object, 2) });
            for predicate in domain.ancestry(types.get(object as usize).copied().flatten()) {
                start.set(&Fact { positive: true, predicate, args: Objects::from_elem(object, 1) });
            }
        }
        Self { domain: domain.clone(), objects, start, goals: vec![], values: HashMap::default() }
    }

    pub(super) fn add_goal(&mut self, goal: Fact) {
        self.start.add_goal(&goal);
        self.goals.push(goal);
    }

    pub(super) fn object(&self, name: &str) -> Result<Object, String> {
        let found = self.objects.get_index_of(name);
        found.map(|object| object as Object).ok_or_else(|| format!("the problem has no object `{name}`"))
    }

    pub(super) fn atom(&self, name: &str, args: &[Object]) -> Atom {
        Atom::new(name, args.iter().map(|&object| &self.objects[object as usize]))
    }

    pub(super) fn name(&self, action: &Action) -> Atom {
        self.atom(&self.domain.operator_names[action.operator], &action.args)
    }

    pub(super) fn describe(&self, fact: &Fact) -> String {
        let atom = self.atom(self.domain.name(fact.predicate), &fact.args);
        if fact.positive { atom.to_string() } else { format!("(not {atom})") }
    }

    pub(super) fn cost(&self, actions: &[Action]) -> f64 {
        if self.domain.operators.iter().all(|operator| operator.cost.is_empty()) {
            return actions.len() as f64;
        }
        let terms = actions.iter().flat_map(|action| {
            self.domain.operators[action.operator].cost.iter().map(|cost| match cost {
                Cost::Fixed(cost) => *cost,
                Cost::Function(function, args) => {
                    self.values.get(&(*function, values(args, &action.args))).copied().unwrap_or(0.0)
                }
            })
        });
        terms.fold(0.0, |sum, term| sum + term)
    }

    pub(super) fn resolve(&self, actions: &[Atom]) -> Result<Vec<Action>, InvalidPlan> {
        let resolve = |atom: &Atom| {
            let operator = self.domain.operator(&atom.name, atom.args.len())?;
            let args = atom.args.iter().map(|name| self.object(name)).collect::<Result<_, _>>()?;
            Ok(Action { operator, args })
        };
        let numbered = actions.iter().enumerate();
        numbered.map(|(step, atom)| resolve(atom).map_err(|cause| InvalidPlan { step, cause })).collect()
    }

    /// Replays a plan. This shares no bookkeeping with the executor, so it is a check on it.
    pub(super) fn replay(&self, actions: &[Action]) -> Result<Links, InvalidPlan> {
        let mut links = Links::default();
        let support = |links: &Links, fact: Fact, step: usize| {
            if links.holds(self, &fact, step) {
                return Ok(links.changes(&fact).last().copied());
            }
            let cause = match actions.get(step) {
                Some(action) => format!("{} needs {}", self.name(action), self.describe(&fact)),
                None => format!("the plan does not reach the goal {}", self.describe(&fact)),
            };
            Err(InvalidPlan { step, cause })
        };
        for (step, action) in actions.iter().enumerate() {
            let operator = &self.domain.operators[action.operator];
            let needed = operator.preconditions.iter().map(|needed| needed.ground(&action.args));
            let supports = needed.map(|fact| support(&links, fact, step)).collect::<Result<_, _>>()?;
            links.preconditions.push(supports);
            for fact in operator.effects.iter().map(|effect| effect.ground(&action.args)) {
                if !links.holds(self, &fact, step + 1) {
                    links.changes.entry((fact.predicate, fact.args)).or_default().push(step);
                }
            }
        }
        let goals = self.goals.iter().map(|goal| support(&links, goal.clone(), actions.len()));
        links.goals = goals.collect::<Result<_, _>>()?;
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

    pub(super) fn plan(&self, actions: &[Action]) -> Result<Plan, InvalidPlan> {
        self.replay(actions)?;
        Ok(Plan {
            actions: actions.iter().map(|action| self.name(action)).collect(),
            cost: self.cost(actions),
        })
    }

    /// Checks that `actions` solve the problem.
    pub fn check(&self, actions: &[Atom]) -> Result<Plan, InvalidPlan> {
        self.plan(&self.resolve(actions)?)
    }
}
