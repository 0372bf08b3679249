//! Achieving the goals one at a time, each by a short width search.
//!
//! A goal that fails is passed over. If some are left at the end, the others may have been in their way, so
//! the search starts again with those first and the rest shuffled, and with more steps for each.

use rand::seq::SliceRandom;

use super::width::Width;
use super::{Answer, Search, Successors};
use crate::plan::execute::Target;
use crate::plan::literal::{Action, Fact};
use crate::plan::problem::Problem;
use crate::plan::rules::Rules;
use crate::plan::state::State;
use crate::random::{Random, seeded};
use crate::{Meter, Unknown};

/// The steps for one goal in the first round, as a number of copies of the state.
const COPIES: usize = 64;

pub(super) struct Serial<'a> {
    rules: &'a Rules,
    successors: &'a Successors,
    problem: &'a Problem,
    goals: Vec<&'a Fact>,
    steps_per_goal: u64,
    random: Random,
    /// The rest is about the current round, which goes through the goals for as long as that helps.
    state: State,
    actions: Vec<Action>,
    next: usize,
    /// The number of goals looked at since one was achieved.
    idle: usize,
}

impl<'a> Serial<'a> {
    pub fn new(rules: &'a Rules, successors: &'a Successors, problem: &'a Problem) -> Self {
        let (goals, state) = (problem.goals.iter().collect(), problem.start.clone());
        let steps_per_goal = (COPIES * state.size()) as u64;
        Self {
            rules,
            successors,
            problem,
            goals,
            steps_per_goal,
            random: seeded(0),
            state,
            actions: vec![],
            next: 0,
            idle: 0,
        }
    }

    fn restart(&mut self, meter: &Meter) {
        self.goals.shuffle(&mut self.random);
        self.goals.sort_by_key(|goal| self.state.holds(goal));
        self.steps_per_goal = self.steps_per_goal.saturating_add(self.steps_per_goal / 4);
        (self.state, self.actions, self.next, self.idle) = (self.problem.start.clone(), vec![], 0, 0);
        meter.add(self.state.size());
    }

    fn achieve(&mut self, goal: &Fact, meter: &Meter) -> Result<(), Unknown> {
        meter.add(self.state.size());
        let mut width = Width::new(self.rules, self.successors, &self.state, Target::Goal(goal.clone()));
        match meter.within(self.steps_per_goal, || width.finish(meter)) {
            Ok(Some(actions)) => {
                self.state.apply(&self.problem.domain, &actions);
                self.actions.extend(actions);
                self.idle = 0;
                Ok(())
            }
            Ok(None) | Err(Unknown::OutOfSteps) => Ok(()),
            Err(unknown) => Err(unknown),
        }
    }
}

impl Search for Serial<'_> {
    fn advance(&mut self, meter: &Meter) -> Result<Option<Answer>, Unknown> {
        if self.state.unachieved() == 0 {
            return Ok(Some(Some(std::mem::take(&mut self.actions))));
        }
        if self.idle == self.goals.len() {
            self.restart(meter);
        }
        let goal = self.goals[self.next];
        (self.next, self.idle) = ((self.next + 1) % self.goals.len(), self.idle + 1);
        if !self.state.holds(goal) {
            self.achieve(goal, meter)?;
        }
        Ok(None)
    }
}
