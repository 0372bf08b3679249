//! Partly decided precedences, and the three-valued logic of comparisons under them.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;

use crate::Unknown;
use crate::rewrite::flat::{Context, Node, args, at};

/// An undecided part of a precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// Whether the first symbol is above the second, or below it.
    Above(u32, u32),
    /// Whether the symbol's arguments are compared from left to right, or from right to left.
    Forward(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Truth {
    True,
    False,
    /// It depends on this choice, and perhaps on others.
    Open(Choice),
}

impl Truth {
    pub fn and(self, other: Self) -> Self {
        if self == Self::True || other == Self::False { other } else { self }
    }

    pub fn or(self, other: Self) -> Self {
        if self == Self::False || other == Self::True { other } else { self }
    }
}

#[derive(Clone, Debug)]
pub struct Precedence {
    /// A transitive relation, as a square matrix: bit `f * symbols + g` says that `f` is above `g`.
    above: FixedBitSet,
    forward: Vec<Option<bool>>,
}

impl Precedence {
    pub fn undecided(cx: &Context) -> Result<Self, Unknown> {
        let symbols = cx.symbols();
        cx.spend(symbols * symbols / 8)?;
        Ok(Self { above: FixedBitSet::with_capacity(symbols * symbols), forward: vec![None; symbols] })
    }

    /// The steps that copying it and deciding one choice take.
    pub fn cost(&self) -> usize {
        30 + 2 * self.forward.len() + self.above.len() / 32
    }

    fn bit(&self, f: usize, g: usize) -> bool {
        self.above[f * self.forward.len() + g]
    }

    /// Whether one symbol is above another, different one.
    pub fn above(&self, f: u32, g: u32) -> Truth {
        match (self.bit(f as usize, g as usize), self.bit(g as usize, f as usize)) {
            (true, _) => Truth::True,
            (_, true) => Truth::False,
            _ => Truth::Open(Choice::Above(f, g)),
        }
    }

    /// The positions of the arguments that decide between two subterms with one head.
    ///
    /// There are none if the subterms are equal, and it is an error if they depend on an open choice.
    pub fn deciding_args(
        &self,
        (left, i): (&[Node], usize),
        (right, j): (&[Node], usize),
    ) -> Result<Option<(usize, usize)>, Choice> {
        let mut differing = args(left, i).zip(args(right, j)).filter(|&(x, y)| at(left, x) != at(right, y));
        match (differing.next(), differing.last(), self.forward[left[i].head as usize]) {
            (first, None, _) | (first, _, Some(true)) => Ok(first),
            (_, last, Some(false)) => Ok(last),
            _ => Err(Choice::Forward(left[i].head)),
        }
    }

    pub fn decide(&mut self, choice: Choice, yes: bool) {
        let (f, g) = match choice {
            Choice::Forward(f) => return self.forward[f as usize] = Some(yes),
            Choice::Above(f, g) if yes => (f as usize, g as usize),
            Choice::Above(g, f) => (f as usize, g as usize),
        };
        let symbols = self.forward.len();
        let below = Vec::from_iter((0..symbols).filter(|&low| low == g || self.bit(g, low)));
        for high in 0..symbols {
            if (high == f || self.bit(high, f)) && !self.bit(high, g) {
                self.above.extend(below.iter().map(|low| high * symbols + low));
            }
        }
    }

    /// One total precedence that agrees with this one.
    pub fn describe(&self, cx: &Context) -> Vec<String> {
        let symbols = self.forward.len();
        let mut ranking = Vec::from_iter(0..symbols);
        ranking.sort_by_cached_key(|&f| Reverse(self.above.count_ones(f * symbols..(f + 1) * symbols)));
        let names = |heads: &[usize]| Vec::from_iter(heads.iter().map(|&head| cx.name(head)));
        let mut lines = vec![format!("    precedence: {}", names(&ranking).join(" > "))];
        ranking.retain(|&f| self.forward[f] == Some(false));
        if !ranking.is_empty() {
            lines.push(format!("    arguments compared from right to left: {}", names(&ranking).join(", ")));
        }
        lines
    }
}
