//! `assert/1` and `retract/1`. Changes last until the goal ends, and never touch the program.
//!
//! A predicate is copied here when it is first changed. As in ISO Prolog, a running call sees the clauses that
//! there were when it began.

use smallvec::SmallVec;

use super::clauses::{Clauses, Position, Slot};
use super::facts::is_key;
use super::stacks::Alternative;
use super::{Machine, Next};
use crate::collections::IndexMap;
use crate::prove::error::Raise;
use crate::prove::graph::Tabling;
use crate::prove::heap::{Cell, Variables};
use crate::prove::is_protected;
use crate::prove::program::{Segment, is_control};
use crate::term::{Functor, Symbol, Term, Terms};

/// About how many cells a clause takes beside its terms.
const CLAUSE_SIZE: usize = 16;
const TRUE: Cell = Cell::atom(Symbol::TRUE);

#[derive(Debug)]
struct Dynamic {
    clauses: Clauses,
    /// The clauses that are retracted, but that a running call may still see.
    retracted: Vec<Slot>,
    /// The choice points that may be going through the clauses, each with its generation.
    readers: Vec<(usize, u64)>,
    /// Whether a predicate that is tabled automatically depends on it.
    feeds_tables: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Purpose {
    Call,
    Explain,
    Retract,
}

/// How far a call has gone through a predicate. Its frame has the arguments, then the body or the premises.
#[derive(Clone, Copy, Debug)]
pub struct Cursor {
    predicate: u32,
    purpose: Purpose,
    generation: u64,
    position: Position,
}

#[derive(Debug, Default)]
pub struct Database {
    predicates: IndexMap<Functor, Dynamic>,
    generation: u64,
    version: u32,
    size: usize,
}

impl Database {
    pub fn is_empty(&self) -> bool {
        self.predicates.is_empty()
    }

    /// About how many cells it takes.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Counts the changes that make automatic tables stale.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// Starts a generation for a change to a predicate.
    fn change(&mut self, predicate: usize) -> (&mut Dynamic, u64) {
        self.generation += 1;
        self.version = self.version.wrapping_add(self.predicates[predicate].feeds_tables.into());
        (&mut self.predicates[predicate], self.generation)
    }

    fn add(&mut self, predicate: usize, row: &[Term], first: bool) {
        self.size += CLAUSE_SIZE + row.len();
        let (dynamic, generation) = self.change(predicate);
        dynamic.clauses.add(row, generation, first);
    }
}

pub fn assertz(machine: &mut Machine, terms: &mut Terms, _: usize) -> Result<Next, Raise> {
    machine.assert(terms, false)
}

pub fn asserta(machine: &mut Machine, terms: &mut Terms, _: usize) -> Result<Next, Raise> {
    machine.assert(terms, true)
}

pub fn retract(machine: &mut Machine, terms: &mut Terms, _: usize) -> Result<Next, Raise> {
    let (functor, row) = machine.clause_row(terms)?;
    if !machine.database.predicates.contains_key(&functor) && !machine.linker.program.defines(functor) {
        return Ok(Next::Fail);
    }
    let predicate = machine.dynamic(terms, functor)?;
    machine.stacks.pass(row);
    machine.first_asserted(terms, predicate as u32, Purpose::Retract)
}

/// `'$make_dynamic'(Head)` defines a predicate that nothing else does, with no clauses.
pub fn make_dynamic(machine: &mut Machine, terms: &mut Terms, _: usize) -> Result<Next, Raise> {
    let (functor, _) = machine.clause_row(terms)?;
    machine.dynamic(terms, functor).map(|_| Next::Return)
}

impl Machine<'_> {
    /// The predicate of the clause in the first register, and the arguments of its head followed by its body.
    fn clause_row(&self, terms: &Terms) -> Result<(Functor, SmallVec<[Cell; 8]>), Raise> {
        let (heap, clause) = (&self.stacks.heap, self.stacks.arg(0));
        let (head, body) = match heap.functor(terms, clause) {
            Some(Functor { name: Symbol::NECK, arity: 2 }) => {
                (heap.arg(terms, clause, 0), heap.arg(terms, clause, 1))
            }
            _ => (clause, TRUE),
        };
        let functor = heap.functor(terms, head).ok_or(Raise::expected("callable", head))?;
        Ok((functor, heap.args(terms, head).chain([body]).collect()))
    }

    /// The position of a predicate in the database, where it is copied if need be.
    fn dynamic(&mut self, terms: &Terms, functor: Functor) -> Result<usize, Raise> {
        if let Some(predicate) = self.database.predicates.get_index_of(&functor) {
            return Ok(predicate);
        }
        let program = self.linker.program;
        let segments = match program.predicate(functor) {
            Some(predicate) if predicate.dynamic || predicate.segments.is_empty() => &predicate.segments[..],
            None if !is_control(functor) && !is_protected(terms.name(functor.name), functor.arity) => &[],
            _ => return Err(Raise::Static(functor)),
        };
        let graph = program.graph(terms);
        let feeds_tables =
            graph.callers(&[functor]).into_iter().any(|caller| graph.tabling(caller) != Tabling::Never);
        let predicate = self
            .database
            .predicates
            .insert_full(
                functor,
                Dynamic { clauses: Clauses::new(), retracted: vec![], readers: vec![], feeds_tables },
            )
            .0;
        let mut add = |args: &[Term], body| self.database.add(predicate, &[args, &[body]].concat(), false);
        for segment in segments {
            match segment {
                Segment::Facts(facts) => facts.rows().for_each(|row| add(row, TRUE.term())),
                Segment::Rule(rule) => add(terms.args(rule.head), rule.body),
            }
        }
        self.stacks.heap.meter.add(self.database.predicates[predicate].clauses.slots.len());
        self.linker.redirect(functor, predicate as u32);
        Ok(predicate)
    }

