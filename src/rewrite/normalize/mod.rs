//! Normal forms in bottom-up normal order.

mod code;
mod compile;
mod error;
mod heap;
mod machine;
mod trace;
mod watch;

use std::cmp::Reverse;

pub use error::NormalizeError;
pub use trace::Step;

use self::code::{Address, Program, VACANT};
use self::error::Stop;
use self::machine::Machine;
use self::watch::Watch;
use super::Rule;
use super::fold::bottom_up;
use super::head::Heads;
use crate::collections::HashMap;
use crate::term::{Term, Terms};
use crate::{Budget, Meter, Unknown};

/// The machine's addresses reach no further than this many MiB.
const MAX_MEGABYTES: usize = 8192;

/// Rules compiled once, to normalise many terms of the same store.
///
/// It rewrites the leftmost innermost redex. Where several rules apply, it takes the one whose left side
/// is tallest, and among those the first. The variables of the term count as constants.
///
/// ```
/// use hornwood::rewrite::{Normalizer, Rule};
/// use hornwood::term::Terms;
///
/// let mut terms = Terms::new();
/// let mut rules = vec![];
/// for text in ["0 + Y -> Y", "s(X) + Y -> s(X + Y)"] {
///     let term = terms.parse(text)?;
///     rules.push(Rule::from_term(&terms, term)?);
/// }
/// let mut normalizer = Normalizer::new(&terms, &rules);
/// let sum = terms.parse("even(s(0) + s(N))")?;
/// assert_eq!(normalizer.normalize(&mut terms, sum)?, terms.parse("even(s(s(N)))")?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Normalizer {
    rules: Vec<Rule>,
    /// For each defined head, the numbers of its rules, in the order in which they are tried.
    functions: Vec<Vec<usize>>,
    heads: Heads,
    program: Program,
    machine: Machine,
    query: Query,
    steps_per_term: u64,
    megabytes: usize,
    meter: Meter,
}

impl Normalizer {
    /// The default steps for each term. A step tries to rewrite a subterm, or compares two nodes.
    pub const STEPS: u64 = 4_000_000_000;
    /// The default working memory, in MiB.
    pub const MEGABYTES: usize = 2048;

    /// Compiles the rules, in time linear in their size.
    pub fn new(terms: &Terms, rules: &[Rule]) -> Self {
        let mut heights = HashMap::default();
        let mut order = Vec::from_iter(0..rules.len());
        order.sort_by_cached_key(|&rule| {
            Reverse(bottom_up(terms, rules[rule].lhs, &mut heights, |_, args| {
                args.iter().map(|height| height + 1).max().unwrap_or(0_u32)
            }))
        });
        let (mut heads, mut functions) = (Heads::default(), vec![]);
        for rule in order {
            let head = heads.number(terms, rules[rule].lhs) as usize;
            functions.resize(heads.len(), vec![]);
            functions[head].push(rule);
        }
        let program = compile::compile(terms, rules, &functions, &mut heads);
        let mut machine = Machine::default();
        machine.heap.cells.clone_from(&program.literals);
        let (steps_per_term, megabytes, meter) =
            (Self::STEPS, Self::MEGABYTES, Meter::new(&Budget::default()));
        Self {
            rules: rules.to_vec(),
            functions,
            heads,
            program,
            machine,
            query: Query::default(),
            steps_per_term,
            megabytes,
            meter,
        }
    }

    /// Gives each term this budget.
    pub fn with_budget(self, budget: Budget) -> Self {
        Self { steps_per_term: budget.steps, meter: Meter::new(&budget), ..self }
    }

    /// Limits the working memory to roughly so many MiB. More than 8,192 is not used.
    pub fn with_megabytes(self, megabytes: usize) -> Self {
        Self { megabytes: megabytes.min(MAX_MEGABYTES), ..self }
    }

    /// The steps taken for all terms so far.
    pub fn steps(&self) -> u64 {
        self.meter.used()
    }

