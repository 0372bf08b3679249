//! Wrappers that treat every kind of query alike: counting, caching, limiting and voting.

use std::collections::hash_map::Entry;
use std::fmt;
use std::num::NonZeroUsize;

use smallvec::SmallVec;

use super::{
    ClassOracle, Contradiction, Counterexample, EquivalenceOracle, MembershipOracle, OracleError, Query,
    Reply, SubsetOracle, SupersetOracle, WitnessOracle,
};
use crate::Deadline;
use crate::collections::HashMap;
use crate::term::{Term, Terms};

/// Passes a query on to the layers below, and so to the teacher.
pub type Next<'a> = &'a mut dyn FnMut(&mut Terms) -> Result<Reply, OracleError>;

/// Stands between a learner and a teacher.
///
/// A pair of layers is a layer, with the first nearer the learner. So is an `Option` of one, and a `&mut`.
pub trait Layer {
    /// Answers `query`, calling `next` as often as it needs.
    fn ask(&mut self, terms: &mut Terms, query: Query, next: Next) -> Result<Reply, OracleError>;
}

impl<A: Layer, B: Layer> Layer for (A, B) {
    fn ask(&mut self, terms: &mut Terms, query: Query, next: Next) -> Result<Reply, OracleError> {
        self.0.ask(terms, query, &mut |terms| self.1.ask(terms, query, next))
    }
}

impl<L: Layer> Layer for Option<L> {
    fn ask(&mut self, terms: &mut Terms, query: Query, next: Next) -> Result<Reply, OracleError> {
        match self {
            Some(layer) => layer.ask(terms, query, next),
            None => next(terms),
        }
    }
}

impl<L: Layer> Layer for &mut L {
    fn ask(&mut self, terms: &mut Terms, query: Query, next: Next) -> Result<Reply, OracleError> {
        (**self).ask(terms, query, next)
    }
}

/// A teacher behind a [`Layer`]. It is the same kinds of oracle as the teacher.
///
/// ```
/// use hornwood::oracle::{BlackBox, Cache, Counts, MembershipOracle, Wrapped};
///
/// let mut terms = hornwood::term::Terms::new();
/// let mut counts = Counts::default();
/// let teacher = BlackBox(|terms, tree| terms.args(tree).len() == 2);
/// let mut teacher = Wrapped { layer: (Cache::default(), &mut counts), teacher };
/// let pair = terms.parse("f(a, b)")?;
/// assert!(teacher.member(&mut terms, pair)? && teacher.member(&mut terms, pair)?);
/// assert_eq!(counts.to_string(), "1 query (1 membership)");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Wrapped<L, T> {
    /// What each query goes through.
    pub layer: L,
    /// Who answers in the end.
    pub teacher: T,
}

impl<L: Layer, T: MembershipOracle> MembershipOracle for Wrapped<L, T> {
    fn member(&mut self, terms: &mut Terms, tree: Term) -> Result<bool, OracleError> {
        let next: Next = &mut |terms| Ok(self.teacher.member(terms, tree)?.into());
        self.layer.ask(terms, Query::Member(tree), next)?.into_bool()
    }
}

impl<L: Layer, T: SubsetOracle> SubsetOracle for Wrapped<L, T> {
    fn subset(&mut self, terms: &mut Terms, pattern: &Term) -> Result<bool, OracleError> {
        let next: Next = &mut |terms| Ok(self.teacher.subset(terms, pattern)?.into());
        self.layer.ask(terms, Query::Subset(*pattern), next)?.into_bool()
    }
}

impl<L: Layer, T: SupersetOracle> SupersetOracle for Wrapped<L, T> {
    fn superset(&mut self, terms: &mut Terms, forest: &[Term]) -> Result<bool, OracleError> {
        let next: Next = &mut |terms| Ok(self.teacher.superset(terms, forest)?.into());
        self.layer.ask(terms, Query::Superset(forest), next)?.into_bool()
    }
}

impl<L: Layer, T: WitnessOracle> WitnessOracle for Wrapped<L, T> {
    fn witness(&mut self, terms: &mut Terms, forest: &[Term]) -> Result<Option<Term>, OracleError> {
        let positive = |instance| Counterexample { instance, positive: true };
        let next: Next = &mut |terms| Ok(self.teacher.witness(terms, forest)?.map(positive).into());
        self.layer.ask(terms, Query::Witness(forest), next)?.into_witness()
    }
}

impl<L: Layer, T: EquivalenceOracle> EquivalenceOracle for Wrapped<L, T> {
    fn counterexample(
        &mut self,
        terms: &mut Terms,
        forest: &[Term],
    ) -> Result<Option<Counterexample>, OracleError> {
        let next: Next = &mut |terms| Ok(self.teacher.counterexample(terms, forest)?.into());
        self.layer.ask(terms, Query::Equivalent(forest), next)?.into_counterexample()
    }
}