    fn assert(&mut self, terms: &mut Terms, first: bool) -> Result<Next, Raise> {
        let (functor, cells) = self.clause_row(terms)?;
        let body = cells[functor.arity];
        if !body.is_ref() && self.stacks.heap.functor(terms, body).is_none() {
            return Err(Raise::Type("callable", body));
        }
        let (predicate, mut row) = (self.dynamic(terms, functor)?, Vec::with_capacity(cells.len()));
        self.stacks.heap.intern_row(terms, &cells, &mut row)?;
        self.database.add(predicate, &row, first);
        self.check_held(0)?;
        Ok(Next::Return)
    }

    pub(super) fn call_asserted(
        &mut self,
        terms: &mut Terms,
        predicate: u32,
        explained: bool,
    ) -> Result<Next, Raise> {
        self.first_asserted(terms, predicate, if explained { Purpose::Explain } else { Purpose::Call })
    }

    fn first_asserted(&mut self, terms: &mut Terms, predicate: u32, purpose: Purpose) -> Result<Next, Raise> {
        let (database, stacks) = (&mut self.database, &mut self.stacks);
        // Each call has a generation of its own, by which its choice point is known.
        database.generation += 1;
        let generation = database.generation;
        let Some((functor, dynamic)) = database.predicates.get_index_mut(predicate as usize) else {
            return Ok(Next::Fail);
        };
        let mut is_reading = |&(level, generation): &(usize, u64)| {
            let alternative = (level < stacks.level()).then(|| stacks.choice(level).alternative);
            matches!(alternative, Some(Alternative::Asserted(cursor)) if cursor.generation == generation)
        };
        while dynamic.readers.pop_if(|reader| !is_reading(reader)).is_some() {}
        if dynamic.readers.is_empty() {
            database.size -= dynamic.retracted.len() * (CLAUSE_SIZE + functor.arity + 1);
            dynamic.retracted.drain(..).for_each(|slot| dynamic.clauses.remove(slot));
        }
        let arity = functor.arity;
        stacks.widen(arity + 1);
        if purpose == Purpose::Call {
            stacks.registers[arity] = Cell::NIL;
        }
        if !stacks.find_keys(terms, arity) {
            // A clause with a variable may still match a value that the store lacks, so that gets a handle.
            for arg in stacks.registers[..arity].iter_mut().filter(|arg| !is_key(**arg) && !arg.is_ref()) {
                let term = stacks.heap.intern(terms, *arg)?;
                *arg = if term.is_ground() { Cell::constant(term) } else { *arg };
            }
        }
        let position = dynamic.clauses.find(&stacks.registers[..arity], generation);
        if position.is_end() {
            return Ok(Next::Fail);
        }
        dynamic.readers.push((stacks.level(), generation));
        stacks.choose(Alternative::Asserted(Cursor { predicate, purpose, generation, position }), arity + 1);
        stacks.backtrack();
        Ok(Next::Redo)
    }

    pub(super) fn next_asserted(&mut self, terms: &mut Terms, mut cursor: Cursor) -> Result<Next, Raise> {
        let (stacks, dynamic) = (&mut self.stacks, &mut self.database.predicates[cursor.predicate as usize]);
        let (arity, level) = (stacks.pop_args() - 1, stacks.level() - 1);
        let slot = dynamic.clauses.take(&mut cursor.position, &stacks.registers[..arity], cursor.generation);
        if cursor.position.is_end() {
            stacks.pop_choice()
        } else {
            stacks.last_choice().alternative = Alternative::Asserted(cursor)
        }
        let (clause, mut variables) = (&dynamic.clauses.slots[slot as usize], Variables::new());
        stacks.heap.meter.add(4);
        for (&arg, &value) in stacks.registers[..arity].iter().zip(&clause.row) {
            let arg = if is_key(arg) { Cell::of(terms, arg.term()) } else { arg };
            let value = stacks.heap.load(terms, value, &mut variables);
            if !stacks.heap.unify(terms, arg, value)? {
                return Ok(Next::Fail);
            }
        }
        let (body, last) =
            (stacks.heap.load(terms, clause.row[arity], &mut variables), stacks.registers[arity]);
        match cursor.purpose {
            Purpose::Call if body == TRUE => Ok(Next::Return),
            Purpose::Call => self.call_body(terms, body, None, level),
            Purpose::Explain => self.call_body(terms, body, Some(last), level),
            Purpose::Retract if !stacks.heap.unify(terms, last, body)? => Ok(Next::Fail),
            Purpose::Retract => {
                let (dynamic, generation) = self.database.change(cursor.predicate as usize);
                let seen = &mut dynamic.clauses.slots[slot as usize].seen;
                if seen.end == u64::MAX {
                    seen.end = generation;
                    dynamic.retracted.push(slot);
                }
                Ok(Next::Return)
            }
        }
    }
}
