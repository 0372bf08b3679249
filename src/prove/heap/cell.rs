//! The machine's word.

use crate::term::{Functor, Number, Symbol, Term, Terms};

/// What a cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    /// An integer of 61 bits.
    Int,
    /// The address of a cell. An unbound variable is a cell that refers to itself.
    Ref,
    /// The address of a header, which the arguments follow.
    Struct,
    /// The address of a list's head, which its tail follows.
    List,
    /// A float that is zero, or whose exponent fits eight bits.
    Float,
    /// Any other atomic term, in the store.
    Constant,
    /// A ground compound term, in the store.
    Stored,
    /// No term: a name and arity, a cut's level or a variable's number.
    Header,
}

const TAG_BITS: u32 = 3;
/// The arity that marks a header as a variable's number.
const NUMBERED: u64 = (1 << (32 - TAG_BITS)) - 1;
/// The least exponent of an immediate float, once its sign is rotated to the lowest bit.
const LEAST_EXPONENT: u64 = (1023 - 127) << 53;

/// A tagged word. An atomic term has exactly one cell, so equal words are equal terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell(u64);

impl Cell {
    pub const NIL: Self = Self::atom(Symbol::NIL);
    /// The header that a list's cell would have.
    pub const CONS: Self = Self::header(Functor { name: Symbol::CONS, arity: 2 });

    #[inline]
    const fn new(tag: Tag, payload: u64) -> Self {
        Self(payload << TAG_BITS | tag as u64)
    }

    #[inline]
    pub fn tag(self) -> Tag {
        match self.0 & 7 {
            0 => Tag::Int,
            1 => Tag::Ref,
            2 => Tag::Struct,
            3 => Tag::List,
            4 => Tag::Float,
            5 => Tag::Constant,
            6 => Tag::Stored,
            _ => Tag::Header,
        }
    }

    #[inline]
    pub fn pointer(tag: Tag, address: usize) -> Self {
        Self::new(tag, address as u64)
    }

    #[inline]
    pub fn reference(address: usize) -> Self {
        Self::pointer(Tag::Ref, address)
    }

    #[inline]
    pub fn address(self) -> usize {
        (self.0 >> TAG_BITS) as usize
    }

    #[inline]
    pub fn is_ref(self) -> bool {
        self.tag() == Tag::Ref
    }

    /// One test of a bit, where a `match` becomes an indirect jump.
    #[inline(always)]
    fn is_one_of(self, [a, b, c]: [Tag; 3]) -> bool {
        (1u32 << a as u32 | 1 << b as u32 | 1 << c as u32) >> (self.0 & 7) & 1 == 1
    }

    /// Whether it holds an address on the heap.
    #[inline]
    pub fn is_pointer(self) -> bool {
        self.is_one_of([Tag::Ref, Tag::Struct, Tag::List])
    }

    #[inline]
    pub fn is_compound(self) -> bool {
        self.is_one_of([Tag::Struct, Tag::List, Tag::Stored])
    }

    #[inline]
    pub fn is_atomic(self) -> bool {
        self.is_one_of([Tag::Int, Tag::Float, Tag::Constant])
    }

    #[inline]
    pub const fn atom(name: Symbol) -> Self {
        Self::constant(Term::atom(name))
    }

    /// A cell that holds the handle as it is. [`Self::of`] gives the cell for a term.
    #[inline]
    pub const fn constant(term: Term) -> Self {
        Self::new(Tag::Constant, term.raw() as u64)
    }

    /// The handle in a constant or stored cell.
    #[inline]
    pub fn term(self) -> Term {
        Term::from_raw((self.0 >> TAG_BITS) as u32)
    }

    #[inline]
    pub fn as_atom(self) -> Option<Symbol> {
        if self.tag() == Tag::Constant { self.term().as_atom() } else { None }
    }

    /// The integer, if it fits.
    #[inline]
    pub fn int(value: i64) -> Option<Self> {
        value.checked_mul(1 << TAG_BITS).map(|word| Self(word as u64))
    }

    pub fn small(value: i32) -> Self {
        Self::new(Tag::Int, i64::from(value) as u64)
    }

    /// An integer that counts something in memory, and so fits.
    #[inline]
    pub fn count(count: usize) -> Self {
        Self::new(Tag::Int, count as u64)
    }

    #[inline]
    pub fn as_int(self) -> Option<i64> {
        (self.tag() == Tag::Int).then_some(self.0 as i64 >> TAG_BITS)
    }

