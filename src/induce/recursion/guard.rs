//! Choosing guards: blocks that keep a derivation of each positive and cut those of the negatives.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::derive::Graph;
use super::skeleton::{Signature, Skeleton};
use crate::collections::{HashSet, hash_of};
use crate::induce::cover::{self, Counts, Cover};
use crate::induce::price::Price;
use crate::induce::problem::Problem;
use crate::induce::space::{Block, Catalog, Grower, Space, World};

const MAX_GUARD_LENGTH: usize = 3;
const BARE_FACT: f32 = 1.25;
/// The steps for finding blocks, for each instance and literal, and for choosing among them.
const STEPS_PER_INSTANCE: f32 = 500.0;
const SEARCH_STEPS: f32 = 1e6;

/// The guards of each skeleton, and the description length of the whole program.
pub(super) struct Guards {
    pub blocks: Vec<Vec<Arc<Block>>>,
    pub size: f32,
}

impl Guards {
    pub fn none(set: &[&Skeleton]) -> Self {
        let size = set.iter().map(|skeleton| skeleton.size()).sum::<usize>() as f32;
        Self { blocks: vec![vec![]; set.len()], size }
    }
}

/// A clause, and a block of its catalogue.
type Guard = (usize, u32);

struct State {
    guards: Vec<Guard>,
    live: Vec<Cover>,
    size: f32,
}

/// The guards that give the cheapest program under `bound` with at most `room` literals in guards.
pub(super) fn choose<'a>(
    world: &mut World<'a>,
    problem: &Problem,
    signature: &Signature,
    set: &[&Skeleton],
    graph: &Graph,
    price: Price,
    (mut bound, room): (f32, usize),
) -> Option<Guards> {
    let size = Guards::none(set).size;
    let largest = size + room as f32 + 0.9;
    let catalogs: Vec<Catalog> = set
        .iter()
        .enumerate()
        .map(|(clause, skeleton)| catalog(world, problem, skeleton, graph, clause, room))
        .collect();
    let start = State {
        guards: vec![],
        live: (0..set.len()).map(|clause| graph.layout(clause).all()).collect(),
        size,
    };
    let blocks_of = |state: &State, clause: usize| {
        let own = state.guards.iter().filter(|guard| guard.0 == clause);
        Vec::from_iter(own.map(|guard| Arc::clone(&catalogs[clause].blocks[guard.1 as usize])))
    };
    let mut candidates: Vec<Guard> = catalogs
        .iter()
        .enumerate()
        .flat_map(|(clause, catalog)| (0..catalog.len()).map(move |block| (clause, block)))
        .collect();
    let (mut states, mut queue, mut seen) =
        (vec![start], BinaryHeap::from([Reverse((0, 0))]), HashSet::default());
    let (mut best, mut proofs, mut scratch) = (None, vec![], vec![]);
    let until = world.work + problem.learner.budget(SEARCH_STEPS);
    while let Some(Reverse((_, at))) = queue.pop().filter(|_| world.work < until) {
        let covered = graph.run(&states[at].live, &mut proofs);
        let blocks: Vec<_> = (0..set.len()).map(|clause| blocks_of(&states[at], clause)).collect();
        let size = states[at].size
            + set
                .iter()
                .zip(&blocks)
                .map(|(skeleton, blocks)| penalty(problem, signature, skeleton, blocks))
                .sum::<f32>();
        let within =
            set.iter().zip(&blocks).all(|(skeleton, blocks)| is_within_limits(problem, skeleton, blocks));
        if within && size + price.errors(covered) < bound {
            (bound, best) = (size + price.errors(covered), Some(Guards { blocks, size }));
        }
        // Some guard must cut the proof of each negative, unless its label is wrong.
        let culprits = graph.culprits(&proofs, if price.is_strict() && covered.neg > 0 { 1 } else { 4 });
        candidates.retain(|&(clause, block)| {
            let (state, own) = (&states[at], catalogs[clause].cover(block));
            let size = state.size + catalogs[clause].sizes[block as usize];
            let cuts = || {
                culprits
                    .iter()
                    .any(|instance| instance.clause == clause && !cover::contains(own, instance.bit))
            };
            world.work += 2;
            if !within || size >= bound.min(largest) || at > 0 && !cuts() {
                return true;
            }
            let mut live = state.live.clone();
            live[clause] = cover::both(&live[clause], own);
            if !seen.insert(hash_of((&live, size.to_bits()))) {
                return true;
            }
            world.work += 40 + graph.len() as u64;
            let covered = graph.run(&live, &mut scratch);
            let hopeful = size + price.errors(Counts { pos: covered.pos, ..Counts::default() }) < bound;
            if hopeful && cuts() {
                let wrong = |part: u32, all: u32| part as f32 / all.max(1) as f32;
                let errors = wrong(graph.total.pos - covered.pos, graph.total.pos)
                    + wrong(covered.against(), graph.total.against());
                queue.push(Reverse((((size + 4.0 * errors) * 64.0) as u32, states.len())));
                let guards = state.guards.iter().copied().chain([(clause, block)]).collect();
                states.push(State { guards, live, size });
            }
            // A guard that loses too many positives alone does so in any company.
            hopeful || at > 0
        });
    }
    best
}

