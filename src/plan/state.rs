//! The facts and goals of the moment, indexed by each argument.
//!
//! Every index is a linked list threaded through one array. A change therefore costs the arity of its
//! fact, and a copy of the whole state is a few `memcpy`s. The tables of [`prove`](crate::prove) would not
//! serve: their indexes are sorted once, and here every action changes some facts.

use hashbrown::HashTable;
use smallvec::SmallVec;

use super::domain::Domain;
use super::literal::{Action, Fact, Object};
use super::paged::Paged;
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

    #[inline]
    fn predicate(self) -> usize {
        self.0 as usize / Self::PER_PREDICATE
    }
}

/// A tuple that a relation has or once had. It is the position of its first cell.
pub(super) type Row = u32;
const NONE: Row = Row::MAX;

pub(super) type Changes = SmallVec<[Row; 8]>;

/// A row's first cell links it into its relation; each further one, into the index of an argument.
#[derive(Clone, Copy, Debug)]
struct Cell {
    /// The argument, or in a first cell the relation.
    value: u32,
    previous: Row,
    next: Row,
    live: bool,
}

/// The ends of one linked list.
#[derive(Clone, Copy, Debug)]
struct Ends {
    first: Row,
    last: Row,
    len: u32,
}

impl Ends {
    #[inline]
    fn append(&mut self, cells: &mut [Cell], row: Row) {
        let last = std::mem::replace(&mut self.last, row);
        (cells[row as usize].previous, cells[row as usize].next) = (last, NONE);
        *(if last == NONE { &mut self.first } else { &mut cells[last as usize].next }) = row;
        self.len += 1;
    }

    #[inline]
    fn unlink(&mut self, cells: &mut [Cell], row: Row) {
        let Cell { previous, next, .. } = cells[row as usize];
        *(if previous == NONE { &mut self.first } else { &mut cells[previous as usize].next }) = next;
        *(if next == NONE { &mut self.last } else { &mut cells[next as usize].previous }) = previous;
        self.len -= 1;
    }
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
    bases: Vec<usize>,
    /// For each relation, the list of all its rows, then one for each position and object.
    lists: Paged<Ends>,
    /// A hash of the true facts of each predicate.
    hashes: Vec<u64>,
    hash: u64,
    unachieved: usize,
    /// The unary predicates that some goal asks to be true.
    unary_goals: Vec<usize>,
}

