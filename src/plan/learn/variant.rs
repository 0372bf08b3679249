//! The rules that one sketch gives, by regression.

use super::movers::{Movers, Ways};
use super::sketch::Sketch;
use crate::collections::HashSet;
use crate::plan::bits::{Bits, MAX_WIDTH};
use crate::plan::domain::Domain;
use crate::plan::literal::{Arg, Literal, variables};
use crate::plan::query::Test;
use crate::plan::rules::{Rule, Step};
use crate::plan::state::Mode;

/// Choices about how a sketch becomes a rule.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Variant {
    pub top: bool,
    /// The slots that are conditions, so that the rule applies only when it has less to do.
    pub held: Bits,
    /// How many steps are taken before the choice of rule is made again.
    pub length: usize,
    /// How many of the subgoals' paths are tested.
    pub paths: usize,
    /// The edges that those paths may use.
    pub ways: Ways,
    /// Whether the sketch's context is tested.
    pub context: bool,
    /// Further tests. Their variables that the sketch lacks are local to each.
    pub guards: Vec<Vec<Test>>,
}

impl Variant {
    /// The whole sketch.
    pub fn whole(top: bool, ways: Ways) -> Self {
        Self {
            top,
            held: Bits::NONE,
            length: usize::MAX,
            paths: usize::MAX,
            ways,
            context: true,
            guards: vec![],
        }
    }

    /// The rule, unless it is too wide.
    pub fn rule(&self, sketch: &Sketch, domain: &Domain, movers: &Movers) -> Option<Rule> {
        let (goal, actions, own) = (sketch.goal(domain), sketch.actions(domain), variables(&sketch.args));
        let (condition, steps, known) = Default::default();
        let mut draft =
            Draft { movers, goal, condition, steps, known, used: own, paths: self.paths, ways: self.ways };
        for (index, &(operator, args)) in actions.iter().enumerate() {
            let slots = sketch.slots.iter().enumerate();
            let due = slots.filter(|&(at, slot)| slot.before == index && !self.held.contains(at));
            let mut subgoals = Vec::from_iter(due.map(|(_, slot)| {
                let (user, args) = actions[slot.action];
                let needed = &domain.operators[user].preconditions[slot.precondition];
                (needed.substitute(args), movers.source(user, needed.predicate) == Some(needed))
            }));
            // Getting to a place comes last: the other subgoals may lead elsewhere, and it cannot undo them.
            subgoals.sort_by_key(|(subgoal, _)| subgoal.positive && movers.moves_freely(subgoal.predicate));
            subgoals.into_iter().try_for_each(|(subgoal, is_source)| draft.achieve(subgoal, is_source))?;
            draft.act(domain, operator, args);
        }
        draft.steps.truncate(self.length);
        draft.condition.extend(sketch.context.iter().filter(|_| self.context).cloned().map(Test::holds));
        draft.type_loose_variables();
        self.guards.iter().try_for_each(|guard| draft.guard(guard, own))?;
        let Draft { goal, mut condition, steps, .. } = draft;
        // A rule is tried only while its goal is false.
        let mut seen: HashSet<_> = [Test::holds(goal.negated())].into_iter().collect();
        condition.retain(|test| seen.insert(test.clone()));
        drop_implied_types(domain, Some(&goal), &mut condition);
        Rule::new(self.top, goal, condition, steps)
    }
}

/// A rule being built, a step at a time. What a step needs and no earlier one gives joins the condition.
struct Draft<'a> {
    movers: &'a Movers,
    goal: Literal,
    condition: Vec<Test>,
    steps: Vec<Step>,
    /// What is true after the steps, if the condition holds before them.
    known: Vec<Literal>,
    /// The variables that are taken.
    used: Bits,
    /// How many more paths are to be tested.
    paths: usize,
    ways: Ways,
}

