//! The conditions of rules.

use super::bits::{Bits, MAX_WIDTH};
use super::literal::{Arg, EQUAL, Literal, variables};
use super::state::Mode;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Test {
    /// Under [`Mode::Holds`] the literal is positive.
    Is(Mode, Literal),
    /// The tests have no match. Variables that occur nowhere else are local to them.
    Not(Vec<Test>),
    Path(Path),
    Placed(Placed),
}

/// A graph leads from one object to another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Path {
    pub graph: usize,
    pub keys: Vec<Arg>,
    pub from: Arg,
    /// The last object but one on the shortest way. With this, the test is written `hop`.
    pub via: Option<Arg>,
    pub to: Arg,
}

/// The object's goals hold, as do those of all it rests on by the goals of a binary predicate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Placed {
    pub object: Arg,
    pub predicate: usize,
    /// The argument of the predicate that rests on the other.
    pub position: usize,
}

impl Path {
    /// The variables that must have values before it can give one to another.
    #[inline]
    pub fn inputs(&self) -> Bits {
        variables(&self.keys) | self.from.variables() | self.via.map_or(Bits::NONE, |_| self.to.variables())
    }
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

    pub fn map(&self, replace: &impl Fn(Arg) -> Arg) -> Self {
        match self {
            Self::Is(mode, literal) => Self::Is(*mode, literal.map(replace)),
            Self::Not(tests) => Self::Not(tests.iter().map(|test| test.map(replace)).collect()),
            Self::Path(path) => Self::Path(Path {
                graph: path.graph,
                keys: path.keys.iter().copied().map(replace).collect(),
                from: replace(path.from),
                via: path.via.map(replace),
                to: replace(path.to),
            }),
            Self::Placed(placed) => Self::Placed(Placed { object: replace(placed.object), ..*placed }),
        }
    }

    pub fn variables(&self) -> Bits {
        match self {
            Self::Is(_, literal) => literal.variables(),
            Self::Not(tests) => tests.iter().map(Self::variables).collect(),
            Self::Path(path) => path.inputs() | path.via.unwrap_or(path.to).variables(),
            Self::Placed(placed) => placed.object.variables(),
        }
    }

    /// The literals that it reads, unless it also has a `path` or a `placed`.
    pub fn literals(&self) -> Option<Vec<&Literal>> {
        match self {
            Self::Is(_, literal) => Some(vec![literal]),
            Self::Not(tests) => Some(tests.iter().map(Self::literals).collect::<Option<Vec<_>>>()?.concat()),
            Self::Path(_) | Self::Placed(_) => None,
        }
    }
}

/// A conjunction of tests, ready to match.
#[derive(Clone, Debug)]
pub(super) struct Query {
    pub parts: Vec<Part>,
    /// The first path, whose length a match minimises.
    pub nearest: Option<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct Part {
    pub test: Test,
    /// The variables that it shares with the rest of the query.
    pub variables: Bits,
    /// The query that must have no match, if the test is a negation.
    pub negated: Option<Query>,
}

impl Query {
    /// A query that starts with the variables `given` and binds at least `wanted`, unless it is too wide.
    pub fn new(tests: &[Test], given: Bits, wanted: Bits) -> Option<Self> {
        let variables_of =
            |keep: fn(&&Test) -> bool| tests.iter().filter(keep).map(Test::variables).collect::<Bits>();
        let shared = given | wanted | variables_of(|test| !matches!(test, Test::Not(_)));
        // A variable that no relation binds ranges over all objects.
        let loose = shared - given - variables_of(|test| matches!(test, Test::Is(..)));
        let ranges = loose.iter().map(|variable| Test::holds(Literal::new(EQUAL, [Arg::Var(variable); 2])));
        let part = |test: Test| {
            let negated = match &test {
                Test::Not(tests) => Some(Self::new(tests, shared, Bits::NONE)?),
                _ => None,
            };
            Some(Part { variables: test.variables() & shared, test, negated })
        };
        let parts: Vec<_> = tests.iter().cloned().chain(ranges).map(part).collect::<Option<_>>()?;
        let nearest = tests.iter().position(|test| matches!(test, Test::Path(Path { via: None, .. })));
        (parts.len() <= MAX_WIDTH).then_some(Self { parts, nearest })
    }

    /// The variables that its tests share.
    pub fn variables(&self) -> Bits {
        self.parts.iter().map(|part| part.variables).collect()
    }
}
