//! Learning a theory with no recursion: on a sample first, and on more examples only if that proves too few.

mod chance;
mod conjoin;
mod patience;
mod propose;
mod rounds;
mod select;
mod teacher;

use rand::seq::SliceRandom;

use self::conjoin::Rule;
use super::Theory;
use super::candidate::{Candidate, Trial};
use super::cover::{Counts, Layout};
use super::problem::Problem;
use super::space::{Draft, Rows, Space, Variable, World, with_coincidence};
use crate::random::seeded;

/// The positives and the negatives in the first sample, and in a large one.
const SMALL: (usize, usize) = (64, 128);
const LARGE: (usize, usize) = (1024, 1024);
/// The most wrong examples that join the sample at a time.
const CORRECTIONS: usize = 64;
/// With more negatives than this, a test that none of them needs would seldom matter.
const FEW_NEGATIVES: u32 = 50;
const MAX_SAMPLES: usize = 8;

pub(super) fn search<'a>(problem: &mut Problem, world: &mut World<'a>, share: f32) {
    let (pos, neg) = (problem.total.pos as usize, problem.total.neg as usize);
    let mut random = seeded(problem.learner.seed);
    let mut orders = [Vec::from_iter(0..pos), Vec::from_iter(pos..pos + neg)];
    orders.iter_mut().for_each(|order| order.shuffle(&mut random));
    let scale = |sizes: (usize, usize)| {
        [sizes.0, sizes.1].map(|size| (size as f32 * problem.learner.effort.max(1.0)) as usize)
    };
    let (small, large) = (scale(SMALL), scale(LARGE));
    let mut sizes = if 2 * (pos + neg) <= 3 * (small[0] + small[1]) { [pos, neg] } else { small };
    let mut corrections = vec![];
    let (mut rules, mut luck) = (vec![], 0);
    for attempt in 1..=MAX_SAMPLES {
        let drawn = orders.iter().zip(sizes).flat_map(|(order, size)| order.iter().take(size));
        let mut sample: Vec<usize> =
            drawn.chain(&corrections).copied().chain(pos + neg..problem.cases.len()).collect();
        sample.sort_unstable();
        sample.dedup();
        let last = sample.len() == problem.cases.len() || sizes == large;
        let space = space(problem, world, &sample);
        let mut found = rounds::search(problem, world, &space, &rules, share, last);
        let (exact, stopped) = (found.exact, problem.learner.deadline.check().is_err());
        rules = found.rules.clone();
        let mut wrong = vec![];
        if exact || last || stopped {
            if exact && rules.iter().map(|rule| rule.size).sum::<f32>() >= problem.size_bound() {
                return;
            }
            if exact && problem.total.neg < FEW_NEGATIVES && problem.learner.parts.coincidences {
                found.rules.iter_mut().for_each(|rule| keep_coincidences(world, &space, rule));
            }
            let Some(candidate) = judge(problem, world, &space, &found.rules) else { return };
            wrong = candidate.wrong.clone();
            wrong.retain(|position| sample.binary_search(position).is_err());
            // The examples outside the sample show whether an exact fit has only been lucky.
            if let Some(rival) = found
                .rival
                .filter(|_| !wrong.is_empty() && !last)
                .and_then(|rival| judge(problem, world, &space, &rival))
            {
                let lucky = problem.price.errors(rival.covered) < problem.price.errors(candidate.covered);
                luck += if lucky { 1 } else { -1 };
                problem.offer(rival);
            }
            problem.offer(candidate);
            if wrong.is_empty() || !exact || stopped {
                return;
            }
        }
        wrong.shuffle(&mut random);
        // Many errors, or errors that go on appearing, mean noise or many rare rules.
        if !exact || attempt >= MAX_SAMPLES / 2 {
            (sizes, problem.price.favours_exact) = (large, luck <= 0);
        }
        corrections.extend(wrong.into_iter().take(CORRECTIONS));
    }
}

/// The space of blocks over these cases, which are in order.
fn space<'a>(problem: &Problem, world: &mut World<'a>, sample: &[usize]) -> Space<'a> {
    let language = world.language;
    let mut counts = Counts::default();
    sample.iter().for_each(|&position| *problem.total.class_of(position, &mut counts) += 1);
    let layout = Layout::new(counts);
    let mut rows = Rows::new(language.head_slots.len() + 1);
    for (bit, case) in layout.bits().zip(sample.iter().map(|&position| &problem.cases[position])) {
        rows.push(bit, [world.terms.int(case.context as i64)].into_iter().chain(case.values.iter().copied()));
    }
    let mut space = Space::new(language, Variable::roots(&language.head_slots), rows, layout);
    space.shapes_head = true;
    space.pruning = problem.learner.parts.pruning;
    space
}

/// Adds to each block a test that the rule's positives share too well for chance, within the limits.
fn keep_coincidences<'a>(world: &mut World<'a>, space: &Space<'a>, rule: &mut Rule) {
    let positives = space.layout.positives_of(&rule.cover);
    for at in 0..rule.parts.len() {
        if rule.parts.iter().map(|part| usize::from(part.block.length)).sum::<usize>() < space.max_length
            && let Some(longer) =
                world.join(|joiner| with_coincidence(space, joiner, &rule.parts[at].block, &positives))
        {
            rule.parts[at].block = longer;
        }
    }
}

fn judge(problem: &mut Problem, world: &mut World, space: &Space, rules: &[Rule]) -> Option<Candidate> {
    let theory =
        Theory { clauses: rules.iter().map(|rule| clause(world, space, rule)).collect(), tabled: vec![] };
    problem.judge(world, theory, rules.iter().map(|rule| rule.size).sum(), Trial::Flat).ok()
}

fn clause(world: &mut World, space: &Space, rule: &Rule) -> crate::term::Clause {
    let mut draft = Draft::new(space.language, space.roots.len());
    // Prolog retries every earlier block when one fails, so the likeliest to fail goes first.
    let mut parts: Vec<_> = rule.parts.iter().collect();
    parts.sort_by_key(|part| (part.block.only_tests(), part.against));
    parts.into_iter().for_each(|part| draft.add_block(world.terms, &part.block));
    draft.tidy(world.terms)
}
