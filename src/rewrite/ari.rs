//! The ARI format of the termination and confluence competitions, for plain first-order systems.

use crate::collections::{HashMap, IndexSet};
use crate::syntax::{Diagnostic, Sexpr, Source};
use crate::term::{Symbol, Term, Terms};

/// Gives `add` each rule as the term `lhs -> rhs`, with its offset and the names of its variables.
pub(super) fn read(
    source: &Source,
    terms: &mut Terms,
    mut add: impl FnMut(&Terms, Term, usize, &mut dyn Iterator<Item = &str>) -> Result<(), Diagnostic>,
) -> Result<(), Diagnostic> {
    let items = source.sexprs()?;
    if items.is_empty() {
        return Err(Diagnostic::about(
            source.name(),
            "the file is empty; it should start with `(format TRS)`",
        ));
    }
    let mut reader = Reader { source, arities: HashMap::default(), variables: IndexSet::default() };
    let mut sides = vec![];
    for item in &items {
        let fault = |message: &str| Err(source.diagnostic(item.offset(), message));
        let (keyword, rest) = item.list().and_then(<[_]>::split_first).unwrap_or((item, &[]));
        match (keyword.word(), rest) {
            (Some("meta-info"), _) => {}
            (Some("format"), [format]) if format.word() == Some("TRS") => {}
            (Some("format"), _) => return fault("only `(format TRS)` is supported"),
            (Some("fun"), [Sexpr::Word { text: name, .. }, Sexpr::Word { text: arity, .. }]) => {
                let Ok(arity) = arity.parse() else { return fault("an arity is a whole number") };
                if reader.arities.insert(*name, arity).is_some_and(|earlier| earlier != arity) {
                    return fault(&format!("`{name}` is already declared with another arity"));
                }
            }
            (Some("rule"), [lhs, rhs]) => sides.push((item.offset(), lhs, rhs)),
            _ => return fault("expected `(format TRS)`, `(fun NAME ARITY)` or `(rule LHS RHS)`"),
        }
    }
    sides.into_iter().try_for_each(|(offset, lhs, rhs)| {
        reader.variables.clear();
        let sides = [reader.term(terms, lhs)?, reader.term(terms, rhs)?];
        let rule = terms.compound(Symbol::ARROW, &sides);
        add(terms, rule, offset, &mut reader.variables.iter().copied())
    })
}

struct Reader<'s> {
    source: &'s Source,
    arities: HashMap<&'s str, usize>,
    /// The variables of the current rule.
    variables: IndexSet<&'s str>,
}

impl<'s> Reader<'s> {
    fn term(&mut self, terms: &mut Terms, sexpr: &Sexpr<'s>) -> Result<Term, Diagnostic> {
        let fault = |message| Err(self.source.diagnostic(sexpr.offset(), message));
        let (root, args) = sexpr.list().and_then(<[_]>::split_first).unwrap_or((sexpr, &[]));
        let Some(name) = root.word() else { return fault("a term starts with a name".into()) };
        let numeral = name.parse::<i64>().ok().filter(|value| value.to_string() == name);
        match (self.arities.get(name), numeral) {
            (None, _) if sexpr.word().is_some() => Ok(Term::var(self.variables.insert_full(name).0)),
            (None, _) => fault(format!("`{name}` is not declared; add `(fun {name} {})`", args.len())),
            (Some(&arity), _) if arity != args.len() => {
                fault(format!("`{name}` is declared with arity {arity}, but has {} here", args.len()))
            }
            // A numeral is the same constant as in Prolog syntax, so that a query can name it.
            (Some(0), Some(value)) => Ok(terms.int(value)),
            _ => {
                let args: Vec<_> = args.iter().map(|arg| self.term(terms, arg)).collect::<Result<_, _>>()?;
                let name = terms.symbol(name);
                Ok(terms.compound(name, &args))
            }
        }
    }
}
