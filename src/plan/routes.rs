//! Shortest paths in the graphs that rules define.
//!
//! Each breadth-first tree grows only as far as a question needs, and is kept until a fact that its graph
//! reads has changed.

use std::ops::Range;

use super::bits::{Bits, MAX_WIDTH};
use super::join::{Cache, Matcher};
use super::literal::{Object, Objects};
use super::paged::Paged;
use super::query::{Query, Test};
use super::state::State;
use crate::Meter;
use crate::Unknown;
use crate::collections::{HashMap, IndexSet};

/// Once the trees have taken this much memory, the ones that have not been used lately are dropped.
const MAX_BYTES: usize = 16 << 20;
/// The most edges kept of one graph, which is 1 GiB of them.
const MAX_EDGES: usize = 1 << 28;

/// A derived relation `name(Keys…, From, To)`: a graph for each value of the keys.
#[derive(Clone, Debug)]
pub(super) struct Graph {
    pub name: String,
    pub keys: usize,
    /// The body of each clause. Its first variables are the arguments of the head.
    pub clauses: Vec<(Vec<Test>, Query)>,
    /// The predicates in those bodies.
    reads: IndexSet<usize>,
}

impl Graph {
    pub fn new(name: String, keys: usize) -> Self {
        Self { name, keys, clauses: vec![], reads: IndexSet::default() }
    }

    /// Adds a clause, unless it is too wide or has more than literals and their negations.
    pub fn add(&mut self, tests: Vec<Test>) -> Option<()> {
        for test in &tests {
            self.reads.extend(test.literals()?.iter().map(|literal| literal.predicate));
        }
        let query = Query::new(&tests, self.given(), Bits::only(self.keys + 1))?;
        self.clauses.push((tests, query));
        Some(())
    }

    /// The variables of the keys and of the source.
    fn given(&self) -> Bits {
        Bits::below(self.keys + 1)
    }

    /// A hash of the facts that its edges depend on.
    fn version(&self, state: &State) -> u64 {
        self.reads.iter().fold(0, |hash, &predicate| hash ^ state.hash_of(predicate))
    }
}

/// What is known of the graphs of one problem.
#[derive(Debug, Default)]
pub(super) struct Routes {
    /// By graph and keys.
    explored: HashMap<(usize, Objects), Explored>,
    /// How much the trees have grown since the last sweep.
    bytes: usize,
}

#[derive(Debug)]
struct Explored {
    version: u64,
    edges: Edges,
    /// By root.
    trees: HashMap<Object, Tree>,
}

/// The edges out of the objects that have been expanded.
#[derive(Debug)]
struct Edges {
    /// Where each object's are in `targets`, once they are known.
    spans: Paged<Option<(u32, u32)>>,
    targets: Vec<Object>,
}

#[derive(Debug)]
struct Tree {
    /// Nearest first.
    reached: Vec<Visit>,
    /// The position of each object in `reached`, or [`UNREACHED`].
    ranks: Paged<u32>,
    expanded: usize,
    /// Whether it has been used since the last sweep.
    used: bool,
}

const UNREACHED: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Visit {
    object: Object,
    distance: u32,
    /// The root is its own parent.
    parent: Object,
}

impl Tree {
    fn new(root: Object, objects: usize) -> Self {
        let mut tree =
            Self { reached: vec![], ranks: Paged::new(objects, UNREACHED), expanded: 0, used: true };
        tree.reach(Visit { object: root, distance: 0, parent: root });
        tree
    }

    #[inline]
    fn reach(&mut self, visit: Visit) {
        let rank = self.ranks.get_mut(visit.object as usize);
        if *rank == UNREACHED {
            *rank = self.reached.len() as u32;
            self.reached.push(visit);
        }
    }

    #[inline]
    fn visit(&self, object: Object) -> Option<Visit> {
        self.reached.get(self.ranks.get(object as usize) as usize).copied()
    }

    fn bytes(&self) -> usize {
        size_of_val(&*self.reached) + self.ranks.bytes()
    }
}

/// A tree, with all that it needs to grow.
pub(super) struct Explorer<'a> {
    graph: &'a Graph,
    keys: Objects,
    edges: &'a mut Edges,
    tree: &'a mut Tree,
    bytes: &'a mut usize,
    state: &'a State,
    meter: &'a Meter,
}

