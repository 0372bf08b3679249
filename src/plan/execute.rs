//! Running rules. An action, once taken, is never taken back.

use super::agenda::Agenda;
use super::join::{Cache, Matcher};
use super::literal::{Action, Binding, Fact, values};
use super::rules::{Rule, Rules, Step};
use super::state::State;
use crate::Meter;
use crate::Unknown;
use crate::collections::{HashSet, hash_of};

/// The steps that it takes to move through a rule, and to take an action.
const STEP_COST: usize = 4;
const ACTION_COST: usize = 16;

/// What rules are asked to achieve.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Target {
    /// All the problem's goals, in the order that the rules choose.
    All,
    /// One of the problem's goals, by the rules that could have chosen it.
    Goal(Fact),
    Subgoal(Fact),
}

impl Target {
    pub fn fact(&self) -> Option<&Fact> {
        match self {
            Self::All => None,
            Self::Goal(fact) | Self::Subgoal(fact) => Some(fact),
        }
    }

    #[inline]
    pub fn holds(&self, state: &State) -> bool {
        self.fact().map_or(state.unachieved() == 0, |fact| state.holds(fact))
    }

    #[inline]
    pub fn is_served_by(&self, rule: &Rule) -> bool {
        rule.top != matches!(self, Self::Subgoal(_)) && self.fact().is_none_or(|fact| rule.is_for(fact))
    }
}

/// How a run ended.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum End {
    Achieved,
    /// No rule applied to this, which is the first target that failed in the last state.
    NoRule(Target),
    /// This was met twice in one state, or the run went on too long.
    Looped(Target),
}

/// A target being worked on.
struct Frame {
    target: Target,
    /// The first rule not yet tried in the current state.
    untried: usize,
    active: Option<Active>,
    /// The number of actions taken when the last rule was chosen.
    chosen_at: Option<usize>,
}

impl Frame {
    fn new(target: Target) -> Self {
        Self { target, untried: 0, active: None, chosen_at: None }
    }
}

/// A rule in progress.
struct Active {
    rule: usize,
    binding: Binding,
    next_step: usize,
}

/// Rules at work on a copy of a state.
pub(super) struct Run<'a> {
    rules: &'a Rules,
    cache: &'a mut Cache,
    meter: &'a Meter,
    agenda: Agenda,
    pub state: State,
    pub actions: Vec<Action>,
    /// The run gives up once it has taken this many actions.
    pub limit: usize,
    /// The fewest goals that have been open at once.
    fewest: usize,
    /// The number of actions that it took to get there.
    pub best_at: usize,
}

impl<'a> Run<'a> {
    pub fn new(rules: &'a Rules, state: &State, cache: &'a mut Cache, meter: &'a Meter) -> Self {
        meter.add(state.size());
        cache.forget_placed();
        Self {
            rules,
            cache,
            meter,
            agenda: Agenda::default(),
            state: state.clone(),
            actions: vec![],
            limit: usize::MAX,
            fewest: state.unachieved(),
            best_at: 0,
        }
    }

    pub fn achieve(&mut self, target: Target) -> Result<End, Unknown> {
        self.trace(target, |_, _, _| {})
    }

    /// Achieves a target, and tells `fired` of each rule that is chosen, with the state and the binding.
    ///
    /// A rule ends at its last step or at one that fails. If its target is still open, the choice is made
    /// again: among all the rules if there has been an action since, and otherwise among the later ones.
    pub fn trace(
        &mut self,
        target: Target,
        mut fired: impl FnMut(usize, &State, &Binding),
    ) -> Result<End, Unknown> {
        // Rules can wander for ages without meeting a state twice, so they must also reach new goals.
        let patience = 1000 + 50 * (self.state.objects() + self.state.unachieved());
        let (mut stack, mut seen) = (vec![Frame::new(target)], HashSet::default());
        // The first failure since the last action, which is the cause of any others.
        let mut failure = None;
        while let Some(frame) = stack.last_mut() {
            self.meter.charge(STEP_COST)?;
            let taken = self.actions.len();
            if frame.target.holds(&self.state) {
                stack.pop();
            } else if taken >= self.limit.min(self.best_at + patience) {
                return Ok(End::Looped(Target::All));
            } else if let Some(Active { rule, binding, next_step }) = &mut frame.active {
                *next_step += 1;
                match self.rules.rules[*rule].steps.get(*next_step - 1) {
                    Some(Step::Achieve(subgoal)) => {
                        let subgoal = Target::Subgoal(subgoal.ground(binding));
                        stack.push(Frame::new(subgoal));
                    }
                    Some(&Step::Do(operator, ref args))
                        if self.take(Action { operator, args: values(args, binding) }) =>
                    {
                        failure = None;
                    }
                    _ => frame.active = None,
                }
            } else {
                let mut looped = false;
                if frame.chosen_at.replace(taken) != Some(taken) {
                    looped = !seen.insert(hash_of((&frame.target, self.state.hash())));
                    frame.untried = 0;
                }
                if !looped && let Some((rule, binding)) = self.select(&frame.target, frame.untried)? {
                    fired(rule, &self.state, &binding);
                    (frame.untried, frame.active) = (rule + 1, Some(Active { rule, binding, next_step: 0 }));
                    continue;
                }
                let end = if looped { End::Looped } else { End::NoRule };
                let end = failure.take().unwrap_or_else(|| end(frame.target.clone()));
                stack.pop();
                let Some(parent) = stack.last_mut() else { return Ok(end) };
                (parent.active, failure) = (None, Some(end));
            }
        }
        Ok(End::Achieved)
    }

    /// The first rule from position `first` on that applies to a target, and its binding.
    pub fn select(&mut self, target: &Target, first: usize) -> Result<Option<(usize, Binding)>, Unknown> {
        let Self { rules, cache, meter, state, agenda, .. } = self;
        let matcher = &mut Matcher { state, graphs: &rules.graphs, cache, meter, obstacles: None };
        meter.add(rules.len() / 16);
        for (index, rule) in rules.rules.iter().enumerate().skip(first) {
            let binding = match target.fact() {
                _ if !target.is_served_by(rule) => continue,
                None => agenda.choose(index, rule, matcher)?,
                goal => rule.matching(goal, matcher)?,
            };
            if let Some(binding) = binding {
                return Ok(Some((index, binding)));
            }
        }
        Ok(None)
    }

    /// Takes an action if its preconditions hold.
    fn take(&mut self, action: Action) -> bool {
        self.meter.add(ACTION_COST);
        if !self.state.allows(&self.rules.domain, &action) {
            return false;
        }
        for effect in self.rules.domain.effects(&action) {
            let open = self.state.unachieved();
            if self.state.set(&effect).is_some() {
                self.agenda.wake(&effect);
            }
            if self.state.unachieved() > open {
                self.cache.forget_placed();
            }
        }
        self.actions.push(action);
        if self.state.unachieved() < self.fewest {
            (self.fewest, self.best_at) = (self.state.unachieved(), self.actions.len());
        }
        true
    }
}
