//! Integrity constraints, `false :- Body`: finding the atoms that break them, and mending a theory that does.

use super::Theory;
use super::judge::Judge;
use crate::Budget;
use crate::collections::{HashSet, IndexSet};
use crate::prove::{Halt, Prover};
use crate::task::{Example, Task};
use crate::term::{Clause, Functor, Substitution, Symbol, Term, Terms};

/// The most breaches of one constraint that are gathered at a time.
const MAX_BREACHES: usize = 64;
/// A constraint ranges over all the data, so it gets the steps of this many proofs.
const PROOFS_PER_CHECK: u64 = 100;

pub(super) struct Constraints<'t> {
    task: &'t Task,
    targets: HashSet<Functor>,
    positives: HashSet<Term>,
    budget: Budget,
}

impl<'t> Constraints<'t> {
    /// There are none to check unless the task has some.
    pub fn new(terms: &Terms, task: &'t Task, budget: &Budget) -> Option<Self> {
        let positives = task.examples.iter().filter(|example| example.positive).map(|example| example.atom);
        (!task.constraints.is_empty()).then(|| Self {
            task,
            targets: positives.clone().filter_map(|atom| terms.functor(atom)).collect(),
            positives: positives.collect(),
            budget: Budget { steps: budget.steps.saturating_mul(PROOFS_PER_CHECK), ..budget.clone() },
        })
    }

    fn is_target(&self, terms: &Terms, goal: Term) -> bool {
        terms.functor(goal).is_some_and(|functor| self.targets.contains(&functor))
    }

    /// Negative examples, each of which the theory proves and so breaks a constraint.
    pub fn breaches(&self, terms: &mut Terms, theory: &Theory) -> Result<Vec<Example>, Halt> {
        let mut all = vec![];
        for &body in &self.task.constraints {
            all.extend(self.breaches_of(terms, theory, body)?);
        }
        Ok(all)
    }

    fn breaches_of(&self, terms: &mut Terms, theory: &Theory, body: Term) -> Result<IndexSet<Example>, Halt> {
        let program = theory.program_for(terms, &self.task.background, &self.task.examples);
        let mut judge = Judge::new(&program, &self.budget, false);
        let mut found = IndexSet::default();
        let mut run = |terms: &mut Terms, body, context: &Example| {
            judge.ask(terms, context, |terms, prover| self.gather(terms, prover, body, context, &mut found))
        };
        let shared = Example { atom: body, positive: false, facts: vec![] };
        let everywhere = run(terms, body, &shared);
        // Rules over lists or numbers cannot list all that they prove, and an example's own facts are hidden
        // from the others. Both are checked from each example, which stands as the first target atom.
        let first = terms.operands(Symbol::COMMA, body).into_iter().find(|&goal| self.is_target(terms, goal));
        for example in
            self.task.examples.iter().filter(|example| everywhere != Ok(true) || !example.facts.is_empty())
        {
            if let Some(theta) = first.and_then(|first| Substitution::matching(terms, first, example.atom)) {
                let body = theta.apply(terms, body);
                run(terms, body, example)?;
            }
        }
        Ok(found)
    }

    /// Blames a target atom of each answer to `body`: if it can, one that is no positive example. Returns
    /// whether all those atoms were ground.
    fn gather(
        &self,
        terms: &mut Terms,
        prover: &mut Prover,
        body: Term,
        context: &Example,
        found: &mut IndexSet<Example>,
    ) -> Result<bool, Halt> {
        prover.start(terms, body);
        while found.len() < MAX_BREACHES
            && let Some(answer) = prover.next_answer(terms)?
        {
            let atoms =
                terms.operands(Symbol::COMMA, answer).into_iter().filter(|&goal| self.is_target(terms, goal));
            let Some(atom) =
                atoms.max_by_key(|atom| !self.positives.contains(atom)).filter(|atom| atom.is_ground())
            else {
                return Ok(false);
            };
            found.insert(Example { atom, positive: false, facts: context.facts.clone() });
        }
        Ok(true)
    }

    /// Makes a theory obey the constraints, and returns the clauses that had to go. A clause that breaks one
    /// gets the rest of it as an exception, if that rest does not call a target itself.
    pub fn enforce(&self, terms: &mut Terms, theory: &mut Theory) -> Result<Vec<Clause>, Halt> {
        let mut dropped = vec![];
        for &body in &self.task.constraints {
            let mut excepted = HashSet::default();
            loop {
                let breaches = Vec::from_iter(self.breaches_of(terms, theory, body)?);
                let coverage =
                    theory.evaluate(terms, &self.task.background, &breaches, &self.budget)?.coverage;
                let Some(at) = coverage.iter().position(|&(_, negatives)| negatives > 0) else { break };
                let clause = &mut theory.clauses[at];
                match self.exception(terms, clause, body).filter(|_| !excepted.contains(clause)) {
                    Some(exception) => {
                        clause.body.push(exception);
                        excepted.insert(clause.clone());
                    }
                    None => dropped.push(theory.clauses.remove(at)),
                }
            }
        }
        Ok(dropped)
    }

    /// `\+ Rest`, for a constraint `Target, Rest` whose target atom covers the clause's head.
    fn exception(&self, terms: &mut Terms, clause: &Clause, body: Term) -> Option<Term> {
        let (atoms, rest): (Vec<_>, Vec<_>) =
            terms.operands(Symbol::COMMA, body).into_iter().partition(|&goal| self.is_target(terms, goal));
        let (&[atom], [_, ..]) = (&atoms[..], &rest[..]) else { return None };
        let theta = Substitution::matching(terms, atom, clause.head)?;
        let (whole, rest) = (clause.to_term(terms), terms.conjunction(&rest));
        let shift = terms.variable_bound(whole);
        let rest =
            terms.map_variables(rest, |_, number| theta.get(number).unwrap_or(Term::var(shift + number)));
        Some(terms.compound(Symbol::NOT, &[rest]))
    }
}
