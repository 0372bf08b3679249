//! Running a theory on examples.

use super::judge::Judge;
use super::{Evaluation, Theory};
use crate::collections::{HashMap, IndexMap};
use crate::prove::{Halt, Program, Prover};
use crate::task::Example;
use crate::term::{Clause, Functor, Symbol, Term, Terms};
use crate::{Budget, Interrupt, Unknown};

/// With more clauses than this for one target, running each once may beat trying them all on each example.
const MANY_CLAUSES: usize = 8;

/// The positions of some clauses in a theory.
type Clauses = smallvec::SmallVec<[usize; 2]>;

impl Theory {
    /// Whether each example's atom is proved. Each proof has the whole budget.
    pub fn predict(
        &self,
        terms: &mut Terms,
        background: &Program,
        examples: &[Example],
        budget: &Budget,
    ) -> Result<Vec<bool>, Halt> {
        let program = self.program_for(terms, background, examples);
        let mut judge = Judge::new(&program, budget, false);
        examples.iter().map(|example| judge.holds(terms, example.atom, example)).collect()
    }

    /// Scores the theory. Each proof has the whole budget, and one that gives no answer counts as failed.
    pub fn evaluate(
        &self,
        terms: &mut Terms,
        background: &Program,
        examples: &[Example],
        budget: &Budget,
    ) -> Result<Evaluation, Interrupt> {
        self.evaluate_knowing(terms, background, examples, &[], budget)
    }

    /// As [`Self::evaluate`], but skips the examples that are known to have no proof.
    pub(super) fn evaluate_knowing(
        &self,
        terms: &mut Terms,
        background: &Program,
        examples: &[Example],
        unproved: &[bool],
        budget: &Budget,
    ) -> Result<Evaluation, Interrupt> {
        let mut by_target: IndexMap<_, Clauses> = IndexMap::default();
        for (at, clause) in self.clauses.iter().enumerate() {
            by_target.entry(terms.functor(clause.head)).or_default().push(at);
        }
        let is_all_ours =
            |target: Option<Functor>| target.is_some_and(|target| !background.has_clauses(target));
        let program = self.program_for(terms, background, examples);
        let extension = by_target
            .values()
            .any(|clauses| clauses.len() > MANY_CLAUSES)
            .then(|| self.extension(terms, &program, examples, budget))
            .flatten();
        let credit = terms.symbol("$credit");
        let credits = self.clauses.iter().zip(0..).map(|(clause, at)| {
            let (head, body) = ([clause.head, terms.int(at)], terms.conjunction(&clause.body));
            let once = terms.symbol("once");
            Clause { head: terms.compound(credit, &head), body: vec![terms.compound(once, &[body])] }
        });
        let credits: Vec<_> = credits.collect();
        let program = program.with_clauses(terms, &credits);

        let mut judge = Judge::new(&program, budget, false);
        let mut evaluation =
            Evaluation { coverage: vec![(0, 0); self.clauses.len()], ..Evaluation::default() };
        for (position, example) in examples.iter().enumerate() {
            let target = terms.functor(example.atom);
            let listed =
                extension.as_ref().map(|atoms| atoms.get(&example.atom).cloned().unwrap_or_default());
            let held = match &listed {
                _ if unproved.get(position) == Some(&true) => Ok(false),
                Some(clauses) if is_all_ours(target) => Ok(!clauses.is_empty()),
                _ => judge.holds(terms, example.atom, example),
            };
            match &held {
                Err(Halt::Unknown(Unknown::Interrupted(interrupt))) => return Err(*interrupt),
                Err(halt) => evaluation.faults.record(terms, halt, example.atom),
                Ok(_) => {}
            }
            let proved = held == Ok(true);
            evaluation.confusion.record(example.positive, proved);
            evaluation.wrong.extend((proved != example.positive).then_some(position));
            let Some(own) = by_target.get(&target).filter(|_| proved) else { continue };
            let credited = match listed {
                Some(clauses) => clauses,
                None if own.len() == 1 && is_all_ours(target) && example.facts.is_empty() => own.clone(),
                None => {
                    let (goal, mut clauses) =
                        (terms.compound(credit, &[example.atom, Term::var(0)]), Clauses::new());
                    // A clause that gives no answer ends the count, but an earlier one has proved the example.
                    _ = judge.ask(terms, example, |terms, prover| {
                        prover.start(terms, goal);
                        while let Some(answer) = prover.next_answer(terms)? {
                            clauses.extend(terms.as_int(terms.args(answer)[1]).map(|at| at as usize));
                        }
                        Ok(())
                    });
                    clauses
                }
            };
            for at in credited {
                let (pos, neg) = &mut evaluation.coverage[at];
                *(if example.positive { pos } else { neg }) += 1;
            }
        }
        Ok(evaluation)
    }

    /// The background with this theory, in which the examples' predicates fail if they have no clauses.
    pub(super) fn program_for(
        &self,
        terms: &mut Terms,
        background: &Program,
        examples: &[Example],
    ) -> Program {
        let mut program = self.program(terms, background);
        let targets = examples.iter().filter_map(|example| terms.functor(example.atom));
        targets.for_each(|target| _ = (!program.defines(target)).then(|| program.declare(target)));
        program
    }

    /// Every atom that the theory proves, with the clauses that do, if the theory is Datalog and listing them
    /// takes fewer steps than trying its clauses on each example would.
    fn extension(
        &self,
        terms: &mut Terms,
        program: &Program,
        examples: &[Example],
        budget: &Budget,
    ) -> Option<HashMap<Term, Clauses>> {
        let is_datalog =
            |clause: &Clause| terms.functor(clause.head).is_some_and(|head| program.is_tabular(terms, head));
        if !self.clauses.iter().all(is_datalog) || examples.iter().any(|example| !example.facts.is_empty()) {
            return None;
        }
        let mut steps = (examples.len() * self.clauses.len() / 4) as u64;
        let mut prover = Prover::new(program, &Budget::default().until(&budget.deadline));
        let mut atoms: HashMap<Term, Clauses> = HashMap::default();
        for (at, clause) in self.clauses.iter().enumerate() {
            let goal = [&[terms.compound(Symbol::UNIFY, &[clause.head; 2])], &clause.body[..]].concat();
            let goal = terms.conjunction(&goal);
            prover.set_steps(steps);
            for answer in prover.answers(terms, goal).ok()? {
                let first = terms.operands(Symbol::COMMA, answer)[0];
                let clauses = atoms.entry(terms.args(first)[0]).or_default();
                clauses.extend((clauses.last() != Some(&at)).then_some(at));
            }
            steps = steps.checked_sub(prover.steps_used())?;
        }
        Some(atoms)
    }
}
