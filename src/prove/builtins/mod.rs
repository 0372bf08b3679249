//! The built-in predicates: those in Rust that succeed at most once, and the table of them all.

mod lists;
mod terms;
mod text;

use std::sync::Arc;

use smallvec::SmallVec;

use super::compile::{Exit, Op, Procedure};
use super::error::Raise;
use super::heap::{Cell, Heap};
use super::machine::{CONTROL, Control};
use super::program::{Predicate, Rule};
use crate::collections::HashMap;
use crate::syntax::Source;
use crate::term::{Functor, Number, Terms};

const LIBRARY: &str = concat!(
    include_str!("../library/core.pl"),
    include_str!("../library/lists.pl"),
    include_str!("../library/sets.pl"),
    include_str!("../library/solutions.pl"),
    include_str!("../library/apply.pl"),
    include_str!("../library/text.pl"),
);

type Outcome = Result<bool, Raise>;
/// Gets its arguments dereferenced.
pub(super) type Native = fn(&mut Heap, &mut Terms, &[Cell]) -> Outcome;

#[derive(Debug)]
pub(super) enum Builtin {
    Native(Native),
    Control(Control),
    Library(Predicate),
}

/// What the names that a program does not define mean.
#[derive(Debug)]
pub(super) struct System {
    builtins: HashMap<Functor, Builtin>,
    /// The code that the machine's own frames return to.
    pub exits: Arc<Procedure>,
}

impl System {
    pub fn new(terms: &mut Terms) -> Self {
        let mut builtins = HashMap::with_capacity_and_hasher(400, Default::default());
        let native = [terms::NATIVE, lists::NATIVE, text::NATIVE].into_iter().flatten();
        let native = native.map(|&(name, arity, run)| (name, arity, Builtin::Native(run)));
        let control = CONTROL.iter().map(|&(name, arity, run)| (name, arity, Builtin::Control(run)));
        for (name, arity, builtin) in native.chain(control) {
            builtins.insert(Functor { name: terms.symbol(name), arity }, builtin);
        }
        for (clause, _) in Source::new("library", LIBRARY).terms(terms).expect("the library is valid Prolog")
        {
            let rule = Rule::new(terms, clause);
            let functor = terms.functor(rule.head).expect("a clause of the library has a head");
            if let Builtin::Library(predicate) =
                builtins.entry(functor).or_insert(Builtin::Library(Predicate::default()))
            {
                predicate.add(terms, rule);
                predicate.seal(functor.arity);
            }
        }
        let exits = Procedure { ops: Exit::ALL.map(Op::Exit).into(), ..Procedure::default() };
        Self { builtins, exits: Arc::new(exits) }
    }

    pub fn get(&self, functor: Functor) -> Option<&Builtin> {
        self.builtins.get(&functor)
    }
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

#[inline]
pub(super) fn integer(terms: &Terms, cell: Cell) -> Result<i64, Raise> {
    match cell.as_number(terms) {
        Some(Number::Int(value)) => Ok(value),
        _ => Err(Raise::expected("integer", cell)),
    }
}

fn natural(terms: &Terms, cell: Cell) -> Result<usize, Raise> {
    integer(terms, cell)?.try_into().map_err(|_| Raise::Type("not_less_than_zero", cell))
}

/// Unifies an argument with a result.
#[inline]
fn give(heap: &mut Heap, terms: &Terms, arg: Cell, result: Cell) -> Outcome {
    Ok(heap.unify(terms, arg, result)?)
}

fn give_list(heap: &mut Heap, terms: &Terms, arg: Cell, items: impl IntoIterator<Item = Cell>) -> Outcome {
    let list = heap.list(items);
    give(heap, terms, arg, list)
}

/// The elements of a proper list, dereferenced.
fn items(heap: &Heap, terms: &Terms, list: Cell) -> Result<SmallVec<[Cell; 8]>, Raise> {
    let (mut items, mut rest) = (SmallVec::new(), list);
    while let Some((item, tail)) = heap.uncons(terms, rest) {
        heap.meter.charge(1)?;
        super::heap::check_size(items.len())?;
        items.push(item);
        rest = tail;
    }
    lists::check_end(list, rest).map(|()| items)
}
