//! Learning into patterns from below: prune a counterexample, then turn its leaves into variables.

use super::Unfinished;
use super::draft::Draft;
use super::halving::minimize;
use super::interview::conduct;
use crate::Unknown;
use crate::collections::HashSet;
use crate::oracle::{EquivalenceOracle, OracleError, SubsetOracle};
use crate::pattern::Semantics;
use crate::term::{Term, Terms};

/// The search is exponential, and one wrong answer can start a search that finds nothing.
const MAX_READINGS: usize = 250_000;

/// Identifies a forest of into patterns by equivalence and subset queries.
///
/// For k trees, it asks at most k + 1 equivalence queries. One tree takes about f² subset queries at worst,
/// for a counterexample of f nodes. A forest can take exponentially many, so put the teacher behind a
/// [`Quota`](crate::oracle::Quota).
pub fn learn_into_forest(
    terms: &mut Terms,
    teacher: &mut (impl EquivalenceOracle + SubsetOracle),
) -> Result<Vec<Term>, Unfinished> {
    conduct(terms, teacher, Semantics::Into, |terms, teacher, forest| {
        while let Some(found) = teacher.counterexample(terms, forest)? {
            let pruned = Learner::new(terms, teacher, found.instance).prune()?;
            // In a forest, copies can satisfy another of the target's trees, and lead away from the example.
            let tree = match variablize(terms, teacher, pruned)? {
                Some(tree) if teacher.matcher.matches(terms, tree, pruned) == Ok(true) => tree,
                _ => Learner::new(terms, teacher, pruned).split_all(Copies::Search)?.0,
            };
            forest.push(tree);
        }
        Ok(())
    })
}

/// Splits leaves and prunes by turns, until no leaf splits. Gives up if that changes the size or goes in a circle.
fn variablize(
    terms: &mut Terms,
    teacher: &mut impl SubsetOracle,
    mut tree: Term,
) -> Result<Option<Term>, OracleError> {
    let (size, mut seen) = (terms.subterms(tree).count(), HashSet::default());
    while terms.subterms(tree).count() == size && seen.insert(terms.renumber(tree)) {
        let (split, finished) = Learner::new(terms, teacher, tree).split_all(Copies::Keep)?;
        if finished {
            return Ok(Some(split));
        }
        tree = Learner::new(terms, teacher, split).prune()?;
    }
    Ok(None)
}

/// What to do when the teacher wants both a leaf and its copy, because the target now matches another way.
#[derive(Clone, Copy, PartialEq)]
enum Copies {
    /// Keep them both, for pruning to sort out.
    Keep,
    /// Drop the copies, and search the ways of relabelling the leaves.
    Search,
}

struct Learner<'a, T> {
    terms: &'a mut Terms,
    teacher: &'a mut T,
    draft: Draft,
}

impl<'a, T: SubsetOracle> Learner<'a, T> {
    fn new(terms: &'a mut Terms, teacher: &'a mut T, tree: Term) -> Self {
        Self { draft: Draft::new(terms, tree), terms, teacher }
    }

    fn accepted(&mut self) -> Result<bool, OracleError> {
        let pattern = self.draft.to_term(self.terms);
        self.teacher.subset(self.terms, &pattern)
    }

    /// Hides all of `nodes` that the teacher does not need, and gives the others.
    fn needed(&mut self, nodes: &[usize], expected: usize) -> Result<Vec<usize>, OracleError> {
        let needed = minimize(nodes, expected, |some| {
            self.draft.hide(nodes, some);
            self.accepted()
        })?;
        self.draft.hide(nodes, &needed);
        Ok(needed)
    }

    /// Deletes every subtree that the teacher does not need, a level at a time.
    ///
    /// Leaves wait until the end. Far fewer of them are needed, so together they go in longer runs.
    fn prune(mut self) -> Result<Term, OracleError> {
        let (mut level, mut leaves) = (vec![0], vec![]);
        while !level.is_empty() {
            let children = level.iter().flat_map(|&node| &self.draft[node].children);
            let (outer, inner): (Vec<_>, Vec<_>) =
                children.partition(|&&node| self.draft[node].children.is_empty());
            leaves.extend(outer);
            level = self.needed(&inner, level.len().max(2))?;
        }
        self.needed(&leaves, 2)?;
        Ok(self.draft.to_term(self.terms))
    }

