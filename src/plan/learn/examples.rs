//! Turning plans into example clauses.
//!
//! The slice of a goal is the actions that it depends on. Each tail of a slice is an example, in which
//! some preconditions are traced to the actions that achieved them and the rest are left as subgoals.

use std::collections::BTreeSet;

use super::lesson::Lesson;
use super::movers::Ways;
use super::school::School;
use super::sketch::{MAX_VARIABLES, Shape, Sketch, Slot};
use crate::collections::{HashSet, IndexMap, IndexSet};
use crate::plan::literal::{Arg, Fact, Literal, Object};
use crate::{Meter, Unknown};

/// The most actions in a sketch, apart from those of its subgoals, and the most subgoals.
const MAX_ACTIONS: usize = 7;
const MAX_SLOTS: usize = 12;
/// The longest tail of a slice that is looked at, and the steps that it takes to look at one.
const MAX_TAIL: usize = 30;
const TAIL_COST: usize = 100;
/// The most examples kept of a shape with one list of subgoals, in all and from one plan.
const PER_KIND: usize = 24;
const PER_PLAN: usize = 2;

pub(super) struct Example {
    pub lesson: usize,
    /// The step of the lesson's plan at which it begins.
    pub start: usize,
    pub goal: Fact,
    pub sketch: Sketch,
}

/// How often something achieved a goal of a problem, and how often a subgoal.
#[derive(Clone, Copy, Default)]
pub(super) struct Uses {
    pub goals: usize,
    pub subgoals: usize,
}

impl Uses {
    pub fn total(self) -> usize {
        self.goals + self.subgoals
    }

    pub fn map(self, change: impl Fn(usize) -> usize) -> Self {
        Self { goals: change(self.goals), subgoals: change(self.subgoals) }
    }
}

/// The examples of one shape.
#[derive(Default)]
pub(super) struct Group {
    pub examples: Vec<Example>,
    pub uses: Uses,
}

impl Group {
    pub fn first(&self) -> &Sketch {
        &self.examples[0].sketch
    }

    fn has_room_for(&self, sketch: &Sketch, lesson: usize) -> bool {
        let alike = || self.examples.iter().filter(|example| example.sketch.slots == sketch.slots);
        alike().count() < PER_KIND && alike().filter(|example| example.lesson == lesson).count() < PER_PLAN
    }
}

/// The examples in all the lessons' plans, by shape.
pub(super) fn collect(school: &School) -> Result<Vec<Group>, Unknown> {
    let School { lessons, meter, .. } = school;
    let mut groups: IndexMap<Shape, Group> = IndexMap::default();
    // Counterexamples come last among the lessons, and have the first claim.
    for (index, lesson) in lessons.iter().enumerate().rev() {
        let goals = lesson.problem.goals.iter().zip(&lesson.links.goals);
        // Each goal or subgoal, the step that achieves it, and whether it is the problem's own.
        let mut pending: Vec<_> =
            goals.filter_map(|(goal, &step)| Some((goal.clone(), step?, true))).collect();
        let mut queued = HashSet::default();
        while let Some((goal, end, top)) = pending.pop() {
            meter.charge(TAIL_COST * MAX_TAIL)?;
            let mut last: Option<Sketch> = None;
            for start in lesson.slice(&goal, end) {
                let Some(Tail { mut sketch, objects, subgoals }) =
                    Tail::new(school, lesson, &goal, start, end)
                else {
                    break;
                };
                let new = subgoals.into_iter().filter(|subgoal| queued.insert(subgoal.clone()));
                pending.extend(new.map(|(subgoal, step)| (subgoal, step, false)));
                let shorter = last.replace(sketch.clone());
                let group = groups.entry(sketch.shape.clone()).or_default();
                if shorter.as_ref().is_none_or(|shorter| shorter.shape != sketch.shape) {
                    *(if top { &mut group.uses.goals } else { &mut group.uses.subgoals }) += 1;
                }
                if shorter.as_ref() != Some(&sketch) && group.has_room_for(&sketch, index) {
                    sketch.context = lesson.context(start, &objects, meter);
                    group.examples.push(Example { lesson: index, start, goal: goal.clone(), sketch });
                }
            }
        }
    }
    Ok(groups.into_values().collect())
}

impl Lesson {
    /// The last steps of the slice of a goal that step `end` achieves, latest first, while the goal is false.
    fn slice(&self, goal: &Fact, end: usize) -> impl Iterator<Item = usize> {
        let mut open = BTreeSet::from([end]);
        let slice = std::iter::from_fn(move || {
            let step = open.pop_last()?;
            open.extend(self.links.preconditions[step].iter().flatten());
            Some(step)
        });
        slice.take(MAX_TAIL).take_while(|&step| !self.links.holds(&self.problem, goal, step))
    }

