//! Reading PDDL: typed STRIPS with constants, negation, equality and action costs.

mod domain;
mod problem;

use std::fmt::Display;

use super::domain::{Domain, TypedObjects};
use crate::syntax::{Diagnostic, Sexpr, Source};

type Result<T> = std::result::Result<T, Diagnostic>;

/// The feature that a keyword belongs to, if it is one that this reader lacks.
fn unsupported(keyword: &str) -> Option<&'static str> {
    Some(match keyword {
        "or" | "imply" => "disjunctive conditions",
        "forall" | "exists" => "quantifiers",
        "when" => "conditional effects",
        "either" => "union types",
        "<" | ">" | "<=" | ">=" | "+" | "-" | "*" | "/" => "numeric fluents",
        "increase" | "decrease" | "assign" | "scale-up" | "scale-down" => "numeric fluents",
        "probabilistic" | "oneof" => "uncertain effects",
        "preference" | ":constraints" => "preferences and constraints",
        ":derived" | ":axiom" => "derived predicates",
        ":durative-action" | ":process" | ":event" => "temporal actions",
        _ => return None,
    })
}

/// A file being read. PDDL ignores case, so the words come from a copy in lower case.
struct File<'s> {
    original: &'s Source,
    lower: Source,
}

/// An entry of a list such as `a b - t c`.
struct Typed<'a, 's> {
    name: &'s str,
    at: &'a Sexpr<'s>,
    kind: Option<&'a Sexpr<'s>>,
}

impl<'f> File<'f> {
    fn new(original: &'f Source) -> Self {
        Self { original, lower: Source::new(original.name(), original.text().to_ascii_lowercase()) }
    }

    fn error(&self, at: &Sexpr, message: impl Display) -> Diagnostic {
        self.original.diagnostic(at.offset(), message.to_string())
    }

    /// The error for a form that starts with `keyword` where it has no meaning.
    fn refuse(&self, at: &Sexpr, keyword: &str, otherwise: impl Display) -> Diagnostic {
        match unsupported(keyword) {
            Some(feature) => self.error(at, format!("{feature} (`{keyword}`) are not supported")),
            None => self.error(at, otherwise),
        }
    }

    fn word<'s>(&self, item: &Sexpr<'s>) -> Result<&'s str> {
        item.word().ok_or_else(|| {
            let keyword = item.list().and_then(<[_]>::first).and_then(Sexpr::word).unwrap_or_default();
            self.refuse(item, keyword, "a name is expected here, not a list")
        })
    }

    fn list<'a, 's>(&self, item: &'a Sexpr<'s>) -> Result<&'a [Sexpr<'s>]> {
        item.list().ok_or_else(|| self.error(item, "a list in brackets is expected here"))
    }

    /// The first word of a list, and the rest.
    fn form<'a, 's>(&self, item: &'a Sexpr<'s>) -> Result<(&'s str, &'a [Sexpr<'s>])> {
        let (first, rest) =
            self.list(item)?.split_first().ok_or_else(|| self.error(item, "this list is empty"))?;
        Ok((self.word(first)?, rest))
    }

    /// The sections of `(define (KIND name) sections…)`.
    fn sections<'a, 's>(&self, items: &'a [Sexpr<'s>], kind: &str) -> Result<&'a [Sexpr<'s>]> {
        let expected = format!("`(define ({kind} NAME) …)` is expected");
        match items {
            [] => Err(self.original.diagnostic(0, expected)),
            [definition] => match self.form(definition) {
                Ok(("define", [name, sections @ ..])) if self.form(name)?.0 == kind => Ok(sections),
                _ => Err(self.error(definition, expected)),
            },
            [_, extra, ..] => Err(self.error(extra, "this lies outside the definition; check the brackets")),
        }
    }

    fn typed<'a, 's>(&self, items: &'a [Sexpr<'s>]) -> Result<Vec<Typed<'a, 's>>> {
        let (mut names, mut untyped, mut items) = (Vec::<Typed>::new(), 0, items.iter());
        while let Some(item) = items.next() {
            match self.word(item)? {
                "-" => {
                    let kind = items.next().ok_or_else(|| self.error(item, "a type must follow `-`"))?;
                    names[untyped..].iter_mut().for_each(|name| name.kind = Some(kind));
                    untyped = names.len();
                }
                name => names.push(Typed { name, at: item, kind: None }),
            }
        }
        Ok(names)
    }

    /// A declared type. Every object has the type `object`, so that one is none.
    fn kind(&self, domain: &Domain, item: Option<&Sexpr>) -> Result<Option<usize>> {
        let Some(item) = item.filter(|item| item.word() != Some("object")) else { return Ok(None) };
        domain.find_type(self.word(item)?).map(Some).map_err(|cause| self.error(item, cause))
    }

    /// `objects`, and then those of a typed list.
    fn objects(&self, domain: &Domain, mut objects: TypedObjects, items: &[Sexpr]) -> Result<TypedObjects> {
        for Typed { name, at, kind } in self.typed(items)? {
            let kind = self.kind(domain, kind)?;
            if *objects.entry(name.into()).or_insert(kind) != kind {
                return Err(self.error(at, format!("`{name}` is declared with two types")));
            }
        }
        Ok(objects)
    }

    /// The parts of a conjunction, each with its sign.
    fn conjuncts<'a, 's>(&self, formula: &'a Sexpr<'s>) -> Result<Vec<(bool, &'a Sexpr<'s>)>> {
        let (mut parts, mut pending) = (vec![], vec![(true, formula)]);
        while let Some((sign, item)) = pending.pop() {
            if self.list(item)?.is_empty() {
                continue;
            }
            match self.form(item)? {
                ("and", items) if sign => pending.extend(items.iter().rev().map(|item| (true, item))),
                ("and", _) => return Err(self.error(item, "negated conjunctions are not supported")),
                ("not", [item]) => pending.push((!sign, item)),
                _ => parts.push((sign, item)),
            }
        }
        Ok(parts)
    }

    /// The predicate and arguments of an atom.
    fn atom<'a, 's>(&self, domain: &Domain, item: &'a Sexpr<'s>) -> Result<(usize, &'a [Sexpr<'s>])> {
        let (name, args) = self.form(item)?;
        if name == "=" && args.iter().any(|arg| arg.list().is_some()) {
            return Err(self.error(item, "numeric fluents (`=`) are not supported"));
        }
        Ok((domain.find_predicate(name, args.len()).map_err(|cause| self.refuse(item, name, cause))?, args))
    }

    /// The function and arguments of a term that gives a cost.
    fn function<'a, 's>(&self, domain: &Domain, item: &'a Sexpr<'s>) -> Result<(usize, &'a [Sexpr<'s>])> {
        let (name, args) = self.form(item)?;
        let found = domain.functions.get_index_of(&(name.to_owned(), args.len()));
        let missing =
            || self.refuse(item, name, format!("the domain has no function `{name}` of this arity"));
        Ok((found.ok_or_else(missing)?, args))
    }

    fn cost(&self, item: &Sexpr) -> Result<f64> {
        let cost = self.word(item)?.parse().ok().filter(|cost: &f64| cost.is_finite() && *cost >= 0.0);
        cost.ok_or_else(|| self.error(item, "a cost must be a number, zero or more"))
    }

    fn is_total_cost(&self, item: &Sexpr) -> bool {
        matches!(item.list(), Some([name]) if name.word() == Some("total-cost"))
    }
}
