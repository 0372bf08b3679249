//! Calling a table of ground facts.

use super::stacks::{Alternative, Stacks};
use crate::Unknown;
use crate::prove::Relation;
use crate::prove::heap::{Cell, Tag};
use crate::term::{Term, Terms};

/// A larger argument is unified with each candidate rather than looked up, so that a call costs no time in
/// proportion to it.
const MAX_KEY_NODES: usize = 64;

/// Whether an argument that [`Stacks::find_keys`] has been over is a handle to compare.
#[inline]
pub fn is_key(arg: Cell) -> bool {
    arg.tag() == Tag::Constant
}

/// The rows from the first that has these keys on.
#[inline(always)]
fn skip_to_match<'p>(args: &[Cell], mut rows: &'p [Term]) -> &'p [Term] {
    while let Some((row, rest)) = rows.split_at_checked(args.len()) {
        if args.iter().zip(row).all(|(&arg, &value)| !is_key(arg) || arg.term() == value) {
            break;
        }
        rows = rest;
    }
    rows
}

impl<'p> Stacks<'p> {
    /// Replaces each ground argument by its handle. False if the store lacks one, so that no fact has it.
    #[inline(always)]
    pub(super) fn find_keys(&mut self, terms: &Terms, arity: usize) -> bool {
        let mut stored = true;
        for register in &mut self.registers[..arity] {
            let arg = self.heap.deref(*register);
            let key = if arg.is_ref() {
                Err(())
            } else if arg.is_pointer() {
                self.heap.find(terms, arg, MAX_KEY_NODES)
            } else {
                Ok(arg.find(terms))
            };
            stored &= key != Ok(None);
            *register = if let Ok(Some(term)) = key { Cell::constant(term) } else { arg };
        }
        stored
    }

    pub(super) fn scan(&mut self, terms: &Terms, relation: &'p Relation) -> Result<bool, Unknown> {
        let arity = relation.arity();
        if !self.find_keys(terms, arity) {
            return Ok(false);
        }
        let args = &self.registers[..arity];
        let index = relation.index((0..arity).filter(|&column| is_key(args[column])));
        let candidates = index.candidates(|column| args[column].term());
        let rows = skip_to_match(args, candidates);
        let rest = skip_to_match(args, rows.get(arity..).unwrap_or_default());
        self.charge_rows(candidates.len() - rest.len(), arity);
        if rows.is_empty() {
            return Ok(false);
        } else if !rest.is_empty() {
            self.choose(Alternative::Rows(rest), arity);
        }
        self.unify_row(terms, &rows[..arity])
    }

    pub(super) fn next_row(&mut self, terms: &Terms, rows: &'p [Term]) -> Result<bool, Unknown> {
        let arity = self.pop_args();
        let (row, later) = rows.split_at(arity);
        let rest = skip_to_match(&self.registers[..arity], later);
        self.charge_rows(later.len() - rest.len(), arity);
        if rest.is_empty() {
            self.pop_choice()
        } else {
            self.last_choice().alternative = Alternative::Rows(rest)
        }
        self.unify_row(terms, row)
    }

    #[inline(always)]
    fn charge_rows(&self, cells: usize, arity: usize) {
        self.heap.meter.add(if cells > arity { cells / arity } else { 1 });
    }

    #[inline(always)]
    fn unify_row(&mut self, terms: &Terms, row: &[Term]) -> Result<bool, Unknown> {
        for (&arg, &value) in self.registers.iter().zip(row) {
            if !is_key(arg) && !self.heap.unify(terms, arg, Cell::of(terms, value))? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
