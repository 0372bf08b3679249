//! Sets of examples, as bits.

use smallvec::{SmallVec, smallvec};

/// A set of examples. Each class starts on a new word, so that it can be counted apart.
pub(super) type Cover = SmallVec<[u64; 6]>;

/// How many examples of each class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Counts {
    pub pos: u32,
    pub neg: u32,
    /// Atoms that are presumed false because they are not given as true.
    pub presumed: u32,
}

impl Counts {
    #[inline]
    pub fn against(self) -> u32 {
        self.neg + self.presumed
    }

    /// With this many of each class in order, the class at a position: 0, 1 or 2.
    #[inline]
    pub fn rank(self, position: usize) -> usize {
        usize::from(position >= self.pos as usize) + usize::from(position >= (self.pos + self.neg) as usize)
    }

    /// The count in `other` for the class at a position.
    #[inline]
    pub fn class_of(self, position: usize, other: &mut Self) -> &mut u32 {
        match self.rank(position) {
            0 => &mut other.pos,
            1 => &mut other.neg,
            _ => &mut other.presumed,
        }
    }
}

impl std::ops::Add for Counts {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self {
            pos: self.pos + other.pos,
            neg: self.neg + other.neg,
            presumed: self.presumed + other.presumed,
        }
    }
}

/// Where each class lies in a [`Cover`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub total: Counts,
    pos_words: usize,
    labelled_words: usize,
    pub words: usize,
}

impl Layout {
    pub fn new(total: Counts) -> Self {
        let words = |count: u32| count.div_ceil(64) as usize;
        let (pos_words, labelled_words) = (words(total.pos), words(total.pos) + words(total.neg));
        Self { total, pos_words, labelled_words, words: labelled_words + words(total.presumed) }
    }

    /// The bits of the positives, then the negatives, then the presumed ones.
    pub fn bits(&self) -> impl Iterator<Item = usize> + use<> {
        let class = |first_word: usize, count: u32| first_word * 64..first_word * 64 + count as usize;
        let Counts { pos, neg, presumed } = self.total;
        class(0, pos).chain(class(self.pos_words, neg)).chain(class(self.labelled_words, presumed))
    }

    #[inline]
    pub fn is_positive(&self, bit: usize) -> bool {
        bit < self.pos_words * 64
    }

    pub fn none(&self) -> Cover {
        smallvec![0; self.words]
    }

    pub fn all(&self) -> Cover {
        let mut all = self.none();
        self.bits().for_each(|bit| insert(&mut all, bit));
        all
    }

    pub fn positives_of(&self, cover: &[u64]) -> Cover {
        cover.iter().enumerate().map(|(at, &word)| if at < self.pos_words { word } else { 0 }).collect()
    }

    pub fn count(&self, cover: &[u64]) -> Counts {
        self.count_both(cover, cover)
    }

    #[inline(always)]
    pub fn positives_in_both(&self, a: &[u64], b: &[u64]) -> u32 {
        ones(&a[..self.pos_words], &b[..self.pos_words])
    }

    /// Counts the intersection of two sets.
    #[inline(always)]
    pub fn count_both(&self, a: &[u64], b: &[u64]) -> Counts {
        let (first, second) = (self.pos_words, self.labelled_words);
        Counts {
            pos: self.positives_in_both(a, b),
            neg: ones(&a[first..second], &b[first..second]),
            presumed: ones(&a[second..], &b[second..]),
        }
    }
}

#[inline(always)]
fn ones(a: &[u64], b: &[u64]) -> u32 {
    a.iter().zip(b).map(|(a, b)| (a & b).count_ones()).sum()
}

#[inline]
pub(super) fn insert(cover: &mut [u64], bit: usize) {
    cover[bit / 64] |= 1 << (bit % 64);
}

#[inline]
pub(super) fn contains(cover: &[u64], bit: usize) -> bool {
    cover[bit / 64] >> (bit % 64) & 1 == 1
}

#[inline]
pub(super) fn both(a: &[u64], b: &[u64]) -> Cover {
    a.iter().zip(b).map(|(a, b)| a & b).collect()
}

#[inline]
pub(super) fn without(a: &[u64], b: &[u64]) -> Cover {
    a.iter().zip(b).map(|(a, b)| a & !b).collect()
}
