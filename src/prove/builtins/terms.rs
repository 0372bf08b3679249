//! Taking terms apart, building them and comparing them.

use std::cmp::Ordering;
use std::ops::ControlFlow::{Break, Continue};

use smallvec::SmallVec;

use super::{Native, Outcome, give, give_list, integer, items, natural};
use crate::collections::IndexSet;
use crate::prove::error::Raise;
use crate::prove::grammar;
use crate::prove::heap::{Cell, Heap, Variables};
use crate::prove::program::is_control;
use crate::term::{Functor, Number, Symbol, Terms, View};

pub const NATIVE: &[(&str, usize, Native)] = &[
    ("throw", 1, |_, _, a| Err(if a[0].is_ref() { Raise::Unbound } else { Raise::Thrown(a[0]) })),
    ("string", 1, |_, t, a| Ok(a[0].is_atomic() && matches!(view(t, a[0]), Some(View::String(_))))),
    ("ground", 1, |h, t, a| Ok(!h.find_variable(t, a[0], |_| Break(()))?)),
    ("=@=", 2, variant),
    ("compare", 3, compare),
    ("functor", 3, functor),
    ("$arg", 3, arg),
    ("=..", 2, univ),
    ("copy_term", 2, copy_term),
    ("term_variables", 2, |h, t, a| variables(h, t, a[0]).and_then(|all| give_list(h, t, a[1], all))),
    ("succ", 2, succ),
    ("$phrase", 4, phrase),
];

/// What a constant is. A number may have no handle, and so no view.
pub fn view(terms: &Terms, atomic: Cell) -> Option<View<'_>> {
    atomic.as_number(terms).is_none().then(|| terms.view(atomic.term()))
}

fn variables(heap: &Heap, terms: &Terms, term: Cell) -> Result<IndexSet<Cell>, Raise> {
    let mut variables = IndexSet::default();
    heap.find_variable(terms, term, |variable| {
        variables.insert(variable);
        Continue(())
    })?;
    Ok(variables)
}

fn copy(heap: &mut Heap, term: Cell) -> Result<Cell, Raise> {
    let record = heap.record(vec![term])?;
    Ok(Cell::reference(heap.recall(&record)))
}

fn copy_term(heap: &mut Heap, terms: &mut Terms, args: &[Cell]) -> Outcome {
    let ground = !heap.find_variable(terms, args[0], |_| Break(()))?;
    let copy = if ground { args[0] } else { copy(heap, args[0])? };
    give(heap, terms, args[1], copy)
}

/// Two terms are variants if copies of them are identical once their variables are paired off in order.
fn variant(heap: &mut Heap, terms: &mut Terms, args: &[Cell]) -> Outcome {
    if heap.same(terms, args[0], args[1])? {
        return Ok(true);
    }
    let (mark, left, right) = (heap.mark(), copy(heap, args[0])?, copy(heap, args[1])?);
    let (ours, theirs) = (variables(heap, terms, left)?, variables(heap, terms, right)?);
    ours.into_iter().zip(theirs).for_each(|(ours, theirs)| heap.bind(theirs, ours));
    let same = heap.same(terms, left, right)?;
    heap.undo(mark);
    Ok(same)
}

fn compare(heap: &mut Heap, terms: &mut Terms, args: &[Cell]) -> Outcome {
    let order = match heap.compare(terms, args[1], args[2])? {
        Ordering::Less => Symbol::LESS,
        Ordering::Equal => Symbol::UNIFY,
        Ordering::Greater => Symbol::GREATER,
    };
    match args[0].as_atom() {
        None if !args[0].is_ref() => Err(Raise::Type("atom", args[0])),
        None | Some(Symbol::LESS | Symbol::UNIFY | Symbol::GREATER) => {
            give(heap, terms, args[0], Cell::atom(order))
        }
        Some(_) => Err(Raise::Domain("order", args[0])),
    }
}

