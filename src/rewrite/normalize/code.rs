//! The instructions that rules compile to.
//!
//! Each defined symbol becomes a function from normal arguments to a normal form. Its frame is a run of
//! *slots* on the stack: the arguments, then the subterms that it has matched or computed. Slots fill in
//! order, so the slots below an instruction's `to` are exactly the ones that hold terms.

use crate::term::Term;

/// The place of a term's head in the heap. The addresses of its arguments follow.
pub(super) type Address = u32;

/// The first cell of the heap, which holds no term.
pub(super) const VACANT: Address = 0;

/// A place in [`Program::code`]; during compilation, the number of a label.
pub(super) type Label = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operand {
    Slot(u32),
    /// An argument, counted from one, of the term in a slot.
    Child(u32, u32),
    Literal(Address),
}

#[derive(Clone, Debug)]
#[repr(u8)]
pub(super) enum Op {
    /// Goes on if the term in `slot` has this head.
    Test {
        slot: u32,
        head: u32,
        otherwise: Label,
    },
    /// Copies a term to a slot, and goes on if it has this head.
    Fetch {
        from: Operand,
        to: u32,
        head: u32,
        otherwise: Label,
    },
    /// Copies a term to a slot, and finds its head among the sorted cases.
    Switch {
        from: Operand,
        to: u32,
        cases: Box<[(u32, Label)]>,
        otherwise: Label,
    },
    /// Goes on if the two terms' equality is as given.
    Compare {
        left: Operand,
        right: Operand,
        equal: bool,
        otherwise: Label,
    },
    Build {
        head: u32,
        to: u32,
        args: Box<[Operand]>,
    },
    /// The callee's frame starts at `to`, and leaves its result there.
    Call {
        entry: Label,
        to: u32,
        args: Box<[Operand]>,
    },
    /// A call that takes over the frame. Slots from `to` on are free.
    TailCall {
        entry: Label,
        to: u32,
        args: Box<[Operand]>,
    },
    Return(Operand),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Program {
    pub code: Vec<Op>,
    /// The rule that each instruction belongs to, unless it serves several.
    pub owners: Vec<Option<u32>>,
    /// Where the function of each defined head starts. Defined heads have the lowest numbers.
    pub entries: Vec<Label>,
    /// The start of every heap: [`VACANT`], then the subterms of the rules that are ground and plainly normal.
    pub literals: Vec<u32>,
    /// The term that each cell of `literals` belongs to, and its nodes when written out.
    pub literal_terms: Vec<(Term, u32)>,
    /// The most slots that any frame needs.
    pub frame: usize,
}
