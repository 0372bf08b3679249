//! Tabling by SLG resolution with local scheduling.
//!
//! The first call of each variant, its generator, runs the clauses and adds their answers to a table. A call that
//! meets an incomplete table becomes a consumer: its continuation is copied, and is later run once on each
//! answer. Tables that depend on each other are found as in Tarjan's algorithm, and are completed together.
//! An answer holds only the values of the call's variables.

use smallvec::SmallVec;

use super::link::UnitId;
use super::stacks::Alternative;
use super::tuples::Tuples;
use super::{Machine, Next};
use crate::Unknown;
use crate::collections::hash_of;
use crate::prove::compile::Exit;
use crate::prove::error::Raise;
use crate::prove::graph::Tabling;
use crate::prove::heap::{Cell, Record, Variables};
use crate::term::{Term, Terms};

/// About how many cells a table takes, and a tuple beside its terms.
const TABLE_SIZE: usize = 24;
const TUPLE_SIZE: usize = 3;
/// How many last calls a ground call may make as plain Prolog does.
const PLAIN_CALLS: u32 = 32;
/// One in this many of those gets a table all the same.
const LANDMARKS: u64 = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum State {
    #[default]
    Unevaluated,
    /// With its position in [`Tables::incomplete`].
    Incomplete(u32),
    Complete,
}

#[derive(Debug)]
struct Table {
    unit: UnitId,
    state: State,
    answers: Tuples,
    /// For an explained call, the kept proof of each answer.
    proofs: Vec<u32>,
}

#[derive(Debug, Default)]
struct Incomplete {
    table: usize,
    consumers: Vec<u32>,
    /// The last calls that have been run on its behalf; see [`Machine::passes_answers_on`].
    delegates: Tuples,
    /// The last calls that it has made with no look at the tables; see [`Machine::goes_plain`].
    plain_calls: u32,
}

/// A call that is trying its clauses, or running the consumers that they left.
#[derive(Clone, Copy, Debug)]
struct Generator {
    position: usize,
    /// The earliest incomplete table that it depends on.
    earliest: usize,
    /// How many choice points there are with its own.
    level: usize,
    /// How much work, and how many consumers, there were before it.
    work: usize,
    consumers: usize,
}

#[derive(Debug)]
struct Consumer {
    table: usize,
    /// How many answers it has had.
    fed: usize,
    /// Whether it is in [`Tables::work`], or running.
    busy: bool,
    /// The call's variables, then the cells of each frame, innermost first.
    cells: Record,
    variables: usize,
    /// The size and address of each frame.
    frames: Vec<(usize, Cell)>,
}

#[derive(Debug, Default)]
pub struct Tables {
    /// Each table's unit, its version of the database and its arguments.
    calls: Tuples,
    tables: Vec<Table>,
    incomplete: Vec<Incomplete>,
    generators: Vec<Generator>,
    consumers: Vec<Consumer>,
    /// The consumers that have answers waiting.
    work: Vec<u32>,
    /// How many last calls have gone without a table, and the most that tables for them could have cost.
    delegated: usize,
    saving: usize,
    size: usize,
    tuple: Vec<Term>,
}

impl Tables {
    /// About how many cells they take.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Gives up the innermost evaluation. Its answers so far are still true.
    pub fn abandon(&mut self) {
        if let Some(generator) = self.generators.pop() {
            self.work.truncate(generator.work);
            self.depend_on(generator.earliest);
            self.settle(generator, State::Unevaluated);
        }
    }

    /// Ends the evaluation of a generator's table and all after it.
    fn settle(&mut self, generator: Generator, state: State) {
        for Incomplete { table, delegates, .. } in self.incomplete.drain(generator.position..) {
            let table = &mut self.tables[table];
            table.state = state;
            if state == State::Complete {
                table.answers.close();
            }
            self.delegated += delegates.len();
            self.saving = self.saving.max(delegates.len() * table.answers.len());
            self.size -= delegates.len() * 2 * TUPLE_SIZE;
        }
        if generator.earliest >= generator.position {
            self.consumers.drain(generator.consumers..).for_each(|consumer| self.size -= consumer.size());
        }
    }

