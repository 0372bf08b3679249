//! Tables of ground facts, indexed on demand.

use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use crate::term::Term;

/// Reading this many rows costs about as much as a look-up.
const SCAN: usize = 4;

/// Rows of ground terms, with at least one column.
#[derive(Debug)]
pub(crate) struct Relation {
    arity: usize,
    cells: Arc<Vec<Term>>,
    indexes: OnceLock<Box<Link>>,
}

/// The first of some columns, and a bit for each of them that is among the 64 from there on.
type Columns = (usize, u64);

/// A list that only grows, so that threads can share indexes with no lock.
#[derive(Debug)]
struct Link {
    columns: Columns,
    index: Index,
    next: OnceLock<Box<Link>>,
}

impl Relation {
    pub fn new(arity: usize, cells: Vec<Term>) -> Self {
        Self { arity, cells: Arc::new(cells), indexes: OnceLock::new() }
    }

    pub fn arity(&self) -> usize {
        self.arity
    }

    pub fn len(&self) -> usize {
        self.cells.len() / self.arity
    }

    pub fn rows(&self) -> std::slice::ChunksExact<'_, Term> {
        self.cells.chunks_exact(self.arity)
    }

    /// An index for look-ups in which the values of the `known` columns are given.
    #[inline]
    pub fn index(&self, known: impl Iterator<Item = usize>) -> &Index {
        let add = |(least, mask): Columns, column: usize| match column.checked_sub(least) {
            Some(above) => (least, mask | 1u64.unbounded_shl(above as u32)),
            None => (column, mask.unbounded_shl((least - column).min(64) as u32) | 1),
        };
        let (least, mask) = known.fold((usize::MAX, 0), add);
        let first = self.index_on((least, mask & 1));
        if first.crowding <= SCAN || mask <= 1 { first } else { self.index_on((least, mask)) }
    }

    /// About how many rows share the values that an average row has in one column.
    pub fn crowding(&self, column: usize) -> usize {
        self.index([column].into_iter()).crowding
    }

    /// Whether no two different rows agree on these columns.
    pub fn is_key(&self, columns: &[usize]) -> bool {
        let index = self.index(columns.iter().copied());
        self.rows().all(|row| {
            let mut others = index.candidates(|column| row[column]).chunks_exact(self.arity);
            others.all(|other| other == row || columns.iter().any(|&column| other[column] != row[column]))
        })
    }

    #[inline]
    fn index_on(&self, columns: Columns) -> &Index {
        let mut slot = &self.indexes;
        loop {
            let link = slot.get_or_init(|| {
                Box::new(Link { columns, index: Index::new(self, columns), next: OnceLock::new() })
            });
            if link.columns == columns {
                return &link.index;
            }
            slot = &link.next;
        }
    }
}

/// A relation's rows, in buckets by the values of some columns.
#[derive(Debug)]
pub(crate) struct Index {
    key: Key,
    /// Bucket `b` is `cells[bounds[b]..bounds[b + 1]]`.
    bounds: Vec<u32>,
    cells: Arc<Vec<Term>>,
    /// The size of the bucket that holds an average row.
    crowding: usize,
}

#[derive(Debug)]
enum Key {
    /// One column whose handles lie close together, so that each has its own bucket.
    Dense {
        column: usize,
        least: u32,
    },
    Hashed {
        columns: SmallVec<[usize; 4]>,
        shift: u32,
    },
}

impl Key {
    #[inline(always)]
    fn bucket(&self, value: impl Fn(usize) -> Term) -> usize {
        match self {
            Self::Dense { column, least } => value(*column).raw().wrapping_sub(*least) as usize,
            Self::Hashed { columns, shift } => {
                let mix = |hash: u64, &column| {
                    (hash.rotate_left(26) ^ u64::from(value(column).raw()))
                        .wrapping_mul(0x9e37_79b9_7f4a_7c15)
                };
                (columns.iter().fold(0, mix) >> shift) as usize
            }
        }
    }
}

impl Index {
    fn new(relation: &Relation, (first, mask): Columns) -> Self {
        let (arity, count) = (relation.arity, relation.len());
        let columns: SmallVec<[usize; 4]> =
            (0..64).filter(|bit| mask >> bit & 1 == 1).map(|bit| first + bit).collect();
        let dense = match columns[..] {
            [column] => {
                let handles = relation.rows().map(|row| row[column].raw());
                let (least, most) = handles.fold((u32::MAX, 0), |(low, high), h| (low.min(h), high.max(h)));
                let span = most.saturating_sub(least) as usize + 1;
                (span <= 4 * count + 16_384).then_some((Key::Dense { column, least }, span))
            }
            _ => None,
        };
        let (key, buckets) = dense.unwrap_or_else(|| {
            let buckets = if columns.is_empty() { 2 } else { (2 * count).max(2).next_power_of_two() };
            (Key::Hashed { columns, shift: 64 - buckets.ilog2() }, buckets)
        });

        // A counting sort, which keeps the rows of a bucket in the order of the file.
        let mut bounds = vec![0u32; buckets + 2];
        let (mut sorted, mut previous, mut pairs) = (true, 0, 0);
        for row in relation.rows() {
            let bucket = key.bucket(|column| row[column]);
            pairs += bounds[bucket + 2] as usize;
            bounds[bucket + 2] += arity as u32;
            (sorted, previous) = (sorted && previous <= bucket, bucket);
        }
        (2..bounds.len()).for_each(|bucket| bounds[bucket] += bounds[bucket - 1]);
        let cells = if sorted {
            bounds.remove(0);
            Arc::clone(&relation.cells)
        } else {
            let mut cells = vec![Term::NIL; relation.cells.len()];
            for row in relation.rows() {
                let next = &mut bounds[key.bucket(|column| row[column]) + 1];
                cells[*next as usize..][..arity].iter_mut().zip(row).for_each(|(cell, value)| *cell = *value);
                *next += arity as u32;
            }
            bounds.pop();
            Arc::new(cells)
        };
        Self { key, bounds, cells, crowding: 1 + 2 * pairs / relation.cells.len().max(1) }
    }

    /// The one column that it is keyed on, if its candidates are sure to have the value asked for there.
    pub fn exact_column(&self) -> Option<usize> {
        match self.key {
            Key::Dense { column, .. } => Some(column),
            Key::Hashed { .. } => None,
        }
    }

    /// The cells of all the rows that have these values in the known columns, and perhaps of other rows.
    #[inline(always)]
    pub fn candidates(&self, value: impl Fn(usize) -> Term) -> &[Term] {
        let bucket = self.key.bucket(value);
        match self.bounds.get(bucket..bucket + 2) {
            Some(&[start, end]) => &self.cells[start as usize..end as usize],
            _ => &[],
        }
    }
}
