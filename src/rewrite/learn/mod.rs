//! Learning a rewrite system from class queries, after Jayasrirani, Thomas, Nagar and Robinson.

mod congruence;
mod generalize;
mod signature;

pub use signature::{Signature, SignatureError};

use super::{Cause, Normalizer, Rule};
use crate::collections::IndexSet;
use crate::oracle::{ClassOracle, OracleError};
use crate::term::{Term, Terms};

/// Why no system was learned.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LearnError {
    /// The target has more classes than this limit, and perhaps infinitely many.
    #[error("the target has more than {0} classes, and perhaps infinitely many")]
    TooManyClasses(usize),
    /// Two trees have one root and congruent arguments, but different classes.
    #[error("the teacher is no congruence: {explanation}")]
    NoCongruence {
        /// The two trees.
        witness: [Term; 2],
        /// The same in words.
        explanation: String,
    },
    /// The teacher gave no answer.
    #[error(transparent)]
    Oracle(#[from] OracleError),
}

/// A finite algebra, as the answers to the learner's queries.
#[derive(Clone, Debug)]
pub struct Learned {
    signature: Signature,
    /// The teacher's name for each class.
    names: IndexSet<Term>,
    /// The first query in each class, whose tree represents it.
    firsts: Vec<usize>,
    queries: Vec<Query>,
    /// For each symbol, the query for each tuple of classes, in lexicographic order.
    tables: Vec<Vec<u32>>,
}

/// A symbol over representatives, and its class.
#[derive(Clone, Copy, Debug)]
struct Query {
    tree: Term,
    symbol: u32,
    height: u32,
    class: u32,
    /// Its place in the symbol's table, once all the classes are known.
    cell: u32,
}

/// Learns a congruence with at most `max_classes` classes.
///
/// It asks about each symbol over each tuple of representatives, by height and then in the signature's
/// order. For n classes that is exactly Σ nᵃʳⁱᵗʸ queries. It trusts the answers; see [`Learned::verify`].
///
/// ```
/// use hornwood::rewrite::{Normalizer, Signature, Theory, learn};
/// use hornwood::syntax::Source;
///
/// let mut terms = hornwood::term::Terms::new();
/// let target = Theory::read(&Source::new("parity.pl", "s(s(X)) -> X."), &mut terms)?;
/// let mut teacher = Normalizer::new(&terms, &target.rules);
/// let signature = Signature::parse(&mut terms, "0/0, s/1")?;
/// let learned = learn(&mut terms, &signature, &mut teacher, 100)?;
/// assert_eq!(learned.queries(), 3);
/// assert_eq!(learned.rules()[0].to_text(&mut terms), "s(s(0)) -> 0.");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn learn(
    terms: &mut Terms,
    signature: &Signature,
    teacher: &mut impl ClassOracle,
    max_classes: usize,
) -> Result<Learned, LearnError> {
    let (names, firsts, queries, tables) = Default::default();
    let mut learned = Learned { signature: signature.clone(), names, firsts, queries, tables };
    // The classes below `old` have been tried together already, and those below `known` are tried now.
    let (mut old, mut known, mut args) = (0, 0, vec![]);
    for height in 0.. {
        for symbol in (0..signature.len()).filter(|&symbol| (signature.arity(symbol) == 0) == (height == 0)) {
            let mut tuple = vec![0; signature.arity(symbol)];
            loop {
                if tuple.iter().all(|&class| class < old)
                    && let Some(last) = tuple.last_mut()
                {
                    *last = old;
                }
                args.clear();
                args.extend(tuple.iter().map(|&class| learned.representative(class)));
                let tree = signature.apply(terms, symbol, &args);
                let (class, new) = learned.names.insert_full(teacher.class(terms, tree)?);
                if class >= max_classes {
                    return Err(LearnError::TooManyClasses(max_classes));
                }
                learned.firsts.extend(new.then_some(learned.queries.len()));
                learned.queries.push(Query {
                    tree,
                    symbol: symbol as u32,
                    height,
                    class: class as u32,
                    cell: 0,
                });
                if !next_tuple(&mut tuple, known) {
                    break;
                }
            }
        }
        (old, known) = (known, learned.firsts.len());
        if old == known {
            break;
        }
    }
    learned.tabulate(terms);
    Ok(learned)
}

/// Moves on to the next tuple of numbers below `bound`, and says whether there is one.
fn next_tuple(tuple: &mut [usize], bound: usize) -> bool {
    tuple.iter_mut().rev().any(|digit| {
        *digit = (*digit + 1) % bound;
        *digit > 0
    })
}

impl Learned {
    /// The number of queries that it took.
    pub fn queries(&self) -> usize {
        self.queries.len()
    }

    /// One tree for each class. These are the normal forms.
    pub fn representatives(&self) -> impl ExactSizeIterator<Item = Term> {
        self.firsts.iter().map(|&query| self.queries[query].tree)
    }

    /// The reduced convergent system: a ground rule for each query that found no new class.
    pub fn rules(&self) -> Vec<Rule> {
        self.reducible().into_iter().map(|query| self.rule(query)).collect()
    }

    /// The queries that found no new class, by height and then by arity.
    fn reducible(&self) -> Vec<usize> {
        let mut queries = Vec::from_iter((0..self.queries.len()).filter(|&query| !self.is_first(query)));
        let key = |query: Query| (query.height, self.signature.arity(query.symbol as usize));
        queries.sort_by_key(|&query| key(self.queries[query]));
        queries
    }

    fn is_first(&self, query: usize) -> bool {
        self.firsts[self.class(query)] == query
    }

    fn class(&self, query: usize) -> usize {
        self.queries[query].class as usize
    }

    fn representative(&self, class: usize) -> Term {
        self.queries[self.firsts[class]].tree
    }

    fn rule(&self, query: usize) -> Rule {
        Rule {
            lhs: self.queries[query].tree,
            rhs: self.representative(self.class(query)),
            conditions: vec![],
        }
    }

    fn cell(&self, classes: impl IntoIterator<Item = usize>) -> usize {
        classes.into_iter().fold(0, |cell, class| cell * self.firsts.len() + class)
    }

    /// The query about a symbol over the representatives of these classes.
    fn lookup(&self, symbol: usize, classes: impl IntoIterator<Item = usize>) -> usize {
        self.tables[symbol][self.cell(classes)] as usize
    }

    fn tabulate(&mut self, terms: &Terms) {
        let classes = IndexSet::from_iter(self.representatives());
        let table = |symbol| vec![0; classes.len().pow(self.signature.arity(symbol) as u32)];
        self.tables = (0..self.signature.len()).map(table).collect();
        for number in 0..self.queries.len() {
            let Query { tree, symbol, .. } = self.queries[number];
            let cell = self.cell(terms.args(tree).iter().filter_map(|arg| classes.get_index_of(arg)));
            self.tables[symbol as usize][cell] = number as u32;
            self.queries[number].cell = cell as u32;
        }
    }
}

/// The class of a tree is its normal form.
impl ClassOracle for Normalizer {
    fn class(&mut self, terms: &mut Terms, tree: Term) -> Result<Term, OracleError> {
        self.normalize(terms, tree).map_err(|error| match error.cause {
            Cause::Interrupt(interrupt) => interrupt.into(),
            _ => OracleError::Failed(format!(
                "the target gives {} no normal form: {error}",
                terms.display(tree)
            )),
        })
    }
}
