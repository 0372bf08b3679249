//! The refinement operator: which calls may extend a block.

use std::ops::Range;
use std::sync::OnceLock;

use smallvec::SmallVec;

use super::block::ANONYMOUS;
use super::language::{ANY, Form, MAX_WIDTH, Type, WIDE_TABLE};
use super::{Args, Block, Language, Literal, Rows, Variable, compatible};
use crate::collections::{HashMap, HashSet};
use crate::induce::Limit;
use crate::induce::cover::Layout;
use crate::task::Flow;
use crate::term::Term;

/// A look-up that gives more rows than this is better reached from its other end.
const WIDE_FAN_OUT: usize = 12;
/// The most ways to fill one form that are tried at a time. Only very wide tables have more.
const MAX_FILLINGS: usize = 400;

/// A set of blocks to search: the head's variables, their values in each example, and the limits.
pub(crate) struct Space<'a> {
    pub language: &'a Language,
    /// The context and the head's variables.
    pub roots: Vec<Variable>,
    pub rows: Rows,
    pub layout: Layout,
    /// Whether the roots are the head's slots, which may become constants or each other.
    pub shapes_head: bool,
    pub max_length: usize,
    pub max_width: usize,
    /// Whether to skip a block whose last literal changes nothing.
    pub pruning: bool,
    /// Pairs of types that some literal can link, if a variable of the first is supplied from the head.
    bridges: HashSet<(Type, Type)>,
    /// For each subset of the head's variables, if they are few, the result of [`Self::twins`].
    twins: Vec<OnceLock<Vec<u32>>>,
}

/// The variables that the next literal must join: at least one from each range that is not empty.
#[derive(Clone, Debug, Default)]
pub(super) struct Link(pub Range<usize>, pub Range<usize>);

impl Link {
    pub fn holds(&self, columns: &[usize]) -> bool {
        [&self.0, &self.1]
            .iter()
            .all(|range| range.is_empty() || columns.iter().any(|column| range.contains(column)))
    }
}

impl<'a> Space<'a> {
    pub fn new(language: &'a Language, roots: Vec<Variable>, rows: Rows, layout: Layout) -> Self {
        const MAX_LENGTH: usize = 12;
        let mut bridges = HashSet::default();
        for form in &language.forms {
            let joins = |slot: &super::Slot| {
                slot.flow != Flow::Constant && !(slot.attribute && form.slots.len() > WIDE_TABLE)
            };
            let variables = || form.slots.iter().enumerate().filter(|(_, slot)| joins(slot));
            for (at, old) in variables() {
                let fan_out =
                    || form.table.as_ref().map(|table| table.crowding(at + usize::from(form.local)));
                for (_, fed) in variables().filter(|&(other, _)| other != at) {
                    let needed = match fed.flow {
                        Flow::In => old.flow == Flow::In || fan_out() != Some(1),
                        _ => fed.flow == Flow::Any && fan_out().is_none_or(|rows| rows > WIDE_FAN_OUT),
                    };
                    bridges.extend(needed.then_some((fed.type_id, old.type_id)));
                }
            }
        }
        let max_length = language.limits.max_body.unwrap_or(MAX_LENGTH).min(MAX_LENGTH);
        let max_width = language.limits.max_vars.map_or(MAX_WIDTH, |most| MAX_WIDTH.min(most + 1));
        let twins =
            (0..if roots.len() <= 7 { 1 << (roots.len() - 1) } else { 0 }).map(|_| OnceLock::new()).collect();
        Self {
            twins,
            language,
            roots,
            rows,
            layout,
            shapes_head: false,
            max_length,
            max_width,
            pruning: true,
            bridges,
        }
    }

    /// The block's variables, by column.
    pub fn variables(&self, literals: &[&Literal]) -> Vec<Variable> {
        let mut variables = self.roots.clone();
        literals.iter().for_each(|literal| self.language.add_variables(literal, &mut variables));
        variables
    }

