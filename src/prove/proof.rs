//! Proof trees: recording them, and showing them as text or DOT.

use std::fmt::Write;

use super::heap::{Cell, Heap, check_size};
use crate::Unknown;
use crate::collections::IndexSet;
use crate::term::{Term, Terms};

#[derive(Clone, Debug, PartialEq, Eq)]
struct Step {
    goal: Term,
    premises: Vec<u32>,
}

/// The proofs that outlive backtracking: lists of goals, each with the list of its premises. List 0 is empty.
#[derive(Debug)]
pub(super) struct Steps {
    lists: Vec<Vec<(Term, u32)>>,
}

impl Default for Steps {
    fn default() -> Self {
        Self { lists: vec![vec![]] }
    }
}

impl Steps {
    pub fn clear(&mut self) {
        self.lists.truncate(1);
    }

    /// Keeps the premises that explained code has built: a list of `Goal-Premises`, or the number of a kept one.
    pub fn keep(&mut self, heap: &mut Heap, terms: &mut Terms, premises: Cell) -> Result<u32, Unknown> {
        let mut waiting = vec![];
        let root = self.number(heap.deref(premises), &mut waiting);
        while let Some((number, mut list)) = waiting.pop() {
            check_size(8 * self.lists.len())?;
            while let Some((step, rest)) = heap.uncons(terms, list) {
                let (goal, premises) = (heap.arg(terms, step, 0), heap.arg(terms, step, 1));
                let step = (heap.intern(terms, goal)?, self.number(premises, &mut waiting));
                self.lists[number as usize].push(step);
                list = rest;
            }
        }
        Ok(root)
    }

    fn number(&mut self, premises: Cell, waiting: &mut Vec<(u32, Cell)>) -> u32 {
        if !premises.is_compound() {
            return premises.as_int().unwrap_or(0) as u32;
        }
        waiting.push((self.lists.len() as u32, premises));
        self.lists.push(vec![]);
        self.lists.len() as u32 - 1
    }

    pub fn proof(&mut self, heap: &mut Heap, terms: &mut Terms, premises: Cell) -> Result<Proof, Unknown> {
        let before = self.lists.len();
        let root = self.keep(heap, terms, premises)?;
        // A goal with premises is one step wherever it is used. One without is a step in each place.
        let (mut reached, mut leaves) = (IndexSet::default(), 0..);
        let mut reach = |reached: &mut IndexSet<_>, list: u32| {
            let mut place = |premises| if premises == 0 { leaves.next() } else { None };
            let steps = self.lists[list as usize].iter();
            Vec::from_iter(
                steps
                    .map(|&(goal, premises)| reached.insert_full((goal, premises, place(premises))).0 as u32),
            )
        };
        let (roots, mut steps) = (reach(&mut reached, root), vec![]);
        while let Some(&(goal, premises, _)) = reached.get_index(steps.len()) {
            steps.push(Step { goal, premises: reach(&mut reached, premises) });
        }
        self.lists.truncate(before);
        Ok(Proof { steps, roots })
    }
}

/// How an answer was proved: each goal, with the goals of the clause that proved it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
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
