//! Backtracking search over bitset domains, with propagation and failure-weighted ordering.

use smallvec::SmallVec;

use super::table::{Index, Table};
use crate::{Meter, Unknown};

/// During search, a domain larger than this supports nearly everything, so propagating it does not pay.
const PROPAGATE_AT: u32 = 3;
/// The most words that all the domains may take together: 512 MiB.
const MAX_WORDS: usize = 1 << 26;

pub(super) struct Constraint<'a> {
    pub scope: &'a [u32],
    pub table: &'a Table,
}

/// The constraints on one variable, and its column in each.
pub(super) type Uses = SmallVec<[(u32, u32); 3]>;

/// A value below `values` for each variable, such that every constraint holds.
pub(super) fn solve(
    uses: &[Uses],
    constraints: &[Constraint],
    values: usize,
    meter: &Meter,
) -> Result<Option<Vec<usize>>, Unknown> {
    match values.div_ceil(64) {
        0 | 1 => Solver::<1>::new(uses, constraints, 1, meter).solve(),
        words if words * uses.len() > MAX_WORDS => {
            Err(Unknown::TooLarge("the general clause's variables times the other's terms is over 4 billion"))
        }
        words => Solver::<0>::new(uses, constraints, words, meter).solve(),
    }
}

/// A constraint as seen from one of its variables.
#[derive(Clone, Copy)]
enum Arc<'a> {
    Binary { other: usize, rows: &'a [u64], words: usize },
    Tuples { scope: &'a [u32], table: &'a Table, column: usize, order: &'a [u32] },
}

/// `WORDS` is the length of a domain if that is known when compiling, and otherwise zero.
struct Solver<'a, const WORDS: usize> {
    words: usize,
    /// Variable `v` has `arcs[bounds[v]..bounds[v + 1]]`.
    bounds: Vec<usize>,
    arcs: Vec<Arc<'a>>,
    domains: Vec<u64>,
    sizes: Vec<u32>,
    /// The variable's degree, plus the failures that it took part in.
    weights: Vec<u32>,
    /// The words that changed, with their old values.
    trail: Vec<(usize, u64)>,
    queue: Vec<usize>,
    queued: Vec<bool>,
    propagate_at: u32,
    support: Vec<u64>,
    meter: &'a Meter,
}

#[inline(always)]
fn each_bit(words: &[u64], mut visit: impl FnMut(usize)) {
    for (index, &word) in words.iter().enumerate() {
        let mut word = word;
        while word != 0 {
            visit(index * 64 + word.trailing_zeros() as usize);
            word &= word - 1;
        }
    }
}

impl<'a, const WORDS: usize> Solver<'a, WORDS> {
    fn new(uses: &[Uses], constraints: &'a [Constraint], words: usize, meter: &'a Meter) -> Self {
        let variables = uses.len();
        let arc = |&(constraint, column): &(u32, u32)| {
            let (Constraint { scope, table }, column) = (&constraints[constraint as usize], column as usize);
            match &table.index {
                Index::Adjacency { words, rows } => {
                    Arc::Binary { other: scope[1 - column] as usize, rows: &rows[column], words: *words }
                }
                Index::Sorted(orders) => Arc::Tuples { scope, table, column, order: &orders[column] },
            }
        };
        let (mut arcs, mut bounds) =
            (Vec::with_capacity(2 * constraints.len()), Vec::with_capacity(variables + 1));
        bounds.push(0);
        for own in uses {
            arcs.extend(own.iter().map(arc));
            bounds.push(arcs.len());
        }
        Self {
            words,
            bounds,
            arcs,
            domains: vec![u64::MAX; variables * words],
            sizes: vec![words as u32 * 64; variables],
            weights: uses.iter().map(|own| own.len() as u32).collect(),
            trail: Vec::with_capacity(256),
            queue: Vec::with_capacity(variables),
            queued: vec![false; variables],
            propagate_at: u32::MAX,
            support: vec![0; words],
            meter,
        }
    }

    #[inline(always)]
    fn words(&self) -> usize {
        if WORDS > 0 { WORDS } else { self.words }
    }

    #[inline(always)]
    fn domain(&self, variable: usize) -> &[u64] {
        &self.domains[variable * self.words()..][..self.words()]
    }

