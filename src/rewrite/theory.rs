//! Files of rules, equations and queries, in Prolog syntax or the competitions' ARI format.

use std::path::Path;

use super::{Rule, RuleError, ari};
use crate::collections::IndexSet;
use crate::syntax::{Diagnostic, Diagnostics, Operators, Reader, Source};
use crate::term::{Symbol, Term, Terms};

/// What a file states and asks.
#[derive(Clone, Debug, Default)]
pub struct Theory {
    /// Each `lhs -> rhs`, with or without conditions.
    pub rules: Vec<Rule>,
    /// Each `s = t`.
    pub equations: Vec<(Term, Term)>,
    /// Each `?- term`.
    pub queries: Vec<Term>,
    /// The operators in force at the end of the file.
    pub operators: Operators,
}

impl Theory {
    /// Reads ARI if the source's name ends in `.ari`, and Prolog syntax otherwise.
    pub fn read(source: &Source, terms: &mut Terms) -> Result<Self, Diagnostics> {
        let (theory, improper) = Self::read_leniently(source, terms)?;
        improper.map_or(Ok(theory), |error| Err(error.into()))
    }

    /// Like [`Self::read`], but sets aside the rules that can be applied for ever by their very form.
    ///
    /// Those have no conditions, and either a variable as the left side or a variable only on the right.
    /// The termination competition has many. The diagnostic points to the first.
    pub fn read_leniently(
        source: &Source,
        terms: &mut Terms,
    ) -> Result<(Self, Option<Diagnostic>), Diagnostics> {
        let mut reading = Reading { source, theory: Self::default(), improper: None };
        if Path::new(source.name()).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ari"))
        {
            ari::read(source, terms, |terms, rule, offset, names| reading.add(terms, rule, offset, names))?;
        } else {
            let (mut operators, mut errors) = (Operators::default(), Diagnostics::default());
            let mut reader = Reader::new(source, &mut operators);
            while let Some(term) = reader.read(terms) {
                term.and_then(|term| reading.add(terms, term, reader.offset(), &mut reader.variable_names()))
                    .or_else(|error| errors.push(error))?;
            }
            errors.check()?;
            reading.theory.operators = operators;
        }
        Ok((reading.theory, reading.improper))
    }

    /// Reads terms with the theory's operators. A name means the same variable in all of them.
    pub fn parse<const N: usize>(
        &self,
        terms: &mut Terms,
        texts: [&str; N],
    ) -> Result<[Term; N], Diagnostic> {
        let (mut parsed, mut variables) = ([Term::NIL; N], IndexSet::default());
        for (index, text) in texts.into_iter().enumerate() {
            let (source, mut operators) =
                (Source::new(format!("term {}", index + 1), text), self.operators.clone());
            let mut reader = Reader::new(&source, &mut operators);
            let term = reader.read_only(terms)?;
            let number = |name: &str| {
                let unique = if name == "_" { variables.len().to_string() } else { name.into() };
                variables.insert_full(unique).0
            };
            let numbers = Vec::from_iter(reader.variable_names().map(number));
            parsed[index] = terms.map_variables(term, |_, variable| Term::var(numbers[variable]));
        }
        Ok(parsed)
    }

    /// The rules and the equations, all as equations, unless some rule has conditions.
    pub fn as_equations(&self) -> Option<Vec<(Term, Term)>> {
        let rules = self.rules.iter().map(|rule| rule.conditions.is_empty().then_some((rule.lhs, rule.rhs)));
        rules.chain(self.equations.iter().copied().map(Some)).collect()
    }
}

struct Reading<'a> {
    source: &'a Source,
    theory: Theory,
    /// The first rule that was set aside.
    improper: Option<Diagnostic>,
}

impl Reading<'_> {
    /// Adds the statement at `offset`, whose variables have these names.
    fn add(
        &mut self,
        terms: &Terms,
        term: Term,
        offset: usize,
        names: &mut dyn Iterator<Item = &str>,
    ) -> Result<(), Diagnostic> {
        let added = match terms.parts(term) {
            Some((Symbol::QUERY, &[query])) => {
                self.theory.queries.push(query);
                Ok(())
            }
            Some((Symbol::UNIFY, &[left, right])) => {
                self.theory.equations.push((left, right));
                Ok(())
            }
            _ => Rule::from_term(terms, term).map(|rule| self.theory.rules.push(rule)),
        };
        let Err(error) = added else { return Ok(()) };
        let mut diagnostic = || {
            let message = match error {
                RuleError::Shape => {
                    "expected a rule `lhs -> rhs.`, an equation `s = t.` or a query `?- term.`".into()
                }
                RuleError::Unbound(variable) => {
                    format!(
                        "the variable `{}` is not on the left side of this rule",
                        names.nth(variable).unwrap_or("_")
                    )
                }
                _ => error.to_string(),
            };
            self.source.diagnostic(offset, message)
        };
        if !matches!(terms.parts(term), Some((Symbol::ARROW, [_, _]))) {
            return Err(diagnostic());
        }
        self.improper.get_or_insert_with(diagnostic);
        Ok(())
    }
}
