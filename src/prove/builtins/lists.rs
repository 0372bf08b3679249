//! Measuring, searching and sorting lists.

use std::convert::Infallible;
use std::ops::ControlFlow::Continue;

use super::{Native, Outcome, give, give_list, integer, items, natural};
use crate::prove::error::Raise;
use crate::prove::heap::{Cell, Heap};
use crate::term::{Functor, Number, Symbol, Terms};

const PAIR: Cell = Cell::header(Functor { name: Symbol::MINUS, arity: 2 });

pub const NATIVE: &[(&str, usize, Native)] = &[
    ("is_list", 1, |h, t, a| Ok(skip(h, t, a[0], usize::MAX)?.1 == Cell::NIL)),
    ("$skip_list", 3, |h, t, a| {
        let (length, end) = skip(h, t, a[0], usize::MAX)?;
        Ok(give(h, t, a[1], Cell::count(length))? && give(h, t, a[2], end)?)
    }),
    ("$drop", 4, |h, t, a| {
        let most = natural(t, a[0])?;
        let (length, rest) = skip(h, t, a[1], most)?;
        Ok(give(h, t, a[2], Cell::count(most - length))? && give(h, t, a[3], rest)?)
    }),
    ("$variables", 2, fresh_list),
    ("memberchk", 2, memberchk),
    ("numlist", 3, numlist),
    ("sort", 2, |h, t, a| sort(h, t, a, Order { key: 0, descending: false, distinct: true })),
    ("msort", 2, |h, t, a| sort(h, t, a, Order { key: 0, descending: false, distinct: false })),
    ("keysort", 2, keysort),
    ("sort", 4, sort_on),
];

/// Fails unless what ends a list is `[]`.
pub fn check_end(list: Cell, end: Cell) -> Result<(), Raise> {
    if end == Cell::NIL {
        Ok(())
    } else {
        Err(if end.is_ref() { Raise::Unbound } else { Raise::Type("list", list) })
    }
}

/// Skips up to `most` elements, and returns how many and what follows them.
fn skip(heap: &Heap, terms: &Terms, mut list: Cell, most: usize) -> Result<(usize, Cell), Raise> {
    let mut length = 0;
    while length < most && heap.key(terms, list) == Cell::CONS {
        heap.meter.charge(1)?;
        (length, list) = (length + 1, heap.arg(terms, list, 1));
    }
    Ok((length, list))
}

fn fresh_list(heap: &mut Heap, terms: &mut Terms, args: &[Cell]) -> Outcome {
    let (length, start) = (natural(terms, args[0])?, heap.len());
    heap.reserve(length.saturating_mul(2))?;
    give_list(heap, terms, args[1], (0..length).map(|index| Cell::reference(start + 2 * index)))
}

fn memberchk(heap: &mut Heap, terms: &mut Terms, args: &[Cell]) -> Outcome {
    let (wanted, mut list) = (args[0], args[1]);
    while let Some((item, tail)) = heap.uncons(terms, list) {
        heap.meter.charge(1)?;
        let differs =
            item != wanted && (wanted.is_atomic() && !item.is_ref() || item.is_atomic() && !wanted.is_ref());
        if !differs && heap.unify_or_undo(terms, wanted, item)? {
            return Ok(true);
        }
        list = tail;
    }
    if !list.is_ref() {
        return check_end(list, list).map(|()| false);
    }
    let cell = [wanted, heap.variable()];
    let rest = heap.compound(Symbol::CONS, &cell);
    give(heap, terms, list, rest)
}

fn numlist(heap: &mut Heap, terms: &mut Terms, args: &[Cell]) -> Outcome {
    let (low, high) = (integer(terms, args[0])?, integer(terms, args[1])?);
    if low > high {
        return Ok(false);
    }
    heap.reserve((high.abs_diff(low) as usize).saturating_mul(2))?;
    let list = heap.list((low..=high).map(|value| Cell::number(terms, Number::Int(value))));
    give(heap, terms, args[2], list)
}

#[derive(Clone, Copy)]
struct Order {
    /// The argument to sort on, or 0 for the whole term.
    key: usize,
    descending: bool,
    distinct: bool,
}

fn keysort(heap: &mut Heap, terms: &mut Terms, args: &[Cell]) -> Outcome {
    match items(heap, terms, args[0])?.into_iter().find(|&item| heap.key(terms, item) != PAIR) {
        Some(item) => Err(Raise::expected("pair", item)),
        None => sort(heap, terms, args, Order { key: 1, descending: false, distinct: false }),
    }
}

fn sort_on(heap: &mut Heap, terms: &mut Terms, args: &[Cell]) -> Outcome {
    let (descending, distinct) = match args[1].as_atom().ok_or(Raise::expected("atom", args[1]))? {
        Symbol::BEFORE | Symbol::LESS => (false, true),
        Symbol::NOT_AFTER | Symbol::AT_MOST => (false, false),
        Symbol::AFTER | Symbol::GREATER => (true, true),
        Symbol::NOT_BEFORE | Symbol::AT_LEAST => (true, false),
        _ => return Err(Raise::Domain("order", args[1])),
    };
    sort(heap, terms, &args[2..], Order { key: natural(terms, args[0])?, descending, distinct })
}

fn sort(heap: &mut Heap, terms: &Terms, args: &[Cell], order: Order) -> Outcome {
    let keyed = |item: Cell| match order.key {
        0 => Ok((item, item)),
        key if item.is_compound() && key <= heap.key(terms, item).functor().arity => {
            Ok((heap.arg(terms, item, key - 1), item))
        }
        _ => Err(Raise::expected("compound", item)),
    };
    let mut items = items(heap, terms, args[0])?.into_iter().map(keyed).collect::<Result<Vec<_>, _>>()?;
    // A comparison cannot stop the sort, so a cyclic key must run out of steps before it starts.
    for &(key, _) in items.iter().filter(|item| item.0.is_pointer()) {
        heap.find_variable(terms, key, |_| Continue(()))?;
    }
    let compare = |left, right| {
        let Ok(order) = heap.compare_with(terms, left, right, |_| Ok::<_, Infallible>(()));
        order
    };
    items.sort_by(|a, b| if order.descending { compare(b.0, a.0) } else { compare(a.0, b.0) });
    if order.distinct {
        items.dedup_by(|a, b| compare(a.0, b.0).is_eq());
    }
    give_list(heap, terms, args[1], items.into_iter().map(|item| item.1))
}
