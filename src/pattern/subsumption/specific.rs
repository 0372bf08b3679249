//! The specific side of a subsumption test.

use std::sync::OnceLock;

use super::general::{Argument, Literal};
use super::network::Tables;
use crate::collections::IndexMap;
use crate::term::{Functor, Term, Terms};

/// So few literals are tried in turn, with no index.
const FEW: usize = 4;

/// A clausal tree, prepared to be the specific side of subsumption tests. Indexes are built on first use.
#[derive(Clone, Debug)]
pub struct Specific {
    pub(super) tree: Term,
    pub(super) literals: Vec<Term>,
    pub(super) relations: IndexMap<Functor, Relation>,
    pub(super) tables: OnceLock<Tables>,
}

/// The literals with one predicate.
#[derive(Clone, Debug, Default)]
pub(super) struct Relation {
    pub literals: Vec<Term>,
    columns: OnceLock<Vec<OnceLock<Column>>>,
}

/// A relation's literals in order of one argument, and that argument of each.
#[derive(Clone, Debug)]
struct Column {
    keys: Vec<Term>,
    literals: Vec<Term>,
}

impl Specific {
    /// Groups the literals of a clausal tree.
    pub fn new(terms: &Terms, tree: Term) -> Self {
        Self::of(terms, tree, terms.args(tree).to_vec())
    }

    /// The same, with these literals in place of the tree's own.
    pub(super) fn of(terms: &Terms, tree: Term, literals: Vec<Term>) -> Self {
        let mut relations: IndexMap<Functor, Relation> = IndexMap::default();
        for run in literals.chunk_by(|&a, &b| terms.functor(a) == terms.functor(b)) {
            if let Some(functor) = terms.functor(run[0]) {
                relations.entry(functor).or_default().literals.extend_from_slice(run);
            }
        }
        Self { tree, literals, relations, tables: OnceLock::new() }
    }

    /// The literals that `literal` may fit, given the values that some of its variables have.
    #[inline]
    pub(super) fn candidates(
        &self,
        terms: &Terms,
        literal: &Literal,
        value: impl Fn(usize) -> Option<Term>,
    ) -> &[Term] {
        let Some(functor) = literal.functor else { return &self.literals };
        let Some(relation) = self.relations.get(&functor) else { return &[] };
        let mut fewest = &relation.literals[..];
        for (column, &arg) in literal.args.iter().enumerate() {
            let key = match arg {
                _ if fewest.len() <= FEW => break,
                Argument::Ground(term) => Some(term),
                Argument::Variable(variable) => value(variable as usize),
                Argument::Nested(_) => None,
            };
            if let Some(key) = key {
                fewest =
                    std::cmp::min_by_key(fewest, relation.having(terms, column, key), |found| found.len());
            }
        }
        fewest
    }
}

impl Relation {
    /// The literals that have `key` as one argument, in their first order.
    #[inline]
    fn having(&self, terms: &Terms, column: usize, key: Term) -> &[Term] {
        let columns = self.columns.get_or_init(|| vec![OnceLock::new(); terms.args(self.literals[0]).len()]);
        let Column { keys, literals } = columns[column].get_or_init(|| {
            let mut rows =
                Vec::from_iter(self.literals.iter().map(|&literal| (terms.args(literal)[column], literal)));
            rows.sort_by_key(|&(key, _)| key);
            let (keys, literals) = rows.into_iter().unzip();
            Column { keys, literals }
        });
        &literals[keys.partition_point(|&other| other < key)..keys.partition_point(|&other| other <= key)]
    }
}
