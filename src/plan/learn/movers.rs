//! Graphs derived from the domain, for each kind of thing that moves.

use std::sync::Arc;

use super::lesson::Lesson;
use super::signatures::Signatures;
use super::variant::drop_implied_types;
use crate::collections::{HashSet, IndexMap, IndexSet};
use crate::plan::bits::Bits;
use crate::plan::domain::{Domain, Operator};
use crate::plan::literal::{Arg, EQUAL, Literal};
use crate::plan::query::{Path, Test};
use crate::plan::routes::Graph;

/// The fluents that operators move from one object to another.
pub(super) struct Movers {
    pub graphs: Arc<Vec<Graph>>,
    pub signatures: Signatures,
    routes: Vec<Route>,
    /// The predicates that can be moved with no side effects.
    free: HashSet<usize>,
    /// Each operator that moves something, and the atom that it moves from.
    sources: Vec<(usize, Literal)>,
}

/// Which edges a path may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ways {
    /// Those that can be taken now.
    Open,
    /// Also those behind an obstacle, such as a locked door. Removing it is then a subgoal.
    All,
}

/// A fluent that moves along graphs.
struct Route {
    predicate: usize,
    /// The argument that changes.
    position: usize,
    /// The graph for each kind of [`Ways`].
    open: usize,
    all: usize,
}

/// An operator's exchange of one atom for another that differs in one argument.
struct Move<'a> {
    operator: usize,
    from: &'a Literal,
    to: &'a Literal,
    position: usize,
    /// Whether it changes nothing but what is true of the place that it leaves, or of the one that it reaches.
    pure: bool,
}

impl<'a> Move<'a> {
    fn new(domain: &Domain, operator: usize, from: &'a Literal, to: &'a Literal) -> Option<Self> {
        (to.positive && from.predicate == to.predicate).then_some(())?;
        let mut differences = (0..from.args.len()).filter(|&at| from.args[at] != to.args[at]);
        let position = differences.next().filter(|_| differences.next().is_none())?;
        let moved = from.variables() | to.variables();
        let ends = from.args[position].variables() | to.args[position].variables();
        let mut effects = domain.operators[operator].effects.iter().map(Literal::variables);
        let pure = effects.all(|about| about.is_subset(moved) && (about & ends).len() == 1);
        // All the arguments must be distinct variables.
        (moved.len() == from.args.len() + 1).then_some(Self { operator, from, to, position, pure })
    }

    /// The condition for an edge. Its variables are the keys, the source, the target and then the rest.
    fn edge(&self, domain: &Domain) -> Vec<Literal> {
        let Operator { arity, preconditions, .. } = &domain.operators[self.operator];
        let (source, target) = (self.from.args[self.position], self.to.args[self.position]);
        let head = keys(self.from, self.position).chain([source, target]);
        let order: IndexSet<_> = head.chain((0..*arity).map(Arg::Var)).collect();
        // What else an impure move needs, such as fuel, is left to subgoals.
        let is_about_way = |needed: &Literal| match domain.is_fluent(needed.predicate) {
            true => needed.variables() == target.variables(),
            false => !(needed.variables() & (self.from.variables() | target.variables())).is_empty(),
        };
        let others =
            preconditions.iter().filter(|&needed| needed != self.from && *needed != self.to.negated());
        let kept = others.filter(|needed| self.pure || is_about_way(needed));
        kept.map(|needed| needed.map(|arg| order.get_index_of(&arg).map_or(arg, Arg::Var))).collect()
    }
}

fn keys(atom: &Literal, position: usize) -> impl Iterator<Item = Arg> {
    atom.args.iter().enumerate().filter(move |&(at, _)| at != position).map(|(_, &arg)| arg)
}

/// Whether nothing is in two places at the start of any lesson.
fn is_functional(lessons: &[Lesson], predicate: usize, position: usize) -> bool {
    lessons.iter().map(|lesson| &lesson.problem.start).all(|state| {
        let mut seen = HashSet::default();
        state.facts(predicate).all(|mut fact| {
            fact.args.remove(position);
            seen.insert(fact.args)
        })
    })
}

impl Movers {
    pub fn new(domain: &Domain, lessons: &[Lesson]) -> Self {
        let mut groups: IndexMap<_, Vec<Move>> = IndexMap::default();
        for (index, operator) in domain.operators.values().enumerate() {
            let pairs =
                operator.consumed().flat_map(|from| operator.effects.iter().map(move |to| (from, to)));
            for found in pairs.filter_map(|(from, to)| Move::new(domain, index, from, to)) {
                groups.entry((found.from.predicate, found.position)).or_default().push(found);
            }
        }
        let signatures = Signatures::new(domain, lessons);
        let mut movers = Self {
            graphs: Arc::default(),
            signatures,
            routes: vec![],
            free: HashSet::default(),
            sources: vec![],
        };
        for ((predicate, position), mut moves) in groups {
            // A move with side effects is a way to travel only if there is no other.
            if moves.iter().any(|found| found.pure) {
                moves.retain(|found| found.pure);
                movers.free.insert(predicate);
            } else if !is_functional(lessons, predicate, position) {
                continue;
            }
            let edges: Vec<_> = moves.iter().map(|found| found.edge(domain)).collect();
            movers.add_route(domain, predicate, position, &edges);
            movers.sources.extend(moves.iter().map(|found| (found.operator, found.from.clone())));
        }
        movers
    }

