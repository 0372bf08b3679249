//! Files of rules, equations and queries, in Prolog syntax or the competitions' ARI format.

use std::path::Path;

use super::{Rule, RuleError, ari};
use crate::collections::IndexSet;
use crate::syntax::{Diagnostic, Diagnostics, Operators, Reader, Source};
use crate::term::{Symbol, Term, Terms};

/// What a file states and asks.
///
/// Not every file suits every job, so [`Self::rules`] and [`Self::equations`] point to what does not.
#[derive(Clone, Debug, Default)]
pub struct Specification {
    rules: Vec<Rule>,
    equations: Vec<(Term, Term)>,
    queries: Vec<Term>,
    /// The operators in force at the end of the file.
    operators: Operators,
    first_equation: Option<Diagnostic>,
    first_conditional: Option<Diagnostic>,
    /// The first `lhs -> rhs` whose left side is a variable, or lacks one of the right side's.
    first_improper: Option<Diagnostic>,
}

impl Specification {
    /// Reads ARI if the source's name ends in `.ari`, and Prolog syntax otherwise.
    pub fn read(terms: &mut Terms, source: &Source) -> Result<Self, Diagnostics> {
        let mut this = Self::default();
        let extension = Path::new(source.name()).extension().unwrap_or_default();
        if extension.eq_ignore_ascii_case("ari") {
            ari::read(source, terms, |terms, rule, offset, names| {
                this.add(terms, rule, source, offset, names)
            })?;
            return Ok(this);
        }
        let (mut operators, mut errors) = (Operators::default(), Diagnostics::default());
        let mut reader = Reader::new(source, &mut operators);
        while let Some(term) = reader.read(terms) {
            term.and_then(|term| {
                this.add(terms, term, source, reader.offset(), &mut reader.variable_names())
            })
            .or_else(|error| errors.push(error))?;
        }
        errors.check()?;
        Ok(Self { operators, ..this })
    }

    /// Each `lhs -> rhs`, with or without conditions. It is an error if there are equations too.
    pub fn rules(&self) -> Result<&[Rule], Diagnostic> {
        match self.first_improper.as_ref().or(self.first_equation.as_ref()) {
            Some(error) => Err(error.clone()),
            None => Ok(&self.rules),
        }
    }

    /// The sides of each rule and of each `s = t`. It is an error if a rule has conditions.
    pub fn equations(&self) -> Result<Vec<(Term, Term)>, Diagnostic> {
        match self.first_improper.as_ref().or(self.first_conditional.as_ref()) {
            Some(error) => Err(error.clone()),
            None => {
                Ok(self.rules.iter().map(|rule| (rule.lhs, rule.rhs)).chain(self.equations.clone()).collect())
            }
        }
    }

    /// Each `?- term`.
    pub fn queries(&self) -> &[Term] {
        &self.queries
    }

    /// Whether there is no rule and no equation.
    pub fn is_empty(&self) -> bool {
        self.rules.is_empty() && self.equations.is_empty() && self.first_improper.is_none()
    }

    /// The rules, whatever else the file holds.
    pub(super) fn proper_rules(&self) -> &[Rule] {
        &self.rules
    }

    pub(super) fn improper_rule(&self) -> Option<&Diagnostic> {
        self.first_improper.as_ref()
    }

    /// Reads terms with the file's operators. A name means the same variable in all of them.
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

    /// Adds the statement at `offset`, whose variables have these names.
    fn add(
        &mut self,
        terms: &Terms,
        statement: Term,
        source: &Source,
        offset: usize,
        names: &mut dyn Iterator<Item = &str>,
    ) -> Result<(), Diagnostic> {
        let here = |message: &str| source.diagnostic(offset, message);
        let mut explain = |error| match error {
            RuleError::Shape => {
                here("expected a rule `lhs -> rhs.`, an equation `s = t.` or a query `?- term.`")
            }
            RuleError::Unbound(variable) => {
                let name = names.nth(variable).unwrap_or("_");
                here(&format!("the variable `{name}` is not on the left side of this rule"))
            }
            _ => here(&error.to_string()),
        };
        match terms.parts(statement) {
            Some((Symbol::QUERY, &[query])) => self.queries.push(query),
            Some((Symbol::UNIFY, &[left, right])) => {
                let advice =
                    "an equation has no direction; write `->` for `=`, or complete the equations first";
                self.first_equation.get_or_insert_with(|| here(advice));
                self.equations.push((left, right));
            }
            parts => match Rule::from_term(terms, statement) {
                Ok(rule) => {
                    if !rule.conditions.is_empty() {
                        self.first_conditional
                            .get_or_insert_with(|| here("conditional rules cannot be completed"));
                    }
                    self.rules.push(rule);
                }
                Err(error) if matches!(parts, Some((Symbol::ARROW, [_, _]))) => {
                    self.first_improper.get_or_insert_with(|| explain(error));
                }
                Err(error) => return Err(explain(error)),
            },
        }
        Ok(())
    }
}
