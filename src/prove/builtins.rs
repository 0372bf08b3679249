//! The built-in predicates that are written in Rust. The others are in `library.pl`.

use std::cmp::Ordering;

use super::arithmetic::evaluate;
use super::bindings::Cell;
use super::{Halt, Prover};
use crate::term::{Functor, Number, Symbol, Term, Terms, View};

/// Why a built-in has no answer.
pub(super) enum Raise {
    Unbound,
    Type(&'static str, Term),
    Evaluation(&'static str),
    Unknown(Functor),
    Thrown(Term),
    Halt(Halt),
}

impl Raise {
    pub fn expected(kind: &'static str, found: Term) -> Self {
        if found.as_var().is_some() { Self::Unbound } else { Self::Type(kind, found) }
    }
}

impl From<Halt> for Raise {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}

type Outcome = Result<bool, Raise>;
/// Gets its arguments dereferenced, and succeeds at most once.
type Native = fn(&mut Prover, &mut Terms, &[Cell]) -> Outcome;

#[derive(Clone, Copy, Debug)]
pub(super) enum Builtin {
    Native(Native),
    Call,
    Findall,
    Catch,
}

#[rustfmt::skip]
const NATIVE: &[(&str, usize, Native)] = &[
    ("fail", 0, |_, _, _| Ok(false)),
    ("throw", 1, |p, t, a| Err(Raise::Thrown(p.bindings.snapshot(t, a[0])?))),
    ("=", 2, |p, t, a| Ok(p.bindings.unify(t, a[0], a[1])?)),
    ("\\=", 2, |p, t, a| {
        let mark = p.bindings.mark();
        let unified = p.bindings.unify(t, a[0], a[1])?;
        p.bindings.undo(mark);
        Ok(!unified)
    }),
    ("==", 2, |p, t, a| Ok(p.term(t, a[0])? == p.term(t, a[1])?)),
    ("\\==", 2, |p, t, a| Ok(p.term(t, a[0])? != p.term(t, a[1])?)),
    ("=@=", 2, |p, t, a| Ok(p.bindings.snapshot(t, a[0])? == p.bindings.snapshot(t, a[1])?)),
    ("@<", 2, |p, t, a| Ok(p.order(t, a)?.is_lt())),
    ("@>", 2, |p, t, a| Ok(p.order(t, a)?.is_gt())),
    ("@=<", 2, |p, t, a| Ok(p.order(t, a)?.is_le())),
    ("@>=", 2, |p, t, a| Ok(p.order(t, a)?.is_ge())),
    ("is", 2, |p, t, a| {
        let value = evaluate(&mut p.bindings, t, a[1])?;
        p.give(t, a[0], |t| t.number(value))
    }),
    ("=:=", 2, |p, t, a| Ok(p.compare(t, a)?.is_some_and(Ordering::is_eq))),
    ("=\\=", 2, |p, t, a| Ok(p.compare(t, a)?.is_none_or(Ordering::is_ne))),
    ("<", 2, |p, t, a| Ok(p.compare(t, a)?.is_some_and(Ordering::is_lt))),
    (">", 2, |p, t, a| Ok(p.compare(t, a)?.is_some_and(Ordering::is_gt))),
    ("=<", 2, |p, t, a| Ok(p.compare(t, a)?.is_some_and(Ordering::is_le))),
    (">=", 2, |p, t, a| Ok(p.compare(t, a)?.is_some_and(Ordering::is_ge))),
    ("var", 1, |_, _, a| Ok(a[0].term.as_var().is_some())),
    ("nonvar", 1, |_, _, a| Ok(a[0].term.as_var().is_none())),
    ("atom", 1, |_, _, a| Ok(a[0].term.as_atom().is_some_and(|name| name != Symbol::NIL))),
    ("atomic", 1, |_, _, a| Ok(a[0].term.is_ground() && !a[0].term.is_compound())),
    ("compound", 1, |_, _, a| Ok(a[0].term.is_compound())),
    ("number", 1, |_, t, a| Ok(t.as_number(a[0].term).is_some())),
    ("integer", 1, |_, t, a| Ok(t.as_int(a[0].term).is_some())),
    ("float", 1, |_, t, a| Ok(matches!(t.as_number(a[0].term), Some(Number::Float(_))))),
    ("string", 1, |_, t, a| Ok(matches!(t.view(a[0].term), View::String(_)))),
    ("ground", 1, |p, t, a| Ok(p.term(t, a[0])?.is_ground())),
    ("is_list", 1, |p, t, a| Ok(p.skip_list(t, a[0])?.1.term == Term::NIL)),
    ("$skip_list", 3, |p, t, a| {
        let (length, tail) = p.skip_list(t, a[0])?;
        Ok(p.give(t, a[1], |t| t.int(length))? && p.bindings.unify(t, a[2], tail)?)
    }),
    ("=..", 2, univ),
    ("copy_term", 2, |p, t, a| {
        let copy = p.bindings.snapshot(t, a[0])?;
        let copy = p.bindings.instantiate(t, copy);
        Ok(p.bindings.unify(t, a[1], copy)?)
    }),
    ("term_variables", 2, |p, t, a| {
        let term = p.term(t, a[0])?;
        let variables: Vec<_> = t.variables(term).into_iter().map(Term::var).collect();
        p.give(t, a[1], |t| t.list(&variables, Term::NIL))
    }),
    ("sort", 4, sort),
    ("$codes", 2, |p, t, a| {
        let codes: Vec<_> = p.text(t, a[0])?.chars().map(|c| t.int(c as i64)).collect();
        p.give(t, a[1], |t| t.list(&codes, Term::NIL))
    }),
    ("$atom", 2, |p, t, a| p.text(t, a[0]).and_then(|text| p.give(t, a[1], |t| t.atom(&text)))),
    ("$string", 2, |p, t, a| p.text(t, a[0]).and_then(|text| p.give(t, a[1], |t| t.string(&text)))),
    ("$number", 2, |p, t, a| {
        let text = p.text(t, a[0])?;
        let digits = text.strip_prefix('+').unwrap_or(&text);
        let plausible = digits.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit())
            && !digits.ends_with(['.', ' ']);
        let number = plausible.then(|| t.parse(digits).ok()).flatten().filter(|&term| t.as_number(term).is_some());
        number.map_or(Ok(false), |number| p.give(t, a[1], |_| number))
    }),
    ("upcase_atom", 2, |p, t, a| p.text(t, a[0]).and_then(|text| p.give(t, a[1], |t| t.atom(&text.to_uppercase())))),
    ("downcase_atom", 2, |p, t, a| p.text(t, a[0]).and_then(|text| p.give(t, a[1], |t| t.atom(&text.to_lowercase())))),
];

pub(super) fn all(terms: &mut Terms) -> impl Iterator<Item = (Functor, Builtin)> {
    let native = NATIVE.iter().map(|&(name, arity, run)| (name, arity, Builtin::Native(run)));
    let calls = (1..=8).map(|arity| ("call", arity, Builtin::Call));
    let all = native.chain(calls).chain([("findall", 3, Builtin::Findall), ("catch", 3, Builtin::Catch)]);
    all.map(|(name, arity, builtin)| (Functor { name: terms.symbol(name), arity }, builtin))
}

/// Whether a program may not define this predicate. SWI-Prolog protects the ISO built-ins and no others.
pub(crate) fn is_protected(name: &str, arity: usize) -> bool {
    let names = match arity {
        0 => "true fail false ! repeat nl",
        1 => "\\+ call once throw var nonvar atom atomic compound callable number integer float ground write",
        2 => {
            ", ; -> = \\= == \\== @< @> @=< @>= is =:= =\\= < > =< >= =.. call length sort keysort copy_term \
              term_variables atom_length atom_codes atom_chars number_codes char_code"
        }
        3 => "call catch findall bagof setof compare functor arg atom_concat",
        5 => "call sub_atom",
        _ => "",
    };
    names.split(' ').any(|protected| protected == name) && !name.is_empty()
}

impl Prover<'_> {
    fn term(&mut self, terms: &mut Terms, cell: Cell) -> Result<Term, Halt> {
        self.bindings.resolve(terms, cell)
    }

