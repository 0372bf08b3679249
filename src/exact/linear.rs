//! Learning onto forests without repeated variables.

use super::Unfinished;
use super::draft::Draft;
use super::interview::conduct;
use crate::oracle::{EquivalenceOracle, SubsetOracle};
use crate::pattern::Semantics;
use crate::term::{Term, Terms};

/// Identifies a forest of onto patterns in which no variable is repeated.
///
/// For k trees of N nodes in all, it asks at most k + 1 equivalence queries and N subset queries.
pub fn learn_linear_forest(
    terms: &mut Terms,
    teacher: &mut (impl EquivalenceOracle + SubsetOracle),
) -> Result<Vec<Term>, Unfinished> {
    conduct(terms, teacher, Semantics::Onto, |terms, teacher, forest| {
        while let Some(found) = teacher.counterexample(terms, forest)? {
            let mut draft = Draft::new(terms, found.instance);
            let mut stack = vec![0];
            while let Some(node) = stack.pop() {
                let label = draft[node].label;
                draft[node].label = draft.new_variable();
                let pattern = draft.to_term(terms);
                if !teacher.subset(terms, &pattern)? {
                    draft[node].label = label;
                    stack.extend(draft[node].children.iter().rev());
                }
            }
            forest.push(draft.to_term(terms));
        }
        Ok(())
    })
}
