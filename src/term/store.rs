//! The hash-consed term store.

use super::symbol::Symbols;
use super::{Number, Symbol};
use crate::collections::{HandleTable, IndexSet, hash_of};

const PAYLOAD_BITS: u32 = 29;
const PAYLOAD: u32 = (1 << PAYLOAD_BITS) - 1;
const SMALL_INT_BIAS: i64 = 1 << (PAYLOAD_BITS - 1);

// Tags. The ground ones come first, so that groundness is one comparison.
const ATOM: u32 = 0;
const SMALL_INT: u32 = 1;
const BOXED: u32 = 2;
const GROUND: u32 = 3;
const OPEN: u32 = 4;
const VAR: u32 = 5;

#[inline]
pub(super) fn handle(index: usize) -> u32 {
    assert!(index <= PAYLOAD as usize, "the term store is full");
    index as u32
}

/// A handle to a term in a [`Terms`] store.
///
/// The order of handles is arbitrary; [`Terms::compare`] gives the standard order of terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(u32);

impl Term {
    /// The empty list.
    pub const NIL: Term = Term::atom(Symbol::NIL);

    #[inline]
    const fn new(tag: u32, payload: u32) -> Self {
        Self(tag << PAYLOAD_BITS | payload)
    }

    #[inline]
    const fn tag(self) -> u32 {
        self.0 >> PAYLOAD_BITS
    }

    #[inline]
    const fn payload(self) -> usize {
        (self.0 & PAYLOAD) as usize
    }

    /// The atom with this name.
    #[inline]
    pub const fn atom(name: Symbol) -> Self {
        Self::new(ATOM, name.0)
    }

    /// The variable with this number.
    #[inline]
    pub fn var(number: usize) -> Self {
        Self::new(VAR, handle(number))
    }

    /// The variable's number, if this is a variable.
    #[inline]
    pub fn as_var(self) -> Option<usize> {
        (self.tag() == VAR).then_some(self.payload())
    }

    /// The atom's name, if this is an atom.
    #[inline]
    pub fn as_atom(self) -> Option<Symbol> {
        (self.tag() == ATOM).then_some(Symbol(self.0))
    }

    /// The value, if this is an integer that lives in its handle.
    #[inline]
    pub(crate) fn as_small_int(self) -> Option<i64> {
        (self.tag() == SMALL_INT).then(|| self.payload() as i64 - SMALL_INT_BIAS)
    }

    /// Whether the term has no variables.
    #[inline]
    pub fn is_ground(self) -> bool {
        self.tag() < OPEN
    }

    /// Whether the term has arguments.
    #[inline]
    pub fn is_compound(self) -> bool {
        matches!(self.tag(), GROUND | OPEN)
    }

    /// The handle as a number. Atoms made one after another are neighbours, as are small integers.
    #[inline]
    pub(crate) const fn raw(self) -> u32 {
        self.0
    }

    /// The inverse of [`Self::raw`].
    #[inline]
    pub(crate) const fn from_raw(raw: u32) -> Self {
        Self(raw)
    }
}

/// A name with an arity, written `name/arity`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Functor {
    /// The name.
    pub name: Symbol,
    /// The number of arguments.
    pub arity: usize,
}

/// The outermost layer of a term.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum View<'a> {
    /// A variable, by number.
    Var(usize),
    /// An atom.
    Atom(Symbol),
    /// An integer or a float.
    Number(Number),
    /// A double-quoted string.
    String(&'a str),
    /// A name applied to one or more arguments.
    Compound(Symbol, &'a [Term]),
}

/// A constant too large for a handle.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Boxed {
    Int(i64),
    Float(u64),
    String(Symbol),
}

/// The owner of symbols and terms. Handles mean something only to the store that made them, and its clones.
///
/// A store holds up to 2²⁹ symbols and 2²⁹ cells of compound terms, which takes over 2 GB. Like a `Vec`
/// that outgrows its capacity, it panics past that.
#[derive(Clone)]
pub struct Terms {
    symbols: Symbols,
    /// Each compound term as its name, its arity and its arguments.
    cells: Vec<Term>,
    compounds: HandleTable<Term>,
    boxed: IndexSet<Boxed>,
}

