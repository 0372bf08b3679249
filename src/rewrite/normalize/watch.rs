//! What happens between the machine's runs: collecting garbage, keeping to the limits, and finding loops.

use std::collections::BTreeSet;

use super::code::Program;
use super::machine::{Call, Machine};
use crate::rewrite::Rule;
use crate::rewrite::head::Heads;
use crate::term::Terms;
use crate::{Deadline, Interrupt};

/// The steps between looks at the deadline and the memory.
const SLICE: u64 = 1 << 16;

/// The least room, in cells, that a collection leaves. It fits in a processor's second-level cache.
const NURSERY: usize = 1 << 16;

/// How many calls are followed one at a time, to find a loop and the rules at work.
const WINDOW: u64 = 1 << 10;

/// The most rules that an error shows, and the most characters of each.
const SHOWN: (usize, usize) = (12, 200);

/// The most that normalising one term may take.
#[derive(Clone, Debug)]
pub struct Limits {
    /// Steps: attempts to rewrite a subterm, and nodes visited in comparisons.
    pub steps: u64,
    /// Working memory in MiB, roughly. More than 8,192 is not used.
    pub megabytes: usize,
    /// An outer cap.
    pub deadline: Deadline,
}

impl Default for Limits {
    fn default() -> Self {
        Self { steps: 4_000_000_000, megabytes: 2048, deadline: Deadline::default() }
    }
}

/// Why no normal form was reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    /// The normal form of a term depends on itself, so there is none in this order of rewriting.
    #[error("rewriting loops")]
    Loop,
    /// [`Limits::steps`] ran out.
    #[error("the limit on steps was reached")]
    Steps,
    /// [`Limits::megabytes`] ran out.
    #[error("the limit on memory was reached")]
    Memory,
    /// The deadline passed.
    #[error(transparent)]
    Interrupt(#[from] Interrupt),
}

/// A normalisation that was stopped. Its message shows the rules involved.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}{listing}")]
pub struct Unfinished {
    /// Why it stopped.
    pub cause: Cause,
    /// The indices of the rules that were at work, in order.
    pub rules: Vec<usize>,
    listing: String,
}

impl Unfinished {
    pub(super) fn new(terms: &mut Terms, cause: Cause, all: &[Rule], rules: Vec<usize>) -> Self {
        let mut listing = String::from(if rules.is_empty() { "" } else { ", in these rules:" });
        for &rule in rules.iter().take(SHOWN.0) {
            let text = all[rule].to_text(terms);
            let end = text.char_indices().nth(SHOWN.1).map_or(text.len(), |(end, _)| end);
            listing += &format!("\n    {}{}", &text[..end], if end < text.len() { "…" } else { "" });
        }
        if rules.len() > SHOWN.0 {
            listing += &format!("\n    and {} more", rules.len() - SHOWN.0);
        }
        Self { cause, rules, listing }
    }
}

/// The supervisor of the machine's work on one term.
pub(super) struct Watch<'a> {
    program: &'a Program,
    limits: &'a Limits,
    /// The steps given to the machine so far.
    granted: u64,
    /// When to look for a loop next. This doubles, so looking costs next to nothing.
    next_look: u64,
    involved: BTreeSet<usize>,
}

impl<'a> Watch<'a> {
    pub fn new(program: &'a Program, limits: &'a Limits, machine: &mut Machine) -> Self {
        machine.fuel = SLICE.min(limits.steps);
        machine.heap_limit = program.literals.len() + NURSERY;
        Self { program, limits, granted: machine.fuel, next_look: SLICE, involved: BTreeSet::new() }
    }

    pub fn steps(&self, machine: &Machine) -> u64 {
        self.granted - machine.fuel
    }

    pub fn involved(&self) -> Vec<usize> {
        self.involved.iter().copied().collect()
    }

    /// Runs the machine to the end of its outermost call.
    pub fn finish(&mut self, machine: &mut Machine, heads: &Heads) -> Result<(), Cause> {
        while !machine.run(self.program, heads) {
            let stop = self.tend(machine, heads).err();
            if stop.is_some() || machine.fuel == 0 && self.granted >= self.next_look {
                self.next_look = self.granted.saturating_mul(2);
                let finished = self.look(machine, heads)?;
                if let Some(cause) = stop {
                    return Err(cause);
                } else if finished {
                    break;
                }
            }
            if machine.fuel == 0 {
                self.grant(machine, SLICE.min(self.limits.steps.saturating_sub(self.granted)));
            }
        }
        Ok(())
    }

    fn grant(&mut self, machine: &mut Machine, steps: u64) {
        self.granted = self.steps(machine) + steps;
        machine.fuel = steps;
    }

    /// Collects garbage if the heap is full, and checks the limits.
    fn tend(&mut self, machine: &mut Machine, heads: &Heads) -> Result<(), Cause> {
        let height = machine.height(self.program);
        if machine.heap.cells.len() >= machine.heap_limit {
            machine.heap.collect(heads, self.program.literals.len(), &mut machine.stack[..height]);
            // Room in proportion to the collector's work keeps its share of the time constant.
            let live = machine.heap.cells.len();
            machine.heap_limit = live + NURSERY.max(2 * live + height);
        }
        let cells = 2 * machine.heap_limit + height + 2 * machine.returns.len();
        if cells >> 18 >= self.limits.megabytes.min(8192) {
            return Err(Cause::Memory);
        }
        if self.steps(machine) >= self.limits.steps {
            return Err(Cause::Steps);
        }
        Ok(self.limits.deadline.check()?)
    }

    /// Follows the next calls one by one, noting their rules, and says whether the machine finished.
    ///
    /// A call that is made again before it has returned is a loop. As in Brent's algorithm, the call to
    /// compare with is replaced at each power of two.
    fn look(&mut self, machine: &mut Machine, heads: &Heads) -> Result<bool, Cause> {
        self.involved.clear();
        let mut earlier: Option<Call> = None;
        let mut since = BTreeSet::new();
        let heap_limit = machine.heap_limit;
        // A collection would move the arguments of `earlier`, so the window borrows a little room instead.
        machine.heap_limit += NURSERY;
        let mut finished = false;
        for count in 1..WINDOW {
            self.grant(machine, count.min(2) - 1);
            finished = machine.run(self.program, heads);
            let rule = self.program.owners[machine.at].map(|rule| rule as usize);
            self.involved.extend(rule);
            let Some(call) = machine.next_call(self.program) else { break };
            since.extend(rule);
            let active = earlier.as_ref().filter(|earlier| machine.returns.len() >= earlier.depth);
            if let Some(earlier) = active.filter(|earlier| earlier.entry == call.entry)
                && earlier
                    .args
                    .iter()
                    .zip(&call.args)
                    .all(|(&a, &b)| machine.heap.equal(heads, a, b, WINDOW).0)
            {
                self.involved = since;
                return Err(Cause::Loop);
            }
            if active.is_none() || count.is_power_of_two() {
                earlier = Some(call);
                since.clear();
            }
        }
        machine.heap_limit = heap_limit;
        Ok(finished)
    }
}