    /// The facts about nothing but `objects` and constants that are true before `step`.
    fn context(&self, step: usize, objects: &IndexSet<Object>, meter: &Meter) -> Vec<Literal> {
        let (state, domain) = (self.state(step, meter), &self.problem.domain);
        let lift = |&object: &Object| match domain.is_constant(object) {
            true => Some(Arg::Constant(object)),
            false => objects.get_index_of(&object).map(Arg::Var),
        };
        let literal = |Fact { positive, predicate, args }| {
            Some(Literal { positive, predicate, args: args.iter().map(lift).collect::<Option<_>>()? })
        };
        domain.relations().flat_map(|predicate| state.facts(predicate)).filter_map(literal).collect()
    }
}

/// A precondition of one step that is left as a subgoal.
struct Deferred {
    fact: Fact,
    /// The step that achieves it, the one that needs it, and its position among that one's preconditions.
    support: usize,
    user: usize,
    precondition: usize,
    /// The step before which it is to be achieved.
    due: usize,
}

/// The part of a slice from some step on, as a sketch with no context.
struct Tail {
    sketch: Sketch,
    /// The object that each variable stands for.
    objects: IndexSet<Object>,
    /// Each subgoal, and the step that achieves it.
    subgoals: Vec<(Fact, usize)>,
}

impl Tail {
    /// There is none if it is too large, or is a detour.
    fn new(school: &School, lesson: &Lesson, goal: &Fact, start: usize, end: usize) -> Option<Self> {
        let Lesson { problem, actions, .. } = lesson;
        let (spine, deferred) = trace(school, lesson, start, end)?;
        let place = |step: usize| spine.partition_point(|&earlier| earlier < step);
        let slot = |&Deferred { user, precondition, due, .. }: &Deferred| Slot {
            action: place(user),
            precondition,
            before: place(due),
        };
        let slots: Vec<_> = deferred.iter().map(slot).collect();
        let mut objects = IndexSet::default();
        let lift = |&object: &Object| match problem.domain.is_constant(object) {
            true => Arg::Constant(object),
            false => Arg::Var(objects.insert_full(object).0),
        };
        let ground = goal.args.iter().chain(spine.iter().flat_map(|&step| &actions[step].args));
        let args: Vec<_> = ground.map(lift).collect();
        let operators = spine.iter().map(|&step| actions[step].operator).collect();
        let shape = Shape { predicate: goal.predicate, positive: goal.positive, operators };
        let subgoals = deferred.into_iter().map(|deferred| (deferred.fact, deferred.support)).collect();
        let small = spine.len() <= MAX_ACTIONS && slots.len() <= MAX_SLOTS && args.len() <= MAX_VARIABLES;
        small.then_some(Self { sketch: Sketch { shape, args, slots, context: vec![] }, objects, subgoals })
    }
}

/// Follows the links back from step `end` as far as `start`. It gives the steps and the subgoals, in order.
fn trace(school: &School, lesson: &Lesson, start: usize, end: usize) -> Option<(Vec<usize>, Vec<Deferred>)> {
    let (School { movers, ways, .. }, Lesson { problem, actions, links }) = (school, lesson);
    let (mut open, mut spine, mut deferred) = (BTreeSet::from([end]), vec![], vec![]);
    while let Some(user) = open.pop_last() {
        spine.push(user);
        let action = &actions[user];
        let needed = problem.domain.operators[action.operator].preconditions.iter().enumerate();
        for ((precondition, literal), &support) in needed.zip(&links.preconditions[user]) {
            let Some(support) = support.filter(|&support| support >= start) else { continue };
            let (fact, supplier) = (literal.ground(&action.args), actions[support].operator);
            // Where every place is one step away, two moves in a row are a detour.
            let is_source = movers.source(action.operator, fact.predicate) == Some(literal);
            if is_source && movers.position(fact.predicate).is_none() {
                return None;
            }
            // A chain of like actions may have any length, and restoring a fact is a job of its own.
            let is_chain = supplier == action.operator
                || problem.domain.operators[supplier].consumed().any(|used| used.predicate == fact.predicate);
            let is_obstacle = *ways == Ways::All && movers.travels(action.operator);
            if is_chain || is_obstacle || links.holds(problem, &fact, start) {
                // A move can wait until it is needed, wherever the plan happened to put it.
                let due = if movers.source(supplier, fact.predicate).is_some() { user } else { support };
                deferred.push(Deferred { fact, support, user, precondition, due });
            } else {
                open.insert(support);
            }
        }
    }
    spine.reverse();
    deferred.retain(|deferred| !spine.contains(&deferred.support));
    deferred.sort_by_key(|deferred| (deferred.due, deferred.user, deferred.support));
    Some((spine, deferred))
}
