//! Joining a table of bindings with one literal: the inner loop of coverage.

use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::block::{ANONYMOUS, Sum};
use super::language::Form;
use super::{Args, Calls, Language, Literal};
use crate::induce::cover::{self, Cover, Layout};
use crate::prove::Index;
use crate::term::{Number, Term, Terms};

/// The most cells in a table of bindings.
const MAX_CELLS: usize = 1 << 21;

/// The ways in which a block's variables can be bound, for each example.
#[derive(Clone, Debug)]
pub(crate) struct Rows {
    pub width: usize,
    cells: Vec<Term>,
    /// Each example that has rows, by bit, and where its cells end.
    spans: Vec<(u32, u32)>,
}

impl Rows {
    pub fn new(width: usize) -> Self {
        Self { width, cells: vec![], spans: vec![] }
    }

    /// Adds an example that has one row. Examples come in order of their bits.
    pub fn push(&mut self, bit: usize, row: impl IntoIterator<Item = Term>) {
        self.cells.extend(row);
        self.close(bit);
    }

    #[inline]
    fn close(&mut self, bit: usize) {
        if self.spans.last().map_or(0, |span| span.1 as usize) < self.cells.len() {
            self.spans.push((bit as u32, self.cells.len() as u32));
        }
    }

    /// Lets `add` append cells for each row of another table, unless they grow too many.
    #[inline(always)]
    fn gather(&mut self, from: &Self, mut add: impl FnMut(&[Term], &mut Vec<Term>)) -> Option<()> {
        for (bit, rows) in from.examples() {
            for row in rows {
                add(row, &mut self.cells);
                (self.cells.len() <= MAX_CELLS).then_some(())?;
            }
            self.close(bit);
        }
        Some(())
    }

    pub fn len(&self) -> usize {
        self.cells.len() / self.width
    }

    /// The rows for each example.
    pub fn fan_out(&self) -> f32 {
        self.len() as f32 / self.spans.len().max(1) as f32
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// Each example's bit and rows.
    #[inline]
    pub fn examples(&self) -> impl Iterator<Item = (usize, impl Iterator<Item = &[Term]>)> {
        let mut start = 0;
        self.spans.iter().map(move |&(bit, end)| {
            let mut cells = &self.cells[std::mem::replace(&mut start, end as usize)..end as usize];
            (bit as usize, std::iter::from_fn(move || next_row(&mut cells, self.width)))
        })
    }

    pub fn rows(&self) -> std::slice::ChunksExact<'_, Term> {
        self.cells.chunks_exact(self.width)
    }

    /// The rows of just these examples.
    pub fn only(&self, examples: &[u64]) -> Self {
        let mut kept = Self {
            width: self.width,
            cells: Vec::with_capacity(self.cells.len()),
            spans: Vec::with_capacity(self.spans.len()),
        };
        for (bit, rows) in self.examples().filter(|&(bit, _)| cover::contains(examples, bit)) {
            rows.for_each(|row| kept.cells.extend_from_slice(row));
            kept.close(bit);
        }
        kept
    }

    /// Whether each column from `first` on only repeats an earlier one.
    pub fn repeats_from(&self, first: usize) -> bool {
        (first..self.width).all(|new| (1..first).any(|old| self.rows().all(|row| row[old] == row[new])))
    }
}

/// Steps through rows without the division that `chunks_exact` starts with.
#[inline(always)]
fn next_row<'a>(cells: &mut &'a [Term], width: usize) -> Option<&'a [Term]> {
    let (row, rest) = cells.split_at_checked(width)?;
    *cells = rest;
    Some(row)
}

/// Everything that literals are evaluated against.
pub(crate) struct World<'a> {
    pub terms: &'a mut Terms,
    pub calls: Calls<'a>,
    pub language: &'a Language,
    /// The steps taken so far.
    pub work: u64,
}

impl<'a> World<'a> {
    /// Runs some joins, and counts their work.
    pub fn join<T>(&mut self, run: impl FnOnce(&mut Joiner<'_, 'a>) -> T) -> T {
        let store = Store::Own(self.terms, &mut self.calls);
        let mut joiner = Joiner { language: self.language, store, work: 0, faulted: false };
        let result = run(&mut joiner);
        self.work += joiner.work + 8 * std::mem::take(&mut self.calls.work);
        result
    }
}