    /// For each example, the first that has the same values in these columns. A block that uses no other
    /// head variables is true of both or of neither.
    pub(super) fn twins(&self, columns: u64) -> &[u32] {
        let Some(twins) = self.twins.get((columns >> 1) as usize & self.twins.len().wrapping_sub(1)) else {
            return &[];
        };
        twins.get_or_init(|| {
            let columns = columns | u64::from(self.language.forms.iter().any(|form| form.local));
            let (mut firsts, mut twins) = (HashMap::default(), vec![0; self.layout.words * 64]);
            for ((bit, _), row) in self.rows.examples().zip(self.rows.rows()) {
                let key = Args::from_iter(
                    (0..row.len()).filter(|column| columns >> column & 1 == 1).map(|column| row[column]),
                );
                twins[bit] = *firsts.entry(key).or_insert(bit as u32);
            }
            twins
        })
    }

    pub(super) fn has_bridges(&self) -> bool {
        !self.bridges.is_empty() || self.language.pairs.compare || self.language.pairs.factor > 0
    }

    /// Whether a literal could link a variable of `fed` to one of `old`, and in no more direct way.
    pub(super) fn can_bridge(&self, fed: &[Variable], old: &[Variable]) -> bool {
        let numeric = self.language.pairs.compare || self.language.pairs.factor > 0;
        fed.iter().any(|fed| {
            old.iter().any(|old| {
                let comparable =
                    numeric && fed.sides.any() && old.sides.any() && compatible(fed.type_id, old.type_id);
                let fits = |&(a, b): &(Type, Type)| compatible(a, fed.type_id) && compatible(b, old.type_id);
                let exact = |a| [old.type_id, ANY].iter().any(|&b| self.bridges.contains(&(a, b)));
                let untyped = fed.type_id == ANY || old.type_id == ANY;
                comparable
                    || if untyped { self.bridges.iter().any(fits) } else { exact(fed.type_id) || exact(ANY) }
            })
        })
    }

    /// The calls that may come next, with a new variable wherever a constant is to go.
    pub(super) fn calls(
        &self,
        block: &Block,
        variables: &[Variable],
        link: &Link,
        hit: &mut Vec<Limit>,
    ) -> Vec<Literal> {
        let literals = block.literals();
        let mut calls = vec![];
        for (id, form) in self.language.forms.iter().enumerate() {
            for args in fillings(form, variables) {
                let old = |arg: &Term| arg.as_var().filter(|&column| column < variables.len());
                let used: SmallVec<[usize; 6]> = args.iter().filter_map(old).collect();
                if !link.holds(&used)
                    || used.is_empty() && !form.local
                    || !self.within_recall(form, &args, &literals)
                {
                    continue;
                }
                let constants = form.slots.iter().filter(|slot| slot.flow == Flow::Constant).count();
                let new = args.len() - used.len() - constants;
                if self.language.negation && constants == 0 && block.length > 0 {
                    let args =
                        args.iter().map(|arg| old(arg).map_or(Term::var(ANONYMOUS), Term::var)).collect();
                    calls.push(Literal::Call { form: id as u32, args, negated: true });
                }
                let depth = depth(form, &args, variables);
                let limit = if variables.len() + new > self.max_width {
                    Limit::Variables
                } else if new > 0
                    && self.language.limits.max_depth.is_some_and(|most| usize::from(depth) > most)
                {
                    Limit::Depth
                } else {
                    calls.push(Literal::Call { form: id as u32, args, negated: false });
                    continue;
                };
                limit.add_to(hit);
            }
        }
        calls
    }

    /// Whether the last `count` literals could each have followed those before it.
    pub(super) fn obeys_recall(&self, literals: &[&Literal], count: usize) -> bool {
        (literals.len() - count..literals.len()).all(|at| match literals[at] {
            Literal::Call { form, args, .. } => {
                self.within_recall(&self.language.forms[*form as usize], args, &literals[..at])
            }
            _ => false,
        })
    }

    /// Whether the call is new to the block, and its form has not been used up on these inputs.
    fn within_recall(&self, form: &Form, args: &[Term], literals: &[&Literal]) -> bool {
        let mut earlier = literals.iter().filter_map(|literal| match literal {
            Literal::Call { form: id, args, .. }
                if self.language.forms[*id as usize].template == form.template =>
            {
                Some(args)
            }
            _ => None,
        });
        let same_inputs = |other: &&Args| {
            (0..args.len()).all(|at| form.slots[at].flow != Flow::In || other[at] == args[at])
        };
        form.recall.is_none_or(|most| earlier.clone().filter(same_inputs).count() < most)
            && earlier.all(|other| other[..] != *args)
    }
}