    /// The sum, if this is an integer and that fits.
    #[inline]
    pub fn plus(self, offset: i32) -> Option<Self> {
        let sum =
            (self.0 as i64).checked_add(i64::from(offset) << TAG_BITS).filter(|_| self.tag() == Tag::Int);
        sum.map(|word| Self(word as u64))
    }

    /// The number, if it needs no store.
    #[inline(always)]
    pub fn immediate(number: Number) -> Option<Self> {
        match number {
            Number::Int(value) => Self::int(value),
            Number::Float(value) => {
                let rotated = value.to_bits().rotate_left(1);
                let payload = if rotated <= 1 { rotated } else { rotated.wrapping_sub(LEAST_EXPONENT) };
                let fits = rotated <= 1 || (2..1 << (64 - TAG_BITS)).contains(&payload);
                fits.then_some(Self::new(Tag::Float, payload))
            }
        }
    }

    #[inline]
    pub fn number(terms: &mut Terms, number: Number) -> Self {
        Self::immediate(number).unwrap_or_else(|| Self::constant(terms.number(number)))
    }

    #[inline]
    pub fn as_number(self, terms: &Terms) -> Option<Number> {
        if self.tag() == Tag::Constant { terms.as_number(self.term()) } else { self.as_immediate() }
    }

    #[inline(always)]
    pub fn as_immediate(self) -> Option<Number> {
        if self.tag() != Tag::Float {
            return self.as_int().map(Number::Int);
        }
        let payload = self.0 >> TAG_BITS;
        let rotated = if payload <= 1 { payload } else { payload + LEAST_EXPONENT };
        Some(Number::Float(f64::from_bits(rotated.rotate_right(1))))
    }

    /// The cell for a ground term.
    #[inline(always)]
    pub fn of(terms: &Terms, term: Term) -> Self {
        if term.as_atom().is_some() {
            Self::constant(term)
        } else if let Some(value) = term.as_small_int() {
            Self::new(Tag::Int, value as u64)
        } else if term.is_compound() {
            Self::new(Tag::Stored, term.raw().into())
        } else {
            Self::of_boxed(terms, term)
        }
    }

    fn of_boxed(terms: &Terms, term: Term) -> Self {
        terms.as_number(term).and_then(Self::immediate).unwrap_or(Self::constant(term))
    }

    /// The term of a cell that holds no address.
    #[inline]
    pub fn to_term(self, terms: &mut Terms) -> Term {
        match self.tag() {
            Tag::Int => terms.int(self.0 as i64 >> TAG_BITS),
            Tag::Float => self.as_number(terms).map_or(Term::NIL, |number| terms.number(number)),
            _ => self.term(),
        }
    }

    /// The same, if the store holds it.
    #[inline]
    pub fn find(self, terms: &Terms) -> Option<Term> {
        match self.tag() {
            Tag::Int | Tag::Float => terms.find_number(self.as_number(terms)?),
            _ => Some(self.term()),
        }
    }

    #[inline]
    const fn halves(tag: Tag, high: u32, low: u64) -> Self {
        Self((high as u64) << 32 | low << TAG_BITS | tag as u64)
    }

    /// Two indexes as one integer, which the collector leaves alone.
    #[inline]
    pub const fn pair(high: usize, low: usize) -> Self {
        Self::halves(Tag::Int, high as u32, low as u64)
    }

    #[inline]
    pub fn high(self) -> usize {
        (self.0 >> 32) as usize
    }

    #[inline]
    pub fn low(self) -> usize {
        (self.0 as u32 >> TAG_BITS) as usize
    }

    #[inline]
    pub const fn header(functor: Functor) -> Self {
        Self::halves(Tag::Header, Term::atom(functor.name).raw(), functor.arity as u64)
    }

    /// The name and arity in a header.
    #[inline]
    pub fn functor(self) -> Functor {
        let name = Term::from_raw(self.high() as u32).as_atom().unwrap_or(Symbol::NIL);
        Functor { name, arity: self.low() }
    }

    /// How many choice points a cut leaves; [`Self::high`] reads it.
    #[inline]
    pub fn level(choices: usize) -> Self {
        Self::halves(Tag::Header, choices as u32, 0)
    }

    pub fn is_level(self) -> bool {
        self.tag() == Tag::Header && self.low() == 0
    }

    /// What a variable is bound to while a walk has it numbered; [`Self::high`] reads it.
    #[inline]
    pub fn numbered(number: usize) -> Self {
        Self::halves(Tag::Header, number as u32, NUMBERED)
    }

    #[inline]
    pub fn is_numbered(self) -> bool {
        self.0 as u32 == Self::numbered(0).0 as u32
    }
}