    /// Splits a new variable off at each leaf in turn. False if it stopped early, with copies left to prune.
    ///
    /// A new variable takes as few leaves as it can, so it never needs splitting again.
    fn split_all(mut self, copies: Copies) -> Result<(Term, bool), OracleError> {
        let leaves: Vec<_> =
            (0..self.draft.len()).filter(|&node| self.draft[node].children.is_empty()).collect();
        let labels: Vec<_> = leaves.iter().map(|&leaf| self.draft[leaf].label).collect();
        for (index, (&first, &label)) in leaves.iter().zip(&labels).enumerate() {
            let alike = |&leaf: &usize| self.draft[leaf].label == label;
            let others: Vec<_> = leaves[index + 1..].iter().copied().filter(alike).collect();
            if alike(&first) && !self.split(first, &others, copies)? {
                return Ok((self.draft.to_term(self.terms), false));
            }
        }
        Ok((self.draft.to_term(self.terms), true))
    }

    /// Gives a new variable to `first` and the fewest of `others`, which share its label, if it can.
    ///
    /// With a copy of the variable beside each of the others, one query tells whether any choice of them might
    /// do, and deleting copies finds the choice. False if it kept both leaves and copies.
    fn split(&mut self, first: usize, others: &[usize], on_clash: Copies) -> Result<bool, OracleError> {
        let (label, variable, len) = (self.draft[first].label, self.draft.new_variable(), self.draft.len());
        self.draft[first].label = variable;
        let copies: Vec<_> =
            others.iter().map(|&leaf| self.draft.add(self.draft[leaf].parent, variable)).collect();
        let mut chosen = None;
        if self.accepted()? {
            let needed = self.needed(&copies, copies.len().div_ceil(2))?;
            let originals: Vec<_> = needed.iter().map(|&copy| others[copy - len]).collect();
            self.draft.hide(&originals, &[]);
            let replaced = self.accepted()?;
            self.draft.hide(&[], &originals);
            if !replaced && on_clash == Copies::Keep {
                return Ok(false);
            }
            self.draft.truncate(len);
            chosen = if replaced { Some(originals) } else { self.search(others, label, variable)? };
        }
        self.draft.truncate(len);
        match chosen {
            Some(leaves) => leaves.into_iter().for_each(|leaf| self.draft[leaf].label = variable),
            None => self.draft[first].label = label,
        }
        Ok(true)
    }

    /// Tries each way of relabelling `leaves`, every one before those that contain it.
    ///
    /// Only the number under each parent matters, so the ways are counted like an odometer's readings.
    fn search(
        &mut self,
        leaves: &[usize],
        label: Term,
        variable: Term,
    ) -> Result<Option<Vec<usize>>, OracleError> {
        let mut leaves = leaves.to_vec();
        leaves.sort_by_key(|&leaf| self.draft[leaf].parent);
        let wheels: Vec<_> = leaves.chunk_by(|&a, &b| self.draft[a].parent == self.draft[b].parent).collect();
        'readings: for _ in 0..MAX_READINGS {
            if self.accepted()? {
                return Ok(Some(
                    leaves.iter().copied().filter(|&leaf| self.draft[leaf].label == variable).collect(),
                ));
            }
            for wheel in &wheels {
                if let Some(&leaf) = wheel.iter().find(|&&leaf| self.draft[leaf].label == label) {
                    self.draft[leaf].label = variable;
                    continue 'readings;
                }
                wheel.iter().for_each(|&leaf| self.draft[leaf].label = label);
            }
            return Ok(None);
        }
        Err(Unknown::TooLarge("250,000 ways to place one variable were all refused").into())
    }
}
