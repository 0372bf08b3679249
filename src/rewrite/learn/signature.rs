//! Ranked signatures.

use crate::rewrite::head::Heads;
use crate::term::{Term, Terms};

/// With two classes, a wider symbol alone would take over four billion queries.
const MAX_ARITY: usize = 32;

/// Function symbols with their arities, in order. At least one is a constant.
#[derive(Clone, Debug)]
pub struct Signature(Heads);

/// Why some text is not a signature.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SignatureError {
    /// This part of it has the wrong form.
    #[error(
        "`{0}` in the signature is not `name/arity` with an arity up to {MAX_ARITY}; quote a capitalised name"
    )]
    Entry(String),
    /// This part of it comes twice.
    #[error("`{0}` comes twice in the signature")]
    Repeated(String),
    /// It has no constant.
    #[error("the signature has no constant, and so no ground trees")]
    NoConstant,
}

impl Signature {
    /// Reads a list such as `+/2, s/1, 0/0`. A name is an atom with no comma in it, or for a constant a number.
    pub fn parse(terms: &mut Terms, text: &str) -> Result<Self, SignatureError> {
        let mut heads = Heads::default();
        // Prolog would read `+/2` as a name and a number, so only the names are left to its reader.
        for entry in text.split(',').map(str::trim) {
            let example = example(terms, entry).ok_or_else(|| SignatureError::Entry(entry.into()))?;
            let known = heads.len();
            if (heads.number(terms, example) as usize) < known {
                return Err(SignatureError::Repeated(entry.into()));
            }
        }
        let signature = Self(heads);
        let constant = (0..signature.len()).any(|symbol| signature.arity(symbol) == 0);
        if constant { Ok(signature) } else { Err(SignatureError::NoConstant) }
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn arity(&self, symbol: usize) -> usize {
        self.0.arity(symbol as u32)
    }

    /// The number of a tree's root.
    pub(super) fn root(&self, terms: &Terms, tree: Term) -> Option<usize> {
        self.0.find(terms, tree)
    }

    pub(super) fn apply(&self, terms: &mut Terms, symbol: usize, args: &[Term]) -> Term {
        self.0.apply(terms, symbol as u32, args)
    }
}

/// Some term whose root is `name/arity`.
fn example(terms: &mut Terms, entry: &str) -> Option<Term> {
    let (name, arity) = entry.rsplit_once('/')?;
    let name = terms.parse(name).ok()?;
    match arity.trim().parse().ok()? {
        0 => Some(name).filter(|name| name.is_ground() && !name.is_compound()),
        arity @ ..=MAX_ARITY => Some(terms.compound(name.as_atom()?, &vec![Term::NIL; arity])),
        _ => None,
    }
}
