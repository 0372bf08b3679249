//! Symbols, terms, substitutions and clauses.
//!
//! A [`Term`] is a four-byte handle into a [`Terms`] store, which keeps one copy of each term. Two terms
//! of one store are therefore equal exactly when their handles are. Variables are numbered, and are local
//! to the clause or pattern that holds them.
//!
//! ```
//! use hornwood::term::{Term, Terms, View};
//!
//! let mut terms = Terms::new();
//! let father = terms.symbol("father");
//! let john = terms.atom("john");
//! let literal = terms.compound(father, &[john, Term::var(0)]);
//! assert_eq!(terms.parse("father(john, Child)")?, literal);
//! assert_eq!(terms.view(literal), View::Compound(father, &[john, Term::var(0)]));
//! # Ok::<(), hornwood::syntax::Diagnostics>(())
//! ```

mod clause;
mod number;
mod store;
mod substitution;
mod symbol;
mod walk;

pub use clause::Clause;
pub use number::Number;
pub use store::{Functor, Term, Terms, View};
pub use substitution::Substitution;
pub use symbol::Symbol;
pub(crate) use walk::Unfolded;
