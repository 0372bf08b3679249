//! Registers, frames and choice points.
//!
//! A frame is never changed. It holds saved cells, then its parent and its size, then the address to return to.
//! So every cell on the stack is a root for the collector, and a continuation can be copied.

use super::database::Cursor;
use super::link::UnitId;
use crate::Unknown;
use crate::prove::compile::Register;
use crate::prove::heap::{Cell, Heap, MAX_CELLS, Mark, check_size};
use crate::term::Term;

/// The least number of cells between collections. They fit a processor's cache.
const NURSERY: usize = 1 << 16;
/// The cells after those that a frame saves.
const FOOTER: usize = 2;

/// What is left to try at a choice point, with the cells of its frame.
#[derive(Clone, Copy, Debug)]
pub enum Alternative<'p> {
    /// Returns to the frame's address.
    Return,
    Clauses(UnitId, u32),
    /// The rows of facts that are left, of which the first matches.
    Rows(&'p [Term]),
    /// The rest of `between/3`.
    Integers(i64, i64),
    /// The answers of a complete table, from this one on.
    Answers(u32, u32),
    /// The answers that a consumer has not had.
    Consume(u32),
    /// A tabled call has tried its clauses.
    Evaluated,
    /// All solutions are in the innermost bag.
    Collected,
    Asserted(Cursor),
    Catch,
    Disabled,
    /// The bottom of the stack.
    Exhausted,
}

#[derive(Clone, Copy, Debug)]
pub struct Choice<'p> {
    pub alternative: Alternative<'p>,
    pub frame: u32,
    pub mark: Mark,
}

#[derive(Debug)]
pub struct Stacks<'p> {
    pub heap: Heap,
    pub registers: Vec<Cell>,
    frames: Vec<Cell>,
    /// The end of the frame to return to.
    pub frame: usize,
    /// The end of the last choice point's frame. Above it, a frame is dead once it is popped.
    protected: usize,
    choices: Vec<Choice<'p>>,
    /// The size of the heap that calls for a collection.
    threshold: usize,
}

/// Fills `to` from the start of `from`. Most frames are too small to be worth a call to `memcpy`.
#[inline(always)]
fn copy(to: &mut [Cell], from: &[Cell]) {
    match (to, from) {
        ([a], &[x, ..]) => *a = x,
        ([a, b], &[x, y, ..]) => (*a, *b) = (x, y),
        ([a, b, c], &[x, y, z, ..]) => (*a, *b, *c) = (x, y, z),
        ([a, b, c, d], &[w, x, y, z, ..]) => (*a, *b, *c, *d) = (w, x, y, z),
        (to, _) => to.copy_from_slice(&from[..to.len()]),
    }
}

impl<'p> Stacks<'p> {
    pub fn new(heap: Heap) -> Self {
        let choices = vec![Choice { alternative: Alternative::Exhausted, frame: 0, mark: Mark::default() }];
        let (registers, frames) = Default::default();
        Self { heap, registers, frames, frame: 0, protected: 0, choices, threshold: NURSERY }
    }

    pub fn clear(&mut self) {
        self.cut(1);
        self.backtrack();
        self.threshold = NURSERY;
    }

    /// Makes sure of this many registers.
    #[inline]
    pub fn widen(&mut self, registers: usize) {
        if self.registers.len() < registers {
            self.registers.resize(registers.max(32), Cell::NIL);
        }
    }

    /// Puts arguments in the first registers.
    #[inline]
    pub fn pass(&mut self, args: impl AsRef<[Cell]>) {
        let args = args.as_ref();
        self.widen(args.len());
        self.registers[..args.len()].copy_from_slice(args);
    }

    /// An argument, dereferenced.
    #[inline]
    pub fn arg(&self, index: usize) -> Cell {
        self.heap.deref(self.registers[index])
    }

    /// The end of the frames that are still needed.
    #[inline(always)]
    fn top(&self) -> usize {
        self.frame.max(self.protected)
    }

    #[inline(always)]
    fn push_with(&mut self, size: usize, address: Cell, fill: impl FnOnce(&mut [Cell], &[Cell], &Heap)) {
        let (start, end) = (self.top(), self.top() + size + FOOTER);
        if end > self.frames.len() {
            self.grow(end);
        }
        let (cells, footer) = self.frames[start..end].split_at_mut(size);
        fill(cells, &self.registers, &self.heap);
        footer.copy_from_slice(&[Cell::pair(self.frame, size), address]);
        self.frame = end;
    }

    /// A large stack asks for a collection as it grows, since that is where memory is checked.
    #[cold]
    fn grow(&mut self, end: usize) {
        self.frames.resize(end + end / 2 + 64, Cell::NIL);
        if end > MAX_CELLS / 16 {
            self.threshold = 0;
        }
    }

    #[inline]
    pub fn push_frame(&mut self, cells: &[Cell], address: Cell) {
        self.push_with(cells.len(), address, |frame, _, _| frame.copy_from_slice(cells));
    }

    pub fn push_from_heap(&mut self, cells: std::ops::Range<usize>, address: Cell) {
        self.push_with(cells.len(), address, |frame, _, heap| {
            frame.iter_mut().zip(cells).for_each(|(cell, at)| *cell = heap.at(at))
        });
    }

