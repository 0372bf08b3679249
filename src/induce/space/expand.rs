//! Expanding one block: joining it, and finding the coverage of each of its refinements.

use std::ops::ControlFlow;
use std::sync::Arc;

use smallvec::SmallVec;

use super::join::Probe;
use super::refine::Link;
use super::{
    Args, Block, Joiner, Literal, Rows, Space, Variable, compatible, constants, fingerprint, numeric,
};
use crate::collections::{HashSet, IndexSet};
use crate::induce::Limit;
use crate::induce::cover::Cover;
use crate::task::Flow;
use crate::term::Term;

/// The most constants that one literal is tried with: those true of the most positives.
const MAX_CONSTANTS: usize = 64;
/// What a literal costs extra if it raises errors, which in Prolog also abort the clauses after it.
const FAULT_SURCHARGE: f32 = 1.0;

/// What a literal costs extra if it reaches into the world of some other example, which is seldom meant.
const STRAY_SURCHARGE: f32 = 1.5;

/// A block in the search.
#[derive(Clone, Debug)]
pub(super) struct Node {
    pub block: Arc<Block>,
    pub cover: Cover,
    /// About how many rows it has for each example that it covers.
    pub fan_out: f32,
    /// Set if its last literals start a second branch from the head, which the next one must join up.
    /// It gives the first column of the branch, and of the branch's last literal.
    pub branch: Option<(u8, u8)>,
    /// Whether its last literal excludes no example.
    pub drops_none: bool,
}

impl Node {
    pub fn new(block: Arc<Block>, cover: Cover, fan_out: f32) -> Self {
        Self { block, cover, fan_out, branch: None, drops_none: false }
    }
}

#[derive(Default)]
pub(super) struct Expansion {
    /// Each refinement, with its fingerprint.
    pub children: Vec<(u64, Node)>,
    /// The fingerprints of those that cover no positive.
    pub barren: Vec<u64>,
    pub limits: Vec<Limit>,
    /// Whether the block's last literal changes nothing.
    pub redundant: bool,
}

struct Expander<'e, 'j, 'a> {
    space: &'e Space<'a>,
    joiner: &'e mut Joiner<'j, 'a>,
    node: &'e Node,
    rows: Rows,
    seen: &'e HashSet<u64>,
    out: Expansion,
}

pub(super) fn expand<'a>(
    space: &Space<'a>,
    joiner: &mut Joiner<'_, 'a>,
    node: &Node,
    seen: &HashSet<u64>,
) -> Expansion {
    let literals = node.block.literals();
    let (prefix, last) = literals.split_at(literals.len().saturating_sub(1));
    let joined = joiner.extend_all(space.rows.only(&node.cover), prefix).and_then(|before| {
        let (count, width) = (before.len(), before.width);
        let rows = joiner.extend_all(before, last)?;
        Some((space.pruning && node.drops_none && rows.len() == count && rows.repeats_from(width), rows))
    });
    let rows = match joined {
        None => return Expansion { limits: vec![Limit::Bindings], ..Expansion::default() },
        Some((true, _)) => return Expansion { redundant: true, ..Expansion::default() },
        Some((_, rows)) => rows,
    };
    let variables = space.variables(&literals);
    let own = |end: usize| if end > space.roots.len() { space.roots.len()..end } else { 1..end };
    let link = match node.branch {
        Some((first, last)) => Link(own(first.into()), last.into()..variables.len()),
        None if literals.is_empty() => Link::default(),
        None => Link(own(variables.len()), 0..0),
    };
    let mut expander = Expander { space, joiner, node, rows, seen, out: Expansion::default() };
    expander.run(&variables, &link);
    expander.out
}

