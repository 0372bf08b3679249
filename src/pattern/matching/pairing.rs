//! Which nodes of a pattern can fit which nodes of a tree, with every variable taken as a wildcard.

use std::ops::Range;

use super::assignment::Assigner;
use super::semantics::{Group, Shapes};
use super::{Semantics, label, wildcard};
use crate::Meter;
use crate::Unknown;
use crate::term::{Term, Terms};

const MAX_PAIRS: usize = 1 << 23;

/// A group of a pattern's nodes that can fit a group of a tree's nodes.
///
/// It is also an edge in its parent's bipartite graph, from a row, the pattern's group, to a column.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pair {
    pub pattern: Term,
    /// The tree's node, or its key if `pattern` is a repeated variable.
    pub key: Term,
    tree: Term,
    pub row: u32,
    pub column: u32,
    /// How many nodes the row has, how many the column can take, and how many go along this edge.
    pub demand: u32,
    pub capacity: u32,
    pub flow: u32,
    /// How many children must find a place.
    pub arity: u32,
    /// The index after the last pair below this one.
    pub end: u32,
    ordered: bool,
    /// Whether a repeated variable lies here or below, so that the search can rule the pair out.
    pub open: bool,
    pub alive: bool,
}

/// A pair whose children are being paired.
#[derive(Clone, Debug)]
struct Frame {
    pair: usize,
    semantics: Semantics,
    rows: Range<usize>,
    columns: Range<usize>,
    /// The row in hand, the columns left to try for it, and where its pairs start.
    row: usize,
    candidates: Range<usize>,
    row_start: usize,
}

impl Frame {
    fn start_row(&mut self, groups: &[Group], row: usize, row_start: usize) {
        let (label, first) = (groups[row].label, self.columns.start);
        let candidates = if self.semantics == Semantics::Ordered {
            row - self.rows.start..row - self.rows.start + 1
        } else if label.as_var().is_some() {
            0..self.columns.len()
        } else {
            let columns = &groups[self.columns.clone()];
            columns.partition_point(|c| c.label < label)..columns.partition_point(|c| c.label <= label)
        };
        (self.row, self.row_start) = (row, row_start);
        self.candidates = first + candidates.start..first + candidates.end;
    }
}

/// The pairs in pre-order, from the pair of roots. Each has a complete assignment of its children.
#[derive(Clone, Debug, Default)]
pub(super) struct Pairing {
    pub pairs: Vec<Pair>,
    pub assigner: Assigner,
    frames: Vec<Frame>,
}

/// The indices of the pairs directly below one.
pub(super) fn children(pairs: &[Pair], parent: usize) -> impl Iterator<Item = usize> {
    let within = move |index: usize| (index < pairs[parent].end as usize).then_some(index);
    std::iter::successors(within(parent + 1), move |&child| within(pairs[child].end as usize))
}

impl Pairing {
    /// Pairs a skeleton with a tree, and says whether it can fit.
    pub fn build(
        &mut self,
        terms: &mut Terms,
        shapes: &mut Shapes,
        skeleton: Term,
        tree: Term,
        meter: &Meter,
    ) -> Result<bool, Unknown> {
        self.pairs.clear();
        self.frames.clear();
        shapes.trim();
        self.enter(terms, shapes, &Group::new(terms, skeleton, 1), &Group::new(terms, tree, 1), (0, 0));
        while let Some(frame) = self.frames.last_mut() {
            meter.charge(1)?;
            if self.pairs.len() > MAX_PAIRS {
                return Err(Unknown::TooLarge("over 8 million pairs of nodes fit each other"));
            }
            if let Some(column) = frame.candidates.next() {
                let (pattern, mut tree) = (shapes.groups[frame.row], shapes.groups[column]);
                if frame.semantics == Semantics::Many {
                    tree.count = u32::MAX;
                }
                let place = (frame.row - frame.rows.start, column - frame.columns.start);
                self.enter(terms, shapes, &pattern, &tree, place);
                continue;
            }
            let (index, end) = (frame.pair, self.pairs.len());
            let placed = end > frame.row_start;
            if placed && frame.row + 1 < frame.rows.end {
                frame.start_row(&shapes.groups, frame.row + 1, end);
                continue;
            }
            self.frames.pop();
            self.pairs[index].end = end as u32;
            if placed && self.assigner.complete(&mut self.pairs, index, meter)? {
                let open = children(&self.pairs, index).any(|child| self.pairs[child].open);
                self.pairs[index].open = open;
            } else {
                self.pairs.truncate(index);
            }
        }
        Ok(!self.pairs.is_empty())
    }

    /// Adds a pair unless the nodes plainly differ, and a frame if their children need pairing.
    #[inline]
    fn enter(
        &mut self,
        terms: &mut Terms,
        shapes: &mut Shapes,
        pattern: &Group,
        tree: &Group,
        place: (usize, usize),
    ) {
        let is_variable = pattern.term.as_var().is_some();
        if !is_variable && (pattern.label != tree.label || pattern.sketch & !tree.sketch != 0) {
            return;
        }
        let semantics = shapes.semantics(pattern.label, self.pairs.is_empty());
        let counts_fit = match semantics {
            Semantics::Into => pattern.arity <= tree.arity,
            Semantics::Many => true,
            _ => pattern.arity == tree.arity,
        };
        if !is_variable && !counts_fit {
            return;
        }
        let (index, ordered) = (self.pairs.len(), semantics == Semantics::Ordered);
        let open = is_variable && pattern.term != wildcard();
        self.pairs.push(Pair {
            pattern: pattern.term,
            key: if open { shapes.key(terms, tree.term) } else { tree.term },
            tree: tree.term,
            row: place.0 as u32,
            column: place.1 as u32,
            demand: pattern.count,
            capacity: tree.count,
            flow: 0,
            arity: pattern.arity,
            end: index as u32 + 1,
            ordered,
            open,
            alive: true,
        });
        if pattern.arity > 0 && !(pattern.term == tree.term && tree.term.is_ground()) {
            let rows = shapes.children(terms, pattern.term, ordered);
            let columns = shapes.children(terms, tree.term, ordered);
            let row = rows.start;
            let mut frame =
                Frame { pair: index, semantics, rows, columns, row, candidates: 0..0, row_start: 0 };
            frame.start_row(&shapes.groups, row, index + 1);
            self.frames.push(frame);
        }
    }

    /// Each occurrence of a variable in `pattern`, with the subtree that the assignments give it.
    pub fn bindings(&self, terms: &Terms, pattern: Term, skeleton: Term) -> Vec<(usize, Term)> {
        let mut bindings = vec![];
        let mut stack = vec![((pattern, skeleton), 0)];
        while let Some(((pattern, skeleton), index)) = stack.pop() {
            bindings.extend(pattern.as_var().map(|variable| (variable, self.pairs[index].tree)));
            let args = terms.args(pattern).iter().copied().zip(terms.args(skeleton).iter().copied());
            let mut args: Vec<_> = args.collect();
            if !self.pairs[index].ordered {
                args.sort_by_key(|&(_, skeleton)| (label(terms, skeleton), skeleton));
            }
            let places = children(&self.pairs, index)
                .flat_map(|child| std::iter::repeat_n(child, self.pairs[child].flow as usize));
            stack.extend(args.into_iter().zip(places).filter(|((arg, _), _)| !arg.is_ground()));
        }
        bindings
    }
}
