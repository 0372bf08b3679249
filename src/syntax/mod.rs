//! Reading and printing Prolog. Where ISO and SWI-Prolog differ, this follows SWI-Prolog.
//!
//! ```
//! use hornwood::syntax::Source;
//! use hornwood::term::Terms;
//!
//! let mut terms = Terms::new();
//! let source = Source::new("family.pl", "parent(X, Y) :- father(X, Y).  age('Mary Ann', 0x20).");
//! let clauses = source.clauses(&mut terms)?;
//! assert_eq!(clauses[0].display(&terms).to_string(), "parent(A,B) :- father(A,B).");
//! assert_eq!(terms.display(clauses[1].head).to_string(), "age('Mary Ann',32)");
//! # Ok::<(), hornwood::syntax::Diagnostics>(())
//! ```

mod builder;
mod error;
mod lexer;
mod literal;
mod operators;
mod printer;
mod reader;
mod sexpr;
mod source;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all)]
    grammar,
    "/prolog.rs"
);
lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all)]
    sexpr_grammar,
    "/sexpr.rs"
);

pub use error::{Diagnostic, Diagnostics, Location};
pub(crate) use lexer::Dialect;
pub use operators::Operators;
pub use printer::Display;
pub use reader::Reader;
pub(crate) use reader::Statement;
pub(crate) use sexpr::Sexpr;
pub use source::Source;
