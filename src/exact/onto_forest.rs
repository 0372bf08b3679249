//! Learning a forest of onto patterns from above, by refinement.

use std::collections::VecDeque;

use super::Unfinished;
use super::halving::minimize;
use super::interview::{Interview, conduct, contradiction};
use super::onto_tree::symbol;
use crate::collections::{HashSet, IndexMap, IndexSet};
use crate::oracle::{Contradiction, EquivalenceOracle, OracleError, SupersetOracle, WitnessOracle};
use crate::pattern::Semantics;
use crate::term::{Term, Terms};

/// Identifies a forest of onto patterns by equivalence queries and superset queries with counterexamples.
///
/// For k trees of N nodes in all, it asks at most N + k + 1 equivalence queries, and needs at most N + k
/// superset queries to bring a counterexample. Each of at most N refinements takes O(k log b) other superset
/// queries, where b is the number of ways to refine.
pub fn learn_onto_forest(
    terms: &mut Terms,
    teacher: &mut (impl EquivalenceOracle + WitnessOracle),
) -> Result<Vec<Term>, Unfinished> {
    conduct(terms, teacher, Semantics::Onto, |terms, teacher, forest| {
        forest.push(Term::var(0));
        let (examples, symbols, passed_over) = (vec![], IndexSet::default(), HashSet::default());
        let mut learner = Learner { terms, teacher, examples, symbols, passed_over, variables: 1 };
        learner.run(forest)
    })
}

/// A smallest way to specialise a pattern. Variables keep their numbers from one pattern to the next.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Refinement {
    /// Expands a variable with the symbol of this number.
    Expand(usize, usize),
    Fuse(usize, usize),
}

struct Learner<'a, 'b, T> {
    terms: &'a mut Terms,
    teacher: &'a mut Interview<'b, T>,
    /// The positive examples so far, and their labels with their arities.
    examples: Vec<Term>,
    symbols: IndexSet<(Term, usize)>,
    /// For each example, the refinements that its tree did not need, and so is unlikely to need later.
    passed_over: HashSet<(Term, Refinement)>,
    variables: usize,
}

impl<T: EquivalenceOracle + WitnessOracle> Learner<'_, '_, T> {
    /// Only a tree that matches a negative example is refined. Asking about the others would bring nothing
    /// but symbols that the target lacks.
    fn run(&mut self, forest: &mut Vec<Term>) -> Result<(), OracleError> {
        while let Some(found) = self.teacher.disagreement(self.terms, forest)? {
            if found.positive {
                return Err(contradiction(self.terms, Contradiction::Excluded, found.instance));
            }
            let mut next = 0;
            while let Some(&tree) = forest.get(next) {
                if self.teacher.may_match(self.terms, tree, found.instance)?
                    && let Some(refined) =
                        self.refine(tree, &[&forest[..next], &forest[next + 1..]].concat())?
                {
                    forest.splice(next..=next, refined);
                } else {
                    next += 1;
                }
            }
        }
        Ok(())
    }

    /// The refinements that must replace `tree` beside `rest`, or `None` if that took new symbols first.
    fn refine(&mut self, tree: Term, rest: &[Term]) -> Result<Option<Vec<Term>>, OracleError> {
        let Some(example) = self.example_beyond(rest)? else { return Ok(Some(vec![])) };
        let (mut waiting, mut offered, mut refused) = (self.refinements(tree, example), vec![], 0);
        // There can be very many, so offer the likeliest first, and twice as many each time.
        loop {
            let wanted = (2 * refused).max(1);
            while offered.len() < wanted
                && let Some(refinement) = waiting.pop_front()
            {
                let (refined, key) = (self.apply(tree, refinement), (example, refinement));
                if self.passed_over.contains(&key) || self.teacher.may_match(self.terms, refined, example)? {
                    offered.push((refinement, refined));
                } else {
                    self.passed_over.insert(key);
                    waiting.push_back(refinement);
                }
            }
            if waiting.is_empty() {
                let known = self.symbols.len();
                let Some(missed) = self.new_example(&beside(rest, &offered))? else { break };
                return if self.symbols.len() > known {
                    Ok(None)
                } else {
                    Err(contradiction(self.terms, Contradiction::Excluded, missed))
                };
            } else if self.teacher.superset(self.terms, &beside(rest, &offered))? {
                break;
            }
            refused = offered.len();
        }
        let needed = minimize(&offered, 1, |some| {
            let known_too_few = offered[..refused].starts_with(some);
            Ok::<_, OracleError>(!known_too_few && self.teacher.superset(self.terms, &beside(rest, some))?)
        })?;
        // If the tree splits, a refinement that was refused may still suit one of its parts.
        if needed.len() == 1 {
            self.passed_over.extend(offered[..refused].iter().map(|&(refinement, _)| (example, refinement)));
        }
        Ok(Some(beside(&[], &needed)))
    }

