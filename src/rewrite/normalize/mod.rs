//! Normal forms in bottom-up normal order.

mod code;
mod compile;
mod heap;
mod machine;
mod trace;
mod watch;

use std::cmp::Reverse;
use std::convert::Infallible;

pub use trace::Step;
pub use watch::{Cause, Limits, Unfinished};

use self::code::Program;
use self::machine::Machine;
use self::watch::Watch;
use super::Rule;
use super::head::Heads;
use crate::collections::HashMap;
use crate::term::{Term, Terms};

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
    limits: Limits,
    steps: u64,
}

impl Normalizer {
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
        Self { rules: rules.to_vec(), order, heads, program, machine, limits: Limits::default(), steps: 0 }
    }

    /// Sets the limits, which apply to each term separately.
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// The steps taken for all terms so far; see [`Limits::steps`].
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The normal form of `term`.
    pub fn normalize(&mut self, terms: &mut Terms, term: Term) -> Result<Term, Unfinished> {
        let known_heads = self.heads.len();
        let result = self.evaluate(terms, term);
        self.heads.truncate(known_heads);
        self.machine.heap.cells.truncate(self.program.literals.len());
        self.machine.returns.clear();
        result
    }

    /// Normalises the distinct subterms from the bottom up, into the first slots of the stack.
    fn evaluate(&mut self, terms: &mut Terms, term: Term) -> Result<Term, Unfinished> {
        let Self { heads, program, machine, .. } = self;
        let mut watch = Watch::new(program, &self.limits, machine);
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
        self.steps += watch.steps(machine);
        match root {
            Ok(slot) => Ok(machine.heap.export(program, heads, terms, machine.stack[slot])),
            Err(cause) => Err(Unfinished::new(terms, cause, &self.rules, watch.involved())),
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
