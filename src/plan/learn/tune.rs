//! Ordering and guarding rules by how they do on whole problems.
//!
//! A rule can achieve its goal and ruin a later one, which no test of one rule shows. So this climbs from
//! policy to policy, and tries each change first on the problems that the policy fails.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::policy::{Policy, Pool, complexity};
use super::{Progress, Rng, School};
use crate::Unknown;
use crate::plan::execute::{Halt, Run};
use crate::plan::rules::Rules;

/// How many of the seeds are climbed from in each round, and the share of the effort that each gets.
const ROUNDS: [(usize, u64); 3] = [(5, 14), (2, 7), (1, 3)];
/// A climb ends after this many changes in a row that are no better.
const PATIENCE: usize = 3000;
/// The loss of a failure, past that of the longest plan allowed, and again if it achieves no goal.
const FAILURE: f64 = 2.0;
/// The loss for each unit of complexity, for each problem.
const PARSIMONY: f64 = 0.0004;
/// The number of failures that a change is tried on first.
const COUNTEREXAMPLES: usize = 4;
/// The number of problems after which a change is dropped if it is behind.
const TRIAL: usize = 14;

#[derive(Clone, Copy)]
struct Outcome {
    solved: bool,
    /// The logarithm of the cost, so that each problem counts alike and a poor plan misleads nobody.
    loss: f64,
}

/// A policy, and how it does on each lesson.
#[derive(Clone)]
struct Scored {
    policy: Policy,
    outcomes: Vec<Outcome>,
}

impl Scored {
    fn loss(&self) -> f64 {
        let penalty = PARSIMONY * complexity(&self.policy);
        self.outcomes.iter().map(|outcome| outcome.loss + penalty).sum()
    }

    /// How many of the first lessons it solves.
    fn solved(&self, lessons: usize) -> usize {
        self.outcomes[..lessons].iter().filter(|outcome| outcome.solved).count()
    }
}

pub(super) fn only_used(policy: Policy, used: &[bool]) -> Policy {
    policy.into_iter().zip(used).filter_map(|(entry, &used)| used.then_some(entry)).collect()
}

