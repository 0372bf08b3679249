//! The terms of a running proof. Ground terms of the store stand in them as they are, uncopied.

mod cell;
mod collect;
mod order;
mod record;
mod transfer;
mod unify;

pub use cell::{Cell, Tag};
pub use record::Record;
pub use transfer::Variables;

use crate::Unknown;
use crate::budget::Meter;
use crate::term::{Functor, Symbol, Terms};

/// The most cells that one proof may hold, in its heap, stacks and tables: 800 MB.
pub const MAX_CELLS: usize = 100_000_000;

pub fn check_size(cells: usize) -> Result<(), Unknown> {
    if cells > MAX_CELLS { Err(Unknown::OutOfMemory) } else { Ok(()) }
}

fn stored_arg(terms: &Terms, compound: Cell, index: usize) -> Cell {
    Cell::of(terms, terms.args(compound.term())[index])
}

/// A point to which the heap can be undone.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mark {
    cells: u32,
    trail: u32,
}

#[derive(Debug)]
pub struct Heap {
    cells: Vec<Cell>,
    /// The addresses of the bindings that backtracking must undo.
    trail: Vec<u32>,
    /// Cells from here on go when the machine backtracks, so their bindings need no trail.
    boundary: usize,
    /// Scratch space for unification.
    pairs: Vec<(Cell, Cell)>,
    /// The variables that a walk has numbered.
    numbered: Vec<Cell>,
    store_limit: usize,
    /// The last long text that was found to be ASCII.
    pub last_ascii: Cell,
    /// Walking a term is charged, because unification can make it cyclic.
    pub meter: Meter,
}

impl Heap {
    pub fn new(meter: Meter) -> Self {
        Self {
            cells: vec![],
            trail: vec![],
            boundary: 0,
            pairs: vec![],
            numbered: vec![],
            store_limit: 0,
            last_ascii: Cell::CONS,
            meter,
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    #[inline]
    pub fn at(&self, address: usize) -> Cell {
        self.cells[address]
    }

    #[inline]
    pub fn pair_at(&self, address: usize) -> [Cell; 2] {
        let pair = &self.cells[address..address + 2];
        [pair[0], pair[1]]
    }

    #[inline]
    pub fn push(&mut self, cell: Cell) {
        self.cells.push(cell);
    }

    /// Charges for cells that are about to be made, and refuses too many.
    pub fn reserve(&self, cells: usize) -> Result<(), Unknown> {
        check_size(cells)?;
        self.meter.charge(cells / 2)
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark { cells: self.cells.len() as u32, trail: self.trail.len() as u32 }
    }

    /// Trails from now on what it takes to return to `mark`.
    #[inline]
    pub fn guard(&mut self, mark: Mark) {
        self.boundary = mark.cells as usize;
    }

    #[inline]
    pub fn undo(&mut self, mark: Mark) {
        while self.trail.len() > mark.trail as usize {
            let address = self.trail.pop().unwrap_or_default() as usize;
            self.cells[address] = Cell::reference(address);
        }
        self.cells.truncate(mark.cells as usize);
    }

    /// Follows bindings to a term that is no variable, or to an unbound one.
    #[inline(always)]
    pub fn deref(&self, mut cell: Cell) -> Cell {
        while cell.is_ref() {
            let next = self.cells[cell.address()];
            if next == cell {
                break;
            }
            cell = next;
        }
        cell
    }

    #[inline]
    pub fn bind(&mut self, variable: Cell, value: Cell) {
        let address = variable.address();
        self.cells[address] = value;
        if address < self.boundary {
            self.trail.push(address as u32);
        }
    }

    #[inline]
    pub fn variable(&mut self) -> Cell {
        let variable = Cell::reference(self.len());
        self.push(variable);
        variable
    }

    /// Binds a variable to `[head|Tail]`, and returns the new tail.
    #[inline(always)]
    pub fn bind_to_open_list(&mut self, variable: Cell, head: Cell) -> Cell {
        let (list, tail) = (Cell::pointer(Tag::List, self.len()), Cell::reference(self.len() + 1));
        self.cells.extend([head, tail]);
        self.bind(variable, list);
        tail
    }

    /// Starts a compound term, whose arguments are to be pushed next.
    #[inline]
    pub fn open(&mut self, header: Cell) -> Cell {
        if header == Cell::CONS {
            return Cell::pointer(Tag::List, self.len());
        }
        self.push(header);
        Cell::pointer(Tag::Struct, self.len() - 1)
    }

    /// The term `name(args…)`, or the atom `name` if there are no arguments.
    pub fn compound(&mut self, name: Symbol, args: &[Cell]) -> Cell {
        if args.is_empty() {
            return Cell::atom(name);
        }
        let compound = self.open(Cell::header(Functor { name, arity: args.len() }));
        self.cells.extend_from_slice(args);
        compound
    }

    pub fn list(&mut self, items: impl IntoIterator<Item = Cell>) -> Cell {
        let (start, items) = (self.len(), items.into_iter());
        self.cells.reserve(2 * items.size_hint().0);
        for item in items {
            self.cells.extend([item, Cell::pointer(Tag::List, self.len() + 2)]);
        }
        let Some(tail) = self.cells[start..].last_mut() else { return Cell::NIL };
        *tail = Cell::NIL;
        Cell::pointer(Tag::List, start)
    }

    /// The header of a compound term. Any other cell stands for itself.
    #[inline(always)]
    pub fn key(&self, terms: &Terms, cell: Cell) -> Cell {
        if !cell.is_compound() {
            cell
        } else if cell.tag() == Tag::Stored {
            terms.functor(cell.term()).map_or(cell, Cell::header)
        } else if cell.tag() == Tag::Struct {
            self.at(cell.address())
        } else {
            Cell::CONS
        }
    }

    /// The address of the first argument, if this is a compound term on the heap with this header.
    #[inline(always)]
    pub fn first_arg(&self, cell: Cell, header: Cell) -> Option<usize> {
        if cell.tag() == Tag::Struct {
            (self.at(cell.address()) == header).then_some(cell.address() + 1)
        } else {
            (cell.tag() == Tag::List && header == Cell::CONS).then_some(cell.address())
        }
    }

    /// The name and arity of a compound term or an atom.
    #[inline]
    pub fn functor(&self, terms: &Terms, cell: Cell) -> Option<Functor> {
        if cell.is_compound() {
            return Some(self.key(terms, cell).functor());
        }
        Some(Functor { name: cell.as_atom()?, arity: 0 })
    }

    /// An argument of a compound term, dereferenced.
    #[inline(always)]
    pub fn arg(&self, terms: &Terms, compound: Cell, index: usize) -> Cell {
        if compound.tag() == Tag::Stored {
            return stored_arg(terms, compound, index);
        }
        self.deref(self.at(compound.address() + usize::from(compound.tag() == Tag::Struct) + index))
    }

    /// The arguments of a term, dereferenced. Only a compound term has any.
    #[inline]
    pub fn args(&self, terms: &Terms, cell: Cell) -> impl DoubleEndedIterator<Item = Cell> {
        let arity = if cell.is_compound() { self.key(terms, cell).low() } else { 0 };
        (0..arity).map(move |index| self.arg(terms, cell, index))
    }

    /// The head and tail of a list that is not empty.
    #[inline]
    pub fn uncons(&self, terms: &Terms, list: Cell) -> Option<(Cell, Cell)> {
        (self.key(terms, list) == Cell::CONS).then(|| (self.arg(terms, list, 0), self.arg(terms, list, 1)))
    }
}
