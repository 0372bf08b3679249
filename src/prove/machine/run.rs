//! The machine's main loop.

use std::cmp::Ordering;

use super::link::{Linker, Target, UnitId};
use super::stacks::{Alternative, Stacks};
use super::{Machine, Next};
use crate::Unknown;
use crate::prove::arithmetic::{Binary, evaluate};
use crate::prove::compile::{Arg, Exit, Kind, NOWHERE, Op, Outcomes, Source, Step, Test};
use crate::prove::error::Raise;
use crate::prove::heap::{Cell, Mark, Tag};
use crate::prove::program::Segment;
use crate::term::{Number, Symbol, Terms};

/// Where an error was raised.
#[derive(Clone, Copy)]
pub enum Site {
    /// In a call whose arguments are still in the registers.
    Call(UnitId),
    Clause(UnitId),
}

impl<'p> Machine<'p> {
    /// Runs until the goal has an answer or has none left.
    pub(super) fn run(
        &mut self,
        terms: &mut Terms,
        mut next: Next<'p>,
        site: &mut Option<Site>,
    ) -> Result<bool, Raise> {
        loop {
            next = match next {
                Next::Call(id) => self.call(terms, id).inspect_err(|_| *site = Some(Site::Call(id)))?,
                Next::Link(caller, callee) => {
                    Next::Call(self.linker.link(terms, &mut self.stacks, caller, callee))
                }
                Next::Enter(_) | Next::Retry(..) | Next::Return => {
                    self.stacks.execute(&self.linker, terms, next, site)?
                }
                Next::Scan(relation) => self.stacks.scan(terms, relation)?,
                Next::Fail => self.backtrack(terms)?,
                Next::Exit(Exit::LeaveCatch) => self.leave_catch(),
                Next::Exit(Exit::Collect) => self.collect(terms)?,
                Next::Exit(Exit::Answer) => self.add_answer(terms)?,
                Next::Exit(Exit::Succeed) => return Ok(true),
                Next::Exhausted => return Ok(false),
            }
        }
    }

    #[inline(always)]
    fn call(&mut self, terms: &mut Terms, id: UnitId) -> Result<Next<'p>, Raise> {
        let (unit, stacks) = (&self.linker[id], &mut self.stacks);
        let arity = unit.functor.arity;
        match unit.target {
            Target::Clauses => Ok(Next::Enter(id)),
            Target::Facts(relation) => Ok(stacks.scan(terms, relation)?),
            Target::Native(native) => {
                stacks.make_room(arity)?;
                let args = &mut stacks.registers[..arity];
                args.iter_mut().for_each(|arg| *arg = stacks.heap.deref(*arg));
                native(&mut stacks.heap, terms, args).map(Next::after)
            }
            Target::Control(control) => control(self, terms, arity),
            Target::Tabled(tabling) => self.call_tabled(terms, id, tabling),
            Target::Asserted(predicate) => self.call_asserted(terms, predicate, unit.explained),
            Target::Undefined => Err(Raise::Undefined(unit.functor)),
        }
    }

    #[inline(always)]
    fn backtrack(&mut self, terms: &mut Terms) -> Result<Next<'p>, Raise> {
        let stacks = &mut self.stacks;
        stacks.heap.meter.charge(1)?;
        Ok(match stacks.backtrack() {
            Alternative::Return => {
                stacks.pop_choice();
                Next::Return
            }
            Alternative::Clauses(unit, candidate) => {
                stacks.pop_args();
                stacks.pop_choice();
                Next::Retry(unit, candidate)
            }
            Alternative::Rows(rows) => stacks.next_row(terms, rows)?,
            Alternative::Integers(next, last) => stacks.next_integer(terms, next, last),
            Alternative::Answers(table, answer) => self.next_answer(terms, table, answer),
            Alternative::Consume(consumer) => self.consume(terms, consumer),
            Alternative::Evaluated => self.evaluated(terms)?,
            Alternative::Collected => self.collected(terms)?,
            Alternative::Asserted(cursor) => self.next_asserted(terms, cursor)?,
            Alternative::Catch | Alternative::Disabled => {
                stacks.pop_choice();
                Next::Fail
            }
            Alternative::Exhausted => Next::Exhausted,
        })
    }
}

