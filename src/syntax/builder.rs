//! The grammar's actions, and the precedence pass that turns a flat run into a term.

use std::ops::Range;

use super::error::Fault;
use super::operators::{Operator, Operators, Roles};
use crate::term::{Symbol, Term, Terms};

/// An operand or an operator in a run.
struct Item {
    term: Term,
    /// Set if the item is a bare name, and so may be an operator.
    name: Option<Symbol>,
    punctuation: bool,
    span: Range<usize>,
}

/// An operator that waits for its right operand.
struct Pending {
    name: Symbol,
    operator: Operator,
    left: Option<Term>,
}

/// Working space, kept from clause to clause.
#[derive(Default)]
pub(super) struct Stacks {
    items: Vec<Item>,
    arguments: Vec<Term>,
    pending: Vec<Pending>,
}

pub(crate) struct Builder<'r> {
    terms: &'r mut Terms,
    operators: &'r Operators,
    text: &'r str,
    stacks: &'r mut Stacks,
}

impl<'r> Builder<'r> {
    pub(super) fn new(
        terms: &'r mut Terms,
        operators: &'r Operators,
        text: &'r str,
        stacks: &'r mut Stacks,
    ) -> Self {
        stacks.items.clear();
        stacks.arguments.clear();
        stacks.pending.clear();
        Self { terms, operators, text, stacks }
    }

    fn push(&mut self, item: Item) -> usize {
        self.stacks.items.push(item);
        self.stacks.items.len() - 1
    }

    pub fn operand(&mut self, term: Term, span: Range<usize>) -> usize {
        self.push(Item { term, name: None, punctuation: false, span })
    }

    pub fn name(&mut self, name: Symbol, span: Range<usize>) -> usize {
        self.push(Item { term: Term::atom(name), name: Some(name), punctuation: false, span })
    }

    pub fn punctuation(&mut self, name: Symbol, span: Range<usize>) -> usize {
        self.push(Item { term: Term::atom(name), name: Some(name), punctuation: true, span })
    }

    pub fn argument(&mut self, term: Term) -> usize {
        self.stacks.arguments.push(term);
        self.stacks.arguments.len() - 1
    }

    pub fn compound(&mut self, name: Symbol, first: usize) -> Term {
        self.terms.compound(name, self.stacks.arguments.drain(first..).as_slice())
    }

    pub fn list(&mut self, first: usize, tail: Term) -> Term {
        self.terms.list(self.stacks.arguments.drain(first..).as_slice(), tail)
    }

    fn roles(&self, at: usize) -> Roles {
        let name = self.stacks.items.get(at).and_then(|item| item.name);
        name.map(|name| *self.operators.roles(name)).unwrap_or_default()
    }

    /// Takes the run that starts at `first` off the stack, as a term.
    pub fn resolve(&mut self, first: usize) -> Result<Term, Fault> {
        let end = self.stacks.items.len();
        let mut at = first;
        let term = loop {
            let mut operand = (self.next_operand(&mut at)?, 0);
            while let Some(operator) = self.postfix(at) {
                let (name, inner) = self.close_left(operand, operator, at)?;
                operand = (self.terms.compound(name, &[inner]), operator.priority);
                at += 1;
            }
            if at == end {
                break self.reduce(operand, u16::MAX).0;
            }
            let operator = self.roles(at).infix.ok_or_else(|| self.missing_operator(at))?;
            let (name, left) = self.close_left(operand, operator, at)?;
            self.stacks.pending.push(Pending { name, operator, left: Some(left) });
            at += 1;
        };
        self.stacks.items.truncate(first);
        Ok(term)
    }