impl Default for Terms {
    fn default() -> Self {
        Self::new()
    }
}

impl std::fmt::Debug for Terms {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Terms({} symbols, {} compounds)", self.symbols.len(), self.compounds.len())
    }
}

#[inline]
fn parts(cells: &[Term], compound: Term) -> (Symbol, &[Term]) {
    let at = compound.payload();
    (Symbol(cells[at].0), &cells[at + 2..][..cells[at + 1].0 as usize])
}

impl Terms {
    /// An empty store.
    pub fn new() -> Self {
        Self {
            symbols: Symbols::new(),
            cells: vec![],
            compounds: HandleTable::with_capacity(0),
            boxed: IndexSet::default(),
        }
    }

    /// The symbol for `name`.
    #[inline]
    pub fn symbol(&mut self, name: &str) -> Symbol {
        self.symbols.intern(name)
    }

    /// The symbol for a name that is likely to be `near`, or to have been first seen just after it.
    #[inline]
    pub(crate) fn symbol_near(&mut self, name: &str, near: Symbol) -> Symbol {
        self.symbols.intern_near(name, near)
    }

    /// A symbol that this store has never held: `stem` followed by a number.
    pub fn fresh_symbol(&mut self, stem: &str) -> Symbol {
        let known = self.symbols.len();
        // Small numbers read best; the count of symbols skips the ones that earlier calls took.
        let mut numbers = (1..10).chain(known..);
        loop {
            let symbol = self.symbol(&format!("{stem}{}", numbers.next().unwrap_or_default()));
            if symbol.index() >= known {
                return symbol;
            }
        }
    }

    /// The text of a symbol.
    #[inline]
    pub fn name(&self, symbol: Symbol) -> &str {
        self.symbols.name(symbol)
    }

    /// The atom called `name`.
    #[inline]
    pub fn atom(&mut self, name: &str) -> Term {
        Term::atom(self.symbol(name))
    }

    /// An integer.
    #[inline]
    pub fn int(&mut self, value: i64) -> Term {
        if (-SMALL_INT_BIAS..SMALL_INT_BIAS).contains(&value) {
            Term::new(SMALL_INT, (value + SMALL_INT_BIAS) as u32)
        } else {
            self.boxed(Boxed::Int(value))
        }
    }

    /// An integer or a float.
    #[inline]
    pub fn number(&mut self, value: Number) -> Term {
        match value {
            Number::Int(value) => self.int(value),
            Number::Float(value) => self.boxed(Boxed::Float(value.to_bits())),
        }
    }

    /// A string.
    pub fn string(&mut self, text: &str) -> Term {
        let text = self.symbol(text);
        self.boxed(Boxed::String(text))
    }

    fn boxed(&mut self, value: Boxed) -> Term {
        Term::new(BOXED, handle(self.boxed.insert_full(value).0))
    }

    /// The term `name(args…)`, or the atom `name` if there are no arguments.
    pub fn compound(&mut self, name: Symbol, args: &[Term]) -> Term {
        if args.is_empty() {
            return Term::atom(name);
        }
        if let Some(term) = self.find(name, args) {
            return term;
        }
        let tag = if args.iter().all(|arg| arg.is_ground()) { GROUND } else { OPEN };
        let term = Term::new(tag, handle(self.cells.len()));
        self.cells.extend([Term::atom(name), Term(handle(args.len()))]);
        self.cells.extend_from_slice(args);
        self.compounds.insert(hash_of((name, args)) as u32, term);
        term
    }

    /// The compound term `name(args…)`, if the store holds it.
    #[inline]
    pub(crate) fn find(&self, name: Symbol, args: &[Term]) -> Option<Term> {
        self.compounds.find(hash_of((name, args)) as u32, |term| parts(&self.cells, term) == (name, args))
    }

