//! Rules as Prolog text: `Goal, Condition => Steps.`
//!
//! A domain may use any name, so the words of the rule language are told from its predicates by their
//! first argument, which names a literal, an action or a graph and not an object.

mod operators;
mod read;
mod write;

use super::bits::MAX_WIDTH;
use super::domain::{BadOperator, Mismatch};

/// What is wrong with a clause. The reader adds its place.
#[derive(Debug, thiserror::Error)]
enum Malformed {
    #[error(transparent)]
    Mismatch(#[from] Mismatch),
    #[error(transparent)]
    BadOperator(#[from] BadOperator),
    #[error("write a rule as `Goal, Condition => Steps`, and a graph as `Edge :- Body`")]
    Clause,
    #[error("a clause may have at most {MAX_WIDTH} variables and {MAX_WIDTH} tests")]
    TooWide,
    #[error("a variable or a number stands where a name should")]
    Name,
    #[error("`{0}` reads as a subtraction; quote a name that has a hyphen, as in `'pick-up'(X)`")]
    Hyphen(String),
    #[error("`{0}` is neither a variable nor a constant of the domain")]
    Argument(String),
    #[error("a negation may not hold another; use `\\=` for inequality")]
    NestedNegation,
    #[error("`placed` takes a binary predicate and a position, as in `placed(on:1, X)`")]
    Placed,
    #[error("`{name}` is an action; write `do({step})`")]
    BareAction { name: String, step: String },
    #[error("no clause defines the graph `{name}/{arity}`")]
    UnknownGraph { name: String, arity: usize },
    #[error("the head of a graph is `name(Keys…, From, To)`, with distinct variables")]
    GraphHead,
    #[error("a graph's clause takes at most {MAX_WIDTH} literals, and no `path` or `placed`")]
    GraphBody,
    #[error("write an operator as `action(Head, [Preconditions], [Effects])`")]
    Operator,
    #[error("the head must list each variable of its operator once, and at most {MAX_WIDTH}")]
    OperatorHead,
}

type Result<T, E = Malformed> = std::result::Result<T, E>;