    /// An instance of the target that `forest` misses, from the teacher only if none is known.
    fn example_beyond(&mut self, forest: &[Term]) -> Result<Option<Term>, OracleError> {
        let missed = |&example: &Term| self.teacher.matcher.covers(self.terms, forest, example) == Ok(false);
        self.examples
            .iter()
            .copied()
            .find(missed)
            .map_or_else(|| self.new_example(forest), |known| Ok(Some(known)))
    }

    fn new_example(&mut self, forest: &[Term]) -> Result<Option<Term>, OracleError> {
        let example = self.teacher.witness(self.terms, forest)?;
        let nodes = example.iter().flat_map(|&example| self.terms.subterms(example));
        self.symbols.extend(nodes.map(|node| symbol(self.terms, node)));
        self.examples.extend(example);
        Ok(example)
    }

    /// Every refinement of `tree`. Those that might still match `example`, and were never passed over, lead.
    fn refinements(&mut self, tree: Term, example: Term) -> VecDeque<Refinement> {
        let values = self.values(tree, example);
        let (mut likely, mut unlikely) = (VecDeque::new(), vec![]);
        let mut add = |refinement, plausible| {
            if plausible && !self.passed_over.contains(&(example, refinement)) {
                likely.push_back(refinement);
            } else {
                unlikely.push(refinement);
            }
        };
        for (&variable, own) in &values {
            for (index, &wanted) in self.symbols.iter().enumerate() {
                add(
                    Refinement::Expand(variable, index),
                    own.iter().any(|&value| symbol(self.terms, value) == wanted),
                );
            }
        }
        for (index, (&first, own)) in values.iter().enumerate() {
            for (&second, others) in &values[index + 1..] {
                add(Refinement::Fuse(first, second), own.iter().any(|value| others.contains(value)));
            }
        }
        likely.extend(unlikely);
        likely
    }

    /// For each variable in order, the keys of the example's subtrees that the same symbols lead to.
    fn values(&mut self, tree: Term, example: Term) -> IndexMap<usize, Vec<Term>> {
        let mut values = IndexMap::default();
        let mut stack = vec![(tree, vec![self.teacher.matcher.key(self.terms, example)])];
        while let Some((node, peers)) = stack.pop() {
            if let Some(variable) = node.as_var() {
                values.entry(variable).or_insert_with(|| peers.clone()).retain(|value| peers.contains(value));
                continue;
            }
            let alike =
                peers.into_iter().filter(|&peer| symbol(self.terms, peer) == symbol(self.terms, node));
            let children: IndexSet<_> = alike.flat_map(|peer| self.terms.args(peer)).copied().collect();
            let open = self.terms.args(node).iter().filter(|child| !child.is_ground());
            stack.extend(open.map(|&child| (child, children.iter().copied().collect())));
        }
        values.sort_unstable_keys();
        values
    }

    fn apply(&mut self, tree: Term, refinement: Refinement) -> Term {
        let (variable, value) = match refinement {
            Refinement::Fuse(first, second) => (second, Term::var(first)),
            Refinement::Expand(variable, symbol) => {
                let (label, arity) = self.symbols[symbol];
                let children: Vec<_> = (self.variables..).take(arity).map(Term::var).collect();
                self.variables += arity;
                (variable, label.as_atom().map_or(label, |name| self.terms.compound(name, &children)))
            }
        };
        self.terms.map_variables(tree, |_, other| if other == variable { value } else { Term::var(other) })
    }
}

fn beside(rest: &[Term], offered: &[(Refinement, Term)]) -> Vec<Term> {
    rest.iter().copied().chain(offered.iter().map(|&(_, refined)| refined)).collect()
}
