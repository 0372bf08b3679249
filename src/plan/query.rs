//! Conditions, and the join that matches them against a state.
//!
//! The join always extends the binding through the test with the fewest candidates. When it fails, it
//! jumps back to the last variable that had a part in the failure, so unrelated tests never multiply.

use std::ops::ControlFlow::{self, Break, Continue};

use smallvec::{SmallVec, smallvec};

use super::domain::{Arg, EQUAL, Literal, MAX_WIDTH, Object, mask, unify, values};
use super::routes::{Graph, Routes};
use super::state::{Mode, Relation, Rows, State};
use crate::{Budget, Unknown};

/// A value for each variable of a rule.
pub(super) type Binding = [Object; MAX_WIDTH];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Test {
    /// Under [`Mode::Holds`] the literal is positive.
    Is(Mode, Literal),
    /// The tests have no match. Variables that occur nowhere else are local to them.
    Not(Vec<Test>),
    /// A graph leads from one object to another. With `via`, a shortest way has that object last but one.
    Path { graph: usize, keys: Vec<Arg>, from: Arg, via: Option<Arg>, to: Arg },
    /// The object's goals hold, as do those of all it rests on by the goals of a binary predicate.
    Placed { object: Arg, predicate: usize, position: usize },
}

impl Test {
    /// The test that a literal is true.
    pub fn holds(literal: Literal) -> Self {
        if literal.positive {
            Self::Is(Mode::Holds, literal)
        } else {
            Self::Not(vec![Self::Is(Mode::Holds, literal.negated())])
        }
    }

    pub fn map(&self, replace: &mut impl FnMut(Arg) -> Arg) -> Self {
        match *self {
            Self::Is(mode, ref literal) => Self::Is(mode, literal.map(replace)),
            Self::Not(ref tests) => Self::Not(tests.iter().map(|test| test.map(replace)).collect()),
            Self::Path { graph, ref keys, from, via, to } => {
                let keys = keys.iter().map(|&key| replace(key)).collect();
                Self::Path { graph, keys, from: replace(from), via: via.map(&mut *replace), to: replace(to) }
            }
            Self::Placed { object, predicate, position } => {
                Self::Placed { object: replace(object), predicate, position }
            }
        }
    }

    /// The set of its variables.
    pub fn mask(&self) -> u64 {
        let mut mask = 0;
        self.map(&mut |arg| {
            mask |= arg.mask();
            arg
        });
        mask
    }
}

/// A conjunction of tests, ready to match.
#[derive(Clone, Debug)]
pub(super) struct Query {
    parts: Vec<Part>,
    /// The first path, whose length a match minimises.
    nearest: Option<usize>,
}

#[derive(Clone, Debug)]
struct Part {
    test: Test,
    /// The variables that it shares with the rest of the query.
    variables: u64,
    negated: Option<Query>,
}

impl Query {
    /// A query that starts with the variables `given` and binds at least `wanted`, unless it is too wide.
    pub fn new(tests: &[Test], given: u64, wanted: u64) -> Option<Self> {
        let union = |keep: fn(&Test) -> bool| {
            tests.iter().filter(|test| keep(test)).fold(given, |mask, test| mask | test.mask())
        };
        let shared = wanted | union(|test| !matches!(test, Test::Not(_)));
        // A variable that no relation binds ranges over all objects.
        let loose = bits(shared & !union(|test| matches!(test, Test::Is(..))));
        let ranges = loose.map(|variable| Test::holds(Literal::new(EQUAL, [Arg::Var(variable); 2])));
        let part = |test: Test| {
            let negated =
                if let Test::Not(tests) = &test { Some(Self::new(tests, shared, 0)?) } else { None };
            Some(Part { variables: test.mask() & shared, test, negated })
        };
        let parts: Vec<_> = tests.iter().cloned().chain(ranges).map(part).collect::<Option<_>>()?;
        let nearest = tests.iter().position(|test| matches!(test, Test::Path { via: None, .. }));
        (parts.len() <= MAX_WIDTH).then_some(Self { parts, nearest })
    }

    /// The set of the variables that its tests share.
    pub fn variables(&self) -> u64 {
        self.parts.iter().fold(0, |all, part| all | part.variables)
    }

    fn all(&self) -> u64 {
        u64::MAX.checked_shr((MAX_WIDTH - self.parts.len()) as u32).unwrap_or(0)
    }
}

/// The members of a set.
#[inline]
pub(super) fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(bit)
    })
}

/// Counts steps against a budget.
#[derive(Debug)]
pub(super) struct Meter {
    pub used: u64,
    budget: Budget,
    next_check: u64,
}

