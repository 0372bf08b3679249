//! The instructions of the machine.
//!
//! Each variable of a clause has a register of its own. A call saves the registers that are still needed in a
//! frame, and passes its arguments in the first registers.

use std::cmp::Ordering;

use super::Switch;
use crate::prove::arithmetic::{Binary, Unary};
use crate::prove::heap::Cell;
use crate::term::Functor;

pub type Register = u32;
/// The position of an instruction in its procedure.
pub type Label = u32;
/// Where a test goes to fail.
pub const NOWHERE: Label = Label::MAX;

/// A register or a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Source(Cell);

impl Source {
    /// No constant is a reference, so that tag is free to mean a register.
    pub fn register(register: Register) -> Self {
        Self(Cell::reference(register as usize))
    }

    pub fn constant(cell: Cell) -> Self {
        Self(cell)
    }

    pub fn as_register(self) -> Option<Register> {
        self.0.is_ref().then_some(self.0.address() as Register)
    }

    pub fn as_constant(self) -> Option<Cell> {
        (!self.0.is_ref()).then_some(self.0)
    }

    #[inline(always)]
    pub fn read(self, registers: &[Cell]) -> Cell {
        if self.0.is_ref() { registers[self.0.address()] } else { self.0 }
    }
}

/// An argument of a compound term that is matched or built.
#[derive(Clone, Copy, Debug)]
pub enum Arg {
    /// A variable's first occurrence.
    First(Register),
    Known(Source),
}

/// A step of an arithmetic expression, which works on one value and a stack.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// Pushes the value and takes up another.
    Push(Source),
    Unary(Unary),
    /// Applies the function to the value and the source.
    With(Binary, Source),
    /// Applies the function to the top of the stack and the value.
    Pop(Binary),
}

/// The outcomes of a comparison that pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcomes(u8);

impl Outcomes {
    pub const LESS: Self = Self(0b001);
    pub const EQUAL: Self = Self(0b010);
    pub const AT_MOST: Self = Self(0b011);
    pub const GREATER: Self = Self(0b100);
    pub const UNEQUAL: Self = Self(0b101);
    pub const AT_LEAST: Self = Self(0b110);

    #[inline(always)]
    pub fn admit(self, order: Ordering) -> bool {
        self.0 >> (order as i8 + 1) & 1 == 1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Var,
    Nonvar,
    Atom,
    Atomic,
    Compound,
    Callable,
    Number,
    Integer,
    Float,
}

/// A test that binds nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    Values(Outcomes),
    Order(Outcomes),
    Same(bool),
    Apart,
    Kind(Kind),
}

/// The predicate that a call names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Callee {
    pub functor: Functor,
    /// Whether it takes one more argument, for the premises of its proof.
    pub explained: bool,
}

#[derive(Debug)]
#[repr(u8)]
pub enum Op {
    /// An [`Op::Get`] of a list whose head and tail are new variables.
    Uncons {
        from: Register,
        head: Register,
        tail: Register,
    },
    /// An [`Op::Get`] of a list whose head is known and whose tail is a new variable.
    Cons {
        from: Register,
        head: Source,
        tail: Register,
    },
    Get {
        from: Register,
        header: Cell,
        args: Box<[Arg]>,
    },
    Put {
        to: Register,
        header: Cell,
        args: Box<[Arg]>,
    },
    Unify {
        left: Source,
        right: Source,
    },
    Move {
        to: Register,
        from: Source,
    },
    Variable {
        to: Register,
    },
    /// Adds a small integer.
    Offset {
        to: Register,
        from: Register,
        by: i32,
    },
    Binary {
        to: Register,
        function: Binary,
        left: Source,
        right: Source,
    },
    Evaluate {
        to: Register,
        first: Source,
        steps: Box<[Step]>,
    },
    /// A [`Test::Values`], which is by far the commonest.
    Compare {
        outcomes: Outcomes,
        left: Source,
        right: Source,
        otherwise: Label,
    },
    Test {
        test: Test,
        left: Source,
        right: Source,
        otherwise: Label,
    },
    /// Ends the head and its guard, and leaves a choice point if other clauses may match.
    Neck,
    /// Ends the head and its guard with a cut, which spares that choice point.
    Commit,
    /// Notes the level for a later cut.
    Mark {
        to: Register,
    },
    Cut {
        level: Register,
    },
    /// Disables the choice point just above the level.
    SoftCut {
        level: Register,
    },
    /// Notes the level, and leaves a choice point that returns to `otherwise` with these registers.
    Try {
        level: Register,
        otherwise: Label,
        saved: Box<[Register]>,
    },
    Jump {
        to: Label,
    },
    /// Makes the moves in order and jumps to a callee, by its position in [`Procedure::callees`]. Unless it is the
    /// last call, it first pushes a frame of the registers that the next instruction restores.
    Call {
        last: bool,
        callee: u32,
        steps: u32,
        moves: Box<[(Register, Source)]>,
    },
    /// Pops a frame into registers. Only a return comes here.
    Restore {
        saved: Box<[Register]>,
    },
    Return {
        steps: u32,
    },
    Fail,
    /// Tries the rows of one of the predicate's segments.
    Scan {
        segment: u32,
    },
    /// Leaves the rest to the prover.
    Exit(Exit),
}

/// What the frames that the machine pushes for itself return to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Succeed,
    LeaveCatch,
    /// A solution for the innermost `findall/3` or aggregate.
    Collect,
    /// An answer for a table.
    Answer,
}

impl Exit {
    pub const ALL: [Self; 4] = [Self::Succeed, Self::LeaveCatch, Self::Collect, Self::Answer];

    /// Its address. The first unit of every prover holds [`Self::ALL`].
    pub const fn address(self) -> Cell {
        Cell::pair(0, self as usize)
    }
}

/// A clause to try. The default is the [`Op::Fail`] that a predicate's code starts with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Candidate {
    pub start: Label,
    /// The position in [`Procedure::candidates`] of the one to try next, or 0 for none.
    pub next: u32,
}

/// The code of a predicate. It names its callees and holds no address, so programs and threads can share it.
#[derive(Debug, Default)]
pub struct Procedure {
    pub ops: Vec<Op>,
    /// How many registers hold its arguments.
    pub arity: usize,
    pub registers: usize,
    pub callees: Vec<Callee>,
    /// Chains of clauses to try.
    pub candidates: Vec<Candidate>,
    /// The chain of all the clauses.
    pub all: Candidate,
    /// The argument that the best switch is on, and its chain for a list, which is the commonest case by far.
    pub on_list: Option<(Register, Candidate)>,
    /// The ways to choose a chain, best first.
    pub switches: Vec<Switch>,
}
