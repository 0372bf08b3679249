//! Best-first width search, lifted, with runs of the rules as further successors.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::novelty::{Novelty, Seen};
use super::space::{NodeId, ROOT, Space};
use super::{Answer, Search, Successors};
use crate::Meter;
use crate::Unknown;
use crate::plan::execute::{Run, Target};
use crate::plan::join::Cache;
use crate::plan::literal::Action;
use crate::plan::rules::Rules;
use crate::plan::state::State;

/// The order in which nodes are expanded.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    novelty: Novelty,
    goals_left: usize,
    depth: u32,
    node: NodeId,
}

pub(super) struct Width<'a> {
    space: Space<'a>,
    successors: &'a Successors,
    rules: &'a Rules,
    /// It must hold at the end, and fewer goals be open than at the start.
    target: Target,
    open_at_start: usize,
    cache: Cache,
    /// Rules can lead far into a dead end, so the nodes that they had a part in wait in the second queue,
    /// and get every other turn.
    queues: [BinaryHeap<Reverse<Rank>>; 2],
    turn: usize,
    /// By the number of goals left.
    seen: Seen,
    /// The steps that the rules may still take. Expanding nodes earns them more.
    credit: i64,
}

const GUIDED: usize = 1;

impl<'a> Width<'a> {
    pub fn new(rules: &'a Rules, successors: &'a Successors, start: &State, target: Target) -> Self {
        let (mut space, open_at_start) = (Space::new(&rules.domain, start), start.unachieved());
        space.visit();
        let root = Reverse(Rank { novelty: Novelty::Atom, goals_left: 0, depth: 0, node: ROOT });
        let (queues, cache) = ([[root].into(), BinaryHeap::new()], Cache::default());
        Self {
            space,
            successors,
            rules,
            target,
            open_at_start,
            cache,
            queues,
            turn: 0,
            seen: Seen::new(),
            credit: 0,
        }
    }

    /// Queues the state that `actions` lead to from the current node, if it is new.
    fn add(&mut self, actions: &[Action], queue: usize, meter: &Meter) -> Result<(), Unknown> {
        self.space.peek(actions, meter, |space, changes| {
            if space.visit() {
                let goals_left = goals_left(&space.state, &self.target, self.open_at_start);
                let added = changes.iter().copied().filter(|&row| space.state.is_live(row));
                let novelty = self.seen.record(goals_left as u64, added, space.difference(), meter);
                let novelty = if goals_left == 0 { Novelty::Atom } else { novelty };
                let node = space.add(actions)?;
                self.queues[queue].push(Reverse(Rank {
                    novelty,
                    goals_left,
                    depth: space.depth(node),
                    node,
                }));
            }
            meter.charge(1)
        })
    }

    /// Whether a node comes from one action on an object of the target, which may be what the rules needed.
    fn touches_target(&self, node: NodeId) -> bool {
        let (Some(goal), [action]) = (self.target.fact(), self.space.actions(node)) else { return false };
        action.args.iter().any(|object| goal.args.contains(object))
    }

    /// Runs the rules from the current node, and queues where they did best and where they ended.
    fn follow_rules(&mut self, meter: &Meter) -> Result<(), Unknown> {
        let mut run = Run::new(self.rules, &self.space.state, &mut self.cache, meter);
        run.achieve(self.target.clone())?;
        let (actions, best_at) = (run.actions, run.best_at);
        self.add(&actions[..best_at], GUIDED, meter)?;
        self.add(&actions, GUIDED, meter)
    }
}

/// The number of open goals, or zero if the search is done.
fn goals_left(state: &State, target: &Target, open_at_start: usize) -> usize {
    if state.unachieved() < open_at_start && target.holds(state) { 0 } else { state.unachieved() }
}

impl Search for Width<'_> {
    fn advance(&mut self, meter: &Meter) -> Result<Option<Answer>, Unknown> {
        let queue = if self.queues[self.turn].is_empty() { 1 - self.turn } else { self.turn };
        let Some(Reverse(Rank { node, .. })) = self.queues[queue].pop() else { return Ok(Some(None)) };
        self.turn = 1 - queue;
        let start = meter.used();
        self.space.enter(node, meter);
        if goals_left(&self.space.state, &self.target, self.open_at_start) == 0 {
            return Ok(Some(Some(self.space.path())));
        }
        for action in self.successors.applicable(&self.space.state, meter)? {
            self.add(&[action], queue, meter)?;
        }
        let expanded = meter.used();
        if !self.rules.is_empty() && (self.credit >= 0 || self.touches_target(node)) {
            self.follow_rules(meter)?;
        }
        self.credit += (expanded - start) as i64 - (meter.used() - expanded) as i64;
        Ok(None)
    }
}