impl Meter {
    pub fn new(budget: Budget) -> Self {
        Self { used: 0, budget, next_check: 0 }
    }

    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<(), Unknown> {
        self.used += steps;
        if self.used < self.next_check { Ok(()) } else { self.check() }
    }

    #[cold]
    fn check(&mut self) -> Result<(), Unknown> {
        if self.used > self.budget.steps {
            return Err(Unknown::OutOfSteps);
        }
        self.budget.deadline.check()?;
        self.next_check = self.budget.steps.min(self.used + (1 << 14));
        Ok(())
    }
}

/// A join either stops, because it has its answer or no budget, or goes on with the variables to blame.
type Flow = ControlFlow<Result<(), Unknown>, u64>;

/// What a join is looking for.
enum Want<'a> {
    Any,
    /// The best match so far, and the length of its path.
    Nearest(&'a mut Option<(Binding, u32)>),
    Each(&'a mut dyn FnMut(&Binding)),
}

fn or_stop<T>(result: Result<T, Unknown>) -> ControlFlow<Result<(), Unknown>, T> {
    result.map_or_else(|unknown| Break(Err(unknown)), Continue)
}

/// Matches queries against one state.
pub(super) struct Matcher<'a> {
    pub state: &'a State,
    pub graphs: &'a [Graph],
    pub routes: &'a mut Routes,
    pub meter: &'a mut Meter,
}

impl<'a> Matcher<'a> {
    /// Extends `binding` to a match, if there is one. Of several, it takes one whose first path is shortest.
    pub fn first(&mut self, query: &Query, given: u64, binding: &mut Binding) -> Result<bool, Unknown> {
        if query.nearest.is_none() {
            return self.exists(query, given, binding);
        }
        let mut best = None;
        if let Break(stop) = self.join(query, query.all(), given, binding, &mut Want::Nearest(&mut best)) {
            stop?;
        }
        Ok(best.map(|(best, _)| *binding = best).is_some())
    }

    fn exists(&mut self, query: &Query, given: u64, binding: &mut Binding) -> Result<bool, Unknown> {
        let stop = self.join(query, query.all(), given, binding, &mut Want::Any).break_value();
        Ok(stop.transpose()?.is_some())
    }

    pub fn each(
        &mut self,
        query: &Query,
        given: u64,
        binding: &mut Binding,
        mut found: impl FnMut(&Binding),
    ) -> Result<(), Unknown> {
        self.join(query, query.all(), given, binding, &mut Want::Each(&mut found))
            .break_value()
            .unwrap_or(Ok(()))
    }

    /// Matches the tests in `open`. It recurses once for each, and there are at most [`MAX_WIDTH`].
    fn join(
        &mut self,
        query: &Query,
        mut open: u64,
        bound: u64,
        binding: &mut Binding,
        want: &mut Want,
    ) -> Flow {
        let radius = |want: &Want, index| match want {
            Want::Nearest(Some((_, length))) if query.nearest == Some(index) => *length,
            _ => u32::MAX,
        };
        for index in bits(open) {
            let part = &query.parts[index];
            if part.variables & !bound == 0 {
                if !or_stop(self.passes(part, bound, binding, radius(want, index)))? {
                    return Continue(part.variables);
                }
                open &= !(1 << index);
            }
        }
        let Some((index, rows)) = self.cheapest(query, open, bound, binding) else {
            return self.accept(query, binding, want);
        };
        or_stop(self.meter.spend(u64::from(open.count_ones())))?;
        let part = &query.parts[index];
        let (open, fresh) = (open & !(1 << index), part.variables & !bound);
        let (mut blame, mut rows) = (part.variables, rows);
        for rank in 0.. {
            or_stop(self.meter.spend(1))?;
            match part.test {
                Test::Is(_, ref literal) => {
                    let Some(row) = rows.as_mut().and_then(Rows::next) else { break };
                    if !unify(&literal.args, self.state.args(row, literal.args.len()), bound, binding) {
                        continue;
                    }
                }
                Test::Path { graph, ref keys, from, via, to } => {
                    let tree = self.tree(graph, &values(keys, binding), from.value(binding));
                    let next = match via {
                        None => or_stop(self.ranked(tree, rank, radius(want, index)))?,
                        Some(_) if rank == 0 => or_stop(self.parent(tree, to.value(binding)))?,
                        Some(_) => None,
                    };
                    let Some(next) = next else { break };
                    unify(&[via.unwrap_or(to)], [next], bound, binding);
                }
                Test::Not(_) | Test::Placed { .. } => break,
            }
            let conflict = self.join(query, open, bound | fresh, binding, want)?;
            if conflict & fresh == 0 {
                return Continue(conflict);
            }
            blame |= conflict;
        }
        Continue(blame & bound)
    }

