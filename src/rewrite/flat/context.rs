//! The budget of a search, and the passage between terms and trees.

use std::cell::RefCell;

use rand::RngExt;

use super::tree::{MAX_SIZE, seal};
use super::{Node, Pair, Tree};
use crate::random::{Random, seeded};
use crate::rewrite::head::Heads;
use crate::term::{Term, Terms};
use crate::{Budget, Deadline, Meter, Unknown};

/// The steps that a budget gains for each node of the input, so that large, easy systems are settled.
const STEPS_PER_NODE: u64 = 400;

/// The most rules that a reason lists at one place.
const LISTED: usize = 30;

/// What a search found, if it found anything.
pub type Search<T> = Result<Option<T>, Unknown>;

/// What all the nested searches on one input share.
pub struct Context<'a> {
    terms: RefCell<&'a mut Terms>,
    heads: Heads,
    meter: Meter,
    deadline: Deadline,
    random: RefCell<Random>,
}

impl<'a> Context<'a> {
    pub fn new(terms: &'a mut Terms, budget: &Budget, seed: u64) -> Self {
        Self {
            terms: terms.into(),
            heads: Heads::default(),
            meter: Meter::new(budget),
            deadline: budget.deadline.clone(),
            random: seeded(seed).into(),
        }
    }

    /// Pays for work in advance. Work that is refused costs nothing, which leaves the steps to other methods.
    #[inline]
    pub fn spend(&self, steps: usize) -> Result<(), Unknown> {
        if steps as u64 > self.left() { Err(Unknown::OutOfSteps) } else { self.meter.charge(steps) }
    }

    pub fn used(&self) -> u64 {
        self.meter.used()
    }

    #[inline]
    pub fn left(&self) -> u64 {
        self.meter.left()
    }

    /// Why all the searches failed.
    pub fn cause(&self) -> Unknown {
        self.deadline.check().err().map_or(Unknown::OutOfSteps, Unknown::from)
    }

    /// Runs a search on at most `percent` of the steps that are left.
    pub fn attempt<T>(&self, percent: u64, search: impl FnOnce() -> Search<T>) -> Option<T> {
        self.within(self.left() / 100 * percent, search)
    }

    /// Runs a search on at most so many steps.
    pub fn within<T>(&self, steps: u64, search: impl FnOnce() -> Search<T>) -> Option<T> {
        self.meter.within(steps, search).ok().flatten()
    }

    /// A random number below `bound`.
    pub fn random(&self, bound: usize) -> usize {
        self.random.borrow_mut().random_range(0..bound as u32) as usize
    }

    /// The number of function symbols.
    pub fn symbols(&self) -> usize {
        self.heads.len()
    }

    pub fn arity(&self, head: usize) -> usize {
        self.heads.arity(head as u32)
    }

    /// Flattens a term of the input, which adds to the budget.
    pub fn tree(&mut self, term: Term) -> Result<Tree, Unknown> {
        let terms = self.terms.get_mut();
        let node = |term: Term| match term.as_var() {
            Some(number) => Node::var(number),
            None => {
                Node { head: self.heads.number(terms, term), arity: terms.args(term).len() as u16, size: 1 }
            }
        };
        let tree = seal(terms.subterms(term).take(MAX_SIZE + 1).map(node).collect())?;
        self.meter.allow(self.left().saturating_add(STEPS_PER_NODE * tree.len() as u64));
        Ok(tree)
    }

    pub fn pairs(&mut self, sides: impl IntoIterator<Item = (Term, Term)>) -> Result<Vec<Pair>, Unknown> {
        sides.into_iter().map(|(lhs, rhs)| Ok(Pair::new(self.tree(lhs)?, self.tree(rhs)?))).collect()
    }

    pub fn term(&self, tree: &[Node]) -> Term {
        let (mut terms, mut built) = (self.terms.borrow_mut(), vec![]);
        for node in tree.iter().rev() {
            let args = Vec::from_iter(built.drain(built.len() - node.arity as usize..).rev());
            built.push(
                node.as_var().map_or_else(|| self.heads.apply(&mut terms, node.head, &args), Term::var),
            );
        }
        built[0]
    }

    pub fn show(&self, tree: &[Node]) -> String {
        let term = self.term(tree);
        self.terms.borrow().display(term).as_operand(699).to_string()
    }

    /// A symbol's name, with its arity if it has arguments.
    pub fn name(&self, head: usize) -> String {
        self.heads.describe(&self.terms.borrow(), head as u32)
    }

    /// A symbol applied to variables.
    pub fn show_call(&self, head: usize) -> String {
        let root = Node { head: head as u32, arity: self.arity(head) as u16, size: 1 };
        self.show(&Vec::from_iter([root].into_iter().chain((0..self.arity(head)).map(Node::var))))
    }

    /// Indented lines that show the first of some rules.
    pub fn list<'p>(&self, rules: impl IntoIterator<Item = &'p Pair>) -> Vec<String> {
        let mut rules = rules.into_iter();
        let line = |rule: &Pair| format!("    {} -> {}", self.show(&rule.lhs), self.show(&rule.rhs));
        let mut lines = Vec::from_iter(rules.by_ref().take(LISTED).map(line));
        lines.extend(Some(rules.count()).filter(|&more| more > 0).map(|more| format!("    and {more} more")));
        lines
    }
}
