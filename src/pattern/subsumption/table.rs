//! The allowed tuples of a constraint.

/// Binary tables over at most this many values get adjacency rows, which take its square in bits, unless
/// they are very sparse.
const MAX_ADJACENT: usize = 512;

/// Tuples of numbered values.
#[derive(Clone, Debug)]
pub(super) struct Table {
    arity: usize,
    tuples: Vec<u32>,
    pub index: Index,
}

#[derive(Clone, Debug)]
pub(super) enum Index {
    /// For each column, a bit row of `words` words for each value: its partners in the other column.
    /// A last row holds all the values of the column itself.
    Adjacency { words: usize, rows: [Vec<u64>; 2] },
    /// For each column, the tuples' numbers in order of that column's value.
    Sorted(Vec<Vec<u32>>),
}

impl Table {
    pub fn new(arity: usize, tuples: Vec<u32>, values: usize) -> Self {
        let words = values.div_ceil(64);
        let index = if arity == 2 && values <= MAX_ADJACENT && values * words <= 64 * tuples.len() {
            let rows = [0, 1].map(|column| {
                let mut rows = vec![0; (values + 1) * words];
                for pair in tuples.chunks_exact(2) {
                    let (own, other) = (pair[column] as usize, pair[1 - column] as usize);
                    rows[own * words + other / 64] |= 1 << (other % 64);
                    rows[values * words + own / 64] |= 1 << (own % 64);
                }
                rows
            });
            Index::Adjacency { words, rows }
        } else {
            let order = |column| {
                let mut order: Vec<u32> = (0..(tuples.len() / arity) as u32).collect();
                order.sort_unstable_by_key(|&row| tuples[row as usize * arity + column]);
                order
            };
            Index::Sorted((0..arity).map(order).collect())
        };
        Self { arity, tuples, index }
    }

    /// Roughly the work of revising a constraint with this table, in rows read.
    pub fn cost(&self) -> usize {
        match &self.index {
            Index::Adjacency { rows, .. } => rows[0].len() / 64,
            Index::Sorted(_) => self.tuples.len() / self.arity,
        }
    }

    #[inline]
    pub fn tuple(&self, row: u32) -> &[u32] {
        &self.tuples[row as usize * self.arity..][..self.arity]
    }

    /// The part of a column's `order` whose tuples have `value` there.
    #[inline]
    pub fn having<'a>(&self, order: &'a [u32], column: usize, value: u32) -> &'a [u32] {
        let rest = &order[order.partition_point(|&row| self.tuple(row)[column] < value)..];
        &rest[..rest.iter().take_while(|&&row| self.tuple(row)[column] == value).count()]
    }
}
