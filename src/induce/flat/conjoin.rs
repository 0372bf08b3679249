//! Reduction by search: the best short conjunction among some blocks.

use std::borrow::Borrow;
use std::cell::Cell;
use std::sync::Arc;

use smallvec::SmallVec;

use crate::induce::cover::{self, Counts, Cover};
use crate::induce::price::{Gain, Linkage, Price};
use crate::induce::space::{Block, Catalog, Space};
use crate::task::Limits;

/// How many blocks each state but the best is extended with: half by gain, and half by shortness.
const SHORTLIST: usize = 128;
const MAX_PARTS: usize = 8;

#[derive(Clone, Debug)]
pub(super) struct Part {
    /// Its place in the catalogue, which may since have taken a block with the same coverage.
    pub id: u32,
    pub block: Arc<Block>,
    /// The negatives that it covers.
    pub against: u32,
}

/// A clause, as a conjunction of blocks.
#[derive(Clone, Debug)]
pub(super) struct Rule {
    pub parts: Vec<Part>,
    pub cover: Cover,
    /// Its description length.
    pub size: f32,
}

impl Rule {
    /// The examples of the context that all its blocks but one cover.
    pub fn cover_without(&self, part: usize, catalog: &Catalog, context: &Context) -> Cover {
        let others = self.parts[..part].iter().chain(&self.parts[part + 1..]);
        others.fold(context.examples.clone(), |examples, part| cover::both(&examples, catalog.cover(part.id)))
    }
}

/// The examples that the rest of a theory leaves to a rule.
pub(super) struct Context {
    pub examples: Cover,
    /// What the rest covers.
    pub rest: Counts,
}

impl Context {
    /// The context of one rule of a theory.
    pub fn without(space: &Space, theory: &[impl Borrow<Rule>], at: usize) -> Self {
        Self::after(space, theory[..at].iter().chain(&theory[at + 1..]).map(Borrow::borrow))
    }

    pub fn after<'r>(space: &Space, rest: impl IntoIterator<Item = &'r Rule>) -> Self {
        let all = space.layout.all();
        let examples = rest.into_iter().fold(all.clone(), |left, rule| cover::without(&left, &rule.cover));
        Self { rest: space.layout.count(&cover::without(&all, &examples)), examples }
    }
}

type Ids = SmallVec<[u32; MAX_PARTS]>;

#[derive(Clone)]
struct State {
    ids: Ids,
    cover: Cover,
    counts: Counts,
    size: f32,
    length: usize,
    width: usize,
}

/// A state with one more block, not yet built.
#[derive(Clone, Copy)]
struct Step {
    promise: f32,
    state: usize,
    block: u32,
    counts: Counts,
}

pub(super) struct Conjoiner<'c> {
    pub space: &'c Space<'c>,
    pub catalog: &'c Catalog,
    pub price: Price,
    pub linkage: Linkage,
    pub limits: Limits,
    pub work: &'c Cell<u64>,
    /// Set when a limit on coverage rejects a rule.
    pub limited: &'c Cell<bool>,
}

