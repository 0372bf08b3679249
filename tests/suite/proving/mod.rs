//! The prover, against SWI-Prolog and against a plain fixpoint.

mod limits;
mod peer;
mod random;
mod tabling;

use hornwood::Budget;
use hornwood::prove::{Halt, Program, Prover};
use hornwood::syntax::Source;
use hornwood::term::Terms;

fn consult(terms: &mut Terms, text: &str) -> Program {
    Program::consult(terms, &Source::new("", text)).unwrap()
}

fn holds(program: &str, goal: &str, steps: u64) -> Result<bool, Halt> {
    let mut terms = Terms::new();
    let program = consult(&mut terms, program);
    let goal = terms.parse(goal).unwrap();
    Prover::new(&program, &Budget::of(steps)).holds(&mut terms, goal)
}
