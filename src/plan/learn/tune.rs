//! Ordering and guarding rules by how they do on whole problems.
//!
//! A rule can achieve its goal and ruin a later one, which no test of one rule shows. So this climbs from
//! policy to policy, and tries each change first on the problems that the policy fails.

use std::cmp::Ordering;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::mutate::Mutator;
use super::outcome::{Progress, Stage};
use super::policy::{Policy, Pool, complexity, only_used};
use super::school::School;
use crate::Unknown;
use crate::plan::execute::{End, Target};
use crate::plan::rules::Rules;
use crate::random::Random;

/// How many of the seeds are climbed from in each round, and into how many shares the steps are cut for it.
const ROUNDS: [(usize, u64); 3] = [(5, 14), (2, 7), (1, 3)];
/// A climb ends after this many changes in a row that are no better.
const PATIENCE: usize = 3000;
/// The loss of a failure, past that of the longest plan allowed, and again if it achieves no goal.
const FAILURE: f64 = 2.0;
/// The actions added to every plan, so that one more in a tiny problem does not count for much.
const PADDING: f64 = 10.0;
/// The loss for each unit of complexity, for each problem.
const PARSIMONY: f64 = 0.0004;
/// Losses that differ by less are equal.
const EPSILON: f64 = 1e-9;
/// The number of failures that a change is tried on first.
const FAILURES_FIRST: usize = 4;
/// How many standard errors a change may be behind, at first and after a trial of some problems.
const EARLY_MARGIN: f64 = 1.5;
const LATE_MARGIN: f64 = 0.3;
const TRIAL: usize = 14;

/// How a policy does on one lesson.
#[derive(Clone, Copy)]
struct Mark {
    solved: bool,
    /// The logarithm of the cost, so that each problem counts alike and a poor plan misleads nobody.
    loss: f64,
}

/// A policy, and how it does on each lesson.
struct Scored {
    policy: Policy,
    marks: Vec<Mark>,
}

impl Scored {
    fn loss(&self) -> f64 {
        let penalty = PARSIMONY * complexity(&self.policy);
        self.marks.iter().map(|mark| mark.loss + penalty).sum()
    }

    fn by_loss(&self, other: &Self) -> Ordering {
        self.loss().total_cmp(&other.loss())
    }

    /// Shuffles the lessons, and brings a few that it fails to the front.
    fn order(&self, lessons: &mut [usize], random: &mut Random) {
        lessons.shuffle(random);
        let failures = (0..lessons.len()).filter(|&at| !self.marks[lessons[at]].solved);
        for (front, at) in Vec::from_iter(failures.take(FAILURES_FIRST)).into_iter().enumerate() {
            lessons.swap(front, at);
        }
    }
}

