//! Every derivation of the examples by a set of skeletons, found with tabling.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::skeleton::{RECUR, Signature, Skeleton};
use crate::collections::{IndexMap, IndexSet};
use crate::induce::cover::{self, Counts, Cover, Layout};
use crate::induce::space::{Args, Case, Language, Literal, Probe, Rows, World};
use crate::term::Term;

/// Recursion through a table goes on for this many steps, however small the case.
const STEPS_IN_TABLES: usize = 32_000;
const MAX_INSTANCES: usize = 10_000;

type Row = SmallVec<[Term; 10]>;
type Premises = SmallVec<[u32; 2]>;

/// Why a set of skeletons gives no graph.
pub(super) enum Underived {
    /// It misses positives, or has a clause that none of them needs.
    Useless,
    /// Unguarded skeletons may branch, or go on without end.
    TooLarge { loops: bool },
}

/// A clause, part of the way through its body.
#[derive(Clone)]
struct Item {
    clause: usize,
    next: usize,
    call: u32,
    row: Row,
    premises: Premises,
}

#[derive(Default)]
struct Call {
    /// The call that first made this one.
    parent: Option<u32>,
    depth: usize,
    answers: SmallVec<[u32; 2]>,
    waiting: SmallVec<[Item; 1]>,
}

pub(super) struct Deriver<'d> {
    signature: &'d Signature,
    set: &'d [&'d Skeleton],
    probes: Vec<Vec<Option<Probe<'d>>>>,
    /// Whether each recursive call's outputs are the head's. Only the case's own are then worth deriving, which
    /// spares a list or a chain all the answers for each of its tails.
    passes_outputs: bool,
    /// By context, inputs and, if those are passed on, outputs.
    calls: IndexMap<Args, Call>,
    /// Each is a call with its outputs.
    answers: IndexSet<(u32, Args)>,
    finished: Vec<(Item, u32)>,
    queue: VecDeque<Item>,
    /// The most steps for one case.
    reach: usize,
    /// Whether a call has led back to itself.
    pub loops: bool,
}

