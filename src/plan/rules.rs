//! Goal-decomposition rules, and solving problems with them.

use std::fmt;
use std::sync::Arc;

use super::domain::{Arg, Domain, Fact, Literal, MAX_WIDTH, mask, unify};
use super::execute::{Halt, Run};
use super::problem::{InvalidPlan, Plan, Problem};
use super::query::{Binding, Matcher, Meter, Query, Test};
use super::routes::{Graph, Routes};
use super::search::search;
use super::state::Mode;
use crate::{Budget, Unknown};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Achieve(Literal),
    Do(usize, Vec<Arg>),
}

impl Step {
    fn mask(&self) -> u64 {
        match self {
            Self::Achieve(literal) => mask(&literal.args),
            Self::Do(_, args) => mask(args),
        }
    }
}

/// A goal, a condition, and the steps to take towards the goal when the condition holds.
#[derive(Clone, Debug)]
pub(super) struct Rule {
    /// Whether it chooses among the problem's unachieved goals, rather than serving a subgoal.
    pub top: bool,
    pub goal: Literal,
    pub condition: Vec<Test>,
    pub steps: Vec<Step>,
    query: Query,
}

impl Rule {
    /// The rule, unless it has too many tests.
    pub fn new(top: bool, goal: Literal, condition: Vec<Test>, steps: Vec<Step>) -> Option<Self> {
        let choice = top.then(|| Test::Is(Mode::Todo, goal.clone()));
        let tests: Vec<_> = choice.into_iter().chain(condition.iter().cloned()).collect();
        let query =
            Query::new(&tests, mask(&goal.args), steps.iter().fold(0, |all, step| all | step.mask()))?;
        Some(Self { top, goal, condition, steps, query })
    }

    /// The set of the variables that a match binds.
    pub fn variables(&self) -> u64 {
        self.query.variables()
    }

    pub fn is_for(&self, goal: &Fact) -> bool {
        (self.goal.predicate, self.goal.positive) == (goal.predicate, goal.positive)
    }

    /// The binding under which the rule applies to `goal`, or with none to a goal of its own choice.
    pub fn matching(&self, goal: Option<&Fact>, matcher: &mut Matcher) -> Result<Option<Binding>, Unknown> {
        let mut binding = [0; MAX_WIDTH];
        let given = match goal {
            None => 0,
            Some(goal) if self.is_for(goal) && unify(&self.goal.args, goal.args.clone(), 0, &mut binding) => {
                mask(&self.goal.args)
            }
            Some(_) => return Ok(None),
        };
        Ok(matcher.first(&self.query, given, &mut binding)?.then_some(binding))
    }
}

/// An ordered list of goal-decomposition rules for one domain. It prints as text that reads back in.
#[derive(Clone, Debug)]
pub struct Rules {
    pub(super) domain: Arc<Domain>,
    pub(super) graphs: Arc<Vec<Graph>>,
    pub(super) rules: Vec<Arc<Rule>>,
}

/// Where the rules could go no further.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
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
        let Self { goal, actions, .. } = self;
        let how = if self.looping { "loop" } else { "are stuck" };
        write!(
            f,
            "the rules {how} on {goal} after {actions} action{}",
            if *actions == 1 { "" } else { "s" }
        )?;
        f.write_str(if self.tried.is_empty() { "; there is no rule for it" } else { "; they tried" })?;
        self.tried.iter().try_for_each(|rule| write!(f, "\n  {}", rule.replace('\n', "\n  ")))
    }
}

/// Why there is no plan.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unsolved {
    /// The rules alone do not solve the problem.
    #[error(transparent)]
    Stuck(#[from] Stuck),
    /// Search has seen every state that can be reached.
    #[error("the problem has no solution")]
    Impossible,
    /// A limit was reached first.
    #[error(transparent)]
    Unknown(#[from] Unknown),
    /// The rules and the problem do not share a domain.
    #[error("the problem belongs to another domain")]
    OtherDomain,
    /// The final check refused the plan, which is a fault in this library.
    #[error("the plan that was found is invalid: {0}")]
    Invalid(#[from] InvalidPlan),
}

impl Rules {
    /// No rules.
    pub fn new(domain: &Arc<Domain>) -> Self {
        Self { domain: domain.clone(), graphs: Arc::default(), rules: vec![] }
    }

    /// The number of rules, leaving out the clauses that define graphs.
    pub fn len(&self) -> usize {
        self.rules.len()
    }

    /// Whether there are no rules.
    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    /// Solves a problem by the rules alone, with no search. A step of the budget reads about one fact.
    pub fn solve(&self, problem: &Problem, budget: &Budget) -> Result<Plan, Unsolved> {
        self.accept(problem)?;
        let (routes, meter) = (&mut Routes::default(), &mut Meter::new(budget.clone()));
        let mut run = Run::new(self, problem.start.clone(), routes, meter);
        match run.achieve(None, |_, _, _| {}) {
            Ok(()) => Ok(problem.plan(&problem.trim(run.actions)?)?),
            Err(Halt::Unknown(unknown)) => Err(unknown.into()),
            Err(Halt::Stuck { subgoal, looping }) => {
                let top = subgoal.is_none();
                let goal =
                    subgoal.or_else(|| problem.goals.iter().find(|goal| !run.state.holds(goal)).cloned());
                let goal = goal.ok_or(Unsolved::Impossible)?;
                let tried = self.rules.iter().filter(|rule| rule.top == top && rule.is_for(&goal));
                let tried = tried.map(|rule| self.text_of(rule)).collect();
                Err(Stuck { goal: problem.describe(&goal), looping, actions: run.actions.len(), tried }
                    .into())
            }
        }
    }

    /// Solves a problem by best-first search, trying the rules from the states that it reaches.
    pub fn search(&self, problem: &Problem, budget: &Budget) -> Result<Plan, Unsolved> {
        self.accept(problem)?;
        let actions = search(self, problem, &mut Meter::new(budget.clone()))?.ok_or(Unsolved::Impossible)?;
        Ok(problem.plan(&problem.trim(actions)?)?)
    }

    /// Empties the graphs that no rule asks about, so that they are not printed.
    pub(super) fn drop_unused_graphs(&mut self) {
        for (index, graph) in Arc::make_mut(&mut self.graphs).iter_mut().enumerate() {
            let mut tests = self.rules.iter().flat_map(|rule| &rule.condition);
            if !tests.any(|test| matches!(test, Test::Path { graph, .. } if *graph == index)) {
                graph.clauses.clear();
            }
        }
    }

    fn accept(&self, problem: &Problem) -> Result<(), Unsolved> {
        if self.domain == problem.domain { Ok(()) } else { Err(Unsolved::OtherDomain) }
    }
}
