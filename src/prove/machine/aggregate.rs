//! `findall/3`, and the aggregates that need no list.

use super::stacks::Alternative;
use super::{Machine, Next, link};
use crate::prove::arithmetic::{Binary, evaluate};
use crate::prove::compile::Exit;
use crate::prove::error::Raise;
use crate::prove::heap::{Cell, Record};
use crate::term::{Number, Terms};

/// The solutions of a goal so far.
#[derive(Debug)]
pub enum Bag {
    /// A list, the position of its end, and the cells that the bags around it hold.
    List(Record, usize, usize),
    Fold(Binary, Option<Number>),
}

/// `findall(Template, Goal, List)`
pub fn findall(machine: &mut Machine, _: &mut Terms, _: usize) -> Result<Next, Raise> {
    let size = |bag: &Bag| if let Bag::List(list, _, outer) = bag { Some(list.len() + outer) } else { None };
    let outer = machine.bags.iter().rev().find_map(size).unwrap_or(0);
    Ok(machine.open_bag(Bag::List(Record::list(), 0, outer)))
}

/// `'$aggregate'(Expression, Goal, Value, Function)`, where the function is `sum`, `max` or `min`.
pub fn aggregate(machine: &mut Machine, terms: &mut Terms, _: usize) -> Result<Next, Raise> {
    let bag = match machine.stacks.arg(3).as_atom().map(|name| terms.name(name)) {
        Some("max") => Bag::Fold(Binary::Max, None),
        Some("min") => Bag::Fold(Binary::Min, None),
        _ => Bag::Fold(Binary::Add, Some(Number::Int(0))),
    };
    Ok(machine.open_bag(bag))
}

impl Machine<'_> {
    fn open_bag(&mut self, bag: Bag) -> Next {
        let stacks = &mut self.stacks;
        self.bags.push(bag);
        stacks.save(&[0, 2], Exit::Collect.address());
        stacks.choose_at(Alternative::Collected, stacks.heap.mark());
        stacks.registers[0] = stacks.registers[1];
        Next::Call(link::CALL)
    }

    #[inline]
    pub(super) fn collect(&mut self, terms: &Terms) -> Result<Next, Raise> {
        let (template, heap) = (self.stacks.saved()[0], &mut self.stacks.heap);
        match self.bags.last_mut() {
            Some(Bag::List(list, end, outer)) => {
                *end = heap.record_item(list, *end, template)?;
                let held = list.len() + *outer;
                self.check_held(held)?;
            }
            Some(Bag::Fold(function, total)) => {
                let value = evaluate(heap, terms, template)?;
                *total = Some(total.map_or(Ok(value), |total| function.apply(total, value))?);
            }
            None => {}
        }
        Ok(Next::Fail)
    }

    pub(super) fn collected(&mut self, terms: &mut Terms) -> Result<Next, Raise> {
        self.stacks.pop_args();
        self.stacks.pop_choice();
        let heap = &mut self.stacks.heap;
        let result = match self.bags.pop() {
            Some(Bag::List(list, ..)) => Cell::reference(heap.recall(&list)),
            Some(Bag::Fold(_, Some(total))) => Cell::number(terms, total),
            _ => return Ok(Next::Fail),
        };
        Ok(Next::after(heap.unify(terms, self.stacks.registers[1], result)?))
    }
}
