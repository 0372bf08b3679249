//! The rules that one sketch gives, by regression.

use super::movers::Movers;
use super::sketch::Sketch;
use crate::collections::HashSet;
use crate::plan::domain::{Arg, Domain, Literal, MAX_WIDTH, mask};
use crate::plan::query::{Test, bits};
use crate::plan::rules::{Rule, Step};
use crate::plan::state::Mode;

/// Choices about how a sketch becomes a rule.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Variant {
    pub top: bool,
    /// The set of slots that are conditions, so that the rule applies only when it has less to do.
    pub held: u64,
    /// How many steps are taken before the choice of rule is made again.
    pub length: usize,
    /// How many of the subgoals' paths are tested.
    pub paths: usize,
    pub context: bool,
    /// Further tests. Their variables that the sketch lacks are local to each.
    pub guards: Vec<Vec<Test>>,
}

impl Variant {
    /// The whole sketch.
    pub fn whole(top: bool) -> Self {
        Self { top, held: 0, length: usize::MAX, paths: usize::MAX, context: true, guards: vec![] }
    }

    /// The rule, unless it is too wide.
    pub fn rule(&self, sketch: &Sketch, domain: &Domain, movers: &Movers) -> Option<Rule> {
        let (goal, actions, own) = (sketch.goal(domain), sketch.actions(domain), mask(&sketch.args));
        let mut fresh = (0..MAX_WIDTH).filter(|variable| own >> variable & 1 == 0).map(Arg::Var);
        let (mut condition, mut steps, mut paths) = (vec![], vec![], 0);
        // What is true at this point of the steps, if the condition holds at their start.
        let mut known: Vec<Literal> = vec![];
        let lift = |literal: &Literal, args| literal.map(|arg| arg.substitute(args));
        for (index, &(operator, args)) in actions.iter().enumerate() {
            let slots = sketch.slots.iter().enumerate();
            for (_, slot) in slots.filter(|(bit, slot)| slot.before == index && self.held >> bit & 1 == 0) {
                let (user, args) = actions[slot.action];
                let needed = &domain.operators[user].preconditions[slot.precondition];
                let subgoal = lift(needed, args);
                if known.contains(&subgoal) {
                    continue;
                }
                let is_last_hop = movers.source(user, needed.predicate) == Some(needed)
                    && movers.same_mover(&subgoal, &goal);
                if let Some(position) = movers.position(subgoal.predicate)
                    && (is_last_hop || paths < self.paths)
                {
                    let from = known.iter().rfind(|known| movers.same_mover(known, &subgoal)).cloned();
                    let from = from.or_else(|| {
                        let mut from = subgoal.clone();
                        from.args[position] = fresh.next()?;
                        condition.push(Test::holds(from.clone()));
                        Some(from)
                    })?;
                    let (via, to) = if is_last_hop { (Some(&subgoal), &goal) } else { (None, &subgoal) };
                    condition.extend(movers.path(&from, via, to));
                    paths += 1;
                }
                known.retain(|known| !movers.same_mover(known, &subgoal));
                known.push(subgoal.clone());
                steps.push(Step::Achieve(subgoal));
            }
            for needed in domain.operators[operator].preconditions.iter().map(|needed| lift(needed, args)) {
                if !known.contains(&needed) {
                    condition.push(Test::holds(needed.clone()));
                    known.push(needed);
                }
            }
            for effect in domain.operators[operator].effects.iter().map(|effect| lift(effect, args)) {
                known.retain(|known| *known != effect.negated());
                known.push(effect);
            }
            steps.push(Step::Do(operator, args.into()));
        }
        steps.truncate(self.length);
        condition.extend(sketch.context.iter().filter(|_| self.context).cloned().map(Test::holds));
        for guard in &self.guards {
            let mut names: Vec<_> = (0..MAX_WIDTH).map(Arg::Var).collect();
            for local in bits(guard.iter().fold(0, |all, test| all | test.mask()) & !own) {
                names[local] = fresh.next()?;
            }
            condition.extend(guard.iter().map(|test| test.map(&mut |arg| arg.substitute(&names))));
        }
        // A rule is tried only while its goal is false.
        let mut seen: HashSet<_> = [Test::holds(goal.negated())].into_iter().collect();
        condition.retain(|test| seen.insert(test.clone()));
        drop_implied_types(domain, Some(&goal), &mut condition);
        Rule::new(self.top, goal, condition, steps)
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
