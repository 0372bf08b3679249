//! Skeletons: the data flow of a clause, with nothing that only tests.

use std::sync::Arc;

use crate::collections::HashSet;
use crate::induce::space::{
    Args, Block, Case, Draft, Language, Literal, Rows, Variable, World, compatible, fillings, fingerprint,
};
use crate::task::Flow;
use crate::term::{Clause, Term, Terms};

/// The form of a recursive call, whose arguments are its inputs and then its outputs.
pub(super) const RECUR: u32 = u32::MAX;
/// The most literals in the body of a recursive skeleton, and of a base.
const MAX_LENGTH: usize = 6;
const MAX_BASE_LENGTH: usize = 3;
/// Sets of columns are kept as 64 bits.
const MAX_VARIABLES: usize = 62;
/// The most unfinished skeletons of one length.
const MAX_PARTIAL: usize = 4000;

/// Which of the head's slots a recursive call is given, and which it computes.
pub(super) struct Signature {
    pub inputs: Vec<usize>,
    pub outputs: Vec<usize>,
}

impl Signature {
    /// The declared one or, with no directions, a test and a function to the last argument.
    pub fn all(language: &Language) -> Vec<Self> {
        let slots = &language.head_slots;
        let split = |is_output: &dyn Fn(usize) -> bool| {
            let (outputs, inputs) = (0..slots.len()).partition(|&at| is_output(at));
            Self { inputs, outputs }
        };
        let mut all = vec![split(&|at| slots[at].flow == Flow::Out)];
        if slots.iter().all(|slot| slot.flow == Flow::Any) {
            all.insert(0, split(&|at| at + 1 == slots.len()));
        }
        all.retain(|signature| (1..=4).contains(&signature.inputs.len()) && signature.outputs.len() <= 2);
        all
    }
}

/// Its columns are the context, the head's inputs, and the outputs of each literal in turn.
#[derive(Clone)]
pub(super) struct Skeleton {
    pub literals: Vec<Literal>,
    pub variables: Vec<Variable>,
    /// The columns that the head's outputs take.
    pub outputs: Vec<usize>,
    /// The first column that each literal fills.
    starts: Vec<usize>,
}

fn is_recursive(literal: &Literal) -> bool {
    matches!(literal, Literal::Call { form: RECUR, .. })
}

impl Skeleton {
    pub fn size(&self) -> usize {
        self.literals.len() + 1
    }

    /// Its size, plus one if it needs a guard: to do anything at all, or to read an input that it ignores.
    pub fn least(&self) -> usize {
        let inputs = 1..self.starts.first().copied().unwrap_or(0);
        let is_read = |column| {
            self.outputs.contains(&column)
                || self.literals.iter().any(|literal| literal.columns().contains(&column))
        };
        self.size() + usize::from(inputs.is_empty() || !inputs.into_iter().all(is_read))
    }

    /// `p(A,C) :- link(A,B), p(B,C)`, if this is `p(A,B) :- link(A,B)` and both ends have one type.
    pub fn then_recur(&self, language: &Language, signature: &Signature) -> Option<Self> {
        let (&[from, to], [0], &[via], 2) =
            (&language.head_slots[..], &signature.inputs[..], &self.outputs[..], self.least())
        else {
            return None;
        };
        let end = self.variables.len();
        let call = Literal::Call {
            form: RECUR,
            args: [via, end].map(Term::var).into_iter().collect(),
            negated: false,
        };
        let longer = self.then(call, |_, variables| variables.push(self.variables[via]));
        (self.size() == 2 && compatible(from.type_id, to.type_id))
            .then_some(Self { outputs: vec![end], ..longer })
    }

    pub fn is_linear(&self) -> bool {
        self.literals.iter().filter(|literal| is_recursive(literal)).count() <= 1
    }

    /// Whether the outputs of any recursive call are those of the head.
    pub fn passes_outputs(&self, signature: &Signature) -> bool {
        let mut calls = self.literals.iter().filter(|literal| is_recursive(literal));
        calls.all(|call| call.columns()[signature.inputs.len()..] == self.outputs)
    }