    /// The number, if the store holds it.
    #[inline]
    pub(crate) fn find_number(&self, value: Number) -> Option<Term> {
        let boxed = match value {
            Number::Int(value) if (-SMALL_INT_BIAS..SMALL_INT_BIAS).contains(&value) => {
                return Some(Term::new(SMALL_INT, (value + SMALL_INT_BIAS) as u32));
            }
            Number::Int(value) => Boxed::Int(value),
            Number::Float(value) => Boxed::Float(value.to_bits()),
        };
        self.boxed.get_index_of(&boxed).map(|index| Term::new(BOXED, index as u32))
    }

    /// About how many bytes it takes.
    #[inline]
    pub(crate) fn size(&self) -> usize {
        4 * self.cells.len() + 8 * self.compounds.len() + 40 * self.boxed.len() + self.symbols.size()
    }

    /// The list of `items`, ending in `tail`, which is [`Term::NIL`] for a proper list.
    pub fn list(&mut self, items: &[Term], tail: Term) -> Term {
        items.iter().rev().fold(tail, |tail, &item| self.compound(Symbol::CONS, &[item, tail]))
    }

    /// What kind of term this is, and its parts.
    #[inline]
    pub fn view(&self, term: Term) -> View<'_> {
        match term.tag() {
            ATOM => View::Atom(Symbol(term.0)),
            SMALL_INT => View::Number(Number::Int(term.payload() as i64 - SMALL_INT_BIAS)),
            BOXED => match self.boxed[term.payload()] {
                Boxed::Int(value) => View::Number(Number::Int(value)),
                Boxed::Float(bits) => View::Number(Number::Float(f64::from_bits(bits))),
                Boxed::String(text) => View::String(self.name(text)),
            },
            VAR => View::Var(term.payload()),
            _ => {
                let (name, args) = parts(&self.cells, term);
                View::Compound(name, args)
            }
        }
    }

    /// The name and arguments of a compound term or an atom.
    #[inline]
    pub fn parts(&self, term: Term) -> Option<(Symbol, &[Term])> {
        if term.is_compound() { Some(parts(&self.cells, term)) } else { Some((term.as_atom()?, &[])) }
    }

    /// The name and arity of a compound term or an atom.
    #[inline]
    pub fn functor(&self, term: Term) -> Option<Functor> {
        self.parts(term).map(|(name, args)| Functor { name, arity: args.len() })
    }

    /// The arguments of a compound term. Other terms have none.
    #[inline]
    pub fn args(&self, term: Term) -> &[Term] {
        if term.is_compound() { parts(&self.cells, term).1 } else { &[] }
    }

    /// The value of a numeric term.
    #[inline]
    pub fn as_number(&self, term: Term) -> Option<Number> {
        match self.view(term) {
            View::Number(number) => Some(number),
            _ => None,
        }
    }

    /// The value of an integer term.
    #[inline]
    pub fn as_int(&self, term: Term) -> Option<i64> {
        match self.view(term) {
            View::Number(Number::Int(value)) => Some(value),
            _ => None,
        }
    }

    /// The predicate that a term `name/arity` names.
    pub fn as_indicator(&self, term: Term) -> Option<Functor> {
        let (Symbol::SLASH, &[name, arity]) = self.parts(term)? else { return None };
        Some(Functor { name: name.as_atom()?, arity: self.as_int(arity)?.try_into().ok()? })
    }

    /// The term `name(A, B, …)`, of which every call to the predicate is an instance.
    pub fn most_general(&mut self, functor: Functor) -> Term {
        self.compound(functor.name, &Vec::from_iter((0..functor.arity).map(Term::var)))
    }

    /// The elements of a proper list.
    pub fn as_list(&self, mut list: Term) -> Option<Vec<Term>> {
        let mut items = vec![];
        while let Some((Symbol::CONS, &[item, tail])) = self.parts(list) {
            items.push(item);
            list = tail;
        }
        (list == Term::NIL).then_some(items)
    }
}