    /// Stacks any prefix operators, and returns the operand after them.
    fn next_operand(&mut self, at: &mut usize) -> Result<Term, Fault> {
        loop {
            let Some(item) = self.stacks.items.get(*at).filter(|item| !item.punctuation) else {
                let span = self.stacks.items[(*at).min(self.stacks.items.len() - 1)].span.clone();
                return Err(Fault::new(
                    span.start,
                    format!("a term is missing beside `{}`", &self.text[span]),
                ));
            };
            let term = item.term;
            let Some((name, operator)) = item.name.zip(self.prefix(*at)) else {
                *at += 1;
                return Ok(term);
            };
            self.check_fits(operator, *at)?;
            self.stacks.pending.push(Pending { name, operator, left: None });
            *at += 1;
        }
    }

    /// A prefix operator is a plain atom at the end of a run, or before an infix operator, as in `- = x`.
    fn prefix(&self, at: usize) -> Option<Operator> {
        let operator = self.roles(at).prefix?;
        let (next, count) = (self.roles(at + 1), self.stacks.items.len());
        (at + 1 < count && !(next.infix.is_some() && next.prefix.is_none() && at + 2 < count))
            .then_some(operator)
    }

    /// A name that is both infix and postfix is infix if an operand follows.
    fn postfix(&self, at: usize) -> Option<Operator> {
        let roles = self.roles(at);
        let no_operand_follows = || at + 1 == self.stacks.items.len() || self.roles(at + 1).infix.is_some();
        roles.postfix.filter(|_| roles.infix.is_none() || no_operand_follows())
    }

    /// Applies the pending operators of priority `up_to` or less.
    fn reduce(&mut self, (mut term, mut priority): (Term, u16), up_to: u16) -> (Term, u16) {
        while let Some(top) = self.stacks.pending.pop_if(|top| top.operator.priority <= up_to) {
            priority = top.operator.priority;
            term = match top.left {
                Some(left) => self.terms.compound(top.name, &[left, term]),
                None => self.terms.compound(top.name, &[term]),
            };
        }
        (term, priority)
    }

    /// The name and left operand of the operator at `at`.
    fn close_left(
        &mut self,
        operand: (Term, u16),
        operator: Operator,
        at: usize,
    ) -> Result<(Symbol, Term), Fault> {
        let (left, priority) = self.reduce(operand, operator.left);
        self.check_fits(operator, at)?;
        let name = self.stacks.items[at].name.filter(|_| priority <= operator.left);
        Ok((name.ok_or_else(|| self.clash(at))?, left))
    }

    fn check_fits(&self, operator: Operator, at: usize) -> Result<(), Fault> {
        let fits = self.stacks.pending.last().is_none_or(|top| operator.priority <= top.operator.right);
        if fits { Ok(()) } else { Err(self.clash(at)) }
    }

    fn clash(&self, at: usize) -> Fault {
        let Item { span, name, .. } = &self.stacks.items[at];
        let advice = match name {
            Some(Symbol::NECK) => "does the clause before it end in `,` instead of `.`?",
            _ => "add brackets",
        };
        let operator = &self.text[span.clone()];
        Fault::new(span.start, format!("`{operator}` clashes with the operator before it; {advice}"))
    }

    fn missing_operator(&self, at: usize) -> Fault {
        let (end, span) = (self.stacks.items[at - 1].span.end, self.stacks.items[at].span.clone());
        let text = &self.text[span.clone()];
        if self.text[end..span.start].contains(['\n', '\r']) {
            return Fault::new(end, "a `.` or a `,` is missing at the end of this line");
        }
        let advice = match text {
            "." => "put a space after the dot that ends a clause, and quote a name that holds one".into(),
            "<=" => "write `=<`".into(),
            "!" if self.text[span.end..].starts_with('=') => "write `\\=` for \"not equal\"".into(),
            _ if text.starts_with('(') => "remove the space between a name and its `(`".into(),
            _ => format!("is a `,` missing before `{}`, or does a name need quotes?", first_word(text)),
        };
        Fault::new(span.start, format!("an operator is expected here; {advice}"))
    }
}

fn first_word(text: &str) -> &str {
    text.split(['(', ',', '\n']).next().unwrap_or(text)
}
