//! Copies of terms that outlive backtracking.

use super::{Cell, Heap, Tag, check_size};
use crate::Unknown;

/// Cells as on the heap, with addresses counted from the first.
#[derive(Debug, Default)]
pub struct Record(Vec<Cell>);

impl Record {
    /// A record whose first cell is the empty list, for [`Heap::record_item`].
    pub fn list() -> Self {
        let mut cells = Vec::with_capacity(16);
        cells.push(Cell::NIL);
        Self(cells)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}

impl Heap {
    /// A record whose first cells are copies of these.
    pub fn record(&mut self, cells: Vec<Cell>) -> Result<Record, Unknown> {
        let mut record = Record(cells);
        self.detach(&mut record.0, 0)?;
        Ok(record)
    }

    /// Adds a copy of `item` to a recorded list that ends in the cell at `end`, and returns the new end.
    #[inline]
    pub fn record_item(&mut self, list: &mut Record, end: usize, item: Cell) -> Result<usize, Unknown> {
        let (start, item) = (list.len(), self.deref(item));
        list.0[end] = Cell::pointer(Tag::List, start);
        list.0.extend([item, Cell::NIL]);
        if item.is_pointer() {
            self.detach(&mut list.0, start)?;
        }
        Ok(start + 1)
    }

    /// Puts a copy of the record on the heap, and returns its address.
    pub fn recall(&mut self, record: &Record) -> usize {
        let start = self.len();
        let moved = |&cell: &Cell| {
            if cell.is_pointer() { Cell::pointer(cell.tag(), cell.address() + start) } else { cell }
        };
        self.cells.extend(record.0.iter().map(moved));
        start
    }

    /// Copies what the cells from `start` on point to, breadth first, to the end of `copy`.
    fn detach(&mut self, copy: &mut Vec<Cell>, start: usize) -> Result<(), Unknown> {
        self.numbering(|heap| {
            let mut scan = start;
            while scan < copy.len() {
                let cell = heap.deref(copy[scan]);
                copy[scan] = match cell.tag() {
                    Tag::Ref => {
                        heap.number(cell, scan);
                        Cell::reference(scan)
                    }
                    Tag::Header if cell.is_numbered() => Cell::reference(cell.high()),
                    tag @ (Tag::Struct | Tag::List) => {
                        let (from, to) = (cell.address(), copy.len());
                        let size = if tag == Tag::List { 2 } else { 1 + heap.at(from).low() };
                        heap.meter.charge(1)?;
                        check_size(to + size)?;
                        copy.extend_from_slice(&heap.cells[from..from + size]);
                        Cell::pointer(tag, to)
                    }
                    _ => cell,
                };
                scan += 1;
            }
            Ok(())
        })
    }
}
