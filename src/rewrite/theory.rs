//! Files of rules, equations and queries, in Prolog syntax or the competitions' ARI format.

use std::path::Path;

use super::{Rule, RuleError, ari};
use crate::syntax::{Diagnostics, Operators, Reader, Source};
use crate::term::{Symbol, Term, Terms};

/// What a file states and asks.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Theory {
    /// Each `lhs -> rhs`, with or without conditions.
    pub rules: Vec<Rule>,
    /// Each `s = t`.
    pub equations: Vec<(Term, Term)>,
    /// Each `?- term`.
    pub queries: Vec<Term>,
}

impl Theory {
    /// Reads ARI if the source's name ends in `.ari`, and Prolog syntax otherwise.
    pub fn read(source: &Source, terms: &mut Terms) -> Result<Self, Diagnostics> {
        if Path::new(source.name()).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ari"))
        {
            return Ok(Self { rules: ari::read(source, terms)?, ..Self::default() });
        }
        let mut operators = Operators::default();
        let mut reader = Reader::new(source, &mut operators);
        let (mut theory, mut errors) = (Self::default(), Diagnostics::default());
        while let Some(term) = reader.read(terms) {
            let added = term.and_then(|term| {
                let added = theory.add(terms, term);
                added.map_err(|error| {
                    source.diagnostic(reader.offset(), explain(error, reader.variable_names()))
                })
            });
            added.or_else(|error| errors.push(error))?;
        }
        errors.check().map(|()| theory)
    }

    fn add(&mut self, terms: &Terms, term: Term) -> Result<(), RuleError> {
        match terms.parts(term) {
            Some((Symbol::QUERY, &[query])) => self.queries.push(query),
            Some((Symbol::UNIFY, &[left, right])) => self.equations.push((left, right)),
            _ => self.rules.push(Rule::from_term(terms, term)?),
        }
        Ok(())
    }
}

/// The message for a bad rule whose variables have these names.
pub(super) fn explain<'a>(error: RuleError, names: impl IntoIterator<Item = &'a str>) -> String {
    match error {
        RuleError::Shape => {
            "expected a rule `lhs -> rhs.`, an equation `s = t.` or a query `?- term.`".into()
        }
        RuleError::Unbound(variable) => {
            let name = names.into_iter().nth(variable).unwrap_or("_");
            format!("the variable `{name}` is not on the left side of this rule")
        }
        _ => error.to_string(),
    }
}
