//! θ-subsumption as constraint satisfaction.
//!
//! The variables of the general clause range over the terms of the specific one. Each general literal is
//! a constraint, whose allowed tuples come from the specific literals that it fits.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::general::{Argument, Literal};
use super::solver::{self, Constraint};
use super::table::Table;
use super::{General, Specific};
use crate::collections::{IndexMap, IndexSet};
use crate::term::{Functor, Term, Terms};
use crate::{Meter, Unknown};

/// The most values in all the tables that are made for one test.
const MAX_CELLS: usize = 1 << 26;

/// A table for each relation of a specific clause.
#[derive(Clone, Debug)]
pub(super) struct Tables {
    /// The arguments of the literals. Tables and domains refer to them by position.
    values: IndexSet<Term>,
    relations: Vec<Table>,
}

impl Tables {
    fn of<'a>(terms: &Terms, specific: &'a Specific) -> &'a Self {
        specific.tables.get_or_init(|| {
            let mut values = IndexSet::default();
            let mut number = |literals: &[Term]| {
                let args = literals.iter().flat_map(|&literal| terms.args(literal));
                Vec::from_iter(args.map(|&arg| values.insert_full(arg).0 as u32))
            };
            let tuples =
                Vec::from_iter(specific.relations.values().map(|relation| number(&relation.literals)));
            let table = |(tuples, functor): (_, &Functor)| Table::new(functor.arity, tuples, values.len());
            Self { relations: tuples.into_iter().zip(specific.relations.keys()).map(table).collect(), values }
        })
    }
}

/// The literals of a general clause, grouped so that those which differ only in their variables share a table.
#[derive(Clone, Debug)]
pub(super) struct Shapes {
    /// The first literal of each shape.
    firsts: Vec<usize>,
    of_literal: Vec<usize>,
}

impl Shapes {
    fn of(general: &General) -> &Self {
        general.shapes.get_or_init(|| {
            let (mut shapes, mut places) = (IndexMap::default(), vec![0; general.variables.len()]);
            let shape = |(index, literal): (usize, &Literal)| {
                literal
                    .scope
                    .iter()
                    .zip(0..)
                    .for_each(|(&variable, place)| places[variable as usize] = place);
                let local = |&arg: &Argument| match arg {
                    Argument::Variable(variable) => Argument::Variable(places[variable as usize]),
                    Argument::Nested(_) => Argument::Nested(literal.term),
                    Argument::Ground(_) => arg,
                };
                let args: SmallVec<[_; 4]> = literal.args.iter().map(local).collect();
                let constant = Some(literal.term).filter(|_| literal.scope.is_empty());
                let entry = shapes.entry((literal.functor, args, constant));
                let shape = entry.index();
                entry.or_insert(index);
                shape
            };
            let of_literal = general.literals.iter().enumerate().map(shape).collect();
            Self { firsts: shapes.into_values().collect(), of_literal }
        })
    }
}

/// Whether a literal's arguments are distinct variables, so that its relation's own table serves it.
fn is_plain(literal: &Literal) -> bool {
    literal.term.is_compound()
        && literal.args.len() == literal.scope.len()
        && literal.args.iter().all(|arg| matches!(arg, Argument::Variable(_)))
}

/// Roughly the steps of backtracking that cost as much as setting up the solver.
pub(super) fn cost(terms: &Terms, general: &General, specific: &Specific) -> u64 {
    let tables = Tables::of(terms, specific);
    let cost = |literal: &Literal| match literal.functor.map(|functor| specific.relations.get_full(&functor))
    {
        Some(Some((index, ..))) if is_plain(literal) => tables.relations[index].cost(),
        Some(Some((.., relation))) => relation.literals.len(),
        _ => specific.literals.len(),
    };
    let rows: u64 =
        general.literals.iter().map(|literal| (cost(literal) + tables.values.len() / 64) as u64).sum();
    // Allocation weighs on a small network. A large one reads about four rows in the time of a step.
    rows.min(256 + rows / 4)
}

/// A value for each variable of `general`, by which it subsumes `specific`.
pub(super) fn solve(
    terms: &Terms,
    general: &General,
    specific: &Specific,
    meter: &Meter,
) -> Result<Option<Vec<Term>>, Unknown> {
    let (shapes, Tables { values, relations }) = (Shapes::of(general), Tables::of(terms, specific));
    // Values that lie inside the specific clause's arguments are numbered only when a literal needs them.
    let mut nested = IndexSet::default();
    let (mut tables, mut cells) = (Vec::with_capacity(shapes.firsts.len()), 0);
    for literal in shapes.firsts.iter().map(|&first| &general.literals[first]) {
        let relation = literal.functor.and_then(|functor| specific.relations.get_index_of(&functor));
        if let Some(relation) = relation.filter(|_| is_plain(literal)) {
            tables.push(Cow::Borrowed(&relations[relation]));
            continue;
        }
        let Some(tuples) = tuples(terms, general, literal, specific, meter)? else { return Ok(None) };
        cells += tuples.len();
        if cells > MAX_CELLS {
            return Err(Unknown::TooLarge("the literals fit each other in over 64 million ways"));
        }
        let number = |value| {
            values.get_index_of(&value).unwrap_or_else(|| values.len() + nested.insert_full(value).0) as u32
        };
        let tuples = tuples.into_iter().map(number).collect();
        tables.push(Cow::Owned(Table::new(literal.scope.len(), tuples, values.len() + nested.len())));
    }
    let constraints = general.literals.iter().zip(&shapes.of_literal);
    let constraints = Vec::from_iter(
        constraints.map(|(literal, &shape)| Constraint { scope: &literal.scope, table: &tables[shape] }),
    );
    let solution = solver::solve(&general.uses, &constraints, values.len() + nested.len(), meter)?;
    let value = |index: usize| *values.get_index(index).unwrap_or_else(|| &nested[index - values.len()]);
    Ok(solution.map(|solution| solution.into_iter().map(value).collect()))
}

/// The values of the literal's scope for each target that it fits, end to end, unless it fits none.
fn tuples(
    terms: &Terms,
    general: &General,
    literal: &Literal,
    specific: &Specific,
    meter: &Meter,
) -> Result<Option<Vec<Term>>, Unknown> {
    let candidates = specific.candidates(terms, literal, |_| None);
    meter.charge(candidates.len() * (1 + literal.args.len()))?;
    let (mut tuples, mut fitted) = (vec![], false);
    // Variables are met in the order of the scope.
    let mut bound = IndexMap::default();
    for &target in candidates {
        bound.clear();
        if general
            .fits(terms, literal, target, |variable, value| *bound.entry(variable).or_insert(value) == value)
        {
            tuples.extend(bound.values());
            fitted = true;
        }
    }
    Ok(fitted.then_some(tuples))
}
