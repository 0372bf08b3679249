//! A set of learned or written clauses.

use crate::prove::Program;
use crate::syntax::{Diagnostics, Source};
use crate::term::{Clause, Functor, Symbol, Terms};

/// Clauses that define one or more predicates.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Theory {
    /// The clauses, in order.
    pub clauses: Vec<Clause>,
    /// The predicates that need `:- table` to terminate in SWI-Prolog.
    pub tabled: Vec<Functor>,
}

impl Theory {
    /// Reads clauses and `table` directives. Other directives are skipped.
    pub fn read(terms: &mut Terms, source: &Source) -> Result<Self, Diagnostics> {
        let mut theory = Self::default();
        for (term, offset) in source.terms(terms)? {
            let clause = Clause::from_term(terms, term);
            match terms.parts(clause.head) {
                Some((Symbol::NECK, &[directive])) => {
                    if let Some((Symbol::TABLE, &[names])) = terms.parts(directive) {
                        let names = terms.operands(Symbol::COMMA, names);
                        theory.tabled.extend(names.into_iter().filter_map(|name| terms.as_indicator(name)));
                    }
                }
                Some(_) => theory.clauses.push(clause),
                None => {
                    return Err(source.diagnostic(offset, "a clause starts with a predicate's name").into());
                }
            }
        }
        Ok(theory)
    }

    /// The number of literals, heads included.
    pub fn size(&self) -> usize {
        self.clauses.iter().map(Clause::size).sum()
    }

    /// The theory as Prolog, a directive or a clause to a line.
    pub fn lines(&self, terms: &Terms) -> Vec<String> {
        let directives = self.tabled.iter().map(|&functor| format!(":- table {}.", terms.indicator(functor)));
        directives.chain(self.clauses.iter().map(|clause| clause.display(terms).to_string())).collect()
    }

    /// The background with this theory, ready to answer queries.
    pub fn program(&self, terms: &mut Terms, background: &Program) -> Program {
        let mut program = background.with_clauses(terms, &self.clauses);
        self.tabled.iter().for_each(|&functor| program.table(functor));
        program
    }
}
