//! Turning plans into example clauses.
//!
//! The slice of a goal is the actions that it depends on. Each tail of a slice is an example, in which
//! some preconditions are traced to the actions that achieved them and the rest are left as subgoals.

use std::collections::BTreeSet;

use super::lesson::Lesson;
use super::movers::Movers;
use super::sketch::{MAX_VARIABLES, Shape, Sketch, Slot};
use crate::Unknown;
use crate::collections::{HashSet, IndexMap, IndexSet};
use crate::plan::domain::{Arg, EQUAL, Fact, Literal, Object};
use crate::plan::query::Meter;
use crate::plan::state::Relation;

/// The most actions in a sketch, apart from those of its subgoals.
const MAX_ACTIONS: usize = 7;
const MAX_SLOTS: usize = 12;
/// The longest tail of a slice that is looked at.
const MAX_TAIL: usize = 30;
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

/// The examples of one shape.
#[derive(Default)]
pub(super) struct Group {
    pub examples: Vec<Example>,
    /// How often the shape achieved a goal of a problem, and how often a subgoal.
    pub for_goals: usize,
    pub for_subgoals: usize,
}

pub(super) fn collect(
    lessons: &[Lesson],
    movers: &Movers,
    meter: &mut Meter,
) -> Result<IndexMap<Shape, Group>, Unknown> {
    let mut groups: IndexMap<Shape, Group> = IndexMap::default();
    // Counterexamples come last among the lessons, and have the first claim.
    for (index, lesson) in lessons.iter().enumerate().rev() {
        let goals = lesson.problem.goals.iter().zip(&lesson.links.goals);
        let mut pending: Vec<_> =
            goals.filter_map(|(goal, &step)| Some((goal.clone(), step?, true))).collect();
        let mut queued = HashSet::default();
        while let Some((goal, end, top)) = pending.pop() {
            meter.spend(100 * MAX_TAIL as u64)?;
            let mut last = None;
            for start in lesson.tail(&goal, end) {
                let Some(mut tail) = Tail::new(lesson, movers, &goal, start, end) else { break };
                let subgoals = std::mem::take(&mut tail.subgoals).into_iter();
                let new = subgoals.filter(|subgoal| queued.insert(subgoal.clone()));
                pending.extend(new.map(|(subgoal, step)| (subgoal, step, false)));
                let Tail { mut sketch, objects, .. } = tail;
                let repeated = last.as_ref().is_some_and(|last: &Sketch| last.shape == sketch.shape);
                if last.replace(sketch.clone()).as_ref() == Some(&sketch) {
                    continue;
                }
                let group = groups.entry(sketch.shape.clone()).or_default();
                *(if top { &mut group.for_goals } else { &mut group.for_subgoals }) += usize::from(!repeated);
                let alike = || group.examples.iter().filter(|example| example.sketch.slots == sketch.slots);
                if alike().count() < PER_KIND
                    && alike().filter(|example| example.lesson == index).count() < PER_PLAN
                {
                    sketch.context = lesson.context(start, &objects);
                    group.examples.push(Example { lesson: index, start, goal: goal.clone(), sketch });
                }
            }
        }
    }
    Ok(groups)
}

impl Lesson {
    /// The last steps of the slice of a goal that step `end` achieves, latest first, while the goal is false.
    fn tail(&self, goal: &Fact, end: usize) -> impl Iterator<Item = usize> {
        let mut open = BTreeSet::from([end]);
        let slice = std::iter::from_fn(move || {
            let step = open.pop_last()?;
            open.extend(self.links.preconditions[step].iter().flatten());
            Some(step)
        });
        slice.take(MAX_TAIL).take_while(|&step| !self.links.holds(&self.problem, goal, step))
    }

    /// The facts about nothing but `objects` and constants that are true before `step`.
    fn context(&self, step: usize, objects: &IndexSet<Object>) -> Vec<Literal> {
        let (state, domain) = (self.state(step), &self.problem.domain);
        let lift = |&object: &Object| {
            let constant = ((object as usize) < domain.constants.len()).then_some(Arg::Constant(object));
            constant.or_else(|| objects.get_index_of(&object).map(Arg::Var))
        };
        let predicates =
            (0..domain.predicates.len()).filter(|&index| index != EQUAL && !domain.is_type(index));
        let facts =
            predicates.flat_map(|predicate| state.all(Relation::holds(predicate))).map(|row| state.fact(row));
        facts
            .filter_map(|fact| {
                Some(Literal::new(fact.predicate, fact.args.iter().map(lift).collect::<Option<Vec<_>>>()?))
            })
            .collect()
    }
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
    fn new(lesson: &Lesson, movers: &Movers, goal: &Fact, start: usize, end: usize) -> Option<Self> {
        let Lesson { problem, actions, links } = lesson;
        let domain = &problem.domain;
        let (mut open, mut spine, mut deferred) = (BTreeSet::from([end]), vec![], vec![]);
        while let Some(step) = open.pop_last() {
            spine.insert(0, step);
            let needed = domain.operators[actions[step].operator].preconditions.iter().enumerate();
            for ((precondition, literal), &support) in needed.zip(&links.preconditions[step]) {
                let Some(support) = support.filter(|&support| support >= start) else { continue };
                let fact = literal.ground(&actions[step].args);
                // Where every place is one step away, two moves in a row are a detour.
                let is_source = movers.source(actions[step].operator, fact.predicate) == Some(literal);
                if is_source && movers.position(fact.predicate).is_none() {
                    return None;
                }
                // A chain of like actions may have any length, and restoring a fact is a job of its own.
                let mut consumed = domain.operators[actions[support].operator].consumed();
                let is_chain = actions[support].operator == actions[step].operator
                    || consumed.any(|used| used.predicate == fact.predicate);
                if is_chain || links.holds(problem, &fact, start) {
                    deferred.push((support, step, precondition, fact));
                } else {
                    open.insert(support);
                }
            }
        }
        deferred.retain(|(support, ..)| !spine.contains(support));
        let place = |step: usize| spine.partition_point(|&earlier| earlier < step);
        // A move can wait until it is needed, wherever the plan happened to put it.
        let time = |support: usize, user, fact: &Fact| {
            movers.source(actions[support].operator, fact.predicate).map_or(support, |_| user)
        };
        deferred.sort_by_key(|&(support, user, _, ref fact)| (time(support, user, fact), user, support));
        let (mut slots, mut subgoals) = (vec![], vec![]);
        for (support, user, precondition, fact) in deferred {
            slots.push(Slot { action: place(user), precondition, before: place(time(support, user, &fact)) });
            subgoals.push((fact, support));
        }
        let mut objects = IndexSet::default();
        let ground = goal.args.iter().chain(spine.iter().flat_map(|&step| &actions[step].args));
        let lift = |&object: &Object| match (object as usize) < domain.constants.len() {
            true => Arg::Constant(object),
            false => Arg::Var(objects.insert_full(object).0),
        };
        let args: Vec<_> = ground.map(lift).collect();
        let operators = spine.iter().map(|&step| actions[step].operator).collect();
        let shape = Shape { predicate: goal.predicate, positive: goal.positive, operators };
        let small = spine.len() <= MAX_ACTIONS && slots.len() <= MAX_SLOTS && args.len() <= MAX_VARIABLES;
        small.then_some(Self { sketch: Sketch { shape, args, slots, context: vec![] }, objects, subgoals })
    }
}