/// The blocks over one skeleton's variables, with the instances that each is true of.
fn catalog<'a>(
    world: &mut World<'a>,
    problem: &Problem,
    skeleton: &Skeleton,
    graph: &Graph,
    clause: usize,
    room: usize,
) -> Catalog {
    if room == 0 {
        return Catalog::default();
    }
    let mut space = Space::new(
        world.language,
        skeleton.variables.clone(),
        graph.rows[clause].clone(),
        graph.layout(clause),
    );
    space.max_length =
        space.max_length.saturating_sub(skeleton.literals.len()).min(room).min(MAX_GUARD_LENGTH);
    if space.max_length == 0 {
        return Catalog::default();
    }
    let until = world.work
        + problem.learner.budget(STEPS_PER_INSTANCE * ((space.rows.len() + 100) * space.max_length) as f32);
    let mut grower = Grower::new(&space, world, 1.0, until);
    grower.grow(world, until, &problem.learner.deadline);
    grower.catalog
}

fn is_within_limits(problem: &Problem, skeleton: &Skeleton, guards: &[Arc<Block>]) -> bool {
    let (limits, width) = (problem.bias.limits, skeleton.variables.len());
    let length =
        skeleton.literals.len() + guards.iter().map(|guard| usize::from(guard.length)).sum::<usize>();
    let variables = width - 1 + guards.iter().map(|guard| usize::from(guard.width) - width).sum::<usize>();
    limits.max_body.is_none_or(|most| length <= most) && limits.max_vars.is_none_or(|most| variables <= most)
}

/// What a clause costs extra for having no body, or for not using or linking its head's variables.
fn penalty(problem: &Problem, signature: &Signature, skeleton: &Skeleton, guards: &[Arc<Block>]) -> f32 {
    // A bare `p(A,A).` is as short as a clause can be, and claims far more than examples usually show.
    let bare = if skeleton.literals.is_empty() && guards.is_empty() { BARE_FACT } else { 0.0 };
    let head = skeleton.head(signature);
    let mask = |columns: &mut dyn Iterator<Item = usize>| {
        columns.fold(0u64, |mask, column| mask | 1 << column.min(63))
    };
    let mut linkage = problem.linkage;
    linkage.subjects = mask(
        &mut head
            .iter()
            .zip(1..)
            .filter(|(_, slot)| linkage.subjects >> slot & 1 == 1)
            .map(|(&column, _)| column),
    );
    let shared = mask(&mut (1..skeleton.variables.len()));
    let repeated = mask(
        &mut head.iter().copied().filter(|column| head.iter().filter(|&other| other == column).count() > 1),
    );
    let literals = skeleton.literals.iter().map(|literal| mask(&mut literal.columns().into_iter()));
    bare + linkage.cost(literals.chain(guards.iter().map(|guard| guard.mentions & shared)).chain([repeated]))
}