    /// Whether it makes no new terms.
    pub fn is_finite(&self, language: &Language) -> bool {
        let is_table = |form: u32| language.forms.get(form as usize).is_none_or(|form| form.table.is_some());
        self.literals.iter().all(|literal| matches!(literal, Literal::Call { form, .. } if is_table(*form)))
    }

    pub fn width_before(&self, literal: usize) -> usize {
        self.starts[literal]
    }

    /// The columns of the head's slots.
    pub fn head(&self, signature: &Signature) -> Vec<usize> {
        in_slot_order(signature, (1..=signature.inputs.len()).chain(self.outputs.iter().copied()))
    }

    /// Whether one column is computed from another.
    fn depends(&self, column: usize, on: usize) -> bool {
        let Some(at) = self.starts.iter().rposition(|&start| start <= column) else { return column == on };
        self.literals[at]
            .columns()
            .into_iter()
            .any(|input| input < self.starts[at] && self.depends(input, on))
    }

    /// The literals that fill columns which nothing reads.
    fn unused(&self) -> usize {
        let is_read = |at: usize, column: &usize| {
            self.outputs.contains(column)
                || self.literals[at + 1..].iter().any(|later| later.columns().contains(column))
        };
        let filled =
            |at: usize| self.starts[at]..self.starts.get(at + 1).copied().unwrap_or(self.variables.len());
        (0..self.literals.len())
            .filter(|&at| !filled(at).is_empty() && !filled(at).any(|column| is_read(at, &column)))
            .count()
    }

    fn then(&self, literal: Literal, add_variables: impl FnOnce(&Literal, &mut Vec<Variable>)) -> Self {
        let mut longer = self.clone();
        longer.starts.push(self.variables.len());
        add_variables(&literal, &mut longer.variables);
        longer.literals.push(literal);
        longer
    }

    /// The clause, with each guard as early as its variables allow.
    pub fn clause(&self, world: &mut World, signature: &Signature, guards: &[Arc<Block>]) -> Clause {
        let width = self.variables.len();
        let mut draft = Draft::new(world.language, width);
        let last_column =
            |guard: &Block| (1..width).rfind(|column| guard.mentions >> column & 1 == 1).unwrap_or(0);
        let mut waiting: Vec<_> = guards.iter().collect();
        for (literal, bound) in
            self.literals.iter().map(Some).zip(self.starts.iter().copied()).chain([(None, width)])
        {
            waiting
                .extract_if(.., |guard| last_column(guard) < bound)
                .for_each(|guard| draft.add_block(world.terms, guard));
            match literal {
                Some(Literal::Call { form: RECUR, args, .. }) => {
                    let slots = in_slot_order(signature, args.iter().filter_map(|arg| arg.as_var()));
                    draft.add_goal(
                        world.terms.map_variables(world.language.head, |_, slot| Term::var(slots[slot])),
                    );
                }
                Some(literal) => draft.add_literals(world.terms, &[literal]),
                None => {}
            }
        }
        draft.finish(world.terms, &self.head(signature))
    }
}

/// Reorders the columns of the inputs and then the outputs.
fn in_slot_order(signature: &Signature, columns: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut slots: Vec<_> = signature.inputs.iter().chain(&signature.outputs).zip(columns).collect();
    slots.sort();
    slots.into_iter().map(|(_, column)| column).collect()
}

/// The skeletons of one signature, found length by length. Both lists are in order of [`Skeleton::least`].
pub(super) struct Skeletons {
    pub signature: Signature,
    pub bases: Vec<Skeleton>,
    pub recursive: Vec<Skeleton>,
    length: usize,
    /// Those of the last length, each with its bindings on some positives. One with none cannot help.
    partial: Vec<(Skeleton, Rows)>,
    /// The positives' own outputs, which stand in for those of a recursive call.
    stand_ins: Vec<Args>,
    seen: HashSet<u64>,
}

