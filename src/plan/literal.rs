//! Literals, facts and actions over numbered objects.
//!
//! These are not [`Term`](crate::term::Term)s. STRIPS has no function symbols, so an argument is a number
//! that indexes arrays, and matching needs no store, no trail and no occurs check.

use smallvec::SmallVec;

use super::bits::{Bits, MAX_WIDTH};

/// An object, by its position in its problem. The domain's constants come first.
pub(super) type Object = u32;
pub(super) type Objects = SmallVec<[Object; 4]>;

/// A value for each variable of a rule.
pub(super) type Binding = [Object; MAX_WIDTH];

/// The predicate that holds between each object and itself.
pub(super) const EQUAL: usize = 0;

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

    #[inline]
    pub fn variables(self) -> Bits {
        if let Self::Var(variable) = self { Bits::only(variable) } else { Bits::NONE }
    }
}

#[inline]
pub(super) fn variables(args: &[Arg]) -> Bits {
    args.iter().map(|arg| arg.variables()).collect()
}

#[inline]
pub(super) fn values(args: &[Arg], binding: &[Object]) -> Objects {
    args.iter().map(|arg| arg.value(binding)).collect()
}

/// Extends `binding`, in which the variables of `bound` have values, so that `args` become `objects`.
#[inline]
pub(super) fn bind(
    args: &[Arg],
    objects: impl IntoIterator<Item = Object>,
    mut bound: Bits,
    binding: &mut Binding,
) -> bool {
    args.iter().zip(objects).all(|(&arg, object)| match arg {
        Arg::Var(variable) if !bound.contains(variable) => {
            bound |= arg.variables();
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

    /// Replaces each variable with its entry in `args`.
    pub fn substitute(&self, args: &[Arg]) -> Self {
        self.map(|arg| arg.substitute(args))
    }

    pub fn variables(&self) -> Bits {
        variables(&self.args)
    }

    #[inline]
    pub fn ground(&self, binding: &[Object]) -> Fact {
        Fact { positive: self.positive, predicate: self.predicate, args: values(&self.args, binding) }
    }

    /// The binding under which it is `fact`.
    #[inline]
    pub fn matching(&self, fact: &Fact) -> Option<Binding> {
        (self.predicate == fact.predicate && self.positive == fact.positive).then_some(())?;
        let mut binding = [0; MAX_WIDTH];
        bind(&self.args, fact.args.iter().copied(), Bits::NONE, &mut binding).then_some(binding)
    }
}

/// A ground literal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Fact {
    pub positive: bool,
    pub predicate: usize,
    pub args: Objects,
}

impl Fact {
    pub fn new(predicate: usize, args: impl IntoIterator<Item = Object>) -> Self {
        Self { positive: true, predicate, args: args.into_iter().collect() }
    }

    pub fn negated(self) -> Self {
        Self { positive: !self.positive, ..self }
    }
}

/// A ground operator.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Action {
    pub operator: usize,
    pub args: Objects,
}
