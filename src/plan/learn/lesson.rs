//! Training problems with their plans, and further problems made from them.

use rand::seq::{IteratorRandom, SliceRandom};

use super::{Progress, Rng, School};
use crate::plan::domain::Action;
use crate::plan::execute::{Halt, Run};
use crate::plan::problem::{Links, Problem};
use crate::plan::query::Meter;
use crate::plan::rules::Rules;
use crate::plan::search::{Successors, search};
use crate::plan::state::{Relation, State};
use crate::{Budget, Unknown};

/// The steps of search spent on a problem that has no plan, and on bettering one that has.
const SEARCH_STEPS: [u64; 2] = [30_000_000, 500_000];
/// Search ends after this many failures in a row, since the problems only get larger.
const SEARCH_FAILURES: usize = 5;
/// The most failures that are searched from in one go, and the steps spent on each.
const COUNTEREXAMPLES: usize = 20;
const COUNTEREXAMPLE_STEPS: u64 = 5_000_000;
/// The number of lessons to aim for, and the most variations on one.
const WANTED: usize = 240;
const MAX_VARIATIONS: usize = 50;
/// A random walk is this many times as long as the plan, up to the cube of this.
const WALK: usize = 4;

/// A problem with its plan, which is empty if none is known.
pub(super) struct Lesson {
    pub problem: Problem,
    pub actions: Vec<Action>,
    /// A variation has none, so it gives no examples.
    pub links: Links,
}

impl Lesson {
    fn new(problem: Problem, actions: Vec<Action>) -> Self {
        Self { links: problem.replay(&actions).unwrap_or_default(), problem, actions }
    }

    /// The state before a step of the plan.
    pub fn state(&self, step: usize) -> State {
        let mut state = self.problem.start.clone();
        self.actions[..step].iter().for_each(|action| state.apply(&self.problem.domain, action));
        state
    }

    /// The most actions that rules may take before they count as lost.
    pub fn limit(&self) -> usize {
        50 + if self.actions.is_empty() { 30 * self.problem.goals.len() } else { 4 * self.actions.len() }
    }

    /// The problem with its facts in another order, and if `tight` without the objects that its plan spares.
    ///
    /// The plan still solves it, but rules that lean on the order of facts, or waste resources, do not.
    fn variation(&self, tight: bool, rng: &mut Rng) -> Self {
        let Problem { domain, objects, start, goals, .. } = &self.problem;
        let mut kept = vec![!tight || self.actions.is_empty(); objects.len()];
        kept[..domain.constants.len()].fill(true);
        let mentioned =
            self.actions.iter().map(|action| &action.args).chain(goals.iter().map(|goal| &goal.args));
        mentioned.flatten().for_each(|&object| kept[object as usize] = true);
        let rows = (0..domain.predicates.len()).flat_map(|predicate| start.all(Relation::holds(predicate)));
        let (mut facts, mut goals): (Vec<_>, _) = (rows.map(|row| start.fact(row)).collect(), goals.clone());
        facts.retain(|fact| fact.args.iter().all(|&object| kept[object as usize]));
        facts.shuffle(rng);
        goals.shuffle(rng);
        let mut problem =
            Problem { start: State::new(domain, objects.len()), goals: vec![], ..self.problem.clone() };
        for fact in &facts {
            problem.start.set(fact);
        }
        goals.into_iter().for_each(|goal| problem.add_goal(goal));
        Self { problem, actions: self.actions.clone(), links: Links::default() }
    }

    /// Moves the start by random actions that one other can undo, and puts those others before the plan.
    fn wander(&mut self, meter: &mut Meter, rng: &mut Rng) -> Result<(), Unknown> {
        let Problem { domain, start: state, .. } = &mut self.problem;
        let successors = Successors::new(domain)?;
        for _ in 0..WALK * self.actions.len().min(WALK * WALK) {
            let Some(action) = successors.applicable(state, meter)?.into_iter().choose(rng) else { break };
            let (before, changes) = (state.hash(), state.changes(domain, &[action]));
            let back = successors.applicable(state, meter)?.into_iter().find(|back| {
                let changes = state.changes(domain, std::slice::from_ref(back));
                let returns = state.hash() == before;
                state.undo(changes);
                returns
            });
            match back {
                Some(back) => self.actions.insert(0, back),
                None => state.undo(changes),
            }
        }
        Ok(())
    }
}

