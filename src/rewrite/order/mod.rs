//! Reduction orders whose precedence is decided only as far as some rules need.

mod kbo;
mod lpo;
mod precedence;

use std::cmp::Reverse;

use self::precedence::{Precedence, Truth};
use super::flat::{Context, Node, Pair, Search};
use crate::Unknown;

/// A lexicographic path order, or with weights a Knuth–Bendix order.
#[derive(Clone, Debug)]
pub(super) struct Order {
    precedence: Precedence,
    weights: Option<Vec<u64>>,
}

/// How a bounded search for a precedence ended.
enum Outcome {
    Found(Order),
    Impossible,
    GaveUp,
}

impl Order {
    fn compare(&self, cx: &Context, left: &[Node], right: &[Node]) -> Result<Truth, Unknown> {
        match &self.weights {
            None => lpo::greater(cx, &self.precedence, left, right),
            Some(weights) => kbo::greater(cx, &self.precedence, weights, left, right),
        }
    }

    /// The path order with this precedence, from the highest symbol down, or the Knuth–Bendix order in which
    /// every symbol weighs one.
    pub fn ranked(ranking: &[usize], weighted: bool) -> Self {
        Self { precedence: Precedence::total(ranking), weights: weighted.then(|| vec![1; ranking.len()]) }
    }

    /// Makes this order orient a rule, if it can be extended to, and says whether it does.
    pub fn orient(&mut self, cx: &Context, rule: &Pair) -> Result<bool, Unknown> {
        Ok(match self.compare(cx, &rule.lhs, &rule.rhs)? {
            Truth::True => true,
            Truth::False => false,
            Truth::Open(_) => {
                self.extended(cx, std::slice::from_ref(rule))?.map(|order| *self = order).is_some()
            }
        })
    }

    pub fn is_weighted(&self) -> bool {
        self.weights.is_some()
    }

    /// Puts a symbol above all those that are not yet above it.
    pub fn promote(&mut self, cx: &Context, symbol: usize) -> Result<(), Unknown> {
        for other in (0..cx.symbols()).filter(|&other| other != symbol) {
            if let Truth::Open(choice) = self.precedence.above(symbol as u32, other as u32) {
                cx.spend(cx.symbols())?;
                self.precedence.decide(choice, true);
            }
        }
        Ok(())
    }

    /// An extension of this order that orients all the rules, if there is one.
    pub fn extended(&self, cx: &Context, rules: &[Pair]) -> Search<Self> {
        self.search(cx, rules, &mut vec![0; rules.len()])
    }

    /// Backtracks over the precedence, counting each rule's failures. Restarts take the worst rules first.
    fn search(&self, cx: &Context, rules: &[Pair], failures: &mut [usize]) -> Search<Self> {
        let mut queue = Vec::from_iter(0..rules.len());
        let mut patience = 8;
        loop {
            match self.backtrack(cx, rules, &queue, failures, patience)? {
                Outcome::Found(order) => return Ok(Some(order)),
                Outcome::Impossible => return Ok(None),
                Outcome::GaveUp => patience += patience / 2,
            }
            cx.spend(4 * rules.len())?;
            queue.sort_by_key(|&rule| Reverse(failures[rule]));
        }
    }

    fn backtrack(
        &self,
        cx: &Context,
        rules: &[Pair],
        queue: &[usize],
        failures: &mut [usize],
        mut patience: usize,
    ) -> Result<Outcome, Unknown> {
        cx.spend(self.precedence.cost())?;
        let mut open = vec![(self.clone(), 0)];
        while let Some((mut order, done)) = open.pop() {
            let Some(&rule) = queue.get(done) else { return Ok(Outcome::Found(order)) };
            match order.compare(cx, &rules[rule].lhs, &rules[rule].rhs)? {
                Truth::True => open.push((order, done + 1)),
                Truth::False if patience == 0 => return Ok(Outcome::GaveUp),
                Truth::False => (failures[rule], patience) = (failures[rule] + 1, patience - 1),
                Truth::Open(choice) => {
                    cx.spend(order.precedence.cost())?;
                    let mut other = order.clone();
                    order.precedence.decide(choice, true);
                    other.precedence.decide(choice, false);
                    open.extend([(other, done), (order, done)]);
                }
            }
        }
        Ok(Outcome::Impossible)
    }

    /// The order's name and parameters, after some opening words.
    pub fn describe(&self, cx: &Context, opening: &str) -> Vec<String> {
        let mut lines = match &self.weights {
            None => vec![format!("{opening} the lexicographic path order (LPO) with")],
            Some(weights) => {
                let special = weights.iter().enumerate().filter(|&(_, &weight)| weight != 1);
                let special =
                    String::from_iter(special.map(|(head, w)| format!("{} = {w}, ", cx.name(head))));
                let others = if special.is_empty() { "all" } else { "the others" };
                vec![
                    format!("{opening} the Knuth–Bendix order (KBO) with"),
                    format!("    weights: {special}{others} 1"),
                ]
            }
        };
        lines.extend(self.precedence.describe(cx));
        lines
    }
}
