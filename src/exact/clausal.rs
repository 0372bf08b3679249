//! Learning forests of clausal trees.

use super::halving::minimize;
use super::interview::Interview;
use super::{Generalizer, Unfinished, learn_forest};
use crate::collections::IndexSet;
use crate::oracle::{EquivalenceOracle, OracleError, SubsetOracle};
use crate::pattern::{Semantics, compact_product};
use crate::term::{Term, Terms};

/// A guess at how many literals a clause needs, before anything is known of it.
const TYPICAL_LITERALS: usize = 4;

/// Reddy and Tadepalli's learner: identifies a forest of clausal trees by equivalence and subset queries.
///
/// It never holds more trees than the target has, and asks polynomially many queries.
pub fn learn_clausal_forest(
    terms: &mut Terms,
    teacher: &mut (impl EquivalenceOracle + SubsetOracle),
) -> Result<Vec<Term>, Unfinished> {
    learn_forest(terms, &mut Interview::new(teacher, Semantics::Clausal), &mut Clausal { expected: 0 })
}

struct Clausal {
    /// How many literals the next reduction is likely to keep.
    expected: usize,
}

impl<T: SubsetOracle> Generalizer<Term, T> for Clausal {
    fn merge(&mut self, terms: &mut Terms, pattern: &Term, example: &Term) -> Term {
        self.expected = terms.args(*pattern).len();
        compact_product(terms, *pattern, *example)
    }

    fn reduce(&mut self, terms: &mut Terms, teacher: &mut T, tree: Term) -> Result<Term, OracleError> {
        let Some((root, literals)) = terms.parts(tree) else { return Ok(tree) };
        let literals = Vec::from_iter(literals.iter().copied().collect::<IndexSet<_>>());
        let needed = minimize(&literals, self.expected, |literals| {
            let shorter = terms.compound(root, literals);
            teacher.subset(terms, &shorter)
        })?;
        let tree = terms.compound(root, &needed);
        Ok(terms.renumber(tree))
    }

    /// Reducing an example costs less than reducing its square, the first product, would.
    fn start(&mut self, terms: &mut Terms, teacher: &mut T, example: Term) -> Result<Term, OracleError> {
        self.expected = TYPICAL_LITERALS;
        self.reduce(terms, teacher, example)
    }
}
