//! Search, for problems on which the rules get stuck.
//!
//! Three searches share the steps, since each solves problems that the others cannot. [`width`] and
//! [`serial`] are lifted and follow the rules, so they cope with problems too large to ground. [`greedy`]
//! ignores the rules and gets half the steps, so bad rules cost no more than a factor of two.

mod greedy;
mod ground;
mod novelty;
mod relaxation;
mod serial;
mod space;
mod successors;
#[cfg(test)]
mod tests;
mod width;

use self::greedy::Greedy;
use self::serial::Serial;
pub(super) use self::successors::Successors;
use self::width::Width;
use super::execute::Target;
use super::literal::Action;
use super::problem::Problem;
use super::rules::Rules;
use crate::Meter;
use crate::Unknown;

/// The most memory that the nodes of one search may take, and again the ground actions.
const MAX_BYTES: usize = 512 << 20;

/// A plan, or none if there is none.
type Answer = Option<Vec<Action>>;

/// A search that can be left and taken up again.
trait Search {
    /// Does a little work, and gives the answer once it has it.
    fn advance(&mut self, meter: &Meter) -> Result<Option<Answer>, Unknown>;

    fn finish(&mut self, meter: &Meter) -> Result<Answer, Unknown> {
        loop {
            meter.charge(1)?;
            if let Some(answer) = self.advance(meter)? {
                return Ok(answer);
            }
        }
    }
}

pub(super) fn search(rules: &Rules, problem: &Problem, meter: &Meter) -> Result<Answer, Unknown> {
    let successors = &Successors::new(&problem.domain);
    let width = &mut Width::new(rules, successors, &problem.start, Target::All);
    let (serial, greedy) =
        (&mut Serial::new(rules, successors, problem), &mut Greedy::new(problem, successors));
    race(vec![Entrant::new(width, 1), Entrant::new(serial, 1), Entrant::new(greedy, 2)], meter)
}

/// A plan to learn from. Width search comes first, as its plans for small problems are nearly the shortest.
pub(super) fn short_plan(problem: &Problem, meter: &Meter) -> Result<Answer, Unknown> {
    let (rules, successors) = (&Rules::new(&problem.domain), &Successors::new(&problem.domain));
    let width = || Width::new(rules, successors, &problem.start, Target::All).finish(meter);
    meter.within(meter.left() / 4 * 3, width).or_else(|_| Greedy::new(problem, successors).finish(meter))
}

struct Entrant<'a> {
    search: &'a mut dyn Search,
    shares: u64,
    steps: u64,
}

impl<'a> Entrant<'a> {
    fn new(search: &'a mut dyn Search, shares: u64) -> Self {
        Self { search, shares, steps: 0 }
    }
}

/// Advances whichever search has had the fewest steps for its shares. One that outgrows its memory drops out.
fn race(mut field: Vec<Entrant>, meter: &Meter) -> Result<Answer, Unknown> {
    while let Some(index) = (0..field.len()).min_by_key(|&index| field[index].steps / field[index].shares) {
        let (entrant, before) = (&mut field[index], meter.used());
        meter.charge(1)?;
        match entrant.search.advance(meter) {
            Ok(Some(answer)) => return Ok(answer),
            Ok(None) => entrant.steps += meter.used() - before,
            Err(Unknown::OutOfMemory) => drop(field.remove(index)),
            Err(unknown) => return Err(unknown),
        }
    }
    Err(Unknown::OutOfMemory)
}

fn check_memory(bytes: usize) -> Result<(), Unknown> {
    if bytes > MAX_BYTES { Err(Unknown::OutOfMemory) } else { Ok(()) }
}
