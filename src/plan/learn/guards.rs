//! Tests that say when a rule should wait. Regression cannot find them, as they protect other goals.

use std::cmp::Reverse;

use rand::RngExt;
use rand::seq::IteratorRandom;

use super::school::School;
use super::sketch::MAX_VARIABLES;
use crate::Unknown;
use crate::collections::IndexSet;
use crate::plan::bits::{Bits, MAX_WIDTH};
use crate::plan::domain::Domain;
use crate::plan::join::Matcher;
use crate::plan::literal::{Arg, Binding, Fact, Literal, Object};
use crate::plan::query::{Placed, Query, Test};
use crate::plan::state::{Mode, Relation, State};
use crate::random::Random;

/// The first variable that no sketch has.
const LOCAL: usize = MAX_VARIABLES;
/// The most orderings that are counted, and the most of those that are then tried.
const MAX_VOCABULARY: usize = 20_000;
const MAX_ORDERINGS: usize = 6;
/// The most goals of one plan on which they are counted.
const GOALS_PER_PLAN: usize = 40;

/// A test that a goal's turn has come. Its first variables are the goal's arguments.
pub(super) struct Ordering {
    pub predicate: usize,
    pub test: Test,
}

/// How an ordering compares with the plans.
struct Tally {
    ordering: Ordering,
    query: Query,
    goals: usize,
    /// The goals that it holds back at the start, and those that it still does when the plan achieves them.
    held: usize,
    wrongly: usize,
}

impl Tally {
    /// How much more it explains than it gets wrong, if it explains enough to matter.
    fn merit(&self) -> Option<usize> {
        self.held.checked_sub(4 * self.wrongly).filter(|&merit| merit > 0 && 10 * self.held > self.goals)
    }
}

fn passes(query: &Query, goal: &Fact, matcher: &mut Matcher) -> Result<bool, Unknown> {
    let mut binding = [0; MAX_WIDTH];
    binding[..goal.args.len()].copy_from_slice(&goal.args);
    matcher.first(query, Bits::below(goal.args.len()), &mut binding)
}

/// Each predicate with each of its positions.
fn places(domain: &Domain, predicates: impl Iterator<Item = usize>) -> impl Iterator<Item = (usize, usize)> {
    predicates.flat_map(|predicate| (0..domain.arity(predicate)).map(move |position| (predicate, position)))
}

/// Every way in which one argument of a goal can lead to goals that must come before it.
fn vocabulary(domain: &Domain, goals: &IndexSet<usize>, object: Arg) -> Vec<Test> {
    let mut tests = vec![];
    let links = domain.relations().filter(|&link| domain.arity(link) == 2);
    for (link, position) in places(domain, links) {
        let mode = if goals.contains(&link) { Mode::Goal } else { Mode::Holds };
        if mode == Mode::Goal {
            tests.push(Test::Placed(Placed { object, predicate: link, position }));
        } else if domain.is_fluent(link) {
            continue;
        }
        let mut ends = [Arg::Var(LOCAL); 2];
        ends[position] = object;
        // No neighbour by this link has an open goal of some kind.
        tests.extend(places(domain, goals.iter().copied()).map(|(goal, at)| {
            let arg = |index| Arg::Var(if index == at { LOCAL } else { LOCAL + 1 + index });
            let open = Literal::new(goal, (0..domain.arity(goal)).map(arg));
            Test::Not(vec![Test::Is(mode, Literal::new(link, ends)), Test::Is(Mode::Todo, open)])
        }));
    }
    tests
}

