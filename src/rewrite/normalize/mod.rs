//! Normal forms in bottom-up normal order.

mod code;
mod compile;
mod error;
mod heap;
mod machine;
mod trace;
mod watch;

use std::cmp::Reverse;
use std::convert::Infallible;

pub use error::NormalizeError;
pub use trace::Step;

use self::code::Program;
use self::error::Stop;
use self::machine::Machine;
use self::watch::Watch;
use super::Rule;
use super::head::Heads;
use crate::collections::HashMap;
use crate::term::{Term, Terms};
use crate::{Budget, Meter};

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
    /// The numbers of the rules, in the order in which they are tried.
    order: Vec<usize>,
    heads: Heads,
    program: Program,
    machine: Machine,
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
            Reverse(bottom_up(terms, rules[rule].lhs, &mut heights, |term, heights| {
                terms.args(term).iter().map(|arg| heights[arg] + 1).max().unwrap_or(0_u32)
            }))
        });
        let mut heads = Heads::default();
        let program = compile::compile(terms, rules, &order, &mut heads);
        let mut machine = Machine::default();
        machine.heap.cells.clone_from(&program.literals);
        let (steps_per_term, megabytes, meter) =
            (Self::STEPS, Self::MEGABYTES, Meter::new(&Budget::default()));
        Self { rules: rules.to_vec(), order, heads, program, machine, steps_per_term, megabytes, meter }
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
    pub fn normalize(&mut self, terms: &mut Terms, term: Term) -> Result<Term, NormalizeError> {
        let known_heads = self.heads.len();
        let result = self.evaluate(terms, term);
        self.heads.truncate(known_heads);
        self.machine.heap.cells.truncate(self.program.literals.len());
        self.machine.returns.clear();
        result
    }

    /// Normalises the distinct subterms from the bottom up, into the first slots of the stack.
    fn evaluate(&mut self, terms: &mut Terms, term: Term) -> Result<Term, NormalizeError> {
        let Self { heads, program, machine, .. } = self;
        self.meter.allow(self.steps_per_term);
        // Short runs never pause, so a long series of them must look at the deadline here.
        self.meter.charge(1).map_err(|cause| Stop::Unknown(cause).among(terms, []))?;
        let mut watch = Watch::new(program, &self.meter, self.megabytes << 20, machine);
        let mut slots = HashMap::default();
        let root = try_bottom_up(terms, term, &mut slots, |term, slots| {
            let (head, args, slot) = (heads.number(terms, term), terms.args(term), slots.len());
            if machine.stack.len() <= slot + args.len() {
                machine.stack.resize(slot + args.len() + 1, 0);
            }
            for (index, arg) in args.iter().enumerate() {
                machine.stack[slot + index] = machine.stack[slots[arg]];
            }
            if let Some(&entry) = program.entries.get(head as usize) {
                (machine.at, machine.base) = (entry as usize, slot);
                watch.finish(machine, heads)?;
            } else {
                let cells = &mut machine.heap.cells;
                let address = cells.len() as u32;
                cells.push(head);
                cells.extend_from_slice(&machine.stack[slot..][..args.len()]);
                machine.stack[slot] = address;
            }
            Ok(slot)
        });
        watch.grant(machine, 0);
        match root {
            Ok(slot) => Ok(machine.heap.export(program, heads, terms, machine.stack[slot])),
            Err(stop) => Err(Stop::among(stop, terms, watch.involved.iter().map(|&rule| &self.rules[rule]))),
        }
    }
}

/// Gives each subterm that has no value one, after its arguments, from left to right.
fn try_bottom_up<T: Copy, E>(
    terms: &Terms,
    root: Term,
    values: &mut HashMap<Term, T>,
    mut value: impl FnMut(Term, &HashMap<Term, T>) -> Result<T, E>,
) -> Result<T, E> {
    let mut stack: smallvec::SmallVec<[_; 16]> = smallvec::smallvec![(root, false)];
    while let Some((term, ready)) = stack.pop() {
        if ready {
            let value = value(term, values)?;
            values.insert(term, value);
        } else if !values.contains_key(&term) {
            stack.push((term, true));
            stack.extend(terms.args(term).iter().rev().map(|&arg| (arg, false)));
        }
    }
    Ok(values[&root])
}

/// [`try_bottom_up`] with a function that cannot fail.
pub(super) fn bottom_up<T: Copy>(
    terms: &Terms,
    root: Term,
    values: &mut HashMap<Term, T>,
    mut value: impl FnMut(Term, &HashMap<Term, T>) -> T,
) -> T {
    let Ok(value) =
        try_bottom_up(terms, root, values, |term, values| Ok::<_, Infallible>(value(term, values)));
    value
}
