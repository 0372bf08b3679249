//! The general side of a subsumption test.

use std::sync::OnceLock;

use smallvec::SmallVec;

use super::network::Shapes;
use super::solver::Uses;
use crate::collections::IndexSet;
use crate::pattern::label;
use crate::term::{Functor, Term, Terms};

/// An argument of a literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Argument {
    Ground(Term),
    /// A position in [`General::variables`].
    Variable(u32),
    /// A compound term with variables.
    Nested(Term),
}

#[derive(Clone, Debug)]
pub(super) struct Literal {
    pub term: Term,
    pub(super) functor: Option<Functor>,
    pub(super) args: SmallVec<[Argument; 4]>,
    /// Its distinct variables, in order, as positions in [`General::variables`].
    pub scope: SmallVec<[u32; 4]>,
}

/// A clausal tree, compiled to be the general side of subsumption tests.
#[derive(Clone, Debug)]
pub struct General {
    pub(super) root: Term,
    pub(super) variables: IndexSet<usize>,
    pub(super) literals: Vec<Literal>,
    /// For each variable, the literals that hold it, and its place in the scope of each.
    pub(super) uses: Vec<Uses>,
    pub(super) shapes: OnceLock<Shapes>,
}

impl General {
    /// Compiles a clausal tree.
    pub fn new(terms: &Terms, tree: Term) -> Self {
        let distinct: IndexSet<Term> = terms.args(tree).iter().copied().collect();
        Self::of(terms, label(terms, tree), distinct, |_| false)
    }

    /// Compiles distinct literals, in which the variables that `is_fixed` accepts stand for themselves.
    pub(super) fn of(
        terms: &Terms,
        root: Term,
        literals: impl IntoIterator<Item = Term>,
        is_fixed: impl Fn(usize) -> bool,
    ) -> Self {
        let mut variables = IndexSet::from_iter(root.as_var());
        let mut uses: Vec<Uses> = vec![];
        let compile = |(index, term): (usize, Term)| {
            let mut scope = SmallVec::new();
            let mut number = |variable| {
                let (position, index) = (variables.insert_full(variable).0, index as u32);
                uses.resize(variables.len(), SmallVec::new());
                if uses[position].last().is_none_or(|&(last, _)| last != index) {
                    uses[position].push((index, scope.len() as u32));
                    scope.push(position as u32);
                }
                position as u32
            };
            term.as_var().filter(|&variable| !is_fixed(variable)).map(&mut number);
            let argument = |&arg: &Term| match arg.as_var() {
                Some(variable) if is_fixed(variable) => Argument::Ground(arg),
                Some(variable) => Argument::Variable(number(variable)),
                None if arg.is_ground() => Argument::Ground(arg),
                None => {
                    terms
                        .variables(arg)
                        .into_iter()
                        .filter(|&variable| !is_fixed(variable))
                        .for_each(|variable| _ = number(variable));
                    Argument::Nested(arg)
                }
            };
            let args = terms.args(term).iter().map(argument).collect();
            Literal { term, functor: terms.functor(term), args, scope }
        };
        let literals = literals.into_iter().enumerate().map(compile).collect();
        Self { root, variables, literals, uses, shapes: OnceLock::new() }
    }

    /// Whether `literal` fits `target`, which has its predicate, and `bind` accepts what each variable meets.
    #[inline]
    pub(super) fn fits(
        &self,
        terms: &Terms,
        literal: &Literal,
        target: Term,
        mut bind: impl FnMut(usize, Term) -> bool,
    ) -> bool {
        if literal.functor.is_none() {
            return literal
                .scope
                .first()
                .map_or(literal.term == target, |&whole| bind(whole as usize, target));
        }
        literal.args.iter().zip(terms.args(target)).all(|(&arg, &value)| match arg {
            Argument::Ground(term) => term == value,
            Argument::Variable(variable) => bind(variable as usize, value),
            Argument::Nested(pattern) => terms.matches(pattern, value, |number, value| {
                self.variables
                    .get_index_of(&number)
                    .map_or(value == Term::var(number), |variable| bind(variable, value))
            }),
        })
    }
}
