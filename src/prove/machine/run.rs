//! The outer loop, which does what compiled code cannot.

use super::link::{Target, UnitId};
use super::stacks::Alternative;
use super::{Machine, Next};
use crate::prove::compile::Exit;
use crate::prove::error::Raise;
use crate::term::Terms;

/// Where an error was raised.
#[derive(Clone, Copy)]
pub enum Site {
    /// In a call whose arguments are still in the registers.
    Call(UnitId),
    Clause(UnitId),
}

impl Machine<'_> {
    /// Runs until the goal has an answer or has none left.
    pub(super) fn run(
        &mut self,
        terms: &mut Terms,
        mut next: Next,
        site: &mut Option<Site>,
    ) -> Result<bool, Raise> {
        loop {
            next = match next {
                Next::Call(id) => self.call(terms, id).inspect_err(|_| *site = Some(Site::Call(id)))?,
                Next::Link(caller, callee) => {
                    Next::Call(self.linker.link(terms, &mut self.stacks, caller, callee))
                }
                Next::Enter(_) | Next::Return | Next::Fail => {
                    self.stacks.execute(&self.linker, terms, next, site)?
                }
                Next::Redo => self.redo(terms)?,
                Next::Exit(Exit::LeaveCatch) => self.leave_catch(),
                Next::Exit(Exit::Collect) => self.collect(terms)?,
                Next::Exit(Exit::Answer) => self.add_answer(terms)?,
                Next::Exit(Exit::Succeed) => return Ok(true),
                Next::Exhausted => return Ok(false),
            }
        }
    }

    fn call(&mut self, terms: &mut Terms, id: UnitId) -> Result<Next, Raise> {
        let unit = &self.linker[id];
        match unit.target {
            Target::Clauses | Target::Facts(_) | Target::Native(_) => Ok(Next::Enter(id)),
            Target::Control(control) => control(self, terms, unit.functor.arity),
            Target::Tabled(tabling) => self.call_tabled(terms, id, tabling),
            Target::Asserted(predicate) => self.call_asserted(terms, predicate, unit.explained),
            Target::Undefined => Err(Raise::Undefined(unit.functor)),
        }
    }

    fn redo(&mut self, terms: &mut Terms) -> Result<Next, Raise> {
        match self.stacks.last_choice().alternative {
            Alternative::Answers(table, answer) => Ok(self.next_answer(terms, table, answer)),
            Alternative::Consume(consumer) => Ok(self.consume(terms, consumer)),
            Alternative::Evaluated => self.evaluated(terms),
            Alternative::Collected => self.collected(terms),
            Alternative::Asserted(cursor) => self.next_asserted(terms, cursor),
            _ => Ok(Next::Exhausted),
        }
    }
}
