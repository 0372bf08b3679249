//! Matching a query against a state.
//!
//! The join always extends the binding through the test with the fewest candidates. When it fails, it
//! jumps back to the last variable that had a part in the failure, so unrelated tests never multiply.
//!
//! It is not the solver of [`pattern`](crate::pattern), which builds tables for each pair of clauses. This
//! one runs at every action, on lists that the state keeps up to date, and sets nothing up.

use std::ops::ControlFlow::{self, Break, Continue};

use super::agenda::Watch;
use super::bits::Bits;
use super::literal::{Binding, Literal, Object, bind, values};
use super::query::{Part, Path, Placed, Query, Test};
use super::routes::{Explorer, Graph, Routes};
use super::state::{Mode, Relation, Rows, State};
use crate::Meter;
use crate::Unknown;
use crate::collections::IndexSet;

/// What matching has derived in one problem, kept from one match to the next.
#[derive(Debug, Default)]
pub(super) struct Cache {
    pub routes: Routes,
    /// The predicates, positions and objects of the `placed` tests that are known to pass.
    placed: IndexSet<(usize, usize, Object)>,
}

impl Cache {
    /// Must be called when a goal is undone, or the state is exchanged for another.
    pub fn forget_placed(&mut self) {
        self.placed.clear();
    }
}

/// Matches queries against one state.
pub(super) struct Matcher<'a> {
    pub state: &'a State,
    pub graphs: &'a [Graph],
    pub cache: &'a mut Cache,
    pub meter: &'a Meter,
    /// If this is set, it collects what would have to change for the failed tests to pass.
    pub obstacles: Option<Vec<Watch>>,
}

/// A join either stops, because it has its answer or no budget, or goes on with the variables to blame.
type Flow<T = Bits> = ControlFlow<Result<(), Unknown>, T>;

fn or_stop<T>(result: Result<T, Unknown>) -> Flow<T> {
    result.map_or_else(|unknown| Break(Err(unknown)), Continue)
}

/// What a join is looking for.
enum Want<'a> {
    Any,
    /// The best match so far, and the length of its path.
    Nearest(&'a mut Option<(Binding, u32)>),
    Each(&'a mut dyn FnMut(&Binding) -> Result<(), Unknown>),
}

impl Want<'_> {
    /// The length that the path of one part must beat.
    #[inline]
    fn radius(&self, query: &Query, part: usize) -> u32 {
        match self {
            Self::Nearest(Some((_, length))) if query.nearest == Some(part) => *length,
            _ => u32::MAX,
        }
    }
}

/// Where the values for some variables come from.
enum Source<'a, 'q> {
    Rows(&'q Literal, Rows<'a>),
    Path(&'q Path),
}

impl<'a> Matcher<'a> {
    /// A matcher for any state of the cache's problem.
    pub fn new(state: &'a State, graphs: &'a [Graph], cache: &'a mut Cache, meter: &'a Meter) -> Self {
        cache.forget_placed();
        Self { state, graphs, cache, meter, obstacles: None }
    }

    /// Extends `binding` to a match, if there is one. Of several, it takes one whose first path is shortest.
    pub fn first(&mut self, query: &Query, given: Bits, binding: &mut Binding) -> Result<bool, Unknown> {
        self.cache.routes.shrink();
        if query.nearest.is_none() {
            return self.run(query, given, binding, Want::Any);
        }
        let mut best = None;
        self.run(query, given, binding, Want::Nearest(&mut best))?;
        Ok(best.map(|(best, _)| *binding = best).is_some())
    }

    /// Tells `found` of every match.
    pub fn each(
        &mut self,
        query: &Query,
        given: Bits,
        binding: &mut Binding,
        mut found: impl FnMut(&Binding) -> Result<(), Unknown>,
    ) -> Result<(), Unknown> {
        self.run(query, given, binding, Want::Each(&mut found)).map(drop)
    }

