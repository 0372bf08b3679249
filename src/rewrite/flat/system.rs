//! Rules as trees: rewriting with them, and their critical pairs.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::tree::{Bindings, MAX_SIZE, TOO_LARGE};
use super::unify::Unifier;
use super::{Context, Index, Node, Search, Tree, at, is_linear, matching, renumber, replace};
use crate::Unknown;

/// A rule or an equation, with its variables numbered in order of appearance.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Pair {
    pub lhs: Tree,
    pub rhs: Tree,
    pub variables: usize,
}

impl Pair {
    pub fn new(mut lhs: Tree, mut rhs: Tree) -> Self {
        let variables = renumber([&mut lhs, &mut rhs]);
        Self { lhs, rhs, variables }
    }

    pub fn reversed(&self) -> Self {
        Self::new(self.rhs.clone(), self.lhs.clone())
    }

    pub fn size(&self) -> usize {
        self.lhs.len() + self.rhs.len()
    }

    /// Whether the left side is no variable, and holds all the variables.
    pub fn is_rule(&self) -> bool {
        let bound = self.lhs.iter().filter_map(|node| node.as_var()).max().map_or(0, |last| last + 1);
        !self.lhs[0].is_var() && bound == self.variables
    }

    /// The critical pair that `inner` makes at a position of this rule's left side, if it overlaps there.
    pub fn overlap(&self, cx: &Context, position: usize, inner: &Self) -> Search<[Tree; 3]> {
        let shift = self.variables;
        let Some(unifier) = Unifier::of(cx, (at(&self.lhs, position), 0), (&inner.lhs, shift))? else {
            return Ok(None);
        };
        let left = unifier.graft(cx, &self.lhs, position, (&inner.rhs, shift))?;
        Ok(Some([unifier.apply(cx, &[(&self.lhs, 0)])?, left, unifier.apply(cx, &[(&self.rhs, 0)])?]))
    }
}

/// Two steps from one term that overlap: `left <- peak -> right`.
#[derive(Clone, Debug)]
pub struct CriticalPair {
    pub peak: Tree,
    pub left: Tree,
    pub right: Tree,
    /// The rule that gives `left`.
    pub inner: usize,
    /// The rule that gives `right`, at the root.
    pub outer: usize,
    /// Whether the inner rule applies at the root too.
    pub overlay: bool,
}

/// Indexed rules. To rewrite with them, each must [be a rule](Pair::is_rule).
#[derive(Clone, Debug)]
pub struct System {
    pub rules: Vec<Pair>,
    pub index: Index,
    /// Whether normalising takes only the steps that make a term shorter, or as long and earlier in a dictionary.
    /// Then any rules terminate, and commutativity sorts.
    pub ordered: bool,
}

impl System {
    pub fn new(rules: Vec<Pair>) -> Self {
        Self { index: Index::new(rules.iter().map(|rule| &rule.lhs[..])), rules, ordered: false }
    }

    /// [`Self::new`], paid for.
    pub fn build(cx: &Context, rules: impl IntoIterator<Item = Pair>) -> Result<Self, Unknown> {
        let rules = Vec::from_iter(rules);
        cx.spend(rules.iter().map(|rule| 20 + 3 * rule.size()).sum())?;
        Ok(Self::new(rules))
    }

    pub fn is_left_linear(&self) -> bool {
        self.rules.iter().all(|rule| is_linear(&rule.lhs))
    }

    /// Some rule that applies at the root of `term`.
    #[inline]
    fn redex(&self, cx: &Context, term: &[Node]) -> Search<(&Pair, Bindings)> {
        if self.ordered {
            return self.steepest_descent(cx, term);
        }
        self.index.matches(cx, term, |rule| {
            Ok(matching(&self.rules[rule].lhs, term).map(|bindings| (&self.rules[rule], bindings)))
        })
    }

    /// The rule whose step at the root gives the least term, if that is less than `term`.
    #[cold]
    fn steepest_descent(&self, cx: &Context, term: &[Node]) -> Search<(&Pair, Bindings)> {
        let (mut length, mut best) = (term.len(), None::<(&Pair, Bindings)>);
        self.index.matches(cx, term, |rule| {
            let rule = &self.rules[rule];
            let Some(bindings) = matching(&rule.lhs, term) else { return Ok(None::<()>) };
            // Reducts mostly differ early, so they are compared without being built. Later symbols count as
            // less, so that leaves go before the operators of the equations.
            let (runs, mut read) = (bindings.runs(&rule.rhs, term), 0);
            let own = runs.clone().map(<[Node]>::len).sum::<usize>();
            let heads = runs.flatten().map(|node| Reverse(node.head)).inspect(|_| read += 1);
            let order = own.cmp(&length).then_with(|| match &best {
                Some((rule, least)) => {
                    heads.cmp(least.runs(&rule.rhs, term).flatten().map(|node| Reverse(node.head)))
                }
                None => heads.cmp(term.iter().map(|node| Reverse(node.head))),
            });
            cx.spend(10 + rule.rhs.len() + read)?;
            if order.is_lt() {
                (length, best) = (own, Some((rule, bindings)));
            }
            Ok(None)
        })?;
        Ok(best)
    }

