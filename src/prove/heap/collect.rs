//! The garbage collector. It slides live cells down, so variables keep their order and marks stay valid.

use super::{Cell, Heap, Mark, Tag};

/// The cells that a collection keeps, and so where each goes.
pub struct Survivors {
    bits: Vec<u64>,
    /// How many bits are set before each word.
    before: Vec<u32>,
}

impl Survivors {
    fn contains(&self, address: usize) -> bool {
        self.bits[address / 64] >> (address % 64) & 1 == 1
    }

    /// Returns whether it is new.
    #[inline]
    fn insert(&mut self, address: usize) -> bool {
        let (word, bit) = (&mut self.bits[address / 64], 1 << (address % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    }

    #[inline]
    fn rank(&self, address: usize) -> usize {
        let below = self.bits[address / 64] & ((1 << (address % 64)) - 1);
        (self.before[address / 64] + below.count_ones()) as usize
    }

    /// What a cell from before the collection has become.
    #[inline]
    pub fn forward(&self, cell: Cell) -> Cell {
        if cell.is_pointer() { Cell::pointer(cell.tag(), self.rank(cell.address())) } else { cell }
    }
}

impl Heap {
    /// Keeps what the roots reach, and updates the marks, which come oldest first.
    pub fn collect<'a>(
        &mut self,
        roots: impl Iterator<Item = Cell>,
        marks: impl Iterator<Item = &'a mut Mark>,
    ) -> Survivors {
        let survivors = self.reach(roots);
        let mut kept = 0;
        for (index, &word) in survivors.bits.iter().enumerate() {
            let mut word = word;
            while word != 0 {
                self.cells[kept] = survivors.forward(self.cells[64 * index + word.trailing_zeros() as usize]);
                (kept, word) = (kept + 1, word & (word - 1));
            }
        }
        self.cells.truncate(kept);
        self.tidy_trail(&survivors, marks);
        survivors
    }

    fn reach(&self, roots: impl Iterator<Item = Cell>) -> Survivors {
        let mut survivors = Survivors { bits: vec![0; self.len() / 64 + 1], before: vec![] };
        let mut waiting = vec![];
        for root in roots.filter(|root| root.is_pointer()) {
            waiting.push(root);
            while let Some(pointer) = waiting.pop() {
                let first = pointer.address();
                let size = match pointer.tag() {
                    Tag::Struct if survivors.contains(first) => continue,
                    Tag::Struct => 1 + self.at(first).low(),
                    Tag::List => 2,
                    _ => 1,
                };
                for address in (first..first + size).rev() {
                    if survivors.insert(address) && self.at(address).is_pointer() {
                        waiting.push(self.at(address));
                    }
                }
            }
        }
        let counts = survivors.bits.iter().map(|word| word.count_ones());
        survivors.before = counts.scan(0, |sum, count| Some(std::mem::replace(sum, *sum + count))).collect();
        survivors
    }

    /// Drops the entries for dead cells, and those that only a choice point since cut had needed.
    fn tidy_trail<'a>(&mut self, survivors: &Survivors, marks: impl Iterator<Item = &'a mut Mark>) {
        let (mut read, mut kept, mut boundary) = (0, 0, 0);
        let mut keep_until = |trail: &mut Vec<u32>, end: usize, boundary: u32| {
            for at in std::mem::replace(&mut read, end)..end {
                if trail[at] < boundary && survivors.contains(trail[at] as usize) {
                    trail[kept] = survivors.rank(trail[at] as usize) as u32;
                    kept += 1;
                }
            }
            kept
        };
        for mark in marks {
            let trail = keep_until(&mut self.trail, mark.trail as usize, boundary) as u32;
            boundary = mark.cells;
            *mark = Mark { cells: survivors.rank(boundary as usize) as u32, trail };
        }
        let end = self.trail.len();
        let end = keep_until(&mut self.trail, end, boundary);
        self.trail.truncate(end);
        self.boundary = survivors.rank(boundary as usize);
    }
}
