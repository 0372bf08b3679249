//! Graphs derived from the domain, one for each kind of thing that moves.

use std::sync::Arc;

use super::lesson::Lesson;
use super::variant::drop_implied_types;
use crate::collections::{HashSet, IndexMap, IndexSet};
use crate::plan::domain::{Arg, Domain, EQUAL, Literal, Operator, mask};
use crate::plan::query::Test;
use crate::plan::routes::Graph;
use crate::plan::state::Relation;

/// The fluents that operators move from one object to another.
pub(super) struct Movers {
    pub graphs: Arc<Vec<Graph>>,
    routes: Vec<Route>,
    /// Each operator that moves something, and the atom that it moves from.
    sources: Vec<(usize, Literal)>,
}

/// A fluent that moves along the graph with the same position in [`Movers::graphs`].
struct Route {
    predicate: usize,
    /// The argument that changes.
    position: usize,
    /// Whether the graph depends on the other arguments.
    keyed: bool,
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
        let (moved, ends) =
            (mask(&from.args) | mask(&to.args), mask(&[from.args[position], to.args[position]]));
        let mut effects = domain.operators[operator].effects.iter().map(|effect| mask(&effect.args));
        let pure = effects.all(|about| about & !moved == 0 && (about & ends).count_ones() == 1);
        (moved.count_ones() as usize == from.args.len() + 1).then_some(Self {
            operator,
            from,
            to,
            position,
            pure,
        })
    }

    /// The condition for an edge. Its variables are the keys, the source, the target and then the rest.
    fn edge(&self, domain: &Domain) -> Vec<Literal> {
        let Operator { arity, preconditions, .. } = &domain.operators[self.operator];
        let (source, target) = (self.from.args[self.position], self.to.args[self.position]);
        let head = keys(self.from, self.position).chain([source, target]);
        let order: IndexSet<_> = head.chain((0..*arity).map(Arg::Var)).collect();
        // What else an impure move needs, such as fuel, is left to subgoals.
        let is_about_way = |needed: &Literal| match domain.predicates[needed.predicate].fluent {
            true => mask(&needed.args) == target.mask(),
            false => mask(&needed.args) & (mask(&self.from.args) | target.mask()) != 0,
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
        state.all(Relation::holds(predicate)).all(|row| {
            let mut keys = state.fact(row).args;
            keys.remove(position);
            seen.insert(keys)
        })
    })
}

impl Movers {
    pub fn new(domain: &Domain, lessons: &[Lesson]) -> Self {
        let mut groups: IndexMap<_, Vec<Move>> = IndexMap::default();
        for (index, operator) in domain.operators.iter().enumerate() {
            let pairs =
                operator.consumed().flat_map(|from| operator.effects.iter().map(move |to| (from, to)));
            for found in pairs.filter_map(|(from, to)| Move::new(domain, index, from, to)) {
                groups.entry((found.from.predicate, found.position)).or_default().push(found);
            }
        }
        let mut movers = Self { graphs: Arc::default(), routes: vec![], sources: vec![] };
        for ((predicate, position), mut moves) in groups {
            // A move with side effects is a way to travel only if there is no other.
            if moves.iter().any(|found| found.pure) {
                moves.retain(|found| found.pure);
            } else if !is_functional(lessons, predicate, position) {
                continue;
            }
            let edges: Vec<_> = moves.iter().map(|found| found.edge(domain)).collect();
            movers.add_graph(domain, predicate, position, &edges);
            movers.sources.extend(moves.iter().map(|found| (found.operator, found.from.clone())));
        }
        movers
    }

    fn add_graph(&mut self, domain: &Domain, predicate: usize, position: usize, bodies: &[Vec<Literal>]) {
        let is_link = |needed: &Literal| {
            needed.args.len() > 1 && needed.predicate != EQUAL && !domain.predicates[needed.predicate].fluent
        };
        // With no link to follow, every place is one step away.
        if !bodies.iter().flatten().any(is_link) {
            return;
        }
        let count = domain.arity(predicate) - 1;
        let on_key = |needed: &Literal| mask(&needed.args) & ((1 << count) - 1) != 0;
        let shared =
            |needed: &Literal| needed.args.len() == 1 && bodies.iter().all(|body| body.contains(needed));
        let keyed = bodies.iter().flatten().any(|needed| on_key(needed) && !shared(needed));
        let dropped = if keyed { 0 } else { count };
        let mut name = format!("{}_step", domain.name(predicate));
        while domain.find(&name, false).is_some() || self.graphs.iter().any(|graph| graph.name == name) {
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
        self.routes.push(Route { predicate, position, keyed });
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
    pub fn path(&self, from: &Literal, via: Option<&Literal>, to: &Literal) -> Option<Test> {
        let graph = self.routes.iter().position(|route| route.predicate == to.predicate)?;
        let Route { position, keyed, .. } = self.routes[graph];
        let (keys, place) =
            (keys(to, position).filter(|_| keyed).collect(), |atom: &Literal| atom.args[position]);
        Some(Test::Path { graph, keys, from: place(from), via: via.map(place), to: place(to) })
    }
}