    /// Joins a whole query, and says whether it stopped at a match.
    fn run(
        &mut self,
        query: &Query,
        given: Bits,
        binding: &mut Binding,
        mut want: Want,
    ) -> Result<bool, Unknown> {
        let stop = self.join(query, Bits::below(query.parts.len()), given, binding, &mut want).break_value();
        Ok(stop.transpose()?.is_some())
    }

    /// Matches the parts in `open`. It recurses once for each, and a query has only a word's worth.
    fn join(
        &mut self,
        query: &Query,
        mut open: Bits,
        bound: Bits,
        binding: &mut Binding,
        want: &mut Want,
    ) -> Flow {
        for index in open.iter() {
            let part = &query.parts[index];
            if part.variables.is_subset(bound) {
                if !or_stop(self.passes(part, bound, binding, want.radius(query, index)))? {
                    self.note_failure(&part.test, binding);
                    return Continue(part.variables);
                }
                open = open - Bits::only(index);
            }
        }
        let Some((index, mut source)) = self.cheapest(query, open, bound, binding) else {
            return self.accept(query, binding, want);
        };
        or_stop(self.meter.charge(open.len()))?;
        let mut blame = query.parts[index].variables;
        let (open, fresh) = (open - Bits::only(index), blame - bound);
        for rank in 0.. {
            or_stop(self.meter.charge(1))?;
            let fits = match &mut source {
                Source::Rows(literal, rows) => {
                    let Some(row) = rows.next() else { break };
                    bind(&literal.args, self.state.args(row, literal.args.len()), bound, binding)
                }
                Source::Path(path) => {
                    let radius = want.radius(query, index);
                    let Some(next) = or_stop(self.follow(path, binding, rank, radius))? else { break };
                    bind(&[path.via.unwrap_or(path.to)], [next], bound, binding)
                }
            };
            if fits {
                let conflict = self.join(query, open, bound | fresh, binding, want)?;
                if (conflict & fresh).is_empty() {
                    return Continue(conflict);
                }
                blame |= conflict;
            }
        }
        if let (Some(obstacles), Source::Rows(literal, _)) = (&mut self.obstacles, source) {
            obstacles.push(Watch::on(literal, bound, binding));
        }
        Continue(blame & bound)
    }

    /// The open part with the fewest candidates. There is none only when no part is open.
    fn cheapest<'q>(
        &self,
        query: &'q Query,
        open: Bits,
        bound: Bits,
        binding: &Binding,
    ) -> Option<(usize, Source<'a, 'q>)> {
        /// Walking outwards finds the nearest match first, which beats all but a list this short.
        const OUTWARDS: u32 = 8;
        let (mut best, mut fewest) = (None, u32::MAX);
        for index in open.iter() {
            let (count, source) = match &query.parts[index].test {
                Test::Is(mode, literal) => {
                    let rows = self.candidates(*mode, literal, bound, binding);
                    (rows.len, Source::Rows(literal, rows))
                }
                Test::Path(path) if path.inputs().is_subset(bound) => match path.via {
                    Some(_) => (1, Source::Path(path)),
                    None if query.nearest == Some(index) => (OUTWARDS, Source::Path(path)),
                    None => (self.state.objects() as u32, Source::Path(path)),
                },
                _ => continue,
            };
            if count < fewest {
                (best, fewest) = (Some((index, source)), count);
                if count == 0 {
                    break;
                }
            }
        }
        best
    }

