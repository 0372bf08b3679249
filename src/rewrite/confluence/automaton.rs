//! Tree automata that accept at least the reducts of a term, built by completion (Genet).
//!
//! The term's variables count as constants. At first each instance of a right side gets states of its own.
//! Once there are too many, all the values of one variable of one rule share a state, so completion ends.

use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use crate::Unknown;
use crate::collections::IndexSet;
use crate::rewrite::flat::{Context, Node, Pair, System};

type States = SmallVec<[u32; 6]>;

#[derive(Clone, PartialEq, Eq, Hash)]
enum State {
    /// Accepts a head over terms that these states accept.
    Node(u32, States),
    /// Stands for a rule's variable.
    Pool(usize, usize),
}

#[derive(Default)]
pub struct Automaton {
    states: IndexSet<State>,
    /// For each state, the states whose terms it accepts too. This is reflexive and transitive.
    includes: Vec<FixedBitSet>,
    accepting: usize,
}

impl Automaton {
    pub fn of_reducts(
        cx: &Context,
        system: &System,
        term: &[Node],
        precision: usize,
    ) -> Result<Self, Unknown> {
        let mut automaton = Self::default();
        automaton.accepting = automaton.add_term(term, &[]) as usize;
        let (most_exact, linear) = (automaton.states.len() + precision, system.is_left_linear());
        let mut applied = IndexSet::default();
        loop {
            let before = applied.len();
            let overlaps = if linear { None } else { Some(automaton.overlaps(cx, &automaton)?) };
            let mut redexes = vec![];
            for state in 0..automaton.states.len() {
                for (number, rule) in system.rules.iter().enumerate() {
                    let matches = automaton.matches(cx, rule, state, overlaps.as_deref())?;
                    redexes.extend(matches.into_iter().map(|values| (state, number, values)));
                }
            }
            for (state, rule, mut values) in redexes.into_iter().filter(|redex| applied.insert(redex.clone()))
            {
                if automaton.states.len() >= most_exact {
                    for (variable, value) in values.iter_mut().enumerate() {
                        let pool = automaton.add(State::Pool(rule, variable));
                        automaton.include(cx, pool as usize, std::mem::replace(value, pool) as usize)?;
                    }
                }
                cx.spend(20 + 10 * system.rules[rule].rhs.len())?;
                let reduct = automaton.add_term(&system.rules[rule].rhs, &values);
                automaton.include(cx, state, reduct as usize)?;
            }
            if applied.len() == before {
                return Ok(automaton);
            }
        }
    }

    fn add(&mut self, state: State) -> u32 {
        let (number, new) = self.states.insert_full(state);
        self.includes.extend(new.then(|| FixedBitSet::from_iter([number])));
        number as u32
    }

    /// A state for the instance of a term whose variables stand for these states, or for themselves.
    fn add_term(&mut self, term: &[Node], values: &[u32]) -> u32 {
        let mut stack = vec![];
        for node in term.iter().rev() {
            let args = stack.drain(stack.len() - node.arity as usize..).rev().collect();
            let value = node.as_var().and_then(|variable| values.get(variable).copied());
            stack.push(value.unwrap_or_else(|| self.add(State::Node(node.head, args))));
        }
        stack[0]
    }

    fn include(&mut self, cx: &Context, outer: usize, inner: usize) -> Result<(), Unknown> {
        if !self.includes[outer].contains(inner) {
            cx.spend(10 + 2 * self.includes.len())?;
            let added = self.includes[inner].clone();
            self.includes.iter_mut().filter(|set| set.contains(outer)).for_each(|set| set.union_with(&added));
        }
        Ok(())
    }

    /// The ways to give the rule's variables states so that its left side leads to `state`'s own node.
    ///
    /// The states for a repeated variable only have to overlap, and the first of them is taken.
    fn matches(
        &self,
        cx: &Context,
        rule: &Pair,
        state: usize,
        overlaps: Option<&[FixedBitSet]>,
    ) -> Result<Vec<States>, Unknown> {
        let args_under = |state: usize, head| match &self.states[state] {
            State::Node(own, args) if *own == head => Some(args.iter().rev().copied()),
            _ => None,
        };
        cx.spend(1)?;
        let Some(args) = args_under(state, rule.lhs[0].head) else { return Ok(vec![]) };
        // The states still to match, next last, and the values so far. Variables come in order of number.
        let mut partial = IndexSet::from_iter([(States::from_iter(args), States::new())]);
        for node in &rule.lhs[1..] {
            for (mut rest, mut values) in std::mem::take(&mut partial) {
                let state = rest.pop().expect("each node has a state");
                cx.spend(20)?;
                let Some(variable) = node.as_var() else {
                    cx.spend(self.includes[state as usize].count_ones(..))?;
                    for args in
                        self.includes[state as usize].ones().filter_map(|inner| args_under(inner, node.head))
                    {
                        cx.spend(10)?;
                        partial.insert((rest.iter().copied().chain(args).collect(), values.clone()));
                    }
                    continue;
                };
                match values.get(variable).zip(overlaps) {
                    Some((&first, overlaps)) if !overlaps[first as usize].contains(state as usize) => {
                        continue;
                    }
                    Some(_) => {}
                    None => values.push(state),
                }
                partial.insert((rest, values));
            }
        }
        Ok(partial.into_iter().map(|(_, values)| values).collect())
    }

    /// For each state, the states of `other` with which it accepts a common term.
    fn overlaps(&self, cx: &Context, other: &Self) -> Result<Vec<FixedBitSet>, Unknown> {
        let (rows, columns) = (self.states.len(), other.states.len());
        cx.spend(20 * (rows + columns) + columns * columns / 2 + rows * columns / 2)?;
        let containers =
            |inner| (0..columns).filter(|&outer| other.includes[outer].contains(inner)).collect();
        let containers: Vec<FixedBitSet> = (0..columns).map(containers).collect();
        let mut open = vec![];
        for (p, left) in self.states.iter().enumerate() {
            for (q, right) in other.states.iter().enumerate() {
                match (left, right) {
                    (State::Node(f, xs), State::Node(g, ys)) if f == g => open.push((p, q, xs, ys)),
                    _ => {}
                }
            }
        }
        let mut overlaps = vec![FixedBitSet::with_capacity(columns); rows];
        loop {
            let before = open.len();
            open.retain(|&(p, q, xs, ys)| {
                let common = xs.iter().zip(ys).all(|(&x, &y)| overlaps[x as usize].contains(y as usize));
                for outer in
                    (0..rows).take_while(|_| common).filter(|&outer| self.includes[outer].contains(p))
                {
                    overlaps[outer].union_with(&containers[q]);
                }
                !common
            });
            cx.spend(before + (before - open.len()) * rows)?;
            if open.len() == before {
                return Ok(overlaps);
            }
        }
    }

    pub fn is_disjoint(&self, cx: &Context, other: &Self) -> Result<bool, Unknown> {
        Ok(!self.overlaps(cx, other)?[self.accepting].contains(other.accepting))
    }
}
