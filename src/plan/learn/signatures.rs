//! Types for domains that declare none, and say what an object is by unary facts that never change.

use super::lesson::Lesson;
use crate::collections::HashMap;
use crate::plan::domain::Domain;
use crate::plan::literal::{Fact, Literal};

/// For each predicate and position, the fixed unary predicates of every object that the lessons put there.
pub(super) struct Signatures(HashMap<(usize, usize), Vec<usize>>);

impl Signatures {
    pub fn new(domain: &Domain, lessons: &[Lesson]) -> Self {
        let (fluents, fixed): (Vec<_>, Vec<_>) =
            domain.relations().partition(|&found| domain.is_fluent(found));
        let kinds: Vec<_> = fixed.into_iter().filter(|&kind| domain.arity(kind) == 1).collect();
        let mut signatures = HashMap::default();
        for Lesson { problem, actions, .. } in lessons {
            let start = fluents.iter().flat_map(|&fluent| problem.start.facts(fluent));
            for fact in start.chain(actions.iter().flat_map(|action| domain.effects(action))) {
                for (position, &object) in fact.args.iter().enumerate() {
                    let kinds = signatures.entry((fact.predicate, position)).or_insert_with(|| kinds.clone());
                    kinds.retain(|&kind| problem.start.holds(&Fact::new(kind, [object])));
                }
            }
        }
        Self(signatures)
    }

    /// What has been true of the arguments of an atom whenever it was.
    pub fn implied_by(&self, atom: &Literal) -> impl Iterator<Item = Literal> {
        atom.args.iter().enumerate().filter(|_| atom.positive).flat_map(|(position, &arg)| {
            let kinds = self.0.get(&(atom.predicate, position)).into_iter().flatten();
            kinds.map(move |&kind| Literal::new(kind, [arg]))
        })
    }
}
