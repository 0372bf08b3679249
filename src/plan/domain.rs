//! Lifted STRIPS: predicates, operators, and the domain that holds them.

use std::sync::Arc;

use super::bits::MAX_WIDTH;
use super::literal::{Action, Arg, EQUAL, Fact, Literal, Object};
use crate::collections::{HashMap, IndexMap, IndexSet};

/// A relation between objects. A type is a unary one that never changes.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Predicate {
    pub name: String,
    pub is_type: bool,
    /// The type of each argument, if it has one. A type's own argument has the type above it.
    pub types: Vec<Option<usize>>,
    /// Whether some operator changes it.
    pub fluent: bool,
}

/// One term of an operator's cost.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Cost {
    Fixed(f64),
    Function(usize, Vec<Arg>),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Operator {
    pub arity: usize,
    /// These include the types of the parameters.
    pub preconditions: Vec<Literal>,
    /// Deletions come first, so that an addition wins.
    pub effects: Vec<Literal>,
    pub cost: Vec<Cost>,
}

impl Operator {
    /// The atoms that it both needs and deletes.
    pub fn consumed(&self) -> impl Iterator<Item = &Literal> {
        self.preconditions.iter().filter(|needed| needed.positive && self.effects.contains(&needed.negated()))
    }
}

/// Objects by name, each with its type if it has one.
pub(super) type TypedObjects = IndexMap<String, Option<usize>>;

/// The predicates and operators that a family of problems share.
#[derive(Clone, Debug, PartialEq)]
pub struct Domain {
    pub(super) predicates: Vec<Predicate>,
    /// A predicate and a type may share a name, so each kind has its own table.
    predicate_names: HashMap<String, usize>,
    type_names: HashMap<String, usize>,
    pub(super) operators: IndexMap<String, Operator>,
    pub(super) constants: TypedObjects,
    /// The name and arity of each function that a cost may use.
    pub(super) functions: IndexSet<(String, usize)>,
}

/// Why a name, or what it is applied to, does not fit a domain or a problem.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Mismatch {
    /// No predicate has this name.
    #[error("the domain has no predicate `{0}`")]
    Predicate(String),
    /// No type has this name.
    #[error("the domain has no type `{0}`")]
    Type(String),
    /// No action has this name.
    #[error("the domain has no action `{0}`")]
    Action(String),
    /// No object has this name.
    #[error("the problem has no object `{0}`")]
    Object(String),
    /// A predicate or an action has the wrong number of arguments.
    #[error("`{name}` takes {wanted} argument{}, not {given}", if *wanted == 1 { "" } else { "s" })]
    Arity {
        /// The predicate or the action.
        name: String,
        /// How many it takes.
        wanted: usize,
        /// How many it was given.
        given: usize,
    },
    /// An equality is given as a fact.
    #[error("objects cannot be made equal")]
    Equality,
    /// A problem was read with one domain and used with another.
    #[error("the problem belongs to another domain")]
    Domain,
}

/// Why an operator cannot be added to a domain.
#[derive(Debug, thiserror::Error)]
pub(super) enum BadOperator {
    #[error("`{0}` has over {MAX_WIDTH} parameters, types and preconditions")]
    TooWide(String),
    #[error("`{0}` has an equality as an effect")]
    ChangesEquality(String),
    #[error("the action `{0}` is defined twice")]
    Repeated(String),
}

impl Domain {
    /// A domain with nothing but equality.
    pub(super) fn new() -> Self {
        let (predicates, predicate_names, type_names, operators, constants, functions) = Default::default();
        let mut domain = Self { predicates, predicate_names, type_names, operators, constants, functions };
        domain.declare_predicate("=", vec![None; 2]);
        domain
    }

    /// The predicate with this name, which is added if it is new.
    pub(super) fn declare_predicate(&mut self, name: &str, types: Vec<Option<usize>>) -> usize {
        self.declare(Predicate { name: name.into(), is_type: false, types, fluent: false })
    }

    /// The type with this name, which is added if it is new.
    pub(super) fn declare_type(&mut self, name: &str) -> usize {
        self.declare(Predicate { name: name.into(), is_type: true, types: vec![None], fluent: false })
    }

