//! Interned names.

use crate::collections::{HandleTable, hash_of};

/// The name of an atom, function or predicate, interned in a [`Terms`](super::Terms) store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(pub(super) u32);

impl Symbol {
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// Declares the names that have the same symbol in every store, so that code can match on them.
macro_rules! reserve {
    ($($constant:ident $text:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Reserved { $($constant),* }
        impl Symbol {
            $(pub(crate) const $constant: Symbol = Symbol(Reserved::$constant as u32);)*
        }
        const RESERVED: &[&str] = &[$($text),*];
    };
}

reserve! {
    NIL "[]"  CONS "[|]"  CURLY "{}"  TRUE "true"  CUT "!"  OP "op"  OR "or"
    NECK ":-"  QUERY "?-"  GRAMMAR "-->"  SSU "=>"  BAR "|"  SEMICOLON ";"  ARROW "->"  SOFT_ARROW "*->"
    COMMA ","  NOT "\\+"  ASSIGN ":="  COLON ":"  DOLLAR "$"
    DYNAMIC "dynamic"  DISCONTIGUOUS "discontiguous"  INITIALIZATION "initialization"  TABLE "table"
    META_PREDICATE "meta_predicate"  MODULE_TRANSPARENT "module_transparent"  MULTIFILE "multifile"
    PUBLIC "public"  THREAD_LOCAL "thread_local"  THREAD_INITIALIZATION "thread_initialization"
    VOLATILE "volatile"
    UNIFY "="  NOT_UNIFY "\\="  SAME "=="  NOT_SAME "\\=="  VARIANT "=@="  NOT_VARIANT "\\=@="  UNIV "=.."
    IS "is"  AS "as"  EQUAL "=:="  NOT_EQUAL "=\\="  LESS "<"  GREATER ">"  AT_MOST "=<"  AT_LEAST ">="
    BEFORE "@<"  AFTER "@>"  NOT_AFTER "@=<"  NOT_BEFORE "@>="  SELECT ":<"  PARTIAL_UNIFY ">:<"
    PLUS "+"  MINUS "-"  BIT_AND "/\\"  BIT_OR "\\/"  XOR "xor"  BIT_NOT "\\"  TIMES "*"  SLASH "/"
    INT_DIVIDE "//"  MOD "mod"  REM "rem"  DIV "div"  RDIV "rdiv"  SHIFT_LEFT "<<"  SHIFT_RIGHT ">>"
    POWER "**"  CARET "^"
}

/// All names in one string, since a large task has millions of them.
#[derive(Clone)]
pub(super) struct Symbols {
    text: String,
    /// Name `i` is `text[bounds[i]..bounds[i + 1]]`.
    bounds: Vec<usize>,
    table: HandleTable<Symbol>,
}

impl Symbols {
    pub(super) fn new() -> Self {
        // As in SWI-Prolog, the empty list is not the atom '[]', so it stays out of the table.
        let nil = RESERVED[0];
        let mut symbols =
            Self { text: nil.into(), bounds: vec![0, nil.len()], table: HandleTable::with_capacity(512) };
        for name in &RESERVED[1..] {
            symbols.intern(name);
        }
        symbols
    }

    pub(super) fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// About how many bytes they take.
    #[inline]
    pub(super) fn size(&self) -> usize {
        self.text.len() + 24 * self.bounds.len()
    }

    #[inline]
    pub(super) fn name(&self, symbol: Symbol) -> &str {
        &self.text[self.bounds[symbol.index()]..self.bounds[symbol.index() + 1]]
    }

    /// As [`Self::intern`], but first tries `near` and the symbol after it, which costs no cache miss.
    #[inline]
    pub(super) fn intern_near(&mut self, name: &str, near: Symbol) -> Symbol {
        let is_name = |guess: &Symbol| (1..self.len()).contains(&guess.index()) && self.name(*guess) == name;
        [near, Symbol(near.0 + 1)].into_iter().find(is_name).unwrap_or_else(|| self.intern(name))
    }

    #[inline]
    pub(super) fn intern(&mut self, name: &str) -> Symbol {
        // Names that differ only in their last byte, as serial numbers do, get neighbouring buckets and so
        // share a cache miss.
        let (&last, stem) = name.as_bytes().split_last().unwrap_or((&0, &[]));
        let hash = (hash_of(stem) as u32).wrapping_add(last.into());
        if let Some(symbol) = self.table.find(hash, |symbol| self.name(symbol) == name) {
            return symbol;
        }
        let symbol = Symbol(super::store::handle(self.len()));
        self.text.push_str(name);
        self.bounds.push(self.text.len());
        self.table.insert(hash, symbol);
        symbol
    }
}
