//! The abstract machine: depth-first search over compiled code, with explicit stacks.

mod aggregate;
mod clauses;
mod control;
mod database;
mod execute;
mod explain;
mod facts;
mod link;
mod operations;
mod run;
mod stacks;
mod tabling;
mod tuples;

pub use control::{CONTROL, Control};

use self::aggregate::Bag;
use self::database::Database;
use self::link::{Linker, UnitId};
use self::stacks::{Alternative, Stacks};
use self::tabling::Tables;
use super::compile::Exit;
use super::heap::{Cell, Heap, Variables};
use super::proof::{Proof, Steps};
use super::{Halt, Program};
use crate::Unknown;
use crate::budget::Meter;
use crate::term::{Term, Terms};

/// What the machine does next. Any arguments are in the first registers.
#[derive(Clone, Copy, Debug)]
pub enum Next {
    Call(UnitId),
    /// Calls what a unit names at this position among its callees, for the first time.
    Link(UnitId, u32),
    /// Runs a unit's clauses, whatever its tabling, or its facts or native code.
    Enter(UnitId),
    /// Backtracks into a choice point that is not the compiled code's own, whose state is already restored.
    Redo,
    Exit(Exit),
    Return,
    Fail,
    /// The goal has no more answers.
    Exhausted,
}

impl Next {
    #[inline]
    fn after(succeeded: bool) -> Self {
        if succeeded { Self::Return } else { Self::Fail }
    }
}

#[derive(Debug)]
pub struct Machine<'p> {
    stacks: Stacks<'p>,
    linker: Linker<'p>,
    /// The solutions so far of each running `findall/3` or aggregate.
    bags: Vec<Bag>,
    tables: Tables,
    database: Database,
    /// The proofs of tabled answers, if answers are to be explained.
    proofs: Option<Steps>,
    /// Where the search takes up when the next answer is asked for.
    next: Next,
}

impl<'p> Machine<'p> {
    pub fn new(program: &'p Program, meter: Meter) -> Self {
        let (bags, tables, database, proofs) = Default::default();
        let (stacks, linker) = (Stacks::new(Heap::new(meter)), Linker::new(program));
        Self { stacks, linker, bags, tables, database, proofs, next: Next::Exhausted }
    }

    pub fn meter(&self) -> &Meter {
        &self.stacks.heap.meter
    }

    pub fn explain(&mut self) {
        self.proofs = Some(Steps::default());
        self.forget();
    }

    pub fn table_only_as_declared(&mut self) {
        self.linker.declared_only = true;
        self.forget();
    }

    pub fn set_program(&mut self, program: &'p Program) {
        if !std::ptr::eq(program, self.linker.program) {
            self.linker.program = program;
            self.forget();
        }
    }

    /// Drops the goal, and all that depends on the program.
    fn forget(&mut self) {
        self.abandon();
        self.linker.clear();
        (self.tables, self.database) = Default::default();
        self.proofs.iter_mut().for_each(Steps::clear);
    }

    fn abandon(&mut self) {
        self.unwind(1);
        self.stacks.clear();
        self.next = Next::Exhausted;
    }

    /// Drops the choice points above `level` without trying them.
    fn unwind(&mut self, level: usize) {
        for alternative in self.stacks.alternatives_above(level) {
            match alternative {
                Alternative::Collected => _ = self.bags.pop(),
                Alternative::Evaluated => self.tables.abandon(),
                _ => {}
            }
        }
        self.stacks.cut(level);
    }

    /// Drops any earlier goal and takes up this one.
    pub fn start(&mut self, terms: &Terms, goal: Term) {
        if self.database.is_empty() {
            self.abandon()
        } else {
            self.forget()
        }
        self.stacks.heap.watch_store(terms);
        let goal = self.stacks.heap.load(terms, goal, &mut Variables::new());
        let premises = if self.proofs.is_some() { self.stacks.heap.variable() } else { Cell::NIL };
        self.stacks.push_frame(&[goal, premises], Exit::Succeed.address());
        self.stacks.pass([goal, premises]);
        self.next = Next::Call(if self.proofs.is_some() { link::EXPLAINED_CALL } else { link::CALL });
    }

    /// Searches for the next answer, and says whether there is one.
    pub fn solve(&mut self, terms: &mut Terms) -> Result<bool, Halt> {
        let mut next = std::mem::replace(&mut self.next, Next::Exhausted);
        loop {
            let mut site = None;
            next = match self.run(terms, next, &mut site) {
                Ok(found) => {
                    self.next = if found { Next::Fail } else { Next::Exhausted };
                    return Ok(found);
                }
                Err(raise) => self.recover(terms, raise, site).inspect_err(|_| self.abandon())?,
            };
        }
    }

    /// The goal as the last answer instantiates it.
    pub fn answer(&mut self, terms: &mut Terms) -> Result<Term, Unknown> {
        let goal = self.stacks.saved()[0];
        self.stacks.heap.intern(terms, goal)
    }

    pub fn proof(&mut self, terms: &mut Terms) -> Result<Proof, Unknown> {
        match (&mut self.proofs, self.next) {
            (Some(steps), Next::Fail) => {
                let premises = self.stacks.saved()[1];
                steps.proof(&mut self.stacks.heap, terms, premises)
            }
            _ => Ok(Proof::default()),
        }
    }

    /// Fails if the proof holds too much beside its heap and stacks.
    fn check_held(&self, more: usize) -> Result<(), Unknown> {
        super::heap::check_size(self.tables.size() + self.database.size() + more)
    }
}
