//! The anytime search on one sample: grow blocks, build theories from them, and aim the growth at what
//! those theories get wrong.

use rand::seq::SliceRandom;

use super::chance::Chance;
use super::conjoin::{Context, Rule};
use super::patience::{Patience, Standing, least_evidence};
use super::propose::{Proposer, Tally, Track};
use crate::induce::cover::{self, Counts, Cover};
use crate::induce::price::Price;
use crate::induce::problem::Problem;
use crate::induce::space::{Catalog, Grower, Space, World};
use crate::induce::{Limit, Progress, Stop};
use crate::random::{Random, seeded};
use crate::task::Limits;

/// The steps for the first blocks, and the fewest for a round. Each round adds half of all before it.
const FIRST_BLOCKS: f32 = 5e6;
const LEAST_ROUND: f32 = 5e4;
/// The most sets of examples that the growth is aimed at for each theory.
const MAX_FOCUSES: usize = 12;

pub(super) struct Found {
    pub rules: Vec<Rule>,
    /// Whether they fit the sample exactly.
    pub exact: bool,
    /// The theory with the shortest description, if an exact one was preferred to it.
    pub rival: Option<Vec<Rule>>,
}

/// The best rules for the sample. `earlier` are from a smaller sample.
/// Unless this is the `last` sample, it gives up soon on finding no exact fit.
pub(super) fn search<'a>(
    problem: &mut Problem,
    world: &mut World<'a>,
    space: &Space<'a>,
    earlier: &[Rule],
    share: f32,
    last: bool,
) -> Found {
    let (learner, start, tally) = (problem.learner, world.work, Tally::default());
    let (price, limits) = scaled_to_sample(problem, space);
    let mut proposer = Proposer::new(space, learner, problem.linkage, limits, &tally);
    let mut grower = Grower::new(space, world, learner.effort, start + learner.budget(share * FIRST_BLOCKS));
    let mut patience = Patience::new(share * learner.effort, world.work - start, last);
    proposer.carry_over(world, &mut grower, earlier, price);

    // One track looks for an exact fit, and the other for the shortest description.
    let (mut strict, mut loose) = (Track::new(price.strict()), Track::new(price));
    let mut random = seeded(learner.seed);
    let (stop, chosen) = loop {
        let steps = learner.budget(share * LEAST_ROUND).max((world.work - start) / 2).max(1);
        grower.size_bound = grower.size_bound.min(problem.size_bound());
        let open = grower.grow(world, world.work + steps, &learner.deadline);
        let longest =
            price.longest_exact(0.0, Counts::default()).min(2.0 * loose.size + 60.0).max(loose.size);
        proposer.improve(
            world,
            &mut grower,
            &mut strict,
            if learner.exact { f32::MAX } else { longest },
            steps,
        );
        let fits = price.mistakes(strict.covered) == 0;
        if !learner.exact {
            proposer.improve(world, &mut grower, &mut loose, f32::MAX, if fits { 0 } else { steps });
        }
        let strict_wins =
            learner.exact || price.prefers((strict.size, strict.covered), (loose.size, loose.covered));
        if !strict_wins && price.mistakes(loose.covered) == 0 {
            strict.take_theory_of(&loose);
        }
        let chosen = if strict_wins { &strict } else { &loose };
        let (errors, error_cost) = (price.mistakes(chosen.covered), price.errors(chosen.covered));
        if let Some(report) = &learner.on_progress {
            report(Progress { steps: world.work, clauses: chosen.theory.len(), errors: errors as usize });
        }
        let cost = chosen.size + error_cost;
        if errors == 0 {
            grower.size_bound = grower.size_bound.min(cost);
        }
        let verdict = patience.verdict(Standing {
            spent: world.work - start,
            cost,
            exact: errors == 0,
            beaten: problem.size_bound() <= cost,
            evidence: least_evidence(space, &grower.catalog, &chosen.theory),
            unexplained: if fits && !strict_wins {
                error_cost.min(strict.size - loose.size)
            } else {
                error_cost
            },
            baseline: price.errors(Counts::default()),
            blocks: grower.catalog.len(),
        });
        let interrupted = learner.deadline.check().err().map(Stop::Interrupted);
        if let Some(stop) = interrupted.or((!open).then_some(Stop::Exhausted)).or(verdict) {
            break (stop, chosen);
        }
        proposer.round += 1;
        let tracks = [&strict, &loose].into_iter().take(if errors == 0 { 1 } else { 2 });
        let aims = tracks.flat_map(|track| focuses(space, &grower.catalog, &track.theory, &mut random));
        let aims: Vec<_> = aims.chain([space.layout.all()]).collect();
        world.work += grower.focus_on(aims);
    };
    let chance = Chance::new(space, &grower.catalog);
    let exact = price.mistakes(chosen.covered) == 0;
    let fits = exact && (learner.exact || !chance.explains(&chosen.theory));
    if fits || last || matches!(stop, Stop::Interrupted(_)) {
        problem.report.stopped(stop);
        for limit in grower.limits.into_iter().chain(tally.limited.get().then_some(Limit::Coverage)) {
            limit.add_to(&mut problem.report.limits);
        }
    }
    let mut rules =
        if fits || learner.exact { chosen.theory.clone() } else { chance.sift(loose.theory.clone()).0 };
    rules.sort_by_key(|rule| std::cmp::Reverse(space.layout.count(&rule.cover).pos));
    let favoured = fits && !learner.exact && price.mistakes(loose.covered) > 0;
    Found { rules, exact: fits, rival: favoured.then(|| chance.sift(loose.theory.clone()).0) }
}

/// The price of errors and the limits on coverage, for a sample that keeps unequal shares of the classes.
fn scaled_to_sample(problem: &Problem, space: &Space) -> (Price, Limits) {
    let (sampled, all) = (space.layout.total, problem.total);
    let kept = |sampled: u32, all: u32| if all == 0 { 1.0 } else { sampled as f32 / all as f32 };
    let (pos, neg) = (kept(sampled.pos, all.pos), kept(sampled.neg, all.neg));
    let mut limits = space.language.limits;
    limits.min_positives = limits.min_positives.map(|least| (least as f32 * pos) as usize);
    limits.max_negatives = limits.max_negatives.map(|most| (most as f32 * neg) as usize);
    limits.min_precision =
        limits.min_precision.map(|least| least / (least + (1.0 - least) * f64::from(neg / pos)));
    let mut price =
        Price::tolerant(sampled, problem.learner.positive_weight.map(|weight| weight * neg / pos));
    price.favours_exact = problem.price.favours_exact;
    (price, limits)
}

/// The sets of examples within which a better block would improve the theory.
fn focuses(space: &Space, catalog: &Catalog, theory: &[Rule], random: &mut Random) -> Vec<Cover> {
    let mut focuses = vec![];
    for (at, rule) in theory.iter().enumerate() {
        let context = Context::without(space, theory, at);
        focuses.extend((0..rule.parts.len()).map(|part| rule.cover_without(part, catalog, &context)));
        focuses.extend([cover::both(&context.examples, &rule.cover), context.examples]);
    }
    focuses.retain(|examples| space.layout.count(examples).against() > 0);
    focuses.shuffle(random);
    focuses.truncate(MAX_FOCUSES);
    focuses.push(Context::after(space, theory).examples);
    focuses
}