impl<'p> Stacks<'p> {
    /// Runs compiled code until it needs something else.
    ///
    /// While a clause's head and guard are tried, the candidates after it wait in `waiting`, not in a choice point.
    #[inline(always)]
    fn execute(
        &mut self,
        linker: &Linker<'p>,
        terms: &mut Terms,
        next: Next<'p>,
        site: &mut Option<Site>,
    ) -> Result<Next<'p>, Raise> {
        let (mut id, mut unit, mut ops, mut at);
        let (mut waiting, mut mark) = (0, Mark::default());
        macro_rules! attempt {
            ($result:expr) => {
                match $result {
                    Ok(value) => value,
                    Err(error) => {
                        *site = Some(Site::Clause(id));
                        return Err(error.into());
                    }
                }
            };
        }
        macro_rules! go_to_unit {
            ($id:expr) => {
                id = $id;
                unit = &linker[id];
                ops = &unit.code.ops[..];
            };
        }
        macro_rules! go_to_candidate {
            ($candidate:expr) => {
                let candidate = $candidate;
                at = unit.code.candidates[candidate] as usize;
                if at == NOWHERE as usize {
                    return Ok(Next::Fail);
                } else if unit.code.candidates[candidate + 1] != NOWHERE {
                    (waiting, mark) = (candidate + 1, self.heap.mark());
                    self.heap.guard(mark);
                }
            };
        }
        macro_rules! enter {
            () => {
                self.make_room(unit.code.arity)?;
                go_to_candidate!(unit.code.select(&self.heap, terms, &self.registers));
            };
        }
        macro_rules! go_back {
            () => {
                let address = self.address();
                go_to_unit!(address.high() as UnitId);
                at = address.low();
            };
        }
        match next {
            Next::Enter(callee) => {
                go_to_unit!(callee);
                enter!();
            }
            Next::Retry(callee, candidate) => {
                go_to_unit!(callee);
                go_to_candidate!(candidate as usize);
            }
            _ => {
                go_back!();
            }
        }
        loop {
            let op = &ops[at];
            at += 1;
            // An instruction that succeeds continues. One that fails gives where to go.
            let otherwise = match *op {
                Op::GetList { from, ref args } => match self.get(terms, from, Cell::CONS, args)? {
                    true => continue,
                    false => NOWHERE,
                },
                Op::Get { from, header, ref args } => match self.get(terms, from, header, args)? {
                    true => continue,
                    false => NOWHERE,
                },
                Op::Put { to, header, ref args } => {
                    self.registers[to as usize] = self.put(header, args);
                    continue;
                }
                Op::Unify { left, right } => {
                    match self.heap.unify(terms, self.read(left), self.read(right))? {
                        true => continue,
                        false => NOWHERE,
                    }
                }
                Op::Move { to, from } => {
                    self.registers[to as usize] = self.read(from);
                    continue;
                }
                Op::Variable { to } => {
                    self.registers[to as usize] = self.heap.variable();
                    continue;
                }
                Op::Binary { to, function, left, right } => {
                    let quick =
                        self.integers(left, right).and_then(|(a, b)| Cell::int(function.on_integers(a, b)?));
                    self.registers[to as usize] = match quick {
                        Some(value) => value,
                        None => attempt!(self.binary(terms, function, left, right)),
                    };
                    continue;
                }
                Op::Evaluate { to, first, ref steps } => {
                    self.registers[to as usize] = match self.evaluate_integers(first, steps) {
                        Some(value) => value,
                        None => attempt!(self.evaluate(terms, first, steps)),
                    };
                    continue;
                }
                Op::Compare { outcomes, left, right, otherwise } => {
                    let passed = match self.integers(left, right) {
                        Some((a, b)) => outcomes.admit(a.cmp(&b)),
                        None => attempt!(self.test(terms, Test::Values(outcomes), left, right)),
                    };
                    if passed { continue } else { otherwise }
                }
                Op::Test { test, left, right, otherwise } => {
                    if attempt!(self.test(terms, test, left, right)) { continue } else { otherwise }
                }
                Op::Neck => {
                    if waiting != 0 {
                        let alternative = Alternative::Clauses(id, std::mem::take(&mut waiting) as u32);
                        self.choose_args_at(alternative, unit.code.arity, mark);
                    }
                    continue;
                }
                Op::Commit => {
                    if std::mem::take(&mut waiting) != 0 {
                        self.guard();
                    }
                    continue;
                }
                Op::Mark { to } => {
                    self.registers[to as usize] = Cell::level(self.level());
                    continue;
                }
                Op::Cut { level } => {
                    self.cut(self.registers[level as usize].high());
                    continue;
                }
                Op::SoftCut { level } => {
                    self.soft_cut(self.registers[level as usize].high());
                    continue;
                }
                Op::Try { level, otherwise, ref saved } => {
                    let frame = self.frame;
                    self.save(saved, Cell::pair(id as usize, otherwise as usize));
                    self.registers[level as usize] = Cell::level(self.level());
                    self.choose_at(Alternative::Return, self.heap.mark());
                    self.frame = frame;
                    continue;
                }
                Op::Jump { to } => to,
                Op::Save { ref saved } => {
                    self.save(saved, Cell::pair(id as usize, at + 1));
                    continue;
                }
                Op::Call { callee, steps, ref moves } => {
                    let registers = &mut self.registers[..];
                    moves.iter().for_each(|&(to, from)| registers[to as usize] = from.read(registers));
                    self.heap.meter.charge(steps as usize)?;
                    let Some(callee) = linker.callee(unit, callee) else { return Ok(Next::Link(id, callee)) };
                    if callee != id || !matches!(unit.target, Target::Clauses) {
                        go_to_unit!(callee);
                        if !matches!(unit.target, Target::Clauses) {
                            return Ok(Next::Call(id));
                        }
                    }
                    enter!();
                    continue;
                }
                Op::Restore { ref saved } => {
                    self.restore(saved);
                    continue;
                }
                Op::Return { steps } => {
                    self.heap.meter.add(steps as usize);
                    go_back!();
                    continue;
                }
                Op::Fail => NOWHERE,
                Op::Scan { segment } => match &unit.segments[segment as usize] {
                    Segment::Facts(relation) => return Ok(Next::Scan(relation)),
                    Segment::Rule(_) => NOWHERE,
                },
                Op::Exit(exit) => return Ok(Next::Exit(exit)),
            };
            if otherwise != NOWHERE {
                at = otherwise as usize;
            } else if waiting == 0 {
                return Ok(Next::Fail);
            } else {
                self.heap.meter.add(1);
                self.heap.undo(mark);
                at = unit.code.candidates[waiting] as usize;
                waiting += 1;
                if unit.code.candidates[waiting] == NOWHERE {
                    waiting = 0;
                    self.guard();
                }
            }
        }
    }

    #[inline(always)]
    fn read(&self, source: Source) -> Cell {
        source.read(&self.registers)
    }

    #[inline(always)]
    fn value(&self, source: Source) -> Cell {
        self.heap.deref(self.read(source))
    }

    /// Unifies a register with a compound term.
    #[inline(always)]
    fn get(&mut self, terms: &Terms, from: u32, header: Cell, args: &[Arg]) -> Result<bool, Unknown> {
        let cell = self.arg(from as usize);
        let first = match cell.tag() {
            Tag::List if header == Cell::CONS => cell.address(),
            Tag::Struct if header == self.heap.at(cell.address()) => cell.address() + 1,
            Tag::Ref => {
                let compound = self.put(header, args);
                self.heap.bind(cell, compound);
                return Ok(true);
            }
            Tag::Stored => return self.get_stored(terms, cell, header, args),
            _ => return Ok(false),
        };
        for (index, &arg) in args.iter().enumerate() {
            if !self.get_arg(terms, arg, self.heap.at(first + index))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn get_stored(&mut self, terms: &Terms, cell: Cell, header: Cell, args: &[Arg]) -> Result<bool, Unknown> {
        if terms.functor(cell.term()).map(Cell::header) != Some(header) {
            return Ok(false);
        }
        for (&arg, &value) in args.iter().zip(terms.args(cell.term())) {
            if !self.get_arg(terms, arg, Cell::of(terms, value))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline(always)]
    fn get_arg(&mut self, terms: &Terms, arg: Arg, value: Cell) -> Result<bool, Unknown> {
        match arg {
            Arg::First(to) => {
                self.registers[to as usize] = value;
                Ok(true)
            }
            Arg::Known(source) => self.heap.unify(terms, self.read(source), value),
        }
    }

    #[inline(always)]
    fn put(&mut self, header: Cell, args: &[Arg]) -> Cell {
        let compound = self.heap.open(header);
        for &arg in args {
            match arg {
                Arg::First(to) => self.registers[to as usize] = self.heap.variable(),
                Arg::Known(source) => self.heap.push(self.read(source)),
            }
        }
        compound
    }

    fn soft_cut(&mut self, level: usize) {
        if level + 1 == self.level() {
            self.pop_choice()
        } else {
            self.choice(level).alternative = Alternative::Disabled
        }
    }

    #[inline(always)]
    fn integers(&self, left: Source, right: Source) -> Option<(i64, i64)> {
        Some((self.value(left).as_int()?, self.value(right).as_int()?))
    }

    #[inline]
    fn number(&self, terms: &Terms, source: Source) -> Result<Number, Raise> {
        evaluate(&self.heap, terms, self.read(source))
    }

    #[inline(never)]
    fn binary(
        &self,
        terms: &mut Terms,
        function: Binary,
        left: Source,
        right: Source,
    ) -> Result<Cell, Raise> {
        let value = function.apply(self.number(terms, left)?, self.number(terms, right)?)?;
        Ok(Cell::number(terms, value))
    }

    /// The value of an expression, if it is a shallow one over small integers.
    #[inline(never)]
    fn evaluate_integers(&self, first: Source, steps: &[Step]) -> Option<Cell> {
        let (mut value, mut stack, mut depth) = (self.value(first).as_int()?, [0; 4], 0);
        for &step in steps {
            value = match step {
                Step::With(function, right) => function.on_integers(value, self.value(right).as_int()?)?,
                Step::Push(source) => {
                    *stack.get_mut(depth)? = value;
                    depth += 1;
                    self.value(source).as_int()?
                }
                Step::Pop(function) => {
                    depth -= 1;
                    function.on_integers(*stack.get(depth)?, value)?
                }
                Step::Unary(function) => function.on_integer(value)?,
            };
        }
        Cell::int(value)
    }

    #[inline(never)]
    fn evaluate(&mut self, terms: &mut Terms, first: Source, steps: &[Step]) -> Result<Cell, Raise> {
        let mut value = self.number(terms, first)?;
        self.operands.clear();
        for &step in steps {
            value = match step {
                Step::With(function, right) => function.apply(value, self.number(terms, right)?)?,
                Step::Push(source) => {
                    self.operands.push(value);
                    self.number(terms, source)?
                }
                Step::Pop(function) => function.apply(self.operands.pop().unwrap_or(value), value)?,
                Step::Unary(function) => function.apply(value)?,
            };
        }
        Ok(Cell::number(terms, value))
    }

    #[inline(never)]
    fn test(&mut self, terms: &Terms, test: Test, left: Source, right: Source) -> Result<bool, Raise> {
        let (a, b) = (self.value(left), self.value(right));
        Ok(match test {
            Test::Values(outcomes) => {
                let order = self.number(terms, left)?.compare(self.number(terms, right)?);
                order.map_or(outcomes == Outcomes::UNEQUAL, |order: Ordering| outcomes.admit(order))
            }
            Test::Order(outcomes) => outcomes.admit(self.heap.compare(terms, a, b)?),
            Test::Same(wanted) => self.heap.same(terms, a, b)? == wanted,
            Test::Apart if !a.is_pointer() && !b.is_pointer() => a != b,
            Test::Apart => !self.heap.unifiable(terms, a, b)?,
            Test::Kind(Kind::Var) => a.is_ref(),
            Test::Kind(Kind::Nonvar) => !a.is_ref(),
            Test::Kind(Kind::Atom) => a.as_atom().is_some_and(|name| name != Symbol::NIL),
            Test::Kind(Kind::Atomic) => a.is_atomic(),
            Test::Kind(Kind::Compound) => a.is_compound(),
            Test::Kind(Kind::Callable) => {
                a.is_compound() || a.as_atom().is_some_and(|name| name != Symbol::NIL)
            }
            Test::Kind(Kind::Number) => a.as_number(terms).is_some(),
            Test::Kind(Kind::Integer) => matches!(a.as_number(terms), Some(Number::Int(_))),
            Test::Kind(Kind::Float) => matches!(a.as_number(terms), Some(Number::Float(_))),
        })
    }
}
