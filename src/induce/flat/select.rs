//! Choosing the theory with the shortest description from a pool of rules.

use super::conjoin::{Conjoiner, Context, Rule};
use crate::collections::HashSet;
use crate::induce::cover::Counts;

const MAX_POOL: usize = 1000;

/// Keeps the shortest rule for each coverage, and the newest if there are too many.
pub(super) fn tidy_pool(pool: &mut Vec<Rule>) {
    pool.drain(..pool.len().saturating_sub(MAX_POOL));
    let mut order = Vec::from_iter(0..pool.len());
    order.sort_by(|&a, &b| pool[a].size.total_cmp(&pool[b].size));
    let (mut seen, mut keep) = (HashSet::default(), vec![false; pool.len()]);
    order.into_iter().for_each(|at| keep[at] = seen.insert(&pool[at].cover));
    let mut keep = keep.into_iter();
    pool.retain(|_| keep.next().unwrap_or(false));
}

impl Conjoiner<'_> {
    /// A theory's size and coverage.
    pub fn measure<'r>(&self, theory: impl IntoIterator<Item = &'r Rule> + Clone) -> (f32, Counts) {
        (theory.clone().into_iter().map(|rule| rule.size).sum(), Context::after(self.space, theory).rest)
    }

    pub fn cost<'r>(&self, theory: impl IntoIterator<Item = &'r Rule> + Clone) -> f32 {
        let (size, covered) = self.measure(theory);
        size + self.price.errors(covered)
    }

    /// Improves a theory by adding, dropping and exchanging rules, until no such step helps.
    pub fn select(&self, pool: &[Rule], start: &[Rule], thorough: bool) -> Vec<Rule> {
        let mut theory = self.complete(pool, start.iter().collect(), None);
        if thorough {
            // Greed under a stricter price starts from purer rules, and so reaches other optima.
            for factor in [1.0, 2.0, 4.0]
                .into_iter()
                .take(if self.price.is_strict() && self.space.layout.total.presumed == 0 { 1 } else { 3 })
            {
                let afresh = self.complete(
                    pool,
                    self.at(self.price.stricter(factor)).complete(pool, vec![], None),
                    None,
                );
                if self.cost(afresh.iter().copied()) < self.cost(theory.iter().copied()) {
                    theory = afresh;
                }
            }
            let (mut cost, mut tried) = (self.cost(theory.iter().copied()), 0);
            while tried < theory.len() {
                let other = self.complete(pool, theory[1..].to_vec(), Some(theory[0]));
                let other_cost = self.cost(other.iter().copied());
                if other_cost < cost - 1e-3 {
                    (theory, cost, tried) = (other, other_cost, 0);
                } else {
                    theory.rotate_left(1);
                    tried += 1;
                }
            }
        }
        theory.into_iter().cloned().collect()
    }

    /// Adds the rule that pays most for its length while any pays, and drops those that stop paying.
    fn complete<'r>(
        &self,
        pool: &'r [Rule],
        mut theory: Vec<&'r Rule>,
        banned: Option<&Rule>,
    ) -> Vec<&'r Rule> {
        let mut open: Vec<&Rule> =
            pool.iter().filter(|rule| banned.is_none_or(|banned| banned.cover != rule.cover)).collect();
        loop {
            let context = Context::after(self.space, theory.iter().copied());
            self.charge(2 * open.len() + theory.len());
            let mut best: Option<(f32, &Rule)> = None;
            open.retain(|&rule| {
                let value = self.value(rule, &context);
                let merit = value / rule.size.sqrt();
                if value > 1e-3 && best.is_none_or(|best| merit > best.0) {
                    best = Some((merit, rule));
                }
                self.price.miss * self.space.layout.positives_in_both(&rule.cover, &context.examples) as f32
                    > rule.size
            });
            let Some((_, rule)) = best else { break };
            theory.push(rule);
        }
        loop {
            self.charge(theory.len() * theory.len());
            let value = |at: usize| self.value(theory[at], &Context::without(self.space, &theory, at));
            match (0..theory.len()).map(|at| (value(at), at)).min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((value, at)) if value <= 0.0 => _ = theory.remove(at),
                _ => return theory,
            }
        }
    }
}