    fn add_route(&mut self, domain: &Domain, predicate: usize, position: usize, edges: &[Vec<Literal>]) {
        let fixed: Vec<_> = edges
            .iter()
            .map(|edge| self.without_obstacles(domain, edge, domain.arity(predicate) - 1))
            .collect();
        // With no link to follow, every place is one step away.
        if fixed.iter().flatten().any(|needed| needed.args.len() > 1 && needed.predicate != EQUAL) {
            let open = self.add_graph(domain, predicate, "step", edges);
            let all = if fixed == edges { open } else { self.add_graph(domain, predicate, "link", &fixed) };
            self.routes.push(Route { predicate, position, open, all });
        }
    }

    /// An edge without its fluents, but with what those imply about the things that can take it.
    fn without_obstacles(&self, domain: &Domain, edge: &[Literal], keys: usize) -> Vec<Literal> {
        let (fluents, mut fixed): (Vec<_>, Vec<_>) =
            edge.iter().cloned().partition(|needed| domain.is_fluent(needed.predicate));
        for kind in fluents.iter().flat_map(|fluent| self.signatures.implied_by(fluent)) {
            if kind.variables().is_subset(Bits::below(keys)) && !fixed.contains(&kind) {
                fixed.push(kind);
            }
        }
        fixed
    }

    fn add_graph(
        &mut self,
        domain: &Domain,
        predicate: usize,
        suffix: &str,
        bodies: &[Vec<Literal>],
    ) -> usize {
        // The graph needs its keys only if they make a difference beyond what every move asks of them.
        let count = domain.arity(predicate) - 1;
        let on_key = |needed: &Literal| !(needed.variables() & Bits::below(count)).is_empty();
        let shared =
            |needed: &Literal| needed.args.len() == 1 && bodies.iter().all(|body| body.contains(needed));
        let keyed = bodies.iter().flatten().any(|needed| on_key(needed) && !shared(needed));
        let dropped = if keyed { 0 } else { count };
        let mut name = format!("{}_{suffix}", domain.name(predicate));
        while domain.has_predicate(&name) || self.graphs.iter().any(|graph| graph.name == name) {
            name.push('_');
        }
        let mut graph = Graph::new(name, count - dropped);
        for body in bodies {
            let shift = |arg| if let Arg::Var(variable) = arg { Arg::Var(variable - dropped) } else { arg };
            let kept = body.iter().filter(|needed| keyed || !on_key(needed));
            let mut tests = kept.map(|needed| Test::holds(needed.map(shift))).collect();
            drop_implied_types(domain, None, &mut tests);
            graph.add(tests);
        }
        Arc::make_mut(&mut self.graphs).push(graph);
        self.graphs.len() - 1
    }

    /// Whether the two kinds of [`Ways`] differ.
    pub fn has_obstacles(&self) -> bool {
        self.routes.iter().any(|route| route.open != route.all)
    }

    pub fn moves_freely(&self, predicate: usize) -> bool {
        self.free.contains(&predicate)
    }

    /// Whether the operator travels along a graph.
    pub fn travels(&self, operator: usize) -> bool {
        self.sources.iter().any(|(mover, from)| *mover == operator && self.position(from.predicate).is_some())
    }

    /// The atom of a predicate that an operator moves from, if it is a way to travel.
    pub fn source(&self, operator: usize, predicate: usize) -> Option<&Literal> {
        let mut own = self.sources.iter().filter(|source| source.0 == operator);
        own.find_map(|(_, from)| (from.predicate == predicate).then_some(from))
    }

    /// The argument of the predicate that moves along a graph.
    pub fn position(&self, predicate: usize) -> Option<usize> {
        self.routes.iter().find(|route| route.predicate == predicate).map(|route| route.position)
    }

    /// Whether two atoms say where one thing is.
    pub fn same_mover(&self, a: &Literal, b: &Literal) -> bool {
        let same = |position| keys(a, position).eq(keys(b, position));
        a.positive && b.positive && a.predicate == b.predicate && self.position(a.predicate).is_some_and(same)
    }

    /// The test that a thing can move from one atom to another, perhaps by way of a third just before.
    pub fn path(&self, ways: Ways, from: &Literal, via: Option<&Literal>, to: &Literal) -> Option<Test> {
        let &Route { position, open, all, .. } =
            self.routes.iter().find(|route| route.predicate == to.predicate)?;
        let graph = if ways == Ways::Open { open } else { all };
        let (keys, place) = (keys(to, position).take(self.graphs[graph].keys).collect(), |atom: &Literal| {
            atom.args[position]
        });
        Some(Test::Path(Path { graph, keys, from: place(from), via: via.map(place), to: place(to) }))
    }
}
