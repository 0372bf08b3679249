//! Greedy best-first search on the FF heuristic, after LAMA (Richter and Westphal).
//!
//! A node waits under the values of its parent, and is evaluated only when its turn comes. Several queues
//! take turns, and those that hold only preferred actions get extra ones after each improvement.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fixedbitset::FixedBitSet;

use super::ground::Grounder;
use super::novelty::Seen;
use super::relaxation::Relaxation;
use super::space::{NodeId, ROOT, Space};
use super::{Answer, Search, Successors};
use crate::Meter;
use crate::Unknown;
use crate::plan::problem::Problem;

/// The extra turns that an improvement earns.
const BOOST: i64 = 1000;
/// The steps that it takes to queue a node, and later to take it out.
const QUEUE_COST: usize = 12;

/// What a queue puts first.
#[derive(Clone, Copy)]
enum Order {
    Estimate,
    GoalsLeft,
    Novelty,
}

struct Queue {
    order: Order,
    only_preferred: bool,
    turns: i64,
    /// Among equals the oldest is first.
    nodes: BinaryHeap<Reverse<([u32; 2], NodeId)>>,
}

pub(super) struct Greedy<'a> {
    space: Space<'a>,
    successors: &'a Successors,
    /// This works first, and then gives way to the relaxation.
    grounder: Option<Grounder<'a>>,
    relaxation: Option<Relaxation>,
    queues: [Queue; 5],
    taken: FixedBitSet,
    seen: Seen,
    /// The least estimate so far, and the fewest goals left.
    best: [u32; 2],
}

impl<'a> Greedy<'a> {
    pub fn new(problem: &'a Problem, successors: &'a Successors) -> Self {
        let kinds = [
            (Order::Estimate, false),
            (Order::Estimate, true),
            (Order::GoalsLeft, false),
            (Order::GoalsLeft, true),
            (Order::Novelty, false),
        ];
        let root = Reverse(([0; 2], ROOT));
        Self {
            space: Space::new(&problem.domain, &problem.start),
            successors,
            grounder: Some(Grounder::new(problem)),
            relaxation: None,
            queues: kinds.map(|(order, only_preferred)| Queue {
                order,
                only_preferred,
                turns: 0,
                nodes: [root].into(),
            }),
            taken: FixedBitSet::new(),
            seen: Seen::new(),
            best: [u32::MAX; 2],
        }
    }

    /// The next node that no other queue has given.
    fn pop(&mut self) -> Option<NodeId> {
        loop {
            let waiting = self.queues.iter_mut().filter(|queue| !queue.nodes.is_empty());
            let queue = waiting.min_by_key(|queue| queue.turns)?;
            let Reverse((_, node)) = queue.nodes.pop()?;
            queue.turns += 1;
            self.taken.grow((node as usize + 1).next_power_of_two());
            if !self.taken.put(node as usize) {
                return Some(node);
            }
        }
    }

    /// Queues the successors of the current node, unless it is a dead end.
    fn expand(&mut self, meter: &Meter) -> Result<(), Unknown> {
        let Some(relaxation) = &mut self.relaxation else { return Ok(()) };
        let Some(estimate) = relaxation.evaluate(&self.space.state, meter) else { return Ok(()) };
        let goals_left = self.space.state.unachieved() as u32;
        if estimate < self.best[0] || goals_left < self.best[1] {
            self.best = [estimate.min(self.best[0]), goals_left.min(self.best[1])];
            self.queues
                .iter_mut()
                .filter(|queue| queue.only_preferred)
                .for_each(|queue| queue.turns -= BOOST);
        }
        let atoms = self.space.difference().iter().copied();
        let novelty = self.seen.record(estimate.into(), atoms, &[], meter);
        for action in self.successors.applicable(&self.space.state, meter)? {
            meter.charge(QUEUE_COST)?;
            let (preferred, node) = (relaxation.prefers(&action), self.space.add(&[action])?);
            for queue in self.queues.iter_mut().filter(|queue| preferred || !queue.only_preferred) {
                let key = match queue.order {
                    Order::Estimate => [estimate, 0],
                    Order::GoalsLeft => [goals_left, estimate],
                    Order::Novelty => [novelty as u32, estimate],
                };
                queue.nodes.push(Reverse((key, node)));
            }
        }
        Ok(())
    }
}

impl Search for Greedy<'_> {
    fn advance(&mut self, meter: &Meter) -> Result<Option<Answer>, Unknown> {
        if let Some(grounder) = &mut self.grounder {
            if !grounder.advance(meter)? {
                self.relaxation = self.grounder.take().map(|grounder| grounder.finish(&mut self.space.state));
            }
            return Ok(None);
        }
        let Some(node) = self.pop() else { return Ok(Some(None)) };
        self.space.enter(node, meter);
        if self.space.state.unachieved() == 0 {
            return Ok(Some(Some(self.space.path())));
        }
        if self.space.visit() {
            self.expand(meter)?;
        }
        Ok(None)
    }
}