impl Skeletons {
    pub fn new(world: &mut World, signature: Signature, cases: &[Case], positives: &[usize]) -> Self {
        let inputs: Vec<_> = signature.inputs.iter().map(|&at| world.language.head_slots[at]).collect();
        let mut rows = Rows::new(inputs.len() + 1);
        let mut stand_ins = vec![];
        for (bit, case) in positives.iter().map(|&position| &cases[position]).enumerate() {
            rows.push(
                bit,
                [world.terms.int(case.context as i64)]
                    .into_iter()
                    .chain(signature.inputs.iter().map(|&at| case.values[at])),
            );
            stand_ins.push(signature.outputs.iter().map(|&at| case.values[at]).collect());
        }
        let empty = Skeleton {
            literals: vec![],
            variables: Variable::roots(&inputs),
            outputs: vec![],
            starts: vec![],
        };
        let (bases, recursive, seen) = Default::default();
        let mut skeletons = Self {
            signature,
            bases,
            recursive,
            length: 0,
            partial: vec![(empty.clone(), rows)],
            stand_ins,
            seen,
        };
        skeletons.finish(world.language, &empty);
        skeletons
    }

    /// Finds the skeletons of up to this size, unless the world's work passes `until`.
    pub fn extend_to(&mut self, world: &mut World, size: usize, until: u64) {
        let language = world.language;
        while self.length < (size - 1).min(language.limits.max_body.unwrap_or(MAX_LENGTH)).min(MAX_LENGTH) {
            self.length += 1;
            for (skeleton, rows) in std::mem::take(&mut self.partial) {
                if world.work < until {
                    self.add_calls(world, &skeleton, &rows);
                    self.add_recursion(world, &skeleton, &rows);
                }
            }
            [&mut self.bases, &mut self.recursive]
                .into_iter()
                .for_each(|list| list.sort_by_cached_key(Skeleton::least));
        }
    }

    fn add_calls(&mut self, world: &mut World, skeleton: &Skeleton, rows: &Rows) {
        let (language, width) = (world.language, rows.width);
        let recursions = skeleton.literals.iter().filter(|literal| is_recursive(literal)).count();
        for (form, id) in language.forms.iter().zip(0..) {
            for args in fillings(form, &skeleton.variables) {
                let is_new = |arg: &Term| arg.as_var().is_some_and(|column| column >= width);
                let flows = || args.iter().zip(&form.slots).map(|(arg, slot)| (is_new(arg), slot.flow));
                let computes = flows().any(|(new, _)| new)
                    && flows().all(|(new, flow)| flow != Flow::Constant && (new || flow != Flow::Out));
                let names_constant =
                    args.len() == 1 && form.table.as_ref().is_none_or(|table| table.len() == 1);
                // After the recursive call, only a literal that reads its results is in canonical order.
                let first_result =
                    skeleton.literals.iter().position(is_recursive).map_or(0, |at| skeleton.starts[at]);
                let in_order = recursions == 0
                    || args.iter().any(|arg| (first_result..width).any(|column| *arg == Term::var(column)));
                let feeds_second_call = recursions == 1 && self.signature.outputs.is_empty();
                if computes && (names_constant || !args.iter().all(is_new)) && in_order && !feeds_second_call
                {
                    let call = Literal::Call { form: id, args, negated: false };
                    let longer =
                        skeleton.then(call, |call, variables| language.add_variables(call, variables));
                    self.consider(world, longer, |world, call| {
                        let longer = world.join(|joiner| joiner.extend(rows, call))?;
                        (!longer.is_empty() && longer.fan_out() <= 256.0 && !longer.repeats_from(width))
                            .then_some(longer)
                    });
                }
            }
        }
    }

