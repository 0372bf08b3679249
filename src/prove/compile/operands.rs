//! Compiling terms: matching them, building them and evaluating them.

use super::body::Inline;
use super::clause::Compiler;
use super::code::{Arg, NOWHERE, Op, Register, Source, Step, Test};
use crate::prove::arithmetic::{Binary, Function};
use crate::prove::heap::Cell;
use crate::term::Term;

/// An open compound term, and the register that holds it.
type Nested = (Register, Term);

enum Work {
    Operand(Term),
    Step(Step),
    /// Applies a function to the value so far and a term that takes no steps of its own.
    With(Binary, Term),
}

impl Compiler<'_> {
    /// The variable's number, if this is its first occurrence.
    fn unknown(&self, term: Term) -> Option<usize> {
        term.as_var().filter(|&number| !self.variables[number].known)
    }

    fn header(&self, compound: Term) -> Cell {
        self.terms.functor(compound).map_or(Cell::NIL, Cell::header)
    }

    /// A variable or a ground term as an argument.
    fn leaf(&mut self, term: Term) -> Arg {
        match (self.unknown(term), term.as_var()) {
            (Some(number), _) => Arg::First(self.learn(number)),
            (_, Some(number)) => Arg::Known(Source::register(self.variables[number].register)),
            _ => Arg::Known(Source::constant(Cell::of(self.terms, term))),
        }
    }

    /// Unifies a register with a term, from the top down.
    pub fn get(&mut self, from: Register, pattern: Term) {
        if !is_nested(pattern) {
            return self.assign(pattern, Source::register(from));
        }
        let mut waiting: Vec<Nested> = vec![(from, pattern)];
        while let Some((from, pattern)) = waiting.pop() {
            let earlier = waiting.len();
            let args = self.terms.args(pattern).iter().map(|&arg| {
                if !is_nested(arg) {
                    return self.leaf(arg);
                }
                let register = self.temporary();
                waiting.push((register, arg));
                Arg::First(register)
            });
            let args: Box<[Arg]> = args.collect();
            waiting[earlier..].reverse();
            self.steps += 1;
            self.emit(match (self.header(pattern), &*args) {
                (Cell::CONS, &[Arg::First(head), Arg::First(tail)]) => Op::Uncons { from, head, tail },
                (Cell::CONS, &[Arg::Known(head), Arg::First(tail)]) => Op::Cons { from, head, tail },
                (header, _) => Op::Get { from, header, args },
            });
        }
    }

    /// Builds a term, from the bottom up.
    pub fn source(&mut self, term: Term) -> Source {
        if !is_nested(term) {
            return match self.leaf(term) {
                Arg::First(to) => {
                    self.emit(Op::Variable { to });
                    Source::register(to)
                }
                Arg::Known(source) => source,
            };
        }
        let (mut waiting, mut built) = (vec![(term, false)], vec![]);
        while let Some((term, ready)) = waiting.pop() {
            let args = self.terms.args(term);
            let nested = args.iter().copied().filter(|&arg| is_nested(arg));
            if !ready {
                waiting.push((term, true));
                waiting.extend(nested.rev().map(|arg| (arg, false)));
                continue;
            }
            let mut nested = built.drain(built.len() - nested.count()..);
            let mut arg =
                |&arg| if is_nested(arg) { nested.next().map(Arg::Known) } else { Some(self.leaf(arg)) };
            let args = args.iter().filter_map(&mut arg).collect();
            drop(nested);
            let to = self.temporary();
            self.emit(Op::Put { to, header: self.header(term), args });
            built.push(Source::register(to));
        }
        built[0]
    }

    /// Unifies a term with a value.
    fn assign(&mut self, term: Term, from: Source) {
        let op = match self.unknown(term) {
            Some(number) => Op::Move { to: self.learn(number), from },
            None => Op::Unify { left: self.source(term), right: from },
        };
        self.emit(op);
    }

    pub fn inline(&mut self, inline: Inline, goal: Term) {
        let args = self.terms.args(goal);
        let (left, right) = (args[0], args[args.len() - 1]);
        self.steps += 1;
        match inline {
            Inline::Unify => {
                // A new variable takes the other side as it is. Otherwise the more structured side is the pattern.
                let rank = |term| (self.unknown(term).is_some(), is_nested(term));
                let (pattern, value) = if rank(left) >= rank(right) { (left, right) } else { (right, left) };
                let value = self.source(value);
                match value.as_register() {
                    Some(register) => self.get(register, pattern),
                    None => self.assign(pattern, value),
                }
            }
            Inline::Is => {
                let (first, steps) = self.expression(right);
                let direct = self.unknown(left);
                let to = if let Some(number) = direct { self.learn_result(number) } else { self.temporary() };
                self.evaluate(to, first, steps);
                if direct.is_none() {
                    self.assign(left, Source::register(to));
                }
            }
            Inline::Test(Test::Values(outcomes)) => {
                let (left, right) = (self.value(left), self.value(right));
                self.emit(Op::Compare { outcomes, left, right, otherwise: NOWHERE });
            }
            Inline::Test(test) => {
                let left = self.source(left);
                let right = if args.len() == 2 { self.source(right) } else { left };
                self.emit(Op::Test { test, left, right, otherwise: NOWHERE });
            }
        }
    }

    /// The expression, evaluated as far as the clause spells it out.
    fn value(&mut self, expression: Term) -> Source {
        let (first, steps) = self.expression(expression);
        if steps.is_empty() {
            return first;
        }
        let to = self.temporary();
        self.evaluate(to, first, steps);
        Source::register(to)
    }

    fn evaluate(&mut self, to: Register, first: Source, steps: Vec<Step>) {
        self.steps += steps.len() as u32;
        self.emit(match steps[..] {
            [Step::With(function, right)] => match (first.as_register(), offset(function, right)) {
                (Some(from), Some(by)) => Op::Offset { to, from, by },
                _ => Op::Binary { to, function, left: first, right },
            },
            _ => Op::Evaluate { to, first, steps: steps.into() },
        });
    }

    /// The first operand and the steps after it. Anything but a function is an operand, for the run to judge.
    fn expression(&mut self, expression: Term) -> (Source, Vec<Step>) {
        let terms = self.terms;
        let function = |term| Function::of(terms, terms.functor(term)?);
        let (mut first, mut steps, mut work) = (None, vec![], vec![Work::Operand(expression)]);
        while let Some(next) = work.pop() {
            match next {
                Work::Step(step) => steps.push(step),
                Work::With(function, right) => steps.push(Step::With(function, self.source(right))),
                Work::Operand(term) => match (function(term), terms.args(term)) {
                    (Some(Function::Unary(unary)), &[only]) => {
                        work.extend([Work::Step(Step::Unary(unary)), Work::Operand(only)])
                    }
                    (Some(Function::Binary(binary)), &[left, right]) if right.is_compound() => work.extend([
                        Work::Step(Step::Pop(binary)),
                        Work::Operand(right),
                        Work::Operand(left),
                    ]),
                    (Some(Function::Binary(binary)), &[left, right]) => {
                        work.extend([Work::With(binary, right), Work::Operand(left)])
                    }
                    _ if first.is_none() => first = Some(self.source(term)),
                    _ => steps.push(Step::Push(self.source(term))),
                },
            }
        }
        (first.unwrap_or(Source::constant(Cell::NIL)), steps)
    }
}

/// The integer that a step adds, if it adds a constant.
fn offset(function: Binary, operand: Source) -> Option<i32> {
    let sign = [(Binary::Add, 1), (Binary::Subtract, -1)].into_iter().find(|entry| entry.0 == function)?.1;
    (sign * operand.as_constant()?.as_int()?).try_into().ok()
}

/// Whether the term has to be taken apart or put together.
fn is_nested(term: Term) -> bool {
    term.is_compound() && !term.is_ground()
}
