//! Proof trees: recording them, and showing them as text or DOT.

use std::fmt::Write;

use super::Halt;
use super::bindings::{Bindings, Cell};
use crate::collections::IndexSet;
use crate::term::{Term, Terms};

/// The parent of the query's own goals.
pub(super) const ROOT: u32 = u32::MAX;
/// The parent of goals that a proof leaves out: those inside negations and the library.
pub(super) const HIDDEN: u32 = u32::MAX - 1;

#[derive(Debug)]
struct Entry {
    goal: Cell,
    parent: u32,
    /// The step that proves a tabled answer.
    kept: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Step {
    goal: Term,
    premises: Vec<u32>,
}

/// The goals on the current branch of the search, and the proofs that must outlive backtracking.
#[derive(Debug, Default)]
pub(super) struct Log {
    pub enabled: bool,
    entries: Vec<Entry>,
    kept: Vec<Step>,
}

impl Log {
    #[inline]
    pub fn len(&self) -> u32 {
        self.entries.len() as u32
    }

    #[inline]
    pub fn truncate(&mut self, length: u32) {
        self.entries.truncate(length as usize);
    }

    /// Notes a goal, and returns the parent for the goals that prove it.
    #[inline]
    pub fn record(&mut self, goal: Cell, parent: u32, kept: Option<u32>) -> u32 {
        if !self.enabled || parent == HIDDEN {
            return HIDDEN;
        }
        self.entries.push(Entry { goal, parent, kept });
        self.len() - 1
    }

    /// Turns the entries from `start` on into steps, and returns those that have no parent among them.
    pub fn keep(&mut self, terms: &mut Terms, bindings: &mut Bindings, start: u32) -> Result<Vec<u32>, Halt> {
        let (mut roots, mut steps) = (vec![], vec![]);
        for entry in &self.entries[start as usize..] {
            let step = entry.kept.unwrap_or(self.kept.len() as u32);
            if entry.kept.is_none() {
                self.kept.push(Step { goal: bindings.snapshot(terms, entry.goal)?, premises: vec![] });
            }
            match steps.get(entry.parent.wrapping_sub(start) as usize) {
                Some(&parent) => self.kept[parent as usize].premises.push(step),
                None => roots.push(step),
            }
            steps.push(step);
        }
        Ok(roots)
    }

    pub fn proof(&mut self, terms: &mut Terms, bindings: &mut Bindings) -> Result<Proof, Halt> {
        let before = self.kept.len();
        let roots = self.keep(terms, bindings, 0)?;
        let mut reached = IndexSet::default();
        let roots = roots.into_iter().map(|root| reached.insert_full(root).0 as u32).collect();
        let mut steps = vec![];
        while let Some(&step) = reached.get_index(steps.len()) {
            let Step { goal, premises } = &self.kept[step as usize];
            let premises = premises.iter().map(|&premise| reached.insert_full(premise).0 as u32).collect();
            steps.push(Step { goal: *goal, premises });
        }
        self.kept.truncate(before);
        Ok(Proof { steps, roots })
    }
}

/// How an answer was proved: each goal, with the goals of the clause that proved it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    steps: Vec<Step>,
    roots: Vec<u32>,
}

impl Proof {
    /// Each goal with its depth, parents first. A proof that is used twice is spelt out once.
    pub fn goals(&self) -> Vec<(usize, Term)> {
        let mut seen = vec![false; self.steps.len()];
        let mut stack: Vec<_> = self.roots.iter().rev().map(|&root| (0, root as usize)).collect();
        let mut goals = vec![];
        while let Some((depth, step)) = stack.pop() {
            goals.push((depth, self.steps[step].goal));
            if !std::mem::replace(&mut seen[step], true) {
                stack.extend(
                    self.steps[step].premises.iter().rev().map(|&premise| (depth + 1, premise as usize)),
                );
            }
        }
        goals
    }

    /// The tree as Prolog comments, a goal a line, indented by depth up to 40 levels.
    pub fn to_text(&self, terms: &Terms) -> String {
        let line =
            |(depth, goal): (usize, Term)| format!("% {}{}", "  ".repeat(depth.min(40)), terms.display(goal));
        self.goals().into_iter().map(line).collect::<Vec<_>>().join("\n")
    }

    /// The tree in Graphviz's DOT language.
    pub fn to_dot(&self, terms: &Terms) -> String {
        let mut dot = String::from("digraph proof {\n  node [shape=box];\n");
        for (index, step) in self.steps.iter().enumerate() {
            let label = terms.display(step.goal).dot_label();
            _ = writeln!(dot, "  {index} [label=\"{label}\"];");
            step.premises.iter().for_each(|premise| _ = writeln!(dot, "  {index} -> {premise};"));
        }
        dot + "}"
    }
}