impl Conjoiner<'_> {
    pub fn charge(&self, covers: usize) {
        self.work.set(self.work.get() + (covers * (2 + self.space.layout.words / 3)) as u64);
    }

    pub fn at(&self, price: Price) -> Self {
        Self { price, ..*self }
    }

    fn penalty<'b>(&self, blocks: impl Iterator<Item = &'b Arc<Block>> + Clone) -> f32 {
        let head = self.catalog.head;
        self.linkage.cost(blocks.map(|block| block.mentions & head & !1))
    }

    pub fn rule(&self, parts: impl IntoIterator<Item = (u32, Arc<Block>)>) -> Rule {
        let against = |id| self.space.layout.count(self.catalog.cover(id)).against();
        let parts: Vec<_> =
            parts.into_iter().map(|(id, block)| Part { id, block, against: against(id) }).collect();
        let cover = parts
            .iter()
            .fold(self.space.layout.all(), |cover, part| cover::both(&cover, self.catalog.cover(part.id)));
        let blocks = parts.iter().map(|part| &part.block);
        let size = 1.0 + blocks.clone().map(|block| block.size).sum::<f32>() + self.penalty(blocks);
        Rule { parts, cover, size }
    }

    fn rule_of(&self, ids: &[u32]) -> Rule {
        self.rule(ids.iter().map(|&id| (id, Arc::clone(&self.catalog.blocks[id as usize]))))
    }

    /// By how much a rule shortens the description, given the rest of the theory.
    pub fn value(&self, rule: &Rule, context: &Context) -> f32 {
        let added = self.space.layout.count_both(&rule.cover, &context.examples);
        self.price.errors(context.rest) - self.price.errors(context.rest + added) - rule.size
    }

    /// Whether a rule is within the limits on coverage, and does more than memorise an example.
    pub fn is_allowed(&self, rule: &Rule) -> bool {
        let Counts { pos, neg, .. } = self.space.layout.count(&rule.cover);
        let within = self.limits.min_positives.is_none_or(|least| pos as usize >= least)
            && self.limits.max_negatives.is_none_or(|most| neg as usize <= most)
            && self.limits.min_precision.is_none_or(|least| f64::from(pos) >= least * f64::from(pos + neg));
        self.limited.set(self.limited.get() || !within);
        within
            && (pos > 1
                || !rule
                    .parts
                    .iter()
                    .any(|part| part.block.literals().iter().any(|literal| literal.has_constant())))
    }

    /// The best rule that is worth its length, by beam search. The best of each depth goes to `pool`.
    pub fn search(
        &self,
        candidates: &[u32],
        context: &Context,
        width: usize,
        pool: &mut Vec<Rule>,
    ) -> Option<Rule> {
        let (layout, catalog, roots) = (&self.space.layout, self.catalog, self.space.roots.len());
        let counts = layout.count(&context.examples);
        let (gain, before) = (Gain::within(counts), self.price.errors(context.rest));
        // Gain is weighed against size at no more than two literals a positive, or the beam would fill with long blocks.
        let scale = counts.pos as f32 * self.price.miss.min(2.0);
        let mut beam = vec![State {
            ids: Ids::new(),
            cover: context.examples.clone(),
            counts,
            size: 1.0,
            length: 0,
            width: roots,
        }];
        let (mut best, mut best_value): (Option<Rule>, f32) = (None, 0.0);
        let (mut useful, mut shortlist) = (vec![], vec![]);
        for depth in 0..MAX_PARTS {
            let (mut steps, mut improved): (Vec<Step>, _) = (vec![], false);
            for (index, state) in beam.iter().enumerate() {
                let blocks = [candidates, &useful, &shortlist]
                    [if depth == 0 { 0 } else { 1 + usize::from(index > 0) }];
                let penalty = self.penalty(state.ids.iter().map(|&id| &catalog.blocks[id as usize]));
                self.charge(blocks.len());
                for &block in blocks {
                    let (cover, size) = (catalog.cover(block), state.size + catalog.sizes[block as usize]);
                    let most = self.price.miss * layout.positives_in_both(&state.cover, cover) as f32 - size;
                    if most <= best_value {
                        continue;
                    }
                    let counts = layout.count_both(&state.cover, cover);
                    let narrows = counts.against() < state.counts.against();
                    let own = &catalog.blocks[block as usize];
                    let too_long = self
                        .limits
                        .max_body
                        .is_some_and(|most| state.length + usize::from(own.length) > most);
                    let too_wide = self
                        .limits
                        .max_vars
                        .is_some_and(|most| state.width + usize::from(own.width) - roots > most + 1);
                    if !narrows && penalty == 0.0 || too_long || too_wide {
                        continue;
                    }
                    let value = before - self.price.errors(context.rest + counts) - size;
                    if value > best_value {
                        let ids: Ids = state.ids.iter().copied().chain([block]).collect();
                        let value = value - self.penalty(ids.iter().map(|&id| &catalog.blocks[id as usize]));
                        if let Some(rule) = (value > best_value)
                            .then(|| self.rule_of(&ids))
                            .filter(|rule| self.is_allowed(rule))
                        {
                            (best, best_value, improved) = (Some(rule), value, true);
                        }
                    }
                    if narrows || depth == 0 {
                        steps.push(Step {
                            promise: scale * gain.of(counts) - size,
                            state: index,
                            block,
                            counts,
                        });
                    }
                }
            }
            self.charge(3 * steps.len());
            pool.extend(best.clone().filter(|_| improved));
            steps.retain(|step| {
                self.price.miss * step.counts.pos as f32
                    - beam[step.state].size
                    - catalog.sizes[step.block as usize]
                    - 1.0
                    > best_value
            });
            if depth == 0 {
                useful = steps.iter().map(|step| step.block).collect();
                let size = |step: &Step| catalog.sizes[step.block as usize];
                shortlist = Vec::from_iter(
                    first(&mut steps, SHORTLIST / 2, |step| size(step) * 1e4 - step.promise)
                        .iter()
                        .map(|step| step.block),
                );
                shortlist.extend(
                    first(&mut steps, SHORTLIST / 2, |step| -step.promise).iter().map(|step| step.block),
                );
                shortlist.sort_unstable();
                shortlist.dedup();
            }
            beam = self.next_beam(&beam, &mut steps, width);
            if beam.is_empty() {
                break;
            }
        }
        let best = self.trim(best?, context);
        pool.push(best.clone());
        Some(best)
    }

    fn next_beam(&self, beam: &[State], steps: &mut [Step], width: usize) -> Vec<State> {
        let mut next: Vec<State> = vec![];
        for step in first(steps, 4 * width, |step| -step.promise) {
            let (state, block) = (&beam[step.state], &self.catalog.blocks[step.block as usize]);
            let cover = cover::both(&state.cover, self.catalog.cover(step.block));
            if next.len() < width && next.iter().all(|other| other.cover != cover) {
                next.push(State {
                    ids: state.ids.iter().copied().chain([step.block]).collect(),
                    cover,
                    counts: step.counts,
                    size: state.size + block.size,
                    length: state.length + usize::from(block.length),
                    width: state.width + usize::from(block.width) - self.space.roots.len(),
                });
            }
        }
        next
    }

    /// Drops the blocks that later ones have made unnecessary.
    fn trim(&self, mut rule: Rule, context: &Context) -> Rule {
        let mut at = 0;
        while at < rule.parts.len() && rule.parts.len() > 1 {
            let others = rule.parts.iter().enumerate().filter(|&(index, _)| index != at);
            let shorter = self.rule(others.map(|(_, part)| (part.id, Arc::clone(&part.block))));
            if self.value(&shorter, context) >= self.value(&rule, context) && self.is_allowed(&shorter) {
                rule = shorter;
            } else {
                at += 1;
            }
        }
        rule
    }
}

/// The `count` steps with the lowest keys, in order.
fn first(steps: &mut [Step], count: usize, key: impl Fn(&Step) -> f32) -> &[Step] {
    let order =
        |a: &Step, b: &Step| key(a).total_cmp(&key(b)).then((a.state, a.block).cmp(&(b.state, b.block)));
    let steps = if steps.len() > count { steps.select_nth_unstable_by(count, order).0 } else { steps };
    steps.sort_unstable_by(order);
    steps
}
