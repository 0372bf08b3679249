//! The facts and goals of the moment, indexed by each argument.
//!
//! Every index is a linked list threaded through one array. A change therefore costs the arity of its
//! fact, and a copy of the whole state is a few `memcpy`s.

use hashbrown::HashTable;

use super::domain::{Action, Domain, Fact, Object};
use crate::collections::hash_of;

/// What a relation says about its facts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Mode {
    Holds,
    /// It is among the problem's goals.
    Goal,
    /// It is a goal that does not hold.
    Todo,
}

/// A predicate under a mode and a sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Relation(u32);

impl Relation {
    const PER_PREDICATE: usize = 6;

    #[inline]
    pub fn new(mode: Mode, predicate: usize, positive: bool) -> Self {
        Self((predicate * Self::PER_PREDICATE + mode as usize * 2 + usize::from(!positive)) as u32)
    }

    #[inline]
    pub fn holds(predicate: usize) -> Self {
        Self::new(Mode::Holds, predicate, true)
    }
}

/// A tuple that a relation has or once had. It is the position of its first cell.
pub(super) type Row = u32;
const NONE: u32 = u32::MAX;

/// A row's first cell links it into its relation; each further one, into the index of an argument.
#[derive(Clone, Copy, Debug)]
struct Cell {
    /// The argument, or in a first cell the relation.
    value: u32,
    previous: Row,
    next: Row,
    live: bool,
}

#[derive(Clone, Copy, Debug)]
struct Ends {
    first: Row,
    last: Row,
    len: u32,
}

/// The live rows of a relation, or those of them with one argument fixed, oldest first.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rows<'a> {
    cells: &'a [Cell],
    column: u32,
    next: Row,
    pub len: u32,
}

impl Iterator for Rows<'_> {
    type Item = Row;

    #[inline]
    fn next(&mut self) -> Option<Row> {
        let row = Some(self.next).filter(|&row| row != NONE)?;
        self.next = self.cells[(row + self.column) as usize].next;
        Some(row)
    }
}

#[derive(Clone, Debug)]
pub(super) struct State {
    objects: usize,
    arities: Vec<usize>,
    cells: Vec<Cell>,
    rows: HashTable<Row>,
    /// Where the lists of each relation start in `lists`, once it has a row.
    bases: Vec<u32>,
    lists: Vec<Ends>,
    /// A hash of the true facts of each predicate.
    hashes: Vec<u64>,
    hash: u64,
    unachieved: usize,
}

