//! Generalising numbers: bounds whose cuts are chosen over all the examples at once.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::block::Sum;
use super::language::Sides;
use super::refine::Link;
use super::{Block, Joiner, Literal, Rows, Space, Variable, compatible};
use crate::induce::cover::{self, Counts, Layout};
use crate::induce::price::Gain;

/// How many cuts are offered on each side, besides the best. The right one depends on the rest of the clause.
const SPREAD: usize = 4;
/// The most places at which intervals are tried to start.
const MAX_STARTS: usize = 24;

/// The values of a sum over a table, in rising order, each with its example.
struct Line {
    sum: Sum,
    points: Vec<(f64, usize)>,
    whole: bool,
}

/// The points from `first` to `last`, with how well they pick out the positives.
#[derive(Clone, Copy)]
struct Window {
    first: usize,
    last: usize,
    merit: f32,
}

impl Line {
    /// There is none if some value is no number.
    fn new(joiner: &mut Joiner, rows: &Rows, sum: Sum) -> Option<Self> {
        let mut points = Vec::with_capacity(rows.len());
        for (bit, own) in rows.examples() {
            for row in own {
                points.push((joiner.sum(row, sum).filter(|value| value.is_finite())?, bit));
            }
        }
        points.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        joiner.work += 6 * points.len() as u64;
        Some(Self { sum, whole: points.iter().all(|point| point.0.fract() == 0.0), points })
    }

    /// Calls `visit` with each window that runs from `start` to a change of value, upwards or downwards,
    /// whose last value adds a positive.
    fn sweep(
        &self,
        layout: &Layout,
        start: usize,
        upwards: bool,
        mut visit: impl FnMut(usize, usize, Counts) -> bool,
    ) {
        let (mut seen, mut counts, mut gained) = (layout.none(), Counts::default(), false);
        let step = |at: usize| {
            if upwards { Some(at + 1).filter(|&next| next < self.points.len()) } else { at.checked_sub(1) }
        };
        for at in std::iter::successors(Some(start), |&at| step(at)) {
            let (value, bit) = self.points[at];
            if !cover::contains(&seen, bit) {
                cover::insert(&mut seen, bit);
                gained |= layout.is_positive(bit);
                *(if layout.is_positive(bit) { &mut counts.pos } else { &mut counts.neg }) += 1;
            }
            let ends = step(at).is_none_or(|next| self.points[next].0 != value);
            if ends && std::mem::take(&mut gained) && !visit(start.min(at), start.max(at), counts) {
                return;
            }
        }
    }

    /// The windows that reach one end of the line.
    fn rays(&self, layout: &Layout, at_least: bool, merit: impl Fn(Counts) -> f32) -> Vec<Window> {
        let mut windows = vec![];
        if let Some(last) = self.points.len().checked_sub(1) {
            self.sweep(layout, if at_least { last } else { 0 }, !at_least, |first, last, counts| {
                windows.push(Window { first, last, merit: merit(counts) });
                true
            });
        }
        windows
    }

    /// The best window that reaches neither end.
    fn interval(&self, layout: &Layout, total: Counts, work: &mut u64) -> Option<Window> {
        let (gain, points) = (Gain::within(total), &self.points);
        let starts_run = |&at: &usize| {
            points[at].0 != points[at - 1].0
                && layout.is_positive(points[at].1)
                && !layout.is_positive(points[at - 1].1)
        };
        let mut starts: Vec<_> = (1..points.len()).filter(starts_run).collect();
        // The most promising starts have the most positives just after them.
        starts.sort_by_cached_key(|&at| {
            points[at..].iter().take(12).filter(|point| !layout.is_positive(point.1)).count()
        });
        let mut best: Option<Window> = None;
        for &start in starts.iter().take(MAX_STARTS) {
            self.sweep(layout, start, true, |first, last, counts| {
                *work += 3;
                let merit = gain.of(counts);
                if last + 1 < points.len() && counts.pos > 2 && best.is_none_or(|best| merit > best.merit) {
                    best = Some(Window { first, last, merit });
                }
                gain.of(Counts { pos: total.pos, ..counts }) > best.map_or(0.0, |best| best.merit)
            });
        }
        best
    }

    /// The gap between the window's edge on one side and the nearest value outside that would let in
    /// an example against it, as the value inside and the one outside.
    fn gap(&self, layout: &Layout, window: Window, at_least: bool) -> Option<(f64, f64)> {
        let against = |point: &&(f64, usize)| !layout.is_positive(point.1);
        Some(match at_least {
            true => (self.points[window.first].0, self.points[..window.first].iter().rfind(against)?.0),
            false => (self.points[window.last].0, self.points[window.last + 1..].iter().find(against)?.0),
        })
    }

    /// The bound on one side of a window, cut in the middle of the gap there.
    fn bound(&self, layout: &Layout, window: Window, at_least: bool) -> Option<Literal> {
        let (inside, outside) = self.gap(layout, window, at_least)?;
        let middle = inside / 2.0 + outside / 2.0;
        let whole = self.whole && middle.abs() < 1e15;
        let cut = match (whole, at_least) {
            (true, true) => middle.ceil(),
            (true, false) => middle.floor(),
            // The shortest decimal in the middle fifth of the gap reads best.
            _ => (0..17)
                .filter_map(|digits| format!("{middle:.digits$}").parse::<f64>().ok())
                .find(|cut| (cut - middle).abs() <= (inside - outside).abs() / 10.0)
                .unwrap_or(inside),
        };
        Some(Literal::Bound { sum: self.sum, at_least, cut, whole })
    }
}