    /// Whether a rule applies at `from` or at any later position.
    pub fn is_reducible(&self, cx: &Context, term: &[Node], from: usize) -> Result<bool, Unknown> {
        for position in from..term.len() {
            if self.redex(cx, at(term, position))?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Every result of one step, with its rule.
    pub fn reducts(&self, cx: &Context, term: &[Node]) -> Result<Vec<(usize, Tree)>, Unknown> {
        let mut reducts = vec![];
        for position in 0..term.len() {
            let subterm = at(term, position);
            self.index.matches(cx, subterm, |rule| {
                if let Some(bindings) = matching(&self.rules[rule].lhs, subterm) {
                    let reduct = replace(term, position, &bindings.apply(&self.rules[rule].rhs, subterm)?)?;
                    cx.spend(20 + 2 * reduct.len())?;
                    reducts.push((rule, reduct));
                }
                Ok(None::<()>)
            })?;
        }
        Ok(reducts)
    }

    /// Some normal form, by innermost steps.
    ///
    /// The result grows leftwards from the end of a buffer, so each new node heads a normal run of arguments.
    pub fn normalize(&self, cx: &Context, term: &[Node]) -> Result<Tree, Unknown> {
        enum Task {
            Add(Node),
            /// Moves so many nodes, which are normal, from the end of `saved`.
            Restore(usize),
        }
        cx.spend(10 + term.len())?;
        let mut tasks: SmallVec<[_; 64]> = term.iter().map(|&node| Task::Add(node)).collect();
        let mut saved: SmallVec<[Node; 64]> = SmallVec::new();
        let mut buffer = vec![Node::var(0); term.len() + 16];
        let mut start = buffer.len();
        while let Some(task) = tasks.pop() {
            let needed = if let Task::Restore(length) = task { length } else { 1 };
            if buffer.len() - start + needed > MAX_SIZE || saved.len() + tasks.len() > 16 * MAX_SIZE {
                return Err(TOO_LARGE);
            }
            if start < needed {
                let extra = buffer.len() + needed;
                buffer.splice(..0, std::iter::repeat_n(Node::var(0), extra));
                start += extra;
            }
            start -= needed;
            let Task::Add(node) = task else {
                buffer[start..][..needed].copy_from_slice(&saved[saved.len() - needed..]);
                saved.truncate(saved.len() - needed);
                continue;
            };
            let end = (0..node.arity).fold(start + 1, |next, _| next + buffer[next].size as usize);
            buffer[start] = Node { size: (end - start) as u16, ..node };
            let subterm = &buffer[start..end];
            let Some((rule, bindings)) = self.redex(cx, subterm)? else { continue };
            for &node in &rule.rhs {
                tasks.push(match node.as_var().and_then(|variable| bindings.get(variable)) {
                    Some(position) => {
                        cx.spend(2 + subterm[position].size as usize / 16)?;
                        saved.extend_from_slice(at(subterm, position));
                        Task::Restore(subterm[position].size.into())
                    }
                    None => Task::Add(node),
                });
            }
            start = end;
        }
        buffer.drain(..start);
        Ok(buffer)
    }

    /// The critical pairs in which a rule of `inner` overlaps a rule of this system, but for trivial ones.
    pub fn critical_pairs(&self, cx: &Context, inner: &Self) -> Result<Vec<CriticalPair>, Unknown> {
        let mut pairs = vec![];
        for (outer, rule) in self.rules.iter().enumerate() {
            for position in (0..rule.lhs.len()).filter(|&position| !rule.lhs[position].is_var()) {
                for other in inner.index.unifiers(cx, at(&rule.lhs, position))? {
                    if position == 0 && *rule == inner.rules[other] {
                        continue;
                    }
                    let overlap = rule.overlap(cx, position, &inner.rules[other])?;
                    if let Some(mut trees) = overlap.filter(|[_, left, right]| left != right) {
                        cx.spend(100)?;
                        renumber(&mut trees);
                        let [peak, left, right] = trees;
                        pairs.push(CriticalPair {
                            peak,
                            left,
                            right,
                            inner: other,
                            outer,
                            overlay: position == 0,
                        });
                    }
                }
            }
        }
        Ok(pairs)
    }
}
