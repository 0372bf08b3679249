//! The interpreter of compiled rules.

use super::code::{Address, Label, Op, Operand, Program};
use super::heap::Heap;
use crate::rewrite::head::Heads;

/// A computation that can be paused before any instruction that calls or allocates.
#[derive(Clone, Debug, Default)]
pub(super) struct Machine {
    pub heap: Heap,
    /// The slots of all frames.
    pub stack: Vec<Address>,
    /// For each unfinished call, where to go on and the start of the caller's frame.
    pub returns: Vec<(Label, u32)>,
    /// The next instruction.
    pub at: usize,
    /// The start of the current frame.
    pub base: usize,
    /// The steps left before the next pause. A step is a call, or a node in a comparison.
    pub fuel: u64,
    /// The size of the heap at which to pause.
    pub heap_limit: usize,
}

#[inline(always)]
fn load(operand: Operand, frame: &[Address], cells: &[u32]) -> Address {
    match operand {
        Operand::Slot(slot) => frame[slot as usize],
        Operand::Child(slot, index) => cells[(frame[slot as usize] + index) as usize],
        Operand::Literal(address) => address,
    }
}

/// Puts the arguments of a call in the slots from `to` on. Slots from `free` on may be overwritten.
#[inline(always)]
fn pass(args: &[Operand], frame: &mut [Address], cells: &[u32], to: usize, free: usize) {
    let value = |operand| load(operand, frame, cells);
    match *args {
        [a] => frame[to] = value(a),
        [a, b] => (frame[to], frame[to + 1]) = (value(a), value(b)),
        [a, b, c] => (frame[to], frame[to + 1], frame[to + 2]) = (value(a), value(b), value(c)),
        _ => {
            for (index, &arg) in args.iter().enumerate() {
                frame[free + index] = load(arg, frame, cells);
            }
            if to != free {
                frame.copy_within(free..free + args.len(), to);
            }
        }
    }
}

impl Machine {
    /// Runs until the outermost call leaves its result in its first slot, and says whether it got there.
    pub fn run(&mut self, program: &Program, heads: &Heads) -> bool {
        let (mut at, mut base, mut fuel) = (self.at, self.base, self.fuel);
        let code = &program.code[..];
        // Each step adds at most one frame, so a full stack is just another reason to pause.
        if self.stack.len() < base + 2 * program.frame {
            self.stack.resize(base + 2 * program.frame + (1 << 12), 0);
        }
        let stack = &mut self.stack[..];
        let last_base = stack.len() - 2 * program.frame;
        let mut frame = &mut stack[base..];
        let finished = loop {
            let cells = &self.heap.cells[..];
            match code[at] {
                Op::Test { slot, head, otherwise } => {
                    if cells[frame[slot as usize] as usize] == head {
                        at += 1;
                    } else {
                        at = otherwise as usize;
                        // Keeps this a branch, which is predicted, and not a conditional move, which waits.
                        std::hint::black_box(());
                    }
                }
                Op::Fetch { from, to, head, otherwise } => {
                    let term = load(from, frame, cells);
                    if cells[term as usize] == head {
                        frame[to as usize] = term;
                        at += 1;
                    } else {
                        at = otherwise as usize;
                    }
                }
                Op::Switch { from, to, ref cases, otherwise } => {
                    let term = load(from, frame, cells);
                    frame[to as usize] = term;
                    let case = cases.binary_search_by_key(&cells[term as usize], |case| case.0);
                    at = case.map_or(otherwise, |case| cases[case].1) as usize;
                }
                Op::Compare { left, right, equal, otherwise } => {
                    let (left, right) = (load(left, frame, cells), load(right, frame, cells));
                    let mut same = left == right;
                    if !same && cells[left as usize] == cells[right as usize] {
                        let (answer, visited) = self.heap.equal(heads, left, right, u64::MAX);
                        (same, fuel) = (answer, fuel.saturating_sub(visited));
                    }
                    at = if same == equal { at + 1 } else { otherwise as usize };
                }
                Op::Build { head, to, ref args } => {
                    let address = cells.len();
                    if address >= self.heap_limit {
                        break false;
                    }
                    let cells = &mut self.heap.cells;
                    cells.push(head);
                    for &arg in args {
                        let term = load(arg, frame, cells);
                        cells.push(term);
                    }
                    frame[to as usize] = address as Address;
                    at += 1;
                }
                Op::Call { entry, to, ref args } => {
                    if fuel == 0 || base > last_base {
                        break false;
                    }
                    fuel -= 1;
                    pass(args, frame, cells, to as usize, to as usize);
                    self.returns.push((at as Label + 1, base as u32));
                    (at, base) = (entry as usize, base + to as usize);
                    frame = &mut stack[base..];
                }
                Op::TailCall { entry, to, ref args } => {
                    if fuel == 0 {
                        break false;
                    }
                    fuel -= 1;
                    pass(args, frame, cells, 0, to as usize);
                    at = entry as usize;
                }
                Op::Return(result) => {
                    frame[0] = load(result, frame, cells);
                    let Some((next, caller)) = self.returns.pop() else { break true };
                    (at, base) = (next as usize, caller as usize);
                    frame = &mut stack[base..];
                }
            }
        };
        (self.at, self.base, self.fuel) = (at, base, fuel);
        finished
    }

    /// The number of slots in use, during a pause.
    pub fn height(&self, program: &Program) -> usize {
        match program.code[self.at] {
            Op::Build { to, .. } | Op::Call { to, .. } | Op::TailCall { to, .. } => self.base + to as usize,
            _ => unreachable!("only calls and allocations pause"),
        }
    }

    /// The call that the machine is paused at, if it is at one.
    pub fn next_call(&self, program: &Program) -> Option<Call> {
        let (entry, args, depth) = match &program.code[self.at] {
            Op::Call { entry, args, .. } => (*entry, args, self.returns.len() + 1),
            Op::TailCall { entry, args, .. } => (*entry, args, self.returns.len()),
            _ => return None,
        };
        let args = args.iter().map(|&arg| load(arg, &self.stack[self.base..], &self.heap.cells)).collect();
        Some(Call { entry, args, depth })
    }
}

pub(super) struct Call {
    pub entry: Label,
    pub args: Vec<Address>,
    /// The length of [`Machine::returns`] inside the callee.
    pub depth: usize,
}
