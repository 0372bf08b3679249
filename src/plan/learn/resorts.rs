//! Last resorts: whole rules that take over where a tuned policy has nothing to say.
//!
//! Tuning keeps only what small problems need from their start. Large ones meet rarer states, and a
//! planner may ask from anywhere, so the policy is also tried from states along the plans.

use rand::RngExt;
use rand::seq::IteratorRandom;

use super::policy::{Policy, Pool, only_used};
use super::school::{Sample, School};
use crate::Unknown;
use crate::plan::execute::Target;
use crate::plan::rules::Step;

/// The number of samples drawn from each lesson.
const SAMPLES: usize = 8;

impl School<'_> {
    /// A state on a lesson's plan, with all the goals or with a subgoal that the plan goes on to achieve.
    fn midway(&mut self, index: usize, policy: &Policy) -> Sample {
        let lesson = &self.lessons[index];
        let step = self.random.random_range(0..=lesson.actions.len());
        let state = lesson.state(step, self.meter);
        let needed = lesson.actions[step..].iter().flat_map(|action| self.domain.preconditions(action));
        let subgoals = needed.filter(|fact| !state.holds(fact));
        let goal = subgoals.take(SAMPLES).choose(&mut self.random).filter(|fact| {
            let is_asked_for =
                |step: &Step| matches!(step, Step::Achieve(goal) if goal.predicate == fact.predicate);
            self.random.random() && policy.iter().flat_map(|entry| &entry.rule.steps).any(is_asked_for)
        });
        Sample { lesson: index, state, target: goal.map_or(Target::All, Target::Subgoal) }
    }

    /// Appends the whole rules without which the policy fails a sample, if it still solves what it did.
    pub fn add_last_resorts(&mut self, pool: &Pool, policy: &mut Policy) -> Result<(), Unknown> {
        let plain = pool.with_orderings_of(self, policy, pool.plain(self));
        let solved = self.solved(&self.compile(policy), self.tested)?;
        for index in (0..self.tested).flat_map(|index| [index; SAMPLES]) {
            let sample = self.midway(index, policy);
            if self.achieves(&self.compile(policy), &sample, |_| {})? {
                continue;
            }
            let mut extended = [&policy[..], &plain].concat();
            let mut used = vec![false; extended.len()];
            used[..policy.len()].fill(true);
            if self.achieves(&self.compile(&extended), &sample, |rule| used[rule] = true)? {
                extended = only_used(extended, &used);
                extended.sort_by_key(|entry| !entry.rule.top);
                if self.solved(&self.compile(&extended), self.tested)? >= solved {
                    *policy = extended;
                }
            }
        }
        Ok(())
    }
}