enum Store<'j, 'a> {
    /// Enough for tables, and can be shared by threads.
    Shared(&'j Terms),
    Own(&'j mut Terms, &'j mut Calls<'a>),
}

pub(crate) struct Joiner<'j, 'a> {
    pub language: &'a Language,
    store: Store<'j, 'a>,
    pub work: u64,
    /// Set when a call raises an error or is cut off.
    pub faulted: bool,
}

/// A call, compiled against the columns of a table.
pub(crate) struct Probe<'a> {
    form: &'a Form,
    index: Option<&'a Index>,
    /// For each column of the relation, a constant, or the variable that it reads or fills.
    args: SmallVec<[Term; 6]>,
    /// The columns whose values are given, and which the index does not vouch for.
    known: SmallVec<[(usize, Term); 4]>,
    /// The columns of the relation that give new variables.
    pub fresh: SmallVec<[usize; 4]>,
}

#[inline(always)]
fn value(row: &[Term], arg: Term) -> Term {
    arg.as_var().map_or(arg, |column| row[column])
}

impl<'a> Probe<'a> {
    pub fn new(language: &'a Language, form: u32, args: &[Term], width: usize) -> Self {
        let form = &language.forms[form as usize];
        let args: SmallVec<[Term; 6]> =
            form.local.then(|| Term::var(0)).into_iter().chain(args.iter().copied()).collect();
        let is_known = |arg: Term| arg.as_var().is_none_or(|column| column < width);
        let mut known: SmallVec<[_; 4]> =
            args.iter().copied().enumerate().filter(|&(_, arg)| is_known(arg)).collect();
        let fresh =
            (0..args.len()).filter(|&at| !is_known(args[at]) && args[at] != Term::var(ANONYMOUS)).collect();
        let index = form.table.as_ref().map(|table| table.index(known.iter().map(|&(at, _)| at)));
        known.retain(|(at, _)| index.and_then(Index::exact_column) != Some(*at));
        Self { form, index, args, known, fresh }
    }

    /// The values that a row gives the call.
    pub(super) fn key(&self, row: &[Term]) -> Args {
        self.args.iter().filter_map(|arg| row.get(arg.as_var()?).copied()).collect()
    }
}

impl<'j, 'a> Joiner<'j, 'a> {
    /// A joiner for a language whose forms all have tables.
    pub(super) fn shared(language: &'a Language, terms: &'j Terms) -> Self {
        Self { language, store: Store::Shared(terms), work: 0, faulted: false }
    }

    #[inline]
    pub fn terms(&self) -> &Terms {
        match &self.store {
            Store::Shared(terms) => terms,
            Store::Own(terms, _) => terms,
        }
    }

    pub(super) fn terms_mut(&mut self) -> Option<&mut Terms> {
        match &mut self.store {
            Store::Shared(_) => None,
            Store::Own(terms, _) => Some(terms),
        }
    }

    fn computed(&mut self, probe: &Probe, row: &[Term]) -> &[Term] {
        let Store::Own(terms, calls) = &mut self.store else { return &[] };
        let mut key: SmallVec<[Term; 8]> = smallvec::smallvec![Term::var(0); probe.args.len() + 1];
        key[0] = probe.form.template;
        probe.known.iter().for_each(|&(at, arg)| key[at + 1] = value(row, arg));
        let (rows, faulted) = calls.answers(terms, probe.form, &key);
        self.faulted |= faulted;
        self.work += 3;
        rows
    }

    /// Visits the facts that match a call under one row, until told to stop. Returns how many there may be.
    #[inline(always)]
    pub fn matches(
        &mut self,
        probe: &Probe,
        row: &[Term],
        mut visit: impl FnMut(&[Term]) -> ControlFlow<()>,
    ) -> ControlFlow<usize> {
        let (args, known) = (&probe.args[..], &probe.known[..]);
        let mut facts = match probe.index {
            Some(index) => index.candidates(|at| value(row, args[at])),
            None => self.computed(probe, row),
        };
        let (cells, mut read, mut flow) = (facts.len(), 1, ControlFlow::Continue(()));
        while let Some(fact) = next_row(&mut facts, args.len()) {
            read += 1;
            if known.iter().all(|&(at, arg)| fact[at] == value(row, arg)) && visit(fact).is_break() {
                flow = ControlFlow::Break(cells);
                break;
            }
        }
        self.work += read;
        flow
    }

    #[inline]
    pub(super) fn number(&self, row: &[Term], column: u8) -> Option<f64> {
        self.terms().as_number(row[usize::from(column)]).map(Number::to_f64)
    }

    #[inline]
    pub(super) fn sum(&self, row: &[Term], sum: Sum) -> Option<f64> {
        let x = f64::from(sum.factor) * self.number(row, sum.x)?;
        sum.y.map_or(Some(x), |y| Some(x + self.number(row, y)?))
    }

