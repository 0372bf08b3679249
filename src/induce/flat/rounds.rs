//! The anytime search on one sample: grow blocks, build theories from them, and aim the growth at what
//! those theories get wrong.

use std::cell::Cell;
use std::sync::Arc;

use rand::seq::SliceRandom;

use super::conjoin::{Conjoiner, Context, Rule};
use super::select::tidy_pool;
use super::teacher::teach;
use crate::induce::cover::{self, Counts, Cover};
use crate::induce::learner::{Random, random};
use crate::induce::price::{Linkage, Price, log2};
use crate::induce::problem::Problem;
use crate::induce::space::{Catalog, Grower, Literal, Space, World, refit};
use crate::induce::{Learner, Limit, Progress, Stop, knob};
use crate::task::Limits;

/// The most sets of examples that the growth is aimed at.
const MAX_FOCUSES: usize = 24;

/// The search for a theory at one price of errors.
struct Track {
    price: Price,
    theory: Vec<Rule>,
    size: f32,
    covered: Counts,
}

#[derive(Default)]
struct Tally {
    work: Cell<u64>,
    limited: Cell<bool>,
}

struct Rounds<'r, 'a> {
    space: &'r Space<'a>,
    learner: &'r Learner,
    linkage: Linkage,
    limits: Limits,
    pool: Vec<Rule>,
    seeds: Vec<usize>,
    random: Random,
    tally: &'r Tally,
    round: usize,
}

/// The best rules for the sample, and whether they fit it exactly. `earlier` are from a smaller sample.
/// Unless this is the `last` sample, it gives up soon on finding no exact fit.
pub(super) fn search<'a>(
    problem: &mut Problem,
    world: &mut World<'a>,
    space: &Space<'a>,
    earlier: &[Rule],
    share: f32,
    last: bool,
) -> (Vec<Rule>, bool) {
    let (learner, total, start) = (problem.learner, space.layout.total, world.work);
    let kept = |sampled: u32, all: u32| if all == 0 { 1.0 } else { sampled as f32 / all as f32 };
    let (pos_kept, neg_kept) = (kept(total.pos, problem.total.pos), kept(total.neg, problem.total.neg));
    let tolerant = Price::tolerant(total, learner.positive_weight.map(|weight| weight * neg_kept / pos_kept));
    let mut limits = space.language.limits;
    limits.min_positives = limits.min_positives.map(|least| (least as f32 * pos_kept) as usize);
    limits.max_negatives = limits.max_negatives.map(|most| (most as f32 * neg_kept) as usize);
    limits.min_precision =
        limits.min_precision.map(|least| least / (least + (1.0 - least) * f64::from(neg_kept / pos_kept)));
    let (seeds, random) = (Vec::from_iter(0..total.pos as usize), random(learner.seed));
    let tally = &Tally::default();
    let mut rounds = Rounds {
        space,
        learner,
        linkage: problem.linkage,
        limits,
        pool: vec![],
        seeds,
        random,
        tally,
        round: 0,
    };
    let mut grower = Grower::new(space, world, learner.effort, start + learner.budget(share * 5e6));
    // The first blocks show how costly this language is to search.
    let breadth = (world.work - start) as f32;
    rounds.carry_over(world, &mut grower, earlier, tolerant);

    let [mut strict, mut loose] = [tolerant.strict(), tolerant].map(|price| Track {
        price,
        theory: vec![],
        size: 0.0,
        covered: Counts::default(),
    });
    let budget = |steps: f32| learner.budget(steps * share);
    let (mut record, mut improved_at) = (f32::MAX, 0);
    let mut history = vec![];
    let mut exact;
    let stop = loop {
        let quantum =
            budget(knob("QUANTUM", 50_000.0)).max(((world.work - start) as f32 * knob("GROWTH", 0.5)) as u64);
        grower.size_bound = grower.size_bound.min(problem.size_bound());
        let open = grower.grow(world, world.work + quantum, &learner.deadline);
        let longest = if learner.exact {
            f32::MAX
        } else {
            tolerant.longest_exact(0.0, Counts::default()).min(2.0 * loose.size + 60.0)
        };
        rounds.improve(world, &mut grower, &mut strict, longest, quantum);
        let fits = tolerant.mistakes(strict.covered) == 0;
        if !learner.exact {
            rounds.improve(world, &mut grower, &mut loose, f32::MAX, if fits { 0 } else { quantum });
        }
        exact = learner.exact || tolerant.prefers((strict.size, strict.covered), (loose.size, loose.covered));
        if !exact && tolerant.mistakes(loose.covered) == 0 {
            (strict.theory, strict.size, strict.covered, exact) =
                (loose.theory.clone(), loose.size, loose.covered, true);
        }
        let chosen = if exact { &strict } else { &loose };
        let errors = tolerant.mistakes(chosen.covered);
        if let Some(report) = &learner.on_progress {
            report(Progress { steps: world.work, clauses: chosen.theory.len(), errors: errors as usize });
        }
        let cost = chosen.size + tolerant.errors(chosen.covered) + if errors == 0 { 0.0 } else { 1.0 };
        let spent = world.work - start;
        if knob("TRACE", 0.0) > 0.0 {
            eprintln!(
                "n={total:?} work {spent} blocks {} strict {} {:?} loose {} {:?} exact {exact} cost {cost}",
                grower.catalog.len(),
                strict.size,
                strict.covered,
                loose.size,
                loose.covered
            );
        }
        if cost < record * (1.0 - knob("SIG", 0.02)) || errors == 0 && grower.size_bound > cost + 0.5 {
            (record, improved_at) = (cost, spent);
        }
        if errors == 0 {
            grower.size_bound = grower.size_bound.min(cost);
        }
        // A condition that few examples bear out may fit by chance, so it earns a longer search.
        let doubt = (2.0 - rounds.least_evidence(&grower.catalog, &chosen.theory) / knob("BITS", 12.0))
            .clamp(0.1, 1.0);
        // What an undiscovered rule could still save, against what there was to explain.
        let unexplained =
            tolerant.errors(chosen.covered).min(if fits { strict.size - loose.size } else { f32::MAX });
        let promise = ((unexplained - 4.0) / (knob("SHARE", 0.15) * tolerant.errors(Counts::default())))
            .clamp(0.0, 1.0);
        // Where more work has stopped finding blocks that behave differently, it will find no better rule.
        history.push((spent, grower.catalog.len()));
        let before = history.iter().rfind(|earlier| 2 * earlier.0 <= spent).map_or(0, |earlier| earlier.1);
        let novelty = ((grower.catalog.len() - before) as f32 / (spent as f32 / knob("NOVEL", 4e4))).min(1.0);
        let patience = match (errors == 0, last) {
            // Only a very short theory can beat one that already fits, and that would show at once.
            _ if problem.is_exact(&problem.best) && problem.size_bound() <= cost => budget(knob("B1", 3e5)),
            (true, _) => {
                (knob("PE", 1.5) * improved_at as f32) as u64
                    + budget((knob("BE", 20.0) * breadth + knob("BE0", 3e6)).min(1e8) * doubt)
            }
            (false, true) => {
                (knob("PI", 2.0) * improved_at as f32) as u64
                    + budget(knob("B0", 1e6) + knob("BI", 6e7) * promise * novelty)
            }
            (false, false) => budget(knob("BS", 2e6)),
        };
        match learner.deadline.check() {
            Err(interrupt) => break Stop::Interrupted(interrupt),
            _ if !open => break Stop::Exhausted,
            _ if spent >= patience => break Stop::Converged,
            _ if spent >= budget(knob("BT", 3e8)) => break Stop::OutOfSteps,
            _ => {}
        }
        rounds.round += 1;
        let mut focuses = vec![space.layout.all()];
        for track in if errors == 0 { vec![&strict] } else { vec![&loose, &strict] } {
            focuses.extend(rounds.focuses(&grower.catalog, &track.theory));
        }
        world.work += grower.focus_on(focuses);
    };
    let chosen = if exact { strict } else { loose };
    let fits = tolerant.mistakes(chosen.covered) == 0;
    if fits || last {
        problem.report.stopped(stop);
        grower
            .limits
            .into_iter()
            .chain(tally.limited.get().then_some(Limit::Coverage))
            .for_each(|limit| limit.add_to(&mut problem.report.limits));
    }
    let mut theory = chosen.theory;
    theory.sort_by_key(|rule| std::cmp::Reverse(space.layout.count(&rule.cover).pos));
    (theory, fits)
}

