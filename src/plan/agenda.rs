//! Choosing among thousands of goals, without testing them all again after each action.
//!
//! A goal that a rule does not apply to is put to sleep, and watches the facts that stood in its way, as a
//! clause watches literals in a SAT solver. That is slower than a plain join when some other test has few
//! candidates, so the two take turns, with more steps each time, until one has the answer.

use std::collections::BTreeSet;

use super::bits::Bits;
use super::join::Matcher;
use super::literal::{Binding, Fact, Literal, Object, values};
use super::query::Test;
use super::rules::Rule;
use super::state::{Mode, Relation, Row, Rows};
use crate::Unknown;
use crate::collections::{HashMap, HashSet, hash_of};

/// With no more open goals than this, a plain join is quick whatever the rule.
const FEW_GOALS: u32 = 256;
/// The steps of the first turn.
const FIRST_TURN: u64 = 1024;

/// A set of atoms, by a hash. Two sets that share one only wake some goals for nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Watch(u64);

impl Watch {
    /// A set with all the atoms that a literal can match.
    pub fn on(literal: &Literal, bound: Bits, binding: &Binding) -> Self {
        let Literal { predicate, ref args, .. } = *literal;
        if literal.variables().is_subset(bound) {
            return Self::atom(predicate, &values(args, binding));
        }
        match args.iter().position(|arg| arg.variables().is_subset(bound)) {
            Some(position) => Self::argument(predicate, position, args[position].value(binding)),
            None => Self::predicate(predicate),
        }
    }

    pub fn argument(predicate: usize, position: usize, object: Object) -> Self {
        Self(hash_of((predicate, position, object)))
    }

    fn atom(predicate: usize, args: &[Object]) -> Self {
        Self(hash_of((predicate, args)))
    }

    fn predicate(predicate: usize) -> Self {
        Self(hash_of(predicate))
    }

    /// The sets that have the atom of a fact.
    fn all_with(&Fact { predicate, ref args, .. }: &Fact) -> impl Iterator<Item = Self> {
        let arguments =
            args.iter().enumerate().map(move |(at, &object)| Self::argument(predicate, at, object));
        arguments.chain([Self::atom(predicate, args), Self::predicate(predicate)])
    }
}

/// Which goals each rule may apply to, in one run.
#[derive(Default)]
pub(super) struct Agenda {
    /// By the position of the rule. A goal is its row among the problem's goals.
    awake: HashMap<usize, BTreeSet<Row>>,
    /// The rules and goals that wait for each set of atoms.
    asleep: HashMap<Watch, HashSet<(usize, Row)>>,
    /// Whether each rule's last answer came from its waking goals. The winner gets the first turn next time.
    by_goal: HashMap<usize, bool>,
}

impl Agenda {
    /// A match for the rule at `index`, which chooses its own goal.
    #[inline]
    pub fn choose(
        &mut self,
        index: usize,
        rule: &Rule,
        matcher: &mut Matcher,
    ) -> Result<Option<Binding>, Unknown> {
        match goals(Mode::Todo, rule, matcher).len {
            0 => Ok(None),
            count if count > FEW_GOALS && rule.condition.iter().all(can_watch) => {
                self.race(index, rule, matcher)
            }
            _ => rule.matching(None, matcher),
        }
    }

    /// Wakes the goals that wait for a fact that has changed.
    #[inline]
    pub fn wake(&mut self, changed: &Fact) {
        if self.asleep.is_empty() {
            return;
        }
        for (rule, goal) in Watch::all_with(changed).filter_map(|watch| self.asleep.remove(&watch)).flatten()
        {
            self.awake.entry(rule).or_default().insert(goal);
        }
    }

    fn race(&mut self, index: usize, rule: &Rule, matcher: &mut Matcher) -> Result<Option<Binding>, Unknown> {
        let (meter, mut by_goal, mut steps) =
            (matcher.meter, self.by_goal.get(&index) == Some(&true), FIRST_TURN);
        loop {
            let turn =
                || if by_goal { self.scan(index, rule, matcher) } else { rule.matching(None, matcher) };
            match meter.within(steps, turn) {
                Err(Unknown::OutOfSteps) => meter.charge(0)?,
                answer => {
                    self.by_goal.insert(index, by_goal);
                    return answer;
                }
            }
            (by_goal, steps) = (!by_goal, steps + steps / 2);
        }
    }

    /// Tries the waking goals in order, and puts those that fail to sleep.
    fn scan(&mut self, index: usize, rule: &Rule, matcher: &mut Matcher) -> Result<Option<Binding>, Unknown> {
        /// The steps that it takes to put a goal to sleep and wake it.
        const UPKEEP: usize = 8;
        let awake = self.awake.entry(index).or_insert_with(|| goals(Mode::Goal, rule, matcher).collect());
        while let Some(&row) = awake.first() {
            matcher.meter.charge(UPKEEP)?;
            let goal = Fact { positive: rule.goal.positive, ..matcher.state.fact(row) };
            matcher.obstacles = Some(vec![]);
            let (found, obstacles) = (rule.matching(Some(&goal), matcher), matcher.obstacles.take());
            if let Some(binding) = found? {
                return Ok(Some(binding));
            }
            awake.remove(&row);
            for watch in obstacles.into_iter().flatten() {
                self.asleep.entry(watch).or_default().insert((index, row));
            }
        }
        Ok(None)
    }
}

/// The goals of a rule's kind.
#[inline]
fn goals<'a>(mode: Mode, rule: &Rule, matcher: &Matcher<'a>) -> Rows<'a> {
    matcher.state.all(Relation::new(mode, rule.goal.predicate, rule.goal.positive))
}

/// Whether a failure of the test can be put down to a few atoms.
fn can_watch(test: &Test) -> bool {
    match test {
        Test::Is(..) | Test::Placed(_) => true,
        Test::Not(_) => test.literals().is_some(),
        Test::Path(_) => false,
    }
}