impl Routes {
    /// The shortest paths from `root`, in one graph under some keys.
    pub fn tree<'a>(
        &'a mut self,
        graphs: &'a [Graph],
        index: usize,
        keys: Objects,
        root: Object,
        state: &'a State,
        meter: &'a Meter,
    ) -> Explorer<'a> {
        let (graph, bytes) = (&graphs[index], &mut self.bytes);
        let version = graph.version(state);
        let blank = || {
            meter.add(state.objects() / 256);
            let edges = Edges { spans: Paged::new(state.objects(), None), targets: vec![] };
            Explored { version, edges, trees: HashMap::default() }
        };
        let explored = self.explored.entry((index, keys.clone())).or_insert_with(blank);
        if explored.version != version {
            *explored = blank();
        }
        let tree = explored.trees.entry(root).or_insert_with(|| {
            let tree = Tree::new(root, state.objects());
            *bytes += tree.bytes();
            tree
        });
        tree.used = true;
        Explorer { graph, keys, edges: &mut explored.edges, tree, bytes, state, meter }
    }

    /// Keeps the memory in bounds. A run leaves a tree behind at each place that it passes through.
    #[inline]
    pub fn shrink(&mut self) {
        if self.bytes > MAX_BYTES {
            self.bytes = 0;
            self.explored.retain(|_, explored| {
                explored.trees.retain(|_, tree| std::mem::take(&mut tree.used));
                !explored.trees.is_empty()
            });
        }
    }
}

impl Explorer<'_> {
    /// The distance to `object`, if it is less than `radius`.
    pub fn distance(&mut self, object: Object, radius: u32) -> Result<Option<u32>, Unknown> {
        Ok(self.find(radius, |tree| tree.visit(object))?.map(|visit| visit.distance))
    }

    /// The object before `object` on a shortest path to it.
    pub fn parent(&mut self, object: Object) -> Result<Option<Object>, Unknown> {
        let visit = self.find(u32::MAX, |tree| tree.visit(object))?;
        Ok(visit.filter(|visit| visit.distance > 0).map(|visit| visit.parent))
    }

    /// The object with `rank` others before it in order of distance, if that is less than `radius`.
    pub fn ranked(&mut self, rank: usize, radius: u32) -> Result<Option<Object>, Unknown> {
        Ok(self.find(radius, |tree| tree.reached.get(rank).copied())?.map(|visit| visit.object))
    }

    /// Grows the tree until `wanted` is in it, or it has all that is nearer than `radius`.
    fn find(
        &mut self,
        radius: u32,
        wanted: impl Fn(&Tree) -> Option<Visit>,
    ) -> Result<Option<Visit>, Unknown> {
        let before = self.tree.bytes();
        while wanted(self.tree).is_none()
            && let Some(&Visit { object: parent, distance, .. }) = self.tree.reached.get(self.tree.expanded)
            && distance + 1 < radius
        {
            let span = self.successors(parent)?;
            self.meter.charge(1 + span.len())?;
            for &object in &self.edges.targets[span] {
                self.tree.reach(Visit { object, distance: distance + 1, parent });
            }
            self.tree.expanded += 1;
        }
        *self.bytes += self.tree.bytes() - before;
        Ok(wanted(self.tree).filter(|visit| visit.distance < radius))
    }

    /// Where the targets of an object's edges are.
    #[inline]
    fn successors(&mut self, object: Object) -> Result<Range<usize>, Unknown> {
        let (start, end) = match self.edges.spans.get(object as usize) {
            Some(span) => span,
            None => self.derive_edges(object)?,
        };
        Ok(start as usize..end as usize)
    }

    fn derive_edges(&mut self, object: Object) -> Result<(u32, u32), Unknown> {
        let (graph, Edges { spans, targets }) = (self.graph, &mut *self.edges);
        let (start, cache) = (targets.len() as u32, &mut Cache::default());
        let mut binding = [object; MAX_WIDTH];
        binding[..graph.keys].copy_from_slice(&self.keys);
        let mut matcher = Matcher::new(self.state, &[], cache, self.meter);
        for (_, query) in &graph.clauses {
            matcher.each(query, graph.given(), &mut binding, |edge| {
                targets.push(edge[graph.keys + 1]);
                if targets.len() < MAX_EDGES { Ok(()) } else { Err(Unknown::OutOfMemory) }
            })?;
        }
        Ok(*spans.get_mut(object as usize).insert((start, targets.len() as u32)))
    }
}
