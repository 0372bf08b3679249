//! Rewrite rules.

use std::fmt;

use crate::collections::HashSet;
use crate::term::{Clause, Symbol, Term, Terms};

/// A rewrite rule, `lhs -> rhs` or `lhs -> rhs :- conditions`.
///
/// Its left side is not a variable, and holds every variable of the rule.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    pub(super) lhs: Term,
    pub(super) rhs: Term,
    pub(super) conditions: Vec<Condition>,
}

/// `left == right` or `left \== right`, which compares normal forms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Condition {
    /// The first term.
    pub left: Term,
    /// The second term.
    pub right: Term,
    /// Whether the normal forms must be equal, or must differ.
    pub equal: bool,
}

/// Why a term is not a rewrite rule.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RuleError {
    /// It has another shape.
    #[error("a rule is `lhs -> rhs` or `lhs -> rhs :- conditions`")]
    Shape,
    /// Its left side is a variable.
    #[error("the left side of this rule is a variable, so it would rewrite every term for ever")]
    VariableLeft,
    /// The variable with this number is not on its left side.
    #[error("this rule uses a variable that is not on its left side")]
    Unbound(usize),
    /// One of its conditions is not a comparison.
    #[error("a condition is `a == b` or `a \\== b`")]
    Condition,
}

impl Rule {
    /// The rule `lhs -> rhs`.
    pub fn new(terms: &Terms, lhs: Term, rhs: Term) -> Result<Self, RuleError> {
        Self { lhs, rhs, conditions: vec![] }.checked(terms)
    }

    /// Takes `lhs -> rhs` or `lhs -> rhs :- conditions` apart. Any other term gives [`RuleError::Shape`].
    pub fn from_term(terms: &Terms, term: Term) -> Result<Self, RuleError> {
        let Clause { head, body } = Clause::from_term(terms, term);
        let Some((Symbol::ARROW, &[lhs, rhs])) = terms.parts(head) else { return Err(RuleError::Shape) };
        let condition = |goal| match terms.parts(goal) {
            Some((name @ (Symbol::SAME | Symbol::NOT_SAME), &[left, right])) => {
                Ok(Condition { left, right, equal: name == Symbol::SAME })
            }
            _ => Err(RuleError::Condition),
        };
        Self { lhs, rhs, conditions: body.into_iter().map(condition).collect::<Result<_, _>>()? }
            .checked(terms)
    }

    fn checked(self, terms: &Terms) -> Result<Self, RuleError> {
        if self.lhs.as_var().is_some() {
            return Err(RuleError::VariableLeft);
        }
        let bound: HashSet<_> = terms.variables(self.lhs).into_iter().collect();
        let unbound = self.evaluated().flat_map(|term| terms.variables(term)).find(|x| !bound.contains(x));
        unbound.map_or(Ok(self), |variable| Err(RuleError::Unbound(variable)))
    }

    /// The left side.
    pub fn lhs(&self) -> Term {
        self.lhs
    }

    /// The right side.
    pub fn rhs(&self) -> Term {
        self.rhs
    }

    /// The conditions, which are tested in order.
    pub fn conditions(&self) -> &[Condition] {
        &self.conditions
    }

    /// The terms that applying the rule normalises: both sides of each condition, and the right side.
    pub(super) fn evaluated(&self) -> impl Iterator<Item = Term> {
        self.conditions.iter().flat_map(|condition| [condition.left, condition.right]).chain([self.rhs])
    }

    /// Prints the rule as it is written in a file, with its final dot.
    pub fn display<'a>(&'a self, terms: &'a Terms) -> impl fmt::Display + 'a {
        Written(self, terms)
    }
}

/// Prints the parts one by one, since putting the whole in the store would cost more than printing it.
struct Written<'a>(&'a Rule, &'a Terms);

impl fmt::Display for Written<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const ARROW: u16 = 1050;
        const COMPARISON: u16 = 700;
        let Self(rule, terms) = self;
        let operand = |term, priority| terms.display(term).as_operand(priority);
        write!(f, "{} -> ", operand(rule.lhs, ARROW - 1))?;
        let mut last = operand(rule.rhs, ARROW);
        for (index, condition) in rule.conditions.iter().enumerate() {
            let separator = if index == 0 { " :-" } else { "," };
            let test = if condition.equal { "==" } else { "\\==" };
            write!(f, "{last}{separator} {} {test} ", operand(condition.left, COMPARISON - 1))?;
            last = operand(condition.right, COMPARISON - 1);
        }
        last.with_dot().fmt(f)
    }
}
