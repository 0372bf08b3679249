//! Running rules. An action, once taken, is never taken back.

use super::domain::{Action, Fact, Objects, values};
use super::query::{Binding, Matcher, Meter};
use super::routes::Routes;
use super::rules::{Rule, Rules, Step};
use super::state::State;
use crate::Unknown;
use crate::collections::{HashSet, hash_of};

/// Why a run stopped short of its goal.
#[derive(Debug)]
pub(super) enum Halt {
    /// `subgoal` is the first that failed in the last state, if any did.
    Stuck {
        subgoal: Option<Fact>,
        looping: bool,
    },
    Unknown(Unknown),
}

impl From<Unknown> for Halt {
    fn from(unknown: Unknown) -> Self {
        Self::Unknown(unknown)
    }
}

/// A goal being worked on. With no goal of its own, it stands for all the problem's.
struct Frame {
    goal: Option<Fact>,
    /// The first rule not yet tried in the current state.
    untried: usize,
    /// The rule in progress, its binding and its next step.
    active: Option<(usize, Binding, usize)>,
    /// The number of actions taken when the last rule was chosen.
    chosen_at: usize,
}

pub(super) struct Run<'a> {
    rules: &'a Rules,
    routes: &'a mut Routes,
    meter: &'a mut Meter,
    pub state: State,
    pub actions: Vec<Action>,
    /// The run gives up once it has taken this many actions.
    pub limit: usize,
}

impl<'a> Run<'a> {
    pub fn new(rules: &'a Rules, state: State, routes: &'a mut Routes, meter: &'a mut Meter) -> Self {
        Self { rules, routes, meter, state, actions: vec![], limit: usize::MAX }
    }

    pub fn matcher(&mut self) -> Matcher<'_> {
        Matcher { state: &self.state, graphs: &self.rules.graphs, routes: self.routes, meter: self.meter }
    }

    /// The first eligible rule from `first` on that applies to `goal`, or with none to a goal of its choice.
    pub fn select(
        &mut self,
        goal: Option<&Fact>,
        eligible: impl Fn(&Rule) -> bool,
        first: usize,
    ) -> Result<Option<(usize, Binding)>, Unknown> {
        let rules = self.rules.rules.iter().enumerate().skip(first);
        for (index, rule) in rules.filter(|(_, rule)| eligible(rule)) {
            if let Some(binding) = rule.matching(goal, &mut self.matcher())? {
                return Ok(Some((index, binding)));
            }
        }
        Ok(None)
    }

    /// Achieves `goal`, or with none the problem's goals. `fired` is told of each rule that is chosen.
    ///
    /// A rule ends at its last step or at one that fails. If its goal is still open, the choice is made
    /// again: among all the rules if there has been an action since, and otherwise among the later ones.
    pub fn achieve(
        &mut self,
        goal: Option<Fact>,
        mut fired: impl FnMut(usize, &State, &Binding),
    ) -> Result<(), Halt> {
        let frame = |goal| Frame { goal, untried: 0, active: None, chosen_at: usize::MAX };
        let mut stack = vec![frame(goal)];
        let mut seen = HashSet::default();
        let mut failed = None;
        // Rules can wander for ages without meeting a state twice, so they must also reach new goals.
        let patience = 1000 + 50 * (self.state.objects() + self.state.unachieved());
        let (mut fewest, mut give_up_at) = (self.state.unachieved(), patience);
        while let Some(top) = stack.last_mut() {
            self.meter.spend(4)?;
            if top.goal.as_ref().map_or(self.state.unachieved() == 0, |goal| self.state.holds(goal)) {
                stack.pop();
                continue;
            }
            if self.actions.len() >= self.limit.min(give_up_at) {
                return Err(Halt::Stuck { subgoal: None, looping: true });
            }
            if let Some((rule, binding, next)) = &mut top.active {
                *next += 1;
                match self.rules.rules[*rule].steps.get(*next - 1) {
                    Some(Step::Achieve(subgoal)) => {
                        let subgoal = subgoal.ground(binding);
                        stack.push(frame(Some(subgoal)));
                    }
                    Some(Step::Do(operator, args)) if self.take(*operator, values(args, binding))? => {
                        failed = None;
                        if self.state.unachieved() < fewest {
                            (fewest, give_up_at) = (self.state.unachieved(), self.actions.len() + patience);
                        }
                    }
                    _ => top.active = None,
                }
                continue;
            }
            let mut looping = false;
            if std::mem::replace(&mut top.chosen_at, self.actions.len()) != self.actions.len() {
                looping = !seen.insert(hash_of((&top.goal, self.state.hash())));
                top.untried = 0;
            }
            if !looping
                && let Some((rule, binding)) =
                    self.select(top.goal.as_ref(), |rule| rule.top == top.goal.is_none(), top.untried)?
            {
                fired(rule, &self.state, &binding);
                (top.untried, top.active) = (rule + 1, Some((rule, binding, 0)));
                continue;
            }
            let halt = failed.take().unwrap_or(Halt::Stuck { subgoal: top.goal.take(), looping });
            stack.pop();
            let Some(parent) = stack.last_mut() else { return Err(halt) };
            (parent.active, failed) = (None, Some(halt));
        }
        Ok(())
    }

    /// Takes an action if its preconditions hold.
    fn take(&mut self, operator: usize, args: Objects) -> Result<bool, Unknown> {
        self.meter.spend(16)?;
        let action = Action { operator, args };
        let allowed = self.state.allows(&self.rules.domain, &action);
        if allowed {
            self.state.apply(&self.rules.domain, &action);
            self.actions.push(action);
        }
        Ok(allowed)
    }
}