#[inline]
fn hash_row(relation: u32, args: impl Iterator<Item = Object>) -> u64 {
    let mix = |hash: u64, arg| (hash.rotate_left(23) ^ u64::from(arg)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    hash_of(args.fold(u64::from(relation) << 32, mix))
}

impl State {
    pub fn new(domain: &Domain, objects: usize) -> Self {
        let predicates = domain.predicates.len();
        Self {
            objects,
            arities: (0..predicates).map(|predicate| domain.arity(predicate)).collect(),
            cells: vec![],
            rows: HashTable::new(),
            bases: vec![NONE; predicates * Relation::PER_PREDICATE],
            lists: vec![],
            hashes: vec![0; predicates],
            hash: 0,
            unachieved: 0,
        }
    }

    pub fn objects(&self) -> usize {
        self.objects
    }

    /// The predicates with one argument.
    pub fn unary(&self) -> impl Iterator<Item = usize> {
        (0..self.arities.len()).filter(|&predicate| self.arities[predicate] == 1)
    }

    /// A hash of the true facts.
    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// A hash of the true facts of one predicate.
    pub fn hash_of(&self, predicate: usize) -> u64 {
        self.hashes[predicate]
    }

    /// The number of goals that do not hold.
    pub fn unachieved(&self) -> usize {
        self.unachieved
    }

    #[inline]
    fn predicate(&self, row: Row) -> usize {
        self.cells[row as usize].value as usize / Relation::PER_PREDICATE
    }

    #[inline]
    pub fn args(&self, row: Row, arity: usize) -> impl Iterator<Item = Object> {
        self.cells[row as usize + 1..][..arity].iter().map(|cell| cell.value)
    }

    /// The atom of a row.
    pub fn fact(&self, row: Row) -> Fact {
        let predicate = self.predicate(row);
        Fact { positive: true, predicate, args: self.args(row, self.arities[predicate]).collect() }
    }

    #[inline]
    pub fn find(
        &self,
        relation: Relation,
        args: impl ExactSizeIterator<Item = Object> + Clone,
    ) -> Option<Row> {
        let same = |&row: &Row| {
            self.cells[row as usize].value == relation.0
                && self.args(row, args.len()).zip(args.clone()).all(|(a, b)| a == b)
        };
        self.rows.find(hash_row(relation.0, args.clone()), same).copied()
    }

    #[inline]
    pub fn has(&self, relation: Relation, args: impl ExactSizeIterator<Item = Object> + Clone) -> bool {
        self.find(relation, args).is_some_and(|row| self.cells[row as usize].live)
    }

    #[inline]
    pub fn holds(&self, fact: &Fact) -> bool {
        self.has(Relation::holds(fact.predicate), fact.args.iter().copied()) == fact.positive
    }

    #[inline]
    fn list(&self, relation: Relation, column: usize, offset: usize) -> Rows<'_> {
        let (next, len) = match self.bases[relation.0 as usize] {
            NONE => (NONE, 0),
            base => {
                let ends = self.lists[base as usize + offset];
                (ends.first, ends.len)
            }
        };
        Rows { cells: &self.cells, column: column as u32, next, len }
    }

    #[inline]
    pub fn all(&self, relation: Relation) -> Rows<'_> {
        self.list(relation, 0, 0)
    }

    /// The rows that have `object` at `position`.
    #[inline]
    pub fn with(&self, relation: Relation, position: usize, object: Object) -> Rows<'_> {
        self.list(relation, position + 1, 1 + position * self.objects + object as usize)
    }

    fn intern(&mut self, relation: Relation, args: &[Object]) -> Row {
        if let Some(row) = self.find(relation, args.iter().copied()) {
            return row;
        }
        let base = &mut self.bases[relation.0 as usize];
        if *base == NONE {
            *base = self.lists.len() as u32;
            let lists = self.lists.len() + 1 + args.len() * self.objects;
            self.lists.resize(lists, Ends { first: NONE, last: NONE, len: 0 });
        }
        let row = self.cells.len() as Row;
        let cell = |&value| Cell { value, previous: NONE, next: NONE, live: false };
        self.cells.extend([relation.0].iter().chain(args).map(cell));
        let rehash = |&row: &Row| {
            let (first, rest) = (self.cells[row as usize].value, &self.cells[row as usize + 1..]);
            let arity = self.arities[first as usize / Relation::PER_PREDICATE];
            hash_row(first, rest[..arity].iter().map(|cell| cell.value))
        };
        self.rows.insert_unique(hash_row(relation.0, args.iter().copied()), row, rehash);
        row
    }

    /// Adds or removes a tuple, and says whether that changed anything.
    fn put(&mut self, relation: Relation, args: &[Object], live: bool) -> bool {
        let row = self.intern(relation, args);
        if std::mem::replace(&mut self.cells[row as usize].live, live) == live {
            return false;
        }
        let base = self.bases[relation.0 as usize] as usize;
        for column in 0..=args.len() {
            let offset = column.checked_sub(1).map_or(0, |at| 1 + at * self.objects + args[at] as usize);
            let (ends, cells) = (&mut self.lists[base + offset], &mut self.cells[column..]);
            let cell = &mut cells[row as usize];
            if live {
                (cell.previous, cell.next) = (ends.last, NONE);
            }
            let Cell { previous, next, .. } = *cell;
            let (forward, backward) = if live { (row, row) } else { (next, previous) };
            *(if previous == NONE { &mut ends.first } else { &mut cells[previous as usize].next }) = forward;
            *(if next == NONE { &mut ends.last } else { &mut cells[next as usize].previous }) = backward;
            ends.len = if live { ends.len + 1 } else { ends.len - 1 };
        }
        true
    }

    fn mark(&mut self, goal: &Fact, sign: bool, todo: bool) {
        if self.put(Relation::new(Mode::Todo, goal.predicate, sign), &goal.args, todo) {
            self.unachieved = if todo { self.unachieved + 1 } else { self.unachieved - 1 };
        }
    }

    /// Makes a literal true, and says whether it was false.
    pub fn set(&mut self, fact: &Fact) -> bool {
        let (relation, args) = (Relation::holds(fact.predicate), fact.args.iter().copied());
        if !self.put(relation, &fact.args, fact.positive) {
            return false;
        }
        let hash = hash_row(relation.0, args.clone());
        self.hash ^= hash;
        self.hashes[fact.predicate] ^= hash;
        for sign in [true, false] {
            let goals = Relation::new(Mode::Goal, fact.predicate, sign);
            if self.all(goals).len > 0 && self.has(goals, args.clone()) {
                self.mark(fact, sign, sign != fact.positive);
            }
        }
        true
    }

    pub fn add_goal(&mut self, goal: &Fact) {
        self.put(Relation::new(Mode::Goal, goal.predicate, goal.positive), &goal.args, true);
        self.mark(goal, goal.positive, !self.holds(goal));
    }

    pub fn allows(&self, domain: &Domain, action: &Action) -> bool {
        domain.operators[action.operator].preconditions.iter().all(|needed| {
            let args = needed.args.iter().map(|arg| arg.value(&action.args));
            self.has(Relation::holds(needed.predicate), args) == needed.positive
        })
    }

    /// Applies actions, and gives the literals that they made true.
    pub fn changes(&mut self, domain: &Domain, actions: &[Action]) -> Vec<Fact> {
        let effects = actions.iter().flat_map(|action| {
            domain.operators[action.operator].effects.iter().map(|effect| effect.ground(&action.args))
        });
        effects.filter(|fact| self.set(fact)).collect()
    }

    pub fn undo(&mut self, changes: Vec<Fact>) {
        for fact in changes.into_iter().rev() {
            self.set(&Fact { positive: !fact.positive, ..fact });
        }
    }

    pub fn apply(&mut self, domain: &Domain, action: &Action) {
        for effect in &domain.operators[action.operator].effects {
            self.set(&effect.ground(&action.args));
        }
    }
}
