//! Ordered lists of variants: the ones that tuning starts from, and the changes that it makes to them.

use std::cmp::Reverse;
use std::sync::Arc;

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::guards::{Ordering, observed};
use super::teacher::Candidate;
use super::variant::Variant;
use super::{Rng, School};
use crate::plan::domain::mask;
use crate::plan::execute::Run;
use crate::plan::query::{Test, bits};
use crate::plan::rules::{Rule, Rules, Step};

/// The most guards on one rule.
const MAX_GUARDS: usize = 2;

/// A rule, and how it was made.
#[derive(Clone)]
pub(super) struct Entry {
    candidate: usize,
    variant: Variant,
    pub rule: Arc<Rule>,
}

pub(super) type Policy = Vec<Entry>;

/// What policies are made of.
pub(super) struct Pool {
    pub candidates: Vec<Candidate>,
    pub orderings: Vec<Ordering>,
}

/// How hard a policy is to read. Guards count most, because they are the likeliest to fit by chance.
pub(super) fn complexity(policy: &[Entry]) -> f64 {
    let of = |Entry { variant, rule, .. }: &Entry| {
        let guard = if variant.top { 2.0 } else { 12.0 };
        1.0 + 0.05 * rule.condition.len() as f64 + guard * variant.guards.len() as f64
    };
    policy.iter().map(of).sum()
}

impl School<'_> {
    pub(super) fn compile(&self, policy: &[Entry]) -> Rules {
        self.rules(policy.iter().map(|entry| entry.rule.clone()).collect())
    }
}

impl Pool {
    fn entry(&self, school: &School, candidate: usize, variant: Variant) -> Option<Entry> {
        let rule = variant.rule(&self.candidates[candidate].sketch, school.domain, school.movers)?;
        Some(Entry { candidate, variant, rule: Arc::new(rule) })
    }

    /// The set of the slots that come before a candidate's first action.
    fn leading(&self, candidate: usize) -> u64 {
        (1 << self.candidates[candidate].sketch.slots.iter().filter(|slot| slot.before == 0).count()) - 1
    }

    fn uses(&self, candidate: usize, top: bool) -> usize {
        if top { self.candidates[candidate].for_goals } else { self.candidates[candidate].for_subgoals }
    }

    /// The candidates for goals or for subgoals, by size and then commonest first.
    fn ranked(&self, top: bool, longest_first: bool) -> Vec<usize> {
        let mut ranked: Vec<_> =
            (0..self.candidates.len()).filter(|&index| self.uses(index, top) > 0).collect();
        ranked.sort_by_key(|&index| {
            let (length, args) = self.candidates[index].sketch.size();
            (if longest_first { usize::MAX - length } else { length }, args, Reverse(self.uses(index, top)))
        });
        ranked
    }

    /// Every candidate as a whole rule, those with least left to do first.
    pub fn plain(&self, school: &School) -> Policy {
        let all = [true, false]
            .into_iter()
            .flat_map(|top| self.ranked(top, false).into_iter().map(move |at| (at, top)));
        all.filter_map(|(candidate, top)| self.entry(school, candidate, Variant::whole(top))).collect()
    }

    /// A rule that chooses a goal, and stops after its first action.
    fn brief(&self, school: &School, candidate: usize, held: u64) -> Option<Entry> {
        let whole = self.entry(school, candidate, Variant { held, ..Variant::whole(true) })?;
        let length = 1 + whole.rule.steps.iter().position(|step| matches!(step, Step::Do(..)))?;
        self.entry(school, candidate, Variant { length, ..whole.variant })
    }

    /// The plain policy, and ones that take a step at a time and prefer what needs no subgoal.
    pub fn seeds(&self, school: &School) -> Vec<Policy> {
        let plain = self.plain(school);
        let mut seeds = vec![plain.clone()];
        for (here, elsewhere) in [(false, false), (true, false), (false, true), (true, true)] {
            let here =
                self.ranked(true, here).into_iter().map(|candidate| (candidate, self.leading(candidate)));
            let elsewhere =
                self.ranked(true, elsewhere).into_iter().filter(|&candidate| self.leading(candidate) != 0);
            let both = here.chain(elsewhere.map(|candidate| (candidate, 0)));
            let top = both.filter_map(|(candidate, held)| self.brief(school, candidate, held));
            seeds.push(top.chain(plain.iter().filter(|entry| !entry.variant.top).cloned()).collect());
        }
        let ordered =
            self.orderings.iter().flat_map(|ordering| seeds.iter().map(move |seed| (ordering, seed)));
        let ordered: Vec<_> =
            ordered.map(|(ordering, seed)| self.toggle(school, seed, ordering, true)).collect();
        [seeds, ordered].concat()
    }

