//! Drawing patterns with Graphviz.

use super::label;
use crate::term::{Term, Terms};

/// A forest in Graphviz's DOT language, with its trees side by side and its variables in boxes.
///
/// ```
/// let mut terms = hornwood::term::Terms::new();
/// let pattern = terms.parse("f(X)")?;
/// assert!(hornwood::pattern::dot(&terms, &[pattern]).contains("1 [label=\"A\", shape=box]\n  0 -> 1"));
/// # Ok::<(), hornwood::syntax::Diagnostics>(())
/// ```
pub fn dot(terms: &Terms, forest: &[Term]) -> String {
    let mut text = String::from("digraph {\n  ordering=out\n  edge [arrowhead=none]\n");
    let mut stack: Vec<_> = forest.iter().rev().map(|&root| (root, None)).collect();
    let mut id = 0;
    while let Some((node, parent)) = stack.pop() {
        let name = terms.display(label(terms, node)).dot_label();
        let shape = if node.as_var().is_some() { "box" } else { "plaintext" };
        text += &format!("  {id} [label=\"{name}\", shape={shape}]\n");
        text.extend(parent.map(|parent: usize| format!("  {parent} -> {id}\n")));
        stack.extend(terms.args(node).iter().rev().map(|&child| (child, Some(id))));
        id += 1;
    }
    text + "}\n"
}
