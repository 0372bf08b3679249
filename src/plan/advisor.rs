//! Learning and using rules from inside a planner, with no PDDL.

use super::domain::{Domain, Mismatch, TypedObjects};
use super::execute::{Run, Target};
use super::join::Cache;
use super::learn::{LearnError, Learner, Outcome, Training};
use super::literal::{Action, values};
use super::planner::{Planner, Unsolved};
use super::problem::{Atom, Problem};
use super::replay::{InvalidPlan, Plan};
use super::rules::{self, Rules};
use crate::collections::{HashMap, HashSet, hash_of};
use crate::syntax::{Diagnostics, Source};
use crate::{Budget, Meter, Unknown};

/// A planner's own states, goals and actions, described as atoms.
pub trait World {
    /// A state.
    type State;
    /// A condition on states.
    type Goal;
    /// A ground action.
    type Action;

    /// What the actions do, as Prolog facts `action(Head, Preconditions, Effects)`.
    ///
    /// Both lists hold atoms, each with `\+` before it if it must be false or becomes false. Preconditions
    /// may also use `=` and `\=`. For example:
    /// `action(go(A, B), [at(A), door(A, B)], [\+ at(A), at(B)]).`
    fn operators(&self) -> String;

    /// The atoms that are true in a state, including those that never change.
    fn facts(&self, state: &Self::State) -> Vec<Atom>;

    /// The atoms that a goal asks for.
    fn goals(&self, goal: &Self::Goal) -> Vec<Atom>;

    /// An action, as an instance of the head of its operator.
    fn describe(&self, action: &Self::Action) -> Atom;

    /// The inverse of [`Self::describe`].
    fn action(&self, atom: &Atom) -> Option<Self::Action>;
}

/// One step of a decomposition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step<A> {
    /// Make this atom true.
    Achieve(Atom),
    /// Make this atom false.
    Undo(Atom),
    /// Take this action.
    Do(A),
}