fn best(windows: impl IntoIterator<Item = Window>) -> Option<Window> {
    windows.into_iter().reduce(|best, window| if window.merit > best.merit { window } else { best })
}

/// The numeric tests worth trying on a table: each is one literal, or the two bounds of an interval.
pub(super) fn candidates(
    joiner: &mut Joiner,
    rows: &Rows,
    layout: &Layout,
    variables: &[Variable],
    link: &Link,
) -> Vec<SmallVec<[Literal; 2]>> {
    let numbers: Vec<usize> = (1..variables.len()).filter(|&column| variables[column].sides.any()).collect();
    let mut tests = vec![];
    if numbers.is_empty() {
        return tests;
    }
    let mut total = Counts::default();
    rows.examples()
        .for_each(|(bit, _)| *(if layout.is_positive(bit) { &mut total.pos } else { &mut total.neg }) += 1);
    let pairs = joiner.language.pairs;
    for (index, &x) in numbers.iter().enumerate() {
        let (sides, alone) = (variables[x].sides, Sum { x: x as u8, y: None, factor: 1 });
        if link.holds(&[x]) {
            bounds(joiner, rows, layout, total, alone, sides, &mut tests);
        }
        for &y in numbers[..index]
            .iter()
            .filter(|&&y| link.holds(&[x, y]) && compatible(variables[x].type_id, variables[y].type_id))
        {
            let (x, y) = (x as u8, y as u8);
            if pairs.compare
                && rows.rows().all(|row| joiner.number(row, x).and(joiner.number(row, y)).is_some())
            {
                tests.extend([
                    smallvec![Literal::Less { left: x, right: y }],
                    smallvec![Literal::Less { left: y, right: x }],
                ]);
            }
            if pairs.factor > 0 {
                bounds(joiner, rows, layout, total, Sum { x: y, y: Some(x), factor: 1 }, sides, &mut tests);
            }
            if pairs.factor > 1 {
                tests.extend(
                    half_plane(joiner, rows, layout, total, (x, y), pairs.factor).map(|test| smallvec![test]),
                );
            }
        }
    }
    tests
}

fn bounds(
    joiner: &mut Joiner,
    rows: &Rows,
    layout: &Layout,
    total: Counts,
    sum: Sum,
    sides: Sides,
    tests: &mut Vec<SmallVec<[Literal; 2]>>,
) {
    let Some(line) = Line::new(joiner, rows, sum) else { return };
    let gain = Gain::within(total);
    for at_least in [(true, sides.at_least), (false, sides.at_most)]
        .into_iter()
        .filter_map(|(side, on)| on.then_some(side))
    {
        let rays = line.rays(layout, at_least, |counts| gain.of(counts));
        let spread = rays.iter().rev().step_by(rays.len().div_ceil(SPREAD).max(1)).copied();
        let mut cuts: Vec<_> = best(rays.iter().copied())
            .into_iter()
            .chain(spread)
            .filter_map(|window| line.bound(layout, window, at_least))
            .collect();
        cuts.dedup();
        tests.extend(cuts.into_iter().map(|cut| smallvec![cut]));
    }
    if sides.at_least
        && sides.at_most
        && let Some(window) = line.interval(layout, total, &mut joiner.work)
    {
        tests.extend(
            line.bound(layout, window, true)
                .zip(line.bound(layout, window, false))
                .map(|(lower, upper)| smallvec![lower, upper]),
        );
    }
}

/// The bound on `factor * x + y`, either way round, with the best gain and then the widest margin.
fn half_plane(
    joiner: &mut Joiner,
    rows: &Rows,
    layout: &Layout,
    total: Counts,
    (x, y): (u8, u8),
    largest: i16,
) -> Option<Literal> {
    let gain = Gain::within(total);
    let mut found: Option<((f32, f64), Literal)> = None;
    let factors = (-largest..=largest).filter(|&factor| factor != 0);
    for sum in factors.flat_map(|factor| [Sum { x, y: Some(y), factor }, Sum { x: y, y: Some(x), factor }]) {
        let line = Line::new(joiner, rows, sum)?;
        for at_least in [true, false] {
            let Some(window) = best(line.rays(layout, at_least, |counts| gain.of(counts))) else { continue };
            let Some((inside, outside)) = line.gap(layout, window, at_least) else { continue };
            let merit = (window.merit, (inside - outside).abs() / f64::from(sum.factor).hypot(1.0));
            if found.as_ref().is_none_or(|found| merit > found.0) {
                found = Some((merit, line.bound(layout, window, at_least)?));
            }
        }
    }
    found.map(|found| found.1)
}

/// The block with its `at`th literal, a bound, cut again for just the examples in `context`.
pub(crate) fn refit(
    space: &Space,
    joiner: &mut Joiner,
    block: &Block,
    at: usize,
    context: &[u64],
    merit: impl Fn(Counts) -> f32,
) -> Option<Arc<Block>> {
    let mut literals = block.literals();
    let &Literal::Bound { sum, at_least, .. } = literals.remove(at) else { return None };
    let rows = joiner.extend_all(space.rows.only(context), &literals)?;
    let line = Line::new(joiner, &rows, sum)?;
    let bound = line.bound(&space.layout, best(line.rays(&space.layout, at_least, merit))?, at_least)?;
    let mut literals: Vec<Literal> = literals.into_iter().cloned().collect();
    literals.insert(at, bound);
    Some(
        literals
            .into_iter()
            .fold(Block::empty(space.roots.len()), |block, literal| block.with(space.language, literal, 0.0)),
    )
}
