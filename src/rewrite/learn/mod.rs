//! Learning a rewrite system from class queries, after Jayasrirani, Thomas, Nagar and Robinson.

mod generalize;
mod signature;
mod verify;

pub use signature::{Signature, SignatureError};

use super::fold::size;
use super::{NormalizeError, Normalizer, Rule};
use crate::Unknown;
use crate::collections::{HashMap, IndexSet};
use crate::oracle::{ClassOracle, OracleError};
use crate::term::{Term, Terms};

/// A representative can be twice the size of the one before, and every later query and rule would spell it out.
const MAX_NODES: usize = 100_000;
const TOO_LARGE: Unknown = Unknown::TooLarge("the tree that represents a class has over 100,000 nodes");

/// Why no system was learned.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CongruenceError {
    /// The target has more classes than this limit, and perhaps infinitely many.
    #[error("the target has more than {0} classes, and perhaps infinitely many")]
    TooManyClasses(usize),
    /// Two trees have one root and congruent arguments, but different classes.
    #[error("the teacher is no congruence: {explanation}")]
    Violated {
        /// The two trees.
        witness: [Term; 2],
        /// The same in words.
        explanation: String,
    },
    /// The teacher gave no answer.
    #[error(transparent)]
    Oracle(#[from] OracleError),
}

/// A congruence with finitely many classes, as the answers to the learner's queries.
#[derive(Clone, Debug)]
pub struct Congruence {
    signature: Signature,
    /// The teacher's name for each class.
    names: IndexSet<Term>,
    /// The first query in each class, whose tree represents it.
    firsts: Vec<usize>,
    queries: Vec<Query>,
    /// For each symbol, the query for each tuple of classes, in lexicographic order.
    tables: Vec<Vec<u32>>,
    checks: usize,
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

/// Learns a congruence with finitely many classes, as a convergent rewrite system.
///
/// It asks about each symbol over each tuple of representatives, by height and then in the signature's
/// order. For n classes that is exactly Σ nᵃʳⁱᵗʸ queries. No tree is asked about twice, so it needs no cache.
///
/// ```
/// use hornwood::rewrite::{CongruenceLearner, Normalizer, Signature, Specification};
/// use hornwood::syntax::Source;
///
/// let mut terms = hornwood::term::Terms::new();
/// let target = Specification::read(&mut terms, &Source::new("parity.pl", "s(s(X)) -> X."))?;
/// let mut teacher = Normalizer::new(&terms, target.rules()?);
/// let signature = Signature::parse(&mut terms, "0/0, s/1")?;
/// let parity = CongruenceLearner::default().learn(&mut terms, &signature, &mut teacher)?;
/// assert_eq!(parity.queries(), 3);
/// assert_eq!(parity.rules()[0].display(&terms).to_string(), "s(s(0)) -> 0.");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct CongruenceLearner {
    /// It gives up on a target with more classes than this. The default is 500.
    pub max_classes: usize,
    /// The most random deeper trees with which it tests that the teacher is a congruence. Passing proves
    /// nothing. The default is 200.
    pub checks: usize,
    /// The seed of those trees.
    pub seed: u64,
}

impl Default for CongruenceLearner {
    fn default() -> Self {
        Self { max_classes: 500, checks: 200, seed: 0 }
    }
}

impl CongruenceLearner {
    /// Learns the teacher's congruence on the ground trees of `signature`.
    pub fn learn(
        &self,
        terms: &mut Terms,
        signature: &Signature,
        teacher: &mut impl ClassOracle,
    ) -> Result<Congruence, CongruenceError> {
        let mut congruence = Congruence::new(signature.clone());
        // The classes below `old` have been tried together already, and those below `known` are tried now.
        let (mut old, mut known, mut args, mut sizes) = (0, 0, vec![], HashMap::default());
        for height in 0.. {
            for symbol in
                (0..signature.len()).filter(|&symbol| (signature.arity(symbol) == 0) == (height == 0))
            {
                let mut tuple = vec![0; signature.arity(symbol)];
                loop {
                    if tuple.iter().all(|&class| class < old)
                        && let Some(last) = tuple.last_mut()
                    {
                        *last = old;
                    }
                    args.clear();
                    args.extend(tuple.iter().map(|&class| congruence.representative(class)));
                    let tree = signature.apply(terms, symbol, &args);
                    congruence.record(tree, symbol, height, teacher.class(terms, tree)?);
                    if congruence.firsts.len() > self.max_classes {
                        return Err(CongruenceError::TooManyClasses(self.max_classes));
                    }
                    if congruence.is_first(congruence.queries.len() - 1)
                        && size(terms, tree, &mut sizes) > MAX_NODES
                    {
                        return Err(OracleError::from(TOO_LARGE).into());
                    }
                    if !next_tuple(&mut tuple, known) {
                        break;
                    }
                }
            }
            (old, known) = (known, congruence.firsts.len());
            if old == known {
                break;
            }
        }
        congruence.tabulate(terms);
        congruence.checks = congruence.verify(terms, teacher, self.checks, self.seed)?;
        Ok(congruence)
    }
}

/// Moves on to the next tuple of numbers below `bound`, and says whether there is one.
fn next_tuple(tuple: &mut [usize], bound: usize) -> bool {
    tuple.iter_mut().rev().any(|digit| {
        *digit = (*digit + 1) % bound;
        *digit > 0
    })
}

impl Congruence {
    fn new(signature: Signature) -> Self {
        Self {
            signature,
            names: IndexSet::default(),
            firsts: vec![],
            queries: vec![],
            tables: vec![],
            checks: 0,
        }
    }

    /// Notes that the teacher gave `name` to the class of `tree`.
    fn record(&mut self, tree: Term, symbol: usize, height: u32, name: Term) {
        let (class, new) = self.names.insert_full(name);
        if new {
            self.firsts.push(self.queries.len());
        }
        self.queries.push(Query { tree, symbol: symbol as u32, height, class: class as u32, cell: 0 });
    }

    /// The number of queries that learning took.
    pub fn queries(&self) -> usize {
        self.queries.len()
    }

    /// The number of further queries that tested the teacher.
    pub fn checks(&self) -> usize {
        self.checks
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
        self.normalize(terms, tree).map_err(|error| match error {
            NormalizeError::Unknown { cause: cause @ Unknown::Interrupted(_), .. } => cause.into(),
            _ => OracleError::Failed(format!(
                "the target gives {} no normal form: {error}",
                terms.display(tree)
            )),
        })
    }
}