    fn depend_on(&mut self, position: usize) {
        if let Some(generator) = self.generators.last_mut() {
            generator.earliest = generator.earliest.min(position);
        }
    }
}

impl Consumer {
    fn size(&self) -> usize {
        TABLE_SIZE + self.cells.len()
    }
}

impl Machine<'_> {
    pub(super) fn call_tabled(
        &mut self,
        terms: &mut Terms,
        unit: UnitId,
        tabling: Tabling,
    ) -> Result<Next, Raise> {
        if tabling == Tabling::UnlessCounted && (!self.bags.is_empty() || self.goes_plain(unit)) {
            return Ok(Next::Enter(unit));
        }
        let (tables, stacks, arity) = (&mut self.tables, &mut self.stacks, self.linker[unit].code.arity);
        let version = if tabling == Tabling::Declared { 0 } else { self.database.version() };
        tables.tuple.clear();
        tables.tuple.extend([Term::from_raw(unit), Term::from_raw(version)]);
        stacks.heap.intern_row(terms, &stacks.registers[..arity], &mut tables.tuple)?;
        let table = match tables.calls.find(&tables.tuple) {
            Some(table) => table,
            None => match self.passes_answers_on(unit, tabling) {
                Some(position) => return self.delegate(unit, position),
                None => self.new_table(unit)?,
            },
        };
        let mut variables = SmallVec::<[Cell; 8]>::from_slice(self.stacks.heap.interned_variables());
        if self.tables.tables[table].state == State::Unevaluated {
            variables.push(Cell::count(table));
            return Ok(self.generate(table, &variables));
        }
        self.stacks.pass(&variables);
        self.read(terms, table, variables.len())
    }

    /// The incomplete table that the current call is a last call of, and the values of that table's variables.
    fn caller(&self) -> Option<(usize, &[Cell])> {
        let is_last = self.stacks.address() == Exit::Answer.address();
        let (table, values) = self.stacks.saved().split_last().filter(|_| is_last)?;
        let State::Incomplete(position) = self.tables.tables[table.address()].state else { return None };
        Some((position as usize, values))
    }

    /// Whether this is one of the first few last calls of a ground call, which go without a look at the tables.
    ///
    /// A table costs several plain calls. With a few of these for each table, the work is still linear. The
    /// landmarks are chosen by their arguments, so a later goal or another lap of a cycle meets the same ones.
    fn goes_plain(&mut self, unit: UnitId) -> bool {
        let Some((position, [])) = self.caller() else { return false };
        let made = &mut self.tables.incomplete[position].plain_calls;
        *made = made.saturating_add(1);
        let args = (0..self.linker[unit].functor.arity).map(|index| self.stacks.arg(index));
        let hash = args.filter(|arg| !arg.is_pointer()).fold(0, |hash, arg| hash_of((hash, arg)));
        *made <= PLAIN_CALLS && !hash.is_multiple_of(LANDMARKS)
    }

    /// The position of the table that would get just the answers of this call, if the call is to go without one.
    ///
    /// A table for each last call makes right recursion quadratic, whereas one visit to each is linear. Visits are
    /// not shared between goals, though, so they stop once they have cost what the tables would have.
    fn passes_answers_on(&self, unit: UnitId, tabling: Tabling) -> Option<usize> {
        let wanted = tabling == Tabling::UnlessCounted && !self.linker[unit].explained;
        let (position, values) =
            self.caller().filter(|_| wanted && self.tables.delegated <= self.tables.saving)?;
        let (heap, variables) = (&self.stacks.heap, self.stacks.heap.interned_variables().iter().copied());
        (!values.is_empty() && values.iter().map(|&value| heap.deref(value)).eq(variables))
            .then_some(position)
    }

    fn delegate(&mut self, unit: UnitId, position: usize) -> Result<Next, Raise> {
        if !self.tables.incomplete[position].delegates.insert(&self.tables.tuple) {
            return Ok(Next::Fail);
        }
        self.tables.size += 2 * TUPLE_SIZE;
        self.check_held(0)?;
        Ok(Next::Enter(unit))
    }

    fn new_table(&mut self, unit: UnitId) -> Result<usize, Unknown> {
        self.check_held(0)?;
        let tables = &mut self.tables;
        tables.calls.push(&tables.tuple);
        tables.tables.push(Table {
            unit,
            state: State::Unevaluated,
            answers: Tuples::default(),
            proofs: vec![],
        });
        tables.size += TABLE_SIZE + tables.tuple.len();
        Ok(tables.tables.len() - 1)
    }

    /// The frame has the call's variables and the table. It serves both for adding answers and for the choice point that is reached when there are no more.
    fn generate(&mut self, table: usize, frame: &[Cell]) -> Next {
        let (tables, stacks) = (&mut self.tables, &mut self.stacks);
        stacks.push_frame(frame, Exit::Answer.address());
        stacks.choose_at(Alternative::Evaluated, stacks.heap.mark());
        let (position, work, consumers) =
            (tables.incomplete.len(), tables.work.len(), tables.consumers.len());
        tables.generators.push(Generator {
            position,
            earliest: position,
            level: stacks.level(),
            work,
            consumers,
        });
        tables.incomplete.push(Incomplete { table, ..Incomplete::default() });
        tables.tables[table].state = State::Incomplete(position as u32);
        Next::Enter(tables.tables[table].unit)
    }

    pub(super) fn add_answer(&mut self, terms: &mut Terms) -> Result<Next, Raise> {
        let (tables, stacks) = (&mut self.tables, &mut self.stacks);
        stacks.widen(stacks.saved().len());
        let variables = stacks.pop_args() - 1;
        let table = &mut tables.tables[stacks.registers[variables].address()];
        let State::Incomplete(position) = table.state else { return Ok(Next::Fail) };
        let explained = self.linker[table.unit].explained;
        let values = variables - usize::from(explained);
        tables.tuple.clear();
        stacks.heap.intern_row(terms, &stacks.registers[..values], &mut tables.tuple)?;
        if !table.answers.insert(&tables.tuple) {
            return Ok(Next::Fail);
        }
        if let Some(steps) = self.proofs.as_mut().filter(|_| explained) {
            table.proofs.push(steps.keep(&mut stacks.heap, terms, stacks.registers[values])?);
        }
        tables.size += TUPLE_SIZE + values / 2;
        for &consumer in &tables.incomplete[position as usize].consumers {
            if !std::mem::replace(&mut tables.consumers[consumer as usize].busy, true) {
                tables.work.push(consumer);
            }
        }
        // A ground call has no other answer, so its other clauses are skipped if no table waits on them.
        if let Some(generator) = tables.generators.last()
            && values == 0
            && generator.position == position as usize
            && generator.position + 1 == tables.incomplete.len()
        {
            stacks.cut(generator.level);
        }
        self.check_held(0)?;
        Ok(Next::Fail)
    }

    /// Runs a consumer for the innermost generator or, with none left to run, goes on with its caller.
    pub(super) fn evaluated(&mut self, terms: &mut Terms) -> Result<Next, Raise> {
        let tables = &mut self.tables;
        let Some(&generator) = tables.generators.last() else { return Ok(Next::Exhausted) };
        let leads = generator.earliest >= generator.position;
        if leads && tables.work.len() > generator.work {
            let consumer = tables.work.pop().unwrap_or_default();
            return Ok(self.resume(consumer));
        }
        let table = tables.incomplete[generator.position].table;
        tables.generators.pop();
        if leads {
            tables.settle(generator, State::Complete)
        } else {
            tables.depend_on(generator.earliest)
        }
        self.stacks.widen(self.stacks.saved().len());
        let variables = self.stacks.pop_args() - 1;
        self.stacks.pop_choice();
        self.read(terms, table, variables)
    }

    /// Binds the variables in the first registers to each answer of a table, now or when they come.
    fn read(&mut self, terms: &Terms, table: usize, variables: usize) -> Result<Next, Raise> {
        match (self.tables.tables[table].state, self.tables.tables[table].answers.len()) {
            (State::Incomplete(position), _) => return self.suspend(table, position as usize, variables),
            (_, 0) => return Ok(Next::Fail),
            (_, 1) => {}
            _ => self.stacks.choose(Alternative::Answers(table as u32, 1), variables),
        }
        Ok(self.bind_answer(terms, table, 0))
    }

    #[inline]
    pub(super) fn next_answer(&mut self, terms: &Terms, table: u32, answer: u32) -> Next {
        self.stacks.pop_args();
        if answer as usize + 1 == self.tables.tables[table as usize].answers.len() {
            self.stacks.pop_choice();
        } else {
            self.stacks.last_choice().alternative = Alternative::Answers(table, answer + 1);
        }
        self.bind_answer(terms, table as usize, answer as usize)
    }

    #[inline]
    fn bind_answer(&mut self, terms: &Terms, table: usize, answer: usize) -> Next {
        let (table, stacks, mut own) = (&self.tables.tables[table], &mut self.stacks, Variables::new());
        let values = table.answers.get(answer);
        for (&variable, &value) in stacks.registers.iter().zip(values) {
            let value = stacks.heap.load(terms, value, &mut own);
            stacks.heap.bind(stacks.heap.deref(variable), value);
        }
        if let Some(&proof) = table.proofs.get(answer) {
            stacks.heap.bind(stacks.arg(values.len()), Cell::count(proof as usize));
        }
        Next::Return
    }

    /// Copies the continuation, as far as the frame that adds its answer to a table, and fails.
    fn suspend(&mut self, table: usize, position: usize, variables: usize) -> Result<Next, Raise> {
        let (tables, stacks) = (&mut self.tables, &mut self.stacks);
        let (mut cells, mut frames, mut frame) =
            (Vec::from(&stacks.registers[..variables]), vec![], stacks.frame);
        tables.depend_on(position);
        loop {
            let (saved, address, parent) = stacks.frame_at(frame);
            if address == Exit::Collect.address() || saved.iter().any(|cell| cell.is_level()) {
                return Err(Raise::Unstratified(self.linker[tables.tables[table].unit].functor));
            }
            cells.extend_from_slice(saved);
            frames.push((saved.len(), address));
            if address == Exit::Answer.address() {
                break;
            }
            frame = parent;
        }
        stacks.heap.meter.add(frames.len());
        let (id, busy) = (tables.consumers.len() as u32, tables.tables[table].answers.len() > 0);
        let consumer = Consumer { table, fed: 0, busy, cells: stacks.heap.record(cells)?, variables, frames };
        tables.size += consumer.size();
        tables.consumers.push(consumer);
        tables.incomplete[position].consumers.push(id);
        tables.work.extend(busy.then_some(id));
        self.check_held(0)?;
        Ok(Next::Fail)
    }

    /// Puts a consumer's continuation back, under a choice point that feeds it.
    fn resume(&mut self, id: u32) -> Next {
        let (consumer, stacks) = (&self.tables.consumers[id as usize], &mut self.stacks);
        let start = stacks.heap.recall(&consumer.cells);
        let mut end = start + consumer.variables + consumer.frames.iter().map(|frame| frame.0).sum::<usize>();
        for &(size, address) in consumer.frames.iter().rev() {
            end -= size;
            stacks.push_from_heap(end..end + size, address);
        }
        stacks.push_from_heap(start..end, Exit::Succeed.address());
        stacks.choose_at(Alternative::Consume(id), stacks.heap.mark());
        stacks.heap.meter.add(consumer.frames.len());
        Next::Fail
    }

    #[inline]
    pub(super) fn consume(&mut self, terms: &Terms, id: u32) -> Next {
        let consumer = &mut self.tables.consumers[id as usize];
        let (table, answer) = (consumer.table, consumer.fed);
        if answer == self.tables.tables[table].answers.len() {
            consumer.busy = false;
            self.stacks.pop_choice();
            return Next::Fail;
        }
        consumer.fed += 1;
        self.stacks.pop_args();
        self.bind_answer(terms, table, answer)
    }
}
