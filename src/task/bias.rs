//! The one bias model to which Popper's and Aleph's declarations both lower.

use std::collections::BTreeSet;

use crate::term::{Functor, Symbol, Term};

/// How a value flows through an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flow {
    /// It must be bound at the call.
    In,
    /// The call binds it, or tests it if it is bound.
    Out,
    /// No direction was declared.
    Any,
    /// It is a constant in the learned clause.
    Constant,
}

/// An argument of a mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub flow: Flow,
    pub type_name: Option<Symbol>,
}

/// A form that a literal may take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Mode {
    /// The literal, with variable `n` for place `n`.
    pub template: Term,
    pub places: Vec<Place>,
    /// How many literals of this form may share their inputs.
    pub recall: Option<usize>,
}

/// The numeric tests that NumSynth's declarations allow.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Arithmetic {
    pub bounds: bool,
    /// The types that may be bounded. If none is named, all may be.
    pub types: Vec<Symbol>,
    pub sums: bool,
    pub products: bool,
    pub largest_factor: Option<i64>,
}

/// Limits on each learned clause. Where one is `None`, only the search's effort bounds it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Limits {
    /// The most variables.
    pub max_vars: Option<usize>,
    /// The most body literals.
    pub max_body: Option<usize>,
    /// The most links between the head and a variable.
    pub max_depth: Option<usize>,
    /// The fewest positive examples covered.
    pub min_positives: Option<usize>,
    /// The most negative examples covered.
    pub max_negatives: Option<usize>,
    /// The least share of positives among the examples covered.
    pub min_precision: Option<f64>,
}

/// What a run may change in a task's [`Bias`]. The default changes nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Overrides {
    /// Allows `\+` in bodies.
    pub negation: bool,
    /// Allows an invented helper predicate.
    pub invention: bool,
    /// Whether a target may call itself.
    pub recursion: Option<bool>,
    /// The most variables in a clause.
    pub max_vars: Option<usize>,
    /// The most literals in a body.
    pub max_body: Option<usize>,
    /// The names of more predicates that bodies may not call.
    pub exclude: Vec<String>,
}

/// Which clauses may be learned.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bias {
    /// Limits on each clause.
    pub limits: Limits,
    /// Whether a target may call itself. By default it may, unless the body predicates are declared.
    pub recursion: Option<bool>,
    /// Whether to invent a helper predicate.
    pub invention: bool,
    /// Whether bodies may hold `\+`.
    pub negation: bool,
    /// The names of background predicates that bodies may not call.
    pub excluded: BTreeSet<String>,
    pub(crate) heads: Vec<Mode>,
    pub(crate) body: Vec<Mode>,
    /// Modes that serve as a head if they are a target's, and otherwise in bodies.
    pub(crate) either: Vec<Mode>,
    /// Pairs of a target and a predicate that it may call. If a target has none, it may call any.
    pub(crate) determinations: Vec<(Functor, Functor)>,
    /// The predicates that compute their own constants from all the examples.
    pub(crate) lazy: Vec<Functor>,
    /// The types whose values may stand as constants.
    pub(crate) constant_types: Vec<Symbol>,
    pub(crate) arithmetic: Arithmetic,
    /// Whether a head variable may be missing from the body at no cost.
    pub(crate) non_datalog: bool,
}

impl Bias {
    /// Whether it says what bodies may hold. If not, they may hold anything.
    pub(crate) fn declares_body(&self) -> bool {
        !self.body.is_empty() || !self.either.is_empty() || self.arithmetic.bounds
    }
}
