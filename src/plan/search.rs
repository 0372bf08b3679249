//! Best-first width search (Lipovetzky and Geffner), lifted, with the rules as one more successor.
//!
//! A state comes first if it has an atom, or failing that a pair of atoms, that no state with as many
//! goals left had before. Novelty only orders the states, so the search is complete.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fixedbitset::FixedBitSet;

use super::domain::{Action, Domain, Fact, MAX_WIDTH, Objects};
use super::execute::{Halt, Run};
use super::problem::Problem;
use super::query::{Matcher, Meter, Query, Test};
use super::routes::Routes;
use super::rules::Rules;
use super::state::{Relation, Row, State};
use crate::Unknown;
use crate::collections::{HashSet, hash_of};

/// The most memory, in bytes, that the nodes may take.
const MAX_BYTES: usize = 1 << 30;
const OUT_OF_MEMORY: Unknown = Unknown::TooLarge("the search outgrew its limit of 1 GiB");
/// Pairs of atoms count towards novelty only in states this small.
const MAX_ATOMS_FOR_PAIRS: usize = 400;
const NOVELTY_BITS: usize = 1 << 25;

struct Node {
    parent: usize,
    /// The actions that lead here from the parent.
    actions: Box<[Action]>,
    depth: usize,
    /// Whether the rules had a part in reaching it.
    guided: bool,
    /// The true atoms that can change, in order, once it is expanded.
    atoms: Box<[Row]>,
}

/// Novelty, goals left, depth and node.
type Queue = BinaryHeap<Reverse<(u8, usize, usize, usize)>>;

struct Search<'a> {
    problem: &'a Problem,
    state: State,
    nodes: Vec<Node>,
    /// Rules can lead far into a dead end, so the nodes that they led to only get every other turn.
    queues: [Queue; 2],
    seen: HashSet<u64>,
    novelty: FixedBitSet,
    bytes: usize,
}

/// A plan, or none if there is none.
pub(super) fn search(
    rules: &Rules,
    problem: &Problem,
    meter: &mut Meter,
) -> Result<Option<Vec<Action>>, Unknown> {
    let successors = Successors::new(&problem.domain)?;
    let mut search = Search::new(problem);
    let (routes, mut spent_on_rules) = (&mut Routes::default(), 0);
    let mut turn = 0;
    while let Some(Reverse((.., node))) = search.queues[turn].pop().or_else(|| search.queues[1 - turn].pop())
    {
        turn = 1 - turn;
        search.enter(node, meter)?;
        if search.state.unachieved() == 0 {
            return Ok(Some(search.path(node)));
        }
        if !rules.is_empty() && spent_on_rules <= meter.used / 2 {
            let before = meter.used;
            meter.spend(search.state.objects() as u64)?;
            let mut run = Run::new(rules, search.state.clone(), routes, meter);
            match run.achieve(None, |_, _, _| {}) {
                Ok(()) => return Ok(Some([search.path(node), run.actions].concat())),
                Err(Halt::Unknown(unknown)) => return Err(unknown),
                Err(Halt::Stuck { .. }) => search.add(node, run.actions.into(), true, meter)?,
            }
            spent_on_rules += meter.used - before;
        }
        for action in successors.applicable(&search.state, meter)? {
            search.add(node, Box::new([action]), false, meter)?;
        }
    }
    Ok(None)
}

/// Finds the actions that a state allows, without grounding the rest. It has each operator's arity and query.
pub(super) struct Successors(Vec<(usize, Query)>);

impl Successors {
    pub fn new(domain: &Domain) -> Result<Self, Unknown> {
        let queries = domain.operators.iter().map(|operator| {
            let tests: Vec<_> = operator.preconditions.iter().cloned().map(Test::holds).collect();
            let parameters = (0..operator.arity).fold(0, |all, variable| all | 1 << variable);
            Some((operator.arity, Query::new(&tests, 0, parameters)?))
        });
        queries.collect::<Option<_>>().map(Self).ok_or(Unknown::TooLarge("an action is too wide"))
    }

