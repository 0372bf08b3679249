//! Learning rules from small problems.
//!
//! Plans are sliced into example clauses ([`examples`]), which the Reddy–Tadepalli loop merges and prunes
//! ([`teacher`]). Regression turns the results into rules ([`variant`]), and whole problems set their
//! order ([`tune`]).

mod examples;
mod guards;
mod lesson;
mod movers;
mod policy;
mod resorts;
mod sketch;
mod teacher;
mod tune;
mod variant;

use std::sync::Arc;

use rand::SeedableRng;
use rand::seq::SliceRandom;

use self::lesson::Lesson;
use self::movers::Movers;
use self::policy::{Policy, Pool};
use super::domain::{Action, Domain};
use super::problem::{Atom, InvalidPlan, Problem};
use super::query::Meter;
use super::routes::Routes;
use super::rules::{Rule, Rules};
use crate::{Budget, Unknown};

type Rng = rand::rngs::Xoshiro256PlusPlus;

/// The most times that learning starts afresh, with the failures of the last time as further examples.
const ATTEMPTS: usize = 3;

/// How a [`Learner`] works.
#[derive(Clone, Debug)]
pub struct Settings {
    /// The seed of all random choices.
    pub seed: u64,
    /// The steps spent on ordering and guarding the rules. With none, the shortest rules come first.
    pub effort: u64,
    /// Whether examples are merged by lgg. Turn it off only to measure what it contributes.
    pub lgg: bool,
    /// Whether rules are checked and pruned on sample problems. The same goes for this.
    pub self_testing: bool,
    /// An outer cap on all the work. The default is fifty billion steps.
    pub budget: Budget,
}

impl Default for Settings {
    fn default() -> Self {
        let budget = Budget { steps: 50_000_000_000, ..Budget::default() };
        Self { seed: 0, effort: 2_000_000_000, lgg: true, self_testing: true, budget }
    }
}

/// How far learning has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Progress {
    /// It has looked for plans for `done` of the problems.
    Solving { done: usize, of: usize },
    /// It has generalised `done` of the kinds of example.
    Generalising { done: usize, of: usize },
    /// It has spent `done` of its effort, and a list of `rules` in hand solves `solved` problems.
    Tuning { done: u64, of: u64, rules: usize, solved: usize },
}

/// The result of learning.
#[derive(Clone, Debug)]
pub struct Learned {
    /// The rules.
    pub rules: Rules,
    /// How many of the training problems they solve with no search, or why learning stopped early.
    pub solved: Result<usize, Unknown>,
}

/// Collects training problems, and learns rules from them.
#[derive(Clone, Debug)]
pub struct Learner {
    domain: Arc<Domain>,
    problems: Vec<(Problem, Option<Vec<Action>>)>,
}

/// What the stages of learning share.
struct School<'a> {
    domain: &'a Arc<Domain>,
    settings: &'a Settings,
    movers: &'a Movers,
    /// The training problems, then variations on them, then the counterexamples to earlier attempts.
    lessons: &'a [Lesson],
    /// Where the training problems end, and where the variations do.
    given: usize,
    tested: usize,
    /// The paths found so far in each lesson.
    routes: Vec<Routes>,
    meter: &'a mut Meter,
    rng: &'a mut Rng,
}

impl School<'_> {
    fn rules(&self, rules: Vec<Arc<Rule>>) -> Rules {
        Rules { domain: self.domain.clone(), graphs: self.movers.graphs.clone(), rules }
    }

    /// Learns a policy and gives its loss. If it is stopped, `policy` is the best until then.
    fn attempt(&mut self, policy: &mut Policy, progress: &mut dyn FnMut(Progress)) -> Result<f64, Unknown> {
        let mut pool = Pool { candidates: vec![], orderings: vec![] };
        let generalised = self.generalise(&mut pool.candidates, progress);
        *policy = pool.plain(self);
        generalised?;
        if self.settings.effort == 0 || policy.is_empty() {
            return Ok(f64::INFINITY);
        }
        pool.orderings = self.orderings()?;
        let loss = self.tune(&pool, policy, progress)?;
        self.add_last_resorts(&pool, policy)?;
        Ok(loss)
    }
}

impl Learner {
    /// A learner with no problems yet.
    pub fn new(domain: &Arc<Domain>) -> Self {
        Self { domain: domain.clone(), problems: vec![] }
    }

    /// Adds a training problem, with a plan for it if there is one. The plan is checked.
    pub fn add(&mut self, problem: Problem, plan: Option<&[Atom]>) -> Result<(), InvalidPlan> {
        if problem.domain != self.domain {
            return Err(InvalidPlan { step: 0, cause: "the problem belongs to another domain".into() });
        }
        let actions = plan.map(|plan| problem.trim(problem.resolve(plan)?)).transpose()?;
        self.problems.push((problem, actions));
        Ok(())
    }

    /// Learns rules from all the problems so far. If the budget runs out, they are the best until then.
    pub fn learn(&self, settings: &Settings, mut progress: impl FnMut(Progress)) -> Learned {
        let mut rules = Rules::new(&self.domain);
        let solved = self.learn_into(&mut rules, settings, &mut progress);
        rules.drop_unused_graphs();
        Learned { rules, solved }
    }

    fn learn_into(
        &self,
        rules: &mut Rules,
        settings: &Settings,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<usize, Unknown> {
        let (meter, rng) = (&mut Meter::new(settings.budget.clone()), &mut Rng::seed_from_u64(settings.seed));
        let mut lessons = lesson::prepare(&self.problems, &settings.budget, meter, progress)?;
        let (domain, given) = (&self.domain, lessons.len());
        lessons.shuffle(rng);
        lesson::add_variations(&mut lessons, meter, rng)?;
        let (movers, tested) = (&Movers::new(domain, &lessons), lessons.len());
        let mut least = f64::INFINITY;
        let mut attempt = 0;
        loop {
            attempt += 1;
            let routes = vec![Routes::default(); lessons.len()];
            let mut school =
                School { domain, settings, movers, lessons: &lessons, given, tested, routes, meter, rng };
            let mut policy = vec![];
            let loss = school.attempt(&mut policy, progress);
            if attempt == 1 || loss.is_ok_and(|loss| loss < least) {
                *rules = school.compile(&policy);
                least = loss?;
            }
            loss?;
            let more = attempt < ATTEMPTS && settings.effort > 0;
            let Some(found) = more.then(|| school.counterexamples(rules)).transpose()?.flatten() else {
                return school.solved(rules, given);
            };
            lessons.extend(found);
        }
    }
}