impl Draft<'_> {
    fn fresh(&mut self) -> Option<Arg> {
        let variable = Arg::Var((Bits::ALL - self.used).iter().next()?);
        self.used |= variable.variables();
        Some(variable)
    }

    /// Adds a subgoal. If it `is_source`, the action that needs it moves something on from there.
    fn achieve(&mut self, subgoal: Literal, is_source: bool) -> Option<()> {
        if self.known.contains(&subgoal) {
            return Some(());
        }
        let is_last_hop = is_source && self.movers.same_mover(&subgoal, &self.goal);
        if is_last_hop || self.paths > 0 {
            self.test_path(&subgoal, is_last_hop)?;
        }
        self.known.retain(|known| !self.movers.same_mover(known, &subgoal));
        self.known.push(subgoal.clone());
        self.steps.push(Step::Achieve(subgoal));
        Some(())
    }

    /// If a subgoal is a place on a graph, tests that a way leads there, or through there to the goal.
    fn test_path(&mut self, subgoal: &Literal, is_last_hop: bool) -> Option<()> {
        let Some(position) = self.movers.position(subgoal.predicate) else { return Some(()) };
        let from = match self.known.iter().rfind(|known| self.movers.same_mover(known, subgoal)) {
            Some(from) => from.clone(),
            None => {
                let mut from = subgoal.clone();
                from.args[position] = self.fresh()?;
                self.condition.push(Test::holds(from.clone()));
                from
            }
        };
        let (via, to) = if is_last_hop { (Some(subgoal), &self.goal) } else { (None, subgoal) };
        self.condition.extend(self.movers.path(self.ways, &from, via, to));
        self.paths = self.paths.saturating_sub(1);
        Some(())
    }

    fn act(&mut self, domain: &Domain, operator: usize, args: &[Arg]) {
        for needed in domain.operators[operator].preconditions.iter().map(|needed| needed.substitute(args)) {
            if !self.known.contains(&needed) {
                self.condition.push(Test::holds(needed.clone()));
                self.known.push(needed);
            }
        }
        for effect in domain.operators[operator].effects.iter().map(|effect| effect.substitute(args)) {
            self.known.retain(|known| *known != effect.negated());
            self.known.push(effect);
        }
        self.steps.push(Step::Do(operator, args.into()));
    }

    /// Says what kind of object a subgoal is about, where nothing else does.
    fn type_loose_variables(&mut self) {
        let positive = self.condition.iter().filter(|test| matches!(test, Test::Is(..)));
        let bound = self.goal.variables() | positive.map(Test::variables).collect();
        for step in &self.steps {
            if let Step::Achieve(subgoal) = step {
                let kinds = self.movers.signatures.implied_by(subgoal);
                self.condition
                    .extend(kinds.filter(|kind| !kind.variables().is_subset(bound)).map(Test::holds));
            }
        }
    }

    /// Adds tests, with fresh variables in place of all but the sketch's `own`.
    fn guard(&mut self, tests: &[Test], own: Bits) -> Option<()> {
        let mut names: Vec<_> = (0..MAX_WIDTH).map(Arg::Var).collect();
        for local in (tests.iter().map(Test::variables).collect::<Bits>() - own).iter() {
            names[local] = self.fresh()?;
        }
        self.condition.extend(tests.iter().map(|test| test.map(&|arg| arg.substitute(&names))));
        Some(())
    }
}

/// Removes the tests of type that the signature of the goal or of another test implies.
pub(super) fn drop_implied_types(domain: &Domain, goal: Option<&Literal>, tests: &mut Vec<Test>) {
    let literals =
        tests.iter().filter_map(|test| if let Test::Is(_, literal) = test { Some(literal) } else { None });
    let implied = literals.chain(goal).flat_map(|literal| {
        let typed = literal.args.iter().zip(&domain.predicates[literal.predicate].types);
        typed.flat_map(|(&arg, &kind)| domain.ancestry(kind).map(move |kind| Literal::new(kind, [arg])))
    });
    let implied: Vec<_> = implied.map(|literal| Test::Is(Mode::Holds, literal)).collect();
    tests.retain(|test| !implied.contains(test));
}