impl<'a> Rounds<'_, 'a> {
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
    fn carry_over(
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
    fn improve(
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
        let width = knob("BEAM", 6.0) as usize;
        for _ in 0..theory.len() {
            let old = theory.remove(0);
            let context = Context::after(self.space, &*theory);
            let found = conjoiner.search(blocks, &context, width, &mut self.pool);
            theory.push(
                found
                    .filter(|new| conjoiner.value(new, &context) > conjoiner.value(&old, &context))
                    .unwrap_or(old),
            );
        }
        while conjoiner.measure(&*theory).0 < size_bound
            && let Some(rule) =
                conjoiner.search(blocks, &Context::after(self.space, &*theory), width, &mut self.pool)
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
        let context = Context::after(space, track.theory[..at].iter().chain(&track.theory[at + 1..]));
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
                        let examples = others_cover(&grower.catalog, rule, index, &context);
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

    /// In bits, how unlikely the least telling block of the theory is to separate the classes by chance.
    fn least_evidence(&self, catalog: &Catalog, theory: &[Rule]) -> f32 {
        let evidence = |at: usize, index| {
            let context = Context::after(self.space, theory[..at].iter().chain(&theory[at + 1..]));
            let before = self.space.layout.count(&others_cover(catalog, &theory[at], index, &context));
            let after = self.space.layout.count_both(&theory[at].cover, &context.examples);
            let (kept, cut) = (after.pos.max(1) as f32, (before.against() - after.against()).max(1) as f32);
            (kept * log2(1.0 + cut / kept) + cut * log2(1.0 + kept / cut))
                / theory[at].parts[index].block.size.sqrt()
        };
        (0..theory.len())
            .flat_map(|at| (0..theory[at].parts.len()).map(move |index| evidence(at, index)))
            .fold(f32::MAX, f32::min)
    }

    /// The sets of examples within which a better block would improve the theory.
    fn focuses(&mut self, catalog: &Catalog, theory: &[Rule]) -> Vec<Cover> {
        let mut focuses = vec![];
        for (at, rule) in theory.iter().enumerate() {
            let context = Context::after(self.space, theory[..at].iter().chain(&theory[at + 1..]));
            focuses.extend((0..rule.parts.len()).map(|index| others_cover(catalog, rule, index, &context)));
            focuses.extend([cover::both(&context.examples, &rule.cover), context.examples]);
        }
        focuses.retain(|examples| self.space.layout.count(examples).against() > 0);
        focuses.shuffle(&mut self.random);
        focuses.truncate(MAX_FOCUSES / 2);
        focuses.push(Context::after(self.space, theory).examples);
        focuses
    }
}

/// The examples of the context that all the rule's blocks but one cover.
fn others_cover(catalog: &Catalog, rule: &Rule, except: usize, context: &Context) -> Cover {
    let others = rule.parts.iter().enumerate().filter(|&(index, _)| index != except);
    others
        .fold(context.examples.clone(), |examples, (_, part)| cover::both(&examples, catalog.cover(part.id)))
}
