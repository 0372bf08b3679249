//! Moving terms between the store and the heap.

use smallvec::SmallVec;

use super::{Cell, Heap, MAX_CELLS, Tag};
use crate::Unknown;
use crate::term::{Number, Term, Terms, Unfolded};

/// The most nodes of a term that a proof hands to the store.
const MAX_NODES: usize = 1 << 24;

impl Heap {
    /// Runs a walk that numbers variables, and unbinds them after it.
    #[inline]
    pub(super) fn numbering<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        self.numbered.clear();
        let result = walk(self);
        self.numbered.iter().for_each(|&variable| self.cells[variable.address()] = variable);
        result
    }

    #[inline]
    pub(super) fn number(&mut self, variable: Cell, number: usize) {
        self.cells[variable.address()] = Cell::numbered(number);
        self.numbered.push(variable);
    }

    /// Counts the store's growth from here on.
    pub fn watch_store(&mut self, terms: &Terms) {
        self.store_limit = terms.size() + MAX_CELLS * size_of::<Cell>();
    }

    /// Fails once the goal has added too much to the store, which is never collected.
    #[inline]
    pub fn check_store(&self, terms: &Terms) -> Result<(), Unknown> {
        if terms.size() > self.store_limit { Err(Unknown::OutOfMemory) } else { Ok(()) }
    }

    /// The cell for a result of arithmetic, which goes to the store if it is very large or small.
    #[inline]
    pub fn result(&self, terms: &mut Terms, number: Number) -> Result<Cell, Unknown> {
        let cell = Cell::number(terms, number);
        if cell.tag() == Tag::Constant { self.check_store(terms).map(|()| cell) } else { Ok(cell) }
    }

    /// The variables of what was last interned, in order of their numbers.
    pub fn interned_variables(&self) -> &[Cell] {
        &self.numbered
    }

    /// The term in the store, with its variables numbered from zero.
    pub fn intern(&mut self, terms: &mut Terms, cell: Cell) -> Result<Term, Unknown> {
        self.check_store(terms)?;
        self.numbering(|heap| heap.intern_part(terms, cell))
    }

    /// Appends the terms to `row`, with their variables numbered from zero across them all.
    #[inline]
    pub fn intern_row(
        &mut self,
        terms: &mut Terms,
        cells: &[Cell],
        row: &mut Vec<Term>,
    ) -> Result<(), Unknown> {
        self.check_store(terms)?;
        self.numbering(|heap| {
            cells.iter().try_for_each(|&cell| heap.intern_part(terms, cell).map(|t| row.push(t)))
        })
    }

    #[inline]
    fn intern_leaf(&mut self, terms: &mut Terms, cell: Cell) -> Option<Term> {
        let cell = self.deref(cell);
        match cell.tag() {
            Tag::Struct | Tag::List => None,
            Tag::Ref => {
                self.number(cell, self.numbered.len());
                Some(Term::var(self.numbered.len() - 1))
            }
            Tag::Header => Some(Term::var(cell.high())),
            _ => Some(cell.to_term(terms)),
        }
    }

    #[inline]
    fn intern_part(&mut self, terms: &mut Terms, cell: Cell) -> Result<Term, Unknown> {
        self.intern_leaf(terms, cell).map_or_else(|| self.intern_compound(terms, self.deref(cell)), Ok)
    }

    fn intern_compound(&mut self, terms: &mut Terms, cell: Cell) -> Result<Term, Unknown> {
        // Most goals and answers are flat, and need no stack.
        let functor = self.key(terms, cell).functor();
        let flat = (0..functor.arity).map(|index| self.intern_leaf(terms, self.arg(terms, cell, index)));
        if let Some(args) = flat.collect::<Option<SmallVec<[Term; 8]>>>() {
            self.meter.charge(1)?;
            return Ok(terms.compound(functor.name, &args));
        }
        let mut nodes = 0;
        terms.try_unfold(cell, |terms, cell, children| {
            if let Some(term) = self.intern_leaf(terms, cell) {
                return Ok(Unfolded::Leaf(term));
            }
            let functor = self.key(terms, cell).functor();
            self.meter.charge(1)?;
            nodes += functor.arity;
            children.extend(self.args(terms, cell));
            if nodes > MAX_NODES { Err(Unknown::OutOfMemory) } else { Ok(Unfolded::Node(functor.name)) }
        })
    }

    /// The handle of a ground compound term, to look it up by: an error if it has variables, and nothing if the
    /// store lacks it, so that no fact can hold it. A term of over `most` nodes counts as having variables.
    pub fn find(&self, terms: &Terms, cell: Cell, mut most: usize) -> Result<Option<Term>, ()> {
        let mut open: SmallVec<[(Cell, usize); 8]> = SmallVec::new();
        let mut found: SmallVec<[Term; 16]> = SmallVec::new();
        let mut next = cell;
        loop {
            match next.tag() {
                Tag::Ref => return Err(()),
                Tag::Struct | Tag::List => {
                    most = most.checked_sub(1).ok_or(())?;
                    self.meter.add(1);
                    open.push((next, found.len()));
                }
                _ => match next.find(terms) {
                    Some(term) => found.push(term),
                    None => return Ok(None),
                },
            }
            next = loop {
                let Some(&(compound, first)) = open.last() else { return Ok(found.pop()) };
                let functor = self.key(terms, compound).functor();
                if found.len() - first < functor.arity {
                    break self.arg(terms, compound, found.len() - first);
                }
                let Some(term) = terms.find(functor.name, &found[first..]) else { return Ok(None) };
                open.pop();
                found.truncate(first);
                found.push(term);
            };
        }
    }

    /// The term on the heap. `variables` holds the cells of the variables met so far, by number.
    #[inline]
    pub fn load(&mut self, terms: &Terms, term: Term, variables: &mut Variables) -> Cell {
        if term.is_ground() { Cell::of(terms, term) } else { self.load_open(terms, term, variables) }
    }

    fn load_open(&mut self, terms: &Terms, term: Term, variables: &mut Variables) -> Cell {
        let root = self.variable().address();
        let mut waiting: SmallVec<[(usize, Term); 8]> = SmallVec::new();
        waiting.push((root, term));
        while let Some((address, term)) = waiting.pop() {
            self.cells[address] = if let Some(number) = term.as_var() {
                if variables.len() <= number {
                    variables.resize(number + 1, None);
                }
                *variables[number].get_or_insert(Cell::reference(address))
            } else if let Some(functor) = terms.functor(term).filter(|_| !term.is_ground()) {
                self.meter.add(1);
                let compound = self.open(Cell::header(functor));
                let first = self.len();
                self.cells.resize(first + functor.arity, Cell::NIL);
                terms
                    .args(term)
                    .iter()
                    .enumerate()
                    .rev()
                    .for_each(|(at, &arg)| waiting.push((first + at, arg)));
                compound
            } else {
                Cell::of(terms, term)
            };
        }
        self.at(root)
    }
}

/// The cells that [`Heap::load`] has made for a term's variables.
pub type Variables = SmallVec<[Option<Cell>; 4]>;
