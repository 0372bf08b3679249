//! Training problems with their plans, and further problems made from them.

use rand::seq::{IteratorRandom, SliceRandom};

use super::outcome::{Progress, Stage};
use super::{Learner, Training};
use crate::plan::literal::Action;
use crate::plan::problem::Problem;
use crate::plan::replay::Links;
use crate::plan::search::{Successors, short_plan};
use crate::plan::state::State;
use crate::random::Random;
use crate::{Meter, Unknown};

/// The steps of search spent on a problem that has no plan, and on bettering one that has.
const SOLVING_STEPS: u64 = 50_000_000;
const BETTERING_STEPS: u64 = 800_000;
/// Either search is given up after this many failures in a row, since the problems only get larger.
const MAX_FAILURES: usize = 5;
/// The number of lessons to aim for, and the most variations on one.
const WANTED: usize = 240;
const MAX_VARIATIONS: usize = 50;
/// Large lessons get fewer of those, so that their states have about this size in all.
const WANTED_SIZE: usize = 1 << 20;
/// A random walk has this many steps for each action of the plan, up to a limit.
const WALK: usize = 4;
const MAX_WALK: usize = 64;

/// A problem with its plan, which is empty if none is known.
pub(super) struct Lesson {
    pub problem: Problem,
    pub actions: Vec<Action>,
    /// A variation has none, so it gives no examples.
    pub links: Links,
}

impl Lesson {
    pub fn new(problem: Problem, actions: Vec<Action>) -> Self {
        Self { links: problem.replay(&actions).unwrap_or_default(), problem, actions }
    }

    /// The state before a step of the plan.
    pub fn state(&self, step: usize, meter: &Meter) -> State {
        let mut state = self.problem.start.clone();
        let changes = state.apply(&self.problem.domain, &self.actions[..step]);
        meter.add(state.size() + changes.len());
        state
    }

    /// The most actions that rules may take before they count as lost.
    pub fn limit(&self) -> usize {
        50 + if self.actions.is_empty() { 30 * self.problem.goals.len() } else { 4 * self.actions.len() }
    }

    /// The problem with its facts in another order, and if `tight` without the objects that its plan spares.
    ///
    /// The plan still solves it, but rules that lean on the order of facts, or waste resources, do not.
    fn variation(&self, tight: bool, random: &mut Random) -> Self {
        let Problem { domain, objects, start, goals, values } = self.problem.clone();
        let mut kept = vec![!tight || self.actions.is_empty(); objects.len()];
        kept[..domain.constants.len()].fill(true);
        let mentioned =
            self.actions.iter().map(|action| &action.args).chain(goals.iter().map(|goal| &goal.args));
        mentioned.flatten().for_each(|&object| kept[object as usize] = true);
        let facts = (0..domain.predicates.len()).flat_map(|predicate| start.facts(predicate));
        let facts = facts.filter(|fact| fact.args.iter().all(|&object| kept[object as usize]));
        let (mut facts, mut goals) = (Vec::from_iter(facts), goals);
        facts.shuffle(random);
        goals.shuffle(random);
        let start = State::new(&domain, objects.len());
        let mut problem = Problem { domain, objects, start, goals: vec![], values };
        for fact in &facts {
            problem.start.set(fact);
        }
        goals.into_iter().for_each(|goal| problem.add_goal(goal));
        Self { problem, actions: self.actions.clone(), links: Links::default() }
    }

    /// Moves the start by random actions that one other can undo, and puts those others before the plan.
    fn wander(&mut self, successors: &Successors, meter: &Meter, random: &mut Random) -> Result<(), Unknown> {
        let Problem { domain, start: state, .. } = &mut self.problem;
        for _ in 0..MAX_WALK.min(WALK * self.actions.len()) {
            let Some(action) = successors.applicable(state, meter)?.into_iter().choose(random) else { break };
            let (before, changes) = (state.hash(), state.apply(domain, &[action]));
            let back = successors.applicable(state, meter)?.into_iter().find(|back| {
                let changes = state.apply(domain, std::slice::from_ref(back));
                let returns = state.hash() == before;
                state.undo(&changes);
                meter.add(8 * changes.len());
                returns
            });
            match back {
                Some(back) => self.actions.insert(0, back),
                None => state.undo(&changes),
            }
        }
        Ok(())
    }
}

/// Adds a tight and a loose variation on each lesson, and where that leaves too few, some that start elsewhere.
pub(super) fn add_variations(
    lessons: &mut Vec<Lesson>,
    meter: &Meter,
    random: &mut Random,
) -> Result<(), Unknown> {
    let Some(first) = lessons.first() else { return Ok(()) };
    let (given, successors) = (lessons.len(), Successors::new(&first.problem.domain));
    let size: usize = lessons.iter().map(|lesson| lesson.problem.start.size()).sum();
    let count =
        WANTED.min(WANTED_SIZE * given / size).saturating_sub(given).clamp(2 * given, MAX_VARIATIONS * given);
    for (round, lesson) in (0..count).map(|made| (made / given, made % given)) {
        let mut variation = lessons[lesson].variation(round.is_multiple_of(2), random);
        meter.charge(variation.problem.start.size())?;
        if round >= 2 {
            variation.wander(&successors, meter, random)?;
        }
        lessons.push(variation);
    }
    Ok(())
}

/// A trimmed plan, if a search of this many steps finds one.
pub(super) fn solve(problem: &Problem, steps: u64, meter: &Meter) -> Result<Option<Vec<Action>>, Unknown> {
    let found = meter.within(steps, || short_plan(problem, meter));
    meter.charge(0)?;
    match found {
        Err(stop @ Unknown::Interrupted(_)) => Err(stop),
        found => Ok(found.ok().flatten().and_then(|actions| problem.trim(actions).ok())),
    }
}

/// Pairs each problem with the cheaper of its own plan and one that a short search finds.
pub(super) fn prepare(learner: &Learner, training: &Training, meter: &Meter) -> Result<Vec<Lesson>, Unknown> {
    let mut sorted: Vec<_> = training.problems.iter().collect();
    sorted.sort_by_key(|(problem, _)| problem.objects.len() + problem.goals.len());
    let (mut lessons, mut solving_failures, mut bettering_failures) = (vec![], 0, 0);
    for (problem, given) in sorted {
        learner
            .report(Progress { stage: Stage::Solving, done: lessons.len() as f64 / training.len() as f64 });
        let (steps, failures) = match given {
            None => (SOLVING_STEPS, &mut solving_failures),
            Some(_) => (BETTERING_STEPS, &mut bettering_failures),
        };
        let found = if *failures < MAX_FAILURES { solve(problem, steps, meter)? } else { None };
        *failures = if found.is_some() { 0 } else { *failures + 1 };
        let plans = given.iter().cloned().chain(found);
        let actions = plans.min_by(|a, b| problem.cost(a).total_cmp(&problem.cost(b))).unwrap_or_default();
        lessons.push(Lesson::new(problem.clone(), actions));
    }
    Ok(lessons)
}
