//! Why a theory proves an atom, or why it does not.

use super::Theory;
use crate::Budget;
use crate::prove::{Halt, Program, Proof, Prover};
use crate::task::Example;
use crate::term::{Clause, Substitution, Symbol, Term, Terms};

/// The most atoms shown that hold in place of a goal that fails.
const MAX_INSTEAD: usize = 3;

/// Why a theory proves an atom, or why it does not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Explanation {
    /// It is proved like this.
    Proved(Proof),
    /// Each clause whose head fits it fails.
    Unproved(Vec<Failure>),
}

/// How far a clause gets towards proving an atom.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// The clause's position in the theory.
    pub clause: usize,
    /// An instance of the longest start of its body that holds.
    pub held: Vec<Term>,
    /// The next goal, which fails there and in every other such instance.
    pub failed: Term,
    /// A few true atoms of that goal's predicate, with the same first argument.
    pub instead: Vec<Term>,
}

impl Explanation {
    /// The explanation as Prolog comments.
    pub fn to_text(&self, terms: &Terms) -> String {
        let failures = match self {
            Self::Proved(proof) => return proof.to_text(terms),
            Self::Unproved(failures) if failures.is_empty() => {
                return "% no rule has a head that fits".into();
            }
            Self::Unproved(failures) => failures,
        };
        let list = |goals: &[Term]| {
            Vec::from_iter(goals.iter().map(|&goal| terms.display(goal).to_string())).join(", ")
        };
        let line = |Failure { clause, held, failed, instead }: &Failure| {
            let mut line = format!("% rule {} fails at {}", clause + 1, terms.display(*failed));
            for (words, goals) in [(", after", held), ("; what holds is", instead)] {
                if !goals.is_empty() {
                    line += &format!("{words} {}", list(goals));
                }
            }
            line
        };
        Vec::from_iter(failures.iter().map(line)).join("\n")
    }
}

impl Theory {
    /// Explains each example's atom. Each proof has the whole budget.
    ///
    /// ```
    /// use hornwood::induce::Theory;
    /// use hornwood::{Budget, syntax::Source, task::Task, term::Terms};
    ///
    /// let terms = &mut Terms::new();
    /// let task = Task::read(terms, &Source::new("task", "age(ann, 16). pos(adult(ann))."))?;
    /// let theory = Theory::read(terms, &Source::new("rules", "adult(A) :- age(A, B), B >= 18."))?;
    /// let why = theory.explain(terms, &task.background, &task.examples, &Budget::default()).remove(0)?;
    /// assert_eq!(why.to_text(terms), "% rule 1 fails at 16 >= 18, after age(ann,16)");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn explain(
        &self,
        terms: &mut Terms,
        background: &Program,
        examples: &[Example],
        budget: &Budget,
    ) -> Vec<Result<Explanation, Halt>> {
        let program = self.program_for(terms, background, examples);
        let explain = |example: &Example| {
            budget.deadline.check()?;
            let own = (!example.facts.is_empty()).then(|| example.context(terms, &program));
            let program = own.as_ref().unwrap_or(&program);
            let prover = &mut Prover::new(program, budget).with_proofs();
            if prover.holds(terms, example.atom)? {
                return Ok(Explanation::Proved(prover.proof(terms)?));
            }
            let mut failures = vec![];
            for (at, clause) in self.clauses.iter().enumerate() {
                if let Some((held, failed)) = furthest(terms, prover, clause, example.atom)? {
                    let is_own = terms.functor(failed).is_some_and(|functor| program.has_clauses(functor));
                    let instead = if is_own { alternatives(terms, prover, failed) } else { vec![] };
                    failures.push(Failure { clause: at, held, failed, instead });
                }
            }
            Ok(Explanation::Unproved(failures))
        };
        examples.iter().map(explain).collect()
    }
}

/// The longest start of the clause's body that holds for the atom, and the next goal.
fn furthest(
    terms: &mut Terms,
    prover: &mut Prover,
    clause: &Clause,
    atom: Term,
) -> Result<Option<(Vec<Term>, Term)>, Halt> {
    // The atom's own variables, if it has any, must not be taken for the clause's.
    let whole = clause.to_term(terms);
    let shift = terms.variable_bound(whole);
    let atom = terms.map_variables(atom, |_, number| Term::var(shift + number));
    let fits = terms.compound(Symbol::UNIFY, &[clause.head, atom]);
    for (length, &next) in clause.body.iter().enumerate().rev() {
        // The last unification only brings the next goal's bindings out.
        let goals = [&[fits], &clause.body[..length], &[terms.compound(Symbol::UNIFY, &[next; 2])]].concat();
        let goal = terms.conjunction(&goals);
        prover.start(terms, goal);
        if let Some(answer) = prover.next_answer(terms)? {
            let goals = terms.operands(Symbol::COMMA, answer);
            return Ok(Some((goals[1..goals.len() - 1].into(), terms.args(goals[goals.len() - 1])[0])));
        }
    }
    Ok(None)
}

fn alternatives(terms: &mut Terms, prover: &mut Prover, failed: Term) -> Vec<Term> {
    let (Some(functor), &[first, _, ..]) = (terms.functor(failed), terms.args(failed)) else { return vec![] };
    if !first.is_ground() {
        return vec![];
    }
    let general = terms.most_general(functor);
    let goal = Substitution::from_iter([(0, first)]).apply(terms, general);
    prover.start(terms, goal);
    std::iter::from_fn(|| prover.next_answer(terms).ok().flatten()).take(MAX_INSTEAD).collect()
}
