//! The clauses that the learner generalises.

use crate::pattern::{product_lgg, subsumes};
use crate::plan::domain::Domain;
use crate::plan::literal::{Arg, Literal, Object};
use crate::term::{Symbol, Term, Terms};
use crate::{Budget, Unknown};

/// The most variables in a sketch, which leaves room in a rule for those of paths and guards.
pub(super) const MAX_VARIABLES: usize = 36;

/// A kind of goal, and the operators that achieve it. Only sketches of one shape have an lgg.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    pub predicate: usize,
    pub positive: bool,
    pub operators: Vec<usize>,
}

/// A precondition that is left to other rules, as a subgoal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Slot {
    pub action: usize,
    pub precondition: usize,
    /// The action just before which it is achieved.
    pub before: usize,
}

impl Slot {
    fn position_in(self, slots: &[Slot]) -> Option<usize> {
        slots.iter().position(|slot| (slot.action, slot.precondition) == (self.action, self.precondition))
    }
}

/// A goal, the actions and subgoals that achieve it, and what else was true when they began.
///
/// The preconditions of the actions are not listed: a rule gets them by regression.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Sketch {
    pub shape: Shape,
    /// The arguments of the goal, then those of each action.
    pub args: Vec<Arg>,
    pub slots: Vec<Slot>,
    pub context: Vec<Literal>,
}

impl Sketch {
    pub fn goal(&self, domain: &Domain) -> Literal {
        let Shape { predicate, positive, .. } = self.shape;
        Literal { positive, predicate, args: self.args[..domain.arity(predicate)].into() }
    }

    /// Its number of actions, then of arguments. The smaller of two ways to a goal disturbs less.
    pub fn size(&self) -> (usize, usize) {
        (self.shape.operators.len(), self.args.len())
    }

    /// Each operator with its arguments.
    pub fn actions(&self, domain: &Domain) -> Vec<(usize, &[Arg])> {
        let mut rest = &self.args[domain.arity(self.shape.predicate)..];
        let take = |&operator: &usize| {
            let args;
            (args, rest) = rest.split_at(domain.operators[operator].arity);
            (operator, args)
        };
        self.shape.operators.iter().map(take).collect()
    }

    /// The clausal tree `or(:-(Args…, []), Context…)`. A literal is named by the number of its predicate.
    fn to_tree(&self, terms: &mut Terms) -> Term {
        let mut literal = |name: &str, args: &[Arg]| {
            let term = |&arg: &Arg| match arg {
                Arg::Var(variable) => Term::var(variable),
                Arg::Constant(object) => terms.int(object.into()),
            };
            let args: Vec<_> = args.iter().map(term).chain([Term::NIL]).collect();
            let name = terms.symbol(name);
            terms.compound(name, &args)
        };
        let mut literals = vec![literal(":-", &self.args)];
        literals.extend(self.context.iter().map(|fact| literal(&fact.predicate.to_string(), &fact.args)));
        terms.compound(Symbol::OR, &literals)
    }

    pub fn covers(&self, terms: &mut Terms, other: &Self, budget: &Budget) -> Result<bool, Unknown> {
        let (general, specific) = (self.to_tree(terms), other.to_tree(terms));
        let has_subgoals = other.slots.iter().all(|slot| slot.position_in(&self.slots).is_some());
        Ok(has_subgoals && subsumes(terms, general, specific, budget)?.is_some())
    }

    /// The lgg, without the literals that mention more than the goal and the actions do.
    ///
    /// A subgoal is more general than a condition, so it has the subgoals of both.
    pub fn lgg(&self, terms: &mut Terms, other: &Self) -> Self {
        let (left, right) = (self.to_tree(terms), other.to_tree(terms));
        let product = product_lgg(terms, left, right);
        let args = |literal: Term| {
            let constant = |term| Some(Arg::Constant(terms.as_int(term)? as Object));
            terms.args(literal).iter().filter_map(move |&term| term.as_var().map(Arg::Var).or(constant(term)))
        };
        let head: Vec<_> = args(terms.args(product)[0]).collect();
        let literals = terms.args(product).iter().filter_map(|&literal| {
            Some(Literal::new(terms.name(terms.parts(literal)?.0).parse().ok()?, args(literal)))
        });
        let linked = |arg: &Arg| matches!(arg, Arg::Constant(_)) || head.contains(arg);
        let context = literals.filter(|literal| literal.args.iter().all(linked)).collect();
        let (mut slots, mut next) = (self.slots.clone(), self.slots.len());
        for &slot in other.slots.iter().rev() {
            match slot.position_in(&slots) {
                Some(known) => next = known,
                None => slots.insert(next, slot),
            }
        }
        slots.sort_by_key(|slot| slot.before);
        Self { shape: self.shape.clone(), args: head, slots, context }
    }
}
