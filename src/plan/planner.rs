//! Solving a problem: by the rules, and where they get stuck, by search.

use std::fmt;
use std::sync::Arc;

use super::domain::Mismatch;
use super::execute::{End, Run, Target};
use super::join::Cache;
use super::problem::Problem;
use super::replay::{InvalidPlan, Plan};
use super::rules::Rules;
use super::search::search;
use crate::Meter;
use crate::{Budget, Unknown};

/// Solves problems with rules.
#[derive(Clone)]
pub struct Planner {
    /// Whether to search if the rules get stuck. It does by default.
    pub search: bool,
    /// The limit on the rules and the search together. The default is fifty billion steps, a few minutes.
    pub budget: Budget,
    /// Called when the rules have got stuck and the search begins.
    #[expect(clippy::type_complexity, reason = "an alias would hide the signature")]
    pub on_stuck: Option<Arc<dyn Fn(&Stuck) + Send + Sync>>,
}

impl Default for Planner {
    fn default() -> Self {
        Self { search: true, budget: Budget::of(50_000_000_000), on_stuck: None }
    }
}

/// A plan, and how it was found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// The plan.
    pub plan: Plan,
    /// Whether it took search.
    pub searched: bool,
}

/// Where the rules could go no further.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct Stuck {
    /// The goal or subgoal that they did not achieve, as PDDL.
    pub goal: String,
    /// Whether they went round in circles, rather than having nothing to do.
    pub looping: bool,
    /// The number of actions that they had taken.
    pub actions: usize,
    /// The text of each rule for that goal.
    pub tried: Vec<String>,
}

impl fmt::Display for Stuck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { goal, looping, actions, tried } = self;
        let how = if *looping { "loop" } else { "are stuck" };
        write!(
            f,
            "the rules {how} on {goal} after {actions} action{}",
            if *actions == 1 { "" } else { "s" }
        )?;
        f.write_str(if tried.is_empty() { "; there is no rule for it" } else { "; they tried" })?;
        tried.iter().try_for_each(|rule| write!(f, "\n  {}", rule.replace('\n', "\n  ")))
    }
}

/// Why there is no plan.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unsolved {
    /// The rules alone do not solve the problem.
    #[error(transparent)]
    Stuck(#[from] Stuck),
    /// Search has ruled out every state that can be reached.
    #[error("the problem has no solution")]
    Impossible,
    /// A limit was reached first.
    #[error(transparent)]
    Unknown(#[from] Unknown),
    /// The rules and the problem do not share a domain.
    #[error(transparent)]
    Mismatch(#[from] Mismatch),
    /// The final check refused the plan, which is a fault in this library.
    #[error("the plan that was found is invalid: {0}")]
    Invalid(#[from] InvalidPlan),
}

impl Planner {
    /// Finds a plan, drops the actions that no goal depends on, and checks the rest.
    pub fn solve(&self, rules: &Rules, problem: &Problem) -> Result<Solution, Unsolved> {
        rules.domain.check_same(&problem.domain)?;
        let (cache, meter) = (&mut Cache::default(), &Meter::new(&self.budget));
        let mut run = Run::new(rules, &problem.start, cache, meter);
        let end = run.achieve(Target::All)?;
        let (actions, searched) = match Stuck::at(end, &run, rules, problem) {
            None => (run.actions, false),
            Some(stuck) if !self.search => return Err(stuck.into()),
            Some(stuck) => {
                self.on_stuck.iter().filter(|_| !rules.is_empty()).for_each(|tell| tell(&stuck));
                (search(rules, problem, meter)?.ok_or(Unsolved::Impossible)?, true)
            }
        };
        Ok(Solution { plan: problem.plan(&problem.trim(actions)?)?, searched })
    }
}

impl Stuck {
    /// The report on a run, unless it reached the goals.
    fn at(end: End, run: &Run, rules: &Rules, problem: &Problem) -> Option<Self> {
        let (target, looping) = match end {
            End::Achieved => return None,
            End::NoRule(target) => (target, false),
            End::Looped(target) => (target, true),
        };
        let goal = target.fact().or_else(|| problem.goals.iter().find(|goal| !run.state.holds(goal)))?;
        let tried = rules.rules.iter().filter(|rule| target.is_served_by(rule) && rule.is_for(goal));
        let tried = tried.map(|rule| rules.text_of(rule)).collect();
        Some(Self { goal: problem.describe(goal), looping, actions: run.actions.len(), tried })
    }
}
