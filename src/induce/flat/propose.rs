//! Building a theory from the catalogue as it stands: proposing rules, selecting among them, and editing them.

use std::cell::Cell;
use std::sync::Arc;

use rand::seq::SliceRandom;

use super::conjoin::{Conjoiner, Context, Rule};
use super::select::tidy_pool;
use super::teacher::teach;
use crate::induce::Learner;
use crate::induce::cover::Counts;
use crate::induce::price::{Linkage, Price};
use crate::induce::space::{Catalog, Grower, Literal, Space, World, refit};
use crate::random::{Random, seeded};
use crate::task::Limits;

const BEAM_WIDTH: usize = 8;

/// The best theory so far at one price of errors.
#[derive(Clone)]
pub(super) struct Track {
    price: Price,
    pub theory: Vec<Rule>,
    pub size: f32,
    pub covered: Counts,
}

impl Track {
    pub fn new(price: Price) -> Self {
        Self { price, theory: vec![], size: 0.0, covered: Counts::default() }
    }

    pub fn take_theory_of(&mut self, other: &Self) {
        *self = Self { price: self.price, ..other.clone() };
    }
}

/// What the searches for rules have to tell.
#[derive(Default)]
pub(super) struct Tally {
    work: Cell<u64>,
    /// Whether a limit on coverage rejected a rule.
    pub limited: Cell<bool>,
}

pub(super) struct Proposer<'r, 'a> {
    space: &'r Space<'a>,
    learner: &'r Learner,
    linkage: Linkage,
    limits: Limits,
    /// The rules met so far, on any track.
    pool: Vec<Rule>,
    /// The positives, in the order of the last pass over them.
    seeds: Vec<usize>,
    random: Random,
    tally: &'r Tally,
    pub round: usize,
}

impl<'r, 'a> Proposer<'r, 'a> {
    /// `limits` are those on coverage, scaled to the sample.
    pub fn new(
        space: &'r Space<'a>,
        learner: &'r Learner,
        linkage: Linkage,
        limits: Limits,
        tally: &'r Tally,
    ) -> Self {
        let (seeds, random) = (Vec::from_iter(0..space.layout.total.pos as usize), seeded(learner.seed));
        Self { space, learner, linkage, limits, pool: vec![], seeds, random, tally, round: 0 }
    }

