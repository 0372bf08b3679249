//! What happens between the machine's runs: collecting garbage, keeping to the limits, and finding loops.

use std::collections::BTreeSet;

use super::code::Program;
use super::error::Stop;
use super::machine::{Call, Machine};
use crate::rewrite::head::Heads;
use crate::{Meter, Unknown};

/// The steps between looks at the deadline and the memory.
const SLICE: u64 = 1 << 16;

/// The least room, in cells, that a collection leaves. It fits in a processor's second-level cache.
const NURSERY: usize = 1 << 16;

/// How many calls are followed one at a time, to find a loop and the rules at work.
const WINDOW: u64 = 1 << 10;

/// The supervisor of the machine's work on one term.
pub(super) struct Watch<'a> {
    program: &'a Program,
    meter: &'a Meter,
    max_bytes: usize,
    /// The fuel that the machine had when the meter was last brought up to date.
    granted: u64,
    /// The slices run so far. A loop is looked for after each power of two, so looking costs next to nothing.
    slices: u64,
    /// The rules seen at work in the last look.
    pub involved: BTreeSet<usize>,
}

impl<'a> Watch<'a> {
    pub fn new(program: &'a Program, meter: &'a Meter, max_bytes: usize, machine: &mut Machine) -> Self {
        let mut watch = Self { program, meter, max_bytes, granted: 0, slices: 0, involved: BTreeSet::new() };
        machine.fuel = 0;
        machine.heap_limit = program.literals.len() + NURSERY;
        watch.grant_slice(machine);
        watch
    }

    /// Runs the machine to the end of its outermost call.
    pub fn finish(&mut self, machine: &mut Machine, heads: &Heads) -> Result<(), Stop> {
        while !machine.run(self.program, heads) {
            if let Err(cause) = self.tend(machine, heads) {
                self.look(machine, heads)?;
                return Err(Stop::Unknown(cause));
            }
            if machine.fuel == 0 {
                self.slices += 1;
                if self.slices.is_power_of_two() && self.look(machine, heads)? {
                    break;
                }
                self.grant_slice(machine);
            }
        }
        Ok(())
    }

    /// Counts the fuel that the machine has burnt, and gives it this much in place of what is left.
    pub fn grant(&mut self, machine: &mut Machine, fuel: u64) {
        self.meter.add((self.granted - machine.fuel) as usize);
        (self.granted, machine.fuel) = (fuel, fuel);
    }

    /// The last slice is one step too long, so that burning it overdraws the meter.
    fn grant_slice(&mut self, machine: &mut Machine) {
        self.grant(machine, 0);
        self.grant(machine, SLICE.min(self.meter.left().saturating_add(1)));
    }

    /// Collects garbage if the heap is full, and checks the limits.
    fn tend(&mut self, machine: &mut Machine, heads: &Heads) -> Result<(), Unknown> {
        let height = machine.height(self.program);
        if machine.heap.cells.len() >= machine.heap_limit {
            machine.heap.collect(heads, self.program.literals.len(), &mut machine.stack[..height]);
            // Room in proportion to the collector's work keeps its share of the time constant.
            let live = machine.heap.cells.len();
            machine.heap_limit = live + NURSERY.max(2 * live + height);
        }
        let cells = 2 * machine.heap_limit + height + 2 * machine.returns.len();
        if cells * size_of::<u32>() >= self.max_bytes {
            return Err(Unknown::OutOfMemory);
        }
        self.grant(machine, machine.fuel);
        self.meter.charge(0)
    }

    /// Follows the next calls one by one, noting their rules, and says whether the machine finished.
    ///
    /// A call that is made again before it has returned is a loop. As in Brent's algorithm, the call to
    /// compare with is replaced at each power of two.
    fn look(&mut self, machine: &mut Machine, heads: &Heads) -> Result<bool, Stop> {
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
                return Err(Stop::Loop);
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