    pub fn applicable(&self, state: &State, meter: &mut Meter) -> Result<Vec<Action>, Unknown> {
        const MOST: usize = MAX_BYTES / size_of::<Node>();
        let mut matcher = Matcher { state, graphs: &[], routes: &mut Routes::default(), meter };
        let mut actions = vec![];
        for (operator, (arity, query)) in self.0.iter().enumerate() {
            matcher.each(query, 0, &mut [0; MAX_WIDTH], |binding| {
                if actions.len() < MOST {
                    actions.push(Action { operator, args: Objects::from_slice(&binding[..*arity]) });
                }
            })?;
        }
        if actions.len() < MOST { Ok(actions) } else { Err(OUT_OF_MEMORY) }
    }
}

impl<'a> Search<'a> {
    fn new(problem: &'a Problem) -> Self {
        let root = Node { parent: 0, actions: Box::new([]), depth: 0, guided: false, atoms: Box::new([]) };
        Self {
            problem,
            state: problem.start.clone(),
            nodes: vec![root],
            queues: [[Reverse((0, 0, 0, 0))].into(), Queue::new()],
            seen: [problem.start.hash()].into_iter().collect(),
            novelty: FixedBitSet::with_capacity(NOVELTY_BITS),
            bytes: 0,
        }
    }

    fn atoms(&self) -> Box<[Row]> {
        let predicates = self.problem.domain.predicates.iter().enumerate();
        let fluents = predicates.filter(|(_, predicate)| predicate.fluent);
        let mut atoms: Box<[Row]> =
            fluents.flat_map(|(index, _)| self.state.all(Relation::holds(index))).collect();
        atoms.sort_unstable();
        atoms
    }

    /// Makes the working state that of `node`.
    fn enter(&mut self, node: usize, meter: &mut Meter) -> Result<(), Unknown> {
        if node != 0 {
            let (current, wanted) = (self.atoms(), &self.nodes[self.nodes[node].parent].atoms);
            for (rows, others, positive) in [(&current, wanted, false), (wanted, &current, true)] {
                for &row in rows.iter().filter(|row| others.binary_search(row).is_err()) {
                    self.state.set(&Fact { positive, ..self.state.fact(row) });
                }
            }
            self.nodes[node].actions.iter().for_each(|action| self.state.apply(&self.problem.domain, action));
        }
        let atoms = self.atoms();
        self.bytes += size_of_val(&*atoms);
        meter.spend(2 * atoms.len() as u64)?;
        self.nodes[node].atoms = atoms;
        Ok(())
    }

    /// Queues the state that `actions` lead to from the working state, which is that of `parent`.
    fn add(
        &mut self,
        parent: usize,
        actions: Box<[Action]>,
        by_rules: bool,
        meter: &mut Meter,
    ) -> Result<(), Unknown> {
        let changed = self.state.changes(&self.problem.domain, &actions);
        meter.spend(8 * changed.len() as u64)?;
        if self.seen.insert(self.state.hash()) {
            let (left, from) = (self.state.unachieved(), &self.nodes[parent]);
            let row =
                |fact: &Fact| self.state.find(Relation::holds(fact.predicate), fact.args.iter().copied());
            let others = if from.atoms.len() <= MAX_ATOMS_FOR_PAIRS { &*from.atoms } else { &[] };
            let mut is_new = |a: Row, b: Row| {
                !self.novelty.put(hash_of((left, a.min(b), a.max(b))) as usize % NOVELTY_BITS)
            };
            let mut width = if left == 0 { 0 } else { 3 };
            for added in changed.iter().filter(|fact| fact.positive).filter_map(row) {
                meter.spend(others.len() as u64 / 4)?;
                let pairs = others.iter().filter(|&&other| other != added && is_new(added, other)).count();
                width = width.min(if is_new(added, added) { 1 } else { 2 + u8::from(pairs == 0) });
            }
            let (depth, guided) = (from.depth + actions.len(), from.guided || by_rules);
            self.bytes += 2 * size_of::<Node>() + size_of_val(&*actions);
            self.queues[usize::from(guided)].push(Reverse((width, left, depth, self.nodes.len())));
            self.nodes.push(Node { parent, actions, depth, guided, atoms: Box::new([]) });
        }
        self.state.undo(changed);
        if self.bytes > MAX_BYTES { Err(OUT_OF_MEMORY) } else { Ok(()) }
    }

    fn path(&self, node: usize) -> Vec<Action> {
        let nodes = std::iter::successors(Some(node), |&node| (node != 0).then(|| self.nodes[node].parent));
        let mut path: Vec<_> =
            nodes.flat_map(|node| self.nodes[node].actions.iter().rev().cloned()).collect();
        path.reverse();
        path
    }
}