    fn declare(&mut self, predicate: Predicate) -> usize {
        let names = if predicate.is_type { &mut self.type_names } else { &mut self.predicate_names };
        *names.entry(predicate.name.clone()).or_insert_with(|| {
            self.predicates.push(predicate);
            self.predicates.len() - 1
        })
    }

    pub(super) fn add_operator(&mut self, name: &str, mut operator: Operator) -> Result<(), BadOperator> {
        if operator.arity + operator.preconditions.len() > MAX_WIDTH {
            return Err(BadOperator::TooWide(name.into()));
        }
        if operator.effects.iter().any(|effect| effect.predicate == EQUAL) {
            return Err(BadOperator::ChangesEquality(name.into()));
        }
        if self.operators.contains_key(name) {
            return Err(BadOperator::Repeated(name.into()));
        }
        operator.effects.sort_by_key(|effect| effect.positive);
        for effect in &operator.effects {
            self.predicates[effect.predicate].fluent = true;
        }
        self.operators.insert(name.into(), operator);
        Ok(())
    }

    pub(super) fn has_predicate(&self, name: &str) -> bool {
        self.predicate_names.contains_key(name)
    }

    /// The predicate called `name`, which must take `arity` arguments.
    pub(super) fn find_predicate(&self, name: &str, arity: usize) -> Result<usize, Mismatch> {
        let &found = self.predicate_names.get(name).ok_or_else(|| Mismatch::Predicate(name.into()))?;
        check_arity(name, self.arity(found), arity).map(|()| found)
    }

    pub(super) fn find_type(&self, name: &str) -> Result<usize, Mismatch> {
        self.type_names.get(name).copied().ok_or_else(|| Mismatch::Type(name.into()))
    }

    /// The operator called `name`, which must take `arity` arguments.
    pub(super) fn find_operator(&self, name: &str, arity: usize) -> Result<usize, Mismatch> {
        let found = self.operators.get_index_of(name).ok_or_else(|| Mismatch::Action(name.into()))?;
        check_arity(name, self.operators[found].arity, arity).map(|()| found)
    }

    pub(super) fn find_constant(&self, name: &str) -> Option<Arg> {
        Some(Arg::Constant(self.constants.get_index_of(name)? as Object))
    }

    pub(super) fn is_constant(&self, object: Object) -> bool {
        (object as usize) < self.constants.len()
    }

    pub(super) fn name(&self, predicate: usize) -> &str {
        &self.predicates[predicate].name
    }

    pub(super) fn arity(&self, predicate: usize) -> usize {
        self.predicates[predicate].types.len()
    }

    pub(super) fn is_fluent(&self, predicate: usize) -> bool {
        self.predicates[predicate].fluent
    }

    /// The predicates that the domain declares, without equality and the types.
    pub(super) fn relations(&self) -> impl Iterator<Item = usize> {
        (0..self.predicates.len()).filter(|&index| index != EQUAL && !self.predicates[index].is_type)
    }

    /// A type and all those above it.
    pub(super) fn ancestry(&self, kind: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(kind, |&kind| self.predicates[kind].types[0])
    }

    pub(super) fn preconditions(&self, action: &Action) -> impl Iterator<Item = Fact> {
        self.operators[action.operator].preconditions.iter().map(|needed| needed.ground(&action.args))
    }

    pub(super) fn effects(&self, action: &Action) -> impl Iterator<Item = Fact> {
        self.operators[action.operator].effects.iter().map(|effect| effect.ground(&action.args))
    }

    pub(super) fn check_same(self: &Arc<Self>, other: &Arc<Self>) -> Result<(), Mismatch> {
        if Arc::ptr_eq(self, other) || self == other { Ok(()) } else { Err(Mismatch::Domain) }
    }
}

fn check_arity(name: &str, wanted: usize, given: usize) -> Result<(), Mismatch> {
    if wanted == given { Ok(()) } else { Err(Mismatch::Arity { name: name.into(), wanted, given }) }
}
