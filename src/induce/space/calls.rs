//! Memoised calls to the predicates that are no tables.

use std::cell::OnceCell;
use std::ops::Range;

use hashbrown::HashTable;

use super::language::Form;
use crate::collections::{HashMap, IndexSet, hash_of};
use crate::induce::Faults;
use crate::prove::{Halt, Program, Prover};
use crate::task::Example;
use crate::term::{Functor, Substitution, Term, Terms};
use crate::{Budget, Deadline};

/// A way of calling a predicate is dropped once this many calls have had no finite, ground answers.
const STRIKES: u32 = 2;
/// A call gets this fraction of a whole proof's steps, since a clause makes many.
const CALLS_PER_PROOF: u64 = 16;
/// The budget of a call that has unbound arguments and no declared directions, which often never ends.
const GUESS_STEPS: u64 = 5_000;

/// The background as each example sees it. An example's context is its position.
pub(crate) struct Contexts<'a> {
    pub background: &'a Program,
    pub examples: &'a [&'a Example],
    programs: Vec<OnceCell<Program>>,
}

impl<'a> Contexts<'a> {
    pub fn new(background: &'a Program, examples: &'a [&'a Example]) -> Self {
        let count = if examples.iter().any(|example| !example.facts.is_empty()) { examples.len() } else { 0 };
        Self { background, examples, programs: (0..count).map(|_| OnceCell::new()).collect() }
    }

    /// The predicates whose answers depend on the context.
    pub fn local_predicates(&self, terms: &Terms) -> Vec<Functor> {
        let facts = self.examples.iter().flat_map(|example| &example.facts);
        let own: IndexSet<_> = facts.filter_map(|&fact| terms.functor(fact)).collect();
        self.background.callers(terms, &Vec::from_iter(own))
    }

    fn program(&self, terms: &mut Terms, context: Option<Term>) -> &Program {
        let index = context.and_then(|context| terms.as_int(context)).map(|index| index as usize);
        index.map_or(self.background, |at| {
            self.programs[at].get_or_init(|| self.examples[at].context(terms, self.background))
        })
    }
}

struct Call {
    hash: u64,
    /// The template, then the arguments. The answers follow in `cells`.
    key: Range<usize>,
    end: usize,
    faulted: bool,
}

pub(crate) struct Calls<'a> {
    contexts: &'a Contexts<'a>,
    prover: Prover<'a>,
    steps: u64,
    memo: HashTable<Call>,
    cells: Vec<Term>,
    strikes: HashMap<(Term, u64), u32>,
    pub faults: Faults,
    /// The proof steps taken since this was last cleared.
    pub work: u64,
}

impl<'a> Calls<'a> {
    pub fn new(contexts: &'a Contexts<'a>, steps: u64, deadline: &Deadline) -> Self {
        let prover = Prover::new(contexts.background, &Budget::default().until(deadline));
        let (memo, cells, strikes, faults) = Default::default();
        Self {
            contexts,
            prover,
            steps: steps.div_ceil(CALLS_PER_PROOF),
            memo,
            cells,
            strikes,
            faults,
            work: 0,
        }
    }

    /// The rows that answer a call, and whether it ended in a fault. `key` is the template and then a row
    /// with variables for the unknown values.
    #[inline]
    pub fn answers(&mut self, terms: &mut Terms, form: &Form, key: &[Term]) -> (&[Term], bool) {
        let hash = hash_of(key);
        let found = self.memo.find(hash, |call| call.hash == hash && self.cells[call.key.clone()] == *key);
        let (rows, faulted) = match found {
            Some(call) => (call.key.end..call.end, call.faulted),
            None => {
                let start = self.cells.len();
                self.cells.extend_from_slice(key);
                let faulted = !self.prove(terms, form, &key[1..]);
                let call = Call { hash, key: start..start + key.len(), end: self.cells.len(), faulted };
                self.memo.insert_unique(hash, call, |call| call.hash);
                (start + key.len()..self.cells.len(), faulted)
            }
        };
        (&self.cells[rows], faulted)
    }

    /// Appends the answers to `cells`. False if the call did not end cleanly.
    fn prove(&mut self, terms: &mut Terms, form: &Form, row: &[Term]) -> bool {
        let (context, args) = row.split_at(usize::from(form.local));
        let unknown = args.iter().fold(0u64, |mask, arg| mask << 1 | u64::from(!arg.is_ground()));
        if self.strikes.get(&(form.template, unknown)).is_some_and(|&strikes| strikes >= STRIKES) {
            return false;
        }
        let guess = unknown != 0 && form.slots.iter().any(|slot| slot.flow == crate::task::Flow::Any);
        let goal = terms.map_variables(form.template, |_, slot| {
            if args[slot].is_ground() { args[slot] } else { Term::var(slot) }
        });
        self.prover.set_program(self.contexts.program(terms, context.first().copied()));
        self.prover.set_steps(if guess { GUESS_STEPS.min(self.steps) } else { self.steps });
        self.prover.start(terms, goal);
        let mut seen = IndexSet::default();
        let (clean, strike) = loop {
            match self.prover.next_answer(terms) {
                Ok(Some(answer)) if !answer.is_ground() => break (false, true),
                Ok(Some(answer)) => _ = seen.insert(answer),
                Ok(None) => break (true, false),
                Err(halt) => {
                    self.faults.record(terms, &halt, goal);
                    break (false, !matches!(halt, Halt::Error { .. }));
                }
            }
            if unknown == 0 {
                break (true, false);
            }
        };
        self.work += 10 + self.prover.steps_used();
        if strike {
            *self.strikes.entry((form.template, unknown)).or_default() += 1;
            return false;
        }
        for theta in
            seen.into_iter().filter_map(|answer| Substitution::matching(terms, form.template, answer))
        {
            self.cells.extend(context.iter().copied().chain(theta.iter().map(|(_, value)| value)));
        }
        clean
    }
}
