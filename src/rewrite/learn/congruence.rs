//! Testing that the teacher's classes are those of a congruence.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{LearnError, Learned};
use crate::collections::HashSet;
use crate::oracle::ClassOracle;
use crate::term::{Term, Terms};

/// A tree that took more random steps than this to build is not built upon.
const MOST_STEPS: usize = 24;

impl Learned {
    /// Asks about up to `trials` random deeper trees, and gives the number asked.
    ///
    /// Each tree's arguments have known classes, so an unexpected answer is a witness that the teacher is no
    /// congruence. Passing proves nothing.
    pub fn verify(
        &self,
        terms: &mut Terms,
        teacher: &mut impl ClassOracle,
        trials: usize,
        seed: u64,
    ) -> Result<usize, LearnError> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut below = |bound: usize| random.random_range(0..bound as u32) as usize;
        let symbols =
            Vec::from_iter((0..self.signature.len()).filter(|&symbol| self.signature.arity(symbol) > 0));
        // Trees that have passed, each with its class and its steps.
        let mut passed: Vec<(Term, usize, usize)> = vec![];
        let mut asked = HashSet::default();
        for _ in (0..trials).take_while(|_| !symbols.is_empty()) {
            let symbol = symbols[below(symbols.len())];
            let argument = |_| match (below(2), below(self.queries.len())) {
                (0, _) if !passed.is_empty() => passed[passed.len() - 1 - below(passed.len().min(4))],
                (_, query) => (self.queries[query].tree, self.class(query), 0),
            };
            let args = Vec::from_iter((0..self.signature.arity(symbol)).map(argument));
            let tree = self.signature.apply(terms, symbol, &Vec::from_iter(args.iter().map(|arg| arg.0)));
            let query = self.lookup(symbol, args.iter().map(|arg| arg.1));
            let (twin, class) = (self.queries[query].tree, self.class(query));
            if tree == twin || !asked.insert(tree) {
                continue;
            }
            let name = teacher.class(terms, tree)?;
            if name != self.names[class] {
                let [a, b, x, y] = [tree, twin, name, self.names[class]].map(|term| terms.display(term));
                let explanation =
                    format!("{a} is in class {x} and {b} in class {y}, yet their arguments are congruent");
                return Err(LearnError::NoCongruence { witness: [tree, twin], explanation });
            }
            let steps = 1 + args.iter().map(|arg| arg.2).sum::<usize>();
            passed.extend((steps <= MOST_STEPS).then_some((tree, class, steps)));
        }
        Ok(asked.len())
    }
}
