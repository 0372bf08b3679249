//! Tests that say when a rule should wait. Regression cannot find them, as they protect other goals.

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::sketch::MAX_VARIABLES;
use super::{Rng, School};
use crate::Unknown;
use crate::collections::IndexSet;
use crate::plan::domain::{Arg, Domain, EQUAL, Literal, MAX_WIDTH, Object, Objects};
use crate::plan::query::{Binding, Matcher, Query, Test, bits};
use crate::plan::state::{Mode, Relation, State};

/// The first variable that no sketch has.
const LOCAL: usize = MAX_VARIABLES;
/// The most orderings that are tried.
const MAX_ORDERINGS: usize = 6;
/// The most goals of one plan on which they are counted.
const GOALS_PER_PLAN: usize = 40;

/// A test that a goal's turn has come. Its first variables are the goal's arguments.
pub(super) struct Ordering {
    pub predicate: usize,
    pub test: Test,
}

/// Every way in which an argument of a goal can lead to goals that must come before it.
fn vocabulary(domain: &Domain, goals: &IndexSet<usize>, predicate: usize) -> Vec<Test> {
    let mut tests = vec![];
    let binary = || (0..domain.predicates.len()).filter(|&link| link != EQUAL && domain.arity(link) == 2);
    for object in (0..domain.arity(predicate)).map(Arg::Var) {
        for (link, position) in binary().flat_map(|link| [(link, 0), (link, 1)]) {
            let mut ends = [Arg::Var(LOCAL); 2];
            ends[position] = object;
            let mode = if goals.contains(&link) { Mode::Goal } else { Mode::Holds };
            if mode == Mode::Goal {
                tests.push(Test::Placed { object, predicate: link, position });
            } else if domain.predicates[link].fluent {
                continue;
            }
            for (other, at) in
                goals.iter().flat_map(|&other| (0..domain.arity(other)).map(move |at| (other, at)))
            {
                let args = (0..domain.arity(other))
                    .map(|index| Arg::Var(LOCAL + if index == at { 0 } else { index + 1 }));
                let tests_of_neighbour = vec![
                    Test::Is(mode, Literal::new(link, ends)),
                    Test::Is(Mode::Todo, Literal::new(other, args)),
                ];
                tests.push(Test::Not(tests_of_neighbour));
            }
        }
    }
    tests
}

impl School<'_> {
    /// The orderings that the plans nearly always keep to, and that hold the most goals back at the start.
    pub(super) fn orderings(&mut self) -> Result<Vec<Ordering>, Unknown> {
        let goals = self.lessons.iter().flat_map(|lesson| &lesson.problem.goals).map(|goal| goal.predicate);
        let goals: IndexSet<_> = goals.filter(|&goal| self.domain.arity(goal) < MAX_WIDTH - LOCAL).collect();
        // Each ordering with the number of goals that it is about, holds back, and wrongly holds back.
        let mut counts = vec![];
        for &predicate in &goals {
            let given = (1 << self.domain.arity(predicate)) - 1;
            for test in vocabulary(self.domain, &goals, predicate) {
                let query = Query::new(std::slice::from_ref(&test), given, 0);
                counts.extend(query.map(|query| (Ordering { predicate, test }, query, given, [0_usize; 3])));
            }
        }
        for (lesson, routes) in self.lessons.iter().zip(&mut self.routes) {
            let achieved = lesson.problem.goals.iter().zip(&lesson.links.goals);
            let sample = achieved.step_by(lesson.problem.goals.len().div_ceil(GOALS_PER_PLAN).max(1));
            for (goal, step) in sample.filter_map(|(goal, &step)| Some((goal, step?))) {
                let states = [&lesson.problem.start, &lesson.state(step)];
                for (_, query, given, count) in
                    counts.iter_mut().filter(|count| count.0.predicate == goal.predicate)
                {
                    let mut binding = [0; MAX_WIDTH];
                    binding[..goal.args.len()].copy_from_slice(&goal.args);
                    count[0] += 1;
                    for (state, count) in states.into_iter().zip(&mut count[1..]) {
                        let mut matcher = Matcher { state, graphs: &[], routes, meter: self.meter };
                        *count += usize::from(!matcher.first(query, *given, &mut binding)?);
                    }
                }
            }
        }
        counts.retain(|&(.., [all, held, wrongly])| 10 * held > all && 4 * wrongly < held);
        counts.sort_by_key(|&(.., [_, held, wrongly])| std::cmp::Reverse(held - 4 * wrongly));
        Ok(counts.into_iter().take(MAX_ORDERINGS).map(|(ordering, ..)| ordering).collect())
    }
}

/// One or two linked facts about the objects that a rule was applied to, as a test for or against them.
pub(super) fn observed(
    domain: &Domain,
    state: &State,
    own: u64,
    binding: &Binding,
    rng: &mut Rng,
) -> Option<Vec<Test>> {
    let (mut tests, mut others) = (vec![], Objects::new());
    let mut focus: Object = binding[bits(own).choose(rng)?];
    loop {
        let predicates =
            (0..domain.predicates.len()).filter(|&index| index != EQUAL && !domain.is_type(index));
        let places =
            predicates.flat_map(|predicate| (0..domain.arity(predicate)).map(move |at| (predicate, at)));
        let lists = places.flat_map(|(predicate, at)| {
            [Mode::Holds, Mode::Todo]
                .map(|mode| (mode, state.with(Relation::new(mode, predicate, true), at, focus)))
        });
        let (mode, rows) = lists.filter(|(_, rows)| rows.len > 0).choose(rng)?;
        let fact = state.fact(rows.choose(rng)?);
        let lift = |&object: &Object| {
            let known = bits(own).filter(|&variable| binding[variable] == object).choose(rng);
            Arg::Var(known.filter(|_| object == focus || rng.random_ratio(3, 4)).unwrap_or_else(|| {
                LOCAL
                    + others.iter().position(|&other| other == object).unwrap_or_else(|| {
                        others.push(object);
                        others.len() - 1
                    })
            }))
        };
        let test = Test::Is(mode, Literal::new(fact.predicate, fact.args.iter().map(lift)));
        (!tests.contains(&test)).then(|| tests.push(test))?;
        match others.choose(rng) {
            _ if LOCAL + others.len() > MAX_WIDTH => return None,
            Some(&next) if tests.len() == 1 && rng.random() => focus = next,
            _ => return Some(if rng.random() { vec![Test::Not(tests)] } else { tests }),
        }
    }
}
