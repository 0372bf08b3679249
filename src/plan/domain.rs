//! Lifted STRIPS: predicates, operators, and the domain that holds them.

use smallvec::SmallVec;

use crate::collections::IndexSet;

/// An object, by its position in its problem. The domain's constants come first.
pub(super) type Object = u32;
pub(super) type Objects = SmallVec<[Object; 4]>;

/// The predicate that holds between each object and itself.
pub(super) const EQUAL: usize = 0;

/// The most variables, and the most tests, in an operator or a rule. Sets of either are one word.
pub(super) const MAX_WIDTH: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Arg {
    Var(usize),
    Constant(Object),
}

impl Arg {
    #[inline]
    pub fn value(self, binding: &[Object]) -> Object {
        match self {
            Self::Var(variable) => binding[variable],
            Self::Constant(object) => object,
        }
    }

    /// Replaces a variable with its entry in `args`.
    pub fn substitute(self, args: &[Arg]) -> Arg {
        if let Self::Var(variable) = self { args[variable] } else { self }
    }

    /// The set of its variables.
    #[inline]
    pub fn mask(self) -> u64 {
        if let Self::Var(variable) = self { 1 << variable } else { 0 }
    }
}

pub(super) fn mask(args: &[Arg]) -> u64 {
    args.iter().fold(0, |mask, arg| mask | arg.mask())
}

#[inline]
pub(super) fn values(args: &[Arg], binding: &[Object]) -> Objects {
    args.iter().map(|arg| arg.value(binding)).collect()
}

/// Extends `binding`, in which the variables of `bound` have values, so that `args` become `objects`.
#[inline]
pub(super) fn unify(
    args: &[Arg],
    objects: impl IntoIterator<Item = Object>,
    mut bound: u64,
    binding: &mut [Object],
) -> bool {
    args.iter().zip(objects).all(|(&arg, object)| match arg {
        Arg::Var(variable) if bound & arg.mask() == 0 => {
            bound |= arg.mask();
            binding[variable] = object;
            true
        }
        _ => arg.value(binding) == object,
    })
}

/// A predicate applied to variables and constants, or its negation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Literal {
    pub positive: bool,
    pub predicate: usize,
    pub args: SmallVec<[Arg; 4]>,
}

impl Literal {
    pub fn new(predicate: usize, args: impl IntoIterator<Item = Arg>) -> Self {
        Self { positive: true, predicate, args: args.into_iter().collect() }
    }

    pub fn negated(&self) -> Self {
        Self { positive: !self.positive, ..self.clone() }
    }

    pub fn map(&self, replace: impl FnMut(Arg) -> Arg) -> Self {
        Self { args: self.args.iter().copied().map(replace).collect(), ..*self }
    }

    #[inline]
    pub fn ground(&self, binding: &[Object]) -> Fact {
        Fact { positive: self.positive, predicate: self.predicate, args: values(&self.args, binding) }
    }
}

/// A ground literal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Fact {
    pub positive: bool,
    pub predicate: usize,
    pub args: Objects,
}

/// A ground operator.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Action {
    pub operator: usize,
    pub args: Objects,
}

/// A relation between objects. A type is a unary one that never changes.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Predicate {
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

/// The predicates and operators that a family of problems share.
#[derive(Clone, Debug, PartialEq)]
pub struct Domain {
    /// Each predicate's name, and whether it is a type, since the two may share a name.
    pub(super) names: IndexSet<(String, bool)>,
    pub(super) predicates: Vec<Predicate>,
    pub(super) operator_names: IndexSet<String>,
    pub(super) operators: Vec<Operator>,
    pub(super) constants: IndexSet<String>,
    pub(super) constant_types: Vec<Option<usize>>,
    /// The name and arity of each function that a cost may use.
    pub(super) functions: IndexSet<(String, usize)>,
}

impl Domain {
    pub(super) fn new() -> Self {
        let (names, predicates, operator_names, operators, constants, constant_types, functions) =
            Default::default();
        let mut domain =
            Self { names, predicates, operator_names, operators, constants, constant_types, functions };
        domain.declare("=", false, vec![None; 2]);
        domain
    }

    /// The predicate or type with this name, which is added if it is new.
    pub(super) fn declare(&mut self, name: &str, is_type: bool, types: Vec<Option<usize>>) -> usize {
        let (predicate, new) = self.names.insert_full((name.into(), is_type));
        if new {
            self.predicates.push(Predicate { types, fluent: false });
        }
        predicate
    }

    pub(super) fn add_operator(&mut self, name: &str, mut operator: Operator) -> Result<(), String> {
        if operator.arity + operator.preconditions.len() > MAX_WIDTH {
            return Err(format!("`{name}` has over {MAX_WIDTH} parameters, types and preconditions"));
        }
        if operator.effects.iter().any(|effect| effect.predicate == EQUAL) {
            return Err(format!("`{name}` has an equality as an effect"));
        }
        if !self.operator_names.insert(name.into()) {
            return Err(format!("the action `{name}` is defined twice"));
        }
        operator.effects.sort_by_key(|effect| effect.positive);
        operator.effects.iter().for_each(|effect| self.predicates[effect.predicate].fluent = true);
        self.operators.push(operator);
        Ok(())
    }

    pub(super) fn find(&self, name: &str, is_type: bool) -> Option<usize> {
        self.names.iter().position(|known| known.0 == name && known.1 == is_type)
    }

    /// The predicate called `name`, which must take `arity` arguments.
    pub(super) fn predicate(&self, name: &str, arity: usize) -> Result<usize, String> {
        let found = self.find(name, false).ok_or_else(|| format!("the domain has no predicate `{name}`"))?;
        check_arity(name, self.arity(found), arity).map(|()| found)
    }

    /// The operator called `name`, which must take `arity` arguments.
    pub(super) fn operator(&self, name: &str, arity: usize) -> Result<usize, String> {
        let found = self.operator_names.get_index_of(name);
        let found = found.ok_or_else(|| format!("the domain has no action `{name}`"))?;
        check_arity(name, self.operators[found].arity, arity).map(|()| found)
    }

    pub(super) fn name(&self, predicate: usize) -> &str {
        &self.names[predicate].0
    }

    pub(super) fn arity(&self, predicate: usize) -> usize {
        self.predicates[predicate].types.len()
    }

    pub(super) fn is_type(&self, predicate: usize) -> bool {
        self.names[predicate].1
    }

    /// A type and all those above it.
    pub(super) fn ancestry(&self, kind: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(kind, |&kind| self.predicates[kind].types[0])
    }
}

fn check_arity(name: &str, wanted: usize, given: usize) -> Result<(), String> {
    let plural = if wanted == 1 { "" } else { "s" };
    if wanted == given {
        Ok(())
    } else {
        Err(format!("`{name}` takes {wanted} argument{plural}, not {given}"))
    }
}