    fn first_value(&self, variable: usize) -> usize {
        let domain = self.domain(variable);
        let index = domain.iter().position(|&word| word != 0).unwrap_or(0);
        index * 64 + domain[index].trailing_zeros() as usize
    }

    fn solve(mut self) -> Result<Option<Vec<usize>>, Unknown> {
        // Full arc consistency here settles every clause without cycles, however long.
        if !self.project() || !self.propagate()? {
            return Ok(None);
        }
        self.propagate_at = PROPAGATE_AT;
        for component in self.components() {
            self.trail.clear();
            if !self.search(&component)? {
                return Ok(None);
            }
        }
        Ok(Some((0..self.sizes.len()).map(|variable| self.first_value(variable)).collect()))
    }

    /// Limits each variable to the values in its columns.
    fn project(&mut self) -> bool {
        let words = self.words();
        for variable in 0..self.sizes.len() {
            let domain = &mut self.domains[variable * words..][..words];
            for arc in &self.arcs[self.bounds[variable]..self.bounds[variable + 1]] {
                let column = &mut self.support[..words];
                column.fill(0);
                match *arc {
                    Arc::Binary { rows, words, .. } => {
                        column[..words].copy_from_slice(&rows[rows.len() - words..])
                    }
                    Arc::Tuples { table, column: at, order, .. } => {
                        let values = order.iter().map(|&row| table.tuple(row)[at] as usize);
                        values.for_each(|value| column[value / 64] |= 1 << (value % 64));
                    }
                }
                domain.iter_mut().zip(column).for_each(|(word, allowed)| *word &= *allowed);
            }
            self.sizes[variable] = domain.iter().map(|word| word.count_ones()).sum();
            self.queue.push(variable);
            self.queued[variable] = true;
        }
        !self.sizes.contains(&0)
    }

    /// The groups of undecided variables that share no constraint, smallest first.
    fn components(&self) -> Vec<Vec<usize>> {
        let mut seen: Vec<bool> = self.sizes.iter().map(|&size| size == 1).collect();
        let mut components = vec![];
        for start in 0..seen.len() {
            let mut component = vec![];
            let mut reach = |variable: usize, component: &mut Vec<usize>| {
                if !std::mem::replace(&mut seen[variable], true) {
                    component.push(variable);
                }
            };
            reach(start, &mut component);
            let mut next = 0;
            while let Some(&variable) = component.get(next) {
                for arc in &self.arcs[self.bounds[variable]..self.bounds[variable + 1]] {
                    match *arc {
                        Arc::Binary { other, .. } => reach(other, &mut component),
                        Arc::Tuples { scope, .. } => {
                            scope.iter().for_each(|&v| reach(v as usize, &mut component))
                        }
                    }
                }
                next += 1;
            }
            components.extend((next > 0).then_some(component));
        }
        components.sort_by_key(Vec::len);
        components
    }

    /// Branches two ways: a variable takes its first value, or loses it.
    fn search(&mut self, component: &[usize]) -> Result<bool, Unknown> {
        let mut decisions = vec![];
        while let Some(variable) = self.choose(component) {
            let value = self.first_value(variable);
            let bit = |value: usize, index| u64::from(index == value / 64) << (value % 64);
            decisions.push((variable, value, self.trail.len()));
            self.narrow(variable, |_, index| bit(value, index));
            while !self.propagate()? {
                let Some((variable, value, mark)) = decisions.pop() else { return Ok(false) };
                self.undo(mark);
                self.narrow(variable, |_, index| !bit(value, index));
            }
        }
        Ok(true)
    }

    /// The undecided variable with the smallest domain for its weight.
    #[inline]
    fn choose(&mut self, component: &[usize]) -> Option<usize> {
        self.meter.add(component.len() / 8);
        let (mut best, mut best_size, mut best_weight) = (None, 1u64, 0u64);
        for &variable in component {
            let (size, weight) = (u64::from(self.sizes[variable]), u64::from(self.weights[variable]));
            if (size > 1) & (size * best_weight < best_size * weight) {
                (best, best_size, best_weight) = (Some(variable), size, weight);
            }
        }
        best
    }

    #[inline]
    fn undo(&mut self, mark: usize) {
        let words = self.words();
        for (at, old) in self.trail.drain(mark..).rev() {
            self.sizes[at / words] += (old ^ self.domains[at]).count_ones();
            self.domains[at] = old;
        }
    }