    /// The normal form of `term`.
    ///
    /// Shared subterms can make it vast when written out, so that size counts against the memory too, at two
    /// bytes a node.
    pub fn normalize(&mut self, terms: &mut Terms, term: Term) -> Result<Term, NormalizeError> {
        match self.normalize_shared(terms, term)? {
            (form, nodes) if nodes >> 19 < self.megabytes as u32 => Ok(form),
            _ => Err(Stop::Unknown(Unknown::OutOfMemory).among(terms, [])),
        }
    }

    /// The normal form however large, and its nodes when written out, up to [`u32::MAX`].
    pub(super) fn normalize_shared(
        &mut self,
        terms: &mut Terms,
        term: Term,
    ) -> Result<(Term, u32), NormalizeError> {
        let known_heads = self.heads.len();
        let result = self
            .evaluate(terms, term)
            .map(|root| self.machine.heap.export(&self.program, &self.heads, terms, root));
        self.heads.truncate(known_heads);
        self.machine.heap.cells.truncate(self.program.literals.len());
        self.machine.returns.clear();
        result
    }

    /// Normalises the distinct subterms from the bottom up, into the first slots of the stack.
    fn evaluate(&mut self, terms: &Terms, term: Term) -> Result<Address, NormalizeError> {
        let Self { heads, program, machine, meter, rules, query, .. } = self;
        meter.allow(self.steps_per_term);
        // Short runs never pause, so a long series of them must look at the deadline here.
        meter.charge(1).map_err(|cause| Stop::Unknown(cause).among(terms, []))?;
        query.load(terms, term, heads);
        let mut watch = Watch::new(program, meter, self.megabytes << 20, machine);
        let mut later_args = &query.args[..];
        let outcome = query.heads.iter().enumerate().try_for_each(|(slot, &head)| {
            let args = later_args.split_off(..heads.arity(head)).expect("each node has its arguments");
            if machine.stack.len() <= slot + args.len() {
                machine.stack.resize(slot + args.len() + 1, VACANT);
            }
            for (index, arg) in args.iter().map(|&arg| arg as usize).enumerate() {
                machine.stack[slot + index] = machine.stack[arg];
                // The collector may have a normal form once its last parent has taken it.
                query.parents[arg] -= 1;
                if query.parents[arg] == 0 {
                    machine.stack[arg] = VACANT;
                }
            }
            let Some(&entry) = program.entries.get(head as usize) else {
                machine.stack[slot] = machine.heap.add(head, &machine.stack[slot..][..args.len()]);
                return Ok(());
            };
            (machine.at, machine.base) = (entry as usize, slot);
            watch.finish(machine, heads)
        });
        watch.grant(machine, 0);
        outcome.map_err(|stop| stop.among(terms, watch.involved.iter().map(|&rule| &rules[rule])))?;
        Ok(machine.stack[query.heads.len() - 1])
    }
}

/// The distinct subterms of the term in hand, numbered from the bottom up.
#[derive(Clone, Debug, Default)]
struct Query {
    heads: Vec<u32>,
    /// The numbers of the arguments of each, end to end.
    args: Vec<u32>,
    /// How often each is still to be used as an argument.
    parents: Vec<u32>,
}

impl Query {
    fn load(&mut self, terms: &Terms, term: Term, heads: &mut Heads) {
        // The last term is the best guess at this one's size.
        let mut numbers = HashMap::with_capacity_and_hasher(self.heads.len(), Default::default());
        self.heads.clear();
        self.args.clear();
        bottom_up(terms, term, &mut numbers, |term, args| {
            self.heads.push(heads.number(terms, term));
            self.args.extend_from_slice(args);
            self.heads.len() as u32 - 1
        });
        self.parents.clear();
        self.parents.resize(self.heads.len(), 0);
        self.args.iter().for_each(|&arg| self.parents[arg as usize] += 1);
    }
}
