//! Learning one onto pattern from above: grow its shape, then fuse its variables.

use std::collections::VecDeque;

use super::Unfinished;
use super::draft::Draft;
use super::interview::{Interview, conduct};
use crate::collections::{HashSet, IndexMap};
use crate::oracle::{OracleError, SupersetOracle};
use crate::pattern::{Semantics, label};
use crate::term::{Term, Terms};

/// Identifies one onto pattern from one of its instances, by superset queries.
///
/// Let the target have n nodes, i inner nodes, and v variables that occur o times, and let the example have s
/// pairs of a label and an arity. It asks at most n + i·s + o·v queries. If the target is a forest, the result
/// is a pattern that covers it.
pub fn learn_onto_tree(
    terms: &mut Terms,
    teacher: &mut impl SupersetOracle,
    example: Term,
) -> Result<Term, Unfinished> {
    let forest = conduct(terms, teacher, Semantics::Onto, |terms, teacher, forest| {
        let (example, draft) = (terms.freeze(example), Draft::new(terms, Term::var(0)));
        let mut learner = Learner { terms, teacher, example, draft, accepted: Term::var(0) };
        let result = learner.grow().and_then(|families| learner.fuse(families));
        forest.push(learner.accepted);
        result
    })?;
    Ok(forest[0])
}

/// A node's label with its arity.
pub(super) fn symbol(terms: &Terms, node: Term) -> (Term, usize) {
    (label(terms, node), terms.args(node).len())
}

/// The variables under one node. Until one is fused, it can stand for any of the others.
struct Family {
    variables: VecDeque<usize>,
    /// The keys of the example's subtrees that they might stand for.
    values: HashSet<Term>,
}

struct Learner<'a, 'b, T> {
    terms: &'a mut Terms,
    teacher: &'a mut Interview<'b, T>,
    example: Term,
    draft: Draft,
    /// The last pattern that covered the target.
    accepted: Term,
}

impl<T: SupersetOracle> Learner<'_, '_, T> {
    /// Gives a variable another label, with new variables as children, if the result covers the target.
    fn try_replacing(&mut self, node: usize, label: Term, arity: usize) -> Result<bool, OracleError> {
        let (variable, len) = (std::mem::replace(&mut self.draft[node].label, label), self.draft.len());
        for _ in 0..arity {
            let child = self.draft.new_variable();
            self.draft.add(node, child);
        }
        let pattern = self.draft.to_term(self.terms);
        if self.teacher.may_match(self.terms, pattern, self.example)?
            && self.teacher.superset(self.terms, &[pattern])?
        {
            self.accepted = pattern;
            return Ok(true);
        }
        self.draft[node].label = variable;
        self.draft.truncate(len);
        Ok(false)
    }

    /// Expands variables from the root down, and gives those that are left.
    ///
    /// A node's peers are all the example's nodes that the same symbols lead to. Its position in the example
    /// would not do, since the teacher may accept under another pairing.
    fn grow(&mut self) -> Result<Vec<Family>, OracleError> {
        let mut families = vec![];
        let mut stack = vec![(VecDeque::from([0]), vec![self.example])];
        while let Some((mut variables, peers)) = stack.pop() {
            let mut symbols: IndexMap<_, Vec<Term>> = IndexMap::default();
            for &peer in &peers {
                symbols.entry(symbol(self.terms, peer)).or_default().extend(self.terms.args(peer));
            }
            for ((label, arity), children) in symbols {
                while let Some(&node) = variables.front()
                    && self.try_replacing(node, label, arity)?
                {
                    variables.pop_front();
                    stack.push((self.draft[node].children.iter().copied().collect(), children.clone()));
                }
            }
            if !variables.is_empty() {
                let values = peers.iter().map(|&peer| self.teacher.matcher.key(self.terms, peer)).collect();
                families.push(Family { variables, values });
            }
        }
        Ok(families)
    }

    /// Takes each variable in turn, and renames to it each later one that it can. A later one still occurs
    /// just once, so renaming its leaf renames all its occurrences.
    fn fuse(&mut self, mut families: Vec<Family>) -> Result<(), OracleError> {
        for own in 0..families.len() {
            while let Some(first) = families[own].variables.pop_front() {
                let (variable, before) = (self.draft[first].label, self.accepted);
                let mut values = families[own].values.clone();
                for family in &mut families[own..] {
                    while let Some(&second) = family.variables.front()
                        && !values.is_disjoint(&family.values)
                        && self.try_replacing(second, variable, 0)?
                    {
                        family.variables.pop_front();
                        values.retain(|value| family.values.contains(value));
                    }
                }
                if self.accepted == before {
                    break;
                }
            }
        }
        Ok(())
    }
}
