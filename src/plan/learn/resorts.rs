//! Last resorts: whole rules that take over where a tuned policy has nothing to say.
//!
//! Tuning keeps only what small problems need from their start. Large ones meet rarer states, and a
//! planner may ask from anywhere, so the policy is also tried from states along the plans.

use rand::RngExt;
use rand::seq::IteratorRandom;

use super::School;
use super::policy::{Policy, Pool};
use super::teacher::Sample;
use super::tune::only_used;
use crate::Unknown;
use crate::plan::rules::Step;

/// The number of samples drawn from each lesson.
const SAMPLES: usize = 8;

impl School<'_> {
    /// A state on a lesson's plan, with all the goals or with a subgoal that the plan goes on to achieve.
    fn midway(&mut self, index: usize, policy: &Policy) -> Sample {
        let lesson = &self.lessons[index];
        let step = self.rng.random_range(0..=lesson.actions.len());
        let state = lesson.state(step);
        let needed = lesson.actions[step..].iter().flat_map(|action| {
            self.domain.operators[action.operator]
                .preconditions
                .iter()
                .map(|needed| needed.ground(&action.args))
        });
        let subgoals = needed.filter(|fact| !state.holds(fact));
        let goal = subgoals.take(SAMPLES).choose(self.rng).filter(|fact| {
            let is_asked_for =
                |step: &Step| matches!(step, Step::Achieve(goal) if goal.predicate == fact.predicate);
            self.rng.random() && policy.iter().flat_map(|entry| &entry.rule.steps).any(is_asked_for)
        });
        Sample { lesson: index, state, goal }
    }

    /// Appends the whole rules without which the policy fails a sample, if it still solves what it did.
    pub(super) fn add_last_resorts(&mut self, pool: &Pool, policy: &mut Policy) -> Result<(), Unknown> {
        let plain = pool.with_orderings_of(self, policy, pool.plain(self));
        let solved = self.solved(&self.compile(policy), self.tested)?;
        for index in (0..self.tested).flat_map(|index| [index; SAMPLES]) {
            let sample = self.midway(index, policy);
            let mut extended = [&policy[..], &plain].concat();
            if self.achieves(&self.compile(policy), &sample, |_| {})? {
                continue;
            }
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
