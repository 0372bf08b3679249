//! Learning recursive programs.
//!
//! A recursive clause is a *skeleton*, which computes the recursive call's inputs and the head's outputs,
//! and *guards*, which only say when it applies. Skeletons are few, so sets of them are tried in order of
//! size. A set that derives the positives is run once, to give every derivation of the examples. Guards
//! are then ordinary blocks over the clause instances in those derivations, and are chosen on bits.

mod derive;
mod guard;
mod pass;
mod skeleton;

use std::ops::Range;

use rand::seq::SliceRandom;

use self::pass::Pass;
use self::skeleton::{Signature, Skeletons};
use super::problem::Problem;
use super::space::{Case, World};
use crate::random::seeded;

/// The steps for a whole pass, at the default effort.
const STEPS: f32 = 1e8;
/// The steps for deriving one case: enough for a list of about 50 elements, and the most for longer ones.
const REACH: (usize, usize) = (4_000, 2_000_000);
/// A pass over long cases gets up to this many times the steps.
const MAX_STRETCH: f32 = 16.0;
/// How many small examples of each class are derived: if they are taken as clean, and if not.
const FEW: usize = 5;
const MANY: usize = 24;
const PRESUMED: usize = 64;
/// With fewer positives than this, noise cannot be told from a wrong program.
const NOISE_SHOWS: usize = 16;

pub(super) fn search(problem: &mut Problem, world: &mut World, share: f32) {
    let size = |case: &Case| world.terms.subterms(case.atom).take(10_000).count();
    let sizes: Vec<_> = problem.cases.iter().map(size).collect();
    let (pos, labelled, learner) = (problem.total.pos as usize, problem.examples.len(), problem.learner);
    let smallest = |class: Range<usize>, count| {
        let mut class = Vec::from_iter(class);
        class.shuffle(&mut seeded(learner.seed));
        class.sort_by_key(|&position| sizes[position]);
        // Tiny cases may need no recursion at all, so some come from further up.
        let stride = if class.len() > 2 * count { 2 } else { 1 };
        Vec::from_iter(class.into_iter().step_by(stride).take(count))
    };
    let (positives, negatives) = (smallest(0..pos, MANY), smallest(pos..labelled, MANY));
    let presumed = smallest(labelled..sizes.len(), PRESUMED);
    let signatures = Signature::all(world.language).into_iter();
    let mut signatures: Vec<_> =
        signatures.map(|signature| Skeletons::new(world, signature, &problem.cases, &positives)).collect();
    // Before it has guards, a program gives each tail of a list about as many answers as it has elements.
    let second_smallest = sizes[smallest(0..pos, FEW).into_iter().take(2).next_back().unwrap_or(0)];
    let reach = (second_smallest * second_smallest / 2).clamp(REACH.0, REACH.1);
    let share = share * (reach as f32 / REACH.0 as f32).min(MAX_STRETCH);
    let mut stop = None;
    let mut pass = |problem: &mut Problem, noisy: bool, part: f32| {
        let working = match noisy {
            true => [&positives[..], &negatives, &presumed].concat(),
            false => [smallest(0..pos, FEW), smallest(pos..labelled, FEW), presumed.clone()].concat(),
        };
        let steps = learner.budget(share * part * STEPS / signatures.len() as f32);
        let mut pass = Pass::new(problem, world, &sizes, reach, working, noisy);
        signatures.iter_mut().for_each(|skeletons| stop = Some(pass.search(skeletons, steps)));
        pass.found
    };
    let may_be_noisy = pos >= NOISE_SHOWS && !learner.exact;
    let mut found = may_be_noisy && pass(problem, false, 1.0 / 16.0);
    // A theory from the other search may fit, and yet only imitate recursion.
    let imitated = problem.is_exact(&problem.best) && !found;
    if may_be_noisy && !(found && problem.is_exact(&problem.best)) {
        found |= pass(problem, true, 1.0 / 4.0);
    }
    if !may_be_noisy || imitated && !found || !problem.explains_most(&problem.best) {
        pass(problem, false, 1.0);
    }
    if let Some(stop) = stop.filter(|_| problem.bias.recursion == Some(true)) {
        problem.report.stopped(stop);
    }
}