    fn add_recursion(&mut self, world: &mut World, skeleton: &Skeleton, rows: &Rows) {
        let slots = &world.language.head_slots;
        if skeleton.literals.iter().filter(|literal| is_recursive(literal)).count() == 2 {
            return;
        }
        let outputs: Vec<_> = self.signature.outputs.iter().map(|&at| slots[at]).collect();
        let types: Vec<_> = self.signature.inputs.iter().map(|&at| slots[at].type_id).collect();
        for inputs in choices(&types, &skeleton.variables) {
            let repeats = |earlier: &[usize]| {
                rows.rows().all(|row| inputs.iter().zip(earlier).all(|(&a, &b)| row[a] == row[b]))
            };
            let mut calls = skeleton.literals.iter().filter(|literal| is_recursive(literal));
            let distinct = (1..inputs.len()).all(|at| !inputs[..at].contains(&inputs[at]));
            if !distinct
                || !progresses(world.terms, skeleton, rows, &inputs)
                || repeats(&Vec::from_iter(1..=inputs.len()))
                || calls.any(|call| repeats(&call.columns()))
            {
                continue;
            }
            let args =
                inputs.into_iter().chain(rows.width..rows.width + outputs.len()).map(Term::var).collect();
            let longer = skeleton
                .then(Literal::Call { form: RECUR, args, negated: false }, |_, variables| {
                    variables.extend(&Variable::roots(&outputs)[1..])
                });
            let stand_ins = self.stand_ins.clone();
            self.consider(world, longer, |_, _| {
                let mut longer = Rows::new(rows.width + outputs.len());
                for (bit, own) in rows.examples() {
                    own.for_each(|row| longer.push(bit, row.iter().chain(&stand_ins[bit]).copied()));
                }
                Some(longer)
            });
        }
    }

    /// Keeps an unfinished skeleton if it is new, can still be finished, and has bindings.
    fn consider(
        &mut self,
        world: &mut World,
        skeleton: Skeleton,
        bind: impl FnOnce(&mut World, &Literal) -> Option<Rows>,
    ) {
        world.work += 150;
        let Signature { inputs, outputs } = &self.signature;
        let recursive = skeleton.literals.iter().any(is_recursive);
        let readers = outputs.len()
            + if recursive { usize::from(!outputs.is_empty()) * 2 + 1 } else { inputs.len() + 1 };
        let fits = skeleton.variables.len()
            <= world.language.limits.max_vars.unwrap_or(MAX_VARIABLES).min(MAX_VARIABLES) + 1;
        let literals: Vec<_> = skeleton.literals.iter().collect();
        if fits
            && skeleton.unused() <= readers
            && self.seen.insert(fingerprint(world.language, &literals, inputs.len() + 1))
            && let Some(rows) = bind(world, literals[literals.len() - 1])
        {
            self.finish(world.language, &skeleton);
            if self.partial.len() < MAX_PARTIAL {
                self.partial.push((skeleton, rows));
            }
        }
    }

    /// Records the skeleton with each choice of outputs that leaves no literal unused.
    fn finish(&mut self, language: &Language, skeleton: &Skeleton) {
        let recursive = skeleton.literals.iter().any(is_recursive);
        let types: Vec<_> =
            self.signature.outputs.iter().map(|&at| language.head_slots[at].type_id).collect();
        for outputs in choices(&types, &skeleton.variables) {
            let finished = Skeleton { outputs, ..skeleton.clone() };
            if finished.unused() == 0 && (recursive || finished.literals.len() <= MAX_BASE_LENGTH) {
                (if recursive { &mut self.recursive } else { &mut self.bases }).push(finished);
            }
        }
    }
}

/// Whether recursion on these inputs could end: one is made smaller from the head's, or all keep their
/// size, as numbers, positions and the nodes of a graph do.
fn progresses(terms: &Terms, skeleton: &Skeleton, rows: &Rows, inputs: &[usize]) -> bool {
    let size = |term: Term| terms.subterms(term).take(10_000).count();
    let orders =
        |input: usize, own: usize| rows.rows().take(8).map(move |row| size(row[input]).cmp(&size(row[own])));
    let shrinks = |(&input, own)| {
        orders(input, own).all(|order| order.is_le())
            && orders(input, own).any(|order| order.is_lt())
            && skeleton.depends(input, own)
    };
    inputs.iter().zip(1..).any(shrinks)
        || inputs.iter().zip(1..).all(|(&input, own)| orders(input, own).all(|order| order.is_eq()))
}

/// Each way to choose a column for each type.
fn choices(types: &[u32], variables: &[Variable]) -> Vec<Vec<usize>> {
    types.iter().fold(vec![vec![]], |partial, &type_id| {
        let fitting =
            || (1..variables.len()).filter(|&column| compatible(type_id, variables[column].type_id));
        partial
            .iter()
            .flat_map(|chosen| fitting().map(move |column| [&chosen[..], &[column]].concat()))
            .collect()
    })
}
