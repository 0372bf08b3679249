//! Shortest paths in the graphs that rules define.
//!
//! Each breadth-first tree grows only as far as a question needs, and is kept until a fact that its graph
//! reads has changed.

use std::collections::hash_map::Entry;

use super::domain::{MAX_WIDTH, Object, Objects};
use super::query::{Matcher, Query, Test};
use super::state::State;
use crate::Unknown;
use crate::collections::{HashMap, IndexMap};

/// A derived relation `name(Keys…, From, To)`: a graph for each value of the keys.
#[derive(Clone, Debug)]
pub(super) struct Graph {
    pub name: String,
    pub keys: usize,
    /// The body of each clause. Its first variables are the arguments of the head.
    pub clauses: Vec<(Vec<Test>, Query)>,
    reads: Vec<usize>,
}

impl Graph {
    pub fn new(name: String, keys: usize) -> Self {
        Self { name, keys, clauses: vec![], reads: vec![] }
    }

    /// Adds a clause, unless it is too wide or has more than literals and their negations.
    pub fn add(&mut self, tests: Vec<Test>) -> Option<()> {
        let mut pending: Vec<_> = tests.iter().collect();
        while let Some(test) = pending.pop() {
            match test {
                Test::Is(_, literal) if self.reads.contains(&literal.predicate) => {}
                Test::Is(_, literal) => self.reads.push(literal.predicate),
                Test::Not(tests) => pending.extend(tests),
                Test::Path { .. } | Test::Placed { .. } => return None,
            }
        }
        let query = Query::new(&tests, self.given(), 1 << (self.keys + 1))?;
        self.clauses.push((tests, query));
        Some(())
    }

    /// The variables of the keys and of the source.
    fn given(&self) -> u64 {
        (1 << (self.keys + 1)) - 1
    }

    fn version(&self, state: &State) -> u64 {
        self.reads.iter().fold(0, |hash, &predicate| hash ^ state.hash_of(predicate))
    }
}

/// What is known of the graphs of one problem.
#[derive(Clone, Debug, Default)]
pub(super) struct Routes(IndexMap<(usize, Objects), Explored>);

#[derive(Clone, Debug, Default)]
struct Explored {
    version: u64,
    successors: HashMap<Object, Vec<Object>>,
    trees: IndexMap<Object, Tree>,
}

#[derive(Clone, Debug)]
struct Tree {
    /// The distance and parent of each object reached, nearest first.
    reached: IndexMap<Object, (u32, Option<Object>)>,
    expanded: usize,
}

/// A graph and one of its trees, as positions in [`Routes`].
#[derive(Clone, Copy)]
pub(super) struct TreeId(usize, usize);

impl Matcher<'_> {
    pub fn tree(&mut self, graph: usize, keys: &Objects, root: Object) -> TreeId {
        let version = self.graphs[graph].version(self.state);
        let entry = self.routes.0.entry((graph, keys.clone()));
        let index = entry.index();
        let explored = entry.or_default();
        if explored.version != version {
            *explored = Explored { version, ..Explored::default() };
        }
        let entry = explored.trees.entry(root);
        let id = TreeId(index, entry.index());
        entry.or_insert_with(|| Tree { reached: [(root, (0, None))].into_iter().collect(), expanded: 0 });
        id
    }

    /// Grows a tree until `find` succeeds, or it has all that is nearer than `radius`.
    fn grow<T>(
        &mut self,
        id: TreeId,
        radius: u32,
        find: impl Fn(&Tree) -> Option<T>,
    ) -> Result<Option<T>, Unknown> {
        let Some(((graph, keys), explored)) = self.routes.0.get_index_mut(id.0) else { return Ok(None) };
        let (graph, tree) = (&self.graphs[*graph], &mut explored.trees[id.1]);
        loop {
            if let Some(found) = find(tree) {
                return Ok(Some(found));
            }
            let next =
                tree.reached.get_index(tree.expanded).filter(|(_, (distance, _))| distance + 1 < radius);
            let Some((&object, &(distance, _))) = next else { return Ok(None) };
            if let Entry::Vacant(entry) = explored.successors.entry(object) {
                let (mut binding, mut found) = ([object; MAX_WIDTH], vec![]);
                binding[..keys.len()].copy_from_slice(keys);
                let routes = &mut Routes::default();
                let mut edges = Matcher { state: self.state, graphs: &[], routes, meter: self.meter };
                for (_, query) in &graph.clauses {
                    edges
                        .each(query, graph.given(), &mut binding, |edge| found.push(edge[graph.keys + 1]))?;
                }
                entry.insert(found);
            }
            let successors = &explored.successors[&object];
            self.meter.spend(successors.len() as u64 + 1)?;
            for &successor in successors {
                tree.reached.entry(successor).or_insert((distance + 1, Some(object)));
            }
            tree.expanded += 1;
        }
    }

    /// The distance to `object`, if it is less than `radius`.
    pub fn distance(&mut self, tree: TreeId, object: Object, radius: u32) -> Result<Option<u32>, Unknown> {
        let distance = self.grow(tree, radius, |tree| Some(tree.reached.get(&object)?.0))?;
        Ok(distance.filter(|&distance| distance < radius))
    }

    /// The object before `object` on a shortest path to it.
    pub fn parent(&mut self, tree: TreeId, object: Object) -> Result<Option<Object>, Unknown> {
        Ok(self.grow(tree, u32::MAX, |tree| Some(tree.reached.get(&object)?.1))?.flatten())
    }

    /// The object with `rank` others before it in order of distance, if that is less than `radius`.
    pub fn ranked(&mut self, tree: TreeId, rank: usize, radius: u32) -> Result<Option<Object>, Unknown> {
        let found =
            self.grow(tree, radius, |tree| tree.reached.get_index(rank).map(|(&at, far)| (at, far.0)))?;
        Ok(found.and_then(|(object, distance)| (distance < radius).then_some(object)))
    }
}