impl School<'_> {
    /// The orderings that the plans nearly always keep to, and that hold the most goals back at the start.
    pub fn orderings(&mut self) -> Result<Vec<Ordering>, Unknown> {
        let mut tallies = self.tallies();
        for (lesson, cache) in self.lessons.iter().zip(&mut self.caches) {
            let achieved = lesson.problem.goals.iter().zip(&lesson.links.goals);
            let sample = achieved.step_by(lesson.problem.goals.len().div_ceil(GOALS_PER_PLAN).max(1));
            for (goal, step) in sample.filter_map(|(goal, &step)| Some((goal, step?))) {
                let late = lesson.state(step, self.meter);
                for tally in tallies.iter_mut().filter(|tally| tally.ordering.predicate == goal.predicate) {
                    tally.goals += 1;
                    for (state, count) in
                        [(&lesson.problem.start, &mut tally.held), (&late, &mut tally.wrongly)]
                    {
                        let matcher = &mut Matcher::new(state, &[], cache, self.meter);
                        *count += usize::from(!passes(&tally.query, goal, matcher)?);
                    }
                }
            }
        }
        tallies.retain(|tally| tally.merit().is_some());
        tallies.sort_by_key(|tally| Reverse(tally.merit()));
        Ok(tallies.into_iter().take(MAX_ORDERINGS).map(|tally| tally.ordering).collect())
    }

    /// A blank tally for each ordering of the lessons' kinds of goal.
    fn tallies(&self) -> Vec<Tally> {
        let domain = &**self.domain;
        let goals = self.lessons.iter().flat_map(|lesson| &lesson.problem.goals).map(|goal| goal.predicate);
        let goals: IndexSet<_> = goals.filter(|&goal| LOCAL + domain.arity(goal) < MAX_WIDTH).collect();
        let orderings = places(domain, goals.iter().copied()).flat_map(|(predicate, position)| {
            vocabulary(domain, &goals, Arg::Var(position))
                .into_iter()
                .map(move |test| Ordering { predicate, test })
        });
        let tally = |ordering: Ordering| {
            let given = Bits::below(domain.arity(ordering.predicate));
            let query = Query::new(std::slice::from_ref(&ordering.test), given, Bits::NONE)?;
            Some(Tally { ordering, query, goals: 0, held: 0, wrongly: 0 })
        };
        orderings.filter_map(tally).take(MAX_VOCABULARY).collect()
    }
}

/// A rule as it fires: the state, and the values of the variables that it has from its sketch.
pub(super) struct Firing<'a> {
    pub domain: &'a Domain,
    pub state: &'a State,
    pub own: Bits,
    pub binding: &'a Binding,
}

impl Firing<'_> {
    /// One or two linked facts about the objects that the rule was applied to, as a test for or against them.
    pub fn guard(&self, random: &mut Random) -> Option<Vec<Test>> {
        let focus = self.binding[self.own.iter().choose(random)?];
        let mut locals = IndexSet::default();
        let mut tests = vec![self.observe(focus, &mut locals, random)?];
        if let Some(&next) = locals.iter().choose(random)
            && random.random()
        {
            tests.push(self.observe(next, &mut locals, random).filter(|test| *test != tests[0])?);
        }
        (LOCAL + locals.len() <= MAX_WIDTH)
            .then(|| if random.random() { vec![Test::Not(tests)] } else { tests })
    }

    /// A fact or an open goal about `focus`. Objects that get no variable of the rule's own join `locals`.
    fn observe(&self, focus: Object, locals: &mut IndexSet<Object>, random: &mut Random) -> Option<Test> {
        let lists = places(self.domain, self.domain.relations()).flat_map(|(predicate, position)| {
            let rows = |mode| self.state.with(Relation::new(mode, predicate, true), position, focus);
            [Mode::Holds, Mode::Todo].map(|mode| (mode, rows(mode)))
        });
        let (mode, rows) = lists.filter(|(_, rows)| rows.len > 0).choose(random)?;
        let fact = self.state.fact(rows.choose(random)?);
        let lift = |&object: &Object| {
            let own = self.own.iter().filter(|&variable| self.binding[variable] == object).choose(random);
            // Two objects may be the same by chance, so now and then that is not asked for.
            let own = own.filter(|_| object == focus || random.random_ratio(3, 4));
            Arg::Var(own.unwrap_or_else(|| LOCAL + locals.insert_full(object).0))
        };
        Some(Test::Is(mode, Literal::new(fact.predicate, fact.args.iter().map(lift))))
    }
}
