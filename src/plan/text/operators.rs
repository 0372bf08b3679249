//! Reading the operators of a [`World`](crate::plan::World).

use std::sync::Arc;

use super::read::{Reader, are_first_variables};
use super::{Malformed, Result};
use crate::plan::bits::MAX_WIDTH;
use crate::plan::domain::{Domain, Operator};
use crate::plan::literal::Literal;
use crate::syntax::{Diagnostics, Source};
use crate::term::{Term, Terms};

impl Domain {
    /// Reads facts `action(Head, Preconditions, Effects)`. Their atoms declare the predicates and constants.
    pub(in crate::plan) fn from_prolog(source: &Source) -> Result<Arc<Self>, Diagnostics> {
        let (mut terms, mut domain) = (Terms::new(), Self::new());
        for (term, offset) in source.terms(&mut terms)? {
            domain
                .read_operator(&terms, term)
                .map_err(|cause| source.diagnostic(offset, cause.to_string()))?;
        }
        Ok(Arc::new(domain))
    }

    fn read_operator(&mut self, terms: &Terms, term: Term) -> Result<()> {
        let ("action", &[head, preconditions, effects]) = parts(terms, term)? else {
            return Err(Malformed::Operator);
        };
        let ((name, parameters), arity) = (parts(terms, head)?, terms.variable_bound(term));
        if arity > MAX_WIDTH || parameters.len() != arity || !are_first_variables(parameters) {
            return Err(Malformed::OperatorHead);
        }
        let mut literals = |list| {
            let items = terms.as_list(list).ok_or(Malformed::Operator)?;
            items.into_iter().map(|item| self.declare_literal(terms, item)).collect::<Result<_>>()
        };
        let (preconditions, effects) = (literals(preconditions)?, literals(effects)?);
        Ok(self.add_operator(name, Operator { arity, preconditions, effects, cost: vec![] })?)
    }

    fn declare_literal(&mut self, terms: &Terms, term: Term) -> Result<Literal> {
        let (name, args) = match parts(terms, term)? {
            ("\\+", &[atom]) => parts(terms, atom)?,
            atom => atom,
        };
        if name != "\\=" {
            self.declare_predicate(name, vec![None; args.len()]);
        }
        self.constants.extend(args.iter().filter_map(|arg| Some((terms.name(arg.as_atom()?).into(), None))));
        Reader { terms, domain: self, graphs: &[] }.literal(term)
    }
}

fn parts(terms: &Terms, term: Term) -> Result<(&str, &[Term])> {
    terms.parts(term).map(|(name, args)| (terms.name(name), args)).ok_or(Malformed::Operator)
}
