//! Problems, and the atoms in which callers see their facts and actions.

use std::fmt;
use std::sync::Arc;

use super::domain::{Cost, Domain, Mismatch, TypedObjects};
use super::literal::{Action, EQUAL, Fact, Object, Objects, values};
use super::state::State;
use crate::collections::HashMap;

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

    /// An atom with no arguments.
    pub fn flag(name: &str) -> Self {
        Self { name: name.into(), args: vec![] }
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
    pub(super) objects: Arc<TypedObjects>,
    pub(super) start: State,
    pub(super) goals: Vec<Fact>,
    /// The values of the functions that costs use.
    pub(super) values: Arc<HashMap<(usize, Objects), f64>>,
}

impl Problem {
    /// A problem with no facts but the objects' types. `objects` must begin with the domain's constants.
    pub(super) fn new(domain: &Arc<Domain>, objects: TypedObjects) -> Self {
        let mut start = State::new(domain, objects.len());
        for (object, &kind) in (0..).zip(objects.values()) {
            start.set(&Fact::new(EQUAL, [object; 2]));
            for kind in domain.ancestry(kind) {
                start.set(&Fact::new(kind, [object]));
            }
        }
        Self { domain: domain.clone(), objects: objects.into(), start, goals: vec![], values: Arc::default() }
    }

    pub(super) fn add_fact(&mut self, fact: &Fact) -> Result<(), Mismatch> {
        if fact.predicate == EQUAL {
            return Err(Mismatch::Equality);
        }
        self.start.set(fact);
        Ok(())
    }

    pub(super) fn add_goal(&mut self, goal: Fact) {
        self.start.add_goal(&goal);
        self.goals.push(goal);
    }

    pub(super) fn find_object(&self, name: &str) -> Result<Object, Mismatch> {
        let found = self.objects.get_index_of(name).ok_or_else(|| Mismatch::Object(name.into()))?;
        Ok(found as Object)
    }

    fn find_objects(&self, names: &[String]) -> Result<Objects, Mismatch> {
        names.iter().map(|name| self.find_object(name)).collect()
    }

    pub(super) fn find_fact(&self, atom: &Atom) -> Result<Fact, Mismatch> {
        let predicate = self.domain.find_predicate(&atom.name, atom.args.len())?;
        Ok(Fact { positive: true, predicate, args: self.find_objects(&atom.args)? })
    }

    pub(super) fn find_action(&self, atom: &Atom) -> Result<Action, Mismatch> {
        let operator = self.domain.find_operator(&atom.name, atom.args.len())?;
        Ok(Action { operator, args: self.find_objects(&atom.args)? })
    }

    fn atom(&self, name: &str, args: &[Object]) -> Atom {
        let names = self.objects.keys();
        Atom::new(name, args.iter().map(|&object| &names[object as usize]))
    }

    /// The atom of a fact, without its sign.
    pub(super) fn fact_atom(&self, fact: &Fact) -> Atom {
        self.atom(self.domain.name(fact.predicate), &fact.args)
    }

    pub(super) fn action_atom(&self, action: &Action) -> Atom {
        self.atom(&self.domain.operators.keys()[action.operator], &action.args)
    }

    /// A fact as PDDL.
    pub(super) fn describe(&self, fact: &Fact) -> String {
        let atom = self.fact_atom(fact);
        if fact.positive { atom.to_string() } else { format!("(not {atom})") }
    }

    pub(super) fn cost(&self, actions: &[Action]) -> f64 {
        if self.domain.operators.values().all(|operator| operator.cost.is_empty()) {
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
        // `sum` gives -0 for no terms.
        terms.fold(0.0, |sum, term| sum + term)
    }
}
