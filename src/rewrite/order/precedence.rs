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
    above: Relation,
    forward: Vec<Option<bool>>,
}

#[derive(Clone, Debug)]
enum Relation {
    /// A transitive relation, as a square matrix: bit `f * symbols + g` says that `f` is above `g`.
    Partial(FixedBitSet),
    /// How many symbols each is above. This suits any number of symbols.
    Total(Vec<usize>),
}

impl Precedence {
    pub fn undecided(cx: &Context) -> Result<Self, Unknown> {
        let symbols = cx.symbols();
        cx.spend(symbols * symbols / 8)?;
        let above = Relation::Partial(FixedBitSet::with_capacity(symbols * symbols));
        Ok(Self { above, forward: vec![None; symbols] })
    }

    /// The precedence of all the symbols, given from the highest down.
    pub fn total(ranking: &[usize]) -> Self {
        let mut ranks = vec![0; ranking.len()];
        ranking.iter().rev().enumerate().for_each(|(rank, &symbol)| ranks[symbol] = rank);
        Self { above: Relation::Total(ranks), forward: vec![None; ranking.len()] }
    }

    /// The steps that copying it and deciding one choice take.
    pub fn cost(&self) -> usize {
        match &self.above {
            Relation::Partial(matrix) => 30 + 2 * self.forward.len() + matrix.len() / 32,
            Relation::Total(ranks) => 30 + ranks.len() / 4,
        }
    }

    /// Whether one symbol is above another, different one.
    pub fn above(&self, f: u32, g: u32) -> Truth {
        let is_above = |f: u32, g: u32| match &self.above {
            Relation::Partial(matrix) => matrix[f as usize * self.forward.len() + g as usize],
            Relation::Total(ranks) => ranks[f as usize] > ranks[g as usize],
        };
        match (is_above(f, g), is_above(g, f)) {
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
        let Relation::Partial(matrix) = &mut self.above else { return };
        let symbols = self.forward.len();
        let below = Vec::from_iter((0..symbols).filter(|&low| low == g || matrix[g * symbols + low]));
        for high in 0..symbols {
            if (high == f || matrix[high * symbols + f]) && !matrix[high * symbols + g] {
                matrix.extend(below.iter().map(|low| high * symbols + low));
            }
        }
    }

    /// One total precedence that agrees with this one.
    pub fn describe(&self, cx: &Context) -> Vec<String> {
        let symbols = self.forward.len();
        let mut ranking = Vec::from_iter(0..symbols);
        ranking.sort_by_cached_key(|&f| match &self.above {
            Relation::Partial(matrix) => Reverse(matrix.count_ones(f * symbols..(f + 1) * symbols)),
            Relation::Total(ranks) => Reverse(ranks[f]),
        });
        let names = |heads: &[usize]| Vec::from_iter(heads.iter().map(|&head| cx.name(head)));
        let mut lines = vec![format!("    precedence: {}", names(&ranking).join(" > "))];
        ranking.retain(|&f| self.forward[f] == Some(false));
        if !ranking.is_empty() {
            lines.push(format!("    arguments compared from right to left: {}", names(&ranking).join(", ")));
        }
        lines
    }
}