impl School<'_> {
    /// Runs rules on a lesson, and marks the ones that fire.
    fn outcome(&mut self, rules: &Rules, lesson: usize, used: &mut [bool]) -> Result<Outcome, Unknown> {
        let (routes, lesson) = (&mut self.routes[lesson], &self.lessons[lesson]);
        self.meter.spend(10 * lesson.problem.objects.len() as u64)?;
        let mut run = Run::new(rules, lesson.problem.start.clone(), routes, self.meter);
        run.limit = lesson.limit();
        let (ended, problem) = (run.achieve(None, |rule, _, _| used[rule] = true), &lesson.problem);
        // The constant keeps a step in a tiny problem from counting for more than it shows.
        let unit = match problem.cost(&lesson.actions) / lesson.actions.len() as f64 {
            unit if unit > 0.0 => unit,
            _ => 1.0,
        };
        let loss = |steps: f64| (steps + 10.0).ln();
        match ended {
            Ok(()) => Ok(Outcome { solved: true, loss: loss(problem.cost(&run.actions) / unit) }),
            Err(Halt::Unknown(unknown)) => Err(unknown),
            Err(Halt::Stuck { .. }) => {
                let left = run.state.unachieved() as f64 / problem.goals.len() as f64;
                Ok(Outcome { solved: false, loss: loss(run.limit as f64) + FAILURE * (1.0 + left) })
            }
        }
    }

    /// How many of the first lessons the rules solve.
    pub(super) fn solved(&mut self, rules: &Rules, lessons: usize) -> Result<usize, Unknown> {
        let used = &mut vec![false; rules.len()];
        (0..lessons).map(|lesson| Ok(usize::from(self.outcome(rules, lesson, used)?.solved))).sum()
    }

    /// Scores a policy, without the rules that never fire.
    fn score(&mut self, policy: Policy) -> Result<Scored, Unknown> {
        let (rules, mut used) = (self.compile(&policy), vec![false; policy.len()]);
        let outcomes = (0..self.tested).map(|lesson| self.outcome(&rules, lesson, &mut used));
        let outcomes = outcomes.collect::<Result<_, _>>()?;
        Ok(Scored { policy: only_used(policy, &used), outcomes })
    }

    /// Scores a policy on the lessons in `order`, unless it falls too far behind `rival`.
    fn race(
        &mut self,
        policy: Policy,
        rival: &Scored,
        order: &[usize],
        rng: &mut Rng,
    ) -> Result<Option<Scored>, Unknown> {
        let (rules, mut used) = (self.compile(&policy), vec![false; policy.len()]);
        let growth = PARSIMONY * (complexity(&policy) - complexity(&rival.policy));
        let (mut outcomes, mut behind, mut squares) = (rival.outcomes.clone(), 0.0, 0.0);
        // Some changes that make no difference are let through, since a pair of them may.
        let drifts = growth < 0.0 || growth == 0.0 && rng.random_ratio(1, 4);
        for (done, &lesson) in order.iter().enumerate() {
            outcomes[lesson] = self.outcome(&rules, lesson, &mut used)?;
            let difference = outcomes[lesson].loss - rival.outcomes[lesson].loss;
            (behind, squares) = (behind + difference + growth, squares + difference * difference);
            let hopeless = behind > FAILURE || behind > 1.5 * f64::sqrt(squares) && squares > 0.0;
            if hopeless || done >= TRIAL && (behind > 0.3 * f64::sqrt(squares) || squares == 0.0 && !drifts) {
                return Ok(None);
            }
        }
        Ok(Some(Scored { policy: only_used(policy, &used), outcomes }))
    }

    fn climb(
        &mut self,
        pool: &Pool,
        best: &mut Scored,
        steps: u64,
        report: &mut dyn FnMut(u64, &Scored),
    ) -> Result<(), Unknown> {
        let (end, rng) = (self.meter.used + steps, &mut Rng::from_rng(self.rng));
        let mut order: Vec<_> = (0..self.tested).collect();
        let mut idle = 0;
        while self.meter.used < end && idle < PATIENCE {
            idle += 1;
            order.shuffle(rng);
            let failures: Vec<_> = (0..order.len()).filter(|&at| !best.outcomes[order[at]].solved).collect();
            failures
                .into_iter()
                .take(COUNTEREXAMPLES)
                .enumerate()
                .for_each(|(front, at)| order.swap(front, at));
            if let Some(changed) = pool.mutate(self, &best.policy, order[0], rng)
                && let Some(scored) = self.race(changed, best, &order, rng)?
                && scored.loss() <= best.loss() + 1e-9
            {
                idle = if scored.loss() < best.loss() - 1e-9 { 0 } else { idle };
                *best = scored;
            }
            report(self.meter.used, best);
        }
        Ok(())
    }

    /// Climbs from the pool's seeds, in rounds that each drop the worse ones from `field`.
    fn compete(
        &mut self,
        pool: &Pool,
        field: &mut Vec<Scored>,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<(), Unknown> {
        let (start, of, given) = (self.meter.used, self.settings.effort, self.given);
        for seed in pool.seeds(self) {
            field.push(self.score(seed)?);
        }
        for (entrants, share) in ROUNDS {
            field.sort_by(|a, b| a.loss().total_cmp(&b.loss()));
            field.truncate(entrants);
            for scored in field.iter_mut() {
                self.climb(pool, scored, of / share, &mut |used, scored| {
                    let (rules, solved) = (scored.policy.len(), scored.solved(given));
                    progress(Progress::Tuning { done: of.min(used - start), of, rules, solved });
                })?;
            }
        }
        Ok(())
    }

    /// Gives the loss of the best policy found, which it leaves in `policy` even if it is stopped early.
    pub(super) fn tune(
        &mut self,
        pool: &Pool,
        policy: &mut Policy,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<f64, Unknown> {
        let (mut field, mut loss) = (vec![], f64::INFINITY);
        let finished = self.compete(pool, &mut field, progress);
        if let Some(best) = field.into_iter().min_by(|a, b| a.loss().total_cmp(&b.loss())) {
            (loss, *policy) = (best.loss(), best.policy);
        }
        finished.map(|()| loss)
    }
}
