//! Testing that the teacher's classes are those of a congruence.

use rand::RngExt;

use super::{Congruence, CongruenceError};
use crate::collections::HashSet;
use crate::oracle::ClassOracle;
use crate::random::seeded;
use crate::term::{Term, Terms};

/// A tree that took more random steps than this to build is not built upon.
const MOST_STEPS: usize = 24;

/// A tree whose class is known, and the random steps that it took to build.
#[derive(Clone, Copy)]
struct Sample {
    tree: Term,
    class: usize,
    steps: usize,
}

impl Congruence {
    /// Asks about up to `trials` random deeper trees, and gives the number asked.
    ///
    /// Each tree's arguments have known classes, so an unexpected answer is a witness that the teacher is no
    /// congruence.
    pub(super) fn verify(
        &self,
        terms: &mut Terms,
        teacher: &mut impl ClassOracle,
        trials: usize,
        seed: u64,
    ) -> Result<usize, CongruenceError> {
        let mut random = seeded(seed);
        let mut below = |bound: usize| random.random_range(0..bound as u32) as usize;
        let symbols =
            Vec::from_iter((0..self.signature.len()).filter(|&symbol| self.signature.arity(symbol) > 0));
        let mut passed: Vec<Sample> = vec![];
        let mut asked = HashSet::default();
        for _ in (0..trials).take_while(|_| !symbols.is_empty()) {
            let symbol = symbols[below(symbols.len())];
            let argument = |_| match (below(2), below(self.queries.len())) {
                (0, _) if !passed.is_empty() => passed[passed.len() - 1 - below(passed.len().min(4))],
                (_, query) => Sample { tree: self.queries[query].tree, class: self.class(query), steps: 0 },
            };
            let args = Vec::from_iter((0..self.signature.arity(symbol)).map(argument));
            let tree = self.signature.apply(terms, symbol, &Vec::from_iter(args.iter().map(|arg| arg.tree)));
            let query = self.lookup(symbol, args.iter().map(|arg| arg.class));
            let (twin, class) = (self.queries[query].tree, self.class(query));
            if tree == twin || !asked.insert(tree) {
                continue;
            }
            let name = teacher.class(terms, tree)?;
            if name != self.names[class] {
                let [a, b, x, y] = [tree, twin, name, self.names[class]].map(|term| terms.display(term));
                let explanation =
                    format!("{a} is in class {x} and {b} in class {y}, yet their arguments are congruent");
                return Err(CongruenceError::Violated { witness: [tree, twin], explanation });
            }
            let steps = 1 + args.iter().map(|arg| arg.steps).sum::<usize>();
            passed.extend((steps <= MOST_STEPS).then_some(Sample { tree, class, steps }));
        }
        Ok(asked.len())
    }
}