impl Language {
    /// Appends the variables that a literal introduces.
    pub fn add_variables(&self, literal: &Literal, variables: &mut Vec<Variable>) {
        let Literal::Call { form, args, negated: false } = literal else { return };
        let form = &self.forms[*form as usize];
        let depth = depth(form, args, variables);
        for (arg, slot) in args.iter().zip(&form.slots) {
            if arg.as_var() == Some(variables.len()) {
                variables.push(Variable { type_id: slot.type_id, depth, sides: slot.sides });
            }
        }
    }
}

/// The depth of a call's new variables: one past its deepest input or, with no directions, its nearest link.
fn depth(form: &Form, args: &[Term], variables: &[Variable]) -> u8 {
    let known = || {
        args.iter()
            .zip(&form.slots)
            .filter_map(|(arg, slot)| Some((variables.get(arg.as_var()?)?.depth, slot.flow)))
    };
    let deepest_input = known().filter(|&(_, flow)| flow == Flow::In).map(|(depth, _)| depth).max();
    1 + deepest_input.or(known().map(|(depth, _)| depth).min()).unwrap_or(0)
}

/// The ways to fill a form's slots with old and new variables.
pub(crate) fn fillings(form: &Form, variables: &[Variable]) -> Vec<Args> {
    let wide = form.slots.len() > WIDE_TABLE;
    let inputs = form.slots.iter().filter(|slot| slot.flow == Flow::In).count();
    // Rows of a wide table that merely share an attribute are many, and have little to do with each other.
    let last_key = form.slots.iter().rposition(|slot| !slot.attribute).filter(|_| wide);
    let fitting = |slot: &super::Slot| {
        let fits = |&column: &usize| compatible(slot.type_id, variables[column].type_id);
        (1..variables.len()).filter(fits).filter(|_| slot.flow != Flow::Constant).map(Term::var).collect()
    };
    let fitting: SmallVec<[Args; 4]> = form.slots.iter().map(fitting).collect();
    let open = fitting.iter().filter(|columns| !columns.is_empty()).count();
    let mut filler = Filler { form, fitting: &fitting, last_key, args: Args::new(), found: vec![] };
    // One more old variable at a time, so that the limit cuts the least plain fillings.
    for old in inputs..=if wide { inputs.max(1) + 1 } else { form.slots.len() } {
        filler.fill(old, (inputs, open), variables.len(), false);
    }
    filler.found
}

struct Filler<'a> {
    form: &'a Form,
    /// The old variables that may stand in each slot.
    fitting: &'a [Args],
    /// If a key must hold an old variable, the last slot that is one.
    last_key: Option<usize>,
    args: Args,
    found: Vec<Args>,
}

impl Filler<'_> {
    /// Fills the remaining slots with exactly `old` old variables, and new ones from column `width` on.
    /// Of those slots, `inputs` must have an old variable, and `open` may.
    fn fill(&mut self, old: usize, (inputs, open): (usize, usize), width: usize, keyed: bool) {
        let at = self.args.len();
        let unkeyed = !keyed && self.last_key.is_some_and(|last| at > last);
        if !(inputs..=open).contains(&old) || unkeyed || self.found.len() == MAX_FILLINGS {
            return;
        }
        let Some(slot) = self.form.slots.get(at) else { return self.found.push(self.args.clone()) };
        let fitting = &self.fitting[at];
        let rest = (inputs - usize::from(slot.flow == Flow::In), open - usize::from(!fitting.is_empty()));
        self.args.push(Term::var(width));
        if slot.flow != Flow::In {
            self.fill(old, rest, width + 1, keyed);
        }
        for &variable in fitting.iter().filter(|_| old > 0) {
            self.args[at] = variable;
            self.fill(old - 1, rest, width, keyed || !slot.attribute);
        }
        self.args.pop();
    }
}