impl Expander<'_, '_, '_> {
    fn run(&mut self, variables: &[Variable], link: &Link) {
        let (space, block) = (self.space, &self.node.block);
        for call in space.calls(block, variables, link, &mut self.out.limits) {
            let Literal::Call { form: id, args, negated } = &call else { continue };
            let form = &space.language.forms[*id as usize];
            self.joiner.work += 10 + 10 * args.len() as u64;
            match form.slots.iter().any(|slot| slot.flow == Flow::Constant) && !negated {
                true if form.lazy => self.try_lazy(*id, args),
                true => self.try_constants(*id, args),
                false => self.try_literal(call),
            }
        }
        if block.last().is_none() && space.shapes_head {
            self.try_heads();
        }
        for tests in numeric::candidates(self.joiner, &self.rows, &space.layout, variables, link) {
            match &tests[..] {
                [test] => self.try_literal(test.clone()),
                [lower, upper] if usize::from(block.length) + 2 <= space.max_length => {
                    self.try_interval(lower, upper)
                }
                _ => {}
            }
        }
    }

    /// Tries constants for the head's variables, and making two of them the same or different.
    fn try_heads(&mut self) {
        let language = self.space.language;
        for (slot, right) in language.head_slots.iter().zip(1..) {
            let values = self.rows.rows().map(|row| row[usize::from(right)]).filter(|_| slot.constant);
            for value in IndexSet::from_iter(values).into_iter().take(MAX_CONSTANTS) {
                self.try_literal(Literal::Equal { variable: right, value });
            }
            let earlier = language.head_slots.iter().zip(1..right);
            for (_, left) in earlier.filter(|(other, _)| compatible(other.type_id, slot.type_id)) {
                // A declared bias names every predicate that a body may call.
                for negated in [false].into_iter().chain(language.pairs.compare.then_some(true)) {
                    self.try_literal(Literal::Same { left, right, negated });
                }
            }
        }
    }

    /// The fingerprint of the block with more literals, unless that has been seen.
    fn unseen(&self, more: &[&Literal]) -> Option<u64> {
        let mut literals = self.node.block.literals();
        literals.extend_from_slice(more);
        Some(fingerprint(self.space.language, &literals, self.space.roots.len()))
            .filter(|id| !self.seen.contains(id))
    }

    fn add(&mut self, id: u64, parent: &Arc<Block>, literal: Literal, covered: Option<(Cover, f32)>) {
        let Some((cover, fan_out)) = covered else { return self.out.barren.push(id) };
        let language = self.space.language;
        let strays = match &literal {
            Literal::Call { form, args, .. }
                if args.first().and_then(|arg| arg.as_var()) >= Some(self.rows.width) =>
            {
                language.world == Some(language.forms[*form as usize].slots[0].type_id)
            }
            _ => false,
        };
        let surcharge =
            f32::from(self.joiner.faulted) * FAULT_SURCHARGE + f32::from(strays) * STRAY_SURCHARGE;
        let block = parent.with(self.space.language, literal, surcharge);
        let drops_none = cover == self.node.cover;
        self.out
            .children
            .push((id, Node { drops_none, ..Node::new(block, cover, self.rows.fan_out() * fan_out) }));
    }

    fn try_literal(&mut self, literal: Literal) {
        let Some(id) = self.unseen(&[&literal]) else { return };
        self.joiner.faulted = false;
        let twins = self.space.twins(self.node.block.mentions | literal.mask());
        let covered = self.joiner.cover(&self.rows, &literal, &self.space.layout, twins);
        self.add(id, &self.node.block, literal, covered);
    }

    fn try_interval(&mut self, lower: &Literal, upper: &Literal) {
        let Some(id) = self.unseen(&[lower, upper]) else { return };
        self.joiner.faulted = false;
        let covered = self
            .joiner
            .extend(&self.rows, lower)
            .and_then(|rows| self.joiner.cover(&rows, upper, &self.space.layout, &[]));
        self.add(id, &self.node.block.with(self.space.language, lower.clone(), 0.0), upper.clone(), covered);
    }

    /// The call with these constants in its constant slots, and its new variables numbered again.
    fn instance(&self, form: u32, args: &[Term], constants: &[Term]) -> Literal {
        let (mut constants, mut next) = (constants.iter().copied(), self.rows.width..);
        let slots = &self.space.language.forms[form as usize].slots;
        let fill = |(&arg, slot): (&Term, &super::Slot)| match arg.as_var() {
            _ if slot.flow == Flow::Constant => constants.next(),
            Some(column) if column >= self.rows.width => next.next().map(Term::var),
            _ => Some(arg),
        };
        Literal::Call { form, args: args.iter().zip(slots).filter_map(fill).collect(), negated: false }
    }

    /// The columns of the form's relation that hold constants.
    fn constant_columns(&self, form: u32) -> SmallVec<[usize; 4]> {
        let form = &self.space.language.forms[form as usize];
        let slots = (0..form.slots.len()).filter(|&at| form.slots[at].flow == Flow::Constant);
        slots.map(|at| at + usize::from(form.local)).collect()
    }

    /// Finds the coverage of every choice of constants in one pass.
    fn try_constants(&mut self, form: u32, args: &[Term]) {
        let (layout, columns) = (self.space.layout, self.constant_columns(form));
        let probe = Probe::new(self.space.language, form, args, self.rows.width);
        self.joiner.faulted = false;
        let mut found = constants::coverage(self.joiner, &self.rows, &probe, &columns, &layout);
        if found.len() > MAX_CONSTANTS {
            found.sort_by_cached_key(|choice| std::cmp::Reverse(layout.count(&choice.cover).pos));
            found.truncate(MAX_CONSTANTS);
        }
        let own = self.rows.fan_out();
        for constants::Choice { values, cover, matches } in found {
            let (counts, literal) = (layout.count(&cover), self.instance(form, args, &values));
            // A constant that is true of one positive can only memorise it.
            if let Some(id) = (counts.pos > 1).then(|| self.unseen(&[&literal])).flatten() {
                let fan_out = matches as f32 / (counts.pos + counts.against()) as f32 / own;
                self.joiner.work += 30;
                self.add(id, &self.node.block, literal, Some((cover, fan_out)));
            }
        }
    }

    /// Aleph's lazy evaluation: the predicate gets `[Positives, Negatives]` for each input, and gives constants.
    fn try_lazy(&mut self, form: u32, args: &[Term]) {
        let (layout, width, columns) = (self.space.layout, self.rows.width, self.constant_columns(form));
        let Some(terms) = self.joiner.terms_mut() else { return };
        let Some(mut row) = self.rows.rows().next().map(<[Term]>::to_vec) else { return };
        for column in args.iter().filter_map(|arg| arg.as_var()).filter(|&column| column < width) {
            let classes = [true, false].map(|positive| {
                let examples = self.rows.examples().filter(|&(bit, _)| layout.is_positive(bit) == positive);
                let values: Vec<_> = examples.flat_map(|(_, rows)| rows.map(|row| row[column])).collect();
                terms.list(&values, Term::NIL)
            });
            row[column] = terms.list(&classes, Term::NIL);
        }
        let mut choices: Vec<Args> = vec![];
        _ = self.joiner.matches(&Probe::new(self.space.language, form, args, width), &row, |fact| {
            choices.push(columns.iter().map(|&at| fact[at]).collect());
            if choices.len() < MAX_CONSTANTS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        for constants in choices {
            self.try_literal(self.instance(form, args, &constants));
        }
    }
}