/// Why an [`Advisor`] could not do as it was asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AdvisorError {
    /// A fact or a goal does not fit the world's operators.
    #[error("{atom} does not fit the operators: {cause}")]
    Mismatch {
        /// The fact or the goal.
        atom: Atom,
        /// What does not fit.
        cause: Mismatch,
    },
    /// [`World::action`] refused an action that the operators allow.
    #[error("the world has no action {0}")]
    UnknownAction(Atom),
    /// The actions given as a solution are not one.
    #[error(transparent)]
    InvalidPlan(#[from] InvalidPlan),
    /// The rules gave no plan, or the budget ran out.
    #[error(transparent)]
    Unsolved(#[from] Unsolved),
}

impl From<Unknown> for AdvisorError {
    fn from(unknown: Unknown) -> Self {
        Self::Unsolved(unknown.into())
    }
}

/// Learns rules from the problems that a planner has solved, and advises it on new ones.
#[derive(Clone, Debug)]
pub struct Advisor<W> {
    world: W,
    training: Training,
    rules: Rules,
    budget: Budget,
    /// The action for each state on the last plan, by its [`Scene::key`].
    ahead: HashMap<u64, Atom>,
}

/// A state and a goal, as the world describes them.
struct Scene {
    facts: Vec<Atom>,
    goals: Vec<Atom>,
}

impl Scene {
    /// A hash that ignores the order of the facts, and changes by the hash of any that is added or removed.
    fn key(&self) -> u64 {
        let facts: HashSet<_> = self.facts.iter().map(hash_of).collect();
        facts.into_iter().fold(hash_of(&self.goals), |key, fact| key ^ fact)
    }
}

impl<W: World> Advisor<W> {
    /// An advisor with no rules yet. It fails if [`World::operators`] is malformed.
    pub fn new(world: W) -> Result<Self, Diagnostics> {
        let domain = Domain::from_prolog(&Source::new("operators", world.operators()))?;
        let (training, rules) = (Training::new(&domain), Rules::new(&domain));
        Ok(Self { world, training, rules, budget: Budget::default(), ahead: HashMap::default() })
    }

    /// Limits the work on each request for advice.
    pub fn with_budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Checks a solved problem, and keeps it for [`Self::learn`].
    pub fn observe(
        &mut self,
        start: &W::State,
        goal: &W::Goal,
        plan: &[W::Action],
    ) -> Result<(), AdvisorError> {
        let plan: Vec<_> = plan.iter().map(|action| self.world.describe(action)).collect();
        let problem = self.problem(&self.scene(start, goal), &plan)?;
        Ok(self.training.add(problem, Some(&plan))?)
    }

    /// Replaces the rules with ones learned from all the problems observed.
    pub fn learn(&mut self, learner: &Learner) -> Result<Outcome, LearnError> {
        let outcome = learner.learn(&self.training)?;
        self.adopt(outcome.rules.clone());
        Ok(outcome)
    }

    /// The rules. To save them, print them.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Replaces the rules with saved ones.
    pub fn load(&mut self, source: &Source) -> Result<(), Diagnostics> {
        self.adopt(Rules::read(&self.rules.domain, source)?);
        Ok(())
    }

    /// A checked plan, from the rules alone.
    pub fn plan(&self, state: &W::State, goal: &W::Goal) -> Result<Vec<W::Action>, AdvisorError> {
        let plan = self.solve(&self.problem(&self.scene(state, goal), &[])?)?;
        plan.actions().iter().map(|atom| self.action(atom)).collect()
    }

    /// The next action of a plan that the rules give. There is none if the goal holds.
    ///
    /// The plan is remembered, so asking again along it costs only a reading of the state.
    pub fn next_action(
        &mut self,
        state: &W::State,
        goal: &W::Goal,
    ) -> Result<Option<W::Action>, AdvisorError> {
        let scene = self.scene(state, goal);
        let key = scene.key();
        if !self.ahead.contains_key(&key) {
            let problem = self.problem(&scene, &[])?;
            self.remember(&self.solve(&problem)?, problem, key)?;
        }
        self.ahead.get(&key).map(|atom| self.action(atom)).transpose()
    }

    /// The steps of the first rule that applies to `subgoal`, or with none to some part of `goal`.
    ///
    /// The steps make progress, but need not finish the job: ask again after them. There are none to take
    /// if it is done, and no answer if no rule applies.
    pub fn decompose(
        &self,
        state: &W::State,
        goal: &W::Goal,
        subgoal: Option<&Atom>,
    ) -> Result<Option<Vec<Step<W::Action>>>, AdvisorError> {
        let problem = self.problem(&self.scene(state, goal), subgoal.cloned().as_slice())?;
        let targets = match subgoal.map(|atom| problem.find_fact(atom).map_err(about(atom))).transpose()? {
            Some(fact) => vec![Target::Goal(fact.clone()), Target::Subgoal(fact)],
            None => vec![Target::All],
        };
        if targets[0].holds(&problem.start) {
            return Ok(Some(vec![]));
        }
        let (cache, meter) = (&mut Cache::default(), &Meter::new(&self.budget));
        let mut run = Run::new(&self.rules, &problem.start, cache, meter);
        let chosen = targets.iter().find_map(|target| run.select(target, 0).transpose());
        let Some((rule, binding)) = chosen.transpose()? else { return Ok(None) };
        let ground = |step: &rules::Step| match *step {
            rules::Step::Achieve(ref literal) => {
                let atom = problem.fact_atom(&literal.ground(&binding));
                Ok(if literal.positive { Step::Achieve(atom) } else { Step::Undo(atom) })
            }
            rules::Step::Do(operator, ref args) => {
                let action = Action { operator, args: values(args, &binding) };
                self.action(&problem.action_atom(&action)).map(Step::Do)
            }
        };
        self.rules.rules[rule].steps.iter().map(ground).collect::<Result<_, _>>().map(Some)
    }

    fn adopt(&mut self, rules: Rules) {
        self.rules = rules;
        self.ahead.clear();
    }

    fn solve(&self, problem: &Problem) -> Result<Plan, Unsolved> {
        let planner = Planner { search: false, budget: self.budget.clone(), on_stuck: None };
        Ok(planner.solve(&self.rules, problem)?.plan)
    }

    /// Files each action of a plan under the state before it. `key` is that of the start.
    fn remember(&mut self, plan: &Plan, mut problem: Problem, mut key: u64) -> Result<(), InvalidPlan> {
        self.ahead.clear();
        for (action, atom) in problem.find_actions(plan.actions())?.into_iter().zip(plan.actions()) {
            self.ahead.insert(key, atom.clone());
            for row in problem.start.apply(&problem.domain, &[action]) {
                key ^= hash_of(problem.fact_atom(&problem.start.fact(row)));
            }
        }
        self.ahead.remove(&key);
        Ok(())
    }

    fn action(&self, atom: &Atom) -> Result<W::Action, AdvisorError> {
        self.world.action(atom).ok_or_else(|| AdvisorError::UnknownAction(atom.clone()))
    }

    fn scene(&self, state: &W::State, goal: &W::Goal) -> Scene {
        Scene { facts: self.world.facts(state), goals: self.world.goals(goal) }
    }

    /// The problem whose objects are those in the scene and in `others`.
    fn problem(&self, Scene { facts, goals }: &Scene, others: &[Atom]) -> Result<Problem, AdvisorError> {
        let mut objects: TypedObjects = self.rules.domain.constants.clone();
        for name in facts.iter().chain(goals).chain(others).flat_map(|atom| &atom.args) {
            if !objects.contains_key(name) {
                objects.insert(name.clone(), None);
            }
        }
        let mut problem = Problem::new(&self.rules.domain, objects);
        for atom in facts {
            problem.find_fact(atom).and_then(|fact| problem.add_fact(&fact)).map_err(about(atom))?;
        }
        for atom in goals {
            problem.add_goal(problem.find_fact(atom).map_err(about(atom))?);
        }
        Ok(problem)
    }
}

fn about(atom: &Atom) -> impl FnOnce(Mismatch) -> AdvisorError {
    |cause| AdvisorError::Mismatch { atom: atom.clone(), cause }
}
