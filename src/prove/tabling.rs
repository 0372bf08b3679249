//! Linear tabling: a looping call reads the answers found so far, and the call that leads the loop is
//! evaluated again until no new answer appears.

use super::bindings::Cell;
use super::graph::Tabling;
use super::machine::{Alternative, Instruction, Scope};
use super::program::{Predicate, Segment};
use super::{Halt, Prover};
use crate::collections::IndexMap;
use crate::term::{Term, Terms};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum State {
    #[default]
    Unevaluated,
    /// Visited in this round, with its place in the order of visits.
    Incomplete(usize),
    Complete,
}

#[derive(Debug, Default)]
struct Table {
    state: State,
    /// Each answer, with its step in the proof log if that is kept.
    answers: IndexMap<Term, Option<u32>>,
}

/// A call under evaluation. Loops are found as in Tarjan's algorithm for strong components.
#[derive(Debug)]
struct Generator {
    table: usize,
    /// Its place in [`Tables::incomplete`].
    visit: usize,
    /// The earliest incomplete table that it has read.
    earliest: usize,
    answers_before: usize,
    log_start: u32,
}

#[derive(Debug, Default)]
pub(super) struct Tables {
    pub declared_only: bool,
    tables: IndexMap<Term, Table>,
    generators: Vec<Generator>,
    incomplete: Vec<usize>,
    answers: usize,
}

impl Tables {
    pub fn clear(&mut self) {
        *self = Self { declared_only: self.declared_only, ..Self::default() };
    }

    /// Gives up the innermost evaluation. Its answers so far are still true.
    pub fn abandon(&mut self) {
        if let Some(generator) = self.generators.pop() {
            self.settle(generator.visit, State::Unevaluated);
        }
    }

    fn settle(&mut self, from: usize, state: State) {
        self.incomplete.drain(from..).for_each(|table| self.tables[table].state = state);
    }

    fn depend_on(&mut self, visit: usize) {
        if let Some(generator) = self.generators.last_mut() {
            generator.earliest = generator.earliest.min(visit);
        }
    }
}

impl<'p> Prover<'p> {
    #[inline]
    pub(super) fn is_tabled(&self, terms: &Terms, index: usize, predicate: &Predicate) -> bool {
        if self.tables.declared_only || matches!(predicate.segments[..], [] | [Segment::Facts(_)]) {
            return predicate.tabled;
        }
        match self.program.graph(terms).tabling[index] {
            Tabling::Never => false,
            Tabling::UnlessCounted => self.collected.is_empty(),
            Tabling::Always => true,
        }
    }

    pub(super) fn call_tabled(
        &mut self,
        terms: &mut Terms,
        goal: Cell,
        scope: Scope,
        segments: &'p [Segment],
    ) -> Result<bool, Halt> {
        let variant = self.bindings.snapshot(terms, goal)?;
        let entry = self.tables.tables.entry(variant);
        let table = entry.index();
        match entry.or_default().state {
            State::Unevaluated => return self.start_round(terms, goal, scope, segments, table),
            State::Incomplete(visit) => self.tables.depend_on(visit),
            State::Complete => {}
        }
        self.try_answer(terms, goal, scope, table as u32, 0)
    }

    fn start_round(
        &mut self,
        terms: &Terms,
        goal: Cell,
        scope: Scope,
        segments: &'p [Segment],
        table: usize,
    ) -> Result<bool, Halt> {
        let (visit, answers_before, log_start) =
            (self.tables.incomplete.len(), self.tables.answers, self.log.len());
        self.tables.tables[table].state = State::Incomplete(visit);
        self.tables.incomplete.push(table);
        self.tables.generators.push(Generator {
            table,
            visit,
            earliest: usize::MAX,
            answers_before,
            log_start,
        });
        self.choose(Alternative::Evaluated { goal, scope, segments });
        self.push(Instruction::Answer(goal));
        let scope = Scope { parent: self.log.record(goal, super::proof::ROOT, None), ..scope };
        self.try_clauses(terms, goal, scope, &[], segments)
    }

    pub(super) fn record_answer(&mut self, terms: &mut Terms, goal: Cell) -> Result<bool, Halt> {
        let answer = self.bindings.snapshot(terms, goal)?;
        let Some(&Generator { table, log_start, .. }) = self.tables.generators.last() else {
            return Ok(false);
        };
        if !self.tables.tables[table].answers.contains_key(&answer) {
            let proof = self.log.keep(terms, &mut self.bindings, log_start)?.pop();
            self.tables.tables[table].answers.insert(answer, proof);
            self.tables.answers += 1;
            self.check_memory(2 * self.tables.answers)?;
        }
        Ok(false)
    }

    pub(super) fn finish_round(
        &mut self,
        terms: &Terms,
        goal: Cell,
        scope: Scope,
        segments: &'p [Segment],
    ) -> Result<bool, Halt> {
        let Some(Generator { table, visit, earliest, answers_before, .. }) = self.tables.generators.pop()
        else {
            return Ok(false);
        };
        if earliest < visit {
            self.tables.depend_on(earliest);
        } else if earliest == visit && self.tables.answers > answers_before {
            self.tables.settle(visit, State::Unevaluated);
            return self.start_round(terms, goal, scope, segments, table);
        } else {
            self.tables.settle(visit, State::Complete);
        }
        self.try_answer(terms, goal, scope, table as u32, 0)
    }

    pub(super) fn try_answer(
        &mut self,
        terms: &Terms,
        goal: Cell,
        scope: Scope,
        table: u32,
        from: u32,
    ) -> Result<bool, Halt> {
        self.bindings.meter.charge(1)?;
        let Table { state, answers } = &self.tables.tables[table as usize];
        let Some((&answer, &proof)) = answers.get_index(from as usize) else { return Ok(false) };
        if *state != State::Complete || from as usize + 1 < answers.len() {
            self.choose(Alternative::Answers { goal, scope, table, from: from + 1 });
        }
        self.log.record(goal, scope.parent, proof);
        let answer = self.bindings.instantiate(terms, answer);
        self.bindings.unify(terms, goal, answer)
    }
}