    /// The open test with the fewest candidates, and those if they are rows.
    fn cheapest(
        &self,
        query: &Query,
        open: u64,
        bound: u64,
        binding: &Binding,
    ) -> Option<(usize, Option<Rows<'a>>)> {
        /// Walking outwards finds the nearest match first, which beats all but a short list.
        const OUTWARDS: u32 = 8;
        let (mut best, mut fewest) = (None, u32::MAX);
        for index in bits(open) {
            let part = &query.parts[index];
            let (count, rows) = match part.test {
                Test::Is(mode, ref literal) => {
                    let relation = Relation::new(mode, literal.predicate, literal.positive);
                    let mut rows = self.state.all(relation);
                    for (position, arg) in literal.args.iter().enumerate() {
                        if arg.mask() & !bound == 0 {
                            let indexed = self.state.with(relation, position, arg.value(binding));
                            rows = if indexed.len < rows.len { indexed } else { rows };
                        }
                    }
                    (rows.len, Some(rows))
                }
                Test::Path { ref keys, from, via, to, .. }
                    if (mask(keys) | from.mask() | via.map_or(0, |_| to.mask())) & !bound == 0 =>
                {
                    let far =
                        if query.nearest == Some(index) { OUTWARDS } else { self.state.objects() as u32 };
                    (if via.is_some() { 1 } else { far }, None)
                }
                _ => continue,
            };
            if count < fewest {
                (best, fewest) = (Some((index, rows)), count);
                if count == 0 {
                    break;
                }
            }
        }
        best
    }

    fn accept(&mut self, query: &Query, binding: &Binding, want: &mut Want) -> Flow {
        match (want, query.nearest.map(|index| &query.parts[index])) {
            (Want::Each(found), _) => {
                found(binding);
                Continue(u64::MAX)
            }
            (
                Want::Nearest(best),
                Some(Part { test: Test::Path { graph, keys, from, to, .. }, variables, .. }),
            ) => {
                let tree = self.tree(*graph, &values(keys, binding), from.value(binding));
                let length = or_stop(self.distance(tree, to.value(binding), u32::MAX))?.unwrap_or(0);
                **best = Some((*binding, length));
                if length == 0 { Break(Ok(())) } else { Continue(*variables) }
            }
            _ => Break(Ok(())),
        }
    }

    /// Whether a test whose variables are bound is true. A path must be shorter than `radius`.
    #[inline]
    fn passes(
        &mut self,
        part: &Part,
        bound: u64,
        binding: &mut Binding,
        radius: u32,
    ) -> Result<bool, Unknown> {
        self.meter.spend(1)?;
        Ok(match (&part.test, &part.negated) {
            (Test::Is(mode, literal), _) => {
                let relation = Relation::new(*mode, literal.predicate, literal.positive);
                self.state.has(relation, literal.args.iter().map(|arg| arg.value(binding)))
            }
            (Test::Path { graph, keys, from, via, to }, _) => {
                let tree = self.tree(*graph, &values(keys, binding), from.value(binding));
                match via {
                    None => self.distance(tree, to.value(binding), radius)?.is_some(),
                    Some(via) => self.parent(tree, to.value(binding))? == Some(via.value(binding)),
                }
            }
            (&Test::Placed { object, predicate, position }, _) => {
                self.placed(object.value(binding), predicate, position)?
            }
            (Test::Not(_), Some(negated)) => !self.exists(negated, bound, binding)?,
            (Test::Not(_), None) => false,
        })
    }

    fn placed(&mut self, object: Object, predicate: usize, position: usize) -> Result<bool, Unknown> {
        let state = self.state;
        let mut below: SmallVec<[Object; 32]> = smallvec![object];
        let mut next = 0;
        while let Some(&object) = below.get(next) {
            next += 1;
            self.meter.spend(1)?;
            let pending =
                |predicate, at| state.with(Relation::new(Mode::Todo, predicate, true), at, object).len > 0;
            if pending(predicate, position) || state.unary().any(|unary| pending(unary, 0)) {
                return Ok(false);
            }
            for row in state.with(Relation::new(Mode::Goal, predicate, true), position, object) {
                below.extend(state.args(row, 2).nth(1 - position).filter(|under| !below.contains(under)));
            }
        }
        Ok(true)
    }
}
