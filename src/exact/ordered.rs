//! Learning ordered trees and forests by least general generalisation.

use super::interview::{Interview, conduct, contradiction};
use super::{Generalizer, Unfinished, learn_forest};
use crate::oracle::{Contradiction, EquivalenceOracle, OracleError, SubsetOracle};
use crate::pattern::{Semantics, lgg};
use crate::term::{Term, Terms};

/// Identifies one ordered pattern, or the empty forest, by equivalence queries alone.
///
/// With counterexamples of up to f nodes, it asks at most f + 2.
pub fn learn_ordered_tree(
    terms: &mut Terms,
    teacher: &mut impl EquivalenceOracle,
) -> Result<Vec<Term>, Unfinished> {
    conduct(terms, teacher, Semantics::Ordered, |terms, teacher, forest| {
        while let Some(found) = teacher.disagreement(terms, forest)? {
            if !found.positive {
                return Err(contradiction(terms, Contradiction::NotOnePattern, found.instance));
            }
            *forest = vec![forest.first().map_or(found.instance, |&tree| lgg(terms, tree, found.instance))];
        }
        Ok(())
    })
}

/// Identifies a forest of ordered patterns by equivalence and subset queries.
///
/// For k trees and counterexamples of up to f nodes, it asks at most k(f + 1) + 1 equivalence queries, and k
/// subset queries after each.
pub fn learn_ordered_forest(
    terms: &mut Terms,
    teacher: &mut (impl EquivalenceOracle + SubsetOracle),
) -> Result<Vec<Term>, Unfinished> {
    learn_forest(terms, &mut Interview::new(teacher, Semantics::Ordered), &mut Ordered)
}

struct Ordered;

impl<T> Generalizer<Term, T> for Ordered {
    fn merge(&mut self, terms: &mut Terms, pattern: &Term, example: &Term) -> Term {
        lgg(terms, *pattern, *example)
    }

    fn reduce(&mut self, _: &mut Terms, _: &mut T, pattern: Term) -> Result<Term, OracleError> {
        Ok(pattern)
    }
}
