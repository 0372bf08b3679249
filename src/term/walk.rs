//! Traversals of terms. None uses the native stack, so a term can be any depth.

use std::cmp::Ordering;
use std::convert::Infallible;

use super::{Number, Symbol, Term, Terms, View};
use crate::collections::{HashSet, IndexSet};

/// What one seed of [`Terms::unfold`] grows into.
pub(crate) enum Unfolded {
    /// A finished term.
    Leaf(Term),
    /// A compound term, whose arguments grow from the seeds that the step pushed.
    Node(Symbol),
}

impl Terms {
    /// Builds a term from the top down, visiting seeds in pre-order.
    pub(crate) fn try_unfold<S, E>(
        &mut self,
        seed: S,
        mut step: impl FnMut(&mut Self, S, &mut Vec<S>) -> Result<Unfolded, E>,
    ) -> Result<Term, E> {
        let mut seeds = vec![];
        let mut built = vec![];
        // Unfinished nodes: the name, and where the node's part of `seeds` and of `built` starts.
        let mut open: Vec<(Symbol, usize, usize)> = vec![];
        let mut next = Some(seed);
        while let Some(seed) = next {
            let first_child = seeds.len();
            match step(self, seed, &mut seeds)? {
                Unfolded::Leaf(term) if open.is_empty() => return Ok(term),
                Unfolded::Leaf(term) => built.push(term),
                Unfolded::Node(name) => {
                    seeds[first_child..].reverse();
                    open.push((name, first_child, built.len()));
                }
            }
            while let Some((name, _, first_arg)) = open.pop_if(|node| node.1 == seeds.len()) {
                let term = self.compound(name, &built[first_arg..]);
                built.truncate(first_arg);
                built.push(term);
            }
            next = seeds.pop();
        }
        Ok(built[0])
    }

    /// [`Self::try_unfold`] with a step that cannot fail.
    pub(crate) fn unfold<S>(
        &mut self,
        seed: S,
        mut step: impl FnMut(&mut Self, S, &mut Vec<S>) -> Unfolded,
    ) -> Term {
        let Ok(term) =
            self.try_unfold(seed, |terms, seed, seeds| Ok::<_, Infallible>(step(terms, seed, seeds)));
        term
    }

    /// Replaces each variable by what `replace` gives for its number, from left to right.
    pub fn map_variables(&mut self, term: Term, mut replace: impl FnMut(&mut Self, usize) -> Term) -> Term {
        self.unfold(term, |terms, term, children| match terms.view(term) {
            View::Var(number) => Unfolded::Leaf(replace(terms, number)),
            View::Compound(name, args) if !term.is_ground() => {
                children.extend_from_slice(args);
                Unfolded::Node(name)
            }
            _ => Unfolded::Leaf(term),
        })
    }

    /// The term with each argument replaced.
    pub(crate) fn try_map_args<E>(
        &mut self,
        term: Term,
        mut replace: impl FnMut(&mut Self, Term) -> Result<Term, E>,
    ) -> Result<Term, E> {
        let Some((name, mut args)) = self.parts(term).map(|(name, args)| (name, args.to_vec())) else {
            return Ok(term);
        };
        for arg in &mut args {
            *arg = replace(self, *arg)?;
        }
        Ok(self.compound(name, &args))
    }

    /// Numbers the variables from zero in order of appearance, which makes variants equal.
    pub fn renumber(&mut self, term: Term) -> Term {
        let mut seen = IndexSet::default();
        self.map_variables(term, |_, number| Term::var(seen.insert_full(number).0))
    }

    /// Replaces each variable with a constant of its own that this store has never held.
    pub fn freeze(&mut self, term: Term) -> Term {
        let mut seen = IndexSet::default();
        let mut constants = vec![];
        self.map_variables(term, |terms, number| {
            let (index, new) = seen.insert_full(number);
            if new {
                constants.push(Term::atom(terms.fresh_symbol("sk")));
            }
            constants[index]
        })
    }

    /// Every subterm, with repeats, in pre-order.
    pub fn subterms(&self, term: Term) -> impl Iterator<Item = Term> {
        let mut stack = vec![term];
        std::iter::from_fn(move || {
            let term = stack.pop()?;
            stack.extend(self.args(term).iter().rev());
            Some(term)
        })
    }

    /// The numbers of the distinct variables, in order of appearance.
    pub fn variables(&self, term: Term) -> Vec<usize> {
        let mut variables = vec![];
        let mut seen = HashSet::default();
        let mut stack = vec![term];
        while let Some(term) = stack.pop() {
            if !term.is_ground() && seen.insert(term) {
                variables.extend(term.as_var());
                stack.extend(self.args(term).iter().rev());
            }
        }
        variables
    }

    /// One more than the highest variable number, or zero for a ground term.
    pub fn variable_bound(&self, term: Term) -> usize {
        if term.is_ground() { 0 } else { self.variables(term).into_iter().max().map_or(0, |max| max + 1) }
    }

    /// The operands of a nest of one binary operator, such as the goals of `(a, b), c`.
    pub fn operands(&self, operator: Symbol, term: Term) -> Vec<Term> {
        let mut operands = vec![];
        let mut stack = vec![term];
        while let Some(term) = stack.pop() {
            match self.parts(term) {
                Some((name, &[left, right])) if name == operator => stack.extend([right, left]),
                _ => operands.push(term),
            }
        }
        operands
    }

    /// The goals joined by commas, or `true` if there are none.
    pub fn conjunction(&mut self, goals: &[Term]) -> Term {
        let join = |rest, goal| self.compound(Symbol::COMMA, &[goal, rest]);
        goals.iter().copied().rev().reduce(join).unwrap_or(Term::atom(Symbol::TRUE))
    }

    /// Prolog's standard order of terms, with variables ordered by number.
    pub fn compare(&self, mut left: Term, mut right: Term) -> Ordering {
        let rank = |view: View| match view {
            View::Var(_) => 0,
            View::Number(_) => 1,
            View::String(_) => 2,
            View::Atom(Symbol::NIL) => 3,
            View::Atom(_) => 4,
            View::Compound(..) => 5,
        };
        // Equal terms share a handle, so the first pair of arguments that differ decides.
        while left != right {
            return match (self.view(left), self.view(right)) {
                (View::Var(a), View::Var(b)) => a.cmp(&b),
                (View::Number(Number::Int(a)), View::Number(Number::Int(b))) => a.cmp(&b),
                (View::Number(a), View::Number(b)) => {
                    let is_int = |number| matches!(number, Number::Int(_));
                    a.to_f64().total_cmp(&b.to_f64()).then(is_int(a).cmp(&is_int(b)))
                }
                (View::String(a), View::String(b)) => a.cmp(b),
                (View::Atom(a), View::Atom(b)) if a != Symbol::NIL && b != Symbol::NIL => {
                    self.name(a).cmp(self.name(b))
                }
                (View::Compound(f, xs), View::Compound(g, ys)) => {
                    let outer = xs.len().cmp(&ys.len()).then_with(|| self.name(f).cmp(self.name(g)));
                    match xs.iter().zip(ys).find(|(x, y)| x != y) {
                        Some(pair) if outer.is_eq() => {
                            (left, right) = (*pair.0, *pair.1);
                            continue;
                        }
                        _ => outer.then(f.cmp(&g)),
                    }
                }
                (a, b) => rank(a).cmp(&rank(b)),
            };
        }
        Ordering::Equal
    }
}
