//! Policies, which are ordered lists of variants, and the ones that tuning starts from.

use std::cmp::Reverse;
use std::sync::Arc;

use super::generalize::Candidate;
use super::guards::Ordering;
use super::school::School;
use super::variant::Variant;
use crate::plan::bits::Bits;
use crate::plan::literal::Arg;
use crate::plan::rules::{Rule, Step};

/// How hard each part of a rule is to read, where the rule itself counts as one. Guards count most, because
/// they are the likeliest to fit by chance, and above all those on subgoals.
const TEST_COMPLEXITY: f64 = 0.05;
const GOAL_GUARD_COMPLEXITY: f64 = 2.0;
const SUBGOAL_GUARD_COMPLEXITY: f64 = 12.0;

/// A rule, and how it was made.
#[derive(Clone)]
pub(super) struct Entry {
    pub candidate: usize,
    pub variant: Variant,
    pub rule: Arc<Rule>,
}

/// Entries are alike if their rules are, however they were made.
impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        let (a, b) = (&self.rule, &other.rule);
        (a.top, &a.goal, &a.condition, &a.steps) == (b.top, &b.goal, &b.condition, &b.steps)
    }
}

/// The rules that choose goals come first.
pub(super) type Policy = Vec<Entry>;

pub(super) fn complexity(policy: &[Entry]) -> f64 {
    let of = |Entry { variant, rule, .. }: &Entry| {
        let guard = if variant.top { GOAL_GUARD_COMPLEXITY } else { SUBGOAL_GUARD_COMPLEXITY };
        1.0 + TEST_COMPLEXITY * rule.condition.len() as f64 + guard * variant.guards.len() as f64
    };
    policy.iter().map(of).sum()
}

pub(super) fn only_used(policy: Policy, used: &[bool]) -> Policy {
    policy.into_iter().zip(used).filter_map(|(entry, &used)| used.then_some(entry)).collect()
}

/// What policies are made of.
#[derive(Default)]
pub(super) struct Pool {
    pub candidates: Vec<Candidate>,
    pub orderings: Vec<Ordering>,
}

impl Pool {
    pub fn entry(&self, school: &School, candidate: usize, variant: Variant) -> Option<Entry> {
        let rule = variant.rule(&self.candidates[candidate].sketch, school.domain, &school.movers)?;
        Some(Entry { candidate, variant, rule: Arc::new(rule) })
    }

    /// A rule that chooses a goal, and stops after its first action.
    pub fn brief(&self, school: &School, candidate: usize, held: Bits) -> Option<Entry> {
        let whole = self.entry(school, candidate, Variant { held, ..Variant::whole(true, school.ways) })?;
        let length = 1 + whole.rule.steps.iter().position(|step| matches!(step, Step::Do(..)))?;
        self.entry(school, candidate, Variant { length, ..whole.variant })
    }

    /// The slots that come before a candidate's first action.
    pub fn leading(&self, candidate: usize) -> Bits {
        Bits::below(self.candidates[candidate].sketch.slots.iter().filter(|slot| slot.before == 0).count())
    }

    pub fn uses(&self, candidate: usize, top: bool) -> usize {
        let uses = self.candidates[candidate].uses;
        if top { uses.goals } else { uses.subgoals }
    }

    /// The bold or the tested candidates for goals or for subgoals, by size and then commonest first.
    fn ranked(&self, bold: bool, top: bool, longest_first: bool) -> Vec<usize> {
        let is_eligible = |&index: &usize| self.candidates[index].bold == bold && self.uses(index, top) > 0;
        let mut ranked: Vec<_> = (0..self.candidates.len()).filter(is_eligible).collect();
        ranked.sort_by_key(|&index| {
            let (length, args) = self.candidates[index].sketch.size();
            (if longest_first { usize::MAX - length } else { length }, args, Reverse(self.uses(index, top)))
        });
        ranked
    }

    /// Candidates as whole rules, those with least left to do first.
    fn whole(&self, school: &School, bold: bool, top: bool) -> Policy {
        let ranked = self.ranked(bold, top, false).into_iter();
        ranked
            .filter_map(|candidate| self.entry(school, candidate, Variant::whole(top, school.ways)))
            .collect()
    }

    /// Every tested candidate as a whole rule.
    pub fn plain(&self, school: &School) -> Policy {
        [true, false].map(|top| self.whole(school, false, top)).concat()
    }

    /// Rules that take one step towards a goal: first those that need no subgoal, and then those that do.
    fn stepwise(&self, school: &School, bold: bool, longest_first: [bool; 2]) -> Policy {
        let [here, elsewhere] = longest_first.map(|longest_first| self.ranked(bold, true, longest_first));
        let here = here.into_iter().map(|candidate| (candidate, self.leading(candidate)));
        let elsewhere = elsewhere.into_iter().filter(|&candidate| !self.leading(candidate).is_empty());
        let both = here.chain(elsewhere.map(|candidate| (candidate, Bits::NONE)));
        both.filter_map(|(candidate, held)| self.brief(school, candidate, held)).collect()
    }

    /// The policies of whole rules and the stepwise ones, each alone and under each ordering.
    pub fn seeds(&self, school: &School, bold: bool) -> Vec<Policy> {
        let orders = [[false, false], [true, false], [false, true], [true, true]];
        let stepwise = orders.map(|longest_first| self.stepwise(school, bold, longest_first));
        let (tops, helpers) = ([self.whole(school, bold, true)], self.whole(school, bold, false));
        let seeds: Vec<_> =
            tops.into_iter().chain(stepwise).map(|top| [top, helpers.clone()].concat()).collect();
        let under = |ordering| seeds.iter().map(move |seed| self.toggle(school, seed, ordering, true));
        seeds.iter().cloned().chain(self.orderings.iter().flat_map(under)).collect()
    }

    /// Adds an ordering to all the rules that choose its kind of goal, or takes it from them.
    pub fn toggle(&self, school: &School, policy: &[Entry], ordering: &Ordering, on: bool) -> Policy {
        let change = |entry: &Entry| {
            let goal = &entry.rule.goal;
            (entry.variant.top && goal.predicate == ordering.predicate).then_some(())?;
            let rename = |arg| match arg {
                Arg::Var(variable) if variable < goal.args.len() => goal.args[variable],
                _ => arg,
            };
            let (guard, mut variant) = (vec![ordering.test.map(&rename)], entry.variant.clone());
            variant.guards.retain(|known| *known != guard);
            variant.guards.extend(on.then_some(guard));
            self.entry(school, entry.candidate, variant)
        };
        policy.iter().map(|entry| change(entry).unwrap_or_else(|| entry.clone())).collect()
    }

    /// Makes new rules keep to the orderings that `policy` does.
    pub fn with_orderings_of(&self, school: &School, policy: &[Entry], new: Policy) -> Policy {
        let in_force = |ordering: &&Ordering| {
            complexity(&self.toggle(school, policy, ordering, false)) < complexity(policy)
        };
        self.orderings
            .iter()
            .filter(in_force)
            .fold(new, |new, ordering| self.toggle(school, &new, ordering, true))
    }
}
