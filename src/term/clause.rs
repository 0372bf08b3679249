//! Horn clauses, and their form as clausal trees.

use super::{Symbol, Term, Terms};

/// A Horn clause, `head :- body`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Clause {
    /// The conclusion.
    pub head: Term,
    /// The conditions. A fact has none.
    pub body: Vec<Term>,
}

impl Clause {
    /// Takes `Head :- Body` apart. Any other term is a fact.
    pub fn from_term(terms: &Terms, term: Term) -> Self {
        let Some((Symbol::NECK, &[head, body])) = terms.parts(term) else {
            return Self { head: term, body: vec![] };
        };
        let mut body = terms.operands(Symbol::COMMA, body);
        body.retain(|&goal| goal != Term::atom(Symbol::TRUE));
        Self { head, body }
    }

    /// The term `Head :- Body`, or just the head of a fact.
    pub fn to_term(&self, terms: &mut Terms) -> Term {
        if self.body.is_empty() {
            return self.head;
        }
        let body = terms.conjunction(&self.body);
        terms.compound(Symbol::NECK, &[self.head, body])
    }

    /// The clausal tree `or(:-(Head), Body…)`. The mark keeps the head from matching a body literal.
    pub fn to_tree(&self, terms: &mut Terms) -> Term {
        let mut literals = vec![terms.compound(Symbol::NECK, &[self.head])];
        literals.extend(&self.body);
        terms.compound(Symbol::OR, &literals)
    }

    /// The inverse of [`Self::to_tree`]. There is none if the tree has no head, or its head is a variable.
    pub fn from_tree(terms: &Terms, tree: Term) -> Option<Self> {
        let mut body = terms.args(tree).to_vec();
        let (index, head) =
            body.iter().enumerate().find_map(|(index, &literal)| match terms.parts(literal) {
                Some((Symbol::NECK, &[head])) if head.as_var().is_none() => Some((index, head)),
                _ => None,
            })?;
        body.remove(index);
        Some(Self { head, body })
    }

    /// The number of literals, the head included.
    pub fn size(&self) -> usize {
        self.body.len() + 1
    }
}
