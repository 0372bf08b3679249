//! The random changes that tuning tries.

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::guards::Firing;
use super::movers::Ways;
use super::policy::{Entry, Policy, Pool};
use super::school::School;
use super::variant::Variant;
use crate::plan::bits::Bits;
use crate::plan::execute::Target;
use crate::plan::literal::variables;
use crate::plan::query::Test;
use crate::random::Random;

/// The most guards on one rule.
const MAX_GUARDS: usize = 2;

#[derive(Clone, Copy)]
enum Change {
    Add,
    Move,
    Remove,
    ToggleOrdering,
    /// The rest make a new variant of one rule.
    Shorten,
    Lengthen,
    ToggleSubgoal,
    LimitPaths,
    ToggleWays,
    ToggleContext,
    AddGuard,
    RemoveGuard,
}

/// How many changes in a thousand are of each kind.
const CHANGES: [(Change, u32); 12] = [
    (Change::Add, 200),
    (Change::Move, 200),
    (Change::Remove, 80),
    (Change::ToggleOrdering, 30),
    (Change::Shorten, 81),
    (Change::Lengthen, 27),
    (Change::ToggleSubgoal, 81),
    (Change::LimitPaths, 27),
    (Change::ToggleWays, 20),
    (Change::ToggleContext, 27),
    (Change::AddGuard, 200),
    (Change::RemoveGuard, 27),
];

/// Makes changes to one policy.
pub(super) struct Mutator<'a, 'b> {
    pub pool: &'a Pool,
    pub school: &'a mut School<'b>,
    pub policy: &'a [Entry],
    /// A problem that the policy does badly on.
    pub lesson: usize,
    pub random: &'a mut Random,
}

impl Mutator<'_, '_> {
    /// The policy with one change, unless the change that was drawn makes no difference.
    pub fn mutate(&mut self) -> Option<Policy> {
        let mut changed = self.policy.to_vec();
        let (change, _) = *CHANGES.choose_weighted(self.random, |(_, weight)| *weight).ok()?;
        match (change, (0..changed.len()).choose(self.random)) {
            (Change::Add, _) | (_, None) => insert(&mut changed, self.new_entry()?, self.random),
            (Change::Move, Some(at)) => {
                let entry = changed.remove(at);
                insert(&mut changed, entry, self.random);
            }
            (Change::Remove, Some(at)) => drop(changed.remove(at)),
            (Change::ToggleOrdering, _) => {
                let ordering = self.pool.orderings.choose(self.random)?;
                changed = self.pool.toggle(self.school, self.policy, ordering, self.random.random());
            }
            (change, Some(at)) => {
                let variant = self.vary(change, at)?;
                let entry = self.pool.entry(self.school, changed[at].candidate, variant)?;
                let (replaces, moves) = (self.random.random_ratio(2, 3), self.random.random_ratio(1, 3));
                if replaces {
                    changed.remove(at);
                }
                if moves { insert(&mut changed, entry, self.random) } else { changed.insert(at, entry) }
            }
        }
        (changed != self.policy).then_some(changed)
    }

    /// A rule from a candidate, the common ones being likelier.
    fn new_entry(&mut self) -> Option<Entry> {
        let (pool, top) = (self.pool, self.random.random_ratio(3, 4));
        let all = Vec::from_iter(0..pool.candidates.len());
        let &candidate =
            all.choose_weighted(self.random, |&candidate| pool.uses(candidate, top).isqrt()).ok()?;
        let held = pool.leading(candidate)
            & *[Bits::NONE, Bits::ALL, Bits(self.random.random())].choose(self.random)?;
        let entry = match top && self.random.random() {
            true => pool.brief(self.school, candidate, held)?,
            false => {
                pool.entry(self.school, candidate, Variant { held, ..Variant::whole(top, self.school.ways) })?
            }
        };
        pool.with_orderings_of(self.school, self.policy, vec![entry]).pop()
    }

    fn vary(&mut self, change: Change, at: usize) -> Option<Variant> {
        let entry = &self.policy[at];
        let mut variant = entry.variant.clone();
        match change {
            Change::Shorten => variant.length = self.random.random_range(1..=entry.rule.steps.len()),
            Change::Lengthen => variant.length = usize::MAX,
            Change::ToggleSubgoal => {
                variant.held.toggle(self.pool.leading(entry.candidate).iter().choose(self.random)?)
            }
            Change::LimitPaths => variant.paths = *[0, 1, usize::MAX].choose(self.random)?,
            Change::ToggleWays => {
                variant.ways = if variant.ways == Ways::Open { Ways::All } else { Ways::Open }
            }
            Change::ToggleContext => variant.context = !variant.context,
            Change::AddGuard if variant.guards.len() < MAX_GUARDS => variant.guards.push(self.guard(at)?),
            Change::RemoveGuard => {
                drop(variant.guards.remove((0..variant.guards.len()).choose(self.random)?))
            }
            _ => return None,
        }
        Some(variant)
    }

    /// A guard for the rule `at`, from one of the states in which it fires on the lesson.
    fn guard(&mut self, at: usize) -> Option<Vec<Test>> {
        let (rules, Entry { candidate, rule, .. }) = (self.school.compile(self.policy), &self.policy[at]);
        let own = variables(&self.pool.candidates[*candidate].sketch.args) & rule.variables();
        let (mut firings, mut guard) = (0, None);
        let run = &mut self.school.run(&rules, self.lesson, None);
        // Each firing has the same chance to be the last one chosen. If the budget ends, the next run says so.
        let _ = run.trace(Target::All, |fired, state, binding| {
            firings += u32::from(fired == at);
            if fired == at && self.random.random_ratio(1, firings) {
                guard = Firing { domain: &rules.domain, state, own, binding }.guard(self.random);
            }
        });
        guard
    }
}

/// Puts a rule at a random place among those of its level.
fn insert(policy: &mut Policy, entry: Entry, random: &mut Random) {
    let top = policy.partition_point(|entry| entry.variant.top);
    policy.insert(random.random_range(if entry.variant.top { 0..=top } else { top..=policy.len() }), entry);
}
