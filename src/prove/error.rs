//! The ways in which a proof ends without an answer.

use super::heap::{Cell, Heap};
use crate::term::{Functor, Number, Symbol, Term, Terms};
use crate::{Interrupt, Unknown};

/// The most characters of a term in a message.
const SHOWN: usize = 200;

/// Why a proof gave no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Halt {
    /// Steps, memory or time ran out. `catch/3` does not catch this.
    #[error(transparent)]
    Unknown(#[from] Unknown),
    /// A goal raised an error, which nothing caught.
    #[error("{message}")]
    Error {
        /// The term thrown, as `catch/3` would see it.
        ball: Term,
        /// The error and its goal, in words.
        message: String,
    },
}

impl From<Interrupt> for Halt {
    fn from(interrupt: Interrupt) -> Self {
        Self::Unknown(interrupt.into())
    }
}

/// What an instruction or a built-in raises.
#[derive(Clone, Copy, Debug)]
pub enum Raise {
    Unbound,
    Type(&'static str, Cell),
    Domain(&'static str, Cell),
    /// A type error in a value that arithmetic worked out.
    Operand(&'static str, Number),
    Evaluable(Functor),
    Evaluation(&'static str),
    NoNumber,
    Undefined(Functor),
    Static(Functor),
    /// A tabled predicate reached its own incomplete table through a cut, a negation or `findall/3`.
    Unstratified(Functor),
    Thrown(Cell),
    Unknown(Unknown),
}

impl From<Unknown> for Raise {
    fn from(unknown: Unknown) -> Self {
        Self::Unknown(unknown)
    }
}

impl Raise {
    pub fn expected(kind: &'static str, found: Cell) -> Self {
        if found.is_ref() { Self::Unbound } else { Self::Type(kind, found) }
    }

    /// The term to throw, which is ISO's `error(Formal, _)` for an error of the machine's own.
    #[cold]
    pub fn ball(self, heap: &mut Heap, terms: &mut Terms) -> Result<Cell, Unknown> {
        let mut indicator = |Functor { name, arity }| {
            Some(heap.compound(Symbol::SLASH, &[Cell::atom(name), Cell::count(arity)]))
        };
        let (name, words, culprit): (_, &[&str], _) = match self {
            Self::Unknown(unknown) => return Err(unknown),
            Self::Thrown(ball) => return Ok(ball),
            Self::Unbound => ("instantiation_error", &[], None),
            Self::Type(kind, culprit) => ("type_error", &[kind], Some(culprit)),
            Self::Domain(kind, culprit) => ("domain_error", &[kind], Some(culprit)),
            Self::Operand(kind, culprit) => ("type_error", &[kind], Some(Cell::number(terms, culprit))),
            Self::Evaluable(functor) => ("type_error", &["evaluable"], indicator(functor)),
            Self::Evaluation(kind) => ("evaluation_error", &[kind], None),
            Self::NoNumber => ("syntax_error", &["illegal_number"], None),
            Self::Undefined(functor) => ("existence_error", &["procedure"], indicator(functor)),
            Self::Static(functor) => {
                ("permission_error", &["modify", "static_procedure"], indicator(functor))
            }
            Self::Unstratified(functor) => {
                ("permission_error", &["prune", "incomplete_table"], indicator(functor))
            }
        };
        let args: Vec<_> = words
            .iter()
            .map(|&word| if word == "[]" { Cell::NIL } else { Cell::atom(terms.symbol(word)) })
            .chain(culprit)
            .collect();
        let args = [heap.compound(terms.symbol(name), &args), heap.variable()];
        Ok(heap.compound(terms.symbol("error"), &args))
    }
}

/// A term in a message, where a predicate is `name/arity` with no spaces.
pub fn show(terms: &Terms, term: Term) -> String {
    terms
        .as_indicator(term)
        .map_or_else(|| terms.display(term).abridged(SHOWN), |functor| terms.indicator(functor))
}

/// A thrown term in words.
pub fn describe(terms: &Terms, ball: Term) -> String {
    let show = |term| show(terms, term);
    let formal = match terms.parts(ball) {
        Some((name, &[formal, _])) if terms.name(name) == "error" => terms.parts(formal),
        _ => None,
    };
    let word = |term: Term| term.as_atom().map_or("", |name| terms.name(name));
    match formal.map_or(("", &[][..]), |(name, args)| (terms.name(name), args)) {
        ("instantiation_error", []) => "an argument is unbound".into(),
        ("type_error", &[kind, found]) => format!("type error: {} expected, not {}", show(kind), show(found)),
        ("domain_error", &[kind, found]) => {
            format!("domain error: {} expected, not {}", show(kind), show(found))
        }
        ("evaluation_error", &[kind]) => format!("arithmetic error: {}", show(kind)),
        ("existence_error", &[_, missing]) => format!("{} is not defined", show(missing)),
        ("permission_error", &[_, kind, predicate]) if word(kind) == "static_procedure" => {
            format!("{} cannot be changed, since it is not declared dynamic", show(predicate))
        }
        ("permission_error", &[_, kind, predicate]) if word(kind) == "incomplete_table" => {
            format!(
                "{} is tabled, and depends on itself through a negation, a cut or findall/3",
                show(predicate)
            )
        }
        _ => format!("{} was thrown", show(ball)),
    }
}
