//! The budget of a search, and the passage between terms and trees.

use std::cell::{Cell, RefCell};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::tree::seal;
use super::{MAX_SIZE, Node, Pair, Tree};
use crate::Interrupt;
use crate::rewrite::Budget;
use crate::rewrite::head::Heads;
use crate::term::{Term, Terms};

/// The steps that a budget gains for each node of the input, so that large, easy systems are settled.
const STEPS_PER_NODE: u64 = 400;

/// The most rules that a reason lists at one place.
const LISTED: usize = 30;

/// A search ran out of steps or time, or met a term over [`MAX_SIZE`]. Nothing follows from that.
#[derive(Clone, Copy, Debug)]
pub struct Spent;

/// What a search found, if it found anything.
pub type Search<T> = Result<Option<T>, Spent>;

pub struct Context<'a> {
    terms: RefCell<&'a mut Terms>,
    heads: Heads,
    budget: Budget,
    used: Cell<u64>,
    /// The value of `used` at which the innermost attempt fails.
    limit: Cell<u64>,
    interrupt: Cell<Option<Interrupt>>,
    random: RefCell<Xoshiro256PlusPlus>,
}

impl<'a> Context<'a> {
    pub fn new(terms: &'a mut Terms, budget: &Budget) -> Self {
        let (heads, used) = Default::default();
        let interrupt = budget.deadline.check().err().into();
        let random = Xoshiro256PlusPlus::seed_from_u64(budget.seed).into();
        let (terms, limit, budget) = (terms.into(), budget.steps.into(), budget.clone());
        Self { terms, heads, budget, used, limit, interrupt, random }
    }

    /// Counts work. A step is meant to take a few nanoseconds.
    #[inline]
    pub fn spend(&self, steps: usize) -> Result<(), Spent> {
        let before = self.used.get();
        if steps as u64 > self.limit.get().saturating_sub(before) {
            return Err(Spent);
        }
        self.used.set(before + steps as u64);
        if (before ^ self.used.get()) >> 16 != 0 {
            self.interrupt.set(self.budget.deadline.check().err());
        }
        self.interrupt.get().map_or(Ok(()), |_| Err(Spent))
    }

    pub fn used(&self) -> u64 {
        self.used.get()
    }

    pub fn left(&self) -> u64 {
        self.limit.get().saturating_sub(self.used.get())
    }

    pub fn interrupt(&self) -> Option<Interrupt> {
        self.interrupt.get()
    }

    /// Runs a search on at most `percent` of the steps that are left.
    pub fn attempt<T>(&self, percent: u64, search: impl FnOnce() -> Search<T>) -> Option<T> {
        self.within(self.left() / 100 * percent, search)
    }

    /// Runs a search on at most so many steps.
    pub fn within<T>(&self, steps: u64, search: impl FnOnce() -> Search<T>) -> Option<T> {
        let outer = self.limit.replace(self.used() + steps.min(self.left()));
        let found = search();
        self.limit.set(outer);
        found.ok().flatten()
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

    pub fn tree(&mut self, term: Term) -> Result<Tree, Spent> {
        let terms = self.terms.get_mut();
        let node = |term: Term| match term.as_var() {
            Some(number) => Node::var(number),
            None => {
                Node { head: self.heads.number(terms, term), arity: terms.args(term).len() as u16, size: 1 }
            }
        };
        let tree = seal(terms.subterms(term).take(MAX_SIZE + 1).map(node).collect())?;
        self.limit.set(self.limit.get().saturating_add(STEPS_PER_NODE * tree.len() as u64));
        Ok(tree)
    }

    pub fn pairs(&mut self, sides: impl IntoIterator<Item = (Term, Term)>) -> Result<Vec<Pair>, Spent> {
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