/// The base of a relation that has never had a row.
const UNUSED: usize = usize::MAX;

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
            bases: vec![UNUSED; predicates * Relation::PER_PREDICATE],
            lists: Paged::new(0, Ends { first: NONE, last: NONE, len: 0 }),
            hashes: vec![0; predicates],
            hash: 0,
            unachieved: 0,
            unary_goals: vec![],
        }
    }

    pub fn objects(&self) -> usize {
        self.objects
    }

    /// About the steps that it takes to make a copy and use it.
    pub fn size(&self) -> usize {
        self.cells.len() + self.arities.len()
    }

    pub fn unary_goals(&self) -> &[usize] {
        &self.unary_goals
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

    /// Whether a row is in its relation now.
    #[inline]
    pub fn is_live(&self, row: Row) -> bool {
        self.cells[row as usize].live
    }

    #[inline]
    pub fn args(&self, row: Row, arity: usize) -> impl Iterator<Item = Object> {
        self.cells[row as usize + 1..][..arity].iter().map(|cell| cell.value)
    }

    /// The atom of a row.
    pub fn fact(&self, row: Row) -> Fact {
        let predicate = Relation(self.cells[row as usize].value).predicate();
        Fact::new(predicate, self.args(row, self.arities[predicate]))
    }

    /// The true atoms of a predicate.
    pub fn facts(&self, predicate: usize) -> impl Iterator<Item = Fact> {
        self.all(Relation::holds(predicate)).map(|row| self.fact(row))
    }

    /// The row of a fact's atom, which is added as a false one if it is new.
    pub fn row(&mut self, fact: &Fact) -> Row {
        self.intern(Relation::holds(fact.predicate), &fact.args)
    }

    #[inline]
    fn find(&self, relation: Relation, args: impl ExactSizeIterator<Item = Object> + Clone) -> Option<Row> {
        let same = |&row: &Row| {
            self.cells[row as usize].value == relation.0
                && self.args(row, args.len()).zip(args.clone()).all(|(a, b)| a == b)
        };
        self.rows.find(hash_row(relation.0, args.clone()), same).copied()
    }

    #[inline]
    pub fn has(&self, relation: Relation, args: impl ExactSizeIterator<Item = Object> + Clone) -> bool {
        self.find(relation, args).is_some_and(|row| self.is_live(row))
    }

    #[inline]
    pub fn holds(&self, fact: &Fact) -> bool {
        self.has(Relation::holds(fact.predicate), fact.args.iter().copied()) == fact.positive
    }

    #[inline]
    fn list(&self, relation: Relation, column: usize, offset: usize) -> Rows<'_> {
        let (next, len) = match self.bases[relation.0 as usize] {
            UNUSED => (NONE, 0),
            base => {
                let ends = self.lists.get(base + offset);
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
        self.list(relation, position + 1, self.offset(position, object))
    }

    /// Where the list for an argument is, among those of its relation.
    #[inline]
    fn offset(&self, position: usize, object: Object) -> usize {
        1 + position * self.objects + object as usize
    }

    fn intern(&mut self, relation: Relation, args: &[Object]) -> Row {
        if let Some(row) = self.find(relation, args.iter().copied()) {
            return row;
        }
        let base = &mut self.bases[relation.0 as usize];
        if *base == UNUSED {
            *base = self.lists.grow(1 + args.len() * self.objects);
        }
        let row = self.cells.len() as Row;
        let cell = |&value| Cell { value, previous: NONE, next: NONE, live: false };
        self.cells.extend([relation.0].iter().chain(args).map(cell));
        let rehash = |&row: &Row| {
            let (first, rest) = (self.cells[row as usize].value, &self.cells[row as usize + 1..]);
            let arity = self.arities[Relation(first).predicate()];
            hash_row(first, rest[..arity].iter().map(|cell| cell.value))
        };
        self.rows.insert_unique(hash_row(relation.0, args.iter().copied()), row, rehash);
        row
    }

    /// Adds a row to the lists of its relation, or removes it, and says whether that changed anything.
    fn put(&mut self, relation: Relation, row: Row, args: &[Object], live: bool) -> bool {
        if std::mem::replace(&mut self.cells[row as usize].live, live) == live {
            return false;
        }
        let base = self.bases[relation.0 as usize];
        for column in 0..=args.len() {
            let offset = column.checked_sub(1).map_or(0, |position| self.offset(position, args[position]));
            let (ends, cells) = (self.lists.get_mut(base + offset), &mut self.cells[column..]);
            if live { ends.append(cells, row) } else { ends.unlink(cells, row) }
        }
        true
    }

    /// Records whether the goal that an atom has this sign is still to do.
    fn mark(&mut self, atom: &Fact, sign: bool, todo: bool) {
        let relation = Relation::new(Mode::Todo, atom.predicate, sign);
        let row = self.intern(relation, &atom.args);
        if self.put(relation, row, &atom.args, todo) {
            self.unachieved = if todo { self.unachieved + 1 } else { self.unachieved - 1 };
        }
    }

    /// Makes a literal true, and gives its row if it was false.
    pub fn set(&mut self, fact: &Fact) -> Option<Row> {
        let row = self.row(fact);
        self.set_row(row, fact).then_some(row)
    }

    /// Makes the atom of a row true if it is false, and false if it is true.
    pub fn flip(&mut self, row: Row) {
        self.set_row(row, &Fact { positive: !self.is_live(row), ..self.fact(row) });
    }

    fn set_row(&mut self, row: Row, fact: &Fact) -> bool {
        let (relation, args) = (Relation::holds(fact.predicate), fact.args.iter().copied());
        if !self.put(relation, row, &fact.args, fact.positive) {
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
        let relation = Relation::new(Mode::Goal, goal.predicate, goal.positive);
        if goal.positive && goal.args.len() == 1 && self.all(relation).len == 0 {
            self.unary_goals.push(goal.predicate);
        }
        let row = self.intern(relation, &goal.args);
        self.put(relation, row, &goal.args, true);
        self.mark(goal, goal.positive, !self.holds(goal));
    }

    pub fn allows(&self, domain: &Domain, action: &Action) -> bool {
        domain.operators[action.operator].preconditions.iter().all(|needed| {
            let args = needed.args.iter().map(|arg| arg.value(&action.args));
            self.has(Relation::holds(needed.predicate), args) == needed.positive
        })
    }

    /// Applies actions, and gives the row of each change in turn.
    pub fn apply(&mut self, domain: &Domain, actions: &[Action]) -> Changes {
        let effects = actions.iter().flat_map(|action| domain.effects(action));
        effects.filter_map(|effect| self.set(&effect)).collect()
    }

    pub fn undo(&mut self, changes: &[Row]) {
        changes.iter().rev().for_each(|&row| self.flip(row));
    }
}
