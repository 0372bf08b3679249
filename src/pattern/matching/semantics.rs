//! The ways in which children can correspond, and what each makes of a node.

use std::ops::Range;

use super::label;
use crate::collections::{HashMap, hash_of};
use crate::term::{Symbol, Term, Terms};

const MAX_GROUPS: usize = 1 << 20;

/// How the children of a pattern's node correspond to those of a tree's node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Semantics {
    /// Equal count, position by position.
    Ordered,
    /// Equal count, paired in any order.
    Onto,
    /// Each fits a different child; the tree may have spare ones.
    Into,
    /// Each fits some child, which others may share; the tree may have spare ones.
    Many,
    /// `Many` at the root and `Ordered` below, which is θ-subsumption.
    Clausal,
}

impl Semantics {
    /// Every semantics.
    pub const ALL: [Self; 5] = [Self::Ordered, Self::Onto, Self::Into, Self::Many, Self::Clausal];

    /// The name on the command line, such as `onto`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ordered => "ordered",
            Self::Onto => "onto",
            Self::Into => "into",
            Self::Many => "many",
            Self::Clausal => "clausal",
        }
    }

    /// Whether the tree's node may have children that nothing fits.
    pub(crate) fn allows_spares(self) -> bool {
        matches!(self, Self::Into | Self::Many)
    }
}

/// Equal children of one node, taken together.
#[derive(Clone, Copy, Debug)]
pub(super) struct Group {
    pub label: Term,
    pub term: Term,
    pub count: u32,
    pub arity: u32,
    /// A bit for the label of each child that is not a variable, which rules out most pairs at once.
    pub sketch: u64,
}

impl Group {
    pub fn new(terms: &Terms, term: Term, count: usize) -> Self {
        let args = terms.args(term);
        let labelled = args.iter().filter(|arg| arg.as_var().is_none());
        let sketch = labelled.fold(0, |bits, &arg| bits | 1 << (hash_of(label(terms, arg)) >> 58));
        Self { label: label(terms, term), term, count: count as u32, arity: args.len() as u32, sketch }
    }
}

/// The semantics of each label, and what has been worked out under it.
#[derive(Clone, Debug)]
pub(super) struct Shapes {
    default: Semantics,
    labels: HashMap<Term, Semantics>,
    pub groups: Vec<Group>,
    /// The part of `groups` that holds a node's children, ordered or not.
    children: HashMap<(Term, bool), Range<usize>>,
    keys: HashMap<Term, Term>,
}

impl Shapes {
    pub fn new(default: Semantics) -> Self {
        let (labels, groups, children, keys) = Default::default();
        Self { default, labels, groups, children, keys }
    }

    pub fn with_label(mut self, label: Symbol, semantics: Semantics) -> Self {
        self.labels.insert(Term::atom(label), semantics);
        Self { labels: self.labels, ..Self::new(self.default) }
    }

    /// Forgets the nodes' children once there are very many, so that a long run of matches stays small.
    pub fn trim(&mut self) {
        if self.groups.len() > MAX_GROUPS {
            self.groups.clear();
            self.children.clear();
        }
    }

    /// The semantics of all labels, if none has its own.
    pub fn uniform(&self) -> Option<Semantics> {
        self.labels.is_empty().then_some(self.default)
    }

    #[inline]
    pub fn semantics(&self, label: Term, at_root: bool) -> Semantics {
        match *self.labels.get(&label).unwrap_or(&self.default) {
            Semantics::Clausal if at_root => Semantics::Many,
            Semantics::Clausal => Semantics::Ordered,
            semantics => semantics,
        }
    }

    /// A node's children as a range of `groups`. Unordered ones are sorted by label, then by handle.
    pub fn children(&mut self, terms: &Terms, node: Term, ordered: bool) -> Range<usize> {
        let group = || {
            let (start, mut args) = (self.groups.len(), terms.args(node).to_vec());
            if !ordered {
                args.sort_unstable_by_key(|&arg| (label(terms, arg), arg));
            }
            let runs = args.chunk_by(|a, b| !ordered && a == b);
            self.groups.extend(runs.map(|run| Group::new(terms, run[0], run.len())));
            start..self.groups.len()
        };
        self.children.entry((node, ordered)).or_insert_with(group).clone()
    }

    /// The smallest tree that fits `subtree`, in a fixed order. Subtrees that one tree fits share it.
    pub fn key(&mut self, terms: &mut Terms, subtree: Term) -> Term {
        let mut keys = std::mem::take(&mut self.keys);
        let key = self.normalize(terms, subtree, &mut keys, Semantics::allows_spares);
        self.keys = keys;
        key
    }

    /// The pattern with its unordered children in a fixed order.
    pub fn sorted(&self, terms: &mut Terms, pattern: Term) -> Term {
        self.normalize(terms, pattern, &mut HashMap::default(), |_| false)
    }

    /// Sorts unordered children, and drops those under a semantics that `cut` accepts.
    fn normalize(
        &self,
        terms: &mut Terms,
        root: Term,
        done: &mut HashMap<Term, Term>,
        cut: fn(Semantics) -> bool,
    ) -> Term {
        if !root.is_compound() {
            return root;
        }
        let mut stack = vec![root];
        while let Some(&node) = stack.last() {
            if let Some((name, args)) = terms.parts(node).filter(|_| !done.contains_key(&node)) {
                let semantics = self.semantics(Term::atom(name), false);
                let (args, depth) = (if cut(semantics) { &[] } else { args }, stack.len());
                stack.extend(args.iter().filter(|arg| arg.is_compound() && !done.contains_key(arg)));
                if stack.len() > depth {
                    continue;
                }
                let mut args: Vec<_> = args.iter().map(|arg| *done.get(arg).unwrap_or(arg)).collect();
                if semantics != Semantics::Ordered {
                    args.sort_unstable();
                }
                done.insert(node, terms.compound(name, &args));
            }
            stack.pop();
        }
        done[&root]
    }
}
