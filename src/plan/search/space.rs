//! The nodes of a search, and one working state that moves among them.

use std::ops::Range;

use super::check_memory;
use crate::Meter;
use crate::Unknown;
use crate::collections::HashSet;
use crate::plan::domain::Domain;
use crate::plan::literal::Action;
use crate::plan::state::{Changes, Row, State};

pub(super) type NodeId = u32;
pub(super) const ROOT: NodeId = 0;

/// The steps that it takes to change one atom of the working state.
const CHANGE_COST: usize = 6;
/// The memory that a node takes outside the space, in queues and in the set of states seen.
const QUEUED_BYTES: usize = 48;

struct Node {
    parent: NodeId,
    depth: u32,
    /// The actions that lead here from the parent.
    actions: Range<u32>,
    /// The atoms in which it differs from the start, once it has been entered.
    difference: Range<u32>,
}

pub(super) struct Space<'a> {
    domain: &'a Domain,
    pub state: State,
    /// The node whose state that is.
    current: NodeId,
    nodes: Vec<Node>,
    actions: Vec<Action>,
    /// The difference of each node is a sorted run of these.
    rows: Vec<Row>,
    seen: HashSet<u64>,
}

impl<'a> Space<'a> {
    pub fn new(domain: &'a Domain, start: &State) -> Self {
        Self {
            domain,
            state: start.clone(),
            current: ROOT,
            nodes: vec![Node { parent: ROOT, depth: 0, actions: 0..0, difference: 0..0 }],
            actions: vec![],
            rows: vec![],
            seen: HashSet::default(),
        }
    }

    /// Adds the node that some actions lead to from the current one.
    pub fn add(&mut self, actions: &[Action]) -> Result<NodeId, Unknown> {
        let (parent, depth) = (self.current, self.depth(self.current) + actions.len() as u32);
        let actions = append(&mut self.actions, actions.iter().cloned());
        self.nodes.push(Node { parent, depth, actions, difference: 0..0 });
        let nodes = self.nodes.len() * (size_of::<Node>() + QUEUED_BYTES);
        check_memory(nodes + size_of_val(&*self.actions) + size_of_val(&*self.rows))?;
        Ok(self.nodes.len() as NodeId - 1)
    }

    /// Makes a node the current one. Its parent must have been entered before.
    pub fn enter(&mut self, id: NodeId, meter: &Meter) {
        let node = &self.nodes[id as usize];
        let [here, parent] =
            [self.current, node.parent].map(|id| slice(&self.rows, &self.nodes[id as usize].difference));
        let mut flips = 0;
        for row in symmetric_difference(here, parent) {
            self.state.flip(row);
            flips += 1;
        }
        let changes = net(self.state.apply(self.domain, slice(&self.actions, &node.actions)));
        let difference: Vec<_> = symmetric_difference(parent, &changes).collect();
        meter.add(CHANGE_COST * (flips + changes.len()) + difference.len() / 2);
        self.nodes[id as usize].difference = append(&mut self.rows, difference);
        self.current = id;
    }

    /// Applies actions for as long as `look` takes. It is given the atoms that they change.
    pub fn peek<T>(
        &mut self,
        actions: &[Action],
        meter: &Meter,
        look: impl FnOnce(&mut Self, &[Row]) -> T,
    ) -> T {
        let changes = net(self.state.apply(self.domain, actions));
        meter.add(2 * CHANGE_COST * changes.len());
        let seen = look(self, &changes);
        self.state.undo(&changes);
        seen
    }

    /// Records the working state, and says whether it is new.
    pub fn visit(&mut self) -> bool {
        self.seen.insert(self.state.hash())
    }

    /// The atoms in which the current node differs from the start.
    pub fn difference(&self) -> &[Row] {
        slice(&self.rows, &self.nodes[self.current as usize].difference)
    }

    /// The actions that lead to a node from its parent.
    pub fn actions(&self, node: NodeId) -> &[Action] {
        slice(&self.actions, &self.nodes[node as usize].actions)
    }

    /// The number of actions that lead to a node.
    pub fn depth(&self, node: NodeId) -> u32 {
        self.nodes[node as usize].depth
    }

    /// The actions that lead to the current node.
    pub fn path(&self) -> Vec<Action> {
        let node = |id: NodeId| (id != ROOT).then(|| &self.nodes[id as usize]);
        let nodes: Vec<_> = std::iter::successors(node(self.current), |child| node(child.parent)).collect();
        nodes.iter().rev().flat_map(|node| slice(&self.actions, &node.actions)).cloned().collect()
    }
}

fn slice<'a, T>(items: &'a [T], range: &Range<u32>) -> &'a [T] {
    &items[range.start as usize..range.end as usize]
}

fn append<T>(items: &mut Vec<T>, more: impl IntoIterator<Item = T>) -> Range<u32> {
    let start = items.len() as u32;
    items.extend(more);
    start..items.len() as u32
}

/// The rows that changed an odd number of times, in order.
fn net(mut changes: Changes) -> Changes {
    changes.sort_unstable();
    changes.chunk_by(Row::eq).filter(|run| run.len() % 2 == 1).map(|run| run[0]).collect()
}

/// The rows that are in just one of two sorted lists, in order.
fn symmetric_difference<'a>(mut left: &'a [Row], mut right: &'a [Row]) -> impl Iterator<Item = Row> {
    std::iter::from_fn(move || {
        let common = left.iter().zip(right).take_while(|(a, b)| a == b).count();
        (left, right) = (&left[common..], &right[common..]);
        let is_left = right.first().is_none_or(|b| left.first().is_some_and(|a| a < b));
        if is_left { left.split_off_first() } else { right.split_off_first() }.copied()
    })
}
