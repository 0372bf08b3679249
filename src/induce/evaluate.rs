//! Running a theory on examples.

use super::judge::{Judge, Tabling};
use super::{Evaluation, Theory};
use crate::collections::HashMap;
use crate::prove::{Halt, Program, Prover, goals};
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
        let mut judge = Judge::new(&program, budget, Tabling::AsNeeded);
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
        let mut scorer = Scorer::new(terms, self, background);
        let program = self.program_for(terms, background, examples);
        if scorer.targets.values().any(|target| target.clauses.len() > MANY_CLAUSES) {
            scorer.extension = self.extension(terms, &program, examples, budget);
        }
        let credits = scorer.credits(terms, self);
        let program = program.with_clauses(terms, &credits);
        let mut judge = Judge::new(&program, budget, Tabling::AsNeeded);
        let mut evaluation =
            Evaluation { coverage: vec![(0, 0); self.clauses.len()], ..Evaluation::default() };
        for (position, example) in examples.iter().enumerate() {
            let mut clauses = Clauses::new();
            let held = match unproved.get(position) {
                Some(true) => Ok(false),
                _ => scorer.prove(terms, &mut judge, example, &mut clauses),
            };
            match &held {
                Err(Halt::Unknown(Unknown::Interrupted(interrupt))) => return Err(*interrupt),
                Err(halt) => evaluation.faults.record(terms, halt, example.atom),
                Ok(_) => {}
            }
            let proved = held == Ok(true);
            evaluation.confusion.record(example.positive, proved);
            evaluation.wrong.extend((proved != example.positive).then_some(position));
            for at in clauses {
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

/// A predicate that a theory defines.
struct Target {
    clauses: Clauses,
    /// Whether it holds just when one of them does: the background has no clause for it, and none has a cut.
    is_union: bool,
}

/// Finds which clauses prove an example.
struct Scorer {
    targets: HashMap<Option<Functor>, Target>,
    /// The name of `credit(Head, Position)`, which runs each clause apart.
    credit: Symbol,
    extension: Option<HashMap<Term, Clauses>>,
}

impl Scorer {
    fn new(terms: &mut Terms, theory: &Theory, background: &Program) -> Self {
        let mut targets: HashMap<_, Target> = HashMap::default();
        for (at, clause) in theory.clauses.iter().enumerate() {
            let functor = terms.functor(clause.head);
            let is_union = functor.is_some_and(|functor| !background.has_clauses(functor));
            let target = targets.entry(functor).or_insert(Target { clauses: Clauses::new(), is_union });
            target.clauses.push(at);
            target.is_union &=
                clause.body.iter().all(|&goal| !goals(terms, goal).contains(&Term::atom(Symbol::CUT)));
        }
        Self { targets, credit: terms.symbol("$credit"), extension: None }
    }

    fn credits(&self, terms: &mut Terms, theory: &Theory) -> Vec<Clause> {
        let credit = |(clause, at): (&Clause, _)| {
            let (head, body) = ([clause.head, terms.int(at)], terms.conjunction(&clause.body));
            let once = terms.compound(Symbol::ARROW, &[body, Term::atom(Symbol::TRUE)]);
            Clause { head: terms.compound(self.credit, &head), body: vec![once] }
        };
        theory.clauses.iter().zip(0..).map(credit).collect()
    }

    /// Whether the example is proved and, if so, by which `clauses`.
    fn prove(
        &self,
        terms: &mut Terms,
        judge: &mut Judge,
        example: &Example,
        clauses: &mut Clauses,
    ) -> Result<bool, Halt> {
        let Some(target) = self.targets.get(&terms.functor(example.atom)) else {
            return judge.holds(terms, example.atom, example);
        };
        let is_union = target.is_union
            && !example.facts.iter().any(|&fact| terms.functor(fact) == terms.functor(example.atom));
        let alone = is_union && target.clauses.len() == 1 && self.extension.is_none();
        if (alone || !is_union) && !judge.holds(terms, example.atom, example)? {
            return Ok(false);
        }
        match &self.extension {
            _ if alone => clauses.clone_from(&target.clauses),
            Some(atoms) => clauses.extend(atoms.get(&example.atom).into_iter().flatten().copied()),
            None => {
                let goal = terms.compound(self.credit, &[example.atom, Term::var(0)]);
                let listed = judge.ask(terms, example, |terms: &mut Terms, prover: &mut Prover| {
                    clauses.clear();
                    prover.start(terms, goal);
                    while let Some(answer) = prover.next_answer(terms)? {
                        clauses.extend(terms.as_int(terms.args(answer)[1]).map(|at| at as usize));
                    }
                    Ok(())
                });
                // As in Prolog, a fault in a later clause does not undo a proof.
                if is_union && clauses.is_empty() {
                    listed?;
                }
            }
        }
        Ok(!is_union || !clauses.is_empty())
    }
}