    /// Keeps the values that `allowed` gives for each word of the domain. False if none is left.
    #[inline(always)]
    fn narrow(&mut self, variable: usize, allowed: impl Fn(&Self, usize) -> u64) -> bool {
        let mut lost = 0;
        for index in 0..self.words() {
            let at = variable * self.words() + index;
            let (old, new) = (self.domains[at], self.domains[at] & allowed(self, index));
            if new != old {
                self.trail.push((at, old));
                self.domains[at] = new;
                lost += (old ^ new).count_ones();
            }
        }
        if lost == 0 {
            return true;
        }
        self.sizes[variable] -= lost;
        if self.sizes[variable] <= self.propagate_at && !std::mem::replace(&mut self.queued[variable], true) {
            self.queue.push(variable);
        }
        self.sizes[variable] > 0
    }

    /// Revises the constraints of each queued variable. False if a domain becomes empty.
    #[inline]
    fn propagate(&mut self) -> Result<bool, Unknown> {
        let mut next = 0;
        while let Some(&variable) = self.queue.get(next) {
            next += 1;
            self.queued[variable] = false;
            let arcs = self.bounds[variable]..self.bounds[variable + 1];
            self.meter.charge(arcs.len() * self.words())?;
            for arc in arcs {
                if let Err(emptied) = self.revise(variable, self.arcs[arc]) {
                    self.weights[variable] = self.weights[variable].saturating_add(1);
                    self.weights[emptied] = self.weights[emptied].saturating_add(1);
                    self.queue.drain(..).skip(next).for_each(|variable| self.queued[variable] = false);
                    return Ok(false);
                }
            }
        }
        self.queue.clear();
        Ok(true)
    }

    /// Removes the values that lost their support in `variable`, or names a variable left with none.
    #[inline(always)]
    fn revise(&mut self, variable: usize, arc: Arc) -> Result<(), usize> {
        match arc {
            Arc::Binary { other, rows, .. } if WORDS == 1 => {
                let mut support = 0;
                each_bit(self.domain(variable), |value| support |= rows[value]);
                self.narrow(other, |_, _| support).then_some(()).ok_or(other)
            }
            Arc::Binary { other, rows, words } => {
                let mut support = std::mem::take(&mut self.support);
                support.fill(0);
                each_bit(self.domain(variable), |value| {
                    support
                        .iter_mut()
                        .zip(&rows[value * words..][..words])
                        .for_each(|(all, row)| *all |= row);
                });
                self.support = support;
                self.narrow(other, |solver, index| solver.support[index]).then_some(()).ok_or(other)
            }
            Arc::Tuples { scope, table, column, order } => self.revise_tuples(scope, table, column, order),
        }
    }

    #[inline(never)]
    fn revise_tuples(
        &mut self,
        scope: &[u32],
        table: &Table,
        column: usize,
        order: &[u32],
    ) -> Result<(), usize> {
        if scope.len() == 1 {
            return Ok(());
        }
        let (words, variable) = (self.words(), scope[column] as usize);
        let mut support = std::mem::take(&mut self.support);
        support.clear();
        support.resize(words * scope.len(), 0);
        let mut read = 0;
        let mut gather = |rows: &[u32]| {
            read += rows.len();
            let allowed = |(&v, &value): (&u32, &u32)| {
                self.domain(v as usize)[value as usize / 64] >> (value % 64) & 1 == 1
            };
            for tuple in
                rows.iter().map(|&row| table.tuple(row)).filter(|tuple| scope.iter().zip(*tuple).all(allowed))
            {
                for (at, &value) in tuple.iter().enumerate() {
                    support[at * words + value as usize / 64] |= 1 << (value % 64);
                }
            }
        };
        if self.sizes[variable] as usize * 8 < order.len() {
            each_bit(self.domain(variable), |value| gather(table.having(order, column, value as u32)));
        } else {
            gather(order);
        }
        self.meter.add(read);
        self.support = support;
        scope.iter().enumerate().try_for_each(|(at, &other)| {
            let kept = self.narrow(other as usize, |solver, index| solver.support[at * words + index]);
            kept.then_some(()).ok_or(other as usize)
        })
    }
}
