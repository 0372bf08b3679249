//! Goal-decomposition rules.

use std::sync::Arc;

use super::bits::{Bits, MAX_WIDTH};
use super::domain::Domain;
use super::join::Matcher;
use super::literal::{Arg, Binding, Fact, Literal, variables};
use super::query::{Query, Test};
use super::routes::Graph;
use super::state::Mode;
use crate::Unknown;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Achieve(Literal),
    /// An operator and its arguments.
    Do(usize, Vec<Arg>),
}

impl Step {
    fn variables(&self) -> Bits {
        match self {
            Self::Achieve(literal) => literal.variables(),
            Self::Do(_, args) => variables(args),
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
        let query = Query::new(&tests, goal.variables(), steps.iter().map(Step::variables).collect())?;
        Some(Self { top, goal, condition, steps, query })
    }

    /// The variables that a match binds.
    pub fn variables(&self) -> Bits {
        self.query.variables()
    }

    #[inline]
    pub fn is_for(&self, goal: &Fact) -> bool {
        (self.goal.predicate, self.goal.positive) == (goal.predicate, goal.positive)
    }

    /// The binding under which the rule applies to `goal`, or with none to a goal of its own choice.
    pub fn matching(&self, goal: Option<&Fact>, matcher: &mut Matcher) -> Result<Option<Binding>, Unknown> {
        let (given, binding) = match goal {
            None => (Bits::NONE, Some([0; MAX_WIDTH])),
            Some(goal) => (self.goal.variables(), self.goal.matching(goal)),
        };
        let Some(mut binding) = binding else { return Ok(None) };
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
}