impl<L: Layer, T: ClassOracle> ClassOracle for Wrapped<L, T> {
    fn class(&mut self, terms: &mut Terms, tree: Term) -> Result<Term, OracleError> {
        let next: Next = &mut |terms| Ok(Reply::Class(self.teacher.class(terms, tree)?));
        self.layer.ask(terms, Query::Class(tree), next)?.into_class()
    }
}

/// A layer that counts the answers that come through it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Membership queries.
    pub member: u64,
    /// Subset queries.
    pub subset: u64,
    /// Superset queries that need no counterexample.
    pub superset: u64,
    /// Superset queries that need one.
    pub witness: u64,
    /// Equivalence queries.
    pub equivalent: u64,
    /// Class queries.
    pub class: u64,
}

impl Counts {
    /// The queries of all kinds.
    pub fn total(&self) -> u64 {
        self.by_kind().map(|(_, count)| count).sum()
    }

    /// The kinds of query that were asked, by name, with their counts.
    pub fn by_kind(&self) -> impl Iterator<Item = (&'static str, u64)> {
        let kinds = [
            ("equivalence", self.equivalent),
            ("subset", self.subset),
            ("membership", self.member),
            ("superset", self.superset + self.witness),
            ("class", self.class),
        ];
        kinds.into_iter().filter(|&(_, count)| count > 0)
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kinds: Vec<_> = self.by_kind().map(|(name, count)| format!("{count} {name}")).collect();
        match self.total() {
            0 => f.write_str("no queries"),
            1 => write!(f, "1 query ({})", kinds[0]),
            total => write!(f, "{total} queries ({})", kinds.join(", ")),
        }
    }
}

impl Layer for Counts {
    fn ask(&mut self, terms: &mut Terms, query: Query, next: Next) -> Result<Reply, OracleError> {
        let answer = next(terms)?;
        *match query {
            Query::Member(_) => &mut self.member,
            Query::Subset(_) => &mut self.subset,
            Query::Superset(_) => &mut self.superset,
            Query::Witness(_) => &mut self.witness,
            Query::Equivalent(_) => &mut self.equivalent,
            Query::Class(_) => &mut self.class,
        } += 1;
        Ok(answer)
    }
}

/// A layer that passes no query on twice, even with its variables renamed. It serves one [`Terms`] store.
#[derive(Clone, Debug, Default)]
pub struct Cache(HashMap<Key, Reply>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Key {
    name: &'static str,
    /// A plain superset query has the same name as one that needs a counterexample.
    witness: bool,
    trees: SmallVec<[Term; 4]>,
}

impl Layer for Cache {
    fn ask(&mut self, terms: &mut Terms, query: Query, next: Next) -> Result<Reply, OracleError> {
        let trees = query.trees().iter().map(|&tree| terms.renumber(tree)).collect();
        let key = Key { name: query.name(), witness: matches!(query, Query::Witness(_)), trees };
        Ok(match self.0.entry(key) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(unknown) => unknown.insert(next(terms)?).clone(),
        })
    }
}

/// A layer that fails once it has passed on so many queries, or its deadline has passed.
#[derive(Clone, Debug)]
pub struct Quota {
    queries: u64,
    asked: u64,
    deadline: Deadline,
}

impl Quota {
    /// A usual budget of queries.
    pub const QUERIES: u64 = 10_000_000;

    /// A budget of `queries` of all kinds together.
    pub fn new(queries: u64) -> Self {
        Self { queries, asked: 0, deadline: Deadline::default() }
    }

    /// Also stops at `deadline`.
    pub fn with_deadline(self, deadline: Deadline) -> Self {
        Self { deadline, ..self }
    }
}

impl Layer for Quota {
    fn ask(&mut self, terms: &mut Terms, _: Query, next: Next) -> Result<Reply, OracleError> {
        self.deadline.check()?;
        if self.asked == self.queries {
            return Err(OracleError::OutOfQueries(self.queries));
        }
        self.asked += 1;
        next(terms)
    }
}

/// A layer for an unreliable teacher: it repeats each query until one answer has this many votes.
///
/// That is the majority of twice as many less one. Of the counterexamples that come with a winning no, it
/// gives the commonest, and the first of those.
#[derive(Clone, Copy, Debug)]
pub struct Majority(pub NonZeroUsize);

impl Layer for Majority {
    fn ask(&mut self, terms: &mut Terms, _: Query, next: Next) -> Result<Reply, OracleError> {
        let mut votes: Vec<Reply> = vec![];
        while votes.len() / 2 < self.0.get() {
            let answer = next(terms)?;
            votes.push(answer.clone());
            let agrees =
                |vote: &&Reply| **vote == answer || matches!((vote, &answer), (Reply::No(_), Reply::No(_)));
            if votes.iter().filter(agrees).count() == self.0.get() {
                let copies = |vote: &&Reply| votes.iter().filter(|other| other == vote).count();
                return Ok(votes.iter().filter(agrees).rev().max_by_key(copies).unwrap_or(&answer).clone());
            }
        }
        Err(Contradiction::NoMajority.into())
    }
}
