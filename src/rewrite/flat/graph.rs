//! The graph of rewrite steps, explored on demand.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Context, Node, Search, System, Tree};
use crate::Unknown;
use crate::collections::IndexSet;

/// Numbered terms, and the steps from those that have been visited.
pub struct Graph<'a, 't> {
    cx: &'a Context<'t>,
    system: &'a System,
    terms: IndexSet<Tree>,
    /// Each step as its rule and its result.
    steps: Vec<Option<Vec<(usize, usize)>>>,
}

/// Some of the terms that one term rewrites to, itself first.
pub struct Reach {
    pub terms: IndexSet<usize>,
    /// Whether there are no others.
    pub complete: bool,
}

impl Reach {
    pub fn common(&self, other: &Self) -> Option<usize> {
        self.terms.iter().copied().find(|term| other.terms.contains(term))
    }
}

impl<'a, 't> Graph<'a, 't> {
    pub fn new(cx: &'a Context<'t>, system: &'a System) -> Self {
        Self { cx, system, terms: IndexSet::default(), steps: vec![] }
    }

    pub fn add(&mut self, term: Tree) -> usize {
        let (number, _) = self.terms.insert_full(term);
        self.steps.resize(self.terms.len(), None);
        number
    }

    pub fn term(&self, number: usize) -> &[Node] {
        &self.terms[number]
    }

    /// The steps from a term, each as its rule and its result.
    pub fn steps(&mut self, from: usize) -> Result<&[(usize, usize)], Unknown> {
        if self.steps[from].is_none() {
            let reducts = self.system.reducts(self.cx, &self.terms[from])?;
            self.steps[from] = Some(reducts.into_iter().map(|(rule, term)| (rule, self.add(term))).collect());
        }
        let steps = self.known_steps(from);
        self.cx.spend(4 + 4 * steps.len()).map(|()| steps)
    }

    /// [`Self::steps`], or none if the term has not been visited.
    pub fn known_steps(&self, from: usize) -> &[(usize, usize)] {
        self.steps[from].as_deref().unwrap_or_default()
    }

    /// What is found by visiting up to `visits` reducts of a term, small and near ones first.
    pub fn reach(&mut self, from: usize, visits: usize) -> Result<Reach, Unknown> {
        let mut terms = IndexSet::from_iter([from]);
        let mut open = BinaryHeap::from([Reverse((0, 0, from))]);
        for _ in 0..visits {
            let Some(Reverse((_, depth, term))) = open.pop() else { break };
            self.steps(term)?;
            for &(_, next) in self.known_steps(term) {
                if terms.insert(next) {
                    open.push(Reverse((self.terms[next].len() + depth, depth + 1, next)));
                }
            }
        }
        Ok(Reach { terms, complete: open.is_empty() })
    }

    /// A common reduct, looked for ever more widely, up to `visits` on each side.
    pub fn join(&mut self, left: &[Node], right: &[Node], visits: usize) -> Search<usize> {
        let (left, right) = (self.add(left.to_vec()), self.add(right.to_vec()));
        for visits in widening(visits) {
            let (left, right) = (self.reach(left, visits)?, self.reach(right, visits)?);
            let common = left.common(&right);
            if common.is_some() || left.complete && right.complete {
                return Ok(common);
            }
        }
        Ok(None)
    }

    /// Whether `from` is found to rewrite to `to`, within so many visits.
    pub fn reaches(&mut self, from: &[Node], to: &[Node], visits: usize) -> Result<bool, Unknown> {
        let (from, to) = (self.add(from.to_vec()), self.add(to.to_vec()));
        for visits in widening(visits) {
            let reach = self.reach(from, visits)?;
            if reach.terms.contains(&to) || reach.complete {
                return Ok(reach.terms.contains(&to));
            }
        }
        Ok(false)
    }
}

/// Numbers that grow fourfold, up to `most`.
fn widening(most: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(1), move |&visits: &usize| {
        (visits < most).then(|| most.min(visits.saturating_mul(4)))
    })
}