impl<'d> Deriver<'d> {
    pub fn new(
        language: &'d Language,
        signature: &'d Signature,
        set: &'d [&'d Skeleton],
        reach: usize,
    ) -> Self {
        let probes = |skeleton: &&Skeleton| {
            let probe = |(at, literal): (usize, &Literal)| match literal {
                Literal::Call { form, args, .. } if *form != RECUR => {
                    Some(Probe::new(language, *form, args, skeleton.width_before(at)))
                }
                _ => None,
            };
            skeleton.literals.iter().enumerate().map(probe).collect()
        };
        let (calls, answers, finished, queue) = Default::default();
        let probes = set.iter().map(probes).collect();
        let passes_outputs = set.iter().all(|skeleton| skeleton.passes_outputs(signature));
        Self { signature, set, probes, passes_outputs, calls, answers, finished, queue, reach, loops: false }
    }

    /// Derives what follows from the case's inputs, and returns the answer that is the case, if any.
    /// There is no result if the steps ran out first.
    pub fn derive(&mut self, world: &mut World, case: &Case, size: usize) -> Option<Option<u32>> {
        let values = |slots: &[usize]| Args::from_iter(slots.iter().map(|&at| case.values[at]));
        let local = world.language.forms.iter().any(|form| form.local);
        let mut inputs = values(&self.signature.inputs);
        inputs.insert(0, world.terms.int(if local { case.context as i64 } else { 0 }));
        inputs.extend(values(&self.signature.outputs).into_iter().filter(|_| self.passes_outputs));
        // Recursion goes about as deep as its input is large, or as far as a number counts.
        let counts = case
            .values
            .iter()
            .filter_map(|&value| world.terms.as_int(value))
            .map(|count| count.unsigned_abs().min(1000) as usize);
        let finite = self.set.iter().all(|skeleton| skeleton.is_finite(world.language));
        let max_depth = (!finite).then(|| 32 + size + counts.max().unwrap_or(0));
        let max_steps = if finite { STEPS_IN_TABLES } else { self.reach.min(300 + 4 * size * size * size) };
        let call = self.call(inputs, None);
        let mut steps = 0;
        world.join(|joiner| {
            while let Some(item) = self.queue.pop_front().filter(|_| steps < max_steps) {
                steps += 1;
                match self.probes[item.clause].get(item.next) {
                    None => self.conclude(item),
                    Some(None) => self.recur(item, max_depth),
                    Some(Some(probe)) => {
                        _ = joiner.matches(probe, &item.row, |fact| {
                            let row = item
                                .row
                                .iter()
                                .copied()
                                .chain(probe.fresh.iter().map(|&at| fact[at]))
                                .collect();
                            self.queue.push_back(Item {
                                next: item.next + 1,
                                row,
                                premises: item.premises.clone(),
                                ..item
                            });
                            ControlFlow::Continue(())
                        });
                    }
                }
            }
        });
        world.work += 100 + 15 * (steps + self.queue.drain(..).len()) as u64;
        let answer =
            self.answers.get_index_of(&(call, values(&self.signature.outputs))).map(|answer| answer as u32);
        (answer.is_some() || steps < max_steps).then_some(answer)
    }

    fn call(&mut self, inputs: Args, parent: Option<u32>) -> u32 {
        let depth = parent.map_or(0, |parent| self.calls[parent as usize].depth + 1);
        let (entry, width) = (self.calls.entry(inputs), 1 + self.signature.inputs.len());
        let call = entry.index() as u32;
        if let indexmap::map::Entry::Vacant(vacant) = entry {
            let start = |clause| Item {
                clause,
                next: 0,
                call,
                row: Row::from_slice(&vacant.key()[..width]),
                premises: Premises::new(),
            };
            self.queue.extend((0..self.set.len()).map(start));
            vacant.insert(Call { parent, depth, ..Call::default() });
        }
        call
    }

    /// With a `max_depth`, the skeletons make new terms and cannot be tabled in Prolog, so loops are cut.
    fn recur(&mut self, item: Item, max_depth: Option<usize>) {
        if max_depth.is_none_or(|most| self.calls[item.call as usize].depth < most) {
            let columns = self.set[item.clause].literals[item.next].columns();
            let inputs = [0]
                .iter()
                .chain(&columns[..self.signature.inputs.len()])
                .map(|&column| item.row[column])
                .chain(self.wanted(item.call).iter().copied())
                .collect();
            let callee = self.call(inputs, Some(item.call)) as usize;
            let callers = std::iter::successors(Some(item.call), |&call| self.calls[call as usize].parent);
            let is_caller =
                || callers.take_while(|&call| call as usize >= callee).any(|call| call as usize == callee);
            if (max_depth.is_some() || !self.loops) && is_caller() {
                self.loops = true;
                if max_depth.is_some() {
                    return;
                }
            }
            let known = self.calls[callee].answers.iter();
            self.queue.extend(known.map(|&answer| resume(&item, answer, &self.answers[answer as usize].1)));
            self.calls[callee].waiting.push(item);
        }
    }

    /// The outputs that a call is for, if they are passed on.
    fn wanted(&self, call: u32) -> &[Term] {
        self.calls.get_index(call as usize).map_or(&[], |(key, _)| &key[1 + self.signature.inputs.len()..])
    }

    fn conclude(&mut self, item: Item) {
        let outputs: Args = self.set[item.clause].outputs.iter().map(|&column| item.row[column]).collect();
        if self.passes_outputs && outputs[..] != *self.wanted(item.call) {
            return;
        }
        let (answer, new) = self.answers.insert_full((item.call, outputs));
        if new {
            let call = &mut self.calls[item.call as usize];
            call.answers.push(answer as u32);
            self.queue.extend(
                call.waiting.iter().map(|waiting| resume(waiting, answer as u32, &self.answers[answer].1)),
            );
        }
        self.finished.push((item, answer as u32));
    }

    /// The derivations that lead to the goals.
    pub fn graph(self, goals: Vec<Option<u32>>, total: Counts) -> Result<Graph, Underived> {
        let mut by_answer = vec![SmallVec::<[u32; 2]>::new(); self.answers.len()];
        self.finished.iter().zip(0..).for_each(|((_, answer), at)| by_answer[*answer as usize].push(at));
        let mut rows: Vec<_> = self.set.iter().map(|skeleton| Rows::new(skeleton.variables.len())).collect();
        let (mut instances, mut seen) = (vec![], vec![false; self.answers.len()]);
        for (index, goal) in goals.iter().enumerate() {
            // Depth first, so that an instance comes after its premises unless they form a cycle.
            let mut stack: Vec<_> = goal.iter().map(|&goal| (goal as usize, false)).collect();
            while let Some((answer, expanded)) = stack.pop() {
                let own = by_answer[answer].iter().map(|&at| &self.finished[at as usize].0);
                if expanded {
                    for Item { clause, row, premises, .. } in own {
                        let bit = rows[*clause].len();
                        rows[*clause].push(bit, row.iter().copied());
                        instances.push(Instance { clause: *clause, bit, answer, premises: premises.clone() });
                    }
                } else if !std::mem::replace(&mut seen[answer], true) {
                    stack.push((answer, true));
                    stack.extend(
                        own.flat_map(|item| &item.premises).map(|&premise| (premise as usize, false)),
                    );
                }
            }
            if index + 1 == total.pos as usize && rows.iter().any(Rows::is_empty) {
                return Err(Underived::Useless);
            }
            if instances.len() > MAX_INSTANCES {
                return Err(Underived::TooLarge { loops: self.loops });
            }
        }
        let mut last = vec![0; seen.len()];
        instances.iter().enumerate().for_each(|(at, instance)| last[instance.answer] = at);
        let cyclic = instances
            .iter()
            .enumerate()
            .any(|(at, instance)| instance.premises.iter().any(|&premise| last[premise as usize] >= at));
        Ok(Graph { rows, instances, goals, total, answers: seen.len(), cyclic, loops: self.loops })
    }
}

