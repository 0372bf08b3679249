//! Integrity constraints, `false :- Body`: finding the atoms that break them, and mending a theory that does.

use super::cover::Counts;
use super::judge::{Judge, Tabling};
use super::price::Price;
use super::problem::Report;
use super::{Learner, Theory};
use crate::Budget;
use crate::collections::{HashSet, IndexSet};
use crate::prove::{Halt, Prover};
use crate::task::{Example, Task};
use crate::term::{Clause, Functor, Substitution, Symbol, Term, Terms};

/// How often the search is run again, with the atoms that broke a constraint as negatives.
const MAX_RELEARNING: usize = 3;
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

    /// Makes a theory obey the constraints. One that breaks them is either mended, or learned again with its
    /// breaches as negatives: whichever gives the shorter description.
    pub fn impose(
        &self,
        terms: &mut Terms,
        learner: &Learner,
        theory: &mut Theory,
        report: &mut Report,
    ) -> Result<(), Halt> {
        let (mut given, mut derived) = (self.task.examples.clone(), vec![]);
        let mut relearned = theory.clone();
        for _ in 0..MAX_RELEARNING {
            let breaches = self.breaches(terms, &relearned)?;
            if breaches.is_empty() {
                break;
            }
            let blamed: HashSet<_> = breaches.iter().map(|breach| (breach.atom, &breach.facts)).collect();
            let is_overruled =
                |example: &mut Example| example.positive && blamed.contains(&(example.atom, &example.facts));
            if let [first, more @ ..] = &Vec::from_iter(given.extract_if(.., is_overruled))[..] {
                let (atom, count) = (terms.display(first.atom).abridged(100), more.len() + 1);
                report
                    .note(format!("a constraint overrules {count} of the positive examples, such as {atom}"));
            }
            derived.extend(breaches);
            let found =
                learner.search(terms, self.task, &[&given[..], &derived].concat(), given.len(), report);
            // It fails only if no positive is left.
            relearned = found.map(|found| found.0).unwrap_or_default();
        }
        if derived.is_empty() {
            return Ok(());
        }
        let pos = given.iter().filter(|example| example.positive).count() as u32;
        let total = Counts { pos, neg: given.len() as u32 - pos, presumed: 0 };
        let mut describe = |theory: &mut Theory| {
            let dropped = self.mend(terms, theory)?;
            let scores =
                theory.evaluate(terms, &self.task.background, &given, &learner.proof_budget())?.confusion;
            let covered =
                Counts { pos: scores.true_positives as u32, neg: scores.false_positives as u32, presumed: 0 };
            Ok::<_, Halt>(((theory.size() as f32, covered), dropped))
        };
        let ((mended, mut dropped), (fresh, also_dropped)) = (describe(theory)?, describe(&mut relearned)?);
        let price = Price::tolerant(total, learner.positive_weight);
        let price = if learner.exact { price.strict() } else { price };
        if !price.prefers(mended, fresh) {
            (*theory, dropped) = (relearned, also_dropped);
        }
        for clause in dropped {
            report.note(format!("this rule breaks a constraint, and is left out: {}", clause.display(terms)));
        }
        Ok(())
    }

    /// Negative examples, each of which the theory proves and so breaks a constraint.
    fn breaches(&self, terms: &mut Terms, theory: &Theory) -> Result<Vec<Example>, Halt> {
        let mut all = vec![];
        for &body in &self.task.constraints {
            all.extend(self.breaches_of(terms, theory, body)?);
        }
        Ok(all)
    }

    fn breaches_of(&self, terms: &mut Terms, theory: &Theory, body: Term) -> Result<IndexSet<Example>, Halt> {
        let program = theory.program_for(terms, &self.task.background, &self.task.examples);
        let mut judge = Judge::new(&program, &self.budget, Tabling::AsNeeded);
        let mut found = IndexSet::default();
        let mut run = |terms: &mut Terms, body, context: &Example| {
            judge.ask(terms, context, |terms: &mut Terms, prover: &mut Prover| {
                self.gather(terms, prover, body, context, &mut found)
            })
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

    /// Gives a clause that breaks a constraint the rest of that as an exception. If the rest calls a target
    /// too, the clause is dropped and returned.
    fn mend(&self, terms: &mut Terms, theory: &mut Theory) -> Result<Vec<Clause>, Halt> {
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
