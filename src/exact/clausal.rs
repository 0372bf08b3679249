//! Learning forests of clausal trees.

use super::{Generalizer, Unfinished, learn_forest};
use crate::oracle::{EquivalenceOracle, OracleError, SubsetOracle};
use crate::pattern::product_lgg;
use crate::term::{Term, Terms};

/// Reddy and Tadepalli's learner: identifies a forest of clausal trees by equivalence and subset queries.
pub fn learn_clausal_forest(
    terms: &mut Terms,
    teacher: &mut (impl EquivalenceOracle + SubsetOracle),
) -> Result<Vec<Term>, Unfinished> {
    learn_forest(terms, teacher, &mut Clausal)
}

struct Clausal;

impl<T: SubsetOracle> Generalizer<Term, T> for Clausal {
    fn merge(&mut self, terms: &mut Terms, pattern: &Term, example: &Term) -> Term {
        product_lgg(terms, *pattern, *example)
    }

    /// Tries deleting each literal once, from left to right.
    fn reduce(&mut self, terms: &mut Terms, teacher: &mut T, mut tree: Term) -> Result<Term, OracleError> {
        let mut next = 0;
        while let Some((root, literals)) = terms.parts(tree).filter(|(_, literals)| next < literals.len()) {
            let shorter = [&literals[..next], &literals[next + 1..]].concat();
            let shorter = terms.compound(root, &shorter);
            if teacher.subset(terms, &shorter)? {
                tree = shorter;
            } else {
                next += 1;
            }
        }
        Ok(terms.renumber(tree))
    }
}
