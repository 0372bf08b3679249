//! What the instructions do to terms and numbers.

use smallvec::SmallVec;

use super::stacks::Stacks;
use crate::Unknown;
use crate::prove::arithmetic::{Binary, Unary, evaluate};
use crate::prove::compile::{Arg, Kind, Outcomes, Register, Source, Step, Test};
use crate::prove::error::Raise;
use crate::prove::heap::{Cell, Tag};
use crate::term::{Number, Symbol, Terms};

/// A kind of value that arithmetic tries before it falls back on the general case.
trait Quick: Copy {
    fn of(cell: Cell) -> Option<Self>;
    fn unary(self, function: Unary) -> Option<Self>;
    fn binary(self, function: Binary, right: Self) -> Option<Self>;
    fn cell(self) -> Option<Cell>;
}

impl Quick for i64 {
    fn of(cell: Cell) -> Option<Self> {
        cell.as_int()
    }

    fn unary(self, function: Unary) -> Option<Self> {
        function.on_integer(self)
    }

    #[inline(always)]
    fn binary(self, function: Binary, right: Self) -> Option<Self> {
        function.on_integers(self, right)
    }

    fn cell(self) -> Option<Cell> {
        Cell::int(self)
    }
}

impl Quick for Number {
    #[inline(always)]
    fn of(cell: Cell) -> Option<Self> {
        cell.as_immediate()
    }

    fn unary(self, function: Unary) -> Option<Self> {
        function.apply(self).ok()
    }

    #[inline(always)]
    fn binary(self, function: Binary, right: Self) -> Option<Self> {
        function.quickly(self, right)
    }

    fn cell(self) -> Option<Cell> {
        Cell::immediate(self)
    }
}

impl Stacks<'_> {
    #[inline(always)]
    pub fn read(&self, source: Source) -> Cell {
        source.read(&self.registers)
    }

    #[inline(always)]
    pub fn value(&self, source: Source) -> Cell {
        self.heap.deref(self.read(source))
    }

    /// Unifies a register with a compound term.
    #[inline(always)]
    pub fn get(
        &mut self,
        terms: &Terms,
        from: Register,
        header: Cell,
        args: &[Arg],
    ) -> Result<bool, Unknown> {
        let cell = self.arg(from as usize);
        if cell.is_ref() {
            let compound = self.put(header, args);
            self.heap.bind(cell, compound);
            return Ok(true);
        }
        let Some(first) = self.heap.first_arg(cell, header) else {
            return if cell.tag() == Tag::Stored {
                self.get_stored(terms, cell, header, args)
            } else {
                Ok(false)
            };
        };
        for (index, &arg) in args.iter().enumerate() {
            if !self.get_arg(terms, arg, self.heap.at(first + index))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline(always)]
    pub fn uncons(
        &mut self,
        terms: &Terms,
        from: Register,
        head: Register,
        tail: Register,
    ) -> Result<bool, Unknown> {
        let list = self.arg(from as usize);
        [self.registers[head as usize], self.registers[tail as usize]] = if list.tag() == Tag::List {
            self.heap.pair_at(list.address())
        } else if list.tag() == Tag::Stored
            && let Some((Symbol::CONS, &[first, rest])) = terms.parts(list.term())
        {
            [Cell::of(terms, first), Cell::of(terms, rest)]
        } else {
            return self.get_list(terms, from, [Arg::First(head), Arg::First(tail)]);
        };
        Ok(true)
    }

    #[inline(always)]
    pub fn cons(
        &mut self,
        terms: &Terms,
        from: Register,
        head: Source,
        tail: Register,
    ) -> Result<bool, Unknown> {
        let (list, first) = (self.arg(from as usize), self.read(head));
        if list.is_ref() {
            self.registers[tail as usize] = self.heap.bind_to_open_list(list, first);
            Ok(true)
        } else if list.tag() == Tag::List {
            let [item, rest] = self.heap.pair_at(list.address());
            self.registers[tail as usize] = rest;
            self.heap.unify(terms, first, item)
        } else {
            self.get_list(terms, from, [Arg::Known(head), Arg::First(tail)])
        }
    }

    #[inline(never)]
    fn get_list(&mut self, terms: &Terms, from: Register, args: [Arg; 2]) -> Result<bool, Unknown> {
        self.get(terms, from, Cell::CONS, &args)
    }

    #[inline(never)]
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
    pub fn put(&mut self, header: Cell, args: &[Arg]) -> Cell {
        let compound = self.heap.open(header);
        for &arg in args {
            match arg {
                Arg::First(to) => self.registers[to as usize] = self.heap.variable(),
                Arg::Known(source) => self.heap.push(self.read(source)),
            }
        }
        compound
    }

    #[inline(always)]
    pub fn integers(&self, left: Source, right: Source) -> Option<(i64, i64)> {
        Some((self.value(left).as_int()?, self.value(right).as_int()?))
    }

    /// The value of a shallow expression over numbers that need no store, unless it is an error.
    #[inline(always)]
    fn evaluate_quickly<V: Quick>(&self, first: Source, steps: &[Step]) -> Option<Cell> {
        let mut value = V::of(self.value(first))?;
        let (mut stack, mut depth) = ([value; 4], 0);
        for &step in steps {
            value = match step {
                Step::With(function, right) => value.binary(function, V::of(self.value(right))?)?,
                Step::Push(source) => {
                    *stack.get_mut(depth)? = value;
                    depth += 1;
                    V::of(self.value(source))?
                }
                Step::Pop(function) => {
                    depth -= 1;
                    stack.get(depth)?.binary(function, value)?
                }
                Step::Unary(function) => value.unary(function)?,
            };
        }
        value.cell()
    }

    #[inline(never)]
    pub fn evaluate_integers(&self, first: Source, steps: &[Step]) -> Option<Cell> {
        self.evaluate_quickly::<i64>(first, steps)
    }

    #[inline(never)]
    pub fn evaluate(&self, terms: &mut Terms, first: Source, steps: &[Step]) -> Result<Cell, Raise> {
        if let Some(value) = self.evaluate_quickly::<Number>(first, steps) {
            return Ok(value);
        }
        let number = |source| evaluate(&self.heap, terms, self.read(source));
        let (mut value, mut stack) = (number(first)?, SmallVec::<[Number; 8]>::new());
        for &step in steps {
            value = match step {
                Step::With(function, right) => function.apply(value, number(right)?)?,
                Step::Push(source) => {
                    stack.push(value);
                    number(source)?
                }
                Step::Pop(function) => function.apply(stack.pop().unwrap_or(value), value)?,
                Step::Unary(function) => function.apply(value)?,
            };
        }
        Ok(self.heap.result(terms, value)?)
    }

    #[inline(always)]
    pub fn test(&mut self, terms: &Terms, test: Test, left: Source, right: Source) -> Result<bool, Raise> {
        let (a, b) = (self.value(left), self.value(right));
        match test {
            Test::Kind(Kind::Var) => Ok(a.is_ref()),
            Test::Kind(Kind::Nonvar) => Ok(!a.is_ref()),
            Test::Same(wanted) if !a.is_compound() => Ok((a == b) == wanted),
            _ => self.test_values(terms, test, a, b),
        }
    }

    #[inline(never)]
    pub fn test_values(&mut self, terms: &Terms, test: Test, a: Cell, b: Cell) -> Result<bool, Raise> {
        Ok(match test {
            Test::Values(outcomes) => {
                let order = evaluate(&self.heap, terms, a)?.compare(evaluate(&self.heap, terms, b)?);
                order.map_or(outcomes == Outcomes::UNEQUAL, |order| outcomes.admit(order))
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
