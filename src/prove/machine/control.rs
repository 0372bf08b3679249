//! Meta-calls and exceptions: the built-ins that steer the machine.

use smallvec::{SmallVec, smallvec};

use super::link::HOLE;
use super::run::Site;
use super::stacks::{Alternative, Stacks};
use super::{Machine, Next, aggregate, database, link};
use crate::Unknown;
use crate::prove::Halt;
use crate::prove::arithmetic::Function;
use crate::prove::builtins::integer;
use crate::prove::compile::{Callee, Exit, Inline};
use crate::prove::error::{Raise, describe, show};
use crate::prove::heap::{Cell, Heap};
use crate::prove::program::is_control;
use crate::term::{Functor, Number, Symbol, Term, Terms};

/// The most goals, functions and arguments in what a meta-call compiles.
const MAX_SHAPE: usize = 1 << 22;
/// Past this many, its expressions are data, which are evaluated as they stand.
const MAX_COMPILED_EXPRESSION: usize = 128;

type Cells = SmallVec<[Cell; 32]>;

/// A built-in that gets its arity, finds its arguments in the registers, and says what the machine does next.
pub type Control = fn(&mut Machine, &mut Terms, usize) -> Result<Next, Raise>;

#[rustfmt::skip]
pub const CONTROL: &[(&str, usize, Control)] = &[
    ("call", 1, call), ("call", 2, call), ("call", 3, call), ("call", 4, call),
    ("call", 5, call), ("call", 6, call), ("call", 7, call), ("call", 8, call),
    ("catch", 3, catch),
    ("between", 3, between),
    ("findall", 3, aggregate::findall),
    ("$aggregate", 4, aggregate::aggregate),
    ("assert", 1, database::assertz), ("assertz", 1, database::assertz), ("asserta", 1, database::asserta),
    ("retract", 1, database::retract),
    ("$make_dynamic", 1, database::make_dynamic),
];

pub fn call(machine: &mut Machine, terms: &mut Terms, arity: usize) -> Result<Next, Raise> {
    machine.call_closure(terms, arity, false)
}

pub fn call_explained(machine: &mut Machine, terms: &mut Terms, arity: usize) -> Result<Next, Raise> {
    machine.call_closure(terms, arity, true)
}

fn catch(machine: &mut Machine, _: &mut Terms, _: usize) -> Result<Next, Raise> {
    let stacks = &mut machine.stacks;
    stacks.save(&[1, 2], Exit::LeaveCatch.address());
    stacks.choose_at(Alternative::Catch, stacks.heap.mark());
    Ok(Next::Call(link::CALL))
}

fn between(machine: &mut Machine, terms: &mut Terms, _: usize) -> Result<Next, Raise> {
    let stacks = &mut machine.stacks;
    let (low, high, value) = (integer(terms, stacks.arg(0))?, stacks.arg(1), stacks.arg(2));
    let endless = high.as_atom().is_some_and(|name| matches!(terms.name(name), "inf" | "infinite"));
    let high = if endless { i64::MAX } else { integer(terms, high)? };
    if !value.is_ref() {
        return Ok(Next::after((low..=high).contains(&integer(terms, value)?)));
    } else if low <= high {
        stacks.pass([value]);
        stacks.choose(Alternative::Integers(low, high), 1);
    }
    Ok(Next::Fail)
}

impl Stacks<'_> {
    #[inline]
    pub(super) fn next_integer(&mut self, terms: &mut Terms, next: i64, last: i64) {
        self.pop_args();
        if next == last {
            self.pop_choice()
        } else {
            self.last_choice().alternative = Alternative::Integers(next + 1, last)
        }
        self.heap.bind(self.registers[0], Cell::number(terms, Number::Int(next)));
    }
}

/// What a part of a goal is to the compiler.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Goal,
    Expression,
    Argument,
}

/// Appends the names and arities of a goal's control constructs, predicates and functions to `shape` in pre-order,
/// with a [`HOLE`] for each of the other cells, which go to `args`.
fn take_apart(
    heap: &Heap,
    terms: &Terms,
    goal: Cell,
    shape: &mut Cells,
    args: &mut Cells,
) -> Result<(), Raise> {
    let mut waiting: SmallVec<[(Cell, Role); 16]> = smallvec![(goal, Role::Goal)];
    while let Some((cell, role)) = waiting.pop() {
        let functor = match (role, (role != Role::Argument).then(|| heap.functor(terms, cell)).flatten()) {
            (Role::Goal, Some(functor)) => functor,
            (Role::Goal, None) if !cell.is_ref() => return Err(Raise::Type("callable", goal)),
            (Role::Expression, Some(functor)) if Function::of(terms, functor).is_some() => functor,
            _ => {
                shape.push(HOLE);
                args.push(cell);
                continue;
            }
        };
        shape.push(Cell::header(functor));
        heap.meter.charge(1)?;
        if shape.len() + waiting.len() > MAX_SHAPE {
            return Err(Unknown::OutOfMemory.into());
        }
        let inline = (functor.arity == 2).then(|| Inline::of(terms, functor)).flatten();
        for position in (0..functor.arity).rev() {
            let role = match role {
                Role::Goal if is_control(functor) => Role::Goal,
                Role::Goal if !inline.is_some_and(|inline| inline.evaluates(position)) => Role::Argument,
                _ if shape.len() > MAX_COMPILED_EXPRESSION => Role::Argument,
                _ => Role::Expression,
            };
            waiting.push((heap.arg(terms, cell, position), role));
        }
    }
    Ok(())
}