fn resume(item: &Item, answer: u32, outputs: &[Term]) -> Item {
    let mut resumed = Item { next: item.next + 1, ..item.clone() };
    resumed.row.extend_from_slice(outputs);
    resumed.premises.push(answer);
    resumed
}

/// A ground instance of a skeleton.
pub(super) struct Instance {
    pub clause: usize,
    /// Its place among that clause's rows.
    pub bit: usize,
    answer: usize,
    premises: Premises,
}

/// An and-or graph of derivations.
pub(super) struct Graph {
    /// The bindings of each skeleton's instances.
    pub rows: Vec<Rows>,
    instances: Vec<Instance>,
    /// Each case's answer, if it has one.
    goals: Vec<Option<u32>>,
    pub total: Counts,
    answers: usize,
    /// Whether some instance comes before one of its premises.
    cyclic: bool,
    /// Whether, with no guards, a call leads back to itself.
    pub loops: bool,
}

/// For each answer, the instance that first proves it.
pub(super) type Proofs = Vec<Option<u32>>;

impl Graph {
    pub fn layout(&self, clause: usize) -> Layout {
        Layout::new(Counts { pos: self.rows[clause].len() as u32, ..Counts::default() })
    }

    pub fn len(&self) -> usize {
        self.instances.len()
    }

    /// The cases that follow from just the `live` instances of each clause.
    pub fn run(&self, live: &[Cover], proofs: &mut Proofs) -> Counts {
        proofs.clear();
        proofs.resize(self.answers, None);
        let mut again = true;
        while std::mem::take(&mut again) {
            for (instance, at) in self.instances.iter().zip(0..) {
                if proofs[instance.answer].is_none()
                    && cover::contains(&live[instance.clause], instance.bit)
                    && instance.premises.iter().all(|&premise| proofs[premise as usize].is_some())
                {
                    (proofs[instance.answer], again) = (Some(at), self.cyclic);
                }
            }
        }
        let mut covered = Counts::default();
        for (position, goal) in self.goals.iter().enumerate() {
            *self.total.class_of(position, &mut covered) +=
                u32::from(goal.is_some_and(|goal| proofs[goal as usize].is_some()));
        }
        covered
    }

    /// The instances in the proofs of the first `count` negatives that are proved.
    pub fn culprits(&self, proofs: &Proofs, count: usize) -> Vec<&Instance> {
        let negatives = self.goals[self.total.pos as usize..].iter().flatten();
        let mut answers: IndexSet<u32> =
            negatives.copied().filter(|&goal| proofs[goal as usize].is_some()).take(count).collect();
        let mut culprits = vec![];
        while let Some(instance) =
            answers.get_index(culprits.len()).and_then(|&answer| proofs[answer as usize])
        {
            let instance = &self.instances[instance as usize];
            answers.extend(&instance.premises);
            culprits.push(instance);
        }
        culprits
    }
}