/// Adds a tight and a loose variation on each lesson, and where that leaves too few, some that start elsewhere.
pub(super) fn add_variations(
    lessons: &mut Vec<Lesson>,
    meter: &mut Meter,
    rng: &mut Rng,
) -> Result<(), Unknown> {
    let given = lessons.len();
    for made in 0..(2 * given).max(WANTED.saturating_sub(given)).min(MAX_VARIATIONS * given) {
        let mut variation = lessons[made % given].variation((made / given).is_multiple_of(2), rng);
        if made >= 2 * given {
            variation.wander(meter, rng)?;
        }
        lessons.push(variation);
    }
    Ok(())
}

/// A trimmed plan from a short search.
fn solve(
    problem: &Problem,
    steps: u64,
    budget: &Budget,
    meter: &mut Meter,
) -> Result<Option<Vec<Action>>, Unknown> {
    let own = &mut Meter::new(Budget { steps, ..budget.clone() });
    let found = search(&Rules::new(&problem.domain), problem, own);
    meter.spend(own.used)?;
    Ok(found.ok().flatten().and_then(|actions| problem.trim(actions).ok()))
}

/// Pairs each problem with the cheaper of its own plan and one that a short search finds.
pub(super) fn prepare(
    problems: &[(Problem, Option<Vec<Action>>)],
    budget: &Budget,
    meter: &mut Meter,
    progress: &mut dyn FnMut(Progress),
) -> Result<Vec<Lesson>, Unknown> {
    let mut sorted: Vec<_> = problems.iter().collect();
    sorted.sort_by_key(|(problem, _)| problem.objects.len() + problem.goals.len());
    let (mut lessons, mut failures) = (vec![], [0; 2]);
    for (problem, given) in sorted {
        progress(Progress::Solving { done: lessons.len(), of: problems.len() });
        let (kind, mut found) = (usize::from(given.is_some()), None);
        if failures[kind] < SEARCH_FAILURES {
            found = solve(problem, SEARCH_STEPS[kind], budget, meter)?;
            failures[kind] = if found.is_some() { 0 } else { failures[kind] + 1 };
        }
        let plans = given.iter().cloned().chain(found);
        let actions = plans.min_by(|a, b| problem.cost(a).total_cmp(&problem.cost(b))).unwrap_or_default();
        lessons.push(Lesson::new(problem.clone(), actions));
    }
    Ok(lessons)
}

impl School<'_> {
    /// Lessons that start where the rules got stuck, solved by search. There is no list if they never do.
    pub(super) fn counterexamples(&mut self, rules: &Rules) -> Result<Option<Vec<Lesson>>, Unknown> {
        let mut stuck = vec![];
        for (lesson, routes) in self.lessons[..self.tested].iter().zip(&mut self.routes) {
            let mut run = Run::new(rules, lesson.problem.start.clone(), routes, self.meter);
            run.limit = lesson.limit();
            match run.achieve(None, |_, _, _| {}) {
                Ok(()) => {}
                Err(Halt::Unknown(unknown)) => return Err(unknown),
                Err(Halt::Stuck { .. }) => stuck.push(Problem { start: run.state, ..lesson.problem.clone() }),
            }
        }
        if stuck.is_empty() {
            return Ok(None);
        }
        stuck.sort_by_key(|problem| problem.objects.len());
        let mut lessons = vec![];
        for problem in stuck.into_iter().take(COUNTEREXAMPLES) {
            let plan = solve(&problem, COUNTEREXAMPLE_STEPS, &self.settings.budget, self.meter)?;
            lessons.extend(plan.map(|actions| Lesson::new(problem, actions)));
        }
        Ok(Some(lessons))
    }
}