    /// Unifies an argument with a result.
    fn give(&mut self, terms: &mut Terms, arg: Cell, result: impl FnOnce(&mut Terms) -> Term) -> Outcome {
        let result = Cell::of(result(terms));
        Ok(self.bindings.unify(terms, arg, result)?)
    }

    fn order(&mut self, terms: &mut Terms, args: &[Cell]) -> Result<Ordering, Halt> {
        let (left, right) = (self.term(terms, args[0])?, self.term(terms, args[1])?);
        Ok(terms.compare(left, right))
    }

    fn compare(&mut self, terms: &mut Terms, args: &[Cell]) -> Result<Option<Ordering>, Raise> {
        let left = evaluate(&mut self.bindings, terms, args[0])?;
        Ok(left.compare(evaluate(&mut self.bindings, terms, args[1])?))
    }

    /// The number of elements of a list, and what ends it.
    fn skip_list(&mut self, terms: &Terms, mut list: Cell) -> Result<(i64, Cell), Halt> {
        let mut length = 0;
        while let Some((Symbol::CONS, &[_, tail])) = terms.parts(list.term) {
            self.bindings.meter.charge(1)?;
            (length, list) = (length + 1, self.bindings.deref(list.part(tail)));
        }
        Ok((length, list))
    }

    fn list(&mut self, terms: &mut Terms, cell: Cell) -> Result<Vec<Term>, Raise> {
        let list = self.term(terms, cell)?;
        let items = terms.as_list(list).ok_or(Raise::expected("list", list))?;
        self.bindings.meter.charge(items.len())?;
        Ok(items)
    }

