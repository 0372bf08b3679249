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
use crate::induce::price::{Linkage, Price};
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

struct Rounds<'r, 'a> {
    space: &'r Space<'a>,
    learner: &'r Learner,
    linkage: Linkage,
    limits: Limits,
    pool: Vec<Rule>,
    seeds: Vec<usize>,
    random: Random,
    limited: bool,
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
    let mut rounds = Rounds {
        space,
        learner,
        linkage: problem.linkage,
        limits,
        pool: vec![],
        seeds,
        random,
        limited: false,
    };
    let mut grower = Grower::new(space, world, learner.effort);
    rounds.carry_over(world, &mut grower.catalog, earlier, tolerant);

    let [mut strict, mut loose] = [tolerant.strict(), tolerant].map(|price| Track {
        price,
        theory: vec![],
        size: 0.0,
        covered: Counts::default(),
    });
    let budget = |steps: f32| learner.budget(steps * share);
    let (mut record, mut improved_at) = (f32::MAX, 0);
    let mut exact;
    let stop = loop {
        let quantum =
            budget(knob("QUANTUM", 50_000.0)).max(((world.work - start) as f32 * knob("GROWTH", 0.5)) as u64);
        grower.size_bound = grower.size_bound.min(problem.size_bound());
        let open = grower.grow(world, world.work + quantum, &learner.deadline);
        let longest = if learner.exact {
            f32::MAX
        } else {
            tolerant.longest_exact(2.0 * loose.size + 20.0, Counts::default())
        };
        rounds.improve(
            world,
            &mut grower.catalog,
            &mut strict,
            longest.min(3.0 * loose.size + 60.0).max(grower.size_bound.min(0.0)),
            quantum,
        );
        let fits = tolerant.mistakes(strict.covered) == 0;
        if !learner.exact {
            rounds.improve(world, &mut grower.catalog, &mut loose, f32::MAX, if fits { 0 } else { quantum });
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
        if cost < record * (1.0 - knob("SIG", 0.02))
            || errors == 0 && grower.size_bound > chosen.size + tolerant.errors(chosen.covered)
        {
            (record, improved_at) = (cost, spent);
        }
        if errors == 0 {
            grower.size_bound = grower.size_bound.min(cost);
        }
        // A theory that is long for its examples may owe its fit to chance, so it earns a longer search.
        let doubt = (chosen.size / total.pos.min(total.against()) as f32).min(1.0);
        let patience = match (errors == 0 || problem.is_exact(&problem.best), last) {
            (true, _) => (knob("PE", 1.5) * improved_at as f32) as u64 + budget(knob("BE", 3e6) * doubt),
            (false, true) => (knob("PI", 4.0) * improved_at as f32) as u64 + budget(knob("BI", 1e7)),
            (false, false) => budget(knob("BS", 2e6)),
        };
        match learner.deadline.check() {
            Err(interrupt) => break Stop::Interrupted(interrupt),
            _ if !open => break Stop::Exhausted,
            _ if spent >= patience => break Stop::Converged,
            _ if spent >= budget(knob("BT", 3e8)) => break Stop::OutOfSteps,
            _ => {}
        }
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
            .chain(rounds.limited.then_some(Limit::Coverage))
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
            work: Cell::new(0),
            limited: Cell::new(false),
        }
    }

    /// Puts rules from another sample in the pool.
    fn carry_over(&mut self, world: &mut World<'a>, catalog: &mut Catalog, rules: &[Rule], price: Price) {
        for rule in rules {
            let parts = rule
                .parts
                .iter()
                .map(|part| Some((catalog.add(self.space, world, &part.block)?, Arc::clone(&part.block))));
            if let Some(parts) = parts.collect::<Option<Vec<_>>>() {
                let conjoiner = self.conjoiner(catalog, price);
                self.pool.extend(Some(conjoiner.rule(parts)).filter(|rule| conjoiner.is_allowed(rule)));
            }
        }
    }

    /// Proposes rules from the catalogue as it now is, and selects the track's theory again.
    fn improve(
        &mut self,
        world: &mut World<'a>,
        catalog: &mut Catalog,
        track: &mut Track,
        size_bound: f32,
        merge_work: u64,
    ) {
        let (parts, conjoiner) = (self.learner.parts, self.conjoiner(catalog, track.price));
        let all = Vec::from_iter(0..catalog.len());
        let select = |pool: &mut Vec<Rule>, theory: &[Rule], thorough| {
            tidy_pool(pool);
            conjoiner.select(if parts.selection { pool } else { &[] }, theory, thorough)
        };
        if merge_work > 0 {
            if parts.products {
                self.seeds.shuffle(&mut self.random);
                let taught =
                    teach(world.terms, &conjoiner, &self.seeds, size_bound, merge_work / 4, &mut self.pool);
                if conjoiner.cost(&taught) < conjoiner.cost(&track.theory) {
                    track.theory = taught;
                }
            }
            if parts.revision {
                track.theory = select(&mut self.pool, &track.theory, false);
                self.revise(&conjoiner, &all, &mut track.theory, size_bound);
            }
        }
        track.theory = select(&mut self.pool, &track.theory, true);
        world.work += conjoiner.work.get();
        self.limited |= conjoiner.limited.get();
        for at in 0..track.theory.len() {
            self.refit(world, catalog, track, at);
        }
        (track.size, track.covered) = self.conjoiner(catalog, track.price).measure(&track.theory);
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

    /// Cuts each bound of a rule again, for the examples on which it alone decides.
    fn refit(&mut self, world: &mut World<'a>, catalog: &mut Catalog, track: &mut Track, at: usize) {
        let is_bound = |literal: &Literal| matches!(literal, Literal::Bound { .. });
        let parts = track.theory[at].parts.iter().enumerate().filter(|(_, part)| !part.block.is_negated());
        let bounds = parts.flat_map(|(index, part)| {
            part.block
                .literals()
                .into_iter()
                .enumerate()
                .filter(|(_, l)| is_bound(l))
                .map(move |(place, _)| (index, place))
        });
        for (index, place) in bounds.collect::<Vec<_>>() {
            let (rule, price) = (&track.theory[at], track.price);
            let context =
                Context::after(self.space, track.theory[..at].iter().chain(&track.theory[at + 1..]));
            let examples = others_cover(catalog, rule, index, &context);
            let merit =
                |counts: Counts| price.miss * counts.pos as f32 - price.false_alarm * counts.neg as f32;
            let block = world
                .join(|joiner| refit(self.space, joiner, &rule.parts[index].block, place, &examples, merit));
            let Some(part) = block.and_then(|block| Some((catalog.add(self.space, world, &block)?, block)))
            else {
                continue;
            };
            let mut parts: Vec<_> =
                rule.parts.iter().map(|part| (part.id, Arc::clone(&part.block))).collect();
            parts[index] = part;
            let conjoiner = self.conjoiner(catalog, price);
            let refitted = conjoiner.rule(parts);
            if conjoiner.value(&refitted, &context) >= conjoiner.value(rule, &context)
                && conjoiner.is_allowed(&refitted)
            {
                self.pool.push(refitted.clone());
                track.theory[at] = refitted;
            }
        }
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