    /// Whether a literal that is no call holds of a row.
    fn test(&mut self, literal: &Literal, row: &[Term]) -> bool {
        self.work += 1;
        match *literal {
            Literal::Bound { sum, at_least, cut, .. } => {
                self.sum(row, sum).is_some_and(|x| if at_least { x >= cut } else { x <= cut })
            }
            Literal::Less { left, right } => {
                self.number(row, left).zip(self.number(row, right)).is_some_and(|(x, y)| x < y)
            }
            Literal::Equal { variable, value } => row[usize::from(variable)] == value,
            Literal::Same { left, right, negated } => {
                (row[usize::from(left)] == row[usize::from(right)]) != negated
            }
            Literal::Call { .. } | Literal::Not => true,
        }
    }

    /// The table with one more literal, unless it would be too large.
    pub fn extend(&mut self, rows: &Rows, literal: &Literal) -> Option<Rows> {
        let call = match literal {
            Literal::Call { form, args, negated } => {
                Some((Probe::new(self.language, *form, args, rows.width), *negated))
            }
            _ => None,
        };
        let mut out = Rows::new(rows.width + call.as_ref().map_or(0, |call| call.0.fresh.len()));
        out.cells.reserve(rows.cells.len());
        out.spans.reserve(rows.spans.len());
        match &call {
            Some((probe, _)) if !probe.fresh.is_empty() => {
                let fresh = &probe.fresh[..];
                out.gather(rows, |row, cells| {
                    _ = self.matches(probe, row, |fact| {
                        cells.extend_from_slice(row);
                        fresh.iter().for_each(|&at| cells.push(fact[at]));
                        ControlFlow::Continue(())
                    });
                })
            }
            _ => out.gather(rows, |row, cells| {
                let holds = match &call {
                    Some((probe, negated)) => {
                        self.matches(probe, row, |_| ControlFlow::Break(())).is_break() != *negated
                    }
                    None => self.test(literal, row),
                };
                if holds {
                    cells.extend_from_slice(row);
                }
            }),
        }?;
        self.work += (out.len() + out.cells.len() / 16) as u64;
        Some(out)
    }

    /// The table after all these literals.
    pub fn extend_all(&mut self, rows: Rows, literals: &[&Literal]) -> Option<Rows> {
        literals.iter().try_fold(rows, |rows, literal| self.extend(&rows, literal))
    }

    /// The examples that have a row of which the literal holds, and about how many rows each of theirs
    /// would give. There is nothing if no positive has one, unless blocks may be negated.
    /// `twins` may give, for each example, the first
    /// that is sure to have the same result.
    pub fn cover(
        &mut self,
        rows: &Rows,
        literal: &Literal,
        layout: &Layout,
        twins: &[u32],
    ) -> Option<(Cover, f32)> {
        let negation = self.language.negation;
        let Literal::Call { form, args, negated } = literal else {
            return covered(rows, layout, twins, negation, |row| self.test(literal, row))
                .map(|cover| (cover, 1.0));
        };
        let probe = Probe::new(self.language, *form, args, rows.width);
        let (mut cells, mut hits) = (0, 0);
        let cover = covered(rows, layout, twins, negation, |row| {
            let found = self.matches(&probe, row, |_| ControlFlow::Break(())).break_value();
            (cells, hits) = (cells + found.unwrap_or(0), hits + usize::from(found.is_some()));
            found.is_some() != *negated
        })?;
        let fan_out = cells as f32 / (hits * probe.args.len()).max(1) as f32;
        Some((cover, if probe.fresh.is_empty() { 1.0 } else { fan_out }))
    }
}

/// Gives up after the positives if none is covered, unless `any` is set.
#[inline(always)]
fn covered(
    rows: &Rows,
    layout: &Layout,
    twins: &[u32],
    mut any: bool,
    mut holds: impl FnMut(&[Term]) -> bool,
) -> Option<Cover> {
    let mut cover = layout.none();
    let words = &mut cover[..];
    for (bit, mut own) in rows.examples() {
        if !any && !layout.is_positive(bit) {
            return None;
        }
        let twin = twins.get(bit).map_or(bit, |&twin| twin as usize);
        let mut found = twin < bit && cover::contains(words, twin);
        while twin == bit
            && !found
            && let Some(row) = own.next()
        {
            found = holds(row);
        }
        if found {
            cover::insert(words, bit);
            any = true;
        }
    }
    any.then_some(cover)
}
