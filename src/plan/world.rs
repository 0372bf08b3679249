//! Learning and using rules from inside a planner, with no PDDL.

use std::sync::Arc;

use super::domain::{Action, Domain, EQUAL, Fact, MAX_WIDTH, Operator, values};
use super::execute::Run;
use super::learn::{Learner, Settings};
use super::problem::{Atom, InvalidPlan, Problem};
use super::query::Meter;
use super::routes::Routes;
use super::rules::{Rules, Step, Unsolved};
use super::text::Reader;
use crate::collections::{HashMap, IndexSet, hash_of};
use crate::syntax::{Diagnostics, Source};
use crate::term::{Term, Terms};
use crate::{Budget, Unknown};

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
pub enum Task<A> {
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
    /// The world's atoms do not fit its operators.
    #[error("{0}")]
    Mismatch(String),
    /// The actions given as a solution are not one.
    #[error(transparent)]
    InvalidPlan(#[from] InvalidPlan),
    /// The rules gave no plan.
    #[error(transparent)]
    Unsolved(#[from] Unsolved),
    /// The budget ran out.
    #[error(transparent)]
    Unknown(#[from] Unknown),
}

/// Learns rules from the problems that a planner has solved, and advises it on new ones.
#[derive(Clone, Debug)]
pub struct Advisor<W> {
    world: W,
    learner: Learner,
    rules: Rules,
    budget: Budget,
    /// The action for each state on the last plan, by a hash of its atoms and the goal's.
    ahead: HashMap<u64, Atom>,
}

impl<W: World> Advisor<W> {
    /// An advisor with no rules yet. It fails if [`World::operators`] is malformed.
    pub fn new(world: W) -> Result<Self, Diagnostics> {
        let domain = Domain::from_prolog(&Source::new("operators", world.operators()))?;
        Ok(Self {
            world,
            learner: Learner::new(&domain),
            rules: Rules::new(&domain),
            budget: Budget::default(),
            ahead: HashMap::default(),
        })
    }

    /// Limits the work on each request for advice.
    pub fn with_budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Keeps a solved problem for [`Self::learn`].
    pub fn observe(
        &mut self,
        start: &W::State,
        goal: &W::Goal,
        plan: &[W::Action],
    ) -> Result<(), AdvisorError> {
        let plan: Vec<_> = plan.iter().map(|action| self.world.describe(action)).collect();
        Ok(self.learner.add(self.problem(start, goal, &plan)?, Some(&plan))?)
    }

    /// Replaces the rules with ones learned from all the problems observed, and says how many of those they solve.
    ///
    /// If learning is cut short, the best rules until then are kept.
    pub fn learn(&mut self, settings: &Settings) -> Result<usize, Unknown> {
        let learned = self.learner.learn(settings, |_| {});
        self.rules = learned.rules;
        self.ahead.clear();
        learned.solved
    }

    /// The rules. To save them, print them.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Replaces the rules with saved ones.
    pub fn load(&mut self, source: &Source) -> Result<(), Diagnostics> {
        self.rules = Rules::read(&self.rules.domain, source)?;
        self.ahead.clear();
        Ok(())
    }

    /// A checked plan, from the rules alone.
    pub fn plan(&self, state: &W::State, goal: &W::Goal) -> Result<Vec<W::Action>, AdvisorError> {
        let plan = self.rules.solve(&self.problem(state, goal, &[])?, &self.budget)?;
        plan.actions().iter().map(|atom| self.action(atom)).collect()
    }

    /// The next action of a plan that the rules give. There is none if the goal holds.
    ///
    /// The plan is remembered, so asking again after each action follows it to the end at little cost.
    pub fn next_action(
        &mut self,
        state: &W::State,
        goal: &W::Goal,
    ) -> Result<Option<W::Action>, AdvisorError> {
        let facts: IndexSet<_> = self.world.facts(state).into_iter().collect();
        let key = facts.iter().fold(hash_of(self.world.goals(goal)), |key, atom| key ^ hash_of(atom));
        if !self.ahead.contains_key(&key) {
            let mut problem = self.problem(state, goal, &[])?;
            let plan = self.rules.solve(&problem, &self.budget)?;
            let (domain, mut key) = (&self.rules.domain, key);
            self.ahead.clear();
            for (action, atom) in problem.resolve(plan.actions())?.iter().zip(plan.actions()) {
                self.ahead.insert(key, atom.clone());
                for fact in problem.start.changes(domain, std::slice::from_ref(action)) {
                    key ^= hash_of(problem.atom(domain.name(fact.predicate), &fact.args));
                }
            }
            self.ahead.remove(&key);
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
    ) -> Result<Option<Vec<Task<W::Action>>>, AdvisorError> {
        let problem = self.problem(state, goal, subgoal.cloned().as_slice())?;
        let subgoal = subgoal.map(|atom| fact(&problem, atom)).transpose()?;
        if subgoal.as_ref().map_or(problem.start.unachieved() == 0, |fact| problem.start.holds(fact)) {
            return Ok(Some(vec![]));
        }
        let (routes, meter) = (&mut Routes::default(), &mut Meter::new(self.budget.clone()));
        let mut run = Run::new(&self.rules, problem.start.clone(), routes, meter);
        let Some((rule, binding)) = run.select(subgoal.as_ref(), |rule| subgoal.is_some() || rule.top, 0)?
        else {
            return Ok(None);
        };
        let task = |step: &Step| match *step {
            Step::Achieve(ref literal) => {
                let atom =
                    problem.atom(problem.domain.name(literal.predicate), &values(&literal.args, &binding));
                Ok(if literal.positive { Task::Achieve(atom) } else { Task::Undo(atom) })
            }
            Step::Do(operator, ref args) => {
                self.action(&problem.name(&Action { operator, args: values(args, &binding) })).map(Task::Do)
            }
        };
        self.rules.rules[rule].steps.iter().map(task).collect::<Result<_, _>>().map(Some)
    }

    fn action(&self, atom: &Atom) -> Result<W::Action, AdvisorError> {
        self.world
            .action(atom)
            .ok_or_else(|| AdvisorError::Mismatch(format!("the world has no action {atom}")))
    }

    /// The problem whose objects are those in the state, the goal and `others`.
    fn problem(&self, state: &W::State, goal: &W::Goal, others: &[Atom]) -> Result<Problem, AdvisorError> {
        let (facts, goals, domain) = (self.world.facts(state), self.world.goals(goal), &self.rules.domain);
        let named = facts.iter().chain(&goals).chain(others).flat_map(|atom| &atom.args);
        let objects: IndexSet<_> = domain.constants.iter().chain(named).collect();
        let mut problem = Problem::new(domain, objects.into_iter().cloned().collect(), &[]);
        for atom in &facts {
            problem.start.set(&fact(&problem, atom)?);
        }
        for atom in &goals {
            problem.add_goal(fact(&problem, atom)?);
        }
        Ok(problem)
    }
}

fn fact(problem: &Problem, atom: &Atom) -> Result<Fact, AdvisorError> {
    let mismatch = |cause| AdvisorError::Mismatch(format!("{atom} does not fit the operators: {cause}"));
    let predicate = problem.domain.predicate(&atom.name, atom.args.len()).map_err(mismatch)?;
    if predicate == EQUAL {
        return Err(mismatch("equality is built in".into()));
    }
    let args = atom.args.iter().map(|name| problem.object(name)).collect::<Result<_, _>>();
    Ok(Fact { positive: true, predicate, args: args.map_err(mismatch)? })
}

impl Domain {
    /// Reads the operators of a [`World`]. Their atoms declare the predicates and constants.
    fn from_prolog(source: &Source) -> Result<Arc<Self>, Diagnostics> {
        let (mut terms, mut domain) = (Terms::new(), Self::new());
        for (term, offset) in source.terms(&mut terms)? {
            domain.add_prolog_operator(&terms, term).map_err(|cause| source.diagnostic(offset, cause))?;
        }
        Ok(Arc::new(domain))
    }

    fn add_prolog_operator(&mut self, terms: &Terms, term: Term) -> Result<(), String> {
        const FORM: &str = "write an operator as `action(Head, [Preconditions], [Effects])`";
        let parts = |term| terms.parts(term).map(|(name, args)| (terms.name(name), args)).ok_or(FORM);
        let ("action", &[head, needed, effects]) = parts(term)? else { return Err(FORM.into()) };
        let ((name, parameters), arity) = (parts(head)?, terms.variable_bound(term));
        if arity > MAX_WIDTH || !parameters.iter().copied().eq((0..arity).map(Term::var)) {
            return Err(format!(
                "the head must list each variable of its operator once, and at most {MAX_WIDTH}"
            ));
        }
        let mut literals = |list| {
            let literal = |term| {
                let (name, args) = match parts(term)? {
                    ("\\+", &[atom]) => parts(atom)?,
                    atom => atom,
                };
                if name != "\\=" {
                    self.declare(name, false, vec![None; args.len()]);
                }
                self.constants
                    .extend(args.iter().filter_map(|arg| Some(terms.name(arg.as_atom()?).to_owned())));
                Reader { terms, domain: self, graphs: &[] }.literal(term)
            };
            terms.as_list(list).ok_or(FORM)?.into_iter().map(literal).collect::<Result<_, String>>()
        };
        let operator =
            Operator { arity, preconditions: literals(needed)?, effects: literals(effects)?, cost: vec![] };
        self.add_operator(name, operator)
    }
}
