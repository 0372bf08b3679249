//! What the stages of learning share: the lessons, and running rules on them.

use std::sync::Arc;

use rand::seq::SliceRandom;

use super::lesson::{self, Lesson};
use super::movers::{Movers, Ways};
use super::policy::{Entry, Policy, Pool};
use super::{Learner, Training};
use crate::plan::domain::Domain;
use crate::plan::execute::{End, Run, Target};
use crate::plan::join::{Cache, Matcher};
use crate::plan::problem::Problem;
use crate::plan::rules::{Rule, Rules};
use crate::plan::state::State;
use crate::random::{Random, seeded};
use crate::{Meter, Unknown};

/// The most failures that are searched from in one go, and the steps spent on each.
const COUNTEREXAMPLES: usize = 20;
const COUNTEREXAMPLE_STEPS: u64 = 8_000_000;

pub(super) struct School<'a> {
    pub learner: &'a Learner,
    pub domain: &'a Arc<Domain>,
    pub movers: Movers,
    /// The edges that the paths of new rules use, in this attempt.
    pub ways: Ways,
    /// The training problems, then variations on them, then the counterexamples to earlier attempts.
    pub lessons: Vec<Lesson>,
    /// Where the training problems end, and where the variations do.
    pub given: usize,
    pub tested: usize,
    /// One for each lesson.
    pub caches: Vec<Cache>,
    pub meter: &'a Meter,
    pub random: Random,
}

/// A state of one lesson, and something that its plan goes on to achieve from there.
pub(super) struct Sample {
    pub lesson: usize,
    pub state: State,
    pub target: Target,
}

impl<'a> School<'a> {
    pub fn new(learner: &'a Learner, training: &'a Training, meter: &'a Meter) -> Result<Self, Unknown> {
        let (mut lessons, mut random) = (lesson::prepare(learner, training, meter)?, seeded(learner.seed));
        let (domain, given) = (&training.domain, lessons.len());
        lessons.shuffle(&mut random);
        lesson::add_variations(&mut lessons, meter, &mut random)?;
        let (movers, tested) = (Movers::new(domain, &lessons), lessons.len());
        let caches = lessons.iter().map(|_| Cache::default()).collect();
        Ok(Self { learner, domain, movers, ways: Ways::Open, lessons, given, tested, caches, meter, random })
    }

    /// Learns a policy and gives its loss. If it is stopped, `policy` is the best until then.
    pub fn attempt(&mut self, policy: &mut Policy) -> Result<f64, Unknown> {
        let mut pool = Pool::default();
        let generalized = self.generalize(&mut pool.candidates);
        *policy = pool.plain(self);
        generalized?;
        if !self.learner.parts.tuning || policy.is_empty() {
            return Ok(f64::INFINITY);
        }
        pool.orderings = self.orderings()?;
        let loss = self.tune(&pool, policy)?;
        self.add_last_resorts(&pool, policy)?;
        Ok(loss)
    }

    /// The problems that start where the rules get stuck.
    pub fn failures(&mut self, rules: &Rules) -> Result<Vec<Problem>, Unknown> {
        let mut failures = vec![];
        for lesson in 0..self.tested {
            let mut run = self.run(rules, lesson, None);
            if run.achieve(Target::All)? != End::Achieved {
                let start = run.state;
                failures.push(Problem { start, ..self.lessons[lesson].problem.clone() });
            }
        }
        Ok(failures)
    }

    /// Makes lessons of the smallest failures, if a short search solves them.
    pub fn add_counterexamples(&mut self, mut failures: Vec<Problem>) -> Result<(), Unknown> {
        failures.sort_by_key(|problem| problem.objects.len());
        for problem in failures.into_iter().take(COUNTEREXAMPLES) {
            if let Some(actions) = lesson::solve(&problem, COUNTEREXAMPLE_STEPS, self.meter)? {
                self.lessons.push(Lesson::new(problem, actions));
                self.caches.push(Cache::default());
            }
        }
        Ok(())
    }

    pub fn rules(&self, rules: Vec<Arc<Rule>>) -> Rules {
        Rules { domain: self.domain.clone(), graphs: self.movers.graphs.clone(), rules }
    }

    pub fn compile(&self, policy: &[Entry]) -> Rules {
        self.rules(policy.iter().map(|entry| entry.rule.clone()).collect())
    }

    /// A run on a lesson, from some state or else from its start.
    pub fn run<'r>(&'r mut self, rules: &'r Rules, lesson: usize, from: Option<&State>) -> Run<'r> {
        let (cache, lesson) = (&mut self.caches[lesson], &self.lessons[lesson]);
        let mut run = Run::new(rules, from.unwrap_or(&lesson.problem.start), cache, self.meter);
        run.limit = lesson.limit();
        run
    }

    /// Whether the rules achieve the sample's target. `fired` is told of each rule that is chosen.
    pub fn achieves(
        &mut self,
        rules: &Rules,
        sample: &Sample,
        mut fired: impl FnMut(usize),
    ) -> Result<bool, Unknown> {
        let mut run = self.run(rules, sample.lesson, Some(&sample.state));
        Ok(run.trace(sample.target.clone(), |rule, _, _| fired(rule))? == End::Achieved)
    }

    pub fn applies(&mut self, rule: &Rule, sample: &Sample) -> Result<bool, Unknown> {
        let cache = &mut self.caches[sample.lesson];
        let matcher = &mut Matcher::new(&sample.state, &self.movers.graphs, cache, self.meter);
        Ok(rule.matching(sample.target.fact(), matcher)?.is_some())
    }
}