    fn conjoiner<'c>(&self, catalog: &'c Catalog, price: Price) -> Conjoiner<'c>
    where
        Self: 'c,
    {
        Conjoiner {
            space: self.space,
            catalog,
            price,
            linkage: self.linkage,
            limits: self.limits,
            work: &self.tally.work,
            limited: &self.tally.limited,
        }
    }

    /// Puts rules from another sample in the pool.
    pub fn carry_over(
        &mut self,
        world: &mut World<'a>,
        grower: &mut Grower<'_, 'a>,
        rules: &[Rule],
        price: Price,
    ) {
        for rule in rules {
            let parts = rule
                .parts
                .iter()
                .map(|part| Some((grower.adopt(world, &part.block)?, Arc::clone(&part.block))));
            if let Some(parts) = parts.collect::<Option<Vec<_>>>() {
                let conjoiner = self.conjoiner(&grower.catalog, price);
                self.pool.extend(Some(conjoiner.rule(parts)).filter(|rule| conjoiner.is_allowed(rule)));
            }
        }
    }

    /// Proposes rules from the catalogue as it now is, and selects the track's theory again.
    pub fn improve(
        &mut self,
        world: &mut World<'a>,
        grower: &mut Grower<'_, 'a>,
        track: &mut Track,
        size_bound: f32,
        merge_work: u64,
    ) {
        let (parts, catalog) = (self.learner.parts, &grower.catalog);
        let conjoiner = self.conjoiner(catalog, track.price);
        let all = Vec::from_iter(0..catalog.len());
        let select = |pool: &mut Vec<Rule>, theory: &[Rule], thorough| {
            tidy_pool(pool);
            conjoiner.select(if parts.selection { pool } else { &[] }, theory, thorough)
        };
        if parts.products && merge_work > 0 {
            self.seeds.shuffle(&mut self.random);
            // One loose rule can hide several that are better together, so passes take turns at being purer.
            let purer = conjoiner.at(track.price.stricter([2.0, 1.0, 4.0][self.round % 3]));
            let taught = teach(world.terms, &purer, &self.seeds, size_bound, merge_work / 4, &mut self.pool);
            if conjoiner.cost(&taught) < conjoiner.cost(&track.theory) {
                track.theory = taught;
            }
        }
        if parts.revision {
            track.theory = select(&mut self.pool, &track.theory, false);
            self.revise(&conjoiner, &all, &mut track.theory, size_bound);
        }
        track.theory = select(&mut self.pool, &track.theory, true);
        world.work += self.tally.work.take();
        let mut edited = false;
        for at in 0..track.theory.len() {
            edited |= self.edit(world, grower, track, at);
        }
        let conjoiner = self.conjoiner(&grower.catalog, track.price);
        if edited {
            track.theory = conjoiner.select(&[], &track.theory, false);
        }
        (track.size, track.covered) = conjoiner.measure(&track.theory);
    }

    /// Searches for each rule again given the others, and then for more rules.
    fn revise(&mut self, conjoiner: &Conjoiner, blocks: &[u32], theory: &mut Vec<Rule>, size_bound: f32) {
        for _ in 0..theory.len() {
            let old = theory.remove(0);
            let context = Context::after(self.space, &*theory);
            let found = conjoiner.search(blocks, &context, BEAM_WIDTH, &mut self.pool);
            theory.push(
                found
                    .filter(|new| conjoiner.value(new, &context) > conjoiner.value(&old, &context))
                    .unwrap_or(old),
            );
        }
        while conjoiner.measure(&*theory).0 < size_bound
            && let Some(rule) =
                conjoiner.search(blocks, &Context::after(self.space, &*theory), BEAM_WIDTH, &mut self.pool)
        {
            theory.push(rule);
        }
    }

    /// Edits a rule literal by literal: drops those that it does not need, and cuts each bound again for
    /// the examples on which that alone decides. Returns whether anything changed.
    fn edit(
        &mut self,
        world: &mut World<'a>,
        grower: &mut Grower<'_, 'a>,
        track: &mut Track,
        at: usize,
    ) -> bool {
        let (space, price, mut changed) = (self.space, track.price, false);
        let context = Context::without(space, &track.theory, at);
        let rule = &mut track.theory[at];
        for index in 0..rule.parts.len() {
            let length = rule.parts[index].block.literals().len();
            for (place, drop) in (0..length).rev().flat_map(|place| [(place, false), (place, true)]) {
                let block = &rule.parts[index].block;
                let edited = match block.literals().get(place) {
                    None | Some(Literal::Not) => None,
                    _ if drop => block
                        .without(place, space.language, space.roots.len())
                        .filter(|_| self.learner.parts.reduction),
                    Some(Literal::Bound { .. }) if !block.is_negated() => {
                        let examples = rule.cover_without(index, &grower.catalog, &context);
                        let merit = |counts: Counts| {
                            price.miss * counts.pos as f32 - price.false_alarm * counts.neg as f32
                        };
                        world.join(|joiner| refit(space, joiner, block, place, &examples, merit))
                    }
                    _ => None,
                };
                let Some(part) = edited.and_then(|block| Some((grower.adopt(world, &block)?, block))) else {
                    continue;
                };
                let mut parts: Vec<_> =
                    rule.parts.iter().map(|part| (part.id, Arc::clone(&part.block))).collect();
                parts[index] = part;
                let conjoiner = self.conjoiner(&grower.catalog, price);
                let edited = conjoiner.rule(parts);
                if conjoiner.value(&edited, &context) >= conjoiner.value(rule, &context)
                    && conjoiner.is_allowed(&edited)
                {
                    self.pool.push(edited.clone());
                    (*rule, changed) = (edited, true);
                }
            }
        }
        changed
    }
}
