//! Sets of small numbers in one word: the variables of a rule, its tests, or the slots of a sketch.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

/// The most variables, and the most tests, in an operator or a rule.
pub(super) const MAX_WIDTH: usize = u64::BITS as usize;

/// A set of numbers below [`MAX_WIDTH`]. It iterates from the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bits(pub u64);

impl Bits {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u64::MAX);

    #[inline]
    pub fn only(member: usize) -> Self {
        Self(1 << member)
    }

    /// The numbers less than `bound`.
    #[inline]
    pub fn below(bound: usize) -> Self {
        Self(u64::MAX.unbounded_shr((MAX_WIDTH - bound) as u32))
    }

    #[inline]
    pub fn contains(self, member: usize) -> bool {
        self.0 >> member & 1 == 1
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    #[inline]
    pub fn is_subset(self, other: Self) -> bool {
        (self - other).is_empty()
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn toggle(&mut self, member: usize) {
        self.0 ^= 1 << member;
    }

    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let least = (!self.is_empty()).then(|| self.0.trailing_zeros() as usize)?;
            self.0 &= self.0 - 1;
            Some(least)
        })
    }
}

impl BitOr for Bits {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Bits {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for Bits {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Bits {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// The union.
impl FromIterator<Self> for Bits {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Self>>(sets: I) -> Self {
        sets.into_iter().fold(Self::NONE, BitOr::bitor)
    }
}