/// The name of a compound term, or an atomic term itself, and the arity.
fn name_and_arity(heap: &Heap, terms: &Terms, term: Cell) -> (Cell, usize) {
    heap.functor(terms, term).map_or((term, 0), |functor| (Cell::atom(functor.name), functor.arity))
}

fn functor(heap: &mut Heap, terms: &mut Terms, args: &[Cell]) -> Outcome {
    if !args[0].is_ref() {
        let (name, arity) = name_and_arity(heap, terms, args[0]);
        return Ok(give(heap, terms, args[1], name)? && give(heap, terms, args[2], Cell::count(arity))?);
    } else if !args[1].is_atomic() {
        return Err(Raise::expected("atomic", args[1]));
    }
    let arity = natural(terms, args[2])?;
    if arity == 0 {
        return give(heap, terms, args[0], args[1]);
    }
    let name = args[1].as_atom().ok_or(Raise::Type("atom", args[1]))?;
    heap.reserve(arity)?;
    let compound = heap.open(Cell::header(Functor { name, arity }));
    (0..arity).for_each(|_| _ = heap.variable());
    give(heap, terms, args[0], compound)
}

fn arg(heap: &mut Heap, terms: &mut Terms, args: &[Cell]) -> Outcome {
    if !args[1].is_compound() {
        return Err(Raise::expected("compound", args[1]));
    }
    let index = integer(terms, args[0])?.wrapping_sub(1) as usize;
    Ok(index < heap.key(terms, args[1]).functor().arity
        && give(heap, terms, args[2], heap.arg(terms, args[1], index))?)
}

fn univ(heap: &mut Heap, terms: &mut Terms, args: &[Cell]) -> Outcome {
    if !args[0].is_ref() {
        let (name, arity) = name_and_arity(heap, terms, args[0]);
        heap.reserve(2 * arity)?;
        let parts = SmallVec::<[Cell; 8]>::from_iter([name].into_iter().chain(heap.args(terms, args[0])));
        return give_list(heap, terms, args[1], parts);
    }
    let term = match &items(heap, terms, args[1])?[..] {
        [] => return Err(Raise::Domain("non_empty_list", Cell::NIL)),
        &[only] if only.is_atomic() => only,
        &[only] => return Err(Raise::expected("atomic", only)),
        [name, rest @ ..] => heap.compound(name.as_atom().ok_or(Raise::expected("atom", *name))?, rest),
    };
    give(heap, terms, args[0], term)
}

fn succ(heap: &mut Heap, terms: &mut Terms, args: &[Cell]) -> Outcome {
    let (known, other, step) = if args[0].is_ref() { (args[1], args[0], -1) } else { (args[0], args[1], 1) };
    let value = (natural(terms, known)? as i64).checked_add(step).ok_or(Raise::Evaluation("int_overflow"))?;
    if !other.is_ref() {
        natural(terms, other)?;
    }
    let result = Cell::number(terms, Number::Int(value));
    Ok(value >= 0 && give(heap, terms, other, result)?)
}

/// `'$phrase'(Body, Start, End, Goal)` translates a grammar body.
fn phrase(heap: &mut Heap, terms: &mut Terms, args: &[Cell]) -> Outcome {
    let goal = match heap.functor(terms, args[0]) {
        _ if args[0].is_ref() => return Err(Raise::Unbound),
        // A nonterminal's arguments may be large, and stay on the heap.
        Some(functor)
            if !is_control(functor)
                && ![Symbol::NIL, Symbol::CONS, Symbol::CURLY].contains(&functor.name) =>
        {
            let extended = Vec::from_iter(heap.args(terms, args[0]).chain([args[1], args[2]]));
            heap.compound(functor.name, &extended)
        }
        _ => {
            let mut row = vec![];
            heap.intern_row(terms, &args[..3], &mut row)?;
            let mut variables = Variables::from_iter(heap.interned_variables().iter().copied().map(Some));
            let goal = grammar::goal(terms, row[0], row[1], row[2], variables.len());
            heap.load(terms, goal.map_err(|_| Raise::Type("callable", args[0]))?, &mut variables)
        }
    };
    give(heap, terms, args[3], goal)
}