    /// The shortest list that has all the rows that a literal can match.
    #[inline]
    fn candidates(&self, mode: Mode, literal: &Literal, bound: Bits, binding: &Binding) -> Rows<'a> {
        let relation = Relation::new(mode, literal.predicate, literal.positive);
        let mut rows = self.state.all(relation);
        for (position, arg) in literal.args.iter().enumerate() {
            if arg.variables().is_subset(bound) {
                let indexed = self.state.with(relation, position, arg.value(binding));
                rows = if indexed.len < rows.len { indexed } else { rows };
            }
        }
        rows
    }

    /// The value with `rank` others before it, of those that a path gives to its open variable.
    fn follow(
        &mut self,
        path: &Path,
        binding: &Binding,
        rank: usize,
        radius: u32,
    ) -> Result<Option<Object>, Unknown> {
        let mut tree = self.tree(path, binding);
        match path.via {
            None => tree.ranked(rank, radius),
            Some(_) if rank == 0 => tree.parent(path.to.value(binding)),
            Some(_) => Ok(None),
        }
    }

    fn accept(&mut self, query: &Query, binding: &Binding, want: &mut Want) -> Flow {
        match (want, query.nearest.map(|index| &query.parts[index])) {
            (Want::Each(found), _) => or_stop(found(binding).map(|()| Bits::ALL)),
            (Want::Nearest(best), Some(Part { test: Test::Path(path), variables, .. })) => {
                let length = or_stop(self.tree(path, binding).distance(path.to.value(binding), u32::MAX))?;
                **best = length.map(|length| (*binding, length));
                // Only another path can do better.
                if length == Some(0) { Break(Ok(())) } else { Continue(*variables) }
            }
            _ => Break(Ok(())),
        }
    }

    /// Whether a test whose variables are bound is true. A path must be shorter than `radius`.
    #[inline]
    fn passes(
        &mut self,
        part: &Part,
        bound: Bits,
        binding: &mut Binding,
        radius: u32,
    ) -> Result<bool, Unknown> {
        self.meter.charge(1)?;
        match (&part.test, &part.negated) {
            (Test::Is(mode, literal), _) => {
                let relation = Relation::new(*mode, literal.predicate, literal.positive);
                Ok(self.state.has(relation, literal.args.iter().map(|arg| arg.value(binding))))
            }
            (Test::Path(path), _) => {
                let (mut tree, to) = (self.tree(path, binding), path.to.value(binding));
                Ok(match path.via {
                    None => tree.distance(to, radius)?.is_some(),
                    Some(via) => tree.parent(to)? == Some(via.value(binding)),
                })
            }
            (Test::Placed(placed), _) => Ok(self.is_placed(placed, binding)),
            (Test::Not(_), Some(negated)) => Ok(!self.run(negated, bound, binding, Want::Any)?),
            (Test::Not(_), None) => Ok(false),
        }
    }

    fn tree(&mut self, path: &Path, binding: &Binding) -> Explorer<'_> {
        let (keys, root) = (values(&path.keys, binding), path.from.value(binding));
        self.cache.routes.tree(self.graphs, path.graph, keys, root, self.state, self.meter)
    }

    /// Records the atoms that made a test fail. For a negation, `binding` holds the match that it found.
    #[inline]
    fn note_failure(&mut self, test: &Test, binding: &Binding) {
        if let Some(obstacles) = &mut self.obstacles {
            let literals = test.literals().unwrap_or_default();
            obstacles.extend(literals.into_iter().map(|literal| Watch::on(literal, Bits::ALL, binding)));
        }
    }

    fn is_placed(&mut self, &Placed { object, predicate, position }: &Placed, binding: &Binding) -> bool {
        // The new entries of the cache serve as the queue, and are taken back if one is out of place.
        let (state, placed) = (self.state, &mut self.cache.placed);
        let known = placed.len();
        placed.insert((predicate, position, object.value(binding)));
        let mut next = known;
        while let Some(&(.., object)) = placed.get_index(next) {
            next += 1;
            self.meter.add(1 + state.unary_goals().len());
            let unary = state.unary_goals().iter().map(|&unary| (unary, 0));
            let open = [(predicate, position)].into_iter().chain(unary).find(|&(predicate, position)| {
                state.with(Relation::new(Mode::Todo, predicate, true), position, object).len > 0
            });
            if let Some((predicate, position)) = open {
                placed.truncate(known);
                if let Some(obstacles) = &mut self.obstacles {
                    obstacles.push(Watch::argument(predicate, position, object));
                }
                return false;
            }
            for row in state.with(Relation::new(Mode::Goal, predicate, true), position, object) {
                placed.extend(state.args(row, 2).nth(1 - position).map(|under| (predicate, position, under)));
            }
        }
        true
    }
}
