//! Indexing clauses by their heads, on any argument and below it.

use super::code::{Candidate, Label, Procedure, Register};
use crate::collections::{HashMap, IndexMap};
use crate::prove::heap::{Cell, Heap, Tag};
use crate::term::{Term, Terms};

/// Up to this many keys are searched one by one.
const FEW_KEYS: usize = 8;
/// A switch looks no deeper into an argument than this.
const MAX_DEPTH: usize = 4;
/// It takes this many clauses with the same name and arity in one place to look below it.
const CROWD: usize = 3;
const MAX_SWITCHES: usize = 16;
/// A clause with a variable is a candidate for every key. A switch may list this many for each clause.
const MAX_SPREAD: usize = 256;

/// Chooses clauses by the name, or the value, in one place of a call.
#[derive(Debug)]
pub struct Switch {
    argument: usize,
    /// The headers to find on the way down, each with the argument to take.
    path: Vec<(Cell, usize)>,
    /// The chain for each key, in one of the two.
    few: Vec<(Cell, Candidate)>,
    many: HashMap<Cell, Candidate>,
    otherwise: Candidate,
}

impl Procedure {
    /// The first clause to try for a call.
    #[inline(always)]
    pub fn select(&self, heap: &Heap, terms: &Terms, registers: &[Cell]) -> Candidate {
        if let Some((argument, chain)) = self.on_list
            && heap.deref(registers[argument as usize]).tag() == Tag::List
        {
            return chain;
        }
        for switch in &self.switches {
            let mut cell = heap.deref(registers[switch.argument]);
            if !switch.path.is_empty() {
                cell = switch.descend(heap, terms, cell).unwrap_or(Cell::reference(0));
            }
            if !cell.is_ref() {
                return switch.chain(heap.key(terms, cell));
            }
        }
        self.all
    }

    /// Indexes clauses, given each one's start and the arguments of its head. With none, it matches any call.
    pub(super) fn index(&mut self, terms: &Terms, clauses: &[(Label, &[Term])]) {
        self.candidates.push(Candidate::default());
        self.all = self.chain(clauses.iter().map(|clause| clause.0));
        if clauses.len() < 2 {
            return;
        }
        let arity = clauses.iter().map(|clause| clause.1.len()).max().unwrap_or(0);
        let mut places = vec![];
        for argument in 0..arity {
            let column = clauses.iter().map(|&(start, head)| (start, head.get(argument).copied()));
            let (mut waiting, most) =
                (vec![Place::new(terms, argument, vec![], column)], places.len() + MAX_SWITCHES);
            while let Some(place) = waiting.pop().filter(|_| places.len() < most) {
                waiting.extend(place.below(terms).into_iter().rev());
                places.push(place);
            }
        }
        places.retain(|place| {
            !place.keyed.is_empty() && place.keyed.len() * place.open.len() <= MAX_SPREAD * clauses.len()
        });
        places.sort_by_cached_key(|place| (place.expected(), place.path.len()));
        for place in places.into_iter().take(MAX_SWITCHES.max(arity)) {
            self.switch(place);
        }
        let best = self
            .switches
            .first()
            .filter(|best| best.path.is_empty() && best.chain(Cell::CONS) != best.otherwise);
        self.on_list = best.map(|best| (best.argument as Register, best.chain(Cell::CONS)));
    }

    /// Links clauses in the order of the program, and returns the first.
    fn chain(&mut self, clauses: impl Iterator<Item = Label>) -> Candidate {
        let mut clauses = Vec::from_iter(clauses);
        clauses.sort();
        let last = Candidate { start: clauses.pop().unwrap_or(0), next: 0 };
        clauses.into_iter().rfold(last, |next, start| {
            self.candidates.push(next);
            Candidate { start, next: self.candidates.len() as u32 - 1 }
        })
    }

    fn switch(&mut self, Place { argument, path, keyed, open }: Place) {
        let otherwise = self.chain(open.iter().copied());
        let (mut few, mut many) = (vec![], HashMap::default());
        for (&key, clauses) in &keyed {
            let chain = self.chain(clauses.iter().map(|clause| clause.0).chain(open.iter().copied()));
            if keyed.len() <= FEW_KEYS { few.push((key, chain)) } else { _ = many.insert(key, chain) }
        }
        self.switches.push(Switch { argument, path, few, many, otherwise });
    }
}

impl Switch {
    fn descend(&self, heap: &Heap, terms: &Terms, cell: Cell) -> Option<Cell> {
        let step =
            |cell, &(header, index)| (heap.key(terms, cell) == header).then(|| heap.arg(terms, cell, index));
        self.path.iter().try_fold(cell, step)
    }

    #[inline(always)]
    fn chain(&self, key: Cell) -> Candidate {
        match self.few.iter().find(|entry| entry.0 == key) {
            Some(entry) => entry.1,
            None if self.few.is_empty() => self.look_up(key),
            None => self.otherwise,
        }
    }

    #[inline(never)]
    fn look_up(&self, key: Cell) -> Candidate {
        self.many.get(&key).copied().unwrap_or(self.otherwise)
    }
}

/// What the clauses have in one place of their heads.
struct Place {
    argument: usize,
    path: Vec<(Cell, usize)>,
    keyed: IndexMap<Cell, Vec<(Label, Term)>>,
    /// The clauses with a variable there, or above.
    open: Vec<Label>,
}

impl Place {
    fn new(
        terms: &Terms,
        argument: usize,
        path: Vec<(Cell, usize)>,
        column: impl Iterator<Item = (Label, Option<Term>)>,
    ) -> Self {
        let mut place = Self { argument, path, keyed: IndexMap::default(), open: vec![] };
        for (start, term) in column {
            match term.filter(|term| term.as_var().is_none()) {
                Some(term) => {
                    let header = terms.functor(term).filter(|_| term.is_compound()).map(Cell::header);
                    place
                        .keyed
                        .entry(header.unwrap_or_else(|| Cell::of(terms, term)))
                        .or_default()
                        .push((start, term));
                }
                None => place.open.push(start),
            }
        }
        place
    }

    /// The places inside the commonest compound term here.
    fn below(&self, terms: &Terms) -> Vec<Self> {
        let crowds =
            self.keyed.iter().filter(|(_, clauses)| clauses.len() >= CROWD && clauses[0].1.is_compound());
        let crowd = crowds.max_by_key(|(_, clauses)| clauses.len()).filter(|_| self.path.len() < MAX_DEPTH);
        let Some((&header, clauses)) = crowd else { return vec![] };
        let inside = |index| {
            let keyed = clauses.iter().map(|&(start, term)| (start, Some(terms.args(term)[index])));
            let column = keyed.chain(self.open.iter().map(|&start| (start, None)));
            Self::new(terms, self.argument, [&self.path[..], &[(header, index)]].concat(), column)
        };
        (0..header.low().min(MAX_SWITCHES)).map(inside).collect()
    }

    /// How many candidates it leaves for a call that looks like one of the heads.
    fn expected(&self) -> usize {
        let sizes = || self.keyed.values().map(Vec::len);
        self.open.len() + sizes().map(|size| size * size).sum::<usize>().div_ceil(sizes().sum())
    }
}