impl Machine<'_> {
    /// Calls the first argument with the others added. If it is `explained`, its premises follow them.
    #[inline]
    fn call_closure(&mut self, terms: &mut Terms, arity: usize, explained: bool) -> Result<Next, Raise> {
        self.stacks.make_room(arity + usize::from(explained))?;
        let (mut closure, stacks) = (self.stacks.arg(0), &mut self.stacks);
        let functor = loop {
            stacks.heap.meter.charge(1)?;
            match stacks.heap.functor(terms, closure).ok_or(Raise::expected("callable", closure))? {
                Functor { name: Symbol::COLON, arity: 2 } => closure = stacks.heap.arg(terms, closure, 1),
                functor => break functor,
            }
        };
        let (own, functor) = (functor.arity, Functor { arity: functor.arity + arity - 1, ..functor });
        if explained || is_control(functor) {
            let args: SmallVec<[Cell; 8]> =
                stacks.heap.args(terms, closure).chain(stacks.registers[1..arity].iter().copied()).collect();
            let (goal, level) = (stacks.heap.compound(functor.name, &args), stacks.level());
            let premises = explained.then(|| stacks.registers[arity]);
            return self.call_body(terms, goal, premises, level);
        }
        stacks.widen(functor.arity);
        if arity > 1 {
            stacks.registers.copy_within(1..arity, own);
        }
        (0..own).for_each(|index| stacks.registers[index] = stacks.heap.arg(terms, closure, index));
        Ok(Next::Call(self.linker.predicate(terms, stacks, Callee { functor, explained })))
    }

    /// Compiles a goal, unless one of its shape has been, and calls it. Its cuts go back to `level`.
    pub(super) fn call_body(
        &mut self,
        terms: &mut Terms,
        goal: Cell,
        premises: Option<Cell>,
        level: usize,
    ) -> Result<Next, Raise> {
        let (mut shape, mut args) = (Cells::new(), Cells::new());
        take_apart(&self.stacks.heap, terms, goal, &mut shape, &mut args)?;
        args.extend(premises.into_iter().chain([Cell::level(level)]));
        self.stacks.pass(&args);
        Ok(Next::Enter(self.linker.goal(terms, &mut self.stacks, &shape, premises.is_some())))
    }

    pub(super) fn leave_catch(&mut self) -> Next {
        let (frame, choice) = (self.stacks.frame, *self.stacks.last_choice());
        if matches!(choice.alternative, Alternative::Catch) && choice.frame as usize == frame {
            self.stacks.pop_choice();
        }
        self.stacks.frame = self.stacks.frame_at(frame).2;
        Next::Return
    }

    /// Goes on from the innermost running `catch/3` that takes the error, if there is one.
    #[cold]
    pub(super) fn recover(
        &mut self,
        terms: &mut Terms,
        raise: Raise,
        site: Option<Site>,
    ) -> Result<Next, Halt> {
        let ball = raise.ball(&mut self.stacks.heap, terms)?;
        let ball = self.stacks.heap.record(vec![ball])?;
        let (mut frame, mut place) = (self.stacks.frame, None);
        for level in (1..self.stacks.level()).rev() {
            let choice = *self.stacks.choice(level);
            if !matches!(choice.alternative, Alternative::Catch) {
                continue;
            }
            // A `catch/3` whose goal has exited leaves its choice point, but not its frame in the continuation.
            while frame > choice.frame as usize {
                frame = self.stacks.frame_at(frame).2;
            }
            if frame == choice.frame as usize {
                // Backtracking would lose the goal's bindings, which the message shows.
                place = place.or_else(|| Some(self.place(terms, site)));
                self.unwind(level + 1);
                self.stacks.backtrack();
                self.stacks.pop_args();
                self.stacks.pop_choice();
                let (catcher, recovery) = (self.stacks.registers[0], self.stacks.registers[1]);
                let ball = Cell::reference(self.stacks.heap.recall(&ball));
                if self.stacks.heap.unify(terms, catcher, ball)? {
                    self.stacks.pass([recovery]);
                    return Ok(Next::Call(link::CALL));
                }
            }
        }
        let place = place.unwrap_or_else(|| self.place(terms, site)).map(|place| show(terms, place));
        let place = place.map(|place| format!(", in `{place}`")).unwrap_or_default();
        let ball = Cell::reference(self.stacks.heap.recall(&ball));
        let ball = self.stacks.heap.intern(terms, ball)?;
        Err(Halt::Error { ball, message: describe(terms, ball) + &place })
    }

    /// The goal that raised an error, or else the predicate whose clause did, if a user would know it.
    fn place(&mut self, terms: &mut Terms, site: Option<Site>) -> Option<Term> {
        let (Site::Call(id) | Site::Clause(id)) = site?;
        let Functor { name, arity } = self.linker[id].functor;
        if name == Symbol::NIL || terms.name(name).starts_with('$') || terms.name(name) == "throw" {
            return None;
        }
        let place = match site? {
            Site::Call(_) => self.stacks.heap.compound(name, &self.stacks.registers[..arity]),
            Site::Clause(_) => {
                self.stacks.heap.compound(Symbol::SLASH, &[Cell::atom(name), Cell::count(arity)])
            }
        };
        self.stacks.heap.intern(terms, place).ok()
    }
}
