//! Examples, and reading them from `pos/1` and `neg/1`.

use crate::prove::{Halt, Program, Prover, is_protected};
use crate::term::{Clause, Functor, Term, Terms};
use crate::{Budget, Deadline};

/// A ground atom that the learned rules should, or should not, prove.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Example {
    /// The atom.
    pub atom: Term,
    /// Whether it is true.
    pub positive: bool,
    /// Ground facts that hold for this example alone.
    pub facts: Vec<Term>,
}

impl Example {
    /// An example from `Atom` or `Atom :- Facts`. Each variable stands for an individual of its own.
    pub fn new(terms: &mut Terms, term: Term, positive: bool) -> Self {
        let term = if term.is_ground() { term } else { terms.freeze(term) };
        let Clause { head: atom, body: facts } = Clause::from_term(terms, term);
        Self { atom, positive, facts }
    }

    /// The background with this example's own facts.
    pub(crate) fn context(&self, terms: &mut Terms, background: &Program) -> Program {
        let facts: Vec<_> = self.facts.iter().map(|&head| Clause { head, body: vec![] }).collect();
        background.with_clauses(terms, &facts)
    }

    /// Checks what a file gives as an example.
    pub(super) fn check(terms: &Terms, term: Term) -> Result<(), String> {
        let clause = Clause::from_term(terms, term);
        if clause.body.is_empty() && !term.is_ground() {
            return Err("an example has no variables; lower or quote a capitalised name".into());
        }
        let is_atom = |&literal: &Term| {
            terms.parts(literal).is_some_and(|(name, args)| !is_protected(terms.name(name), args.len()))
        };
        let plain = is_atom(&clause.head) && clause.body.iter().all(is_atom);
        plain
            .then_some(())
            .ok_or("an example is `Atom` or `(Atom :- Fact, Fact, …)`, with no built-in goal".into())
    }
}

/// `pos/1` and `neg/1`, with the label that each gives.
pub(super) fn labels(terms: &mut Terms) -> [(Functor, bool); 2] {
    [("pos", true), ("neg", false)]
        .map(|(name, positive)| (Functor { name: terms.symbol(name), arity: 1 }, positive))
}

/// Takes the examples out of a program, so that no learned rule can look at a label.
///
/// They may be defined by rules. An answer such as `pos(p1)` names no relation, and stays as background.
pub(super) fn extract(
    terms: &mut Terms,
    program: &mut Program,
    deadline: &Deadline,
) -> Result<Vec<Example>, Halt> {
    let (mut examples, mut others) = (vec![], vec![]);
    let labels = labels(terms);
    for (functor, positive) in labels.into_iter().filter(|&(functor, _)| program.has_clauses(functor)) {
        let values = match program.facts(functor) {
            Some(facts) => facts.rows().map(|row| row[0]).collect(),
            None => {
                let goal = terms.most_general(functor);
                let answers =
                    Prover::new(program, &Budget::default().until(deadline)).answers(terms, goal)?;
                Vec::from_iter(answers.into_iter().map(|answer| terms.args(answer)[0]))
            }
        };
        for value in values {
            if value.is_compound() {
                examples.push(Example::new(terms, value, positive));
            } else {
                others.push(Clause { head: terms.compound(functor.name, &[value]), body: vec![] });
            }
        }
    }
    if !examples.is_empty() {
        labels.iter().for_each(|&(functor, _)| program.clear(functor));
        *program = program.with_clauses(terms, &others);
    }
    Ok(examples)
}
