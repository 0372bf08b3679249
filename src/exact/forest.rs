//! The Reddy–Tadepalli loop, for any kind of pattern that has a least general generalisation.

use crate::oracle::{Contradiction, Counterexample, EquivalenceOracle, OracleError, SubsetOracle};
use crate::term::{Term, Terms};

/// A run that stopped before the teacher accepted its hypothesis.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct Unfinished<P = Term> {
    /// Why it stopped.
    pub cause: OracleError,
    /// The forest learned so far.
    pub hypothesis: Vec<P>,
}

/// How patterns of type `P` generalise, with the help of a teacher of type `T`.
pub(crate) trait Generalizer<P, T> {
    /// The least general pattern that covers both.
    fn merge(&mut self, terms: &mut Terms, pattern: &P, example: &P) -> P;

    /// Drops what the teacher does not need from a pattern that it has accepted.
    fn reduce(&mut self, terms: &mut Terms, teacher: &mut T, pattern: P) -> Result<P, OracleError>;

    /// The pattern that starts a new tree, from an example that merges with no other.
    fn start(&mut self, _terms: &mut Terms, _teacher: &mut T, example: P) -> Result<P, OracleError> {
        Ok(example)
    }
}

/// Merges each counterexample into the first tree with which the teacher accepts it, or starts a new one.
pub(crate) fn learn_forest<P: PartialEq, T: EquivalenceOracle<P> + SubsetOracle<P>>(
    terms: &mut Terms,
    teacher: &mut T,
    generalizer: &mut impl Generalizer<P, T>,
) -> Result<Vec<P>, Unfinished<P>> {
    let mut forest = vec![];
    let mut run = || {
        'counterexamples: while let Some(found) = teacher.counterexample(terms, &forest)? {
            let Counterexample { instance, positive: true } = found else {
                return Err(Contradiction::NoProgress.into());
            };
            for tree in &mut forest {
                let merged = generalizer.merge(terms, tree, &instance);
                if teacher.subset(terms, &merged)? {
                    let reduced = generalizer.reduce(terms, teacher, merged)?;
                    if reduced == *tree {
                        return Err(Contradiction::NoProgress.into());
                    }
                    *tree = reduced;
                    continue 'counterexamples;
                }
            }
            let tree = generalizer.start(terms, teacher, instance)?;
            if forest.contains(&tree) {
                return Err(Contradiction::NoProgress.into());
            }
            forest.push(tree);
        }
        Ok(())
    };
    match run() {
        Ok(()) => Ok(forest),
        Err(cause) => Err(Unfinished { cause, hypothesis: forest }),
    }
}