    #[inline(always)]
    pub fn save(&mut self, saved: &[Register], address: Cell) {
        self.push_with(saved.len(), address, |frame, registers, _| {
            frame.iter_mut().zip(saved).for_each(|(cell, &at)| *cell = registers[at as usize]);
        });
    }

    /// Pops the frame that [`Self::save`] pushed.
    #[inline(always)]
    pub fn restore(&mut self, saved: &[Register]) {
        let frame = &self.frames[self.frame - FOOTER - saved.len()..self.frame - 1];
        saved.iter().zip(frame).for_each(|(&at, &cell)| self.registers[at as usize] = cell);
        self.frame = frame[saved.len()].high();
    }

    #[inline(always)]
    pub fn address(&self) -> Cell {
        self.frames[self.frame - 1]
    }

    /// The cells, the address and the parent of the frame that ends at `frame`.
    #[inline]
    pub fn frame_at(&self, frame: usize) -> (&[Cell], Cell, usize) {
        let link = self.frames[frame - FOOTER];
        (&self.frames[frame - FOOTER - link.low()..frame - FOOTER], self.frames[frame - 1], link.high())
    }

    /// The cells of the current frame.
    #[inline]
    pub fn saved(&self) -> &[Cell] {
        self.frame_at(self.frame).0
    }

    /// Pops the current frame into the first registers, and returns its size.
    #[inline(always)]
    pub fn pop_args(&mut self) -> usize {
        let link = self.frames[self.frame - FOOTER];
        let saved = &self.frames[self.frame - FOOTER - link.low()..self.frame - FOOTER];
        copy(&mut self.registers[..saved.len()], saved);
        self.frame = link.high();
        saved.len()
    }

    /// How many choice points there are.
    #[inline]
    pub fn level(&self) -> usize {
        self.choices.len()
    }

    #[inline]
    pub fn choice(&mut self, index: usize) -> &mut Choice<'p> {
        &mut self.choices[index]
    }

    #[inline]
    pub fn last_choice(&mut self) -> &mut Choice<'p> {
        self.choice(self.level() - 1)
    }

    /// The latest comes first.
    pub fn alternatives_above(&self, level: usize) -> impl Iterator<Item = Alternative<'p>> {
        self.choices[level..].iter().rev().map(|choice| choice.alternative)
    }

    /// Leaves a choice point that comes back to `mark` and the frame just pushed, which stays current.
    #[inline(always)]
    pub fn choose_at(&mut self, alternative: Alternative<'p>, mark: Mark) {
        self.choices.push(Choice { alternative, frame: self.frame as u32, mark });
        self.protected = self.frame;
        self.heap.guard(mark);
    }

    /// Leaves a choice point that comes back to `mark`, with a frame of the first `arity` registers.
    #[inline(always)]
    pub fn choose_args_at(&mut self, alternative: Alternative<'p>, arity: usize, mark: Mark) {
        let frame = self.frame;
        self.push_with(arity, Cell::pair(0, 0), |frame, registers, _| copy(frame, registers));
        self.choose_at(alternative, mark);
        self.frame = frame;
    }

    #[inline]
    pub fn choose(&mut self, alternative: Alternative<'p>, arity: usize) {
        self.choose_args_at(alternative, arity, self.heap.mark());
    }

    /// Keeps only `level` choice points.
    #[inline(always)]
    pub fn cut(&mut self, level: usize) {
        self.choices.truncate(level);
        self.guard();
    }

    #[inline(always)]
    pub fn pop_choice(&mut self) {
        self.cut(self.level() - 1);
    }

    /// Disables the choice point just above `level`.
    pub fn soft_cut(&mut self, level: usize) {
        if level + 1 == self.level() {
            self.pop_choice()
        } else {
            self.choice(level).alternative = Alternative::Disabled
        }
    }

    /// Protects what the last choice point needs.
    #[inline(always)]
    pub fn guard(&mut self) {
        if let Some(choice) = self.choices.last() {
            self.protected = choice.frame as usize;
            self.heap.guard(choice.mark);
        }
    }

    /// Returns to the state of the last choice point, and leaves it in place.
    #[inline(always)]
    pub fn backtrack(&mut self) -> &Alternative<'p> {
        let choice = &self.choices[self.choices.len() - 1];
        self.heap.undo(choice.mark);
        self.frame = choice.frame as usize;
        &choice.alternative
    }

    /// Collects garbage if it is time to. Only the first `arity` registers are live.
    #[inline(always)]
    pub fn make_room(&mut self, arity: usize) -> Result<(), Unknown> {
        if self.heap.len() >= self.threshold { self.collect(arity) } else { Ok(()) }
    }

    #[cold]
    fn collect(&mut self, arity: usize) -> Result<(), Unknown> {
        let top = self.top();
        let roots = self.registers[..arity].iter().chain(&self.frames[..top]).copied();
        let survivors = self.heap.collect(roots, self.choices.iter_mut().map(|choice| &mut choice.mark));
        for root in self.registers[..arity].iter_mut().chain(&mut self.frames[..top]) {
            *root = survivors.forward(*root);
        }
        let live = self.heap.len() + top;
        let choices = self.choices.len() * size_of::<Choice>() / size_of::<Cell>();
        self.threshold = self.heap.len() + (2 * live + NURSERY).min(MAX_CELLS / 4);
        check_size(live + choices)
    }
}
