//! θ-subsumption as constraint satisfaction.
//!
//! The variables of the general clause range over the terms of the specific one. Each general literal is
//! a constraint, whose allowed tuples come from the specific literals that it matches.

mod solver;
mod table;

use std::borrow::Cow;

use self::solver::{Constraint, Network};
use self::table::Table;
use crate::collections::{IndexMap, IndexSet};
use crate::term::{Functor, Substitution, Symbol, Term, Terms};
use crate::{Budget, Unknown};

/// The substitution that maps each literal of `general` onto one of `specific`, if there is one.
///
/// Both are clausal trees. The variables of `specific` count as constants. To test a clause many times,
/// prepare it once as a [`General`] or a [`Specific`].
pub fn subsumes(
    terms: &Terms,
    general: Term,
    specific: Term,
    budget: &Budget,
) -> Result<Option<Substitution>, Unknown> {
    General::new(terms, general).subsumes(terms, &Specific::new(terms, specific), budget)
}

/// A clausal tree, indexed to be the specific side of subsumption tests.
#[derive(Clone, Debug)]
pub struct Specific {
    tree: Term,
    /// The arguments of the literals. Tables and domains refer to them by position.
    values: IndexSet<Term>,
    predicates: IndexMap<Option<Functor>, (Vec<Term>, Table)>,
}

impl Specific {
    /// Indexes a clausal tree.
    pub fn new(terms: &Terms, tree: Term) -> Self {
        let mut values = IndexSet::default();
        let mut groups: IndexMap<Option<Functor>, (Vec<Term>, Vec<u32>)> = IndexMap::default();
        for &literal in terms.args(tree) {
            let (literals, tuples) = groups.entry(terms.functor(literal)).or_default();
            literals.push(literal);
            tuples.extend(terms.args(literal).iter().map(|&arg| values.insert_full(arg).0 as u32));
        }
        let predicates = groups.into_iter().map(|(functor, (literals, tuples))| {
            let arity = functor.map_or(0, |functor| functor.arity);
            (functor, (literals, Table::new(arity, tuples, values.len())))
        });
        Self { tree, predicates: predicates.collect(), values }
    }
}

/// One literal of a general clause.
#[derive(Clone, Debug)]
struct Literal {
    term: Term,
    /// Its predicate, as a position in [`General::predicates`].
    predicate: usize,
    /// Its distinct variables, in order, as positions in [`General::variables`].
    scope: Vec<u32>,
    /// Whether its arguments are distinct variables, so that its predicate's own table serves it.
    plain: bool,
}

/// A clausal tree, compiled to be the general side of subsumption tests.
#[derive(Clone, Debug)]
pub struct General {
    tree: Term,
    variables: IndexSet<usize>,
    predicates: IndexSet<Option<Functor>>,
    literals: Vec<Literal>,
    network: Network,
}

impl General {
    /// Compiles a clausal tree.
    pub fn new(terms: &Terms, tree: Term) -> Self {
        let (mut variables, mut predicates) = (IndexSet::default(), IndexSet::default());
        let distinct: IndexSet<Term> = terms.args(tree).iter().copied().collect();
        let compile = |term| {
            let own = terms.variables(term);
            let args = terms.args(term);
            let plain =
                term.is_compound() && args.len() == own.len() && args.iter().all(|a| a.as_var().is_some());
            let scope = own.into_iter().map(|variable| variables.insert_full(variable).0 as u32).collect();
            Literal { term, predicate: predicates.insert_full(terms.functor(term)).0, scope, plain }
        };
        let literals: Vec<_> = distinct.into_iter().map(compile).collect();
        let network = Network::new(variables.len(), literals.iter().map(|literal| &literal.scope[..]));
        Self { tree, variables, predicates, literals, network }
    }

    /// The substitution by which this clause subsumes `specific`, if there is one.
    pub fn subsumes(
        &self,
        terms: &Terms,
        specific: &Specific,
        budget: &Budget,
    ) -> Result<Option<Substitution>, Unknown> {
        self.solve(terms, specific, None, budget)
    }

    /// As [`Self::subsumes`], but as if `specific` lacked one literal.
    pub(super) fn subsumes_without(
        &self,
        terms: &Terms,
        specific: &Specific,
        literal: Term,
        budget: &Budget,
    ) -> Result<Option<Substitution>, Unknown> {
        self.solve(terms, specific, Some(literal), budget)
    }

    fn solve(
        &self,
        terms: &Terms,
        specific: &Specific,
        without: Option<Term>,
        budget: &Budget,
    ) -> Result<Option<Substitution>, Unknown> {
        let label = |tree| terms.parts(tree).map(|(name, _): (Symbol, _)| name);
        if label(self.tree).is_none() {
            return Ok(Substitution::matching(terms, self.tree, specific.tree));
        }
        if label(self.tree) != label(specific.tree) {
            return Ok(None);
        }
        let groups: Vec<_> = self.predicates.iter().map(|functor| specific.predicates.get(functor)).collect();
        let thinned = without.and_then(|without| {
            let functor = terms.functor(without);
            let (literals, table) = specific.predicates.get(&functor)?;
            let row = literals.iter().position(|&literal| literal == without)?;
            Some((self.predicates.get_index_of(&functor)?, table.without(row, specific.values.len())))
        });
        // Values nested inside the specific clause's arguments are numbered only when a literal needs them.
        let mut nested = IndexSet::default();
        let mut constraints = Vec::with_capacity(self.literals.len());
        for literal in &self.literals {
            let candidates = match groups[literal.predicate] {
                _ if literal.term.as_var().is_some() => terms.args(specific.tree),
                None => return Ok(None),
                Some((_, table)) if literal.plain => {
                    let thinned = thinned.as_ref().filter(|thinned| thinned.0 == literal.predicate);
                    let table = Cow::Borrowed(thinned.map_or(table, |thinned| &thinned.1));
                    constraints.push(Constraint { scope: &literal.scope, table });
                    continue;
                }
                Some((literals, _)) => literals,
            };
            budget.deadline.check()?;
            let (mut tuples, mut matched) = (vec![], false);
            let candidates = candidates.iter().filter(|&&candidate| Some(candidate) != without);
            for theta in
                candidates.filter_map(|&candidate| Substitution::matching(terms, literal.term, candidate))
            {
                matched = true;
                tuples.extend(theta.iter().map(|(_, value)| {
                    let known = specific.values.get_index_of(&value);
                    known.unwrap_or_else(|| specific.values.len() + nested.insert_full(value).0) as u32
                }));
            }
            if !matched {
                return Ok(None);
            }
            let table = Table::new(literal.scope.len(), tuples, specific.values.len() + nested.len());
            constraints.push(Constraint { scope: &literal.scope, table: Cow::Owned(table) });
        }
        let known = specific.values.len();
        let value = |index: usize| if index < known { specific.values[index] } else { nested[index - known] };
        let solution = self.network.solve(&constraints, known + nested.len(), budget)?;
        Ok(solution
            .map(|solution| self.variables.iter().copied().zip(solution.into_iter().map(value)).collect()))
    }
}
