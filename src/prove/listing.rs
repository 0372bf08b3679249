//! A goal's answers as text, one at a time.

use super::{Halt, Prover};
use crate::term::{Term, Terms};

/// How to write a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProofFormat {
    /// As [`Proof::to_text`](super::Proof::to_text).
    Text,
    /// As [`Proof::to_dot`](super::Proof::to_dot).
    Dot,
}

/// One answer of a [`Listing`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// The instance of the goal, as a clause that reads back.
    pub text: String,
    /// Its proof, if that was asked for.
    pub proof: Option<String>,
}

/// Why a [`Listing`] ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The goal has no answer.
    NoAnswer,
    /// Every answer was given.
    Complete,
    /// There are more answers than the limit.
    Limit,
    /// It is unknown whether there are more.
    Halted(Halt),
}

/// An iterator over a goal's answers, which finds each as it is asked for and keeps none.
///
/// ```
/// use hornwood::prove::{Ending, Program, Prover};
/// use hornwood::{Budget, term::Terms};
///
/// let mut terms = Terms::new();
/// let (program, goal) = (Program::new(&mut terms), terms.parse("between(1, inf, X)")?);
/// let mut listing = Prover::new(&program, &Budget::default()).list(&mut terms, goal, 2, None);
/// let answers = Vec::from_iter(listing.by_ref().map(|answer| answer.text));
/// assert_eq!(answers, ["between(1,inf,1).", "between(1,inf,2)."]);
/// assert_eq!(listing.ending(), Some(&Ending::Limit));
/// # Ok::<(), hornwood::syntax::Diagnostics>(())
/// ```
#[derive(Debug)]
pub struct Listing<'a> {
    prover: Prover<'a>,
    terms: &'a mut Terms,
    proofs: Option<ProofFormat>,
    limit: usize,
    given: usize,
    ending: Option<Ending>,
}

impl<'a> Prover<'a> {
    /// Lists up to `limit` answers to a goal, with their proofs if a format is given.
    pub fn list(
        self,
        terms: &'a mut Terms,
        goal: Term,
        limit: usize,
        proofs: Option<ProofFormat>,
    ) -> Listing<'a> {
        let mut prover = if proofs.is_some() { self.with_proofs() } else { self };
        prover.start(terms, goal);
        Listing { prover, terms, proofs, limit, given: 0, ending: None }
    }
}

impl Listing<'_> {
    /// Why it ended, once it has.
    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    fn find(&mut self) -> Result<Answer, Ending> {
        let answer = match self.prover.next_answer(self.terms).map_err(Ending::Halted)? {
            None if self.given == 0 => return Err(Ending::NoAnswer),
            None => return Err(Ending::Complete),
            Some(_) if self.given == self.limit => return Err(Ending::Limit),
            Some(answer) => answer,
        };
        self.given += 1;
        let proof = self.proofs.map(|format| {
            let proof = self.prover.proof(self.terms).map_err(Ending::Halted)?;
            Ok(if format == ProofFormat::Dot { proof.to_dot(self.terms) } else { proof.to_text(self.terms) })
        });
        Ok(Answer { proof: proof.transpose()?, text: self.terms.display(answer).with_dot().to_string() })
    }
}

impl Iterator for Listing<'_> {
    type Item = Answer;

    fn next(&mut self) -> Option<Answer> {
        if self.ending.is_some() {
            return None;
        }
        self.find().map_err(|ending| self.ending = Some(ending)).ok()
    }
}
