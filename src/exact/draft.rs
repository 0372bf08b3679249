//! A pattern that can be edited in place.

use std::ops::{Index, IndexMut};

use crate::pattern::label;
use crate::term::{Term, Terms, Unfolded};

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub label: Term,
    pub parent: usize,
    pub children: Vec<usize>,
    /// A hidden node, and all below it, is no part of the pattern.
    pub hidden: bool,
}

/// Nodes by number. The root is node 0, and is its own parent.
#[derive(Clone, Debug)]
pub(super) struct Draft {
    nodes: Vec<Node>,
    variables: usize,
}

impl Draft {
    /// Numbers the nodes of `tree` in pre-order.
    pub fn new(terms: &Terms, tree: Term) -> Self {
        let mut draft = Self { nodes: vec![], variables: terms.variable_bound(tree) };
        let mut stack = vec![(tree, 0)];
        while let Some((term, parent)) = stack.pop() {
            let node = draft.add(parent, label(terms, term));
            stack.extend(terms.args(term).iter().rev().map(|&child| (child, node)));
        }
        draft
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Adds a leaf as the last child of `parent`.
    pub fn add(&mut self, parent: usize, label: Term) -> usize {
        let node = self.nodes.len();
        if let Some(parent) = self.nodes.get_mut(parent) {
            parent.children.push(node);
        }
        self.nodes.push(Node { label, parent, children: vec![], hidden: false });
        node
    }

    /// Takes back the nodes that were added since the draft had `len`.
    pub fn truncate(&mut self, len: usize) {
        while self.nodes.len() > len
            && let Some(Node { parent, .. }) = self.nodes.pop()
        {
            self.nodes[parent].children.pop();
        }
    }

    /// Hides `nodes`, but for those in `except`.
    pub fn hide(&mut self, nodes: &[usize], except: &[usize]) {
        nodes.iter().for_each(|&node| self.nodes[node].hidden = true);
        except.iter().for_each(|&node| self.nodes[node].hidden = false);
    }

    pub fn new_variable(&mut self) -> Term {
        self.variables += 1;
        Term::var(self.variables - 1)
    }

    /// The pattern as it stands. A node whose label is now a variable has no children.
    pub fn to_term(&self, terms: &mut Terms) -> Term {
        terms.unfold(0, |_, node, children| {
            let Node { label, children: own, .. } = &self.nodes[node];
            let Some(name) = label.as_atom() else { return Unfolded::Leaf(*label) };
            children.extend(own.iter().filter(|&&child| !self.nodes[child].hidden));
            Unfolded::Node(name)
        })
    }
}

impl Index<usize> for Draft {
    type Output = Node;

    fn index(&self, node: usize) -> &Node {
        &self.nodes[node]
    }
}

impl IndexMut<usize> for Draft {
    fn index_mut(&mut self, node: usize) -> &mut Node {
        &mut self.nodes[node]
    }
}