    /// Adds an ordering to all the rules that choose its kind of goal, or takes it from them.
    fn toggle(&self, school: &School, policy: &[Entry], ordering: &Ordering, on: bool) -> Policy {
        let change = |entry: &Entry| {
            let goal = &entry.rule.goal;
            (entry.variant.top && goal.predicate == ordering.predicate).then_some(())?;
            let own = (1 << goal.args.len()) - 1;
            let guard = vec![
                ordering
                    .test
                    .map(&mut |arg| if arg.mask() & own == 0 { arg } else { arg.substitute(&goal.args) }),
            ];
            let mut variant = entry.variant.clone();
            variant.guards.retain(|known| *known != guard);
            variant.guards.extend(on.then_some(guard));
            self.entry(school, entry.candidate, variant)
        };
        policy.iter().map(|entry| change(entry).unwrap_or_else(|| entry.clone())).collect()
    }

    /// A random change to a policy. `lesson` is a problem that it does badly on.
    pub fn mutate(
        &self,
        school: &mut School,
        policy: &[Entry],
        lesson: usize,
        rng: &mut Rng,
    ) -> Option<Policy> {
        let mut changed = policy.to_vec();
        let at = (0..policy.len()).choose(rng);
        match (rng.random_range(0..100), at) {
            (0..20, _) | (_, None) => {
                let entry = self.random_entry(school, policy, rng)?;
                insert(&mut changed, entry, rng);
            }
            (20..42, Some(at)) => {
                let entry = changed.remove(at);
                insert(&mut changed, entry, rng);
            }
            (42..50, Some(at)) => drop(changed.remove(at)),
            (50..53, _) => changed = self.toggle(school, policy, self.orderings.choose(rng)?, rng.random()),
            (kind, Some(at)) => {
                let Entry { candidate, variant, .. } = &policy[at];
                let mut variant = variant.clone();
                if kind < 80 {
                    self.vary(&policy[at], &mut variant, rng)?;
                } else {
                    (variant.guards.len() < MAX_GUARDS).then_some(())?;
                    variant.guards.push(self.guard(school, policy, at, lesson, rng)?);
                }
                let entry = self.entry(school, *candidate, variant)?;
                match rng.random_range(0..6) {
                    0..3 => changed[at] = entry,
                    3 => changed.insert(at, entry),
                    4 => insert(&mut changed, entry, rng),
                    _ => {
                        changed.remove(at);
                        insert(&mut changed, entry, rng);
                    }
                }
            }
        }
        let same =
            |a: &Entry, b: &Entry| (&a.rule.condition, &a.rule.steps) == (&b.rule.condition, &b.rule.steps);
        (changed.len() != policy.len() || !changed.iter().zip(policy).all(|(a, b)| same(a, b)))
            .then_some(changed)
    }

    fn random_entry(&self, school: &School, policy: &[Entry], rng: &mut Rng) -> Option<Entry> {
        let top = rng.random_ratio(3, 4);
        let ranked = self.ranked(top, false);
        let &candidate = ranked.choose_weighted(rng, |&candidate| self.uses(candidate, top).isqrt()).ok()?;
        let held = self.leading(candidate) & [0, u64::MAX, rng.random()].choose(rng)?;
        let entry = match top && rng.random() {
            true => self.brief(school, candidate, held)?,
            false => self.entry(school, candidate, Variant { held, ..Variant::whole(top) })?,
        };
        self.with_orderings_of(school, policy, vec![entry]).pop()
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

    fn vary(&self, entry: &Entry, variant: &mut Variant, rng: &mut Rng) -> Option<()> {
        match rng.random_range(0..10) {
            0..3 => variant.length = rng.random_range(1..=entry.rule.steps.len()),
            3 => variant.length = usize::MAX,
            4..7 => variant.held ^= 1 << bits(self.leading(entry.candidate)).choose(rng)?,
            7 => variant.paths = *[0, 1, usize::MAX].choose(rng)?,
            8 => variant.context = !variant.context,
            _ => drop(variant.guards.remove((0..variant.guards.len()).choose(rng)?)),
        }
        Some(())
    }

    /// A guard for the rule `at`, from one of the states in which it fires on `lesson`.
    fn guard(
        &self,
        school: &mut School,
        policy: &[Entry],
        at: usize,
        lesson: usize,
        rng: &mut Rng,
    ) -> Option<Vec<Test>> {
        let (rules, own) = (school.compile(policy), mask(&self.candidates[policy[at].candidate].sketch.args));
        let own = own & policy[at].rule.variables();
        let start = school.lessons[lesson].problem.start.clone();
        let mut run = Run::new(&rules, start, &mut school.routes[lesson], school.meter);
        run.limit = school.lessons[lesson].limit();
        let (mut firings, mut guard) = (0, None);
        let _ = run.achieve(None, |rule, state, binding| {
            firings += u32::from(rule == at);
            if rule == at && rng.random_ratio(1, firings) {
                guard = observed(&rules.domain, state, own, binding, rng);
            }
        });
        guard
    }
}

/// Puts a rule at a random place among those of its level. The rules that choose goals come first.
fn insert(policy: &mut Policy, entry: Entry, rng: &mut Rng) {
    let top = policy.partition_point(|entry| entry.variant.top);
    policy.insert(rng.random_range(if entry.variant.top { 0..=top } else { top..=policy.len() }), entry);
}