impl School<'_> {
    /// Gives the loss of the best policy found, which it leaves in `policy` even if it is stopped early.
    pub fn tune(&mut self, pool: &Pool, policy: &mut Policy) -> Result<f64, Unknown> {
        let (mut field, mut loss) = (vec![], f64::INFINITY);
        let finished = self.compete(pool, &mut field);
        if let Some(best) = field.into_iter().min_by(Scored::by_loss) {
            (loss, *policy) = (best.loss(), best.policy);
        }
        finished.map(|()| loss)
    }

    /// How many of the first lessons the rules solve.
    pub fn solved(&mut self, rules: &Rules, lessons: usize) -> Result<usize, Unknown> {
        let used = &mut vec![false; rules.len()];
        (0..lessons).map(|lesson| Ok(usize::from(self.mark(rules, lesson, used)?.solved))).sum()
    }

    /// Climbs from the pool's seeds, in rounds that each drop the worse ones from `field`.
    fn compete(&mut self, pool: &Pool, field: &mut Vec<Scored>) -> Result<(), Unknown> {
        let (start, steps) = (self.meter.used(), self.learner.tuning_steps());
        let seeds = [false, true].map(|bold| pool.seeds(self, bold)).concat();
        for (index, seed) in seeds.iter().enumerate() {
            if !seeds[..index].contains(seed) {
                field.push(self.score(seed.clone())?);
            }
        }
        for (entrants, shares) in ROUNDS {
            field.sort_by(Scored::by_loss);
            field.truncate(entrants);
            for scored in field.iter_mut() {
                self.climb(pool, scored, steps / shares, start)?;
            }
        }
        Ok(())
    }

    /// Keeps each change that is no worse, for some steps. Tuning began when the meter read `start`.
    fn climb(&mut self, pool: &Pool, best: &mut Scored, steps: u64, start: u64) -> Result<(), Unknown> {
        let (end, random) = (self.meter.used() + steps, &mut Random::from_rng(&mut self.random));
        let (mut order, mut idle) = (Vec::from_iter(0..self.tested), 0);
        while self.meter.used() < end && idle < PATIENCE {
            idle += 1;
            best.order(&mut order, random);
            let changed =
                Mutator { pool, school: self, policy: &best.policy, lesson: order[0], random }.mutate();
            if let Some(changed) = changed
                && let Some(scored) = self.race(changed, best, &order, random)?
                && scored.loss() <= best.loss() + EPSILON
            {
                idle = if scored.loss() < best.loss() - EPSILON { 0 } else { idle };
                *best = scored;
            }
            let solved = best.marks[..self.given].iter().filter(|mark| mark.solved).count();
            self.learner.report(Progress {
                done: ((self.meter.used() - start) as f64 / self.learner.tuning_steps() as f64).min(1.0),
                stage: Stage::Tuning { rules: best.policy.len(), solved, of: self.given },
            });
        }
        Ok(())
    }

    /// Scores a policy, without the rules that never fire.
    fn score(&mut self, policy: Policy) -> Result<Scored, Unknown> {
        let (rules, mut used) = (self.compile(&policy), vec![false; policy.len()]);
        let marks =
            (0..self.tested).map(|lesson| self.mark(&rules, lesson, &mut used)).collect::<Result<_, _>>()?;
        Ok(Scored { policy: only_used(policy, &used), marks })
    }

    /// Scores a policy on the lessons in `order`, unless it falls too far behind `rival`.
    fn race(
        &mut self,
        policy: Policy,
        rival: &Scored,
        order: &[usize],
        random: &mut Random,
    ) -> Result<Option<Scored>, Unknown> {
        let (rules, mut used) = (self.compile(&policy), vec![false; policy.len()]);
        let growth = PARSIMONY * (complexity(&policy) - complexity(&rival.policy));
        // Some changes that make no difference are let through, since a pair of them may.
        let drifts = growth < 0.0 || growth == 0.0 && random.random_ratio(1, 4);
        let (mut marks, mut behind, mut squares) = (rival.marks.clone(), 0.0, 0.0);
        for (done, &lesson) in order.iter().enumerate() {
            marks[lesson] = self.mark(&rules, lesson, &mut used)?;
            let difference = marks[lesson].loss - rival.marks[lesson].loss;
            behind += difference + growth;
            squares += difference * difference;
            let error = f64::sqrt(squares);
            let is_losing = match done < TRIAL {
                true => error > 0.0 && behind > EARLY_MARGIN * error,
                false => behind > LATE_MARGIN * error || error == 0.0 && !drifts,
            };
            if is_losing || behind > FAILURE {
                return Ok(None);
            }
        }
        Ok(Some(Scored { policy: only_used(policy, &used), marks }))
    }

    /// Runs rules on a lesson, and notes in `used` the ones that fire.
    fn mark(&mut self, rules: &Rules, lesson: usize, used: &mut [bool]) -> Result<Mark, Unknown> {
        let mut run = self.run(rules, lesson, None);
        let solved = run.trace(Target::All, |rule, _, _| used[rule] = true)? == End::Achieved;
        let (actions, open, lesson) = (run.actions, run.state.unachieved(), &self.lessons[lesson]);
        let loss = if solved {
            // Costs are counted in the average action of the lesson's own plan.
            let unit = lesson.problem.cost(&lesson.actions) / lesson.actions.len() as f64;
            (lesson.problem.cost(&actions) / if unit > 0.0 { unit } else { 1.0 } + PADDING).ln()
        } else {
            let left = open as f64 / lesson.problem.goals.len() as f64;
            (lesson.limit() as f64 + PADDING).ln() + FAILURE * (1.0 + left)
        };
        Ok(Mark { solved, loss })
    }
}