    /// The text of an atomic term, or of a list of codes or characters.
    fn text(&mut self, terms: &mut Terms, cell: Cell) -> Result<String, Raise> {
        let text = match terms.view(cell.term) {
            View::Atom(name) if name != Symbol::NIL => terms.name(name).into(),
            View::String(text) => text.into(),
            View::Number(_) => terms.display(cell.term).to_string(),
            _ => {
                let items = self.list(terms, cell)?;
                let character = |item: Term| match (terms.as_int(item), item.as_atom()) {
                    (Some(code), _) => char::from_u32(code.try_into().ok()?),
                    (_, name) => terms.name(name?).parse().ok(),
                };
                let characters =
                    items.into_iter().map(|item| character(item).ok_or(Raise::expected("character", item)));
                characters.collect::<Result<String, _>>()?
            }
        };
        self.bindings.meter.charge(text.len())?;
        Ok(text)
    }
}

fn univ(prover: &mut Prover, terms: &mut Terms, args: &[Cell]) -> Outcome {
    if args[0].term.as_var().is_none() {
        let name = terms.parts(args[0].term).map_or(args[0].term, |(name, _)| Term::atom(name));
        let items = [&[name], terms.args(args[0].term)].concat();
        prover.bindings.meter.charge(items.len())?;
        let list = args[0].part(terms.list(&items, Term::NIL));
        return Ok(prover.bindings.unify(terms, args[1], list)?);
    }
    match &prover.list(terms, args[1])?[..] {
        &[only] if only.as_var().is_none() => prover.give(terms, args[0], |_| only),
        [name, rest @ ..] => {
            let name = name.as_atom().ok_or(Raise::expected("atom", *name))?;
            prover.give(terms, args[0], |terms| terms.compound(name, rest))
        }
        [] => Err(Raise::Type("non_empty_list", Term::NIL)),
    }
}

/// `sort(Key, Order, List, Sorted)`, on which the other sorts stand.
fn sort(prover: &mut Prover, terms: &mut Terms, args: &[Cell]) -> Outcome {
    let key = terms.as_int(args[0].term).and_then(|key| usize::try_from(key).ok());
    let key = key.ok_or(Raise::expected("integer", args[0].term))?;
    let (descending, distinct) = match args[1].term.as_atom() {
        Some(Symbol::BEFORE | Symbol::LESS) => (false, true),
        Some(Symbol::NOT_AFTER | Symbol::AT_MOST) => (false, false),
        Some(Symbol::AFTER | Symbol::GREATER) => (true, true),
        Some(Symbol::NOT_BEFORE | Symbol::AT_LEAST) => (true, false),
        _ => return Err(Raise::expected("order", args[1].term)),
    };
    let items = prover.list(terms, args[2])?;
    let keyed = |item| match key {
        0 => Ok((item, item)),
        _ => terms.args(item).get(key - 1).map(|&key| (key, item)).ok_or(Raise::expected("compound", item)),
    };
    let mut items = items.into_iter().map(keyed).collect::<Result<Vec<_>, _>>()?;
    items.sort_by(|a, b| if descending { terms.compare(b.0, a.0) } else { terms.compare(a.0, b.0) });
    if distinct {
        items.dedup_by_key(|item| item.0);
    }
    let items: Vec<_> = items.into_iter().map(|item| item.1).collect();
    prover.give(terms, args[3], |terms| terms.list(&items, Term::NIL))
}
