//! The inner loop: compiled code, facts, deterministic built-ins, and backtracking into them.

use super::Next;
use super::link::{Linker, Target, Unit, UnitId};
use super::run::Site;
use super::stacks::{Alternative, Stacks};
use crate::prove::arithmetic::Binary;
use crate::prove::builtins::Native;
use crate::prove::compile::{Candidate, NOWHERE, Op, Source, Step, Test};
use crate::prove::error::Raise;
use crate::prove::heap::{Cell, Mark};
use crate::prove::program::Segment;
use crate::term::Terms;

impl<'p> Stacks<'p> {
    /// Enters a unit, returns or fails, and runs on until it needs the outer loop.
    ///
    /// While a clause's head and guard are tried, the candidates after it wait in `waiting`, not in a choice point.
    /// The macros are jumps: as functions, they would put the loop's state in memory.
    #[inline(never)]
    pub fn execute(
        &mut self,
        linker: &Linker<'p>,
        terms: &mut Terms,
        next: Next,
        site: &mut Option<Site>,
    ) -> Result<Next, Raise> {
        let (mut id, mut unit, mut ops, mut at): (UnitId, &Unit, &[Op], usize);
        let (mut waiting, mut mark) = (0, Mark::default());
        macro_rules! attempt {
            ($result:expr, $site:expr) => {
                $result.inspect_err(|_| *site = Some($site))?
            };
        }
        macro_rules! go_to_unit {
            ($id:expr) => {{
                id = $id;
                unit = &linker[id];
                ops = &unit.code.ops;
            }};
        }
        macro_rules! go_to_clause {
            ($candidate:expr) => {{
                let Candidate { start, next } = $candidate;
                (at, waiting) = (start as usize, next);
                if waiting != 0 {
                    mark = self.heap.mark();
                    self.heap.guard(mark);
                }
            }};
        }
        macro_rules! enter {
            () => {{
                self.make_room(unit.code.arity)?;
                go_to_clause!(unit.code.select(&self.heap, terms, &self.registers))
            }};
        }
        macro_rules! go_back {
            () => {{
                let address = self.address();
                go_to_unit!(address.high() as UnitId);
                at = address.low();
                if let Op::Restore { saved } = &ops[at] {
                    self.restore(saved);
                    at += 1;
                }
            }};
        }
        // A call that needs no clauses has succeeded or failed by the time this jumps.
        macro_rules! conclude {
            ($succeeded:expr) => {
                if $succeeded { go_back!() } else { (ops, at) = (&[Op::Fail], 0) }
            };
        }
        match next {
            Next::Enter(callee) => {
                go_to_unit!(callee);
                match unit.target {
                    Target::Facts(relation) => conclude!(self.scan(terms, relation)?),
                    Target::Native(native) => {
                        conclude!(attempt!(self.native(terms, native, unit), Site::Call(id)))
                    }
                    _ => enter!(),
                }
            }
            _ => {
                (id, unit) = (0, &linker[0]);
                conclude!(matches!(next, Next::Return))
            }
        }
        loop {
            let op = &ops[at];
            at += 1;
            // An instruction that succeeds continues. One that fails gives where to go.
            macro_rules! unless {
                ($succeeded:expr, $otherwise:expr) => {
                    if $succeeded { continue } else { $otherwise }
                };
            }
            macro_rules! set {
                ($register:expr, $value:expr) => {{
                    self.registers[$register as usize] = $value;
                    continue;
                }};
            }
            macro_rules! calculate {
                ($to:expr, $quick:expr, $slow:expr) => {
                    set!(
                        $to,
                        if let Some(value) = $quick { value } else { attempt!($slow, Site::Clause(id)) }
                    )
                };
            }
            let otherwise = match *op {
                Op::Uncons { from, head, tail } => unless!(self.uncons(terms, from, head, tail)?, NOWHERE),
                Op::Cons { from, head, tail } => unless!(self.cons(terms, from, head, tail)?, NOWHERE),
                Op::Get { from, header, ref args } => unless!(self.get(terms, from, header, args)?, NOWHERE),
                Op::Unify { left, right } => {
                    unless!(self.heap.unify(terms, self.read(left), self.read(right))?, NOWHERE)
                }
                Op::Put { to, header, ref args } => set!(to, self.put(header, args)),
                Op::Move { to, from } => set!(to, self.read(from)),
                Op::Variable { to } => set!(to, self.heap.variable()),
                Op::Mark { to } => set!(to, Cell::level(self.level())),
                Op::Offset { to, from, by } => calculate!(
                    to,
                    self.arg(from as usize).plus(by),
                    self.evaluate(
                        terms,
                        Source::register(from),
                        &[Step::With(Binary::Add, Source::constant(Cell::small(by)))]
                    )
                ),
                Op::Binary { to, function, left, right } => calculate!(
                    to,
                    self.integers(left, right).and_then(|(a, b)| Cell::int(function.on_integers(a, b)?)),
                    self.evaluate(terms, left, &[Step::With(function, right)])
                ),
                Op::Evaluate { to, first, ref steps } => {
                    calculate!(to, self.evaluate_integers(first, steps), self.evaluate(terms, first, steps))
                }
                Op::Compare { outcomes, left, right, otherwise } => {
                    let (left, right) = (self.value(left), self.value(right));
                    let passed = match (left.as_int(), right.as_int()) {
                        (Some(a), Some(b)) => outcomes.admit(a.cmp(&b)),
                        _ => attempt!(
                            self.test_values(terms, Test::Values(outcomes), left, right),
                            Site::Clause(id)
                        ),
                    };
                    unless!(passed, otherwise)
                }
                Op::Test { test, left, right, otherwise } => {
                    unless!(attempt!(self.test(terms, test, left, right), Site::Clause(id)), otherwise)
                }
                Op::Jump { to } => to,
                Op::Fail => NOWHERE,
                Op::Neck => {
                    if waiting != 0 {
                        let alternative = Alternative::Clauses(id, std::mem::take(&mut waiting));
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
                    self.choose_at(Alternative::Return, self.heap.mark());
                    self.frame = frame;
                    set!(level, Cell::level(self.level() - 1))
                }
                Op::Call { last, callee, steps, ref moves } => {
                    if !last && let Op::Restore { saved } = &ops[at] {
                        self.save(saved, Cell::pair(id as usize, at));
                    }
                    let registers = &mut self.registers[..];
                    moves.iter().for_each(|&(to, from)| registers[to as usize] = from.read(registers));
                    self.heap.meter.charge(steps as usize)?;
                    let Some(callee) = linker.callee(unit, callee) else { return Ok(Next::Link(id, callee)) };
                    if callee != id {
                        go_to_unit!(callee);
                    }
                    if let Target::Clauses = unit.target {
                        enter!();
                        continue;
                    }
                    conclude!(match unit.target {
                        Target::Facts(relation) => self.scan(terms, relation)?,
                        Target::Native(native) => attempt!(self.native(terms, native, unit), Site::Call(id)),
                        _ => return Ok(Next::Call(id)),
                    });
                    continue;
                }
                Op::Return { steps } => {
                    self.heap.meter.add(steps as usize);
                    go_back!();
                    continue;
                }
                Op::Scan { segment } => {
                    if let Segment::Facts(relation) = &unit.segments[segment as usize] {
                        conclude!(self.scan(terms, relation)?);
                    }
                    continue;
                }
                Op::Restore { .. } => unreachable!("a return runs it"),
                Op::Exit(exit) => return Ok(Next::Exit(exit)),
            };
            if otherwise != NOWHERE {
                at = otherwise as usize;
            } else if waiting != 0 {
                self.heap.meter.add(1);
                self.heap.undo(mark);
                let Candidate { start, next } = unit.code.candidates[waiting as usize];
                (at, waiting) = (start as usize, next);
                if waiting == 0 {
                    self.guard();
                }
            } else {
                self.heap.meter.charge(1)?;
                match *self.backtrack() {
                    Alternative::Clauses(callee, candidate) => {
                        self.pop_args();
                        self.pop_choice();
                        go_to_unit!(callee);
                        go_to_clause!(unit.code.candidates[candidate as usize]);
                    }
                    Alternative::Return => {
                        self.pop_choice();
                        go_back!();
                    }
                    Alternative::Rows(rows) => conclude!(self.next_row(terms, rows)?),
                    Alternative::Integers(next, last) => {
                        self.next_integer(terms, next, last);
                        go_back!();
                    }
                    Alternative::Catch | Alternative::Disabled => {
                        self.pop_choice();
                        conclude!(false);
                    }
                    _ => return Ok(Next::Redo),
                }
            }
        }
    }

    #[inline(never)]
    fn native(&mut self, terms: &mut Terms, native: Native, unit: &Unit) -> Result<bool, Raise> {
        self.make_room(unit.functor.arity)?;
        let args = &mut self.registers[..unit.functor.arity];
        args.iter_mut().for_each(|arg| *arg = self.heap.deref(*arg));
        native(&mut self.heap, terms, args)
    }
}
